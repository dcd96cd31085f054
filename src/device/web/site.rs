//! The addresses that belong to the app, and what they say about where one is.

use url::{Origin, Url};

use crate::device::DeviceError;

#[derive(Clone)]
pub struct Site {
    pub start: Url,
    pub origins: Vec<Origin>,
}

/// Whether a target names a web app, well or not.
pub fn is_address(target: &str) -> bool {
    target.contains("://")
}

pub fn address(text: &str) -> Result<Url, DeviceError> {
    let wrong = |cause: &str| DeviceError::Usage(format!("{cause}. Give one such as http://localhost:8080."));
    match Url::parse(text) {
        Err(error) => Err(wrong(&format!("{text} is no web address: {error}"))),
        Ok(url) if !matches!(url.scheme(), "http" | "https") => {
            Err(wrong(&format!("{text} is not an http or https address")))
        }
        Ok(url) if url.password().is_some() => Err(wrong("the address holds a password, which the session would keep")),
        Ok(url) => Ok(url),
    }
}

impl Site {
    pub fn new(start: &str, others: &[String]) -> Result<Self, DeviceError> {
        let start = address(start)?;
        let others = others.iter().map(|other| Ok(address(other)?.origin()));
        let origins = [Ok(start.origin())].into_iter().chain(others).collect::<Result<_, DeviceError>>()?;
        Ok(Self { start, origins })
    }

    pub fn has(&self, url: &Url) -> bool {
        self.origins.contains(&url.origin())
    }

    pub fn has_address(&self, text: &str) -> bool {
        Url::parse(text).is_ok_and(|url| self.has(&url))
    }
}

/// The path and a route in the fragment, without the ids of items: what the pages of one kind share.
pub fn location(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return String::new() };
    let is_id = |part: &str| {
        let digits = part.chars().filter(char::is_ascii_digit).count();
        digits > 0 && (digits == part.len() || digits >= 3 || part.len() >= 16)
    };
    let general = |path: &str| {
        let parts = path.split('/').filter(|part| !matches!(*part, "" | "index.html"));
        parts.map(|part| if is_id(part) { "/*".into() } else { format!("/{part}") }).collect::<String>()
    };
    let route = url.fragment().and_then(|it| it.trim_start_matches('!').split('?').next());
    let route = route.filter(|route| route.starts_with('/')).map(general).filter(|route| !route.is_empty());
    let path = Some(general(url.path())).filter(|path| !path.is_empty()).unwrap_or("/".into());
    route.map_or(path.clone(), |route| format!("{path}#{route}"))
}

#[cfg(test)]
mod tests {
    use super::location;

    #[test]
    fn the_pages_of_two_items_share_a_location() {
        assert_eq!(location("http://a.test/shop/item/17?from=home#reviews"), "/shop/item/*");
        assert_eq!(location("http://a.test/index.html#/"), "/");
        assert_eq!(location("http://a.test/v2/#!/notes/5f3a9c01/edit?x=1"), "/v2#/notes/*/edit");
    }
}
