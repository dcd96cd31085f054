//! Stage 2: summaries of the pages, and a judgement of each MSE.

use super::Failure;
use super::counsel::Counsel;
use super::recorder::Recorder;
use crate::model::{Assessment, MseId, PageId, Record, Scope};

/// Profiles what is new. With `reasoning` off, which is the paper's ablation, every MSE is taken at face value.
pub fn update(recorder: &mut Recorder, counsel: &mut Counsel, reasoning: bool) -> Result<(), Failure> {
    let knowledge = recorder.knowledge();
    let pages: Vec<PageId> =
        knowledge.live_pages().map(|page| page.id).filter(|page| knowledge.graph[*page].summary.is_empty()).collect();
    let mses: Vec<MseId> =
        knowledge.mses.iter().map(|mse| mse.id).filter(|mse| !knowledge.assessments.contains_key(mse)).collect();
    if !reasoning {
        let taken =
            |mse| Assessment { mse, valid: true, scope: Scope::Global, reason: "Not judged: reasoning is off.".into() };
        return Ok(mses.into_iter().try_for_each(|mse| recorder.emit(Record::Assessment(taken(mse))))?);
    }
    let summaries = counsel.ask(recorder, |reasoner, view| reasoner.summarize(view, &pages))?;
    for (page, summary) in pages.into_iter().zip(summaries) {
        recorder.emit(Record::Summary { page, text: summary.value.clone() })?;
        counsel.note(recorder, summary.exchange, recorder.knowledge().pages[page].title.clone(), summary.value)?;
    }
    if mses.is_empty() {
        return Ok(());
    }
    for answer in counsel.ask(recorder, |reasoner, view| reasoner.assess(view, &mses))? {
        let assessment = answer.value;
        let verdict = if assessment.valid { assessment.scope.name() } else { "not an MSE" };
        let subject = format!("{}: {verdict}", recorder.knowledge().mses[assessment.mse].label);
        counsel.note(recorder, answer.exchange, subject, assessment.reason.clone())?;
        recorder.emit(Record::Assessment(assessment))?;
    }
    Ok(())
}
