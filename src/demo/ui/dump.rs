//! Writes a window as `uiautomator dump` does.

use super::{DISPLAY, Rect, View, Window, toolkit};

pub fn hierarchy(window: &Window) -> String {
    let mut xml = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">".to_owned();
    write_node(&mut xml, &toolkit::expose(window.toolkit, window.root.clone()), 0, &window.package, DISPLAY);
    xml + "</hierarchy>"
}

fn write_node(xml: &mut String, view: &View, index: usize, package: &str, clip: Rect) {
    let Some(bounds) = view.bounds.within(clip) else { return };
    let id =
        if view.id.is_empty() || view.id.contains(':') { view.id.clone() } else { format!("{package}:id/{}", view.id) };
    let clickable = view.tap.is_some() && !view.hides_click;
    xml.push_str(&format!("<node index=\"{index}\""));
    let texts = [
        ("text", view.text.as_str()),
        ("resource-id", &id),
        ("class", view.class),
        ("package", package),
        ("content-desc", &view.description),
    ];
    for (name, value) in texts {
        xml.push_str(&format!(" {name}=\"{}\"", escape(value)));
    }
    let flags = [
        ("checkable", view.checked.is_some()),
        ("checked", view.checked == Some(true)),
        ("clickable", clickable),
        ("enabled", !view.disabled),
        ("focusable", clickable || view.is_scrollable()),
        ("focused", view.focused),
        ("scrollable", view.is_scrollable()),
        ("long-clickable", view.long_press.is_some()),
        ("password", view.password),
        ("selected", view.selected),
    ];
    for (name, value) in flags {
        xml.extend([" ", name, if value { "=\"true\"" } else { "=\"false\"" }]);
    }
    let Rect { left, top, right, bottom } = bounds;
    xml.push_str(&format!(" bounds=\"[{left},{top}][{right},{bottom}]\" hint=\"{}\"", escape(&view.hint)));
    let mut children = view.children.iter().filter(|child| child.bounds.within(bounds).is_some()).peekable();
    if children.peek().is_none() {
        return xml.push_str(" />");
    }
    xml.push('>');
    for (index, child) in children.enumerate() {
        write_node(xml, child, index, package, bounds);
    }
    xml.push_str("</node>");
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\n' | '\t' | '\u{10000}'.. => escaped.push_str(&format!("&#{};", u32::from(character))),
            _ if character.is_control() => escaped.push('.'),
            _ => escaped.push(character),
        }
    }
    escaped
}
