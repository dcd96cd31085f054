//! Writes windows as `uiautomator dump` and its agent do.

use std::io::Cursor;

use image::ImageFormat;
use image::imageops::FilterType;

use super::{DISPLAY, HEIGHT, Rect, View, WIDTH, Window, toolkit};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Stock,
    Agent,
}

#[derive(Clone, Copy)]
struct Style<'a> {
    package: &'a str,
    dialect: Dialect,
    landscape: bool,
}

pub fn hierarchy(windows: &[&Window], dialect: Dialect, landscape: bool) -> String {
    let rotation = u8::from(landscape);
    let mut xml =
        format!("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"{rotation}\">");
    for window in windows {
        let style = Style { package: &window.package, dialect, landscape };
        write_node(&mut xml, &toolkit::expose(window.toolkit, window.root.clone()), 0, style, DISPLAY);
    }
    xml + "</hierarchy>"
}

/// Stretches a screenshot as [`hierarchy`] does its bounds.
pub fn in_landscape(png: &[u8]) -> Result<Vec<u8>, String> {
    let mut stretched = Cursor::new(Vec::new());
    let picture = image::load_from_memory(png).map_err(|error| error.to_string())?;
    let picture = picture.resize_exact(HEIGHT as u32, WIDTH as u32, FilterType::Nearest);
    picture.write_to(&mut stretched, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(stretched.into_inner())
}

fn write_node(xml: &mut String, view: &View, index: usize, style: Style, clip: Rect) {
    let Style { package, dialect, landscape } = style;
    let Some(bounds) = view.bounds.within(clip) else { return };
    let id =
        if view.id.is_empty() || view.id.contains(':') { view.id.clone() } else { format!("{package}:id/{}", view.id) };
    let clickable = view.tap.is_some() && !view.hides_click;
    let has_range = view.progress.is_some() || view.class.ends_with("ProgressBar");
    let progress = format!("{}.0", view.progress.as_deref().unwrap_or("0"));
    if dialect == Dialect::Agent {
        xml.push_str("\r\n  ");
    }
    xml.push_str(&format!("<node index=\"{index}\""));
    let texts = [
        ("text", if has_range && dialect == Dialect::Agent { &progress } else { view.text.as_str() }),
        ("resource-id", &id),
        ("class", view.class),
        ("package", package),
        ("content-desc", &view.description),
    ];
    for (name, value) in texts {
        xml.push_str(&format!(" {name}=\"{}\"", escape(value, dialect)));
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
    if dialect == Dialect::Agent {
        xml.push_str(" visible-to-user=\"true\" display-id=\"0\"");
    }
    let stretch = |x, y| if landscape { (x * HEIGHT / WIDTH, y * WIDTH / HEIGHT) } else { (x, y) };
    let ((left, top), (right, bottom)) = (stretch(bounds.left, bounds.top), stretch(bounds.right, bounds.bottom));
    xml.push_str(&format!(" bounds=\"[{left},{top}][{right},{bottom}]\" hint=\"{}\"", escape(&view.hint, dialect)));
    let mut children = view.children.iter().filter(|child| child.bounds.within(bounds).is_some()).peekable();
    if children.peek().is_none() {
        return xml.push_str(" />");
    }
    xml.push('>');
    for (index, child) in children.enumerate() {
        write_node(xml, child, index, style, bounds);
    }
    xml.push_str("</node>");
}

fn escape(text: &str, dialect: Dialect) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\u{10000}'.. if dialect == Dialect::Agent => escaped.push_str(".."),
            '\n' | '\t' | '\u{10000}'.. => escaped.push_str(&format!("&#{};", u32::from(character))),
            _ if character.is_control() => escaped.push('.'),
            _ => escaped.push(character),
        }
    }
    escaped
}
