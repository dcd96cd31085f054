//! What each action does, and why it cannot when it cannot.

use super::app::{App, Exit};
use super::bindings::{Action, Motion, key_for};
use super::nav::{Pane, View};
use super::subject::Subject;
use super::{layout, panes};
use crate::engine::link::{Command, Mode, Waiting};
use crate::model::HeldId;

impl App {
    pub(super) fn act(&mut self, action: Action) {
        self.notice = self.refusal(action);
        if self.notice.is_some() {
            return;
        }
        let nav = &mut self.nav;
        match action {
            Action::Move(motion) => self.move_in(self.nav.active(), motion),
            Action::Open => nav.popup = nav.openable(&self.model),
            Action::Back => self.back(),
            Action::NextPane => self.turn_pane(1),
            Action::PreviousPane => self.turn_pane(-1),
            Action::Show(view) => (nav.view, nav.popup, nav.zoomed) = (view, None, false),
            Action::NextView => self.act(Action::Show(turn(&View::ALL, self.nav.view, 1))),
            Action::PreviousView => self.act(Action::Show(turn(&View::ALL, self.nav.view, -1))),
            Action::Zoom => nav.zoomed ^= true,
            Action::Screenshot => nav.screenshot ^= true,
            Action::Session => nav.popup = Some(Subject::Session).filter(|it| nav.popup != Some(*it)),
            Action::Help => nav.popup = Some(Subject::Help).filter(|it| nav.popup != Some(*it)),
            Action::Mouse => {
                self.mouse ^= true;
                let news = if self.mouse { "The mouse clicks and scrolls." } else { "The mouse selects text." };
                self.notice = Some(news.into());
            }
            Action::Interrupt => self.exit = Some(Exit::Interrupt),
            Action::Quit => {
                self.exit = Some(Exit::Quit);
                self.steer(action);
            }
            _ => self.steer(action),
        }
    }

    fn steer(&mut self, action: Action) {
        let (plan, held) = (self.model.waiting_plan(), self.chosen_held());
        let Some(run) = &mut self.model.run else { return };
        match (action, plan) {
            (Action::Approve, Some(plan)) => run.answer(Command::Approve(plan)),
            (Action::Skip, Some(plan)) => run.answer(Command::Skip(plan)),
            (Action::Allow, _) => run.outbox.extend(held.map(Command::Allow)),
            (Action::Finish, _) => run.answer(Command::Finish),
            (Action::Quit, _) => run.outbox.push(Command::Quit),
            (Action::Step, _) => run.step(),
            (Action::Pause, _) => run.toggle_pause(),
            (Action::Mode(mode), _) => run.set_mode(mode),
            (Action::Faster, _) => run.faster(),
            (Action::Slower, _) => run.slower(),
            _ => {}
        }
        // An answered plan must not stay in front of the next one.
        if matches!(action, Action::Approve | Action::Skip) {
            self.nav.popup = None;
            self.nav.cursor(Pane::Plans).subject = None;
        }
    }

    /// Why an action cannot be taken now.
    pub(super) fn refusal(&self, action: Action) -> Option<String> {
        use Action::*;
        let nav = &self.nav;
        let reason = match action {
            Approve | Skip | Allow | Finish | Step | Pause | Mode(_) | Faster | Slower => {
                return self.steering_refusal(action);
            }
            Open | NextPane | PreviousPane if nav.popup.is_some() => {
                return Some(format!("{} closes this first.", key_for(Back)));
            }
            Open | Move(_) if nav.subject(&self.model, nav.active()).is_none() => "There is nothing here yet.",
            Move(Motion::Left | Motion::Right) => match (nav.active(), nav.picked) {
                (Pane::Pages, _) | (Pane::Device, Some(Subject::Page(_))) => return None,
                (Pane::Device, _) => "Choose a page first, to go through its states.",
                _ => return Some(format!("Nothing is to the side. {} changes pane.", key_for(NextPane))),
            },
            Back if nav.popup.is_none() && !nav.zoomed && nav.view == View::Explore && nav.held_lists().is_empty() => {
                return Some(format!("There is nothing to close. {} quits.", key_for(Quit)));
            }
            Screenshot if nav.view != View::Explore => "The device pane is in the Explore view.",
            _ => return None,
        };
        Some(reason.into())
    }

    fn steering_refusal(&self, action: Action) -> Option<String> {
        let run = match &self.model.run {
            None => return Some("This is a recorded session: nothing is running.".into()),
            Some(run) if run.ended => return Some("The run has ended.".into()),
            Some(run) => run,
        };
        let plan = self.model.waiting_plan().filter(|_| !run.answered);
        let only_held = run.waiting == Some(Waiting::Idle);
        let reason = match (action, plan) {
            (Action::Approve | Action::Skip, None) if run.mode == Mode::Run => {
                format!("No plan is waiting. {} makes each one wait.", key_for(Action::Mode(Mode::Approve)))
            }
            (Action::Approve | Action::Skip, None) => "No plan is waiting.".into(),
            (Action::Approve | Action::Skip, Some(plan)) => match self.in_front() {
                Some(Subject::Plan(shown)) if shown != plan => format!("This is {shown}, but {plan} is waiting."),
                _ => return None,
            },
            (Action::Step, Some(plan)) => format!("Approve or skip {plan} first."),
            (Action::Step | Action::Pause, _) if only_held => {
                "Only held actions are left: allow one, or finish.".into()
            }
            (Action::Finish, _) if !only_held => {
                format!("More than held actions is left to try. {} quits now.", key_for(Action::Quit))
            }
            (Action::Allow, _) => match self.chosen_held() {
                None => format!("Choose a held action in Findings ({}) first.", key_for(Action::Show(View::Findings))),
                Some(held) if self.model.knowledge.held[held].allowed => "It is already allowed.".into(),
                Some(_) => return None,
            },
            (Action::Mode(mode), _) if mode == run.mode => "The run is already in that mode.".into(),
            (Action::Faster, _) if run.pace.is_none() => "This is full speed.".into(),
            (Action::Slower, _) if run.pace.is_some_and(|pace| pace <= 1) => "This is the slowest pace.".into(),
            _ => return None,
        };
        Some(reason)
    }

    /// What the tester is reading.
    fn in_front(&self) -> Option<Subject> {
        self.nav.popup.or(self.nav.subject(&self.model, Pane::Detail))
    }

    fn chosen_held(&self) -> Option<HeldId> {
        match self.in_front()? {
            Subject::Held(held) => Some(held),
            _ => None,
        }
    }

    fn back(&mut self) {
        let nav = &mut self.nav;
        let lists = nav.held_lists();
        if nav.popup.take().is_some() || std::mem::take(&mut nav.zoomed) {
            return;
        }
        if lists.is_empty() {
            nav.view = View::Explore;
        }
        lists.into_iter().for_each(|list| nav.choose(list, None));
    }

    fn turn_pane(&mut self, by: isize) {
        let panes: Vec<Pane> = layout::tiles(&self.model, &self.nav, self.body).iter().map(|tile| tile.0).collect();
        self.nav.set_focus(turn(&panes, self.nav.focus(), by));
    }

    pub(super) fn move_in(&mut self, pane: Pane, motion: Motion) {
        let (model, nav) = (&self.model, &mut self.nav);
        let screenful = nav.cursor(pane).height.saturating_sub(1).max(1) as isize;
        let by = match motion {
            Motion::Up | Motion::Left => -1,
            Motion::Down | Motion::Right => 1,
            Motion::PageUp => -screenful,
            Motion::PageDown => screenful,
            Motion::First => isize::MIN,
            Motion::Last => isize::MAX,
        };
        let sideways = matches!(motion, Motion::Left | Motion::Right);
        if let (Pane::Device, true, Some(Subject::Page(page))) = (pane, sideways, nav.picked) {
            let states = model.knowledge.graph[page].states.len().max(1) as isize;
            nav.state_index = (nav.state_index as isize + by).rem_euclid(states) as usize;
            return;
        }
        if pane.is_text() {
            let cursor = nav.cursor(pane);
            cursor.top = cursor.top.saturating_add_signed(by);
            return;
        }
        let rows = model.rows(pane);
        let Some(at) = nav.subject(model, pane).and_then(|subject| rows.position(subject)) else { return };
        let to = match pane {
            Pane::Pages if sideways => panes::pages::relative(&model.digest.tree, at, motion),
            _ => at.saturating_add_signed(by).min(rows.len() - 1),
        };
        let follows = pane == Pane::Reasoning && by > 0 && to + 1 == rows.len();
        nav.choose(pane, rows.get(to).filter(|_| !follows));
    }
}

/// The item `by` places on from `current`, going round.
fn turn<T: Copy + PartialEq>(items: &[T], current: T, by: isize) -> T {
    let at = items.iter().position(|item| *item == current).unwrap_or(0) as isize;
    items.get((at + by).rem_euclid(items.len().max(1) as isize) as usize).copied().unwrap_or(current)
}
