//! `grep`, for patterns of literals, `.`, `.*`, `^`, `$` and alternatives.

use super::{Outcome, Output, files, unsupported};
use crate::demo::system::System;

#[derive(Default)]
pub struct Filter {
    alternatives: Vec<Vec<Atom>>,
    ignores_case: bool,
    inverted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Atom {
    Literal(char),
    Any,
    AnyRun,
}

impl Filter {
    pub fn keeps(&self, line: &str) -> bool {
        let line: Vec<char> =
            if self.ignores_case { line.to_lowercase().chars().collect() } else { line.chars().collect() };
        self.alternatives.iter().any(|atoms| matches_whole(atoms, &line)) != self.inverted
    }
}

/// Wildcard matching that returns only to the latest `.*`, so its time is never exponential.
fn matches_whole(atoms: &[Atom], line: &[char]) -> bool {
    let (mut atom, mut at, mut retry) = (0, 0, None);
    while let Some(&character) = line.get(at) {
        match (atoms.get(atom), retry) {
            (Some(Atom::AnyRun), _) => (atom, retry) = (atom + 1, Some((atom + 1, at))),
            (Some(&next), _) if next == Atom::Any || next == Atom::Literal(character) => {
                (atom, at) = (atom + 1, at + 1)
            }
            (_, Some((after_run, from))) => (atom, at, retry) = (after_run, from + 1, Some((after_run, from + 1))),
            (_, None) => return false,
        }
    }
    atoms[atom..].iter().all(|atom| *atom == Atom::AnyRun)
}

fn compile(pattern: &str, flags: &str) -> Option<Vec<Vec<Atom>>> {
    if flags.contains('F') {
        return Some(vec![
            [Atom::AnyRun].into_iter().chain(pattern.chars().map(Atom::Literal)).chain([Atom::AnyRun]).collect(),
        ]);
    }
    let (separator, operators) = if flags.contains('E') { ("|", "*[(+?{") } else { ("\\|", "*[") };
    let alternative = |text: &str| {
        let mut atoms = Vec::from_iter((!text.starts_with('^')).then_some(Atom::AnyRun));
        let mut characters = text.trim_start_matches('^').chars().peekable();
        while let Some(character) = characters.next() {
            atoms.push(match character {
                '$' if characters.peek().is_none() => return Some(atoms),
                '.' if characters.next_if_eq(&'*').is_some() => Atom::AnyRun,
                '.' => Atom::Any,
                '\\' => Atom::Literal(characters.next().filter(|escaped| !escaped.is_alphanumeric())?),
                _ if operators.contains(character) => return None,
                _ => Atom::Literal(character),
            });
        }
        atoms.push(Atom::AnyRun);
        Some(atoms)
    };
    pattern.split(separator).map(alternative).collect()
}

pub fn run(system: &System, arguments: &[&str], input: Output) -> Outcome {
    let refusal = || unsupported("grep", arguments);
    let (mut flags, mut patterns, mut operands, mut limit) = (String::new(), Vec::new(), Vec::new(), usize::MAX);
    let mut words = arguments.iter().copied();
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            Some("e") => patterns.extend(words.next()),
            Some(option) if option.starts_with('m') => {
                let count = if option == "m" { words.next() } else { Some(&option[1..]) };
                limit = count.and_then(|count| count.parse().ok()).ok_or_else(refusal)?;
            }
            Some(letters) if letters.chars().all(|letter| "EFivqc".contains(letter)) => flags.push_str(letters),
            Some(_) => return Err(refusal()),
            None => operands.push(word),
        }
    }
    if patterns.is_empty() {
        patterns.push(*operands.first().ok_or("grep: no pattern")?);
        operands.remove(0);
    }
    let mut filter = Filter { ignores_case: flags.contains('i'), inverted: flags.contains('v'), ..Filter::default() };
    for pattern in patterns {
        let pattern = if filter.ignores_case { pattern.to_lowercase() } else { pattern.to_owned() };
        filter.alternatives.extend(compile(&pattern, &flags).ok_or_else(refusal)?);
    }
    let input = if operands.is_empty() { input } else { Output::text(files::read_all(system, &operands)?) };
    let text = String::from_utf8_lossy(&input.stdout);
    let kept: Vec<_> = text.lines().filter(|line| filter.keeps(line)).take(limit).collect();
    let mut output = Output::status(kept.is_empty().into());
    if flags.contains('c') {
        output.stdout = format!("{}\n", kept.len()).into();
    } else if !flags.contains('q') {
        output.stdout = kept.iter().flat_map(|line| line.bytes().chain(*b"\n")).collect();
        output.follower = input.follower.filter(|_| kept.len() < limit).map(|follower| follower.piped_to(filter));
    }
    Ok(output)
}
