pub mod apps;
pub mod chromium;
pub mod club;
pub mod dialects;
pub mod flows;
pub mod listing;
pub mod parsers;
mod process;
pub mod recording;
mod sandbox;
pub mod site;

pub use process::{Finished, Running, wait_until};
pub use sandbox::Sandbox;
use serde_json::Value;

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no count"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

/// The title of the page that an id in a summary names.
#[track_caller]
pub fn title<'a>(summary: &'a Value, id: &Value) -> &'a str {
    let page = list(&summary["pages"]).iter().find(|page| page["id"] == *id);
    text(&page.unwrap_or_else(|| panic!("{id} is not among the pages"))["title"])
}
