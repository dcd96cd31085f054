//! Comparing the session with an earlier one.

use std::path::Path;

use crate::tui::app::App;
use crate::tui::changes::Changes;
use crate::tui::nav::{Cursor, Pane, View};

impl App {
    /// During a run, the comparison is of what is known at this moment.
    pub(in crate::tui) fn compare_with(&mut self, folder: &Path) {
        let target = self.model.target.clone();
        match Changes::read(folder, &target, self.present()) {
            Ok(changes) => self.show_changes(changes),
            Err(cause) => self.warn(cause),
        }
    }

    pub(in crate::tui) fn show_changes(&mut self, changes: Changes) {
        self.model.changes = Some(changes);
        (self.nav.view, self.nav.popup, *self.nav.cursor(Pane::Changes)) = (View::Changes, None, Cursor::default());
    }
}
