//! The tester's decisions on dependencies, crashes, MSEs and pages.

use super::{Allowed, refuse_if};
use crate::analysis::vetting::Request;
use crate::model::{Change, Edit};
use crate::tui::app::App;
use crate::tui::bindings::{Action, Time, Vet};
use crate::tui::dialog::{Dialog, Draft, Question, menus};
use crate::tui::nav::{Pane, View};
use crate::tui::subject::Subject;

const VERDICTS_FILE: &str = "verdicts.toml";

impl App {
    pub(super) fn check_vetting(&self, vet: Vet) -> Allowed {
        let (model, knowledge) = (&self.model, self.model.knowledge());
        let choose = |what: &str, view| {
            Err(format!("Choose {what} in {} ({}) first.", View::name(view), model.key(Action::Show(view))))
        };
        match (vet, self.nav.front(model)) {
            (Vet::Judge(None), Some(Subject::Dependency(id))) => {
                refuse_if(model.verdict(id).is_none(), "It has no verdict.")
            }
            (Vet::Judge(_) | Vet::Comment | Vet::Retest, Some(Subject::Dependency(_)))
            | (Vet::KnowCrash | Vet::Comment, Some(Subject::Crash(_)))
            | (Vet::Place(_) | Vet::Rescope, Some(Subject::Mse(_)))
            | (Vet::SaveVerdicts, _) => Ok(()),
            (Vet::KnowCrash, _) | (Vet::Comment, Some(Subject::Held(_))) => choose("a crash", View::Findings),
            (Vet::Judge(_) | Vet::Comment | Vet::Retest, _) => choose("a dependency", View::Dependencies),
            (Vet::Place(_) | Vet::Rescope, _) => choose("an MSE from the queue", View::Explore),
            (Vet::Rename, _) => self.chosen_page().map(drop),
            (Vet::Merge | Vet::Split, _) if model.is_past() => {
                Err(format!("Pages are regrouped in the present. {} returns.", model.key(Action::Time(Time::Now))))
            }
            (Vet::Merge, _) => {
                self.chosen_page().and(refuse_if(model.digest.tree.pages < 2, "There is no other page."))
            }
            (Vet::Split, _) => refuse_if(knowledge.states_of(self.chosen_page()?).len() < 2, "It has only one state."),
            (Vet::Add | Vet::Compose, _) => refuse_if(knowledge.mses.is_empty(), "No MSE has been found yet."),
            (Vet::Undo | Vet::Redo, _) if !model.pending.is_empty() => Ok(()),
            (Vet::Undo, _) => refuse_if(knowledge.vetted.undo.is_empty(), "There is nothing to undo."),
            (Vet::Redo, _) => refuse_if(knowledge.vetted.redo.is_empty(), "There is nothing to redo."),
        }
    }

    pub(super) fn vet(&mut self, vet: Vet) {
        let (model, knowledge, front) = (&self.model, self.model.knowledge(), self.nav.front(&self.model));
        let dialog = match (vet, front) {
            (Vet::Judge(verdict), Some(Subject::Dependency(id))) => {
                self.request(Request::Judge(id, verdict));
                return self.move_on(verdict.is_some());
            }
            (Vet::Retest, Some(Subject::Dependency(id))) => {
                self.move_on(false);
                return self.request(Request::Retest(id));
            }
            (Vet::KnowCrash, Some(Subject::Crash(id))) => {
                return self.request(Request::KnowCrash(id, !knowledge.triage(id).known));
            }
            (Vet::Place(standing), Some(Subject::Mse(id))) => {
                let standing = Some(standing).filter(|new| knowledge.steering(id).standing != Some(*new));
                self.nav.choose(Pane::Queue, front);
                return self.request(Request::Place(id, standing));
            }
            (Vet::Undo, _) => return self.step_through(knowledge.vetted.undo.last().cloned(), Request::Undo),
            (Vet::Redo, _) => return self.step_through(knowledge.vetted.redo.last().cloned(), Request::Redo),
            (Vet::Comment, Some(Subject::Dependency(id))) => {
                Dialog::ask(Question::Comment(id), format!("Comment on {id}"), &knowledge.vetting(id).comment)
            }
            (Vet::Comment, Some(Subject::Crash(id))) => {
                Dialog::ask(Question::CommentOnCrash(id), format!("Comment on {id}"), &knowledge.triage(id).comment)
            }
            (Vet::Rename, Some(Subject::Page(id))) => {
                Dialog::ask(Question::Rename(id), format!("Rename {id}"), &knowledge.pages[id].title)
            }
            (Vet::Rescope, Some(Subject::Mse(id))) => menus::scopes(knowledge, id),
            (Vet::Merge, Some(Subject::Page(id))) => menus::merge(model, id),
            (Vet::Split, Some(Subject::Page(id))) => menus::split(knowledge, id, &[]),
            (Vet::Add, _) => Draft::dependency().into_dialog(model),
            (Vet::Compose, _) => Draft::plan().into_dialog(model),
            (Vet::SaveVerdicts, _) => {
                let path = model.verdicts.as_ref().map_or(VERDICTS_FILE.into(), |path| path.to_string_lossy());
                Dialog::ask(Question::SaveVerdicts, "Keep the verdicts in this file".into(), &path)
            }
            _ => return,
        };
        self.dialog = Some(dialog);
    }

    /// Holds the cursor by id, on this dependency or on the next.
    fn move_on(&mut self, next: bool) {
        self.move_in_list(Pane::Dependencies, isize::from(next), false);
        if self.nav.popup.is_some() {
            self.nav.popup = self.nav.chosen(Pane::Dependencies);
        }
    }

    /// The cursor goes to the dependency whose verdict changes.
    fn step_through(&mut self, edit: Option<Edit>, request: Request) {
        if let Some([Change::Dependency { id, .. }]) = edit.as_ref().map(|edit| &edit.changes[..]) {
            self.nav.cursor(Pane::Dependencies).subject = Some(Subject::Dependency(*id));
        }
        self.request(request);
    }
}
