//! The workbench on a terminal in memory.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use epiweave::analysis::vetting::grant;
use epiweave::engine::link::{Command, Mode, Update, Waiting};
use epiweave::model::{History, Record};
use epiweave::session::{Blobs, Writer};
use epiweave::tui::{App, Opening, Preferences, Theme};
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
        let mut history = History::default();
        story.entries[..told].iter().for_each(|entry| history.apply(entry.clone()).unwrap());
        let (target, live) = (empty.header.target, mode.map(|mode| (mode, Some(10))));
        let opening =
            Opening { target, folder: "sessions/tunes".into(), blobs: blobs.clone(), history, live, verdicts: None };
        let app = App::new(opening, Preferences::with_theme(theme));
        for (blob, text) in &story.blobs {
            assert_eq!(&blobs.put_lines(&[text]).unwrap(), blob);
        }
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
                '\x08' => KeyCode::Backspace,
                '↓' => KeyCode::Down,
                letter => KeyCode::Char(letter),
            };
            self.app.input(Event::Key(code.into()));
        }
        self.screen()
    }

    /// Types keys, and journals the edits that they ask for.
    pub fn edit(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            self.press(&key.to_string());
            for command in self.app.take_commands() {
                let Command::Edit(request) = command else { panic!("{command:?} is no edit") };
                let answer = grant(&self.story.knowledge, request).map(|granted| {
                    granted.records.into_iter().for_each(|record| self.record(record));
                    granted.news
                });
                self.app.update(Update::Answer(answer));
            }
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
