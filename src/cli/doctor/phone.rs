//! The checks that need the adb server. Each needs those before it.

use std::time::Duration;

use super::DoctorOptions;
use super::check::Check;
use crate::cli::device::{AgentUse, DeviceOptions};
use crate::cli::error::{Error, Outcome};
use crate::cli::output::count;
use crate::cli::reach::Reach;
use crate::cli::target::Target;
use crate::cli::{agent, coverage, fleet};
use crate::device::Device;
use crate::device::android::{self, Android, Handset};
use crate::device::coverage::jacoco;

/// Someone is watching, so a locked or absent device is not waited for as a run would.
const PATIENCE: Duration = Duration::from_secs(5);
const NEEDS_APP: &str = "It needs a device with the app installed.";

pub fn examine(options: &DoctorOptions, reaches: &[Reach], report: &mut impl FnMut(Check)) {
    let builds = Vec::from_iter(reaches.iter().filter_map(|reach| examine_one(options, reach, report)));
    if let Err(error) = fleet::check_one_build(&builds) {
        report(Check::failed("app", error));
    }
}

/// Gives the device's name and its version of the app, unless a run would install another.
fn examine_one(
    options: &DoctorOptions,
    reach: &Reach,
    report: &mut impl FnMut(Check),
) -> Option<(String, Option<String>)> {
    let handset = find(reach, report);
    let target = options.target.as_deref().map(Target::named).transpose();
    let (app, mut driver) = match (&target, &handset) {
        (Err(error), _) => (Check::failed("app", Error::usage(&error.message)), None),
        (Ok(None), _) => (Check::skipped("app", "Name one to have it checked: epiweave doctor PACKAGE"), None),
        (Ok(Some(_)), None) => (Check::skipped("app", "It needs a device."), None),
        (Ok(Some(target)), Some(handset)) => match connect(&options.phone, target, handset, reach) {
            Ok((detail, driver)) => (Check::ok("app", detail), driver),
            Err(error) => (Check::failed("app", error), None),
        },
    };
    report(app);
    report(driver.as_mut().map_or(Check::skipped("screen", NEEDS_APP), |driver| Check::of("screen", screen(driver))));
    report(agent(&options.phone, driver.as_ref()));
    let target = target.ok().flatten().filter(|target| target.apk.is_some() || driver.is_some());
    let installed = handset.as_ref().zip(target.as_ref()).filter(|_| driver.is_some());
    let build = driver.map(|driver| (reach.name(&driver.info().id), driver.info().app_version.clone()));
    report(methods(options, installed, reach).unwrap_or_else(|error| Check::failed("coverage", error)));
    report(target.as_ref().map_or(Check::skipped("activities", NEEDS_APP), |target| activities(target, reach)));
    build.filter(|_| target.is_some_and(|target| target.apk.is_none()))
}

fn find(reach: &Reach, report: &mut impl FnMut(Check)) -> Option<Handset> {
    let listed = android::devices(reach.server, reach.cancel.clone()).map_err(Error::from);
    let has_server = listed.is_ok();
    let lists = |devices: Vec<_>| format!("It answers, and lists {}.", count(devices.len(), "device", "devices"));
    report(Check::of("adb server", listed.map(lists)));
    if !has_server {
        report(Check::skipped("device", "It needs the adb server."));
        return None;
    }
    let named = reach.open().and_then(|handset| Ok((handset.name()?, handset)));
    let (name, handset) = named.map_err(|error| report(Check::failed("device", error))).ok()?;
    report(Check::ok("device", format!("{name} ({}).", reach.name(handset.serial()))));
    Some(handset)
}

/// As a run does, but it changes no setting. An APK that is not installed yet is no fault.
fn connect(
    given: &DeviceOptions,
    target: &Target,
    handset: &Handset,
    reach: &Reach,
) -> Outcome<(String, Option<Android>)> {
    let package = &target.package;
    if let Some(apk) = &target.apk
        && !handset.has(package)?
    {
        return Ok((format!("{} is {package}, which a run will install.", apk.path.display()), None));
    }
    // A required agent that fails is the agent's check to report.
    let agent = given.agent.filter(|agent| *agent == AgentUse::Off);
    let device_wait = given.device_wait.or(Some(PATIENCE));
    let options = DeviceOptions { agent, device_wait, leave_settings: true, ..given.clone() };
    let driver = options.connect_phone(reach, package)?;
    let version = driver.info().app_version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    Ok((format!("{package}{version} is installed, and has an activity to start at."), Some(driver)))
}

fn screen(driver: &mut Android) -> Outcome<String> {
    Ok(format!("It can be read: {}.", count(driver.look()?.tree.nodes.len(), "view", "views")))
}

/// With no app to connect to, only the file is checked.
fn agent(options: &DeviceOptions, driver: Option<&Android>) -> Check {
    let state = driver.map_or_else(agent::status, |driver| driver.agent_state().map(str::to_owned));
    match (state, options.agent) {
        (_, Some(AgentUse::Off)) => Check::skipped("agent", "It is turned off."),
        (Ok(state), _) => Check::ok("agent", state),
        (Err(problem), Some(AgentUse::Required)) => Check::failed("agent", Error::outside(problem)),
        (Err(problem), _) => Check::warning("agent", &problem),
    }
}

fn methods(options: &DoctorOptions, installed: Option<(&Handset, &Target)>, reach: &Reach) -> Outcome<Check> {
    let total = options.coverage.total()?;
    let Some((handset, target)) = installed else { return Ok(Check::skipped("coverage", NEEDS_APP)) };
    if let Some(command) = options.coverage.jacoco(&target.package, handset.serial(), reach) {
        let remedy = "Run it by hand, while the app runs.";
        let failed = |cause| Error::outside(format!("The JaCoCo command failed: {cause}. {remedy}"));
        let methods = jacoco::fetch(&command).map_err(failed)?.unwrap_or_default().methods;
        let covered = methods.iter().filter(|(_, has_run)| *has_run).count();
        return Ok(Check::ok("coverage", format!("JaCoCo reports {covered} of {} methods.", methods.len())));
    }
    let tag = options.phone.coverage_tag.clone().unwrap_or(android::Options::new(None, "").coverage_tag);
    let warning = match (handset.has_logged_methods(&tag)?, total) {
        (true, Some(total)) => return Ok(Check::ok("coverage", format!("AndroLog logs methods, of {total} in all."))),
        (true, None) => "AndroLog logs methods, but their total is unknown. Give --coverage-total for a percentage.",
        (false, _) => &format!(
            "The log has no method under the tag {tag}, so a run may count only activities. If the app has AndroLog, \
             start it once and check again. Otherwise instrument it, or give --jacoco-command."
        ),
    };
    Ok(Check::warning("coverage", warning))
}

fn activities(target: &Target, reach: &Reach) -> Check {
    let name = "activities";
    match coverage::declared(target, reach) {
        Ok(Ok(totals)) => Check::ok(name, format!("The manifest declares {}.", totals.activities.len())),
        Ok(Err(why)) => {
            Check::warning(name, &format!("Their total is unknown: {why}. Name the app's .apk as the target."))
        }
        Err(error) => Check::failed(name, error),
    }
}
