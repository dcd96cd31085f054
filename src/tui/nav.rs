//! Where the tester is: the view, the focused pane, and each pane's choice and scroll position.

use std::collections::BTreeMap;

use super::bindings::Context;
use super::model::Model;
use super::subject::Subject;
use super::wireframe;
use crate::model::{CaseId, StateId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    #[default]
    Explore,
    Fragments,
    Plans,
    Dependencies,
    Findings,
    Timeline,
    Cases,
    /// It is there once an earlier session has been chosen.
    Changes,
}

impl View {
    const ALL: [Self; 8] = [
        Self::Explore,
        Self::Fragments,
        Self::Plans,
        Self::Dependencies,
        Self::Findings,
        Self::Timeline,
        Self::Cases,
        Self::Changes,
    ];

    pub(super) fn on_offer(model: &Model) -> &'static [Self] {
        &Self::ALL[..Self::ALL.len() - usize::from(model.changes.is_none())]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "Explore",
            Self::Fragments => "Fragments",
            Self::Plans => "Plans",
            Self::Dependencies => "Dependencies",
            Self::Findings => "Findings",
            Self::Timeline => "Timeline",
            Self::Cases => "Cases",
            Self::Changes => "Changes",
        }
    }

    pub fn short_name(self) -> &'static str {
        match self {
            Self::Fragments => "Frags",
            Self::Dependencies => "Deps",
            Self::Timeline => "Time",
            Self::Changes => "Diff",
            view => view.name(),
        }
    }

    pub fn has_device(self) -> bool {
        matches!(self, Self::Explore | Self::Timeline)
    }

    pub(super) fn main_pane(self) -> Pane {
        match self {
            Self::Explore => Pane::Pages,
            Self::Fragments => Pane::Fragments,
            Self::Plans => Pane::Plans,
            Self::Dependencies => Pane::Dependencies,
            Self::Findings => Pane::Findings,
            Self::Timeline => Pane::Timeline,
            Self::Cases => Pane::Cases,
            Self::Changes => Pane::Changes,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pane {
    Device,
    /// Takes the place of the device pane.
    Inspector,
    Pages,
    Queue,
    Reasoning,
    Fragments,
    Plans,
    Dependencies,
    Findings,
    Timeline,
    Cases,
    Changes,
    Coverage,
    /// What is chosen, or else what the engine is doing.
    Detail,
    /// Lies over the others.
    Popup,
}

impl Pane {
    /// It scrolls as text, and has no rows to choose.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Device | Self::Detail | Self::Popup)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// A list's chosen row, or None while it follows the run. For text, what was last shown.
    pub subject: Option<Subject>,
    /// The first row in sight. Drawing keeps it in range.
    pub top: usize,
    pub left: usize,
    pub height: usize,
}

#[derive(Default)]
pub struct Nav {
    pub view: View,
    focus: BTreeMap<View, Pane>,
    cursors: BTreeMap<Pane, Cursor>,
    pub zoomed: bool,
    pub popup: Option<Subject>,
    /// The row last chosen beside the device, which the device and detail panes show.
    pub picked: Option<Subject>,
    /// Which of the picked page's states the device pane shows.
    pub state_index: usize,
    pub screenshot: bool,
    pub inspecting: bool,
    /// The graph's first column in sight, once the tester has panned it.
    pub pan: Option<usize>,
    /// The key of the widget that a tap would go to.
    pub aim: Option<String>,
}

impl Nav {
    pub fn focus(&self) -> Pane {
        self.focus.get(&self.view).copied().unwrap_or(self.view.main_pane())
    }

    pub fn set_focus(&mut self, pane: Pane) {
        self.focus.insert(self.view, pane);
    }

    /// The pane that keys go to.
    pub fn active(&self) -> Pane {
        if self.popup.is_some() { Pane::Popup } else { self.focus() }
    }

    pub fn cursor(&mut self, pane: Pane) -> &mut Cursor {
        self.cursors.entry(pane).or_default()
    }

    pub fn chosen(&self, pane: Pane) -> Option<Subject> {
        self.cursors.get(&pane).and_then(|cursor| cursor.subject)
    }

    pub fn choose(&mut self, pane: Pane, subject: Option<Subject>) {
        self.cursor(pane).subject = subject;
        if pane == Pane::Cases {
            self.cursor(Pane::Pages).subject = None;
        }
        if self.view.has_device() && pane != Pane::Inspector {
            (self.picked, self.state_index, self.pan) = (subject, 0, None);
            self.cursor(Pane::Device).top = 0;
        }
    }

    /// The lists of this view in which a row is chosen.
    pub fn held_lists(&self) -> Vec<Pane> {
        let lists = if self.view.has_device() {
            vec![Pane::Pages, Pane::Queue, Pane::Reasoning]
        } else {
            vec![self.view.main_pane()]
        };
        lists.into_iter().filter(|pane| self.chosen(*pane).is_some()).collect()
    }

    /// Makes every pane show the moment, and nothing that was chosen before.
    pub fn follow(&mut self) {
        for pane in [Pane::Pages, Pane::Queue, Pane::Reasoning, Pane::Fragments, Pane::Plans] {
            self.cursor(pane).subject = None;
        }
        (self.picked, self.state_index, self.pan) = (None, 0, None);
    }

    pub fn device_pane(&self) -> Pane {
        if self.inspecting { Pane::Inspector } else { Pane::Device }
    }

    /// The case whose path the graph shows.
    pub fn case(&self, model: &Model) -> Option<CaseId> {
        match (self.view == View::Cases).then(|| self.subject(model, Pane::Cases))? {
            Some(Subject::Case(case)) => Some(case),
            _ => None,
        }
    }

    /// What keys act on.
    pub fn front(&self, model: &Model) -> Option<Subject> {
        self.subject(model, self.active())
    }

    pub fn context(&self, model: &Model) -> Context {
        match self.front(model) {
            _ if self.has_device_in_hand(model) => Context::Manual,
            Some(Subject::Page(_)) => Context::Page,
            Some(Subject::Mse(_)) => Context::Mse,
            Some(Subject::Dependency(_)) => Context::Dependency,
            Some(Subject::Crash(_) | Subject::Held(_)) => Context::Finding,
            Some(Subject::Case(_)) => Context::Case,
            None if self.view == View::Cases => Context::Case,
            None if self.view == View::Dependencies => Context::Dependency,
            _ => Context::Anywhere,
        }
    }

    fn has_device_in_hand(&self, model: &Model) -> bool {
        model.is_manual() && self.active() == Pane::Device && self.screen_subject(model).is_none()
    }

    /// The page or MSE whose screen stands in for the device's.
    pub fn screen_subject(&self, model: &Model) -> Option<Subject> {
        let has_screen = |subject: &Subject| match subject {
            Subject::Page(page) => !model.knowledge().states_of(*page).is_empty(),
            subject => matches!(subject, Subject::Mse(_)),
        };
        let at_rest = self.view == View::Explore && model.run.is_none() && !model.is_under_way();
        let followed = at_rest.then(|| model.followed(Pane::Pages)).flatten();
        [self.popup, self.picked, followed].into_iter().flatten().find(has_screen)
    }

    /// The state in the device pane.
    pub fn state(&self, model: &Model) -> Option<StateId> {
        let knowledge = model.knowledge();
        match self.screen_subject(model) {
            Some(Subject::Page(page)) => {
                let states = knowledge.states_of(page);
                states.get(self.state_index).or(states.first()).copied()
            }
            Some(Subject::Mse(mse)) => Some(knowledge.mses[mse].at.state),
            _ => knowledge.current(),
        }
    }

    /// The widget of the current state that a tap would go to.
    pub fn aimed(&self, model: &Model) -> Option<usize> {
        let screen = model.knowledge().screen(model.knowledge().current()?);
        let targets = wireframe::targets(screen);
        let kept = targets.iter().find(|index| Some(&screen.widgets[**index].key) == self.aim.as_ref());
        kept.or(targets.first()).copied()
    }

    /// What opens in full: a waiting plan, unless the tester has chosen something else.
    pub fn openable(&self, model: &Model) -> Option<Subject> {
        let plan = model.waiting_plan().filter(|_| self.view == View::Explore && self.picked.is_none());
        plan.filter(|_| self.focus() == Pane::Pages).map(Subject::Plan).or_else(|| self.subject(model, self.focus()))
    }

    /// What a pane has under its cursor, or shows.
    pub fn subject(&self, model: &Model, pane: Pane) -> Option<Subject> {
        match pane {
            Pane::Popup => self.popup,
            Pane::Device => self.screen_subject(model).or(model.current_page().map(Subject::Page)),
            Pane::Detail if self.inspecting && self.view.has_device() => self.subject(model, Pane::Inspector),
            Pane::Detail if self.view == View::Explore => {
                Some(model.waiting_plan().map(Subject::Plan).or(self.picked).unwrap_or_else(|| model.activity()))
            }
            Pane::Detail if self.view == View::Timeline => self.picked.or(model.step().map(Subject::Step)),
            Pane::Detail | Pane::Coverage => self.subject(model, self.view.main_pane()),
            list => {
                let listed = |subject: &Subject| model.rows(list).position(*subject).is_some();
                let goal = || model.digest.tree.row_of(*model.path_of(self.case(model)?).goals.last()?);
                let beside_case = || (list == Pane::Pages).then(goal).flatten();
                self.chosen(list).filter(listed).or_else(beside_case).or_else(|| model.followed(list))
            }
        }
    }
}
