//! The workbench without its terminal: updates and input go in, frames and commands come out.

use crossterm::event::{Event, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::bindings::{self, Action, Motion, key_for};
use super::canvas::Hit;
use super::digest::Digest;
use super::model::Model;
use super::nav::{Nav, Pane};
use super::picture::{Decoded, Pictures, Request};
use super::run_state::RunState;
use super::subject::Subject;
use super::theme::Theme;
use super::transcript::Transcript;
use crate::engine::link::{Command, Mode, Update};
use crate::session::{Blobs, Session};

/// Lines of text for one notch of the wheel.
const WHEEL_LINES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Interrupt,
}

pub struct App {
    pub(super) model: Model,
    pub(super) nav: Nav,
    pub(super) theme: Theme,
    pub(super) pictures: Pictures,
    blobs: Blobs,
    /// The answer to the last key, if it needs one.
    pub(super) notice: Option<String>,
    /// Of the last frame: the room for panes, and what the mouse can hit.
    pub(super) body: Rect,
    pub(super) hits: Vec<(Rect, Hit)>,
    pub(super) mouse: bool,
    pub(super) exit: Option<Exit>,
}

impl App {
    /// `live` has the mode and the pace of a run in progress.
    pub fn new(session: Session, live: Option<(Mode, Option<u32>)>, theme: Theme) -> Self {
        let model = Model {
            target: session.header.target,
            folder: session.folder,
            digest: Digest::of(&session.knowledge),
            knowledge: session.knowledge,
            run: live.map(|(mode, pace)| RunState::new(mode, pace)),
            fault: None,
            transcript: None,
        };
        let (nav, pictures, body, hits) = Default::default();
        Self { model, nav, theme, pictures, blobs: session.blobs, notice: None, body, hits, mouse: true, exit: None }
    }

    pub fn update(&mut self, update: Update) {
        // What a key was told may no longer hold, and must not hide a question.
        if matches!(update, Update::Waiting(Some(_))) {
            self.notice = None;
        }
        let was_live = self.model.live().is_some();
        self.model.update(update);
        if was_live && self.model.live().is_none() {
            self.notice = None;
        }
    }

    pub fn engine_ended(&mut self) {
        if let Some(run) = self.model.run.as_mut().filter(|run| !run.ended) {
            run.ended = true;
            self.model.fault.get_or_insert("The engine stopped without recording why. Quit to see its error.".into());
            self.notice = None;
        }
    }

    /// Whether it calls for a new frame.
    pub fn input(&mut self, event: Event) -> bool {
        self.model.digest.refresh(&self.model.knowledge);
        let popup = self.nav.popup;
        let redraw = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                let name = bindings::key_name(key);
                match bindings::action_for(&name) {
                    Some(action) => self.act(action),
                    None => {
                        self.notice = Some(format!("{name} does nothing. {} lists the keys.", key_for(Action::Help)))
                    }
                }
                true
            }
            Event::Mouse(mouse) => self.point(mouse),
            Event::Resize(..) => true,
            _ => false,
        };
        if self.nav.popup != popup {
            self.model.transcript = self.read_transcript();
        }
        redraw
    }

    /// Done on opening, so that no frame waits for the disk.
    fn read_transcript(&self) -> Option<Transcript> {
        let Subject::Note(note) = self.nav.popup? else { return None };
        let (index, call) = self.model.call_of(note)?;
        Some(Transcript::read(&self.blobs, index, call))
    }

    fn point(&mut self, mouse: MouseEvent) -> bool {
        let under = self.hits.iter().rfind(|(area, _)| area.contains(Position::new(mouse.column, mouse.row)));
        match (mouse.kind, under.map(|(_, hit)| *hit)) {
            (MouseEventKind::Down(MouseButton::Left), Some(hit)) => self.click(hit),
            (MouseEventKind::ScrollUp, Some(Hit::Pane(pane) | Hit::Row(pane, _))) => self.wheel(pane, Motion::Up),
            (MouseEventKind::ScrollDown, Some(Hit::Pane(pane) | Hit::Row(pane, _))) => self.wheel(pane, Motion::Down),
            _ => return false,
        }
        true
    }

    fn click(&mut self, hit: Hit) {
        self.notice = None;
        match hit {
            Hit::Action(action) => self.act(action),
            Hit::Pane(Pane::Popup) => {}
            _ if self.nav.popup.is_some() => self.nav.popup = None,
            Hit::Pane(pane) => self.nav.set_focus(pane),
            Hit::Row(pane, row) if self.nav.focus() == pane && self.nav.chosen(pane) == Some(row) => {
                self.act(Action::Open);
            }
            Hit::Row(pane, row) => {
                self.nav.set_focus(pane);
                self.nav.choose(pane, Some(row));
            }
        }
    }

    fn wheel(&mut self, pane: Pane, motion: Motion) {
        for _ in 0..if pane.is_text() { WHEEL_LINES } else { 1 } {
            self.move_in(pane, motion);
        }
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        self.model.run.as_mut().map(|run| std::mem::take(&mut run.outbox)).unwrap_or_default()
    }

    pub fn take_picture_request(&mut self) -> Option<Request> {
        self.pictures.unsent.take()
    }

    pub fn show_picture(&mut self, decoded: Decoded) {
        self.pictures.latest = Some(decoded);
    }

    /// Text that the tester has copied.
    pub fn take_copied(&mut self) -> Option<String> {
        None
    }

    pub fn wants_mouse(&self) -> bool {
        self.mouse
    }

    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }
}
