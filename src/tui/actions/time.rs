//! Moving through the session's time.

use super::{Allowed, refuse_if};
use crate::model::StepId;
use crate::tui::app::App;
use crate::tui::bindings::Time;
use crate::tui::nav::{Pane, View};
use crate::tui::subject::Subject;
use crate::tui::timeline::Landmark;

impl App {
    /// None is the present.
    pub(super) fn moment_for(&self, time: Time) -> Allowed<Option<StepId>> {
        let (model, timeline) = (&self.model, &self.model.timeline);
        let step = model.step().ok_or("No step has been taken yet.")?;
        let none = |landmark: Landmark, side: &str| match landmark {
            Landmark::Step => format!("There is no {side} step."),
            _ => format!("There are no {side} {}.", landmark.name()),
        };
        Ok(Some(match time {
            Time::Now => return refuse_if(!model.is_past(), "This is the present.").map(|()| None),
            Time::Play if model.is_past() => step,
            Time::Play => match timeline.rows(timeline.filter).get(0) {
                Some(Subject::Step(first)) if first < step => first,
                _ => return Err("There is nothing to play.".into()),
            },
            Time::Earlier(landmark) => timeline.near(landmark, step, -1).ok_or_else(|| none(landmark, "earlier"))?,
            Time::Later(landmark) => timeline.near(landmark, step, 1).ok_or_else(|| none(landmark, "later"))?,
            Time::When => self.nav.front(model).and_then(|it| self.step_of(it)).ok_or("No step shows this.")?,
        }))
    }

    fn step_of(&self, subject: Subject) -> Option<StepId> {
        let (knowledge, index) = (self.model.knowledge(), &self.model.timeline.index);
        match subject {
            Subject::Page(page) => knowledge.graph[page].arrivals.first().copied(),
            Subject::Mse(mse) => knowledge.mses[mse].trigger.last().copied(),
            Subject::Fragment(fragment) => knowledge.fragments[fragment].raw.first().copied(),
            Subject::Plan(plan) => index.plan_steps.get(&plan).map(|(first, _)| *first),
            Subject::Dependency(id) => knowledge.dependencies[id].evidence.as_ref().map(|it| it.treated),
            Subject::Case(case) => knowledge.case_runs.get(&case)?.span.map(|(_, last)| last),
            Subject::Step(step) => Some(step),
            Subject::Crash(crash) => index.crash_steps.get(&crash).copied(),
            _ => None,
        }
    }

    pub(super) fn travel(&mut self, time: Time) {
        let Ok(moment) = self.moment_for(time) else { return };
        let plays = time == Time::Play && !self.model.playback.is_playing();
        if time == Time::When {
            (self.nav.view, self.nav.popup, self.nav.zoomed) = (View::Timeline, None, false);
            self.nav.set_focus(Pane::Timeline);
            self.model.timeline.filter = Landmark::Step;
        }
        self.go_to_moment(moment);
        self.model.playback.set_playing(plays);
    }

    /// None is the present.
    pub fn go_to_moment(&mut self, moment: Option<StepId>) {
        self.model.playback.set_playing(false);
        self.model.wind(moment);
        self.nav.follow();
    }

    /// Moves through the timeline's rows. Past the last is the present.
    pub(super) fn scrub(&mut self, by: isize) {
        let (timeline, Some(step)) = (&self.model.timeline, self.model.step()) else { return };
        let first = timeline.near(timeline.filter, StepId(1), 0).or(timeline.near(timeline.filter, StepId(1), 1));
        self.go_to_moment(timeline.near(timeline.filter, step, by).or(first.filter(|_| by < 0)));
    }

    pub(in crate::tui) fn play_on(&mut self, rows: isize) {
        self.model.refresh();
        let timeline = &self.model.timeline;
        self.model.wind(self.model.step().and_then(|step| timeline.near(timeline.filter, step, rows)));
        if !self.model.is_past() {
            self.model.playback.set_playing(false);
        }
    }

    pub(in crate::tui) fn search_timeline(&mut self, query: &str) {
        let mut timeline = std::mem::take(&mut self.model.timeline);
        timeline.search(self.model.knowledge(), query);
        self.model.timeline = timeline;
        self.settle_on_row();
    }

    /// After the rows have changed, the panes show the one under the cursor.
    pub(in crate::tui) fn settle_on_row(&mut self) {
        if let Some(Subject::Step(step)) = self.model.followed(Pane::Timeline) {
            self.go_to_moment(Some(step));
        }
    }
}
