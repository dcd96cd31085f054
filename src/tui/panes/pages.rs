//! The page graph, drawn as a tree from the home page, with the plan's route and dependency arrows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ratatui::layout::Rect;

use super::arrows::{self, Arrows};
use crate::model::CaseId;
use crate::tui::brush::cells;
use crate::tui::canvas::{Canvas, Hit, title};
use crate::tui::model::{Model, Path};
use crate::tui::nav::Pane;
use crate::tui::page_tree::{Branch, Spot};
use crate::tui::subject::Subject;
use crate::tui::text::{Line, flow, line};
use crate::tui::theme::Tone;

pub const LEGEND: [(&str, Tone, &str, &str); 9] = [
    ("●", Tone::Accent, "here", "The device is on this page"),
    ("◈", Tone::Attention, "sets", "The plan sets a value here, or the case meets a precondition"),
    ("◎", Tone::Attention, "goal", "The plan replays this page, the case acts on it, or the device is sent to it"),
    ("━", Tone::Attention, "route", "The way between those pages; the device may know a shorter one"),
    ("✎", Tone::Cause, "MSE", "It has a mutable state element (MSE)"),
    ("◂┄", Tone::Cause, "depends on", "It is changed by an MSE of the page at the arrow's other end"),
    ("◆", Tone::Good, "changed", "A confirmed or accepted dependency changes it"),
    ("✗", Tone::Bad, "crash", "The app crashed here"),
    ("+4", Tone::Accent, "folded", "This many pages are folded into it"),
];

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let tree = &model.digest.tree;
    let framed = canvas.frame(Pane::Pages, area, title("Pages", tree.pages));
    let subject = canvas.nav.subject(model, Pane::Pages);
    let Some(at) = subject.and_then(|subject| model.rows(Pane::Pages).position(subject)) else {
        return canvas.empty(framed, "Pages grow here as a tree, as the app is explored.");
    };
    let (full_width, height) = (framed.width().saturating_sub(1), framed.height());
    // A case's path is all that its graph is for.
    let plain = canvas.nav.case(model).is_some();
    let gutter = if plain { 0 } else { arrows::gutter(tree, full_width) };
    let width = full_width.saturating_sub(gutter);
    let spots = tree.place(width);
    let total = spots.last().map_or(0, |last| last.row + 1);
    let (top, pan) = scroll(canvas, &spots, at, (width, height));

    let chosen = canvas.nav.chosen(Pane::Pages).map(|_| at);
    let arrows = Arrows::choose(tree, &spots, chosen, top..top + height, gutter);
    let painter = Painter::new(model, canvas.nav.case(model).or(model.running_case()), &spots, top..top + height);
    let (first, end) = (spots.partition_point(|it| it.row < top), spots.partition_point(|it| it.row < top + height));
    let in_sight: Vec<usize> = (first..end).collect();
    let rows: Vec<&[usize]> = in_sight.chunk_by(|a, b| spots[*a].row == spots[*b].row).collect();
    let texts = Vec::from_iter(
        rows.iter().map(|row| painter.row(row, width + pan, Some(&arrows).filter(|_| !plain)).skip(pan)),
    );
    let lanes = texts.iter().map(Line::width).max().unwrap_or(0).min(width);
    let mut drawn = String::new();
    for (row, (indices, text)) in rows.into_iter().zip(texts).enumerate() {
        let text = if gutter > 0 { arrows.extend(text, top + row, lanes) } else { text };
        drawn += &text.plain();
        canvas.write(framed.inner, 1, row, text);
        for index in indices {
            let (column, branch) = (spots[*index].column, &tree.branches[*index]);
            let visible = (column + branch.width()).min(pan + width).saturating_sub(pan.max(column));
            let place = cells(framed.inner, 1 + column.saturating_sub(pan), row, visible);
            canvas.hits.push((place, Hit::Row(Pane::Pages, Subject::Page(branch.page))));
            if *index == at && (chosen.is_some() || canvas.is_active(Pane::Pages)) {
                canvas.highlight(place);
            }
        }
    }
    canvas.scrollbar(framed, top, height, total);
    let used = LEGEND.into_iter().filter(|(sign, ..)| drawn.contains(sign) && !sign.starts_with('+'));
    let legend = used.map(|(sign, tone, word, _)| line(sign, tone).put(format!(" {word}"), Tone::Faint));
    if let Some(legend) = flow(legend, &Line::default().space(2), full_width.saturating_sub(1)).into_iter().next() {
        canvas.footer(framed, legend);
    }
}

/// The first row and column in sight, which keep the branch `at` there unless the tester has panned.
fn scroll(canvas: &mut Canvas, spots: &[Spot], at: usize, (width, height): (usize, usize)) -> (usize, usize) {
    let (branches, spot) = (&canvas.model.digest.tree.branches, spots[at]);
    let (margin, total) = (height.saturating_sub(1).min(4) / 2, spots.last().map_or(0, |last| last.row + 1));
    let widest = || spots.iter().zip(branches).map(|(spot, branch)| spot.column + branch.width()).max().unwrap_or(0);
    canvas.nav.pan = canvas.nav.pan.map(|pan| pan.min(widest().saturating_sub(width)));
    // A long title is cut before the tree is moved for it.
    let pan = canvas.nav.pan.unwrap_or((spot.column + branches[at].width().min(width * 3 / 4)).saturating_sub(width));
    let cursor = canvas.nav.cursor(Pane::Pages);
    let top = cursor.top.min(spot.row.saturating_sub(margin)).max((spot.row + margin + 1).saturating_sub(height));
    (cursor.top, cursor.left, cursor.height) = (top.min(total.saturating_sub(height)), pan, height);
    (cursor.top, pan)
}

/// Its sets are of branches.
struct Painter<'a> {
    model: &'a Model,
    branches: &'a [Branch],
    spots: &'a [Spot],
    rows: Range<usize>,
    here: Option<usize>,
    set: BTreeSet<usize>,
    replayed: BTreeSet<usize>,
    route: Vec<bool>,
}

impl<'a> Painter<'a> {
    fn new(model: &'a Model, case: Option<CaseId>, spots: &'a [Spot], rows: Range<usize>) -> Self {
        let tree = &model.digest.tree;
        let of_plan = || {
            let plan = model.open_plan();
            let setups =
                plan.iter().flat_map(|plan| &plan.settings).map(|it| model.knowledge().mse_page(it.mse)).collect();
            let destination = model.live().and_then(|run| run.destination);
            Path {
                setups,
                goals: plan.iter().flat_map(|plan| &plan.targets).copied().chain(destination).collect(),
                ways: Vec::new(),
            }
        };
        let Path { setups, goals, ways } = case.map_or_else(of_plan, |case| model.path_of(case));
        let (set, replayed) = (|| setups.iter().copied(), || goals.iter().copied());
        let here = model.current_page().filter(|_| model.run.is_some() || model.is_under_way());
        Self {
            model,
            branches: &tree.branches,
            spots,
            rows,
            here: here.and_then(|page| tree.branch_of(page)),
            set: set().filter_map(|page| tree.branch_of(page)).collect(),
            replayed: replayed().filter_map(|page| tree.branch_of(page)).collect(),
            route: tree.route(set().chain(replayed()).chain(ways).chain(here.filter(|_| case.is_none()))),
        }
    }

    /// Whether the route runs down the stem of a branch's parent, past that branch.
    fn runs_past(&self, child: usize) -> bool {
        let siblings = self.branches[child].parent.map_or(&[][..], |parent| &self.branches[parent].children);
        siblings.iter().rev().take_while(|sibling| **sibling > child).any(|sibling| self.route[*sibling])
    }

    /// The pages of one row, with the lines that lead to them.
    fn row(&self, indices: &[usize], width: usize, arrows: Option<&Arrows>) -> Line {
        let mut text = self.rails(indices[0]);
        for (position, index) in indices.iter().enumerate() {
            if position > 0 {
                let forks = self.branches[indices[position - 1]].children.len() > 1;
                let (onward, down) = (self.route[*index], self.runs_past(*index));
                let fork = match (forks, onward, down) {
                    (false, false, _) => "─",
                    (false, true, _) => "━",
                    (true, false, false) => "┬",
                    (true, true, false) => "┯",
                    (true, _, true) => "┳",
                };
                let bar = |heavy: bool| if heavy { "━" } else { "─" };
                text = text
                    .put(format!(" {}{fork}", bar(onward || down)), tone(onward || down))
                    .put(bar(onward), tone(onward))
                    .space(1);
            }
            let room = width.saturating_sub(text.width());
            text = text.then(&self.page(*index, room));
        }
        let Some(arrows) = arrows else { return text.cut(width) };
        // What no arrow can show is named.
        let last = indices[indices.len() - 1];
        let shown =
            |target: &usize| arrows.starts_at(self.spots[last].row) && self.rows.contains(&self.spots[*target].row);
        let title = |target: &usize| self.model.knowledge().pages[self.branches[*target].page].title.as_str();
        let names = Vec::from_iter(self.branches[last].changes.iter().filter(|it| !shown(it)).map(title));
        let fits = text.width() + 10 <= width && !names.is_empty();
        text.put_if(fits, format!(" ┄▸ {}", names.join(", ")), Tone::Cause).cut(width)
    }

    /// What lies left of a row's first page: its own twig, and the stems of its ancestors' later siblings.
    fn rails(&self, index: usize) -> Line {
        let mut rails = BTreeMap::new();
        let mut child = index;
        while let Some(parent) = self.branches[child].parent {
            let (is_last, past) = (self.branches[parent].children.last() == Some(&child), self.runs_past(child));
            let own = child == index && self.route[child];
            let rail = match (child == index, is_last) {
                (true, true) => {
                    if own {
                        "┗━ "
                    } else {
                        "╰─ "
                    }
                }
                (true, false) if own => {
                    if past {
                        "┣━ "
                    } else {
                        "┡━ "
                    }
                }
                (true, false) => {
                    if past {
                        "┠─ "
                    } else {
                        "├─ "
                    }
                }
                (false, true) => "   ",
                (false, false) => {
                    if past {
                        "┃  "
                    } else {
                        "│  "
                    }
                }
            };
            rails.insert(self.spots[child].column - 3, (rail, tone(own || past)));
            child = parent;
        }
        rails.into_iter().fold(Line::default(), |text, (column, (rail, tone))| text.fit(column).put(rail, tone))
    }

    fn page(&self, index: usize, room: usize) -> Line {
        let (bullet, tone) = match &index {
            index if self.here == Some(*index) => ("● ", Tone::Accent),
            index if self.set.contains(index) => ("◈ ", Tone::Attention),
            index if self.replayed.contains(index) => ("◎ ", Tone::Attention),
            _ => ("○ ", Tone::Faint),
        };
        let branch = &self.branches[index];
        let title = branch.title.clone().cut(room.saturating_sub(2 + branch.marks.width()));
        let title = if tone == Tone::Faint { title } else { title.toned(tone) };
        line(bullet, tone).then(&title).then(&branch.marks)
    }
}

fn tone(on_route: bool) -> Tone {
    if on_route { Tone::Attention } else { Tone::Faint }
}
