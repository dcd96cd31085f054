//! Reads the lines of logcat. No I/O.

/// logd cuts a message at about 4 KiB, so a longer line is noise.
const MAX_LINE: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// `MM-DD hh:mm:ss.mmm`, by the device's clock.
    pub time: &'a str,
    pub pid: u32,
    pub tag: &'a str,
    pub message: &'a str,
}

impl<'a> Entry<'a> {
    /// Parses a line in the `threadtime` or `time` format.
    pub fn parse(line: &'a str) -> Option<Self> {
        const TIME: &str = "00-00 00:00:00.000";
        let (time, rest) = line.trim_end_matches(['\r', '\n']).split_at_checked(TIME.len())?;
        let fits = |(byte, form): (u8, u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form };
        if !time.bytes().zip(TIME.bytes()).all(fits) {
            return None;
        }
        let (head, message) = rest.split_once(": ").or_else(|| Some((rest.strip_suffix(':')?, "")))?;
        let head = head.trim();
        let (pid, tag) = if head.starts_with(|c: char| c.is_ascii_digit()) {
            let (pid, rest) = head.split_once(' ')?;
            let (_thread, rest) = rest.trim_start().split_once(' ')?;
            (pid, rest.split_once(' ')?.1)
        } else {
            let (tag, pid) = head.split_once('/')?.1.strip_suffix(')')?.rsplit_once('(')?;
            (pid, tag)
        };
        Some(Self { time, pid: pid.trim().parse().ok()?, tag: tag.trim(), message })
    }

    /// The signature in one of AndroLog's method lines.
    pub fn method(&self) -> Option<&'a str> {
        self.message.strip_prefix("METHOD=").map(str::trim).filter(|signature| !signature.is_empty())
    }
}

/// An app's further processes are named `package:suffix`.
pub fn is_process_of(process: &str, package: &str) -> bool {
    process.split(':').next() == Some(package)
}

/// Joins the pieces of a stream, which split anywhere, into lines.
#[derive(Default)]
pub struct Lines {
    partial: Vec<u8>,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], mut on_line: impl FnMut(&str)) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.partial.extend(piece.iter().take(MAX_LINE - self.partial.len()));
            if piece.ends_with(b"\n") {
                on_line(String::from_utf8_lossy(&self.partial).trim_end_matches(['\r', '\n']));
                self.partial.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TIME: &str = "03-01 09:41:00.250";

    #[test]
    fn an_endless_line_is_cut_and_the_next_is_whole() {
        let mut lengths = Vec::new();
        let bytes = format!("{}\nnext\n", "x".repeat(3 * MAX_LINE));
        Lines::default().feed(bytes.as_bytes(), |line| lengths.push(line.len()));
        assert_eq!(lengths, [MAX_LINE, 4]);
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn both_formats_come_back(pid in 1..4_000_000_u32, tag in "[A-Za-z_.]{1,20}", message in "(: |\t|\\PC){0,30}") {
            let expected = Entry { time: TIME, pid, tag: &tag, message: &message };
            let threadtime = format!("{TIME} {pid:5} {pid:5} E {tag:<8}: {message}\r\n");
            let time = format!("{TIME} E/{tag:<8}({pid:5}): {message}");
            prop_assert_eq!(Entry::parse(&threadtime), Some(expected));
            prop_assert_eq!(Entry::parse(&time), Some(expected));
        }

        /// The time goes back to the device inside a command.
        #[test]
        fn a_damaged_line_gives_no_time_but_digits(at in 0..40_usize, byte: u8) {
            let mut bytes = format!("{TIME}   100   100 D ANDROLOG: METHOD=<a.B: void c()>").into_bytes();
            bytes[at] = byte;
            let line = String::from_utf8_lossy(&bytes);
            let is_time = |time: &str| time.chars().all(|c| c.is_ascii_digit() || "- :.".contains(c));
            prop_assert!(Entry::parse(&line).is_none_or(|entry| is_time(entry.time)));
        }

        #[test]
        fn lines_do_not_depend_on_where_the_stream_splits(text in "(é|中|a|\n){0,30}\n", size in 1..8_usize) {
            let (mut joiner, mut lines) = (Lines::default(), Vec::new());
            for piece in text.as_bytes().chunks(size) {
                joiner.feed(piece, |line| lines.push(line.to_owned()));
            }
            prop_assert_eq!(lines, text.lines().collect::<Vec<_>>());
        }
    }
}
