//! Lays out the app's screen: toolbar, content, tabs and snackbar.

use super::color::{ACCENT, ACCENT_LIGHT, INK, MUTED, RAISED, SURFACE, WHITE};
use super::font::Font;
use super::rows::{Rows, interactive, targets};
use super::view::{BUTTON, Drawing, FRAME, GROUP, IMAGE, LINEAR, PROGRESS, RECYCLER, TEXT, WEB_VIEW};
use super::{
    DISPLAY, KEYBOARD_TOP, MARGIN, NAVIGATION_BAR_TOP, Rect, STATUS_BAR_BOTTOM, Touch, View, WIDTH, Window, popups,
};
use crate::demo::app;
use crate::demo::runtime::{Frame, Press, Process, World};

pub const TOOLBAR: Rect = Rect::new(0, STATUS_BAR_BOTTOM, WIDTH, STATUS_BAR_BOTTOM + 112);
const TABS: Rect = Rect::new(0, NAVIGATION_BAR_TOP - 144, WIDTH, NAVIGATION_BAR_TOP);
const ICON_WIDTH: i32 = 96;

/// The app's visible windows, back to front. With `settled`, loading is over.
pub fn app_windows(world: &World, process: &Process, settled: bool) -> Vec<Window> {
    let bottom = if process.keyboard { KEYBOARD_TOP } else { NAVIGATION_BAR_TOP };
    let first = process.stack.iter().rposition(|frame| frame.page.window == app::Window::Screen).unwrap_or(0);
    let mut windows = Vec::new();
    let mut add = |root, window| {
        windows.push(Window {
            toolkit: world.app.toolkit,
            dims: matches!(window, app::Window::Dialog | app::Window::Drawer),
            outside: Some(Touch::App(Press::Close)).filter(|_| window != app::Window::Screen),
            ..Window::new(&world.app.package, root)
        });
    };
    for frame in &process.stack[first..] {
        let root = match frame.page.window {
            app::Window::Screen => screen(world, process, frame, !settled && frame.slow && frame.opened == world.now),
            app::Window::Dialog => popups::dialog(world, frame, bottom),
            app::Window::Menu => popups::menu(world, frame),
            app::Window::Drawer => popups::drawer(world, frame),
        };
        add(root, frame.page.window);
        if let Some(choice) = &frame.choosing {
            add(popups::choice(world, frame, choice), app::Window::Dialog);
        }
    }
    windows
}

fn screen(world: &World, process: &Process, frame: &Frame, loading: bool) -> View {
    let is_tab = world.app.tabs.contains(&frame.page.id);
    let bottom = match (process.keyboard, is_tab) {
        (true, _) => KEYBOARD_TOP,
        (false, true) => TABS.top,
        (false, false) => NAVIGATION_BAR_TOP,
    };
    let area = Rect::new(0, TOOLBAR.bottom, WIDTH, bottom);
    let content = if loading {
        let bounds = area.centered(96, 96);
        View { drawing: Drawing::Spinner, ..View::new(PROGRESS, "loading_progress", bounds) }
    } else if frame.page.web.is_some() {
        Rows::list(world, frame, View::new(WEB_VIEW, "web_view", area), false)
    } else {
        let has_preferences = frame.page.activity.as_ref().is_some_and(|name| name.contains("Settings"));
        let id = if has_preferences { "recycler_view".to_owned() } else { format!("{}_list", frame.page.id) };
        Rows::list(world, frame, View::new(RECYCLER, &id, area), false)
    };
    let is_welcome = world.app.welcome.as_ref().is_some_and(|welcome| welcome.page == frame.page.id);
    let has_up = !is_tab && frame.page.id != world.app.start && !is_welcome;
    let mut parts = vec![
        toolbar(world, frame, has_up).wrapped_in(&[(LINEAR, "app_bar")]),
        View::new(FRAME, "fragment_holder", area).with_children([content]),
    ];
    parts.extend((is_tab && !process.keyboard).then(|| tabs(world, frame)));
    parts.extend(process.snackbar(world.now).map(|message| snackbar(message, bottom)));
    activity_root(parts)
}

/// The wrappers that Android and AppCompat put around an activity's layout.
pub fn activity_root(parts: Vec<View>) -> View {
    let content = View::new(GROUP, "coordinator", Rect::new(0, STATUS_BAR_BOTTOM, WIDTH, NAVIGATION_BAR_TOP))
        .with_children(parts)
        .wrapped_in(&[(FRAME, ""), (LINEAR, "action_bar_root"), (FRAME, "android:id/content")]);
    View::new(LINEAR, "", DISPLAY).with_background(SURFACE, 0).with_children([content]).wrapped_in(&[(FRAME, "")])
}

pub fn toolbar_title(title: &str, left: i32, right: i32) -> View {
    let top = TOOLBAR.centered(0, Font::TITLE.line_height()).top;
    let mut label = View::label("", title, Font::TITLE, INK, (left, top), right);
    label.bounds.bottom = top + Font::TITLE.line_height();
    label
}

fn toolbar(world: &World, frame: &Frame, has_up: bool) -> View {
    let icon = |class, id: &str, glyph: &str, description: &str, left: i32| View {
        class,
        description: description.to_owned(),
        ..View::icon(id, glyph, 48, INK, Rect { left, right: left + ICON_WIDTH, ..TOOLBAR.inset(0, 8) })
    };
    let shown = frame.show(world, &frame.page.actions, &frame.subject);
    let first = WIDTH - ICON_WIDTH * (shown.len() + frame.page.menu.iter().len()) as i32;
    let mut actions = Vec::new();
    for (target, left) in targets(&shown).zip((first..).step_by(ICON_WIDTH as usize)) {
        let (item, scope) = (&target.item, frame.scope(world, &target.entry));
        let view = icon(BUTTON, &format!("action_{}", item.id), &item.icon, &scope.label(item), left);
        actions.push(interactive(view, target, &scope));
    }
    let words = &world.app.words;
    if frame.page.menu.is_some() {
        actions.push(icon(IMAGE, "", "⋮", &words.more, WIDTH - ICON_WIDTH).on_tap(Touch::App(Press::Overflow)));
    }
    let up = has_up.then(|| icon("android.widget.ImageButton", "", "←", &words.up, 8).on_tap(Touch::App(Press::Close)));
    let drawer = frame
        .page
        .drawer
        .as_ref()
        .map(|_| icon("android.widget.ImageButton", "", "☰", &words.drawer, 8).on_tap(Touch::App(Press::Drawer)));
    let up = drawer.or(up);
    let title = frame.page.title.fill(&frame.scope(world, &frame.subject));
    let title = toolbar_title(&title, if up.is_some() { 128 } else { MARGIN }, first);
    let actions = View::new("androidx.appcompat.widget.LinearLayoutCompat", "", Rect { left: first, ..TOOLBAR })
        .with_children(actions);
    View::new(GROUP, "toolbar", TOOLBAR)
        .with_background(RAISED, 0)
        .with_children(up.into_iter().chain([title, actions]))
}

fn tabs(world: &World, frame: &Frame) -> View {
    let width = WIDTH / world.app.tabs.len() as i32;
    let pages = world.app.tabs.iter().filter_map(|id| world.app.pages.get(id));
    let tabs = pages.zip(0..).map(|(page, column)| {
        let bounds = Rect { left: column * width, right: (column + 1) * width, ..TABS };
        let (title, selected) = (page.title.source(), page.id == frame.page.id);
        let ink = if selected { ACCENT } else { MUTED };
        let pill = Rect { bottom: bounds.top + 100, ..bounds }.centered(116, 60);
        let icon = View::icon("navigation_bar_item_icon_view", &page.icon, 42, ink, pill)
            .with_background(if selected { ACCENT_LIGHT } else { RAISED }, 30);
        let label = View::new(TEXT, "navigation_bar_item_label_view", Rect { top: pill.bottom, ..bounds }.inset(4, 10))
            .with_centered_text(title, Font::regular(26), ink);
        let mut tab = View::new(FRAME, &format!("tab_{}", page.id), bounds).with_children([icon, label]);
        tab.description = title.to_owned();
        // Material marks the current tab as selected and not clickable.
        tab.tap = (!selected).then(|| Touch::App(Press::Tab(page.id.clone())));
        tab.visit(&|part| part.selected = selected);
        tab
    });
    View::new(GROUP, "", TABS)
        .with_background(RAISED, 0)
        .with_children(tabs)
        .wrapped_in(&[(FRAME, "bottom_navigation")])
}

fn snackbar(message: &str, bottom: i32) -> View {
    let mut text = View::label("snackbar_text", message, Font::SMALL, WHITE, (48, 0), WIDTH - 48);
    text.move_down(bottom - 46 - text.bounds.height());
    let bounds = Rect::new(16, text.bounds.top - 30, WIDTH - 16, bottom - 16);
    let bar = View::new(LINEAR, "", bounds).with_background([46, 52, 54], 10).with_children([text]);
    View { hides_click: true, ..bar.wrapped_in(&[(FRAME, "")]).on_tap(Touch::Absorb) }
}
