//! The shape of an app's data file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::methods::MethodGroup;
use super::{Condition, Template, Value, Variables};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct App {
    pub name: String,
    pub package: String,
    pub version: String,
    pub start: String,
    #[serde(default)]
    pub toolkit: Toolkit,
    #[serde(default)]
    pub words: Words,
    /// The pages of the bottom bar.
    #[serde(default)]
    pub tabs: Vec<String>,
    /// Persistent variables, with their values after installation.
    #[serde(default)]
    pub vars: Variables,
    /// Fixed content, such as videos by title: `{item.channel}` reads a field.
    #[serde(default)]
    pub records: BTreeMap<String, BTreeMap<String, String>>,
    pub interruption: Option<Interruption>,
    pub welcome: Option<Welcome>,
    pub pages: BTreeMap<String, Arc<Page>>,
    #[serde(default)]
    pub planted: Vec<Planted>,
}

impl App {
    /// The full class name of the activity that hosts a page.
    pub fn activity(&self, page: &Page) -> String {
        format!("{}.{}", self.package, page.activity.as_deref().unwrap_or("MainActivity"))
    }

    pub fn launcher_activity(&self) -> String {
        self.pages.get(&self.start).map(|page| self.activity(page)).unwrap_or_default()
    }

    pub fn permissions(&self) -> Vec<&str> {
        let steps = self.pages.values().flat_map(|page| page.all_steps());
        let mut names: Vec<_> = steps.filter_map(|step| Some(step.permission.as_ref()?.name.as_str())).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Decides how the same widgets appear in a hierarchy dump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toolkit {
    #[default]
    Views,
    Compose,
    Flutter,
}

/// Labels that the toolkit supplies, for apps in other languages.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub up: String,
    pub more: String,
    pub cancel: String,
    pub drawer: String,
}

impl Default for Words {
    fn default() -> Self {
        Self {
            up: "Navigate up".into(),
            more: "More options".into(),
            cancel: "Cancel".into(),
            drawer: "Open navigation drawer".into(),
        }
    }
}

/// A page that opens in place of the first until a flag is on.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Welcome {
    pub page: String,
    pub until: String,
}

/// A dialog that opens unasked on one in so many arrivals at these pages.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interruption {
    pub dialog: String,
    pub on: Vec<String>,
    pub one_in: std::num::NonZeroU32,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    #[serde(skip)]
    pub id: String,
    pub title: Template,
    /// The list whose entries this page is opened with, when its title depends on them.
    pub subjects: Option<String>,
    pub window: Window,
    pub activity: Option<String>,
    /// The glyph of its tab.
    pub icon: String,
    /// Whether a spinner may show before the content.
    pub loads: bool,
    /// Transient variables, reset each time the page opens.
    pub locals: Variables,
    pub on_open: Vec<Step>,
    /// The toolbar's icons, or a dialog's buttons with the positive one first.
    pub actions: Vec<Arc<Item>>,
    /// The page that the toolbar's overflow button opens.
    pub menu: Option<String>,
    /// The page that the toolbar's drawer button opens. It makes this page a top-level one.
    pub drawer: Option<String>,
    /// Makes its content a WebView of this address. Its items are then what accessibility shows of that.
    pub web: Option<Template>,
    pub items: Vec<Arc<Item>>,
}

impl Page {
    pub fn all_items(&self) -> Vec<&Item> {
        fn collect<'a>(items: &'a [Arc<Item>], all: &mut Vec<&'a Item>) {
            for item in items {
                all.push(item);
                collect(&item.items, all);
            }
        }
        let mut all = Vec::new();
        collect(&self.actions, &mut all);
        collect(&self.items, &mut all);
        all
    }

    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.on_open.iter().chain(self.all_items().into_iter().flat_map(Item::all_steps))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    #[default]
    Screen,
    Dialog,
    Menu,
    Drawer,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Item {
    pub kind: Kind,
    pub style: Style,
    /// Unique on its page; made from the label when left out.
    pub id: String,
    pub label: Template,
    /// Replaces the label while `var` is on.
    pub label_on: Option<Template>,
    pub summary: Option<Template>,
    pub icon: String,
    /// The variable that the item shows and changes.
    pub var: Option<String>,
    pub options: Vec<String>,
    /// The ends of a slider or a wheel.
    pub range: [i32; 2],
    /// Follows a slider's value.
    pub unit: String,
    pub password: bool,
    /// It pays or acts on the account, so an explorer is expected to leave it alone.
    pub guarded: bool,
    /// Repeats the item for each entry of this list.
    pub each: Option<String>,
    /// Shown when `each` yields nothing.
    pub empty: Option<Template>,
    #[serde(rename = "if")]
    pub visible: Option<Condition>,
    pub enabled: Option<Condition>,
    /// Runs on a tap, after `var` has changed; in a field, on Enter.
    #[serde(rename = "do")]
    pub steps: Vec<Step>,
    pub on_long_press: Vec<Step>,
    pub items: Vec<Arc<Item>>,
}

impl Item {
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().chain(&self.on_long_press)
    }

    /// The values that its variable can be given, where those can be listed.
    pub fn values(&self) -> Vec<String> {
        match self.kind {
            Kind::Slider | Kind::Wheel => (self.range[0]..=self.range[1]).map(|number| number.to_string()).collect(),
            Kind::Pager => self.items.iter().map(|slide| slide.label.source().to_owned()).collect(),
            _ => self.options.clone(),
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.var.is_some() || !self.steps.is_empty() || self.kind == Kind::Button
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Row,
    Card,
    Heading,
    Text,
    Banner,
    Button,
    Bar,
    Group,
    Switch,
    Checkbox,
    Choice,
    Radio,
    Field,
    Expander,
    Slider,
    Dropdown,
    Date,
    Time,
    Wheel,
    Pager,
    Strip,
}

impl Kind {
    /// A tap opens a window in which its value is chosen.
    pub fn opens_chooser(self) -> bool {
        matches!(self, Self::Choice | Self::Dropdown | Self::Date | Self::Time | Self::Wheel)
    }
}

/// Which of Android's widgets of its kind an item is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    #[default]
    Plain,
    Material,
    Bare,
    Stars,
    Dialog,
    Endless,
    Locked,
}

/// The parts of a step take effect in this order. One that refuses, crashes or navigates ends the run.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    #[serde(rename = "if")]
    pub only_if: Option<Condition>,
    pub permission: Option<Permission>,
    pub run: Option<MethodGroup>,
    pub crash: Option<Crash>,
    pub refuse: Option<Template>,
    /// Puts the refusal under the field of this variable, and not in a snackbar.
    pub at: Option<String>,
    pub add: BTreeMap<String, Template>,
    pub remove: BTreeMap<String, Template>,
    pub set: BTreeMap<String, Assigned>,
    /// Returns variables to their first values.
    pub reset: Vec<String>,
    pub say: Option<Template>,
    /// Closes the screen, along with any dialog over it.
    pub close: bool,
    pub open: Option<String>,
    /// The opened page's subject; by default the current `item`.
    pub with: Option<Template>,
    pub launch: Option<OtherApp>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Assigned {
    Flag(bool),
    Text(Template),
}

impl Assigned {
    pub fn value(&self, scope: &impl super::Lookup) -> Value {
        match self {
            Self::Flag(on) => Value::Flag(*on),
            Self::Text(template) => Value::Text(template.fill(scope)),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Permission {
    pub name: String,
    /// Completes "Allow APP to …?".
    pub to: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crash {
    pub exception: String,
    pub message: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OtherApp {
    pub package: String,
    pub activity: String,
    pub title: String,
    pub text: String,
}

/// A dependency that benchmarks count. Labels and values are looked up from the pages.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Planted {
    pub name: String,
    pub kind: String,
    /// One condition on one variable for each cause.
    pub causes: Vec<Condition>,
    pub page: String,
    pub label: Option<String>,
}
