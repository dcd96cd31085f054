//! One page that needs nothing else: no script, no font and no network.

mod curve;
mod findings;
mod map;
mod pictures;

use self::pictures::Album;
use super::graph::Drawing;
use super::{Findings, markup};
use crate::model::{CaseVerdict, Knowledge};
use crate::session::Session;

const STYLE: &str = include_str!("style.css");

pub fn document(session: &Session, findings: &Findings, has_screenshots: bool) -> String {
    let (knowledge, target) = (&session.knowledge, markup(&session.header.target));
    let mut album = Album::new(session, has_screenshots);
    let crashes = findings.crashes.iter().map(|it| findings::crash(knowledge, it, &mut album)).collect();
    let dependencies = findings.dependencies.iter().map(|it| findings::dependency(knowledge, it, &mut album)).collect();
    let cases =
        findings.cases.iter().map(|it| findings::case(knowledge, it, findings.only.is_some(), &mut album)).collect();
    let mut sections: Vec<(&str, String)> =
        vec![("Crashes", crashes), ("Dependencies", dependencies), ("Cases", cases)];
    if findings.only.is_none() {
        sections.insert(0, ("Coverage", curve::figure(knowledge)));
        sections.push(("Pages", map::figure(knowledge, &Drawing::of(knowledge, findings), &mut album)));
    }
    sections.retain(|(_, body)| !body.is_empty());
    let links: String = sections.iter().map(|(name, _)| format!("<a href=\"#{name}\">{name}</a>")).collect();
    let overview = match findings.only {
        None => format!("{}<nav>{links}</nav>", tiles(knowledge, findings)),
        Some(_) => String::new(),
    };
    let heading =
        |name: &str| if findings.only.is_none() { format!("<h2 id=\"{name}\">{name}</h2>") } else { String::new() };
    let body: String =
        sections.iter().map(|(name, body)| format!("<section>{}\n{body}</section>\n", heading(name))).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>{target} · epiweave</title>\n<style>\n{STYLE}</style></head>\n\
         <body><header><h1>{target}</h1><p class=\"dim\">{}</p>{overview}</header>\n{body}{}</body></html>\n",
        markup(&circumstances(knowledge)),
        album.definitions(),
    )
}

/// The device's serial is left out, as it may be a host's address.
fn circumstances(knowledge: &Knowledge) -> String {
    let device = knowledge.devices.last();
    let version = device.and_then(|it| it.app_version.as_ref()).map(|version| format!("Version {version}"));
    let strategy =
        knowledge.settings.as_ref().map(|it| format!("strategy {}, {} events", it.strategy, knowledge.events));
    let import = knowledge.import.as_ref().map(|it| format!("{} imported events", it.events));
    let parts: Vec<String> =
        [version, device.map(|it| it.name.clone()), strategy, import].into_iter().flatten().collect();
    parts.join(" · ")
}

fn tiles(knowledge: &Knowledge, findings: &Findings) -> String {
    let coverage = knowledge.figures().into_iter().next().map(|figure| match figure.percent() {
        Some(percent) => (format!("{percent:.1}%"), format!("{} covered", figure.kind)),
        None => (figure.covered.to_string(), format!("{} covered", figure.kind)),
    });
    let passed = knowledge.case_runs.values().filter(|run| run.verdict == CaseVerdict::Passed).count();
    let cases = (!knowledge.case_runs.is_empty())
        .then(|| (format!("{passed} of {}", findings.cases.len()), "cases passed".into()));
    let counts = [
        (knowledge.live_pages().count(), "page", "pages"),
        (findings.dependencies.len(), "dependency", "dependencies"),
        (findings.crashes.len(), "crash", "crashes"),
    ];
    let counts = counts.map(|(count, one, many)| (count.to_string(), if count == 1 { one } else { many }.to_owned()));
    let tiles = coverage.into_iter().chain(counts).chain(cases);
    format!(
        "<ul class=\"tiles\">{}</ul>",
        String::from_iter(tiles.map(|(figure, name)| format!("<li><b>{figure}</b>{name}</li>")))
    )
}
