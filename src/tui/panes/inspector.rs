//! The view tree of the screen on show, as the device reported it.

use ratatui::layout::Rect;

use crate::screen::Node;
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

pub fn chosen<'a>(canvas: &Canvas<'a>) -> Option<&'a Node> {
    let Subject::Node(index) = canvas.nav.subject(canvas.model, Pane::Inspector)? else { return None };
    canvas.model.attachments.nodes().get(index)
}

/// `Switch #autoplay "Autoplay"`.
pub fn name(node: &Node) -> Line {
    let usable = node.clickable || node.long_clickable || node.checkable || node.scrollable || node.editable;
    let text = [&node.text, &node.description].into_iter().find(|text| !text.is_empty() && !node.password);
    line(node.short_class(), if usable { Tone::Accent } else { Tone::Faint })
        .put_if(!node.id.is_empty(), format!(" #{}", node.short_id()), Tone::Cause)
        .put(text.map(|text| format!(" \"{text}\"")).unwrap_or_default(), Tone::Plain)
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (nodes, tree) = (model.attachments.nodes(), model.attachments.tree());
    let place = tree.map(|(state, _)| format!(" · {}", model.knowledge().place_name(state)));
    let heading = title("View tree", nodes.len()).put(place.unwrap_or_default(), Tone::Plain);
    let border = canvas.frame(Pane::Inspector, area, heading);
    // Real trees are deep, so the levels far above the chosen view give their room up.
    let skipped = chosen(canvas).map_or(0, |node| node.depth.saturating_sub(border.width() / 3));
    let promise = tree.and_then(|(_, tree)| tree.err()).map_or("This screen has no views.", String::as_str);
    canvas.list(Pane::Inspector, border, promise, |subject, width| {
        let Subject::Node(index) = subject else { return Vec::new() };
        let indent = nodes[index].depth.saturating_sub(skipped).min(width / 2);
        vec![line("┊".repeat(indent), Tone::Faint).then(&name(&nodes[index])).cut(width)]
    });
}
