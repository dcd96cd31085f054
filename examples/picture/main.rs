//! Makes the README's picture from a real run of the demo: `cargo run --release --example picture`.

mod svg;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use epiweave::model::{Knowledge, Status};
use epiweave::session::Session;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const COLUMNS: u16 = 150;
const ROWS: u16 = 42;
const SEED: &str = "1";
const WAITING: &str = "is waiting for you";
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
const PATIENCE: Duration = Duration::from_secs(120);

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<ExitCode> {
    // Inside the pseudo-terminal this program is epiweave, so the picture is never of a stale build.
    if std::env::args().nth(1).as_deref() == Some("demo") {
        return Ok(epiweave::run(std::env::args_os()));
    }
    let scratch = tempfile::tempdir()?;
    let session = scratch.path().join("session");
    let pair = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })?;
    let mut child = pair.slave.spawn_command(demo(scratch.path(), &session)?)?;
    drop(pair.slave);
    let (frames, mut keyboard) = (frames(pair.master.try_clone_reader()?), pair.master.take_writer()?);
    let picture = play(&frames, &mut keyboard, &session);
    keyboard.write_all(b"\x03")?;
    child.wait()?;
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/workbench.svg");
    std::fs::write(&path, picture?)?;
    println!("Wrote {}", path.display());
    Ok(ExitCode::SUCCESS)
}

fn demo(scratch: &Path, session: &Path) -> Outcome<CommandBuilder> {
    std::fs::create_dir(scratch.join("epiweave"))?;
    std::fs::write(scratch.join("epiweave/config.toml"), "theme = 'dark'\nimages = 'blocks'")?;
    let mut command = CommandBuilder::new(std::env::current_exe()?);
    command.args(["demo", "--seed", SEED, "--session"]);
    command.arg(session);
    command.env("XDG_CONFIG_HOME", scratch);
    command.env("APPDATA", scratch);
    command.env("COLORTERM", "truecolor");
    command.env_remove("NO_COLOR");
    Ok(command)
}

fn frames(output: impl std::io::Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (send, frames) = channel();
    std::thread::spawn(move || {
        let (mut output, mut frame) = (BufReader::new(output), Vec::new());
        while output.read_until(b'l', &mut frame).is_ok_and(|count| count > 0) {
            if frame.ends_with(END_OF_FRAME) {
                let _ = send.send(std::mem::take(&mut frame));
            }
        }
    });
    frames
}

/// Whether the waiting plan can be read at a glance.
fn plan_is_short(knowledge: &Knowledge) -> bool {
    let short = |count: usize| (1..=6).contains(&count);
    knowledge.plans.last().is_some_and(|plan| short(plan.settings.len()) && short(plan.targets.len()))
}

/// Approves plans until a short one waits just after a dependency was confirmed, and returns that picture.
fn play(frames: &Receiver<Vec<u8>>, keyboard: &mut impl Write, session: &Path) -> Outcome<String> {
    let mut parser = vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0);
    parser.process(&frames.recv_timeout(PATIENCE)?);
    keyboard.write_all(b"++++++")?;
    let (mut approved, mut confirmed_before) = (None, 0);
    loop {
        let frame = frames.recv_timeout(PATIENCE);
        parser.process(&frame.map_err(|_| format!("no plan came after\n{}", parser.screen().contents()))?);
        // What stands before these words names the plan.
        let screen = parser.screen().contents();
        let waiting = screen.lines().rev().find_map(|line| Some(line.split_once(WAITING)?.0.to_owned()));
        if waiting.is_none() || waiting == approved {
            continue;
        }
        let knowledge = Session::open(session)?.knowledge;
        let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed).count();
        if confirmed > confirmed_before.max(2) && plan_is_short(&knowledge) {
            return Ok(svg::draw(parser.screen(), COLUMNS, ROWS));
        }
        keyboard.write_all(b"a")?;
        (approved, confirmed_before) = (waiting, confirmed);
    }
}
