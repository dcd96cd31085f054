//! Finds the widget that a case's selector names: as it was, or as a new release has relabelled or moved it.

use std::collections::BTreeSet;

use super::phrase::{Phrase, RENUMBERED};
use super::places::{has_own_id, is_same_page, look_alike};
use crate::analysis::judging::wording::{Class, is_same_word, mentions, telling_words};
use crate::analysis::vocabulary::Sense;
use crate::analysis::{Insight, cues, mapping};
use crate::model::{Knowledge, MseKind, Purpose, Selector, StateId, WidgetRef};
use crate::screen::text::words;
use crate::screen::{Role, Screen, Widget};

/// From this score, a widget stands in unless what it does speaks against it.
const SURE: f64 = 0.6;
const PLAIN: f64 = 0.72;
/// A runner-up this close leaves the choice to what each does.
const MARGIN: f64 = 0.08;

/// A widget that may stand in for one that is missing.
#[derive(Clone, Debug)]
pub struct StandIn {
    pub at: WidgetRef,
    pub score: f64,
    pub reason: String,
}

impl StandIn {
    /// It has the label, the id or the summary, and not only some of the words.
    pub fn is_plain(&self) -> bool {
        self.score > PLAIN
    }

    /// Otherwise it counts only if it does what the missing widget did.
    pub fn is_sure(&self) -> bool {
        self.score >= SURE
    }
}

/// Whether the state is of the selector's page. That of an item which only the case names may be any.
pub fn is_at_home(knowledge: &Knowledge, selector: &Selector, state: StateId) -> bool {
    selector.at.map_or(knowledge.page_of(state).is_some(), |at| is_same_page(knowledge, at.state, state))
}

/// The widget as it was mapped.
pub fn same(knowledge: &Knowledge, selector: &Selector, state: StateId) -> Option<usize> {
    let screen = knowledge.screen(state);
    let Some(at) = selector.at else { return named(selector, screen) };
    let (then, seen) = (knowledge.screen(at.state), knowledge.widget(at));
    let is_twin = |it: &Widget| it.role == seen.role && it.label == selector.label;
    let had_twins = then.widgets.iter().filter(|it| is_twin(it)).count() > 1;
    let twins = screen.widgets.iter().enumerate().filter(|(_, it)| is_twin(it));
    let in_its_row = twins.filter(|(_, it)| !had_twins || it.context == seen.context);
    let best = in_its_row.min_by_key(|(_, it)| (it.context != seen.context, it.key != seen.key, it.id != seen.id));
    // A key outlasts a count in a label and the text in a field, but among rows a number is a name.
    let by_key = || screen.position(&seen.key).filter(|_| seen.group.is_none() || seen.role != Role::Button);
    best.map(|(index, _)| index).or_else(|| by_key().filter(|_| !had_twins && is_at_home(knowledge, selector, state)))
}

fn named(selector: &Selector, screen: &Screen) -> Option<usize> {
    let wanted = words(&selector.label);
    let fits = |it: &Widget| it.role.is_interactive() && (it.role == Role::Input) == (selector.role == Role::Input);
    let holds = |own: &[String]| !wanted.is_empty() && own.windows(wanted.len()).any(|run| run == wanted);
    let usable = screen.widgets.iter().enumerate().filter(|(_, it)| fits(it) && !it.fleeting);
    let found = usable.filter(|(_, it)| words(&it.label) == wanted || (it.in_list && holds(&words(&it.label))));
    let rank = |it: &Widget| (words(&it.label) != wanted, it.context != selector.context, it.role != selector.role);
    found.min_by_key(|(_, it)| rank(it)).map(|(index, _)| index)
}

/// The rows that are of a kind with the selector's.
pub fn like_rows(knowledge: &Knowledge, selector: &Selector, state: StateId) -> Vec<usize> {
    let widgets = &knowledge.screen(state).widgets;
    let is_like = |row: &Widget| match selector.at {
        Some(at) => {
            let seen = knowledge.widget(at);
            let is_other_kind = |old: &Widget| old.group != seen.group || seen.group.is_none();
            let beside = knowledge.screen(at.state).widget(&row.key).filter(|old| old.key != seen.key);
            (row.role, &row.id, row.in_list) == (seen.role, &seen.id, seen.in_list)
                && (row.detail.is_empty(), row.in_bar) == (seen.detail.is_empty(), seen.in_bar)
                && !beside.is_some_and(is_other_kind)
        }
        None => row.role == Role::Button && row.in_list && row.group.is_some(),
    };
    (0..widgets.len()).filter(|index| is_like(&widgets[*index]) && !cues::is_way_back(&widgets[*index])).collect()
}

/// The other face of a button that flips: "Subscribed" for "Subscribe".
pub fn flipped(knowledge: &Knowledge, insight: &Insight, selector: &Selector, state: StateId) -> Option<usize> {
    let at = selector.at?;
    let (page, seen) = (knowledge.page_of(at.state)?, knowledge.widget(at));
    let mses = insight.controls.set_by(page, &seen.key).iter().map(|mse| &knowledge.mses[*mse]);
    let setters = mses.filter(|mse| mse.kind == MseKind::Button).flat_map(|mse| &mse.values).filter_map(|it| it.setter);
    let others = setters.map(|setter| knowledge.widget(setter)).filter(|other| other.key != seen.key);
    let mut faces = others.filter(|other| knowledge.screen(at.state).position(&other.key).is_none());
    faces.find_map(|face| knowledge.screen(state).position(&face.key))
}

/// A widget that is missing, with what its release showed besides. What was there beside it cannot be it.
pub struct Missing<'k> {
    knowledge: &'k Knowledge,
    label: &'k str,
    at: WidgetRef,
    release: Vec<StateId>,
}

impl<'k> Missing<'k> {
    pub fn new(knowledge: &'k Knowledge, at: WidgetRef) -> Self {
        let release_of = |state: StateId| knowledge.release_starts.partition_point(|start| *start <= state);
        let explored = knowledge.steps.iter().filter(|step| step.purpose != Purpose::Case).map(|step| step.to);
        let states: BTreeSet<StateId> = explored.chain([at.state]).collect();
        let release = states.into_iter().filter(|state| release_of(*state) == release_of(at.state)).collect();
        Self { knowledge, label: knowledge.label(at), at, release }
    }

    fn stood_on(&self, widget: &Widget, is_page: impl Fn(StateId) -> bool) -> bool {
        let is_it = |old: &Widget| old.role == widget.role && (old.label == widget.label || old.key == widget.key);
        let mut states = self.release.iter().filter(|state| self.knowledge.screen(**state).widgets.iter().any(is_it));
        states.any(|state| is_page(*state))
    }

    /// What it may have become among these screens of its own page, the likeliest first.
    pub fn relabelled(&self, states: &[StateId]) -> Vec<StandIn> {
        let knowledge = self.knowledge;
        let (page, seen) = (knowledge.page_of(self.at.state), knowledge.widget(self.at));
        let mut keys = BTreeSet::new();
        let mut found: Vec<StandIn> = Vec::new();
        for at in states.iter().flat_map(|state| self.compatible(*state)) {
            let widget = knowledge.widget(at);
            let is_recast = widget.label == self.label && widget.role != seen.role;
            if keys.insert(&widget.key) && (is_recast || !self.stood_on(widget, |old| knowledge.page_of(old) == page)) {
                found.extend(self.weigh(at, &mapping::rank(self.label, knowledge.screen(at.state))));
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let is_tie = found.get(1).is_some_and(|second| found[0].score - second.score < MARGIN);
        found.iter_mut().skip(usize::from(!is_tie)).for_each(|it| it.score = it.score.min(SURE / 2.0));
        found
    }

    /// The widget itself, on another page.
    pub fn moved(&self, state: StateId) -> Option<StandIn> {
        let knowledge = self.knowledge;
        let is_here = |old: StateId| {
            knowledge.page_of(old) == knowledge.page_of(state)
                || look_alike(knowledge.screen(old), knowledge.screen(state))
        };
        // Any dialog has an OK.
        let seen = knowledge.widget(self.at);
        let is_common = seen.id == "button1" || Sense::Confirm.is_all(self.label);
        let ranked = mapping::rank(self.label, knowledge.screen(state));
        let weighed = self.compatible(state).filter_map(|at| self.weigh(at, &ranked)).filter(StandIn::is_sure);
        let fresh = weighed.filter(|it| !is_common && !self.stood_on(knowledge.widget(it.at), is_here));
        let mut best = fresh.max_by(|a, b| a.score.total_cmp(&b.score))?;
        // Away from its page, shared words are enough only for a switch that has them all.
        let has_all = telling_words(self.label).iter().all(|word| mentions(&knowledge.widget(best.at).label, word));
        if !(best.is_plain() || (seen.role == Role::Switch && has_all)) {
            best.score = SURE / 2.0;
        }
        Some(StandIn {
            reason: format!("it has moved to {}, and {}", knowledge.place_name(state), best.reason),
            ..best
        })
    }

    fn compatible(&self, state: StateId) -> impl Iterator<Item = WidgetRef> {
        let kind = |role| if role == Role::Tab { Role::Button } else { role };
        let wanted = kind(self.knowledge.widget(self.at).role);
        let widgets = self.knowledge.screen(state).widgets.iter().enumerate();
        let usable = widgets.filter(move |(_, it)| kind(it.role) == wanted && !it.fleeting && !it.up);
        usable.map(move |(widget, _)| WidgetRef { state, widget })
    }

    /// None if the words rule it out. `ranked` says how far each widget of its screen means the same.
    fn weigh(&self, at: WidgetRef, ranked: &[(usize, f64)]) -> Option<StandIn> {
        let meaning = ranked.iter().find(|(widget, _)| *widget == at.widget).map_or(0.0, |(_, score)| *score);
        let knowledge = self.knowledge;
        let (seen, widget) = (knowledge.widget(self.at), knowledge.widget(at));
        let (old, new) = (telling_words(self.label), telling_words(&widget.label));
        let digits = |text: &str| text.replace(|c: char| !c.is_numeric(), "");
        let is_renumbered = [self.label, &widget.label].iter().all(|it| !digits(it).is_empty())
            && digits(self.label) != digits(&widget.label);
        if is_renumbered
            || is_opposite(self.label, &widget.label)
            || cues::is_way_back(seen) != cues::is_way_back(widget)
        {
            return None;
        }
        let shared = old.iter().filter(|word| new.iter().any(|it| is_same_word(word, it))).count();
        let share = (2 * shared) as f64 / (old.len() + new.len()).max(1) as f64;
        let is_one_of_a_kind = has_own_id(knowledge.screen(self.at.state), seen)
            && has_own_id(knowledge.screen(at.state), widget)
            && self.is_rare_id();
        let likeness = Phrase::new(self.label).likeness(&Phrase::new(&widget.label));
        let has_words = |text: &str| telling_words(text).len() >= 2;
        let is_level = (seen.bounds.centre().y - widget.bounds.centre().y).abs() * 2 < seen.bounds.height();
        let (score, reason) = match () {
            () if likeness > RENUMBERED => (1.0, "it has the same label"),
            () if is_one_of_a_kind && seen.id == widget.id => (0.9, "it has the same id"),
            () if has_words(&seen.detail) && seen.detail == widget.detail => (0.8, "it has the same summary"),
            () if likeness > 0.0 => (0.75, "its label is nearly the same"),
            () if share >= 0.4 => (SURE + share / 10.0, "its label has words of the old one"),
            () if meaning >= 0.5 => (SURE + meaning / 10.0, "its label means the same"),
            () => ((share + meaning) / 4.0 + if is_level { 0.1 } else { 0.0 }, "it is new"),
        };
        Some(StandIn { at, score, reason: reason.into() })
    }

    /// An id that the rows of other pages share names a layout, and no one widget.
    fn is_rare_id(&self) -> bool {
        let id = &self.knowledge.widget(self.at).id;
        let mut screens = self.release.iter().map(|state| self.knowledge.screen(*state));
        screens.all(|screen| screen.widgets.iter().filter(|it| it.id == *id).count() <= 1)
    }
}

/// "Unmute" for "Mute", or "Hide tips" for "Show tips".
fn is_opposite(old: &str, new: &str) -> bool {
    let (old, new) = (words(old), words(new));
    let denies = |words: &[String]| words.iter().any(|word| Class::Denial.has(word) || Class::Undoing.has(word));
    let undoes = |a: &[String], b: &[String]| {
        let bare = a.iter().filter_map(|word| ["un", "dis", "de"].iter().find_map(|it| word.strip_prefix(it)));
        bare.into_iter().any(|bare| b.iter().any(|word| word == bare))
    };
    denies(&old) != denies(&new) || undoes(&old, &new) || undoes(&new, &old)
}

#[cfg(test)]
mod tests {
    use super::is_opposite;

    #[test]
    fn a_label_that_undoes_another_never_stands_in_for_it() {
        assert!(is_opposite("Mute", "Unmute") && is_opposite("Show tips", "Hide tips"));
        assert!(!is_opposite("Show tips", "Tips") && !is_opposite("Delete", "Remove"));
    }
}
