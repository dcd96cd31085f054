//! Where the tester is: the view, the focused pane, and each pane's choice and scroll position.

use std::collections::BTreeMap;

use super::model::Model;
use super::subject::Subject;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    #[default]
    Explore,
    Fragments,
    Plans,
    Dependencies,
    Findings,
}

impl View {
    pub const ALL: [Self; 5] = [Self::Explore, Self::Fragments, Self::Plans, Self::Dependencies, Self::Findings];

    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "Explore",
            Self::Fragments => "Fragments",
            Self::Plans => "Plans",
            Self::Dependencies => "Dependencies",
            Self::Findings => "Findings",
        }
    }

    pub(super) fn main_pane(self) -> Pane {
        match self {
            Self::Explore => Pane::Pages,
            Self::Fragments => Pane::Fragments,
            Self::Plans => Pane::Plans,
            Self::Dependencies => Pane::Dependencies,
            Self::Findings => Pane::Findings,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pane {
    Device,
    Pages,
    Queue,
    Reasoning,
    Fragments,
    Plans,
    Dependencies,
    Findings,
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
    pub height: usize,
}

#[derive(Default)]
pub struct Nav {
    pub view: View,
    focus: BTreeMap<View, Pane>,
    cursors: BTreeMap<Pane, Cursor>,
    pub zoomed: bool,
    pub popup: Option<Subject>,
    /// The row last chosen in the Explore view, which the device and detail panes show.
    pub picked: Option<Subject>,
    /// Which of the picked page's states the device pane shows.
    pub state_index: usize,
    pub screenshot: bool,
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
        if self.view == View::Explore {
            (self.picked, self.state_index) = (subject, 0);
            self.cursor(Pane::Device).top = 0;
        }
    }

    /// The lists of this view in which a row is chosen.
    pub fn held_lists(&self) -> Vec<Pane> {
        let lists = match self.view {
            View::Explore => vec![Pane::Pages, Pane::Queue, Pane::Reasoning],
            view => vec![view.main_pane()],
        };
        lists.into_iter().filter(|pane| self.chosen(*pane).is_some()).collect()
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
            Pane::Device => self.picked.or(model.current_page().map(Subject::Page)),
            Pane::Detail if self.view == View::Explore => {
                Some(model.waiting_plan().map(Subject::Plan).or(self.picked).unwrap_or(model.activity()))
            }
            Pane::Detail => self.subject(model, self.view.main_pane()),
            list => {
                let listed = |subject: &Subject| model.rows(list).position(*subject).is_some();
                self.chosen(list).filter(listed).or_else(|| model.followed(list))
            }
        }
    }
}
