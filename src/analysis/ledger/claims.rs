//! Words the proven effects as dependencies.

use std::collections::BTreeMap;

use super::effects::Sample;
use super::{Inquiry, Ledger, Sign};
use crate::analysis::Insight;
use crate::analysis::controls::is_one_way;
use crate::analysis::identity::digest;
use crate::model::{Dependency, Effect, Evidence, Knowledge, MseId, PageId, Setting, StepId, WidgetRef};
use crate::screen::Role;

pub struct Claim {
    pub causes: Vec<Setting>,
    pub effect: Effect,
    pub evidence: Evidence,
    pub reason: String,
    /// Lower for what a tester would name first.
    rank: (usize, u8),
}

/// Names a dependency across sessions. Values are left out: on shows what off hides.
pub fn dependency_key(knowledge: &Knowledge, causes: &[Setting], page: PageId) -> String {
    let name = |cause: &Setting| {
        format!("{} {}", knowledge.pages[knowledge.mse_page(cause.mse)].key, knowledge.mses[cause.mse].label)
    };
    let mut names: Vec<String> = causes.iter().map(name).collect();
    names.sort();
    digest(names.iter().map(String::as_str).chain([knowledge.pages[page].key.as_str()]))
}

/// The dependencies that have this key as the pages now stand. A merge can leave several.
pub fn with_key<'k>(knowledge: &'k Knowledge, key: &str) -> impl Iterator<Item = &'k Dependency> {
    knowledge.dependencies.iter().filter(move |it| match knowledge.vetted.regroupings {
        0 => it.key == key,
        _ => dependency_key(knowledge, &it.causes, knowledge.page_at(it.effect.state)) == key,
    })
}

/// Of several, the one that the tester has judged, or else the one that is confirmed.
pub fn find_dependency<'k>(knowledge: &'k Knowledge, key: &str) -> Option<&'k Dependency> {
    with_key(knowledge, key).min_by_key(|it| (knowledge.verdict(it.id).is_none(), it.proof.is_none()))
}

/// One claim for each set of causes and page. With `proven` false, the best guesses at effects that are still open.
pub fn claims(knowledge: &Knowledge, insight: &Insight, ledger: &Ledger, proven: bool) -> Vec<Claim> {
    let mut best: BTreeMap<(PageId, Vec<MseId>), Claim> = BTreeMap::new();
    // What differs only between devices may be their accounts.
    let wanted =
        |it: &&Inquiry| !it.own && it.turns() > 0 && it.is_proven() == proven && it.explanations[0].weight > 0.5;
    for mut claim in
        ledger.inquiries.iter().filter(wanted).filter_map(|inquiry| word(knowledge, insight, ledger, inquiry))
    {
        let key = (knowledge.page_at(claim.effect.state), claim.causes.iter().map(|cause| cause.mse).collect());
        if let Some(mut other) = best.remove(&key) {
            if other.rank <= claim.rank {
                std::mem::swap(&mut other, &mut claim);
            }
            claim.evidence.methods.extend(other.evidence.methods.iter().filter(|_| other.causes == claim.causes));
            claim.evidence.methods.sort_unstable();
            claim.evidence.methods.dedup();
        }
        best.insert(key, claim);
    }
    // What shows when A and B are set has a counterpart that shows when A is not. That is the same dependency.
    let all: Vec<(PageId, Vec<Setting>)> =
        best.iter().map(|((page, _), claim)| (*page, claim.causes.clone())).collect();
    let is_counterpart = |page: PageId, claim: &Claim| {
        let negates = |causes: &[Setting]| {
            claim.causes.iter().all(|ours| causes.iter().any(|it| it.mse == ours.mse && it.value != ours.value))
        };
        // Which row a list has depends on the item that was pressed, which other values can only seem to explain.
        let is_row = claim
            .effect
            .widget
            .is_some_and(|index| knowledge.screen(claim.effect.state).widgets[index].group.is_some());
        let adds_to = |causes: &[Setting]| {
            is_row
                && claim.causes.len() > causes.len()
                && causes.iter().all(|it| claim.causes.contains(it) && is_one_way(&knowledge.mses[it.mse]))
        };
        all.iter().any(|(other, causes)| {
            *other == page && ((causes.len() > claim.causes.len() && negates(causes)) || adds_to(causes))
        })
    };
    best.into_iter().filter(|((page, _), claim)| !is_counterpart(*page, claim)).map(|(_, claim)| claim).collect()
}

fn word(knowledge: &Knowledge, insight: &Insight, ledger: &Ledger, inquiry: &Inquiry) -> Option<Claim> {
    let at_own_site = |sample: &&Sample| {
        let (site, step) = (&inquiry.effect.site, &knowledge.steps[sample.step]);
        site.action.is_none()
            || knowledge
                .move_of(step)
                .is_some_and(|(page, action)| page == site.place.page && Some(action) == site.action)
    };
    let sample = inquiry.samples().iter().filter(at_own_site).rfind(|sample| sample.present)?;
    let mut causes = Vec::new();
    let mut untouched = 0;
    for index in &inquiry.explanations[0].variables {
        let (mse, allowed) = (&knowledge.mses[ledger.variables[*index]], inquiry.allowed[*index]);
        let value = insight
            .values
            .in_lane(sample.lane, mse.id, inquiry.effect.moment(sample))
            .unwrap_or(allowed.trailing_zeros() as usize);
        if value == 0 && is_one_way(mse) {
            // Never having pressed a button is nothing that a tester can set, and is too like the mere passing of time.
            return None;
        }
        untouched += usize::from(value == 0);
        causes.push(Setting { mse: mse.id, value: mse.values.get(value)?.name.clone() });
    }
    let mut controls: Vec<(MseId, StepId)> =
        causes.iter().map(|cause| cause.mse).zip(inquiry.controls.iter().flatten().copied()).collect();
    controls.sort();
    causes.sort();
    let described =
        inquiry.effect.signs.iter().filter_map(|(sign, at)| describe(knowledge, insight, sample.step, sign, *at));
    let (rank, effect, what) = described.min_by_key(|(rank, ..)| *rank)?;
    let methods = inquiry
        .effect
        .signs
        .iter()
        .filter_map(|(sign, _)| if let Sign::Method(method) = sign { Some(*method) } else { None });
    let count = |present: bool| inquiry.effect.samples.iter().filter(|sample| sample.present == present).count();
    let values = causes.iter().map(|cause| knowledge.describe_setting(cause)).collect::<Vec<_>>().join(" and ");
    let reason = format!(
        "{what} with {values}. Observations: {} with it, {} without, and none against.",
        count(true),
        count(false)
    );
    let evidence = Evidence {
        treated: sample.step,
        controls: controls.into_iter().map(|it| it.1).collect(),
        methods: methods.collect(),
    };
    Some(Claim { causes, effect, evidence, reason, rank: (untouched, rank) })
}

/// How telling a sign is, where it shows, and what it is in words.
fn describe(
    knowledge: &Knowledge,
    insight: &Insight,
    treated: StepId,
    sign: &Sign,
    at: WidgetRef,
) -> Option<(u8, Effect, String)> {
    let step = &knowledge.steps[treated];
    let at = knowledge.target_of(step).filter(|_| matches!(sign, Sign::Method(_))).unwrap_or(at);
    let (widget, label) = (knowledge.widget(at), knowledge.label(at));
    let on_widget = Effect { state: at.state, widget: Some(at.widget), via: None };
    let mark = insight.trail.mark(treated);
    Some(match sign {
        Sign::Crashes => (0, on_widget, format!("\"{label}\" crashes the app only")),
        Sign::Widget(_) if widget.role.is_interactive() => {
            (1 + u8::from(widget.group.is_some()), on_widget, format!("\"{label}\" is there to use only"))
        }

        Sign::Leads(_) => (3, on_widget, format!("\"{label}\" leads to {} only", knowledge.place_name(step.to))),
        Sign::Works => (3, on_widget, format!("\"{label}\" works only")),
        Sign::Says(key) => {
            (4, on_widget, format!("\"{label}\" answers \"{}\" only", knowledge.screen(step.to).widget(key)?.label))
        }
        Sign::Widget(_) => (5, on_widget, format!("\"{label}\" shows only")),
        Sign::Text(_, text) => (6, on_widget, format!("\"{}\" shows only", text.trim().replace('\n', ": "))),
        Sign::Method(_) if mark.from == mark.to || mark.returned || mark.to.is_none() => {
            (8, on_widget, format!("\"{label}\" runs more code only"))
        }
        Sign::Method(_) => {
            let via = Some(at).filter(|_| widget.role == Role::Button && widget.group.is_none() && !widget.in_bar);
            (
                9,
                Effect { state: step.to, widget: None, via },
                format!("Opening {} runs more code only", knowledge.place_name(step.to)),
            )
        }
    })
}
