//! The part of an app that a run is confined to.

use super::{Knowledge, MseId, PageId, Pattern};
use crate::screen::{Role, Verb};

/// A location is an activity or a URL. A pattern may leave out its package, or name only the start of it.
fn names_location(pattern: &Pattern, location: &str) -> bool {
    let cuts = location.match_indices(['.', '/']).map(|(at, _)| at);
    let parts = cuts.flat_map(|at| [&location[..at], &location[..=at], &location[at..], &location[at + 1..]]);
    // A bare word is a title or a class, and not the `com` of a package.
    let is_bare = !pattern.as_str().contains(['.', '/']);
    let class = location.rsplit(['.', '/']).next().unwrap_or_default();
    pattern.matches(location)
        || if is_bare { pattern.matches(class) } else { parts.into_iter().any(|it| pattern.matches(it)) }
}

impl Knowledge {
    /// Empty when the run has the whole app.
    pub fn within(&self) -> &[Pattern] {
        self.settings.as_ref().map_or(&[], |settings| &settings.within)
    }

    fn names_title(&self, pattern: &Pattern, page: PageId) -> bool {
        let title = &self.pages[page].title;
        pattern.matches(title) || title.rsplit_once(" › ").is_some_and(|(_, tab)| pattern.matches(tab))
    }

    /// The page that a page was first opened from. Tabs stand side by side, and Up leads out.
    fn parent(&self, page: PageId) -> Option<PageId> {
        let step = &self.steps[*self.graph[page].arrivals.first()?];
        let used = self.target_of(step).filter(|_| step.action.verb != Verb::Back)?;
        let leads_down = self.widget(used).role != Role::Tab && !self.widget(used).up;
        self.page_of(used.state).filter(|parent| leads_down && *parent < page)
    }

    /// A title takes in the pages beneath it, which nothing else would name in an app of one activity.
    pub fn is_within(&self, page: PageId) -> bool {
        let fits = |pattern: &Pattern| {
            let mut line = std::iter::successors(Some(page), |page| self.parent(*page));
            names_location(pattern, &self.pages[page].location) || line.any(|page| self.names_title(pattern, page))
        };
        self.within().is_empty() || self.within().iter().any(fits)
    }

    /// Whether the engine's own plans may change an MSE.
    pub fn may_vary(&self, mse: MseId) -> bool {
        !self.is_banned(mse) && self.is_within(self.mse_page(mse))
    }

    /// The patterns that no page seen so far matches.
    pub fn unmatched_patterns(&self) -> Vec<&Pattern> {
        let matches = |pattern: &Pattern| {
            self.live_pages().any(|page| names_location(pattern, &page.location) || self.names_title(pattern, page.id))
        };
        self.within().iter().filter(|pattern| !matches(pattern)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_named_whole_by_its_end_or_by_its_start() {
        let names = |pattern: &str| names_location(&Pattern::of(pattern), "com.example.settings.WifiActivity");
        let hits =
            ["com.example.settings.*", "com.example.settings", "wifiactivity", ".settings.WifiActivity", "Wifi*"];
        assert_eq!(hits.map(names), [true; 5]);
        assert_eq!(["com", "settings", "com.example.set", "Activity", "com.example.player.*"].map(names), [false; 5]);
        assert!(names_location(&Pattern::of("https://example.com/admin"), "https://example.com/admin/users"));
    }
}
