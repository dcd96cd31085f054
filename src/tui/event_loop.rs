//! Feeds the app from the terminal, the engine and the picture decoder, and sleeps when all are quiet.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::graphics::{Graphics, Images};
use super::picture::Decoder;
use super::source::Source;
use super::terminal::Terminal;
use super::{Exit, Workbench, clipboard};

/// The least time between frames, after an update and after a key.
const FRAME: Duration = Duration::from_millis(33);
const KEY_FRAME: Duration = Duration::from_millis(8);
/// The most events taken before the next look at everything else.
const BACKLOG: usize = 64;

pub fn run(workbench: Workbench, cancel: &CancellationToken) -> io::Result<()> {
    let images = workbench.preferences.images;
    let mut terminal = Terminal::take(cancel)?;
    if images != Images::Blocks {
        terminal.ask_abilities()?;
    }
    let mut decoder = Decoder::start(workbench.session.0.blobs.clone(), thread::current());
    let (mut source, mut app) = Source::connect(workbench);

    let mut drawn = Instant::now();
    let mut due = Some(drawn);
    while terminal.is_open()? {
        let mut draw_by = |time: Instant| due = Some(due.map_or(time, |due| due.min(time)));
        for event in terminal.events().take(BACKLOG) {
            if app.input(event?) {
                draw_by(drawn + KEY_FRAME);
            }
        }
        if let Some(text) = app.take_copied() {
            terminal.send(&clipboard::copy(&text, terminal.multiplexer()))?;
        }
        if source.exchange(&mut app) {
            draw_by(drawn + FRAME);
        }
        match app.exit() {
            Some(Exit::Quit) => break,
            Some(Exit::Interrupt) => cancel.cancel(),
            None => {}
        }
        if let Some(abilities) = terminal.changed_abilities() {
            let graphics = Graphics::choose(images, abilities);
            terminal.send_on_leaving(graphics.map(Graphics::farewell).unwrap_or_default());
            decoder.restart(graphics);
        }
        if let Some(decoded) = decoder.take() {
            app.show_picture(decoded);
            draw_by(drawn + FRAME);
        }
        if due.is_some_and(|due| due <= Instant::now()) {
            terminal.capture_mouse(app.wants_mouse())?;
            terminal.draw(|frame| app.draw(frame))?;
            (drawn, due) = (Instant::now(), None);
            if let Some(request) = app.take_picture_request() {
                decoder.request(request);
            }
        }
        match due.into_iter().chain(source.due(&app)).min() {
            Some(due) => thread::park_timeout(due.saturating_duration_since(Instant::now())),
            None => thread::park(),
        }
    }
    Ok(())
}
