//! What each kind of try has been worth in this run.

use std::collections::HashMap;

use crate::screen::Verb;

/// A class of mutations is overrated for this many tries: it may gain little code, but dependencies start from it.
const FIRST_MUTATIONS: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Press,
    Type,
    Tick,
    Submit,
    Scroll,
    Removal,
    /// A long press, Enter, or a way back: what pays in some apps.
    Gamble(Verb),
    /// A surface, after a press that may have picked a tool.
    Stroke,
    /// A press again, among other panes.
    Again,
    /// A page that shows content, after a form has been sent.
    Revisit,
}

impl Class {
    /// What a try is taken to be worth until the app has shown otherwise.
    fn prior(self) -> f64 {
        match self {
            Self::Submit => 1.6,
            Self::Press | Self::Stroke | Self::Revisit => 1.0,
            Self::Type | Self::Removal => 0.7,
            Self::Tick | Self::Scroll | Self::Gamble(_) => 0.5,
            Self::Again => 0.3,
        }
    }
}

/// What a try has in common with others, from the widest likeness to the closest.
#[derive(Clone, Copy)]
pub struct Likeness {
    pub class: Class,
    /// Controls that look alike anywhere in the app, as its links do.
    pub look: u32,
    /// Those of them that came into view together.
    pub family: u32,
    /// Those of them whose labels begin alike.
    pub kin: u32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    gain: f64,
    tries: f64,
}

impl Tally {
    fn mean(self, prior: f64, weight: f64) -> f64 {
        (self.gain + weight * prior) / (self.tries + weight)
    }

    fn add(&mut self, gain: f64, weight: f64) {
        (self.gain, self.tries) = (self.gain + weight * gain, self.tries + weight);
    }
}

/// Each level starts from the one above it. Families and kin go by their latest tries.
#[derive(Default)]
pub struct Yields {
    classes: HashMap<Class, Tally>,
    looks: HashMap<(Class, u32), Tally>,
    families: HashMap<(Class, u32), f64>,
    kin: HashMap<(Class, u32), f64>,
}

impl Yields {
    fn of_family(&self, Likeness { class, look, family, .. }: Likeness) -> f64 {
        let usual = self.classes.get(&class).copied().unwrap_or_default().mean(class.prior(), 6.0);
        let of_look = || self.looks.get(&(class, look)).copied().unwrap_or_default().mean(usual, 3.0);
        self.families.get(&(class, family)).copied().unwrap_or_else(of_look)
    }

    pub fn expect(&self, likeness: Likeness) -> f64 {
        let is_young = self.classes.get(&likeness.class).is_none_or(|tally| tally.tries < FIRST_MUTATIONS);
        let odds = if is_young && matches!(likeness.class, Class::Type | Class::Tick) { 2.0 } else { 1.0 };
        odds * self.kin.get(&(likeness.class, likeness.kin)).copied().unwrap_or_else(|| self.of_family(likeness))
    }

    pub fn learn(&mut self, likeness: Likeness, gain: f64) {
        let (Likeness { class, look, family, kin }, wider) = (likeness, self.of_family(likeness));
        let known = self.kin.get(&(class, kin)).copied();
        // Each kin speaks once for its family, and a family's first kin speaks loudest for the rest.
        if known.is_none() {
            let weight = if self.families.contains_key(&(class, family)) { 0.5 } else { 1.0 };
            self.classes.entry(class).or_default().add(gain, weight);
            self.looks.entry((class, look)).or_default().add(gain, weight);
            self.families.insert((class, family), 0.75 * wider + 0.25 * gain);
        }
        self.kin.insert((class, kin), 0.4 * known.unwrap_or(wider) + 0.4 * gain);
    }

    /// A tool does little until it is used, so its family is credited with what the stroke gained.
    pub fn credit(&mut self, family: u32, gain: f64) {
        self.families.entry((Class::Press, family)).and_modify(|worth| *worth += 0.25 * gain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dull_tries_tell_most_against_what_is_most_like_them() {
        let like = |look, family, kin| Likeness { class: Class::Press, look, family, kin };
        let mut yields = Yields::default();
        (0..3).for_each(|kin| yields.learn(like(1, 1, kin), 0.0));
        let worth = [like(1, 1, 0), like(1, 1, 9), like(1, 2, 9), like(2, 3, 9)].map(|it| yields.expect(it));
        assert!(worth[0] < worth[2] && worth[1] < worth[2] && worth[2] < worth[3], "{worth:?}");
        yields.learn(like(1, 2, 8), 1.5);
        assert!(yields.expect(like(1, 2, 9)) > worth[2]);
    }
}
