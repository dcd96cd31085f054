//! The driver against an independently written simulated phone, which is kept outside the repository.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use epiweave::device::android::{AgentChoice, Android, Options};
use epiweave::device::{Device, DeviceError, Front, Input, Launch, Look};
use epiweave::screen::Point;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

struct Rig {
    process: Child,
    address: SocketAddr,
    package: String,
}

impl Rig {
    fn start(faults: &str) -> Self {
        let mut process = Command::new("python3")
            .args("-B -m rig serve --app earshot --timeout 300".split(' ').chain(faults.split_whitespace()))
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let variables: HashMap<_, _> = line.split_whitespace().filter_map(|word| word.split_once('=')).collect();
        let address = SocketAddr::from(([127, 0, 0, 1], variables["ANDROID_ADB_SERVER_PORT"].parse().unwrap()));
        Self { process, address, package: variables["RIG_PACKAGE"].to_owned() }
    }

    fn connect(&self) -> Android {
        let options = Options::new(Some(self.address), &self.package);
        Android::connect(options, CancellationToken::new()).unwrap()
    }

    fn score(&self) -> Value {
        let mut socket = TcpStream::connect(self.address).unwrap();
        socket.write_all(b"000ehost:rig-score").unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        serde_json::from_str(answer.strip_prefix("OKAY").unwrap()).unwrap()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

#[derive(Default)]
struct Seen {
    methods: BTreeSet<String>,
    activities: BTreeSet<String>,
    crashes: usize,
    keyboards: usize,
}

fn random_input(look: &Look, random: &mut fastrand::Rng) -> Input {
    let centre = |index: usize| look.tree.nodes[index].bounds.centre();
    let controls: Vec<_> = look.tree.nodes.iter().filter(|node| node.clickable).collect();
    match (look.front, random.choice(controls), random.u8(..12)) {
        (Front::Permission { allow: button } | Front::Failure { dismiss: button }, ..) => Input::Tap(centre(button)),
        (_, _, 0..4) if look.keyboard => Input::Text("it's 100% $HOME; `id`".into()),
        (_, _, 4) if look.keyboard => Input::Erase(30),
        (_, _, 5) if look.keyboard => Input::Enter,
        (_, _, 6) => Input::Swipe { from: centre(0), to: Point { y: 300, ..centre(0) }, fling: random.bool() },
        (_, Some(control), 7) => Input::LongPress(control.bounds.centre()),
        (_, None, _) | (_, _, 8) => Input::Back,
        (_, Some(control), _) => Input::Tap(control.bounds.centre()),
    }
}

/// Sends exactly `events` events.
fn wander(phone: &mut Android, events: usize) -> Seen {
    let (mut seen, mut random) = (Seen::default(), fastrand::Rng::with_seed(1));
    phone.launch(Launch::Wipe).unwrap();
    for event in 1..=events {
        let look = match phone.look() {
            Err(DeviceError::Unreadable(_)) => phone.look(),
            look => look,
        };
        let (look, signals) = (look.unwrap(), phone.signals().unwrap());
        seen.methods.extend(signals.methods);
        seen.crashes += signals.crashes.len();
        seen.keyboards += usize::from(look.keyboard);
        seen.activities.extend((look.front == Front::App).then(|| look.location.clone()));
        match look.front {
            _ if event == events => {}
            _ if event % 100 == 0 => phone.launch(Launch::Restart).unwrap(),
            Front::Elsewhere => phone.launch(Launch::Resume).unwrap(),
            _ => phone.send(&random_input(&look, &mut random)).unwrap(),
        }
    }
    seen
}

fn assert_agrees(seen: &Seen, score: &Value) {
    assert_eq!(json!(seen.methods.len()), score["methods"]["covered"]);
    assert_eq!(json!(seen.activities.len()), score["activities"]["covered"]);
    assert_eq!(seen.crashes, score["crashes"].as_array().unwrap().len());
    assert!(seen.methods.len() > 30 && seen.keyboards > 0, "the walk went nowhere");
    for complaints in ["unknown_commands", "rig_errors"] {
        assert!(score[complaints] == json!([]) || score[complaints] == json!({}), "{}", score[complaints]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn sees_what_the_phone_did() {
    let rig = Rig::start("");
    let mut phone = rig.connect();
    assert_eq!((phone.info().name.as_str(), phone.info().size), ("Pixel 2, Android 13", (1080, 1920)));
    assert!(phone.info().app_version.is_some());
    let seen = wander(&mut phone, 600);
    assert_eq!(image::load_from_memory(&phone.screenshot().unwrap()).unwrap().width(), 1080);
    let score = rig.score();
    assert_agrees(&seen, &score);
    assert_eq!(score["events"], 600);

    let mut later = rig.connect();
    later.look().unwrap();
    assert_eq!(later.signals().unwrap().methods, [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn loses_nothing_on_a_faulty_connection() {
    let rig = Rig::start("--idle-error 0.15 --drop 0.1 --offline 0.02 --offline-secs 0.1");
    let seen = wander(&mut rig.connect(), 400);
    let score = rig.score();
    assert_agrees(&seen, &score);
    for fault in ["idle_error", "drop", "offline"] {
        assert!(score["faults"][fault].as_u64() > Some(0), "{fault}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn goes_on_without_an_agent_that_cannot_start() {
    let rig = Rig::start("");
    let mut options = Options::new(Some(rig.address), &rig.package);
    options.agent = AgentChoice::On { jar: Ok([1].into()), required: false };
    let mut phone = Android::connect(options, CancellationToken::new()).unwrap();
    assert!(phone.notices()[0].text.contains("ended as it started"));
    assert!(!wander(&mut phone, 10).methods.is_empty());
}
