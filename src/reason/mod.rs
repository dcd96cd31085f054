//! The questions that need judgement. Every answer is checked against the graph or the device before it counts.

mod explored;
pub mod llm;
mod offline;

pub use offline::Offline;

pub use crate::analysis::judging::{Judged, Trial};

/// How the names that we make up begin, so that what we created can be told from the user's own.
pub const OUR_MARK: &str = "Test ";

/// A guess this sure is worth a plan of its own.
pub const CONFIDENT: f64 = 0.4;

use crate::analysis::mapping::{Conventions, Mapper};
use crate::analysis::{Insight, judging};
use crate::model::{
    Annotation, Assessment, Call, CaseStep, Knowledge, Mapping, MseId, PageId, Script, Setting, StateId, Usage,
    WidgetRef,
};
use crate::screen::text::clean;
use crate::session::{Blobs, SessionError};

/// What a reasoner may look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub knowledge: &'a Knowledge,
    pub insight: &'a Insight,
    /// For screenshots.
    pub blobs: &'a Blobs,
}

/// A page that an MSE may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    pub page: PageId,
    /// From 0 to 1.
    pub confidence: f64,
    pub reason: String,
}

/// A widget of the screen in question, and why it was chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    pub widget: usize,
    pub reason: String,
}

/// An answer, and who gave it.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer<T> {
    pub value: T,
    /// The [`Exchange::id`] that it came from. None for an offline answer, but a [`Mapping`] names its
    /// own source, and has the exchange that it was asked in.
    pub exchange: Option<u64>,
}

/// A prompt and what came back, for the journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    /// Unique in a run.
    pub id: u64,
    pub question: String,
    pub model: String,
    pub prompt: String,
    pub answer: String,
    pub usage: Usage,
    /// Why the offline answer stood in for all or part of it.
    pub fault: Option<String>,
    /// The model refused its images, and was asked again without them.
    pub refused_images: bool,
}

impl Exchange {
    /// What the user should hear of it, as subjects with their texts.
    pub fn remarks(&self) -> Vec<(String, String)> {
        let fault = self.fault.iter().map(|it| (format!("The offline answer stands ({})", self.question), clean(it)));
        let refusal = "It was asked again without them, and is sent no more. See --llm-images.";
        fault.chain(self.refused_images.then(|| ("The model refused images".into(), refusal.into()))).collect()
    }

    /// Takes a password out, also where JSON has escaped it.
    pub fn hide(&mut self, password: &str) {
        let json = serde_json::Value::from(password).to_string();
        let escaped = &json[1..json.len() - 1];
        for text in [&mut self.prompt, &mut self.answer].into_iter().chain(&mut self.fault) {
            for form in [&escaped.replace('<', "\\u003c"), escaped, password] {
                *text = text.replace(form, "••••");
            }
        }
    }

    pub fn store(&self, blobs: &Blobs) -> Result<Call, SessionError> {
        let (prompt, answer) = (blobs.put_lines(&[&self.prompt])?, blobs.put_lines(&[&self.answer])?);
        let (question, model, fault) = (self.question.clone(), self.model.clone(), self.fault.as_deref().map(clean));
        Ok(Call { question, model, prompt, answer, usage: self.usage, fault })
    }
}

/// A wrong key or an unknown model. The message names the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Rejected(pub String);

/// One method a question. Each takes a batch, and answers every item, in order.
pub trait Reasoner: Send {
    /// What each page is for, in a sentence.
    fn summarize(&mut self, view: View, pages: &[PageId]) -> Vec<Answer<String>>;

    /// Whether each MSE changes what the app remembers, and how far that reaches.
    fn assess(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Assessment>>;

    /// The pages that each MSE is likely to change, likeliest first.
    fn infer_impact(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Vec<Impact>>>;

    /// What to type to complete a form. `refusals` are the app's answers to earlier tries.
    fn fill(&mut self, view: View, field: WidgetRef, refusals: &[String]) -> Answer<String>;

    /// The widget to press next in `state`, where a mutation toward this value stands unfinished.
    fn complete(&mut self, view: View, state: StateId, goal: &Setting) -> Answer<Option<usize>>;

    /// Each case as a path on the graph.
    fn map_cases(&mut self, view: View, scripts: &[Script], conventions: &Conventions) -> Vec<Answer<Mapping>> {
        let mapper = Mapper::new(view.knowledge, view.insight, conventions);
        scripts.iter().map(|script| Answer { value: mapper.map(script), exchange: None }).collect()
    }

    /// The part of the graph that these mappings have just been chosen from, in words.
    fn annotations(&mut self, view: View, mappings: &[&Mapping]) -> Vec<Annotation> {
        offline::annotation::annotations(view, mappings)
    }

    /// The widget in `state` that a step means. It is asked only once the cached selector and similarity have failed.
    fn ground(&mut self, _view: View, _state: StateId, _step: &CaseStep) -> Answer<Option<Pick>> {
        Answer { value: None, exchange: None }
    }

    /// Whether an expectation holds. Unless it does, it is asked again once the whole page has been seen.
    fn judge(&mut self, view: View, trial: &Trial) -> Answer<Judged> {
        Answer { value: judging::judge(view.knowledge, trial), exchange: None }
    }

    /// A chance to ask ahead of need. It comes at fixed event counts, and must not wait.
    fn prepare(&mut self, _view: View) {}

    /// The exchanges behind the answers given since the last call, each once.
    fn exchanges(&mut self) -> Result<Vec<Exchange>, Rejected> {
        Ok(Vec::new())
    }

    /// The run has ended: the exchanges that were paid for and never needed.
    fn close(&mut self) -> Vec<Exchange> {
        Vec::new()
    }
}
