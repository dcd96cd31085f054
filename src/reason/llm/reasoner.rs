//! Decides what to ask and when, and remembers it: nothing is asked twice in a run.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::Config;
use super::batch::Batch;
use super::cases::{self, Room};
use super::desk::{Desk, Ticket};
use super::questions::excerpt::Notes;
use super::questions::{Question, assess, complete, fill, impact, is_secret, summarize};
use super::ration::{Errand, Ration};
use crate::analysis::mapping::Conventions;
use crate::model::{
    Annotation, Assessment, CaseStep, Mapping, MseId, MseKind, PageId, Script, Setting, StateId, WidgetRef,
};
use crate::reason::{Answer, Exchange, Impact, Judged, Offline, Pick, Reasoner, Rejected, Trial, View};

/// The most distinct refusals of one form that the model is asked about.
const MAX_REFUSALS: usize = 3;
/// The most pages that cases are mapped on in one prompt. A local model has a small context.
const HOSTED_PAGES: usize = 48;
const LOCAL_PAGES: usize = 12;

/// A page, and the key of a field on it.
type Field = (Option<PageId>, String);
/// A goal, and the key and state of each choice.
type Dialog = (Setting, Vec<(String, bool)>);

pub struct Llm {
    desk: Desk,
    ration: Ration,
    batch_limit: usize,
    /// A local server takes requests in turn, so one that may not be needed holds up those that are.
    speculates: bool,
    pages_in_a_prompt: usize,
    /// From the latest mapping.
    notes: Notes,
    summaries: HashMap<PageId, Ticket>,
    assessments: HashMap<MseId, Ticket>,
    /// With the pages that were offered.
    impacts: HashMap<MseId, (Ticket, Arc<[PageId]>)>,
    /// By the refusals that were known. None where the ration was spent.
    values: HashMap<(Field, Vec<String>), Option<Ticket>>,
    last_typed: HashMap<Field, String>,
    presses: BTreeMap<Dialog, Option<Ticket>>,
}

impl Llm {
    /// Fails on a wrong address, key or model. A server that is down is no failure.
    pub fn connect(config: Config, cancel: &CancellationToken) -> Result<Self, Rejected> {
        let batch_limit = config.batch.unwrap_or(usize::MAX).max(1);
        let speculates = !config.endpoint.provider.self_hosted;
        let pages_in_a_prompt = if config.endpoint.provider.self_hosted { LOCAL_PAGES } else { HOSTED_PAGES };
        let mut desk = Desk::new(config, cancel).map_err(Rejected)?;
        desk.check()?;
        Ok(Self {
            desk,
            ration: Ration::default(),
            batch_limit,
            speculates,
            pages_in_a_prompt,
            notes: Notes::default(),
            summaries: HashMap::new(),
            assessments: HashMap::new(),
            impacts: HashMap::new(),
            values: HashMap::new(),
            last_typed: HashMap::new(),
            presses: BTreeMap::new(),
        })
    }

    /// The desk, once it knows what the session has spent.
    fn desk(&mut self, view: View) -> &mut Desk {
        self.desk.count_earlier_runs(&view.knowledge.calls);
        &mut self.desk
    }

    fn submit(&mut self, view: View, batch: &Batch) -> Vec<Ticket> {
        self.desk(view).submit(batch)
    }

    fn size(&self, question: Question) -> usize {
        question.batch_size().min(self.batch_limit)
    }

    /// Splits items into even batches. Less than half a batch is sent only on an errand with ration left.
    fn split<T: Clone>(&mut self, view: View, question: Question, items: &[T], errand: Option<Errand>) -> Vec<Vec<T>> {
        let (size, pages) = (self.size(question), view.knowledge.pages.len());
        let is_worth_a_call = !items.is_empty()
            && (items.len() * 2 >= size || errand.is_some_and(|errand| self.ration.take(errand, pages)));
        if !is_worth_a_call {
            return Vec::new();
        }
        items.chunks(items.len().div_ceil(items.len().div_ceil(size))).map(<[T]>::to_vec).collect()
    }

    fn ask_summaries(&mut self, view: View, mut pages: Vec<PageId>, errand: Option<Errand>) {
        pages.retain(|page| !self.summaries.contains_key(page));
        for pages in self.split(view, Question::Summarize, &pages, errand) {
            let tickets = self.submit(view, &summarize::batch(view, &pages));
            self.summaries.extend(pages.into_iter().zip(tickets));
        }
    }

    fn ask_assessments(&mut self, view: View, mut mses: Vec<MseId>, errand: Option<Errand>) {
        mses.retain(|mse| !self.assessments.contains_key(mse) && is_for_model(view, *mse));
        for mses in self.split(view, Question::Assess, &mses, errand) {
            let tickets = self.submit(view, &assess::batch(view, &mses));
            self.assessments.extend(mses.into_iter().zip(tickets));
        }
    }

    fn ask_impacts(&mut self, view: View, mut mses: Vec<MseId>) {
        mses.retain(|mse| !self.impacts.contains_key(mse) && is_for_model(view, *mse));
        for mses in self.split(view, Question::Impact, &mses, Some(Errand::FewImpacts)) {
            let offered: Arc<[PageId]> = impact::shortlist(view, &mses).into();
            let tickets = self.submit(view, &impact::batch(view, &mses, &offered));
            self.impacts.extend(mses.into_iter().zip(tickets.into_iter().map(|ticket| (ticket, offered.clone()))));
        }
    }

    /// Asks about all the fields in view at once.
    fn ask_values(&mut self, view: View, field: WidgetRef, refusals: &[String]) {
        let subject = |at: WidgetRef| (field_of(view, at), refusals.to_vec());
        let mut fields = fill::fields(view, field.state);
        fields.retain(|at| !self.values.contains_key(&subject(*at)));
        if !fields.contains(&field) {
            return;
        }
        self.values.extend(fields.iter().map(|at| (subject(*at), None)));
        let errand = if refusals.is_empty() { Errand::NewForm } else { Errand::RefusedForm };
        if !self.ration.take(errand, view.knowledge.pages.len()) {
            return;
        }
        let tried = |at: WidgetRef| self.last_typed.get(&field_of(view, at)).filter(|_| !refusals.is_empty()).cloned();
        let fields: Vec<_> = fields.into_iter().map(|at| (at, tried(at))).collect();
        for fields in fields.chunks(self.size(Question::Fill)) {
            let tickets = self.submit(view, &fill::batch(view, fields, refusals));
            self.values.extend(fields.iter().zip(tickets).map(|((at, _), ticket)| (subject(*at), Some(ticket))));
        }
    }

    /// The model's answer as `read` takes it, or else the offline one.
    fn prefer<T>(
        &mut self,
        ticket: Option<Ticket>,
        offline: Answer<T>,
        read: impl FnOnce(&Value, &T) -> Option<T>,
    ) -> Answer<T> {
        let answer = ticket.and_then(|ticket| self.desk.answer(ticket));
        let own = answer.and_then(|it| Some(Answer { value: read(&it.value, &offline.value)?, exchange: it.exchange }));
        own.unwrap_or(offline)
    }
}

/// A fold in a page needs no judgement, and a password field is never sent.
fn is_for_model(view: View, mse: MseId) -> bool {
    let mse = &view.knowledge.mses[mse];
    mse.kind != MseKind::Expandable && !is_secret(view.knowledge, mse.at)
}

fn field_of(view: View, at: WidgetRef) -> Field {
    (view.knowledge.page_of(at.state), view.knowledge.widget(at).key.clone())
}

fn unjudged(view: View) -> impl Iterator<Item = MseId> {
    view.knowledge.mses.iter().map(|mse| mse.id).filter(move |mse| !view.knowledge.assessments.contains_key(mse))
}

impl Reasoner for Llm {
    fn summarize(&mut self, view: View, pages: &[PageId]) -> Vec<Answer<String>> {
        self.ask_summaries(view, pages.to_vec(), Some(Errand::FewPages));
        // The next questions go out now, so that the device waits once and not three times.
        self.ask_assessments(view, unjudged(view).collect(), Some(Errand::FewMses));
        if self.speculates && self.impacts.is_empty() {
            self.ask_impacts(view, unjudged(view).collect());
        }
        let answer = |(page, offline)| {
            self.prefer(self.summaries.get(page).copied(), offline, |answer, _| Some(summarize::read(answer)))
        };
        pages.iter().zip(Offline.summarize(view, pages)).map(answer).collect()
    }

    fn assess(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Assessment>> {
        self.ask_assessments(view, mses.to_vec(), Some(Errand::FewMses));
        let answer = |(mse, offline)| {
            let ticket = self.assessments.get(mse).copied();
            self.prefer(ticket, offline, |answer, offline| Some(assess::read(view, offline, answer)))
        };
        mses.iter().zip(Offline.assess(view, mses)).map(answer).collect()
    }

    fn infer_impact(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Vec<Impact>>> {
        self.ask_impacts(view, mses.to_vec());
        let answer = |(mse, offline): (&MseId, Answer<Vec<Impact>>)| {
            let (ticket, offered) = self.impacts.get(mse).cloned().unzip();
            self.prefer(ticket, offline, |answer, offline| Some(impact::read(view, *mse, &offered?, offline, answer)))
        };
        mses.iter().zip(Offline.infer_impact(view, mses)).map(answer).collect()
    }

    fn fill(&mut self, view: View, field: WidgetRef, refusals: &[String]) -> Answer<String> {
        // Once the model's remedy has met the same refusal again, the offline values take their turns.
        let is_new = |index: usize| !refusals[..index].contains(&refusals[index]);
        let mut ticket = None;
        if refusals.len() <= MAX_REFUSALS && (0..refusals.len()).all(is_new) {
            self.ask_values(view, field, refusals);
            ticket = self.values.get(&(field_of(view, field), refusals.to_vec())).copied().flatten();
        }
        let answer = self.prefer(ticket, Offline.fill(view, field, refusals), |answer, _| fill::read(answer));
        self.last_typed.insert(field_of(view, field), answer.value.clone());
        answer
    }

    fn complete(&mut self, view: View, state: StateId, goal: &Setting) -> Answer<Option<usize>> {
        let offline = Offline.complete(view, state, goal);
        let choices = complete::choices(view, state);
        let is_plain = choices.iter().all(|choice| offline.value == Some(*choice));
        if is_plain || is_secret(view.knowledge, view.knowledge.mses[goal.mse].at) {
            return offline;
        }
        let widgets = choices.iter().map(|choice| &view.knowledge.screen(state).widgets[*choice]);
        let dialog = (goal.clone(), widgets.map(|widget| (widget.key.clone(), widget.on)).collect());
        if !self.presses.contains_key(&dialog) {
            let granted = self.ration.take(Errand::Dialog, view.knowledge.pages.len());
            let tickets = granted.then(|| self.submit(view, &complete::batch(view, state, goal, &choices)));
            self.presses.insert(dialog.clone(), tickets.and_then(|mut tickets| tickets.pop()));
        }
        self.prefer(self.presses[&dialog], offline, |answer, _| Some(complete::read(&choices, answer)))
    }

    fn map_cases(&mut self, view: View, scripts: &[Script], conventions: &Conventions) -> Vec<Answer<Mapping>> {
        let room = Room { items: self.batch_limit, pages: self.pages_in_a_prompt };
        let (mappings, notes) = cases::map_cases(self.desk(view), view, (scripts, conventions), room);
        self.notes = notes;
        mappings
    }

    fn annotations(&mut self, view: View, mappings: &[&Mapping]) -> Vec<Annotation> {
        cases::merge(std::mem::take(&mut self.notes), Offline.annotations(view, mappings))
    }

    fn ground(&mut self, view: View, state: StateId, step: &CaseStep) -> Answer<Option<Pick>> {
        cases::ground(self.desk(view), view, state, step).unwrap_or_else(|| Offline.ground(view, state, step))
    }

    /// The model is asked only what the offline judge leaves open.
    fn judge(&mut self, view: View, trial: &Trial) -> Answer<Judged> {
        let offline = Offline.judge(view, trial);
        let is_open = offline.value.holds.is_none();
        is_open.then(|| cases::judge(self.desk(view), view, trial)).flatten().unwrap_or(offline)
    }

    /// Leaves out the page in view, which is still being learnt.
    fn prepare(&mut self, view: View) {
        let knowledge = view.knowledge;
        let here = knowledge.current().and_then(|state| knowledge.page_of(state));
        let pages = knowledge.live_pages().map(|page| page.id);
        let pages = pages.filter(|page| Some(*page) != here && knowledge.graph[*page].summary.is_empty());
        self.ask_summaries(view, pages.collect(), None);
        self.ask_assessments(view, unjudged(view).filter(|mse| Some(knowledge.mse_page(*mse)) != here).collect(), None);
    }

    fn exchanges(&mut self) -> Result<Vec<Exchange>, Rejected> {
        self.desk.report()
    }

    fn close(&mut self) -> Vec<Exchange> {
        self.desk.close()
    }
}
