//! Finds the MSE that a widget belongs to, and reads its value off a screen.

use std::collections::HashMap;

use super::trail::{Place, Trail};
use super::{pagers, sliders};
use crate::model::{Knowledge, Mse, MseId, MseKind, PageId, StateId, WidgetRef};
use crate::screen::{Kind, Role, Screen};

/// An index of MSEs by their widgets.
#[derive(Default)]
pub struct Controls {
    by_widget: HashMap<PageId, HashMap<String, Vec<MseId>>>,
    by_page: HashMap<PageId, Vec<MseId>>,
}

impl Controls {
    pub fn add(&mut self, knowledge: &Knowledge, mse: &Mse) {
        let listed = |ids: &mut Vec<MseId>| ids.extend((!ids.contains(&mse.id)).then_some(mse.id));
        listed(self.by_page.entry(knowledge.page_at(mse.at.state)).or_default());
        // A container's setter is another MSE's widget.
        for setter in mse.values.iter().filter_map(|value| value.setter).filter(|_| mse.kind != MseKind::Container) {
            let page = knowledge.page_at(setter.state);
            listed(self.by_page.entry(page).or_default());
            listed(self.by_widget.entry(page).or_default().entry(knowledge.widget(setter).key.clone()).or_default());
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

/// Nothing on the screen undoes it.
pub fn is_one_way(mse: &Mse) -> bool {
    matches!(mse.kind, MseKind::Button | MseKind::Form) && mse.values[0].setter.is_none()
}

/// Whether the place shows the item that this MSE belongs to.
pub fn is_about(knowledge: &Knowledge, trail: &Trail, mse: &Mse, place: Place) -> bool {
    let mut widgets = mse.values.iter().filter_map(|value| value.setter).chain([mse.at]);
    let widget = widgets.find(|widget| knowledge.page_of(widget.state) == Some(place.page));
    widget.is_some_and(|widget| trail.place_of_use(knowledge, mse, widget) == Some(place))
}

/// The index of the value that a state shows, if it shows one.
pub fn read(knowledge: &Knowledge, trail: &Trail, mse: &Mse, state: StateId) -> Option<usize> {
    let screen = knowledge.screen(state);
    let shown = |at: WidgetRef| {
        let here = knowledge.page_of(at.state) == knowledge.page_of(state);
        screen.widget(&knowledge.widget(at).key).filter(|_| here)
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
