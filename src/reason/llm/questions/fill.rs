//! What to type into the fields of a form.

use serde_json::{Value, json};

use super::{Question, describe};
use crate::analysis::vocabulary::Sense;
use crate::model::{StateId, WidgetRef};
use crate::reason::OUR_MARK;
use crate::reason::View;
use crate::reason::llm::batch::Batch;
use crate::reason::llm::schema::Schema;
use crate::screen::Role;
use crate::screen::text::clean;

const MAX_VALUE: usize = 100;
const TEXTS: usize = 6;

/// The fields in view that a model may fill. A search is better served by a word from the app's own lists.
pub fn fields(view: View, state: StateId) -> Vec<WidgetRef> {
    let knowledge = view.knowledge;
    let is_open = |at: &WidgetRef| {
        let widget = knowledge.widget(*at);
        let is_search = || Sense::Search.within(&format!("{} {}", knowledge.label(*at), widget.id));
        widget.role == Role::Input && !widget.disabled && !is_search()
    };
    describe::widgets(knowledge, state).filter(is_open).collect()
}

/// Each field comes with the value that we last gave it.
pub fn batch(view: View, fields: &[(WidgetRef, Option<String>)], refusals: &[String]) -> Batch {
    let knowledge = view.knowledge;
    let item = |(at, tried): &(WidgetRef, Option<String>)| {
        let widget = knowledge.widget(*at);
        json!({
            "label": describe::label(knowledge, *at),
            "name": describe::short(&widget.id),
            "section": describe::short(&widget.context),
            "on_page": describe::short(knowledge.place_name(at.state)),
            "texts": describe::texts(knowledge, at.state, TEXTS),
            "refusals": refusals.iter().map(|refusal| describe::short(refusal)).collect::<Vec<_>>(),
            "tried": tried,
        })
    };
    Batch::new(Question::Fill, fields.iter().map(item).collect(), vec![("value", Schema::Text)])
}

/// Android types printable ASCII only, and a line break would submit the form.
pub fn vet(answer: &Value) -> Result<(), String> {
    let value = answer["value"].as_str().unwrap_or_default();
    if value.len() <= MAX_VALUE && value.chars().all(|c| matches!(c, ' '..='~')) {
        return Ok(());
    }
    Err(format!("\"value\" is not one line of at most {MAX_VALUE} printable ASCII characters"))
}

/// None where the offline marker should be typed.
pub fn read(answer: &Value) -> Option<String> {
    let value = clean(answer["value"].as_str()?);
    // The guard lets a run delete what bears our mark, so a model must not mint it.
    (!value.is_empty() && !value.starts_with(OUR_MARK)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_one_line_that_android_can_type() {
        let passes = |value: &str| vet(&json!({"value": value})).is_ok();
        assert!(passes("12 High St; $(x)") && passes(""));
        assert!(!["a\nb", "a\tb", "\u{1b}[2J", "Köln", &"x".repeat(101)].into_iter().any(passes));
    }

    #[test]
    fn a_model_cannot_pass_off_the_users_data_as_ours() {
        assert_eq!(read(&json!({"value": " Test  results"})), None);
        assert_eq!(read(&json!({"value": " 4242 "})), Some("4242".into()));
    }
}
