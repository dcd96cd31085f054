//! Writes a session's results for other tools, and for people who do not have this one.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::error::{Error, Exit, Outcome};
use super::output::{self, count};
use crate::device::web;
use crate::export::graph::Drawing;
use crate::export::{Findings, Only, html, junit, maestro};
use crate::session::Session;

#[derive(Args)]

pub struct ExportOptions {
    /// The session's folder
    session: PathBuf,
    #[arg(long, value_enum)]
    format: Format,
    /// The file to write, or - for standard output. For maestro, a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// One crash, dependency or case
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Draw outlines of screens in place of their screenshots
    #[arg(long)]
    no_screenshots: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One page that works offline
    Html,
    /// A flow for each dependency, shrunk crash and mapped case
    Maestro,
    /// Cases, crashes and dependencies as tests, for a CI server
    Junit,
    /// The page graph, for Graphviz
    Dot,
    /// The page graph, for Markdown
    Mermaid,
}

pub fn run(options: &ExportOptions) -> Outcome {
    let session = Session::open(&options.session)?;
    let (knowledge, target) = (&session.knowledge, &session.header.target);
    let named = |id: &String| {
        Only::named(knowledge, id).ok_or_else(|| {
            let folder = output::quoted(&options.session);
            Error::usage(format!(
                "{folder} has no crash, dependency or case {id}. `epiweave summary {folder}` lists them."
            ))
        })
    };
    let findings = Findings::of(knowledge, options.only.as_ref().map(named).transpose()?);
    let text = match options.format {
        Format::Html => html::document(&session, &findings, !options.no_screenshots),
        Format::Junit => {
            junit::findings(target, knowledge, &findings, (!options.no_screenshots).then_some(&session.folder))
        }
        Format::Dot => Drawing::of(knowledge, &findings).dot(target, knowledge),
        Format::Mermaid => Drawing::of(knowledge, &findings).mermaid(knowledge),
        Format::Maestro => return write_flows(&session, &findings, &options.out),
    };
    write(&session, &options.out, &text)?;
    Ok(Exit::Clean)
}

fn write_flows(session: &Session, findings: &Findings, out: &Path) -> Outcome {
    if web::is_address(&session.header.target) {
        let folder = session.folder.display();
        return Err(Error::usage(format!(
            "{folder} is of a web app, and the flows are for Android. Use `epiweave replay`."
        )));
    }
    let is_one_file = out == Path::new("-") || out.extension().is_some_and(|it| it == "yaml" || it == "yml");
    let (mut flows, mut names) = (Vec::new(), BTreeSet::new());
    for flow in maestro::flows(session, findings) {
        match flow.text {
            Ok(text) => flows.push((file_name(&flow.id, &mut names), text)),
            Err(cause) if findings.only.is_some() => {
                return Err(Error::usage(format!("{} has no flow: {cause}.", flow.id)));
            }
            Err(cause) => output::progress(&format!("{} has no flow: {cause}.", flow.id)),
        }
    }
    if is_one_file {
        let [(_, text)] = &flows[..] else {
            let found = count(flows.len(), "flow", "flows");
            return Err(Error::usage(format!(
                "{} can hold one flow, and there are {found}. Name a folder, or use --only.",
                out.display()
            )));
        };
        return write(session, out, text).map(|()| Exit::Clean);
    }
    std::fs::create_dir_all(out).map_err(|error| cannot_write(out, &error))?;
    flows.iter().try_for_each(|(name, text)| save(session, &out.join(name), text))?;
    output::progress(&format!("Wrote {} to {}.", count(flows.len(), "flow", "flows"), out.display()));
    Ok(Exit::Clean)
}

/// A case's id may be anything, and some file systems ignore case.
fn file_name(id: &str, taken: &mut BTreeSet<String>) -> String {
    let stem: String = id.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    let mut names =
        (1..).map(|number| if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn write(session: &Session, out: &Path, text: &str) -> Outcome<()> {
    if out == Path::new("-") {
        return output::text(text.trim_end());
    }
    save(session, out, text)?;
    output::progress(&format!("Wrote {}.", out.display()));
    Ok(())
}

/// The file is whole, or as it was.
fn save(session: &Session, path: &Path, text: &str) -> Outcome<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if session.owns(path) {
        return Err(Error::usage(format!(
            "{} is a part of the session. Name another file with --out.",
            path.display()
        )));
    }
    let write = || {
        std::fs::create_dir_all(folder)?;
        // A device or a pipe cannot be replaced.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return std::fs::write(path, text);
        }
        let partial = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".epiweave").make_in(folder, partial)?;
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Error {
    Error::usage(format!("cannot write {}: {error}. Name another place with --out.", path.display()))
}
