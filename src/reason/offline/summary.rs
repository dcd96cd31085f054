use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::{Candidate, PageId};
use crate::reason::View;
use crate::screen::Role;

/// Up to three names, and how many more there are.
pub fn some_of(names: &[&str]) -> String {
    let shown = names.iter().take(3).map(|name| name.chars().take(30).collect()).collect::<Vec<String>>().join(", ");
    if names.len() > 3 { format!("{shown} and {} more", names.len() - 3) } else { shown }
}

/// The labels of a page's widgets of one role. `rows` asks for those in a list's rows, or for the others.
fn labels(view: View<'_>, page: PageId, role: Role, rows: Option<bool>) -> Vec<&str> {
    let mut candidates: Vec<&Candidate> = view.knowledge.graph[page].candidates.values().collect();
    candidates.sort_by_key(|candidate| candidate.order);
    let widgets = candidates.iter().map(|candidate| view.knowledge.widget(candidate.first));
    let fitting = widgets
        .filter(|it| it.role == role && rows.is_none_or(|rows| rows == it.group.is_some()) && !cues::is_way_back(it));
    fitting.map(|widget| widget.label.as_str()).filter(|label| !label.is_empty()).collect()
}

pub fn kind(view: View, page: PageId) -> &'static str {
    let knowledge = view.knowledge;
    let [switches, options, fields] = [Role::Switch, Role::Radio, Role::Input].map(|it| labels(view, page, it, None));
    let rows = labels(view, page, Role::Button, Some(true));
    let overlay = knowledge.pages[page].overlay;
    match () {
        () if fields.len() == 1 && Sense::Search.within(fields[0]) => "Search",
        () if !fields.is_empty() => "Form",
        () if !options.is_empty() && switches.is_empty() => "Choice",
        () if !overlay && (switches.len() >= 2 || Sense::Settings.within(&knowledge.pages[page].title)) => "Settings",
        () if overlay && rows.len() >= 2 => "Menu",
        () if overlay => "Dialog",
        () if rows.len() >= 2 => "List",
        () => "Page",
    }
}

pub fn summarize(view: View, page: PageId) -> String {
    let (knowledge, kind) = (view.knowledge, kind(view, page));
    let node = &knowledge.graph[page];
    let [switches, options, fields] = [Role::Switch, Role::Radio, Role::Input].map(|it| labels(view, page, it, None));
    let [rows, buttons] = [true, false].map(|rows| labels(view, page, Role::Button, Some(rows)));
    let parts = [("asks for", fields), ("switches", switches), ("offers", options), ("lists", rows), ("has", buttons)];
    let mut parts: Vec<String> = parts
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(verb, names)| format!("{verb} {}", some_of(names)))
        .collect();
    let notice = node.states.iter().take(8).find_map(|state| cues::empty_notice(knowledge.screen(*state)));
    parts.extend(notice.map(|notice| format!("can say \"{}\"", notice.label)));
    if parts.is_empty() { format!("{kind} with nothing to press.") } else { format!("{kind}: {}.", parts.join("; ")) }
}
