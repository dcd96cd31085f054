//! Lays out the dialogs that pick a date, a time or a number, as the platform and Material expose them.

use super::color::{ACCENT, ACCENT_LIGHT, INK, SURFACE};
use super::dragging::Drag;
use super::font::Font;
use super::popups::{alert, body_area, text_button};
use super::view::{BUTTON, EDIT_TEXT, FRAME, GROUP, LINEAR, RECYCLER, TEXT};
use super::{NAVIGATION_BAR_TOP, Rect, Touch, View};
use crate::demo::app::{Kind, Style};
use crate::demo::runtime::{Draft, Frame, Press, Target, World};

const PLAIN: &str = "android.view.View";
const IMAGE_BUTTON: &str = "android.widget.ImageButton";
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub fn dialog(world: &World, frame: &Frame, target: &Target) -> View {
    let (draft, material) = (&frame.draft, target.item.style == Style::Material);
    let (title, body) = match target.item.kind {
        Kind::Date => (if material { "Select date" } else { "" }, calendar(draft, material)),
        Kind::Time => (if material { "Select time" } else { "" }, clock(draft, material)),
        _ => (target.item.label.source(), wheel(draft, target.item.range)),
    };
    let accept = text_button(1, "OK").on_tap(Touch::App(Press::Pick(target.clone(), draft.value.clone())));
    let mut buttons = vec![accept, text_button(2, &world.app.words.cancel).on_tap(Touch::App(Press::Close))];
    for (button, id) in buttons.iter_mut().zip(["confirm_button", "cancel_button"]).filter(|_| material) {
        button.id = id.to_owned();
    }
    alert("alertTitle", title, body, buttons, NAVIGATION_BAR_TOP)
}

fn drafts(value: String, page: i32) -> Touch {
    Touch::App(Press::Draft(Draft { value, page }))
}

fn cell(class: &'static str, id: &str, text: &str, chosen: bool, bounds: Rect) -> View {
    let view = View::new(class, id, bounds).with_centered_text(text, Font::SMALL, INK);
    View { selected: chosen, ..view.with_background(if chosen { ACCENT_LIGHT } else { SURFACE }, 40) }
}

/// The numbers of `2025-03-14` or `07:30`.
fn numbers<const N: usize>(value: &str) -> [i32; N] {
    let mut parts = value.split(['-', ':']).map(|part| part.parse().unwrap_or(1));
    std::array::from_fn(|_| parts.next().unwrap_or(1))
}

/// The days from an early Monday to the first of a month, which is counted from year 0.
fn days_before(month: i32) -> i32 {
    // With March as the first month, a leap day is the last of its year.
    let (year, month) = ((month - 2).div_euclid(12), (month - 2).rem_euclid(12));
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + 2
}

fn calendar(draft: &Draft, material: bool) -> View {
    let [year, month, day] = numbers(&draft.value);
    let chosen = year * 12 + month - 1;
    let shown = chosen + draft.page;
    let name = |month: i32| MONTHS[month.rem_euclid(12) as usize];
    let area = body_area(720);
    let grid = Rect { top: 200, ..area };
    let width = grid.width() / 7;
    let days = (1..=days_before(shown + 1) - days_before(shown)).map(|number| {
        let slot = days_before(shown).rem_euclid(7) + number - 1;
        let (left, top) = (grid.left + slot % 7 * width, grid.top + slot / 7 * 84);
        let bounds = Rect::new(left, top, left + width, top + 84);
        let view = cell(
            if material { TEXT } else { PLAIN },
            "",
            &number.to_string(),
            (shown, number) == (chosen, day),
            bounds,
        );
        let description = match material {
            true => format!("{} {number}", name(shown)),
            false => format!("{number:02} {} {}", name(shown), shown / 12),
        };
        let value = format!("{}-{:02}-{number:02}", shown / 12, shown % 12 + 1);
        View { description, hides_click: material, ..view.on_tap(drafts(value, 0)) }
    });
    let turned = |by: i32| Some(Press::Draft(Draft { page: draft.page + by, ..draft.clone() }));
    let arrow = |id: &str, description: &str, by: i32| {
        let left = if by < 0 { area.left } else { area.right - 96 };
        let icon = View::icon(id, if by < 0 { "←" } else { "→" }, 40, INK, Rect::new(left, 100, left + 96, 196));
        View { class: IMAGE_BUTTON, description: description.to_owned(), tap: turned(by).map(Touch::App), ..icon }
    };
    let months = |class, id: &str, month: View| View {
        drag: Some(Drag::Slides([turned(-1), turned(1)])),
        says_it_scrolls: true,
        ..View::new(class, id, grid).with_children([month])
    };
    let heading = |id: &str| {
        let text = format!("{} {day}", &name(chosen)[..3]);
        View::new(TEXT, id, Rect { bottom: 96, ..area }).with_centered_text(&text, Font::TITLE, ACCENT)
    };
    if material {
        let toggle =
            View::new(BUTTON, "month_navigation_fragment_toggle", Rect { top: 100, bottom: 196, ..area }.inset(120, 0));
        let toggle = toggle.with_centered_text(&format!("{} {}", name(shown), shown / 12), Font::STRONG, INK);
        let month = View::new("android.widget.GridView", "month_grid", grid).with_children(days);
        let frame = View::new(FRAME, "mtrl_calendar_frame", Rect { top: 100, ..area }).with_children([
            toggle.on_tap(Touch::Absorb),
            arrow("month_navigation_previous", "Change to previous month", -1),
            arrow("month_navigation_next", "Change to next month", 1),
            months(RECYCLER, "mtrl_calendar_months", month),
        ]);
        let header = heading("mtrl_picker_header_selection_text").wrapped_in(&[(LINEAR, "mtrl_picker_header")]);
        return View::new(LINEAR, "", area).with_children([header, frame]);
    }
    let month = View::new(PLAIN, "android:id/month_view", grid).with_children(days);
    View::new("android.widget.DatePicker", "android:id/datePicker", area).with_children([
        heading("android:id/date_picker_header_date").on_tap(Touch::Absorb),
        months("com.android.internal.widget.ViewPager", "android:id/day_picker_view_pager", month),
        arrow("android:id/prev", "Previous month", -1),
        arrow("android:id/next", "Next month", 1),
    ])
}

/// A clock of 24 hours. A tap on an hour turns it to minutes.
fn clock(draft: &Draft, material: bool) -> View {
    let [hour, minute] = numbers(&draft.value);
    let area = body_area(720);
    let face = Rect { top: 140, ..area }.centered(560, 560);
    let time = |hour: i32, minute: i32| format!("{hour:02}:{minute:02}");
    let marks = (0..if draft.page == 0 { 24 } else { 12 }).map(|mark: i32| {
        let (angle, radius) = (f64::from(mark % 12 * 30).to_radians(), if mark < 12 { 240.0 } else { 150.0 });
        let (x, y) = ((angle.sin() * radius) as i32, (-angle.cos() * radius) as i32);
        let centre = face.centered(72, 72);
        let bounds = Rect::new(centre.left + x, centre.top + y, centre.right + x, centre.bottom + y);
        let (number, value) =
            if draft.page == 0 { (mark, time(mark, minute)) } else { (mark * 5, time(hour, mark * 5)) };
        let class = if material { TEXT } else { "android.widget.RadialTimePickerView$RadialPickerTouchHelper" };
        let view = cell(class, "", &number.to_string(), value == draft.value, bounds).on_tap(drafts(value, 1));
        match material {
            true => {
                View { description: format!("{number} {}", ["hours", "minutes"][usize::from(draft.page != 0)]), ..view }
            }
            // The platform draws its numbers itself, and only describes them.
            false => {
                let drawn = View::icon("", &view.text, 28, INK, bounds).drawing;
                View { description: view.text.clone(), text: String::new(), hides_click: true, drawing: drawn, ..view }
            }
        }
    });
    let ids = match material {
        true => ["material_hour_tv", "material_minute_tv", "material_clock_face", "material_timepicker_view"],
        false => ["android:id/hours", "android:id/minutes", "android:id/radial_picker", "android:id/timePicker"],
    };
    let header = |page: i32, number: i32| {
        let left = area.centered(280, 0).left + page * 150;
        let view = cell(TEXT, ids[page as usize], &format!("{number:02}"), false, Rect::new(left, 10, left + 130, 120));
        view.on_tap(drafts(draft.value.clone(), page))
    };
    let parts = [header(0, hour), header(1, minute), View::new(PLAIN, ids[2], face).with_children(marks)];
    View::new(if material { GROUP } else { "android.widget.TimePicker" }, ids[3], area).with_children(parts)
}

fn wheel(draft: &Draft, [low, high]: [i32; 2]) -> View {
    let (area, now) = (body_area(360), draft.value.parse().unwrap_or(low));
    let bounds = area.centered(160, 360);
    let row = |by: i32| Rect { top: 120 + by * 120, bottom: 240 + by * 120, ..bounds };
    let step = |by: i32| Some(now + by).filter(|number| (low..=high).contains(number)).map(|number| number.to_string());
    let turn = |by: i32| step(by).map(|value| Press::Draft(Draft { value, page: 0 }));
    let button = |by: i32| Some(View { tap: turn(by).map(Touch::App), ..cell(BUTTON, "", &step(by)?, false, row(by)) });
    let field = cell(EDIT_TEXT, "android:id/numberpicker_input", &draft.value, true, row(0)).on_tap(Touch::Absorb);
    let parts = [button(-1), Some(View { selected: false, ..field }), button(1)];
    let wheel =
        View::new("android.widget.NumberPicker", "number_picker", bounds).with_children(parts.into_iter().flatten());
    View::new(FRAME, "", area).with_children([View {
        drag: Some(Drag::Wheel([turn(-1), turn(1)])),
        says_it_scrolls: true,
        ..wheel
    }])
}

#[cfg(test)]
mod tests {
    use super::days_before;

    #[test]
    fn months_have_their_days_and_start_on_their_weekdays() {
        let february = |year: i32| days_before(year * 12 + 2) - days_before(year * 12 + 1);
        assert_eq!([2024, 2025, 2100].map(february), [29, 28, 28]);
        // A Saturday.
        assert_eq!(days_before(2025 * 12 + 2) % 7, 5);
    }
}
