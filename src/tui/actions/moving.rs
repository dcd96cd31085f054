//! Moving within a pane and between panes, and folding and panning the graph.

use super::{Allowed, refuse_if};
use crate::model::PageId;
use crate::tui::app::App;
use crate::tui::bindings::{Action, Context, Motion};
use crate::tui::digest::Sieve;
use crate::tui::nav::{Pane, View};
use crate::tui::subject::Subject;
use crate::tui::timeline::Landmark;
use crate::tui::{layout, wireframe};

pub const PAN_COLUMNS: isize = 8;

/// What backing out by one level undoes.
pub enum WayBack {
    Popup,
    Zoom,
    Inspector,
    Choices,
    Filter,
    Past,
    View,
}

/// The item `by` places on from `current`, going round.
pub fn turn<T: Copy + PartialEq>(items: &[T], current: T, by: isize) -> T {
    let at = items.iter().position(|item| *item == current).unwrap_or(0) as isize;
    items.get((at + by).rem_euclid(items.len().max(1) as isize) as usize).copied().unwrap_or(current)
}

impl App {
    pub(super) fn check_motion(&self, motion: Motion) -> Allowed {
        let (model, nav) = (&self.model, &self.nav);
        refuse_if(nav.front(model).is_none() && nav.active() != Pane::Device, "There is nothing here yet.")?;
        match (nav.active(), nav.screen_subject(model)) {
            _ if !matches!(motion, Motion::Left | Motion::Right) || nav.context(model) == Context::Manual => Ok(()),
            (Pane::Pages | Pane::Timeline | Pane::Coverage | Pane::Inspector, _) => Ok(()),
            (Pane::Device, Some(Subject::Page(_))) => Ok(()),
            (Pane::Popup, Some(Subject::Page(_))) if nav.view.has_device() => Ok(()),
            (Pane::Device, _) => Err("Choose a page first, to go through its states.".into()),
            _ => Err(format!("Nothing is to the side. {} changes pane.", model.key(Action::NextPane))),
        }
    }

    pub(super) fn way_back(&self) -> Option<WayBack> {
        let (model, nav) = (&self.model, &self.nav);
        let filtered = match nav.view {
            View::Timeline => model.timeline.filter != Landmark::Step,
            View::Cases => model.digest.case_sieve.is_some(),
            view => view == View::Dependencies && model.digest.sieve != Sieve::All,
        };
        let ways = [
            (nav.popup.is_some(), WayBack::Popup),
            (nav.zoomed, WayBack::Zoom),
            (nav.inspecting && nav.view.has_device(), WayBack::Inspector),
            (filtered, WayBack::Filter),
            (!nav.held_lists().is_empty() || (nav.view.has_device() && nav.picked.is_some()), WayBack::Choices),
            (model.is_past(), WayBack::Past),
            (nav.view != View::Explore, WayBack::View),
        ];
        ways.into_iter().find(|(open, _)| *open).map(|(_, way)| way)
    }

    pub(super) fn back(&mut self) {
        match self.way_back() {
            Some(WayBack::Popup) => self.nav.popup = None,
            Some(WayBack::Zoom) => self.nav.zoomed = false,
            Some(WayBack::Inspector) => self.act(Action::Inspector),
            Some(WayBack::Choices) if self.nav.view.has_device() => self.nav.follow(),
            Some(WayBack::Choices) => self.nav.choose(self.nav.view.main_pane(), None),
            Some(WayBack::Filter) if self.nav.view == View::Timeline => self.search_timeline(""),
            Some(WayBack::Filter) if self.nav.view == View::Cases => self.sift_cases(None),
            Some(WayBack::Filter) => self.sift(Sieve::All),
            Some(WayBack::Past) => self.go_to_moment(None),
            Some(WayBack::View) | None => self.nav.view = View::Explore,
        }
    }

    pub(in crate::tui) fn sift(&mut self, sieve: Sieve) {
        (self.model.digest.sieve, self.model.digest.lists_fresh) = (sieve, false);
    }

    pub(super) fn turn_pane(&mut self, by: isize) {
        let panes: Vec<Pane> = layout::tiles(&self.model, &self.nav, self.body).iter().map(|tile| tile.0).collect();
        self.nav.set_focus(turn(&panes, self.nav.focus(), by));
    }

    pub(in crate::tui) fn move_in(&mut self, pane: Pane, motion: Motion) {
        let (model, nav) = (&self.model, &mut self.nav);
        let screenful = nav.cursor(pane).height.saturating_sub(1).max(1) as isize;
        let by = match motion {
            Motion::Up | Motion::Left => -1,
            Motion::Down | Motion::Right => 1,
            Motion::PageUp => -screenful,
            Motion::PageDown => screenful,
            Motion::First => isize::MIN / 2,
            Motion::Last => isize::MAX / 2,
        };
        let sideways = matches!(motion, Motion::Left | Motion::Right);
        match (pane, nav.screen_subject(model)) {
            (Pane::Device, None) if model.is_manual() => self.move_aim(by),
            (Pane::Device | Pane::Popup, Some(Subject::Page(page))) if sideways => {
                let states = model.knowledge().states_of(page).len() as isize;
                nav.state_index = (nav.state_index as isize + by).rem_euclid(states) as usize;
            }
            (Pane::Timeline, _) => self.scrub(by),
            (Pane::Coverage, _) => self.move_in_list(Pane::Plans, by, false),
            _ if pane.is_text() => nav.cursor(pane).top = nav.cursor(pane).top.saturating_add_signed(by),
            _ => self.move_in_list(pane, by, sideways),
        }
    }

    fn move_aim(&mut self, by: isize) {
        let knowledge = self.model.knowledge();
        let Some(screen) = knowledge.current().map(|state| knowledge.screen(state)) else { return };
        let (targets, aimed) = (wireframe::targets(screen), self.nav.aimed(&self.model));
        if let Some(at) = targets.iter().position(|target| Some(*target) == aimed) {
            let to = at.saturating_add_signed(by).min(targets.len() - 1);
            self.nav.aim = Some(screen.widgets[targets[to]].key.clone());
        }
    }

    pub(super) fn move_in_list(&mut self, pane: Pane, by: isize, sideways: bool) {
        let (model, rows) = (&self.model, self.model.rows(pane));
        let Some(at) = self.nav.subject(model, pane).and_then(|subject| rows.position(subject)) else { return };
        let to = match pane {
            Pane::Pages if sideways => {
                let branch = &model.digest.tree.branches[at];
                if by > 0 && branch.hidden > 0 {
                    return self.fold();
                }
                if by < 0 { branch.parent } else { branch.children.first().copied() }.unwrap_or(at)
            }
            Pane::Inspector if sideways && by < 0 => {
                let nodes = model.attachments.nodes();
                nodes[..at].iter().rposition(|node| node.depth < nodes[at].depth).unwrap_or(at)
            }
            _ => at.saturating_add_signed(by).min(rows.len() - 1),
        };
        let follows = pane == Pane::Reasoning && by > 0 && to + 1 == rows.len();
        self.nav.choose(pane, rows.get(to).filter(|_| !follows));
    }

    /// Chooses a row, in the pane and the view that list it.
    pub(in crate::tui) fn go_to(&mut self, subject: Subject) {
        let (view, pane) = match subject {
            Subject::Page(page) => {
                let digest = &mut self.model.digest;
                for ancestor in digest.tree.ancestors(page) {
                    digest.folded.remove(&ancestor);
                }
                digest.tree_fresh = false;
                (View::Explore, Pane::Pages)
            }
            Subject::Mse(_) => (View::Explore, Pane::Queue),
            Subject::Note(_) => (View::Explore, Pane::Reasoning),
            Subject::Node(_) => (self.nav.view, Pane::Inspector),
            Subject::Fragment(_) => (View::Fragments, Pane::Fragments),
            Subject::Plan(_) => (View::Plans, Pane::Plans),
            Subject::Dependency(_) => (View::Dependencies, Pane::Dependencies),
            Subject::Case(_) => (View::Cases, Pane::Cases),
            Subject::Change(_) => (View::Changes, Pane::Changes),
            Subject::Crash(_) | Subject::Held(_) | Subject::Step(_) => (View::Findings, Pane::Findings),
            _ => return,
        };
        (self.nav.view, self.nav.popup) = (view, None);
        self.nav.set_focus(pane);
        self.nav.choose(pane, Some(subject));
    }

    pub(super) fn chosen_page(&self) -> Allowed<PageId> {
        match self.nav.front(&self.model) {
            Some(Subject::Page(page)) if !self.model.knowledge().states_of(page).is_empty() => Ok(page),
            _ => Err("Choose a page in the graph first.".into()),
        }
    }

    pub(super) fn foldable(&self) -> Allowed<PageId> {
        let page = self.chosen_page()?;
        let branch = self.model.digest.tree.branches.iter().find(|branch| branch.page == page);
        refuse_if(branch.is_none_or(|it| it.children.is_empty() && it.hidden == 0), "No page lies under it.")?;
        Ok(page)
    }

    pub(super) fn fold(&mut self) {
        let Ok(page) = self.foldable() else { return };
        let digest = &mut self.model.digest;
        if !digest.folded.remove(&page) {
            digest.folded.insert(page);
        }
        digest.tree_fresh = false;
        self.nav.choose(Pane::Pages, Some(Subject::Page(page)));
    }

    /// Leaves the first page and those that it opens, so that unfolding goes a level at a time.
    pub(super) fn fold_all(&mut self) {
        let digest = &mut self.model.digest;
        let inner = digest.tree.branches.iter().filter(|it| it.parent.is_some() && !it.children.is_empty());
        digest.folded = inner.map(|branch| branch.page).filter(|_| digest.folded.is_empty()).collect();
        digest.tree_fresh = false;
        self.model.refresh();
        if let Some(Subject::Page(page)) = self.nav.chosen(Pane::Pages) {
            self.nav.choose(Pane::Pages, self.model.digest.tree.row_of(page));
        }
    }

    pub(in crate::tui) fn pan(&mut self, columns: isize) {
        self.nav.pan = Some(self.nav.pan.unwrap_or(self.nav.cursor(Pane::Pages).left).saturating_add_signed(columns));
    }
}
