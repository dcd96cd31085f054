//! A screen's widgets as lines of text, in reading order.

use std::collections::BTreeMap;

use super::text::{Line, at_most, line};
use super::theme::Tone;
use crate::screen::selector::Diff;
use crate::screen::{Role, Screen, Widget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Target,
    Added,
    Removed,
    Changed,
}

impl Mark {
    pub fn sign(self) -> (&'static str, Tone) {
        match self {
            Self::Target => ("▸", Tone::Attention),
            Self::Added => ("+", Tone::Good),
            Self::Removed => ("-", Tone::Bad),
            Self::Changed => ("~", Tone::Attention),
        }
    }
}

/// By index of widget.
pub type Marks = BTreeMap<usize, Mark>;

pub struct Wireframe {
    pub lines: Vec<Line>,
    /// The last line of the first row that has a mark.
    pub marked_line: Option<usize>,
    pub spots: Vec<Spot>,
}

/// Where a widget is drawn.
pub struct Spot {
    pub widget: usize,
    pub line: usize,
    pub column: usize,
    pub width: usize,
}

/// The widgets that take a tap, in reading order.
pub fn targets(screen: &Screen) -> Vec<usize> {
    rows(screen).into_iter().flatten().filter(|index| screen.widgets[*index].role.is_interactive()).collect()
}

/// One row's lines, and its widgets' places in them.
fn render_row(screen: &Screen, row: &[usize], marks: &Marks, width: usize) -> (Vec<Line>, Vec<Spot>) {
    if let [widget] = *row {
        let lines = marked(marks.get(&widget), alone(screen, &screen.widgets[widget], width.saturating_sub(2)));
        let spots = (0..lines.len()).map(|line| Spot { widget, line, column: 0, width }).collect();
        return (lines, spots);
    }
    let item =
        |index: &usize| Some((*index, marked(marks.get(index), vec![inline(screen, &screen.widgets[*index])]).pop()?));
    let items: Vec<(usize, Line)> = row.iter().filter_map(item).collect();
    let (mut lines, mut spots): (Vec<Line>, _) = (Vec::new(), Vec::new());
    for run in items.chunk_by(|a, b| a.1 == b.1) {
        let text = run[0].1.clone().put_if(run.len() > 1, format!("×{}", run.len()), Tone::Faint).cut(width);
        let start = lines.pop_if(|last| last.width() + text.width() <= width).unwrap_or_default();
        spots.push(Spot { widget: run[0].0, line: lines.len(), column: start.width(), width: text.width() });
        lines.push(start.then(&text));
    }
    (lines, spots)
}

pub fn render(screen: &Screen, marks: &Marks, width: usize) -> Wireframe {
    let mut wireframe = Wireframe { lines: Vec::new(), marked_line: None, spots: Vec::new() };
    let mut after_bar = false;
    let (mut previous, mut repeats) = (Vec::new(), 0);
    for row in rows(screen) {
        let in_bar = row.iter().any(|index| screen.widgets[*index].in_bar);
        if std::mem::replace(&mut after_bar, in_bar) && !in_bar {
            wireframe.lines.push(line("─".repeat(width), Tone::Faint));
            previous.clear();
        }
        let (lines, spots) = render_row(screen, &row, marks, width);
        if lines == previous {
            // A calendar's cells, say, would otherwise fill the pane.
            repeats += 1;
            wireframe.lines.truncate(wireframe.lines.len() - usize::from(repeats > 1));
            wireframe.lines.push(line(format!("   {repeats} more like it"), Tone::Faint).cut(width));
        } else {
            let above = wireframe.lines.len();
            wireframe.spots.extend(spots.into_iter().map(|spot| Spot { line: above + spot.line, ..spot }));
            wireframe.lines.extend_from_slice(&lines);
            (previous, repeats) = (lines, 0);
        }
        if row.iter().any(|index| marks.contains_key(index)) {
            wireframe.marked_line.get_or_insert(wireframe.lines.len().saturating_sub(1));
        }
    }
    wireframe
}

/// The first few differences between two screens, in one line.
pub fn differences(before: &Screen, after: &Screen) -> Line {
    let diff = Diff::between(before, after);
    let changed = diff.changed.iter().map(|(_, index)| (Mark::Changed, &after.widgets[*index]));
    let added = diff.added.iter().map(|index| (Mark::Added, &after.widgets[*index]));
    let removed = diff.removed.iter().map(|index| (Mark::Removed, &before.widgets[*index]));
    let named = changed.chain(added).chain(removed).filter(|(_, widget)| !widget.label.is_empty()).take(6);
    let text = named.fold(Line::default(), |text, (mark, widget)| {
        let (sign, tone) = mark.sign();
        text.put(sign, tone).then(&line(&widget.label, Tone::Plain).cut(24)).space(2)
    });
    if text.width() == 0 { line("no label differs", Tone::Faint) } else { text }
}

/// The widgets that stand side by side, from the top down.
fn rows(screen: &Screen) -> Vec<Vec<usize>> {
    let bounds = |index: usize| screen.widgets[index].bounds;
    let mut order: Vec<usize> = (0..screen.widgets.len()).filter(|at| screen.widgets[*at].role != Role::List).collect();
    order.sort_by_key(|index| bounds(*index).top);
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for index in order {
        let beside = |other: usize| {
            let (a, b) = (bounds(index), bounds(other));
            a.same_line(b) && a.height().max(b.height()) <= 4 * a.height().min(b.height())
        };
        match rows.last_mut() {
            Some(row) if row.iter().all(|other| beside(*other)) => row.push(index),
            _ => rows.push(vec![index]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by_key(|index| bounds(*index).left));
    rows
}

fn marked(mark: Option<&Mark>, lines: Vec<Line>) -> Vec<Line> {
    match mark.map(|mark| mark.sign()) {
        Some((sign, tone)) => line(sign, tone).beside(lines.into_iter().map(|text| text.toned(tone)).collect()),
        None => Line::default().space(1).beside(lines),
    }
}

fn name(screen: &Screen, widget: &Widget) -> Line {
    let name = match widget.role {
        _ if widget.label.is_empty() && widget.id.is_empty() => line(widget.role.name(), Tone::Faint),
        _ if widget.label.is_empty() => line(&widget.id, Tone::Faint),
        _ if widget.disabled => line(&widget.label, Tone::Faint),
        Role::Text if widget.label == screen.title => line(&widget.label, Tone::Strong),
        Role::Message => line("! ", Tone::Bad).put(&widget.label, Tone::Bad),
        _ => line(&widget.label, Tone::Plain),
    };
    name.put_if(widget.disabled, " ⊘", Tone::Faint)
}

fn switch(widget: &Widget) -> Line {
    if widget.on { line("[on]", Tone::Good) } else { line("[off]", Tone::Faint) }
}

fn field(widget: &Widget) -> Line {
    let content = if widget.password && !widget.detail.is_empty() { "••••" } else { &widget.detail };
    line("[", Tone::Faint).put(content, Tone::Cause).put(if content.is_empty() { "____]" } else { "]" }, Tone::Faint)
}

/// A widget that shares its row.
fn inline(screen: &Screen, widget: &Widget) -> Line {
    let name = name(screen, widget);
    match widget.role {
        _ if widget.up => line("←", Tone::Plain),
        Role::Button => line("[", Tone::Faint).then(&name).put("]", Tone::Faint),
        Role::Switch => name.space(1).then(&switch(widget)),
        Role::Radio if widget.on => line("(•) ", Tone::Good).then(&name),
        Role::Radio => line("( ) ", Tone::Faint).then(&name),
        Role::Input => name.space(1).then(&field(widget)),
        Role::Tab if widget.on => line("«", Tone::Accent).then(&name.toned(Tone::Accent)).put("»", Tone::Accent),
        Role::Slider => name.put(" ──○──", Tone::Faint),
        Role::Tab | Role::List | Role::Text | Role::Message => name,
    }
}

/// A widget with a row to itself.
fn alone(screen: &Screen, widget: &Widget, width: usize) -> Vec<Line> {
    let (name, detail) = (name(screen, widget), line(&widget.detail, Tone::Faint));
    let first = match widget.role {
        Role::Text | Role::Message => return at_most(name.space(1).then(&detail).wrap(width), 3, width),
        Role::Input => return vec![name.spread(field(widget), width)],
        Role::Button if !widget.up && name.width() + detail.width() + 4 <= width => {
            return vec![name.spread(detail.put(" ›", Tone::Faint), width)];
        }
        Role::Button if !widget.up => name.spread(line("›", Tone::Faint), width),
        Role::Switch => name.spread(switch(widget), width),
        _ => inline(screen, widget).cut(width),
    };
    let second = (detail.width() > 0).then(|| Line::default().space(2).then(&detail).cut(width));
    [first].into_iter().chain(second).collect()
}
