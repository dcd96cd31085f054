//! How many calls a run makes, and how many a second one does.

use std::fs;

use crate::server::{Request, Server};
use crate::user::{User, files, lamp};

#[test]
fn an_app_of_30_pages_takes_20_calls_at_most_and_none_the_second_time() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    let first = user.run(&server, "demo --app notes --events 600");
    let calls = server.requests().len();
    assert!(first.knowledge().live_pages().count() >= 28 && first.summarized().len() >= 24, "{}", first.said);
    assert!(calls <= 20, "{calls} calls");
    assert_eq!(first.knowledge().usage().calls, calls as u64);
    let second = user.run(&server, "demo --app notes --events 600");
    assert_eq!((server.requests().len(), second.knowledge().usage().calls), (calls, 0));
    assert_eq!((first.steps(), first.summarized()), (second.steps(), second.summarized()));
}

#[test]
fn pages_are_summarized_while_the_device_still_explores() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    let run = user.run(&server, "demo --app generated-60 --events 150");
    assert!(run.knowledge().plans.is_empty() && server.asked("impact").is_empty());
    assert!(!server.asked("summarize").is_empty());
    assert_eq!(run.knowledge().usage().calls, server.requests().len() as u64);
}

#[test]
fn a_damaged_entry_is_asked_for_again_alone() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    let first = user.explore(&lamp(), &server, "");
    let calls = server.requests().len();
    let holds_summary = |path: &_| fs::read_to_string(path).unwrap().contains("Scripted: Settings");
    let entry = files(&user.path("cache/epiweave")).into_iter().find(holds_summary).unwrap();
    fs::write(&entry, fs::read_to_string(&entry).unwrap().replace("Scripted", "Scrambled")).unwrap();
    let second = user.explore(&lamp(), &server, "");
    let again = &server.requests()[calls..];
    assert_eq!((again.len(), again[0].quoted("item").len()), (1, 1));
    assert_eq!((first.steps(), first.summarized()), (second.steps(), second.summarized()));
}

#[test]
fn the_cache_can_be_moved_or_turned_off() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    let calls = |options| user.explore(&lamp(), &server, options).knowledge().usage().calls;
    let counts =
        ["--llm-cache shared", "--llm-cache shared", "--no-llm-cache", "--llm-cache shared --llm openai:other"];
    let counts = counts.map(calls);
    assert!(counts[0] > 0);
    assert_eq!(counts, [counts[0], 0, counts[0], counts[0]]);
    assert!(files(&user.path("cache")).is_empty() && !files(&user.path("shared")).is_empty());
}
