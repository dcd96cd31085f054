//! `bench --sizes`: time and memory at the usual size, and at ten times that.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};

use serde_json::{Value, json};

use super::memory;
use super::runner::Runner;
use crate::cli::bar::Bar;
use crate::cli::error::{Error, Exit, Outcome};
use crate::cli::output;

const PACKAGE: &str = "org.example.large";
const DUMP_BYTES: usize = 2_000_000;
/// The states of a recording, and the events of a run.
const USUAL: usize = 1_000;
const STATES_A_PAGE: usize = 10;

/// What is measured, and its command. A later one reads what an earlier one wrote.
const JOBS: [(&str, &str); 7] = [
    ("a dump of 2 MB", "inspect dump.xml --json"),
    ("a recording of 1,000 states", "import recording --session imported"),
    ("a run of 1,000 events", "demo --app generated-PAGES --events EVENTS --headless --no-config --session run"),
    ("its session", "summary run --json"),
    ("its session", "export run --format html --out report.html"),
    ("its session", "export run --format maestro --out flows"),
    ("its session", "diff run run"),
];

pub fn run(runner: &Runner) -> Outcome {
    let bar = Bar::of(2 * JOBS.len() as u64, "commands");
    let column = |times: usize| {
        let folder = runner.folder(&format!("times-{times}"));
        let unwritten = |error| Error::outside(format!("cannot write to {}: {error}.", folder.display()));
        write_recording(&folder.join("recording"), USUAL * times).map_err(unwritten)?;
        fs::write(folder.join("dump.xml"), dump(DUMP_BYTES * times)).map_err(unwritten)?;
        let (events, pages) = ((USUAL * times).to_string(), (USUAL * times / 25).to_string());
        let cell = |(_, command): &(_, &str)| {
            measure(&folder, &command.replace("EVENTS", &events).replace("PAGES", &pages)).inspect(|_| bar.advance(1))
        };
        JOBS.iter().map(cell).collect::<Outcome<Vec<String>>>()
    };
    let cells = column(1)?.into_iter().zip(column(10)?);
    let rows = JOBS.iter().zip(cells).map(|((input, command), (usual, tenfold))| {
        let name = command.split(' ').enumerate().filter(|(at, it)| *at == 0 || ["html", "maestro"].contains(it));
        format!("| {} | {input} | {usual} | {tenfold} |\n", Vec::from_iter(name.map(|(_, it)| it)).join(" "))
    });
    let table = "| Command | On | Takes | At ten times the size |\n|---|---|---|---|\n".to_owned();
    output::text((table + &String::from_iter(rows)).trim_end()).map(|()| Exit::Clean)
}

fn measure(folder: &Path, command: &str) -> Outcome<String> {
    let call = |program| {
        let mut call = Command::new(program);
        call.args(["bench", "--no-config", "--sizes", "--"]).args(command.split(' '));
        call.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).output()
    };
    let start = Instant::now();
    let failure = |cause: String| Error::outside(format!("`{command}` failed: {cause}"));
    let ended = std::env::current_exe().and_then(call).map_err(|error| failure(format!("{error}.")))?;
    let last_line = String::from_utf8_lossy(&ended.stderr).lines().last().unwrap_or_default().to_owned();
    match ended.status.code() {
        Some(0 | 1) => Ok(format!("{:.2} s, {last_line}", start.elapsed().as_secs_f64())),
        None | Some(130) => Err(Error { exit: Exit::Interrupted, ..failure("it was stopped.".into()) }),
        Some(_) => Err(failure(last_line)),
    }
}

pub fn call_and_tell_memory(command: &[OsString]) -> Outcome {
    let exit = crate::cli::call(["epiweave".into()].into_iter().chain(command.iter().cloned()).collect())?;
    output::progress(&memory::peak());
    Ok(exit)
}

/// A list of rows with a switch each.
fn dump(bytes: usize) -> String {
    let mut xml = String::from(r#"<hierarchy><node class="android.widget.ListView" bounds="[0,0][1080,2400]">"#);
    for row in 0.. {
        let node = |class: &str, text: &str| {
            let (top, is_switch) = (row % 2000, class == "Switch");
            format!(
                r#"<node index="0" text="{text}" resource-id="{PACKAGE}:id/row" class="android.widget.{class}" package="{PACKAGE}" content-desc="" checkable="{is_switch}" checked="false" clickable="{}" enabled="true" focusable="false" focused="false" scrollable="false" long-clickable="false" password="false" selected="false" bounds="[0,{top}][1080,{}]">"#,
                text.is_empty(),
                top + 40
            )
        };
        xml += &[node("LinearLayout", ""), node("TextView", &format!("Row {row}"))].concat();
        xml += &format!("</node>{}</node></node>", node("Switch", ""));
        if xml.len() >= bytes {
            break;
        }
    }
    xml + "</node></hierarchy>"
}

/// A random walk, in DroidBot's files.
fn write_recording(folder: &Path, states: usize) -> io::Result<()> {
    ["states", "events"].into_iter().try_for_each(|part| fs::create_dir_all(folder.join(part)))?;
    let mut random = fastrand::Rng::with_seed(1);
    let (mut from, mut event) =
        (Value::Null, json!({"event_type": "intent", "intent": format!("am start {PACKAGE}/.A0")}));
    for state in 0..states {
        let (page, id) = (random.usize(..states / STATES_A_PAGE), json!(format!("s{state}")));
        let views = views(page, &mut random);
        let file = json!({"state_str": id, "foreground_activity": format!("{PACKAGE}/.A{}", page % 5), "views": views});
        fs::write(folder.join(format!("states/state_{state}.json")), file.to_string())?;
        let file = json!({"start_state": from, "stop_state": id, "event": event});
        fs::write(folder.join(format!("events/event_{state}.json")), file.to_string())?;
        (from, event) = (id, json!({"event_type": "touch", "view": views[random.usize(2..10)]}));
    }
    Ok(())
}

/// A title, eight buttons and three switches, which are the page's own, and a text that differs at each visit.
fn views(page: usize, random: &mut fastrand::Rng) -> Vec<Value> {
    let words = |random: &mut fastrand::Rng| {
        String::from_iter((0..12).map(|at| if at == 6 { ' ' } else { random.lowercase() }))
    };
    let mut own = fastrand::Rng::with_seed(page as u64);
    let classes = ["TextView"].into_iter().chain(["Button"; 8]).chain(["Switch"; 3]).chain(["TextView"]);
    let rows = classes.enumerate().map(|(row, class)| {
        let text = if row > 0 && class == "TextView" { words(random) } else { words(&mut own) };
        json!({
            "parent": 0, "class": format!("android.widget.{class}"), "package": PACKAGE, "text": text,
            "resource_id": format!("{PACKAGE}:id/p{page}r{row}"), "visible": true, "enabled": true,
            "bounds": [[0, 100 * row + 100], [720, 100 * row + 200]], "clickable": class != "TextView",
            "checkable": class == "Switch", "checked": class == "Switch" && random.bool(),
        })
    });
    let root = json!({"parent": -1, "class": "android.widget.FrameLayout", "package": PACKAGE, "bounds": [[0, 0], [720, 1520]]});
    [root].into_iter().chain(rows).collect()
}
