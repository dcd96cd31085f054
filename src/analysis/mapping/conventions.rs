//! What a team takes for granted in its cases.

use std::collections::BTreeMap;

use super::tokens::{is_ideograph, quotations};
use crate::model::{Knowledge, PageId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conventions {
    /// The title of the page that the team's cases start on.
    pub start: Option<String>,
    /// The team's terms, each with what the app calls it.
    pub glossary: BTreeMap<String, String>,
}

impl Conventions {
    /// None if there is no start page, or the session has none of that title.
    pub fn start_page(&self, knowledge: &Knowledge) -> Option<PageId> {
        let wanted = self.start.as_ref()?.to_lowercase();
        let titles = |page: &PageId| [knowledge.pages[*page].title.as_str(), knowledge.found_title(*page)];
        knowledge
            .live_pages()
            .map(|page| page.id)
            .find(|page| titles(page).iter().any(|it| it.to_lowercase() == wanted))
    }

    /// Puts the app's words for the team's, the longest term first. Quotations stay as they are.
    pub fn translate(&self, text: &str) -> String {
        if self.glossary.is_empty() {
            return text.to_owned();
        }
        let quotations = quotations(text);
        let in_word = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && !is_ideograph(c));
        let (mut translated, mut at) = (String::new(), 0);
        while let Some(next) = text[at..].chars().next() {
            let may_start = !in_word(text[..at].chars().next_back()) && !quotations.iter().any(|it| it.contains(&at));
            let stands_here = |(term, _): &(&String, &String)| {
                let here = text.get(at..at + term.len()).filter(|here| !here.is_empty());
                here.is_some_and(|here| here.to_lowercase() == term.to_lowercase())
                    && !in_word(text[at + term.len()..].chars().next())
            };
            let terms = self.glossary.iter().take_while(|_| may_start).filter(stands_here);
            match terms.max_by_key(|(term, _)| term.len()) {
                Some((term, meaning)) => {
                    translated.push_str(meaning);
                    at += term.len();
                }
                None => {
                    translated.push(next);
                    at += next.len_utf8();
                }
            }
        }
        translated
    }
}
