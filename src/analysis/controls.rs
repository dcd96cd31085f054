//! Finds the MSE that a widget belongs to, and reads its value off a screen.

use std::collections::HashMap;

use super::panes::is_same_control;
use super::trail::{Place, Trail};
use super::{pagers, sliders};
use crate::model::{Knowledge, Mse, MseId, MseKind, PageId, StateId, WidgetRef};
use crate::screen::{Kind, Role, Screen, Verb, Widget};

/// An index of MSEs by their widgets.
#[derive(Default)]
pub struct Controls {
    by_widget: HashMap<PageId, HashMap<String, Vec<MseId>>>,
    by_page: HashMap<PageId, Vec<MseId>>,
    /// The setters that other pages may show too, by key.
    in_panes: HashMap<String, Vec<(MseId, WidgetRef)>>,
}

impl Controls {
    pub fn add(&mut self, knowledge: &Knowledge, mse: &Mse) {
        let listed = |ids: &mut Vec<MseId>| ids.extend((!ids.contains(&mse.id)).then_some(mse.id));
        listed(self.by_page.entry(knowledge.page_at(mse.at.state)).or_default());
        // A container's setter is another MSE's widget.
        for setter in mse.values.iter().filter_map(|value| value.setter).filter(|_| mse.kind != MseKind::Container) {
            let page = knowledge.page_at(setter.state);
            listed(self.by_page.entry(page).or_default());
            let key = key_of(verb_of(knowledge, mse, setter), knowledge.widget(setter));
            listed(self.by_widget.entry(page).or_default().entry(key.clone()).or_default());
            if can_be_shared(knowledge, mse, setter) {
                let setters = self.in_panes.entry(key).or_default();
                setters.extend((!setters.contains(&(mse.id, setter))).then_some((mse.id, setter)));
            }
        }
    }

    /// A sidebar's controls are the same MSEs on every page that it stands beside.
    pub fn share(&mut self, knowledge: &Knowledge, trail: &Trail, state: StateId) {
        let screen = knowledge.screen(state);
        let Some(page) = knowledge.page_of(state).filter(|_| trail.panes.has(knowledge, state)) else { return };
        for widget in &screen.widgets {
            for key in [Verb::Tap, Verb::Enter].map(|verb| key_of(verb, widget)) {
                let is_it = |(_, setter): &&(MseId, WidgetRef)| {
                    is_same_control(knowledge.widget(*setter), widget) && trail.panes.has(knowledge, setter.state)
                };
                let found = self.in_panes.get(&key).and_then(|setters| setters.iter().find(is_it));
                if let Some(&(mse, _)) = found.filter(|_| self.set_by(page, &key).is_empty()) {
                    self.by_widget.entry(page).or_default().insert(key, vec![mse]);
                    let listed = self.by_page.entry(page).or_default();
                    listed.extend((!listed.contains(&mse)).then_some(mse));
                }
            }
        }
    }

    /// The MSEs that can be read on a page.
    pub fn on_page(&self, page: PageId) -> &[MseId] {
        self.by_page.get(&page).map_or(&[], Vec::as_slice)
    }

    /// The MSEs that this widget sets, for any item.
    pub fn set_by(&self, page: PageId, key: &str) -> &[MseId] {
        self.by_widget.get(&page).and_then(|widgets| widgets.get(key)).map_or(&[], Vec::as_slice)
    }

    /// The MSE that this widget sets here. What shows its value has one for each item.
    pub fn find<'k>(&self, knowledge: &'k Knowledge, trail: &Trail, place: Place, key: &str) -> Option<&'k Mse> {
        let mut mses = self.set_by(place.page, key).iter().map(|id| &knowledge.mses[*id]);
        mses.clone().find(|mse| is_about(knowledge, trail, mse, place)).or_else(|| mses.find(|mse| is_one_way(mse)))
    }
}

/// A field is one MSE as it is typed into, and another as Enter submits it.
pub fn key_of(verb: Verb, widget: &Widget) -> String {
    if verb == Verb::Enter { format!("enter {}", widget.key) } else { widget.key.clone() }
}

/// How a setter is pressed.
pub fn verb_of(knowledge: &Knowledge, mse: &Mse, setter: WidgetRef) -> Verb {
    let submits = matches!(mse.kind, MseKind::Form | MseKind::Container);
    if submits && knowledge.widget(setter).role == Role::Input { Verb::Enter } else { Verb::Tap }
}

fn can_be_shared(knowledge: &Knowledge, mse: &Mse, at: WidgetRef) -> bool {
    !knowledge.screen(at.state).overlay && !matches!(mse.kind, MseKind::Expandable | MseKind::Container)
}

fn is_in_pane(knowledge: &Knowledge, trail: &Trail, mse: &Mse, at: WidgetRef) -> bool {
    can_be_shared(knowledge, mse, at) && trail.panes.has(knowledge, at.state)
}

/// Nothing on the screen undoes it.
pub fn is_one_way(mse: &Mse) -> bool {
    matches!(mse.kind, MseKind::Button | MseKind::Form) && mse.values[0].setter.is_none()
}

/// Whether the place shows the item that this MSE belongs to.
pub fn is_about(knowledge: &Knowledge, trail: &Trail, mse: &Mse, place: Place) -> bool {
    let mut widgets = mse.values.iter().filter_map(|value| value.setter).chain([mse.at]);
    let widget = widgets.find(|widget| knowledge.page_of(widget.state) == Some(place.page));
    // A page that has none of its widgets has been lent it.
    widget.map_or_else(
        || is_in_pane(knowledge, trail, mse, mse.at),
        |widget| trail.place_of_use(knowledge, mse, widget) == Some(place),
    )
}

/// The index of the value that a state shows, if it shows one.
pub fn read(knowledge: &Knowledge, trail: &Trail, mse: &Mse, state: StateId) -> Option<usize> {
    let screen = knowledge.screen(state);
    let shown = |at: WidgetRef| {
        let here = knowledge.page_of(at.state) == knowledge.page_of(state);
        let is_shared = |it: &Widget| {
            is_same_control(knowledge.widget(at), it)
                && trail.panes.has(knowledge, state)
                && is_in_pane(knowledge, trail, mse, at)
        };
        screen.widget(&knowledge.widget(at).key).filter(|it| here || is_shared(it))
    };
    let sign = |value: usize| mse.values.get(value)?.sign;
    match mse.kind {
        MseKind::Switch => mse.value(if shown(mse.at)?.on { "on" } else { "off" }),
        MseKind::Slider => sliders::read(mse, shown(mse.at)?),
        MseKind::Pager => shown(mse.at).and(pagers::read(knowledge, mse, state)),
        MseKind::Radio | MseKind::Dropdown | MseKind::Picker => {
            mse.values.iter().position(|value| value.setter.and_then(shown).is_some_and(|option| option.on)).or_else(
                || {
                    let row = shown(mse.at).filter(|row| row.role != Role::Radio)?;
                    mse.values.iter().position(|value| row.detail.split(" · ").any(|part| part == value.name))
                },
            )
        }
        MseKind::Input => {
            let text = &shown(mse.at)?.detail;
            Some(usize::from(!text.is_empty() && *text != knowledge.widget(mse.at).detail))
        }
        MseKind::Button if sign(1).and_then(shown).is_some() => Some(1),
        MseKind::Button => sign(1).and(sign(0)).and_then(shown).map(|_| 0),
        MseKind::Expandable => {
            let open = super::sight::presence(knowledge, trail, sign(1)?, state);
            match open {
                super::sight::Presence::At(_) => Some(1),
                super::sight::Presence::Absent => Some(0),
                _ => None,
            }
        }
        MseKind::Container => {
            let group = mse.values.iter().find_map(|value| value.sign).and_then(|row| knowledge.widget(row).group);
            mse.value(if has_rows(screen, group) { "populated" } else { "empty" })
        }
        MseKind::Form => None,
    }
}

/// Whether a state from which no value can be read shows one that is not among them, such as a day between the stops.
pub fn is_off_scale(knowledge: &Knowledge, mse: &Mse, state: StateId) -> bool {
    let screen = knowledge.screen(state);
    let own = screen.widget(&knowledge.widget(mse.at).key);
    let is_its_page = |at: WidgetRef| knowledge.page_of(at.state) == knowledge.page_of(state);
    match mse.kind {
        MseKind::Slider => sliders::is_readable(mse) && own.is_some_and(|slider| !slider.detail.is_empty()),
        MseKind::Pager => own.is_some_and(|pager| pager.kind == Kind::Pager),
        MseKind::Picker => {
            mse.values.iter().filter_map(|value| value.setter).any(is_its_page)
                && screen.widgets.iter().any(|cell| cell.kind == Kind::Dial && cell.on)
        }
        _ => false,
    }
}

pub fn has_rows(screen: &Screen, group: Option<u32>) -> bool {
    screen.widgets.iter().any(|widget| widget.role != Role::Radio && widget.group.is_some() && widget.group == group)
}
