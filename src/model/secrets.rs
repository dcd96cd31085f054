//! Secrets, which stand as `${NAME}` everywhere but on their way to the device.

use std::borrow::Cow;

/// A shorter value would be found in unrelated text, so it is looked for only as a whole word.
const DISTINCTIVE: usize = 6;

#[derive(Clone)]
struct Secret {
    reference: String,
    value: String,
    /// The one device that it is for, counted from 1. None for those that have no value of their own.
    device: Option<usize>,
}

/// The longest value comes first, since it may hold another.
#[derive(Clone, Default)]
pub struct Secrets(Vec<Secret>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.0.iter().map(|secret| &secret.reference)).finish()
    }
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The NAME of each `${NAME}`.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(|name| is_variable_name(name))
}

impl Secrets {
    /// Returns the reference.
    pub fn add(&mut self, name: &str, value: &str) -> String {
        self.add_for(None, name, value)
    }

    pub fn add_for(&mut self, device: Option<usize>, name: &str, value: &str) -> String {
        let reference = format!("${{{name}}}");
        self.0.retain(|known| (&known.reference, known.device) != (&reference, device));
        self.0.extend((!value.is_empty()).then(|| Secret {
            reference: reference.clone(),
            value: value.to_owned(),
            device,
        }));
        self.0.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        reference
    }

    pub fn has_own(&self, device: usize, name: &str) -> bool {
        self.0.iter().any(|secret| secret.device == Some(device) && references(&secret.reference).eq([name]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|secret| references(&secret.reference))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        references(text).any(|name| self.has_name(name))
    }

    /// The text to send to a device. A reference to anything but a secret stays as it is.
    pub fn revealed<'t>(&self, text: &'t str, on: usize) -> Cow<'t, str> {
        self.replace(text, |Secret { reference, value, device }, _, rest| {
            let is_its =
                || device.map_or_else(|| !references(reference).any(|name| self.has_own(on, name)), |it| it == on);
            (rest.starts_with(reference) && is_its()).then_some((reference.len(), value))
        })
    }

    /// The text to keep, in whichever letter case the app shows a secret.
    pub fn hidden<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.replace(text, |Secret { reference, value, .. }, before, rest| {
            if rest.starts_with(reference) {
                return Some((reference.len(), reference));
            }
            let length = caseless_prefix(rest, value)?;
            let is_word =
                !before.ends_with(char::is_alphanumeric) && !rest[length..].starts_with(char::is_alphanumeric);
            (is_word || value.chars().count() >= DISTINCTIVE).then_some((length, reference))
        })
    }

    /// In one pass, so that what is put in is never read again.
    fn replace<'s, 't>(
        &'s self,
        text: &'t str,
        found: impl Fn(&'s Secret, &str, &str) -> Option<(usize, &'s String)>,
    ) -> Cow<'t, str> {
        let (mut result, mut copied) = (String::new(), 0);
        for (at, _) in text.char_indices().take_while(|_| !self.is_empty()) {
            let next = || self.0.iter().find_map(|secret| found(secret, &text[..at], &text[at..]));
            if let Some((length, replacement)) = (at >= copied).then(next).flatten() {
                result.extend([&text[copied..at], replacement]);
                copied = at + length;
            }
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(result + &text[copied..]) }
    }
}

/// The length in `text` of a prefix that differs only in letter case.
fn caseless_prefix(text: &str, prefix: &str) -> Option<usize> {
    let mut characters = text.chars();
    let is_alike = |a: char, b: char| a == b || a.to_lowercase().eq(b.to_lowercase());
    let matches = prefix.chars().all(|wanted| characters.next().is_some_and(|found| is_alike(found, wanted)));
    matches.then(|| text.len() - characters.as_str().len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn secrets(pairs: &[(&str, &str)]) -> Secrets {
        let mut secrets = Secrets::default();
        pairs.iter().for_each(|(name, value)| drop(secrets.add(name, value)));
        secrets
    }

    #[test]
    fn hides_a_value_in_any_case_and_a_short_one_only_as_a_word() {
        let secrets = secrets(&[("USER", "ada@example.com"), ("PIN", "4711"), ("NAME", "user")]);
        assert_eq!(secrets.hidden("Hi,ADA@EXAMPLE.COM! 4711 of 147110"), "Hi,${USER}! ${PIN} of 147110");
        assert_eq!(secrets.hidden("${USER} user"), "${USER} ${NAME}");
        assert_eq!(secrets.revealed("${PIN}${HOME}", 1), "4711${HOME}");
        assert!(!format!("{secrets:?}").contains("4711"));
    }

    #[test]
    fn each_device_gets_its_own_value_and_all_are_hidden() {
        let mut secrets = secrets(&[("USER", "ada@example.com"), ("PIN", "4711")]);
        secrets.add_for(Some(2), "USER", "bo@example.com");
        assert_eq!(secrets.revealed("${USER} ${PIN}", 1), "ada@example.com 4711");
        assert_eq!(secrets.revealed("${USER} ${PIN}", 2), "bo@example.com 4711");
        assert_eq!(secrets.hidden("ada@example.com, bo@example.com"), "${USER}, ${USER}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_is_hidden_is_gone_and_can_be_revealed(value in "[a-cé中 ]{6,9}", around in "[a-cé中 .]{0,12}") {
            let (secrets, text) = (secrets(&[("S", &value)]), format!("{around}{value}{around}"));
            let hidden = secrets.hidden(&text);
            prop_assert!(!hidden.contains(&value));
            prop_assert_eq!(secrets.revealed(&hidden, 1), text.as_str());
        }
    }
}
