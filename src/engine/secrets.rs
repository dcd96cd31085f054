//! The passwords that the tester has typed. They are kept for this run, and never reach the session.

use crate::model::{Knowledge, WidgetRef};
use crate::screen::{Action, Tree};

#[derive(Default)]
pub struct Secrets(Vec<(WidgetRef, String)>);

impl Secrets {
    pub fn keep(&mut self, field: WidgetRef, text: &str) {
        self.0.extend((!text.is_empty()).then(|| (field, text.to_owned())));
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.iter().any(|(_, secret)| secret == text)
    }

    pub fn typed_into(&self, knowledge: &Knowledge, field: WidgetRef) -> Option<&str> {
        let place = |at: WidgetRef| (knowledge.page_of(at.state), &knowledge.widget(at).key);
        self.0.iter().rfind(|(at, _)| place(*at) == place(field)).map(|(_, secret)| secret.as_str())
    }

    pub fn left_out_of(&self, action: &Action) -> Action {
        let text = action.text.clone().map(|text| if self.has(&text) { String::new() } else { text });
        Action { text, ..*action }
    }

    pub fn hidden_in(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (_, secret)| text.replace(secret.as_str(), "••••"))
    }

    /// Some toolkits report a password as typed, and any field does once it is set to show it.
    pub fn hide_in(&self, tree: &mut Tree) {
        for field in tree.nodes.iter_mut().filter(|node| node.password || node.editable) {
            for text in [&mut field.text, &mut field.description] {
                for (_, secret) in &self.0 {
                    if text == secret || (field.password && text.contains(secret.as_str())) {
                        *text = text.replace(secret.as_str(), &"•".repeat(secret.chars().count()));
                    }
                }
            }
        }
    }
}
