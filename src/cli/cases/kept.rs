//! The mappings that a session holds for a suite's cases.

use std::collections::{BTreeMap, BTreeSet};

use crate::import::mapping_file::words;
use crate::model::{Case, CaseId, Gap, Knowledge, Mapping, Script};

pub struct Kept<'k> {
    by_id: BTreeMap<&'k str, &'k Case>,
    /// The tester's, by their words, since an id that counts lines moves when a line is added.
    corrected: BTreeMap<String, &'k Case>,
    in_suite: BTreeSet<String>,
}

impl<'k> Kept<'k> {
    pub fn of(knowledge: &'k Knowledge, scripts: &[Script]) -> Self {
        let corrected = knowledge.cases.iter().filter(|case| case.mapping.source == Mapping::TESTER);
        Self {
            by_id: knowledge.cases.iter().map(|case| (case.script.id.as_str(), case)).collect(),
            corrected: corrected.map(|case| (words(&case.script), case)).collect(),
            in_suite: scripts.iter().map(words).collect(),
        }
    }

    pub fn id(&self, script: &Script) -> Option<CaseId> {
        self.by_id.get(script.id.as_str()).map(|case| case.id)
    }

    pub fn mapping(&self, script: &Script) -> Option<Mapping> {
        let (own, said) = (self.by_id.get(script.id.as_str()), words(script));
        if let Some(case) = own.and_then(|case| case.with_passwords(script)) {
            return Some(case.mapping);
        }
        if let Some(case) = own.filter(|case| words(&case.script) == said).or(self.corrected.get(&said)) {
            return Some(case.mapping.clone());
        }
        let is_reworded = |case: &&&Case| !self.in_suite.contains(&words(&case.script));
        let mut mapping =
            own.filter(|case| case.mapping.source == Mapping::TESTER).filter(is_reworded)?.mapping.clone();
        // The tester's steps stay, but must not pass for words that they were not made for.
        mapping.gaps = vec![Gap { clause: script.text.clone(), after: mapping.steps.len(), ..Gap::default() }];
        mapping.reason = "Its words changed after the tester mapped it. Correct it in the workbench, or take the gap \
                          out of its mapping file."
            .into();
        Some(mapping)
    }
}
