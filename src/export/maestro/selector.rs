//! Names a widget as Maestro does: by one node, in regular expressions that must match a whole value.

use crate::model::WidgetRef;
use crate::screen::text::clean;
use crate::screen::{Bounds, Node, Role, Tree};
use crate::session::Session;

/// A YAML string. JSON's are, once the characters that YAML takes for line breaks or refuses are gone.
pub fn quoted(text: &str) -> String {
    let is_odd =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    serde_json::Value::from(text.replace(is_odd, " ")).to_string()
}

/// This also keeps `${…}` from being run.
fn pattern(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| r"\.^$|?*+()[]{}".contains(c).then_some('\\').into_iter().chain([c]));
    // Maestro also tries a text with its line breaks as spaces.
    quoted(&escaped.collect::<String>().replace('\n', " "))
}

pub fn by_text(text: &str) -> String {
    format!("text: {}", pattern(text))
}

fn words(node: &Node) -> Option<&str> {
    [&node.text, &node.hint, &node.description].into_iter().find(|text| !clean(text).is_empty()).map(String::as_str)
}

/// Maestro counts matches by their top edge, and then their left.
fn index(tree: &Tree, node: &Node, matches: impl Fn(&Node) -> bool) -> String {
    let place = |it: &Node| (it.bounds.top, it.bounds.left);
    let before = tree.nodes.iter().filter(|it| it.bounds.area() > 0 && matches(it) && place(it) < place(node)).count();
    if before == 0 { String::new() } else { format!(", index: {before}") }
}

fn by_words(tree: &Tree, node: &Node) -> Option<String> {
    let text = words(node)?;
    let says_it =
        |it: &Node| [&it.text, &it.hint, &it.description].iter().any(|own| own.to_lowercase() == text.to_lowercase());
    Some(by_text(text) + &index(tree, node, says_it))
}

pub struct Selector {
    /// What to touch. None if only its place is known.
    pub keys: Option<String>,
    /// What shows that it is there.
    pub sign: Option<String>,
}

impl Selector {
    pub fn of(session: &Session, at: WidgetRef) -> Self {
        let (state, widget) = (&session.knowledge.states[at.state], session.knowledge.widget(at));
        let tree = state.tree.as_ref().and_then(|blob| session.blobs.tree(blob).ok()).unwrap_or_default();
        let Some(own) = tree.nodes.get(widget.node) else {
            let keys = (!widget.label.is_empty()).then(|| by_text(&widget.label));
            return Self { sign: keys.clone(), keys };
        };
        let by_id = (!own.id.is_empty())
            .then(|| format!("id: {}{}", pattern(&own.id), index(&tree, own, |it| it.id == own.id)));
        let label = widget.label_node.and_then(|node| tree.nodes.get(node));
        let caption = label.and_then(|label| words(label)).map(by_text);
        let keys = match label {
            // What a field holds is no name for it.
            _ if widget.role == Role::Input => by_id.clone().or_else(|| {
                let name = [&own.hint, &own.description].into_iter().find(|name| !name.is_empty());
                name.map(|name| by_text(name)).or_else(|| by_words(&tree, own).filter(|_| widget.detail.is_empty()))
            }),
            Some(label) if own.bounds.contains(label.bounds.centre()) => by_words(&tree, label),
            Some(label) if own.bounds.left >= label.bounds.right && own.checkable => {
                caption.as_ref().map(|caption| format!("checked: {}, rightOf: {{{caption}}}", own.checked))
            }
            _ => None,
        };
        let keys = keys.or(by_id);
        Self { sign: caption.filter(|_| widget.role != Role::Input).or(keys.clone()), keys }
    }
}

/// A place on the display, as Maestro writes it.
pub fn percent(x: i32, y: i32, display: Bounds) -> String {
    let share = |part: i32, whole: i32| (i64::from(part) * 100 / i64::from(whole.max(1))).clamp(0, 99);
    format!("\"{}%,{}%\"", share(x, display.right), share(y, display.bottom))
}
