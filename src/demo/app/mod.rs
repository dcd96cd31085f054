//! Apps as data: their format, and the built-in ones. `docs/demo-phone.md` describes the format.

mod condition;
mod generator;
pub mod methods;
pub mod reach;
mod release;
mod spec;
mod template;
pub mod usage;
mod validate;
mod value;

pub use condition::Condition;
pub use generator::SIZES as GENERATED_SIZES;
pub use release::{Goal, Release};
pub use spec::{App, Crash, Item, Kind, OtherApp, Page, Permission, Planted, Step, Style, Toolkit, Window};
pub use template::{Lookup, Name, Template};
pub use value::{Value, Variables};

const BUILT_IN: &[(&str, &str)] = &[
    ("media", include_str!("../apps/media.toml")),
    ("shop", include_str!("../apps/shop.toml")),
    ("notes", include_str!("../apps/notes.toml")),
    ("reise", include_str!("../apps/reise.toml")),
];

/// It has no sample cases and no next release, and benchmarks run it only by name.
const WIDGETS: (&str, &str) = ("garden", include_str!("../apps/garden.toml"));

pub const WIDGETS_NAME: &str = WIDGETS.0;

pub fn names() -> Vec<&'static str> {
    BUILT_IN.iter().map(|(name, _)| *name).collect()
}

/// The data of the app with this name.
pub fn source(name: &str) -> Option<String> {
    let built_in = BUILT_IN.iter().chain([&WIDGETS]).find(|(known, _)| *known == name);
    built_in.map(|(_, text)| (*text).to_owned()).or_else(|| generator::source(name))
}

/// Reads and checks an app's data. The error names the page and the faulty name.
pub fn parse(text: &str) -> Result<App, String> {
    let mut app: App = toml::from_str(text).map_err(|error| error.to_string())?;
    methods::assign_names(&mut app);
    validate::check(&app)?;
    Ok(app)
}
