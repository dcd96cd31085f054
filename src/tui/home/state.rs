//! The home screen without its terminal: news and input go in, and a choice comes out.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::rows::{self, Row};
use super::{Choice, DemoApp, News, Recent};
use crate::adb::Listed;
use crate::tui::picker::{Field, Picker};
use crate::tui::theme::Theme;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    /// The devices, and then the apps of one.
    Phone,
    Demo,
    Sessions,
}

impl Pane {
    pub const ALL: [Self; 3] = [Self::Phone, Self::Demo, Self::Sessions];
}

#[derive(Clone, Copy)]
pub enum Hit {
    Pane(Pane),
    Row(Pane, usize),
    Key(KeyCode),
}

/// None until the first answer.
pub type Asked<T> = Option<Result<Vec<T>, String>>;

pub struct Home {
    pub(super) theme: Theme,
    pub(super) devices: Asked<Listed>,
    /// The one whose apps are listed.
    pub(super) device: Option<Listed>,
    pub(super) apps: Asked<String>,
    demos: Vec<DemoApp>,
    pub(super) sessions: Option<Vec<Recent>>,
    pub(super) lists: [Picker<Row>; 3],
    pub(super) focus: Pane,
    /// Letters are text.
    pub(super) searching: bool,
    pub(super) help: bool,
    /// The answer to the last key, if it needs one.
    pub(super) notice: Option<&'static str>,
    pub(super) hits: Vec<(Rect, Hit)>,
    touched: bool,
    choice: Option<Choice>,
}

impl Home {
    pub fn new(demos: Vec<DemoApp>, theme: Theme) -> Self {
        Self {
            theme,
            devices: None,
            device: None,
            apps: None,
            lists: [Vec::new(), demos.iter().map(rows::demo).collect(), Vec::new()].map(Picker::new),
            demos,
            sessions: None,
            focus: Pane::Phone,
            searching: false,
            help: false,
            notice: None,
            hits: Vec::new(),
            touched: false,
            choice: None,
        }
    }

    pub fn choice(&self) -> Option<&Choice> {
        self.choice.as_ref()
    }

    /// The serial whose apps are wanted.
    pub fn device(&self) -> Option<&str> {
        self.device.as_ref().map(|device| device.serial.as_str())
    }

    pub(super) fn chosen(&self) -> Option<&Row> {
        self.lists[self.focus as usize].chosen()
    }

    pub(super) fn listed(&self, serial: &str) -> Option<&Listed> {
        self.devices.iter().flatten().flatten().find(|device| device.serial == serial)
    }

    /// Whether it calls for a new frame.
    pub fn hear(&mut self, news: News) -> bool {
        match news {
            News::Devices(devices) if self.devices.as_ref() != Some(&devices) => {
                // With no phone at hand, the demo is the thing to try.
                if self.devices.is_none() && !self.touched && devices.iter().flatten().next().is_none() {
                    self.focus = Pane::Demo;
                }
                self.devices = Some(devices);
                self.refill(Pane::Phone);
            }
            News::Apps { serial, packages }
                if self.device() == Some(&serial) && self.apps.as_ref() != Some(&packages) =>
            {
                self.apps = Some(packages);
                self.refill(Pane::Phone);
            }
            News::Sessions(sessions) => {
                self.sessions = Some(sessions);
                self.refill(Pane::Sessions);
            }
            _ => return false,
        }
        true
    }

    /// The chosen row stays chosen, so that Enter never lands on another.
    fn refill(&mut self, pane: Pane) {
        let items = match pane {
            Pane::Phone if self.device.is_some() => {
                self.apps.iter().flatten().flatten().map(|it| rows::app(it)).collect()
            }
            Pane::Phone => self.devices.iter().flatten().flatten().map(rows::device).collect(),
            Pane::Demo => self.demos.iter().map(rows::demo).collect(),
            Pane::Sessions => self.sessions.iter().flatten().map(rows::session).collect(),
        };
        let list = &mut self.lists[pane as usize];
        let chosen = list.chosen().cloned();
        list.replace(items);
        list.choose(|row| Some(row) == chosen.as_ref());
    }

    /// Whether it calls for a new frame.
    pub fn input(&mut self, event: &Event) -> bool {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(*key),
            Event::Paste(_) if !self.help => {
                self.searching = true;
                self.list().input(event);
            }
            Event::Mouse(mouse) => return self.point(*mouse),
            _ => return matches!(event, Event::Resize(..)),
        }
        true
    }

    fn list(&mut self) -> &mut Picker<Row> {
        &mut self.lists[self.focus as usize]
    }

    fn press(&mut self, key: KeyEvent) {
        (self.notice, self.touched) = (None, true);
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        let turn = |by: usize| Pane::ALL[(self.focus as usize + by) % Pane::ALL.len()];
        let (next, previous) = (turn(1), turn(Pane::ALL.len() - 1));
        match key.code {
            KeyCode::Char('c') if control => self.choice = Some(Choice::Interrupt),
            _ if self.help => self.help = false,
            KeyCode::Enter => self.open(),
            KeyCode::Esc => self.back(),
            KeyCode::Tab => self.turn_to(next),
            KeyCode::BackTab => self.turn_to(previous),
            // No package has these in its name.
            KeyCode::Char('?') => self.help = true,
            KeyCode::Char('/') => self.searching = true,
            _ if self.searching => self.list().input(&Event::Key(key)),
            KeyCode::Char('q') => self.choice = Some(Choice::Quit),
            KeyCode::Char(digit @ '1'..='3') => self.turn_to(Pane::ALL[digit as usize - '1' as usize]),
            KeyCode::Right | KeyCode::Char('l') => self.turn_to(next),
            KeyCode::Left | KeyCode::Char('h') => self.turn_to(previous),
            KeyCode::Up | KeyCode::Char('k') => self.list().step(-1),
            KeyCode::Down | KeyCode::Char('j') => self.list().step(1),
            KeyCode::Home | KeyCode::Char('g') => self.list().choose_row(0),
            KeyCode::End | KeyCode::Char('G') => self.list().choose_row(usize::MAX),
            KeyCode::PageUp | KeyCode::PageDown => self.list().input(&Event::Key(key)),
            _ => self.notice = Some("That key does nothing here. / searches the list, and ? lists the keys."),
        }
    }

    fn point(&mut self, mouse: MouseEvent) -> bool {
        let under = self.hits.iter().rfind(|(area, _)| area.contains(Position::new(mouse.column, mouse.row)));
        match (mouse.kind, under.map(|(_, hit)| *hit)) {
            (MouseEventKind::Down(MouseButton::Left), _) if self.help => self.help = false,
            (MouseEventKind::Down(MouseButton::Left), Some(hit)) => self.click(hit),
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, Some(Hit::Pane(pane) | Hit::Row(pane, _))) => {
                self.turn_to(pane);
                self.list().step(if mouse.kind == MouseEventKind::ScrollUp { -1 } else { 1 });
            }
            _ => return false,
        }
        self.touched = true;
        true
    }

    fn click(&mut self, hit: Hit) {
        self.notice = None;
        match hit {
            Hit::Key(key) => self.press(key.into()),
            Hit::Pane(pane) => self.turn_to(pane),
            Hit::Row(pane, row) => {
                let before = self.chosen().cloned();
                self.turn_to(pane);
                self.list().choose_row(row);
                if self.chosen() == before.as_ref() {
                    self.open();
                }
            }
        }
    }

    fn turn_to(&mut self, pane: Pane) {
        if pane != self.focus {
            self.end_search();
            self.focus = pane;
            self.searching = pane == Pane::Phone && self.device.is_some();
        }
    }

    fn end_search(&mut self) {
        (self.searching, self.list().field) = (false, Field::default());
        self.refill(self.focus);
    }

    fn back(&mut self) {
        let typed = !self.list().field.text().is_empty();
        let left = self.device.take_if(|_| self.focus == Pane::Phone && !typed);
        if !self.searching {
            self.notice = Some("This is the first screen. q quits.");
        }
        self.end_search();
        self.searching = self.focus == Pane::Phone && self.device.is_some();
        if let Some(device) = left {
            self.list().choose(|row| matches!(row, Row::Device(serial) if *serial == device.serial));
        }
    }

    fn open(&mut self) {
        match self.chosen().cloned() {
            // The status line already says why a device that is not ready cannot be used.
            Some(Row::Device(serial)) => {
                if let Some(device) = self.listed(&serial).filter(|device| device.is_ready()).cloned() {
                    (self.device, self.apps) = (Some(device), None);
                    self.end_search();
                    self.searching = true;
                }
            }
            Some(Row::App(package)) => {
                self.choice = self.device().map(|serial| Choice::Explore { serial: serial.to_owned(), package });
            }
            Some(Row::Demo(app)) => self.choice = Some(Choice::Demo(app)),
            Some(Row::Session(folder)) => self.choice = Some(Choice::Open(folder)),
            None => self.notice = Some("There is nothing to choose here. Tab goes to the next list."),
        }
    }
}
