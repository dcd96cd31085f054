//! The options that choose and drive a device, and the one way to connect to it.

use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::agent;
use super::browser::BrowserOptions;
use super::error::{Error, Outcome};
use super::reach::Reach;
use crate::device::Device;
use crate::device::android::{self, AgentChoice, Android, Entrance, Timeouts};
use crate::device::web::{self, Web};

#[derive(Args, Clone, Default)]
pub struct DeviceOptions {
    /// The device, as `adb devices` lists it, or SERIAL@HOST:PORT behind another adb server. Repeat it to share the work [default: $ANDROID_SERIAL, or the only one]
    #[arg(long, value_name = "SERIAL")]
    pub device: Vec<String>,
    /// The logcat tag of AndroLog's lines [default: ANDROLOG]
    #[arg(long, value_name = "TAG")]
    pub coverage_tag: Option<String>,
    /// Whether to use the fast on-device agent, which `epiweave agent install` gets [default: auto; off in the demo]
    #[arg(long, value_name = "USE")]
    pub agent: Option<AgentUse>,
    /// Start the app by this deep link, at every launch
    #[arg(long, value_name = "LINK")]
    pub start: Option<String>,
    /// Start the app at this activity, such as .ui.SettingsActivity, at every launch
    #[arg(long, value_name = "CLASS")]
    pub activity: Option<String>,
    /// With the agent or a browser, how long the app may take to begin to answer an input [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub settle: Option<Duration>,
    /// How long to wait for a device that is offline or locked, or a page that hangs [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub device_wait: Option<Duration>,
    /// Do not turn the device's animations off or keep it awake for the run
    #[arg(long)]
    pub leave_settings: bool,
    #[command(flatten)]
    pub web: BrowserOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentUse {
    /// Use it if it starts, and otherwise stock dumps
    Auto,
    /// Use stock dumps
    Off,
    /// Fail without it
    Required,
}

/// Longer waits are typing errors, and could overflow a deadline.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

impl DeviceOptions {
    /// `target` is a package or a web address.
    pub fn connect(&self, reach: &Reach, target: &str) -> Outcome<Box<dyn Device>> {
        if !web::is_address(target) {
            return Ok(Box::new(self.connect_phone(reach, target)?));
        }
        let timeouts = self.timeouts()?;
        let options = web::Options {
            address: target.to_owned(),
            origins: self.web.origin.clone(),
            uncovered: self.web.coverage_exclude.clone(),
            browser: self.web.browser.clone(),
            arguments: self.web.browser_arg.clone(),
            shows_window: self.web.show_browser,
            viewport: self.web.viewport(),
            response: timeouts.response,
            patience: timeouts.recovery.max(Duration::from_secs(1)),
        };
        Ok(Box::new(Web::connect(&options, &reach.cancel)?))
    }

    pub fn connect_phone(&self, reach: &Reach, package: &str) -> Outcome<Android> {
        let usual = android::Options::new(reach.server, package);
        let options = android::Options {
            serial: reach.serial.clone(),
            coverage_tag: self.coverage_tag.clone().unwrap_or(usual.coverage_tag),
            agent: self.agent(reach.is_demo),
            entrance: Entrance { link: self.start.clone(), activity: self.activity.clone() },
            leave_settings: self.leave_settings,
            ..usual
        };
        Ok(Android::connect_with(options, self.timeouts()?, reach.cancel.clone())?)
    }

    fn agent(&self, is_demo: bool) -> AgentChoice {
        match self.agent.unwrap_or(if is_demo { AgentUse::Off } else { AgentUse::Auto }) {
            AgentUse::Off => AgentChoice::Off,
            wish => {
                let jar = if is_demo { Ok(crate::demo::STAND_IN_JAR.into()) } else { agent::installed() };
                AgentChoice::On { jar, required: wish == AgentUse::Required }
            }
        }
    }

    fn timeouts(&self) -> Outcome<Timeouts> {
        let usual = Timeouts::default();
        let checked = |option: &str, time: Option<Duration>, usual| match time {
            Some(time) if time > LONGEST_WAIT => Err(Error::usage(format!("--{option} is over a day. Give less."))),
            time => Ok(time.unwrap_or(usual)),
        };
        let response = checked("settle", self.settle, usual.response)?;
        Ok(Timeouts { response, recovery: checked("device-wait", self.device_wait, usual.recovery)?, ..usual })
    }
}
