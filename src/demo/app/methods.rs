//! The Java methods that an app is made of, named as AndroLog names them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;

use super::{App, Item, Page, Window};

/// Methods of one class, written `player.Decoder: open flush`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct MethodGroup {
    class: String,
    names: Vec<String>,
}

impl TryFrom<String> for MethodGroup {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (class, names) = text.split_once(':').ok_or_else(|| format!("write `{text}` as `Class: method method`"))?;
        Ok(Self { class: class.trim().to_owned(), names: names.split_whitespace().map(str::to_owned).collect() })
    }
}

impl MethodGroup {
    pub fn methods(&self, app: &App) -> Vec<Method> {
        self.names.iter().map(|name| Method::new(format!("{}.{}", app.package, self.class), name, "")).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Method {
    pub class: String,
    pub name: String,
    parameters: &'static str,
}

impl Method {
    fn new(class: String, name: &str, parameters: &'static str) -> Self {
        Self { class, name: name.to_owned(), parameters }
    }

    pub fn signature(&self) -> String {
        format!("<{}: void {}({})>", self.class, self.name, self.parameters)
    }
}

pub fn on_start(app: &App) -> Vec<Method> {
    ["<init>", "onCreate"].map(|name| Method::new(format!("{}.App", app.package), name, "")).into()
}

pub fn on_open(app: &App, page: &Page) -> Vec<Method> {
    let class = class_of(app, page);
    let mut methods = vec![
        Method::new(class.clone(), "<init>", ""),
        Method::new(class, "onViewCreated", "android.view.View,android.os.Bundle"),
    ];
    if page.window == Window::Screen {
        methods.insert(0, Method::new(app.activity(page), "onCreate", "android.os.Bundle"));
    }
    methods
}

/// What runs when a conditional or repeated item is put on its page.
pub fn on_show(app: &App, page: &Page, item: &Item) -> Option<Method> {
    (item.visible.is_some() || item.each.is_some())
        .then(|| Method::new(class_of(app, page), &format!("bind{}", camel_case(&item.id)), ""))
}

pub fn on_use(app: &App, page: &Page, item: &Item) -> Method {
    let verb = if item.var.is_some() { "Changed" } else { "Clicked" };
    Method::new(class_of(app, page), &format!("on{}{verb}", camel_case(&item.id)), "android.view.View")
}

/// The signatures of all the app's methods.
pub fn all(app: &App) -> BTreeSet<String> {
    let mut methods = on_start(app);
    for page in app.pages.values() {
        methods.extend(on_open(app, page));
        for item in page.all_items() {
            methods.extend(on_show(app, page, item));
            methods.extend(item.is_interactive().then(|| on_use(app, page, item)));
        }
        methods.extend(page.all_steps().filter_map(|step| step.run.as_ref()).flat_map(|group| group.methods(app)));
    }
    methods.iter().map(Method::signature).collect()
}

fn class_of(app: &App, page: &Page) -> String {
    let suffix = if page.window == Window::Dialog { "Dialog" } else { "Fragment" };
    format!("{}.ui.{}{suffix}", app.package, camel_case(&page.id))
}

fn camel_case(id: &str) -> String {
    let capitalized =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    id.split('_').map(capitalized).collect::<Vec<String>>().concat()
}

/// Gives pages and items the ids that their methods and resource ids are named after.
pub fn assign_names(app: &mut App) {
    for (id, page) in &mut app.pages {
        let page = Arc::make_mut(page);
        page.id.clone_from(id);
        let mut taken = BTreeSet::new();
        name_items(&mut page.actions, &mut taken);
        name_items(&mut page.items, &mut taken);
    }
}

fn name_items(items: &mut [Arc<Item>], taken: &mut BTreeSet<String>) {
    for item in items.iter_mut().map(Arc::make_mut) {
        if item.id.is_empty() {
            let text = item.var.as_deref().or(item.each.as_deref()).unwrap_or(item.label.source()).to_lowercase();
            let words: Vec<_> =
                text.split(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty()).take(3).collect();
            item.id = if words.is_empty() { "view".to_owned() } else { words.join("_") };
        }
        if taken.contains(&item.id) {
            item.id = format!("{}{}", item.id, taken.len());
        }
        taken.insert(item.id.clone());
        name_items(&mut item.items, taken);
    }
}
