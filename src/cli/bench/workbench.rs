//! How quickly the workbench opens a long session, draws it and jumps through it, and the memory that takes.

use std::io::{self, Sink};
use std::path::Path;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

use super::runner::Runner;
use super::{long_session, memory};
use crate::cli::error::{Exit, Outcome};
use crate::cli::open::terminal_failure;
use crate::cli::output;
use crate::model::{Id, StepId};
use crate::session::Follower;
use crate::tui::{App, Opening, Preferences, Theme};

const EVENTS: u64 = 100_000;
const SIZE: Rect = Rect::new(0, 0, 240, 70);
const VIEWS: &str = "123456";
const MOVES: usize = 200;
const JUMPS: usize = 100;

struct Stand {
    app: App,
    /// It works out and encodes what has changed, as a real one does, and sends it nowhere.
    terminal: Terminal<CrosstermBackend<Sink>>,
}

impl Stand {
    /// Up to the end of the frame that shows it.
    fn time(&mut self, change: impl FnOnce(&mut App)) -> Outcome<Duration> {
        let start = Instant::now();
        change(&mut self.app);
        self.terminal.draw(|frame| self.app.draw(frame)).map_err(terminal_failure)?;
        Ok(start.elapsed())
    }

    fn press(&mut self, key: char) -> Outcome<Duration> {
        self.time(|app| _ = app.input(Event::Key(KeyCode::Char(key).into())))
    }
}

pub fn run(runner: &Runner, session: Option<&Path>) -> Outcome {
    let made = || long_session::make(runner, runner.options.events.unwrap_or(EVENTS));
    let folder = session.map_or_else(made, |folder| Ok(folder.to_owned()))?;
    let start = Instant::now();
    let (Follower { header, blobs, .. }, history) = Follower::open(&folder)?;
    let knowledge = history.knowledge();
    let (events, steps, pages, states) =
        (knowledge.events, knowledge.steps.len(), knowledge.pages.len(), knowledge.states.len());
    let opening = Opening { target: header.target, folder, blobs, history, live: None, verdicts: None };
    let options = TerminalOptions { viewport: Viewport::Fixed(SIZE) };
    let terminal = Terminal::with_options(CrosstermBackend::new(io::sink()), options).map_err(terminal_failure)?;
    let mut stand = Stand { app: App::new(opening, Preferences::with_theme(Theme::Indexed)), terminal };
    stand.time(|_| ())?;
    let opened = start.elapsed();

    let (mut frames, mut jumps, mut random) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
    for view in VIEWS.chars() {
        frames.push(stand.press(view)?);
        // In the last view, a move is a jump.
        for key in std::iter::repeat_n('j', MOVES).chain(['G']).filter(|_| !VIEWS.ends_with(view)) {
            frames.push(stand.press(key)?);
        }
        let anywhere = std::iter::repeat_with(|| random.usize(..steps.max(1))).take(JUMPS);
        for step in anywhere.chain([0, steps]) {
            jumps.push(stand.time(|app| app.go_to_moment(Some(StepId::from_index(step))))?);
        }
    }
    let lines = [
        format!(
            "The workbench at {}×{}, on {events} events, {pages} pages and {states} states.\n",
            SIZE.width, SIZE.height
        ),
        "| | Median | 99 in 100 | Worst | Target |\n| --- | --- | --- | --- | --- |".into(),
        format!("| Open, to the first frame | | | {} ms | 1000 ms |", opened.as_millis()),
        format!("| A key and its frame | {} | 8 ms |", spread(frames)),
        format!("| A jump and its frame | {} | 50 ms |", spread(jumps)),
        format!("| Memory | | | {} | 300 MB |", memory::peak()),
    ];
    output::text(&lines.join("\n")).map(|()| Exit::Clean)
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    [50, 99, 100]
        .map(|share| format!("{:.1} ms", times[(times.len() - 1) * share / 100].as_secs_f64() * 1000.0))
        .join(" | ")
}
