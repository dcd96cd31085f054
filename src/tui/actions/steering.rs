//! Steering the run: its mode and pace, its plans, held actions, and who has the device.

use super::{Allowed, refuse_if};
use crate::engine::link::{Command, Mode, Waiting};
use crate::model::{HeldId, Lane, PlanId};
use crate::tui::app::App;
use crate::tui::bindings::{Action, Steer, Time};
use crate::tui::dialog::{Dialog, Draft, Question};
use crate::tui::nav::{Pane, View};
use crate::tui::run_state::Recording;
use crate::tui::subject::Subject;

impl App {
    /// With no run to steer, or while playing, some keys go to the timeline.
    fn plays(&self, steer: Steer) -> bool {
        match steer {
            Steer::Pause => self.model.running().is_none(),
            Steer::Faster | Steer::Slower => self.model.playback.is_playing(),
            _ => false,
        }
    }

    pub(super) fn check_steering(&self, steer: Steer) -> Allowed {
        let model = &self.model;
        let key = |steer| model.key(Action::Steer(steer));
        let run = match &model.run {
            _ if steer == Steer::EditPlan => return self.plan_to_edit().map(drop),
            _ if self.plays(steer) => return self.check(Action::Time(Time::Play)),
            None if model.following => return Err("Another process runs this session: it can only be watched.".into()),
            None => return Err("This is a recorded session: nothing is running.".into()),
            Some(run) if run.ended => return Err("The run has ended. --resume carries on with it.".into()),
            Some(run) => run,
        };
        let idle = run.waiting == Some(Waiting::Idle);
        match steer {
            Steer::Approve | Steer::Skip => self.plan_to_answer().map(drop),
            Steer::Step | Steer::Pause if run.manual => {
                Err(format!("You have the device. {} hands it back.", key(Steer::TakeOver)))
            }
            Steer::Step | Steer::Pause if idle => {
                Err(format!("Nothing is left to try. {} finishes.", key(Steer::Finish)))
            }
            Steer::Step => model.waiting_plan().map_or(Ok(()), |plan| Err(format!("Approve or skip {plan} first."))),
            Steer::Finish => refuse_if(!idle, format!("There is more to try. {} quits now.", model.key(Action::Quit))),
            Steer::Allow => self.held_to_allow().map(drop),
            Steer::KeepSetup => {
                refuse_if(!run.manual, format!("Take the device over with {}, and log in.", key(Steer::TakeOver)))
            }
            Steer::Visit => self.chosen_page().map(drop),
            Steer::NextDevice => self.next_device().map(drop),
            Steer::Mode(mode) => refuse_if(mode == run.mode, "The run is already in that mode."),
            Steer::Faster => refuse_if(run.pace.is_none(), "This is full speed."),
            Steer::Slower => refuse_if(run.pace.is_some_and(|pace| pace <= 1), "This is the slowest pace."),
            Steer::Pause | Steer::TakeOver | Steer::EditPlan => Ok(()),
        }
    }

    fn next_device(&self) -> Allowed<Lane> {
        let model = &self.model;
        let lanes = Vec::from_iter(model.knowledge().lanes_at_work());
        refuse_if(lanes.len() < 2, "The run has one device. Repeat --device to share the work.")?;
        refuse_if(
            model.is_manual(),
            format!("Hand this one back first, with {}.", model.key(Action::Steer(Steer::TakeOver))),
        )?;
        model.waiting_plan().map_or(Ok(()), |plan| Err(format!("Approve or skip {plan} first.")))?;
        let now = lanes.iter().position(|lane| Some(*lane) == model.watched()).unwrap_or(0);
        Ok(lanes[(now + 1) % lanes.len()])
    }

    /// What the tester is reading.
    fn being_read(&self) -> Option<Subject> {
        self.nav.popup.or(self.nav.subject(&self.model, Pane::Detail))
    }

    fn plan_to_answer(&self) -> Allowed<PlanId> {
        let (model, run) = (&self.model, self.model.running());
        match (model.waiting_plan().filter(|_| run.is_some_and(|run| !run.answered)), self.being_read()) {
            _ if model.is_past() => Err(format!("This is the past. {} returns.", model.key(Action::Time(Time::Now)))),
            (None, _) if run.is_some_and(|run| run.mode == Mode::Run) => {
                let key = model.key(Action::Steer(Steer::Mode(Mode::Approve)));
                Err(format!("No plan is waiting. {key} makes each one wait."))
            }
            (None, _) => Err("No plan is waiting.".into()),
            (Some(plan), Some(Subject::Plan(shown))) if shown != plan => {
                Err(format!("This is {shown}, but {plan} is waiting."))
            }
            (Some(plan), _) => Ok(plan),
        }
    }

    fn plan_to_edit(&self) -> Allowed<PlanId> {
        match self.being_read() {
            Some(Subject::Plan(plan)) if self.nav.view == View::Plans => Ok(plan),
            _ => self.plan_to_answer(),
        }
    }

    fn held_to_allow(&self) -> Allowed<HeldId> {
        let Some(Subject::Held(held)) = self.being_read() else {
            return Err(format!(
                "Choose a held action in Findings ({}) first.",
                self.model.key(Action::Show(View::Findings))
            ));
        };
        refuse_if(self.model.knowledge().held[held].allowed, "It is already allowed.").map(|()| held)
    }

    pub(super) fn steer(&mut self, steer: Steer) {
        match steer {
            Steer::Pause if self.plays(steer) => return self.travel(Time::Play),
            Steer::Faster if self.plays(steer) => return self.model.playback.shift_speed(1),
            Steer::Slower if self.plays(steer) => return self.model.playback.shift_speed(-1),
            Steer::EditPlan => {
                let draft = self.plan_to_edit().map(|plan| Draft::of_plan(&self.model.knowledge().plans[plan]));
                return self.dialog = draft.ok().map(|draft| draft.into_dialog(&self.model));
            }
            _ => {}
        }
        let (plan, held, page) = (self.plan_to_answer(), self.held_to_allow(), self.chosen_page());
        let next_device = self.next_device();
        let Some(run) = &mut self.model.run else { return };
        match (steer, plan, page) {
            (Steer::Approve, Ok(plan), _) => self.answer_plan(Command::Approve(plan)),
            (Steer::Skip, Ok(plan), _) => self.answer_plan(Command::Skip(plan)),
            (Steer::Allow, ..) => run.outbox.extend(held.map(Command::Allow)),
            (Steer::NextDevice, ..) => run.outbox.extend(next_device.map(Command::Watch)),
            (Steer::KeepSetup, ..) => run.outbox.push(Command::KeepSetup),
            (Steer::Finish, ..) => run.answer(Command::Finish),
            (Steer::Step, ..) => run.step(),
            (Steer::Pause, ..) => run.toggle_pause(),
            (Steer::Mode(mode), ..) => run.set_mode(mode),
            (Steer::Faster, ..) => run.faster(),
            (Steer::Slower, ..) => run.slower(),
            (Steer::TakeOver, ..) => match run.recording.take() {
                Some(Recording { text, since, .. }) => {
                    self.dialog =
                        Some(Dialog::ask(Question::Expected { text, since }, "What should be true now?".into(), ""));
                }
                None => {
                    run.toggle_manual();
                    self.face_device();
                }
            },
            (Steer::Visit, _, Ok(page)) => {
                run.visit(page);
                self.face_device();
            }
            _ => {}
        }
    }

    pub(in crate::tui) fn answer_plan(&mut self, command: Command) {
        self.model.run.iter_mut().for_each(|run| run.answer(command.clone()));
        // An answered plan must not stay in front of the next one.
        self.nav.popup = None;
        self.nav.cursor(Pane::Plans).subject = None;
    }

    pub(super) fn face_device(&mut self) {
        self.go_to_moment(None);
        let nav = &mut self.nav;
        (nav.view, nav.popup, nav.inspecting) = (View::Explore, None, false);
        nav.set_focus(if self.model.is_manual() { Pane::Device } else { Pane::Pages });
    }
}
