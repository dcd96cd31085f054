//! What is sent in each protocol, and what comes of a good answer.

use std::fs;

use serde_json::json;

use crate::server::{Reply, Request, Server};
use crate::user::{KEY, User, explore, lamp};

#[test]
fn openai_is_asked_with_a_strict_schema_and_its_usage_is_priced() {
    let server = Server::start(Request::answer);
    let run = explore(&server, "--llm openai:gpt-5-mini");
    run.assert_went_on();
    let request = &server.asked("summarize")[0];
    assert_eq!(request.path, "/v1/chat/completions");
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    let fields: Vec<&String> = request.body.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["model", "messages", "max_completion_tokens", "response_format"]);
    let format = &request.body["response_format"]["json_schema"];
    assert!(!format.to_string().contains("maxLength"));
    assert_eq!((&format["strict"], &format["schema"]["additionalProperties"]), (&json!(true), &json!(false)));
    let (usage, calls) = (run.knowledge().usage(), server.requests().len() as u64);
    assert_eq!((usage.calls, usage.input_tokens, usage.output_tokens), (calls, 1000 * calls, 100 * calls));
    assert!((usage.usd - 0.00045 * calls as f64).abs() < 1e-9);
    assert!(run.summarized().contains(&"Settings"));
    assert!(run.knowledge().notes.iter().any(|note| note.source == "gpt-5-mini" && note.call.is_some()));
}

#[test]
fn anthropic_is_asked_in_its_own_protocol() {
    let server = Server::start(Request::answer);
    let run = explore(&server, "--llm anthropic:scripted");
    run.assert_went_on();
    let request = &server.asked("assess")[0];
    assert_eq!(request.path, "/v1/messages");
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert!(request.headers.contains_key("anthropic-version"));
    let fields: Vec<&String> = request.body.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["model", "max_tokens", "system", "messages", "output_config"]);
    assert_eq!(request.body["output_config"]["format"]["type"], "json_schema");
    assert_eq!(run.knowledge().usage().input_tokens, 1000 * server.requests().len() as u64);
    assert!(run.summarized().contains(&"Settings"));
}

#[test]
fn ollama_gets_no_other_providers_key_and_costs_nothing() {
    let server = Server::start(Request::answer);
    let run = explore(&server, "--llm ollama:qwen3:8b --max-cost 0");
    let request = &server.asked("summarize")[0];
    assert!(!request.headers.contains_key("authorization") && request.body["max_tokens"].is_u64());
    let answers = &request.body["response_format"]["json_schema"]["schema"]["properties"]["answers"];
    assert_eq!(answers["maxItems"], request.quoted("item").len());
    assert_eq!((&request.body["model"], run.knowledge().usage().usd), (&json!("qwen3:8b"), 0.0));
}

#[test]
fn a_server_that_takes_no_schema_or_another_limit_field_is_asked_its_way() {
    let server = Server::start(|request| match request.body.as_object().unwrap() {
        body if body.contains_key("response_format") => Reply::error(400, "response_format is unavailable"),
        body if body.contains_key("max_completion_tokens") => Reply::error(422, "extra field max_completion_tokens"),
        _ => request.say(&format!("```json\n{}\n```", request.answers(|_, _| ())), ["stop", ""]),
    });
    let run = explore(&server, "");
    assert!(run.summarized().contains(&"Settings") && run.knowledge().calls.iter().all(|call| call.fault.is_none()));
    assert_eq!((server.asked("check").len(), server.asked("summarize").len()), (3, 1));
}

#[test]
fn the_model_reads_a_refusal_and_completes_the_form() {
    let server = Server::scripting("fill", |request| {
        request.answer_with(|field, answer| {
            if field["refusals"].to_string().contains("LX-9") {
                answer["value"] = "LX-9".into();
            }
        })
    });
    let run = explore(&server, "--events 200");
    assert!(run.knowledge().pages.iter().any(|page| page.title == "Paired"), "{:#?}", run.steps());
    assert_eq!(server.asked("fill").len(), 2);
}

#[test]
fn a_prompt_can_be_overridden_and_a_broken_override_is_named() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    let folder = user.path("config/epiweave/prompts");
    fs::create_dir_all(&folder).unwrap();
    for (text, problem) in [("{{itmes}}", "{{itmes}}"), ("No items.", "lacks {{items}}"), ("{{items", "no }}")] {
        fs::write(folder.join("summarize.md"), text).unwrap();
        let run = user.explore(&lamp(), &server, "");
        assert_eq!((run.code, server.requests().len()), (Some(2), 0));
        run.assert_said("summarize.md");
        run.assert_said(problem);
    }
    fs::write(folder.join("summarize.md"), "In my words:\n{{ items }}\n{{schema}}").unwrap();
    assert!(user.explore(&lamp(), &server, "").summarized().contains(&"Settings"));
    assert!(server.asked("summarize")[0].prompt().starts_with("In my words:\n{"));
}
