//! One script: how many functions it has, and which of them V8 means by a range. No I/O.

use std::collections::HashMap;
use std::ops::Range;

use super::functions;
use super::tokens::Kind;
use crate::screen::text::clean;

const KEY_LENGTH: usize = 12;
const MAX_NAME: usize = 80;

pub struct Script {
    /// The same for the same code, in every run.
    pub key: String,
    file: String,
    length: usize,
    /// Whether the text begins with a function, which may then span it as the top level does.
    opens_with_function: bool,
    /// Where the parameters of each function begin. None if they could not be found.
    functions: Option<Vec<usize>>,
    /// V8 has named a function that is not among them.
    disputed: bool,
    /// The range that V8 gave for each of them.
    ranges: HashMap<usize, Range<usize>>,
}

impl Script {
    /// A server may write a token or a time into an `inline` script, so there the literals are no part of the key.
    pub fn read(url: &str, inline: bool, source: &str) -> Self {
        let units: Vec<u16> = source.encode_utf16().collect();
        let path = without_query(url);
        let file = if inline { "inline".to_owned() } else { short(path.rsplit('/').next().unwrap_or_default()) };
        let (mut shape, mut opens_with_function) = (Vec::new(), None);
        let functions = functions::find(&units, |token| {
            opens_with_function.get_or_insert_with(|| token.start == 0 && token.is_any(&["async", "function"]));
            if inline && token.kind != Kind::Literal {
                shape.extend(token.text.iter().flat_map(|unit| unit.to_le_bytes()));
            }
        });
        let code = if inline && functions.is_ok() { &shape } else { source.as_bytes() };
        let hash = blake3::Hasher::new().update(file.as_bytes()).update(code).finalize();
        Self {
            key: hash.to_hex()[..KEY_LENGTH].to_owned(),
            file,
            length: units.len(),
            opens_with_function: opens_with_function == Some(true),
            functions: functions.ok(),
            disputed: false,
            ranges: HashMap::new(),
        }
    }

    pub fn count(&self) -> Option<u32> {
        self.functions.as_ref().filter(|_| !self.disputed).map(|functions| functions.len() as u32)
    }

    /// What tells the function from the others in the script. None for a range that is no function of the source:
    /// the top level, the body of an `onclick` attribute, or what V8 makes up for a class.
    pub fn identify(&mut self, name: &str, range: Range<usize>) -> Option<String> {
        let is_whole = range.start == 0 && range.end >= self.length && (name.is_empty() || !self.opens_with_function);
        if is_whole || range.is_empty() || (name.starts_with('<') && name.ends_with("_initializer>")) {
            return None;
        }
        let number = self.functions.as_ref().and_then(|functions| {
            let first = functions.partition_point(|at| *at < range.start);
            // A computed name, which comes before the parameters, may hold a function too.
            (first..functions.len())
                .take_while(|number| functions[*number] < range.end)
                .take(2)
                .find(|number| *self.ranges.entry(*number).or_insert(range.clone()) == range)
        });
        self.disputed |= number.is_none();
        let place = number.map_or_else(|| format!("@{}-{}", range.start, range.end), |number| number.to_string());
        Some(format!("{}:{place}", self.key))
    }

    /// For people: `render · app.js · 0a1b2c3d4e5f:17`.
    pub fn describe(&self, name: &str, identity: &str) -> String {
        format!("{} · {} · {identity}", if name.is_empty() { "(anonymous)".to_owned() } else { short(name) }, self.file)
    }
}

pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

pub fn short(text: &str) -> String {
    clean(text).chars().take(MAX_NAME).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_the_same_under_another_query_or_token() {
        let identity = |url, inline, token: &str| {
            let start = token.encode_utf16().count() + 7;
            Script::read(url, inline, &format!("t = '{token}';function f() {{}}"))
                .identify("f", start..start + 15)
                .unwrap()
        };
        assert_eq!(identity("/a.js?v=1", false, "x"), identity("/a.js?v=2", false, "x"));
        assert_ne!(identity("/a.js", false, "x"), identity("/a.js", false, "y"));
        assert_eq!(identity("/item/1", true, "x"), identity("/item/2", true, "😀😀😀😀😀😀😀😀😀😀"));
    }

    #[test]
    fn the_top_level_is_no_function_but_one_as_long_is() {
        let mut script = Script::read("a.js", false, "function f() {}");
        assert_eq!((script.identify("", 0..15), script.identify("f", 0..15).is_some()), (None, true));
        assert_eq!(Script::read("a.html", true, "go(() => 1)").identify("onclick", 0..11), None);
    }

    #[test]
    fn a_function_that_only_v8_knows_ends_the_count() {
        let mut script = Script::read("a.js", false, "x = a => b => 1; y = 2");
        assert_ne!(script.identify("x", 4..15), script.identify("", 9..15));
        assert_eq!(script.count(), Some(2));
        assert!(script.identify("y", 17..22).is_some());
        assert_eq!(script.count(), None);
    }
}
