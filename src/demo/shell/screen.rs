//! `uiautomator`, `screencap` and `wm`.

use super::{Outcome, Output, files, unsupported};
use crate::demo::system::System;
use crate::demo::ui::{DENSITY, HEIGHT, WIDTH};

pub fn uiautomator(system: &mut System, arguments: &[&str]) -> Outcome {
    let ["dump", rest @ ..] = arguments else { return Err(unsupported("uiautomator", arguments)) };
    let path = rest.iter().find(|word| !word.starts_with("--")).unwrap_or(&"/sdcard/window_dump.xml");
    let xml = system.dump();
    // The misspelling is Android's.
    let notice = format!("UI hierchary dumped to: {path}\n");
    if ["/dev/tty", "/dev/stdout"].contains(path) {
        return Ok(Output::text(xml + &notice));
    }
    files::write(system, path, xml.as_bytes(), false)?;
    Ok(Output::text(notice))
}

pub fn screencap(system: &mut System, arguments: &[&str]) -> Outcome {
    match arguments {
        ["-p"] => system.screenshot().map(Output::text),
        ["-p", path] | [path] if path.ends_with(".png") || arguments.len() == 2 => {
            let png = system.screenshot()?;
            files::write(system, path, &png, false).map(|()| Output::default())
        }
        _ => Err("screencap: the demo phone writes PNG only. Use `screencap -p`.".to_owned()),
    }
}

pub fn wm(arguments: &[&str]) -> Outcome {
    match arguments {
        ["size"] => Ok(Output::text(format!("Physical size: {WIDTH}x{HEIGHT}\n"))),
        ["density"] => Ok(Output::text(format!("Physical density: {DENSITY}\n"))),
        _ => Err(unsupported("wm", arguments)),
    }
}
