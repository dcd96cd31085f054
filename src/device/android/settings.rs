//! Turns animations off and keeps the screen awake, and puts both back.

use super::link::Link;
use crate::device::DeviceError;

/// Global settings, and their values during a run. 7 is awake on any kind of charger.
const WISHES: [(&str, &str); 4] = [
    ("window_animation_scale", "0"),
    ("transition_animation_scale", "0"),
    ("animator_duration_scale", "0"),
    ("stay_on_while_plugged_in", "7"),
];
/// Holds the old values while ours are set, so that any later run can put them back after a kill.
const LEDGER: &str = "/data/local/tmp/epiweave-settings";
const UNSET: &str = "null";

/// The settings that we have changed, with their old values.
#[derive(Default)]
pub struct Changes(Vec<(&'static str, String)>);

impl Changes {
    /// With `leave`, it only undoes what a killed run left behind.
    pub async fn make(&mut self, link: &Link, leave: bool) -> Result<(), DeviceError> {
        let ledger = link.run(&format!("cat {LEDGER}")).await?.text();
        let left_behind = |key: &str| {
            let value = ledger.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
            value.filter(|value| is_value(value)).map(str::to_owned)
        };
        let Some(current) = read(link).await? else { return Ok(()) };
        for ((key, wish), now) in WISHES.into_iter().zip(current) {
            // A value that is no longer ours is the user's own choice.
            let old = left_behind(key).filter(|_| is_same(&now, wish)).unwrap_or(now);
            self.0.extend((!is_same(&old, wish)).then_some((key, old)));
        }
        let is_inherited = WISHES.iter().any(|(key, _)| left_behind(key).is_some());
        match (leave, is_inherited) {
            (true, true) => self.undo(link).await,
            (true, false) => self.0.clear(),
            (false, _) if self.0.is_empty() => {}
            (false, _) => self.apply(link).await?,
        }
        Ok(())
    }

    async fn apply(&self, link: &Link) -> Result<(), DeviceError> {
        let entries: Vec<String> = self.0.iter().map(|(key, old)| format!("{key}={old}")).collect();
        let wanted = WISHES.iter().filter(|(key, _)| self.0.iter().any(|(changed, _)| changed == key));
        let puts: String = wanted.map(|(key, wish)| format!(" && {}", put(key, wish))).collect();
        let output = link.run(&format!("echo {} > {LEDGER}{puts}", entries.join(" "))).await?;
        if output.status != 0 || output.text().contains("Exception") {
            let said = super::excerpt(&output.text());
            link.tell("Settings unchanged", format!("Animations stay on, and the screen may sleep: \"{said}\"."));
        }
        Ok(())
    }

    pub async fn undo(&mut self, link: &Link) {
        if !self.0.is_empty() && matches!(self.put_back(link).await, Ok(true)) {
            self.0.clear();
        }
    }

    async fn put_back(&self, link: &Link) -> Result<bool, DeviceError> {
        link.run(&self.commands()).await?;
        let now: Vec<_> = WISHES.iter().map(|(key, _)| *key).zip(read(link).await?.unwrap_or_default()).collect();
        if !self.0.iter().all(|old| now.contains(old)) {
            return Ok(false);
        }
        link.run(&format!("rm -f {LEDGER}")).await.map(|_| true)
    }

    fn commands(&self) -> String {
        self.0.iter().map(|(key, old)| put(key, old)).collect::<Vec<_>>().join("; ")
    }

    /// Says what could not be undone, and forgets it.
    pub fn confess(&mut self, link: &Link) {
        if !self.0.is_empty() {
            let remedy = format!(
                "The next run on {} does it, and so does `adb shell '{}'` there.",
                link.serial(),
                self.commands()
            );
            link.tell("Settings not put back", remedy);
            self.0.clear();
        }
    }
}

/// The values of [`WISHES`]. `None` if the phone answers in a way that we could not undo.
async fn read(link: &Link) -> Result<Option<Vec<String>>, DeviceError> {
    let output = link.run(&WISHES.map(|(key, _)| format!("settings get global {key}")).join("; ")).await?;
    let values: Vec<String> = String::from_utf8_lossy(&output.stdout).lines().map(|it| it.trim().to_owned()).collect();
    Ok((values.len() == WISHES.len() && values.iter().all(|value| is_value(value))).then_some(values))
}

/// A value that passes is also safe to give to the shell unquoted.
fn is_value(text: &str) -> bool {
    text == UNSET || text.parse::<f64>().is_ok()
}

fn is_same(value: &str, wish: &str) -> bool {
    value.parse::<f64>().ok() == wish.parse().ok()
}

fn put(key: &str, value: &str) -> String {
    if value == UNSET { format!("settings delete global {key}") } else { format!("settings put global {key} {value}") }
}
