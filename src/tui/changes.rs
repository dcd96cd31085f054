//! What differs from an earlier session, with as much of its screens as it takes to show that.

use std::path::{Path, PathBuf};

use crate::analysis::comparison::{Change, Comparison, compare, is_same_app};
use crate::model::{Knowledge, StateId};
use crate::screen::Screen;
use crate::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Crash,
    Dependency,
    Page,
    Transition,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Dependency => "dependency",
            Self::Page => "page",
            Self::Transition => "transition",
        }
    }
}

/// Where a thing shows in one session.
pub struct Sight {
    pub page: String,
    pub screen: Screen,
    pub widget: Option<usize>,
}

pub struct Row {
    pub kind: Kind,
    pub change: Change,
    pub old: Option<Sight>,
    pub new: Option<Sight>,
}

pub struct Changes {
    /// That of the earlier session.
    pub folder: PathBuf,
    /// What both sessions looked at comes first.
    pub rows: Vec<Row>,
}

impl Changes {
    pub fn of(old: &Session, new: &Knowledge) -> Self {
        let Comparison { pages, transitions, dependencies, crashes } = compare(&old.knowledge, new);
        let kinds = [
            (Kind::Crash, crashes),
            (Kind::Dependency, dependencies),
            (Kind::Page, pages),
            (Kind::Transition, transitions),
        ];
        let row = |kind, change: Change| {
            let sight = |knowledge, id: &Option<String>| sight(knowledge, kind, id.as_ref()?);
            Row { kind, old: sight(&old.knowledge, &change.old), new: sight(new, &change.new), change }
        };
        let mut rows =
            Vec::from_iter(kinds.into_iter().flat_map(|(kind, all)| all.into_iter().map(move |it| row(kind, it))));
        rows.sort_by_key(|row| !row.change.change.is_sure() && row.kind != Kind::Crash);
        Self { folder: old.folder.clone(), rows }
    }

    /// The error is a sentence for the tester.
    pub fn read(folder: &Path, target: &str, new: &Knowledge) -> Result<Self, String> {
        let old = Session::open(folder).map_err(|error| format!("Not compared: {error}."))?;
        match is_same_app(&old.header.target, target) {
            true => Ok(Self::of(&old, new)),
            false => Err(format!("{} is of {}. Choose a session of this app.", folder.display(), old.header.target)),
        }
    }

    /// How many are more than a matter of what each session reached.
    pub fn sure(&self) -> usize {
        self.rows.iter().filter(|row| row.change.change.is_sure()).count()
    }
}

fn sight(knowledge: &Knowledge, kind: Kind, id: &str) -> Option<Sight> {
    let (state, widget): (StateId, _) = match kind {
        Kind::Crash => {
            let crash = knowledge.crashes.iter().find(|it| it.id.to_string() == id)?;
            let step = knowledge.steps.iter().find(|step| step.crash == Some(crash.id))?;
            (step.from?, step.action.widget)
        }
        Kind::Dependency => {
            let effect = knowledge.dependencies.iter().find(|it| it.id.to_string() == id)?.effect;
            (effect.state, effect.widget)
        }
        Kind::Page | Kind::Transition => {
            let page = knowledge.live_pages().find(|it| it.id.to_string() == id)?;
            (*knowledge.states_of(page.id).first()?, None)
        }
    };
    Some(Sight { page: knowledge.place_name(state).to_owned(), screen: knowledge.screen(state).clone(), widget })
}
