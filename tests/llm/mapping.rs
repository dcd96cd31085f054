//! `cases map` with a model: what is made of good answers, wrong ones and none.

use epiweave::demo::{Options, Phone};
use epiweave::model::Move;
use epiweave::screen::Verb;
use serde_json::{Value, json};

use crate::server::{Request, Server};
use crate::team::{COSY, DUSK, KITCHEN, TOAST, Team, offered, understand, wise};

const PLAIN: &str = "Turn on warm tone";

#[test]
fn the_model_names_the_goals_and_the_graph_gives_the_ways_and_preconditions() {
    let (team, server) = (Team::new(), Server::start(wise));
    let report = team.map(&server, &[COSY, DUSK, KITCHEN, TOAST, "Leave for good"], "");
    assert_eq!(report.column("verdict"), ["mapped", "mapped", "mapped", "unmapped", "mapped"]);
    assert_eq!(report.column("source"), ["scripted"; 5]);
    assert_eq!(report.labels(0), ["Settings", "Warm tone"]);
    assert_eq!(report.labels(1), ["Settings", "Dimmer fitted", "", "Scenes", "Sunset"]);
    assert_eq!(report.cases[1]["expectations"], json!([{"text": "The bulb should grow orange", "after": 5}]));
    assert_eq!(report.cases[2]["steps"][1]["text"], "Küche");
    assert_eq!(report.cases[3]["gaps"][0]["nearest"][0]["label"], "Scenes");
    assert_eq!(report.labels(4), ["Log out"], "a widget that was never tried");
    assert_eq!((report.column("model_calls"), server.asked("map").len()), (vec![json!(1); 5], 1));

    let (session, knowledge) = (report.run.session.as_ref().unwrap(), report.run.knowledge());
    assert_eq!(knowledge.usage().calls, server.requests().len() as u64);
    let notes: Vec<_> = knowledge.notes.iter().filter(|note| note.subject.starts_with("Case ")).collect();
    assert_eq!(notes.len(), 5);
    assert!(notes[0].text.starts_with("Scripted.") && notes[0].source == "scripted");
    let prompt = session.blobs.lines(&knowledge.calls[notes[0].call.unwrap()].prompt).unwrap().join("\n");
    assert!(prompt.contains(server.asked("map")[0].prompt()));
    assert!(server.requests().iter().all(|request| !request.prompt().contains("Hub phrase")));
}

#[test]
fn pages_and_edges_are_annotated_by_whoever_maps() {
    let (team, server) = (Team::new(), Server::start(wise));
    let annotations = |cases: &[&str], options| {
        let report = team.map(&server, cases, options);
        let knowledge = report.run.knowledge();
        let home = knowledge.home().unwrap();
        let (key, _) =
            knowledge.graph[home].candidates.iter().find(|(_, it)| knowledge.label(it.first) == "Settings").unwrap();
        let edge = knowledge.edge_annotation(home, &Move::new(Verb::Tap, key)).unwrap();
        let page = knowledge.page_annotation(home).unwrap();
        [&page.header, &page.source, &edge.function].map(String::clone)
    };
    assert_eq!(annotations(&[PLAIN], "--llm offline"), ["Home", "offline", "Leads to Settings."]);
    assert_eq!(annotations(&[COSY], ""), ["H", "scripted", "Scripted: Settings"]);
    assert!(server.asked("map")[0].prompt().contains(r#""does":"Scripted: Settings""#));
    assert_eq!(annotations(&[TOAST], "--llm offline"), ["H", "scripted", "Scripted: Settings"]);
}

#[test]
fn a_second_mapping_makes_no_call_even_for_what_stayed_unmapped() {
    let (team, server, cases) = (Team::new(), Server::start(wise), [COSY, TOAST, DUSK]);
    let shard = team.map(&server, &cases, "--shard 1/1");
    assert!(shard.run.knowledge().calls.is_empty());
    let calls = server.requests().len();
    for _ in 0..2 {
        let again = team.map(&server, &cases, "");
        assert_eq!((again.column("steps"), again.column("source")), (shard.column("steps"), shard.column("source")));
        assert_eq!((again.column("model_calls"), server.requests().len()), (vec![json!(0); 3], calls));
    }
}

#[test]
fn conventions_reach_the_model() {
    let (team, server) = (Team::new(), Server::start(wise));
    std::fs::write(team.user.path("team.toml"), "start = \"Scenes\"\n[glossary]\nnook = \"Room\"\n").unwrap();
    let report = team.map(&server, &[COSY], "--conventions team.toml");
    assert_eq!(report.labels(0), ["Scenes", "", "Settings", "Warm tone"], "{}", report.run.said);
    assert!(server.asked("map")[0].prompt().contains(r#"{"start_page":"Scenes","glossary":{"nook":"Room"}}"#));
}

#[test]
fn a_wrong_answer_is_repaired_once_and_then_the_offline_mapping_stands() {
    type Mistake = fn(&Request, &mut Value);
    let mistakes: [(Mistake, &str, u64); 5] = [
        (|_, steps| steps[0]["target"] = json!("w99.1"), "was not offered", 2),
        (|_, steps| steps[0]["action"] = json!("type"), "does not go with", 2),
        (|_, steps| *steps = json!([]), "clause-1 has no step", 2),
        (|_, steps| steps[0]["action"] = json!("nothing"), "it does nothing for", 1),
        (
            |request, steps| {
                steps[0] = json!({"clause": "clause-1", "action": "type", "target": offered(request, "Room"), "value": "a\nb"});
            },
            "printable",
            2,
        ),
    ];
    let team = Team::new();
    for (mistake, complaint, calls) in mistakes {
        let server = Server::scripting("map", move |request| {
            request.answer_with(|item, answer| {
                understand(request, item, answer);
                mistake(request, &mut answer["steps"]);
            })
        });
        let report = team.map(&server, &[PLAIN], "--shard 1/1 --no-llm-cache --llm-images never");
        report.run.assert_said(complaint);
        assert_eq!((&report.cases[0]["source"], &report.cases[0]["model_calls"]), (&json!("offline"), &json!(calls)));
        assert_eq!(report.labels(0), ["Settings", "Warm tone"]);
    }
}

#[test]
fn a_model_that_refuses_everything_leaves_the_offline_answers() {
    let server = Server::start(|request| request.say("I cannot help.", ["content_filter", "refusal"]));
    let report = Team::new().map(&server, &[PLAIN, COSY], "--llm anthropic:scripted");
    assert_eq!((report.column("verdict"), report.run.code), (vec![json!("mapped"), json!("unmapped")], Some(1)));
    report.run.assert_said("The offline answer stands (map): The model refused.");
    let knowledge = report.run.knowledge();
    assert_eq!(knowledge.page_annotation(knowledge.home().unwrap()).unwrap().source, "offline");
}

#[test]
fn the_limit_on_cost_holds() {
    let server = Server::start(wise);
    let report = Team::new().map(&server, &[PLAIN], "--llm-price 1,1 --max-cost 0.002");
    report.run.assert_said("--max-cost");
    assert_eq!((report.column("source"), server.requests().len()), (vec![json!("offline")], 1));
}

#[test]
fn a_case_on_a_large_graph_is_given_only_its_own_part() {
    let phone = Phone::start(Options { app: "notes".into(), ..Options::default() }).unwrap();
    let (team, server) = (Team::exploring(&phone, 200), Server::start(wise));
    let session = epiweave::session::Session::open(&team.user.path("app")).unwrap();
    let pages: Vec<_> = session.knowledge.live_pages().filter(|page| !page.overlay).collect();
    let case = format!("Open {}", pages[pages.len() - 1].title);
    team.map(&server, &[&case, TOAST], "--llm ollama:small");
    let given = server.asked("map")[0].quoted("page");
    assert!(pages.len() > 12 && given.len() <= 12, "{} of {}", given.len(), pages.len());
    assert!(given.iter().any(|page| page["title"] == pages[pages.len() - 1].title));
    let annotated = server.asked("annotate_pages").iter().map(|it| it.quoted("item").len()).sum::<usize>();
    assert!((1..=given.len()).contains(&annotated));
    let calls = server.requests().len();
    team.map(&server, &[TOAST], "--llm ollama:small");
    assert_eq!(server.requests().len(), calls, "an answer does not depend on its batch");
}

#[test]
fn a_password_in_a_case_is_kept_in_neither_the_session_nor_the_cache() {
    let server = Server::scripting("map", |request| {
        let mut widgets = request.quoted("page").into_iter().flat_map(|it| it["widgets"].as_array().unwrap().clone());
        let field = widgets.find(|widget| widget["role"] == "password").unwrap();
        let step = json!({"clause": "clause-1", "action": "type", "target": field["id"], "value": "hunter<77"});
        request.answer_with(|_, answer| answer["steps"] = json!([step]))
    });
    let (team, cases) = (Team::new(), ["Unlock it with \"hunter<77\""]);
    let report = team.map(&server, &cases, "");
    assert_eq!((report.column("source"), report.column("verdict")), (vec![json!("scripted")], vec![json!("mapped")]));
    let session = report.run.session.unwrap();
    let blobs = session.knowledge.calls.iter().flat_map(|call| [&call.prompt, &call.answer]);
    let files = crate::user::files(&team.user.path("cache")).into_iter().chain([team.user.path("app/journal.jsonl")]);
    let mut kept = blobs.map(|it| session.blobs.get(it).unwrap()).chain(files.map(|it| std::fs::read(it).unwrap()));
    assert!(kept.all(|bytes| !String::from_utf8_lossy(&bytes).contains("hunter")));
    assert_eq!(team.map(&server, &cases, "").column("model_calls"), [0]);
}
