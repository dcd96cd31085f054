//! The page graph as a tree from the home page, and where each page goes in a drawing of it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::subject::Subject;
use super::text::{Line, line};
use super::theme::Tone;
use crate::model::{Knowledge, PageId, Status, Step};
use crate::screen::Verb;

const TITLE_WIDTH: usize = 28;
/// The width of ` ─┬─ `, between a page and the children beside it.
const JOINT: usize = 5;
/// The width of `├─ `, before a child that is below its parent.
const INDENT: usize = 3;

/// Which pages have led to which.
#[derive(Default)]
pub struct Links {
    forward: BTreeSet<(PageId, PageId)>,
    /// By Back or the Up arrow, which make poor branches.
    backward: BTreeSet<(PageId, PageId)>,
}

impl Links {
    /// Whether the link is new.
    pub fn add(&mut self, knowledge: &Knowledge, step: &Step) -> bool {
        let from = step.from.filter(|_| !step.action.verb.is_launch()).and_then(|from| knowledge.page_of(from));
        let Some((from, to)) = from.zip(knowledge.page_of(step.to)).filter(|(from, to)| from != to) else {
            return false;
        };
        let back =
            step.action.verb == Verb::Back || knowledge.target_of(step).is_some_and(|at| knowledge.widget(at).up);
        if back { self.backward.insert((to, from)) } else { self.forward.insert((from, to)) }
    }
}

fn linked(links: &BTreeSet<(PageId, PageId)>, page: PageId) -> impl Iterator<Item = PageId> {
    links.range((page, PageId(0))..=(page, PageId(u32::MAX))).map(|link| link.1)
}

pub struct Branch {
    pub page: PageId,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub title: Line,
    pub marks: Line,
    /// The other pages that its MSEs are confirmed to change.
    pub changes: BTreeSet<PageId>,
}

impl Branch {
    /// With its bullet.
    pub fn width(&self) -> usize {
        2 + self.title.width() + self.marks.width()
    }
}

/// The branches are in drawing order, each after its parent.
#[derive(Default)]
pub struct PageTree {
    pub branches: Vec<Branch>,
    pub rows: Vec<Subject>,
}

impl PageTree {
    pub fn grow(knowledge: &Knowledge, links: &Links, home: Option<PageId>, crashed: &BTreeSet<PageId>) -> Self {
        let valid = knowledge.mses.iter().filter(|mse| knowledge.assessments.get(&mse.id).is_none_or(|it| it.valid));
        let mutable: BTreeSet<PageId> = valid.map(|mse| knowledge.mse_page(mse.id)).collect();
        let mut changes: BTreeMap<PageId, BTreeSet<PageId>> = BTreeMap::new();
        let mut changed = BTreeSet::new();
        for dependency in knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed) {
            let effect = knowledge.page_at(dependency.effect.state);
            changed.insert(effect);
            for cause in dependency.causes.iter().map(|cause| knowledge.mse_page(cause.mse)) {
                changes.entry(cause).or_default().extend((cause != effect).then_some(effect));
            }
        }

        let mut namesakes: BTreeMap<&str, usize> = BTreeMap::new();
        knowledge.live_pages().for_each(|page| *namesakes.entry(&page.title).or_default() += 1);

        let mut children = span(knowledge, links, home);
        let mut tree = Self::default();
        let mut pending: Vec<(Option<usize>, PageId)> =
            children.remove(&None).into_iter().flatten().rev().map(|root| (None, root)).collect();
        while let Some((parent, page)) = pending.pop() {
            let index = tree.branches.len();
            if let Some(parent) = parent {
                tree.branches[parent].children.push(index);
            }
            let marks = Line::default()
                .put_if(mutable.contains(&page), " ✎", Tone::Cause)
                .put_if(changed.contains(&page), " ◆", Tone::Good)
                .put_if(crashed.contains(&page), " ✗", Tone::Bad);
            let title = knowledge.pages[page].title.as_str();
            let title = line(title, Tone::Plain).cut(TITLE_WIDTH).put_if(
                namesakes.get(title) > Some(&1),
                format!(" {page}"),
                Tone::Faint,
            );
            let changes = changes.remove(&page).unwrap_or_default();
            tree.branches.push(Branch { page, parent, children: Vec::new(), title, marks, changes });
            tree.rows.push(Subject::Page(page));
            pending.extend(children.remove(&Some(page)).into_iter().flatten().rev().map(|child| (Some(index), child)));
        }
        tree
    }

    /// A page's children go beside it when all that is under it fits in `width`, and below it otherwise.
    pub fn place(&self, width: usize) -> Vec<Spot> {
        let mut needs = vec![0; self.branches.len()];
        for (index, branch) in self.branches.iter().enumerate().rev() {
            needs[index] =
                branch.width() + branch.children.iter().map(|child| JOINT + needs[*child]).max().unwrap_or(0);
        }
        let mut spots: Vec<Spot> = Vec::with_capacity(self.branches.len());
        for (index, branch) in self.branches.iter().enumerate() {
            let next_row = spots.last().map_or(0, |last| last.row + 1);
            let (column, row) = match branch.parent.map(|parent| (parent, spots[parent])) {
                None => (0, next_row),
                Some((parent, at)) if at.beside => {
                    let row = if parent + 1 == index { at.row } else { next_row };
                    (at.column + self.branches[parent].width() + JOINT, row)
                }
                Some((_, at)) => (at.column + INDENT, next_row),
            };
            spots.push(Spot { column, row, beside: column + needs[index] <= width });
        }
        spots
    }
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub column: usize,
    pub row: usize,
    /// Its first child is on its own row.
    pub beside: bool,
}

/// Each page's children, by shortest forward path. The roots are under None.
fn span(knowledge: &Knowledge, links: &Links, home: Option<PageId>) -> BTreeMap<Option<PageId>, Vec<PageId>> {
    let mut children: BTreeMap<Option<PageId>, Vec<PageId>> = BTreeMap::new();
    let mut placed = BTreeSet::new();
    for start in home.into_iter().chain(knowledge.live_pages().map(|page| page.id)) {
        let parent = linked(&links.backward, start).find(|page| placed.contains(page));
        let mut queue = VecDeque::from([(parent, start)]);
        while let Some((parent, page)) = queue.pop_front() {
            if placed.insert(page) {
                children.entry(parent).or_default().push(page);
                queue.extend(linked(&links.forward, page).map(|next| (Some(page), next)));
            }
        }
    }
    children
}
