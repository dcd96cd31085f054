//! Writes a business app of any size from a seed, in the format of the built-in apps.

mod draft;
mod pages;
mod planting;
mod words;

use std::ops::RangeInclusive;

use draft::Draft;

pub const SIZES: RangeInclusive<usize> = 5..=5000;

/// The data of `generated-PAGES` or `generated-PAGES-SEED`.
pub fn source(name: &str) -> Option<String> {
    let numbers = name.strip_prefix("generated-")?;
    let (size, seed) = numbers.split_once('-').unwrap_or((numbers, "0"));
    let (size, seed) = (size.parse().ok().filter(|size| SIZES.contains(size))?, seed.parse().ok()?);
    let mut draft = Draft::new(seed);
    let sections = pages::lay_out(&mut draft, size);
    planting::plant(&mut draft, &sections);
    Some(draft.into_toml(&format!("org.example.workdesk.p{size}s{seed}")))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::source;
    use crate::demo::app::reach::{self, Guard};
    use crate::demo::app::{methods, parse};
    use crate::demo::truth::place;

    #[test]
    fn an_app_has_its_size_distinct_titles_and_nothing_out_of_reach() {
        let small = (5..=32).chain([200]).flat_map(|size| (0..12).map(move |seed| (size, seed)));
        for (size, seed) in small.chain([(5000, 1)]) {
            let name = format!("generated-{size}-{seed}");
            let app = parse(&source(&name).unwrap()).unwrap();
            assert_eq!((app.pages.len(), reach::of(&app, Guard::Holds).pages.len()), (size, size), "{name}");
            assert_eq!(reach::of(&app, Guard::Lifted).methods.len(), methods::all(&app).len(), "{name}");
            assert!((size * 2 / 5..=size * 2 / 5 + 1).contains(&app.planted.len()), "{name}");
            let titles: Vec<_> = app.pages.values().flat_map(|page| place(&app, page).titles).collect();
            assert_eq!(BTreeSet::from_iter(&titles).len(), titles.len(), "{name}");
            for page in app.pages.values() {
                let labels: Vec<_> = page.all_items().into_iter().map(|item| item.label.source()).collect();
                assert_eq!(BTreeSet::from_iter(&labels).len(), labels.len(), "{name}: {labels:?}");
            }
            let kinds = BTreeSet::from_iter(app.planted.iter().map(|planted| &planted.kind));
            assert!(size < 30 || kinds.len() == 10, "{name}: {kinds:?}");
        }
    }

    #[test]
    fn the_name_decides_the_app() {
        assert_eq!(source("generated-60-7").unwrap(), source("generated-60-7").unwrap());
        assert_eq!(source("generated-60").unwrap(), source("generated-60-0").unwrap());
        let pages = |name| source(name).unwrap().split_once("[pages.").unwrap().1.to_owned();
        assert_ne!(pages("generated-60-7"), pages("generated-60-8"));
        for name in ["generated", "generated-4", "generated-5001", "generated-9-", "generated-9-x", "generated-9-1-1"] {
            assert_eq!(source(name), None, "{name}");
        }
    }
}
