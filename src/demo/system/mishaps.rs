//! How faults strike, and what lies over the app while they last.

use std::time::{Duration, Instant};

use super::{Front, System, messages};
use crate::demo::app::OtherApp;
use crate::demo::fault::{Fate, Fault, Mishap, Quirk};
use crate::demo::pace;

/// On an instant phone an outage still takes real time, as the host has no other way to wait for its end.
const INSTANT_OUTAGE: Duration = Duration::from_millis(200);
/// By the phone's clock, from the start of a hang to its report.
const HANG_MILLISECONDS: u64 = 3000;

/// A window of the system that takes all input.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Lock { dark: bool },
    Shade,
    Dialog,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Outage {
    pub until: Instant,
    /// The adb server is gone too.
    pub of_server: bool,
}

impl System {
    pub fn inflict(&mut self, fault: Fault) {
        match fault {
            Fault::DumpErrors(share) => self.faults.dump_errors = share,
            Fault::Drops(share) => self.faults.drops = share,
            Fault::Mishap(mishap, Some(events)) => drop(self.faults.periods.insert(mishap, events)),
            Fault::Mishap(mishap, None) => self.strike(mishap),
            Fault::Quirk(Quirk::LeftoverAgent) => drop(self.start_agent()),
            Fault::Quirk(quirk) => self.faults.quirks.push(quirk),
        }
    }

    pub(super) fn strike_those_due(&mut self) {
        for (mishap, period) in self.faults.periods.clone() {
            if self.world.tally.events.is_multiple_of(period) {
                self.strike(mishap);
            }
        }
    }

    fn strike(&mut self, mishap: Mishap) {
        match mishap {
            Mishap::Offline | Mishap::ServerRestart => {
                let until = Instant::now() + self.pace.map_or(INSTANT_OUTAGE, |it| it.time(pace::OUTAGE));
                self.outage = Some(Outage { until, of_server: mishap == Mishap::ServerRestart });
            }
            Mishap::Rotation => self.landscape = !self.landscape,
            Mishap::Lock => self.cover = Some(Cover::Lock { dark: true }),
            Mishap::Shade => drop(self.cover.get_or_insert(Cover::Shade)),
            Mishap::Dialog => drop(self.cover.get_or_insert(Cover::Dialog)),
            Mishap::AgentDeath => self.agent = None,
            Mishap::LostInput => self.faults.next_input = Fate::Lost,
            Mishap::LostReply => self.faults.next_input = Fate::Unanswered,
            _ if !matches!(self.front, Front::App) => {}
            Mishap::Hang => self.front = self.hang(),
            Mishap::Jump => {
                let [package, activity, title, text] =
                    ["com.android.dialer", "InCallActivity", "Incoming call", "Unknown number"].map(str::to_owned);
                self.front = Front::Other(OtherApp { package, activity, title, text });
            }
        }
    }

    pub(super) fn hang(&self) -> Front {
        Front::Hung(self.world.now.plus(HANG_MILLISECONDS))
    }

    pub(super) fn report_hang_if_due(&mut self) {
        if matches!(self.front, Front::Hung(due) if due <= self.world.now) {
            let (pid, activity) = (self.app_pid().unwrap_or_default(), self.resumed_activity());
            messages::not_responding(&mut self.world, pid, &activity);
            self.world.tally.crashes += 1;
            self.front = Front::HangReport;
        }
    }

    pub fn is_hung(&self) -> bool {
        matches!(self.front, Front::Hung(_))
    }

    pub fn is_away(&self) -> bool {
        self.outage.is_some_and(|outage| Instant::now() < outage.until)
    }

    pub fn is_dark(&self) -> bool {
        self.cover == Some(Cover::Lock { dark: true })
    }

    pub fn is_locked(&self) -> bool {
        matches!(self.cover, Some(Cover::Lock { .. }))
    }

    pub fn wake(&mut self) {
        self.cover = if self.is_dark() { Some(Cover::Lock { dark: false }) } else { self.cover };
    }

    pub fn dismiss_lock(&mut self) {
        self.cover.take_if(|cover| *cover == Cover::Lock { dark: false } && !self.faults.has(Quirk::Pin));
    }

    pub fn close_shade(&mut self) {
        self.cover.take_if(|cover| *cover == Cover::Shade);
    }

    pub(super) fn is_splashing(&self) -> bool {
        let is_on =
            |(moment, instant): (_, Option<Instant>)| instant.map_or(self.world.now < moment, |it| Instant::now() < it);
        matches!(self.front, Front::App) && self.splash_until.is_some_and(is_on)
    }

    /// Whether a new client of UI automation would be killed. If so, it logs its end as Android does.
    pub fn turns_client_away(&mut self) -> bool {
        let is_taken = self.agent.is_some() || self.faults.has(Quirk::Rival);
        if is_taken {
            messages::already_registered(&mut self.world);
        }
        is_taken
    }

    /// Gives the agent's process id.
    pub fn start_agent(&mut self) -> u32 {
        self.agents_started += 1;
        *self.agent.insert(9000 + self.agents_started)
    }
}
