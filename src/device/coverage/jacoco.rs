//! JaCoCo's XML report, from a command of the user's.

use std::io::Read;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::device::host_command::{Ended, HostCommand};
use crate::screen::text::{clean, decode};

/// The report of an app with 200,000 methods has about 150 MiB.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Report {
    /// Every method, as `org.example.Main.onCreate(Landroid/os/Bundle;)V`, and whether it has run.
    pub methods: Vec<(String, bool)>,
}

/// Runs the command, which writes the report to `{out}` or prints it. None if the user interrupted it.
pub fn fetch(command: &HostCommand) -> Result<Option<Report>, String> {
    let cannot_run = |error| format!("it cannot be run: {error}");
    // A new folder each time, so that an old report cannot pass for a new one.
    let folder = tempfile::tempdir().map_err(cannot_run)?;
    let (out, log) = (folder.path().join("jacoco.xml"), folder.path().join("printed"));
    match command.run(&out, &log).map_err(cannot_run)? {
        Ended::Well => read(if out.is_file() { &out } else { &log }).map(Some),
        Ended::Badly(how) => Err(how),
        Ended::Overdue => {
            Err(format!("it took over {}, which is --jacoco-timeout", humantime::format_duration(command.limit)))
        }
        Ended::Interrupted => Ok(None),
    }
}

fn read(path: &Path) -> Result<Report, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("its report cannot be read: {error}"))? as u64 > MAX_BYTES {
        return Err(format!("its report is larger than {} MiB", MAX_BYTES >> 20));
    }
    parse(&decode(&bytes))
}

/// Starts at `<report`, so the DOCTYPE and the DTD that it names are never looked at.
pub fn parse(text: &str) -> Result<Report, String> {
    let start = text.find("<report").ok_or("it neither wrote a JaCoCo XML report to {out} nor printed one")?;
    let mut reader = Reader::from_str(&text[start..]);
    let (mut report, mut class, mut in_method) = (Report::default(), String::new(), false);
    loop {
        match reader.read_event().map_err(|error| format!("its report is broken: {}", clean(&error.to_string())))? {
            Event::Start(tag) if tag.name().as_ref() == "class" => class = attribute(&tag, "name").replace('/', "."),
            Event::Start(tag) if tag.name().as_ref() == "method" => {
                let name = format!("{class}.{}{}", attribute(&tag, "name"), attribute(&tag, "desc"));
                report.methods.push((clean(&name), false));
                in_method = true;
            }
            // The counters of classes, packages and the report only add these up.
            Event::Start(tag) | Event::Empty(tag) if in_method && attribute(&tag, "type") == "METHOD" => {
                let has_run = attribute(&tag, "covered").parse().is_ok_and(|count: u32| count > 0);
                report.methods.last_mut().into_iter().for_each(|method| method.1 = has_run);
            }
            Event::End(tag) if tag.name().as_ref() == "method" => in_method = false,
            Event::End(tag) if tag.name().as_ref() == "report" => break,
            Event::Eof => return Err("its report is cut short".into()),
            _ => {}
        }
    }
    if report.methods.is_empty() {
        return Err("its report lists no method. Give JaCoCo the app's class files".into());
    }
    Ok(report)
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.attributes().with_checks(false).flatten().find(|attribute| attribute.key.as_ref() == name);
    found.map(|found| quick_xml::escape::unescape(&found.value).unwrap_or_default().into_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(methods: &[bool]) -> String {
        let counter = |covered: usize, all: usize| {
            format!(r#"<counter type="METHOD" missed="{}" covered="{covered}"/>"#, all - covered)
        };
        let method = |(index, ran): (usize, &bool)| {
            let own = counter(usize::from(*ran), 1);
            format!(r#"<method name="&lt;m{index}&gt;" desc="()V"><counter type="LINE" covered="3"/>{own}</method>"#)
        };
        let (inside, sum): (String, _) = (
            methods.iter().enumerate().map(method).collect(),
            counter(methods.iter().filter(|ran| **ran).count(), methods.len()),
        );
        format!(
            r#"<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="a">
            <group name="g"><package name="a/b"><class name="a/b/C">{inside}{sum}</class>{sum}</package></group>{sum}</report>"#
        )
    }

    #[test]
    fn what_is_cut_short_or_empty_is_refused() {
        let whole = written(&[true]);
        (0..whole.len()).for_each(|length| assert!(parse(&whole[..length]).is_err(), "{length}"));
        assert!(parse(&written(&[])).unwrap_err().contains("lists no method"));
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn a_real_report_has_its_own_totals() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/traces/jacoco-2023-identifier");
        let Report { methods } = read(&folder.join("jacocoTestReport.xml")).unwrap();
        assert_eq!((methods.iter().filter(|(_, ran)| *ran).count(), methods.len()), (7, 8));
        assert_eq!(methods[0].0, "app.identifier.MainActivity.<init>()V");
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(64))]

        #[test]
        fn each_method_is_read_once(ran in prop::collection::vec(any::<bool>(), 1..9), noise in "[^<]{0,20}") {
            let expected = ran.iter().enumerate().map(|(index, ran)| (format!("a.b.C.<m{index}>()V"), *ran));
            let report = parse(&format!("{noise}{}{noise}", written(&ran)));
            prop_assert_eq!(report, Ok(Report { methods: expected.collect() }));
        }
    }
}
