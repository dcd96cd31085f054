//! `am` and `pidof`.

use super::intent::{self, Destination};
use super::{Outcome, Output, unsupported};
use crate::demo::system::{Event, System};

const CLEAR_TASK: u32 = 0x8000;

pub fn am(system: &mut System, arguments: &[&str]) -> Outcome {
    match arguments {
        ["start" | "start-activity", rest @ ..] => start(system, rest),
        ["force-stop", .., package] => {
            if *package == system.world.app.package {
                system.force_stop();
            }
            Ok(Output::default())
        }
        _ => Err(unsupported("am", arguments)),
    }
}

fn start(system: &mut System, arguments: &[&str]) -> Outcome {
    let Destination { component, page, exported } = intent::resolve(system, arguments)?;
    if !exported {
        let intent = format!("Intent {{ cmp={} }}", component.short());
        return Err(format!("java.lang.SecurityException: Permission Denial: starting {intent} not exported"));
    }
    if arguments.contains(&"-S") {
        system.force_stop();
    }
    let flags = intent::option(arguments, "-f").and_then(|text| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    });
    let clears_task =
        flags.is_some_and(|flags| flags & CLEAR_TASK != 0) || arguments.contains(&"--activity-clear-task");
    let state = if system.app_pid().is_some() { "HOT" } else { "COLD" };
    system.receive(Event::Launch { clears_task, page });
    let mut report = format!("Starting: Intent {{ cmp={} }}\n", component.short());
    if arguments.contains(&"-W") {
        let activity = system.resumed_activity().short();
        report += &format!(
            "Status: ok\nLaunchState: {state}\nActivity: {activity}\nTotalTime: 412\nWaitTime: 418\nComplete\n"
        );
    }
    Ok(Output::text(report))
}

pub fn pidof(system: &System, names: &[&str]) -> Output {
    let pid = system.app_pid().filter(|_| names.contains(&system.world.app.package.as_str()));
    pid.map_or(Output::status(1), |pid| Output::text(format!("{pid}\n")))
}
