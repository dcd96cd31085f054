use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Bounds, Verb};

const CROWD: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Button,
    /// A switch, check box or toggle.
    Switch,
    Radio,
    Input,
    Tab,
    Slider,
    /// Something that scrolls.
    List,
    #[default]
    Text,
    /// A snackbar or a field's error.
    Message,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Switch => "switch",
            Self::Radio => "radio",
            Self::Input => "input",
            Self::Tab => "tab",
            Self::Slider => "slider",
            Self::List => "list",
            Self::Text => "text",
            Self::Message => "message",
        }
    }

    pub fn is_interactive(self) -> bool {
        !matches!(self, Self::Text | Self::Message)
    }
}

/// What a widget is beyond its role, where that changes how it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Plain,
    /// A button that shows its value as its detail, and opens a list of options.
    Dropdown,
    /// A list that shows one slide at a time.
    Pager,
    /// A list that scrolls sideways.
    Strip,
    /// One of the few days, hours or numbers that stand for all those of a picker.
    Dial,
    /// Any other part of a picker.
    PickerPart,
    /// One of a long row or column of icons. It submits no form, whatever its label says.
    Tool,
}

impl Kind {
    pub fn is_plain(&self) -> bool {
        *self == Self::Plain
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Self::Pager | Self::Strip)
    }

    pub fn is_of_picker(self) -> bool {
        matches!(self, Self::Dial | Self::PickerPart)
    }
}

/// What a person sees as one thing: a row with its label and switch, a button, a line of text.
///
/// Every text here is one clean line (see [`super::text::clean`]).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Widget {
    /// Unique on its screen, and the same on other screens of the page.
    pub key: String,
    pub role: Role,
    #[serde(skip_serializing_if = "Kind::is_plain")]
    pub kind: Kind,
    /// What a person reads on or beside it.
    pub label: String,
    /// Its other texts: a setting's summary, or what a field holds.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The label of the row or section that it sits in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// The resource id without its package.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub bounds: Bounds,
    /// Its node in the hierarchy.
    pub node: usize,
    /// The node that the label came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_node: Option<usize>,
    /// Shared by the rows of one shape in a list, and by the options of one radio group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<u32>,
    /// Checked, or for a tab, selected.
    #[serde(skip_serializing_if = "Not::not")]
    pub on: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub long_press: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub password: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub focused: bool,
    /// Inside a list or a scrolling view.
    #[serde(skip_serializing_if = "Not::not")]
    pub in_list: bool,
    /// Inside a pager or a list that scrolls sideways.
    #[serde(skip_serializing_if = "Not::not")]
    pub slides: bool,
    /// Inside the toolbar.
    #[serde(skip_serializing_if = "Not::not")]
    pub in_bar: bool,
    /// Leaves by itself, as a snackbar's Undo does.
    #[serde(skip_serializing_if = "Not::not")]
    pub fleeting: bool,
    /// The toolbar's Up arrow.
    #[serde(skip_serializing_if = "Not::not")]
    pub up: bool,
}

impl Widget {
    pub fn has_icon_shape(&self) -> bool {
        self.bounds.width() < self.bounds.height() * 2
    }

    /// What the keys of twins such as `Close` and `Close~2` share.
    pub fn twin_key(&self) -> &str {
        self.key.split('~').next().unwrap_or_default()
    }
}

/// One hierarchy, as a person reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// The heading, or empty.
    pub title: String,
    /// A dialog, menu, sheet or drawer.
    #[serde(skip_serializing_if = "Not::not")]
    pub overlay: bool,
    /// The labels of the selected tabs.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tab: String,
    /// Shows a spinner.
    #[serde(skip_serializing_if = "Not::not")]
    pub busy: bool,
    /// The window's place on the display.
    pub bounds: Bounds,
    /// Hashes of the distinct (class, id) pairs, sorted.
    pub structure: Vec<u32>,
    /// In document order.
    pub widgets: Vec<Widget>,
}

impl Screen {
    pub fn position(&self, key: &str) -> Option<usize> {
        self.widgets.iter().position(|widget| widget.key == key)
    }

    pub fn widget(&self, key: &str) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.key == key)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Widget> {
        self.widgets.iter().filter(move |widget| widget.role == role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.widgets.iter().any(|widget| widget.role == role)
    }

    /// Whether it has more buttons and fields than a phone's page, apart from its rows: an editor, a dashboard, a keypad.
    pub fn is_crowded(&self) -> bool {
        let is_own = |it: &&Widget| {
            matches!(it.role, Role::Button | Role::Input | Role::Tab) && it.group.is_none() && !it.kind.is_of_picker()
        };
        !self.overlay && self.widgets.iter().filter(is_own).nth(CROWD - 1).is_some()
    }

    /// The largest thing that scrolls up and down.
    pub fn main_list(&self) -> Option<usize> {
        self.largest(|widget| widget.role == Role::List && widget.kind.is_plain())
    }

    /// What a scroll in this direction is most likely meant for.
    pub fn list_for(&self, verb: Verb) -> Option<usize> {
        let own = self.largest(|widget| widget.kind.is_sideways() && verb.is_sideways());
        own.or(self.main_list()).or_else(|| self.largest(|widget| widget.role == Role::List))
    }

    fn largest(&self, fits: impl Fn(&Widget) -> bool) -> Option<usize> {
        let fitting = self.widgets.iter().enumerate().filter(|(_, widget)| fits(widget));
        fitting.max_by_key(|(_, widget)| widget.bounds.area()).map(|(index, _)| index)
    }

    /// The pager or sideways list that a widget is in.
    pub fn pager_of(&self, index: usize) -> Option<usize> {
        let widget = self.widgets.get(index).filter(|widget| widget.slides)?;
        self.widgets[..index].iter().rposition(|it| it.kind.is_sideways() && it.bounds.contains(widget.bounds.centre()))
    }

    /// What a pager or a sideways list shows, as indices.
    pub fn slide(&self, pager: usize) -> std::ops::Range<usize> {
        let bounds = self.widgets[pager].bounds;
        let is_inside = |widget: &&Widget| widget.slides && bounds.contains(widget.bounds.centre());
        pager + 1..pager + 1 + self.widgets[pager + 1..].iter().take_while(is_inside).count()
    }
}

/// FNV-1a. Sessions store these hashes, so it must never change.
pub fn short_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
