//! Conditions over variables: `captions and not (language == 'English' or muted has item)`.

use std::iter::Peekable;
use std::vec::IntoIter;

use serde::Deserialize;

use super::{Lookup, Name, Template, Value};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Condition {
    IsSet(Operand),
    Equals(Operand, Operand),
    Has(Operand, Operand),
    /// By number, or else by text, which orders dates and times.
    Below(Operand, Operand),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Named(Name),
    Quoted(Template),
}

impl Operand {
    fn value(&self, scope: &impl Lookup) -> Value {
        match self {
            Self::Named(name) => scope.value(name),
            Self::Quoted(template) => Value::Text(template.fill(scope)),
        }
    }

    fn names(&self) -> Vec<&Name> {
        match self {
            Self::Named(name) => vec![name],
            Self::Quoted(template) => template.names().collect(),
        }
    }
}

impl Condition {
    pub fn holds(&self, scope: &impl Lookup) -> bool {
        match self {
            Self::IsSet(operand) => operand.value(scope).is_set(),
            Self::Equals(left, right) => left.value(scope).text() == right.value(scope).text(),
            Self::Has(whole, part) => whole.value(scope).has(&part.value(scope).text()),
            Self::Below(left, right) => {
                let (left, right) = (left.value(scope).text(), right.value(scope).text());
                left.parse::<i64>().ok().zip(right.parse().ok()).map_or(left < right, |(left, right)| left < right)
            }
            Self::Not(inner) => !inner.holds(scope),
            Self::All(parts) => parts.iter().all(|part| part.holds(scope)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(scope)),
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::IsSet(operand) => operand.names(),
            Self::Equals(left, right) | Self::Has(left, right) | Self::Below(left, right) => {
                [left.names(), right.names()].concat()
            }
            Self::Not(inner) => inner.names(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let mut tokens = split(&text)?.into_iter().peekable();
            let condition = any(&mut tokens)?;
            tokens.next().map_or(Ok(condition), |extra| Err(format!("`{extra}` is out of place")))
        };
        parse().map_err(|cause: String| format!("in the condition `{text}`: {cause}"))
    }
}

type Tokens<'a> = Peekable<IntoIter<&'a str>>;

fn split(text: &str) -> Result<Vec<&str>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '(' | ')' => 1,
            '\'' => rest[1..].find('\'').ok_or("a quote is left open")? + 2,
            _ => rest.find(|c: char| c.is_whitespace() || "()'".contains(c)).unwrap_or(rest.len()),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn any(tokens: &mut Tokens) -> Result<Condition, String> {
    let mut parts = vec![all(tokens)?];
    while tokens.next_if_eq(&"or").is_some() {
        parts.push(all(tokens)?);
    }
    Ok(Condition::Any(parts))
}

fn all(tokens: &mut Tokens) -> Result<Condition, String> {
    let mut parts = vec![single(tokens)?];
    while tokens.next_if_eq(&"and").is_some() {
        parts.push(single(tokens)?);
    }
    Ok(Condition::All(parts))
}

fn single(tokens: &mut Tokens) -> Result<Condition, String> {
    if tokens.next_if_eq(&"not").is_some() {
        return Ok(Condition::Not(Box::new(single(tokens)?)));
    }
    if tokens.next_if_eq(&"(").is_some() {
        let inner = any(tokens)?;
        return tokens.next_if_eq(&")").map(|_| inner).ok_or_else(|| "a bracket is left open".to_owned());
    }
    let left = operand(tokens)?;
    Ok(match tokens.next_if(|token| ["==", "!=", "<", ">", "has"].contains(token)) {
        Some("==") => Condition::Equals(left, operand(tokens)?),
        Some("!=") => Condition::Not(Box::new(Condition::Equals(left, operand(tokens)?))),
        Some("<") => Condition::Below(left, operand(tokens)?),
        Some(">") => Condition::Below(operand(tokens)?, left),
        Some(_) => Condition::Has(left, operand(tokens)?),
        None => Condition::IsSet(left),
    })
}

fn operand(tokens: &mut Tokens) -> Result<Operand, String> {
    let token = tokens.next().ok_or("it ends too early")?;
    match token.strip_prefix('\'') {
        Some(quoted) => Template::try_from(quoted.trim_end_matches('\'').to_owned()).map(Operand::Quoted),
        None => Name::parse(token).map(Operand::Named),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Fixed;

    impl Lookup for Fixed {
        fn value(&self, name: &Name) -> Value {
            match name.variable.as_str() {
                "size" => Value::Text("Very large".into()),
                "sizes" => Value::List(vec!["Very large".into()]),
                other => Value::Flag(other == "yes"),
            }
        }
    }

    #[test]
    fn not_binds_tighter_than_and_which_binds_tighter_than_or() {
        for (text, expected) in [
            ("yes or no and no", true),
            ("(yes or no) and no", false),
            ("not no and no", false),
            ("size == 'Very large' and size != 'Small'", true),
            ("sizes has size and size has 'LARGE' and sizes has '{size}'", true),
            ("sizes has 'large'", false),
            ("'9' < '10' and '09:30' < '10:00' and not '2' > '2'", true),
        ] {
            assert_eq!(Condition::try_from(text.to_owned()).unwrap().holds(&Fixed), expected, "{text}");
        }
    }

    #[test]
    fn a_malformed_condition_is_quoted_in_the_error() {
        for text in ["", "yes and", "(yes", "yes no", "size == 'open", "a=b"] {
            assert!(Condition::try_from(text.to_owned()).unwrap_err().contains(&format!("`{text}`")));
        }
    }
}
