//! Explores toward a clause that the graph does not answer, and maps the case again.

use std::collections::BTreeSet;

use super::attempt::{Attempt, Spent};
use super::search::only_opens;
use super::{PURPOSE, Stop, Trying};
use crate::analysis::mapping::{Conventions, Mapper, rank};
use crate::engine::Going;
use crate::engine::pilot::Pilot;
use crate::model::*;
use crate::screen::{Action, Verb};

/// The most events sent toward a case's gaps, after the steps that come before them.
const MAX_EVENTS: u64 = 80;
/// What it is worth to see the rest of a list, against a widget's rank from 0 to 1.
const UNSCROLLED: f64 = 0.2;

/// The case, if it could be mapped. Otherwise its verdict has been journalled.
pub fn close(pilot: &mut Pilot, case: &Case, conventions: &Conventions, spent: &Spent) -> Going<Option<Case>> {
    let mut attempt = Attempt::new(pilot, case, conventions, *spent);
    let is_open = case.mapping.source != Mapping::TESTER;
    let outcome = match if is_open { attempt.explore() } else { Ok(None) } {
        Ok(Some(mapping)) => {
            let case = Case { mapping, ..case.clone() };
            let record = Record::Case(Box::new(case.without_passwords(pilot.knowledge())));
            pilot.executor.recorder.emit(record)?;
            return Ok(Some(case));
        }
        Err(halt @ Stop::Halt(_)) => Err(halt),
        Err(crashed) if attempt.run.crash.is_some() => Err(crashed),
        _ => Ok((CaseVerdict::Unmapped, attempt.knowledge().cases[case.id].mapping.reason.clone())),
    };
    attempt.conclude(outcome)?;
    attempt.report().map(|()| None)
}

fn widgets_known(knowledge: &Knowledge) -> usize {
    knowledge.live_pages().map(|page| knowledge.graph[page.id].candidates.len()).sum()
}

impl Attempt<'_> {
    fn explore(&mut self) -> Trying<Option<Mapping>> {
        let case = self.case;
        let Some(gap) = case.mapping.gaps.first() else { return Ok(None) };
        let at_first = widgets_known(self.knowledge());
        self.follow(gap.after)?;
        let (limit, mut known) = (self.pilot.executor.events + MAX_EVENTS, at_first);
        let mut tried = BTreeSet::new();
        loop {
            self.sweep(|_| None::<()>)?;
            if std::mem::replace(&mut known, widgets_known(self.knowledge())) != known {
                let mapping = Mapper::new(self.knowledge(), self.pilot.insight(), self.conventions).map(&case.script);
                if mapping.is_mapped() {
                    break;
                }
            }
            let Some((at, opens)) = self.most_promising(&gap.clause, &tried) else { break };
            if self.pilot.executor.events >= limit {
                break;
            }
            let page = self.knowledge().page_at(at.state);
            tried.insert((page, self.knowledge().widget(at).key.clone()));
            let place = self.pilot.insight().trail.place_of(at.state);
            if self.go(|it| Some(it) == place)?
                && let Some(widget) = self.pilot.reveal(at, PURPOSE)?.filter(|_| opens)
            {
                self.act(Action::on(Verb::Tap, widget))?;
            }
        }
        if known == at_first {
            return Ok(None);
        }
        let (scripts, conventions) = (std::slice::from_ref(&case.script), self.conventions);
        let mut answers = self.pilot.ask(|reasoner, view| reasoner.map_cases(view, scripts, conventions))?;
        Ok(answers.pop().map(|answer| answer.value).filter(Mapping::is_mapped))
    }

    /// An untried widget to press, or else the last known row of a list to scroll on from.
    fn most_promising(&self, clause: &str, tried: &BTreeSet<(PageId, String)>) -> Option<(WidgetRef, bool)> {
        let (knowledge, insight) = (self.knowledge(), self.pilot.insight());
        let clause = self.conventions.translate(clause);
        let mut leads: Vec<(f64, WidgetRef, bool)> = Vec::new();
        for page in knowledge.live_pages().map(|page| page.id) {
            let node = &knowledge.graph[page];
            let is_near = if self.pilot.here().is_some_and(|here| here.page == page) { 0.05 } else { 0.0 };
            let is_new = |key: &str| !tried.contains(&(page, key.to_owned()));
            let untried =
                node.candidates.iter().filter(|(key, _)| !node.edges.contains_key(&Move::new(Verb::Tap, key)));
            for at in untried.filter(|(key, _)| is_new(key)).map(|(_, it)| it.last) {
                let is_spent = insight.trail.used_on_any_tab(knowledge, at).is_some();
                if !is_spent && only_opens(self.pilot, at) {
                    let ranked = rank(&clause, knowledge.screen(at.state));
                    let rank = ranked.iter().find(|(widget, _)| *widget == at.widget).map_or(0.0, |it| it.1);
                    leads.push((rank + is_near, at, true));
                }
            }
            let folds = insight.trail.folds(page).filter(|fold| fold.scrolled.is_none() && !fold.at_end);
            let folds = folds.filter(|fold| is_new(&knowledge.widget(fold.row).key));
            leads.extend(folds.map(|fold| (UNSCROLLED + is_near, fold.row, false)));
        }
        leads.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, opens)| (at, opens))
    }
}
