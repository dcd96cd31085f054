//! An MSE: its values, its scope and why it ranks where it does.

use super::{Sheet, dependency, steps};
use crate::model::{Mse, MseId, Ranked, Scope, Standing};
use crate::tui::model::Model;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;

/// `● on` for a value that has been seen, `○ off` for one that has not.
pub fn values(mse: &Mse) -> impl Iterator<Item = Line> {
    mse.values.iter().map(|value| {
        let name = if value.name.is_empty() { "empty" } else { &value.name };
        if value.seen { line("●", Tone::Faint) } else { line("○", Tone::Attention) }.space(1).put(name, Tone::Plain)
    })
}

pub fn rank_reason(ranked: &Ranked) -> String {
    match ranked.standing {
        Some(Standing::Pinned) => return "you pinned it, so it goes first".into(),
        Some(Standing::Demoted) => return "you demoted it, so it goes last".into(),
        Some(Standing::Banned) => return "you banned it, so it is never changed".into(),
        None => {}
    }
    let scope = match ranked.scope {
        None => return "ranked after the profile stage".into(),
        Some(Scope::InterPage) => "inter-page goes first",
        Some(Scope::Global) => "global goes second",
        Some(Scope::IntraPage) => "intra-page goes last",
    };
    let values = if ranked.unseen == 0 { "every value seen".into() } else { count(ranked.unseen, "unseen value") };
    match ranked.demotions {
        0 => format!("{scope}; {values}"),
        plans => format!("demoted, as {} found nothing; {scope}; {values}", count(plans, "plan")),
    }
}

pub fn write(sheet: &mut Sheet, model: &Model, id: MseId) {
    let (knowledge, queue) = (model.knowledge(), &model.digest.queue);
    let mse = &knowledge.mses[id];
    let page = &knowledge.pages[knowledge.mse_page(id)].title;
    sheet.title = line(&mse.label, Tone::Strong).put(format!(" · {} on {page} · {id}", mse.kind), Tone::Faint);
    for (name, seen) in [("Seen", true), ("Unseen", false)] {
        let values = values(mse).zip(&mse.values).filter(|(_, value)| value.seen == seen).map(|(text, _)| text);
        sheet.flow(line(name, Tone::Faint).fit(10), values);
    }
    let own_scope = knowledge.steering(id).scope;
    if let Some(scope) = own_scope {
        sheet.field("Scope", line(scope.name(), Tone::Cause).put(", as you set it", Tone::Plain));
    }
    if let Some(assessment) = knowledge.assessments.get(&id) {
        let scope = if assessment.valid { assessment.scope.name() } else { "dismissed" };
        sheet.field(
            if own_scope.is_some() { "Reasoner" } else { "Scope" },
            line(format!("{scope}. "), Tone::Cause).put(&assessment.reason, Tone::Plain),
        );
    }
    if let Some(at) = queue.iter().position(|ranked| ranked.mse == id) {
        sheet.field("Rank", line(format!("{} of {}: {}", at + 1, queue.len(), rank_reason(&queue[at])), Tone::Plain));
    }
    for (index, step) in mse.trigger.iter().enumerate() {
        sheet.field(if index == 0 { "Found by" } else { "" }, steps::sentence(knowledge, &knowledge.steps[*step]));
    }
    dependency::write_related(sheet, knowledge, |it| it.causes.iter().any(|cause| cause.mse == id));
}
