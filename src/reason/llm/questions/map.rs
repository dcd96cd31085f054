//! The widgets, values and results that each clause of a case means. The ways between them are not asked for.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::excerpt::{self, Notes};
use super::{Question, describe, fill, is_secret, sentence};
use crate::analysis::mapping::{Aim, Conventions, Kind, Mapper, Piece, Use};
use crate::model::{Direction, Expectation, Mapping, PageId, Script, WidgetRef};
use crate::reason::explored::Explored;
use crate::reason::llm::batch::{Batch, masked};
use crate::reason::llm::bounded;
use crate::reason::llm::cache::digest;
use crate::reason::llm::schema::Schema;
use crate::screen::text::clean;
use crate::screen::{Role, Verb};

const MAX_STEPS: usize = 60;
const MAX_TITLE: usize = 300;
const PRESSED: &[&str] = &["button", "row", "switch", "radio", "tab", "input"];

/// Each action, with the roles that its target may have. One with none needs no target.
const ACTIONS: [(&str, &[&str]); 18] = [
    ("tap", PRESSED),
    ("tap_any", &["row"]),
    ("long_press", PRESSED),
    ("long_press_any", &["row"]),
    ("type", &["input", "password"]),
    ("turn_on", &["switch", "radio"]),
    ("turn_off", &["switch"]),
    ("open", &["page"]),
    ("confirm", &[]),
    ("back", &[]),
    ("enter", &[]),
    ("scroll_down", &[]),
    ("scroll_up", &[]),
    ("scroll_left", &[]),
    ("scroll_right", &[]),
    ("expect", &[]),
    ("nothing", &[]),
    ("missing", &[]),
];

/// A case, with the pages that it may use.
pub struct Brief<'a> {
    pub script: &'a Script,
    pub pieces: Vec<Piece>,
    pub pages: BTreeSet<PageId>,
}

fn clause_id(index: usize) -> String {
    format!("clause-{}", index + 1)
}

impl Brief<'_> {
    fn item(&self, lists_pages: bool) -> Value {
        let clause = |(index, piece): (usize, &Piece)| {
            let kind = match piece.kind {
                Kind::Precondition => "precondition",
                Kind::Action => "action",
                Kind::Expectation => "expectation",
            };
            json!({"id": clause_id(index), "kind": kind, "text": clean(&piece.text)})
        };
        let mut item = json!({
            "title": bounded(&self.script.text, MAX_TITLE),
            "section": describe::short(&self.script.section),
            "clauses": self.pieces.iter().enumerate().map(clause).collect::<Value>(),
        });
        if lists_pages {
            item["pages"] = self.pages.iter().copied().map(excerpt::page_id).collect();
        }
        item
    }
}

/// `lists_pages` holds each case to its own pages, so that its answer does not depend on the rest of the batch.
pub fn batch(
    explored: Explored,
    briefs: &[Brief],
    conventions: &Conventions,
    notes: &Notes,
    lists_pages: bool,
) -> Batch {
    let pages: BTreeSet<PageId> = briefs.iter().flat_map(|brief| &brief.pages).copied().collect();
    let conventions = json!({"start_page": conventions.start, "glossary": conventions.glossary});
    let items: Vec<Value> = briefs.iter().map(|brief| brief.item(lists_pages)).collect();
    let content = |page: &PageId| masked(&excerpt::page(explored, *page, &Notes::default())).to_string();
    let contents: Vec<(PageId, String)> = pages.iter().map(|page| (*page, content(page))).collect();
    let cached_by = briefs.iter().zip(&items).map(|(brief, item)| {
        let own = contents.iter().filter(|(page, _)| brief.pages.contains(page)).map(|(_, content)| content.as_str());
        json!([item, conventions, digest(&own.collect::<Vec<_>>()).to_string()])
    });
    let step = Schema::Object(vec![
        ("clause", Schema::Text),
        ("action", Schema::one_of(ACTIONS.map(|(name, _)| name))),
        ("target", Schema::Text),
        ("value", Schema::Text),
    ]);
    let fields = vec![("reason", Schema::Text), ("steps", Schema::List(Box::new(step), 0..=MAX_STEPS))];
    Batch {
        pages: pages.iter().map(|page| excerpt::page(explored, *page, notes)).collect(),
        cached_by: cached_by.collect(),
        conventions: vec![conventions.clone()],
        ..Batch::new(Question::Map, items.clone(), fields)
    }
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Checks an answer against what its case was offered.
pub fn vet(item: &Value, pages: &[Value], answer: &Value) -> Result<(), String> {
    let (clauses, steps) = (entries(&item["clauses"]), entries(&answer["steps"]));
    if steps.clone().count() > MAX_STEPS {
        return Err(format!("it has more than {MAX_STEPS} steps"));
    }
    let is_offered = |page: &&Value| item.get("pages").is_none_or(|own| entries(own).any(|id| *id == page["id"]));
    let role_of = |id: &Value| {
        pages.iter().filter(is_offered).find_map(|page| match entries(&page["widgets"]).find(|it| it["id"] == *id) {
            Some(widget) => Some(text(&widget["role"])),
            None => (page["id"] == *id).then_some("page"),
        })
    };
    for step in steps.clone() {
        let [clause, action, target] = ["clause", "action", "target"].map(|name| bounded(text(&step[name]), 40));
        if clauses.clone().all(|it| it["id"] != step["clause"]) {
            return Err(format!("it has no clause {clause:?}"));
        }
        let roles = ACTIONS.iter().find(|(name, _)| *name == action).map_or(&[][..], |(_, roles)| roles);
        match role_of(&step["target"]) {
            _ if roles.is_empty() => {}
            None => return Err(format!("the target {target:?} was not offered")),
            Some(role) if !roles.contains(&role) => {
                return Err(format!("{action} does not go with {target}, a {role}"));
            }
            Some(_) => {}
        }
        let value = text(&step["value"]);
        if action == "type" && clauses.clone().all(|it| !text(&it["text"]).contains(value)) {
            fill::vet(step)?;
        }
    }
    let is_answered = |clause: &&Value| steps.clone().any(|step| step["clause"] == clause["id"]);
    let mut asked = clauses.filter(|clause| clause["kind"] != "expectation");
    asked.find(|clause| !is_answered(clause)).map_or(Ok(()), |it| Err(format!("{} has no step", text(&it["id"]))))
}

/// Such an answer is not written to the cache.
pub fn holds_a_password(pages: &[Value], answer: &Value) -> bool {
    let fields = pages.iter().flat_map(|page| entries(&page["widgets"])).filter(|it| it["role"] == "password");
    let mut typed = entries(&answer["steps"]).filter(|step| step["value"] != "");
    typed.any(|step| fields.clone().any(|field| field["id"] == step["target"]))
}

/// The model's goals, joined by the mapper. An error says why they cannot be used.
pub fn read(
    explored: Explored,
    mapper: &Mapper,
    brief: &Brief,
    offline: &Mapping,
    answer: &Value,
) -> Result<Mapping, String> {
    let mut aims = Vec::new();
    for (index, piece) in brief.pieces.iter().enumerate() {
        let steps = entries(&answer["steps"]).filter(|step| step["clause"] == clause_id(index));
        let own: Vec<Aim> = steps.filter_map(|step| aim(explored, brief, piece, step)).collect();
        let mut asked = offline.steps.iter().map(|step| &step.clause).chain(offline.gaps.iter().map(|gap| &gap.clause));
        if own.is_empty() && piece.kind == Kind::Action && asked.any(|clause| *clause == piece.text) {
            return Err(format!("it does nothing for \"{}\"", piece.text));
        }
        aims.push(own);
    }
    let mut mapping = mapper.join(&brief.pieces, &aims)?;
    if mapping.steps.is_empty() && mapping.expectations.is_empty() && mapping.is_mapped() {
        return Err("it has no steps".into());
    }
    for expectation in &offline.expectations {
        if mapping.expectations.iter().all(|kept| kept.text != expectation.text) {
            let after = mapping.steps.len();
            mapping.expectations.push(Expectation { after, ..expectation.clone() });
        }
    }
    Ok(Mapping { reason: format!("{} {}", sentence(&answer["reason"]), mapping.reason).trim().to_owned(), ..mapping })
}

fn aim(explored: Explored, brief: &Brief, piece: &Piece, step: &Value) -> Option<Aim> {
    let (action, value) = (text(&step["action"]), text(&step["value"]));
    let target = excerpt::find(explored, text(&step["target"])).filter(|(page, _)| brief.pages.contains(page));
    let widget = target.and_then(|(_, widget)| widget);
    Some(match action {
        "nothing" => return None,
        "open" => Aim::Open(*explored.states(target?.0).first()?),
        "confirm" => Aim::Confirm,
        "back" => Aim::Back,
        "enter" => Aim::Enter,
        "scroll_down" => Aim::Scroll(Direction::Down),
        "scroll_up" => Aim::Scroll(Direction::Up),
        "scroll_left" => Aim::Scroll(Direction::Left),
        "scroll_right" => Aim::Scroll(Direction::Right),
        "expect" => Aim::Expect(result_in(piece, value)),
        "missing" => Aim::Missing(widget),
        _ => Aim::Use(use_of(explored, brief, widget?, step)),
    })
}

/// The words stay the case's own, and run to the clause's end, so that a model cannot drop a condition.
fn result_in(piece: &Piece, value: &str) -> String {
    let start = piece.text.find(value).unwrap_or(0);
    piece.text[start..].to_owned()
}

fn is_said(piece: &Piece, value: &str) -> bool {
    !value.trim().is_empty() && clean(&piece.text).contains(value)
}

fn use_of(explored: Explored, brief: &Brief, at: WidgetRef, step: &Value) -> Use {
    let (knowledge, action, value) = (explored.knowledge, text(&step["action"]), text(&step["value"]));
    let widget = knowledge.widget(at);
    let said = brief.pieces.iter().any(|piece| is_said(piece, value)).then(|| value.to_owned());
    let verb = match action {
        "type" => Verb::Input,
        "long_press" | "long_press_any" => Verb::LongPress,
        _ => Verb::Tap,
    };
    let made_up = || fill::read(step).filter(|_| !is_secret(knowledge, at));
    let names_another = |name: &String| widget.role == Role::Button && widget.group.is_some() && *name != widget.label;
    Use {
        at,
        verb,
        text: said.clone().or_else(made_up).filter(|_| verb == Verb::Input),
        ensure: action.starts_with("turn_").then_some(action == "turn_on"),
        any: action.ends_with("_any"),
        item: said.filter(|name| names_another(name) && !action.ends_with("_any")),
    }
}
