//! The templates in `prompts/`, and the user's overrides of them.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use crate::screen::text::decode;

struct Template {
    name: &'static str,
    text: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
}

macro_rules! template {
    ($name:literal, $required:expr, $optional:expr) => {
        Template {
            name: $name,
            text: include_str!(concat!("../../../prompts/", $name, ".md")),
            required: &$required,
            optional: &$optional,
        }
    };
}

const TEMPLATES: [Template; 13] = [
    template!("system", [], []),
    template!("check", [], []),
    template!("summarize", ["items"], ["schema"]),
    template!("assess", ["items"], ["schema"]),
    template!("impact", ["items", "pages"], ["schema"]),
    template!("fill", ["items"], ["schema"]),
    template!("complete", ["items"], ["schema"]),
    template!("annotate_pages", ["items"], ["schema"]),
    template!("annotate_interactions", ["items"], ["schema"]),
    template!("map", ["items", "pages", "conventions"], ["schema"]),
    template!("ground", ["items"], ["schema"]),
    template!("judge", ["items"], ["schema"]),
    template!("repair", ["problems"], []),
];

pub struct Prompts(BTreeMap<&'static str, String>);

impl Prompts {
    /// A file in `overrides` replaces the template of its name.
    pub fn load(overrides: Option<&Path>) -> Result<Self, String> {
        let mut prompts = Self(TEMPLATES.iter().map(|it| (it.name, it.text.to_owned())).collect());
        let Some(folder) = overrides else { return Ok(prompts) };
        let entries = match folder.read_dir() {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(prompts),
            Err(error) => return Err(format!("cannot read the prompts in {}: {error}.", folder.display())),
        };
        for path in entries.flatten().map(|entry| entry.path()) {
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"));
            if let Some(name) = name.filter(|name| !name.starts_with('.') && *name != "README") {
                let (name, text) = read_override(name, &path)
                    .map_err(|problem| format!("the prompt {} {problem}. Mend it or remove it.", path.display()))?;
                prompts.0.insert(name, text);
            }
        }
        Ok(prompts)
    }

    pub fn source(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |text| text.trim())
    }

    /// In one pass, so that braces in a screen's text stay as they are.
    pub fn render(&self, name: &str, values: &[(&str, &str)]) -> String {
        let value = |variable| values.iter().find(|(name, _)| *name == variable).map_or("", |(_, value)| *value);
        let pieces = pieces(self.source(name)).unwrap_or_default();
        pieces.into_iter().flat_map(|(text, variable)| [text, variable.map_or("", value)]).collect()
    }
}

fn read_override(name: &str, path: &Path) -> Result<(&'static str, String), String> {
    let Some(template) = TEMPLATES.iter().find(|it| it.name == name) else {
        return Err(format!("has the name of no template ({})", TEMPLATES.map(|it| it.name).join(", ")));
    };
    let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let text = decode(&bytes).into_owned();
    template.check(&text).map(|()| (template.name, text))
}

impl Template {
    fn check(&self, text: &str) -> Result<(), String> {
        if text.trim().is_empty() {
            return Err("is empty".into());
        }
        let pieces = pieces(text).ok_or("has a {{ with no }}")?;
        let used: Vec<&str> = pieces.into_iter().filter_map(|(_, variable)| variable).collect();
        let known = [self.required, self.optional].concat();
        if let Some(unknown) = used.iter().find(|variable| !known.contains(variable)) {
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(format!("uses {{{{{unknown}}}}}, which is not among its variables ({known})"));
        }
        let missing = self.required.iter().find(|variable| !used.contains(variable));
        missing.map_or(Ok(()), |variable| Err(format!("lacks {{{{{variable}}}}}")))
    }
}

/// Runs of text, each with the variable that follows it.
fn pieces(mut text: &str) -> Option<Vec<(&str, Option<&str>)>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once("{{") {
        let (variable, rest) = after.split_once("}}")?;
        pieces.push((before, Some(variable.trim())));
        text = rest;
    }
    pieces.push((text, None));
    Some(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_templates_pass_the_check_on_overrides() {
        for template in TEMPLATES {
            assert_eq!(template.check(template.text), Ok(()), "{}", template.name);
        }
    }

    #[test]
    fn a_value_is_not_read_as_a_template() {
        let prompt = Prompts::load(None).unwrap().render("fill", &[("items", "{{schema}}"), ("schema", "SCHEMA")]);
        assert!(prompt.contains("{{schema}}") && prompt.matches("SCHEMA").count() == 1);
    }
}
