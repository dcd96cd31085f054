//! Reads the screen until a reading is good, and says what is in front.

use std::time::Instant;

use super::agent::Agent;
use super::backoff::Backoff;
use super::cover::Uncovering;
use super::dumps::{Dumper, Failure, Reading};
use super::link::Link;
use super::log_reader::LogReader;
use super::{dumpsys, front};
use crate::device::{DeviceError, Look};
use crate::screen::Tree;

const MAX_DUMPS: usize = 5;
/// An agent that fails this many looks in a row is taken for broken.
const MAX_BLIND_LOOKS: usize = 2;
/// After this many response times, something else may have come in front of what was seen.
const OUT_OF_DATE: u32 = 3;

pub struct Observer {
    package: String,
    pub dumper: Dumper,
    /// The latest look, if it was good.
    pub seen: Option<Seen>,
    blind_looks: usize,
}

pub struct Seen {
    pub tree: Tree,
    pub began: Instant,
    pub ended: Instant,
    pub focus: String,
    /// When the windows were last known to be these.
    checked: Instant,
}

impl Observer {
    pub fn new(package: String, api_level: Option<u32>) -> Self {
        Self { package, dumper: Dumper::new(api_level), seen: None, blind_looks: 0 }
    }

    pub async fn look(&mut self, link: &Link, log: &mut LogReader, agent: &mut Agent) -> Result<Look, DeviceError> {
        self.seen = None;
        let failure = match self.read(link, log, agent).await? {
            Ok(seen) => {
                let look = self.describe(link, seen.tree.clone(), &seen.focus).await?;
                (self.seen, self.blind_looks) = (Some(seen), 0);
                return Ok(look);
            }
            Err(failure) => failure,
        };
        // This tells a hung app from a hung device, and lets `signals` report the hang.
        link.run(&log.next_marker()).await?;
        self.blind_looks += 1;
        if self.blind_looks >= MAX_BLIND_LOOKS && agent.is_running() {
            agent.revive(link).await?;
        }
        Err(explain(failure, link.serial()))
    }

    async fn read(
        &mut self,
        link: &Link,
        log: &mut LogReader,
        agent: &mut Agent,
    ) -> Result<Result<Seen, Failure>, DeviceError> {
        let (mut uncovering, mut backoff) = (Uncovering::new(), Backoff::new());
        let (mut started, mut dumps) = (Instant::now(), 0);
        loop {
            let began = Instant::now();
            let Reading { tree, focus } = self.dumper.read(link, log, agent).await?;
            let owner = tree.as_ref().ok().map(|tree| front::owner(tree, &self.package));
            if uncovering.lift(link, &focus, owner).await? {
                started = Instant::now();
                continue;
            }
            dumps += 1;
            // The agent fails at once, so its tries are spread over the time that a hang takes to be reported.
            let may_retry = (dumps < MAX_DUMPS || agent.is_running()) && started.elapsed() < link.timeouts.command / 2;
            let ended = Instant::now();
            match tree {
                Ok(tree) => return Ok(Ok(Seen { tree, began, ended, focus, checked: ended })),
                Err(Failure::NoFile) if !self.dumper.without_file => {
                    self.dumper.without_file = true;
                    link.tell("Storage full", "The device cannot write a dump, so dumps are printed instead.");
                }
                Err(Failure::Rival) if dumps == 1 && agent.adopt(link).await? => {}
                Err(_) if may_retry => backoff.pause().await,
                Err(failure) => return Ok(Err(failure)),
            }
        }
    }

    async fn describe(&self, link: &Link, tree: Tree, focus: &str) -> Result<Look, DeviceError> {
        let owner = front::owner(&tree, &self.package).to_owned();
        let mut activity = dumpsys::foreground(focus, &owner);
        if activity.is_none() {
            let resumed = link.run("dumpsys activity activities | grep Resumed").await?;
            activity = dumpsys::foreground(&resumed.text(), &owner);
        }
        Ok(Look {
            location: activity.map(|activity| activity.class).unwrap_or_default(),
            front: front::classify(&tree, &self.package, dumpsys::failed_process(focus)),
            keyboard: dumpsys::keyboard_shown(focus),
            owner,
            tree,
        })
    }

    /// Whether the window, its rotation and the keyboard are still as seen, after a wait for a person or a model.
    pub async fn is_as_seen(&mut self, link: &Link) -> Result<bool, DeviceError> {
        let Some(seen) =
            self.seen.as_mut().filter(|seen| seen.checked.elapsed() > link.timeouts.response * OUT_OF_DATE)
        else {
            return Ok(true);
        };
        let mut uncovering = Uncovering::new();
        let mut focus = self.dumper.focus(link).await?;
        while uncovering.lift(link, &focus, None).await? {
            focus = self.dumper.focus(link).await?;
        }
        let is_same = dumpsys::is_same_scene(&seen.focus, &focus);
        if is_same {
            seen.checked = Instant::now();
        }
        Ok(is_same)
    }
}

fn explain(failure: Failure, serial: &str) -> DeviceError {
    let cause = match failure {
        Failure::Rival => {
            return DeviceError::Failed(format!(
                "uiautomator is killed on {serial}, as happens when another tool holds UI automation. \
                 Stop Appium, Maestro, uiautomator2 or any other run on this device."
            ));
        }
        Failure::NoFile => return DeviceError::Failed(format!("The storage of {serial} is full. Free some space.")),
        Failure::Overdue => "uiautomator did not finish in time".to_owned(),
        Failure::Unreadable(cause) => cause,
    };
    DeviceError::Unreadable(format!(
        "Cannot read the screen: {cause}. The app may hang, or run animations without pause, which only the agent reads."
    ))
}
