//! One visit of a retest: a process of its own, the values, the way there, and a look at the effect.

use super::Retest;
use crate::analysis::contrast::{Probe, Visit};
use crate::analysis::leads::is_door;
use crate::analysis::ledger::is_variable;
use crate::analysis::trail::Place;
use crate::engine::Going;
use crate::engine::pilot::Pilot;
use crate::engine::tour::Errand;
use crate::model::*;
use crate::screen::Verb;

impl Retest {
    pub(super) fn starts_wiped(&self, pilot: &Pilot) -> bool {
        self.is_crowded && pilot.executor.can_wipe()
    }

    /// `way` is the steps of an earlier visit to keep to, or empty.
    pub(super) fn visit(&self, pilot: &mut Pilot, settings: &[Setting], way: &[Step]) -> Going<Result<Visit, String>> {
        self.start(pilot, settings)?;
        let (before, rest) = way.split_at(way.iter().position(|step| step.purpose == Purpose::Mutate).unwrap_or(0));
        let (setting, after) =
            rest.split_at(rest.iter().rposition(|step| step.purpose == Purpose::Mutate).map_or(0, |last| last + 1));
        let mut kept_to_way = pilot.retrace(before)?;
        // What cannot be set may hold already, as an unpressed button does.
        let mut settings = settings.to_vec();
        settings.retain(|it| {
            let mse = &pilot.knowledge().mses[it.mse];
            let now = pilot.insight().values.now(mse.id).and_then(|value| mse.values.get(value));
            now.is_none_or(|now| now.name != it.value || now.setter.is_some())
        });
        if let Err(detail) = pilot.ensure_all(&settings)? {
            return Ok(Err(detail));
        }
        pilot.avoids_restart |= pilot.executor.is_unsaved();
        if !pilot.avoids_restart {
            pilot.send(Verb::Restart, Purpose::Navigate)?;
        }
        pilot.forgive();
        let place = self.probe.place;
        if pilot.screen().overlay && setting.last().is_some_and(|step| !pilot.knowledge().screen(step.to).overlay) {
            pilot.leave(Purpose::Navigate)?;
        }
        kept_to_way &= pilot.retrace(after)?;
        let arrived = match way {
            [] => (self.is_crowded && self.open_pane(pilot)?) || pilot.go(|at| at == place, Purpose::Navigate)?,
            _ => kept_to_way,
        };
        let place = pilot.here().filter(|_| arrived).unwrap_or(place);
        let lapsed = settings.iter().find(|it| {
            let now = pilot.insight().values.now(it.mse);
            now.is_some() && now != pilot.knowledge().mses[it.mse].value(&it.value)
        });
        if let Some(lapsed) = lapsed {
            return Ok(Err(format!("{} did not hold", pilot.knowledge().describe_setting(lapsed))));
        }
        self.observe(pilot, place, arrived)
    }

    /// A method is logged once a process, so each visit gets its own. It begins here if a restart would lose a value.
    fn start(&self, pilot: &mut Pilot, settings: &[Setting]) -> Going {
        pilot.forgive();
        let (knowledge, insight) = (pilot.knowledge(), pilot.insight());
        let restart_loses = settings.iter().chain(&self.gates).any(|it| {
            insight.values.lost_on_restart(it.mse) || !is_variable(knowledge, insight, &knowledge.mses[it.mse])
        });
        let restart_loses = restart_loses || self.is_crowded || pilot.executor.is_unsaved();
        if restart_loses {
            pilot.send(if self.starts_wiped(pilot) { Verb::Wipe } else { Verb::Restart }, Purpose::Navigate)?;
        }
        pilot.avoids_restart = restart_loses;
        pilot.open_gates(&self.gates)?;
        Ok(())
    }

    /// Presses what opened the effect's page. Which other panes are open beside it does not matter.
    fn open_pane(&self, pilot: &mut Pilot) -> Going<bool> {
        let (knowledge, page) = (pilot.knowledge(), self.probe.place.page);
        let arrivals = || knowledge.graph[page].arrivals.iter().map(|step| &knowledge.steps[*step]);
        let doors = || arrivals().filter(|step| is_door(knowledge, pilot.insight(), step));
        let door = doors().find(|step| step.to == self.dependency.effect.state).or_else(|| doors().next());
        let is_beneath = pilot.insight().trail.panes.host().is_some_and(|host| knowledge.page_at(host) == page);
        match door.filter(|_| !is_beneath).and_then(|step| Some((step.id, knowledge.target_of(step)?))) {
            Some((step, at)) if pilot.fetch_from_crowd(at)? => drop(pilot.repeat(step, Purpose::Navigate)?),
            Some(_) => return Ok(false),
            None if pilot.screen().overlay => drop(pilot.leave(Purpose::Navigate)?),
            None => {}
        }
        let (knowledge, wanted) = (pilot.knowledge(), &pilot.knowledge().pages[page]);
        let is_alike = |here: &Page| !here.overlay && !wanted.overlay && here.location == wanted.location;
        Ok(pilot.here().is_some_and(|here| here.page == page || is_alike(&knowledge.pages[here.page])))
    }

    /// Looks for the effect, and presses its widget if the effect is in what that does.
    fn observe(&self, pilot: &mut Pilot, place: Place, arrived: bool) -> Going<Result<Visit, String>> {
        let Probe { widget, press, .. } = self.probe;
        let latest = |pilot: &Pilot| pilot.knowledge().last_step().map_or(StepId(1), |step| step.id);
        let (first, mut found, mut pressed) = (latest(pilot), None, None);
        match widget.filter(|_| arrived) {
            None if arrived => pilot.run_errand(place, Errand::Look)?,
            None => {}
            Some(at) => {
                found = pilot.reveal(at, Purpose::Replay)?.map(|widget| WidgetRef { state: pilot.state(), widget });
                let usable = found.filter(|at| !pilot.knowledge().widget(*at).disabled);
                if let Some((verb, at)) = press.zip(usable) {
                    pressed = pilot.press(place, verb, at)?;
                    if pressed.is_none() {
                        return Ok(Err(format!("\"{}\" is held or banned", pilot.knowledge().label(at))));
                    }
                }
            }
        }
        Ok(Ok(Visit { arrived, first, last: latest(pilot), found, pressed }))
    }
}
