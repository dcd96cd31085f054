//! `--within`: a run that keeps to one module of the app.

use std::collections::BTreeSet;

use epiweave::model::{Ending, Knowledge, Purpose, Status, Strategy};

use crate::support::{Finished, apps};

const HOUSE: &str = r#"
name = "House"
package = "org.example.house"
version = "1.0"
start = "home"
vars = { porch = false, saved = false, heating = false, fan = false, kettle = false }

[pages.home]
title = "Home"
items = [
  { kind = "switch", label = "Porch light", var = "porch" },
  { kind = "button", label = "Save the day", do = [{ set = { saved = true } }] },
  { label = "Kitchen", do = [{ open = "kitchen" }] },
  { label = "Stairs", do = [{ open = "stairs" }] },
]

[pages.kitchen]
title = "Kitchen"
items = [{ kind = "switch", label = "Kettle", var = "kettle" }]

[pages.stairs]
title = "Stairs"
items = [{ label = "Go down", do = [{ open = "cellar" }] }]

[pages.cellar]
title = "Cellar"
activity = "below.CellarActivity"
items = [
  { label = "Boiler", do = [{ open = "boiler" }] },
  { label = "Kitchen", do = [{ open = "kitchen" }] },
  { kind = "text", label = "It is warm here", if = "heating" },
]

[pages.boiler]
title = "Boiler"
activity = "below.BoilerActivity"
items = [{ kind = "switch", label = "Heating", var = "heating" }, { kind = "switch", label = "Fan", var = "fan" }]
"#;

const CALL: &str = "explore org.example.house --reset clear --session s";

/// The labels of the switches, and of the button that saves, that were used.
fn changed(knowledge: &Knowledge) -> BTreeSet<&str> {
    let used = knowledge.steps.iter().filter_map(|step| Some(knowledge.label(knowledge.target_of(step)?)));
    used.filter(|label| ["Porch light", "Save the day", "Kettle", "Heating", "Fan"].contains(label)).collect()
}

#[track_caller]
fn assert_names(run: Finished, words: &[&str]) {
    let stderr = run.exits(2).stderr;
    assert!(words.iter().all(|word| stderr.contains(word)), "{stderr}");
}

#[test]
fn every_strategy_finds_the_module_and_changes_nothing_outside_it() {
    for strategy in Strategy::ALL {
        let (_phone, sandbox) = apps::installed(HOUSE);
        let events = if *strategy == Strategy::Random { 60 } else { 300 };
        sandbox
            .run(&format!("{CALL} --strategy {strategy} --events {events} --within org.example.house.below.*"))
            .exits(0);
        let knowledge = sandbox.session("s").knowledge;
        assert_eq!(changed(&knowledge), ["Fan", "Heating"].into(), "{strategy}");
        let mut outside = knowledge
            .steps
            .iter()
            .filter(|step| step.from.is_some_and(|from| !knowledge.states[from].location.contains("below")));
        assert!(outside.all(|step| step.purpose != Purpose::Explore), "{strategy}");
        let is_dry = knowledge.ending.as_ref().is_some_and(|(why, _)| *why == Ending::Exhausted);
        assert_eq!(is_dry, *strategy != Strategy::Random, "{strategy}");
        let mut confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
        assert!(*strategy != Strategy::Full || confirmed.any(|it| knowledge.place_name(it.effect.state) == "Cellar"));
    }
}

#[test]
fn a_title_takes_in_the_pages_beneath_it_and_a_resumed_run_keeps_to_it() {
    let (_phone, sandbox) = apps::installed(
        &HOUSE.replace("  { label = \"Kitchen\", do = [{ open = \"kitchen\" }] },\n  { kind", "  { kind"),
    );
    assert_names(
        sandbox.run(&format!("{CALL} --events 2 --within cellar --within Attic")),
        &["\"cellar\", \"Attic\"", "budget"],
    );
    let resumed = sandbox.run(&format!("{CALL} --events 300 --resume")).exits(0);
    assert!(resumed.stderr.contains("--within \"Attic\" matched no"), "{}", resumed.stderr);
    assert_eq!(changed(&sandbox.session("s").knowledge), ["Fan", "Heating"].into());
    sandbox.run(&format!("{CALL} --events 600 --resume --within *")).exits(0);
    assert_eq!(changed(&sandbox.session("s").knowledge).len(), 5);
}

#[test]
fn a_pattern_that_matches_nothing_is_an_error_that_names_what_there_is() {
    let (phone, sandbox) = apps::installed(HOUSE);
    assert_names(
        sandbox.run(&format!("{CALL} --strategy random --within Celar")),
        &["\"Celar\"", "below.CellarActivity", "Boiler"],
    );
    assert!(changed(&sandbox.session("s").knowledge).is_empty() && phone.truth().events < 40);
}
