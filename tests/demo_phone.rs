//! The demo phone, through real sockets: its adb server, its shell, and its app under the Android driver.

mod demo_apps;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use epiweave::demo::{self, Options, Phone};
use epiweave::device::android::{self, Android};
use epiweave::device::{Device, Front, Input, Launch, Look};
use epiweave::screen::{Node, Point};
use tokio_util::sync::CancellationToken;

const VIDEO: &str = "Sourdough from scratch";

fn phone() -> Phone {
    Phone::start(Options::default()).unwrap()
}

fn send(phone: &Phone, requests: &[&str]) -> TcpStream {
    let mut socket = TcpStream::connect(phone.address()).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    // One write: several small ones would wait for delayed acknowledgements.
    let framed: String = requests.iter().map(|request| format!("{:04x}{request}", request.len())).collect();
    socket.write_all(framed.as_bytes()).unwrap();
    socket
}

fn ask(phone: &Phone, requests: &[&str]) -> String {
    let mut answer = Vec::new();
    send(phone, requests).read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

fn shell(phone: &Phone, line: &str) -> String {
    ask(phone, &["host:transport-any", &format!("shell:{line}")]).strip_prefix("OKAYOKAY").unwrap().to_owned()
}

/// Uses the app by its labels, through the Android driver.
struct User {
    device: Android,
    phone: Phone,
}

impl User {
    fn new() -> Self {
        Self::of(phone())
    }

    fn of(phone: Phone) -> Self {
        let options = android::Options::new(Some(phone.address()), phone.package());
        let mut user = Self { device: Android::connect(options, CancellationToken::new()).unwrap(), phone };
        user.restart();
        user
    }

    fn restart(&mut self) -> &mut Self {
        self.device.launch(Launch::Restart).unwrap();
        self
    }

    fn send(&mut self, input: Input) -> &mut Self {
        self.device.send(&input).unwrap();
        self
    }

    /// Looks past the spinner and a dialog that opens unasked.
    fn look(&mut self) -> Look {
        loop {
            let look = self.device.look().unwrap();
            if look.tree.nodes.iter().any(|node| {
                [&node.text, &node.description].iter().any(|text| ["Not now", "Später"].contains(&text.as_str()))
            }) {
                self.send(Input::Back);
            } else if !look.tree.nodes.iter().any(|node| node.short_class() == "ProgressBar") {
                return look;
            }
        }
    }

    fn visible(&mut self, label: &str) -> Option<Node> {
        let has_label =
            |node: &Node| node.text == label || node.hint == label || node.description.lines().next() == Some(label);
        self.look().tree.nodes.into_iter().rfind(has_label)
    }

    /// Scrolls down once if need be.
    fn find(&mut self, label: &str) -> Option<Node> {
        let scroll = Input::Swipe { from: Point { x: 360, y: 950 }, to: Point { x: 360, y: 300 }, fling: false };
        self.visible(label).or_else(|| self.send(scroll).visible(label))
    }

    fn sees(&mut self, label: &str) -> bool {
        self.find(label).is_some()
    }

    fn tap(&mut self, labels: &[&str]) -> &mut Self {
        for label in labels {
            let node = self.find(label).unwrap_or_else(|| panic!("no {label:?} on the screen"));
            self.send(Input::Tap(node.bounds.centre()));
        }
        self
    }

    fn fill(&mut self, hint: &str, text: &str) -> &mut Self {
        self.tap(&[hint]).send(Input::Text(text.to_owned()))
    }

    /// Taps through the settings, then restarts the app.
    fn set(&mut self, labels: &[&str]) -> &mut Self {
        self.restart().tap(&["More options", "Settings"]).tap(labels).restart()
    }

    fn new_methods(&mut self) -> String {
        self.look();
        self.device.signals().unwrap().methods.join("\n")
    }
}

#[test]
fn the_server_answers_host_queries() {
    let phone = phone();
    assert_eq!(ask(&phone, &["host:version"]), "OKAY00040029");
    assert_eq!(ask(&phone, &["host:devices"]), "OKAY0012demo-phone\tdevice\n");
    assert_eq!(ask(&phone, &["host-serial:demo-phone:get-state"]), "OKAY0006device");
    assert_eq!(ask(&phone, &["host:transport:other"]), "FAIL0018device 'other' not found");
    assert_eq!(ask(&phone, &["host:transport-any", "tcp:9008"]), "OKAYFAIL0006closed");
    assert_eq!(ask(&phone, &["host:tport:any", "exec:echo hi"]).len(), "OKAY".len() + 8 + "OKAYhi\n".len());
    let mut first_listing = String::new();
    BufReader::new(send(&phone, &["host:track-devices"])).read_line(&mut first_listing).unwrap();
    assert_eq!(first_listing, "OKAY0012demo-phone\tdevice\n");
}

#[test]
fn shell_v2_keeps_the_channels_and_the_status_apart() {
    let answer = ask(&phone(), &["host:transport-any", "shell,v2,raw:echo out; echo err >&2; exit 7; echo no"]);
    assert_eq!(answer, "OKAYOKAY\x01\x04\0\0\0out\n\x02\x04\0\0\0err\n\x03\x01\0\0\0\x07");
}

#[test]
fn the_shell_runs_lists_pipes_and_redirections() {
    let phone = phone();
    for (line, expected) in [
        ("false && echo a || echo b; echo $?", "b\n0\n"),
        ("echo a > /sdcard/f; echo 'b  c' >> /sdcard/f; cat /sdcard/f | grep -v ^a$", "b  c\n"),
        ("grep -ciE 'B.*C|z' < /sdcard/f; rm /sdcard/f; cat /sdcard/f 2>/dev/null; echo $?", "1\n1\n"),
        ("reboot 2>&1 | grep -q 'not found' && echo absent", "absent\n"),
        ("echo a > /etc/hosts", "/system/bin/sh: /etc/hosts: Read-only file system\n"),
        ("echo 'a", "/system/bin/sh: syntax error: no closing quote\n"),
        ("input tap 1e30 nan", "Error: Invalid arguments: nan\n"),
        ("pm list packages -3; wm size", "package:org.example.tidecast\nPhysical size: 720x1520\n"),
    ] {
        assert_eq!(shell(&phone, line), expected, "{line}");
    }
    assert!(shell(&phone, "am start -n org.example.tidecast/.settings.SettingsActivity").contains("not exported"));
    assert_eq!(phone.truth().events, 0);
}

#[test]
fn logcat_streams_the_lines_that_its_filters_select() {
    let phone = phone();
    shell(&phone, "log -t mine early");
    let stream = send(&phone, &["host:transport-any", "shell:logcat -v raw -s mine:I | grep -v -e skip -e beginning"]);
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "OKAYOKAYearly");
    shell(&phone, "log -t other no; log -p d -t mine no; log -t mine skip; log -t mine late");
    assert_eq!(lines.next().unwrap(), "late");
}

#[test]
fn a_wrong_start_names_the_remedy_and_a_dropped_phone_frees_its_port() {
    let error = |options| Phone::start(options).err().unwrap().to_string();
    assert!(error(Options { app: "bank".into(), ..Options::default() }).contains("Choose one of: media"));
    assert!(error(Options { data: Some("{".into()), ..Options::default() }).contains("start a new session"));
    let first = phone();
    let same_port = Options { port: first.address().port(), ..Options::default() };
    assert!(error(same_port.clone()).contains("--port"));
    drop(first);
    assert!(Phone::start(same_port).is_ok());
}

#[test]
fn every_app_has_planted_dependencies_between_pages() {
    for app in demo::app_names() {
        let truth = Phone::start(Options { app: app.into(), ..Options::default() }).unwrap().truth();
        assert!(truth.pages_total >= 25 && truth.dependencies.len() >= 12, "{app}");
        for demo::Dependency { name, causes, effect, .. } in &truth.dependencies {
            for cause in causes {
                assert!(!cause.values.is_empty() && !cause.label.is_empty(), "{name}");
                let link = demo::Link { label: cause.label.clone(), from: cause.page.clone(), to: effect.page.clone() };
                assert!(truth.links.contains(&link), "{name}");
            }
        }
    }
}

#[test]
fn the_truth_names_causes_as_a_person_reads_them() {
    let truth = phone().truth();
    let causes = |name: &str| {
        let dependency = truth.dependencies.iter().find(|dependency| dependency.name == name).unwrap();
        let describe = |cause: &demo::Cause| format!("{}: {} {:?}", cause.page.titles[0], cause.label, cause.values);
        dependency.causes.iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(causes("case2-feed"), [r#"Crumb Kitchen: Subscribe ["filled"]"#]);
    assert_eq!(
        causes("translation"),
        [r#"Accessibility: Show captions ["on"]"#, r#"Content: Content language ["Spanish", "German"]"#]
    );
    assert!(!truth.links.iter().any(|link| link.label == "Haptic feedback"));
}

#[test]
fn the_seed_and_the_commands_decide_the_run_and_screenshots_do_not() {
    let run = |seed, watched: bool| {
        let phone = Phone::start(Options { seed, ..Options::default() }).unwrap();
        let mut monkey = fastrand::Rng::with_seed(5);
        let mut transcript = String::new();
        for step in 0..600 {
            let (x, y) = (monkey.i32(-10..730), monkey.i32(-10..1530));
            let event = match monkey.u8(..14) {
                0 => "input keyevent 4".to_owned(),
                1 => "am start -S org.example.tidecast".to_owned(),
                2 => "input text '<a&b>%s{c}'; input keyevent 66".to_owned(),
                3 => format!("input swipe {x} {y} {x} {}", monkey.i32(0..1520)),
                4 | 5 => format!("input tap {} 100", x / 4 + 540),
                6 => format!("input tap {x} 1400"),
                _ => format!("input tap {x} {y}"),
            };
            let dump = shell(&phone, &format!("{event} >/dev/null; uiautomator dump /dev/tty"));
            assert!(!epiweave::screen::xml::parse(dump.as_bytes()).unwrap().nodes.is_empty());
            transcript += &dump;
            if watched && step % 20 == 0 {
                assert!(shell(&phone, "screencap -p").contains("PNG"));
            }
        }
        assert!(phone.truth().pages_visited > 10);
        transcript + &shell(&phone, "logcat -d")
    };
    let first = run(1, false);
    assert!(first.contains("ProgressBar") && first.contains("SurfaceFlinger"));
    assert!(first == run(1, true));
    assert!(first != run(2, false));
}

#[test]
fn the_driver_and_the_phone_agree_on_events_methods_and_size() {
    let mut user = User::new();
    assert_eq!(user.tap(&[VIDEO]).look().location, "org.example.tidecast.player.PlayerActivity");
    let methods = user.new_methods();
    let truth = user.phone.truth();
    assert_eq!((truth.events, truth.methods_covered), (2, methods.lines().count()));
    assert!(truth.methods_total > 300);
    let picture = image::load_from_memory(&user.device.screenshot().unwrap()).unwrap();
    assert_eq!((picture.width() as i32, picture.height() as i32), user.device.info().size);

    assert_eq!(user.send(Input::Back).tap(&[VIDEO]).new_methods(), "", "a method is logged once in a process");
    assert_eq!(user.restart().tap(&[VIDEO]).new_methods(), methods);
}

#[test]
fn a_setting_changes_what_the_player_shows_and_runs() {
    let mut user = User::new();
    assert!(user.tap(&[VIDEO]).sees("720p") && !user.sees("Up next") && !user.new_methods().contains("DashPipeline"));
    user.set(&["Video and audio", "Autoplay", "Default resolution", "1080p"]);
    assert!(user.tap(&[VIDEO]).sees("1080p") && user.sees("Up next") && user.new_methods().contains("DashPipeline"));
    assert!(user.set(&["Content", "Canada"]).sees("Trending in Canada"));
}

#[test]
fn subscribing_fills_the_feed_and_lifts_the_refusal_of_a_group_that_then_shows_at_home() {
    let mut user = User::new();
    assert!(!user.sees("Your groups"));
    assert!(user.tap(&["Subscriptions"]).sees("No subscriptions yet"));
    assert!(user.tap(&["Channel groups", "New group"]).sees("Subscribe to a channel first"));
    assert!(user.restart().tap(&[VIDEO, "View channel", "Subscribe"]).sees("Subscribed"));
    assert!(user.restart().tap(&["Subscriptions"]).sees("Five weeknight soups") && !user.sees("Night train to Narvik"));
    assert!(user.tap(&["Channel groups", "New group", "Create"]).sees("Enter a name"));
    user.fill("Group name", "Food").tap(&["Crumb Kitchen", "Create"]);
    assert!(user.restart().sees("Your groups") && user.sees("Food"));
}

#[test]
fn download_is_disabled_until_a_folder_is_chosen_and_then_fills_a_list() {
    let mut user = User::new();
    assert!(user.tap(&[VIDEO, "Download"]).find("Download").unwrap().disabled);
    assert!(user.restart().tap(&["Library", "Downloads"]).sees("Nothing downloaded"));
    user.set(&["Storage", "Download folder", "Movies"]).tap(&[VIDEO, "Download"]);
    assert!(user.restart().tap(&["Library", "Downloads"]).sees(VIDEO));
}

#[test]
fn a_typed_name_shows_on_another_page() {
    let mut user = User::new();
    user.tap(&["More options", "Account", "Edit profile"]).fill("Display name", "wrong").send(Input::Erase(5));
    assert!(user.send(Input::Text("Jo O'Neil & <co>".into())).look().keyboard);
    assert!(!user.send(Input::Back).look().keyboard);
    assert!(user.tap(&["Save"]).restart().sees("Welcome back, Jo O'Neil & <co>"));
}

#[test]
fn a_playlist_made_in_a_dialog_is_offered_after_a_long_press() {
    let mut user = User::new();
    user.tap(&["Library", "Playlists", "New playlist"]).fill("Name", "Later").tap(&["Create"]).restart();
    let video = user.find(VIDEO).unwrap().bounds.centre();
    assert!(user.send(Input::LongPress(video)).tap(&["Save to playlist", "Later"]).sees("Saved to Later"));
    assert!(user.tap(&["Library", "Playlists", "Later"]).sees(VIDEO));
}

#[test]
fn translation_needs_both_of_its_settings() {
    let mut user = User::new();
    let mut offered_after = |labels: &[&str]| user.set(labels).tap(&[VIDEO]).sees("Translate subtitles");
    assert!(!offered_after(&["Accessibility", "Show captions"]));
    assert!(offered_after(&["Content", "Content language", "German"]));
    assert!(!offered_after(&["Accessibility", "Show captions"]));
}

#[test]
fn the_audio_format_shows_only_in_coverage_and_a_hidden_switch_adds_the_sleep_timer() {
    let episode = ["Podcasts", "Small Hours", "Bakers at four"];
    let mut user = User::new();
    let before = user.tap(&episode).look().tree;
    assert!(!user.new_methods().contains("OpusDecoder") && !user.sees("Sleep timer"));
    assert_eq!(user.set(&["Video and audio", "Default audio format", "Opus"]).tap(&episode).look().tree, before);
    assert!(user.new_methods().contains("OpusDecoder"));
    assert!(user.set(&["Advanced", "For developers", "Experimental features"]).tap(&episode).sees("Sleep timer"));
}

#[test]
fn a_setting_below_the_fold_makes_the_player_crash() {
    let mut user = User::new();
    assert_eq!(user.tap(&[VIDEO, "Picture-in-picture"]).look().front, Front::App);
    user.restart().tap(&["More options", "Settings", "Video and audio"]);
    assert!(user.visible("Media tunneling").is_none());
    user.tap(&["Media tunneling"]).restart().tap(&[VIDEO, "Picture-in-picture"]);
    assert!(matches!(user.look().front, Front::Failure { .. }));
    let crashes = user.device.signals().unwrap().crashes;
    assert_eq!(
        Vec::from_iter(crashes.iter().map(|crash| crash.exception.as_str())),
        ["java.lang.IllegalStateException"]
    );
    assert!(crashes[0].stack[0].contains("TunnelRenderer.moveToOverlay"));
    assert_eq!(user.tap(&["Close app"]).look().front, Front::Elsewhere);
}

#[test]
fn a_permission_dialog_and_another_app_come_in_front() {
    let mut user = User::new();
    user.tap(&["More options", "Settings", "Notifications", "New uploads"]);
    assert!(matches!(user.look().front, Front::Permission { .. }));
    assert!(!user.new_methods().contains("NotificationWorker"));
    assert!(user.tap(&["Allow"]).new_methods().contains("NotificationWorker"));
    assert_eq!(user.restart().tap(&["More options", "About", "Website"]).look().owner, "com.android.chrome");
    assert!(user.send(Input::Back).sees("Open-source licences"));
}

#[test]
fn playback_time_moves_with_no_input() {
    let mut user = User::new();
    let first = user.tap(&[VIDEO, "Play"]).look().tree;
    assert_ne!(user.look().tree, first);
    let paused = user.tap(&["Pause"]).look().tree;
    assert_eq!(user.look().tree, paused);
}

#[test]
fn data_moves_to_another_phone_and_a_wipe_erases_it() {
    let queue = ["Library", "Listening queue"];
    let mut first = User::new();
    first.tap(&["Podcasts", "Small Hours", "Bakers at four", "Add to queue"]);
    let mut second = User::of(Phone::start(Options { data: Some(first.phone.data()), ..Options::default() }).unwrap());
    assert!(second.tap(&queue).sees("Bakers at four"));
    second.device.launch(Launch::Wipe).unwrap();
    assert!(second.tap(&queue).sees("Your queue is empty"));
}

#[test]
fn the_same_app_works_in_toolkits_with_no_ids() {
    for toolkit in ["compose", "flutter"] {
        let source = format!("toolkit = '{toolkit}'\n{}", include_str!("../src/demo/apps/media.toml"));
        let mut user = User::of(Phone::start_with_app(&source, Options::default()).unwrap());
        assert!(user.set(&["Video and audio", "Autoplay"]).tap(&[VIDEO]).sees("Up next"));
        assert!(user.look().tree.nodes.iter().all(|node| !node.id.starts_with("org.example")));
    }
}

#[test]
#[ignore = "needs adb"]
fn the_adb_client_works_against_the_phone() {
    let phone = phone();
    let adb = |arguments: &[&str]| {
        let socket = format!("tcp:{}", phone.address());
        Command::new("adb")
            .args(arguments)
            .env("ADB_SERVER_SOCKET", socket)
            .env_remove("ANDROID_SERIAL")
            .output()
            .unwrap()
    };
    let text = |arguments: &[&str]| String::from_utf8(adb(arguments).stdout).unwrap();
    assert!(text(&["devices", "-l"]).contains("model:Demo_phone"));
    assert_eq!(text(&["wait-for-device", "get-state"]), "device\n");
    assert!(text(&["-s", phone.serial(), "shell", "am", "start", "-W", phone.package()]).contains("Status: ok"));
    assert_eq!(adb(&["shell", "exit 3"]).status.code(), Some(3));
    assert_eq!(text(&["shell", "-x", "echo legacy"]), "legacy\n");
    assert_eq!(image::load_from_memory(&adb(&["exec-out", "screencap", "-p"]).stdout).unwrap().width(), 720);
    assert!(text(&["logcat", "-d", "-s", "ANDROLOG"]).contains("METHOD=<org.example.tidecast.App: void onCreate()>"));
}

#[test]
fn the_example_in_the_docs_runs() {
    let source =
        include_str!("../docs/demo-phone.md").split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let mut user = User::of(Phone::start_with_app(source, Options::default()).unwrap());
    assert!(user.tap(&["Dim"]).sees("No dimmer is fitted"));
    assert!(user.tap(&["Settings", "Dimmer fitted", "Navigate up", "Dim"]).sees("Dimmed"));
}
