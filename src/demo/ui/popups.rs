//! Lays out dialogs, menus and drawers.

use super::color::{ACCENT, INK, RAISED, SURFACE};
use super::font::Font;
use super::rows::{ROW_HEIGHT, Rows, interactive, options, targets};
use super::view::{BUTTON, FRAME, LINEAR, RECYCLER};
use super::{DISPLAY, MARGIN, NAVIGATION_BAR_TOP, Rect, STATUS_BAR_BOTTOM, Touch, View, WIDTH, pickers, sliding};
use crate::demo::app::{Kind, Style};
use crate::demo::runtime::{Frame, Press, Target, World};

const LIST: &str = "android.widget.ListView";
const SCROLL: &str = "android.widget.ScrollView";
const PANEL: Rect = Rect::new(48, 0, WIDTH - 48, 0);

/// Where a dialog's body goes, before the dialog is moved into place.
pub fn body_area(height: i32) -> Rect {
    Rect { bottom: height, ..PANEL.inset(16, 0) }
}

pub fn dialog(world: &World, frame: &Frame, bottom: i32) -> View {
    let body = Rows::list(world, frame, View::new(SCROLL, "scrollView", body_area(bottom - 400)), true);
    let shown = frame.show(world, &frame.page.actions, &frame.subject);
    let buttons = targets(&shown).zip(1..).map(|(target, number)| {
        let scope = frame.scope(world, &target.entry);
        interactive(text_button(number, &scope.label(&target.item)), target, &scope)
    });
    let title = frame.page.title.fill(&frame.scope(world, &frame.subject));
    alert("alertTitle", &title, body, buttons.collect(), bottom)
}

pub fn choice(world: &World, frame: &Frame, target: &Target) -> View {
    match target.item.kind {
        Kind::Date | Kind::Time | Kind::Wheel => return pickers::dialog(world, frame, target),
        Kind::Dropdown if target.item.style != Style::Dialog => return sliding::dropdown_list(target),
        _ => {}
    }
    let scope = frame.scope(world, &target.entry);
    let area = body_area(ROW_HEIGHT * target.item.options.len() as i32);
    let rows = options(target, &scope, "android.widget.CheckedTextView", area);
    let rows = rows.into_iter().map(|row| View { id: "android:id/text1".to_owned(), hides_click: true, ..row });
    let list = View::new(LIST, "select_dialog_listview", area).with_children(rows);
    let cancel = text_button(2, &world.app.words.cancel).on_tap(Touch::App(Press::Close));
    alert("alertTitle", &scope.label(&target.item), list, vec![cancel], NAVIGATION_BAR_TOP)
}

pub fn menu(world: &World, frame: &Frame) -> View {
    let shown = frame.show(world, &frame.page.items, &frame.subject);
    let top = STATUS_BAR_BOTTOM + 12;
    let bounds = Rect::new(WIDTH - 408, top, WIDTH - 8, top + ROW_HEIGHT * shown.len() as i32);
    let rows = targets(&shown).zip((top..).step_by(ROW_HEIGHT as usize)).map(|(target, top)| {
        let scope = frame.scope(world, &target.entry);
        let row = Rect { top, bottom: top + ROW_HEIGHT, ..bounds };
        let corner = (row.left + MARGIN, row.centered(0, Font::BODY.line_height()).top);
        let title = View::label("title", &scope.label(&target.item), Font::BODY, INK, corner, row.right);
        let content = View::new(LINEAR, "content", row).with_children([title]);
        interactive(content.wrapped_in(&[(LINEAR, "")]), target, &scope)
    });
    let list = View::new(LIST, "", bounds.inset(2, 2)).with_background(RAISED, 12).with_children(rows);
    View::new(FRAME, "", bounds).with_background([196, 205, 208], 14).with_children([list])
}

/// An open `DrawerLayout`, which hides the content behind it from accessibility services.
pub fn drawer(world: &World, frame: &Frame) -> View {
    let bounds = Rect::new(0, STATUS_BAR_BOTTOM, WIDTH - 160, NAVIGATION_BAR_TOP);
    let list = Rows::list(world, frame, View::new(RECYCLER, "design_navigation_view", bounds), false);
    let panel = View::new(FRAME, "navigation_view", bounds).with_background(SURFACE, 0).with_children([list]);
    let panel = View { hides_click: true, ..panel.on_tap(Touch::Absorb) };
    let layout = View::new("androidx.drawerlayout.widget.DrawerLayout", "drawer_layout", DISPLAY);
    View { hides_click: true, ..layout.with_children([panel]).on_tap(Touch::App(Press::Close)) }.wrapped_in(&[
        (FRAME, ""),
        (LINEAR, ""),
        (FRAME, "android:id/content"),
    ])
}

pub fn text_button(number: u32, label: &str) -> View {
    let bounds = Rect::new(0, 0, (Font::STRONG.width(label) + 48).max(128), 96);
    View::new(BUTTON, &format!("android:id/button{number}"), bounds).with_centered_text(label, Font::STRONG, ACCENT)
}

/// An `AlertDialog`, centred above `bottom`. Its buttons go from right to left.
pub fn alert(title_id: &str, title: &str, mut body: View, mut buttons: Vec<View>, bottom: i32) -> View {
    let title = View::label(title_id, title, Font::TITLE, INK, (PANEL.left + 48, 44), PANEL.right - 48);
    let head = Rect { bottom: title.bounds.bottom + 16, ..PANEL };
    body.move_down(head.bottom);
    let foot_height = if buttons.is_empty() { 24 } else { 128 };
    let foot = Rect { top: body.bounds.bottom, bottom: body.bounds.bottom + foot_height, ..PANEL };
    let mut right = foot.right - 24;
    for button in &mut buttons {
        button.bounds = Rect { left: right - button.bounds.width(), right, ..foot.inset(0, 16) };
        right = button.bounds.left - 8;
    }
    buttons.reverse();
    let mut panel = View::new(LINEAR, "parentPanel", Rect { bottom: foot.bottom, ..PANEL }).with_children([
        View::new(LINEAR, "title_template", head).with_children([title]).wrapped_in(&[(LINEAR, "topPanel")]),
        body.wrapped_in(&[(FRAME, "contentPanel")]),
        View::new(LINEAR, "", foot).with_children(buttons).wrapped_in(&[(SCROLL, "buttonPanel")]),
    ]);
    panel.move_down((STATUS_BAR_BOTTOM + bottom - foot.bottom) / 2);
    panel.with_background(SURFACE, 48).wrapped_in(&[(FRAME, ""), (FRAME, ""), (FRAME, "android:id/content")])
}
