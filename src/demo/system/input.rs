//! Routes touches and keys to the window in front.

use super::{Cover, Front, System};
use crate::demo::fault::Quirk;
use crate::demo::runtime::{Edit, Press};
use crate::demo::ui::{HEIGHT, KEYBOARD_TOP, STATUS_BAR_BOTTOM, Touch, View, WIDTH, system_windows};

/// A finger that moves less than this many pixels is tapping.
const TOUCH_SLOP: i32 = 16;
const LONG_PRESS_MILLISECONDS: u32 = 400;
/// Pixels a second above which a list keeps moving after the finger lifts.
const FLING_SPEED: u32 = 2500;

type Point = (i32, i32);

pub enum Event {
    Launch { clears_task: bool, page: String },
    Touch { from: Point, to: Point, milliseconds: u32 },
    Keys(Vec<Key>),
}

pub enum Key {
    Back,
    Home,
    Menu,
    Edit(Edit),
}

impl System {
    pub(super) fn deliver(&mut self, event: Event) {
        match event {
            Event::Launch { clears_task, page } => {
                self.close_shade();
                if let Some(process) = self.process.as_mut().filter(|_| clears_task) {
                    process.stack.clear();
                    self.front = Front::Launcher;
                }
                self.bring_app_forward(Some(page));
            }
            _ if self.is_locked() || (self.cover.is_none() && (self.is_hung() || self.is_splashing())) => {}
            Event::Touch { from, to, milliseconds } => self.touch(self.upright(from), self.upright(to), milliseconds),
            Event::Keys(keys) => keys.into_iter().for_each(|key| self.key(key)),
        }
    }

    /// In landscape the phone only stretches its portrait layout.
    fn upright(&self, (x, y): Point) -> Point {
        if self.landscape { (x * WIDTH / HEIGHT, y * HEIGHT / WIDTH) } else { (x, y) }
    }

    fn key(&mut self, key: Key) {
        let (mut behind_cursor, shows_keyboard) = (self.behind_cursor, self.shows_keyboard());
        match (key, &self.front) {
            (Key::Back | Key::Home, _) if self.cover.is_some() => self.cover = None,
            _ if self.cover.is_some() => {}
            (Key::Home, _) | (Key::Back, Front::CrashReport) => self.front = Front::Launcher,
            (Key::Back, Front::Permission(..)) => self.answer_permission(false),
            (Key::Back, Front::Other(_)) => self.bring_app_forward(None),
            // A keyboard that is not up yet does not take the key.
            (Key::Back, _) => self.in_app(|process, world| {
                process.keyboard &= shows_keyboard;
                process.back(world)
            }),
            (Key::Menu, _) => self.in_app(|process, world| process.press(world, Press::Overflow)),
            (Key::Edit(edit), _) if self.web_bounds().is_some() => self.edit_web_page(edit),
            (Key::Edit(edit), _) => self.in_app(|process, world| process.edit_at(world, edit, &mut behind_cursor)),
        }
        self.behind_cursor = behind_cursor;
    }

    fn touch(&mut self, from: Point, to: Point, milliseconds: u32) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let moved = across.abs().max(down.abs()) > TOUCH_SLOP;
        if from.1 < STATUS_BAR_BOTTOM && down > TOUCH_SLOP {
            self.cover = Some(Cover::Shade);
            return;
        }
        if self.shows_keyboard() && from.1 >= KEYBOARD_TOP {
            if let Some((letter, _)) = system_windows::keyboard_keys().find(|(_, key)| !moved && key.contains(from)) {
                self.key(Key::Edit(Edit::Insert(letter.into())));
            }
            return;
        }
        if self.touch_web_page(from, moved.then_some(to)) {
            return;
        }
        let Some(window) = self.windows(true).pop() else { return };
        let flung = across.unsigned_abs().max(down.unsigned_abs()) * 1000 / milliseconds.max(1) > FLING_SPEED;
        let touch = if !window.root.bounds.contains(from) {
            window.outside
        } else if let Some(press) = window.root.dragged(from, moved.then_some((across, down)), flung) {
            Some(Touch::App(press))
        } else if moved {
            if let Some(list) = window.root.at(from, &View::scrolls_down).filter(|_| down.abs() > across.abs()) {
                self.scroll_to(list, list.scroll.0 - if flung { down * 3 } else { down });
            }
            None
        } else {
            let view = window.root.at(from, &|view| view.tap.is_some() || view.long_press.is_some());
            let field = view.filter(|view| view.text != view.hint && self.faults.has(Quirk::MidCursor));
            self.behind_cursor = field.map_or(0, |field| field.text.chars().count() / 2);
            view.filter(|view| !view.disabled).and_then(|view| {
                view.long_press.clone().filter(|_| milliseconds >= LONG_PRESS_MILLISECONDS).or(view.tap.clone())
            })
        };
        let had_keyboard = self.has_keyboard();
        match touch {
            Some(Touch::App(press)) => self.in_app(|process, world| process.press(world, press)),
            Some(Touch::Grant(granted)) => self.answer_permission(granted),
            Some(Touch::CloseCrashReport) if self.cover.is_some() => self.cover = None,
            Some(Touch::CloseCrashReport) if matches!(self.front, Front::HangReport) => self.force_stop(),
            Some(Touch::CloseCrashReport) => self.front = Front::Launcher,
            Some(Touch::AppIcon) => self.bring_app_forward(None),
            Some(Touch::Absorb) | None => {}
        }
        if self.has_keyboard() && !had_keyboard {
            self.reveal_focus();
        }
    }

    fn scroll_to(&mut self, list: &View, offset: i32) {
        if let Some(frame) = self.process.as_mut().and_then(|process| process.stack.last_mut()) {
            frame.scroll = offset.clamp(0, list.scroll.1);
        }
    }

    /// Scrolls a field that the keyboard has just covered back into view.
    fn reveal_focus(&mut self) {
        let Some(window) = self.windows(true).pop() else { return };
        let mut pending = vec![&window.root];
        while let Some(view) = pending.pop() {
            let focused_row = view.children.iter().find(|row| row.children.iter().any(|part| part.focused));
            match focused_row {
                Some(row) => {
                    return self.scroll_to(view, view.scroll.0 + (row.bounds.bottom - view.bounds.bottom).max(0));
                }
                None => pending.extend(&view.children),
            }
        }
    }
}
