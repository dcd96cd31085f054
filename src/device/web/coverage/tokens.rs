//! Splits JavaScript into tokens. Offsets are UTF-16 units, as V8's are.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number, a string, a regular expression, or a template up to its closing backtick.
    Literal,
    /// A template up to a `${`.
    TemplateHead,
    Arrow,
    /// `.` or `?.`
    Dot,
    /// `++` or `--`
    Step,
    /// One of `(){}[];,:?*=`.
    Mark(u8),
    /// Any other operator, or a part of one.
    Operator,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a [u16],
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is_any(&self, words: &[&str]) -> bool {
        let is = |word: &&str| word.len() == self.text.len() && word.encode_utf16().eq(self.text.iter().copied());
        self.kind == Kind::Word && words.iter().any(is)
    }
}

/// The text is not JavaScript, or was misread.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed;

pub struct Tokens<'a> {
    source: &'a [u16],
    at: usize,
}

/// Every unit beyond ASCII that is not white space stands for a letter.
fn fold(unit: u16) -> u8 {
    match unit {
        0x0d | 0x2028 | 0x2029 => b'\n',
        0x09 | 0x0b | 0x0c | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x202f | 0x205f | 0x3000 | 0xfeff => b' ',
        0..0x80 => unit as u8,
        _ => b'a',
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | b'#')
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a [u16]) -> Self {
        Self { source, at: 0 }
    }

    /// Only the grammar tells a regular expression from a division, and the rest of a template from a `}`.
    pub fn next(&mut self, wants_operand: bool, in_template: bool) -> Result<Option<Token<'a>>, Malformed> {
        let starts_line = self.skip_blanks()?;
        let start = self.at;
        let Some(first) = self.peek(0) else { return Ok(None) };
        self.at += 1;
        let is_digit = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_digit());
        let kind = match first {
            b'"' | b'\'' => self.string(first)?,
            b'`' => self.template()?,
            b'}' if in_template => self.template()?,
            b'/' if wants_operand => self.pattern()?,
            b'0'..=b'9' => {
                self.skip_while(|byte| is_in_word(byte) || byte == b'.');
                Kind::Literal
            }
            _ if is_in_word(first) => self.word(),
            b'.' if self.take("..") || is_digit(self.peek(0)) => Kind::Operator,
            b'.' => Kind::Dot,
            b'?' if self.take("?") => Kind::Operator,
            b'?' if !is_digit(self.peek(1)) && self.take(".") => Kind::Dot,
            b'=' if self.take(">") => Kind::Arrow,
            b'+' if self.take("+") => Kind::Step,
            b'-' if self.take("-") => Kind::Step,
            _ if b"(){}[];,:?*=".contains(&first) => Kind::Mark(first),
            _ => Kind::Operator,
        };
        Ok(Some(Token { kind, start, text: self.source.get(start..self.at).ok_or(Malformed)?, starts_line }))
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.source.get(self.at + ahead).copied().map(fold)
    }

    fn pull(&mut self) -> Result<u8, Malformed> {
        let byte = self.peek(0).ok_or(Malformed)?;
        self.at += 1;
        Ok(byte)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = text.bytes().enumerate().all(|(ahead, byte)| self.peek(ahead) == Some(byte));
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&goes_on) {
            self.at += 1;
        }
    }

    /// Tells whether a line ended. Old pages wrap scripts in HTML's comment marks, which are line comments.
    fn skip_blanks(&mut self) -> Result<bool, Malformed> {
        let mut starts_line = self.at == 0;
        loop {
            match self.peek(0) {
                Some(byte @ (b' ' | b'\n')) => (self.at, starts_line) = (self.at + 1, starts_line || byte == b'\n'),
                Some(b'/') if self.take("/*") => {
                    while !self.take("*/") {
                        starts_line |= self.pull()? == b'\n';
                    }
                }
                Some(b'/' | b'<' | b'#' | b'-')
                    if self.take("//") || self.take("<!--") || self.take("#!") || (starts_line && self.take("-->")) =>
                {
                    self.skip_while(|byte| byte != b'\n');
                }
                _ => return Ok(starts_line),
            }
        }
    }

    fn word(&mut self) -> Kind {
        self.at -= 1;
        while self.peek(0).is_some_and(is_in_word) {
            if self.take("\\u{") {
                self.skip_while(|byte| byte != b'}');
            }
            self.at += 1;
        }
        Kind::Word
    }

    fn string(&mut self, quote: u8) -> Result<Kind, Malformed> {
        loop {
            let is_line_feed = self.source.get(self.at) == Some(&0x0a);
            match self.pull()? {
                b'\\' if self.take("\n\n") => {}
                b'\\' => self.at += 1,
                _ if is_line_feed => return Err(Malformed),
                byte if byte == quote => return Ok(Kind::Literal),
                _ => {}
            }
        }
    }

    fn template(&mut self) -> Result<Kind, Malformed> {
        loop {
            match self.pull()? {
                b'\\' => self.at += 1,
                b'`' => return Ok(Kind::Literal),
                b'$' if self.take("{") => return Ok(Kind::TemplateHead),
                _ => {}
            }
        }
    }

    fn pattern(&mut self) -> Result<Kind, Malformed> {
        let mut in_class = false;
        loop {
            match self.pull()? {
                b'\\' => self.at += 1,
                b'\n' => return Err(Malformed),
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        self.skip_while(is_in_word);
        Ok(Kind::Literal)
    }
}
