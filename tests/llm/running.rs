//! `cases run` with a model: grounding, judging, and a second run that asks nothing.

use epiweave::demo::Phone;
use serde_json::{Value, json};

use crate::images::image_of;
use crate::server::{Reply, Request, Server};
use crate::team::{APP, COSY, DUSK, Report, TOAST, Team, understand};
use crate::user::phone;

const WARM: &str = r#"{ kind = "switch", label = "Warm tone", var = "warm" },"#;

/// The warm tone has a name that shares nothing with the old one, and stands after two new switches.
fn next_release() -> Phone {
    let switches = r#"{ kind = "switch", label = "Beep", var = "beep" },
        { kind = "switch", label = "Blink", var = "blink" },
        { kind = "switch", label = "Candlelight", var = "candle" },"#;
    phone(&APP.replace(WARM, switches).replace("warm = false", "beep = false, blink = false, candle = false"))
}

fn mark(item: &Value, label: &str) -> Value {
    let marks = item["marks"].as_array().unwrap();
    marks.iter().find(|mark| mark["label"] == label).map_or(json!("none"), |mark| mark["number"].clone())
}

/// Grounds every step on one label, and finds every expectation to hold by one quotation.
fn model(label: &'static str, evidence: &'static str) -> impl Fn(&Request) -> Reply {
    move |request| {
        request.answer_with(|item, answer| match request.question() {
            "ground" => answer["number"] = mark(item, label),
            "judge" => (answer["verdict"], answer["evidence"]) = (json!("holds"), json!([evidence])),
            _ => understand(request, item, answer),
        })
    }
}

fn run(team: &Team, phone: &Phone, server: &Server, cases: &[&str], options: &str) -> Report {
    team.cases("run", Some(phone), server, cases, options)
}

#[test]
fn a_second_run_makes_no_call_with_or_without_a_wipe() {
    let (team, server, phone) = (Team::new(), Server::start(model("", "Fading to amber")), phone(APP));
    let first = run(&team, &phone, &server, &[COSY, DUSK, TOAST], "--reset clear");
    assert_eq!(first.column("verdict"), ["passed", "passed", "unmapped"], "{}", first.run.said);
    assert_eq!(first.column("model_calls"), [1, 2, 1], "one shared mapping, and a judgement");
    let calls = server.requests().len();
    assert_eq!(first.run.knowledge().usage().calls, calls as u64);
    for reset in ["--reset clear", "--reset restart", "--reset restart"] {
        let again = run(&team, &phone, &server, &[COSY, DUSK, TOAST], reset);
        assert_eq!(again.column("verdict"), first.column("verdict"));
        assert_eq!((again.column("model_calls"), server.requests().len()), (vec![json!(0); 3], calls));
    }
}

#[test]
fn a_renamed_widget_is_grounded_by_its_mark_once() {
    for provider in ["openai", "anthropic"] {
        let (team, server) = (Team::new(), Server::start(model("Candlelight", "")));
        let options = format!("--llm {provider}:scripted --reset clear");
        team.map(&server, &[COSY], &format!("--llm {provider}:scripted"));
        // A shard leaves no trace in the session, so the second run has only the cache.
        let first = run(&team, &next_release(), &server, &[COSY], &format!("{options} --shard 1/1"));
        assert_eq!((first.column("verdict"), first.column("healed")), (vec![json!("passed")], vec![json!(true)]));
        assert_eq!(first.labels(0).last(), Some(&"Candlelight"), "{}", first.run.said);
        first.run.assert_said("the model chose it, saying");
        assert_eq!(first.column("model_calls"), [1]);

        let image = image_of(&server.asked("ground")[0], "item-1");
        for colour in [[220, 0, 60], [0, 70, 220], [0, 120, 40]] {
            assert!(image.pixels().filter(|pixel| pixel.0 == colour).count() > 200, "no mark of {colour:?}");
        }
        let calls = server.requests().len();
        for _ in 0..2 {
            let again = run(&team, &next_release(), &server, &[COSY], &options);
            assert_eq!((again.column("verdict"), server.requests().len()), (vec![json!("passed")], calls));
        }
    }
}

#[test]
fn grounding_works_by_the_list_alone() {
    let (team, server) = (Team::new(), Server::start(model("Candlelight", "")));
    let report = run(&team, &next_release(), &server, &[COSY], "--llm-images never");
    assert_eq!(report.column("verdict"), ["passed"], "{}", report.run.said);
    assert!(server.asked("ground")[0].attachments().is_empty());
}

#[test]
fn a_wrong_model_cannot_heal_a_step_with_its_old_neighbour() {
    let (team, server) = (Team::new(), Server::start(model("Dimmer fitted", "")));
    let report = run(&team, &next_release(), &server, &[COSY], "");
    assert_eq!(report.column("verdict"), ["failed"], "{}", report.run.said);
    report.run.assert_said("which was not offered");
}

#[test]
fn an_expectation_stays_unchecked_on_invented_evidence_or_a_refusal() {
    let (team, phone) = (Team::new(), phone(APP));
    let lying = run(&team, &phone, &Server::start(model("", "Glowing orange")), &[DUSK], "--no-llm-cache");
    assert_eq!(lying.column("verdict"), ["unchecked"], "{}", lying.run.said);
    lying.run.assert_said("which is not on the screen");
    let refusing = Server::scripting("judge", |request| request.say("No.", ["content_filter", "refusal"]));
    let refused = run(&team, &phone, &refusing, &[DUSK], "--no-llm-cache");
    assert_eq!((refused.column("verdict"), refusing.asked("judge").len()), (vec![json!("unchecked")], 1));
}

#[test]
fn the_model_cannot_overrule_the_offline_judge_or_the_guard() {
    let (team, server) = (Team::new(), Server::start(model("", "Settings")));
    let cases = ["Make it cosy, then check that the screen shows \"Order shipped\"", "Leave for good"];
    let report = run(&team, &phone(APP), &server, &cases, "");
    assert_eq!(report.column("verdict"), ["failed", "blocked"], "{}", report.run.said);
    assert!(server.asked("judge").is_empty());
}
