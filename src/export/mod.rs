//! Results in the forms that other tools read.

pub mod graph;
pub mod html;
pub mod junit;
pub mod maestro;

use crate::model::{Case, CaseId, Crash, CrashId, Dependency, DependencyId, Knowledge, Status, Verdict};

/// The one finding that an export is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Only {
    Dependency(DependencyId),
    Crash(CrashId),
    Case(CaseId),
}

/// What an export holds.
pub struct Findings<'k> {
    pub only: Option<Only>,
    pub dependencies: Vec<&'k Dependency>,
    pub crashes: Vec<&'k Crash>,
    pub cases: Vec<&'k Case>,
}

impl Only {
    /// A case's own id comes last, as it may look like one of ours.
    pub fn named(knowledge: &Knowledge, id: &str) -> Option<Self> {
        let dependency =
            knowledge.dependencies.iter().find(|it| it.id.to_string() == id).map(|it| Self::Dependency(it.id));
        let crash = || knowledge.crashes.iter().find(|it| it.id.to_string() == id).map(|it| Self::Crash(it.id));
        dependency.or_else(crash).or_else(|| knowledge.case_named(id).map(|case| Self::Case(case.id)))
    }
}

impl<'k> Findings<'k> {
    /// Without `only`, the dependencies are those that the tester has accepted, or the device confirmed and the tester let stand.
    pub fn of(knowledge: &'k Knowledge, only: Option<Only>) -> Self {
        let stands = |it: &Dependency| {
            knowledge.verdict(it.id).map_or(it.status == Status::Confirmed, |said| said == Verdict::Accepted)
        };
        let is_named = |one: Only| only.is_none_or(|only| only == one);
        let dependencies = match only {
            None => knowledge.listed_dependencies().filter(|it| stands(it)).collect(),
            Some(_) => knowledge.dependencies.iter().filter(|it| is_named(Only::Dependency(it.id))).collect(),
        };
        let crashes = knowledge.crashes.iter().filter(|it| is_named(Only::Crash(it.id))).collect();
        Self {
            only,
            dependencies,
            crashes,
            cases: knowledge.cases.iter().filter(|it| is_named(Only::Case(it.id))).collect(),
        }
    }
}

/// At most so many characters of one line.
fn short(text: &str, most: usize) -> String {
    let line = crate::screen::text::clean(text);
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

/// For XML and HTML alike. XML 1.0 has no way to write most control characters.
fn markup(text: &str) -> String {
    let plain = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    quick_xml::escape::escape(plain).into_owned()
}
