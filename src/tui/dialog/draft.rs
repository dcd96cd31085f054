//! A plan or a dependency as the tester puts it together, a menu at a time.

use std::collections::BTreeSet;

use super::menus::page_item;
use super::{Choice, Dialog, Work, item};
use crate::analysis::vetting::Request;
use crate::engine::link::Command;
use crate::model::{Effect, Knowledge, MseId, PageId, Plan, PlanId, Reset, Setting, WidgetRef};
use crate::screen::Role;
use crate::tui::app::App;
use crate::tui::model::Model;
use crate::tui::picker::Item;
use crate::tui::text::{count, line};
use crate::tui::theme::Tone;

#[derive(Default)]
pub struct Draft {
    is_plan: bool,
    /// The plan that it started as.
    source: Option<PlanId>,
    wipe: bool,
    settings: Vec<Setting>,
    /// A dependency has one.
    targets: Vec<PageId>,
    widget: Option<WidgetRef>,
    menu: Menu,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Menu {
    #[default]
    Whole,
    AnyValue,
    ValuesOf(MseId),
    Pages,
    Widgets,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Open(Menu),
    Set(Setting),
    Unset(MseId),
    AddPage(PageId),
    DropPage(PageId),
    DropPages,
    Widget(Option<WidgetRef>),
    ToggleWipe,
    Submit,
}

fn row(step: Step, label: impl AsRef<str>, tone: Tone, aside: impl AsRef<str>) -> Item<Choice> {
    item(Choice::Draft(step), line(label, tone), aside)
}

fn setting_row(knowledge: &Knowledge, step: Step, start: &str, setting: &Setting) -> Item<Choice> {
    let label = line(start, Tone::Faint).put(&knowledge.mses[setting.mse].label, Tone::Plain).put(" = ", Tone::Faint);
    let page = &knowledge.pages[knowledge.mse_page(setting.mse)].title;
    item(Choice::Draft(step), label.put(&setting.value, Tone::Cause), format!("on {page}"))
}

impl Draft {
    pub fn plan() -> Self {
        Self { is_plan: true, menu: Menu::AnyValue, ..Self::default() }
    }

    pub fn dependency() -> Self {
        Self { menu: Menu::AnyValue, ..Self::default() }
    }

    pub fn of_plan(plan: &Plan) -> Self {
        let (settings, targets) = (plan.settings.clone(), plan.targets.clone());
        Self { is_plan: true, source: Some(plan.id), wipe: plan.wipe, settings, targets, ..Self::default() }
    }

    pub fn into_dialog(self, model: &Model) -> Dialog {
        let knowledge = model.knowledge();
        let name = if self.is_plan { "Your plan" } else { "New dependency" };
        let (title, rows) = match self.menu {
            Menu::Whole => (self.source.map_or(name.into(), |plan| format!("Edit {plan}")), self.whole(knowledge)),
            Menu::AnyValue => {
                let mses = model.digest.queue.iter().map(|ranked| ranked.mse);
                let what = if self.is_plan { "which value to set?" } else { "which value is the cause?" };
                (format!("{name}: {what}"), mses.flat_map(|mse| self.values(knowledge, mse)).collect())
            }
            Menu::ValuesOf(mse) => {
                let unset = row(Step::Unset(mse), "Leave it out", Tone::Accent, "");
                (knowledge.mses[mse].label.clone(), self.values(knowledge, mse).chain([unset]).collect())
            }
            Menu::Pages => {
                let pages = knowledge.live_pages().filter(|page| !self.is_plan || !self.targets.contains(&page.id));
                let rows = pages.map(|page| page_item(model, page.id, Choice::Draft(Step::AddPage(page.id))));
                let what = if self.is_plan { "which page to replay?" } else { "which page changes?" };
                (format!("{name}: {what}"), rows.collect())
            }
            Menu::Widgets => (format!("{name}: what appears or starts to work?"), self.widgets(knowledge)),
        };
        Dialog::menu(title, rows).working_on(Work::Draft(self))
    }

    /// Backing out of a part returns to the whole, unless there is nothing in it yet.
    pub fn back(self, model: &Model) -> Option<Dialog> {
        let stays = self.menu != Menu::Whole && !(self.settings.is_empty() && self.targets.is_empty());
        stays.then(|| Self { menu: Menu::Whole, ..self }.into_dialog(model))
    }

    /// The value that it had at first comes last. A plan can ask only for what there is a way to set.
    fn values<'a>(&'a self, knowledge: &'a Knowledge, mse: MseId) -> impl Iterator<Item = Item<Choice>> + 'a {
        let values = &knowledge.mses[mse].values;
        let usable = values[1..].iter().chain(&values[..1]).filter(|value| !self.is_plan || value.setter.is_some());
        usable.map(move |value| {
            let setting = Setting { mse, value: value.name.clone() };
            setting_row(knowledge, Step::Set(setting.clone()), "", &setting)
        })
    }

    fn widgets(&self, knowledge: &Knowledge) -> Vec<Item<Choice>> {
        let (mut rows, mut seen) =
            (vec![row(Step::Widget(None), "The page as a whole", Tone::Accent, "")], BTreeSet::new());
        for state in self.targets.iter().flat_map(|page| knowledge.states_of(*page)) {
            for (index, widget) in knowledge.screen(*state).widgets.iter().enumerate() {
                if !widget.label.is_empty() && widget.role != Role::List && seen.insert(&widget.key) {
                    let at = WidgetRef { state: *state, widget: index };
                    rows.push(row(Step::Widget(Some(at)), knowledge.label(at), Tone::Plain, widget.role.name()));
                }
            }
        }
        rows
    }

    fn whole(&self, knowledge: &Knowledge) -> Vec<Item<Choice>> {
        let (sets, replays) = if self.is_plan { ("Set     ", "Replay  ") } else { ("When    ", "Changes ") };
        let size = format!("{}, {}", count(self.settings.len(), "value"), count(self.targets.len(), "page"));
        let mut rows = vec![
            row(Step::Submit, if self.is_plan { "⏵ Run this plan" } else { "⏵ Add this dependency" }, Tone::Good, size),
            row(Step::Open(Menu::AnyValue), "+ Add a value…", Tone::Accent, ""),
        ];
        if self.is_plan || self.targets.is_empty() {
            rows.push(row(Step::Open(Menu::Pages), "+ Add a page…", Tone::Accent, ""));
        }
        rows.extend((self.targets.len() > 3).then(|| row(Step::DropPages, "- Remove every page", Tone::Accent, "")));
        if self.is_plan && (self.wipe || knowledge.settings.as_ref().is_some_and(|it| it.reset == Reset::Clear)) {
            let tick = if self.wipe { "☑" } else { "☐" };
            rows.push(row(Step::ToggleWipe, format!("{tick} Erase the app's data first"), Tone::Plain, ""));
        }
        rows.extend(
            self.settings.iter().map(|it| setting_row(knowledge, Step::Open(Menu::ValuesOf(it.mse)), sets, it)),
        );
        for page in &self.targets {
            let widget = self.widget.map(|at| format!("\"{}\" on ", knowledge.label(at))).unwrap_or_default();
            let label =
                line(replays, Tone::Faint).put(widget, Tone::Plain).put(&knowledge.pages[*page].title, Tone::Plain);
            rows.push(item(Choice::Draft(Step::DropPage(*page)), label, "Enter removes"));
        }
        rows
    }

    fn request(&self, knowledge: &Knowledge) -> Result<Request, &'static str> {
        let (wipe, settings, targets) = (self.wipe, self.settings.clone(), self.targets.clone());
        let state = targets.iter().find_map(|page| knowledge.states_of(*page).first()).ok_or("Add a page first.")?;
        if self.is_plan {
            let reason =
                self.source.map_or("The tester composed it.".into(), |plan| format!("The tester's version of {plan}."));
            return Ok(Request::Compose { wipe, settings, targets, reason });
        }
        let effect = Effect {
            state: self.widget.map_or(*state, |at| at.state),
            widget: self.widget.map(|at| at.widget),
            via: None,
        };
        if settings.is_empty() { Err("Add a value first.") } else { Ok(Request::Add { causes: settings, effect }) }
    }
}

impl App {
    pub(super) fn change_draft(&mut self, mut draft: Draft, step: Step) {
        let mut row = 0;
        draft.menu = Menu::Whole;
        match step {
            Step::Open(menu) => draft.menu = menu,
            Step::Set(setting) => {
                match draft.settings.iter_mut().find(|known| known.mse == setting.mse) {
                    Some(known) => *known = setting,
                    None => draft.settings.push(setting),
                }
                draft.menu = if draft.targets.is_empty() { Menu::Pages } else { Menu::Whole };
            }
            Step::Unset(mse) => draft.settings.retain(|setting| setting.mse != mse),
            Step::AddPage(page) if draft.is_plan => draft.targets.push(page),
            Step::AddPage(page) => (draft.targets, draft.widget, draft.menu) = (vec![page], None, Menu::Widgets),
            Step::DropPage(page) => {
                row = draft.targets.iter().position(|target| *target == page).map_or(0, |at| at + 1);
                draft.targets.retain(|target| *target != page);
            }
            Step::DropPages => (draft.targets, draft.menu) = (Vec::new(), Menu::Pages),
            Step::Widget(widget) => draft.widget = widget,
            Step::ToggleWipe => draft.wipe ^= true,
            Step::Submit => match draft.request(self.model.knowledge()) {
                Ok(request) => return self.submit(request, draft.source),
                Err(reason) => self.warn(reason),
            },
        }
        // The cursor stays among the pages, so that several can be removed in a row.
        let next =
            row.checked_sub(1).and_then(|at| draft.targets.get(at)).map(|page| Choice::Draft(Step::DropPage(*page)));
        self.dialog = Some(draft.into_dialog(&self.model).on(|choice| Some(choice) == next.as_ref()));
    }

    fn submit(&mut self, request: Request, source: Option<PlanId>) {
        if let Some(plan) = source.filter(|plan| self.model.waiting_plan() == Some(*plan)) {
            self.answer_plan(Command::Skip(plan));
        }
        if matches!(request, Request::Add { .. }) {
            self.go_to(crate::tui::subject::Subject::Dependency(self.model.knowledge().dependencies.next_id()));
        }
        self.request(request);
    }
}
