//! The workbench on a terminal in memory.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use epiweave::engine::link::{Mode, Update, Waiting};
use epiweave::model::Record;
use epiweave::session::{Blobs, Session, Writer};
use epiweave::tui::{App, Theme};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use crate::story::Story;

pub struct Bench {
    pub app: App,
    pub story: Story,
    pub blobs: Blobs,
    pub size: (u16, u16),
    /// How many of the story's entries the app has had.
    told: usize,
    _folder: tempfile::TempDir,
}

impl Bench {
    pub fn new(story: Story, mode: Option<Mode>, theme: Theme) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let empty = Writer::create(folder.path(), "org.example.tunes", None).unwrap().session;
        let (blobs, told) = (empty.blobs.clone(), if mode.is_some() { 0 } else { story.entries.len() });
        let knowledge = if mode.is_some() { Default::default() } else { story.knowledge.clone() };
        let session = Session { folder: "sessions/tunes".into(), knowledge, ..empty };
        let app = App::new(session, mode.map(|mode| (mode, Some(10))), theme);
        let mut bench = Self { app, story, blobs, size: (80, 24), told, _folder: folder };
        bench.catch_up();
        bench
    }

    pub fn live(story: Story, mode: Mode) -> Self {
        Self::new(story, Some(mode), Theme::Indexed)
    }

    pub fn recorded(story: Story) -> Self {
        Self::new(story, None, Theme::Indexed)
    }

    pub fn catch_up(&mut self) {
        self.story.entries[self.told..].iter().for_each(|entry| self.app.update(Update::Entry(entry.clone())));
        self.told = self.story.entries.len();
    }

    pub fn record(&mut self, record: Record) {
        self.story.record(record);
        self.catch_up();
    }

    pub fn waiting(mut self, waiting: Waiting) -> Self {
        self.app.update(Update::Waiting(Some(waiting)));
        self
    }

    /// Types keys, with a frame before each, and returns the screen after them. Enter is `\n`.
    pub fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            self.buffer();
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x1b' => KeyCode::Esc,
                letter => KeyCode::Char(letter),
            };
            self.app.input(Event::Key(code.into()));
        }
        self.screen()
    }

    /// Uses the mouse on the first place that shows `text`.
    pub fn point(&mut self, kind: MouseEventKind, text: &str) -> String {
        let screen = self.screen();
        let place = (0..).zip(screen.lines()).find_map(|(row, line)| Some((line[..line.find(text)?].width(), row)));
        let (column, row) = place.unwrap_or_else(|| panic!("no {text:?} in\n{screen}"));
        self.app.input(Event::Mouse(MouseEvent { kind, column: column as u16, row, modifiers: KeyModifiers::NONE }));
        self.screen()
    }

    pub fn buffer(&mut self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone()
    }

    pub fn screen(&mut self) -> String {
        let (buffer, mut screen) = (self.buffer(), String::new());
        for y in 0..self.size.1 {
            let mut line = String::new();
            while line.width() < self.size.0.into() {
                line += buffer[(line.width() as u16, y)].symbol();
            }
            screen = screen + line.trim_end() + "\n";
        }
        screen
    }
}

#[track_caller]
pub fn shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[track_caller]
pub fn lacks(screen: &str, text: &str) {
    assert!(!screen.contains(text), "{text:?} in\n{screen}");
}

/// Compares a file of the repository with what it should hold. `UPDATE_EXPECTED=1` rewrites it first.
#[track_caller]
pub fn matches_file(path: &str, expected: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == expected, "{} is stale; UPDATE_EXPECTED=1 rewrites it as\n{expected}", path.display());
}
