//! `dumpsys`, with the lines that tools read.

use super::{Outcome, Output, unsupported};
use crate::demo::fault::Quirk;
use crate::demo::system::{Focus, System};
use crate::demo::ui::{DENSITY, HEIGHT, WIDTH};

/// The outer display of a flip phone.
const COVER_DISPLAY: &str = "  Display: mDisplayId=1\n  mCurrentFocus=null\n  \
    mFocusedApp=ActivityRecord{7e1 u0 com.android.systemui/.subscreen.SubHomeActivity} t3}\n    mAwake=false\n";

pub fn run(system: &System, arguments: &[&str]) -> Outcome {
    let Focus { activity, title, keyboard } = system.focus();
    let record = format!("ActivityRecord{{5d1c07e u0 {} t12}}", activity.short());
    let focus = format!("  mCurrentFocus=Window{{8b42f31 u0 {title}}}\n  mFocusedApp={record}\n");
    Ok(Output::text(match arguments {
        ["window", "windows"] => format!("WINDOW MANAGER WINDOWS (dumpsys window windows)\n  Window #0 {title}\n"),
        ["window", ..] => {
            let cover_display = if system.faults.has(Quirk::TwoDisplays) { COVER_DISPLAY } else { "" };
            let (width, height) = if system.landscape { (HEIGHT, WIDTH) } else { (WIDTH, HEIGHT) };
            format!(
                "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n{cover_display}  Display: mDisplayId=0\n    \
                 init={WIDTH}x{HEIGHT} {DENSITY}dpi cur={width}x{height}\n{focus}    mAwake={}\n    \
                 mShowingDream=false mDreamingLockscreen={}\n",
                !system.is_dark(),
                system.is_locked()
            )
        }
        ["activity", ..] => format!(
            "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\nDisplay #0 (activities from top to bottom):\n    \
             topResumedActivity={record}\n    * Hist  #0: {record}\n\n  ResumedActivity: {record}\n\n{focus}"
        ),
        ["input_method", ..] => {
            format!(
                "Current Input Method Manager state:\n  mRequestedShowExplicitly={keyboard}\n  mInputShown={keyboard}\n"
            )
        }
        ["package", name] if *name == system.world.app.package => package(system),
        ["package", name] => format!("Unable to find package: {name}\n"),
        _ => return Err(unsupported("dumpsys", arguments)),
    }))
}

fn package(system: &System) -> String {
    let app = &system.world.app;
    let mut lines = vec![
        "Activity Resolver Table:".to_owned(),
        "  Non-Data Actions:".to_owned(),
        "      android.intent.action.MAIN:".to_owned(),
        format!("        3f9a2c1 {} filter 77be0d4", system.launcher_component().short()),
        "          Action: \"android.intent.action.MAIN\"".to_owned(),
        "          Category: \"android.intent.category.LAUNCHER\"\n".to_owned(),
        "Packages:".to_owned(),
        format!("  Package [{}] (c40e9b5):", app.package),
        "    versionCode=1 minSdk=24 targetSdk=34".to_owned(),
        format!("    versionName={}", app.version),
        "      runtime permissions:".to_owned(),
    ];
    let granted = &system.world.storage.granted;
    lines.extend(app.permissions().iter().map(|name| format!("        {name}: granted={}", granted.contains(*name))));
    lines.join("\n") + "\n"
}
