//! A slider's values: the one that it was found with, and one for each place that it has been dragged to.
//!
//! Where the screen shows no value, the last drag is all that is known of it.

use crate::model::{Mse, MseValue, Purpose, Step, WidgetRef};
use crate::screen::Widget;

/// Each value costs a sweep.
const MAX_VALUES: usize = 6;

fn reading(slider: &Widget) -> Option<String> {
    Some(slider.detail.clone()).filter(|text| !text.is_empty())
}

pub fn as_found(at: WidgetRef, slider: &Widget) -> MseValue {
    let reading = reading(slider);
    MseValue {
        name: reading.clone().unwrap_or("as found".into()),
        seen: true,
        setter: Some(at),
        reading,
        ..MseValue::default()
    }
}

fn place_name(percent: i32) -> String {
    match percent {
        0 => "minimum".into(),
        100 => "maximum".into(),
        _ => format!("{percent}%"),
    }
}

/// Whether the text beside it follows its value.
pub fn is_readable(mse: &Mse) -> bool {
    mse.values[0].reading.is_some()
}

/// A slider that shows no number cannot be put back to where it was found.
pub fn can_be_set(value: &MseValue) -> bool {
    value.position.is_some() || value.reading.as_deref().and_then(number).is_some()
}

pub fn read(mse: &Mse, slider: &Widget) -> Option<usize> {
    mse.values.iter().position(|value| value.reading.as_ref() == Some(&slider.detail))
}

/// The MSE with what a drag has taught, if that is anything.
pub fn after_drag(mse: &Mse, step: &Step, slider: Option<&Widget>) -> Option<Mse> {
    let percent = i32::from(step.action.percent()?);
    if mse.values.iter().any(|value| value.position == Some(percent)) {
        return None;
    }
    let mut mse = mse.clone();
    let setter = Some(mse.at);
    let unread =
        |percent| MseValue { name: place_name(percent), setter, position: Some(percent), ..MseValue::default() };
    let shown = slider.and_then(reading).filter(|_| is_readable(&mse));
    match (slider.and_then(|slider| read(&mse, slider)), shown) {
        (Some(known), _) => match mse.values[known].position {
            None => mse.values[known].position = Some(percent),
            // The same text at both ends is not its value.
            Some(other) if known == 0 && mse.values.len() == 1 && other.abs_diff(percent) == 100 => {
                mse.values[0] = MseValue { name: "as found".into(), seen: true, setter, ..MseValue::default() };
                mse.values.extend([unread(other), unread(percent)]);
            }
            Some(_) => return None,
        },
        // A plan that looks for a value passes others on its way.
        _ if matches!(step.purpose, Purpose::Mutate | Purpose::Case) || mse.values.len() >= MAX_VALUES => return None,
        (None, Some(text)) => mse.values.push(MseValue { name: text.clone(), reading: Some(text), ..unread(percent) }),
        (None, None) => mse.values.push(unread(percent)),
    }
    Some(mse)
}

/// The first number in a text, with a decimal point or comma.
pub fn number(text: &str) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let digits: String = text[start..].chars().take_while(|c| c.is_ascii_digit() || ".,".contains(*c)).collect();
    let digits = digits.trim_end_matches(['.', ',']);
    let is_grouped = digits.rsplit_once(',').is_some_and(|(whole, last)| last.len() >= 3 && whole != "0");
    let value: f64 = digits.replace(',', if is_grouped { "" } else { "." }).parse().ok()?;
    Some(if text[..start].ends_with(['-', '−']) { -value } else { value })
}

/// Where to drag next for the slider to show `wanted`, given what it has shown at other places. None if nowhere is left.
pub fn aim(wanted: f64, seen: &[(u8, f64)]) -> Option<u8> {
    if let Some((place, _)) = seen.iter().rfind(|(_, shown)| *shown == wanted) {
        return Some(*place);
    }
    let untried = |place: &u8| seen.iter().all(|(tried, _)| tried != place);
    let mut sorted = seen.to_vec();
    sorted.sort_by_key(|(place, _)| *place);
    let Some(pair) = sorted.windows(2).find(|pair| (pair[0].1 < wanted) != (pair[1].1 < wanted)) else {
        return [100, 0].into_iter().find(untried);
    };
    let ((left, low), (right, high)) = (pair[0], pair[1]);
    let place = f64::from(left) + f64::from(right - left) * (wanted - low) / (high - low);
    (right - left >= 2).then(|| (place.round() as u8).clamp(left + 1, right - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_they_are_shown() {
        let read = ["30%", "1,5×", "€1,200.50", "−4 °C", "3.", "low"].map(number);
        assert_eq!(read, [Some(30.0), Some(1.5), Some(1200.5), Some(-4.0), Some(3.0), None]);
    }

    #[test]
    fn aims_between_what_has_been_seen_on_either_side() {
        assert_eq!(aim(18.0, &[]), Some(100));
        assert_eq!(aim(18.0, &[(100, 30.0), (0, 10.0)]), Some(40));
        assert_eq!(aim(18.0, &[(100, 10.0), (0, 30.0)]), Some(60));
        assert_eq!(aim(18.0, &[(100, 30.0), (0, 10.0), (40, 17.0)]), Some(45));
        assert_eq!(aim(50.0, &[(100, 30.0), (0, 10.0)]), None);
        assert_eq!(aim(18.0, &[(40, 17.0), (41, 19.0)]), None);
    }
}
