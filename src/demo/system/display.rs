//! What the display shows. On a phone with a pace, that lags behind what the app has done.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Component, Front, System};
use crate::demo::fault::Quirk;
use crate::demo::pace::{self, Pace};
use crate::demo::ui::{self, Decor, Dialect, HEIGHT, View, Window, system_windows};

/// The windows, back to front, and what the window manager says of them.
pub struct Scene {
    pub windows: Vec<Window>,
    pub focus: Focus,
    landscape: bool,
    time: String,
}

#[derive(Clone, PartialEq)]
pub struct Focus {
    pub activity: Component,
    pub title: String,
    pub keyboard: bool,
}

/// The way from the screen before an event to the one after it. Each time is the end of a phase.
pub(super) struct Change {
    old: Arc<Scene>,
    lag: Instant,
    unfinished: Instant,
    slide: Instant,
    spinner: Instant,
    keyboard: Instant,
}

/// What was handed out, for benchmarks to judge. Only a phone with a pace keeps it.
#[derive(Default)]
pub struct Served {
    /// The latest dump, and whether that screen was still to change.
    dump: (String, bool),
    /// The screens that the screenshots since the latest event show.
    pictures: HashMap<blake3::Hash, String>,
}

impl Served {
    pub fn is_stale(&self) -> bool {
        self.dump.1
    }

    pub fn shows_latest_dump(&self, picture: &[u8]) -> bool {
        self.pictures.get(&blake3::hash(picture)) == Some(&self.dump.0)
    }

    pub fn add_picture(&mut self, picture: &[u8], scene: &Scene) {
        self.pictures.insert(blake3::hash(picture), scene.hierarchy(Dialect::Stock, false));
    }
}

impl Scene {
    pub fn hierarchy(&self, dialect: Dialect, all_windows: bool) -> String {
        let extras = if all_windows { system_windows::bars_and_keyboard(self.focus.keyboard) } else { Vec::new() };
        let first = if all_windows { 0 } else { self.windows.len().saturating_sub(1) };
        let mut windows: Vec<&Window> = self.windows[first..].iter().chain(&extras).collect();
        // The agent keeps them in a hash set.
        windows.sort_by_key(|window| blake3::hash(format!("{:?}", window.root.bounds).as_bytes()).as_bytes()[0]);
        ui::hierarchy(&windows, dialect, self.landscape)
    }

    pub fn screenshot(&self) -> Result<Vec<u8>, String> {
        let png = ui::screenshot(&self.windows, &Decor { time: self.time.clone(), keyboard: self.focus.keyboard })?;
        if self.landscape { ui::in_landscape(&png) } else { Ok(png) }
    }

    fn has_timer(&self) -> bool {
        fn ticks(view: &View) -> bool {
            let is_time = |text: &[u8]| text[1] == b':' && [0, 2, 3].iter().all(|at| text[*at].is_ascii_digit());
            view.text.as_bytes().windows(4).any(is_time) || view.children.iter().any(ticks)
        }
        self.windows.last().is_some_and(|window| window.package != system_windows::LAUNCHER && ticks(&window.root))
    }
}

impl System {
    fn true_focus(&self) -> Focus {
        Focus { activity: self.resumed_activity(), title: self.focused_window_title(), keyboard: self.has_keyboard() }
    }

    pub fn focus(&self) -> Focus {
        match &self.change {
            Some(change) if self.cover.is_none() && Instant::now() < change.lag => change.old.focus.clone(),
            _ => Focus { keyboard: self.shows_keyboard(), ..self.true_focus() },
        }
    }

    pub(super) fn shows_keyboard(&self) -> bool {
        self.has_keyboard() && self.change.as_ref().is_none_or(|change| Instant::now() >= change.keyboard)
    }

    fn scene(&self, windows: Vec<Window>, focus: Focus) -> Scene {
        Scene { windows, focus, landscape: self.landscape, time: self.world.now.hours_and_minutes() }
    }

    /// On an instant phone, only a dump can catch a spinner.
    pub fn shown(&self, for_dump: bool) -> Arc<Scene> {
        let now = Instant::now();
        let Some(change) = self.change.as_ref().filter(|_| self.cover.is_none()) else {
            return Arc::new(self.scene(self.windows(!for_dump || self.pace.is_some()), self.focus()));
        };
        if now < change.lag {
            return change.old.clone();
        }
        let mut windows = self.windows(now >= change.spinner);
        match windows.last_mut().map(|window| &mut window.root) {
            Some(root) if now < change.unfinished => {
                root.visit(&|view| view.children.retain(|it| it.bounds.top < HEIGHT / 3))
            }
            Some(root) if now < change.slide => {
                let share = (change.slide - now).div_duration_f32(change.slide - change.unfinished);
                root.children.iter_mut().for_each(|child| child.move_down((share * 200.0) as i32 + 1));
            }
            _ => {}
        }
        Arc::new(self.scene(windows, self.focus()))
    }

    /// Has the display follow what `act` does, after a while.
    pub(super) fn change_by(&mut self, is_launch: bool, act: impl FnOnce(&mut Self)) {
        let Some(pace) = self.pace else { return act(self) };
        let (old, old_page) = (self.shown(true), self.top_page());
        let had_keyboard = self.has_keyboard();
        let keyboard_due = self.change.as_ref().map(|change| change.keyboard).filter(|_| had_keyboard);
        act(self);
        let (is_new_page, now) = (is_launch || self.top_page() != old_page, Instant::now());
        let rng = &mut self.timing;
        let lags = if rng.u8(..10) == 0 { pace::LONG_LAG } else { pace::LAG };
        let lag = if is_launch { 0 } else { rng.u64(lags) };
        let unfinished = lag + if is_new_page { rng.u64(pace::UNFINISHED) } else { 0 };
        let scale = self.settings.get(&("global".to_owned(), "transition_animation_scale".to_owned()));
        let animates = is_new_page && scale.and_then(|scale| scale.parse().ok()) != Some(0.0);
        let top = self.process.as_ref().and_then(|process| process.stack.last());
        let loads = top.is_some_and(|frame| frame.slow && frame.opened == self.world.now);
        let at = |milliseconds| now + pace.time(milliseconds);
        self.change = Some(Change {
            old,
            lag: at(lag),
            unfinished: at(unfinished),
            slide: at(unfinished + if animates { pace::SLIDE } else { 0 }),
            spinner: at(if loads { lag + pace::SPINNER } else { 0 }),
            keyboard: keyboard_due.unwrap_or(at(if self.has_keyboard() { lag + pace::KEYBOARD } else { 0 })),
        });
        self.served.pictures.clear();
    }

    fn top_page(&self) -> Option<(String, bool)> {
        let frame = self.process.as_ref().filter(|_| matches!(self.front, Front::App))?.stack.last()?;
        Some((frame.page.id.clone(), frame.choosing.is_some()))
    }

    /// How long a stock dump that starts now takes before it reads the screen or gives up.
    pub fn time_to_idle(&self, pace: Pace) -> Duration {
        if self.never_idles() {
            return pace.time(pace::DUMP_START + pace::DUMP_GIVES_UP);
        }
        let ends = self.change.iter().flat_map(|change| [change.slide, change.spinner, change.keyboard]);
        let changing = ends.max().map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()));
        changing.max(pace.time(pace::DUMP_START)) + pace.time(pace::DUMP_IDLE)
    }

    pub fn never_idles(&self) -> bool {
        self.faults.has(Quirk::NeverIdle) && self.shown(false).has_timer()
    }

    /// The hierarchy, or none if the app hangs or the display is dark.
    pub fn dump(&mut self, dialect: Dialect, all_windows: bool) -> Option<String> {
        let scene = self.shown(true);
        let is_readable = !self.is_hung() && !self.is_dark();
        if self.pace.is_some() && is_readable {
            let seen = scene.hierarchy(Dialect::Stock, false);
            let last = self.scene(self.windows(true), self.true_focus());
            let is_stale =
                self.is_splashing() || seen != last.hierarchy(Dialect::Stock, false) || scene.focus != last.focus;
            self.served.dump = (seen, is_stale);
        }
        // The agent is asked as often as the host's speed allows, which must not decide what the app does.
        let is_first = !std::mem::replace(&mut self.dumped, true);
        let takes_time = self.pace.is_none() && (dialect == Dialect::Stock || is_first || self.is_splashing());
        if takes_time || self.is_hung() {
            self.pass(super::DUMP_MILLISECONDS);
        }
        is_readable.then(|| scene.hierarchy(dialect, all_windows))
    }
}
