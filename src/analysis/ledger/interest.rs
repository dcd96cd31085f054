//! How much an open effect matters, and how much one more visit would tell of it.

use super::{Inquiry, Ledger, World};
use crate::model::{Knowledge, Verdict};

/// Whether the tester has accepted or rejected what the inquiry would prove.
pub fn is_judged(knowledge: &Knowledge, ledger: &Ledger, inquiry: &Inquiry) -> bool {
    knowledge.vetted.dependencies.iter().any(|(id, vetting)| {
        let (Some(verdict), dependency) = (vetting.verdict, &knowledge.dependencies[*id]) else { return false };
        let page = knowledge.page_at(dependency.effect.state);
        if page != inquiry.effect.site.place.page && page != inquiry.page(knowledge) {
            return false;
        }
        let is_cause = |index: &usize| dependency.causes.iter().any(|cause| cause.mse == ledger.variables[*index]);
        let mut within = inquiry.explanations.iter().filter(|it| it.variables.iter().all(is_cause));
        let widget = dependency.effect.widget.map(|index| &knowledge.screen(dependency.effect.state).widgets[index]);
        let shows_it =
            inquiry.effect.signs.iter().any(|(_, at)| widget.is_some_and(|it| it.key == knowledge.widget(*at).key));
        // The tester's word settles an accepted widget, however many other explanations fit.
        let is_settled = verdict == Verdict::Accepted && shows_it;
        within.any(|it| is_settled || (it.variables.len() == dependency.causes.len() && it.weight > 0.5))
    })
}

pub fn surprise(inquiry: &Inquiry, world: &World) -> f64 {
    if inquiry.is_proven() {
        // Any value that held whenever the effect showed could be a second condition.
        let undone = inquiry.bystanders.iter().filter(|index| world[**index] & inquiry.allowed[**index] == 0).count();
        return inquiry.chance(world) * (0.03 * undone as f64).min(0.5);
    }
    let chance = inquiry.chance(world).clamp(1e-9, 1.0 - 1e-9);
    let entropy = -(chance * chance.log2() + (1.0 - chance) * (1.0 - chance).log2());
    let best = &inquiry.explanations[0];
    let undone = best.variables.iter().filter(|index| world[**index] & inquiry.allowed[**index] == 0).count();
    let repetition = match (inquiry.repeated, inquiry.wants_present()) {
        (true, _) if inquiry.controls.is_none() && undone == 1 => best.weight,
        (true, _) => 0.0,
        (false, true) => chance * best.weight.max(0.3),
        (false, false) => (1.0 - chance) * best.weight.max(0.3),
    };
    entropy + 0.8 * repetition
}

/// One more sign of a dependency that is proven already adds little, and so does what is likely to be noise.
pub fn interest(knowledge: &Knowledge, ledger: &Ledger, inquiry: &Inquiry) -> f64 {
    if inquiry.is_proven() {
        return 1.0;
    }
    let page = inquiry.page(knowledge);
    let proven: Vec<&Inquiry> =
        ledger.inquiries.iter().filter(|it| it.is_proven() && it.page(knowledge) == page).collect();
    let is_known = |variables: &[usize]| {
        proven.iter().any(|it| variables.iter().all(|index| it.explanations[0].variables.contains(index)))
    };
    let known: f64 = inquiry.explanations.iter().filter(|it| is_known(&it.variables)).map(|it| it.weight).sum();
    let is_counterpart = inquiry
        .explanations
        .iter()
        .any(|it| it.variables.len() == 1 && is_known(&it.variables) && inquiry.allowed[it.variables[0]] & 1 == 1);
    let novelty = if is_counterpart { 0.1 } else { (1.0 - known).powi(2) };
    // What is nearly proven is worth finishing.
    let nearness = 1.0 + inquiry.explanations[0].weight;
    // What only several values together explain, and has hardly been seen to come and go, is mostly something else.
    let turns = inquiry.turns();
    let plausible = match inquiry.explanations[0].variables.len() {
        1 => 1.0,
        2 if turns >= 2 || inquiry.explanations[0].weight > 0.3 => 0.7,
        _ => 0.2,
    };
    novelty * (1.0 - inquiry.doubt).max(0.1).sqrt() * nearness * plausible
}
