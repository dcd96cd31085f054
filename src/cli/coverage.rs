//! The options for coverage, the totals that a run starts with, and how figures are printed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::error::{Error, Exit, Outcome};
use super::reach::Reach;
use super::target::Target;
use crate::device::DeviceInfo;
use crate::device::apk::Manifest;
use crate::device::coverage::androlog;
use crate::device::host_command::HostCommand;
use crate::model::{Figure, Knowledge, Reading, Record, Totals};
use crate::session::Writer;

const HEADING: &str = "Coverage";
const JACOCO_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Args, Clone, Default)]
pub struct CoverageOptions {
    /// How many methods AndroLog instrumented: a number, or the file that its -j option wrote
    #[arg(long, value_name = "N|FILE", help_heading = HEADING)]
    pub coverage_total: Option<PathBuf>,
    /// A shell command that writes JaCoCo's XML report to {out}. It runs at the start, around each plan and at the end
    #[arg(long, value_name = "CMD", help_heading = HEADING)]
    pub jacoco_command: Option<String>,
    /// How long that command may take [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = time_limit, help_heading = HEADING)]
    pub jacoco_timeout: Option<Duration>,
}

pub fn time_limit(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).ok().filter(|time| !time.is_zero()).ok_or("give a time such as 90s or 30m")
}

impl CoverageOptions {
    pub fn total(&self) -> Outcome<Option<u32>> {
        self.coverage_total.as_deref().map(androlog::total).transpose().map_err(Error::usage)
    }

    pub fn jacoco(&self, package: &str, serial: &str, reach: &Reach) -> Option<HostCommand> {
        Some(HostCommand {
            line: self.jacoco_command.clone().filter(|line| !line.trim().is_empty())?,
            limit: self.jacoco_timeout.unwrap_or(JACOCO_TIMEOUT),
            package: package.to_owned(),
            serial: serial.to_owned(),
            server: reach.server,
            cancel: reach.cancel.clone(),
        })
    }
}

/// What the manifest declares: the named APK's, or else the installed one's. The inner error says why it is unknown.
pub fn declared(target: &Target, reach: &Reach) -> Outcome<Result<Totals, String>> {
    let totals = |manifest: &Manifest| Totals {
        activities: manifest.activities.clone(),
        aliases: manifest.aliases.clone(),
        ..Totals::default()
    };
    if let Some(apk) = &target.apk {
        return Ok(Ok(totals(&apk.manifest)));
    }
    match reach.open() {
        Ok(handset) => Ok(handset.manifest(&target.package)?.map(|manifest| totals(&manifest))),
        Err(error) if error.exit == Exit::Interrupted => Err(error),
        Err(error) => Ok(Err(error.message)),
    }
}

/// A total that this run does not know stays as it was, unless the app's version has changed.
pub fn record_totals(
    writer: &mut Writer,
    device: &DeviceInfo,
    declared: Option<Totals>,
    methods: Option<u32>,
) -> Outcome<()> {
    let knowledge = &writer.session.knowledge;
    let is_same_build = knowledge.devices.last().is_none_or(|last| last.app_version == device.app_version);
    let kept = if is_same_build { knowledge.totals.clone() } else { Totals::default() };
    let functions = knowledge.totals.functions.clone();
    let totals = Totals { methods: methods.or(kept.methods), functions, ..declared.unwrap_or(kept) };
    if totals != knowledge.totals {
        writer.append(Record::Totals(totals))?;
    }
    Ok(())
}

/// The most telling figure, with all of them under `all`.
pub fn document(knowledge: &Knowledge) -> Value {
    let one = |figure: &Figure| {
        let Figure { kind, source, covered, total, at_load, warning } = figure;
        let mut one = json!({"kind": kind, "covered": covered, "total": total, "percent": figure.percent(), "source": source.to_lowercase(), "warning": warning});
        if at_load.is_some() {
            (one["at_load"], one["beyond_load"]) = (json!(at_load), json!(figure.beyond_load()));
        }
        one
    };
    let all: Vec<Value> = knowledge.figures().iter().map(one).collect();
    let mut document = all.first().cloned().unwrap_or_default();
    document["all"] = all.into();
    document
}

/// A line for each figure that says more than the session's counts do.
pub fn lines(knowledge: &Knowledge) -> Vec<String> {
    let line = |figure: Figure| {
        let source = match (figure.source, figure.total) {
            ("screens", _) => return None,
            ("manifest", _) => "that the manifest declares".to_owned(),
            (source, _) if figure.at_load.is_some() => {
                format!("by {source}, {} beyond those that run at load", figure.beyond_load()?)
            }
            (source, None) if figure.warning.is_none() => format!("by {source}; --coverage-total gives a percentage"),
            (source, _) => format!("by {source}"),
        };
        Some(
            format!("  Covered {figure} {source}. {}", figure.warning.as_deref().unwrap_or_default())
                .trim_end()
                .to_owned(),
        )
    };
    let none = (knowledge.settings.is_some() && knowledge.method_figures().next().is_none())
        .then_some("  No method coverage was reported.");
    none.map(str::to_owned).into_iter().chain(knowledge.figures().into_iter().filter_map(line)).collect()
}

/// Follows a headless run's coverage from its records.
pub struct Gauge {
    totals: Totals,
    methods: u32,
    reading: Option<Reading>,
    locations: BTreeSet<String>,
}

impl Gauge {
    pub fn of(knowledge: &Knowledge) -> Self {
        Self {
            totals: knowledge.totals.clone(),
            methods: knowledge.methods,
            reading: knowledge.reading_after(knowledge.steps.len()).cloned(),
            locations: knowledge.activities().into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn take_in(&mut self, record: &Record) {
        match record {
            Record::Step(step) => self.methods += step.methods_gained(),
            Record::Totals(totals) => self.totals = totals.clone(),
            Record::Reading(reading) => self.reading = Some(reading.clone()),
            Record::Page(page) if !page.location.is_empty() => drop(self.locations.insert(page.location.clone())),
            _ => {}
        }
    }

    /// `412 of 1000 methods (41.2%) by AndroLog, 9 activities`.
    pub fn line(&self) -> String {
        let methods = self.reading.iter().map(Reading::figure).chain(self.totals.logged(self.methods));
        let methods = methods.map(|figure| format!("{figure} by {}", figure.source));
        let activities = self.totals.visited(self.locations.iter().map(String::as_str));
        methods.chain([activities.to_string()]).collect::<Vec<_>>().join(", ")
    }
}
