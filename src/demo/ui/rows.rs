//! Lays out a page's items, one below the other.

use super::color::{self, ACCENT, ACCENT_LIGHT, DISABLED_FILL, ERROR, INK, MUTED, WHITE};
use super::font::Font;
use super::view::{BUTTON, Drawing, EDIT_TEXT, FRAME, GROUP, LINEAR, TEXT};
use super::{MARGIN, Rect, Touch, View};
use crate::demo::app::Kind;
use crate::demo::runtime::{Frame, Press, Scope, Shown, Target, World};

pub const ROW_HEIGHT: i32 = 104;

pub struct Rows<'a> {
    pub(super) world: &'a World,
    pub(super) frame: &'a Frame,
    /// Its bottom grows with each row.
    area: Rect,
    views: Vec<View>,
}

impl<'a> Rows<'a> {
    /// A list of the page's items within `viewport`, scrolled as the frame says. It shrinks to fit them if asked.
    pub fn list(world: &'a World, frame: &'a Frame, mut viewport: View, shrinks: bool) -> View {
        let area = Rect { bottom: viewport.bounds.top, ..viewport.bounds };
        let mut rows = Self { world, frame, area, views: Vec::new() };
        rows.add_all(&frame.show(world, &frame.page.items, &frame.subject));
        if shrinks {
            viewport.bounds.bottom = viewport.bounds.bottom.min(rows.area.bottom);
        }
        let range = (rows.area.bottom - viewport.bounds.bottom).max(0);
        let offset = frame.scroll.clamp(0, range);
        rows.views.iter_mut().for_each(|view| view.move_down(-offset));
        View { scroll: (offset, range), ..viewport.with_children(rows.views) }
    }

    /// Rows within a part of the page.
    pub(super) fn inside(&self, bounds: Rect, shown: &[Shown]) -> Vec<View> {
        let mut rows = Self { area: Rect { bottom: bounds.top + 60, ..bounds }, views: Vec::new(), ..*self };
        rows.add_all(shown);
        rows.views
    }

    /// The bounds of a next row of this height.
    pub(super) fn next(&self, height: i32) -> Rect {
        Rect { top: self.area.bottom, bottom: self.area.bottom + height, ..self.area }
    }

    fn push(&mut self, view: View) {
        self.area.bottom = view.bounds.bottom;
        self.views.push(view);
    }

    fn add_all(&mut self, shown: &[Shown]) {
        for one in shown {
            match one {
                Shown::Empty(note) => {
                    self.push(View::new(TEXT, "empty_view", self.next(200)).with_centered_text(
                        note,
                        Font::BODY,
                        MUTED,
                    ));
                }
                Shown::Item { target, children } if target.item.kind == Kind::Bar => self.push(self.bar(children)),
                Shown::Item { target, children } if target.item.kind == Kind::Pager => {
                    self.push(self.pager(target, children))
                }
                Shown::Item { target, children } if target.item.kind == Kind::Strip => {
                    self.push(self.strip(target, children))
                }
                Shown::Item { target, children } => {
                    self.add(target);
                    self.add_all(children);
                }
            }
        }
    }

    fn add(&mut self, target: &Target) {
        let item = &target.item;
        let scope = self.frame.scope(self.world, &target.entry);
        let label = scope.label(item);
        let view = match item.kind {
            Kind::Group | Kind::Bar | Kind::Pager | Kind::Strip => return,
            Kind::Slider => self.slider(target, &scope),
            Kind::Dropdown => self.dropdown(target, &scope),
            Kind::Heading => self.heading(&label),
            Kind::Text => self.paragraph(&item.id, &label, Font::SMALL, MUTED, 14),
            Kind::Banner => self.banner(target, &label),
            Kind::Card => interactive(self.card(target, &scope), target, &scope),
            Kind::Field => self.field(target, &scope),
            Kind::Button => {
                let row = self.next(120);
                View::new(FRAME, "", row).with_children([button(target, &scope, row.inset(MARGIN, 16), true)])
            }
            Kind::Radio => {
                self.push(self.heading(&label));
                self.radio_group(target, &scope)
            }
            Kind::Row
            | Kind::Switch
            | Kind::Checkbox
            | Kind::Choice
            | Kind::Expander
            | Kind::Date
            | Kind::Time
            | Kind::Wheel => interactive(self.preference(target, &scope), target, &scope),
        };
        self.push(view);
    }

    fn heading(&self, text: &str) -> View {
        self.paragraph("section_title", text, Font::STRONG, ACCENT, 30)
    }

    fn paragraph(&self, id: &str, text: &str, font: Font, color: super::Color, space_above: i32) -> View {
        let corner = (self.area.left + MARGIN, self.area.bottom + space_above);
        let label = View::label(id, text, font, color, corner, self.area.right - MARGIN);
        View::new(LINEAR, "", self.next(space_above + label.bounds.height() + 14)).with_children([label])
    }

    fn banner(&self, target: &Target, label: &str) -> View {
        let bounds = self.next(340);
        let caption = Rect { top: bounds.bottom - 100, ..bounds }.inset(MARGIN, 24);
        View::new(FRAME, &target.item.id, bounds).with_background(color::picture(&self.frame.subject), 0).with_children(
            [
                View::icon("picture", &target.item.icon, 120, WHITE, Rect { bottom: caption.top + 24, ..bounds }),
                View::new(TEXT, "caption", caption).with_centered_text(label, Font::BODY, WHITE),
            ],
        )
    }

    /// A title over an optional summary, centred in a new row that is at least `height` tall.
    fn two_lines(&self, ids: [&str; 2], title: &str, summary: Option<String>, span: (i32, i32), height: i32) -> View {
        let (left, right) = span;
        let mut lines = vec![View::label(ids[0], title, Font::BODY, INK, (left, 0), right)];
        let below = (left, lines[0].bounds.bottom + 2);
        lines.extend(summary.map(|summary| View::label(ids[1], &summary, Font::SMALL, MUTED, below, right)));
        let used = lines.last().map_or(0, |line| line.bounds.bottom);
        let row = self.next(height.max(used + 56));
        lines.iter_mut().for_each(|line| line.move_down(row.centered(0, used).top));
        View::new("android.widget.RelativeLayout", "", Rect { left, right, ..row }).with_children(lines)
    }

    fn card(&self, target: &Target, scope: &Scope) -> View {
        let (item, title) = (&target.item, scope.label(&target.item));
        let summary = item.summary.as_ref().map(|summary| summary.fill(scope));
        let span = (self.area.left + MARGIN + 232, self.area.right - MARGIN);
        let texts = self.two_lines(["item_title", "item_details"], &title, summary, span, 172);
        let row = self.next(texts.bounds.height());
        let picture = Rect { left: row.left + MARGIN, right: span.0 - 24, ..row }.centered(208, 132);
        let glyph = if item.icon.is_empty() { "▶" } else { &item.icon };
        let thumbnail =
            View::icon("item_thumbnail", glyph, 48, WHITE, picture).with_background(color::picture(&title), 16);
        View::new(GROUP, "item_root", row).with_children([thumbnail, texts])
    }

    fn preference(&self, target: &Target, scope: &Scope) -> View {
        let item = &target.item;
        let summary = item.summary.as_ref().map(|summary| summary.fill(scope));
        let summary = summary.or_else(|| item.kind.opens_chooser().then(|| scope.text_of(item)));
        let has_widget = matches!(item.kind, Kind::Switch | Kind::Checkbox | Kind::Expander);
        let left = self.area.left + MARGIN + if item.icon.is_empty() { 0 } else { 80 };
        let right = self.area.right - MARGIN - if has_widget { 112 } else { 0 };
        let ids = ["android:id/title", "android:id/summary"];
        let texts = self.two_lines(ids, &scope.label(item), summary, (left, right), ROW_HEIGHT);
        let row = self.next(texts.bounds.height());
        let mut children = Vec::new();
        if !item.icon.is_empty() {
            let bounds = Rect { right: left - 8, left: left - 96, ..row }.centered(64, 64);
            children.push(
                View::icon("android:id/icon", &item.icon, 46, ACCENT, bounds).wrapped_in(&[(LINEAR, "icon_frame")]),
            );
        }
        children.push(texts);
        if has_widget {
            let frame = Rect { left: right + 16, right: row.right - MARGIN, ..row };
            let widget = row_widget(item.kind, scope.is_on(item), frame.centered(96, 64));
            children.push(View::new(LINEAR, "android:id/widget_frame", frame).with_children([widget]));
        }
        View::new(LINEAR, "", row).with_children(children)
    }

    fn radio_group(&self, target: &Target, scope: &Scope) -> View {
        let buttons = options(target, scope, "android.widget.RadioButton", self.next(0));
        let bounds = self.next(ROW_HEIGHT * buttons.len() as i32);
        View::new("android.widget.RadioGroup", &target.item.id, bounds).with_children(buttons)
    }

    fn field(&self, target: &Target, scope: &Scope) -> View {
        let item = &target.item;
        let (hint, typed) = (scope.label(item), scope.text_of(item));
        let text = match typed.chars().count() {
            0 => hint.clone(),
            length if item.password => "•".repeat(length),
            _ => typed,
        };
        let input = View {
            text,
            hint,
            password: item.password,
            focused: self.frame.focus.as_ref().is_some_and(|focus| focus.item.id == item.id),
            long_press: Some(Touch::App(Press::Use(target.clone()))),
            drawing: Drawing::Field,
            ..View::new(EDIT_TEXT, &item.id, self.next(140).inset(MARGIN, 18))
        };
        let corner = (input.bounds.left + 28, input.bounds.bottom + 8);
        let error = self.frame.error.as_ref().filter(|(variable, _)| item.var.as_ref() == Some(variable));
        let error =
            error.map(|(_, text)| View::label("textinput_error", text, Font::SMALL, ERROR, corner, input.bounds.right));
        let row = self.next(140 + error.as_ref().map_or(0, |error| error.bounds.height()));
        View::new(LINEAR, "", row).with_children([interactive(input, target, scope)].into_iter().chain(error))
    }

    fn bar(&self, shown: &[Shown]) -> View {
        let row = self.next(112);
        let inner = row.inset(MARGIN - 8, 14);
        let width = inner.width() / shown.len().max(1) as i32;
        let buttons = targets(shown).zip(0..).map(|(target, column)| {
            let cell = Rect { left: inner.left + column * width, right: inner.left + (column + 1) * width, ..inner };
            button(target, &self.frame.scope(self.world, &target.entry), cell.inset(8, 0), false)
        });
        View::new(LINEAR, "button_bar", row).with_children(buttons)
    }
}

pub fn targets(shown: &[Shown]) -> impl Iterator<Item = &Target> {
    shown.iter().filter_map(|one| match one {
        Shown::Item { target, .. } => Some(target),
        Shown::Empty(_) => None,
    })
}

/// Gives a view the listeners and the enabled state of its item.
pub fn interactive(mut view: View, target: &Target, scope: &Scope) -> View {
    if target.item.is_interactive() {
        view.tap = Some(Touch::App(Press::Use(target.clone())));
    }
    if !target.item.on_long_press.is_empty() {
        view.long_press = Some(Touch::App(Press::Hold(target.clone())));
    }
    if !scope.is_enabled(&target.item) {
        view.visit(&|part| part.disabled = true);
    }
    view
}

/// One radio row an option, from the top of `area` down.
pub fn options(target: &Target, scope: &Scope, class: &'static str, area: Rect) -> Vec<View> {
    let tops = (area.top..).step_by(ROW_HEIGHT as usize);
    let row = |(option, top): (&String, i32)| View {
        text: option.clone(),
        checked: Some(*option == scope.text_of(&target.item)),
        disabled: !scope.is_enabled(&target.item),
        tap: Some(Touch::App(Press::Pick(target.clone(), option.clone()))),
        drawing: Drawing::Radio,
        ..View::new(class, "", Rect { top, bottom: top + ROW_HEIGHT, ..area })
    };
    target.item.options.iter().zip(tops).map(row).collect()
}

fn button(target: &Target, scope: &Scope, bounds: Rect, prominent: bool) -> View {
    let item = &target.item;
    let (fill, ink) = if prominent != scope.is_on(item) { (ACCENT, WHITE) } else { (ACCENT_LIGHT, ACCENT) };
    let view = View::new(BUTTON, &item.id, bounds)
        .with_background(if scope.is_enabled(item) { fill } else { DISABLED_FILL }, 44)
        .with_centered_text(&scope.label(item), Font::STRONG, ink);
    interactive(view, target, scope)
}

/// The end of a row. It is not clickable: the row is.
fn row_widget(kind: Kind, on: bool, bounds: Rect) -> View {
    let toggle = |class, id, drawing| View { checked: Some(on), drawing, ..View::new(class, id, bounds) };
    match kind {
        Kind::Switch => toggle("android.widget.Switch", "switchWidget", Drawing::Switch),
        Kind::Checkbox => toggle("android.widget.CheckBox", "android:id/checkbox", Drawing::Checkbox),
        _ => View { selected: on, ..View::icon("expand_indicator", if on { "▴" } else { "▾" }, 48, MUTED, bounds) },
    }
}
