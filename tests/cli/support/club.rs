//! An app with a login, and a project that knows how to use it.

use epiweave::demo::{Options, Phone};
use serde_json::Value;

use super::{Finished, Running, Sandbox};

pub const APP: &str = include_str!("../../apps/club.toml");
pub const PROJECT: &str = include_str!("../../apps/club-project.toml");

pub struct Club {
    pub phone: Phone,
    pub sandbox: Sandbox,
    pub password: &'static str,
}

impl Club {
    pub fn new() -> Self {
        let phone = Phone::start_with_app(APP, Options::default()).unwrap();
        let club = Self { phone, sandbox: Sandbox::new(), password: "Tr0ub4dor-3" };
        club.sandbox.write("epiweave.toml", PROJECT);
        club
    }

    /// Another phone, for the same project and sessions.
    pub fn install(&mut self, app: &str) {
        self.phone = Phone::start_with_app(app, Options::default()).unwrap();
    }

    pub fn start(&self, arguments: &str) -> Running {
        let mut command = self.sandbox.program(Sandbox::BINARY);
        command.env("ADB_SERVER_SOCKET", format!("tcp:{}", self.phone.address()));
        command.env("CLUB_USER", "ada.king@example.com").env("CLUB_PASSWORD", self.password);
        Running::start(command.args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Finished {
        self.start(arguments).finish()
    }

    /// The app's variables that differ from a fresh installation's.
    pub fn data(&self) -> Value {
        serde_json::from_str::<Value>(&self.phone.data()).unwrap()["variables"].take()
    }

    pub fn changed_settings(&self) -> Vec<&'static str> {
        let settings = ["news", "digest", "weekly", "sound", "beta", "units", "vectors", "nickname"];
        settings.into_iter().filter(|name| !self.data()[name].is_null()).collect()
    }
}
