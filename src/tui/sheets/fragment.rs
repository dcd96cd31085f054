//! A fragment beside the raw trace that it was made from.

use super::{Sheet, steps};
use crate::model::{Fallback, FragmentId, Removal, Stability, Stage, Step};
use crate::tui::model::Model;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;

pub fn stability(stability: Stability) -> Line {
    let (sign, tone) = match stability {
        Stability::Unverified => ("○", Tone::Faint),
        Stability::Stable => ("✓", Tone::Good),
        Stability::Truncated => ("◐", Tone::Attention),
        Stability::Failed => ("✗", Tone::Bad),
    };
    line(format!("{sign} {stability}"), tone)
}

fn why_removed(removal: Removal) -> &'static str {
    match removal {
        Removal::Loop => "loop: nothing new",
        Removal::Tail => "tail: after the last gain",
        Removal::Skipped => "skipped: did not replay",
        Removal::Truncated => "cut: after a failure",
    }
}

fn what_was_done(fallback: Fallback) -> &'static str {
    match fallback {
        Fallback::Reroute => "took another route to its page",
        Fallback::Skip => "skipped it and went on",
        Fallback::Truncate => "ended the fragment before it",
    }
}

pub fn write(sheet: &mut Sheet, model: &Model, id: FragmentId) {
    let knowledge = model.knowledge();
    let fragment = &knowledge.fragments[id];
    let replaying = fragment.stability == Stability::Unverified
        && model.is_under_way()
        && (model.intent().is_some() || model.waiting().is_none())
        && (model.stage(), model.fragment_in_hand()) == (Some(Stage::Stabilize), Some(id));
    let standing = if replaying { line("● replaying", Tone::Accent) } else { stability(fragment.stability) };
    sheet.title = line(format!("Fragment {id}"), Tone::Strong).put(" · ", Tone::Faint).then(&standing);
    let outcome = match fragment.stability {
        Stability::Unverified => "Not replayed yet.",
        Stability::Stable => "Its replay ended on the expected page.",
        Stability::Truncated => "Only its first steps replay.",
        Stability::Failed => "Its first page was out of reach, or its first step failed.",
    };
    let start = fragment.raw.first().and_then(|step| knowledge.steps[*step].from);
    let start = start.map(|state| format!("Starts on {}. ", knowledge.place_name(state))).unwrap_or_default();
    sheet.say(format!("{start}{}", if replaying { "" } else { outcome }), Tone::Plain);
    for (step, fallback) in &fragment.fallbacks {
        let step = knowledge.describe(&knowledge.steps[*step]);
        let text = line(format!("at {step}: {}", what_was_done(*fallback)), Tone::Plain);
        sheet.item(line(format!("↪ {fallback} "), Tone::Attention), text);
    }
    sheet.gap();

    let mut left = vec![line(format!("Raw trace, {}", count(fragment.raw.len(), "step")), Tone::Strong)];
    let mut right = vec![line(format!("Fragment, {}", count(fragment.steps.len(), "step")), Tone::Strong)];
    let next = fragment.raw.iter().find(|step| replaying && is_intended(model, &knowledge.steps[**step]));
    let added = fragment.steps.iter().filter(|step| !fragment.raw.contains(step));
    for id in fragment.raw.iter().chain(added) {
        if next == Some(id) {
            sheet.anchor = Some(sheet.lines.len() + left.len());
        }
        let step = &knowledge.steps[*id];
        let (text, gained) = (steps::sentence(knowledge, step), step.methods_gained());
        let gain = Line::default().put_if(gained > 0, format!("+{gained}"), Tone::Good);
        left.push(if fragment.raw.contains(id) { text.clone().spread(gain, sheet.half()) } else { Line::default() });
        right.push(match fragment.removed.iter().find(|(removed, _)| removed == id) {
            Some((_, removal)) => line("✗ ", Tone::Bad).put(why_removed(*removal), Tone::Faint),
            None if next == Some(id) => line("▸ ", Tone::Attention).then(&text.toned(Tone::Attention)),
            None if !fragment.steps.contains(id) => line("✗ ", Tone::Bad).put("removed", Tone::Faint),
            None if fragment.fallbacks.iter().any(|(step, _)| step == id) => line("↪ ", Tone::Attention).then(&text),
            None => Line::default().space(2).then(&text),
        });
    }
    sheet.columns(left, right);
}

/// Whether the engine is about to take this step again.
fn is_intended(model: &Model, step: &Step) -> bool {
    let knowledge = model.knowledge();
    let intended = || {
        let intent = model.intent()?;
        let widget = intent.widget.and_then(|index| knowledge.screen(knowledge.current()?).widgets.get(index));
        let (page, taken) = knowledge.move_of(step)?;
        let same_widget = widget.map_or("", |widget| &widget.key) == taken.key;
        Some(model.current_page() == Some(page) && intent.verb == taken.verb && same_widget)
    };
    intended() == Some(true)
}
