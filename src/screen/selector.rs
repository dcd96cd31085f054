//! Finds a widget of one screen again on another.

use super::text::{mask_numbers, words};
use super::{Role, Screen, Widget};

/// Below this, a widget is not the same one.
const LIKELY: f64 = 0.75;
/// A runner-up this close makes the match ambiguous.
const MARGIN: f64 = 0.05;

/// The widget with the same key, or else the one that is clearly most like it.
pub fn resolve(wanted: &Widget, screen: &Screen) -> Option<usize> {
    if let Some(index) = screen.position(&wanted.key) {
        return Some(index);
    }
    let mut scores: Vec<(f64, usize)> =
        screen.widgets.iter().enumerate().map(|(index, widget)| (likeness(wanted, widget), index)).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, index) = *scores.first()?;
    let clear = scores.get(1).is_none_or(|(second, _)| best - second > MARGIN);
    (best >= LIKELY && clear).then_some(index)
}

/// The label weighs most: a button with the same id and another label has often flipped its meaning.
fn likeness(wanted: &Widget, found: &Widget) -> f64 {
    if wanted.role != found.role || wanted.role == Role::Radio || wanted.key.contains('~') {
        return 0.0;
    }
    let label = dice(&words(&mask_numbers(&wanted.label)), &words(&mask_numbers(&found.label)));
    let same = |equal: bool| f64::from(u8::from(equal));
    0.7 * label + 0.2 * same(wanted.id == found.id) + 0.1 * same(wanted.context == found.context)
}

/// Twice the shared items over the total, for sets. Two empty sets are alike.
pub fn dice<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    if a.is_empty() && b.is_empty() {
        return 1.0;
    }
    let shared = a.iter().filter(|item| b.contains(item)).count();
    (2 * shared.min(b.len())) as f64 / (a.len() + b.len()) as f64
}

/// What differs between two screens of one page, as indices into their widgets.
#[derive(Debug, Default, PartialEq)]
pub struct Diff {
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
    /// The same widget with another text or value: (before, after).
    pub changed: Vec<(usize, usize)>,
}

impl Diff {
    pub fn between(before: &Screen, after: &Screen) -> Self {
        let mut diff = Self::default();
        for (index, widget) in after.widgets.iter().enumerate() {
            let look = |w: &Widget| (w.label.clone(), w.detail.clone(), w.on, w.disabled);
            match before.position(&widget.key) {
                None => diff.added.push(index),
                Some(old) if look(&before.widgets[old]) != look(widget) => diff.changed.push((old, index)),
                Some(_) => {}
            }
        }
        diff.removed =
            (0..before.widgets.len()).filter(|old| after.position(&before.widgets[*old].key).is_none()).collect();
        diff
    }
}
