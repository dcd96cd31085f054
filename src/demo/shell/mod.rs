//! The phone's shell. Its commands act on the simulation only, never on the host.

mod activity;
mod dumpsys;
pub mod files;
mod grep;
pub mod input;
mod install;
mod intent;
mod logcat;
mod packages;
mod parse;
mod properties;
mod screen;
mod timing;

use std::time::Duration;

pub use logcat::Follower;

use super::system::System;
use parse::{Command, Pipeline, Redirection, Runs};

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub status: u8,
    /// Set when the command goes on printing the log until it is hung up on.
    pub follower: Option<Follower>,
    /// Set when the command goes on as the agent, with this process id.
    pub agent: Option<u32>,
}

impl Output {
    fn text(stdout: impl Into<Vec<u8>>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    fn failure(status: u8, message: &str) -> Self {
        Self { stderr: format!("{message}\n").into(), status, ..Self::default() }
    }

    fn status(status: u8) -> Self {
        Self { status, ..Self::default() }
    }
}

/// A command's output, or the message with which it fails.
type Outcome = Result<Output, String>;

fn unsupported(program: &str, arguments: &[&str]) -> String {
    format!("{program}: the demo phone does not simulate `{}`", arguments.join(" "))
}

/// A command line that is being run, a pipeline at a time, so that each can take its own time.
pub struct Script {
    pending: std::vec::IntoIter<Pipeline>,
    current: Option<Pipeline>,
    /// Standard error goes to standard output, as on a terminal.
    merged: bool,
    total: Output,
}

impl Script {
    pub fn new(line: &str, merged: bool) -> Self {
        let mut script = Self { pending: Default::default(), current: None, merged, total: Output::default() };
        match parse::parse(line) {
            Ok(pipelines) => script.pending = pipelines.into_iter(),
            Err(cause) => script.collect(Output::failure(1, &format!("/system/bin/sh: syntax error: {cause}"))),
        }
        script
    }

    /// Goes on to the next pipeline that is to run, if there is one.
    pub fn advance(&mut self) -> bool {
        let succeeded = self.total.status == 0;
        self.current = self.pending.find(|it| it.runs == Runs::Always || (it.runs == Runs::AfterSuccess) == succeeded);
        self.current.is_some()
    }

    /// See [`timing::of`]. None on an instant phone.
    pub fn timing(&self, system: &System) -> Option<(Duration, Duration)> {
        let (pace, command) = (system.pace?, self.current.as_ref()?.commands.first()?);
        let words: Vec<_> = command.words.iter().map(|word| word.expand(0)).collect();
        Some(timing::of(system, &words.iter().map(String::as_str).collect::<Vec<_>>(), pace))
    }

    pub fn step(&mut self, system: &mut System) {
        let Some(pipeline) = self.current.take() else { return };
        let mut piped = Output::default();
        for command in &pipeline.commands {
            let earlier_errors = std::mem::take(&mut piped.stderr);
            piped = run_command(system, command, piped, self.total.status);
            piped.stderr.splice(..0, earlier_errors);
        }
        let exits =
            matches!(&pipeline.commands[..], [only] if only.words.first().is_some_and(|it| it.expand(0) == "exit"));
        if exits || piped.follower.is_some() || piped.agent.is_some() {
            self.pending = Default::default();
        }
        self.collect(piped);
    }

    /// In place of a step, for a last command that was run elsewhere.
    pub fn end_with(&mut self, stdout: Result<Vec<u8>, String>) {
        self.collect(stdout.map_or_else(|message| Output::failure(1, &message), Output::text));
    }

    fn collect(&mut self, mut output: Output) {
        let total = &mut self.total;
        total.stdout.append(&mut output.stdout);
        if self.merged { &mut total.stdout } else { &mut total.stderr }.append(&mut output.stderr);
        (total.status, total.follower, total.agent) = (output.status, output.follower, output.agent);
    }

    pub fn output(self) -> Output {
        self.total
    }
}

#[derive(Clone, PartialEq)]
enum Sink {
    Stdout,
    Stderr,
    File(String),
}

fn run_command(system: &mut System, command: &Command, mut input: Output, last_status: u8) -> Output {
    let mut sinks = [Sink::Stdout, Sink::Stderr];
    for (redirection, word) in &command.redirections {
        let name = word.expand(last_status);
        let opened = match *redirection {
            Redirection::Read => files::read(system, &name).map(|content| input = Output::text(content)),
            Redirection::Duplicate { stderr } => {
                sinks[usize::from(stderr)] = sinks[usize::from(name == "2")].clone();
                Ok(())
            }
            Redirection::Write { stderr, append } => {
                sinks[usize::from(stderr)] = Sink::File(name.clone());
                files::write(system, &name, &[], append)
            }
        };
        if let Err(cause) = opened {
            return Output::failure(1, &format!("/system/bin/sh: {cause}"));
        }
    }
    let words: Vec<_> = command.words.iter().map(|word| word.expand(last_status)).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let mut output = execute(system, &words, input, last_status).unwrap_or_else(|message| Output::failure(1, &message));
    output.follower.take_if(|_| sinks[0] != Sink::Stdout);
    for (sink, bytes) in sinks.iter().zip([std::mem::take(&mut output.stdout), std::mem::take(&mut output.stderr)]) {
        match sink {
            Sink::Stdout => output.stdout.extend(bytes),
            Sink::Stderr => output.stderr.extend(bytes),
            Sink::File(path) => {
                if let Err(cause) = files::write(system, path, &bytes, true) {
                    return Output::failure(1, &format!("/system/bin/sh: {cause}"));
                }
            }
        }
    }
    output
}

fn execute(system: &mut System, words: &[&str], input: Output, last_status: u8) -> Outcome {
    match words {
        [] | ["true" | ":" | "export", ..] => Ok(Output::default()),
        ["false", ..] => Ok(Output::status(1)),
        ["exit", rest @ ..] => {
            Ok(Output::status(rest.first().and_then(|code| code.parse().ok()).unwrap_or(last_status)))
        }
        // The adb client runs `exec logcat`.
        ["exec", rest @ ..] => {
            execute(system, &rest[rest.iter().take_while(|word| **word == "exec").count()..], input, last_status)
        }
        ["echo", "-n", rest @ ..] => Ok(Output::text(rest.join(" "))),
        ["echo", rest @ ..] => Ok(Output::text(rest.join(" ") + "\n")),
        ["sleep", seconds] => {
            let seconds: f32 = seconds.parse().map_err(|_| format!("sleep: not a number: {seconds}"))?;
            system.pass((seconds.clamp(0.0, 86_400.0) * 1000.0) as u64);
            Ok(Output::default())
        }
        ["cat"] => Ok(Output { status: 0, ..input }),
        ["cat", rest @ ..] => files::cat(system, rest),
        ["rm", rest @ ..] => files::remove(system, rest),
        ["grep", rest @ ..] => grep::run(system, rest, input),
        ["uiautomator", rest @ ..] => screen::uiautomator(system, rest),
        ["screencap", rest @ ..] => screen::screencap(system, rest),
        ["wm", rest @ ..] => screen::wm(system, rest),
        ["cmd", "statusbar", "collapse"] => {
            system.close_shade();
            Ok(Output::default())
        }
        [classpath, "app_process", rest @ ..] => screen::agent(system, classpath, rest),
        ["input", rest @ ..] => input::run(system, rest),
        ["am", rest @ ..] | ["cmd", "activity", rest @ ..] => activity::am(system, rest),
        ["pidof", rest @ ..] => Ok(activity::pidof(system, rest)),
        ["pm", rest @ ..] | ["cmd", "package", rest @ ..] => packages::pm(system, rest),
        ["dumpsys", rest @ ..] => dumpsys::run(system, rest),
        ["getprop", rest @ ..] => Ok(properties::getprop(rest)),
        ["settings", rest @ ..] => properties::settings(system, rest),
        ["log", rest @ ..] => logcat::log(system, rest),
        ["logcat", rest @ ..] => logcat::logcat(system, rest),
        [program, ..] => Ok(Output::failure(127, &format!("/system/bin/sh: {program}: inaccessible or not found"))),
    }
}
