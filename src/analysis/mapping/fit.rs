//! How much of a clause a widget accounts for, and how much of the widget the clause does.

use std::collections::HashMap;

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use super::clause::{Clause, Term};
use super::lexicon::{Word, WordId};
use crate::analysis::vocabulary::language::Cue;
use crate::screen::Role;

/// How surely each term of a clause is accounted for, from 0 to 1.
pub type Cover = Vec<f32>;

/// From here on, a term counts as accounted for.
pub const COVERED: f32 = 0.45;
/// What a widget's detail, its row or section, and its id count for beside its label.
const ASIDES: [f32; 3] = [0.7, 0.65, 0.6];
const TITLE: f32 = 0.8;
const TEXT: f32 = 0.6;

#[derive(Clone)]
pub struct Fit {
    pub cover: Cover,
    /// The share of its label that the case has.
    pub precision: f32,
    /// Its label starts with a deed that the case does not ask for.
    pub foreign: Option<Cue>,
    /// Its label says the opposite: "Hide x" for "x".
    pub inverted: bool,
}

pub struct Matcher<'a> {
    pub clause: &'a Clause,
    terms: HashMap<WordId, Vec<(usize, f32)>>,
    /// The words of the case's other clauses, which "it" may stand for.
    background: &'a [WordId],
}

pub fn merge(cover: &mut Cover, more: &Cover, scale: f32) {
    cover.iter_mut().zip(more).for_each(|(old, new)| *old = old.max(new * scale));
}

impl<'a> Matcher<'a> {
    pub fn new(clause: &'a Clause, background: &'a [WordId]) -> Self {
        let mut terms: HashMap<WordId, Vec<(usize, f32)>> = HashMap::new();
        for (index, term) in clause.terms.iter().enumerate() {
            term.kin.iter().for_each(|(word, strength)| terms.entry(*word).or_default().push((index, *strength)));
        }
        Self { clause, terms, background }
    }

    pub fn blank(&self) -> Cover {
        vec![0.0; self.clause.terms.len()]
    }

    pub fn worth(&self, cover: &Cover) -> f32 {
        self.clause.terms.iter().zip(cover).map(|(term, cover)| term.weight * cover).sum()
    }

    fn lay(&self, cover: &mut Cover, words: impl IntoIterator<Item = WordId>, scale: f32) {
        for (term, strength) in words.into_iter().filter_map(|word| self.terms.get(&word)).flatten() {
            cover[*term] = cover[*term].max(strength * scale);
        }
    }

    pub fn precision(&self, label: &[Word]) -> f32 {
        let known = |word: &Word| match self.terms.contains_key(&word.id) {
            true => 1.0,
            false => 0.7 * f32::from(self.background.contains(&word.id)),
        };
        let whole: f32 = label.iter().map(|word| word.weight).sum();
        label.iter().map(|word| word.weight * known(word)).sum::<f32>() / whole.max(f32::EPSILON)
    }

    pub fn words(&self, label: &[Word], asides: &[&[Word]]) -> Cover {
        let mut cover = self.blank();
        self.lay(&mut cover, label.iter().map(|word| word.id), 1.0);
        asides.iter().zip(ASIDES).for_each(|(words, scale)| self.lay(&mut cover, words.iter().map(|it| it.id), scale));
        cover
    }

    /// A literal counts whole or not at all, and a new name is not met by what the app has already.
    fn judge_values(&self, cover: &mut Cover, is_content: bool) {
        for value in &self.clause.values {
            let terms = &mut cover[value.terms.clone()];
            if (value.literal && terms.contains(&0.0)) || (value.fresh && is_content) {
                terms.fill(0.0);
            }
        }
    }

    pub fn target(&self, atlas: &Atlas, id: TargetId) -> Fit {
        let target = &atlas.targets[id];
        let mut cover = self.words(&target.label, &target.asides.each_ref().map(|words| &**words));
        self.judge_values(
            &mut cover,
            target.role == Role::Input
                || (target.role == Role::Button
                    && (target.item
                        || target.late
                        || atlas.widget(id).group.is_some() && !atlas.spots[target.spot].overlay)),
        );
        let mut inverted = target.label.iter().filter(|word| word.cues.any(&[Cue::Not, Cue::Off])).count() % 2 == 1;
        let mut precision = self.precision(&target.label);
        for (index, term) in self.clause.terms.iter().enumerate().filter(|_| target.role == Role::Switch) {
            if cover[index] == 0.0 && target.label.iter().any(|word| term.opposites.contains(&word.id)) {
                (cover[index], inverted, precision) = (0.75, !inverted, precision.max(0.8));
            }
        }
        let opens_page = matches!(target.lead, Lead::Opens(spot) if !atlas.spots[spot].overlay);
        let deed = target
            .label
            .first()
            .filter(|word| target.role == Role::Button && !target.item && !self.terms.contains_key(&word.id));
        let mut foreign = deed.and_then(|word| [Cue::Grave, Cue::Create].into_iter().find(|cue| word.cues.has(*cue)));
        // To queue something is to add it to the queue.
        let verb = self.clause.verb.filter(|verb| self.clause.terms[*verb].meaningful && cover[*verb] >= 1.0);
        if foreign == Some(Cue::Create) && verb.is_some() {
            (foreign, precision) = (None, precision.max(0.9));
        }
        Fit { cover, precision, foreign: foreign.map(|cue| if opens_page { Cue::Create } else { cue }), inverted }
    }

    /// What being on a page accounts for. An item's page bears the name of whichever item was seen first.
    pub fn spot(&self, atlas: &Atlas, id: SpotId) -> Cover {
        let (spot, mut cover) = (&atlas.spots[id], self.blank());
        self.lay(&mut cover, spot.title.iter().map(|word| word.id), TITLE);
        self.lay(&mut cover, spot.texts.iter().copied(), TEXT);
        self.judge_values(&mut cover, true);
        for (term, cover) in self.clause.terms.iter().zip(&mut cover) {
            if term.value.is_some()
                && (spot.shows_item || (spot.overlay && !spot.form.fields.is_empty() && *cover <= TEXT))
            {
                *cover = 0.0;
            } else if term.value.is_some() && *cover > 0.0 {
                *cover = 0.9;
            }
        }
        // A text that has the verb does not carry it out.
        self.clause.verb.into_iter().for_each(|verb| {
            cover[verb] = cover[verb].min(
                if spot.title.iter().any(|word| self.clause.terms[verb].kin.iter().any(|kin| kin.0 == word.id)) {
                    TEXT
                } else {
                    0.0
                },
            )
        });
        cover
    }

    /// The options that a page has chosen from the start.
    pub fn defaults(&self, atlas: &Atlas, id: SpotId) -> Cover {
        let mut cover = self.blank();
        self.lay(&mut cover, atlas.spots[id].defaults.iter().copied(), 0.95);
        cover
    }

    /// The share of the meaningful words that is accounted for, or None if the verb or a value is not.
    pub fn share(&self, cover: &Cover) -> Option<f32> {
        let terms = || self.clause.terms.iter().zip(cover).enumerate().filter(|(_, (term, _))| term.meaningful);
        let is_vital = |index: usize| self.clause.verb == Some(index) || self.clause.terms[index].value.is_some();
        if terms().any(|(index, (_, cover))| is_vital(index) && *cover < COVERED) {
            return None;
        }
        // A value fits into any field, so it says little about whether this is the right one.
        let weight = |term: &Term| term.weight * if term.value.is_some() { 0.35 } else { 1.0 };
        let whole: f32 = terms().map(|(_, (term, _))| weight(term)).sum();
        let met: f32 = terms().filter(|(_, (_, cover))| **cover >= COVERED).map(|(_, (term, _))| weight(term)).sum();
        Some(if whole > 0.0 { met / whole } else { 1.0 })
    }

    /// The meaningful words that nothing accounts for, as the case spells them.
    pub fn missing(&self, cover: &Cover) -> Vec<String> {
        let terms = self.clause.terms.iter().zip(cover).filter(|(term, cover)| term.meaningful && **cover < COVERED);
        terms.map(|(term, _)| term.token.lower.clone()).collect()
    }
}
