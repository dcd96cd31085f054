//! What each action does. Each part also says why its actions cannot be taken, when they cannot.

mod cases;
mod comparing;
mod moving;
mod steering;
mod time;
mod touching;
mod vetting;

use super::app::{App, Exit};
use super::bindings::Action;
use super::clipboard::MAX_COPIED;
use super::dialog::menus;
use super::nav::{Pane, View};
use super::sheets;
use super::subject::Subject;
use super::text::count;
use crate::engine::link::Command;

/// The width that copied text is wrapped to.
const COPY_WIDTH: usize = 110;

/// The error says why not.
type Allowed<T = ()> = Result<T, String>;

fn refuse_if(refused: bool, reason: impl Into<String>) -> Allowed {
    if refused { Err(reason.into()) } else { Ok(()) }
}

impl App {
    pub(super) fn act(&mut self, action: Action) {
        self.notice = None;
        if let Err(reason) = self.check(action) {
            return self.warn(reason);
        }
        let nav = &mut self.nav;
        match action {
            Action::Steer(steer) => self.steer(steer),
            Action::Touch(verb) => self.touch(verb),
            Action::Vet(vet) => self.vet(vet),
            Action::Case(action) => self.act_on_case(action),
            Action::Time(time) => self.travel(time),
            Action::Move(motion) => self.move_in(self.nav.active(), motion),
            Action::Open => nav.popup = nav.openable(&self.model),
            Action::Back => self.back(),
            Action::NextPane => self.turn_pane(1),
            Action::PreviousPane => self.turn_pane(-1),
            Action::Find => self.dialog = Some(menus::find(&self.model, &self.nav)),
            Action::Filter => self.dialog = Some(menus::filter(&self.model, self.nav.view)),
            Action::Fold => self.fold(),
            Action::FoldAll => self.fold_all(),
            Action::Pan(by) => self.pan(by * moving::PAN_COLUMNS),
            Action::Show(View::Changes) if self.model.changes.is_none() => self.act(Action::Compare),
            Action::Compare => self.dialog = Some(menus::earlier_sessions(&self.model)),
            Action::Show(view) => (nav.view, nav.popup, nav.zoomed) = (view, None, false),
            Action::NextView => self.act(Action::Show(moving::turn(View::on_offer(&self.model), self.nav.view, 1))),
            Action::PreviousView => {
                self.act(Action::Show(moving::turn(View::on_offer(&self.model), self.nav.view, -1)))
            }
            Action::Zoom => nav.zoomed ^= true,
            Action::Screenshot => nav.screenshot ^= true,
            Action::Inspector => {
                (nav.inspecting, nav.popup) = (!nav.inspecting, None);
                nav.set_focus(nav.device_pane());
            }
            Action::Session => nav.popup = Some(Subject::Session).filter(|it| nav.popup != Some(*it)),
            Action::Help => nav.popup = Some(Subject::Help).filter(|it| nav.popup != Some(*it)),
            Action::Copy => self.copy(),
            Action::Mouse => {
                self.preferences.mouse ^= true;
                self.tell(if self.preferences.mouse {
                    "The mouse clicks and scrolls."
                } else {
                    "The mouse selects text."
                });
            }
            Action::Theme => self.dialog = Some(menus::themes(&self.preferences)),
            Action::Palette => self.dialog = Some(menus::palette(&self.model, |action| self.check(action).is_ok())),
            Action::Interrupt => self.exit = Some(Exit::Interrupt),
            Action::Quit => {
                self.exit = Some(Exit::Quit);
                self.model.run.iter_mut().for_each(|run| run.outbox.push(Command::Quit));
            }
        }
    }

    pub(super) fn check(&self, action: Action) -> Allowed {
        let (model, nav) = (&self.model, &self.nav);
        match action {
            Action::Steer(steer) => self.check_steering(steer),
            Action::Touch(verb) => self.touch_for(verb).map(drop),
            Action::Vet(vet) => self.check_vetting(vet),
            Action::Case(action) => self.check_case(action),
            Action::Time(time) => self.moment_for(time).map(drop),
            Action::Move(motion) => self.check_motion(motion),
            Action::Open | Action::NextPane | Action::PreviousPane | Action::Find if nav.popup.is_some() => {
                Err(format!("{} closes this first.", model.key(Action::Back)))
            }
            Action::Open | Action::Copy => refuse_if(nav.front(model).is_none(), "There is nothing here yet."),
            Action::Back => refuse_if(
                self.way_back().is_none(),
                format!("There is nothing to close. {} quits.", model.key(Action::Quit)),
            ),
            Action::Filter => refuse_if(
                !matches!(nav.view, View::Dependencies | View::Timeline | View::Cases),
                format!("This view has no filter. {} finds in this pane.", model.key(Action::Find)),
            ),
            Action::Fold => self.foldable().map(drop),
            Action::FoldAll | Action::Pan(_) if nav.view == View::Cases => Ok(()),
            Action::Screenshot | Action::Inspector | Action::FoldAll | Action::Pan(_) => {
                refuse_if(!nav.view.has_device(), "That pane is in the Explore and Timeline views.")
            }
            _ => Ok(()),
        }
    }

    /// What is in front in full, or the screen as text.
    fn copy(&mut self) {
        let (model, nav) = (&self.model, &self.nav);
        let (name, lines) = match (nav.active(), nav.state(model), nav.front(model)) {
            (Pane::Device, Some(state), _) => {
                let screen = super::wireframe::render(model.knowledge().screen(state), &Default::default(), 60);
                (model.knowledge().place_name(state).to_owned(), screen.lines)
            }
            (.., Some(subject)) => {
                let sheet = sheets::of(model, subject, COPY_WIDTH, COPY_WIDTH, nav.popup.is_some());
                (sheet.title.plain(), [sheet.title].into_iter().chain(sheet.lines).collect())
            }
            _ => return,
        };
        let text: String = lines.iter().map(|text| text.plain().trim_end().to_owned() + "\n").collect();
        let sent = if text.len() > MAX_COPIED {
            format!("the first {} KiB", MAX_COPIED >> 10)
        } else {
            count(lines.len(), "line")
        };
        self.copied = Some(text);
        self.tell(format!("Sent {sent} to the terminal's clipboard: {name}"));
    }
}
