//! Correcting, running and recording test cases.

use super::{Allowed, refuse_if};
use crate::analysis::vetting::Request;
use crate::engine::link::Command;
use crate::model::{CaseId, CaseVerdict, StepId};
use crate::screen::{self, Verb};
use crate::tui::app::App;
use crate::tui::bindings::{Action, CaseAction, Steer};
use crate::tui::dialog::{CaseDraft, Dialog, Question};
use crate::tui::nav::View;
use crate::tui::run_state::Recording;
use crate::tui::subject::Subject;

impl App {
    fn chosen_case(&self) -> Allowed<CaseId> {
        match self.nav.front(&self.model) {
            Some(Subject::Case(case)) => Ok(case),
            _ => Err(format!("Choose a case in Cases ({}) first.", self.model.key(Action::Show(View::Cases)))),
        }
    }

    pub(super) fn check_case(&self, action: CaseAction) -> Allowed {
        match action {
            CaseAction::Record => self.check_steering(Steer::TakeOver),
            _ if Vec::from_iter(self.model.running_cases()).contains(&self.chosen_case()?) => {
                Err("It is running.".into())
            }
            CaseAction::Run => self.check_steering(Steer::TakeOver),
            CaseAction::Correct => refuse_if(self.model.is_past(), "Cases are corrected in the present."),
        }
    }

    pub(super) fn act_on_case(&mut self, action: CaseAction) {
        let knowledge = self.model.knowledge();
        match (action, self.chosen_case()) {
            (CaseAction::Correct, Ok(case)) => {
                self.dialog = Some(CaseDraft::of(&knowledge.cases[case]).into_dialog(&self.model))
            }
            (CaseAction::Run, Ok(case)) => {
                self.tell(format!("Case {} runs next.", knowledge.cases[case].script.id));
                self.model.run.iter_mut().for_each(|run| run.outbox.push(Command::RunCase(case)));
            }
            (CaseAction::Record, case) => {
                // A case that could not be mapped is the likeliest to be recorded.
                let unmapped = case.ok().map(|case| &knowledge.cases[case]).filter(|case| !case.mapping.is_mapped());
                let text = unmapped.map_or("", |case| &case.script.text);
                self.dialog = Some(Dialog::ask(Question::NameCase, "Record a case".into(), text));
            }
            _ => {}
        }
    }

    pub(in crate::tui) fn sift_cases(&mut self, verdict: Option<CaseVerdict>) {
        (self.model.digest.case_sieve, self.model.digest.lists_fresh) = (verdict, false);
    }

    pub(in crate::tui) fn start_recording(&mut self, text: String) {
        if !self.model.running().is_some_and(|run| run.manual) {
            self.act(Action::Steer(Steer::TakeOver));
        }
        self.face_device();
        let since = self.model.knowledge().steps.next_id();
        self.model
            .run
            .iter_mut()
            .for_each(|run| run.recording = Some(Recording { text: text.clone(), since, launched: false }));
        self.launch_for_recording();
    }

    /// A case starts on the app's first screen, so the app is restarted as soon as the device is free.
    pub(in crate::tui) fn launch_for_recording(&mut self) {
        self.model.refresh();
        let Ok((state, _)) = self.touch_for(Verb::Restart) else { return };
        let recording = self.model.run.as_mut().and_then(|run| run.recording.as_mut());
        if recording.is_some_and(|recording| !std::mem::replace(&mut recording.launched, true)) {
            self.send_action(state, screen::Action::bare(Verb::Restart));
        }
    }

    pub(in crate::tui) fn save_recording(&mut self, text: String, since: StepId, expected: String) {
        let knowledge = self.model.knowledge();
        let case =
            knowledge.cases.iter().find(|case| case.script.text == text).map_or(knowledge.cases.next_id(), |it| it.id);
        self.request(Request::RecordCase { text, expected, since });

        self.act(Action::Steer(Steer::TakeOver));
        self.go_to(Subject::Case(case));
    }
}
