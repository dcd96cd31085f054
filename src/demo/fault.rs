//! What can go wrong with the phone. `docs/demo-phone.md` describes each fault.

use std::collections::BTreeMap;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// This share of dumps fails.
    DumpErrors(f64),
    /// This share of requests is hung up on.
    Drops(f64),
    /// It strikes at once, or else after every so many events.
    Mishap(Mishap, Option<u64>),
    Quirk(Quirk),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mishap {
    Offline,
    ServerRestart,
    Rotation,
    Lock,
    Shade,
    Dialog,
    Jump,
    Hang,
    AgentDeath,
    /// The next input is hung up on before it lands.
    LostInput,
    /// The next input lands, and is then hung up on.
    LostReply,
}

/// A lasting trait of the phone or its app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    NeverIdle,
    Pin,
    Splash,
    NoInput,
    FullDisk,
    Rival,
    TwoLaunchers,
    TwoDisplays,
    KeyboardOver,
    NoKeyboard,
    MidCursor,
    NoAgent,
    OldAgent,
    LeftoverAgent,
}

const MISHAPS: [(&str, Mishap); 11] = [
    ("offline", Mishap::Offline),
    ("server-restart", Mishap::ServerRestart),
    ("rotation", Mishap::Rotation),
    ("lock", Mishap::Lock),
    ("shade", Mishap::Shade),
    ("dialog", Mishap::Dialog),
    ("jump", Mishap::Jump),
    ("hang", Mishap::Hang),
    ("agent-death", Mishap::AgentDeath),
    ("lost-input", Mishap::LostInput),
    ("lost-reply", Mishap::LostReply),
];

const QUIRKS: [(&str, Quirk); 14] = [
    ("never-idle", Quirk::NeverIdle),
    ("pin", Quirk::Pin),
    ("splash", Quirk::Splash),
    ("no-input", Quirk::NoInput),
    ("full-disk", Quirk::FullDisk),
    ("rival", Quirk::Rival),
    ("two-launchers", Quirk::TwoLaunchers),
    ("two-displays", Quirk::TwoDisplays),
    ("keyboard-over", Quirk::KeyboardOver),
    ("no-keyboard", Quirk::NoKeyboard),
    ("mid-cursor", Quirk::MidCursor),
    ("no-agent", Quirk::NoAgent),
    ("old-agent", Quirk::OldAgent),
    ("leftover-agent", Quirk::LeftoverAgent),
];

impl FromStr for Fault {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) =
            text.split_once('=').map_or((text, None), |(name, value)| (name.trim(), Some(value.trim())));
        let share = || {
            let share = value.and_then(|value| value.parse().ok()).filter(|share| (0.0..=1.0).contains(share));
            share.ok_or_else(|| format!("give a share from 0 to 1, as in {name}=0.1"))
        };
        let period = |value: &str| {
            let events = value.parse().ok().filter(|events| *events > 0);
            events.ok_or_else(|| format!("give a number of events, as in {name}=20"))
        };
        match (name, MISHAPS.iter().find(|it| it.0 == name), QUIRKS.iter().find(|it| it.0 == name)) {
            ("dump-errors", ..) => share().map(Self::DumpErrors),
            ("drops", ..) => share().map(Self::Drops),
            (_, Some((_, mishap)), _) => Ok(Self::Mishap(*mishap, value.map(period).transpose()?)),
            (.., Some((_, quirk))) if value.is_none() => Ok(Self::Quirk(*quirk)),
            (.., Some(_)) => Err(format!("{name} takes no value")),
            _ => Err(format!("choose from {}", Self::names())),
        }
    }
}

impl Fault {
    pub fn names() -> String {
        let (mishaps, quirks) = (MISHAPS.map(|(name, _)| format!("{name}[=N]")), QUIRKS.map(|(name, _)| name));
        format!("dump-errors=SHARE, drops=SHARE, {}, {}", mishaps.join(", "), quirks.join(", "))
    }
}

/// What becomes of one request.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Served,
    /// Hung up on before it is accepted.
    Ignored,
    /// Accepted, and hung up on before it runs.
    Lost,
    /// Run, and hung up on before its reply.
    Unanswered,
}

/// The faults that a phone has been given.
pub struct Faults {
    pub dump_errors: f64,
    pub drops: f64,
    pub periods: BTreeMap<Mishap, u64>,
    pub quirks: Vec<Quirk>,
    pub next_input: Fate,
    /// How many dumps have failed and requests been dropped by chance.
    pub struck: (u64, u64),
    /// Apart from the app's, so that faults leave its noise as it was.
    rng: fastrand::Rng,
}

impl Faults {
    pub fn none(seed: u64) -> Self {
        let (periods, quirks, struck) = Default::default();
        let rng = fastrand::Rng::with_seed(!seed);
        Self { dump_errors: 0.0, drops: 0.0, periods, quirks, next_input: Fate::Served, struck, rng }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// One of `ways`, if this dump fails.
    pub fn dump_failure<T>(&mut self, ways: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Option<T> {
        let fails = self.rng.f64() < self.dump_errors;
        self.struck.0 += u64::from(fails);
        self.rng.choice(ways).filter(|_| fails)
    }

    pub fn fate(&mut self, is_input: bool) -> Fate {
        if is_input && self.next_input != Fate::Served {
            return std::mem::replace(&mut self.next_input, Fate::Served);
        }
        let is_dropped = self.rng.f64() < self.drops;
        self.struck.1 += u64::from(is_dropped);
        let fate = self.rng.choice([Fate::Ignored, Fate::Lost, Fate::Unanswered]);
        fate.filter(|_| is_dropped).unwrap_or(Fate::Served)
    }
}
