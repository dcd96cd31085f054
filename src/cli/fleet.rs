//! Installs the app on each device of a run and connects to them, all at once.

use super::device::DeviceOptions;
use super::error::{Error, Outcome};
use super::reach::Reach;
use super::target::Target;
use crate::device::web;
use crate::engine::Assigned;
use crate::model::Reset;

/// Each has its own thread, since installing takes seconds and a farm is far away. The first fault is the answer.
fn on_each<T: Send>(reaches: &[Reach], work: impl Fn(&Reach) -> Outcome<T> + Sync) -> Outcome<Vec<T>> {
    let results: Vec<_> = std::thread::scope(|scope| {
        let threads = Vec::from_iter(reaches.iter().map(|reach| scope.spawn(|| work(reach))));
        threads.into_iter().map(|thread| thread.join()).collect()
    });
    results
        .into_iter()
        .map(|result| result.map_err(|_| Error::outside("connecting stopped on a fault of our own."))?)
        .collect()
}

pub fn install(app: &Target, reaches: &[Reach], reset: Reset) -> Outcome<()> {
    if reaches.len() > 1 && web::is_address(&app.package) {
        return Err(Error::usage("a web app is explored in one browser. Leave out --device."));
    }
    if reaches.len() > 1 {
        // Two names for one device would install over each other, and then fight for its screen.
        let places = on_each(reaches, |reach| reach.open().map(|handset| handset.whereabouts()))?;
        if let Some(twice) = places.iter().enumerate().find(|(at, place)| places[..*at].contains(place)) {
            return Err(Error::usage(format!("{} is given twice, under two names. Name each device once.", twice.1)));
        }
    }
    on_each(reaches, |reach| app.install(reach, reset)).map(drop)
}

pub fn connect(options: &DeviceOptions, reaches: &[Reach], package: &str) -> Outcome<Vec<Assigned>> {
    let devices = on_each(reaches, |reach| {
        let device = options.connect(reach, package)?;
        Ok(Assigned { serial: reach.name(&device.info().id), ..device.into() })
    })?;
    let version = |it: &Assigned| it.device.info().app_version.clone().unwrap_or_else(|| "an unknown version".into());
    match devices.iter().find(|other| version(other) != version(&devices[0])) {
        Some(other) => Err(Error::usage(format!(
            "{} has {} of {package}, and {} has {}. Install one build on all, or name its .apk as the target.",
            devices[0].serial,
            version(&devices[0]),
            other.serial,
            version(other)
        ))),
        None => Ok(devices),
    }
}
