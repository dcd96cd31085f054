use epiweave::model::{Reset, Status, Strategy};

use crate::toy::Item::{self, Button, Link, Switch};
use crate::toy::{App, Toy, confirmed, text};

pub fn with_settings(page: &str, other: Vec<Item>) -> Vec<Item> {
    match page {
        "Home" => vec![Link("Settings"), Link("Garden"), Link("Cellar")],
        "Settings" => ["Alpha", "Beta", "Gamma", "Delta", "Omega"].map(Switch).into(),
        _ => other,
    }
}

pub fn when(shown: bool, item: Item) -> Vec<Item> {
    Vec::from_iter(shown.then_some(item))
}

/// Beta shows roses in the garden.
pub fn roses() -> Toy {
    Toy::new(|app, page| with_settings(page, when(page == "Garden" && app.has("Beta"), text("Roses"))))
}

fn assert_proves(toy: Toy, reset: Reset, expected: &[&str]) {
    assert_eq!(Vec::from_iter(confirmed(&toy.explore(Strategy::Full, reset, 900))), expected);
}

#[test]
fn names_both_conditions_and_no_spare_one() {
    let page = |app: &App, page: &str| {
        with_settings(page, when(page == "Garden" && app.has("Beta") && app.has("Delta"), text("Roses")))
    };
    assert_proves(Toy::new(page), Reset::Clear, &["Beta+Delta>Garden"]);
}

#[test]
fn reads_a_chain_as_its_links() {
    let page = |app: &App, page: &str| match page {
        "Garden" => when(app.has("Gamma"), Button("Plant")),
        _ => with_settings(page, when(app.has("Plant"), text("Potatoes"))),
    };
    assert_proves(Toy::new(page), Reset::Clear, &["Gamma>Garden", "Plant>Cellar"]);
}

#[test]
fn finds_what_shows_only_in_coverage() {
    let toy = Toy::new(|_, page| with_settings(page, Vec::new())).on_open(|app, page| {
        if page == "Cellar" && app.has("Omega") {
            app.run("hidden work");
        }
    });
    assert_proves(toy, Reset::Restart, &["Omega>Cellar"]);
}

#[test]
fn proves_a_press_that_cannot_be_undone_without_wiping() {
    let page = |app: &App, page: &str| match page {
        "Garden" => vec![Button("Save seeds"), Button("Add compost")],
        _ => with_settings(page, vec![text(if app.has("Save seeds") { "A jar of seeds" } else { "No seeds yet" })]),
    };
    assert_proves(Toy::new(page), Reset::Restart, &["Save seeds>Cellar"]);
}

#[test]
fn blames_no_setting_for_what_comes_by_chance_or_with_time() {
    let page = |app: &App, page: &str| match page {
        "Garden" => when(app.opened.wrapping_mul(2_654_435_761) >> 30 == 0, text("Special offer")),
        _ => with_settings(page, when(app.opened > 25, text("Welcome back"))),
    };
    assert_proves(Toy::new(page), Reset::Clear, &[]);
}

#[test]
fn the_evidence_has_a_control_for_each_cause() {
    let page = |app: &App, page: &str| {
        with_settings(page, when(page == "Garden" && app.has("Alpha") && app.has("Gamma"), text("Roses")))
    };
    let knowledge = Toy::new(page).explore(Strategy::Full, Reset::Clear, 900);
    let dependency = knowledge.dependencies.iter().find(|it| it.status == Status::Confirmed).unwrap();
    let evidence = dependency.evidence.as_ref().unwrap();
    let shows = |step| knowledge.screen(knowledge.steps[step].to).widgets.iter().any(|widget| widget.label == "Roses");
    assert!(shows(evidence.treated));
    assert_eq!(evidence.controls.iter().map(|step| shows(*step)).collect::<Vec<_>>(), [false, false]);
}
