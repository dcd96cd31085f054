//! `cases map`, and the mapping that comes before a run.

use std::collections::BTreeMap;

use tokio_util::sync::CancellationToken;

use super::args::SuiteOptions;
use super::report::{self, Row};
use crate::analysis::Insight;
use crate::analysis::mapping::Conventions;
use crate::cli::error::{Error, Outcome};
use crate::cli::output;
use crate::import::suite;
use crate::model::{Case, CaseId, Id, Knowledge, Mapping, Record, Script};
use crate::reason::{Reasoner, View};
use crate::session::{Session, Writer};

pub fn run(options: &SuiteOptions) -> Outcome {
    let scripts = chosen(options)?;
    let mut reasoner = options.reasoner.build(CancellationToken::new())?;
    let (session, cases) = if options.shard.is_some() {
        let session = Session::open(&options.session)?;
        let cases = map(options, &session.knowledge, scripts, reasoner.as_mut())?;
        (session, cases)
    } else {
        let mut writer = Writer::resume(&options.session)?;
        let cases = map(options, &writer.session.knowledge, scripts, reasoner.as_mut())?;
        record(&mut writer, &cases)?;
        (writer.into_session(), cases)
    };
    let rows: Vec<Row> = cases.iter().map(|case| Row { case, run: None }).collect();
    report::print(&session.knowledge, &rows, options.json)
}

/// The file's cases that `--only` and `--shard` leave, in its order.
pub fn chosen(options: &SuiteOptions) -> Outcome<Vec<Script>> {
    let suite = suite::read(&options.file).map_err(|error| Error::usage(format!("{error}.")))?;
    suite.skipped.iter().for_each(|what| output::progress(&format!("Skipped {what}.")));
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
    _options: &SuiteOptions,
    knowledge: &Knowledge,
    scripts: Vec<Script>,
    reasoner: &mut dyn Reasoner,
) -> Outcome<Vec<Case>> {
    let known: BTreeMap<&str, &Case> = knowledge.cases.iter().map(|case| (case.script.id.as_str(), case)).collect();
    let standing = |script: &Script| {
        let case = known.get(script.id.as_str()).filter(|case| case.script == *script)?;
        (case.mapping.is_mapped() || case.mapping.source == Mapping::TESTER).then(|| case.mapping.clone())
    };
    let open: Vec<Script> = scripts.iter().filter(|script| standing(script).is_none()).cloned().collect();
    let view = View { knowledge, insight: &Insight::of(knowledge) };
    let mut fresh = reasoner.map_cases(view, &open, &Conventions::default()).into_iter().map(|answer| answer.value);
    let mut new_ids = (knowledge.cases.len()..).map(CaseId::from_index);
    let cases = scripts.into_iter().filter_map(|script| {
        let id = known.get(script.id.as_str()).map(|case| case.id).or_else(|| new_ids.next())?;
        Some(Case { id, mapping: standing(&script).or_else(|| fresh.next())?, script })
    });
    Ok(cases.collect())
}

/// Journals the cases that are new or changed. The others keep their last run.
pub fn record(writer: &mut Writer, cases: &[Case]) -> Outcome<()> {
    for case in cases {
        if writer.session.knowledge.cases.get(case.id.index()) != Some(case) {
            writer.append(Record::Case(Box::new(case.clone())))?;
        }
    }
    Ok(writer.sync()?)
}
