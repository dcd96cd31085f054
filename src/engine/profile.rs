//! Stage 2: summaries of the pages, and a judgement of each MSE.

use super::recorder::Recorder;
use crate::model::{Assessment, MseId, PageId, Record, Scope};
use crate::reason::Reasoner;
use crate::session::SessionError;

/// Profiles what is new. With `reasoning` off, which is the paper's ablation, every MSE is taken at face value.
pub fn update(recorder: &mut Recorder, reasoner: &mut dyn Reasoner, reasoning: bool) -> Result<(), SessionError> {
    let knowledge = recorder.knowledge();
    let pages: Vec<PageId> =
        knowledge.live_pages().map(|page| page.id).filter(|page| knowledge.graph[*page].summary.is_empty()).collect();
    let mses: Vec<MseId> =
        knowledge.mses.iter().map(|mse| mse.id).filter(|mse| !knowledge.assessments.contains_key(mse)).collect();
    if !reasoning {
        let taken =
            |mse| Assessment { mse, valid: true, scope: Scope::Global, reason: "Not judged: reasoning is off.".into() };
        return mses.into_iter().try_for_each(|mse| recorder.emit(Record::Assessment(taken(mse))));
    }
    let summaries = reasoner.summarize(recorder.view(), &pages);
    for (page, text) in pages.into_iter().zip(summaries) {
        recorder.emit(Record::Summary { page, text: text.clone() })?;
        recorder.note(reasoner.name(), recorder.knowledge().pages[page].title.clone(), text)?;
    }
    if mses.is_empty() {
        return Ok(());
    }
    for assessment in reasoner.assess(recorder.view(), &mses) {
        let verdict = if assessment.valid { assessment.scope.name() } else { "not an MSE" };
        let subject = format!("{}: {verdict}", recorder.knowledge().mses[assessment.mse].label);
        recorder.note(reasoner.name(), subject, assessment.reason.clone())?;
        recorder.emit(Record::Assessment(assessment))?;
    }
    Ok(())
}
