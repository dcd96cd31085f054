//! The options that say how far a run may go with the app.

use clap::Args;

use super::args::one_of;
use crate::model::{Reset, Risk, Settings, Strategy};
use crate::session::Session;

pub const DEFAULT_DEPTH: usize = 10;

#[derive(Args, Clone, Default)]
pub struct Leave {
    /// `clear` lets a run erase the app's data [default: restart; clear in the demo]
    #[arg(long, value_parser = one_of(Reset::ALL, Reset::name))]
    pub reset: Option<Reset>,
    /// Lift the guard on these kinds of action [default: none; sending and deleting in the demo]
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = one_of(Risk::LIFTABLE, Risk::name))]
    pub allow: Vec<Risk>,
    /// Under --reset restart, do not end by putting back the app's settings
    #[arg(long)]
    pub keep_changes: bool,
    /// Do not run the project's setup flow, as when the login itself is to be tested
    #[arg(long)]
    pub no_setup: bool,
}

impl Leave {
    pub fn reset(&self, is_demo: bool) -> Reset {
        self.reset.unwrap_or(if is_demo { Reset::Clear } else { Reset::Restart })
    }

    pub fn allowed(&self, is_demo: bool) -> Vec<Risk> {
        let in_demo = [Risk::Sending, Risk::Deleting].into_iter().filter(|_| is_demo);
        let mut allowed: Vec<Risk> = self.allow.iter().copied().chain(in_demo).collect();
        allowed.sort();
        allowed.dedup();
        allowed
    }

    /// For a run that explores nothing: the exploration's own, which `explore --resume` takes up again, with this leave.
    pub fn settings(&self, session: &Session, is_demo: bool) -> Settings {
        let (reset, allow) = (self.reset(is_demo), self.allowed(is_demo));
        match session.knowledge.settings.clone().or_else(|| session.header.settings.clone()) {
            Some(earlier) => Settings { reset, allow, ..earlier },
            None => {
                let (strategy, events, seconds, depth) = (Strategy::Full, None, None, DEFAULT_DEPTH);
                Settings {
                    strategy,
                    seed: 0,
                    events,
                    seconds,
                    depth,
                    reset,
                    allow,
                    stabilize: true,
                    reasoning: true,
                    within: Vec::new(),
                }
            }
        }
    }
}
