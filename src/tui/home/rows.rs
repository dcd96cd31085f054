//! The rows of the home screen's lists.

use std::path::PathBuf;
use std::time::Duration;

use super::DemoApp;
use super::recent::{Recent, Standing};
use crate::adb::Listed;
use crate::model::Ending;
use crate::tui::picker::Item;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// By serial.
    Device(String),
    App(String),
    Demo(String),
    Session(PathBuf),
}

pub fn device(device: &Listed) -> Item<Row> {
    let name = device.model.as_ref().unwrap_or(&device.serial);
    let (sign, aside) = match device.is_ready() {
        true if device.model.is_some() => (line("● ", Tone::Good), line(&device.serial, Tone::Faint)),
        true => (line("● ", Tone::Good), line("ready", Tone::Faint)),
        false => (line("○ ", Tone::Attention), line(&device.state, Tone::Attention)),
    };
    Item { value: Row::Device(device.serial.clone()), label: sign.put(name, Tone::Plain), aside }
}

pub fn app(package: &str) -> Item<Row> {
    Item { value: Row::App(package.to_owned()), label: line(package, Tone::Plain), aside: Default::default() }
}

pub fn demo(app: &DemoApp) -> Item<Row> {
    let label = line(format!("{:<7}", app.name), Tone::Plain).put(app.about, Tone::Faint);
    Item { value: Row::Demo(app.name.into()), label, aside: Default::default() }
}

pub fn session(session: &Recent) -> Item<Row> {
    Item { value: Row::Session(session.folder.clone()), label: line(&session.app, Tone::Plain), aside: about(session) }
}

/// How it ended, and when.
pub fn about(session: &Recent) -> Line {
    let (standing, tone) = match session.standing {
        Standing::Ended(Ending::Exhausted) => ("finished", Tone::Good),
        Standing::Ended(Ending::Events | Ending::Time) => ("budget spent", Tone::Good),
        Standing::Ended(Ending::Quit) => ("stopped", Tone::Plain),
        Standing::Ended(Ending::Interrupted) => ("interrupted", Tone::Plain),
        Standing::Ended(Ending::Failed) => ("failed", Tone::Bad),
        Standing::NotEnded => ("not ended", Tone::Attention),
        Standing::Imported => ("imported", Tone::Plain),
        Standing::Unreadable => ("unreadable", Tone::Bad),
    };
    line(standing, tone).fit(12).put(format!("{:>15}", age(session.age)), Tone::Faint)
}

fn age(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
