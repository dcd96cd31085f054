//! Events as commands of the shell and as calls of the agent. No I/O.

use serde_json::{Value, json};

use super::excerpt;
use crate::adb::quote;
use crate::device::{DeviceError, Input};
use crate::screen::Point;

/// The agent's own tap holds for 100 ms, and the shell's for none.
const TAP_MS: u32 = 20;
const LONG_PRESS_MS: u32 = 800;
const DRAG_MS: u32 = 800;
const FLING_MS: u32 = 100;
const SWIPE_STEP_MS: u32 = 5;

const KEY_BACK: u32 = 4;
const KEY_ENTER: u32 = 66;
/// DEL and FORWARD_DEL, since a tap can leave the cursor anywhere in the text.
const KEYS_ERASE: &str = "67 112";

/// Keeps a command within the 4096 bytes that old devices accept.
const CHARACTERS_PER_COMMAND: usize = 500;
const MAX_CHARACTERS: usize = 10_000;

pub fn is_refusal(said: &str) -> bool {
    said.contains("INJECT_EVENTS")
}

pub fn check(serial: &str, status: u8, said: &str) -> Result<(), DeviceError> {
    let problem = if is_refusal(said) {
        "refuses input from adb. Turn on \"USB debugging (Security settings)\" in its developer options.".to_owned()
    } else if status != 0 {
        format!("failed an input with status {status}: \"{}\". Check that it is unlocked.", excerpt(said))
    } else {
        return Ok(());
    };
    Err(DeviceError::Failed(format!("The device {serial} {problem}")))
}

/// The agent's method and parameters. Letters go through the shell: the agent writes each call to the phone's log.
pub fn call(input: &Input) -> Option<(&'static str, Value)> {
    Some(match input {
        Input::Tap(Point { x, y }) => ("click", json!([x, y, TAP_MS])),
        Input::LongPress(Point { x, y }) => ("click", json!([x, y, LONG_PRESS_MS])),
        Input::Swipe { from, to, fling } => {
            ("swipe", json!([from.x, from.y, to.x, to.y, if *fling { FLING_MS } else { DRAG_MS } / SWIPE_STEP_MS]))
        }
        Input::Back => ("pressKeyCode", json!([KEY_BACK])),
        Input::Enter => ("pressKeyCode", json!([KEY_ENTER])),
        Input::Text(_) | Input::Erase(_) => return None,
    })
}

pub fn needs_agent(text: &str) -> Result<bool, DeviceError> {
    check_length(text.chars().count())?;
    Ok(!text.chars().all(is_on_keyboard))
}

fn is_on_keyboard(character: char) -> bool {
    matches!(character, ' '..='~')
}

pub fn commands(input: &Input) -> Result<Vec<String>, DeviceError> {
    let swipe = |from: &Point, to: &Point, ms| format!("input swipe {} {} {} {} {ms}", from.x, from.y, to.x, to.y);
    let keys = |codes: &str| format!("input keyevent {codes}");
    Ok(match input {
        Input::Tap(Point { x, y }) => vec![format!("input tap {x} {y}")],
        Input::LongPress(point) => vec![swipe(point, point, LONG_PRESS_MS)],
        Input::Swipe { from, to, fling } => vec![swipe(from, to, if *fling { FLING_MS } else { DRAG_MS })],
        Input::Back => vec![keys(&KEY_BACK.to_string())],
        Input::Enter => vec![keys(&KEY_ENTER.to_string())],
        Input::Erase(count) => {
            check_length(*count)?;
            vec![KEYS_ERASE; *count].chunks(CHARACTERS_PER_COMMAND).map(|pairs| keys(&pairs.join(" "))).collect()
        }
        Input::Text(text) => text_arguments(text)?.iter().map(|piece| format!("input text {}", quote(piece))).collect(),
    })
}

fn check_length(characters: usize) -> Result<(), DeviceError> {
    if characters <= MAX_CHARACTERS {
        return Ok(());
    }
    Err(DeviceError::Unsupported(format!("Cannot type or erase more than {MAX_CHARACTERS} characters at once.")))
}

/// `input text` reads `%s` as a space and has no escape for it, so a literal one is split over two calls.
fn text_arguments(text: &str) -> Result<Vec<String>, DeviceError> {
    if let Some(character) = text.chars().find(|c| !is_on_keyboard(*c)) {
        return Err(DeviceError::Unsupported(format!(
            "Cannot type {character:?}: without the agent, only printable ASCII can be typed. Run `epiweave agent install`."
        )));
    }
    check_length(text.len())?;
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let end = rest.find("%s").map_or(rest.len(), |at| at + 1).min(CHARACTERS_PER_COMMAND);
        pieces.push(rest[..end].replace(' ', "%s"));
        rest = &rest[end..];
    }
    Ok(pieces)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn long_input_fits_the_requests_of_old_devices() {
        for input in [Input::Text("'".repeat(MAX_CHARACTERS)), Input::Erase(MAX_CHARACTERS)] {
            let commands = commands(&input).unwrap();
            assert_eq!(commands.len(), MAX_CHARACTERS / CHARACTERS_PER_COMMAND);
            assert!(commands.iter().all(|command| command.len() < 4000));
        }
    }

    #[test]
    fn refuses_what_cannot_be_typed() {
        let texts = ["Wünderbar", "two\nlines", "nul\0"].map(|text| Input::Text(text.into()));
        for input in texts.into_iter().chain([Input::Erase(usize::MAX)]) {
            assert!(matches!(commands(&input), Err(DeviceError::Unsupported(_))), "{input:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn the_device_types_the_text_as_given(text in "[%s a']{0,12}|[ -~]{0,600}") {
            let arguments = text_arguments(&text).unwrap();
            prop_assert!(arguments.iter().all(|argument| !argument.is_empty() && !argument.contains(' ')));
            prop_assert_eq!(arguments.iter().map(|argument| argument.replace("%s", " ")).collect::<String>(), text);
        }
    }
}
