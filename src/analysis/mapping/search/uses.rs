//! What each use of a widget or a page does to a walk, and which of the words it accounts for.

use super::{Attempt, STEP, Search};
use crate::analysis::mapping::atlas::{Lead, SpotId, TargetId};
use crate::analysis::mapping::fit::{Cover, Fit, merge};
use crate::analysis::mapping::walk::Stride;
use crate::analysis::mapping::{amounts, typing};
use crate::analysis::vocabulary::language::Cue;
use crate::analysis::{cues, sliders};
use crate::model::{Gesture, Part};
use crate::screen::{Role, Verb};

impl<'a> Search<'a, '_> {
    pub(super) fn press(&self, attempt: &mut Attempt<'a>, id: TargetId) -> Option<Cover> {
        let (atlas, clause, target) = (self.atlas, self.matcher.clause, &self.atlas.targets[id]);
        let Fit { mut cover, precision, foreign, inverted } = self.fit(id);
        let is_field = target.role == Role::Input;
        let is_long = clause.manner.has(Cue::LongPress);
        if foreign == Some(Cue::Grave)
            || (is_field && !clause.manner.any(&[Cue::Tap, Cue::Type]))
            || target.verb.is_scroll()
        {
            return None;
        }
        let amount = if target.role == Role::Slider { Some(amounts::take(clause, &mut cover)?) } else { None };
        // Every day of a calendar has its month and its year.
        let cell = Some(atlas.widget(id)).filter(|it| it.kind.is_of_picker() && it.role == Role::Radio);
        let number = cell.and_then(|cell| sliders::number(&cell.key));
        if number.is_some() && !clause.terms.iter().any(|term| term.token.lower.parse().ok() == number) {
            return None;
        }
        let only_looks = clause.manner.has(Cue::Open) && !clause.manner.has(Cue::Permit) && clause.polarity.is_none();
        if only_looks
            && target.role == Role::Switch
            && clause.verb.is_none_or(|verb| clause.terms[verb].token.lower != "check")
        {
            return None;
        }
        if is_field && !clause.values.iter().all(|value| !value.literal && !value.fresh) {
            return None;
        }
        let was_typed = attempt.walk.top().spot == target.spot && attempt.walk.top().unfinished;
        let opens = matches!(target.lead, Lead::Opens(_)) || target.role == Role::Tab;
        let reveals = atlas.spots[target.spot].targets.iter().any(|it| atlas.targets[*it].revealer == Some(id));
        let penalties = [
            (true, 0.55 * (1.0 - precision)),
            (foreign.is_some(), 0.4),
            (target.late && !(target.follows_typing && was_typed), 0.25),
            (target.steps.is_empty(), 0.03),
            (atlas.widget(id).fleeting || atlas.widget(id).up, 0.2),
            (
                clause.manner.has(Cue::Open)
                    && !clause.manner.has(Cue::Permit)
                    && !opens
                    && target.lead != Lead::Unknown
                    && !reveals,
                0.4,
            ),
            (clause.switches && target.role == Role::Button && !opens, 0.2),
            (is_long != (target.verb == Verb::LongPress), 0.1),
        ];
        attempt.penalty += penalties.iter().filter(|(applies, _)| *applies).map(|(_, it)| it).sum::<f32>();
        let stride = attempt.walk.act(id, Part::Goal)?;
        match target.role {
            Role::Switch => {
                let flips = clause.polarity.is_none() && clause.manner.any(&[Cue::Toggle, Cue::Tap]);
                let wanted = clause.polarity.or((!inverted || !clause.manner.any(&[Cue::Toggle])).then_some(true));
                stride.ensure = wanted.filter(|_| !flips).map(|on| on != inverted);
                let states =
                    clause.terms.iter().zip(&mut cover).filter(|(term, _)| {
                        [Cue::On, Cue::Off, Cue::Not, Cue::Permit].iter().any(|it| term.token.is(*it))
                    });
                states.for_each(|(_, cover)| *cover = 1.0);
            }
            Role::Slider => stride.text = amount,
            Role::Input if clause.manner.has(Cue::Tap) => stride.gesture = Gesture::Tap,
            _ if is_long => stride.gesture = Gesture::LongPress,
            _ => {}
        }
        let says_state =
            clause.terms.iter().zip(&cover).any(|(term, cover)| {
                *cover >= 0.75 && [Cue::On, Cue::Off, Cue::Not].iter().any(|it| term.token.is(*it))
            });
        attempt.set |=
            says_state || target.role == Role::Switch || (target.role == Role::Radio && clause.polarity != Some(false));
        let form = &atlas.spots[target.spot].form;
        let is_entry = matches!(target.role, Role::Switch | Role::Radio | Role::Input | Role::Slider)
            || (atlas.spots[target.spot].overlay && target.lead == Lead::Stays);
        let goes_on = is_entry
            && (form.submit.is_some()
                || (target.role == Role::Radio && target.lead == Lead::Stays)
                || attempt.walk.open_spots().any(|it| atlas.spots[it].form.submit.is_some()));
        (attempt.last, attempt.precision, attempt.spent) = (Some(id), precision, !opens && !reveals && !goes_on);
        merge(
            &mut attempt.cover,
            &self.matcher.defaults(atlas, target.spot),
            f32::from(target.role == Role::Radio && !atlas.widget(id).on && target.lead == Lead::Stays),
        );
        if let (Lead::Opens(spot), false) = (target.lead, cues::is_confirm(atlas.widget(id))) {
            merge(&mut cover, &self.matcher.spot(atlas, spot), 0.9);
        }
        Some(cover)
    }

    pub(super) fn type_in(&self, attempt: &mut Attempt<'a>, field: TargetId, value: usize) -> Option<()> {
        let (atlas, text) = (self.atlas, &self.matcher.clause.values[value].text);
        attempt.walk.approach(field)?;
        let is_typed = |stride: &Stride| stride.target == Some(field) && stride.gesture == Gesture::Input;
        let again = attempt.walk.top().used.contains(&field) && attempt.walk.strides.iter().any(is_typed);
        if again && !attempt.uses.is_empty() {
            return None;
        }
        attempt.penalty += 0.6 * f32::from(again) + 0.15 * f32::from(atlas.targets[field].late);
        let is_told = self.matcher.clause.cues.any(&[Cue::FirstName, Cue::LastName]);
        let parts = match typing::surname_field(atlas, field).filter(|_| !is_told).zip(text.rsplit_once(' ')) {
            Some((surname, (first, last))) => vec![(field, first), (surname, last)],
            None => vec![(field, typing::as_entered(atlas, field, text))],
        };
        attempt.penalty -= 2.0 * STEP * (parts.len() - 1) as f32;
        for (field, text) in parts {
            attempt.walk.act(field, Part::Goal)?.text = Some(text.to_owned());
        }
        merge(&mut attempt.cover, &self.matcher.defaults(atlas, atlas.targets[field].spot), 1.0);
        (attempt.last, attempt.precision, attempt.spent) = (Some(field), 1.0, false);
        Some(())
    }

    pub(super) fn dial(&self, attempt: &mut Attempt<'a>, spot: SpotId, value: usize) -> Option<Cover> {
        let (keys, value) = (self.atlas.spots[spot].form.keypad?, &self.matcher.clause.values[value]);
        for digit in value.text.chars().filter(|c| !" -".contains(*c)) {
            attempt.walk.act(keys[digit.to_digit(10)? as usize], Part::Goal)?;
            attempt.penalty -= STEP;
        }
        attempt.spent = false;
        let mut cover = self.matcher.blank();
        cover[value.terms.clone()].fill(0.95);
        Some(cover)
    }

    pub(super) fn seek(&self, attempt: &mut Attempt<'a>, row: TargetId, value: usize) -> Option<Cover> {
        let value = &self.matcher.clause.values[value];
        // An item is opened before anything is done to it.
        if attempt.last.is_some_and(|last| {
            self.atlas.targets[last].role == Role::Button && !matches!(self.atlas.targets[last].lead, Lead::Opens(_))
        }) {
            return None;
        }
        attempt.walk.act(row, Part::Goal)?.sought = Some(value.text.clone());
        (attempt.last, attempt.precision, attempt.spent) = (None, 1.0, false);
        let mut cover = self.matcher.blank();
        cover[value.terms.clone()].fill(0.5);
        Some(cover)
    }

    pub(super) fn visit(&self, attempt: &mut Attempt<'a>, spot: SpotId) -> Option<Cover> {
        let steps = attempt.walk.strides.len();
        attempt.walk.go_to(spot, None)?;
        let title = &self.atlas.spots[spot].title;
        if let Some(last) =
            attempt.walk.strides.get_mut(steps..).and_then(<[_]>::last_mut).filter(|it| it.part == Part::Way)
        {
            last.part = Part::Goal;
            last.target.into_iter().for_each(|id| merge(&mut attempt.cover, &self.fit(id).cover, 0.9));
        }
        (attempt.last, attempt.precision) = (None, self.matcher.precision(title));
        attempt.penalty += 0.55 * (1.0 - attempt.precision) + 0.05;
        let mut cover = self.matcher.words(title, &[]);
        cover.iter_mut().for_each(|it| *it *= 0.85);
        Some(cover)
    }
}
