//! YAML, and so JSON. Every scalar is text, so that `007` and `on` stay as they were written.

use std::collections::HashMap;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::columns::Column;
use super::{MAX_CASE_TEXT, Parsed, Suite, fault_at, line, prose};
use crate::model::Script;

const MAX_DEPTH: usize = 32;
/// With aliases written out.
const MAX_NODES: usize = 5_000_000;
const LISTS_OF_CASES: [&str; 6] = ["cases", "tests", "scenarios", "test_cases", "testcases", "suite"];

#[derive(Clone)]
struct Node {
    line: usize,
    /// How many nodes and levels it has.
    size: (usize, usize),
    value: Rc<Value>,
}

enum Value {
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &*self.value { Some(text) } else { None }
    }
}

struct Open {
    line: usize,
    anchor: usize,
    children: Vec<Node>,
}

fn documents(text: &str) -> Parsed<Vec<Node>> {
    let (mut stack, mut anchors, mut documents): (Vec<Open>, HashMap<usize, Node>, _) =
        (Vec::new(), HashMap::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            fault_at(
                line(error.marker().line()),
                format!("{}. Check the indentation, and put quotes around text with a colon", error.info()),
            )
        })?;
        let at = span.start.line();
        let too_deep = || {
            fault_at(
                line(at),
                format!("it is nested over {MAX_DEPTH} levels deep, or has over {MAX_NODES} items. Flatten it"),
            )
        };
        let (anchor, node) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if stack.len() >= MAX_DEPTH => return Err(too_deep()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                stack.push(Open { line: at, anchor, children: Vec::new() });
                continue;
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null");
                (
                    anchor,
                    Node {
                        line: at,
                        size: (1, 1),
                        value: Rc::new(Value::Text(if is_null { String::new() } else { text.into() })),
                    },
                )
            }
            Event::Alias(anchor) => (0, anchors.get(&anchor).cloned().ok_or_else(too_deep)?),
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, children }) = stack.pop() else { continue };
                let size =
                    children.iter().fold((1, 1), |(nodes, depth), it| (nodes + it.size.0, depth.max(it.size.1 + 1)));
                if size.0 > MAX_NODES || size.1 > MAX_DEPTH {
                    return Err(too_deep());
                }
                let value =
                    if event == Event::SequenceEnd { Value::List(children) } else { Value::Map(pairs(&children)) };
                (anchor, Node { line, size, value: Rc::new(value) })
            }
            _ => continue,
        };
        anchors.extend((anchor > 0).then(|| (anchor, node.clone())));
        stack.last_mut().map_or(&mut documents, |open| &mut open.children).push(node);
    }
    Ok(documents)
}

/// What `<<` merges in comes last, and only where the map has no such key.
fn pairs(children: &[Node]) -> Vec<(String, Node)> {
    let all = children.chunks_exact(2).map(|pair| (pair[0].text().unwrap_or_default().to_owned(), pair[1].clone()));
    let (merged, mut own): (Vec<_>, Vec<_>) = all.partition(|(key, _)| key == "<<");
    for (_, node) in merged {
        if let Value::Map(more) = &*node.value {
            own.extend(Vec::from_iter(more.iter().filter(|(key, _)| own.iter().all(|it| it.0 != *key)).cloned()));
        }
    }
    own
}

pub fn read(text: &str, suite: &mut Suite) -> Parsed {
    documents(text)?.iter().try_for_each(|document| read_cases(document, "", suite))
}

fn read_cases(node: &Node, section: &str, suite: &mut Suite) -> Parsed {
    let titled = |text: &str| Script { section: section.into(), ..prose::titled(text) };
    let pairs = match &*node.value {
        Value::Text(text) if text.is_empty() => return Ok(()),
        Value::Text(text) => return suite.add(titled(text), &line(node.line)),
        Value::List(items) => return items.iter().try_for_each(|item| read_cases(item, section, suite)),
        Value::Map(pairs) => pairs,
    };
    let named = |column| {
        let ranked =
            pairs.iter().filter_map(|(key, node)| Some((Column::ranked(key).filter(|it| it.0 == column)?.1, node)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, node)| node)
    };
    let text = |column| named(column).and_then(Node::text).map(str::to_owned);
    let lists =
        |(key, node): &&(String, Node)| LISTS_OF_CASES.contains(&key.to_lowercase().as_str()) && node.text().is_none();
    if let Some((_, cases)) = pairs.iter().find(lists) {
        return read_cases(cases, &text(Column::Section).or(text(Column::Title)).unwrap_or(section.into()), suite);
    }
    if text(Column::Title).is_none() && named(Column::Action).is_none() {
        // The keys are sections, ids or titles.
        return pairs.iter().try_for_each(|(key, node)| match &*node.value {
            Value::Text(text) if pairs.len() == 1 || !titled(&format!("{key}: {text}")).id.is_empty() => {
                suite.add(titled(&format!("{key}: {text}")), &line(node.line))
            }
            Value::Text(_) => {
                suite.skipped.push(format!("\"{key}\" on {} is no case, and is left out", line(node.line)));
                Ok(())
            }
            _ => read_cases(node, key, suite),
        });
    }
    let mut case = titled(&text(Column::Title).unwrap_or_default());
    (case.id, case.section) = (text(Column::Id).unwrap_or(case.id), text(Column::Section).unwrap_or(case.section));
    append_parts(&mut case, node, Column::Action, &mut (MAX_CASE_TEXT + 1));
    suite.add(case, &line(node.line))
}

/// It stops once the case is too long, which adding it then reports.
fn append_parts(case: &mut Script, node: &Node, column: Column, room: &mut usize) {
    match &*node.value {
        _ if *room == 0 => {}
        Value::Text(text) => {
            *room = room.saturating_sub(text.len());
            match column {
                Column::Data => prose::append(case, column, text),
                _ => prose::items(text).iter().for_each(|(_, text)| prose::append(case, column, text)),
            }
        }
        Value::List(items) => items.iter().for_each(|item| append_parts(case, item, column, room)),
        // `- Tap: Settings` is a sentence with a colon in it.
        Value::Map(pairs) if matches!(&pairs[..], [(key, value)] if Column::named(key).is_none() && value.text().is_some()) =>
        {
            let text = format!("{}: {}", pairs[0].0, pairs[0].1.text().unwrap_or_default());
            append_parts(case, &Node { value: Rc::new(Value::Text(text)), ..node.clone() }, column, room);
        }
        Value::Map(pairs) => {
            for column in [Column::Precondition, Column::Action, Column::Data, Column::Expected] {
                let parts = pairs.iter().filter(|(key, _)| Column::named(key) == Some(column));
                parts.for_each(|(_, node)| append_parts(case, node, column, room));
            }
        }
    }
}
