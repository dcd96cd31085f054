//! Sliders, dropdowns, pickers and pagers, on the demo app that is made of them.

use std::collections::BTreeSet;

use epiweave::demo::{Claim, ClaimedCause, Options, Phone};
use epiweave::model::{Knowledge, MseKind, Status};
use epiweave::screen::Verb;

use crate::support::{Sandbox, apps, text};

pub const PACKAGE: &str = "org.example.fernery";

pub fn garden() -> (Phone, Sandbox) {
    apps::beside(Phone::start(Options { app: "garden".into(), ..Options::default() }).unwrap())
}

fn claims(knowledge: &Knowledge) -> Vec<Claim> {
    let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
    let claims = confirmed.map(|dependency| {
        let causes = dependency.causes.iter().map(|cause| ClaimedCause {
            label: knowledge.mses[cause.mse].label.clone(),
            page: knowledge.pages[knowledge.mse_page(cause.mse)].title.clone(),
            value: cause.value.clone(),
        });
        Claim {
            causes: causes.collect(),
            effect_page: knowledge.place_name(dependency.effect.state).to_owned(),
            effect_label: knowledge.effect_label(dependency.effect).map(str::to_owned),
        }
    });
    claims.collect()
}

#[test]
fn full_proves_what_each_widget_causes_and_nothing_else() {
    let (phone, sandbox) = garden();
    sandbox.run(&format!("explore {PACKAGE} --reset clear --events 700 --session s")).exits(0);
    let knowledge = sandbox.session("s").knowledge;
    let score = phone.truth().judge(&claims(&knowledge));
    assert_eq!((score.missed, score.wrong_claims, score.real), (vec![], vec![], score.planted));
    for (label, kind, values) in [
        ("Humidity", MseKind::Slider, &["40%", "0%", "100%"][..]),
        ("Fan speed", MseKind::Slider, &["as found", "minimum", "maximum"]),
        ("Soil", MseKind::Dropdown, &["Loam", "Peat", "Sand"]),
        ("Sown on", MseKind::Picker, &["14 March 2025", "01 March 2025", "31 March 2025"]),
        ("Lamps on at", MseKind::Picker, &["7 o'clock", "0 o'clock", "23 o'clock"]),
        ("Seed trays", MseKind::Picker, &["2", "1", "3"]),
        ("Arrangement", MseKind::Pager, &["Single bench", "Two aisles", "Tall racks"]),
    ] {
        let mse = knowledge.mses.iter().find(|mse| mse.label == label).unwrap();
        assert_eq!(mse.kind, kind, "{label}");
        assert_eq!(Vec::from_iter(mse.values.iter().take(3).map(|value| value.name.as_str())), values);
    }
}

#[test]
fn neither_a_picker_nor_an_endless_pager_keeps_a_run_from_ending() {
    for strategy in ["forward", "dfs"] {
        let (phone, sandbox) = garden();
        sandbox.run(&format!("explore {PACKAGE} --strategy {strategy} --events 900 --session s")).exits(0);
        let (knowledge, truth) = (sandbox.session("s").knowledge, phone.truth());
        assert!(truth.events < 900, "{strategy}");
        assert_eq!(truth.pages_visited, truth.pages_total, "{strategy}");
        let used =
            || knowledge.steps.iter().filter_map(|step| Some((step, knowledge.widget(knowledge.target_of(step)?))));
        let in_picker = used().filter(|(_, widget)| widget.kind.is_of_picker());
        let cells = BTreeSet::from_iter(in_picker.map(|(step, widget)| (knowledge.place_name(step.to), &widget.key)));
        assert!((5..=5 * 3).contains(&cells.len()), "{strategy}: {cells:?}");
        let on_almanac = used().filter(|(step, _)| knowledge.place_name(step.to) == "Almanac");
        assert!((1..12).contains(&on_almanac.filter(|(step, _)| step.action.verb == Verb::ScrollRight).count()));
    }
}

#[test]
fn an_introduction_that_ignores_swipes_is_passed_by_its_next_button() {
    let app =
        include_str!("../../src/demo/apps/garden.toml").replace("id = \"intro\"", "style = \"locked\", id = \"intro\"");
    let (phone, sandbox) = apps::installed(&app);
    sandbox.run(&format!("explore {PACKAGE} --strategy forward --events 15 --session s")).exits(0);
    assert!(phone.data().contains("\"welcomed\":true"), "{}", phone.data());
}

#[test]
fn cases_drag_sliders_and_choose_from_dropdowns_and_pickers() {
    let (phone, sandbox) = garden();
    sandbox.run(&format!("explore {PACKAGE} --strategy forward --reset clear --events 110 --session s")).exits(0);
    let run = |case: &str| {
        sandbox.write("cases.txt", case);
        let report = sandbox.run("cases run cases.txt --session s --reset clear --json").completes().stdout;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        (text(&report["cases"][0]["verdict"]).to_owned(), report)
    };
    for (case, stored) in [
        ("Set the chime volume to the maximum", r#""chime":"15""#),
        ("Set the humidity to 30%", r#""humidity":"30""#),
        ("Set the temperature to 21 degrees", r#""warmth":"21""#),
        ("Drag the fan speed slider to 70 percent", r#""fan":"7""#),
        ("Set the soil to Peat", r#""soil":"Peat""#),
        ("Set sown on to 20 March", r#""sown":"2025-03-20""#),
    ] {
        let (verdict, report) = run(case);
        assert!(verdict == "passed" && phone.data().contains(stored), "{}\n{report:#}", phone.data());
    }
    assert_eq!(run("Set the temperature to 99").0, "failed");
    assert_eq!(run("Set the fan speed to 4").0, "blocked");
    assert_eq!(run("Change the humidity").0, "unmapped");
}

#[test]
fn the_widgets_are_known_with_no_ids_and_no_names_for_pagers() {
    let app = include_str!("../../src/demo/apps/garden.toml").replace("start = ", "toolkit = \"compose\"\nstart = ");
    let (phone, sandbox) = apps::installed(&app);
    sandbox.run(&format!("explore {PACKAGE} --reset clear --events 700 --session s")).exits(0);
    let score = phone.truth().judge(&claims(&sandbox.session("s").knowledge));
    assert_eq!((score.missed, score.wrong_claims), (vec![], vec![]));
}
