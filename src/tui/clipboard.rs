//! Copies text by OSC 52, which also works over SSH.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::terminal::Multiplexer;

/// In bytes. Longer text is cut, since many terminals drop a sequence of over 100,000.
pub const MAX_COPIED: usize = 64 << 10;

/// Returns what to send to the terminal.
pub fn copy(text: &str, multiplexer: Option<Multiplexer>) -> String {
    let text = fit_to_paste(text);
    let sequence = sequence(&text, multiplexer);
    if multiplexer == Some(Multiplexer::Tmux) {
        std::thread::spawn(move || hand_to_tmux(&text));
    }
    sequence
}

/// Bounded, and with nothing that would steer the terminal that it is pasted into.
fn fit_to_paste(text: &str) -> String {
    let mut bytes = 0;
    let harmless = text.chars().filter(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
    String::from_iter(harmless.take_while(|letter| {
        bytes += letter.len_utf8();
        bytes <= MAX_COPIED
    }))
}

fn sequence(text: &str, multiplexer: Option<Multiplexer>) -> String {
    let plain = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    // The first needs tmux's `set-clipboard on`, and the second its `allow-passthrough on`.
    if multiplexer == Some(Multiplexer::RemoteTmux) { format!("{plain}\x1bPtmux;\x1b{plain}\x1b\\") } else { plain }
}

/// By default tmux ignores a program's OSC 52, but sends one itself when asked like this.
fn hand_to_tmux(text: &str) -> Option<()> {
    let mut command = Command::new("tmux");
    command.args(["load-buffer", "-w", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut tmux = command.spawn().ok()?;
    tmux.stdin.take()?.write_all(text.as_bytes()).ok();
    tmux.wait().ok().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_goes_as_base64_without_its_escapes() {
        assert_eq!(copy("é\x1b\n", None), "\x1b]52;c;w6kK\x07");
        let wrapped = "\x1b]52;c;YQ==\x07\x1bPtmux;\x1b\x1b]52;c;YQ==\x07\x1b\\";
        assert_eq!(copy("a", Some(Multiplexer::RemoteTmux)), wrapped);
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(fit_to_paste(&"设".repeat(MAX_COPIED)), "设".repeat(MAX_COPIED / 3));
    }
}
