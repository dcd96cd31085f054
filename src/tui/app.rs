//! The workbench without its terminal: updates and input go in, frames and commands come out.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEventKind};
use ratatui::layout::Rect;

use super::bindings::Action;
use super::canvas::Hit;
use super::dialog::Dialog;
use super::keymap::{Keymap, key_name};
use super::model::Model;
use super::nav::{Nav, View};
use super::picture::{Decoded, Pictures, Request};
use super::preferences::Preferences;
use super::run_state::RunState;
use super::sheets;
use crate::analysis::vetting;
use crate::engine::link::{Command, Mode, Update, Waiting};
use crate::model::{Entry, History, Id, Invalid, Knowledge, Record};
use crate::session::Blobs;

/// While things move, a notice gives the status line back after this long.
const NOTICE_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Interrupt,
}

/// What the workbench starts from.
pub struct Opening {
    pub target: String,
    pub folder: PathBuf,
    pub blobs: Blobs,
    pub history: History,
    /// The mode and the pace of a run in progress.
    pub live: Option<(Mode, Option<u32>)>,
    pub verdicts: Option<PathBuf>,
}

pub(super) struct Notice {
    pub text: String,
    /// It says why something was not done.
    pub warns: bool,
    since: Instant,
}

pub struct App {
    pub(super) model: Model,
    pub(super) nav: Nav,
    pub(super) dialog: Option<Dialog>,
    pub(super) preferences: Preferences,
    pub(super) pictures: Pictures,
    pub(super) blobs: Blobs,
    pub(super) notice: Option<Notice>,
    /// Of the last frame: the room for panes, and what the mouse can hit.
    pub(super) body: Rect,
    pub(super) hits: Vec<(Rect, Hit)>,
    pub(super) copied: Option<String>,
    /// The verdicts file lags behind the journal.
    pub(super) unsaved: bool,
    pub(super) exit: Option<Exit>,
    outbox: Vec<Command>,
    /// Until the tester does something, the view follows the work.
    touched: bool,
}

impl App {
    pub fn new(Opening { target, folder, blobs, history, live, verdicts }: Opening, preferences: Preferences) -> Self {
        let mut model = Model::of(history);
        (model.target, model.folder, model.verdicts) = (target, folder, verdicts);
        model.run = live.map(|(mode, pace)| RunState::new(mode, pace));
        model.keys = Keymap::with(&preferences.keys).unwrap_or_default();
        let (nav, dialog, pictures, notice, body, hits, copied, unsaved, exit, outbox) = Default::default();
        Self {
            model,
            nav,
            dialog,
            preferences,
            pictures,
            blobs,
            notice,
            body,
            hits,
            copied,
            unsaved,
            exit,
            outbox,
            touched: false,
        }
    }

    pub fn update(&mut self, update: Update) {
        match (update, &mut self.model.run) {
            (Update::Entry(entry), _) => {
                if let Err(cause) = self.record(entry) {
                    self.fail(format!("A record was refused, as {cause}. Reopen the session."));
                }
            }
            (Update::Answer(answer), _) => self.answer(answer),
            (Update::Notice(text), _) => self.tell(text),
            (Update::Watching(lane), Some(run)) => (run.watched, run.intent) = (Some(lane), None),
            (Update::Intent(action), Some(run)) => run.intent = Some(action),
            (Update::Waiting(waiting), Some(run)) => {
                // What a key was refused for may no longer hold, and must not hide a question.
                let asks = matches!(waiting, Some(Waiting::Plan(_)));
                self.notice.take_if(|notice| asks || (waiting.is_some() && notice.warns));
                run.wait(waiting);
                if run.recording.is_some() {
                    self.launch_for_recording();
                }
            }
            (Update::Watching(_) | Update::Intent(_) | Update::Waiting(_), None) => {}
        }
    }

    pub(super) fn record(&mut self, entry: Entry) -> Result<(), Invalid> {
        if let Record::Lost { device, detail } = &entry.record
            && let Some(device) = self.model.present().devices.get(device.index())
        {
            let serial = device.serial.clone();
            self.warn(format!("Lost {serial}; the others take over its work. {detail}"));
        }
        let model = &mut self.model;
        let is_watched = model.is_watched(entry.device);
        match (&entry.record, model.run.as_mut().filter(|run| !run.ended)) {
            (Record::Step(_), Some(run)) if is_watched => run.intent = None,
            (Record::End { .. }, Some(run)) => (run.ended, self.notice) = (true, None),
            (Record::CaseRun(_), Some(_)) if !self.touched => self.nav.view = View::Cases,
            (Record::Step(_) | Record::Run(_), None) => (model.following, model.run) = (true, None),
            _ => {}
        }
        let finished = match &entry.record {
            Record::Plan(plan) if plan.kind.is_the_testers() && plan.outcome.is_some() => Some(plan.id),
            _ => None,
        };
        model.apply(entry)?;
        if let Some(plan) = finished {
            self.tell(sheets::plan::result(self.model.knowledge(), plan));
        }
        Ok(())
    }

    fn answer(&mut self, answer: Result<String, String>) {
        let request = self.model.pending.pop_front();
        let is_plan = matches!(request, Some(vetting::Request::Compose { .. } | vetting::Request::Retest(_)));
        self.unsaved |= answer.is_ok() && !is_plan;
        match answer {
            Ok(news) if is_plan && self.model.running().is_none() => {
                self.tell(format!("{news} It runs when this session is resumed with --resume."));
            }
            Ok(news) => self.tell(news),
            Err(cause) => self.warn(cause),
        }
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), warns: false, since: Instant::now() });
    }

    pub(super) fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), warns: true, since: Instant::now() });
    }

    pub(super) fn fail(&mut self, fault: String) {
        self.model.fault.get_or_insert(fault);
        self.notice = None;
    }

    /// Edits that it did not answer are asked for again, of whoever writes the journal now.
    pub fn engine_ended(&mut self) {
        if let Some(run) = self.model.run.as_mut().filter(|run| !run.ended) {
            run.ended = true;
            self.fail("The engine stopped without recording why. Quit to see its error.".into());
        }
        self.outbox = self.model.pending.iter().cloned().map(Command::Edit).collect();
    }

    pub(super) fn request(&mut self, request: vetting::Request) {
        // It must not overtake a command that was given before it.
        self.outbox = self.take_commands();
        self.outbox.push(Command::Edit(request.clone()));
        self.model.pending.push_back(request);
    }

    /// Whether it calls for a new frame.
    pub fn input(&mut self, event: Event) -> bool {
        self.prepare();
        self.touched |= event.is_key() || event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_down());
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return false,
            Event::Key(key) => {
                let name = key_name(key);
                match self.model.keys.action(&name, self.nav.context(&self.model)) {
                    Some(Action::Interrupt) => self.act(Action::Interrupt),
                    _ if self.dialog.is_some() => self.type_in_dialog(&event),
                    Some(action) => self.act(action),
                    None => {
                        self.warn(format!("{name} does nothing here. {} lists the keys.", self.model.key(Action::Help)))
                    }
                }
            }
            Event::Paste(_) if self.dialog.is_some() => self.type_in_dialog(&event),
            Event::Mouse(mouse) => return self.point(mouse),
            Event::Resize(..) => {}
            _ => return false,
        }
        true
    }

    /// When [`App::tick`] next has something to do.
    pub fn due(&self) -> Option<Instant> {
        self.model.playback.due().into_iter().chain(self.notice_due()).min()
    }

    fn notice_due(&self) -> Option<Instant> {
        self.notice.as_ref().filter(|_| self.model.is_under_way()).map(|notice| notice.since + NOTICE_TIME)
    }

    /// Lets time pass. Tells whether it calls for a new frame.
    pub fn tick(&mut self, now: Instant) -> bool {
        let expired = self.notice_due().is_some_and(|due| due <= now);
        self.notice.take_if(|_| expired);
        let rows = self.model.playback.advance(now);
        if rows > 0 {
            self.play_on(rows);
        }
        expired || rows > 0
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        let mut commands = std::mem::take(&mut self.outbox);
        commands.extend(self.model.run.iter_mut().flat_map(|run| run.outbox.drain(..)));
        commands
    }

    pub fn present(&mut self) -> &Knowledge {
        self.model.present()
    }

    pub fn take_picture_request(&mut self) -> Option<Request> {
        self.pictures.unsent.take()
    }

    pub fn show_picture(&mut self, decoded: Decoded) {
        self.pictures.latest = Some(decoded);
    }

    /// Text that the tester has copied.
    pub fn take_copied(&mut self) -> Option<String> {
        self.copied.take()
    }

    pub fn wants_mouse(&self) -> bool {
        self.preferences.mouse
    }

    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }
}
