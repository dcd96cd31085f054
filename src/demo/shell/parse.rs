//! Parses a command line: quoting, `;`, `&&`, `||`, `|` and redirections.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub struct Pipeline {
    pub runs: Runs,
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runs {
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Debug, Default, PartialEq)]
pub struct Command {
    pub words: Vec<Word>,
    pub redirections: Vec<(Redirection, Word)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirection {
    Read,
    Write {
        stderr: bool,
        append: bool,
    },
    /// `2>&1` or `>&2`.
    Duplicate {
        stderr: bool,
    },
}

/// The pieces of text around each `$?`.
#[derive(Debug, PartialEq)]
pub struct Word(Vec<String>);

impl Word {
    pub fn expand(&self, status: u8) -> String {
        self.0.join(&status.to_string())
    }

    fn push(&mut self, character: char) {
        if let Some(last) = self.0.last_mut() {
            last.push(character);
        }
    }
}

type Text<'a> = Peekable<Chars<'a>>;

pub fn parse(line: &str) -> Result<Vec<Pipeline>, String> {
    let text = &mut line.chars().peekable();
    let mut script = Vec::new();
    let mut pipeline = Pipeline { runs: Runs::Always, commands: Vec::new() };
    loop {
        let command = command(text)?;
        let operator = text.next();
        let is_empty = command == Command::default();
        let may_be_empty = pipeline.commands.is_empty() && pipeline.runs == Runs::Always;
        match operator {
            Some('\n') if is_empty => continue,
            None if is_empty && may_be_empty => return Ok(script),
            None if is_empty => return Err("unexpected end of the line".to_owned()),
            Some(operator) if is_empty => return Err(format!("unexpected '{operator}'")),
            _ => pipeline.commands.push(command),
        }
        let runs = match operator {
            Some('|') if text.next_if_eq(&'|').is_some() => Runs::AfterFailure,
            Some('|') => continue,
            Some('&') if text.next_if_eq(&'&').is_some() => Runs::AfterSuccess,
            Some('&') => return Err(unsupported("a background job")),
            _ => Runs::Always,
        };
        script.push(std::mem::replace(&mut pipeline, Pipeline { runs, commands: Vec::new() }));
    }
}

fn unsupported(what: &str) -> String {
    format!("the demo phone's shell cannot run {what}")
}

fn skip_blanks(text: &mut Text) {
    while text.next_if(|c| matches!(c, ' ' | '\t')).is_some() {}
}

/// Reads up to the next operator.
fn command(text: &mut Text) -> Result<Command, String> {
    let mut command = Command::default();
    loop {
        skip_blanks(text);
        let mut ahead = text.clone();
        match (ahead.next(), ahead.next()) {
            (None | Some(';' | '&' | '|' | '\n'), _) => return Ok(command),
            (Some('#'), _) => while text.next_if(|c| *c != '\n').is_some() {},
            (Some('<' | '>'), _) | (Some('1' | '2'), Some('>')) => command.redirections.push(redirection(text)?),
            _ => command.words.extend(word(text)?),
        }
    }
}

fn redirection(text: &mut Text) -> Result<(Redirection, Word), String> {
    let stderr = text.next_if(char::is_ascii_digit) == Some('2');
    let kind = match text.next() {
        Some('<') => Redirection::Read,
        _ if text.next_if_eq(&'&').is_some() => Redirection::Duplicate { stderr },
        _ => Redirection::Write { stderr, append: text.next_if_eq(&'>').is_some() },
    };
    skip_blanks(text);
    Ok((kind, word(text)?.ok_or("a redirection has no file")?))
}

/// `None` when nothing is left of it, as of an unquoted variable.
fn word(text: &mut Text) -> Result<Option<Word>, String> {
    let mut word = Word(vec![String::new()]);
    let (mut quote, mut was_quoted) = (None, false);
    while let Some(character) = text.next_if(|c| quote.is_some() || !" \t\n;&|<>".contains(*c)) {
        match (character, quote) {
            ('\'' | '"', None) => (quote, was_quoted) = (Some(character), true),
            (_, Some(closing)) if character == closing => quote = None,
            (_, Some('\'')) => word.push(character),
            ('\\', _) => match text.next_if(|next| quote.is_none() || "$`\"\\\n".contains(*next)) {
                Some('\n') => {}
                escaped => word.push(escaped.unwrap_or('\\')),
            },
            ('$', _) => variable(text, &mut word)?,
            ('`', _) | ('(' | ')', None) => return Err(unsupported("a subshell")),
            _ => word.push(character),
        }
    }
    match quote {
        Some(_) => Err("no closing quote".to_owned()),
        None => Ok(Some(word).filter(|word| was_quoted || word.0 != [""])),
    }
}

/// No variable is set, so any but `$?` expands to nothing.
fn variable(text: &mut Text, word: &mut Word) -> Result<(), String> {
    let in_name = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
    match text.next_if(|c| "?({".contains(*c) || in_name(c)) {
        None => word.push('$'),
        Some('?') => word.0.push(String::new()),
        Some('(') => return Err(unsupported("a subshell")),
        Some('{') => drop(text.find(|c| *c == '}').ok_or("no closing brace")?),
        Some(_) => while text.next_if(in_name).is_some() {},
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        let script = parse(line).unwrap();
        assert_eq!((script.len(), script[0].commands.len()), (1, 1), "{line}");
        script[0].commands[0].words.iter().map(|word| word.expand(7)).collect()
    }

    fn hostile_text(rng: &mut fastrand::Rng) -> String {
        let alphabet: Vec<char> = "a2 \t\n'\"\\$?;&|<>(){}#`*é日".chars().collect();
        (0..rng.usize(..10)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
    }

    #[test]
    fn any_arguments_survive_each_way_of_quoting() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let arguments: Vec<_> = (0..rng.usize(1..5)).map(|_| hostile_text(&mut rng)).collect();
            let escape = |text: &str, needs: fn(char) -> bool| -> String {
                text.chars().flat_map(|c| needs(c).then_some('\\').into_iter().chain([c])).collect()
            };
            let quoted = arguments.iter().map(|text| match rng.u8(..3) {
                0 if !text.is_empty() && !text.contains('\n') => escape(text, |_| true),
                1 => format!("\"{}\"", escape(text, |c| "$`\"\\".contains(c))),
                _ => format!("'{}'", text.replace('\'', r"'\''")),
            });
            assert_eq!(words(&quoted.collect::<Vec<_>>().join(" ")), arguments);
        }
    }

    #[test]
    fn any_line_gives_an_error_or_a_script_with_no_empty_command() {
        let mut rng = fastrand::Rng::with_seed(2);
        let scripts: Vec<_> = (0..5000).filter_map(|_| parse(&hostile_text(&mut rng)).ok()).collect();
        assert!((500..4500).contains(&scripts.len()));
        for pipeline in scripts.iter().flatten() {
            assert!(!pipeline.commands.is_empty() && !pipeline.commands.contains(&Command::default()));
        }
    }

    #[test]
    fn an_unquoted_dollar_eats_the_rest_of_an_activity_name() {
        assert_eq!(
            words("am a/.Main$Inner 'a/.Main$Inner' $UNSET x$? # note"),
            ["am", "a/.Main", "a/.Main$Inner", "x7"]
        );
    }
}
