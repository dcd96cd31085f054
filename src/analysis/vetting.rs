//! Turns what a tester asks for into records. Whoever holds the journal calls it, so ids cannot clash.

use super::case_edits::{self, Piece};
use super::identity::digest;
use super::ledger::claims::{dependency_key, find_dependency};
pub use crate::model::MAX_TEXT;
use crate::model::*;
use crate::screen::text::clean;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Judge(DependencyId, Option<Verdict>),
    Comment(DependencyId, String),
    /// It is accepted at once.
    Add {
        causes: Vec<Setting>,
        effect: Effect,
    },
    Place(MseId, Option<Standing>),
    Rescope(MseId, Option<Scope>),
    KnowCrash(CrashId, bool),
    CommentOnCrash(CrashId, String),
    Rename(PageId, String),
    Merge {
        page: PageId,
        into: PageId,
    },
    /// The states become a page of their own.
    Split {
        states: Vec<StateId>,
        title: String,
    },
    Undo,
    Redo,
    /// A plan, which runs as soon as a device is there.
    Compose {
        wipe: bool,
        settings: Vec<Setting>,
        targets: Vec<PageId>,
        reason: String,
    },
    Retest(DependencyId),
    Remap(CaseId, Vec<Piece>),
    /// A case of the tester's own steps since the last launch, which came at this step or after it.
    RecordCase {
        text: String,
        expected: String,
        since: StepId,
    },
}

/// The records to append, in order, and a sentence on what they do.
pub struct Granted {
    pub records: Vec<Record>,
    pub news: String,
}

/// The error is a sentence on why not. The request's ids must come from this session.
pub fn grant(knowledge: &Knowledge, request: Request) -> Result<Granted, String> {
    let mut records = Vec::new();
    let (what, change) = match request {
        Request::Undo => return step(knowledge, knowledge.vetted.undo.last(), "undo", "Undone"),
        Request::Redo => return step(knowledge, knowledge.vetted.redo.last(), "redo", "Redone"),
        Request::Remap(case, pieces) => {
            let mapping = Box::new(case_edits::assemble(knowledge, pieces, "The tester corrected it.")?);
            (format!("corrected case {}", knowledge.cases[case].script.id), Change::Mapping { case, mapping })
        }
        Request::RecordCase { text, expected, since } => {
            let (blank, mapping) = case_edits::recorded(knowledge, &checked(&text)?, &checked(&expected)?, since)?;
            let (what, case) = (format!("recorded case {}", blank.script.id), blank.id);
            records.extend((!knowledge.cases.has(case)).then(|| Record::Case(Box::new(blank))));
            (what, Change::Mapping { case, mapping: Box::new(mapping) })
        }
        Request::Compose { wipe, settings, targets, reason } => {
            return queue(Plan { wipe, settings, targets, reason, ..blank_plan(knowledge, PlanKind::Composed) });
        }
        Request::Retest(id) => return retest(knowledge, id),
        Request::Judge(id, verdict) => {
            let what = verdict.map_or(format!("cleared the verdict on {id}"), |verdict| format!("{verdict} {id}"));
            (what, Change::Dependency { id, vetting: Vetting { verdict, ..knowledge.vetting(id) } })
        }
        Request::Comment(id, text) => {
            let vetting = Vetting { comment: checked(&text)?, ..knowledge.vetting(id) };
            (format!("commented on {id}"), Change::Dependency { id, vetting })
        }
        Request::Add { causes, effect } => add(knowledge, causes, effect, &mut records)?,
        Request::Place(id, standing) => {
            let label = &knowledge.mses[id].label;
            let what = standing.map_or(format!("left {label} to the engine"), |standing| format!("{standing} {label}"));
            (what, Change::Mse { id, steering: Steering { standing, ..knowledge.steering(id) } })
        }
        Request::Rescope(id, scope) => {
            let name = scope.map_or("the reasoner's", Scope::name);
            let what = format!("set the scope of {} to {name}", knowledge.mses[id].label);
            (what, Change::Mse { id, steering: Steering { scope, ..knowledge.steering(id) } })
        }
        Request::KnowCrash(id, known) => {
            let what = format!("marked {id} as {}", if known { "known" } else { "new" });
            (what, Change::Crash { id, triage: Triage { known, ..knowledge.triage(id) } })
        }
        Request::CommentOnCrash(id, text) => {
            let triage = Triage { comment: checked(&text)?, ..knowledge.triage(id) };
            (format!("commented on {id}"), Change::Crash { id, triage })
        }
        Request::Rename(page, title) => {
            let title = title_of(&title)?;
            (format!("renamed {} to {title}", knowledge.pages[page].title), Change::Title { page, title })
        }
        Request::Merge { page, into } => merge(knowledge, page, into)?,
        Request::Split { states, title } => split(knowledge, states, title_of(&title)?, &mut records)?,
    };
    leaves_runs_alone(knowledge, &change)?;
    let news = format!("You {what}.");
    records.push(Record::Edit(Edit { kind: EditKind::Made, what, changes: vec![change] }));
    Ok(Granted { records, news })
}

/// The engine reports on a running case by the numbers of its steps.
fn leaves_runs_alone(knowledge: &Knowledge, change: &Change) -> Result<(), String> {
    let run = if let Change::Mapping { case, .. } = change { knowledge.case_runs.get(case) } else { None };
    match run.filter(|run| run.verdict == CaseVerdict::Running && knowledge.ending.is_none()) {
        Some(_) => Err("That case is running. Change it when it has run.".into()),
        None => Ok(()),
    }
}

fn step(knowledge: &Knowledge, edit: Option<&Edit>, verb: &str, done: &str) -> Result<Granted, String> {
    let edit = edit.ok_or(format!("There is nothing to {verb}."))?;
    edit.changes.iter().try_for_each(|change| leaves_runs_alone(knowledge, change))?;
    Ok(Granted { news: format!("{done}: {}.", edit.what), records: vec![Record::Edit(edit.clone())] })
}

fn checked(text: &str) -> Result<String, String> {
    let text = clean(text);
    if text.chars().count() > MAX_TEXT { Err(format!("That is over {MAX_TEXT} characters.")) } else { Ok(text) }
}

fn title_of(text: &str) -> Result<String, String> {
    Some(checked(text)?).filter(|title| !title.is_empty()).ok_or("A page needs a title.".into())
}

/// The records that make a dependency which the engine has not proposed. It is unlisted until it has a verdict.
pub fn introduce(knowledge: &Knowledge, mut causes: Vec<Setting>, effect: Effect, reason: &str) -> [Record; 2] {
    causes.sort();
    let (id, key) =
        (knowledge.dependencies.next_id(), dependency_key(knowledge, &causes, knowledge.page_at(effect.state)));
    let (status, reason) = (Status::Proposed, reason.to_owned());
    let unlisted = Change::Dependency { id, vetting: Vetting { withdrawn: true, ..Vetting::default() } };
    [
        Record::Dependency(Dependency { id, key, causes, effect, status, proof: None, reason, evidence: None }),
        Record::Edit(Edit { kind: EditKind::Carried, what: format!("made {id}"), changes: vec![unlisted] }),
    ]
}

fn add(
    knowledge: &Knowledge,
    causes: Vec<Setting>,
    effect: Effect,
    records: &mut Vec<Record>,
) -> Result<(String, Change), String> {
    if causes.is_empty() {
        return Err("A dependency needs a cause.".into());
    }
    let page = knowledge.page_of(effect.state).ok_or("A dependency needs a page of the app.")?;
    let known = find_dependency(knowledge, &dependency_key(knowledge, &causes, page)).map(|known| known.id);
    let (id, what) = match known.filter(|id| knowledge.listed_dependencies().any(|listed| listed.id == *id)) {
        Some(id) => (id, format!("accepted {id}, which has the same causes and page")),
        None => {
            let taken_back = known;
            let [mut made, unlisted] = introduce(knowledge, causes, effect, "Added by hand.");
            let id = taken_back.unwrap_or(knowledge.dependencies.next_id());
            if let Record::Dependency(dependency) = &mut made {
                dependency.id = id;
            }
            records.extend([made].into_iter().chain(taken_back.is_none().then_some(unlisted)));
            (id, format!("added {id}"))
        }
    };
    let vetting = Vetting { verdict: Some(Verdict::Accepted), withdrawn: false, ..knowledge.vetting(id) };
    Ok((what, Change::Dependency { id, vetting }))
}

fn merge(knowledge: &Knowledge, page: PageId, into: PageId) -> Result<(String, Change), String> {
    let states = knowledge.graph[page].states.clone();
    if page == into || states.is_empty() || knowledge.graph[into].states.is_empty() {
        return Err("Merging takes two pages that both have states.".into());
    }
    let what = format!("merged {} into {}", knowledge.pages[page].title, knowledge.pages[into].title);
    Ok((what, Change::Regroup { states, page: into }))
}

fn split(
    knowledge: &Knowledge,
    states: Vec<StateId>,
    title: String,
    records: &mut Vec<Record>,
) -> Result<(String, Change), String> {
    let first = &knowledge.states[*states.first().ok_or("Choose the states that make the new page.")?];
    let source = first.page.filter(|page| states.iter().all(|state| knowledge.page_of(*state) == Some(*page)));
    let source = source.ok_or("The states must all be of one page.")?;
    if knowledge.graph[source].states.iter().all(|state| states.contains(state)) {
        return Err("That is every state of the page. Leave one, or rename it.".into());
    }
    let (id, what) = (knowledge.pages.next_id(), format!("split {title} off {}", knowledge.pages[source].title));
    let (key, location) = (digest([knowledge.pages[source].key.as_str(), &title]), first.location.clone());
    records.push(Record::Page(Page { id, key, title, location, overlay: first.screen.overlay }));
    Ok((what, Change::Regroup { states, page: id }))
}

fn blank_plan(knowledge: &Knowledge, kind: PlanKind) -> Plan {
    Plan {
        id: knowledge.plans.next_id(),
        kind,
        iteration: knowledge.stage.map_or(1, |(_, iteration)| iteration),
        wipe: false,
        settings: Vec::new(),
        targets: Vec::new(),
        reason: String::new(),
        status: PlanStatus::Proposed,
        outcome: None,
        tests: None,
    }
}

fn retest(knowledge: &Knowledge, id: DependencyId) -> Result<Granted, String> {
    let mut queued =
        knowledge.plans.iter().filter(|it| it.kind == PlanKind::Retest && it.status == PlanStatus::Proposed);
    if let Some(plan) = queued.find(|it| it.tests == Some(id)) {
        return Err(format!("{id} is queued already, as {}.", plan.id));
    }
    let dependency = &knowledge.dependencies[id];
    queue(Plan {
        settings: dependency.causes.clone(),
        targets: vec![knowledge.page_at(dependency.effect.state)],
        reason: format!("Test {id} again: with its causes, and without each."),
        tests: Some(id),
        ..blank_plan(knowledge, PlanKind::Retest)
    })
}

fn queue(plan: Plan) -> Result<Granted, String> {
    if plan.targets.is_empty() {
        return Err("A plan needs a page to replay.".into());
    }
    Ok(Granted { news: format!("You queued {}.", plan.id), records: vec![Record::Plan(plan)] })
}
