//! What stops a run, and what it carries on through.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::server::{Reply, Request, Server};
use crate::user::{User, explore, lamp};

type Script = fn(&Request) -> Reply;

const MODELS: [&str; 2] = ["--llm openai:scripted", "--llm anthropic:scripted"];

#[test]
fn a_wrong_key_model_or_address_stops_the_run_before_the_device_is_touched() {
    let cases = [
        (401, "Incorrect API key provided", "Set OPENAI_API_KEY"),
        (400, "API key not valid", "Set OPENAI_API_KEY"),
        (404, "The model `scripted` does not exist", "Check the name in --llm"),
        (404, "Not Found", "Check --llm-url"),
    ];
    for (status, cause, remedy) in cases {
        let (server, phone) = (Server::start(move |_| Reply::error(status, cause)), lamp());
        let run = User::new().explore(&phone, &server, "");
        assert_eq!((run.code, server.requests().len(), phone.truth().events), (Some(2), 1, 0));
        assert!(run.session.is_none());
        run.assert_said(cause);
        run.assert_said(remedy);
    }
}

#[test]
fn a_key_that_is_revoked_on_the_way_stops_the_run_and_keeps_the_session() {
    let server = Server::scripting("assess", |_| Reply::error(401, "Revoked"));
    let run = explore(&server, "");
    assert_eq!(run.code, Some(2));
    assert!(run.knowledge().ending.as_ref().is_some_and(|(_, detail)| detail.contains("Revoked")));
}

#[test]
fn an_invalid_answer_is_repaired_once() {
    for model in MODELS {
        let server = Server::scripting("summarize", |request| match request.is_repair() {
            true => request.answer(),
            false => request.say("Sure! Here you go.", ["stop", "end_turn"]),
        });
        let run = explore(&server, model);
        assert_eq!(server.asked("summarize").iter().map(Request::is_repair).collect::<Vec<_>>(), [false, true]);
        assert!(run.summarized().contains(&"Settings") && !run.said.contains("offline answer"));
    }
}

#[test]
fn invented_ids_fall_back_item_by_item() {
    let server = Server::start(|request| {
        request.answer_with(|item, answer| match request.question() {
            "summarize" if item["title"] == "Settings" => answer["id"] = "item-99".into(),
            "impact" => answer["impacts"][0]["page"] = "page-99".into(),
            _ => {}
        })
    });
    let run = explore(&server, "");
    run.assert_went_on();
    run.assert_said("\"page-99\", which was not offered");
    assert_eq!((server.asked("summarize").len(), server.asked("impact").len()), (2, 2));
    assert!(run.summarized().contains(&"Home") && !run.summarized().contains(&"Settings"));
}

#[test]
fn a_cut_off_answer_keeps_its_whole_items() {
    for model in MODELS {
        let server = Server::scripting("summarize", |request| {
            let text = request.answers(|_, _| ());
            request.say(&text[..text.find("},").unwrap() + 9], ["length", "max_tokens"])
        });
        let run = explore(&server, model);
        run.assert_went_on();
        run.assert_said("cut off");
        assert_eq!((run.summarized(), server.asked("summarize").len()), (vec!["Home"], 1));
    }
}

#[test]
fn a_refusal_is_shown_and_not_argued_with() {
    let refusal = json!({"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]});
    let openai = Server::scripting("assess", move |_| Reply::Http(200, Vec::new(), refusal.to_string()));
    let anthropic = Server::scripting("assess", |request| request.say("No.", ["", "refusal"]));
    for (server, model) in [openai, anthropic].iter().zip(MODELS) {
        let run = explore(server, model);
        run.assert_went_on();
        run.assert_said("The model refused. No.");
        assert!(!server.requests().iter().any(Request::is_repair));
    }
}

#[test]
fn a_retry_waits_as_long_as_it_is_told() {
    let first = AtomicBool::new(true);
    let server = Server::scripting("summarize", move |request| match first.swap(false, Ordering::SeqCst) {
        true => Reply::retry_after("1"),
        false => request.answer(),
    });
    assert!(explore(&server, "").summarized().contains(&"Settings"));
    let tries = server.asked("summarize");
    assert!(tries[1].arrived - tries[0].arrived >= Duration::from_secs(1));
}

#[test]
fn a_server_that_is_of_no_use_is_soon_left_alone() {
    let scripts: [(Script, &str, usize); 6] = [
        (|_| Reply::error(503, "Down for repairs"), "Down for repairs", 4),
        (|_| Reply::HangUp, "cannot be reached", 4),
        (|_| Reply::Silence, "did not answer within", 2),
        (|_| Reply::Http(200, Vec::new(), "<html>Welcome</html>".into()), "sent no answer", 2),
        (|_| Reply::retry_after("3600"), "HTTP 429", 1),
        (|_| Reply::error(429, "insufficient_quota"), "out of credit", 1),
    ];
    for (script, cause, requests) in scripts {
        let server = Server::start(script);
        let timeout = if cause.contains("within") { "500ms" } else { "1m" };
        let run = explore(&server, &format!("--llm vllm:scripted --llm-timeout {timeout}"));
        run.assert_went_on();
        run.assert_said(cause);
        assert_eq!(server.requests().len(), requests, "{cause}");
    }
}

#[test]
fn the_limit_on_cost_holds_over_resumed_runs() {
    let (user, server, phone) = (User::new(), Server::start(Request::answer), lamp());
    // A reply costs 0.1, so the check and one question fit.
    let limit = "--llm-price 0,1000 --max-cost 0.21";
    user.explore(&phone, &server, &format!("{limit} --events 3"));
    let run = user.explore(&phone, &server, &format!("{limit} --events 200 --resume"));
    run.assert_went_on();
    run.assert_said("past --max-cost 0.21");
    assert_eq!(server.requests().len(), 2);
    assert!(run.knowledge().usage().usd <= 0.21);
}

#[test]
fn a_limit_on_cost_needs_a_price() {
    let server = Server::start(Request::answer);
    let run = explore(&server, "--max-cost 1");
    assert_eq!((run.code, server.requests().len()), (Some(2), 0));
    run.assert_said("--llm-price");
}

#[cfg(unix)]
#[test]
fn an_interruption_ends_every_wait() {
    use std::process::{Command, Stdio};
    use std::time::Instant;
    let waits: [(&str, Script); 3] =
        [("check", |_| Reply::Silence), ("assess", |_| Reply::Silence), ("assess", |_| Reply::retry_after("50"))];
    for (question, reply) in waits {
        let (asked, waiting) = std::sync::mpsc::channel();
        let server = Server::scripting(question, move |request| {
            asked.send(()).ok();
            reply(request)
        });
        let (user, phone) = (User::new(), lamp());
        let (mut command, _) = user.command_on(&phone, &server, "");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        waiting.recv_timeout(Duration::from_secs(60)).unwrap();
        let start = Instant::now();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(start.elapsed() < Duration::from_secs(20));
    }
}
