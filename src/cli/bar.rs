//! A progress bar on standard error. Where that is no terminal, nothing is drawn.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// The clock goes on while a device is waited for.
const TICK: Duration = Duration::from_millis(500);

/// The bar on show, which has to make way for each printed line.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// It goes away when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    /// `412/1000 events`.
    pub fn of(total: u64, what: &'static str) -> Self {
        Self::show(ProgressBar::new(total), "{elapsed_precise} [{bar:30}] {pos}/{len} {prefix}  {wide_msg}", what)
    }

    /// For work whose end is not known.
    pub fn during<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
        let _bar = Self::show(ProgressBar::new_spinner(), "{elapsed_precise} {prefix}", what);
        work()
    }

    fn show(bar: ProgressBar, template: &str, what: &'static str) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(what);
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
            *SHOWN.lock() = Some(bar.clone());
        }
        Self(bar)
    }

    pub fn advance(&self, by: u64) {
        self.0.inc(by);
    }

    pub fn set(&self, position: u64) {
        self.0.set_position(position);
    }

    /// The text is made only if it is seen. It must hold none of the app's.
    pub fn say(&self, text: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(text());
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        SHOWN.lock().take();
        self.0.finish_and_clear();
    }
}

pub fn make_way_for<T>(print: impl FnOnce() -> T) -> T {
    let shown = SHOWN.lock().clone();
    match shown {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
