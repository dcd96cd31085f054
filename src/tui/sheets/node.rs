//! One view of the inspected tree: its attributes, and the widget that it became.

use super::Sheet;
use crate::tui::model::Model;
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub fn write(sheet: &mut Sheet, model: &Model, index: usize) {
    let Some((node, (state, _))) = model.attachments.nodes().get(index).zip(model.attachments.tree()) else { return };
    sheet.title = line(node.short_class(), Tone::Strong).put(format!(" · view {index} of {state}"), Tone::Faint);
    let bounds = format!("[{},{}][{},{}]", node.bounds.left, node.bounds.top, node.bounds.right, node.bounds.bottom);
    let text = if node.password && !node.text.is_empty() { "••••" } else { &node.text };
    let fields: [(&str, &str); 7] = [
        ("Class", &node.class),
        ("Id", &node.id),
        ("Text", text),
        ("Describes", &node.description),
        ("Hint", &node.hint),
        ("Bounds", &bounds),
        ("Package", &node.package),
    ];
    fields
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .for_each(|(name, text)| sheet.field(name, line(text, Tone::Plain)));
    let flags = [
        (node.clickable, "clickable"),
        (node.long_clickable, "long-clickable"),
        (node.checkable, "checkable"),
        (node.checked, "checked"),
        (node.scrollable, "scrollable"),
        (node.editable, "editable"),
        (node.selected, "selected"),
        (node.focused, "focused"),
        (node.password, "password"),
        (node.disabled, "disabled"),
        (node.hidden, "hidden"),
    ];
    sheet.flow(
        line("Is", Tone::Faint).fit(10),
        flags.into_iter().filter(|(set, _)| *set).map(|(_, name)| line(name, Tone::Accent)),
    );
    for widget in &model.knowledge().screen(state).widgets {
        let name = if widget.node == index { "Widget" } else { "Labels" };
        if widget.node == index || widget.label_node == Some(index) {
            sheet.field(name, line(format!("{} \"{}\"", widget.role.name(), widget.label), Tone::Cause));
        }
    }
}
