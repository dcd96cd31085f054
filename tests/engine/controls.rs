//! Sliders, dropdowns, pickers and pagers, in the shapes that toolkits dump them in.

use epiweave::screen::{Kind, Role, Screen, xml};

/// A window at this place, with these nodes in it.
fn window(bounds: &str, body: &str) -> Screen {
    let dump = format!(r#"<hierarchy><node class="FrameLayout" bounds="{bounds}">{body}</node></hierarchy>"#);
    Screen::from_tree(&xml::parse(dump.as_bytes()).unwrap())
}

fn page(body: &str) -> Screen {
    window("[0,0][1000,2000]", body)
}

fn node(class: &str, attributes: &str, [left, top, right, bottom]: [i32; 4], inside: &str) -> String {
    format!(r#"<node class="{class}" {attributes} bounds="[{left},{top}][{right},{bottom}]">{inside}</node>"#)
}

fn text(text: &str, bounds: [i32; 4]) -> String {
    node("TextView", &format!(r#"text="{text}""#), bounds, "")
}

fn read(screen: &Screen) -> Vec<(&str, &str)> {
    screen.widgets.iter().map(|it| (it.label.as_str(), it.detail.as_str())).collect()
}

#[test]
fn a_slider_is_named_apart_from_its_value() {
    let bar = |attributes: &str, inside: &str| node("android.widget.SeekBar", attributes, [100, 600, 800, 680], inside);
    let above = |caption: &str| text(caption, [40, 540, 500, 590]);
    let thumb = node("android.widget.SeekBar", r#"content-desc="Volume,Value, 30""#, [300, 600, 380, 680], "");
    for (body, value) in [
        (above("Volume") + &bar("", ""), ""),
        (above("Volume") + &bar(r#"text="30.0""#, ""), "30.0"),
        (above("Volume: 30%") + &bar("", ""), "30%"),
        (above("Volume") + &text("30 dB", [800, 540, 960, 590]) + &bar(r#"content-desc="38%""#, ""), "30 dB"),
        (above("Volume") + &bar("", "") + &text("30", [820, 610, 960, 670]), "30"),
        (bar(r#"content-desc="Volume""#, &thumb), "30"),
    ] {
        let screen = page(&body);
        assert_eq!(read(&screen), [("Volume", value)], "{body}");
        assert_eq!(screen.widgets[0].key, "slider::volume");
    }
    let playing = bar(r#"text="42.0""#, "") + &text("0:42", [100, 690, 200, 730]);
    assert_eq!(page(&playing).widgets[0].detail, "");
    let ends = above("Volume") + &text("0", [20, 610, 80, 670]) + &bar("", "") + &text("100", [820, 610, 960, 670]);
    assert_eq!(read(&page(&ends)), [("0", ""), ("Volume", ""), ("100", "")]);
}

#[test]
fn the_stars_in_a_row_are_no_slider() {
    let inside =
        text("Corner Cafe", [40, 420, 600, 470]) + &node("android.widget.RatingBar", "", [40, 480, 300, 530], "");
    assert!(!page(&node("LinearLayout", r#"clickable="true""#, [0, 400, 1000, 550], &inside)).has(Role::Slider));
}

#[test]
fn a_dropdown_keeps_its_key_when_its_value_changes() {
    let area = [40, 600, 960, 700];
    let shapes = |value: &str| {
        let spinner = node("android.widget.Spinner", r#"clickable="true" scrollable="true""#, area, &text(value, area));
        let exposed = format!(r#"clickable="true" text="{value}" hint="Theme""#);
        let parts = text("Theme", [60, 600, 300, 630]) + &node("android.widget.Spinner", "", area, "");
        [
            text("Theme", [40, 540, 500, 590]) + &spinner,
            node("android.widget.Spinner", &exposed, area, ""),
            node("android.widget.EditText", &format!(r#"clickable="true" text="{value}""#), area, &parts),
        ]
        .map(|body| page(&body))
    };
    for (light, dark) in shapes("Light").iter().zip(shapes("Dark")) {
        assert_eq!((read(light), light.widgets[0].kind), (vec![("Theme", "Light")], Kind::Dropdown));
        assert_eq!(light.widgets[0].key, dark.widgets[0].key);
    }
}

fn month(days: i32) -> String {
    let day = |day: i32| {
        let (left, top) = (120 + (day + 2) % 7 * 110, 700 + (day + 2) / 7 * 110);
        let attributes = format!(r#"clickable="true" selected="{}" text="2024年2月{day}日""#, day == 12);
        node("View", &attributes, [left, top, left + 110, top + 110], "")
    };
    let button = |attributes: &str, top| {
        node("Button", &format!(r#"clickable="true" {attributes}"#), [700, top, 880, top + 90], "")
    };
    button(r#"content-desc="Next month""#, 560)
        + &String::from_iter((1..=days).map(day))
        + &button(r#"text="OK""#, 1400)
}

#[test]
fn a_calendar_with_no_ids_is_a_choice_among_three_days() {
    let screen = window("[100,500][900,1500]", &month(29));
    let of_kind =
        |kind| Vec::from_iter(screen.widgets.iter().filter(|it| it.kind == kind).map(|it| (&it.label[..], it.on)));
    assert_eq!(of_kind(Kind::Dial), [("2024年2月1日", false), ("2024年2月12日", true), ("2024年2月29日", false)]);
    assert_eq!((of_kind(Kind::Plain), screen.tab.as_str()), (vec![("OK", false)], ""));
}

#[test]
fn a_page_that_shows_a_month_is_no_picker() {
    assert!(page(&month(29)).widgets.iter().all(|widget| widget.kind == Kind::Plain));
}

#[test]
fn the_way_that_a_list_scrolls_is_told_by_its_rows() {
    let list = |rows: [[i32; 4]; 2]| {
        let rows = rows.map(|row| node("View", r#"clickable="true""#, row, &text("Fern", row))).concat();
        page(&node("View", r#"scrollable="true""#, [0, 400, 1000, 800], &rows))
    };
    let sideways = list([[0, 400, 600, 800], [600, 400, 1000, 800]]);
    assert_eq!((sideways.widgets[0].kind, sideways.main_list(), sideways.pager_of(2)), (Kind::Strip, None, Some(0)));
    assert_eq!(list([[0, 400, 1000, 600], [0, 600, 1000, 800]]).main_list(), Some(0));
}
