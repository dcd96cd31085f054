//! Keeps secrets out of the session: the team's, by their names, and the passwords that are typed during a run.

use crate::analysis::vocabulary::Sense;
use crate::model::{Knowledge, Lane, Secrets, WidgetRef};
use crate::screen::{Action, Node, Tree};

const BULLET: char = '•';

#[derive(Default)]
pub struct Vault {
    pub named: Secrets,
    typed: Vec<((Lane, WidgetRef), String)>,
}

impl Vault {
    pub fn keep(&mut self, lane: Lane, field: WidgetRef, text: &str) {
        self.typed
            .extend((!text.is_empty() && !self.named.is_named_in(text)).then(|| ((lane, field), text.to_owned())));
    }

    pub fn has(&self, text: &str) -> bool {
        self.typed.iter().any(|(_, secret)| secret == text) || self.named.hidden(text) != text
    }

    pub fn typed_into(&self, knowledge: &Knowledge, field: WidgetRef) -> Option<&str> {
        let place = |at: WidgetRef| (knowledge.page_of(at.state), &knowledge.widget(at).key);
        self.typed
            .iter()
            .rfind(|((lane, at), _)| *lane == knowledge.focus && place(*at) == place(field))
            .map(|(_, secret)| secret.as_str())
    }

    pub fn left_out_of(&self, action: &Action) -> Action {
        let kept = |text: &String| match self.named.hidden(text) {
            hidden if hidden != *text => hidden.into_owned(),
            _ if self.has(text) => String::new(),
            _ => text.clone(),
        };
        Action { text: action.text.as_ref().map(kept), ..*action }
    }

    pub fn hidden_in(&self, text: &str) -> String {
        let text = self.named.hidden(text).into_owned();
        self.typed.iter().fold(text, |text, (_, secret)| text.replace(secret.as_str(), "••••"))
    }

    /// Some toolkits report a password as typed, any field does once it is set to show it, and apps repeat names.
    pub fn hide_in(&self, tree: &mut Tree) {
        for node in &mut tree.nodes {
            if node.password && holds_a_value(node) {
                node.text = bullets(&node.text);
            }
            for text in [&mut node.text, &mut node.description, &mut node.hint] {
                if let std::borrow::Cow::Owned(hidden) = self.named.hidden(text) {
                    *text = hidden;
                }
                for (_, secret) in self.typed.iter().filter(|_| node.password || node.editable) {
                    if text == secret || (node.password && text.contains(secret.as_str())) {
                        *text = text.replace(secret.as_str(), &bullets(secret));
                    }
                }
            }
        }
    }

    /// Whether a picture of a node, which has been through [`Vault::hide_in`], may show a secret.
    pub fn may_show(&self, node: &Node) -> bool {
        let is_hidden = |text: &String| self.named.is_named_in(text) || (node.editable && text.contains(BULLET));
        node.password || is_hidden(&node.text) || is_hidden(&node.description)
    }
}

fn bullets(text: &str) -> String {
    text.chars().map(|_| BULLET).collect()
}

/// An empty field may report its hint as its text, and old dumps do not say what the hint is.
fn holds_a_value(field: &Node) -> bool {
    let text = &field.text;
    let reads_as_a_hint = || {
        text.contains(' ')
            || !text.contains(|c: char| c.is_ascii_digit() || c.is_ascii_punctuation() && !"*:".contains(c))
            || Sense::Password.is_all(text)
    };
    text.contains(BULLET) || if field.hint.is_empty() { !reads_as_a_hint() } else { *text != field.hint }
}
