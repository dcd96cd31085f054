//! A team that has explored a small app offline, and a model that understands its cases.

use std::fs;

use epiweave::demo::Phone;
use serde_json::{Value, json};

use crate::server::{Reply, Request, Server};
use crate::user::{Run, User, phone};

/// "Sunset" shows only once the dimmer is fitted.
pub const APP: &str = r#"
name = "Lamp"
package = "org.example.lamp"
version = "1.0"
start = "home"
vars = { dimmer = false, warm = false, room = "", secret = "", signed_in = true }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Scenes", do = [{ open = "scenes" }] },
  { label = "Pairing", do = [{ open = "pairing" }] },
  { kind = "button", label = "Log out", guarded = true, do = [{ set = { signed_in = false } }] },
]

[pages.settings]
title = "Settings"
items = [
  { kind = "switch", label = "Dimmer fitted", var = "dimmer" },
  { kind = "switch", label = "Warm tone", var = "warm" },
]

[pages.scenes]
title = "Scenes"
items = [
  { kind = "text", label = "Pick a mood" },
  { kind = "button", if = "dimmer", label = "Sunset", do = [{ open = "sunset" }] },
]

[pages.sunset]
title = "Sunset"
items = [{ kind = "text", label = "Fading to amber" }]

[pages.pairing]
title = "Pairing"
items = [
  { kind = "field", label = "Room", var = "room" },
  { kind = "field", label = "Hub phrase", var = "secret", password = true },
]
"#;

/// Cases that share no words with the app, so that only a model can map them.
pub const COSY: &str = "Make it cosy";
pub const DUSK: &str = "Simulate dusk. The bulb should grow orange";
pub const KITCHEN: &str = "Put the bulb into Küche";
pub const TOAST: &str = "Brew some coffee";

/// For a clause's first words: the action, the target's label and the value.
const MEANINGS: [(&str, &str, &str, &str); 5] = [
    ("Make it cosy", "turn_on", "Warm tone", ""),
    ("Simulate dusk", "tap", "Sunset", ""),
    ("Put the bulb", "type", "Room", "Küche"),
    ("Leave for good", "tap", "Log out", ""),
    ("Turn on warm tone", "turn_on", "Warm tone", ""),
];

/// The id of the widget with this label, among those that a request offers.
pub fn offered(request: &Request, label: &str) -> Value {
    let mut widgets = request.quoted("page").into_iter().flat_map(|page| page["widgets"].as_array().unwrap().clone());
    widgets.find(|widget| widget["label"] == label).map_or(json!(""), |widget| widget["id"].clone())
}

/// Maps what it knows, calls the rest missing, and passes over expectations.
pub fn understand(request: &Request, item: &Value, answer: &mut Value) {
    if request.question() != "map" {
        return;
    }
    let step = |clause: &Value| {
        let meaning = MEANINGS.into_iter().find(|(words, ..)| clause["text"].as_str().unwrap().starts_with(words));
        let (_, action, label, value) = meaning.unwrap_or(("", "missing", "Scenes", ""));
        json!({"clause": clause["id"], "action": action, "target": offered(request, label), "value": value})
    };
    answer["steps"] =
        item["clauses"].as_array().unwrap().iter().filter(|it| it["kind"] != "expectation").map(step).collect();
}

pub fn wise(request: &Request) -> Reply {
    request.answer_with(|item, answer| understand(request, item, answer))
}

pub struct Team {
    pub user: User,
}

pub struct Report {
    pub run: Run,
    pub cases: Vec<Value>,
}

impl Team {
    pub fn new() -> Self {
        Self::exploring(&phone(APP), 150)
    }

    pub fn exploring(phone: &Phone, events: u32) -> Self {
        let user = User::new();
        let arguments = format!("explore {} --headless --reset clear --events {events} --session app", phone.package());
        let mut command = user.program(&arguments);
        command.env("ADB_SERVER_SOCKET", format!("tcp:{}", phone.address())).env_remove("ANDROID_SERIAL");
        assert!(matches!(command.output().unwrap().status.code(), Some(0 | 1)));
        Self { user }
    }

    pub fn map(&self, server: &Server, cases: &[&str], options: &str) -> Report {
        self.cases("map", None, server, cases, options)
    }

    /// The model is `openai:scripted` unless the options name one.
    pub fn cases(&self, verb: &str, phone: Option<&Phone>, server: &Server, cases: &[&str], options: &str) -> Report {
        fs::write(self.user.path("cases.txt"), cases.join("\n")).unwrap();
        let model = if options.contains("--llm ") { "" } else { "--llm openai:scripted" };
        let arguments =
            format!("cases {verb} cases.txt --session app --json --llm-url {} {model} {options}", server.url());
        let mut command = self.user.program(&arguments);
        if let Some(phone) = phone {
            command.env("ADB_SERVER_SOCKET", format!("tcp:{}", phone.address())).env_remove("ANDROID_SERIAL");
        }
        let output = command.output().unwrap();
        let json: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        Report {
            cases: json["cases"].as_array().cloned().unwrap_or_default(),
            run: Run::of(output, self.user.path("app")),
        }
    }
}

impl Report {
    #[track_caller]
    pub fn column(&self, key: &str) -> Vec<Value> {
        assert!(!self.cases.is_empty(), "{}", self.run.said);
        self.cases.iter().map(|case| case[key].clone()).collect()
    }

    pub fn labels(&self, case: usize) -> Vec<&str> {
        self.cases[case]["steps"].as_array().unwrap().iter().map(|step| step["label"].as_str().unwrap()).collect()
    }
}
