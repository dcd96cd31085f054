//! The one table of keys. It drives dispatch, the key bar, the help and `docs/workbench.md`.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::nav::View;
use crate::engine::link::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Approve,
    Skip,
    Allow,
    Finish,
    Step,
    Pause,
    Mode(Mode),
    Faster,
    Slower,
    Move(Motion),
    Open,
    Back,
    NextPane,
    PreviousPane,
    Show(View),
    NextView,
    PreviousView,
    Zoom,
    Screenshot,
    Session,
    Mouse,
    Help,
    Quit,
    Interrupt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
}

pub struct Binding {
    pub keys: &'static [&'static str],
    pub action: Action,
    /// Its name in the key bar, or empty to leave it out.
    pub label: &'static str,
    pub help: &'static str,
}

const fn bind(keys: &'static [&'static str], action: Action, label: &'static str, help: &'static str) -> Binding {
    Binding { keys, action, label, help }
}

/// Groups of bindings. When the key bar is short of room, the earlier ones stay.
pub const GROUPS: &[(&str, &[Binding])] = &[
    (
        "Steer the run",
        &[
            bind(&["a"], Action::Approve, "approve", "Approve the plan that is waiting"),
            bind(&["x"], Action::Skip, "skip", "Skip the plan that is waiting"),
            bind(&["y"], Action::Allow, "allow", "Allow the chosen held action"),
            bind(&["F"], Action::Finish, "finish", "Finish the run when only held actions are left"),
            bind(&["Space"], Action::Pause, "pause", "Pause or resume"),
            bind(&["n"], Action::Step, "step", "Take one step, pausing first if need be"),
            bind(&["S"], Action::Mode(Mode::Step), "", "Step mode: wait before every action"),
            bind(&["A"], Action::Mode(Mode::Approve), "ask first", "Approve mode: wait before every plan"),
            bind(&["R"], Action::Mode(Mode::Run), "run all", "Run mode: approve every plan"),
            bind(&["+", "="], Action::Faster, "faster", "Raise the pace, up to full speed"),
            bind(&["-"], Action::Slower, "slower", "Lower the pace"),
        ],
    ),
    (
        "Move",
        &[
            bind(&["Esc"], Action::Back, "back", "Close, leave the zoom, or follow the run again"),
            bind(&["Enter"], Action::Open, "open", "Open in full"),
            bind(&["Tab"], Action::NextPane, "pane", "Next pane"),
            bind(&["Shift-Tab"], Action::PreviousPane, "", "Previous pane"),
            bind(&["Up", "k"], Action::Move(Motion::Up), "", "Up"),
            bind(&["Down", "j"], Action::Move(Motion::Down), "", "Down"),
            bind(&["Left", "h"], Action::Move(Motion::Left), "", "Parent page; in the device pane, previous state"),
            bind(&["Right", "l"], Action::Move(Motion::Right), "", "Child page; in the device pane, next state"),
            bind(&["PageUp", "Ctrl-U"], Action::Move(Motion::PageUp), "", "Up by a screenful"),
            bind(&["PageDown", "Ctrl-D"], Action::Move(Motion::PageDown), "", "Down by a screenful"),
            bind(&["Home", "g"], Action::Move(Motion::First), "", "To the top"),
            bind(&["End", "G"], Action::Move(Motion::Last), "", "To the end, and follow new reasoning"),
        ],
    ),
    (
        "Look",
        &[
            bind(&["1"], Action::Show(View::Explore), "", "Explore: device, pages, MSE queue and reasoning"),
            bind(&["2"], Action::Show(View::Fragments), "", "Fragments, beside their raw traces"),
            bind(&["3"], Action::Show(View::Plans), "", "Plans, and what each gained"),
            bind(&["4"], Action::Show(View::Dependencies), "", "Dependencies and their evidence"),
            bind(&["5"], Action::Show(View::Findings), "", "Findings: crashes and held actions"),
            bind(&["]"], Action::NextView, "", "Next view"),
            bind(&["["], Action::PreviousView, "", "Previous view"),
            bind(&["z"], Action::Zoom, "zoom", "Zoom the pane, or restore it"),
            bind(&["v"], Action::Screenshot, "screenshot", "Switch the device pane between text and screenshot"),
            bind(&["i"], Action::Session, "session", "About the session: its ending, and what was imported"),
            bind(&["M"], Action::Mouse, "", "Release the mouse to select text, or take it back"),
        ],
    ),
    (
        "Help and leave",
        &[
            bind(&["?"], Action::Help, "help", "Keys and marks"),
            bind(&["q"], Action::Quit, "quit", "Quit; the session is kept"),
            bind(&["Ctrl-C"], Action::Interrupt, "", "Interrupt at once; the session is kept"),
        ],
    ),
];

pub fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

/// The key to name in a message.
pub fn key_for(action: Action) -> &'static str {
    all().find(|binding| binding.action == action).map_or("", |binding| binding.keys[0])
}

pub fn action_for(key: &str) -> Option<Action> {
    all().find(|binding| binding.keys.contains(&key)).map(|binding| binding.action)
}

/// A key as the table spells it.
pub fn key_name(key: KeyEvent) -> String {
    match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            format!("Ctrl-{}", letter.to_ascii_uppercase())
        }
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::ALT) => format!("Alt-{letter}"),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(letter) => letter.into(),
        KeyCode::BackTab => "Shift-Tab".into(),
        KeyCode::F(number) => format!("F{number}"),
        code => format!("{code:?}"),
    }
}

/// The table in `docs/workbench.md`.
pub fn markdown() -> String {
    let mut table = String::from("| Keys | Action |\n|---|---|\n");
    for (group, bindings) in GROUPS {
        table += &format!("| **{group}** | |\n");
        for binding in *bindings {
            table += &format!("| `{}` | {} |\n", binding.keys.join("` `"), binding.help);
        }
    }
    table
}
