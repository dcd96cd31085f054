//! The page graph, drawn as a tree from the home page.

use std::collections::{BTreeMap, BTreeSet};

use ratatui::layout::Rect;

use crate::model::PageId;
use crate::tui::bindings::Motion;
use crate::tui::brush::cells;
use crate::tui::canvas::{Canvas, Hit, title};
use crate::tui::model::Model;
use crate::tui::nav::Pane;
use crate::tui::page_tree::{Branch, PageTree, Spot};
use crate::tui::subject::Subject;
use crate::tui::text::{Line, flow, line};
use crate::tui::theme::Tone;

pub const LEGEND: [(&str, Tone, &str, &str); 7] = [
    ("●", Tone::Accent, "here", "The device is on this page"),
    ("◈", Tone::Attention, "plan sets", "The plan sets a value here"),
    ("◎", Tone::Attention, "replays", "The plan replays this page"),
    ("✎", Tone::Cause, "MSE", "It has a mutable state element (MSE)"),
    ("┄▸", Tone::Cause, "changes", "Its MSEs are confirmed to change those pages"),
    ("◆", Tone::Good, "changed", "A confirmed dependency changes it"),
    ("✗", Tone::Bad, "crash", "The app crashed here"),
];

/// The parent or the first child, if there is one.
pub fn relative(tree: &PageTree, at: usize, motion: Motion) -> usize {
    let branch = &tree.branches[at];
    if motion == Motion::Left { branch.parent } else { branch.children.first().copied() }.unwrap_or(at)
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let tree = &model.digest.tree;
    let framed = canvas.frame(Pane::Pages, area, title("Pages", tree.rows.len()));
    let subject = canvas.nav.subject(model, Pane::Pages);
    let Some(at) = subject.and_then(|subject| model.rows(Pane::Pages).position(subject)) else {
        return canvas.empty(framed, "Pages grow here as a tree, as the app is explored.");
    };

    let (width, height) = (framed.width().saturating_sub(1), framed.height());
    let spots = tree.place(width);
    let total = spots.last().map_or(0, |last| last.row + 1);
    let (margin, spot) = (height.saturating_sub(1).min(4) / 2, spots[at]);
    let cursor = canvas.nav.cursor(Pane::Pages);
    let top = cursor.top.min(spot.row.saturating_sub(margin)).max((spot.row + margin + 1).saturating_sub(height));
    let top = top.min(total.saturating_sub(height));
    (cursor.top, cursor.height) = (top, height);
    // A long title is cut before the tree is moved for it.
    let pan = (spot.column + tree.branches[at].width().min(width / 2)).saturating_sub(width);

    let painter = Painter::new(model, &spots);
    let (first, end) = (spots.partition_point(|it| it.row < top), spots.partition_point(|it| it.row < top + height));
    let in_sight: Vec<usize> = (first..end).collect();
    let mut drawn = String::new();
    for indices in in_sight.chunk_by(|a, b| spots[*a].row == spots[*b].row) {
        let row = spots[indices[0]].row - top;
        let text = painter.row(indices, width + pan).skip(pan);
        drawn.extend(text.spans().iter().map(|(span, _)| span.as_str()));
        canvas.write(framed.inner, 1, row, text);
        for index in indices {
            let (column, branch) = (spots[*index].column, &tree.branches[*index]);
            let visible = (column + branch.width()).saturating_sub(pan.max(column));
            let place = cells(framed.inner, 1 + column.saturating_sub(pan), row, visible);
            canvas.hits.push((place, Hit::Row(Pane::Pages, Subject::Page(branch.page))));
            if *index == at && (canvas.nav.chosen(Pane::Pages).is_some() || canvas.nav.active() == Pane::Pages) {
                canvas.highlight(place);
            }
        }
    }
    canvas.scrollbar(framed, top, height, total);
    let used = LEGEND.into_iter().filter(|(sign, ..)| drawn.contains(sign));
    let legend = used.map(|(sign, tone, word, _)| line(sign, tone).put(format!(" {word}"), Tone::Faint));
    if let Some(legend) = flow(legend, &Line::default().space(2), width.saturating_sub(1)).into_iter().next() {
        canvas.footer(framed, legend);
    }
}

struct Painter<'a> {
    model: &'a Model,
    spots: &'a [Spot],
    here: Option<PageId>,
    set: BTreeSet<PageId>,
    replayed: BTreeSet<PageId>,
}

impl<'a> Painter<'a> {
    fn new(model: &'a Model, spots: &'a [Spot]) -> Self {
        let plan = model.open_plan();
        let set = plan.iter().flat_map(|plan| &plan.settings).map(|it| model.knowledge.mse_page(it.mse)).collect();
        let replayed = plan.iter().flat_map(|plan| &plan.targets).copied().collect();
        Self { model, spots, here: model.run.as_ref().and(model.current_page()), set, replayed }
    }

    /// The pages of one row, with the lines that lead to them and the pages that they change.
    fn row(&self, indices: &[usize], width: usize) -> Line {
        let branches = &self.model.digest.tree.branches;
        let mut text = self.rails(indices[0]);
        for (position, branch) in indices.iter().map(|index| &branches[*index]).enumerate() {
            let room = width.saturating_sub(text.width());
            let joint = if branch.children.len() > 1 { " ─┬─ " } else { " ─── " };
            text = text.then(&self.page(branch, room)).put_if(position + 1 < indices.len(), joint, Tone::Faint);
        }
        for index in indices.iter().rev().filter(|index| !branches[**index].changes.is_empty()) {
            let (branch, pages) = (&branches[*index], &self.model.knowledge.pages);
            let changed: Vec<&str> = branch.changes.iter().map(|page| pages[*page].title.as_str()).collect();
            let source =
                if indices.last() == Some(index) { String::new() } else { format!("  {}", pages[branch.page].title) };
            if text.width() + source.len() + 8 <= width {
                text = text.put(format!("{source} ┄▸ {}", changed.join(", ")), Tone::Cause);
            }
        }
        text
    }

    /// What lies left of a row's first page: its own twig, and the stems of its ancestors' later siblings.
    fn rails(&self, index: usize) -> Line {
        let branches = &self.model.digest.tree.branches;
        let mut rails = BTreeMap::new();
        let mut child = index;
        while let Some(parent) = branches[child].parent {
            let rail = match (child == index, branches[parent].children.last() == Some(&child)) {
                (true, true) => "╰─ ",
                (true, false) => "├─ ",
                (false, true) => "   ",
                (false, false) => "│  ",
            };
            rails.insert(self.spots[child].column - 3, rail);
            child = parent;
        }
        rails.into_iter().fold(Line::default(), |text, (column, rail)| text.fit(column).put(rail, Tone::Faint))
    }

    fn page(&self, branch: &Branch, room: usize) -> Line {
        let (bullet, tone) = match &branch.page {
            page if self.here == Some(*page) => ("● ", Tone::Accent),
            page if self.set.contains(page) => ("◈ ", Tone::Attention),
            page if self.replayed.contains(page) => ("◎ ", Tone::Attention),
            _ => ("○ ", Tone::Faint),
        };
        let title = branch.title.clone().cut(room.saturating_sub(2 + branch.marks.width()));
        let title = if tone == Tone::Faint { title } else { title.toned(tone) };
        line(bullet, tone).then(&title).then(&branch.marks)
    }
}
