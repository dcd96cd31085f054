//! What the devices of one run tell each other.
//!
//! Each device has a thread, but only one of them thinks at a time. It holds the turn, and with it everything that is
//! shared, and gives it up only while it waits for its device. So the engine reads as if there were one device.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use parking_lot::{ArcMutexGuard, Condvar, Mutex, RawMutex};

use super::Failure;
use super::frontier::Winnings;
use crate::model::{CaseId, CrashId, Ending, Lane, PageId, PlanId, Restoration};

pub type Shared<T> = Arc<Mutex<T>>;
/// Something shared, for as long as a device has the turn.
pub type InTurn<T> = ArcMutexGuard<RawMutex, T>;

pub fn share<T>(it: T) -> Shared<T> {
    Arc::new(Mutex::new(it))
}

/// Wakes the devices that wait for another, so that they look again.
#[derive(Clone, Default)]
pub struct Bell(Arc<(Mutex<u64>, Condvar)>);

impl Bell {
    pub fn ring(&self) {
        *self.0.0.lock() += 1;
        self.0.1.notify_all();
    }

    /// What it returns waits for a ring after this call.
    pub fn listen(&self) -> impl FnOnce() + use<> {
        let (bell, heard) = (self.0.clone(), *self.0.0.lock());
        move || bell.1.wait_while(&mut bell.0.lock(), |rings| *rings == heard)
    }
}

/// The widget that a device is on its way to.
#[derive(Clone, PartialEq)]
pub struct Claim {
    pub page: PageId,
    pub key: String,
}

#[derive(Default)]
pub struct Member {
    /// Events that are sent, and not yet on record.
    pub sent: u32,
    /// Events that it will need to put its changes back.
    pub kept: u64,
    pub claim: Option<Claim>,
    /// It waits for another device.
    pub is_waiting: bool,
    /// It has nothing left to do.
    pub is_resting: bool,
    /// It has put its changes back.
    pub is_restored: bool,
    /// The plan that it has proposed, while that waits for the tester.
    pub proposal: Option<PlanId>,
}

pub struct Crew {
    /// Those still in the run.
    members: BTreeMap<Lane, Member>,
    /// Whose turn it is.
    pub lane: Lane,
    pub bell: Bell,
    /// Why the first device to stop did, which the others then do too.
    ending: Option<Ending>,
    /// Why the whole run cannot go on.
    pub failure: Option<Failure>,
    /// Rises when there is new work for devices that had none.
    pub reopenings: u32,
    pub winnings: Winnings,
    /// The suite's cases that no device has taken.
    pub cases: VecDeque<CaseId>,
    /// The crashes that this run has tried to shrink.
    pub shrunk: BTreeSet<CrashId>,
    /// What the devices that have left put back, and did not.
    pub restoration: Restoration,
}

impl Crew {
    pub fn new(lanes: &[Lane], cases: VecDeque<CaseId>, bell: Bell) -> Self {
        let members = lanes.iter().map(|lane| (*lane, Member::default())).collect();
        let (lane, ending, reopenings, winnings, shrunk, restoration) = Default::default();
        Self { members, lane, bell, ending, failure: None, reopenings, winnings, cases, shrunk, restoration }
    }

    pub fn others(&self) -> impl Iterator<Item = (Lane, &Member)> {
        self.members.iter().filter(|(lane, _)| **lane != self.lane).map(|(lane, member)| (*lane, member))
    }

    pub fn is_alone(&self) -> bool {
        self.others().next().is_none()
    }

    /// Does nothing for a device that has left.
    pub fn tell(&mut self, change: impl FnOnce(&mut Member)) {
        self.members.get_mut(&self.lane).map(change);
    }

    /// Whether what a lane has left to do falls to this device: its own does, and the first takes that of those that have gone.
    pub fn answers_for(&self, lane: Lane) -> bool {
        let heir = self.members.keys().next().filter(|_| !self.members.contains_key(&lane));
        *heir.unwrap_or(&lane) == self.lane
    }

    pub fn claim(&mut self, page: PageId, key: &str) {
        self.tell(|member| member.claim = Some(Claim { page, key: key.to_owned() }));
    }

    pub fn drop_claim(&mut self) {
        if self.members.get_mut(&self.lane).and_then(|member| member.claim.take()).is_some() {
            self.bell.ring();
        }
    }

    /// Those of the other devices.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.others().filter_map(|(_, member)| member.claim.as_ref())
    }

    pub fn is_claimed(&self, page: PageId, key: &str) -> bool {
        self.claims().any(|claim| claim.page == page && claim.key == key)
    }

    pub fn reopen(&mut self) {
        self.reopenings += 1;
        self.members.values_mut().for_each(|member| member.is_resting = false);
        self.bell.ring();
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Of two reasons to end, the more abrupt stands.
    pub fn end(&mut self, ending: Ending) {
        self.ending = self.ending.max(Some(ending));
        self.bell.ring();
    }

    pub fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
        self.end(Ending::Interrupted);
    }

    pub fn leave(&mut self) {
        self.members.remove(&self.lane);
        self.bell.ring();
    }
}
