//! A question to type the answer to, or a menu to choose from. While one is up, it has the keys.

mod case_draft;
mod draft;
pub mod menus;

use std::path::PathBuf;

use crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;

pub use self::case_draft::CaseDraft;
pub use self::draft::Draft;
use super::app::App;
use super::bindings::Action;
use super::canvas::{Canvas, Hit};
use super::digest::Sieve;
use super::panes::key_bar::Offer;
use super::picker::{Field, Item, Picker};
use super::subject::Subject;
use super::text::{Line, line};
use super::theme::Tone;
use super::timeline::Landmark;
use crate::analysis::vetting::Request;
use crate::model::{CaseVerdict, CrashId, DependencyId, PageId, StateId, StepId};
use crate::screen::{self, Verb};

const WIDTH: u16 = 96;
const MOST_ROWS: usize = 22;

pub struct Dialog {
    title: String,
    body: Body,
}

enum Body {
    Ask(Question, Field),
    Menu(Picker<Choice>, Work),
}

/// What a menu's choices change.
enum Work {
    None,
    Draft(Draft),
    Case(CaseDraft),
}

pub enum Question {
    Comment(DependencyId),
    CommentOnCrash(CrashId),
    Rename(PageId),
    NameSplit(Vec<StateId>),
    Type {
        state: StateId,
        widget: usize,
        secret: bool,
    },
    Drag {
        state: StateId,
        widget: usize,
    },
    SearchTimeline,
    SaveVerdicts,
    Compare,
    NameCase,
    Expected {
        text: String,
        since: StepId,
    },
    /// A text for the piece that the draft is on.
    CaseText(CaseDraft),
}

#[derive(Clone, PartialEq)]
pub enum Choice {
    Act(Action),
    Go(Subject),
    Edit(Request),
    Sieve(Sieve),
    Landmark(Landmark),
    Theme(usize),
    /// None asks for the folder.
    Compare(Option<PathBuf>),
    /// The states that are ticked once this row's is turned over, and that state.
    Tick(Vec<StateId>, StateId),
    Split(Vec<StateId>),
    Draft(draft::Step),
    Case(case_draft::Step),
    CaseSieve(Option<CaseVerdict>),
}

fn item(value: Choice, label: Line, aside: impl AsRef<str>) -> Item<Choice> {
    Item { value, label, aside: line(aside, Tone::Faint) }
}

fn typed_path(text: &str) -> PathBuf {
    let at_home = text.trim().strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    at_home.unwrap_or(text.trim().into())
}

impl Question {
    fn hint(&self) -> &'static str {
        match self {
            Self::Comment(_) | Self::CommentOnCrash(_) => "Leave it empty to have no comment",
            Self::Rename(_) | Self::NameSplit(_) => "The page's title",
            Self::Type { secret: true, .. } => "A password is sent, and not recorded",
            Self::Type { .. } => "It replaces what the field holds",
            Self::Drag { .. } => "From 0 to 100: how far along it",
            Self::SearchTimeline => "Words of an action, a page or a crash, or a step such as e120",
            Self::NameCase => "What the case does, in a sentence",
            Self::Expected { .. } => "Such as: \"Saved\" is shown. It may be empty; Esc drops the recording",
            Self::CaseText(_) => "",
            Self::Compare => "The folder of an earlier session of this app",
            Self::SaveVerdicts => "A file to give to --verdicts",
        }
    }
}

impl Dialog {
    pub fn ask(question: Question, title: String, text: &str) -> Self {
        Self { title, body: Body::Ask(question, Field::holding(text)) }
    }

    fn menu(title: impl Into<String>, items: impl IntoIterator<Item = Item<Choice>>) -> Self {
        Self { title: title.into(), body: Body::Menu(Picker::new(items.into_iter().collect()), Work::None) }
    }

    fn working_on(mut self, new: Work) -> Self {
        if let Body::Menu(_, work) = &mut self.body {
            *work = new;
        }
        self
    }

    /// Starts on this row.
    fn on(mut self, wanted: impl Fn(&Choice) -> bool) -> Self {
        if let Body::Menu(picker, _) = &mut self.body {
            picker.choose(wanted);
        }
        self
    }

    pub fn keys(&self) -> Vec<Offer> {
        let keys: &[_] = match self.body {
            Body::Ask(..) => &[("Enter", "done"), ("Esc", "cancel"), ("Ctrl-U", "clear")],
            Body::Menu(..) => &[("Enter", "choose"), ("Up/Down", "move"), ("Esc", "back")],
        };
        keys.iter().map(|(key, label)| Offer { action: None, key: key.to_string(), label }).collect()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, room: Rect) {
        let rows = if let Body::Menu(picker, _) = &self.body { picker.items().len().clamp(1, MOST_ROWS) } else { 0 };
        let area = room.centered(Length(WIDTH), Length(rows as u16 + 3));
        canvas.clear(area);
        canvas.hits.push((area, Hit::Dialog(None)));
        let border = canvas.border(area, line(&self.title, Tone::Strong), true);
        match &mut self.body {
            Body::Ask(question, field) => {
                field.draw(
                    canvas,
                    border.inner,
                    question.hint(),
                    matches!(question, Question::Type { secret: true, .. }),
                );
            }
            Body::Menu(picker, _) => {
                let hint = if picker.items().is_empty() { "There is nothing here yet" } else { "Type to search" };
                let rows = picker.draw(canvas, border, hint, |_| Line::default());
                canvas.hits.extend(rows.into_iter().map(|(area, row)| (area, Hit::Dialog(Some(row)))));
            }
        }
    }
}

impl App {
    pub(super) fn type_in_dialog(&mut self, event: &Event) {
        let Some(dialog) = &mut self.dialog else { return };
        self.notice = None;
        match (event.as_key_event().map(|key| key.code), &mut dialog.body) {
            (Some(KeyCode::Enter), _) => self.accept_dialog(),
            (Some(KeyCode::Esc), _) => self.cancel_dialog(),
            (_, Body::Ask(_, field)) => drop(field.input(event)),
            (_, Body::Menu(picker, _)) => picker.input(event),
        }
        self.preview();
    }

    pub(super) fn point_in_dialog(&mut self, kind: MouseEventKind, hit: Hit) -> bool {
        let Some(Dialog { body: Body::Menu(picker, _), .. }) = &mut self.dialog else { return false };
        match (kind, hit) {
            (MouseEventKind::ScrollUp, _) => picker.step(-1),
            (MouseEventKind::ScrollDown, _) => picker.step(1),
            (MouseEventKind::Down(MouseButton::Left), Hit::Dialog(Some(row))) => {
                picker.choose_row(row);
                self.accept_dialog();
            }
            (MouseEventKind::Down(_), Hit::Pane(_) | Hit::Row(..)) => self.cancel_dialog(),
            _ => return false,
        }
        self.preview();
        true
    }

    /// The device pane shows the state that is about to be ticked.
    fn preview(&mut self) {
        let Some(Dialog { body: Body::Menu(picker, _), .. }) = &self.dialog else { return };
        if let Some(Choice::Tick(_, state)) = picker.chosen() {
            let (knowledge, page) = (self.model.knowledge(), self.model.knowledge().page_at(*state));
            self.nav.picked = Some(Subject::Page(page));
            self.nav.state_index = knowledge.states_of(page).iter().position(|it| it == state).unwrap_or(0);
        }
    }

    fn cancel_dialog(&mut self) {
        self.dialog = match self.dialog.take().map(|dialog| dialog.body) {
            Some(Body::Menu(_, Work::Draft(draft))) => draft.back(&self.model),
            Some(Body::Menu(_, Work::Case(draft)) | Body::Ask(Question::CaseText(draft), _)) => draft.back(&self.model),
            _ => None,
        };
    }

    fn accept_dialog(&mut self) {
        match self.dialog.take() {
            Some(Dialog { body: Body::Ask(question, field), .. }) => {
                self.take_answer(question, field.text().to_owned())
            }
            Some(Dialog { title, body: Body::Menu(picker, draft) }) => match picker.chosen().cloned() {
                Some(choice) => self.take_choice(choice, draft),
                None => self.dialog = Some(Dialog { title, body: Body::Menu(picker, draft) }),
            },
            None => {}
        }
    }

    fn take_answer(&mut self, question: Question, text: String) {
        match question {
            Question::Comment(id) => self.request(Request::Comment(id, text)),
            Question::CommentOnCrash(id) => self.request(Request::CommentOnCrash(id, text)),
            Question::Rename(page) => self.request(Request::Rename(page, text)),
            Question::NameSplit(states) => self.request(Request::Split { states, title: text }),
            Question::Type { state, widget, .. } => {
                self.send_action(state, screen::Action { verb: Verb::Input, widget: Some(widget), text: Some(text) });
            }
            Question::Drag { state, widget } => {
                self.send_action(state, screen::Action { verb: Verb::Drag, widget: Some(widget), text: Some(text) });
            }
            Question::SearchTimeline => self.search_timeline(&text),
            Question::SaveVerdicts | Question::Compare | Question::NameCase if text.trim().is_empty() => {}
            Question::NameCase => self.start_recording(screen::text::clean(&text)),
            Question::Expected { text: title, since } => self.save_recording(title, since, text),
            Question::CaseText(draft) => self.change_case(draft, case_draft::Step::Text(text)),
            Question::Compare => self.compare_with(&typed_path(&text)),
            Question::SaveVerdicts => {
                (self.model.verdicts, self.unsaved) = (Some(typed_path(&text)), true);
                self.tell(format!("Your decisions are kept in {} from now on.", text.trim()));
            }
        }
    }

    fn take_choice(&mut self, choice: Choice, work: Work) {
        let knowledge = self.model.knowledge();
        match choice {
            Choice::Act(action) => self.act(action),
            Choice::Go(subject) => self.go_to(subject),
            Choice::Edit(request) => {
                if let Request::Merge { into, .. } = request {
                    self.go_to(Subject::Page(into));
                }
                self.request(request);
            }
            Choice::Compare(Some(folder)) => self.compare_with(&folder),
            Choice::Compare(None) => self.dialog = Some(Dialog::ask(Question::Compare, "Compare with".into(), "")),
            Choice::Sieve(sieve) => self.sift(sieve),
            Choice::Landmark(landmark) => {
                self.model.timeline.filter = landmark;
                self.settle_on_row();
            }
            Choice::Theme(index) => {
                let (name, theme) = self.preferences.themes[index].clone();
                self.preferences.theme = theme;
                self.tell(format!("To keep it, put theme = \"{name}\" in {}", self.preferences.path.display()));
            }
            Choice::Tick(ticked, state) => {
                let is_row = |choice: &Choice| matches!(choice, Choice::Tick(_, row) if *row == state);
                self.dialog = Some(menus::split(knowledge, knowledge.page_at(state), &ticked).on(is_row));
            }
            Choice::Split(states) => {
                let title = states.first().map_or("", |state| &knowledge.screen(*state).title).to_owned();
                self.dialog = Some(Dialog::ask(Question::NameSplit(states), "Name the new page".into(), &title));
            }
            Choice::CaseSieve(verdict) => self.sift_cases(verdict),
            Choice::Draft(step) => {
                if let Work::Draft(draft) = work {
                    self.change_draft(draft, step)
                }
            }
            Choice::Case(step) => {
                if let Work::Case(draft) = work {
                    self.change_case(draft, step)
                }
            }
        }
    }
}
