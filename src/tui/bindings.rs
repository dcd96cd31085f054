//! The one table of actions. It drives dispatch, the key bar, the help, the palette, the config and the docs.

use super::nav::View;
use super::timeline::Landmark;
use crate::engine::link::Mode;
use crate::model::{Standing, Verdict};
use crate::screen::Verb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Steer(Steer),
    /// On the device that the tester has taken over. A tap on a field types into it.
    Touch(Verb),
    Vet(Vet),
    Case(CaseAction),
    Time(Time),
    Move(Motion),
    Open,
    Back,
    NextPane,
    PreviousPane,
    Find,
    Filter,
    Fold,
    FoldAll,
    Pan(isize),
    Show(View),
    NextView,
    PreviousView,
    Zoom,
    Screenshot,
    Inspector,
    Session,
    Compare,
    Copy,
    Mouse,
    Theme,
    Palette,
    Help,
    Quit,
    Interrupt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steer {
    Approve,
    Skip,
    EditPlan,
    Allow,
    Finish,
    Step,
    Pause,
    Mode(Mode),
    Faster,
    Slower,
    TakeOver,
    KeepSetup,
    Visit,
    NextDevice,
}

/// These need no device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vet {
    Judge(Option<Verdict>),
    Comment,
    Add,
    Retest,
    KnowCrash,
    Place(Standing),
    Rescope,
    Rename,
    Merge,
    Split,
    Compose,
    Undo,
    Redo,
    SaveVerdicts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseAction {
    Correct,
    Run,
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Play,
    Earlier(Landmark),
    Later(Landmark),
    Now,
    /// The moment of what is chosen.
    When,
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

/// What is in front. Its keys go before those that work anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Anywhere,
    Manual,
    Page,
    Mse,
    Dependency,
    Finding,
    Case,
}

pub struct Binding {
    /// Its name in the config.
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub action: Action,
    /// Its name in the key bar, or empty to leave it out.
    pub label: &'static str,
    pub help: &'static str,
}

pub struct Group {
    pub title: &'static str,
    pub context: Context,
    pub bindings: &'static [Binding],
}

const fn bind(
    name: &'static str,
    keys: &'static [&'static str],
    action: Action,
    label: &'static str,
    help: &'static str,
) -> Binding {
    Binding { name, keys, action, label, help }
}

/// When the key bar is short of room, the earlier ones stay.
#[rustfmt::skip]
pub const GROUPS: &[Group] = {
    use Action::{Move, Show, Steer as S, Time as T, Touch, Vet as V};
    &[
    Group { title: "Steer the run", context: Context::Anywhere, bindings: &[
        bind("approve", &["a"], S(Steer::Approve), "approve", "Approve the plan that is waiting"),
        bind("skip", &["x"], S(Steer::Skip), "skip", "Skip the plan that is waiting"),
        bind("edit-plan", &["e"], S(Steer::EditPlan), "edit", "Edit the plan that is waiting, or a copy of the chosen one"),
        bind("finish", &["F"], S(Steer::Finish), "finish", "Finish a run that has nothing left to try"),
        bind("pause", &["Space"], S(Steer::Pause), "pause", "Pause or resume the run; with no run, play"),
        bind("step", &["n"], S(Steer::Step), "step", "Take one step, pausing first if need be"),
        bind("take-over", &["m"], S(Steer::TakeOver), "take over", "Take the device over, or hand it back"),
        bind("next-device", &["#"], S(Steer::NextDevice), "next device", "Of several devices, watch the next"),
        bind("step-mode", &["S"], S(Steer::Mode(Mode::Step)), "", "Step mode: wait before every action"),
        bind("approve-mode", &["A"], S(Steer::Mode(Mode::Approve)), "ask first", "Approve mode: wait before every plan"),
        bind("run-mode", &["R"], S(Steer::Mode(Mode::Run)), "run all", "Run mode: approve every plan"),
        bind("faster", &["+", "="], S(Steer::Faster), "faster", "Raise the pace of the run, or of playing"),
        bind("slower", &["-"], S(Steer::Slower), "slower", "Lower the pace"),
        bind("compose", &["C"], V(Vet::Compose), "compose", "Compose a plan of your own"),
    ]},
    Group { title: "With the device taken over", context: Context::Manual, bindings: &[
        bind("tap", &["Enter"], Touch(Verb::Tap), "tap", "Tap the marked widget, or type into it"),
        bind("device-back", &["b", "Backspace"], Touch(Verb::Back), "back", "Press the device's Back"),
        bind("scroll-down", &["J", "PageDown"], Touch(Verb::ScrollDown), "scroll", "Scroll the app down"),
        bind("scroll-up", &["K", "PageUp"], Touch(Verb::ScrollUp), "", "Scroll the app up"),
        bind("scroll-right", &[">"], Touch(Verb::ScrollRight), "", "Scroll the app to the right"),
        bind("scroll-left", &["<"], Touch(Verb::ScrollLeft), "", "Scroll the app to the left"),
        bind("long-press", &["L"], Touch(Verb::LongPress), "long press", "Long-press the marked widget"),
        bind("device-enter", &["E"], Touch(Verb::Enter), "", "Press the device's Enter"),
        bind("look-again", &["r"], Touch(Verb::Other), "look again", "Read the screen again, after using the phone by hand"),
        bind("return-to-app", &["B"], Touch(Verb::Resume), "", "Bring the app back to the front"),
        bind("restart-app", &["X"], Touch(Verb::Restart), "restart", "Restart the app"),
        bind("keep-login", &["w"], S(Steer::KeepSetup), "keep login", "Keep your steps since the app started as the setup flow"),
    ]},
    Group { title: "On a page", context: Context::Page, bindings: &[
        bind("visit", &["d"], S(Steer::Visit), "drive here", "Send the device to the page"),
        bind("fold", &["o"], Action::Fold, "fold", "Fold the pages under it, or unfold them"),
        bind("fold-all", &["O"], Action::FoldAll, "", "Fold the whole graph, or unfold it"),
        bind("pan-left", &["H"], Action::Pan(-1), "", "Pan the graph to the left"),
        bind("pan-right", &["L"], Action::Pan(1), "", "Pan the graph to the right"),
        bind("rename", &["r"], V(Vet::Rename), "rename", "Rename the page"),
        bind("merge", &["J"], V(Vet::Merge), "merge", "Merge the page into another"),
        bind("split", &["s"], V(Vet::Split), "split", "Split some of the page's states off"),
    ]},
    Group { title: "On an MSE", context: Context::Mse, bindings: &[
        bind("pin", &["P"], V(Vet::Place(Standing::Pinned)), "pin", "Pin the MSE to the head of the queue, or unpin it"),
        bind("demote", &["D"], V(Vet::Place(Standing::Demoted)), "demote", "Demote the MSE to the tail, or restore it"),
        bind("ban", &["B"], V(Vet::Place(Standing::Banned)), "ban", "Ban the engine from changing the MSE, or lift the ban"),
        bind("scope", &["s"], V(Vet::Rescope), "scope", "Change the MSE's scope"),
    ]},
    Group { title: "On a dependency", context: Context::Dependency, bindings: &[
        bind("accept", &["a"], V(Vet::Judge(Some(Verdict::Accepted))), "accept", "Accept the dependency, and go to the next"),
        bind("reject", &["x"], V(Vet::Judge(Some(Verdict::Rejected))), "reject", "Reject the dependency, and go to the next"),
        bind("comment", &["c"], V(Vet::Comment), "comment", "Comment on the dependency"),
        bind("retest", &["t"], V(Vet::Retest), "test", "Test the dependency again on the device"),
        bind("add", &["N"], V(Vet::Add), "new", "Add a dependency by hand"),
        bind("clear-verdict", &["Backspace", "Delete"], V(Vet::Judge(None)), "", "Clear the verdict"),
    ]},
    Group { title: "On a finding", context: Context::Finding, bindings: &[
        bind("allow", &["y"], S(Steer::Allow), "allow", "Allow the held action"),
        bind("known", &["K"], V(Vet::KnowCrash), "known", "Mark the crash as known, or as new"),
        bind("comment-crash", &["c"], V(Vet::Comment), "comment", "Comment on the crash"),
    ]},
    Group { title: "On a case", context: Context::Case, bindings: &[
        bind("correct-case", &["e"], Action::Case(CaseAction::Correct), "correct", "Correct the case's mapping"),
        bind("run-case", &["t"], Action::Case(CaseAction::Run), "run", "Run the case on the device"),
        bind("record-case", &["N"], Action::Case(CaseAction::Record), "record", "Record a case by hand"),
    ]},
    Group { title: "Decisions", context: Context::Anywhere, bindings: &[
        bind("undo", &["u"], V(Vet::Undo), "undo", "Undo your last decision"),
        bind("redo", &["U", "Ctrl-R"], V(Vet::Redo), "redo", "Redo it"),
        bind("save-verdicts", &["W"], V(Vet::SaveVerdicts), "", "Write your decisions to a verdicts file"),
    ]},
    Group { title: "Time", context: Context::Anywhere, bindings: &[
        bind("play", &["p"], T(Time::Play), "play", "Play the timeline, or stop"),
        bind("now", &["0"], T(Time::Now), "now", "Return to the present"),
        bind("previous-step", &[","], T(Time::Earlier(Landmark::Step)), "earlier", "One step earlier"),
        bind("next-step", &["."], T(Time::Later(Landmark::Step)), "later", "One step later"),
        bind("previous-plan", &["{"], T(Time::Earlier(Landmark::Plan)), "", "Back to the start of a plan"),
        bind("next-plan", &["}"], T(Time::Later(Landmark::Plan)), "", "On to the start of a plan"),
        bind("previous-discovery", &["("], T(Time::Earlier(Landmark::Discovery)), "", "Back to a new page or a proof"),
        bind("next-discovery", &[")"], T(Time::Later(Landmark::Discovery)), "", "On to a new page or a proof"),
        bind("previous-crash", &["<"], T(Time::Earlier(Landmark::Crash)), "", "Back to a crash"),
        bind("next-crash", &[">"], T(Time::Later(Landmark::Crash)), "", "On to a crash"),
        bind("when", &["T"], T(Time::When), "", "Show when the chosen thing happened"),
    ]},
    Group { title: "Move", context: Context::Anywhere, bindings: &[
        bind("back", &["Esc"], Action::Back, "back", "Close, leave the zoom, or follow the run again"),
        bind("open", &["Enter"], Action::Open, "open", "Open in full"),
        bind("find", &["/"], Action::Find, "find", "Find in the pane"),
        bind("filter", &["f"], Action::Filter, "filter", "Filter the dependencies, the timeline or the cases"),
        bind("next-pane", &["Tab"], Action::NextPane, "pane", "Next pane"),
        bind("previous-pane", &["Shift-Tab"], Action::PreviousPane, "", "Previous pane"),
        bind("up", &["Up", "k"], Move(Motion::Up), "", "Up"),
        bind("down", &["Down", "j"], Move(Motion::Down), "", "Down"),
        bind("left", &["Left", "h"], Move(Motion::Left), "", "Parent page; in the device pane, previous state"),
        bind("right", &["Right", "l"], Move(Motion::Right), "", "Child page; in the device pane, next state"),
        bind("page-up", &["PageUp", "Ctrl-U"], Move(Motion::PageUp), "", "Up by a screenful"),
        bind("page-down", &["PageDown", "Ctrl-D"], Move(Motion::PageDown), "", "Down by a screenful"),
        bind("top", &["Home", "g"], Move(Motion::First), "", "To the top"),
        bind("bottom", &["End", "G"], Move(Motion::Last), "", "To the end, and follow what is new"),
    ]},
    Group { title: "Look", context: Context::Anywhere, bindings: &[
        bind("explore", &["1"], Show(View::Explore), "", "Explore: device, pages, MSE queue and reasoning"),
        bind("fragments", &["2"], Show(View::Fragments), "", "Fragments, beside their raw traces"),
        bind("plans", &["3"], Show(View::Plans), "", "Plans, and the coverage that each gained"),
        bind("dependencies", &["4"], Show(View::Dependencies), "", "Dependencies and their evidence"),
        bind("findings", &["5"], Show(View::Findings), "", "Findings: crashes and held actions"),
        bind("timeline", &["6"], Show(View::Timeline), "", "Timeline: every step, with the device at that moment"),
        bind("cases", &["7"], Show(View::Cases), "", "Cases, each with its path and its result"),
        bind("changes", &["8"], Show(View::Changes), "", "Changes since an earlier session"),
        bind("compare", &["V"], Action::Compare, "", "Choose the session to compare with"),
        bind("next-view", &["]"], Action::NextView, "", "Next view"),
        bind("previous-view", &["["], Action::PreviousView, "", "Previous view"),
        bind("zoom", &["z"], Action::Zoom, "zoom", "Zoom the pane, or restore it"),
        bind("screenshot", &["v"], Action::Screenshot, "screenshot", "Switch the device pane between text and screenshot"),
        bind("inspector", &["I"], Action::Inspector, "inspect", "Inspect the screen's view tree, or stop"),
        bind("session", &["i"], Action::Session, "session", "About the session: its ending, and what was imported"),
        bind("copy", &["Y"], Action::Copy, "copy", "Copy what is chosen to the clipboard"),
        bind("mouse", &["M"], Action::Mouse, "", "Release the mouse to select text, or take it back"),
        bind("theme", &[], Action::Theme, "", "Try another theme"),
    ]},
    Group { title: "Help and leave", context: Context::Anywhere, bindings: &[
        bind("palette", &[":"], Action::Palette, "commands", "Search every command"),
        bind("help", &["?", "F1"], Action::Help, "help", "Keys and marks"),
        bind("quit", &["q"], Action::Quit, "quit", "Quit; the session is kept"),
        bind("interrupt", &["Ctrl-C"], Action::Interrupt, "", "Interrupt at once; the session is kept"),
    ]},
    ]
};

pub fn all() -> impl Iterator<Item = (Context, &'static Binding)> {
    GROUPS.iter().flat_map(|group| group.bindings.iter().map(|binding| (group.context, binding)))
}

/// The table in `docs/keys.md`.
pub fn markdown() -> String {
    let mut table = String::from("| Keys | Action | Name |\n|---|---|---|\n");
    for group in GROUPS {
        table += &format!("| **{}** | | |\n", group.title);
        for binding in group.bindings {
            let keys: Vec<String> = binding.keys.iter().map(|key| format!("`{key}`")).collect();
            table += &format!("| {} | {} | `{}` |\n", keys.join(" "), binding.help, binding.name);
        }
    }
    table
}
