//! Takes the terminal over, and gives it back on exit and on panic.

use std::io::{self, Write, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError};

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};

/// ECMA-48's bidirectional mode. A terminal that reorders a line would move the borders between right-to-left labels.
const NO_REORDERING: &str = "\x1b[8l";
const REORDERING: &str = "\x1b[8h";

static TAKEN: AtomicBool = AtomicBool::new(false);
static FAREWELL: Mutex<String> = Mutex::new(String::new());

/// A panic on any thread will give it back and unpark the calling thread.
pub fn take() -> io::Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let (earlier, owner) = (std::panic::take_hook(), std::thread::current());
        std::panic::set_hook(Box::new(move |panic| {
            // Held until the message is out, so that the owner cannot end the process before it.
            let _output = stdout().lock();
            give_back();
            earlier(panic);
            owner.unpark();
        }));
    });
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    // A bracketed paste arrives as one event, so pasted letters do not act as keys.
    execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste, Print(NO_REORDERING))
        .inspect_err(|_| give_back())
}

pub fn is_taken() -> bool {
    let _output = stdout().lock();
    TAKEN.load(Ordering::SeqCst)
}

pub fn send_on_leaving(sequence: String) {
    *FAREWELL.lock().unwrap_or_else(PoisonError::into_inner) = sequence;
}

/// Errors are ignored: the terminal may have hung up.
pub fn give_back() {
    let mut output = stdout().lock();
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = output.write_all(FAREWELL.lock().unwrap_or_else(PoisonError::into_inner).as_bytes());
        // Some terminals keep a picture on show when the screen under it is swapped.
        let _ = execute!(output, Clear(ClearType::All), EndSynchronizedUpdate, LeaveAlternateScreen, cursor::Show);
        let _ = execute!(output, DisableBracketedPaste, DisableMouseCapture, Print(REORDERING));
        let _ = terminal::disable_raw_mode();
    }
}

/// Standard output while the terminal is taken, and nowhere after: a frame must not land on a panic's message.
#[derive(Default)]
pub struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let (mut output, bytes) = (stdout().lock(), std::mem::take(&mut self.0));
        if is_taken() { output.write_all(&bytes).and_then(|()| output.flush()) } else { Ok(()) }
    }
}
