//! Whether the workbench can be shown here.

use super::check::Check;
use crate::cli::{open, output};

const NAME: &str = "terminal";
/// The workbench's layouts are made for this size and up.
const LEAST: (u16, u16) = (80, 24);

pub fn examine() -> Check {
    if let Err(error) = open::preferences() {
        return Check::failed(NAME, error);
    }
    if !output::is_terminal() {
        return Check::ok(NAME, "The output is no terminal, so a run would be headless.");
    }
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
    judge(crossterm::terminal::size().unwrap_or_default(), variable("TERM").as_deref(), locale.as_deref())
}

fn judge((columns, rows): (u16, u16), term: Option<&str>, locale: Option<&str>) -> Check {
    let warning = match locale.filter(|locale| !locale.to_lowercase().replace('-', "").contains("utf8")) {
        _ if term == Some("dumb") => "TERM is dumb, which cannot show the workbench. Use --headless.".to_owned(),
        _ if columns < LEAST.0 || rows < LEAST.1 => {
            format!("It has {columns} columns and {rows} rows. Make it at least {} by {}.", LEAST.0, LEAST.1)
        }
        Some(locale) => format!(
            "The locale {locale} is not UTF-8, so signs may be garbled. Set LANG, or glyphs = \"ascii\" in config.toml."
        ),
        None => return Check::ok(NAME, format!("{}, {columns} by {rows}.", term.unwrap_or("Unnamed"))),
    };
    Check::warning(NAME, &warning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shortcoming_has_its_remedy() {
        let remedy = |size, term, locale| judge(size, Some(term), Some(locale)).document()["remedy"].to_string();
        assert_eq!(remedy((80, 24), "xterm", "en_GB.UTF-8"), "null");
        assert!(remedy((79, 24), "xterm", "C.utf8").contains("80 by 24"));
        assert!(remedy((80, 24), "dumb", "C.utf8").contains("--headless"));
        assert!(remedy((80, 24), "xterm", "C").contains("ascii"));
    }
}
