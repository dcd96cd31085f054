//! Spots mutable state elements in what a step did and showed.

use super::controls::{self, Controls, has_rows, is_one_way};
use super::pagers::Turn;
use super::trail::{Mark, Place, Trail};
use super::vocabulary::Sense;
use super::{choices, cues, sliders};
use crate::model::{Knowledge, Move, Mse, MseId, MseKind, MseValue, StateId, Step, WidgetRef};
use crate::screen::selector::Diff;
use crate::screen::{Kind, Role, Screen, Verb, Widget};

/// More ticks than this on one page are a list of items to pick from, not settings.
const MAX_PER_PAGE: usize = 48;
/// Values are kept as bits of a word.
pub const MAX_VALUES: usize = 32;

pub struct Detector<'a> {
    pub knowledge: &'a Knowledge,
    pub trail: &'a Trail,
    pub controls: &'a Controls,
}

fn value(name: &str, seen: bool, setter: Option<WidgetRef>) -> MseValue {
    MseValue { name: name.to_owned(), seen, setter, ..MseValue::default() }
}

impl Detector<'_> {
    /// One new or changed MSE. Record it and ask again, until there is none.
    pub fn next(&self, step: &Step) -> Option<Mse> {
        let mark = self.trail.mark(step.id);
        let on_sight = |state: StateId, place: Option<Place>, opener| {
            let place = place.filter(|place| self.controls.on_page(place.page).len() < MAX_PER_PAGE)?;
            let choice = || self.radio(state, place, opener).or_else(|| self.picker(state, place, opener));
            self.switch(state, place).or_else(choice).or_else(|| self.slider(state, place))
        };
        let opener = Some(step).filter(|_| mark.from != mark.to && !mark.returned);
        step.from
            .and_then(|from| on_sight(from, mark.from, None))
            .or_else(|| on_sight(step.to, mark.to, opener))
            .or_else(|| self.dragged(step, mark.from?))
            .or_else(|| self.turned(step, mark.from?))
            .or_else(|| self.used(step, mark))
            .or_else(|| self.flipped(step, mark.to?))
            .or_else(|| self.container(step, mark.to?))
    }

    fn create(&self, kind: MseKind, label: &str, at: WidgetRef, values: Vec<MseValue>) -> Mse {
        let label = if label.is_empty() { format!("unlabelled {kind}") } else { label.to_owned() };
        Mse { id: self.knowledge.mses.next_id(), kind, label, at, values, trigger: Vec::new() }
    }

    fn two_way(&self, at: WidgetRef) -> Mse {
        let widget = self.knowledge.widget(at);
        let [now, other] = if widget.on { ["on", "off"] } else { ["off", "on"] };
        self.create(MseKind::Switch, &widget.label, at, vec![value(now, true, Some(at)), value(other, false, Some(at))])
    }

    fn switch(&self, state: StateId, place: Place) -> Option<Mse> {
        let is_new = |widget: &Widget| {
            widget.role == Role::Switch
                && widget.kind.is_plain()
                && !self.is_further_item(state, widget)
                && self.controls.set_by(place.page, &widget.key).is_empty()
        };
        // A row cut by the edge of its list shows the switch without the label.
        let is_whole = |widget: &Widget| !widget.in_list || widget.label_node.is_some() || self.trail.at_top(state);
        let widget =
            self.knowledge.screen(state).widgets.iter().position(|widget| is_new(widget) && is_whole(widget))?;
        Some(self.two_way(WidgetRef { state, widget }))
    }

    fn radio(&self, state: StateId, place: Place, opener: Option<&Step>) -> Option<Mse> {
        let screen = self.knowledge.screen(state);
        let owner = |option: &Widget| self.controls.set_by(place.page, &option.key).first().copied();
        let options = || {
            screen
                .widgets
                .iter()
                .enumerate()
                .filter(|(_, it)| it.role == Role::Radio && it.kind.is_plain() && it.label_node.is_some())
        };
        options().filter(|(_, option)| owner(option).is_none()).find_map(|(index, option)| {
            let siblings = || options().filter(|(_, other)| other.group == option.group);
            let as_value =
                |(widget, option): (usize, &Widget)| value(&option.label, option.on, Some(WidgetRef { state, widget }));
            if let Some(known) = siblings().find_map(|(_, other)| owner(other)) {
                let mut mse = self.knowledge.mses[known].clone();
                mse.values.push(as_value((index, option)));
                return Some(mse).filter(|mse| mse.values.len() <= MAX_VALUES);
            }
            let mut values: Vec<MseValue> = siblings().take(MAX_VALUES - 1).map(as_value).collect();
            values.sort_by_key(|value| !value.seen);
            if !values[0].seen {
                values.insert(0, value("none", true, None));
            }
            let is_dropdown = |row: &WidgetRef| self.knowledge.widget(*row).kind == Kind::Dropdown;
            let row = self.opening(screen, opener).filter(|row| {
                is_dropdown(row)
                    || (!self.knowledge.screen(row.state).overlay && self.knowledge.widget(*row).role == Role::Button)
            });
            let kind = if row.as_ref().is_some_and(is_dropdown) { MseKind::Dropdown } else { MseKind::Radio };
            let names = [row.map_or("", |row| &self.knowledge.widget(row).label), &option.context, &screen.title];
            let label =
                names.into_iter().find(|name| !name.is_empty()).unwrap_or(self.knowledge.found_title(place.page));
            Some(self.create(kind, label, row.unwrap_or(WidgetRef { state, widget: index }), values))
        })
    }

    /// Among panes, the first of several like items stands for them all. No plan could be sure to find the third again.
    fn is_further_item(&self, state: StateId, widget: &Widget) -> bool {
        widget.key.contains('~') && self.trail.panes.has(self.knowledge, state)
    }

    /// The widget of the app that opened this dialog.
    fn opening(&self, screen: &Screen, opener: Option<&Step>) -> Option<WidgetRef> {
        let row = self.knowledge.target_of(opener?)?;
        Some(row).filter(|_| screen.overlay && self.knowledge.page_of(row.state).is_some())
    }

    fn picker(&self, state: StateId, place: Place, opener: Option<&Step>) -> Option<Mse> {
        let (knowledge, screen) = (self.knowledge, self.knowledge.screen(state));
        let cells: Vec<usize> = (0..screen.widgets.len()).filter(|it| screen.widgets[*it].kind == Kind::Dial).collect();
        let is_its_own = |id: &MseId| {
            let mut setters = knowledge.mses[*id].values.iter().filter_map(|value| value.setter);
            knowledge.mses[*id].kind == MseKind::Picker && setters.any(|at| knowledge.page_at(at.state) == place.page)
        };
        if cells.len() < 2 || self.controls.on_page(place.page).iter().any(is_its_own) {
            return None;
        }
        let chosen = cells.iter().position(|cell| screen.widgets[*cell].on);
        let as_value = |(index, widget): (usize, &usize)| {
            let cell = &screen.widgets[*widget];
            // A bare number does not say whether it is a day or an hour, and its key does.
            let name = cell.key.rsplit(':').next().filter(|_| cell.label.parse::<u32>().is_ok()).unwrap_or(&cell.label);
            let position = Some(index as i32 - chosen.unwrap_or(0) as i32);
            MseValue { position, ..value(name, cell.on, Some(WidgetRef { state, widget: *widget })) }
        };
        let mut values: Vec<MseValue> = cells.iter().enumerate().map(as_value).collect();
        values.sort_by_key(|value| !value.seen);
        if chosen.is_none() {
            values.insert(0, value("none", true, None));
        }
        let row = self.opening(screen, opener);
        let label = row.map(|row| choices::name_of(knowledge.widget(row)));
        let context = Some(&screen.widgets[cells[0]].context).filter(|it| !it.is_empty() && !screen.overlay);
        let label = label.as_ref().or(context).map_or(knowledge.found_title(place.page), String::as_str);
        Some(self.create(MseKind::Picker, label, row.unwrap_or(WidgetRef { state, widget: cells[0] }), values))
    }

    fn slider(&self, state: StateId, place: Place) -> Option<Mse> {
        let widgets = &self.knowledge.screen(state).widgets;
        let first_row = widgets.iter().position(|widget| widget.in_list);
        // The edge of a list may have taken its caption.
        let is_whole =
            |index: usize| widgets[index].label_node.is_some() || first_row != Some(index) || self.trail.at_top(state);
        let is_new = |it: &Widget| it.role == Role::Slider && self.controls.set_by(place.page, &it.key).is_empty();
        let widget = (0..widgets.len()).find(|index| is_new(&widgets[*index]) && is_whole(*index))?;
        let at = WidgetRef { state, widget };
        Some(self.create(MseKind::Slider, &widgets[widget].label, at, vec![sliders::as_found(at, &widgets[widget])]))
    }

    fn dragged(&self, step: &Step, place: Place) -> Option<Mse> {
        let key = &self.knowledge.widget(self.knowledge.target_of(step)?).key;
        let mse =
            self.controls.find(self.knowledge, self.trail, place, key).filter(|mse| mse.kind == MseKind::Slider)?;
        sliders::after_drag(mse, step, self.knowledge.screen(step.to).widget(key))
    }

    fn turned(&self, step: &Step, place: Place) -> Option<Mse> {
        let (knowledge, turn) = (self.knowledge, Turn::of(self.knowledge, step)?);
        let (screen, pager) = (knowledge.screen(turn.pager.state), knowledge.widget(turn.pager));
        if let Some(known) = self.controls.set_by(place.page, &pager.key).first() {
            return turn.extend(knowledge, &knowledge.mses[*known]);
        }
        let above = screen.widgets[..turn.pager.widget].last().filter(|it| it.role == Role::Text && !it.slides);
        let label = above.map_or(knowledge.found_title(place.page), |heading| &heading.label);
        // A swipe back from the slide that an earlier swipe brought shows the one that it was found on.
        let mut earlier =
            knowledge.graph[place.page].edges.get(&Move::new(Verb::ScrollRight, &pager.key)).into_iter().flatten();
        let comes_back = turn.by < 0 && earlier.any(|it| knowledge.steps[*it].from != Some(knowledge.steps[*it].to));
        let (first, second, by) = if comes_back { (turn.come, turn.gone, 1) } else { (turn.gone, turn.come, turn.by) };
        let values = vec![turn.value(knowledge, first, 0), turn.value(knowledge, second, by)];
        Some(Mse { trigger: vec![step.id], ..self.create(MseKind::Pager, label, turn.pager, values) })
    }

    /// What the step's own widget turns out to be.
    fn used(&self, step: &Step, mark: Mark) -> Option<Mse> {
        let (at, place) = (self.knowledge.target_of(step)?, mark.from?);
        let widget = self.knowledge.widget(at);
        // The Next of a pager, and the arrows of a calendar, are parts of those.
        if !widget.kind.is_plain() || Turn::of(self.knowledge, step).is_some() {
            return None;
        }
        if self.is_further_item(at.state, widget) {
            return None;
        }
        let key = controls::key_of(step.action.verb, widget);
        if step.crash.is_some() || self.controls.find(self.knowledge, self.trail, place, &key).is_some() {
            return None;
        }
        let mut mse = match (step.action.verb, widget.role) {
            (Verb::Tap, Role::Switch) => self.two_way(at),
            (Verb::Input, Role::Input) => {
                let first = self.knowledge.graph[place.page].candidates.get(&widget.key)?.first;
                let first = if self.trail.place_of(first.state) == Some(place) { first } else { at };
                let values = vec![value("empty", true, Some(at)), value("filled", false, Some(at))];
                self.create(MseKind::Input, self.knowledge.label(at), first, values)
            }
            (Verb::Enter, Role::Input) if is_taken_in(self.knowledge, widget, step) => {
                let values = vec![value("unsent", true, None), value("submitted", false, Some(at))];
                self.create(MseKind::Form, self.knowledge.label(at), at, values)
            }
            (Verb::Tap, Role::Button) if !widget.fleeting && !widget.disabled => self.pressed(step, mark, at)?,
            _ => return None,
        };
        mse.trigger = vec![step.id];
        Some(mse)
    }

    fn pressed(&self, step: &Step, mark: Mark, at: WidgetRef) -> Option<Mse> {
        let knowledge = self.knowledge;
        let (before, after) = (knowledge.screen(at.state), knowledge.screen(step.to));
        let widget = knowledge.widget(at);
        let stayed = mark.from == mark.to;
        let in_panes = self.trail.panes.has(knowledge, at.state);
        // A page of panes stays open for long, and most of its buttons have nothing to do with its fields.
        let follows_typing = || knowledge.before(step.id).is_some_and(|last| last.action.verb == Verb::Input);
        let is_sign = !widget.label.contains(char::is_alphanumeric);
        let may_submit = !in_panes || cues::is_confirm(widget) || (is_sign && follows_typing());
        let mark = Mark { filled: mark.filled && may_submit, ..mark };
        if in_panes && stayed && !mark.filled && only_rearranges(before, widget, after) {
            return None;
        }
        if cues::is_way_back(widget) || cues::takes_away(before, widget) || cues::refusal(after).is_some() {
            return None;
        }
        // The OK of a dialog of choices belongs to them.
        let has_choices =
            before.widgets.iter().any(|other| matches!(other.role, Role::Radio | Role::Switch | Role::Slider));
        if before.overlay && has_choices && !mark.filled && cues::is_confirm(widget) {
            return None;
        }
        let ends_here = mark.to.is_some() && (stayed || mark.returned);
        let one_way = |kind, label: &str, names: [&str; 2]| {
            self.create(kind, label, at, vec![value(names[0], true, None), value(names[1], false, Some(at))])
        };
        if let Some(revealed) = revealed(before, at.widget, after).filter(|_| stayed && !mark.filled) {
            let mut values = vec![value("collapsed", true, Some(at)), value("expanded", false, Some(at))];
            values[1].sign = Some(WidgetRef { state: step.to, widget: revealed });
            return Some(self.create(MseKind::Expandable, &widget.label, at, values));
        }
        if mark.filled
            && mark.to.is_some()
            && (cues::is_confirm(widget) || (ends_here && widget.group.is_none() && step.to != at.state))
        {
            return Some(one_way(MseKind::Form, &widget.label, ["unsent", "submitted"]));
        }
        let did_something = step.to != at.state || !step.methods.is_empty();
        let opens_page = mark.to.is_some_and(|to| !knowledge.pages[to.page].overlay) && !after.has(Role::Input);
        let commits = opens_page
            && after.title != widget.label
            && (widget.group.is_none() || before.overlay)
            && Sense::Commit.leads(&widget.label);
        if !((ends_here && did_something) || commits) {
            return None;
        }
        // A bare OK is known by what asked the question.
        let opener = mark.opener.and_then(|opener| knowledge.target_of(&knowledge.steps[opener]));
        let asker = opener.filter(|_| before.overlay && Sense::Confirm.is_all(&widget.label));
        Some(one_way(MseKind::Button, &knowledge.widget(asker.unwrap_or(at)).label, ["off", "on"]))
    }

    /// A pressed button in whose place there now stands another: Subscribe became Unsubscribe.
    fn flipped(&self, step: &Step, place: Place) -> Option<Mse> {
        let knowledge = self.knowledge;
        let now = knowledge.screen(step.to);
        let pressed = self.controls.on_page(place.page).iter().map(|id| &knowledge.mses[*id]);
        pressed.filter(|mse| mse.kind == MseKind::Button && is_one_way(mse)).find_map(|mse| {
            let then = knowledge.screen(mse.at.state);
            let old = knowledge.widget(mse.at);
            let same_spot =
                |new: &Widget| new.bounds.contains(old.bounds.centre()) || (old.group.is_none() && !old.id.is_empty());
            let index = now.widgets.iter().position(|new| {
                let is_new = then.position(&new.key).is_none() && self.controls.set_by(place.page, &new.key).is_empty();
                new.role == Role::Button && new.id == old.id && new.context == old.context && same_spot(new) && is_new
            })?;
            let count = |screen: &Screen| screen.widgets.iter().filter(|it| it.label == old.label).count();
            let others_stay =
                then.widgets.iter().filter(|it| it.role == Role::Button && now.position(&it.key).is_none()).count()
                    <= 2;
            if count(now) >= count(then) || !others_stay || !controls::is_about(knowledge, self.trail, mse, place) {
                return None;
            }
            let other = WidgetRef { state: step.to, widget: index };
            let mut mse = mse.clone();
            (mse.values[0].sign, mse.values[1].sign) = (Some(mse.at), Some(other));
            mse.values[0].setter = Some(other);
            Some(mse)
        })
    }

    /// A list that has been seen both with rows and with none.
    fn container(&self, step: &Step, place: Place) -> Option<Mse> {
        let knowledge = self.knowledge;
        let known = self.controls.on_page(place.page).iter().any(|id| knowledge.mses[*id].kind == MseKind::Container);
        if known
            || knowledge.pages[place.page].overlay
            || !self.trail.at_top(step.to) && self.trail.mark(step.id).from == Some(place)
        {
            return None;
        }
        let first = knowledge.graph[place.page]
            .states
            .iter()
            .copied()
            .find(|state| self.trail.place_of(*state) == Some(place))?;
        let (full, row) = [(step.to, first), (first, step.to)].into_iter().find_map(|(full, empty)| {
            let bare = knowledge.screen(empty);
            let is_bare = cues::empty_notice(bare).is_some() || !bare.widgets.iter().any(|widget| widget.in_list);
            let is_row = |row: &Widget| {
                row.in_list && row.role == Role::Button && row.group.is_some() && !has_rows(bare, row.group)
            };
            Some((full, knowledge.screen(full).widgets.iter().position(is_row).filter(|_| is_bare && !bare.busy)?))
        })?;
        let row = WidgetRef { state: full, widget: row };
        let filler = self.filler(step, row).filter(|_| full == step.to);
        let mut values = vec![
            value("empty", true, None),
            value("populated", true, filler.and_then(|step| knowledge.target_of(step))),
        ];
        values[1].sign = Some(row);
        if full == first {
            values.reverse();
        }
        let mut mse = self.create(MseKind::Container, knowledge.found_title(place.page), row, values);
        mse.trigger.extend(filler.map(|step| step.id));
        Some(mse)
    }

    /// The press that put this row in its list: the one just made, or the last on a page that names the row.
    fn filler<'s>(&'s self, step: &'s Step, row: WidgetRef) -> Option<&'s Step> {
        let knowledge = self.knowledge;
        let label = &knowledge.widget(row).label;
        knowledge.back_from(step.id).take(500).find(|earlier| {
            let Some((page, action)) = knowledge.move_of(earlier) else { return false };
            let key = knowledge.target_of(earlier).map(|at| controls::key_of(action.verb, knowledge.widget(at)));
            let mut owners = self.controls.set_by(page, &key.unwrap_or_default()).iter();
            let names_row =
                |from| knowledge.screen(from).widgets.iter().any(|it| it.label == *label || it.detail == *label);
            owners.any(|id| matches!(knowledge.mses[*id].kind, MseKind::Button | MseKind::Form))
                && (earlier.id == step.id || earlier.from.is_some_and(names_row))
        })
    }
}

/// Whether a press among panes did no more than open or close a menu, a card or an editor.
fn only_rearranges(before: &Screen, pressed: &Widget, after: &Screen) -> bool {
    let diff = Diff::between(before, after);
    let new_controls = diff.added.iter().filter(|added| after.widgets[**added].role.is_interactive()).count();
    let flips = after.position(&pressed.key).is_none() && new_controls == 1;
    let changes_text =
        new_controls == 0 && !(diff.added.is_empty() && diff.changed.is_empty()) && diff.removed.len() <= 2;
    // In a crowd, some text changes after most presses, and one control often takes the place of another.
    let shows_value = if before.is_crowded() { flips && diff.removed.len() == 1 } else { flips || changes_text };
    !(shows_value || Sense::Commit.leads(&pressed.label))
}

/// Whether Enter took the text out of its field, as when it adds an item. A search keeps its text, or leads elsewhere.
fn is_taken_in(knowledge: &Knowledge, field: &Widget, step: &Step) -> bool {
    let after = knowledge.screen(step.to);

    // An editor that opens on an item is gone after Enter, and so is the way back to that item.
    let is_in_place = step.from.is_some_and(|from| knowledge.page_of(from) == knowledge.page_of(step.to));
    let is_emptied = after.widget(&field.key).map_or(!is_in_place, |now| now.detail.is_empty());
    !field.detail.is_empty() && is_emptied && !cues::is_search(field) && cues::refusal(after).is_none()
}

/// The first widget that a header unfolded beneath itself.
fn revealed(before: &Screen, header: usize, after: &Screen) -> Option<usize> {
    let old = &before.widgets[header];
    let at = after
        .position(&old.key)
        .or_else(|| after.widgets.get(header).filter(|new| new.id == old.id).map(|_| header))?;
    let new = &after.widgets[at];
    let says_so = [old, new].iter().any(|it| Sense::Expand.within(&format!("{} {} {}", it.label, it.detail, it.id)));
    let diff = Diff::between(before, after);
    let first = diff.added.iter().copied().find(|added| *added > at && !after.widgets[*added].fleeting)?;
    let unfolds = first == at + 1 && new.key == old.key && diff.removed.iter().all(|gone| *gone > header + 1);
    let is_header = old.bounds.width() * 4 > before.bounds.width() * 3 && !Sense::Commit.leads(&old.label);
    (says_so || (unfolds && is_header && !after.has(Role::Message))).then_some(first)
}
