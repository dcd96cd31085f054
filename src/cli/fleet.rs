//! Installs the app on each device of a run and connects to them, all at once.

use super::device::DeviceOptions;
use super::error::{Error, Outcome};
use super::reach::{Reach, repeated};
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
    let answer = |(result, reach): (std::thread::Result<Outcome<T>>, &Reach)| {
        let answer = result.map_err(|_| Error::outside("connecting stopped on a fault of our own."))?;
        answer.map_err(|error| match reach.given().filter(|_| reaches.len() > 1 || reach.server.is_some()) {
            Some(name) => Error { message: format!("--device {name}: {}", error.message), ..error },
            None => error,
        })
    };
    results.into_iter().zip(reaches).map(answer).collect()
}

pub fn install(app: &Target, reaches: &[Reach], reset: Reset) -> Outcome<()> {
    if reaches.len() > 1 && web::is_address(&app.package) {
        return Err(Error::usage("a web app is explored in one browser. Leave out --device."));
    }
    check_distinct(reaches)?;
    on_each(reaches, |reach| app.install(reach, reset)).map(drop)
}

/// Two names for one device would install over each other, and then fight for its screen.
pub fn check_distinct(reaches: &[Reach]) -> Outcome<()> {
    if reaches.len() < 2 {
        return Ok(());
    }
    match repeated(&on_each(reaches, |reach| reach.open().map(|handset| handset.whereabouts()))?) {
        Some(twice) => Err(Error::usage(format!("{twice} is given twice, under two names. Name each device once."))),
        None => Ok(()),
    }
}

pub fn connect(options: &DeviceOptions, reaches: &[Reach], package: &str) -> Outcome<Vec<Assigned>> {
    let devices = on_each(reaches, |reach| {
        let device = options.connect(reach, package)?;
        Ok(Assigned { serial: reach.name(&device.info().id), ..device.into() })
    })?;
    let versions = devices.iter().map(|it| (it.serial.clone(), it.device.info().app_version.clone()));
    check_one_build(&Vec::from_iter(versions)).map(|()| devices)
}

/// Each is a device's name, and its version of the app.
pub fn check_one_build(builds: &[(String, Option<String>)]) -> Outcome<()> {
    let has = |(name, version): &(String, Option<String>)| {
        format!("{name} has {}", version.as_deref().unwrap_or("an unknown version"))
    };
    match builds.iter().find(|(_, version)| *version != builds[0].1) {
        Some(other) => Err(Error::usage(format!(
            "{} of the app, and {}. Install one build on all, or name its .apk as the target.",
            has(&builds[0]),
            has(other)
        ))),
        None => Ok(()),
    }
}
