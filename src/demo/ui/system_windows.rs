//! Lays out what is not the app's: the launcher, other apps, system dialogs and the keyboard.

use super::color::{ACCENT, ACCENT_LIGHT, INK, MUTED, RAISED, WHITE};
use super::font::Font;
use super::popups::{alert, body_area};
use super::screen::{TOOLBAR, activity_root, toolbar_title};
use super::view::{BUTTON, FRAME, GROUP, LINEAR, TEXT};
use super::{DISPLAY, KEYBOARD_TOP, MARGIN, NAVIGATION_BAR_TOP, Rect, STATUS_BAR_BOTTOM, Touch, View, WIDTH, Window};
use crate::demo::app::{OtherApp, Permission};
use crate::demo::clock::Moment;

pub const LAUNCHER: &str = "com.android.launcher3";
pub const PERMISSION_CONTROLLER: &str = "com.android.permissioncontroller";
const SYSTEM_UI: &str = "com.android.systemui";
const KEYBOARD: &str = "com.android.inputmethod.latin";

pub fn launcher(app_name: &str, now: Moment) -> Window {
    let clock = View::new(TEXT, "clock", Rect::new(0, 220, WIDTH, 420));
    let clock = clock.with_centered_text(&now.hours_and_minutes(), Font::regular(150), WHITE);
    let cell = Rect::new(260, 1120, 460, 1320);
    let picture = View::icon("", "▶", 56, ACCENT, Rect { bottom: 1260, ..cell }.centered(120, 120));
    let name = View::new(TEXT, "", Rect { top: 1260, ..cell }).with_centered_text(app_name, Font::SMALL, WHITE);
    let icon = View::new(FRAME, "icon", cell).with_children([picture.with_background(WHITE, 60), name]);
    let workspace = View::new(GROUP, "workspace", DISPLAY).with_background([40, 72, 98], 0);
    let workspace = workspace.with_children([clock, icon.on_tap(Touch::AppIcon)]);
    Window::new(LAUNCHER, workspace.wrapped_in(&[(FRAME, ""), (FRAME, "android:id/content"), (FRAME, "launcher")]))
}

pub fn other_app(other: &OtherApp) -> Window {
    let title = toolbar_title(&other.title, MARGIN, WIDTH);
    let toolbar = View::new(GROUP, "toolbar", TOOLBAR).with_background(RAISED, 0).with_children([title]);
    let text = View::label("text", &other.text, Font::BODY, MUTED, (MARGIN, TOOLBAR.bottom + 48), WIDTH - MARGIN);
    Window::new(&other.package, activity_root(vec![toolbar, text]))
}

pub fn permission_dialog(app_name: &str, permission: &Permission) -> Window {
    let buttons = [
        ("permission_allow_button", "Allow", Touch::Grant(true)),
        ("permission_deny_button", "Don’t allow", Touch::Grant(false)),
    ];
    let question = format!("Allow {app_name} to {}?", permission.to);
    system_dialog(PERMISSION_CONTROLLER, "permission_message", &question, &buttons)
}

pub fn crash_dialog(app_name: &str) -> Window {
    let buttons = [("aerr_app_info", "App info", Touch::Absorb), ("aerr_close", "Close app", Touch::CloseCrashReport)];
    let dialog = system_dialog("android", "alertTitle", &format!("{app_name} keeps stopping"), &buttons);
    Window { outside: Some(Touch::CloseCrashReport), ..dialog }
}

pub fn hang_dialog(app_name: &str) -> Window {
    let buttons = [("aerr_close", "Close app", Touch::CloseCrashReport), ("aerr_wait", "Wait", Touch::Absorb)];
    system_dialog("android", "alertTitle", &format!("{app_name} isn’t responding"), &buttons)
}

pub fn battery_dialog() -> Window {
    system_dialog("android", "alertTitle", "Battery low", &[("button1", "OK", Touch::CloseCrashReport)])
}

fn full_screen(package: &str, id: &str, text: &str, touch: Option<Touch>) -> Window {
    let label = View::new(TEXT, id, DISPLAY.centered(WIDTH, 200)).with_centered_text(text, Font::TITLE, WHITE);
    let backdrop = View::new(FRAME, "", DISPLAY).with_background(INK, 0).with_children([View { tap: touch, ..label }]);
    Window::new(package, backdrop.wrapped_in(&[(FRAME, "")]))
}

pub fn splash(package: &str, app_name: &str) -> Window {
    full_screen(package, "splash_title", app_name, None)
}

pub fn lock_screen(now: Moment) -> Window {
    full_screen(SYSTEM_UI, "keyguard_clock", &now.hours_and_minutes(), None)
}

pub fn shade() -> Window {
    full_screen(SYSTEM_UI, "tile_label", "Aeroplane mode", Some(Touch::Absorb))
}

/// The windows that only the agent reports.
pub fn bars_and_keyboard(has_keyboard: bool) -> Vec<Window> {
    let window = |package, bounds: Rect| {
        let parts = ["first", "second", "third"].map(|id| View::new(BUTTON, id, bounds).on_tap(Touch::Absorb));
        Window::new(package, View::new(FRAME, "", bounds).with_children(parts))
    };
    let keyboard = has_keyboard.then(|| window(KEYBOARD, Rect { top: KEYBOARD_TOP, ..DISPLAY }));
    keyboard.into_iter().chain([window(SYSTEM_UI, Rect { bottom: STATUS_BAR_BOTTOM, ..DISPLAY })]).collect()
}

fn system_dialog(package: &str, title_id: &str, title: &str, buttons: &[(&str, &str, Touch)]) -> Window {
    let area = body_area(112 * buttons.len() as i32 + 16);
    let buttons = buttons.iter().zip((16..).step_by(112)).map(|((id, label, touch), top)| {
        View::new(BUTTON, id, Rect { top, bottom: top + 112, ..area }.inset(MARGIN, 6))
            .with_background(ACCENT_LIGHT, 20)
            .with_centered_text(label, Font::STRONG, INK)
            .on_tap(touch.clone())
    });
    let body = View::new(LINEAR, "", area).with_children(buttons);
    Window { dims: true, ..Window::new(package, alert(title_id, title, body, Vec::new(), NAVIGATION_BAR_TOP)) }
}

pub fn keyboard_keys() -> impl Iterator<Item = (char, Rect)> {
    let rows = ["qwertyuiop", "asdfghjkl", "zxcvbnm", " "];
    rows.into_iter().zip((KEYBOARD_TOP + 12..).step_by(112)).flat_map(|(letters, top)| {
        let width = if letters == " " { WIDTH / 2 } else { WIDTH / 10 };
        let lefts = ((WIDTH - width * letters.len() as i32) / 2..).step_by(width as usize);
        letters.chars().zip(lefts).map(move |(letter, left)| (letter, Rect::new(left, top, left + width, top + 112)))
    })
}
