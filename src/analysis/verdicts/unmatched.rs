//! The entries of a verdicts file that name nothing in a session. A misspelled one would otherwise pass unnoticed.

use super::mses_of;
use crate::analysis::matching::Matcher;
use crate::model::{Knowledge, Verdicts};

/// Crashes are left out: a known one that does not happen is good news.
pub fn unmatched(verdicts: &Verdicts, knowledge: &Knowledge) -> Vec<String> {
    let matcher = Matcher::new(knowledge);
    let pages = verdicts.pages.iter().filter(|it| matcher.page(&it.page).is_none());
    let mses = verdicts.mses.iter().filter(|it| mses_of(&matcher, it).is_empty());
    let dependencies = verdicts.dependencies.iter().filter(|it| matcher.dependencies(&it.causes, &it.page).is_empty());
    (pages.map(|it| format!("the page \"{}\"", it.page.title)))
        .chain(mses.map(|it| format!("the MSE \"{}\" on \"{}\"", it.label, it.page.title)))
        .chain(dependencies.map(|it| format!("a dependency of \"{}\"", it.page.title)))
        .collect()
}
