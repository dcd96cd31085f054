//! Splits what a terminal sends into keys and answers, however they are mixed.

use super::Incoming;
use super::abilities::Answer;

const NAME_START: &[u8] = b"\x1bP>|";
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// A longer sequence is noise, and a longer paste is cut.
const MAX_SEQUENCE: usize = 256;
const MAX_PASTE: usize = 1 << 20;

#[derive(Default)]
pub struct Parser {
    pending: Vec<u8>,
}

impl Parser {
    /// `more` says that the read was cut short, so a last escape is not the Esc key.
    pub fn feed(&mut self, bytes: &[u8], more: bool) -> Vec<Incoming> {
        let mut found = Vec::new();
        for (at, byte) in bytes.iter().enumerate() {
            if *byte == 0x1b && self.is_cut_by_escape() {
                found.extend(self.complete(false));
                self.pending.clear();
            }
            self.pending.push(*byte);
            found.extend(self.complete(more || at + 1 < bytes.len()));
        }
        found
    }

    /// An escape starts anew, except where it ends a name or a paste.
    fn is_cut_by_escape(&self) -> bool {
        !self.pending.starts_with(NAME_START) && !self.pending.starts_with(PASTE_START)
    }

    fn complete(&mut self, more: bool) -> Option<Incoming> {
        let pending = self.pending.as_slice();
        let parsed = match pending {
            [] | b"\x1bP>" => return None,
            b"\x1b" | b"\x1bP" if more => return None,
            _ if pending.starts_with(NAME_START) => name(&pending[NAME_START.len()..]),
            [0x1b, b'[', numbers @ .., last @ (b'c' | b't')] if !pending.starts_with(PASTE_START) => {
                report(numbers, *last).map(|answer| Some(Incoming::Answer(answer))).ok_or(())
            }
            _ => match terminput::Event::parse_from(pending) {
                Ok(Some(event)) => {
                    terminput_crossterm::to_crossterm(event).map(Incoming::Event).map(Some).map_err(drop)
                }
                Ok(None) => Ok(None),
                Err(_) => Err(()),
            },
        };
        match parsed {
            Ok(None) if pending.starts_with(PASTE_START) => {
                if pending.len() > MAX_PASTE + PASTE_END.len() {
                    self.pending.remove(MAX_PASTE);
                }
            }
            Ok(None) if pending.len() < MAX_SEQUENCE => {}
            _ => self.pending.clear(),
        }
        parsed.ok().flatten()
    }
}

fn name(text: &[u8]) -> Result<Option<Incoming>, ()> {
    match text {
        [name @ .., 0x1b, b'\\'] => Ok(Some(Incoming::Answer(Answer::Name(String::from_utf8_lossy(name).into())))),
        [.., 0x1b, _] | [.., 0..=0x1a] => Err(()),
        _ => Ok(None),
    }
}

fn report(numbers: &[u8], last: u8) -> Option<Answer> {
    let numbers: Vec<&str> = str::from_utf8(numbers).ok()?.split(';').collect();
    match (numbers.as_slice(), last) {
        ([class, features @ ..], b'c') if class.starts_with('?') => {
            Some(Answer::Attributes { sixel: features.contains(&"4") })
        }
        (["6", height, width], b't') => Some(Answer::Cell(width.parse().ok()?, height.parse().ok()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{Event, KeyCode};

    use super::*;

    fn key(code: KeyCode) -> Incoming {
        Incoming::Event(Event::Key(code.into()))
    }

    #[test]
    fn keys_between_answers_survive_a_split_anywhere() {
        let bytes = "a\x1bP>|kitty(0.41.1)\x1b\\é\x1b[6;20;9t\x1b[A\x1b[?62;4c\x1b[200~t\x1bc\x1b[201~".as_bytes();
        let expected = [
            key(KeyCode::Char('a')),
            Incoming::Answer(Answer::Name("kitty(0.41.1)".into())),
            key(KeyCode::Char('é')),
            Incoming::Answer(Answer::Cell(9, 20)),
            key(KeyCode::Up),
            Incoming::Answer(Answer::Attributes { sixel: true }),
            Incoming::Event(Event::Paste("t\x1bc".into())),
        ];
        for split in 0..bytes.len() {
            let mut parser = Parser::default();
            let mut found = parser.feed(&bytes[..split], true);
            found.extend(parser.feed(&bytes[split..], false));
            assert_eq!(found, expected, "{split}");
        }
    }

    #[test]
    fn each_esc_counts_and_a_broken_sequence_costs_no_later_key() {
        let found = Parser::default().feed(b"\x1b\x1b[B\x1b[?1\x1b[A\xffq\x1b\x1b", false);
        let expected = [KeyCode::Esc, KeyCode::Down, KeyCode::Up, KeyCode::Char('q'), KeyCode::Esc, KeyCode::Esc];
        assert_eq!(found, expected.map(key));
    }

    #[test]
    fn a_huge_paste_is_cut_and_still_ends() {
        let found = Parser::default().feed(&[PASTE_START, &vec![b'q'; 2 * MAX_PASTE], PASTE_END, b"j"].concat(), false);
        assert!(matches!(&found[0], Incoming::Event(Event::Paste(text)) if text.len() < MAX_PASTE));
        assert_eq!(found[1..], [key(KeyCode::Char('j'))]);
    }
}
