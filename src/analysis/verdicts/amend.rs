//! Writes the session's own decisions into a file's.

use std::collections::BTreeSet;

use super::mses_of;
use crate::analysis::matching::{Found, Matcher};
use crate::model::*;

/// Each entry keeps its place, blank if its decision has been taken back. New ones follow.
pub fn amend(filed: &Verdicts, knowledge: &Knowledge) -> Verdicts {
    let matcher = Matcher::new(knowledge);
    let mut pages = Entries::of(&filed.pages, |it| Vec::from_iter(matcher.page(&it.page)));
    let mut mses = Entries::of(&filed.mses, |it| mses_of(&matcher, it));
    let mut dependencies = Entries::of(&filed.dependencies, |it| matcher.dependencies(&it.causes, &it.page));
    let mut crashes = Entries::of(&filed.crashes, |it| Vec::from_iter(matcher.crash(&it.exception, &it.stack)));
    let page_ruling = |id| Some(PageRuling { page: matcher.page_name(id)?, rename: String::new(), merge_into: None });
    // Twins share an entry, and one twin's decision outweighs the other's lack of one.
    let mut topics = Vec::from_iter(&knowledge.vetted.own);
    topics.sort_by_key(|topic| match **topic {
        Topic::Mse(id) => knowledge.steering(id) != Steering::default(),
        Topic::Dependency(id) => knowledge.verdict(id).is_some(),
        _ => false,
    });
    for topic in topics {
        match *topic {
            // Mappings have files of their own.
            Topic::Case(_) => {}
            Topic::Title(id) => pages.decide(id, page_ruling(id), |ruling| {
                let is_renamed = knowledge.vetted.found_titles.contains_key(&id);
                ruling.rename = if is_renamed { knowledge.pages[id].title.clone() } else { String::new() };
            }),
            Topic::Grouping(id) => {
                let into = knowledge.successor(id).filter(|into| *into != id).and_then(|into| matcher.page_name(into));
                pages.decide(id, page_ruling(id), |ruling| ruling.merge_into = into.clone());
            }
            Topic::Mse(id) => mses.decide(id, Some(name_mse(&matcher, &knowledge.mses[id])), |ruling| {
                Steering { standing: ruling.standing, scope: ruling.scope } = knowledge.steering(id);
            }),
            Topic::Dependency(id) => {
                let Vetting { verdict, comment, withdrawn } = knowledge.vetting(id);
                dependencies.decide(id, Some(name_dependency(&matcher, &knowledge.dependencies[id])), |ruling| {
                    (ruling.verdict, ruling.comment) =
                        (verdict, if withdrawn { String::new() } else { comment.clone() });
                });
            }
            Topic::Crash(id) => crashes.decide(id, Some(name_crash(&knowledge.crashes[id])), |ruling| {
                Triage { known: ruling.known, comment: ruling.comment } = knowledge.triage(id);
            }),
        }
    }
    Verdicts { pages: pages.rulings, mses: mses.rulings, dependencies: dependencies.rulings, crashes: crashes.rulings }
}

/// The entries of one kind, with what each means in this session.
struct Entries<T, I> {
    rulings: Vec<T>,
    meanings: Vec<Found<I>>,
}

impl<T: Ruling, I: Copy + PartialEq> Entries<T, I> {
    fn of(filed: &[T], find: impl Fn(&T) -> Found<I>) -> Self {
        Self { rulings: filed.to_vec(), meanings: filed.iter().map(find).collect() }
    }

    /// Puts a decision into the entries that best mean `id`, or else into a new one. `blank` is that with no decision.
    fn decide(&mut self, id: I, blank: Option<T>, decision: impl Fn(&mut T)) {
        let Some(mut new) = blank else { return };
        decision(&mut new);
        let score = |(ruling, meaning): (&T, &Found<I>)| {
            let mut decided = ruling.clone();
            decision(&mut decided);
            // A name that is ambiguous here must not be written a second time.
            let by_name = if decided == new { 1.0 } else { 0.0 };
            meaning.iter().find(|(meant, _)| *meant == id).map_or(by_name, |(_, score)| *score)
        };
        let scores: Vec<f64> = self.rulings.iter().zip(&self.meanings).map(score).collect();
        let best = scores.iter().copied().fold(0.0, f64::max);
        if best > 0.0 {
            self.rulings.iter_mut().zip(scores).filter(|(_, score)| *score >= best).for_each(|(it, _)| decision(it));
        } else if !new.is_blank() {
            self.rulings.push(new);
            self.meanings.push(vec![(id, 1.0)]);
        }
    }
}

fn name_mse(matcher: &Matcher, mse: &Mse) -> MseRuling {
    let knowledge = matcher.knowledge;
    let section = &knowledge.widget(mse.at).context;
    let has_namesake = knowledge.mses.iter().any(|other| {
        let is_beside = knowledge.mse_page(other.id) == knowledge.mse_page(mse.id);
        is_beside && other.label == mse.label && knowledge.widget(other.at).context != *section
    });
    let setters = mse.values.iter().filter_map(|value| value.setter);
    let buttons = setters.filter(|_| matches!(mse.kind, MseKind::Button | MseKind::Form | MseKind::Expandable));
    let buttons: BTreeSet<&str> = buttons.map(|at| knowledge.label(at)).filter(|label| *label != mse.label).collect();
    MseRuling {
        page: matcher.place_name(mse.at.state),
        label: mse.label.clone(),
        section: if has_namesake { section.clone() } else { String::new() },
        kind: Some(mse.kind),
        buttons: buttons.into_iter().map(str::to_owned).collect(),
        standing: None,
        scope: None,
    }
}

fn name_dependency(matcher: &Matcher, dependency: &Dependency) -> DependencyRuling {
    let knowledge = matcher.knowledge;
    let name = |cause: &Setting| {
        let mse = &knowledge.mses[cause.mse];
        CauseName { page: matcher.place_name(mse.at.state), label: mse.label.clone(), value: cause.value.clone() }
    };
    let mut causes: Vec<CauseName> = dependency.causes.iter().map(name).collect();
    causes.sort();
    let widget = knowledge.effect_label(Effect { via: None, ..dependency.effect }).unwrap_or_default().to_owned();
    DependencyRuling {
        page: matcher.place_name(dependency.effect.state),
        widget,
        causes,
        verdict: None,
        comment: String::new(),
    }
}

fn name_crash(crash: &Crash) -> CrashRuling {
    let count = crate::analysis::crashes::telling_lines(&crash.stack).last().map_or(0, |line| line + 1);
    let stack = crash.stack[..count].to_vec();
    CrashRuling { exception: crash.exception.clone(), stack, known: false, comment: String::new() }
}
