//! Brings back a widget of a web page that is gone: one in a menu, a card or an editor that has been closed since.

use super::Going;
use super::frontier::{Gamble, Task};
use super::pilot::Pilot;
use crate::analysis::cues;
use crate::model::{Purpose, Step, WidgetRef};
use crate::screen::{Action, Verb};

/// The most steps taken to bring one widget back.
const MAX_OPENERS: usize = 4;

impl Pilot {
    /// Like [`Pilot::reveal`], and it may also press again what made the widget appear. That can change values.
    pub fn summon(&mut self, seen: WidgetRef, purpose: Purpose) -> Going<Option<usize>> {
        let (start, key) = (self.here(), self.knowledge().widget(seen).key.clone());
        if self.screen().panes && self.screen().position(&key).is_none() {
            for step in self.openers(&key) {
                let Some(opener) = self.knowledge().target_of(&step) else { break };
                let mut widget = self.reveal(opener, purpose)?;
                if step.action.verb == Verb::Enter {
                    widget = self.fill_field(widget, purpose)?;
                }
                if widget.is_none() || self.executor.act(Action { widget, ..step.action }, purpose)?.is_none() {
                    break;
                }
            }
        }
        let is_lost = self.here() != start && self.screen().position(&key).is_none();
        if is_lost { Ok(None) } else { self.reveal(seen, purpose) }
    }

    /// The second of two like widgets is not, and neither is one that has been used on another page.
    pub fn is_worth_summoning(&self, task: &Task) -> bool {
        let is_twin = self.knowledge().widget(task.at).key.contains('~');
        !(task.verb.is_scroll() || is_twin || task.gamble == Some(Gamble::SharedPane))
    }

    /// The shortest chain of steps that made it appear, from one whose own widget is in view.
    fn openers(&self, key: &str) -> Vec<Step> {
        let knowledge = self.knowledge();
        let brought = |step: &Step, key: &str| {
            let Some(at) = knowledge.target_of(step).filter(|_| step.crash.is_none()) else { return false };
            let (before, after) = (knowledge.screen(at.state), knowledge.screen(step.to));
            matches!(step.action.verb, Verb::Tap | Verb::LongPress | Verb::Enter | Verb::Input)
                && before.panes
                && knowledge.states[at.state].location == knowledge.states[step.to].location
                && after.position(key).is_some()
                && before.position(key).is_none()
                && !cues::takes_away(before, knowledge.widget(at))
        };
        let (mut chains, mut sought) = (vec![(key, Vec::new())], vec![key]);
        for _ in 0..MAX_OPENERS {
            for (wanted, chain) in std::mem::take(&mut chains) {
                for step in knowledge.steps.iter().filter(|step| brought(step, wanted)) {
                    let Some(opener) = knowledge.target_of(step).map(|at| knowledge.widget(at).key.as_str()) else {
                        continue;
                    };
                    let longer: Vec<&Step> = [step].into_iter().chain(chain.iter().copied()).collect();
                    if self.screen().position(opener).is_some() {
                        return longer.into_iter().cloned().collect();
                    }
                    if !sought.contains(&opener) {
                        sought.push(opener);
                        chains.push((opener, longer));
                    }
                }
            }
        }
        Vec::new()
    }
}
