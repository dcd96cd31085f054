//! Calendars, clock faces and wheels.
//!
//! A picker has more values than any budget. So a few cells of one dial stand for them all, as the options of a choice,
//! and the rest of it is marked to be left alone.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Layout;
use super::{Kind, Node, Role, Widget};

/// The cells of a dial, as indices of widgets, each with the name that it has whatever the dial shows.
type Cells = Vec<(usize, String)>;

fn is_picker(node: &Node) -> bool {
    ["DatePicker", "TimePicker", "NumberPicker", "CalendarView"].iter().any(|class| node.class.ends_with(class))
        || ["mtrl_calendar_frame", "mtrl_picker_header", "material_timepicker_view"].contains(&node.short_id())
}

pub fn mark(layout: &Layout, widgets: &mut [Widget]) {
    let mut framed = vec![false; layout.nodes.len()];
    for index in layout.shown() {
        framed[index] = is_picker(&layout.nodes[index]) || layout.parents[index].is_some_and(|parent| framed[parent]);
    }
    let mut numbered: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    for (index, widget) in widgets.iter().enumerate().filter(|(_, it)| layout.overlay || framed[it.node]) {
        // The chosen cell makes those on its line look like tabs.
        if matches!(widget.role, Role::Button | Role::Switch | Role::Radio | Role::Tab)
            && widget.label.contains(char::is_numeric)
        {
            numbered.entry(layout.parents[widget.node]).or_default().push(index);
        }
    }
    // With no layouts in the dump, a header is among the cells' siblings.
    for cells in numbered.values_mut() {
        let mut heights: Vec<i32> = cells.iter().map(|cell| widgets[*cell].bounds.height()).collect();
        heights.sort_unstable();
        let usual = heights[heights.len() / 2];
        cells.retain(|cell| (widgets[*cell].bounds.height() - usual).abs() * 8 <= usual);
    }
    let month = numbered.values().find(|cells| is_month(widgets, cells));
    let face = numbered.values().find(|cells| is_clock_face(widgets, cells));
    let last_cell = month.or(face).and_then(|cells| cells.last().copied());
    // Compose names no frame, so its picker is the whole dialog up to the buttons that answer it.
    let unframed = last_cell.filter(|cell| !framed[widgets[*cell].node]);
    let last_buttons = (0..widgets.len()).rev().filter(|index| widgets[*index].role == Role::Button).nth(1);
    let unframed_end = unframed.map(|cell| last_buttons.unwrap_or(0).max(cell + 1));
    for (index, widget) in widgets.iter_mut().enumerate() {
        let in_wheel = wheel_of(layout, widget).is_some();
        let answers = widget.id.starts_with("button") || (widget.role == Role::Input && !in_wheel);
        let is_part = framed[widget.node] || unframed_end.is_some_and(|end| index < end);
        if (is_part && !answers) || widget.id == "material_timepicker_mode_button" {
            widget.kind = Kind::PickerPart;
            widget.in_list &= !layout.overlay;
            if widget.role == Role::Tab {
                (widget.role, widget.on) = (Role::Button, false);
            }
        }
        if in_wheel && widget.role == Role::Input {
            (widget.role, widget.focused, widget.on) = (Role::Radio, false, true);
            (widget.label, widget.detail) = (super::extract::line(&layout.nodes[widget.node].text), String::new());
        }
    }
    match (month, face) {
        (Some(days), _) => mark_month(layout, widgets, days),
        (_, Some(face)) => mark_clock(layout, widgets, face),
        _ => mark_wheel(layout, widgets),
    }
}

fn is_month(widgets: &[Widget], cells: &[usize]) -> bool {
    let columns: BTreeSet<i32> = cells.iter().map(|cell| widgets[*cell].bounds.centre().x / 4).collect();
    (28..=31).contains(&cells.len()) && columns.len() == 7
}

/// Twelve numbers in a ring, or two such rings. A face of minutes may show one more.
fn is_clock_face(widgets: &[Widget], cells: &[usize]) -> bool {
    if ![12, 13, 24].contains(&cells.len()) {
        return false;
    }
    let points =
        || cells.iter().map(|cell| widgets[*cell].bounds.centre()).map(|it| (f64::from(it.x), f64::from(it.y)));
    let count = cells.len() as f64;
    let (x, y) = points().fold((0.0, 0.0), |sum, it| (sum.0 + it.0 / count, sum.1 + it.1 / count));
    let radii = || points().map(|it| (it.0 - x).hypot(it.1 - y));
    let outer = radii().fold(0.0, f64::max);
    radii().all(|radius| radius > outer * 0.45) && radii().filter(|radius| *radius > outer * 0.8).count() >= 12
}

fn number(widget: &Widget) -> Option<u32> {
    widget.label.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?.parse().ok()
}

fn is_chosen(layout: &Layout, widget: &Widget) -> bool {
    layout.nodes[widget.node].checked || layout.nodes[widget.node].selected
}

/// Makes options of the cells. Those to try are the chosen one and the `stops`.
fn make_dial(widgets: &mut [Widget], cells: Cells, stops: [Option<usize>; 2]) {
    for (index, name) in cells {
        let cell = &mut widgets[index];
        (cell.role, cell.key, cell.long_press) = (Role::Radio, format!("radio:dial:{name}"), false);
        cell.kind = if cell.on || stops.contains(&Some(index)) { Kind::Dial } else { Kind::PickerPart };
    }
}

/// The first day and the last are one past and one to come, on all but two days of a month.
fn mark_month(layout: &Layout, widgets: &mut [Widget], days: &[usize]) {
    days.iter().for_each(|day| widgets[*day].on = is_chosen(layout, &widgets[*day]));
    let mut open = days.iter().copied().filter(|day| !widgets[*day].disabled);
    let stops = [open.next(), open.next_back()];
    make_dial(
        widgets,
        days.iter().zip(1..).map(|(day, number): (_, u8)| (*day, format!("day {number}"))).collect(),
        stops,
    );
}

/// The dial is the hour. A tap on one turns the face to minutes, and then only the header shows it.
fn mark_clock(layout: &Layout, widgets: &mut [Widget], face: &[usize]) {
    let is_header = |index: &usize| {
        let widget = &widgets[*index];
        widget.role.is_interactive() && [&widget.label, &widget.detail].iter().any(|text| text.parse::<u8>().is_ok())
    };
    let header = (0..face[0]).filter(is_header).find_map(|index| Some((index, number(&widgets[index])?)));
    let mut cells: Vec<(u32, usize)> = face.iter().filter_map(|cell| Some((number(&widgets[*cell])?, *cell))).collect();
    cells.sort_unstable();
    if cells.last().is_some_and(|(highest, _)| *highest > 24) {
        header.iter().for_each(|(index, _)| widgets[*index].on = true);
        return make_dial(
            widgets,
            header.iter().map(|(index, hour)| (*index, format!("{hour} o'clock"))).collect(),
            [None; 2],
        );
    }
    for (hour, cell) in &cells {
        widgets[*cell].on = header.map_or(is_chosen(layout, &widgets[*cell]), |(_, shown)| shown == *hour);
    }
    // On a face of twelve hours, 12 comes before 1.
    let mut open = cells.iter().filter(|(hour, cell)| *hour != 12 && !widgets[*cell].disabled).map(|it| it.1);
    let stops = [open.next(), open.next_back()];
    make_dial(widgets, cells.iter().map(|(hour, cell)| (*cell, format!("{hour} o'clock"))).collect(), stops);
}

fn wheel_of(layout: &Layout, widget: &Widget) -> Option<usize> {
    layout.parents[widget.node].filter(|parent| layout.nodes[*parent].class.ends_with("NumberPicker"))
}

/// A wheel shows its value between two buttons, which bear the values next to it. The first wheel is the dial.
fn mark_wheel(layout: &Layout, widgets: &mut [Widget]) {
    let Some(wheel) = widgets.iter().find_map(|widget| wheel_of(layout, widget)) else { return };
    let on_it = (0..widgets.len()).filter(|index| wheel_of(layout, &widgets[*index]) == Some(wheel));
    let cells: Cells = on_it.map(|index| (index, widgets[index].label.to_lowercase())).collect();
    let stops = [cells.first(), cells.last()].map(|cell| cell.map(|it| it.0));
    make_dial(widgets, cells, stops);
}
