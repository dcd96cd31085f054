//! Reads the XML of `uiautomator dump`, uiautomator2 and Appium.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Bounds, MAX_DEPTH, MAX_NODES, Node, Tree};

/// The largest dump that is read. Real ones stay under 1 MiB.
pub const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DumpError {
    #[error("it is empty")]
    Empty,
    #[error("it holds no hierarchy, only the device's message \"{0}\"")]
    DeviceMessage(String),
    #[error("it holds no <hierarchy> element")]
    NoHierarchy,
    #[error("it is cut short: the closing </hierarchy> is missing")]
    CutShort,
    #[error("its XML is broken near byte {position}: {cause}")]
    Malformed { position: u64, cause: String },
    #[error("it is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has more than the limit of {MAX_NODES} nodes")]
    TooManyNodes,
    #[error("it nests deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
}

/// Parses a dump. Status lines around the XML are ignored; `<hierarchy/>` gives a tree with no nodes.
pub fn parse(bytes: &[u8]) -> Result<Tree, DumpError> {
    if bytes.len() > MAX_BYTES {
        return Err(DumpError::TooLarge);
    }
    let text = super::text::decode(bytes);
    let Some(start) = text.find("<hierarchy") else { return Err(explain_absence(&text)) };
    let Some(end) = text.rfind("</hierarchy>").filter(|end| *end > start) else {
        let self_closing = text[start..].split_once('>').is_some_and(|(tag, _)| tag.ends_with('/'));
        return if self_closing { Ok(Tree::default()) } else { Err(DumpError::CutShort) };
    };
    read_nodes(&text[start..end], start as u64)
}

fn explain_absence(text: &str) -> DumpError {
    let is_complaint = |line: &&str| ["ERROR", "Killed", "Exception"].iter().any(|word| line.contains(word));
    match text.lines().find(is_complaint) {
        Some(line) => DumpError::DeviceMessage(super::text::clean(line).chars().take(200).collect()),
        None if text.trim().is_empty() => DumpError::Empty,
        None if text.trim_start().starts_with("<?xml") && text.matches('<').count() <= 2 => DumpError::CutShort,
        None => DumpError::NoHierarchy,
    }
}

/// `xml` starts at `<hierarchy` and stops before its closing tag.
fn read_nodes(xml: &str, offset: u64) -> Result<Tree, DumpError> {
    let mut reader = Reader::from_str(xml);
    let mut nodes = Vec::new();
    let mut open = 0_usize;
    loop {
        let event = reader.read_event();
        let malformed = |cause: String| DumpError::Malformed { position: offset + reader.buffer_position(), cause };
        let (tag, opens) = match event.map_err(|error| malformed(error.to_string()))? {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(_) if open > 1 => {
                open -= 1;
                continue;
            }
            Event::End(_) => return Err(malformed("more follows the first hierarchy".into())),
            Event::Eof if open == 1 => return Ok(Tree { nodes }),
            Event::Eof => return Err(malformed("an element is never closed".into())),
            _ => continue,
        };
        if open > MAX_DEPTH {
            return Err(DumpError::TooDeep);
        }
        if nodes.len() == MAX_NODES {
            return Err(DumpError::TooManyNodes);
        }
        if open > 0 {
            nodes.push(read_node(&tag, open - 1).map_err(malformed)?);
        }
        open += usize::from(opens);
    }
}

fn read_node(tag: &BytesStart, depth: usize) -> Result<Node, String> {
    let mut node = Node { depth, ..Node::default() };
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value: &str = &attribute.value;
        let set = value == "true";
        match attribute.key.as_ref() {
            "class" => node.class = unescape(value),
            "resource-id" => node.id = unescape(value),
            "package" => node.package = unescape(value),
            "text" => node.text = unescape(value),
            "content-desc" => node.description = unescape(value),
            "hint" => node.hint = unescape(value),
            "bounds" => node.bounds = parse_bounds(value),
            "clickable" => node.clickable = set,
            "long-clickable" => node.long_clickable = set,
            "checkable" => node.checkable = set,
            "checked" => node.checked = set,
            "scrollable" => node.scrollable = set,
            "selected" => node.selected = set,
            "focused" => node.focused = set,
            "password" => node.password = set,
            "enabled" => node.disabled = !set,
            "displayed" | "visible-to-user" => node.hidden = !set,
            _ => {}
        }
    }
    if node.class.is_empty() && tag.name().as_ref() != "node" {
        node.class = tag.name().as_ref().to_owned();
    }
    node.editable = node.class.contains("EditText") || node.class.contains("AutoCompleteTextView");
    Ok(node)
}

fn parse_bounds(text: &str) -> Bounds {
    let sides: Vec<i32> = text.split(['[', ']', ',']).filter_map(|side| side.trim().parse().ok()).collect();
    <[i32; 4]>::try_from(sides).map(Bounds::from).unwrap_or_default()
}

/// Resolves entities through UTF-16, since some dumpers write an emoji as two surrogates, which XML forbids.
fn unescape(mut rest: &str) -> String {
    const LONGEST_ENTITY: usize = 10;
    if !rest.contains('&') {
        return rest.to_owned();
    }
    let mut units = Vec::new();
    while let Some((before, after)) = rest.split_once('&') {
        units.extend(before.encode_utf16());
        let end = after.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';');
        let (code, used) = end.and_then(|end| Some((entity(&after[..end])?, end + 1))).unwrap_or(('&'.into(), 0));
        match char::from_u32(code) {
            Some(character) => units.extend(character.encode_utf16(&mut [0; 2]).iter()),
            None => units.push(u16::try_from(code).unwrap_or(0xfffd)),
        }
        rest = &after[used..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

fn entity(name: &str) -> Option<u32> {
    match name {
        "amp" => Some('&'.into()),
        "lt" => Some('<'.into()),
        "gt" => Some('>'.into()),
        "quot" => Some('"'.into()),
        "apos" => Some('\''.into()),
        _ => match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None => name.strip_prefix('#')?.parse().ok(),
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const DUMP: &str = r#"<?xml version='1.0'?><hierarchy rotation="0"><node class="a.Frame" bounds="[0,0][10,20]">
        <node class="a.EditText" text="A &amp; B &#55357;&#56832;&#10;&bad;" enabled="false"/></node></hierarchy>"#;

    #[test]
    fn reads_nodes_around_status_lines() {
        let tree = parse(format!("noise\n{DUMP}UI hierchary dumped to: /dev/tty").as_bytes()).unwrap();
        assert_eq!(tree.nodes[0].bounds, Bounds::from([0, 0, 10, 20]));
        let field = &tree.nodes[1];
        assert_eq!((field.text.as_str(), field.depth), ("A & B 😀\n&bad;", 1));
        assert!(field.editable && field.disabled);
    }

    #[test]
    fn reads_what_powershell_saves() {
        let utf16: Vec<u8> = format!("\u{feff}{DUMP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&utf16), parse(DUMP.as_bytes()));
    }

    #[test]
    fn names_each_failure() {
        let idle = "ERROR: could not get idle state.";
        assert_eq!(parse(idle.as_bytes()), Err(DumpError::DeviceMessage(idle.into())));
        assert_eq!(parse(b" \n"), Err(DumpError::Empty));
        assert_eq!(parse(b"hello"), Err(DumpError::NoHierarchy));
        assert_eq!(parse(br#"<hierarchy rotation="0" />"#), Ok(Tree::default()));
        let deep = format!("<hierarchy>{}{}</hierarchy>", "<n>".repeat(1001), "</n>".repeat(1001));
        assert_eq!(parse(deep.as_bytes()), Err(DumpError::TooDeep));
    }

    #[test]
    fn every_prefix_is_refused() {
        for length in 0..DUMP.len() {
            assert!(parse(&DUMP.as_bytes()[..length]).is_err(), "{length}");
        }
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn escaped_text_comes_back(text in ".{0,40}") {
            let escaped: String = text.encode_utf16().map(|unit| format!("&#{unit};")).collect();
            let tree = parse(format!(r#"<hierarchy><node text="{escaped}"/></hierarchy>"#).as_bytes()).unwrap();
            prop_assert_eq!(&tree.nodes[0].text, &text);
        }

        #[test]
        fn a_damaged_dump_is_refused_or_well_formed(at in 0..DUMP.len(), byte: u8) {
            let mut bytes = DUMP.as_bytes().to_vec();
            bytes[at] = byte;
            if let Ok(tree) = parse(&bytes) {
                prop_assert!(tree.nodes.first().is_none_or(|root| root.depth == 0));
                prop_assert!(tree.nodes.windows(2).all(|pair| pair[1].depth <= pair[0].depth + 1));
            }
        }
    }
}
