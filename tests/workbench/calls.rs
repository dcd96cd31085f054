//! Language-model calls in the reasoning pane, the header and the session details.

use epiweave::engine::link::Mode;
use epiweave::model::*;
use unicode_width::UnicodeWidthStr;

use crate::CLICK;
use crate::bench::{Bench, lacks, shows};
use crate::story::Story;

const PAID: Usage = Usage { calls: 1, input_tokens: 1523, output_tokens: 387, usd: 0.0012, milliseconds: 2400 };
const PROMPT: &str = "Judge each control.\n\nItems:\n  {\"id\": 1, \"label\": \"Lyrics\", \"page\": \"Settings\", \
    \"kind\": \"switch\", \"values\": [\"off\", \"on\"], \"beside\": [\"Quality\", \"Log out\"]}";
const ANSWER: &str = "{\r\n\t\"reason\": \"Player\x1b[2J\x07 mentions\u{202e} 歌词\u{9b}.\",\r\n\t\"valid\": true\r\n}";

fn call(bench: &Bench, prompt: &str, answer: &str, usage: Usage, fault: Option<&str>) -> Call {
    let [prompt, answer] = [prompt, answer].map(|text| bench.blobs.put_lines(&[text]).unwrap());
    Call { question: "assess".into(), model: "gpt-5-mini".into(), prompt, answer, usage, fault: fault.map(Into::into) }
}

fn conclude(bench: &mut Bench, call: Call, subject: &str, text: &str) {
    let (source, index) = (call.model.clone(), bench.story.knowledge.calls.len());
    bench.record(Record::Call(call));
    let (subject, text) = (subject.into(), text.into());
    bench.record(Record::Note(Note { stage: Stage::Profile, subject, text, source, call: Some(index) }));
}

/// The reasoning pane has the focus. A click gives it, since the order of panes depends on the size.
fn reasoning() -> Bench {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    bench.point(CLICK, "Reasoning");
    bench
}

fn with_call(make: impl Fn(&Bench) -> Call) -> Bench {
    let mut bench = reasoning();
    let call = make(&bench);
    conclude(&mut bench, call, "Lyrics", "Player mentions lyrics.");
    bench
}

/// A cached call, a failed one, and a paid one with control characters in its answer.
pub fn advised() -> Bench {
    let mut bench = reasoning();
    let timed_out = Usage { calls: 1, milliseconds: 180_000, ..Usage::default() };
    for (answer, usage, fault, subject, text) in [
        ("{\"valid\": false}", Usage::default(), None, "Quality", "It is a choice of quality."),
        ("", timed_out, Some("it timed out"), "The offline answer stands (assess)", "it timed out"),
        (ANSWER, PAID, None, "Lyrics", "Player mentions lyrics."),
    ] {
        let call = call(&bench, PROMPT, answer, usage, fault);
        conclude(&mut bench, call, subject, text);
    }
    bench
}

#[test]
fn a_note_says_what_its_call_used() {
    for (usage, fault, expected) in [
        (PAID, None, "gpt-5-mini · 1910 tokens · $0.0012 · 2.4 s"),
        (Usage { usd: 0.00002, milliseconds: 80, ..PAID }, None, "<$0.0001 · 80 ms"),
        (Usage { usd: 12.5, ..PAID }, None, "$12.50 · 2.4 s"),
        (Usage::default(), None, "gpt-5-mini · cached"),
        (Usage::default(), Some("the budget is spent"), "gpt-5-mini · not sent"),
    ] {
        let screen = with_call(|bench| call(bench, PROMPT, ANSWER, usage, fault)).screen();
        shows(&screen, expected);
        assert_eq!(screen.contains("offline answer stood in"), fault.is_some(), "{screen}");
    }
}

#[test]
fn the_header_and_the_details_add_up_the_calls() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    lacks(&bench.screen(), "$");
    lacks(&bench.press("i"), "Calls");
    for _ in 0..2 {
        bench.record(Record::Call(call(&bench, PROMPT, ANSWER, PAID, None)));
    }
    shows(&bench.screen(), "3046 tokens in, 774 out · $0.0024 · 4.8 s");
    for width in [40, 66, 80, 110, 160] {
        bench.size = (width, 24);
        shows(bench.screen().lines().next().unwrap(), "$0.0024");
    }
}

#[test]
fn an_answer_keeps_its_lines_but_cannot_control_the_terminal() {
    let mut bench = advised();
    let screen = bench.press("\nG");
    shows(&screen, "┃     \"reason\": \"Player [2J mentions 歌词 .\",");
    shows(&screen, "┃     \"valid\": true");
    assert!(!screen.contains(|c: char| c == '\u{202e}' || (c.is_control() && c != '\n')), "{screen:?}");
    assert!(screen.lines().skip(1).take(19).all(|line| line.width() == 80), "{screen}");
}

#[test]
fn all_of_a_long_prompt_can_be_read_at_each_width() {
    let words: Vec<_> = (100..400).map(|number| format!("word{number}")).collect();
    let prompt = format!("{}{}", " ".repeat(300), words.join(" "));
    let mut bench = with_call(|bench| call(bench, &prompt, "The last word.", PAID, None));
    bench.press("\n");
    for width in [120, 80] {
        bench.size = (width, 24);
        let mut screens = bench.press("g");
        (0..10).for_each(|_| screens += &bench.press("jjjjjjjjjj"));
        words.iter().for_each(|word| shows(&screens, word));
        shows(&bench.screen(), "The last word.");
    }
}

#[test]
fn a_missing_blob_is_a_message_and_is_looked_for_only_on_opening() {
    let elsewhere = Bench::live(Story::default(), Mode::Run);
    let lost = call(&elsewhere, "Lost and found.", "", PAID, None).prompt;
    let mut bench = with_call(|bench| Call { prompt: lost.clone(), ..call(bench, "", "Still here.", PAID, None) });
    bench.size = (160, 40);
    shows(&bench.press("\n"), "The prompt cannot be shown");
    shows(&bench.screen(), "Still here.");
    bench.blobs.copy_from(&elsewhere.blobs, &lost).unwrap();
    shows(&bench.press("j"), "The prompt cannot be shown");
    shows(&bench.press("\x1b\n"), "Lost and found.");
}

#[test]
fn each_note_opens_its_own_call_by_key_or_click() {
    let mut bench = advised();
    bench.size = (160, 40);
    shows(&bench.press("\n"), "\"valid\": true");
    shows(&bench.press("\x1bk\n"), "The answer is empty.");
    bench.press("\x1b");
    shows(&bench.point(CLICK, "gpt-5-mini · cached"), "Open the note to read");
    shows(&bench.point(CLICK, "gpt-5-mini · cached"), "{\"valid\": false}");
}
