//! The slides of a pager, and the stretches of a list that scrolls sideways. Each is known by a text that it brought.

use super::cues;
use crate::model::{Knowledge, Mse, MseValue, StateId, Step, WidgetRef};
use crate::screen::{Kind, Role, Screen, Verb, Widget};

/// A pager may have no end, and a list's later rows are like its first.
const MAX_SLIDES: usize = 7;
const MAX_STRETCHES: usize = 4;
/// A slide is recognised by this many of its first texts.
const LANDMARKS: usize = 3;
const MAX_NAME: usize = 30;

fn content(screen: &Screen, pager: usize) -> &[Widget] {
    &screen.widgets[screen.slide(pager)]
}

/// A pager that takes up most of its page, as an introduction does. The buttons around it change with its slides.
pub fn main_pager(screen: &Screen) -> Option<usize> {
    screen.widgets.iter().position(|it| it.kind == Kind::Pager && it.bounds.height() * 2 > screen.bounds.height())
}

/// The Next under a pager.
pub fn is_next_button(screen: &Screen, widget: &Widget) -> bool {
    !widget.slides && cues::is_confirm(widget) && main_pager(screen).is_some()
}

/// The pager whose slide decides whether this widget is there, or what it does.
pub fn host(screen: &Screen, widget: usize) -> Option<usize> {
    screen.pager_of(widget).or_else(|| main_pager(screen).filter(|pager| *pager != widget))
}

pub fn is_full(knowledge: &Knowledge, mse: &Mse) -> bool {
    mse.values.len() >= if knowledge.widget(mse.at).kind == Kind::Pager { MAX_SLIDES } else { MAX_STRETCHES }
}

/// The furthest value whose text is in view.
pub fn read(knowledge: &Knowledge, mse: &Mse, state: StateId) -> Option<usize> {
    let screen = knowledge.screen(state);
    let shown = content(screen, screen.position(&knowledge.widget(mse.at).key)?);
    let is_shown = |value: &usize| shown.iter().any(|it| mse.values[*value].reading.as_ref() == Some(&it.label));
    (0..mse.values.len()).filter(is_shown).max_by_key(|value| mse.values[*value].position)
}

/// A step that showed another slide.
pub struct Turn {
    pub pager: WidgetRef,
    /// A text that it took out of view, and one that it brought.
    pub gone: WidgetRef,
    pub come: WidgetRef,
    /// 1 for the next slide, and -1 for the one before.
    pub by: i32,
}

impl Turn {
    pub fn of(knowledge: &Knowledge, step: &Step) -> Option<Self> {
        let used = knowledge.target_of(step).filter(|at| knowledge.page_of(at.state) == knowledge.page_of(step.to))?;
        let (before, after, widget) = (knowledge.screen(used.state), knowledge.screen(step.to), knowledge.widget(used));
        let pager = match step.action.verb {
            verb if verb.is_sideways() && widget.kind.is_sideways() => used.widget,
            Verb::Tap if is_next_button(before, widget) => main_pager(before)?,
            _ => return None,
        };
        let now = after.position(&before.widgets[pager].key)?;
        let only_in = |state: StateId, pager: usize, other: &[Widget]| {
            let screen = knowledge.screen(state);
            let is_own = |index: &usize| {
                let own = &screen.widgets[*index];
                own.label_node.is_some() && other.iter().all(|it| it.label != own.label)
            };
            // A button may change its label.
            let is_button = |index: &usize| screen.widgets[*index].role != Role::Text && widget.kind != Kind::Strip;
            screen.slide(pager).filter(is_own).min_by_key(is_button).map(|widget| WidgetRef { state, widget })
        };
        let come = only_in(step.to, now, content(before, pager))?;
        let first = Some(before.slide(pager)).filter(|slide| widget.kind == Kind::Strip && !slide.is_empty());
        let first = first.map(|slide| WidgetRef { state: used.state, widget: slide.start });
        let gone = only_in(used.state, pager, content(after, now)).or(first)?;
        let by = if step.action.verb == Verb::ScrollLeft { -1 } else { 1 };
        Some(Self { pager: WidgetRef { state: used.state, widget: pager }, gone, come, by })
    }

    pub fn value(&self, knowledge: &Knowledge, sign: WidgetRef, position: i32) -> MseValue {
        let label = &knowledge.widget(sign).label;
        MseValue {
            name: label.chars().take(MAX_NAME).collect(),
            seen: true,
            setter: Some(self.pager),
            sign: Some(sign),
            position: Some(position),
            reading: Some(label.clone()),
        }
    }

    /// The MSE with the slide that this turn brought, if that is new and lies beyond the others.
    pub fn extend(&self, knowledge: &Knowledge, mse: &Mse) -> Option<Mse> {
        let from = &mse.values[read(knowledge, mse, self.gone.state)?];
        let mut new = self.value(knowledge, self.come, from.position? + self.by);
        let is_known = mse.values.iter().any(|it| it.position == new.position || it.reading == new.reading);
        let came_round =
            knowledge.widget(mse.at).kind == Kind::Pager && read(knowledge, mse, self.come.state).is_some();
        if is_known || came_round || is_full(knowledge, mse) {
            return None;
        }
        if mse.value(&new.name).is_some() {
            new.name = format!("{} ({})", new.name, mse.values.len() + 1);
        }
        Some(Mse { values: mse.values.iter().cloned().chain([new]).collect(), ..mse.clone() })
    }
}

/// Whether the part of a pager or a sideways list on which a widget was seen is out of view.
pub fn is_turned_away(then: &Screen, widget: usize, now: &Screen) -> bool {
    let Some(old) = host(then, widget) else { return false };
    let Some(new) = now.position(&then.widgets[old].key) else { return false };
    let shown = content(now, new);
    if then.widgets[old].kind == Kind::Pager {
        let texts = then.slide(old).filter(|index| *index != widget).map(|index| &then.widgets[index]);
        let mut landmarks = texts.filter(|it| it.role == Role::Text).take(LANDMARKS).peekable();
        let is_gone = |text: &Widget| shown.iter().all(|it| it.label != text.label);
        // Slides may differ in nothing but its number, which its key leaves out.
        let own = &then.widgets[widget];
        let tells = own.slides && (landmarks.peek().is_none() || now.position(&own.key).is_some());
        return (tells && is_gone(own)) || landmarks.any(is_gone);
    }
    if shown.iter().any(|it| it.key == then.widgets[widget].key) {
        return false;
    }
    // It would have shown between its neighbours, or between the last of them and the end of the list.
    let edges = now.widgets[new].bounds;
    let neighbour = |index: usize| {
        then.slide(old).contains(&index).then(|| shown.iter().find(|it| it.key == then.widgets[index].key))
    };
    match (neighbour(widget - 1), neighbour(widget + 1)) {
        (Some(Some(_)), Some(Some(_))) => false,
        (Some(Some(before)), None) => shown.last() != Some(before) || before.bounds.right >= edges.right,
        (None, Some(Some(after))) => shown.first() != Some(after) || after.bounds.left <= edges.left,
        _ => true,
    }
}
