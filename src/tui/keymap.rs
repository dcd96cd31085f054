//! Which keys do what: the table's defaults, with the tester's own laid over them.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::bindings::{self, Action, Binding, Context};
use super::preferences::Rebinding;

#[rustfmt::skip]
const NAMED: [&str; 16] = [
    "Enter", "Esc", "Tab", "Shift-Tab", "Space", "Backspace", "Delete", "Insert",
    "Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown",
];
const INTERRUPT: &str = "Ctrl-C";

#[derive(Clone)]
pub struct Bound {
    pub context: Context,
    pub binding: &'static Binding,
    pub keys: Vec<String>,
    /// The line of the config that set it.
    line: Option<usize>,
}

#[derive(Clone)]
pub struct Keymap(Vec<Bound>);

impl Default for Keymap {
    fn default() -> Self {
        let bound = |(context, binding): (Context, &'static Binding)| Bound {
            context,
            binding,
            keys: binding.keys.iter().map(|key| key.to_string()).collect(),
            line: None,
        };
        Self(bindings::all().map(bound).collect())
    }
}

impl Keymap {
    /// A key of the tester's displaces a default, so that a later default cannot break a config.
    ///
    /// The error has the line, and the cause with its remedy.
    pub fn with(rebindings: &[Rebinding]) -> Result<Self, (usize, String)> {
        let mut keymap = Self::default();
        for rebinding in rebindings {
            keymap.rebind(rebinding).map_err(|cause| (rebinding.line, cause))?;
        }
        Ok(keymap)
    }

    fn rebind(&mut self, Rebinding { line, action, keys }: &Rebinding) -> Result<(), String> {
        let unknown = || format!("there is no action named {action:?}. The help (?) gives each action's name");
        let at = self.0.iter().position(|bound| bound.binding.name == action).ok_or_else(unknown)?;
        let mut keys = keys.iter().map(|key| spelled(key)).collect::<Result<Vec<_>, _>>()?;
        if self.0[at].binding.action == Action::Interrupt {
            keys.retain(|key| key != INTERRUPT);
            keys.insert(0, INTERRUPT.into());
        } else if keys.iter().any(|key| key == INTERRUPT) {
            return Err(format!("{INTERRUPT} always interrupts. Choose another key"));
        }
        let context = self.0[at].context;
        // The tester's key for an action that works anywhere must do so.
        for other in self.0.iter_mut().filter(|other| other.context == context || context == Context::Anywhere) {
            match (other.line, other.keys.iter().find(|key| keys.contains(key))) {
                (Some(line), Some(key)) if other.context == context => {
                    return Err(format!(
                        "line {line} gives {key} to {} already. Change one of them",
                        other.binding.name
                    ));
                }
                (Some(_), _) => {}
                (None, _) => other.keys.retain(|key| !keys.contains(key)),
            }
        }
        (self.0[at].keys, self.0[at].line) = (keys, Some(*line));
        Ok(())
    }

    pub fn all(&self) -> &[Bound] {
        &self.0
    }

    pub fn action(&self, key: &str, context: Context) -> Option<Action> {
        let within = |context| self.0.iter().find(|it| it.context == context && it.keys.iter().any(|it| it == key));
        within(context).or_else(|| within(Context::Anywhere)).map(|bound| bound.binding.action)
    }

    /// What to name in a message: the key, or else the way through the palette.
    pub fn key(&self, action: Action) -> String {
        let Some(bound) = self.0.iter().find(|bound| bound.binding.action == action) else { return String::new() };
        bound.keys.first().cloned().unwrap_or_else(|| format!(":{}", bound.binding.name))
    }
}

/// A key from the config, as the table spells it.
fn spelled(key: &str) -> Result<String, String> {
    let letter = |text: &str| text.parse::<char>().ok().filter(|letter| !letter.is_control() && *letter != ' ');
    let lower = key.to_lowercase().replacen('+', "-", usize::from(key.len() > 1));
    let after = |prefix: &str| lower.starts_with(prefix).then(|| key.get(prefix.len()..).and_then(letter)).flatten();
    let name = match lower.as_str() {
        " " => "space",
        "escape" => "esc",
        "return" => "enter",
        other => other,
    };
    let function =
        name.strip_prefix('f').and_then(|number| number.parse::<u8>().ok()).filter(|it| (1..=24).contains(it));
    match after("ctrl-").map(|letter| letter.to_ascii_uppercase()) {
        Some('I' | 'M' | '[') => return Err(format!("terminals send {key} as Tab, Enter or Esc. Choose another key")),
        Some('Z') => return Err("Ctrl-Z always suspends. Choose another key".into()),
        Some(letter) => return Ok(format!("Ctrl-{letter}")),
        None => {}
    }
    (letter(key).map(String::from))
        .or(after("alt-").map(|letter| format!("Alt-{letter}")))
        .or(after("shift-").filter(|letter| letter.is_alphabetic()).map(|letter| letter.to_uppercase().collect()))
        .or(function.map(|number| format!("F{number}")))
        .or(NAMED.iter().find(|named| named.eq_ignore_ascii_case(name)).map(|named| named.to_string()))
        .ok_or(format!("{key:?} is no key. Write one character, or a name such as Ctrl-K, Alt-k, F2, Enter or PageUp"))
}

/// A pressed key, as the table spells it.
pub fn key_name(key: KeyEvent) -> String {
    let [control, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    match key.code {
        // Windows reports AltGr, which many layouts need for brackets, as both.
        KeyCode::Char(letter) if control && !alt => format!("Ctrl-{}", letter.to_ascii_uppercase()),
        KeyCode::Char(letter) if alt && !control => format!("Alt-{letter}"),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(letter) => letter.into(),
        KeyCode::BackTab => "Shift-Tab".into(),
        KeyCode::F(number) => format!("F{number}"),
        code => format!("{code:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::super::bindings::{Steer, Vet};
    use super::*;
    use crate::model::Verdict;

    fn with(lines: &[(&str, &str)]) -> Result<Keymap, (usize, String)> {
        let rebinding = |(line, (action, key)): (usize, &(&str, &str))| Rebinding {
            line,
            action: action.to_string(),
            keys: vec![key.to_string()],
        };
        Keymap::with(&(1..).zip(lines).map(rebinding).collect::<Vec<_>>())
    }

    #[test]
    fn no_default_is_bound_twice_or_misspelled() {
        let all: Vec<_> = bindings::all().collect();
        for (index, (context, binding)) in all.iter().enumerate() {
            binding.keys.iter().for_each(|key| assert_eq!(spelled(key).as_deref(), Ok(*key)));
            for (other_context, other) in &all[..index] {
                assert_ne!(binding.name, other.name);
                assert!(context != other_context || binding.keys.iter().all(|key| !other.keys.contains(key)));
            }
        }
    }

    #[test]
    fn keys_may_be_written_as_people_write_them() {
        let written = ["ctrl+k", "ALT-k", "shift+k", "f2", "escape", "pageup", " ", "+", "é"];
        let keys = ["Ctrl-K", "Alt-k", "K", "F2", "Esc", "PageUp", "Space", "+", "é"];
        assert_eq!(written.map(|key| spelled(key).unwrap()), keys);
        assert!(["", "gg", "F99", "ctrl-", "ctrl-m", "İİ-x"].iter().all(|key| spelled(key).is_err()));
    }

    #[test]
    fn a_rebound_key_displaces_the_defaults_but_not_another_of_the_testers() {
        let keymap = with(&[("zoom", "a")]).unwrap();
        assert_eq!(keymap.action("a", Context::Dependency), Some(Action::Zoom));
        assert_eq!(keymap.action("z", Context::Anywhere), None);
        assert_eq!(keymap.key(Action::Steer(Steer::Approve)), ":approve");
        let keymap = with(&[("accept", "z")]).unwrap();
        assert_eq!(keymap.action("z", Context::Dependency), Some(Action::Vet(Vet::Judge(Some(Verdict::Accepted)))));
        assert_eq!(keymap.action("z", Context::Page), Some(Action::Zoom));
        for second in [("quit", "w"), ("fly", "k"), ("quit", "ctrl-c")] {
            assert_eq!(with(&[("zoom", "w"), second]).err().map(|(line, _)| line), Some(2));
        }
    }
}
