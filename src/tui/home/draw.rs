//! Puts a frame of the home screen together.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;

use super::rows::Row;
use super::state::{Hit, Home, Pane};
use crate::device::android;
use crate::tui::brush::{Border, Brush, cells};
use crate::tui::text::{Line, at_most, line};
use crate::tui::theme::Tone;

const PURPOSE: &str = "Finds and proves cross-page state dependencies in Android apps";
const WORDMARK: [&str; 3] = ["┏━╸┏━┓╻╻ ╻┏━╸┏━┓╻ ╻┏━╸", "┣╸ ┣━┛┃┃╻┃┣╸ ┣━┫┃┏┛┣╸ ", "┗━╸╹  ╹┗┻┛┗━╸╹ ╹┗┛ ┗━╸"];
/// Wider rows would be hard to follow with the eye.
const MAX_WIDTH: u16 = 132;
const MAX_HEIGHT: u16 = 42;
/// Below this, only the focused list is shown.
const ALL_PANES: (u16, u16) = (70, 20);
const WORDMARK_HEIGHT: u16 = 32;

const HELP: [(&str, &str); 9] = [
    ("Enter", "Choose the row; so does a second click"),
    ("Up Down k j", "Move; so does the wheel"),
    ("Home End g G", "To the first or last row"),
    ("Tab Left Right h l", "Another list"),
    ("1 2 3", "That list"),
    ("/", "Search the list"),
    ("Esc", "End the search, or back to the devices"),
    ("Ctrl-Z", "Suspend"),
    ("q Ctrl-C", "Quit"),
];

impl Home {
    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area().centered(Constraint::Max(MAX_WIDTH), Constraint::Max(MAX_HEIGHT));
        let brush = &mut Brush { buffer: frame.buffer_mut(), theme: self.theme };
        self.hits.clear();
        let (heading, status) = match area.height {
            WORDMARK_HEIGHT.. => (6, 2),
            12.. => (1, 2),
            _ => (0, 0),
        };
        let rows =
            [Constraint::Length(heading), Constraint::Fill(1), Constraint::Length(status), Constraint::Length(1)];
        let [heading, body, status, keys] = area.layout(&Layout::vertical(rows));
        self.draw_heading(brush, heading);
        if area.width >= ALL_PANES.0 && area.height >= ALL_PANES.1 {
            let [upper, lower] = body.layout(&Layout::vertical([Constraint::Fill(1); 2]));
            let [left, right] = upper.layout(&Layout::horizontal([Constraint::Fill(6), Constraint::Fill(5)]));
            Pane::ALL.into_iter().zip([left, right, lower]).for_each(|(pane, area)| self.draw_pane(brush, pane, area));
        } else {
            self.draw_pane(brush, self.focus, body);
        }
        let room = usize::from(status.width).saturating_sub(2);
        for (row, text) in at_most(self.status().wrap(room), status.height.into(), room).into_iter().enumerate() {
            brush.write(status, 1, row, text);
        }
        self.draw_keys(brush, keys);
        if self.help {
            draw_help(brush, area);
        }
        brush.finish();
    }

    fn draw_heading(&self, brush: &mut Brush, area: Rect) {
        // In ASCII, the wordmark would be a heap of plus signs.
        if area.height <= 1 || self.theme.ascii {
            let text = line("epiweave  ", Tone::Accent).put(PURPOSE, Tone::Faint);
            brush.write(area, 1, usize::from(area.height).saturating_sub(2), text);
            return;
        }
        let lines = WORDMARK.map(|row| line(row, Tone::Accent)).into_iter().chain([line(PURPOSE, Tone::Faint)]);
        for (row, text) in lines.enumerate() {
            brush.write(area, usize::from(area.width).saturating_sub(text.width()) / 2, row + 1, text);
        }
    }

    fn draw_pane(&mut self, brush: &mut Brush, pane: Pane, area: Rect) {
        let device = self.device.as_ref().map(|device| device.model.as_ref().unwrap_or(&device.serial));
        let (title, caption) = match (pane, device) {
            (Pane::Phone, None) => ("Explore an app".to_owned(), "Choose a device, then an app"),
            (Pane::Phone, Some(device)) => (format!("Apps on {device}"), "Choose one to explore"),
            (Pane::Demo, _) => ("Try the demo".to_owned(), "On a built-in phone"),
            (Pane::Sessions, _) => ("Reopen a session".to_owned(), "Newest first"),
        };
        let active = pane == self.focus;
        let title = line(format!("{} ", pane as usize + 1), Tone::Accent).put(title, Tone::Strong);
        let border = brush.border(area, title, active);
        self.hits.push((area, Hit::Pane(pane)));
        let (excuse, searching) = (self.excuse(pane), active && self.searching);
        let list = &mut self.lists[pane as usize];
        let rows = if active && (searching || excuse.is_none()) {
            list.draw(brush, border, "Type to search", |_| Line::default())
        } else {
            // Only the focused list has a chosen row.
            let shown = list.items().iter().take(border.height().saturating_sub(1)).enumerate();
            let rows = shown.map(|(at, item)| {
                let text = item.label.clone().spread(item.aside.clone(), border.width().saturating_sub(4));
                brush.write(border.inner, 3, at + 1, text);
                (cells(border.inner, 0, at + 1, border.width()), at)
            });
            let rows: Vec<_> = rows.collect();
            brush.scrollbar(border, 0, rows.len(), list.items().len());
            rows
        };
        self.hits.extend(rows.into_iter().map(|(area, row)| (area, Hit::Row(pane, row))));
        match excuse {
            Some(excuse) => draw_excuse(brush, border, usize::from(searching), excuse),
            None if searching => {}
            None => {
                brush.buffer.set_style(cells(border.inner, 0, 0, border.width()), Style::reset());
                brush.write(border.inner, 1, 0, line(caption, Tone::Faint).fit(border.width().saturating_sub(1)));
            }
        }
    }

    /// Why a list is empty, and what to do about it.
    fn excuse(&self, pane: Pane) -> Option<(Line, String)> {
        let waiting = |text: &str| (line(text, Tone::Faint), String::new());
        let lacking = |text: &str, remedy: &str| (line(text, Tone::Plain), remedy.to_owned());
        let failed = |text: &str, cause: &str| (line(format!("✗ {text}"), Tone::Bad), cause.to_owned());
        if !self.lists[pane as usize].items().is_empty() {
            return None;
        }
        Some(match (pane, &self.devices, &self.apps) {
            (Pane::Phone, _, None) if self.device.is_some() => waiting("Listing its apps…"),
            (Pane::Phone, _, Some(Err(cause))) if self.device.is_some() => failed("Its apps cannot be listed", cause),
            (Pane::Phone, ..) if self.device.is_some() => lacking(
                "It has only system apps.",
                "Install yours with `adb install`, or name a system app in `epiweave explore PACKAGE`.",
            ),
            (Pane::Phone, None, _) => waiting("Looking for devices…"),
            (Pane::Phone, Some(Err(cause)), _) => failed("adb is not available", cause),
            (Pane::Phone, ..) => lacking(
                "No device is connected.",
                "Plug in a phone with USB debugging on, or start an emulator, and it shows here. The demo needs neither.",
            ),
            (Pane::Sessions, ..) if self.sessions.is_none() => waiting("Looking for sessions…"),
            (Pane::Sessions, ..) => lacking(
                "There is no session yet.",
                "Each run is kept, and shows here. `epiweave open PATH` opens one from another folder.",
            ),
            (Pane::Demo, ..) => return None,
        })
    }

    /// What Enter would do.
    fn status(&self) -> Line {
        let enter = |text: String| line("Enter ", Tone::Accent).put(text, Tone::Plain);
        if let Some(notice) = self.notice {
            return line(notice, Tone::Attention);
        }
        match self.chosen() {
            Some(Row::Device(serial)) => match self.listed(serial).map(android::check_ready) {
                Some(Err(obstacle)) => line(obstacle.to_string(), Tone::Attention),
                _ => enter(format!("lists the apps on {serial}.")),
            },
            Some(Row::App(package)) => enter(format!("starts to tap through {package}."))
                .put(" Plans wait for you, as do actions that seem to send, delete or pay.", Tone::Faint),
            Some(Row::Demo(app)) => enter(format!("explores the {app} app on a simulated phone."))
                .put(" It needs no device, adb or model.", Tone::Faint),
            Some(Row::Session(folder)) => {
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                enter(format!("opens {name}.")).put(" It needs no device.", Tone::Faint)
            }
            None => Line::default(),
        }
    }

    fn draw_keys(&mut self, brush: &mut Brush, area: Rect) {
        let item = |(key, name, label): (KeyCode, &str, &str)| {
            (key, line(format!(" {name}"), Tone::Accent).put(format!(" {label} "), Tone::Plain))
        };
        let typed = !self.lists[self.focus as usize].field.text().is_empty();
        let (usual, last) = match self.searching {
            true => ((KeyCode::Esc, "Esc", if typed { "clear" } else { "back" }), None),
            false => ((KeyCode::Char('/'), "/", "search"), Some((KeyCode::Char('q'), "q", "quit"))),
        };
        let fixed: Vec<_> = [(KeyCode::Char('?'), "?", "help")].into_iter().chain(last).map(item).collect();
        let mut used: usize = fixed.iter().map(|(_, text)| text.width()).sum();
        let others = [(KeyCode::Enter, "Enter", "choose"), (KeyCode::Tab, "Tab", "next list"), usual].map(item);
        let fitting = others.into_iter().take_while(|(_, text)| {
            used += text.width();
            used <= area.width.into()
        });
        let mut column = 0;
        for (key, text) in fitting.chain(fixed) {
            let place = brush.write(area, column, 0, text);
            self.hits.push((place, Hit::Key(key)));
            column += usize::from(place.width);
        }
    }
}

fn draw_excuse(brush: &mut Brush, border: Border, top: usize, (heading, remedy): (Line, String)) {
    let (inner, room) = (border.inner.inner(Margin::new(1, 0)), border.width().saturating_sub(2));
    let lines = heading.wrap(room).into_iter().chain(line(remedy, Tone::Faint).wrap(room)).collect();
    for (row, text) in at_most(lines, border.height().saturating_sub(top), room).into_iter().enumerate() {
        brush.write(inner, 0, top + row, text);
    }
}

fn draw_help(brush: &mut Brush, area: Rect) {
    let area = area.centered(Constraint::Max(64), Constraint::Max(HELP.len() as u16 + 2));
    brush.clear(area);
    let border = brush.border(area, line("Keys", Tone::Strong), true);
    brush.footer(border, line("Any key closes this", Tone::Faint));
    for (row, (keys, action)) in HELP.into_iter().enumerate() {
        brush.write(border.inner, 1, row, line(keys, Tone::Accent).fit(20).put(action, Tone::Plain));
    }
}
