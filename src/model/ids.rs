//! Local names, such as `p3`. Each kind counts from 1, in the order of the journal.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

pub trait Id: Copy + fmt::Display {
    fn from_index(index: usize) -> Self;
    /// Out of any table's range for the number 0.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident $prefix:literal),* $(,)?) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32 + 1)
            }

            fn index(self) -> usize {
                (self.0 as usize).wrapping_sub(1)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(&format!("{}{}", $prefix, self.0))
            }
        }
    )*};
}

ids! {
    DeviceId "device ", StateId "s", PageId "p", StepId "e", FragmentId "f", MseId "m",
    PlanId "plan ", DependencyId "d", CrashId "c", HeldId "h", CaseId "t",
}

/// Notes and calls are numbered from 0.
impl Id for usize {
    fn from_index(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

/// Items by id. It derefs to a slice in id order, which ends at the moment on show.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    items: Vec<T>,
    pub(super) shown: usize,
    id: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), shown: 0, id: PhantomData }
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn next_id(&self) -> I {
        I::from_index(self.shown)
    }

    pub fn has(&self, id: I) -> bool {
        id.index() < self.shown
    }

    /// With those that come after the moment on show.
    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// Those of some ascending ids that exist at the moment on show.
    pub fn so_far<'a>(&self, ids: &'a [I]) -> &'a [I] {
        &ids[..ids.partition_point(|id| self.has(*id))]
    }

    pub(super) fn push(&mut self, item: T) {
        self.items.push(item);
        self.shown += 1;
    }

    /// Adds the next item, or replaces an earlier one.
    pub(super) fn put(&mut self, id: I, item: T) {
        match self.items.get_mut(id.index()) {
            Some(slot) => *slot = item,
            None => self.push(item),
        }
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.shown]
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// The name of a stored file: a hash of its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Blob(pub String);
