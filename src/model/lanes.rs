//! The steps of devices that work at once are interleaved in the journal. A lane is the steps of one of them.

use serde::{Deserialize, Serialize};

use super::{DeviceFacts, DeviceId, Id, Knowledge, PageId, Step, StepId};

/// The most devices in one run.
pub const MAX_LANES: usize = 32;

/// It outlasts a run: a device that comes back goes on in its lane, and a new one takes over a free lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lane(pub u8);

impl Lane {
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// As users count devices, and as their secrets are named.
    pub fn number(self) -> usize {
        self.index() + 1
    }

    pub(super) fn is_first(&self) -> bool {
        self.0 == 0
    }
}

impl Knowledge {
    pub fn lane_of(&self, step: StepId) -> Lane {
        self.progress[step].lane
    }

    /// Whether the step is of the lane in focus.
    pub fn is_own(&self, step: StepId) -> bool {
        self.lane_of(step) == self.focus
    }

    /// The steps of the lane in focus, the latest first.
    pub fn latest(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().rev().filter(|step| self.is_own(step.id))
    }

    pub fn last_step(&self) -> Option<&Step> {
        self.latest().next()
    }

    /// The last step that brought the lane in focus to a page.
    pub fn last_arrival(&self, page: PageId) -> Option<StepId> {
        self.graph[page].arrivals.iter().copied().rfind(|step| self.is_own(*step))
    }

    /// The steps of the lane in focus, from this number on.
    pub fn since(&self, first: StepId) -> impl Iterator<Item = &Step> {
        self.steps.iter().skip(first.index()).filter(|step| self.is_own(step.id))
    }

    /// A step, and those before it in its lane, the latest first.
    pub fn back_from(&self, step: StepId) -> impl Iterator<Item = &Step> {
        let earlier = self.steps.all()[..=step.index()].iter().rev();
        earlier.filter(move |it| self.lane_of(it.id) == self.lane_of(step))
    }

    /// A step, and those after it in its lane.
    pub fn on_from(&self, step: StepId) -> impl Iterator<Item = &Step> {
        self.steps.iter().skip(step.index()).filter(move |it| self.lane_of(it.id) == self.lane_of(step))
    }

    pub fn before(&self, step: StepId) -> Option<&Step> {
        self.back_from(step).nth(1)
    }

    /// Two steps of one lane, and what it did between them.
    pub fn span(&self, (first, last): (StepId, StepId)) -> impl Iterator<Item = &Step> {
        let steps = self.steps.all().get(first.index()..=last.index()).unwrap_or_default();
        steps.iter().filter(move |it| self.lane_of(it.id) == self.lane_of(last))
    }

    /// So many steps that end in this one, in order.
    pub fn leading_to(&self, step: StepId, count: usize) -> Vec<&Step> {
        let mut steps = Vec::from_iter(self.back_from(step).take(count));
        steps.reverse();
        steps
    }

    /// Every lane that a device has had, or else the first.
    pub fn lanes(&self) -> impl Iterator<Item = Lane> + use<> {
        (0..=self.devices.iter().map(|device| device.lane.0).max().unwrap_or(0)).map(Lane)
    }

    /// The latest device in a lane.
    pub fn device_in(&self, lane: Lane) -> Option<&DeviceFacts> {
        self.devices.iter().rfind(|device| device.lane == lane)
    }

    /// The devices of the latest run, in the order in which they were named.
    pub fn fleet(&self) -> &[DeviceFacts] {
        &self.devices.all()[self.earlier_devices..]
    }

    pub fn events_on(&self, device: DeviceId) -> u64 {
        let steps = self.steps.iter().filter(|step| self.progress[step.id].device == Some(device));
        steps.map(|step| u64::from(step.events)).sum::<u64>() + self.unseen_events.get(&Some(device)).unwrap_or(&0)
    }

    /// The lanes of those that have not been lost.
    pub fn lanes_at_work(&self) -> impl Iterator<Item = Lane> {
        self.fleet().iter().filter(|device| !self.lost.contains_key(&device.id)).map(|device| device.lane)
    }

    /// The lane of a device that is known. It may now be reached by another server, if its serial alone tells it.
    pub fn lane_with(&self, serial: &str) -> Option<Lane> {
        let bare = |serial: &str| serial.rsplit_once('@').map_or(serial, |(bare, _)| bare).to_owned();
        let devices = self.lanes().filter_map(|lane| self.device_in(lane));
        let alike = Vec::from_iter(devices.filter(|device| bare(&device.serial) == bare(serial)));
        alike.iter().find(|device| device.serial == serial || alike.len() == 1).map(|device| device.lane)
    }

    /// The lanes for a run on these devices. There are at most [`MAX_LANES`] of them, each with its own serial.
    pub fn lanes_for(&self, serials: &[&str]) -> Vec<Lane> {
        let named =
            |serial: &&str| self.lanes().find(|lane| self.device_in(*lane).is_some_and(|it| it.serial == *serial));
        let mut kept = Vec::from_iter(serials.iter().map(named));
        for (at, serial) in serials.iter().enumerate() {
            kept[at] = kept[at].or(self.lane_with(serial).filter(|lane| !kept.contains(&Some(*lane))));
        }
        let mut free = Vec::from_iter((0..MAX_LANES as u8).map(Lane).filter(|lane| !kept.contains(&Some(*lane))));
        // A lost device may come back for what it left changed.
        free.sort_by_key(|lane| self.device_in(*lane).is_some_and(|device| self.lost.contains_key(&device.id)));
        let mut free = free.into_iter();
        kept.iter().map(|lane| lane.or_else(|| free.next()).unwrap_or_default()).collect()
    }
}
