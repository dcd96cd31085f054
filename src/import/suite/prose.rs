//! The ways in which people write ids, lists and labels inside a line or a cell.

use super::columns::Column;
use crate::model::{Instruction, Script};

const BLOCK_TAGS: [&str; 9] = ["p", "br", "li", "div", "tr", "ol", "ul", "h1", "h2"];
const INLINE_TAGS: [&str; 12] = ["b", "i", "u", "a", "em", "strong", "span", "code", "font", "td", "table", "img"];

/// `C41: Pin a note`, `[NT-7] Find a note`. An id is letters and then a number.
pub fn titled(text: &str) -> Script {
    let is_id = |id: &str| {
        let letters = id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        id.starts_with(|c: char| c.is_ascii_uppercase())
            && letters.len() < id.trim_end_matches('.').len()
            && letters.chars().all(|c| c.is_ascii_uppercase() || matches!(c, '-' | '_'))
    };
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let splits = [": ", "\t", " - ", " – "].into_iter().filter_map(|separator| text.split_once(separator));
    let (id, text) = bracketed.into_iter().chain(splits).find(|(id, _)| is_id(id)).unwrap_or(("", text));
    Script { id: id.into(), text: text.into(), ..Script::default() }
}

/// A line without its bullet or number, and that number. A bullet is 0.
pub fn unlisted(text: &str) -> (Option<usize>, &str) {
    if let Some(rest) = ["- [ ] ", "- [x] ", "- ", "* ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet)) {
        return (Some(0), rest.trim());
    }
    let numbered = ["Step ", "step "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let after =
        rest.strip_prefix(['.', ')', ':', '、']).filter(|after| !after.starts_with(|c: char| c.is_ascii_digit()));
    match numbered[..numbered.len() - rest.len()].parse().ok().zip(after) {
        Some((number, after)) => (Some(number), after.trim()),
        None => (None, text),
    }
}

/// `Expected: it opens` gives the column that the label names, and the rest.
pub fn labelled(text: &str) -> Option<(Column, &str)> {
    let (label, rest) = text.split_once([':', '：'])?;
    Some((Column::named(label)?, rest.trim()))
}

/// A cell of a test manager's export, without its HTML. A `<name>` that is no tag stays.
pub fn plain(cell: &str) -> String {
    let mut pieces = cell.split('<');
    let (mut text, mut is_html) = (pieces.next().unwrap_or_default().to_owned(), false);
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_matches('/').split([' ', '/']).next().unwrap_or_default().to_lowercase();
        let breaks = BLOCK_TAGS.contains(&name.as_str());
        if breaks || INLINE_TAGS.contains(&name.as_str()) {
            (text, is_html) = (text + if breaks { "\n" } else { "" } + rest, true);
        } else {
            text = text + "<" + piece;
        }
    }
    let is_escaped = is_html || ["&quot;", "&amp;", "&nbsp;", "&#39;"].iter().any(|entity| text.contains(entity));
    let unescaped =
        is_escaped.then(|| quick_xml::escape::unescape(&text.replace("&nbsp;", " ")).ok().map(String::from));
    unescaped.flatten().unwrap_or(text).trim().to_owned()
}

/// The items of a list in a cell. Where they are numbered, a line with no number continues the one above.
pub fn items(cell: &str) -> Vec<(Option<usize>, String)> {
    let mut items: Vec<(Option<usize>, String)> = Vec::new();
    for (number, text) in cell.lines().map(str::trim).filter(|text| !text.is_empty()).map(unlisted) {
        match items.last_mut() {
            Some((Some(_), above)) if number.is_none() && labelled(text).is_none() => {
                *above = format!("{above} {text}")
            }
            _ => items.push((number, text.into())),
        }
    }
    items
}

fn join(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str(if text.ends_with(['.', '。']) { " " } else { ". " });
    }
    text.push_str(more);
}

/// Adds a piece of text to a case, as what its column or its own label says it is.
pub fn append(case: &mut Script, column: Column, text: &str) {
    let is_part = |(column, _): &(Column, &str)| column.is_part_of_a_case();
    let (column, text) = labelled(text).filter(is_part).unwrap_or((column, text));
    match (column, case.steps.last_mut()) {
        _ if text.is_empty() => {}
        (Column::Precondition, _) => case.preconditions.push(text.into()),
        (Column::Data, Some(step)) if step.data.is_empty() => step.data = text.into(),
        (Column::Data, _) => case.steps.push(Instruction { data: text.into(), ..Instruction::default() }),
        (Column::Expected, Some(step)) if step.expected.is_empty() => step.expected = text.into(),
        (Column::Expected, _) => case.steps.push(Instruction { expected: text.into(), ..Instruction::default() }),
        _ => case.steps.push(Instruction { action: text.into(), ..Instruction::default() }),
    }
}

/// One row's cells. Numbered results go to the steps of those numbers, and the rest to the last.
pub fn append_row(case: &mut Script, actions: &str, data: &str, expected: &str) {
    let mut numbered = Vec::new();
    for (number, text) in items(actions) {
        append(case, Column::Action, &text);
        numbered.extend(number.filter(|number| *number > 0).zip(case.steps.len().checked_sub(1)));
    }
    append(case, Column::Data, data);
    let results = items(expected);
    // Fewer results than steps, numbered from 1, are a list of their own about the end.
    let is_own_list = results.len() < numbered.len() && results.iter().map(|it| it.0).eq((1..=results.len()).map(Some));
    for (number, text) in results {
        match numbered.iter().find(|(of_step, _)| !is_own_list && Some(*of_step) == number) {
            Some((_, step)) => join(&mut case.steps[*step].expected, &text),
            None => append(case, Column::Expected, &text),
        }
    }
}
