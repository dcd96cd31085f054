//! LLMDroid's views: one tag a line, nested by tabs. Nothing in it is escaped, so it is no HTML that a parser would take.

use crate::screen::{Node, Tree};

/// LLMDroid stops at 100 tags and 25 levels.
const MAX_TAGS: usize = 2_000;
const MAX_LEVELS: usize = 100;
const NAMES: [&str; 5] = ["p", "button", "checkbox", "scroller", "input"];
const ATTRIBUTES: [&str; 6] = ["id", "class", "resource-id", "content-desc", "direction", "input"];

struct Tag<'a> {
    depth: usize,
    name: &'a str,
    /// All that follows the name, over as many lines as its texts have.
    rest: String,
}

/// The tree, with no bounds, and for each node its own `id` or else the last one before it.
pub fn parse(html: &str) -> Result<(Tree, Vec<i64>), String> {
    let (mut nodes, mut numbers, mut number) = (Vec::<Node>::new(), Vec::new(), -1);
    // For each open tag, whether it or an ancestor takes taps.
    let mut in_button: Vec<bool> = Vec::new();
    for Tag { depth, name, rest } in tags(html)? {
        let (attributes, content) = attributes(&rest).ok_or("a tag among its views is not finished")?;
        let value = |key: &str| attributes.iter().find(|(name, _)| *name == key).map_or("", |(_, value)| value);
        number = value("id").parse().unwrap_or(number);
        in_button.truncate(depth);
        let is_in_button = in_button.last() == Some(&true);
        in_button.push(name == "button" || (is_in_button && name != "scroller"));
        let mut texts = content.split(" <br> ").filter(|text| !text.is_empty());
        nodes.push(Node {
            depth,
            class: value("class").to_owned(),
            id: value("resource-id").to_owned(),
            description: value("content-desc").to_owned(),
            text: if name == "scroller" { String::new() } else { texts.next().unwrap_or_default().to_owned() },
            // A row's switch mostly leaves its taps to the row.
            clickable: matches!(name, "button" | "input") || (name == "checkbox" && !is_in_button),
            checkable: name == "checkbox",
            scrollable: name == "scroller",
            editable: name == "input",
            ..Node::default()
        });
        let merged =
            |text: &str| Node { depth: depth + 1, class: "TextView".into(), text: text.into(), ..Node::default() };
        nodes.extend(texts.take(MAX_LEVELS).map(merged));
        numbers.resize(nodes.len(), number);
    }
    Ok((Tree { nodes }, numbers))
}

fn tags(html: &str) -> Result<Vec<Tag<'_>>, String> {
    let mut tags: Vec<Tag> = Vec::new();
    // Indices of the tags that have not ended.
    let mut open: Vec<usize> = Vec::new();
    for line in html.lines() {
        let bare = line.trim_start_matches('\t');
        let starts = |name: &&&str| {
            bare.strip_prefix('<')
                .and_then(|rest| rest.strip_prefix(**name))
                .is_some_and(|it| it.starts_with([' ', '>']))
        };
        // A text can look like a tag too, but is not indented as the next tag would be.
        let is_in_place = line.len() - bare.len() == open.len();
        match (NAMES.iter().find(starts).filter(|_| is_in_place), open.last().copied()) {
            (Some(_), _) if tags.len() == MAX_TAGS || open.len() == MAX_LEVELS => {
                return Err(format!("its views have more than {MAX_TAGS} tags or {MAX_LEVELS} levels"));
            }
            (Some(name), _) => {
                tags.push(Tag { depth: open.len(), name, rest: bare[1 + name.len()..].to_owned() });
                open.push(tags.len() - 1);
            }
            (None, Some(last)) if bare == format!("</{}>", tags[last].name) => {
                open.pop();
                continue;
            }
            (None, Some(last)) => tags[last].rest.extend(["\n", line]),
            (None, None) if line.trim().is_empty() => continue,
            (None, None) => return Err("its views are not in LLMDroid's format".into()),
        }
        let Some(tag) = open.last().map(|last| &mut tags[*last]) else { continue };
        if let Some(length) = tag.rest.strip_suffix(&format!("</{}>", tag.name)).map(str::len) {
            tag.rest.truncate(length);
            open.pop();
        }
    }
    if open.is_empty() { Ok(tags) } else { Err("a tag among its views is never closed".into()) }
}

/// The attributes, and what follows the `>`. A value ends at the first quote that the tag's end or an attribute follows.
fn attributes(mut rest: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let mut found = Vec::new();
    loop {
        rest = rest.trim_start_matches(' ');
        if let Some(content) = rest.strip_prefix('>') {
            return Some((found, content));
        }
        let (name, after) = rest.split_once('=')?;
        let (value, after) = match after.strip_prefix('"') {
            Some(quoted) => {
                let end = quoted.match_indices('"').map(|(at, _)| at).find(|at| ends_value(&quoted[at + 1..]))?;
                (&quoted[..end], &quoted[end + 1..])
            }
            None => after.split_at(after.find([' ', '>'])?),
        };
        found.push((name, value));
        rest = after;
    }
}

fn ends_value(after: &str) -> bool {
    let next = after.strip_prefix(' ').unwrap_or(after);
    next.starts_with('>') || ATTRIBUTES.iter().any(|name| next.strip_prefix(name).is_some_and(|it| it.starts_with('=')))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PAGE: &str = "<p class=\"FrameLayout\" resource-id=\"content\" >\n\
        \t<p class=\"TextView\" >Two\nlines</p>\n\
        \t<scroller id=4 class=\"RecyclerView\" direction=\"vertical\" >\n\
        \t\t<button id=5 class=\"LinearLayout\" >Sound <br> Loud\n\
        \t\t\t<checkbox id=9 class=\"Switch\" ></checkbox>\n\
        \t\t</button>\n\
        \t</scroller>\n\
        \t<input id=12 class=\"EditText\" input=\"?\" >Name</input>\n\
        </p>\n";

    #[test]
    fn reads_tags_and_merged_texts() {
        let (tree, numbers) = parse(PAGE).unwrap();
        let seen: Vec<_> = tree.nodes.iter().map(|node| (node.depth, node.text.as_str())).collect();
        assert_eq!(seen, [(0, ""), (1, "Two\nlines"), (1, ""), (2, "Sound"), (3, "Loud"), (3, ""), (1, "Name")]);
        assert_eq!(numbers, [-1, -1, 4, 5, 5, 9, 12]);
        let [_, _, list, row, _, switch, field] = &tree.nodes[..] else { panic!() };
        assert!(list.scrollable && row.clickable && switch.checkable && !switch.clickable && field.editable);
    }

    #[test]
    fn what_is_cut_short_is_refused() {
        (1..PAGE.len() - 1).for_each(|length| assert!(parse(&PAGE[..length]).is_err(), "{length}"));
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn unescaped_texts_come_back(text in "[a-z<>\"=& 字\n]{0,20}", description in "[a-z<\"& 字\n]{0,20}") {
            let html = format!("<p >\n\t<button id=1 content-desc=\"{description}\" >{text}.</button>\n</p>\n");
            let (tree, _) = parse(&html).unwrap();
            prop_assert_eq!((&tree.nodes[1].text, &tree.nodes[1].description), (&format!("{text}."), &description));
        }

        #[test]
        fn damaged_views_are_refused_or_make_a_screen(at in 0..PAGE.len(), patch in "[\t\n<>/p\" =é]{0,4}") {
            if let Ok((mut tree, numbers)) = parse(&format!("{}{patch}{}", &PAGE[..at], &PAGE[at + 1..])) {
                prop_assert_eq!(numbers.len(), tree.nodes.len());
                prop_assert!(tree.nodes.windows(2).all(|pair| pair[1].depth <= pair[0].depth + 1));
                super::super::placement::place(&mut tree, (1080, 1920));
                prop_assert!(tree.nodes.iter().all(|node| node.bounds.area() > 0));
            }
        }
    }
}
