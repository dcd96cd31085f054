use epiweave::model::{Fallback, Knowledge, Removal, Reset, Stability, Strategy};

use crate::toy::Item::{Button, Link, Switch};
use crate::toy::{App, Toy, text};

/// The steps that needed this fallback.
fn fell_back(knowledge: &Knowledge, wanted: Fallback) -> Vec<String> {
    let fallbacks = knowledge.fragments.iter().flat_map(|fragment| &fragment.fallbacks);
    fallbacks
        .filter(|(_, fallback)| *fallback == wanted)
        .map(|(step, _)| knowledge.describe(&knowledge.steps[*step]))
        .collect()
}

fn replayed(page: fn(&App, &str) -> Vec<crate::toy::Item>) -> Knowledge {
    Toy::new(page).explore(Strategy::Epidroid, Reset::Clear, 400)
}

#[test]
fn a_step_that_is_gone_is_replaced_by_another_way_to_its_page() {
    let knowledge = replayed(|app, page| match page {
        "Home" if app.wipes == 1 => vec![Link("Shop"), Link("Offer")],
        "Home" => vec![Link("Shop")],
        "Shop" => vec![Link("Offer")],
        // A new state on each visit, so that no way here is removed as a tail.
        _ => vec![text(format!("Visitor {}", app.opened))],
    });
    assert_eq!(fell_back(&knowledge, Fallback::Reroute), ["tap \"Offer\""]);
    assert!(knowledge.fragments.iter().all(|fragment| fragment.stability == Stability::Stable));
}

#[test]
fn a_step_that_is_gone_and_led_nowhere_is_skipped() {
    let knowledge = replayed(|app, page| match page {
        "Home" => vec![Link("Shop")],
        "Shop" if app.wipes == 1 => vec![Button("Tip of the day"), Link("Till")],
        "Shop" => vec![Link("Till")],
        _ => Vec::new(),
    });
    assert_eq!(fell_back(&knowledge, Fallback::Skip), ["tap \"Tip of the day\""]);
    assert!(
        knowledge.fragments.iter().any(|fragment| fragment.removed.iter().any(|(_, why)| *why == Removal::Skipped))
    );
}

#[test]
fn a_fragment_is_cut_where_its_page_is_gone() {
    let knowledge = replayed(|app, page| match page {
        "Home" => vec![Link("Shop")],
        "Shop" if app.wipes == 1 => vec![Link("Sale")],
        "Sale" => vec![Button("Spin")],
        _ => Vec::new(),
    });
    assert_eq!(fell_back(&knowledge, Fallback::Truncate), ["tap \"Sale\""]);
    let fragment = &knowledge.fragments[epiweave::model::FragmentId(1)];
    let kept: Vec<String> = fragment.steps.iter().map(|step| knowledge.describe(&knowledge.steps[*step])).collect();
    assert_eq!((fragment.stability, kept), (Stability::Truncated, vec!["tap \"Shop\"".to_owned()]));
}

#[test]
fn the_paper_drops_a_toggle_that_brings_nothing_and_full_keeps_it() {
    let page = |_: &App, page: &str| if page == "Home" { vec![Switch("Alpha"), Link("Shop")] } else { Vec::new() };
    let toggles_removed = |strategy| {
        let knowledge = Toy::new(page).explore(strategy, Reset::Clear, 100);
        let removed = knowledge.fragments.iter().flat_map(|fragment| &fragment.removed);
        removed
            .filter(|(step, why)| {
                *why == Removal::Loop && knowledge.describe(&knowledge.steps[*step]).contains("Alpha")
            })
            .count()
    };
    assert_eq!((toggles_removed(Strategy::Epidroid), toggles_removed(Strategy::Full)), (2, 0));
}

#[test]
fn what_changes_with_no_action_makes_no_new_state() {
    let page = |app: &App, _: &str| vec![text(format!("{} people here", app.looks)), Button("Wave")];
    let knowledge = Toy::new(page).explore(Strategy::Random, Reset::Restart, 30);
    assert_eq!(knowledge.states.iter().filter(|state| state.page.is_some()).count(), 1);
}
