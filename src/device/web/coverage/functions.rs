//! Finds every function in a script that V8 has accepted. It follows only as much grammar as that takes, and does not
//! recurse, so no nesting can overflow the stack.

use super::tokens::{Kind, Malformed, Token, Tokens};

/// An operand follows these.
const OPERATORS: [&str; 14] = [
    "await",
    "case",
    "const",
    "default",
    "delete",
    "extends",
    "in",
    "instanceof",
    "new",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];
/// A statement follows the parentheses after these.
const CONTROLS: [&str; 6] = ["catch", "for", "if", "switch", "while", "with"];

/// What may come next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Next {
    #[default]
    Statement,
    Operand,
    Operator,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Within {
    #[default]
    Block,
    Object,
    Class,
    Parentheses,
    /// The parentheses of an `if`, a `for` and the like.
    Control,
    Brackets,
    Template,
}

/// An open bracket.
#[derive(Default)]
struct Scope {
    within: Within,
    start: usize,
    /// What may follow its end.
    then: Next,
    /// In an object or a class: a member is being named, so no word is a keyword.
    naming: bool,
    /// How many `?` lack their `:`.
    questions: usize,
    /// For a `function` whose body is still to come, what may follow that.
    function: Option<Next>,
    /// The same for each `class`.
    classes: Vec<Next>,
}

#[derive(Default)]
struct Scan<'a> {
    scope: Scope,
    outer: Vec<Scope>,
    next: Next,
    previous: Option<Token<'a>>,
    /// Whether that token was a word that may be a keyword.
    after_keyword: bool,
    /// Where the latest word or pair of parentheses began.
    parameters: usize,
    found: Vec<usize>,
}

/// Where the parameters of each function, method and arrow begin, in order. `see` is shown every token.
pub fn find(source: &[u16], mut see: impl FnMut(&Token)) -> Result<Vec<usize>, Malformed> {
    let (mut tokens, mut scan) = (Tokens::new(source), Scan::default());
    while let Some(token) = tokens.next(scan.next != Next::Operator, scan.scope.within == Within::Template)? {
        see(&token);
        scan.take_in(token)?;
    }
    scan.found.sort_unstable();
    if scan.outer.is_empty() { Ok(scan.found) } else { Err(Malformed) }
}

impl<'a> Scan<'a> {
    fn take_in(&mut self, token: Token<'a>) -> Result<(), Malformed> {
        self.insert_semicolon(&token);
        let is_keyword = token.kind == Kind::Word && !self.scope.naming && !self.follows(Kind::Dot);
        if self.scope.within == Within::Template && token.text.first() == Some(&b'}'.into()) {
            self.close(&[Within::Template])?;
        }
        self.next = match token.kind {
            Kind::Word => {
                self.parameters = token.start;
                if is_keyword { self.keyword(&token) } else { Next::Operator }
            }
            Kind::Literal => Next::Operator,
            Kind::TemplateHead => self.open(Within::Template, &token, Next::Operator),
            Kind::Step if self.next == Next::Operator && !token.starts_line => Next::Operator,
            Kind::Arrow => {
                self.found.push(self.parameters);
                Next::Operand
            }
            Kind::Mark(mark) => self.mark(mark, &token)?,
            Kind::Operator => {
                // In an object this is a spread, unless it is the point of a number.
                self.scope.naming &= token.text.len() == 1;
                Next::Operand
            }
            Kind::Dot | Kind::Step => Next::Operand,
        };
        // `for await (` is a `for`.
        if !(token.is_any(&["await"]) && self.follows_any(&["for"])) {
            (self.previous, self.after_keyword) = (Some(token), is_keyword);
        }
        Ok(())
    }

    fn follows(&self, kind: Kind) -> bool {
        self.previous.is_some_and(|previous| previous.kind == kind)
    }

    fn follows_any(&self, keywords: &[&str]) -> bool {
        self.after_keyword && self.previous.is_some_and(|previous| previous.is_any(keywords))
    }

    /// The end of a line can end a statement, or a field of a class.
    fn insert_semicolon(&mut self, token: &Token) {
        if !token.starts_line {
            return;
        }
        if self.follows_any(&["return", "yield"]) {
            self.next = Next::Statement;
        }
        let is_name = token.kind == Kind::Word && !token.is_any(&["in", "instanceof"]);
        let is_whole = self.next != Next::Operand && self.scope.function.is_none() && self.scope.classes.is_empty();
        self.scope.naming |= self.scope.within == Within::Class && is_name && is_whole;
    }

    fn keyword(&mut self, token: &Token) -> Next {
        let is_expression = self.next == Next::Operand && !self.follows_any(&["default"]);
        let then = if is_expression { Next::Operator } else { Next::Statement };
        if token.is_any(&["function"]) {
            self.scope.function = Some(then);
        } else if token.is_any(&["class"]) {
            self.scope.classes.push(then);
        } else if token.is_any(&["break", "continue", "debugger", "do", "else", "export"]) {
            return Next::Statement;
        } else if token.is_any(&OPERATORS)
            || (token.is_any(&["of"]) && self.scope.within == Within::Control && self.next == Next::Operator)
        {
            return Next::Operand;
        }
        Next::Operator
    }

    fn mark(&mut self, mark: u8, token: &Token) -> Result<Next, Malformed> {
        match mark {
            b'(' if self.follows_any(&CONTROLS) => return Ok(self.open(Within::Control, token, Next::Statement)),
            b'(' => return Ok(self.open(Within::Parentheses, token, Next::Operator)),
            b'[' => return Ok(self.open(Within::Brackets, token, Next::Operator)),
            b'{' => return Ok(self.brace(token)),
            b')' => return self.close(&[Within::Parentheses, Within::Control]),
            b']' => return self.close(&[Within::Brackets]),
            b'}' => return self.close(&[Within::Block, Within::Object, Within::Class]),
            b'?' => self.scope.questions += 1,
            b':' if self.scope.questions > 0 => self.scope.questions -= 1,
            b':' | b';' if self.scope.within == Within::Block => return Ok(Next::Statement),
            b':' | b'=' => self.scope.naming = false,
            b',' => self.scope.naming = self.scope.within == Within::Object,
            b';' => self.scope.naming = self.scope.within == Within::Class,
            _ => {}
        }
        Ok(Next::Operand)
    }

    fn brace(&mut self, token: &Token) -> Next {
        let after_parameters = self.follows(Kind::Mark(b')'));
        if after_parameters && let Some(then) = self.scope.function.take() {
            self.found.push(self.parameters);
            return self.open(Within::Block, token, then);
        }
        if self.next != Next::Operand
            && let Some(then) = self.scope.classes.pop()
        {
            return self.open(Within::Class, token, then);
        }
        if after_parameters && matches!(self.scope.within, Within::Object | Within::Class) {
            self.found.push(self.parameters);
            self.scope.naming = true;
        }
        let is_pattern = self.follows_any(&["export", "import", "let", "var", "with"]);
        if is_pattern || (self.next == Next::Operand && !self.follows(Kind::Arrow)) {
            return self.open(Within::Object, token, Next::Operator);
        }
        self.open(Within::Block, token, Next::Statement)
    }

    fn open(&mut self, within: Within, token: &Token, then: Next) -> Next {
        let naming = matches!(within, Within::Object | Within::Class);
        let inner = Scope { within, start: token.start, then, naming, ..Scope::default() };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        if within == Within::Block { Next::Statement } else { Next::Operand }
    }

    fn close(&mut self, expected: &[Within]) -> Result<Next, Malformed> {
        let closed = std::mem::replace(&mut self.scope, self.outer.pop().ok_or(Malformed)?);
        self.parameters = closed.start;
        if expected.contains(&closed.within) { Ok(closed.then) } else { Err(Malformed) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found(source: &str) -> Result<Vec<usize>, Malformed> {
        find(&Vec::from_iter(source.encode_utf16()), |_| {})
    }

    /// `§` stands before the parameters of each function.
    const MARKED: &[&str] = &[
        "function a§(b = function* §() {}) { return async §x => §(y) => ({ z§() {} }) }",
        "'😀é'; /* 😀 */ x = §() => 1",
        "x = { get a§() {}, async *[b()]§() {}, 'c'§() {}, catch§() {}, function: 1, class: { if§() {} }, ...function §() {} }",
        "class A extends f() { constructor§() {} static { if (a) {} } #b = §() => {}\n delete§() {} c = d\n class§() {} }",
        "x = class extends class { a§() {} } { b = function §() {}; function§() {} }",
        "if (a) {} for await (b of /[/{]/) {} try {} catch (c) {} f()\n{ g()\n{} }",
        "if (a) /{/.test(b); x = (a) / §(b) => 1 / 2; y = a++ / 2 + function §() {} / 3; function f§() {} /}/",
        "`function () {} ${ { a§() { return `}${§b => 1}` } } } \\${ =>` // function () {}",
        "switch (a) { case b ? c : { d§() {} }: { if (e) {} } default: { while (f) {} } } g: { for (;;) {} }",
        "a.function(b)\n{} a?.class; x = a ?.5 : { b§() {} }; y = a ?? { c§() {} }; z = a.return / 2",
        "function f§() { return\n{ if (a) {} } }",
        "#!/bin/node {\n<!-- {\nx = 'a\\\r\nb', \\u{61} = §() => 1\n--> }",
        "import { class as a } from 'b'; export { a as function }; export default { c§() {} }; let { class: d } = e",
    ];

    #[test]
    fn every_kind_of_function_is_found_and_nothing_else() {
        for marked in MARKED {
            let marks = marked.encode_utf16().enumerate().filter(|(_, unit)| *unit == '§' as u16);
            let expected = marks.enumerate().map(|(earlier, (at, _))| at - earlier).collect();
            assert_eq!(found(&marked.replace('§', "")), Ok(expected), "{marked}");
        }
    }

    #[test]
    fn a_broken_script_has_no_count() {
        for source in ["function a() {", "}", "(]", "'a\nb'", "`${", "/* ", "x = /a", "'\\", "\\u{"] {
            assert_eq!(found(source), Err(Malformed), "{source}");
        }
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        let source = "(a=>[".repeat(50_000) + &"])".repeat(50_000);
        assert_eq!(found(&source).map(|all| all.len()), Ok(50_000));
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn any_text_is_survived(source in r#"([(){}\[\]`'"/\\*?.:;,\n]|=>|\$\{|function |class |a|😀){0,40}"#) {
            prop_assert!(found(&source).unwrap_or_default().iter().all(|at| *at < source.len()));
        }
    }
}
