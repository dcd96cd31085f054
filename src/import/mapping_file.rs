//! A mapped case as a file that a team reviews, edits and commits. `docs/cases.md` specifies it.

use std::ops::Not;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::toml_file::{FileError, TomlFile};
use crate::analysis::identity::digest;
use crate::model::{CaseStep, Direction, Expectation, Gap, Gesture, Mapping, Part, Script, Selector};
use crate::screen::Role;
use crate::screen::text::clean;

const HEADING: &str = "# A case as a path through the app. Edit it freely: a step needs only a page and a label.\n";
const REMEDY: &str = "Mend the file, or delete it to have the case mapped again";
const MAX_NAME: usize = 48;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written<L> {
    id: String,
    text: String,
    source: String,
    reason: String,
    /// Fingerprints of the case's words, and of the steps as they were written.
    words: String,
    written: String,
    #[serde(rename = "step")]
    lines: Vec<L>,
}

/// A step, or in its place among the steps, an expectation or a gap.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    expect: Option<String>,
    gap: Option<String>,
    page: Option<String>,
    label: Option<String>,
    action: Option<Gesture>,
    text: Option<String>,
    direction: Option<Direction>,
    ensure: Option<bool>,
    #[serde(skip_serializing_if = "Not::not")]
    any: bool,
    part: Option<Part>,
    role: Option<Role>,
    id: Option<String>,
    context: Option<String>,
    leads_to: Option<String>,
    clause: Option<String>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Placed(Spanned<Line>);

impl Default for Placed {
    fn default() -> Self {
        Self(Spanned::new(0..0, Line::default()))
    }
}

pub struct MappingFile {
    pub mapping: Mapping,
    text: String,
    words: String,
    written: String,
}

impl MappingFile {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&TomlFile::read(path, REMEDY)?)
    }

    fn parse(file: &TomlFile) -> Result<Self, FileError> {
        let Written::<Placed> { text, source, reason, words, written, lines, .. } = file.parse()?;
        if lines.is_empty() && written != fingerprint(&Mapping::default()) {
            return Err(file.fault(None, "it has no [[step]]"));
        }
        let mut mapping = Mapping { source: clean(&source), reason: clean(&reason), ..Mapping::default() };
        for Placed(line) in lines {
            let start = line.span().start;
            line.into_inner().add_to(&mut mapping).map_err(|cause| file.fault(Some(start), cause))?;
        }
        Ok(Self { mapping, text, words, written })
    }

    /// A file that was written by hand may have no fingerprint, and no text.
    pub fn is_for(&self, script: &Script) -> bool {
        if self.words.is_empty() {
            self.text.is_empty() || self.text == script.text
        } else {
            self.words == words(script)
        }
    }

    pub fn is_edited(&self) -> bool {
        !self.started_as(&self.mapping)
    }

    /// Whether it held this mapping before any edits.
    pub fn started_as(&self, mapping: &Mapping) -> bool {
        self.written == fingerprint(mapping)
    }
}

impl Line {
    fn of(step: &CaseStep) -> Self {
        let filled = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Self {
            page: Some(step.target.page.clone()),
            label: filled(&step.target.label),
            action: Some(step.action),
            text: step.text.clone(),
            direction: step.direction,
            ensure: step.ensure,
            any: step.any,
            part: Some(step.part),
            role: Some(step.target.role).filter(|role| *role != Role::default()),
            id: filled(&step.target.id),
            context: filled(&step.target.context),
            leads_to: step.leads_to.clone(),
            clause: filled(&step.clause),
            ..Self::default()
        }
    }

    fn add_to(self, mapping: &mut Mapping) -> Result<(), &'static str> {
        let after = mapping.steps.len();
        let line = |text: Option<String>| clean(&text.unwrap_or_default());
        match (self.page, self.expect, self.gap) {
            (None, Some(text), None) if self.label.is_none() => mapping.expectations.push(Expectation { text, after }),
            (None, None, Some(clause)) if self.label.is_none() => {
                mapping.gaps.push(Gap { clause, after, ..Gap::default() })
            }
            (page @ Some(_), None, None) => {
                let action = self.action.unwrap_or(if self.text.is_some() { Gesture::Input } else { Gesture::Tap });
                let is_bare = matches!(action, Gesture::Back | Gesture::Enter | Gesture::Scroll | Gesture::Swipe);
                if !is_bare && self.label.is_none() && self.role.is_none() && self.id.is_none() {
                    return Err("this step has no label");
                }
                let (page, label, id, context) = (line(page), line(self.label), line(self.id), line(self.context));
                let target = Selector { page, label, role: self.role.unwrap_or_default(), id, context, at: None };
                mapping.steps.push(CaseStep {
                    text: self.text,
                    direction: self.direction,
                    ensure: self.ensure,
                    any: self.any,
                    leads_to: self.leads_to,
                    clause: self.clause.unwrap_or_default(),
                    ..CaseStep::new(action, self.part.unwrap_or(Part::Goal), target)
                });
            }
            (None, None, None) => return Err("this step has no page"),
            _ => return Err("an expect or a gap needs a [[step]] of its own"),
        }
        Ok(())
    }
}

fn lines(mapping: &Mapping) -> Vec<Line> {
    let mut lines = Vec::new();
    for after in 0..=mapping.steps.len() {
        let gaps = mapping.gaps.iter().filter(|gap| gap.after == after);
        lines.extend(gaps.map(|gap| Line { gap: Some(gap.clause.clone()), ..Line::default() }));
        let expected = mapping.expectations.iter().filter(|it| it.after == after);
        lines.extend(expected.map(|it| Line { expect: Some(it.text.clone()), ..Line::default() }));
        lines.extend(mapping.steps.get(after).map(Line::of));
    }
    lines
}

/// The same for two mappings that a file would give the same steps.
pub fn fingerprint(mapping: &Mapping) -> String {
    digest([serde_json::to_string(&lines(mapping)).unwrap_or_default().as_str()])
}

/// The same for two cases that say the same, whatever their ids and sections.
pub fn words(script: &Script) -> String {
    let said = (&script.text, &script.preconditions, &script.steps);
    digest([serde_json::to_string(&said).unwrap_or_default().as_str()])
}

pub fn to_text(script: &Script, mapping: &Mapping) -> String {
    let written = Written {
        id: script.id.clone(),
        text: script.text.clone(),
        source: mapping.source.clone(),
        reason: mapping.reason.clone(),
        words: words(script),
        written: fingerprint(mapping),
        lines: lines(mapping),
    };
    format!("{HEADING}{}", toml::to_string(&written).unwrap_or_default())
}

/// `C41.toml`. An id that some file system would refuse, or take for another, is shortened and has its hash added.
pub fn name(id: &str) -> String {
    let is_plain = id.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c));
    let is_device = id.len() <= 4 && ["CON", "PRN", "AUX", "NUL", "COM", "LPT"].iter().any(|it| id.starts_with(it));
    if is_plain && !is_device && !id.starts_with('-') && (1..=MAX_NAME).contains(&id.len()) {
        return format!("{id}.toml");
    }
    let parts = id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let slug: String = parts.flat_map(|part| part.chars().chain(['-'])).take(MAX_NAME).collect();
    format!("{slug}{}.case.toml", digest([id]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<MappingFile, FileError> {
        MappingFile::parse(&TomlFile::of(Path::new("a.toml"), text, REMEDY))
    }

    #[test]
    fn a_fault_names_its_line() {
        let error = parse("[[step]]\npage = 'A'\nlabel = 'B'\n\n[[step]]\nlabel = 'C'\n").err().unwrap();
        assert!(error.to_string().starts_with("a.toml, line 5: this step has no page. Mend"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(64))]

        #[test]
        fn what_is_written_reads_back_unedited(label in "\\PC{1,20}", text in ".{0,20}") {
            let target = Selector { page: "A".into(), label: clean(&label), role: Role::Input, ..Selector::default() };
            let step = CaseStep { text: Some(text.clone()), ..CaseStep::new(Gesture::Input, Part::Goal, target) };
            let expectations = vec![Expectation { text: text.clone(), after: 1 }];
            let mapping = Mapping { steps: vec![step], expectations, ..Mapping::default() };
            let script = Script { text, ..Script::default() };
            let file = parse(&to_text(&script, &mapping)).unwrap();
            prop_assert!(file.is_for(&script) && !file.is_edited());
            prop_assert_eq!(file.mapping, mapping);
        }

        #[test]
        fn every_id_has_a_safe_name_of_its_own(id in ".{0,80}") {
            let file = name(&id);
            prop_assert!(file.len() < 100 && !file.starts_with(['.', '-']));
            prop_assert!(file.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)));
            prop_assert_ne!(file.to_lowercase(), name(&format!("{id}/")).to_lowercase());
        }
    }
}
