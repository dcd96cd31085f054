//! `input`.

use super::{Outcome, Output, unsupported};
use crate::demo::fault::Quirk;
use crate::demo::runtime::Edit;
use crate::demo::system::{Event, Key, System};

const UNTYPEABLE: &str = "Exception occurred while executing 'text':\n\
    java.lang.NullPointerException: Attempt to get length of null array";
pub const INJECTION_REFUSED: &str =
    "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission";

pub fn run(system: &mut System, arguments: &[&str]) -> Outcome {
    if system.faults.has(Quirk::NoInput) {
        return Ok(Output::failure(255, INJECTION_REFUSED));
    }
    let has_source = matches!(arguments, ["touchscreen" | "keyboard", ..]);
    let event = match &arguments[usize::from(has_source)..] {
        ["tap", x, y] => Event::Touch { from: point(x, y)?, to: point(x, y)?, milliseconds: 0 },
        ["swipe", x1, y1, x2, y2, duration @ ..] => {
            let milliseconds = duration.first().map_or(Ok(300), |text| number(text))?.unsigned_abs();
            Event::Touch { from: point(x1, y1)?, to: point(x2, y2)?, milliseconds }
        }
        ["text", text, ..] if !text.is_ascii() => return Ok(Output::failure(255, UNTYPEABLE)),
        ["text", text, ..] => Event::Keys(typed(&text.replace("%s", " "))),
        ["keyevent", "224" | "KEYCODE_WAKEUP"] => {
            system.wake();
            return Ok(Output::default());
        }
        ["keyevent", codes @ ..] if !codes.is_empty() => {
            Event::Keys(codes.iter().filter_map(|code| key(code)).collect())
        }
        ["keycombination", "113" | "KEYCODE_CTRL_LEFT", "29" | "KEYCODE_A"] => {
            Event::Keys(vec![Key::Edit(Edit::SelectAll)])
        }
        _ => return Err(unsupported("input", arguments)),
    };
    system.receive(event);
    Ok(Output::default())
}

fn number(text: &str) -> Result<i32, String> {
    let value = text.parse::<f32>().ok().filter(|value| value.is_finite());
    // The bound keeps arithmetic on coordinates from overflowing.
    value.map(|value| value.clamp(-1e5, 1e5) as i32).ok_or_else(|| format!("Error: Invalid arguments: {text}"))
}

fn point(x: &str, y: &str) -> Result<(i32, i32), String> {
    Ok((number(x)?, number(y)?))
}

/// A line break is the Enter key.
fn typed(text: &str) -> Vec<Key> {
    let edits = text.split('\n').flat_map(|line| [Edit::Enter, Edit::Insert(line.to_owned())]);
    edits.skip(1).map(Key::Edit).collect()
}

/// Other keys do nothing.
pub fn key(code: &str) -> Option<Key> {
    Some(match code.strip_prefix("KEYCODE_").unwrap_or(code) {
        "3" | "HOME" => Key::Home,
        "4" | "BACK" => Key::Back,
        "82" | "MENU" => Key::Menu,
        "62" | "SPACE" => Key::Edit(Edit::Insert(" ".to_owned())),
        "66" | "ENTER" => Key::Edit(Edit::Enter),
        "67" | "DEL" => Key::Edit(Edit::DeleteBackward),
        "112" | "FORWARD_DEL" => Key::Edit(Edit::DeleteForward),
        _ => return None,
    })
}
