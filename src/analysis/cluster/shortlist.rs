//! The few pages at a location that a screen could belong to, so that a large app is not searched page by page.

use std::collections::{BTreeSet, HashMap};

use crate::model::PageId;
use crate::screen::Screen;
use crate::screen::text::mask_numbers;

#[derive(Default)]
pub struct Shortlist {
    by_title: HashMap<String, BTreeSet<PageId>>,
    /// None stands for a screen with no structure.
    by_part: HashMap<Option<u32>, BTreeSet<PageId>>,
}

fn parts(screen: &Screen) -> impl Iterator<Item = Option<u32>> {
    screen.structure.iter().copied().map(Some).chain(screen.structure.is_empty().then_some(None))
}

impl Shortlist {
    pub fn add(&mut self, page: PageId, screen: &Screen) {
        self.by_title.entry(mask_numbers(&screen.title)).or_default().insert(page);
        for part in parts(screen) {
            self.by_part.entry(part).or_default().insert(page);
        }
    }

    /// Those with its heading, and those whose structure may have this Dice similarity to its own.
    pub fn pages(&self, screen: &Screen, similarity: f64) -> BTreeSet<PageId> {
        let mut holders = Vec::from_iter(parts(screen).map(|part| self.by_part.get(&part)));
        holders.sort_by_key(|pages| pages.map_or(0, BTreeSet::len));
        // Such a page lacks at most so many of the parts, and so has one of any that are one more.
        let lacking = (holders.len() as f64 * (1.0 - similarity / (2.0 - similarity))).ceil() as usize;
        let titled = self.by_title.get(&mask_numbers(&screen.title));
        holders.into_iter().take(lacking + 1).chain([titled]).flatten().flatten().copied().collect()
    }
}
