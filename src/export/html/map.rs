//! The pages as a tree of first ways, with the dependencies drawn across it.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;

use super::pictures::{Album, SMALL};
use crate::export::graph::Drawing;
use crate::export::{markup, short};
use crate::model::{Knowledge, PageId};

/// The pages nearest to the first are drawn, up to this many.
const MAX_PAGES: usize = 400;
/// A page's cell, and the picture in it.
const CELL: (usize, usize) = (124, 226);
const PICTURE: (usize, usize) = (108, 150);
/// Pages that open no other are stacked this deep under their parent, so that the tree stays narrow.
const STACK: usize = 3;

#[derive(Default)]
struct Layout {
    children: BTreeMap<PageId, Vec<PageId>>,
    /// Column and row.
    cells: BTreeMap<PageId, (usize, usize)>,
    columns: usize,
}

impl Layout {
    fn of(knowledge: &Knowledge, drawing: &Drawing) -> Self {
        let (mut layout, mut roots) = (Self::default(), Vec::new());
        for root in knowledge.home().into_iter().chain(drawing.pages.iter().copied()) {
            let mut queue = VecDeque::from([(root, None)]);
            while let Some((page, parent)) = queue.pop_front().filter(|_| layout.children.len() < MAX_PAGES) {
                if layout.children.contains_key(&page) {
                    continue;
                }
                layout.children.insert(page, Vec::new());
                parent.map_or(&mut roots, |parent| layout.children.entry(parent).or_default()).push(page);
                let ways = drawing.ways.range((page, PageId(0))..=(page, PageId(u32::MAX)));
                queue.extend(ways.map(|((_, to), _)| (*to, Some(page))));
            }
        }
        roots.into_iter().for_each(|root| layout.place(root, 0));
        layout
    }

    fn place(&mut self, page: PageId, row: usize) {
        let first = self.columns;
        let (leaves, others): (Vec<PageId>, Vec<PageId>) =
            self.children[&page].iter().partition(|it| self.children[it].is_empty());
        for stack in leaves.chunks(STACK) {
            self.cells.extend(stack.iter().zip(row + 1..).map(|(leaf, row)| (*leaf, (self.columns, row))));
            self.columns += 1;
        }
        others.into_iter().for_each(|child| self.place(child, row + 1));
        self.columns = self.columns.max(first + 1);
        self.cells.insert(page, (first, row));
    }

    fn corner(&self, page: PageId) -> Option<(usize, usize)> {
        self.cells.get(&page).map(|(column, row)| (column * CELL.0 + 16, row * CELL.1 + 8))
    }
}

pub fn figure(knowledge: &Knowledge, drawing: &Drawing, album: &mut Album) -> String {
    let layout = Layout::of(knowledge, drawing);
    let Some(rows) = layout.cells.values().map(|(_, row)| row + 1).max() else { return String::new() };
    let (width, height) = (layout.columns * CELL.0 + 24, rows * CELL.1);
    let mut svg = format!("<div class=\"map\"><svg width=\"{width}\" height=\"{height}\">\n");
    for (parent, child) in
        layout.children.iter().flat_map(|(parent, children)| children.iter().map(move |it| (*parent, *it)))
    {
        let Some(((x, y), (to_x, to_y))) = layout.corner(parent).zip(layout.corner(child)) else { continue };
        let (middle, foot) = (x + PICTURE.0 / 2, y + PICTURE.1 + 26);
        writeln!(svg, "<path class=\"way\" d=\"M{middle} {foot}v22H{}V{}h8\"/>", to_x - 8, to_y + 20).ok();
    }
    for page in layout.cells.keys().copied() {
        let Some(((x, y), state)) = layout.corner(page).zip(knowledge.states_of(page).first()) else { continue };
        let (title, class) =
            (&knowledge.pages[page].title, if drawing.crashes.contains(&page) { "page crashed" } else { "page" });
        let place = format!("x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\"", PICTURE.0, PICTURE.1);
        writeln!(
            svg,
            "<g class=\"{class}\"><title>{page} {}</title><rect {place}/>{}<text x=\"{}\" y=\"{}\">{}</text></g>",
            markup(title),
            album.show(*state, SMALL, None, &place),
            x + PICTURE.0 / 2,
            y + PICTURE.1 + 17,
            markup(&short(title, 16)),
        )
        .ok();
    }
    for (from, to, label) in drawing.dependencies.iter().filter(|(from, to, _)| from != to) {
        let Some(((x, y), (to_x, to_y))) = layout.corner(*from).zip(layout.corner(*to)) else { continue };
        let ((x, y), (to_x, to_y)) = ((x + PICTURE.0, y + PICTURE.1), (to_x + PICTURE.0, to_y + PICTURE.1 / 2));
        let (bend, id) = (x.max(to_x) + 12, label.split(':').next().unwrap_or_default());
        writeln!(
            svg,
            "<a class=\"link\" href=\"#{id}\"><title>{}</title><path d=\"M{x} {y}Q{bend} {} {to_x} {to_y}\"/><circle cx=\"{to_x}\" cy=\"{to_y}\" r=\"4\"/></a>",
            markup(label),
            (y + to_y) / 2 + 40,
        )
        .ok();
    }
    let left_out = drawing.pages.len().saturating_sub(layout.cells.len());
    let more = if left_out > 0 { format!(" {left_out} pages further away are left out.") } else { String::new() };
    format!(
        "<p class=\"dim\">Each page hangs from the one that opens it soonest. A dashed line runs from a cause to the dot on its effect, and links to the evidence. Pages that crashed are red.{more}</p>{svg}</svg></div>\n"
    )
}
