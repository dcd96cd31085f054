use serde::{Deserialize, Serialize};

use super::Screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Tap,
    LongPress,
    /// Focus a field and replace what it holds.
    Input,
    /// Move a slider. The action's text says how far along, such as `30%`.
    Drag,
    /// Show what is further down.
    ScrollDown,
    ScrollUp,
    /// Show what is further right.
    ScrollRight,
    ScrollLeft,
    Back,
    HideKeyboard,
    Enter,
    /// Return to the app as it was left.
    Resume,
    Restart,
    /// Erase the app's data and start it.
    Wipe,
    /// Something that another explorer did, which cannot be done again.
    Other,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tap => "tap",
            Self::LongPress => "long press",
            Self::Input => "type into",
            Self::Drag => "drag",
            Self::ScrollDown => "scroll down",
            Self::ScrollUp => "scroll up",
            Self::ScrollRight => "scroll right",
            Self::ScrollLeft => "scroll left",
            Self::Back => "back",
            Self::HideKeyboard => "hide the keyboard",
            Self::Enter => "enter",
            Self::Resume => "return to the app",
            Self::Restart => "restart the app",
            Self::Wipe => "clear the app's data",
            Self::Other => "other event",
        }
    }

    pub fn is_launch(self) -> bool {
        matches!(self, Self::Resume | Self::Restart | Self::Wipe)
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Self::ScrollRight | Self::ScrollLeft)
    }

    pub fn is_scroll(self) -> bool {
        matches!(self, Self::ScrollDown | Self::ScrollUp | Self::ScrollRight | Self::ScrollLeft)
    }
}

/// Something done on one screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub verb: Verb,
    /// An index into that screen's widgets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub widget: Option<usize>,
    /// What was typed, or where a slider was dragged to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Action {
    pub fn bare(verb: Verb) -> Self {
        Self { verb, widget: None, text: None }
    }

    pub fn on(verb: Verb, widget: usize) -> Self {
        Self { verb, widget: Some(widget), text: None }
    }

    pub fn drag(slider: usize, percent: u8) -> Self {
        Self { verb: Verb::Drag, widget: Some(slider), text: Some(format!("{percent}%")) }
    }

    /// How far along its slider a drag ends.
    pub fn percent(&self) -> Option<u8> {
        let number = self.text.as_ref().filter(|_| self.verb == Verb::Drag)?.trim().trim_end_matches('%');
        number.trim().parse().ok().filter(|percent| *percent <= 100)
    }

    /// For people: `tap "Settings"`. It leaves out typed text, which may be a secret.
    pub fn describe(&self, screen: Option<&Screen>) -> String {
        let widget = self.widget.zip(screen).and_then(|(index, screen)| screen.widgets.get(index));
        let what = match widget.filter(|_| !self.verb.is_scroll()) {
            Some(widget) if widget.label.is_empty() => {
                format!("{} an unlabelled {}", self.verb.name(), widget.role.name())
            }
            Some(widget) => format!("{} \"{}\"", self.verb.name(), widget.label),
            None => self.verb.name().to_owned(),
        };
        self.percent().map_or(what.clone(), |percent| format!("{what} to {percent}%"))
    }
}
