//! Seeded damage to a real journal.

use std::fs;

use fastrand::Rng;

use crate::support::{Sandbox, apps, number};

const JOURNAL: &str = "s/journal.jsonl";

/// A short journal with plans, dependencies, held actions and fragments in it.
fn recorded() -> (epiweave::demo::Phone, Sandbox, Vec<u8>) {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.run("explore org.example.lamp --strategy epidroid --events 40 --session s").exits(0);
    sandbox.run("explore org.example.lamp --strategy full --events 80 --session s --resume").exits(0);
    let knowledge = sandbox.session("s").knowledge;
    assert!(!knowledge.dependencies.is_empty() && !knowledge.fragments.is_empty() && !knowledge.held.is_empty());
    let journal = fs::read(sandbox.path(JOURNAL)).unwrap();
    (phone, sandbox, journal)
}

#[test]
fn cut_at_any_byte_it_opens_and_resumes() {
    let (_phone, sandbox, journal) = recorded();
    let mut rng = Rng::with_seed(1);
    let ends: Vec<usize> = (0..journal.len()).filter(|at| journal[*at] == b'\n').collect();
    let mut cuts: Vec<usize> = ends.iter().flat_map(|end| [end - 1, *end, end + 1]).collect();
    cuts.extend((0..200).map(|_| rng.usize(..journal.len())));
    rng.shuffle(&mut cuts);
    for (index, cut) in [0, 1].into_iter().chain(cuts).enumerate() {
        sandbox.write(JOURNAL, &journal[..cut]);
        let knowledge = sandbox.session("s").knowledge;
        assert_eq!(knowledge.seq, ends.partition_point(|end| *end <= cut) as u64, "cut at {cut}");
        if index < 30 {
            let (kept, budget) = (sandbox.records("s"), knowledge.events + 10);
            sandbox.run(&format!("explore org.example.lamp --events {budget} --session s --resume")).exits(0);
            let records = sandbox.records("s");
            assert!(records.len() > kept.len() && records.starts_with(&kept), "cut at {cut}");
            assert!(number(&sandbox.summary("s")["events"]) <= budget, "cut at {cut}");
        }
    }
}

/// Whether the damaged journal still opens. If it does not, one message says why.
fn opens(sandbox: &Sandbox, journal: &[u8], damage: &str) -> bool {
    sandbox.write(JOURNAL, journal);
    let run = sandbox.run("summary s --json");
    assert!(matches!(run.code, Some(0 | 2)), "{damage}: {run:?}");
    if run.code == Some(2) {
        run.refuses(2, &["journal.jsonl, line ", "is damaged"]);
        return false;
    }
    let run = sandbox.run("summary s");
    assert_eq!(run.code, Some(0), "{damage}: {run:?}");
    true
}

#[test]
fn with_a_byte_changed_it_opens_or_says_why_not() {
    let (_phone, sandbox, journal) = recorded();
    let mut rng = Rng::with_seed(2);
    let mut opened = 0;
    for _ in 0..120 {
        let (mut damaged, at, byte) = (journal.clone(), rng.usize(..journal.len()), rng.u8(..));
        damaged[at] = byte;
        opened += usize::from(opens(&sandbox, &damaged, &format!("byte {at} set to {byte}")));
    }
    assert!((1..120).contains(&opened), "{opened}");
}

#[test]
fn with_a_number_changed_it_opens_or_says_why_not() {
    const NUMBERS: [&str; 9] = ["0", "1", "2", "7", "999", "-1", "2147483647", "4294967295", "18446744073709551615"];
    let (_phone, sandbox, journal) = recorded();
    let journal = String::from_utf8(journal).unwrap();
    let lines: Vec<&str> = journal.split_inclusive('\n').collect();
    // By kind of record first, or nearly every change would fall on a step or a widget's bounds.
    let kind = |line: &str| line.split_once("\"record\":{\"").unwrap().1.split('"').next().unwrap().to_owned();
    let mut kinds: Vec<String> = lines.iter().map(|line| kind(line)).collect();
    kinds.sort();
    kinds.dedup();
    let mut rng = Rng::with_seed(3);
    let mut opened = 0;
    for wanted in kinds.iter().cycle().take(250) {
        let of_kind: Vec<usize> = (0..lines.len()).filter(|index| kind(lines[*index]) == *wanted).collect();
        let index = rng.choice(of_kind).unwrap();
        let line = lines[index];
        let starts = line.match_indices([':', '[', ',']).map(|(at, _)| at + 1);
        // The first is the line's own number, which is checked before all else.
        let numbers: Vec<usize> = starts.filter(|at| line.as_bytes()[*at].is_ascii_digit()).skip(1).collect();
        let (head, rest) = line.split_at(rng.choice(numbers).unwrap());
        let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let changed = format!("{head}{}{tail}", rng.choice(NUMBERS).unwrap());
        let damaged = [&lines[..index], &[changed.as_str()], &lines[index + 1..]].concat().concat();
        opened += usize::from(opens(&sandbox, damaged.as_bytes(), &changed));
    }
    assert!((1..250).contains(&opened), "{opened}");
}

#[test]
fn other_line_ends_never_lose_entries() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --events 3 --session s").exits(0);
    let (journal, summary) = (sandbox.read(JOURNAL), sandbox.summary("s"));
    for same in [format!("\u{feff}{}", journal.replace('\n', "\r\n\r\n")), format!("{journal}\0\0\0")] {
        sandbox.write(JOURNAL, same);
        assert_eq!(sandbox.summary("s"), summary);
    }
    let one_line = journal.replace('\n', "\r");
    sandbox.write(JOURNAL, &one_line);
    sandbox.run("demo --session s --resume").refuses(2, &["line 1", "CR"]);
    assert_eq!(sandbox.read(JOURNAL), one_line);
}
