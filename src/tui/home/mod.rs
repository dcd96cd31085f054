//! The home screen: devices and their apps, the demo, and recent sessions. It ends in a [`Choice`].

mod draw;
mod lookout;
mod recent;
mod rows;
mod state;

use std::io;
use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

use self::lookout::Lookout;
pub use self::lookout::News;
pub use self::recent::{Recent, Standing, recent};
pub use self::rows::about;
pub use self::state::Home;
use super::Preferences;
use super::terminal::Terminal;

/// The most events taken between two frames.
const BACKLOG: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Explore { serial: String, package: String },
    Demo(String),
    Open(PathBuf),
    Quit,
    Interrupt,
}

/// An app of the built-in phone.
pub struct DemoApp {
    pub name: &'static str,
    pub about: &'static str,
}

/// Takes over the terminal until the tester chooses. `sessions` is the folder that holds them.
pub fn run(
    demos: Vec<DemoApp>,
    sessions: Option<PathBuf>,
    preferences: &Preferences,
    cancel: &CancellationToken,
) -> io::Result<Choice> {
    let mut terminal = Terminal::take(cancel)?;
    let mut lookout = Lookout::start(sessions);
    let mut home = Home::new(demos, preferences.theme);
    let mut stale = true;
    while terminal.is_open()? {
        for event in terminal.events().take(BACKLOG) {
            stale |= home.input(&event?);
            // Later keys are the next screen's.
            if let Some(choice) = home.choice() {
                return Ok(choice.clone());
            }
        }
        lookout.watch_apps_of(home.device());
        for news in lookout.news() {
            stale |= home.hear(news);
        }
        if std::mem::take(&mut stale) {
            terminal.capture_mouse(preferences.mouse)?;
            terminal.draw(|frame| home.draw(frame))?;
        }
        std::thread::park();
    }
    Ok(Choice::Interrupt)
}
