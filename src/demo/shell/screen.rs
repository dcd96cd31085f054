//! `uiautomator`, its agent, `screencap` and `wm`.

use super::{Outcome, Output, files, unsupported};
use crate::demo::fault::Quirk;
use crate::demo::system::System;
use crate::demo::ui::{DENSITY, Dialect, HEIGHT, WIDTH};

const NEVER_IDLE: &str = "ERROR: could not get idle state.";
const NULL_ROOT: &str = "ERROR: null root node returned by UiTestAutomationBridge.";
const FAILURES: [&str; 3] = [NEVER_IDLE, NULL_ROOT, "java.lang.IllegalArgumentException: Illegal character (d83d)"];

pub fn uiautomator(system: &mut System, arguments: &[&str]) -> Outcome {
    let ["dump", rest @ ..] = arguments else { return Err(unsupported("uiautomator", arguments)) };
    let path = rest.iter().find(|word| !word.starts_with("--")).unwrap_or(&"/sdcard/window_dump.xml");
    if system.turns_client_away() {
        return Ok(Output::failure(137, "Killed"));
    }
    if let Some(failure) = system.faults.dump_failure(FAILURES).or(system.never_idles().then_some(NEVER_IDLE)) {
        return Ok(Output::failure(0, failure));
    }
    let Some(xml) = system.dump(Dialect::Stock, false) else { return Ok(Output::failure(0, NULL_ROOT)) };
    // The misspelling is Android's.
    let notice = format!("UI hierchary dumped to: {path}\n");
    if ["/dev/tty", "/dev/stdout"].contains(path) {
        return Ok(Output::text(xml + &notice));
    }
    // Android reports success even when it could not write.
    files::write(system, path, xml.as_bytes(), false).ok();
    Ok(Output::text(notice))
}

/// `app_process`, which here runs only the agent. Any file does for its jar.
pub fn agent(system: &mut System, classpath: &str, arguments: &[&str]) -> Outcome {
    let has_jar = classpath.strip_prefix("CLASSPATH=").is_some_and(|path| system.files.contains_key(path));
    if !has_jar || !arguments.contains(&"com.wetest.uia2.Main") || system.faults.has(Quirk::NoAgent) {
        return Ok(Output::failure(134, "Aborted"));
    }
    if system.turns_client_away() {
        return Ok(Output::failure(137, "java.lang.IllegalStateException: UiAutomationService already registered!"));
    }
    let greeting = "[server] INFO: [UiAutomator2Server] Starting Server\n";
    Ok(Output { agent: Some(system.start_agent()), ..Output::text(greeting) })
}

pub fn screencap(system: &mut System, arguments: &[&str]) -> Outcome {
    match arguments {
        ["-p"] => system.shown(false).screenshot().map(Output::text),
        ["-p", path] | [path] if path.ends_with(".png") || arguments.len() == 2 => {
            let png = system.shown(false).screenshot()?;
            files::write(system, path, &png, false).map(|()| Output::default())
        }
        _ => Err("screencap: the demo phone writes PNG only. Use `screencap -p`.".to_owned()),
    }
}

pub fn wm(system: &mut System, arguments: &[&str]) -> Outcome {
    match arguments {
        ["size"] => Ok(Output::text(format!("Physical size: {WIDTH}x{HEIGHT}\n"))),
        ["density"] => Ok(Output::text(format!("Physical density: {DENSITY}\n"))),
        ["dismiss-keyguard"] => {
            system.dismiss_lock();
            Ok(Output::default())
        }
        _ => Err(unsupported("wm", arguments)),
    }
}
