//! The parts of a connected device, and how they work together on a look and a screenshot.

use std::time::Duration;

use tokio::time::timeout;

use super::agent::Agent;
use super::camera::{self, Shot};
use super::hierarchy::look_alike;
use super::link::Link;
use super::log_reader::LogReader;
use super::observe::Observer;
use super::settings::Changes;
use crate::device::{DeviceError, Glance, Input, Look};

/// How long the end of a run waits for a device that is away, and for everything.
const CLOSING_RECOVERY: Duration = Duration::from_secs(1);
const CLOSING_TIMEOUT: Duration = Duration::from_secs(12);

pub struct Driver {
    pub link: Link,
    pub log: LogReader,
    pub agent: Agent,
    pub observer: Observer,
    pub changes: Changes,
    pub shot: Option<Shot>,
    /// The latest input, if no look has followed it.
    pub unseen: Option<Input>,
}

impl Driver {
    pub fn glance(&self) -> Glance {
        match self.observer.dumper.idle_dump_time(self.link.timeouts.idle) {
            _ if self.agent.is_running() => Glance::Snapshot,
            Some(_) => Glance::Idle,
            None => Glance::Unknown,
        }
    }

    pub async fn look(&mut self) -> Result<Look, DeviceError> {
        self.unseen = None;
        let before = self.observer.seen.take();
        let look = self.observer.look(&self.link, &mut self.log, &mut self.agent).await;
        self.shot.iter().for_each(Shot::end_dump);
        let stood_still =
            || before.as_ref().zip(self.observer.seen.as_ref()).is_some_and(|(a, b)| look_alike(&a.tree, &b.tree));
        self.shot.take_if(|shot| shot.by_agent != self.agent.is_running() || (shot.by_agent && !stood_still()));
        look
    }

    pub fn expect_picture(&mut self) {
        let (shell, timeouts) = (self.link.shell.clone(), self.link.timeouts);
        if !self.agent.is_running() {
            let dump_time = self.observer.dumper.idle_dump_time(timeouts.idle);
            self.shot = dump_time.map(|time| Shot::during_dump(shell, time, timeouts.idle, timeouts.command));
        } else if self.shot.is_none() && self.unseen.is_none() {
            self.shot = Some(Shot::by_agent(shell, timeouts.request));
        }
    }

    pub async fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        let bytes = if self.agent.is_running() { self.agent_picture().await? } else { self.stock_picture().await? };
        bytes.ok_or_else(|| {
            DeviceError::Unreadable("The device gave no screenshot. The app may forbid them here.".to_owned())
        })
    }

    /// A picture counts when equal looks lie on both sides of it.
    async fn agent_picture(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        let shot =
            self.shot.take().unwrap_or_else(|| Shot::by_agent(self.link.shell.clone(), self.link.timeouts.request));
        let Some(picture) = shot.finish().await else { return Ok(None) };
        let Observer { seen, dumper, .. } = &mut self.observer;
        let Some(seen) = seen.as_ref().filter(|seen| seen.began < picture.ended && self.unseen.is_none()) else {
            return Ok(Some(picture.bytes));
        };
        let again = dumper.peek(&self.link, &mut self.agent, &seen.focus).await?;
        Ok(again.filter(|tree| look_alike(tree, &seen.tree)).map(|_| picture.bytes))
    }

    async fn stock_picture(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        if let Some(shot) = self.shot.take()
            && let Some((picture, seen)) = shot.finish().await.zip(self.observer.seen.as_ref())
            && seen.ended.saturating_duration_since(picture.began) <= self.link.timeouts.idle
        {
            return Ok(Some(picture.bytes));
        }
        Ok(self.link.try_run("screencap -p").await?.and_then(camera::png))
    }

    /// Puts the settings back, and stops our agent.
    pub async fn close(&mut self) {
        self.shot = None;
        self.link.timeouts.recovery = CLOSING_RECOVERY;
        let both = async { tokio::join!(self.changes.undo(&self.link), self.agent.stop(&self.link)) };
        timeout(CLOSING_TIMEOUT, both).await.ok();
        self.changes.confess(&self.link);
    }
}
