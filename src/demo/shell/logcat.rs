//! `log` and `logcat`.

use super::grep::Filter;
use super::{Outcome, Output, unsupported};
use crate::demo::logbook::{Entry, Logbook};
use crate::demo::system::System;

const SHELL_PID: u32 = 3050;
/// From the least to the most severe; `S` silences.
const LEVELS: &str = "VDIWEFS";
const FORMATS: [&str; 5] = ["threadtime", "time", "brief", "tag", "raw"];

pub fn log(system: &mut System, mut arguments: &[&str]) -> Outcome {
    let (mut tag, mut level) = ("log", 'I');
    while let [option @ ("-t" | "-p"), value, rest @ ..] = arguments {
        match *option {
            "-t" => tag = value,
            _ => level = parse_level(value).ok_or_else(|| format!("log: bad priority: {value}"))?,
        }
        arguments = rest;
    }
    system.world.log(SHELL_PID, level, tag, &arguments.join(" "));
    Ok(Output::default())
}

fn parse_level(text: &str) -> Option<char> {
    text.chars().next().map(|letter| letter.to_ascii_uppercase()).filter(|letter| LEVELS.contains(*letter))
}

/// A running `logcat`: what it prints, and how far it has read.
#[derive(Default)]
pub struct Follower {
    position: usize,
    format: String,
    /// A tag or `*`, and its lowest level. Later rules win.
    rules: Vec<(String, char)>,
    buffers: Vec<String>,
    pid: Option<u32>,
    greps: Vec<Filter>,
}

impl Follower {
    pub fn piped_to(mut self, grep: Filter) -> Self {
        self.greps.push(grep);
        self
    }

    /// The lines written since the last call.
    pub fn read(&mut self, logbook: &Logbook) -> Vec<u8> {
        let lines = logbook.since(self.position).filter(|entry| self.selects(entry)).map(|entry| self.line(entry));
        let text: String =
            lines.filter(|line| self.greps.iter().all(|grep| grep.keeps(line))).map(|line| line + "\n").collect();
        self.position = logbook.end();
        text.into()
    }

    fn selects(&self, entry: &Entry) -> bool {
        let rule = |tag: &str| self.rules.iter().rfind(|(known, _)| known == tag).map(|(_, level)| *level);
        let lowest = rule(&entry.tag).or_else(|| rule("*")).unwrap_or('V');
        let buffer = match entry.tag.as_str() {
            "AndroidRuntime" if entry.level == 'E' => "crash",
            "ActivityManager" | "ActivityTaskManager" => "system",
            _ => "main",
        };
        LEVELS.find(entry.level) >= LEVELS.find(lowest)
            && self.pid.is_none_or(|pid| pid == entry.pid)
            && (self.buffers.is_empty()
                || self.buffers.iter().any(|name| [buffer, "all", "default"].contains(&name.as_str())))
    }

    fn line(&self, Entry { time, pid, level, tag, text }: &Entry) -> String {
        match self.format.as_str() {
            "raw" => text.clone(),
            "tag" => format!("{level}/{tag:<8}: {text}"),
            "brief" => format!("{level}/{tag:<8}({pid:>5}): {text}"),
            "time" => format!("{} {level}/{tag:<8}({pid:>5}): {text}", time.stamp()),
            _ => format!("{} {pid:>5} {pid:>5} {level} {tag:<8}: {text}", time.stamp()),
        }
    }
}

pub fn logcat(system: &mut System, arguments: &[&str]) -> Outcome {
    let logbook = &mut system.world.logbook;
    let refusal = || unsupported("logcat", arguments);
    let (mut follower, mut follows) = (Follower::default(), true);
    let mut words = arguments.iter().copied();
    while let Some(word) = words.next() {
        let (word, attached) = word.split_once('=').map_or((word, None), |(word, value)| (word, Some(value)));
        let mut value = || attached.or_else(|| words.next()).ok_or_else(refusal);
        match word {
            "-c" => {
                logbook.clear();
                return Ok(Output::default());
            }
            "-d" => follows = false,
            "-s" => follower.rules.push(("*".to_owned(), 'S')),
            "-b" => follower.buffers.extend(value()?.split(',').map(str::to_owned)),
            "-v" => {
                follower.format = Some(value()?).filter(|name| FORMATS.contains(name)).ok_or_else(refusal)?.to_owned()
            }
            "--pid" => follower.pid = Some(value()?.parse().map_err(|_| refusal())?),
            "-t" | "-T" => {
                follower.position = start(logbook, value()?);
                follows &= word == "-T";
            }
            _ if word.starts_with('-') => return Err(refusal()),
            _ => {
                let (tag, level) = word.split_once(':').unwrap_or((word, "V"));
                follower.rules.push((tag.to_owned(), parse_level(level).ok_or_else(refusal)?));
            }
        }
    }
    let stdout = [b"--------- beginning of main\n".to_vec(), follower.read(logbook)].concat();
    Ok(Output { follower: follows.then_some(follower), ..Output::text(stdout) })
}

/// Where to begin, given a count of lines or a time.
fn start(logbook: &Logbook, since: &str) -> usize {
    let recent =
        since.parse().unwrap_or_else(|_| logbook.since(0).filter(|entry| *entry.time.stamp() >= *since).count());
    logbook.end().saturating_sub(recent)
}
