//! One rule for each kind of claim. A rule answers only when every telling word of the claim is borne out.

use std::collections::BTreeMap;

use super::claim::Claim;
use super::evidence::{Evidence, contains, text_of};
use super::wording::{Class, mentions, number, telling_words};
use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::screen::{Role, Widget};

/// Whether the claim holds, were it not denied, and what shows that.
pub type Finding = Option<(bool, String)>;

pub fn find(evidence: &Evidence, claim: &Claim) -> Finding {
    match claim.value {
        // A crash has failed the case before anything is judged.
        _ if claim.has(Class::Crash) && claim.words().next().is_none() => {
            Some((false, "the app has not crashed".into()))
        }
        Some(value) => valued(evidence, claim, value),
        None if claim.has(Class::Empty) && claim.quotes.is_empty() => emptiness(evidence, claim),
        None if !claim.quotes.is_empty() => quoted(evidence, claim),
        None if claim.has(Class::Message) || claim.has(Class::Error) => message(evidence, claim),
        None => described(evidence, claim)
            .or_else(|| counted(evidence, claim))
            .or_else(|| item(evidence, claim))
            .or_else(|| opened(evidence, claim))
            .or_else(|| vanished(evidence, claim)),
    }
}

fn absent(evidence: &Evidence, what: &str) -> Finding {
    evidence.trial.whole.then(|| (false, format!("{} does not show \"{what}\"", evidence.page)))
}

fn bears_out<'w>(evidence: &Evidence, widget: &Widget, mut words: impl Iterator<Item = &'w String>) -> bool {
    let own = format!("{} {}", text_of(widget), widget.context);
    words.all(|word| mentions(&own, word) || evidence.names_page(word))
}

fn valued(evidence: &Evidence, claim: &Claim, value: bool) -> Finding {
    let is_named = claim.words().next().is_some() || !claim.quotes.is_empty();
    let is_meant = |widget: &&&Widget| match evidence.last_control() {
        _ if is_named => {
            let says_more = !claim.quotes.is_empty() || claim.words().any(|word| mentions(&widget.label, word));
            says_more
                && claim.quotes.iter().all(|quote| contains(&widget.label, quote))
                && bears_out(evidence, widget, claim.words())
        }
        last => last.is_some_and(|last| last.key == widget.key),
    };
    let mut meant: Vec<&Widget> =
        evidence.widgets.iter().filter(|it| it.role.is_interactive()).filter(is_meant).copied().collect();
    let rank = |it: &Widget| (it.role == Role::Button, telling_words(&it.label).len());
    meant.sort_by_key(|it| rank(it));
    let widget = meant.first().filter(|best| meant.get(1).is_none_or(|next| rank(next) > rank(best)))?;
    let (is_on, state) = match widget.role {
        Role::Switch | Role::Radio | Role::Tab => (widget.on, if widget.on { "on" } else { "off" }),
        // A row may show a value of its own, which "enabled" could mean as well.
        _ if !widget.detail.is_empty() || widget.group.is_some() && !widget.disabled => return None,
        _ if !mentions(evidence.trial.expectation, "enabled") && !mentions(evidence.trial.expectation, "disabled") => {
            return None;
        }
        _ => (!widget.disabled, if widget.disabled { "disabled" } else { "enabled" }),
    };
    Some((is_on == value, format!("\"{}\" is {state}", widget.label)))
}

fn emptiness(evidence: &Evidence, claim: &Claim) -> Finding {
    claim.words().all(|word| evidence.names_page(word)).then_some(())?;
    match cues::empty_notice(evidence.screen) {
        Some(notice) => Some((true, format!("{} says \"{}\"", evidence.page, notice.label))),
        None => rows(evidence).map(|_| (false, format!("{} lists items", evidence.page))),
    }
}

/// How many rows of one kind the page has, if it has only one kind.
fn rows(evidence: &Evidence) -> Option<usize> {
    let mut kinds: BTreeMap<(&str, bool), usize> = BTreeMap::new();
    for row in evidence.widgets.iter().filter(|it| it.group.is_some() && it.in_list) {
        *kinds.entry((&row.id, row.detail.is_empty())).or_default() += 1;
    }
    kinds.values().next().copied().filter(|_| kinds.len() == 1)
}

fn quoted(evidence: &Evidence, claim: &Claim) -> Finding {
    let is_of_message = claim.has(Class::Message) || claim.has(Class::Error);
    // What the case typed stays in its field whatever the app makes of it.
    let counts = |it: &&Widget| it.role != Role::Input || claim.has(Class::Field) || it.detail.is_empty();
    let messages = evidence.messages.iter().filter(|_| is_of_message || (claim.place.is_empty() && !claim.denied));
    let shown: Vec<&Widget> = evidence.widgets.iter().copied().filter(counts).chain(messages.copied()).collect();
    // "The playlist" says only what kind of thing is quoted, unless a control has that name.
    let is_kind = |word: &&String| {
        evidence.is_asked(word) && !shown.iter().any(|it| !it.detail.is_empty() && mentions(&it.label, word))
    };
    let rest: Vec<&String> =
        claim.thing.iter().filter(|it| !is_kind(it)).chain(&claim.said).chain(&claim.place).collect();
    let mut reasons = Vec::new();
    for quote in &claim.quotes {
        let holders: Vec<&&Widget> = shown.iter().filter(|it| contains(&text_of(it), quote)).collect();
        let is_offered = |it: &Widget| it.role == Role::Radio && !it.on && claim.words().next().is_some();
        match holders.iter().find(|it| bears_out(evidence, it, rest.iter().copied()) && !is_offered(it)) {
            Some(holder) => reasons.push(format!("{} shows \"{}\"", evidence.page, text_of(holder).trim())),
            None if holders.is_empty() && (claim.quotes.len() == 1 || !claim.denied) => {
                let is_understood = shown.iter().any(|it| bears_out(evidence, it, rest.iter().copied()));
                return absent(evidence, quote).filter(|_| is_understood || rest.is_empty());
            }
            None => return None,
        }
    }
    Some((true, reasons.join(", and ")))
}

fn message(evidence: &Evidence, claim: &Claim) -> Finding {
    let is_error = |it: &Widget| !it.fleeting || Sense::Refusal.within(&it.label);
    let of_its_kind = |it: &&&Widget| is_error(it) == claim.has(Class::Error);
    let has_words = claim.words().next().is_some();
    match evidence.messages.iter().filter(of_its_kind).find(|it| bears_out(evidence, it, claim.words())) {
        Some(message) => Some((true, format!("the app said \"{}\"", message.label))),
        // A toast is in no hierarchy, and an error may be a dialog.
        None if claim.denied && !has_words && !evidence.screen.overlay && claim.has(Class::Error) => {
            Some((false, "the app showed no error".into()))
        }
        None => described(evidence, claim).filter(|_| has_words && !claim.has(Class::Error)),
    }
}

/// One widget says it all.
fn described(evidence: &Evidence, claim: &Claim) -> Finding {
    let own: Vec<&String> = claim.thing.iter().chain(&claim.said).filter(|word| !evidence.names_page(word)).collect();
    // A button that offers a thing does not say that it has been done.
    let states_it = |it: &&&Widget| match it.role {
        Role::Input => claim.has(Class::Field),
        Role::Radio => it.on,
        Role::Text | Role::Message => !Sense::Emptiness.within(&it.label) && !Class::Denial.within(&it.label),
        Role::Switch => claim.said.is_empty(),
        _ => claim.said.iter().all(|word| mentions(&it.detail, word) || contains(&it.label, word)),
    };
    let messages = evidence.messages.iter().filter(|_| claim.place.is_empty() && !claim.denied);
    let is_placed = |it: &Widget| {
        claim.place.iter().all(|word| evidence.names_page(word) || mentions(&it.label, word) && !it.detail.is_empty())
    };
    let mut shown = evidence.widgets.iter().chain(messages).filter(states_it).filter(|_| !own.is_empty());
    let holder = shown.find(|it| own.iter().all(|word| mentions(&text_of(it), word)) && is_placed(it))?;
    Some((true, format!("{} shows \"{}\"", evidence.page, text_of(holder).trim())))
}

fn counted(evidence: &Evidence, claim: &Claim) -> Finding {
    let wanted = claim.thing.iter().chain(&claim.said).find_map(|word| number(word))?;
    let others: Vec<&String> = claim.thing.iter().chain(&claim.said).filter(|word| number(word).is_none()).collect();
    let is_kind = |word: &&String| {
        evidence.is_asked(word) || evidence.names_page(word) || mentions("items results rows entries", word)
    };
    let is_plain =
        others.len() <= 1 && others.iter().all(is_kind) && claim.place.iter().all(|it| evidence.names_page(it));
    let count = rows(evidence).filter(|_| is_plain && evidence.trial.whole)?;
    Some((count == wanted, format!("{} lists {count}", evidence.page)))
}

/// "It", or "the note", is in some list.
fn item(evidence: &Evidence, claim: &Claim) -> Finding {
    let is_meant = claim.thing.iter().all(|word| evidence.is_asked(word)) && claim.thing.len() <= 2;
    let is_placed = claim.place.iter().chain(&claim.said).all(|word| evidence.names_page(word));
    let is_page =
        !claim.has(Class::Pronoun) && claim.place.is_empty() && opened(evidence, claim).is_some_and(|it| it.0);
    let refers = claim.has(Class::Pronoun) || !claim.thing.is_empty();
    (refers && is_meant && is_placed && !is_page && !claim.has(Class::Dialog)).then_some(())?;
    let items = evidence.items();
    let shown = || evidence.widgets.iter().filter(|it| it.role != Role::Input);
    match items.iter().find(|item| shown().any(|it| contains(&text_of(it), item))) {
        Some(item) => Some((true, format!("{} shows \"{item}\"", evidence.page))),
        // With no place named, only a page that showed it or should have can tell.
        None if claim.place.is_empty() && !claim.denied => None,
        None => absent(evidence, items.first()?),
    }
}

fn opened(evidence: &Evidence, claim: &Claim) -> Finding {
    let named: Vec<&String> = claim.words().collect();
    if claim.has(Class::Pronoun) || (named.is_empty() && !claim.has(Class::Dialog)) {
        return None;
    }
    let is_its_kind = evidence.screen.overlay || !claim.has(Class::Dialog);
    // "The list shows downloads" asks for more than the page.
    let asks_for_content =
        claim.has(Class::Showing) && !claim.place.is_empty() || !claim.thing.is_empty() && !claim.place.is_empty();
    if is_its_kind && !asks_for_content && named.iter().all(|word| evidence.names_page(word)) {
        let is_bare = cues::empty_notice(evidence.screen).is_some()
            && !["page", "screen", "open"].iter().any(|it| mentions(evidence.trial.expectation, it));
        return (!is_bare).then(|| (true, format!("{} is open", evidence.page)));
    }
    let is_other = |title: &str| !named.is_empty() && telling_words(title).iter().eq(named.iter().copied());
    let says_open = ["page", "screen", "open"].iter().any(|it| mentions(evidence.trial.expectation, it));
    let other = evidence.knowledge.live_pages().find(|page| says_open && !asks_for_content && is_other(&page.title))?;
    Some((false, format!("{} is open, not {}", evidence.page, other.title)))
}

/// Words that nothing here has may be a paraphrase, unless this page has had a widget with just those words.
fn vanished(evidence: &Evidence, claim: &Claim) -> Finding {
    let knowledge = evidence.knowledge;
    let is_placed = claim.said.is_empty() && claim.place.iter().all(|word| evidence.names_page(word));
    let page = knowledge.page_of(evidence.trial.after[0]).filter(|_| is_placed && !claim.thing.is_empty())?;
    let mut ever = knowledge.states_of(page).iter().flat_map(|state| &knowledge.screen(*state).widgets);
    let is_it = |it: &&Widget| claim.thing.iter().all(|word| mentions(&it.label, word));
    let known = ever.find(is_it).filter(|_| !evidence.widgets.iter().any(is_it))?;
    absent(evidence, &known.label)
}
