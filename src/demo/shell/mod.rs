//! The phone's shell. Its commands act on the simulation only, never on the host.

mod activity;
mod dumpsys;
pub mod files;
mod grep;
mod input;
mod logcat;
mod packages;
mod parse;
mod properties;
mod screen;

pub use logcat::Follower;

use super::system::System;
use parse::{Command, Redirection, Runs};

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub status: u8,
    /// Set when the command goes on printing the log until it is hung up on.
    pub follower: Option<Follower>,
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

/// Runs a command line. With `merged`, standard error goes to standard output, as on a terminal.
pub fn run(system: &mut System, line: &str, merged: bool) -> Output {
    let mut total = Output::default();
    let mut collect = |mut output: Output| {
        total.stdout.append(&mut output.stdout);
        if merged { &mut total.stdout } else { &mut total.stderr }.append(&mut output.stderr);
        (total.status, total.follower) = (output.status, output.follower);
    };
    let script = parse::parse(line).unwrap_or_else(|cause| {
        collect(Output::failure(1, &format!("/system/bin/sh: syntax error: {cause}")));
        Vec::new()
    });
    let mut status = 0;
    for pipeline in script {
        if pipeline.runs != Runs::Always && (pipeline.runs == Runs::AfterSuccess) != (status == 0) {
            continue;
        }
        let mut piped = Output::default();
        for command in &pipeline.commands {
            let earlier_errors = std::mem::take(&mut piped.stderr);
            piped = run_command(system, command, piped, status);
            piped.stderr.splice(..0, earlier_errors);
        }
        let exits =
            matches!(&pipeline.commands[..], [only] if only.words.first().is_some_and(|it| it.expand(0) == "exit"));
        let is_last = exits || piped.follower.is_some();
        status = piped.status;
        collect(piped);
        if is_last {
            break;
        }
    }
    total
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
        ["wm", rest @ ..] => screen::wm(rest),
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
