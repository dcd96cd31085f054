//! How well a field suits a value.

use super::atlas::{Atlas, SpotId, TargetId};
use super::fit::{Cover, Matcher};
use super::forms;
use crate::analysis::vocabulary::Sense;
use crate::analysis::vocabulary::language::Cue;

/// What typing a value into a field accounts for. None if it does not belong there. The clause began on `start`.
pub fn cover(atlas: &Atlas, matcher: &Matcher, field: TargetId, value: usize, start: SpotId) -> Option<Cover> {
    let (clause, target, widget) = (matcher.clause, &atlas.targets[field], atlas.widget(field));
    let value = &clause.values[value];
    let is_search = forms::is_search(atlas, field);
    let is_only_field = atlas.spots[target.spot].form.fields.len() == 1 && target.spot == start;
    if is_search != clause.cues.has(Cue::Search) && !(is_search && is_only_field && clause.manner.has(Cue::Type)) {
        return None;
    }
    // The words just before a value say what it is, and so does the "in the title" after it.
    let is_plain = |index: &usize| clause.terms[*index].value.is_none();
    let before = (0..value.terms.start).rev().take_while(is_plain).take(3);
    let after = (value.terms.end..clause.terms.len()).take_while(|it| is_plain(it) && clause.terms[*it].locative);
    let near: Vec<usize> = before.chain(after).collect();
    let mut cover = matcher.words(&target.label, &[&[], &target.asides[1], &target.asides[2]]);
    let own = matcher.words(&target.label, &[&[], &[], &target.asides[2]]);
    for (index, cover) in cover.iter_mut().enumerate() {
        *cover *= if near.contains(&index) { 1.0 } else { 0.5 * f32::from(is_plain(&index)) };
    }
    let is_named = near.iter().any(|index| own[*index] > 0.0);
    let wants_typing = clause.cues.any(&[Cue::Type, Cue::Create, Cue::Search, Cue::Naming]) || value.fresh;
    let is_text = value.literal && value.text.contains(char::is_alphabetic);
    let is_sending = clause.verb.is_some_and(|verb| Sense::Sending.leads(&clause.terms[verb].token.lower));
    let is_its_form = matcher.worth(&matcher.words(&atlas.spots[target.spot].title, &[])) > 0.0;
    if !(is_named
        || wants_typing
        || ((value.quoted || is_text)
            && (is_its_form || (is_sending && atlas.spots[target.spot].form.submit.is_none()))))
    {
        return None;
    }
    let name = format!("{} {}", widget.label, widget.id);
    let is_digits = value.text.chars().all(|c| c.is_ascii_digit() || " +-.,".contains(c));
    let kinds = [
        (Sense::Email.within(&name), value.text.contains('@')),
        (Sense::Url.within(&name), value.text.contains("://")),
        (Sense::Phone.within(&name) || Sense::Number.within(&name), is_digits),
        (Sense::Code.within(&name) || widget.password, is_digits || is_named),
    ];
    let place = atlas.spots[target.spot].form.fields.iter().position(|it| *it == field).unwrap_or(0);
    let strength = match (kinds.iter().any(|(is, fits)| *is && *fits), kinds.iter().any(|(is, _)| *is)) {
        (true, _) => 0.9,
        (false, true) if !is_named && !is_search => return None,
        _ if is_named || is_search => 0.85 - 0.002 * place.min(8) as f32,
        _ if wants_typing || value.quoted => 0.78 - 0.02 * place.min(8) as f32,
        _ => 0.55,
    };
    cover[value.terms.clone()].fill(strength);
    if let Some(verb) = clause.verb.filter(|_| is_search && clause.manner.has(Cue::Search)) {
        cover[verb] = 1.0;
    }
    // "Task" in "the task is 'x'" is what the value is, whatever the field is called.
    if let Some(kind) = near.first().filter(|index| {
        value.literal && clause.manner.has(Cue::Create) && **index < value.terms.start && clause.verb != Some(**index)
    }) {
        cover[*kind] = cover[*kind].max(0.5);
    }
    Some(cover)
}

/// The field for the last name, where this one is for the first.
pub fn surname_field(atlas: &Atlas, field: TargetId) -> Option<TargetId> {
    let says = |id: TargetId, cue: Cue| atlas.targets[id].label.iter().any(|word| word.cues.has(cue));
    let fields = &atlas.spots[atlas.targets[field].spot].form.fields;
    fields.iter().copied().find(|other| says(field, Cue::FirstName) && says(*other, Cue::LastName))
}

/// A field that suggests a file's name without its ending wants none.
pub fn as_entered<'t>(atlas: &Atlas, field: TargetId, text: &'t str) -> &'t str {
    let suggested = &atlas.widget(field).detail;
    let is_bare_name = suggested.contains('_') && !suggested.contains(['.', ' ']);
    text.rsplit_once('.').filter(|(_, ending)| is_bare_name && ending.len() <= 4).map_or(text, |(name, _)| name)
}
