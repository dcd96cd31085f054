//! Finds the walks that carry out one clause: a beam search over the widgets that its words name.

mod acceptance;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::mapping::atlas::{Atlas, Lead, SpotId, TargetId};
use crate::analysis::mapping::fit::{COVERED, Cover, Fit, Matcher, merge};
use crate::analysis::mapping::paths::Paths;
use crate::analysis::mapping::walk::{Stride, Walk};
use crate::analysis::mapping::{forms, typing};
use crate::analysis::routes::EVENT;
use crate::model::{Gesture, Part};
use crate::screen::Role;

const BEAM: usize = 8;
/// The most widgets that one clause names, and the most that are weighed for it.
const MAX_USES: usize = 8;
const MAX_CANDIDATES: usize = 60;
const TRIED_EACH_TURN: usize = 14;
/// What a step costs, in words accounted for.
const STEP: f32 = 0.06;

/// One thing that a clause's words may ask for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Press(TargetId),
    Type(TargetId, usize),
    Dial(SpotId, usize),
    /// Look for a value among the rows like this one.
    Seek(TargetId, usize),
    Visit(SpotId),
}

#[derive(Clone)]
pub struct Attempt<'a> {
    pub walk: Walk<'a>,
    pub cover: Cover,
    pub score: f32,
    /// The widget that it used last, and how much of that label the case has.
    pub last: Option<TargetId>,
    pub precision: f32,
    penalty: f32,
    /// What its own widgets account for, apart from ways and pages.
    claimed: Cover,
    uses: Vec<Use>,
    /// It has set a switch or an option.
    set: bool,
    /// Its last use did something, and opened nothing.
    spent: bool,
}

pub struct Search<'a, 'm> {
    atlas: &'a Atlas<'a>,
    paths: &'a Paths,
    matcher: &'m Matcher<'m>,
    fits: BTreeMap<TargetId, Fit>,
    /// The best first.
    pub candidates: Vec<TargetId>,
    pages: Vec<SpotId>,
}

impl<'a, 'm> Search<'a, 'm> {
    pub fn new(atlas: &'a Atlas<'a>, paths: &'a Paths, matcher: &'m Matcher<'m>, from: &Walk) -> Self {
        let terms = matcher.clause.terms.iter().filter(|term| {
            term.meaningful || matcher.clause.is_bare() || !term.token.is_verb() || matcher.clause.switches
        });
        let words: BTreeSet<usize> =
            terms.flat_map(|term| term.kin.iter().map(|kin| kin.0).chain(term.opposites.iter().copied())).collect();
        let named: BTreeSet<TargetId> =
            words.iter().filter_map(|word| atlas.postings.get(*word)).flatten().copied().collect();
        let reachable = named.into_iter().filter_map(|id| Some((id, from.plan(atlas.targets[id].spot)?.0)));
        let mut ranked: Vec<(f32, TargetId, Fit)> = reachable
            .map(|(id, cost)| {
                let fit = matcher.target(atlas, id);
                let mut cover = matcher.spot(atlas, atlas.targets[id].spot);
                merge(&mut cover, &fit.cover, 1.0);
                let own = matcher.worth(&fit.cover) * (0.5 + fit.precision);
                (own + 0.5 * matcher.worth(&cover) - STEP * (cost / EVENT) as f32, id, fit)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(MAX_CANDIDATES);
        let is_named = |spot: &SpotId| {
            let spot = &atlas.spots[*spot];
            !spot.overlay && !spot.shows_item && spot.title.iter().any(|word| words.contains(&word.id))
        };
        let pages = (0..atlas.spots.len()).filter(is_named).filter(|spot| from.plan(*spot).is_some());
        let mut pages: Vec<SpotId> = pages.collect();
        pages.sort_by(|a, b| {
            matcher.precision(&atlas.spots[*b].title).total_cmp(&matcher.precision(&atlas.spots[*a].title))
        });
        pages.truncate(4);
        let candidates = ranked.iter().map(|it| it.1).collect();
        Self {
            atlas,
            paths,
            matcher,
            fits: ranked.into_iter().map(|(_, id, fit)| (id, fit)).collect(),
            candidates,
            pages,
        }
    }

    /// Every attempt that was weighed, the best first.
    pub fn run(&self, from: &Walk<'a>) -> Vec<Attempt<'a>> {
        let (walk, cover) = (from.clone(), self.matcher.blank());
        let start = Attempt {
            walk,
            claimed: cover.clone(),
            cover,
            score: 0.0,
            last: None,
            precision: 1.0,
            penalty: 0.0,
            uses: Vec::new(),
            set: false,
            spent: false,
        };
        let (mut beam, mut all) = (vec![start], Vec::new());
        for _ in 0..MAX_USES {
            let mut next = Vec::new();
            for attempt in &beam {
                next.extend(self.uses(attempt).into_iter().filter_map(|it| self.extend(attempt, it, from)));
            }
            next.sort_by(|a, b| b.score.total_cmp(&a.score));
            beam = next.iter().take(BEAM).cloned().collect();
            all.extend(next.into_iter().take(4 * BEAM));
        }
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        all
    }

    fn uses(&self, attempt: &Attempt) -> Vec<Use> {
        let (atlas, clause) = (self.atlas, self.matcher.clause);
        if attempt.spent && !clause.lists {
            return Vec::new();
        }
        let adds = |id: &TargetId| self.gain(&attempt.claimed, &self.fits[id].cover) > 0.1;
        let here = attempt.walk.top().spot;
        let is_near = |id: &TargetId| self.paths.cost(here, atlas.targets[*id].spot).is_some_and(|cost| cost <= EVENT);
        let fresh = || self.candidates.iter().copied().filter(adds);
        let named: BTreeSet<TargetId> =
            fresh().take(TRIED_EACH_TURN).chain(fresh().filter(is_near).take(TRIED_EACH_TURN)).collect();
        let mut uses: Vec<Use> = named.iter().copied().map(Use::Press).collect();
        uses.extend(self.pages.iter().copied().map(Use::Visit));
        // The opener of a form may have been accounted for by the way there, so its fields are offered with it.
        let opened = named.iter().flat_map(|id| match atlas.targets[*id].lead {
            Lead::Opens(spot) => [spot, atlas.targets[*id].spot],
            _ => [atlas.targets[*id].spot; 2],
        });
        let spots: BTreeSet<SpotId> =
            opened.chain(attempt.walk.open_spots()).chain(self.paths.neighbours(here).take(20)).collect();
        let open = (0..clause.values.len())
            .filter(|value| attempt.cover[clause.values[*value].terms.clone()].iter().any(|it| *it < 0.7));
        for value in open.take(3) {
            for spot in spots.iter().copied() {
                let (form, targets) = (&atlas.spots[spot].form, &atlas.spots[spot].targets);
                uses.extend(form.fields.iter().take(24).map(|field| Use::Type(*field, value)));
                uses.extend(form.keypad.map(|_| Use::Dial(spot, value)));
                let rows =
                    targets.iter().copied().filter(|id| atlas.targets[*id].item && clause.values[value].may_name);
                uses.extend(rows.take(1).map(|row| Use::Seek(row, value)));
            }
        }
        uses.retain(|it| !attempt.uses.contains(it));
        uses
    }

    fn gain(&self, old: &Cover, new: &Cover) -> f32 {
        self.matcher
            .clause
            .terms
            .iter()
            .zip(old.iter().zip(new))
            .map(|(term, (old, new))| term.weight * (new - old).max(0.0))
            .sum()
    }

    fn fit(&self, id: TargetId) -> Fit {
        self.fits.get(&id).cloned().unwrap_or_else(|| self.matcher.target(self.atlas, id))
    }

    fn extend(&self, before: &Attempt<'a>, next: Use, start: &Walk) -> Option<Attempt<'a>> {
        let (atlas, clause) = (self.atlas, self.matcher.clause);
        let typed = match next {
            Use::Type(field, value) => Some(typing::cover(atlas, self.matcher, field, value, start.top().spot)?),
            _ => None,
        };
        let mut attempt = before.clone();
        let own = match next {
            Use::Press(id) => self.press(&mut attempt, id)?,
            Use::Type(field, value) => self.type_in(&mut attempt, field, value).and(typed)?,
            Use::Dial(spot, value) => self.dial(&mut attempt, spot, value)?,
            Use::Seek(row, value) => self.seek(&mut attempt, row, value)?,
            Use::Visit(spot) => self.visit(&mut attempt, spot)?,
        };
        let is_under_way = !before.uses.is_empty();
        // Only a clause that lists several things may go elsewhere, and only once it has done one.
        let leaves = |stride: &Stride| {
            stride.gesture == Gesture::Back
                || stride.target.is_some_and(|id| {
                    atlas.targets[id].role == Role::Tab
                        && before.last.is_none_or(|last| !atlas.targets[last].item && !atlas.spots[stride.spot].overlay)
                })
                || (stride.part == Part::Finish
                    && before
                        .uses
                        .iter()
                        .any(|it| matches!(it, Use::Type(field, _) if atlas.targets[*field].spot == stride.spot))
                    && stride.gesture == Gesture::Tap)
        };
        if is_under_way && attempt.walk.strides[before.walk.strides.len()..].iter().any(leaves) {
            attempt.penalty += (clause.lists && (before.spent || before.set)).then_some(0.2)?;
        }
        for index in before.walk.strides.len()..attempt.walk.strides.len() {
            self.pass(&mut attempt, index);
        }
        // What the way there already accounts for is no reason to use this too.
        let is_idle =
            self.gain(&attempt.cover, &own) < 0.02 && (before.set || !attempt.set) && !matches!(next, Use::Visit(_));
        merge(&mut attempt.cover, &own, 1.0);
        attempt.penalty += 0.3 * f32::from(is_idle);
        if is_under_way {
            // Each further use must answer words that no other has, or finish what the clause began.
            let is_new = |index: usize| {
                let is_unanswered =
                    before.cover[index] < COVERED || clause.terms[index].value.is_some() || attempt.precision >= 0.7;
                clause.terms[index].meaningful
                    && own[index] >= COVERED
                    && before.claimed[index] < COVERED
                    && is_unanswered
            };
            // What is typed is of no use to a widget that lies outside its form.
            let strays = before.last.zip(attempt.last).is_some_and(|(field, now)| {
                let spot = atlas.targets[field].spot;
                let is_loose = atlas.spots[spot].form.submit.is_none() && !forms::is_search(atlas, field);
                atlas.targets[field].role == Role::Input && is_loose && atlas.targets[now].spot != spot
            });
            if strays || (!(0..own.len()).any(is_new) && (before.set || !attempt.set || !clause.switches)) {
                return None;
            }
            attempt.penalty += if before.spent { 0.3 } else { 0.12 };
            attempt.penalty += 0.04 * f32::from(matches!(next, Use::Type(..)) && before.set);
        }
        let claimed = match next {
            Use::Press(id) if matches!(atlas.targets[id].lead, Lead::Opens(_)) && !atlas.targets[id].item => None,
            Use::Press(id) => Some(self.matcher.words(&atlas.targets[id].label, &[])),
            Use::Visit(_) => None,
            _ => Some(own),
        };
        claimed.iter().for_each(|claimed| merge(&mut attempt.claimed, claimed, 1.0));
        if let Some((last, now)) = before.last.zip(attempt.last) {
            // A form is filled in from the top.
            attempt.penalty += 0.03 * f32::from(now < last && atlas.targets[now].spot == atlas.targets[last].spot);
        }
        attempt.uses.push(next);
        let steps = (attempt.walk.cost - start.cost) as f32 / EVENT as f32;
        attempt.score = self.matcher.worth(&attempt.cover) - attempt.penalty - STEP * steps;
        Some(attempt)
    }

    /// Takes in what a step on the way accounts for.
    fn pass(&self, attempt: &mut Attempt, index: usize) {
        let stride = &mut attempt.walk.strides[index];
        merge(&mut attempt.cover, &self.matcher.spot(self.atlas, stride.spot), 1.0);
        let Some(id) = stride.target else { return };
        if self.atlas.targets[id].item
            || (self.atlas.spots[stride.spot].shows_item && self.atlas.home != Some(stride.spot))
        {
            // "An episode" is whichever item the walk opens.
            let kinds = self
                .matcher
                .clause
                .terms
                .iter()
                .zip(&mut attempt.cover)
                .filter(|(term, _)| term.indefinite && term.value.is_none());
            kinds.for_each(|(_, cover)| *cover = cover.max(COVERED));
        }
        if stride.part == Part::Goal {
            return;
        }
        let mut fit = self.fit(id);
        if stride.any {
            return;
        }
        if let Some(verb) = self.matcher.clause.verb.filter(|_| stride.part == Part::Finish) {
            fit.cover[verb] = 0.0;
        }
        attempt.penalty += 0.5 * f32::from(fit.foreign.is_some() && stride.part != Part::Finish);
        merge(&mut attempt.cover, &fit.cover, 0.75 + 0.2 * fit.precision);
    }
}
