//! One case a line.

use super::{Parsed, Suite, line, prose};

pub fn read(text: &str, suite: &mut Suite) -> Parsed {
    for (number, text) in (1..).zip(text.lines().map(str::trim)) {
        if !text.starts_with('#') && text.contains(char::is_alphanumeric) {
            suite.add(prose::titled(prose::unlisted(text).1), &line(number))?;
        }
    }
    Ok(())
}
