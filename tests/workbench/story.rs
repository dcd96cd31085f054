//! Writes a journal by hand: a small music app, from its first screen to a confirmed dependency.

use epiweave::model::*;
use epiweave::screen::{Action, Node, Role, Screen, Tree, Verb, Widget};

#[derive(Default)]
pub struct Story {
    pub entries: Vec<Entry>,
    pub knowledge: Knowledge,
    /// The texts that the entries name.
    pub blobs: Vec<(Blob, String)>,
}

pub const SETTINGS: StateId = StateId(3);
pub const FIRST_PLAN: PlanId = PlanId(1);

pub fn widget(role: Role, label: &str) -> Widget {
    Widget { key: label.into(), role, label: label.into(), ..Widget::default() }
}

pub fn setting(mse: u32, value: &str) -> Setting {
    Setting { mse: MseId(mse), value: value.into() }
}

impl Story {
    pub fn record(&mut self, record: Record) {
        let seq = self.knowledge.seq + 1;
        let entry = Entry { seq, time: seq * 1000, device: self.knowledge.devices.last().map(|it| it.id), record };
        self.knowledge.apply(entry.clone()).unwrap();
        self.entries.push(entry);
    }

    fn blob(&mut self, text: String) -> Blob {
        let blob = Blob(format!("{}.txt.gz", &blake3::hash(text.as_bytes()).to_hex()[..32]));
        self.blobs.push((blob.clone(), text));
        blob
    }

    pub fn stage(&mut self, stage: Stage) {
        self.record(Record::Stage { stage, iteration: 1 });
    }

    /// A new page and its first state.
    pub fn page(&mut self, title: &str, widgets: Vec<Widget>) -> StateId {
        let (id, location) = (self.knowledge.pages.next_id(), "tunes.Main".to_owned());
        self.record(Record::Page(Page { id, key: title.into(), title: title.into(), location, overlay: false }));
        self.state(id, widgets)
    }

    /// The widgets go one under another, except that tabs share the last row.
    pub fn state(&mut self, page: PageId, widgets: Vec<Widget>) -> StateId {
        let title = self.knowledge.pages[page].title.clone();
        let mut widgets: Vec<_> =
            [Widget { in_bar: true, ..widget(Role::Text, &title) }].into_iter().chain(widgets).collect();
        for (index, widget) in (0..).zip(&mut widgets) {
            widget.node = index as usize;
            widget.bounds = match widget.role {
                Role::Tab => [index * 100, 1800, index * 100 + 90, 1900].into(),
                _ => [0, index * 100, 1000, index * 100 + 90].into(),
            };
        }
        let (id, screen) = (self.knowledge.states.next_id(), Screen { title, widgets, ..Screen::default() });
        let (key, location) = (id.to_string(), "tunes.Main".into());
        let node = |(index, widget): (usize, &Widget)| Node {
            depth: usize::from(index > 0),
            class: format!("android.widget.{:?}", widget.role),
            text: widget.label.clone(),
            bounds: widget.bounds,
            clickable: widget.role.is_interactive(),
            ..Node::default()
        };
        let tree = Tree { nodes: screen.widgets.iter().enumerate().map(node).collect() };
        let tree = Some(self.blob(serde_json::to_string(&tree).unwrap()));
        let state = State { id, page: Some(page), key, location, screen, tree, picture: None };
        self.record(Record::State(Box::new(state)));
        id
    }

    pub fn step(&mut self, action: Action, to: StateId, gained: u32) -> StepId {
        let plan = self.knowledge.plans.last().filter(|plan| plan.status == PlanStatus::Running).map(|plan| plan.id);
        let (id, from) = (self.knowledge.steps.next_id(), self.knowledge.current());
        let name = |number| format!("<tunes.Main: void task{number}(int)>");
        let names = (self.knowledge.methods..).take(gained as usize).map(name).collect::<Vec<_>>().join("\n");
        let gained = (gained > 0).then(|| Gained { count: gained, names: self.blob(names) });
        self.record(Record::Step(Step {
            id,
            from,
            action,
            to,
            purpose: if plan.is_some() { Purpose::Replay } else { Purpose::Explore },
            plan,
            events: 1,
            at_end: false,
            methods: Vec::new(),
            gained,
            crash: self.knowledge.crashes.last().filter(|crash| crash.steps == id.0 as usize).map(|crash| crash.id),
        }));
        id
    }

    pub fn tap(&mut self, widget: usize, to: StateId, gained: u32) -> StepId {
        self.step(Action::on(Verb::Tap, widget), to, gained)
    }

    pub fn back(&mut self, to: StateId) -> StepId {
        self.step(Action::bare(Verb::Back), to, 0)
    }

    pub fn mse(&mut self, kind: MseKind, state: StateId, widget: usize, values: &[(&str, bool)]) -> MseId {
        let (id, at) = (self.knowledge.mses.next_id(), WidgetRef { state, widget });
        let value = |(name, seen): &(&str, bool)| MseValue {
            name: (*name).into(),
            seen: *seen,
            setter: Some(at),
            ..MseValue::default()
        };
        let (label, values) = (self.knowledge.widget(at).label.clone(), values.iter().map(value).collect());
        self.record(Record::Mse(Mse { id, kind, label, at, values, trigger: Vec::new() }));
        id
    }

    pub fn note(&mut self, subject: &str, text: &str) {
        let (subject, text, source) = (subject.into(), text.into(), "offline".into());
        self.record(Record::Note(Note { stage: Stage::Profile, subject, text, source, call: None }));
    }

    pub fn propose(&mut self, kind: PlanKind, settings: Vec<Setting>, targets: Vec<PageId>, reason: &str) -> Plan {
        let (id, reason, status) = (self.knowledge.plans.next_id(), reason.into(), PlanStatus::Proposed);
        let plan =
            Plan { id, kind, iteration: 1, wipe: false, settings, targets, reason, status, outcome: None, tests: None };
        self.record(Record::Plan(plan.clone()));
        plan
    }

    pub fn explored() -> Self {
        let mut story = Self::default();
        story.record(Record::Run(Settings {
            strategy: Strategy::Full,
            seed: 1,
            events: Some(500),
            seconds: None,
            depth: 10,
            reset: Reset::Restart,
            allow: Vec::new(),
            stabilize: true,
            reasoning: true,
            within: Vec::new(),
        }));
        let (serial, name) = ("bench-1".into(), "Bench phone".into());
        story.record(Record::Device(DeviceFacts {
            lane: Lane(0),
            id: DeviceId(1),
            serial,
            name,
            app_version: None,
            size: (1000, 2000),
        }));
        story.stage(Stage::Explore);
        let [player, settings, search] =
            ["Now playing", "Settings", "搜索 🎵"].map(|label| widget(Role::Button, label));
        let tabs = [Widget { on: true, ..widget(Role::Tab, "Songs") }, widget(Role::Tab, "Albums")];
        let home = story.page("Home", [player, settings, search].into_iter().chain(tabs).collect());
        story.step(Action::bare(Verb::Restart), home, 40);
        let player = story.page("Player", player_widgets(false));
        story.tap(1, player, 12);
        story.back(home);
        let settings = story.page("Settings", settings_widgets(false));
        story.tap(2, settings, 9);
        let quality =
            story.page("Quality", vec![Widget { on: true, ..widget(Role::Radio, "Low") }, widget(Role::Radio, "High")]);
        story.tap(2, quality, 4);
        story.back(settings);
        story.back(home);
        let search = story.page("搜索 🎵", vec![widget(Role::Input, "歌曲名称"), widget(Role::Button, "Go")]);
        story.tap(3, search, 6);
        story.record(Record::Crash(Crash {
            id: CrashId(1),
            key: "empty query".into(),
            exception: "java.lang.NullPointerException".into(),
            message: "query is null".into(),
            stack: vec![
                "tunes.Search.submit(Search.kt:41)".into(),
                "android.view.View.performClick(View.java:7)".into(),
            ],
            steps: 9,
            reproduced: true,
            replayed: false,
            flow: None,
        }));
        story.tap(2, home, 0);
        story.tap(2, settings, 0);
        let (at, reason) = (WidgetRef { state: settings, widget: 3 }, "it says \"log out\"".into());
        story.record(Record::Held(Held { id: HeldId(1), at, risk: Risk::Account, reason, allowed: false }));
        story.mse(MseKind::Radio, quality, 1, &[("Low", true), ("High", false)]);
        story.mse(MseKind::Switch, settings, 1, &[("off", true), ("on", false)]);
        story
    }

    pub fn stabilized() -> Self {
        let mut story = Self::explored();
        story.stage(Stage::Stabilize);
        story.record(Record::Fragment(Fragment {
            id: FragmentId(1),
            raw: (2..=7).map(StepId).collect(),
            steps: (2..=5).map(StepId).collect(),
            stability: Stability::Stable,
            fallbacks: vec![(StepId(3), Fallback::Reroute)],
            removed: vec![(StepId(6), Removal::Tail), (StepId(7), Removal::Tail)],
        }));
        story
    }

    /// [`FIRST_PLAN`] is proposed.
    pub fn planned() -> Self {
        let mut story = Self::stabilized();
        story.stage(Stage::Profile);
        story.record(Record::Summary { page: PageId(3), text: "Playback settings and the account.".into() });
        for (mse, scope, reason) in
            [(1, Scope::Global, "It is a choice of quality."), (2, Scope::InterPage, "Player mentions lyrics.")]
        {
            story.record(Record::Assessment(Assessment { mse: MseId(mse), valid: true, scope, reason: reason.into() }));
            story.note(&story.knowledge.mses[MseId(mse)].label.clone(), reason);
        }
        story.stage(Stage::Recompose);
        let reason = "Player says \"Lyrics are off\", so turning them on should change it.";
        story.propose(PlanKind::Guess, vec![setting(2, "on")], vec![PageId(2)], reason);
        story
    }

    pub fn finished() -> Self {
        let mut story = Self::planned();
        let plan = story.knowledge.plans[FIRST_PLAN].clone();
        story.record(Record::Plan(Plan { status: PlanStatus::Running, ..plan.clone() }));
        let settings = story.state(PageId(3), settings_widgets(true));
        story.tap(1, settings, 2);
        story.back(StateId(1));
        let player = story.state(PageId(2), player_widgets(true));
        let treated = story.tap(1, player, 21);
        let (feedback, detail, failed_prefix) = (Feedback::Discovery, String::new(), Vec::new());
        let outcome = Outcome { feedback, events: 3, methods: 23, states: 2, pages: 0, detail, failed_prefix };
        story.record(Record::Plan(Plan { status: PlanStatus::Done, outcome: Some(outcome), ..plan }));
        let refuted = Dependency {
            id: DependencyId(1),
            key: "quality".into(),
            causes: vec![setting(1, "High")],
            effect: Effect { state: StateId(2), widget: None, via: None },
            status: Status::Refuted,
            proof: None,
            reason: "Nothing changed.".into(),
            evidence: None,
        };
        story.record(Record::Dependency(refuted));
        story.record(Record::Dependency(Dependency {
            id: DependencyId(2),
            key: "lyrics".into(),
            causes: vec![setting(2, "on")],
            effect: Effect { state: player, widget: Some(1), via: None },
            status: Status::Confirmed,
            proof: Some(Proof::Control),
            reason: "It shows only with lyrics on.".into(),
            evidence: Some(Evidence { treated, controls: vec![StepId(2)], methods: vec![80, 81] }),
        }));
        story.record(Record::End { why: Ending::Exhausted, detail: String::new() });
        story
    }
}

fn player_widgets(lyrics: bool) -> Vec<Widget> {
    let first = if lyrics { widget(Role::Button, "Sing along") } else { widget(Role::Text, "Lyrics are off") };
    vec![first, Widget { disabled: !lyrics, ..widget(Role::Button, "Translate") }, widget(Role::Slider, "Position")]
}

fn settings_widgets(lyrics: bool) -> Vec<Widget> {
    let quality = Widget { detail: "Low".into(), ..widget(Role::Button, "Quality") };
    vec![Widget { on: lyrics, ..widget(Role::Switch, "Lyrics") }, quality, widget(Role::Button, "Log out")]
}
