//! A case's mapping as the tester corrects it. Only the steps that matter are edited; the ways between are found again.

use super::{Choice, Dialog, Question, Work, item};
use crate::analysis::case_edits::{self, Piece};
use crate::analysis::mapping::selector;
use crate::analysis::vetting::Request;
use crate::model::{Case, CaseId, CaseStep, Gesture, Knowledge, Part, WidgetRef};
use crate::screen::Role;
use crate::screen::text::clean;
use crate::tui::app::App;
use crate::tui::model::Model;
use crate::tui::picker::Item;
use crate::tui::sheets::case::{describe, named};
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub struct CaseDraft {
    case: CaseId,
    pieces: Vec<Piece>,
    menu: Menu,
}

/// The numbers are places among the pieces.
#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    Whole,
    Piece(usize),
    /// The widget to put in place of this many pieces.
    Widgets(usize, usize),
    /// What a step types or an expectation says. Past the last piece, a new expectation.
    Text(usize),
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Open(Menu),
    Use(WidgetRef),
    Text(String),
    Ensure(usize, Option<bool>),
    Gesture(usize, Gesture),
    Remove(usize),
    Save,
}

fn row(step: Step, label: &str, tone: Tone) -> Item<Choice> {
    item(Choice::Case(step), line(label, tone), "")
}

impl CaseDraft {
    pub fn of(case: &Case) -> Self {
        let pieces = case_edits::pieces(&case.mapping);
        let gap = pieces.iter().position(|piece| matches!(piece, Piece::Gap(_)));
        Self { case: case.id, pieces, menu: gap.map_or(Menu::Whole, |at| Menu::Widgets(at, 1)) }
    }

    pub fn back(self, model: &Model) -> Option<Dialog> {
        (self.menu != Menu::Whole).then(|| Self { menu: Menu::Whole, ..self }.into_dialog(model))
    }

    pub fn into_dialog(self, model: &Model) -> Dialog {
        let knowledge = model.knowledge();
        let script = &knowledge.cases[self.case].script;
        let (title, rows) = match self.menu {
            Menu::Whole => (format!("Correct {}: {}", script.id, script.text), self.whole(knowledge)),
            Menu::Piece(at) => {
                (self.piece_row(knowledge, at).map(|row| row.label.plain()).unwrap_or_default(), self.changes(at))
            }
            Menu::Widgets(at, replaced) => {
                let gap =
                    if let (Some(Piece::Gap(gap)), 1) = (self.pieces.get(at), replaced) { Some(gap) } else { None };
                let nearest = gap.into_iter().flat_map(|gap| &gap.nearest).filter_map(|it| it.at).collect();
                (
                    gap.map_or("Which widget?".into(), |gap| format!("Which widget does \"{}\"?", gap.clause)),
                    widgets(knowledge, nearest),
                )
            }
            Menu::Text(at) => {
                let (title, text) = match self.pieces.get(at) {
                    Some(Piece::Step(step)) => (format!("Type into {}", named(&step.target)), step.text.clone()),
                    Some(Piece::Expect(text)) => ("What is expected?".into(), Some(text.clone())),
                    _ => ("What is expected?".into(), None),
                };
                return Dialog::ask(Question::CaseText(self), title, &text.unwrap_or_default());
            }
        };
        Dialog::menu(title, rows).working_on(Work::Case(self))
    }

    fn piece_row(&self, knowledge: &Knowledge, at: usize) -> Option<Item<Choice>> {
        let (label, aside) = match self.pieces.get(at)? {
            Piece::Step(step) if step.part != Part::Way => {
                (describe(knowledge, step), format!("on {}", step.target.page))
            }
            Piece::Expect(text) => (line("expect ", Tone::Faint).put(text, Tone::Cause), String::new()),
            Piece::Gap(gap) => (line(format!("? {}", gap.clause), Tone::Attention), "unmapped".into()),
            Piece::Step(_) | Piece::Route => return None,
        };
        Some(item(Choice::Case(Step::Open(Menu::Piece(at))), label, aside))
    }

    fn whole(&self, knowledge: &Knowledge) -> Vec<Item<Choice>> {
        let (end, after_steps) =
            (self.pieces.len(), self.pieces.iter().rposition(|it| !matches!(it, Piece::Expect(_))));
        let added = [
            row(Step::Open(Menu::Widgets(after_steps.map_or(0, |last| last + 1), 0)), "+ Add a step…", Tone::Accent),
            row(Step::Open(Menu::Text(end)), "+ Add an expected result…", Tone::Accent),
        ];
        let pieces = (0..end).filter_map(|at| self.piece_row(knowledge, at));
        [row(Step::Save, "⏵ Save this mapping", Tone::Good)].into_iter().chain(pieces).chain(added).collect()
    }

    fn changes(&self, at: usize) -> Vec<Item<Choice>> {
        let step = if let Some(Piece::Step(step)) = self.pieces.get(at) { Some(step) } else { None };
        let (role, gesture) = (step.map(|step| step.target.role), step.map(|step| step.action));
        let is_expectation = matches!(self.pieces.get(at), Some(Piece::Expect(_)));
        let changes = [
            (!is_expectation, Step::Open(Menu::Widgets(at, 1)), "Use another widget…"),
            (
                is_expectation || matches!(gesture, Some(Gesture::Input | Gesture::Drag)),
                Step::Open(Menu::Text(at)),
                "Change the text…",
            ),
            (role == Some(Role::Switch), Step::Ensure(at, Some(true)), "Turn it on"),
            (role == Some(Role::Switch), Step::Ensure(at, Some(false)), "Turn it off"),
            (gesture == Some(Gesture::Tap), Step::Gesture(at, Gesture::LongPress), "Long-press it"),
            (gesture == Some(Gesture::LongPress), Step::Gesture(at, Gesture::Tap), "Tap it"),
            (true, Step::Open(Menu::Widgets(at, 0)), "Add a step before it…"),
            (true, Step::Remove(at), "Remove it"),
        ];
        changes.into_iter().filter(|(fits, ..)| *fits).map(|(_, step, label)| row(step, label, Tone::Plain)).collect()
    }

    /// Returns the place of the new step.
    fn put_widget(&mut self, knowledge: &Knowledge, widget: WidgetRef, at: usize, replaced: usize) -> usize {
        let role = knowledge.widget(widget).role;
        let gesture = match role {
            Role::Input => Gesture::Input,
            Role::Slider => Gesture::Drag,
            _ => Gesture::Tap,
        };
        let mut step = CaseStep::new(gesture, Part::Goal, selector(knowledge, widget));
        match self.pieces.get(at).filter(|_| replaced > 0) {
            Some(Piece::Step(old)) => {
                (step.clause, step.text, step.ensure) = (old.clause.clone(), old.text.clone(), old.ensure)
            }
            Some(Piece::Gap(gap)) => step.clause = gap.clause.clone(),
            _ => {}
        }
        step.text.take_if(|_| role != Role::Input);
        step.ensure =
            matches!(role, Role::Switch | Role::Radio).then(|| role == Role::Radio || step.ensure.unwrap_or(true));
        step.leads_to = case_edits::page_after(knowledge, &step).map(|page| knowledge.found_title(page).to_owned());
        step.leads_to.take_if(|title| *title == step.target.page);
        let new = Piece::Step(step.clone());
        case_edits::splice(&mut self.pieces, at..at + replaced, Some(step));
        self.pieces.iter().take(at + 2).rposition(|piece| *piece == new).unwrap_or(at)
    }
}

/// Every widget of the app, after those that came nearest.
fn widgets(knowledge: &Knowledge, nearest: Vec<WidgetRef>) -> Vec<Item<Choice>> {
    let seen = knowledge.live_pages().flat_map(|page| knowledge.graph[page.id].candidates.values()).map(|it| it.first);
    let others = Vec::from_iter(seen.filter(|at| !nearest.contains(at) && knowledge.widget(*at).role != Role::List));
    let row = |at: WidgetRef| {
        let target = selector(knowledge, at);
        item(
            Choice::Case(Step::Use(at)),
            line(named(&target), Tone::Plain),
            format!("{} on {}", target.role.name(), target.page),
        )
    };
    nearest.into_iter().chain(others).map(row).collect()
}

impl App {
    pub(super) fn change_case(&mut self, mut draft: CaseDraft, step: Step) {
        let (knowledge, menu) = (self.model.knowledge(), std::mem::replace(&mut draft.menu, Menu::Whole));
        let place = match (&step, menu) {
            (Step::Ensure(at, _) | Step::Gesture(at, _), _) => *at,
            (_, Menu::Text(at)) => at,
            _ => draft.pieces.len(),
        };
        match (step, menu, draft.pieces.get_mut(place)) {
            (Step::Save, ..) => return self.request(Request::Remap(draft.case, draft.pieces)),
            (Step::Open(menu), ..) => draft.menu = menu,
            (Step::Use(widget), Menu::Widgets(at, replaced), _) => {
                let at = draft.put_widget(knowledge, widget, at, replaced);
                if matches!(
                    &draft.pieces[at],
                    Piece::Step(CaseStep { action: Gesture::Input | Gesture::Drag, text: None, .. })
                ) {
                    draft.menu = Menu::Text(at);
                }
            }
            (Step::Ensure(_, value), _, Some(Piece::Step(step))) => step.ensure = value,
            (Step::Gesture(_, gesture), _, Some(Piece::Step(step))) => (step.action, step.leads_to) = (gesture, None),
            (Step::Text(text), _, Some(Piece::Step(step))) => step.text = Some(text).filter(|text| !text.is_empty()),
            (Step::Text(text), ..) if text.trim().is_empty() => {}
            (Step::Text(text), _, Some(piece)) => *piece = Piece::Expect(clean(&text)),
            (Step::Text(text), _, None) => draft.pieces.push(Piece::Expect(clean(&text))),
            (Step::Remove(at), ..) => case_edits::splice(&mut draft.pieces, at..at + 1, None),
            _ => {}
        }
        self.dialog = Some(draft.into_dialog(&self.model));
    }
}
