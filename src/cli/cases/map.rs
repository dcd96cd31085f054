//! `cases map`, and the mapping that comes before a run.

use std::cell::LazyCell;

use tokio_util::sync::CancellationToken;

use super::adviser::Adviser;
use super::args::SuiteOptions;
use super::folder::Slot;
use super::kept::Kept;
use super::report::{self, Row};
use crate::analysis::Insight;
use crate::analysis::mapping::{Conventions, Mapper};
use crate::cli::bar::Bar;
use crate::cli::error::{Error, Outcome};
use crate::cli::output;
use crate::import::mapping_file::fingerprint;
use crate::import::{conventions, suite};
use crate::model::{Case, CaseId, Id, Knowledge, Mapping, Part, Record, Script};
use crate::reason::View;
use crate::session::{Blobs, Session, Writer};

pub fn run(options: &SuiteOptions) -> Outcome {
    let scripts = chosen(options)?;
    let mut reasoner = options.reasoner.build(CancellationToken::new())?;
    let mut adviser = Adviser::new(reasoner.as_mut());
    let (session, cases, calls) = if options.shard.is_some() {
        let session = Session::open(&options.session)?;
        let cases = map(options, &session.knowledge, scripts, &mut adviser)?;
        (session, cases, adviser.finish(None)?)
    } else {
        let mut writer = Writer::resume(&options.session)?;
        let cases = map(options, &writer.session.knowledge, scripts, &mut adviser)?;
        let calls = adviser.finish(Some(&mut writer))?;
        record(&mut writer, &cases)?;
        (writer.into_session(), cases, calls)
    };
    let rows: Vec<Row> =
        cases.iter().map(|case| Row { case, run: None, mapping_calls: calls.of(&case.script) }).collect();
    report::print(&session.knowledge, &rows, options.json)
}

/// The file's cases that `--only` and `--shard` leave, in its order.
pub fn chosen(options: &SuiteOptions) -> Outcome<Vec<Script>> {
    let suite = suite::read(&options.file).map_err(|error| Error::usage(format!("{error}.")))?;
    suite.skipped.iter().for_each(|what| output::progress(&format!("{}: {what}.", options.file.display())));
    if let Some(id) = options.only.iter().find(|id| suite.cases.iter().all(|script| script.id != **id)) {
        let file = options.file.display();
        return Err(Error::usage(format!("{file} has no case with the id {id}. Leave out --only to list its ids.")));
    }
    let named = suite.cases.into_iter().filter(|script| options.only.is_empty() || options.only.contains(&script.id));
    let shared_out = named.enumerate().filter(|(index, _)| options.shard.is_none_or(|shard| shard.takes(*index)));
    Ok(shared_out.map(|(_, script)| script).collect())
}

/// A case for each script, mapped only where no mapping stands. New cases have the ids that [`record`] will give them.
pub fn map(
    options: &SuiteOptions,
    knowledge: &Knowledge,
    scripts: Vec<Script>,
    adviser: &mut Adviser,
) -> Outcome<Vec<Case>> {
    let conventions = conventions(options, knowledge)?;
    let insight = LazyCell::new(|| Insight::of(knowledge));
    let mapper = LazyCell::new(|| Mapper::new(knowledge, &insight, &conventions));
    let kept = Kept::of(knowledge, &scripts);
    let (mut standing, mut slots) = (Vec::new(), Vec::new());
    for script in &scripts {
        let slot = options.mappings.as_ref().map(|folder| Slot::open(folder, script)).transpose()?;
        let in_session = kept.mapping(script);
        match slot.as_ref().and_then(|slot| Some((slot.standing(script, in_session.as_ref())?, slot))) {
            Some((written, slot)) => {
                // The session's own copy knows its widgets, and keeps its last run.
                let same = in_session.filter(|it| fingerprint(it) == fingerprint(&written));
                standing.push(Some(same.unwrap_or_else(|| resolved(&mapper, written, slot))));
                slots.push(None);
            }
            None => {
                standing.push(in_session.filter(|it| it.is_mapped() || it.source == Mapping::TESTER));
                slots.push(slot);
            }
        }
    }
    let open = scripts.iter().zip(&standing).filter(|(_, mapping)| mapping.is_none());
    let open: Vec<Script> = open.map(|(script, _)| script.clone()).collect();
    let blobs = &Blobs::of(&options.session);
    let fresh = (!open.is_empty()).then(|| {
        Bar::during("Mapping the cases", || {
            adviser.map_cases(View { knowledge, insight: &insight, blobs }, &open, &conventions)
        })
    });
    let mut fresh = fresh.transpose()?.into_iter().flatten();
    let mut new_ids = (knowledge.cases.len()..).map(CaseId::from_index);
    let cases = scripts.into_iter().zip(standing).filter_map(|(script, standing)| {
        let id = kept.id(&script).or_else(|| new_ids.next())?;
        Some(Case { id, mapping: standing.or_else(|| fresh.next())?, script })
    });
    let cases: Vec<Case> = cases.collect();
    for (case, slot) in cases.iter().zip(slots) {
        slot.map_or(Ok(()), |slot| slot.store(&case.script, &case.mapping))?;
    }
    Ok(cases)
}

pub fn conventions(options: &SuiteOptions, knowledge: &Knowledge) -> Outcome<Conventions> {
    let conventions = options.conventions.as_ref().map(|path| conventions::read(path, knowledge)).transpose();
    Ok(conventions.map_err(|error| Error::usage(format!("{error}.")))?.unwrap_or_default())
}

fn resolved(mapper: &Mapper, mut mapping: Mapping, slot: &Slot) -> Mapping {
    for index in mapper.resolve(&mut mapping) {
        let (step, path) = (&mapping.steps[index], slot.path.display());
        let (label, page) = (&step.target.label, &step.target.page);
        if step.part != Part::Finish {
            output::progress(&format!("{path}: the session has no \"{label}\" on {page}. A run will look for it."));
        }
    }
    mapping
}

/// Journals the cases that are new or changed. The others keep their last run.
pub fn record(writer: &mut Writer, cases: &[Case]) -> Outcome<()> {
    for case in cases {
        let case = &case.without_passwords(&writer.session.knowledge);
        if writer.session.knowledge.cases.get(case.id.index()) != Some(case) {
            writer.append(Record::Case(Box::new(case.clone())))?;
        }
    }
    Ok(writer.sync()?)
}
