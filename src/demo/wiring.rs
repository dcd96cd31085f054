//! Finds pages and controls by the words that an explorer has for them, and tells what each control affects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::app::{App, Item, Lookup, Name, Page, Planted, Template, Value, Window, usage};
use super::truth::place;

pub type Names = BTreeSet<String>;
type Words = Vec<String>;

pub fn words(text: &str) -> Words {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn contains(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|run| run == part)
}

#[derive(Debug, Default, PartialEq)]
pub struct Wiring {
    /// The variables of each planted dependency, in the app's order.
    pub planted: Vec<Vec<String>>,
    titled: BTreeMap<Words, Names>,
    /// The dialog of a choice is headed by the label of its row, and counts as the row's page.
    choices: BTreeMap<Words, Names>,
    /// Pages whose heading the user typed.
    named_by_user: Names,
    untitled: Names,
    controls: BTreeMap<String, Vec<Control>>,
    /// By variable: the pages that read it, or that a control depending on it opens.
    readers: BTreeMap<String, Names>,
    /// By variable: the variables that are written under a condition on it.
    unlocks: BTreeMap<String, Names>,
}

#[derive(Debug, Default, PartialEq)]
struct Control {
    /// Empty when the user typed the label.
    labels: Vec<Words>,
    writes: Names,
    opens: Names,
}

/// Stands for one entry of a list.
struct Entry<'a>(&'a App, &'a str);

impl Lookup for Entry<'_> {
    fn value(&self, name: &Name) -> Value {
        let field = |field| self.0.records.get(self.1).and_then(|record| record.get(field)).cloned();
        Value::Text(name.field.as_ref().map_or(Some(self.1.to_owned()), field).unwrap_or_default())
    }
}

impl Wiring {
    pub fn of(app: &App) -> Self {
        let variables = |planted: &Planted| {
            planted.causes.iter().filter_map(|cause| Some(cause.names().first()?.variable.clone())).collect()
        };
        let mut wiring = Self { planted: app.planted.iter().map(variables).collect(), ..Self::default() };
        app.pages.values().for_each(|page| wiring.add_page(app, page));
        wiring.credit_dialog_openers(app);
        wiring.add_gated_pages(app);
        wiring
    }

    fn add_page(&mut self, app: &App, page: &Page) {
        let titles = place(app, page).titles;
        if page.title.source().is_empty() {
            self.untitled.insert(page.id.clone());
        } else if titles.is_empty() {
            self.named_by_user.insert(page.id.clone());
        }
        for title in titles {
            self.titled.entry(words(&title)).or_default().insert(page.id.clone());
        }
        for choice in page.all_items().into_iter().filter(|item| item.kind.opens_chooser()) {
            self.choices.entry(words(choice.label.source())).or_default().insert(page.id.clone());
        }
        for variable in usage::reads(page) {
            self.readers.entry(variable.to_owned()).or_default().insert(page.id.clone());
        }
        let toolbar = [(&page.menu, &app.words.more), (&page.drawer, &app.words.drawer)];
        let buttons = toolbar.into_iter().filter_map(|(opened, label)| {
            Some(Control { labels: vec![words(label)], writes: Names::new(), opens: [opened.clone()?].into() })
        });
        let items = page.all_items().into_iter().filter(|item| item.is_interactive());
        self.controls.insert(page.id.clone(), items.map(|item| control(app, page, item)).chain(buttons).collect());
    }

    /// A choice in a dialog may be named by the row that opens the dialog.
    fn credit_dialog_openers(&mut self, app: &App) {
        let dialogs = app.pages.values().filter(|page| page.window == Window::Dialog);
        let written = |page: &Page| Names::from_iter(self.controls[&page.id].iter().flat_map(|it| it.writes.clone()));
        let written: BTreeMap<_, _> = dialogs.map(|page| (&page.id, written(page))).collect();
        for control in self.controls.values_mut().flatten() {
            control.writes.extend(control.opens.iter().filter_map(|id| written.get(id)).flatten().cloned());
        }
    }

    /// What a control waits for also affects what it writes, and a page that has no other way in.
    fn add_gated_pages(&mut self, app: &App) {
        let mut gates_of_pages = BTreeMap::<&str, Names>::new();
        for page in app.pages.values() {
            for (item, gates) in gated_items(app, page.actions.iter().chain(&page.items), &Names::new()) {
                for gate in &gates {
                    self.unlocks.entry(gate.clone()).or_default().extend(persistent(app, usage::writes(item)));
                }
                for opened in item.all_steps().filter_map(|step| step.open.as_deref()).filter(|id| *id != page.id) {
                    gates_of_pages.entry(opened).or_insert_with(|| gates.clone()).retain(|gate| gates.contains(gate));
                }
            }
        }
        for (page, gates) in gates_of_pages {
            for gate in gates {
                let written = self.controls.get(page).into_iter().flatten().flat_map(|it| it.writes.clone());
                self.unlocks.entry(gate.clone()).or_default().extend(written);
                self.readers.entry(gate).or_default().insert(page.to_owned());
            }
        }
    }

    /// The pages that an explorer's title may mean.
    pub fn pages(&self, title: &str) -> Names {
        let titled = |title: &str| self.titled.get(&words(title)).or_else(|| self.choices.get(&words(title))).cloned();
        let tab = || title.rsplit('›').find_map(titled);
        let popup = || {
            let (opener, host) = title.strip_suffix(')')?.split_once(" (")?;
            let hosts = self.pages(host);
            let opened = |controls: Vec<&Control>| {
                let opened = controls.into_iter().flat_map(|control| &control.opens);
                Some(Names::from_iter(opened.filter(|id| self.untitled.contains(*id)).cloned()))
                    .filter(|ids| !ids.is_empty())
            };
            opened(self.controls(&hosts, opener)).or_else(|| titled(opener))
        };
        titled(title).or_else(popup).or_else(tab).unwrap_or_else(|| self.named_by_user.clone())
    }

    /// Whether this is a heading in the app's data, and so no guess.
    pub fn is_titled(&self, title: &str) -> bool {
        self.titled.contains_key(&words(title))
    }

    /// The controls that fit a label best: by all its words, by a part of them, or as a name that the user typed.
    fn controls(&self, pages: &Names, label: &str) -> Vec<&Control> {
        let label = words(label);
        let fit = |control: &Control| {
            let fit_of = |known: &Words| match () {
                () if *known == label => Some(usize::MAX),
                () if contains(&label, known) || contains(known, &label) => Some(known.len().min(label.len())),
                () => None,
            };
            if control.labels.is_empty() { Some(0) } else { control.labels.iter().filter_map(fit_of).max() }
        };
        let all = pages.iter().filter_map(|id| self.controls.get(id)).flatten();
        let fitting: Vec<_> = all.filter_map(|control| Some((fit(control)?, control))).collect();
        let best = fitting.iter().map(|(fit, _)| *fit).max();
        fitting.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, control)| control).collect()
    }

    /// The persistent variables that the control with this label and page title writes.
    pub fn written_by(&self, label: &str, title: &str) -> Names {
        let mut pages = self.pages(title);
        if words(label) == words(title) {
            pages.extend(self.choices.get(&words(title)).into_iter().flatten().cloned());
        }
        self.controls(&pages, label).into_iter().flat_map(|control| control.writes.clone()).collect()
    }

    /// Whether one of the variables affects one of the pages, directly or through a chain.
    pub fn affects(&self, variables: &Names, pages: &Names) -> bool {
        let mut seen: BTreeSet<_> = variables.iter().collect();
        let mut pending = Vec::from_iter(variables);
        while let Some(variable) = pending.pop() {
            if self.readers.get(variable).is_some_and(|readers| !readers.is_disjoint(pages)) {
                return true;
            }
            pending.extend(self.unlocks.get(variable).into_iter().flatten().filter(|next| seen.insert(next)));
        }
        false
    }
}

fn persistent<'a>(app: &App, variables: impl IntoIterator<Item = &'a str>) -> Names {
    variables.into_iter().filter(|name| app.vars.contains_key(*name)).map(str::to_owned).collect()
}

/// Each item, with the variables that it or the items around it depend on.
fn gated_items<'a>(app: &App, items: impl Iterator<Item = &'a Arc<Item>>, outer: &Names) -> Vec<(&'a Item, Names)> {
    let mut all = Vec::new();
    for item in items {
        let names = usage::gates(item).chain(item.all_steps().flat_map(usage::step_names));
        let mut gates = persistent(app, names.map(|name| name.variable.as_str()).chain(item.each.as_deref()));
        gates.extend(outer.iter().cloned());
        all.extend(gated_items(app, item.items.iter(), &gates));
        all.push((item.as_ref(), gates));
    }
    all
}

fn control(app: &App, page: &Page, item: &Item) -> Control {
    let list = item.each.as_ref().or(page.subjects.as_ref()).and_then(|list| app.vars.get(list));
    let texts = |label: &Template| match label.names().next() {
        None => vec![label.source().to_owned()],
        Some(_) => list.iter().flat_map(|list| list.entries()).map(|entry| label.fill(&Entry(app, entry))).collect(),
    };
    // A choice may be named by one of its options.
    let options = item.options.iter().cloned();
    let labels = item.label_on.iter().chain([&item.label]).flat_map(texts).chain(options);
    let mut writes = persistent(app, usage::writes(item));
    // A form's field counts as writing what its submit button stores from it.
    if let Some(local) = item.var.as_ref().filter(|name| page.locals.contains_key(*name)) {
        let storing = page.all_steps().filter(|step| usage::step_names(step).any(|name| name.variable == *local));
        writes.extend(persistent(app, storing.flat_map(usage::step_writes)));
    }
    let opens: Names = item.all_steps().filter_map(|step| step.open.clone()).collect();
    // Opening a page can be a cause too, as with a list of recently viewed things.
    let on_open = opens.iter().filter_map(|id| app.pages.get(id)).flat_map(|opened| &opened.on_open);
    writes.extend(persistent(app, on_open.flat_map(usage::step_writes)));
    Control { labels: labels.map(|label| words(&label)).collect(), writes, opens }
}
