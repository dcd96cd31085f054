use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use super::error::{Error, Exit, Outcome};
use super::output;
use crate::screen::{Node, Role, Screen, Widget, xml};

pub fn run(path: &Path, as_json: bool) -> Outcome {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(xml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Error::usage(format!("cannot read {}: {error}. Name a file that `uiautomator dump` wrote.", path.display()))
    })?;
    let tree = xml::parse(&bytes).map_err(|error| {
        Error::usage(format!(
            "cannot read {}: {error}. Dump the screen again with `adb exec-out uiautomator dump /dev/tty`.",
            path.display()
        ))
    })?;
    let screen = Screen::from_tree(&tree);
    let count = |flag: fn(&Node) -> bool| tree.nodes.iter().filter(|node| flag(node)).count();
    let (clickable, checkable, scrollable) =
        (count(|it| it.clickable), count(|it| it.checkable), count(|it| it.scrollable));
    let widgets: Vec<&Widget> = screen.widgets.iter().filter(|widget| widget.role.is_interactive()).collect();
    if as_json {
        let widget = |it: &&Widget| json!({"label": it.label, "role": it.role, "bounds": it.bounds, "id": it.id, "value": value(it), "enabled": !it.disabled});
        output::json(&json!({
            "nodes": tree.nodes.len(), "clickable": clickable, "checkable": checkable, "scrollable": scrollable,
            "editable": count(|it| it.editable), "title": screen.title, "widgets": widgets.iter().map(widget).collect::<Value>(),
        }))?;
        return Ok(Exit::Clean);
    }
    let mut lines = vec![format!(
        "{} nodes: {clickable} clickable, {checkable} checkable, {scrollable} scrollable",
        tree.nodes.len()
    )];
    lines.extend((!screen.title.is_empty()).then(|| format!("Title: {}", screen.title)));
    lines.extend(widgets.into_iter().map(|widget| {
        let bounds =
            format!("[{},{}][{},{}]", widget.bounds.left, widget.bounds.top, widget.bounds.right, widget.bounds.bottom);
        let value = value(widget).map(|value| format!(" = {value}")).unwrap_or_default();
        let disabled = if widget.disabled { " (disabled)" } else { "" };
        format!("{:<7} {bounds:<22} {}{value}{disabled}", widget.role.name(), widget.label).trim_end().to_owned()
    }));
    output::text(&lines.join("\n")).map(|()| Exit::Clean)
}

fn value(widget: &Widget) -> Option<&str> {
    match widget.role {
        Role::Switch | Role::Radio | Role::Tab => Some(if widget.on { "on" } else { "off" }),
        Role::Input if !widget.password => Some(widget.detail.as_str()).filter(|text| !text.is_empty()),
        _ => None,
    }
}
