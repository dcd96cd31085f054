//! Finding and reading `epiweave.toml`.

use epiweave::model::{Reset, Risk, Strategy};

use crate::support::{Running, Sandbox, apps};

const LAMP: &str =
    "target = \"org.example.lamp\"\nevents = 3\nstrategy = \"dfs\"\nallow = [\"paying\"]\nreset = \"clear\"\n";

#[test]
fn its_options_hold_unless_the_call_gives_others() {
    let (_phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.write("epiweave.toml", format!("\u{feff}{LAMP}keep_changes = true\n").replace('\n', "\r\n"));
    sandbox.run("explore --session a").exits(0);
    sandbox.run("explore --session b --events 2 --allow sending").exits(0);
    sandbox.run("explore org.example.lamp --session c --events 2 --no-config").exits(0);
    sandbox.run("demo --app generated-5 --session d --events 2").exits(0);
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| sandbox.session(name).knowledge.settings.unwrap());
    assert_eq!((a.events, a.strategy, a.reset, a.allow), (Some(3), Strategy::Dfs, Reset::Clear, vec![Risk::Paying]));
    assert_eq!((b.events, b.strategy, b.allow), (Some(2), Strategy::Dfs, vec![Risk::Sending]));
    assert_eq!((c.strategy, c.reset, d.strategy), (Strategy::Full, Reset::Restart, Strategy::Full));
}

#[test]
fn it_is_found_from_below_only_within_a_repository_and_its_paths_start_at_it() {
    let (_phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.write("epiweave.toml", format!("{LAMP}verdicts = \"team/verdicts.toml\""));
    sandbox.write("app/src/file", "");
    let from_below = || {
        Running::start(sandbox.program(Sandbox::BINARY).current_dir(sandbox.path("app/src")).arg("explore")).finish()
    };
    assert!(from_below().exits(2).stderr.contains("<TARGET>"));
    sandbox.write(".git/HEAD", "");
    assert!(from_below().exits(2).stderr.contains("../../team/verdicts.toml"));
}

#[test]
fn it_is_not_used_unasked_for_another_app() {
    let (_phone, sandbox) = apps::installed(apps::FUSE);
    sandbox.write("epiweave.toml", LAMP);
    sandbox.run("explore org.example.fuse").refuses(2, &["is for org.example.lamp", "--config", "--no-config"]);
    sandbox.run("explore org.example.fuse --config epiweave.toml").completes();
}

#[test]
fn a_fault_names_its_line() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("stratgy = \"dfs\"", "stratgy is no key"),
        ("session = \"s\"", "session is no key"),
        ("strategy = \"best\"", "one of full, epidroid"),
        ("allow = [\"denied\"]", "one of sending"),
        ("time = 30", "time:"),
        ("headless = \"yes\"", "true or false"),
        ("guard = { denny = [] }", "unknown field `denny`"),
        ("guard = { deny = [\"\"] }", "names no widget"),
        ("inputs = { Password = \"$PASSWORD\" }", "\"${PASSWORD}\""),
        ("inputs = { Password = true }", "in quotes"),
        ("setup = { steps = [{ type = \"x\" }] }", "type with into"),
        ("setup = { steps = [] }", "1 to 200 steps"),
        ("secrets = [\"hunter 2\"]", "not their values"),
        ("events = ", "line 2"),
    ] {
        sandbox.write("epiweave.toml", format!("target = \"a.b\"\n{text}\n"));
        sandbox.run("explore").refuses(2, &["epiweave.toml, line 2", cause]);
    }
    sandbox.write("epiweave.toml", "target = \"a.b\"\n[inputs]\nPIN = \"${UNSET}\"");
    assert!(sandbox.run("explore").exits(2).stderr.contains("names the secret UNSET, which is not set"));
}
