//! Bounds the calls that carry few items, so that their number follows the app's size and not the run's length.
//!
//! A batch counts whether or not the cache answers it, so a cached rerun asks the same questions.

use std::collections::HashMap;

/// The size of app that the allowances are for. A larger one gets more in proportion.
const PAGES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Errand {
    FewPages,
    FewMses,
    FewImpacts,
    NewForm,
    RefusedForm,
    Dialog,
}

impl Errand {
    fn allowance(self) -> usize {
        match self {
            Self::FewPages | Self::FewImpacts => 1,
            Self::FewMses | Self::RefusedForm | Self::Dialog => 2,
            Self::NewForm => 4,
        }
    }
}

#[derive(Default)]
pub struct Ration(HashMap<Errand, usize>);

impl Ration {
    /// Tells whether there was a call left for this errand.
    pub fn take(&mut self, errand: Errand, pages: usize) -> bool {
        let used = self.0.entry(errand).or_default();
        let granted = *used < errand.allowance() * pages.max(PAGES) / PAGES;
        *used += usize::from(granted);
        granted
    }
}
