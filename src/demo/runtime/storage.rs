//! The app's persistent data.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::demo::app::{App, Variables};

#[derive(Debug, Serialize, Deserialize)]
pub struct Storage {
    package: String,
    pub variables: Variables,
    pub granted: BTreeSet<String>,
}

impl Storage {
    pub fn fresh(app: &App) -> Self {
        Self { package: app.package.clone(), variables: app.vars.clone(), granted: BTreeSet::new() }
    }

    /// Holds only the variables that were changed, so that saved data suits later versions of the app.
    pub fn save(&self, app: &App) -> String {
        let mut variables = self.variables.clone();
        variables.retain(|name, value| app.vars.get(name) != Some(value));
        serde_json::json!(Self { package: self.package.clone(), variables, granted: self.granted.clone() }).to_string()
    }

    pub fn restore(app: &App, text: &str) -> Result<Self, String> {
        let saved: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if saved.package != app.package {
            return Err(format!("it belongs to {}", saved.package));
        }
        let mut storage = Self { granted: saved.granted, ..Self::fresh(app) };
        for (name, value) in saved.variables {
            match storage.variables.get_mut(&name) {
                Some(slot) if slot.type_name() == value.type_name() => *slot = value,
                _ => return Err(format!("the app has no {} named `{name}`", value.type_name())),
            }
        }
        Ok(storage)
    }
}
