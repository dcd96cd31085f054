//! Finds the mistakes in an app's data that its syntax lets through.

use std::collections::BTreeMap;

use super::spec::Assigned;
use super::usage::Control;
use super::{App, Item, Kind, Page, Planted, Step, Value, Window, usage};

/// Names that the phone supplies.
const SUPPLIED: [&str; 3] = ["item", "subject", "elapsed"];

type Checked = Result<(), String>;

pub fn check(app: &App) -> Checked {
    for id in std::iter::once(&app.start).chain(&app.tabs) {
        ensure(page(app, id)?.window == Window::Screen, || {
            format!("`{id}` starts the app or is a tab: make it a screen")
        })?;
    }
    if let Some(welcome) = &app.welcome {
        PageCheck { app, page: page(app, &welcome.page)? }.typed(&welcome.until, &["flag"])?;
    }
    if let Some(interruption) = &app.interruption {
        interruption.on.iter().chain([&interruption.dialog]).try_for_each(|id| page(app, id).map(drop))?;
    }
    for (id, page) in &app.pages {
        PageCheck { app, page }.run().map_err(|cause| format!("page `{id}`: {cause}"))?;
    }
    let writers = usage::controls_by_variable(app);
    for planted in &app.planted {
        check_planted(app, planted, &writers)
            .map_err(|cause| format!("planted dependency `{}`: {cause}", planted.name))?;
    }
    Ok(())
}

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(cause()) }
}

fn page<'a>(app: &'a App, id: &str) -> Result<&'a Page, String> {
    app.pages.get(id).map(AsRef::as_ref).ok_or_else(|| format!("unknown page `{id}`"))
}

struct PageCheck<'a> {
    app: &'a App,
    page: &'a Page,
}

impl PageCheck<'_> {
    fn run(&self) -> Checked {
        for local in self.page.locals.keys() {
            ensure(!self.app.vars.contains_key(local), || format!("the local `{local}` hides a persistent variable"))?;
        }
        for name in usage::names(self.page) {
            if !SUPPLIED.contains(&name.variable.as_str()) {
                self.variable(&name.variable)?;
            }
            if let Some(field) = name.field.as_ref().filter(|field| *field != "count") {
                let known = self.app.records.values().any(|record| record.contains_key(field));
                ensure(known, || format!("no record has the field `{field}`"))?;
            }
        }
        self.page.subjects.iter().try_for_each(|list| self.typed(list, &["list"]))?;
        self.page.menu.iter().try_for_each(|id| page(self.app, id).map(drop))?;
        if let Some(id) = &self.page.drawer {
            ensure(page(self.app, id)?.window == Window::Drawer, || format!("`{id}` is not a drawer"))?;
        }
        // Pages that opened each other on opening would never come to rest.
        let navigates = self.page.on_open.iter().any(|step| step.open.is_some() || step.close);
        ensure(!navigates, || "`on_open` may not open or close a page".to_owned())?;
        self.page.all_items().into_iter().try_for_each(|item| self.item(item))?;
        self.page.all_steps().try_for_each(|step| self.step(step))
    }

    fn variable(&self, name: &str) -> Result<&Value, String> {
        self.page
            .locals
            .get(name)
            .or_else(|| self.app.vars.get(name))
            .ok_or_else(|| format!("unknown variable `{name}`"))
    }

    fn typed(&self, name: &str, types: &[&str]) -> Checked {
        let actual = self.variable(name)?.type_name();
        ensure(types.contains(&actual), || format!("`{name}` is a {actual}, not a {}", types.join(" or ")))
    }

    fn item(&self, item: &Item) -> Checked {
        let label = item.label.source();
        item.each.iter().try_for_each(|list| self.typed(list, &["list"]))?;
        let Some(variable) = &item.var else {
            use Kind::{Checkbox, Expander, Field, Radio, Slider, Switch};
            let needs_one =
                item.kind.opens_chooser() || matches!(item.kind, Switch | Checkbox | Radio | Field | Expander | Slider);
            return ensure(!needs_one, || format!("`{label}` needs a `var`"));
        };
        match item.kind {
            Kind::Choice | Kind::Radio | Kind::Dropdown => {
                ensure(item.options.len() > 1, || format!("`{label}` needs two or more `options`"))?;
                self.typed(variable, &["text"])
            }
            Kind::Slider | Kind::Wheel => {
                let [low, high] = item.range;
                let fits = low < high && low >= -10_000 && high <= 10_000;
                ensure(fits, || format!("`{label}` needs a `range` from low to high, within ±10000"))?;
                self.typed(variable, &["text"])
            }
            Kind::Field | Kind::Date | Kind::Time | Kind::Pager => self.typed(variable, &["text"]),
            _ => self.typed(variable, &["flag", "list"]),
        }
    }

    fn step(&self, step: &Step) -> Checked {
        step.open.iter().try_for_each(|id| page(self.app, id).map(drop))?;
        step.add.keys().chain(step.remove.keys()).try_for_each(|list| self.typed(list, &["list"]))?;
        step.reset.iter().chain(&step.at).try_for_each(|name| self.variable(name).map(drop))?;
        step.set.iter().try_for_each(|(name, assigned)| match assigned {
            Assigned::Flag(_) => self.typed(name, &["flag"]),
            Assigned::Text(_) => self.typed(name, &["text"]),
        })
    }
}

fn check_planted(app: &App, planted: &Planted, writers: &BTreeMap<&str, Vec<Control>>) -> Checked {
    let target = page(app, &planted.page)?;
    ensure(!planted.causes.is_empty(), || "it has no cause".to_owned())?;
    for cause in &planted.causes {
        let names = cause.names();
        let variable = names.first().map_or("", |name| name.variable.as_str());
        ensure(app.vars.contains_key(variable), || format!("unknown variable `{variable}`"))?;
        ensure(names.iter().all(|name| name.variable == variable), || "a cause names two variables".to_owned())?;
        ensure(usage::reads(target).contains(&variable), || format!("`{}` never reads `{variable}`", planted.page))?;
        let mut others = writers.get(variable).into_iter().flatten().filter(|(page, _)| page.id != planted.page);
        let is_set = others.any(|(_, item)| usage::establishes(item, variable));
        ensure(is_set, || format!("no other page sets `{variable}`"))?;
    }
    planted.label.iter().try_for_each(|label| {
        let shown = target.all_items().iter().any(|item| item.label.source() == label);
        ensure(shown, || format!("`{}` has no item labelled `{label}`", planted.page))
    })
}

#[cfg(test)]
mod tests {
    use crate::demo::app::parse;

    #[test]
    fn an_error_names_what_is_wrong() {
        let head =
            "name = 'A'\npackage = 'a.b'\nversion = '1'\nstart = 'home'\nvars = { loud = false }\n[pages.home]\n";
        assert!(parse(head).is_ok());
        for (rest, expected) in [
            ("items = [{ do = [{ open = 'nowhere' }] }]", "page `home`: unknown page `nowhere`"),
            ("items = [{ if = 'loud and quiet' }]", "page `home`: unknown variable `quiet`"),
            ("title = 'Hi {who}'", "unknown variable `who`"),
            ("title = '{item.colour}'", "the field `colour`"),
            ("items = [{ each = 'loud' }]", "`loud` is a flag, not a list"),
            ("items = [{ kind = 'switch', label = 'Loud' }]", "`Loud` needs a `var`"),
            ("items = [{ lable = 'Loud' }]", "unknown field `lable`"),
            ("on_open = [{ open = 'home' }]", "may not open"),
            ("[[planted]]\nname = 'x'\nkind = 'y'\ncauses = ['loud']\npage = 'home'", "`home` never reads `loud`"),
        ] {
            let error = parse(&format!("{head}{rest}")).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
