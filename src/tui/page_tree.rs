//! The page graph as a tree from the home page, and where each page goes in a drawing of it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::subject::Subject;
use super::text::{Line, line};
use super::theme::Tone;
use crate::model::{Dependency, Id, Knowledge, PageId, Status, Step, StepId, Verdict};
use crate::screen::Verb;

const TITLE_WIDTH: usize = 28;
/// The width of ` ─┬─ `, between a page and the children beside it.
const JOINT: usize = 5;
/// The width of `├─ `, before a child that is below its parent.
const INDENT: usize = 3;

type Pairs = BTreeMap<(PageId, PageId), StepId>;

/// Which pages have led to which, and at which step first.
#[derive(Default)]
pub struct Links {
    forward: Pairs,
    /// By Back or the Up arrow, which make poor branches.
    backward: Pairs,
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
        let (pairs, pair) = if back { (&mut self.backward, (to, from)) } else { (&mut self.forward, (from, to)) };
        *pairs.entry(pair).or_insert(step.id) == step.id
    }
}

fn linked<'a>(knowledge: &'a Knowledge, pairs: &'a Pairs, page: PageId) -> impl Iterator<Item = PageId> + 'a {
    let links = pairs.range((page, PageId(0))..=(page, PageId(u32::MAX)));
    links.filter(|(_, step)| knowledge.steps.has(**step)).map(|(pair, _)| pair.1)
}

/// The tester's word goes before the device's.
fn holds(knowledge: &Knowledge, dependency: &Dependency) -> bool {
    knowledge.verdict(dependency.id).map_or(dependency.status == Status::Confirmed, |it| it == Verdict::Accepted)
}

pub struct Branch {
    pub page: PageId,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The pages that are folded into it.
    pub hidden: usize,
    pub title: Line,
    pub marks: Line,
    /// The other branches that its MSEs change.
    pub changes: BTreeSet<usize>,
    /// An arrow starts or ends here, so nothing may stand to its right.
    has_arrow: bool,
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
    /// Folded ones included.
    pub pages: usize,
    /// By page: its parent, and its branch or the one that it is folded into.
    places: Vec<Option<(Option<PageId>, usize)>>,
}

impl PageTree {
    pub fn grow(
        knowledge: &Knowledge,
        links: &Links,
        home: Option<PageId>,
        crashed: &BTreeSet<PageId>,
        folded: &BTreeSet<PageId>,
    ) -> Self {
        let mut namesakes: BTreeMap<&str, usize> = BTreeMap::new();
        knowledge.live_pages().for_each(|page| *namesakes.entry(&page.title).or_default() += 1);
        let mut children = span(knowledge, links, home);
        let mut tree = Self { places: vec![None; knowledge.pages.len()], ..Self::default() };
        let mut pending: Vec<(Option<PageId>, PageId)> =
            children.remove(&None).into_iter().flatten().rev().map(|root| (None, root)).collect();
        while let Some((parent, page)) = pending.pop() {
            let above = parent.and_then(|parent| tree.branch_of(parent));
            let branch = match above.filter(|above| folded.contains(&tree.branches[*above].page)) {
                Some(fold) => {
                    tree.branches[fold].hidden += 1;
                    fold
                }
                None => {
                    let title = knowledge.pages[page].title.as_str();
                    let named = line(title, Tone::Plain).cut(TITLE_WIDTH);
                    tree.add(
                        page,
                        above,
                        named.put_if(namesakes.get(title) > Some(&1), format!(" {page}"), Tone::Faint),
                    )
                }
            };
            (tree.places[page.index()], tree.pages) = (Some((parent, branch)), tree.pages + 1);
            pending.extend(children.remove(&Some(page)).into_iter().flatten().rev().map(|child| (Some(page), child)));
        }
        tree.mark(knowledge, crashed);
        tree
    }

    fn add(&mut self, page: PageId, parent: Option<usize>, title: Line) -> usize {
        let index = self.branches.len();
        parent.into_iter().for_each(|parent| self.branches[parent].children.push(index));
        let (children, hidden, marks, changes, has_arrow) = Default::default();
        self.branches.push(Branch { page, parent, children, hidden, title, marks, changes, has_arrow });
        self.rows.push(Subject::Page(page));
        index
    }

    /// A folded branch has the marks and the arrows of all that is in it.
    fn mark(&mut self, knowledge: &Knowledge, crashed: &BTreeSet<PageId>) {
        let valid = knowledge.mses.iter().filter(|mse| knowledge.is_valid(mse.id));
        let mutable: BTreeSet<usize> = valid.filter_map(|mse| self.branch_of(knowledge.mse_page(mse.id))).collect();
        let crashed: BTreeSet<usize> = crashed.iter().filter_map(|page| self.branch_of(*page)).collect();
        let mut changed = BTreeSet::new();
        for dependency in knowledge.listed_dependencies().filter(|it| holds(knowledge, it)) {
            let Some(effect) = self.branch_of(knowledge.page_at(dependency.effect.state)) else { continue };
            changed.insert(effect);
            for cause in &dependency.causes {
                let Some(cause) = self.branch_of(knowledge.mse_page(cause.mse)).filter(|it| *it != effect) else {
                    continue;
                };
                self.branches[cause].changes.insert(effect);
                (self.branches[cause].has_arrow, self.branches[effect].has_arrow) = (true, true);
            }
        }
        for (index, branch) in self.branches.iter_mut().enumerate() {
            let fold =
                if branch.hidden > 0 { line(format!(" +{}", branch.hidden), Tone::Accent) } else { Line::default() };
            branch.marks = fold
                .put_if(mutable.contains(&index), " ✎", Tone::Cause)
                .put_if(changed.contains(&index), " ◆", Tone::Good)
                .put_if(crashed.contains(&index), " ✗", Tone::Bad);
        }
    }

    pub fn branch_of(&self, page: PageId) -> Option<usize> {
        Some((*self.places.get(page.index())?)?.1)
    }

    /// The page's row, or that of the page that it is folded into.
    pub fn row_of(&self, page: PageId) -> Option<Subject> {
        self.branch_of(page).map(|branch| self.rows[branch])
    }

    /// The nearest first.
    pub fn ancestors(&self, page: PageId) -> impl Iterator<Item = PageId> {
        std::iter::successors(Some(page), |page| (*self.places.get(page.index())?)?.0).skip(1)
    }

    /// For each branch, whether the line to it from its parent lies on the way between these pages.
    pub fn route(&self, stops: impl Iterator<Item = PageId>) -> Vec<bool> {
        let (mut below, mut total) = (vec![0; self.branches.len()], 0);
        for branch in stops.filter_map(|page| self.branch_of(page)) {
            (below[branch], total) = (below[branch] + 1, total + 1);
        }
        for (index, branch) in self.branches.iter().enumerate().rev() {
            branch.parent.into_iter().for_each(|parent| below[parent] += below[index]);
        }
        below.into_iter().map(|stops| stops > 0 && stops < total).collect()
    }

    /// A page's children go beside it when all that is under it fits in `width`, and below it otherwise.
    pub fn place(&self, width: usize) -> Vec<Spot> {
        let mut needs = vec![0; self.branches.len()];
        for (index, branch) in self.branches.iter().enumerate().rev() {
            let widest = branch.children.iter().map(|child| needs[*child]).max();
            needs[index] = match widest {
                Some(widest) if branch.has_arrow => branch.width().max(INDENT + widest),
                widest => branch.width() + widest.map_or(0, |widest| JOINT + widest),
            };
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
            spots.push(Spot { column, row, beside: !branch.has_arrow && column + needs[index] <= width });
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
        let parent = linked(knowledge, &links.backward, start).find(|page| placed.contains(page));
        let mut queue = VecDeque::from([(parent, start)]);
        while let Some((parent, page)) = queue.pop_front() {
            if placed.insert(page) {
                children.entry(parent).or_default().push(page);
                queue.extend(linked(knowledge, &links.forward, page).map(|next| (Some(page), next)));
            }
        }
    }
    children
}
