//! The Android driver against a scripted adb server, and in the modules against the demo phone.

#[path = "android_driver/agent.rs"]
mod agent;
#[path = "android_driver/demo.rs"]
mod demo;
#[path = "android_driver/faults.rs"]
mod faults;
#[path = "android_driver/pitfalls.rs"]
mod pitfalls;
#[path = "android_driver/server.rs"]
mod server;
#[path = "android_driver/sliders.rs"]
mod sliders;

use std::io::Write;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use epiweave::device::android::{self, Options};
use epiweave::device::{CrashKind, Device, DeviceError, Front, Input, Launch};
use epiweave::screen::Point;
use server::{DUMP, PNG, Reply, SHORT, Server, print, screen};

const TAP: Input = Input::Tap(Point { x: 1, y: 2 });

/// Checks the kind of an error, and that its one line holds the cause and the remedy.
#[track_caller]
fn assert_fails<T>(result: Result<T, DeviceError>, kind: &str, words: [&str; 2]) {
    let error = result.err().expect("it should fail");
    let message = error.to_string();
    assert!(format!("{error:?}").starts_with(kind), "{error:?}");
    assert!(words.iter().all(|word| message.contains(word)) && !message.contains('\n'), "{message}");
}

#[test]
fn works_over_each_shell_service() {
    for service in ["shell,v2,raw", "exec", "shell"] {
        let server = Server::start();
        server.change(|phone| phone.service = service);
        let mut phone = server.connect();
        let info = phone.info();
        assert_eq!((&*info.id, &*info.name, info.size), ("one", "Slab 3, Android 14", (720, 1280)));
        assert_eq!(info.app_version.as_deref(), Some("2.1"));

        server.log("COV", "METHOD=<a.B: void c()>");
        server.reply("uiautomator", [Reply::Cut]);
        let look = phone.look().unwrap();
        assert_eq!((&*look.location, &*look.owner), ("org.example.Main", "org.example"));
        assert_eq!((look.front, look.keyboard, look.tree.nodes.len()), (Front::App, true, 1));
        assert_eq!(phone.signals().unwrap().methods, ["<a.B: void c()>"]);
        assert_eq!(server.take_commands().len(), 2, "one command a try");
        assert_eq!(phone.screenshot().unwrap(), PNG);
    }
}

#[test]
fn lists_devices_and_apps() {
    let server = Server::start();
    let devices = android::devices(Some(server.address), server.cancel.clone()).unwrap();
    assert!(matches!(&devices[..], [only] if only.serial == "one" && only.is_ready()));
    assert_eq!(android::apps(Some(server.address), None, server.cancel.clone()).unwrap(), ["com.other", "org.example"]);
}

#[test]
fn explains_a_missing_or_foreign_server() {
    let mut server = Server::start();
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let options = Options { server: closed.local_addr().ok(), ..server.options() };
    assert_fails(server.try_connect(options), "Failed", ["No adb server", "adb start-server"]);

    let foreign = TcpListener::bind("127.0.0.1:0").unwrap();
    let options = Options { server: foreign.local_addr().ok(), ..server.options() };
    std::thread::scope(|scope| {
        let _keeps_socket_open = scope.spawn(|| {
            let (mut socket, _) = foreign.accept().unwrap();
            socket.write_all(b"HTTP/1.1 400 Bad Request\r\n").map(|()| socket)
        });
        assert_fails(server.try_connect(options.clone()), "Failed", ["HTTP", "no other program"]);
    });
    server.timeouts.request = SHORT;
    assert_fails(server.try_connect(options), "Failed", ["not answered in time", "adb kill-server"]);
}

#[test]
fn explains_each_unusable_device() {
    let server = Server::start();
    for (listing, serial, kind, words) in [
        ("", None, "Failed", ["No device", "USB debugging"]),
        ("one device\ntwo device\n", None, "Usage", ["one, two", "--device"]),
        ("one unauthorized\n", None, "Failed", ["unauthorized", "accept"]),
        ("one offline\n", None, "Failed", ["offline", "adb reconnect"]),
        ("one no permissions (udev)\n", None, "Failed", ["no permissions", "udev rule"]),
        ("one recovery\n", None, "Failed", ["recovery", "Boot"]),
        ("one device\n", Some("two"), "Failed", ["\"two\" is not found (connected: one)", "--device"]),
    ] {
        server.change(|phone| phone.listing = listing);
        assert_fails(server.try_connect(Options { serial: serial.map(Into::into), ..server.options() }), kind, words);
    }
    server.change(|phone| phone.listing = "two offline\none device\n");
    assert_eq!(
        server.try_connect(Options { serial: Some("one".into()), ..server.options() }).unwrap().info().id,
        "one"
    );
}

#[test]
fn explains_each_unusable_app() {
    let server = Server::start();
    for package in ["", "example", "org..example", "org.1st", "org.example; echo no", "-a.b", "org.exämple"] {
        let options = Options { package: package.into(), ..server.options() };
        assert_fails(server.try_connect(options), "Usage", ["not a valid package name", "pm list packages"]);
    }
    let options = Options { coverage_tag: "a; echo no".into(), ..server.options() };
    assert_fails(server.try_connect(options), "Usage", ["coverage tag", "letters"]);
    assert_eq!(server.take_commands(), [""; 0]);

    server.reply("pm path", [Reply::Fail(""), Reply::Fail("cmd: Can't find service: package")]);
    assert_fails(server.try_connect(server.options()), "Usage", ["not installed on one", "adb install"]);
    assert_fails(server.try_connect(server.options()), "Failed", ["booting", "Try again"]);
    server.reply("cmd package", [print("No activity found"), print("No activities found")]);
    assert_fails(server.try_connect(server.options()), "Usage", ["no launcher activity", "icon"]);
}

#[test]
fn launches_the_app_and_not_the_chooser_or_leakcanary() {
    let server = Server::start();
    server.reply("resolve-activity", [print("android/com.android.internal.app.ResolverActivity")]);
    server.reply("query-activities", [print("  org.example/leakcanary.Launcher\n  org.example/.Real$Icon\n")]);
    let mut phone = server.connect();
    for how in [Launch::Resume, Launch::Restart, Launch::Wipe] {
        phone.launch(how).unwrap();
    }
    let intent = "am start -W -a android.intent.action.MAIN -c android.intent.category.LAUNCHER";
    let [resume, fresh] =
        ["0x10200000", "0x10208000"].map(|flags| format!("{intent} -f {flags} -n 'org.example/org.example.Real$Icon'"));
    assert_eq!(server.take_commands(), [&resume, "am force-stop org.example", &fresh, "pm clear org.example", &fresh]);

    server.reply("pm clear", [Reply::Fail("Failed")]);
    assert_fails(phone.launch(Launch::Wipe), "Failed", ["refuses to wipe", "--reset restart"]);
    server.reply("am start", [print("Error type 3\nError: Activity class {x} does not exist.")]);
    assert_fails(phone.launch(Launch::Resume), "Failed", ["does not exist", "installed"]);
}

#[test]
fn sends_each_input() {
    let server = Server::start();
    let mut phone = server.connect();
    let (from, to) = (Point { x: 1, y: 2 }, Point { x: 3, y: 4 });
    for (input, commands) in [
        (TAP, &["input tap 1 2"][..]),
        (Input::LongPress(from), &["input swipe 1 2 1 2 800"]),
        (Input::Swipe { from, to, fling: false }, &["input swipe 1 2 3 4 800"]),
        (Input::Swipe { from, to, fling: true }, &["input swipe 1 2 3 4 100"]),
        (Input::Text("it's $a 5%s".into()), &[r"input text 'it'\''s%s$a%s5%'", "input text 's'"]),
        (Input::Text(String::new()), &[]),
        (Input::Erase(2), &["input keyevent 67 112 67 112"]),
        (Input::Erase(0), &[]),
        (Input::Back, &["input keyevent 4"]),
        (Input::Enter, &["input keyevent 66"]),
    ] {
        phone.send(&input).unwrap();
        assert_eq!(server.take_commands(), commands);
    }
    assert_fails(phone.send(&Input::Text("a 中".into())), "Unsupported", ["中", "ASCII"]);
    assert_eq!(server.take_commands(), [""; 0]);
    server.reply("input", [Reply::Fail("java.lang.SecurityException: Injecting requires INJECT_EVENTS permission")]);
    assert_fails(phone.send(&TAP), "Failed", ["refuses input", "Security settings"]);
}

#[test]
fn a_tap_waits_for_the_device_and_is_not_sent_again_once_it_has_run() {
    let mut server = Server::start();
    server.timeouts.recovery = 2 * SHORT;
    let mut phone = server.connect();
    server.reply("input", [Reply::Refuse("device offline"), Reply::Refuse("device offline"), Reply::Cut]);
    phone.send(&TAP).unwrap();
    assert_eq!(server.take_commands(), ["input tap 1 2"]);

    server.reply("input", vec![Reply::Refuse("device 'one' not found"); 100]);
    assert_fails(phone.send(&TAP), "Failed", ["Lost the device one: device 'one' not found", "adb devices"]);
}

#[test]
fn retries_a_bad_dump_a_bounded_number_of_times() {
    let server = Server::start();
    let mut phone = server.connect();
    let idle = screen("ERROR: could not get idle state.\n");
    server.reply("uiautomator", [idle.clone(), screen(&DUMP[..40]), screen("<hierarchy rotation=\"0\" />")]);
    assert_eq!(phone.look().unwrap().tree.nodes.len(), 1);
    assert_eq!(server.take_commands().len(), 4);

    server.reply("uiautomator", vec![idle; 5]);
    assert_fails(phone.look(), "Unreadable", ["could not get idle state", "animations"]);
    server.reply("uiautomator", vec![screen("Killed\n"); 5]);
    assert_fails(phone.look(), "Failed", ["another tool", "Stop Appium"]);
    server.reply("uiautomator", vec![Reply::Cut; 8]);
    assert_fails(phone.look(), "Failed", ["Lost the device", "cable"]);
    server.reply("uiautomator", [Reply::Flood]);
    assert_fails(phone.look(), "Failed", ["more than the limit", "64 MiB"]);
    assert!(phone.look().is_ok());
}

#[test]
fn asks_the_activity_manager_when_no_window_has_the_focus() {
    let server = Server::start();
    let mut phone = server.connect();
    server.reply("uiautomator", [print(&format!("{DUMP}epiweave-focus\n mCurrentFocus=null\n"))]);
    server.reply("dumpsys activity", [print(" ResumedActivity: ActivityRecord{1 u0 org.example/.Next} t2}")]);
    assert_eq!(phone.look().unwrap().location, "org.example.Next");
}

#[test]
fn a_hung_app_is_unreadable_and_its_anr_is_reported() {
    let mut server = Server::start();
    server.timeouts.command = 2 * SHORT;
    let mut phone = server.connect();
    server.reply("uiautomator", [Reply::Hang]);
    server.log("ActivityManager", "ANR in org.example (org.example/.Main)\nReason: Input dispatching timed out");
    assert_fails(phone.look(), "Unreadable", ["did not finish", "hang"]);
    assert!(matches!(&phone.signals().unwrap().crashes[..], [only] if only.kind == CrashKind::Anr));
}

#[test]
fn signals_are_the_apps_own_from_connecting_up_to_the_latest_look() {
    let crash =
        |process: &str| format!("FATAL EXCEPTION: main\n{process}PID: 70\na.Failure: why\n\tat a.B.c(B.java:1)");
    let server = Server::start();
    server.log("COV", "METHOD=old");
    server.log("AndroidRuntime", &crash("Process: org.example, "));
    let mut phone = server.connect();

    server.log("COV", "METHOD=first\nCLASS=a.B");
    server.log("OTHER", "METHOD=foreign");
    phone.look().unwrap();
    server.log("COV", "METHOD=second");
    for process in ["Process: org.example.two, ", "Process: org.example:sync, ", ""] {
        server.log("AndroidRuntime", &crash(process));
    }
    phone.look().unwrap();
    server.log("COV", "METHOD=late");

    let signals = phone.signals().unwrap();
    assert_eq!(signals.methods, ["first", "second"]);
    assert!(matches!(&signals.crashes[..], [only] if only.exception == "a.Failure"));
    assert_eq!(phone.signals().unwrap(), Default::default());
    phone.look().unwrap();
    assert_eq!(phone.signals().unwrap().methods, ["late"]);
}

#[test]
fn the_log_survives_dropped_streams_and_lost_markers() {
    let mut server = Server::start();
    server.timeouts.marker = SHORT;
    let mut phone = server.connect();
    for round in 0..4 {
        server.change(|phone| {
            phone.stream_generation += 1;
            phone.markers_to_lose = usize::from(round == 2);
            phone.write_log("COV", &format!("METHOD=m{round}"));
        });
        phone.look().unwrap();
        assert_eq!(phone.signals().unwrap().methods, [format!("m{round}")]);
    }
}

#[test]
fn explains_a_log_that_is_off() {
    let mut server = Server::start();
    server.timeouts.command = 2 * SHORT;
    server.change(|phone| phone.markers_to_lose = usize::MAX);
    assert_fails(server.try_connect(server.options()), "Failed", ["stays silent", "Logger buffer"]);
}

#[test]
fn cancelling_ends_a_call_that_hangs_and_refuses_the_next() {
    let server = Server::start();
    let mut phone = server.connect();
    server.reply("uiautomator", [Reply::Hang]);
    server.cancel_at_next_command();
    let started = Instant::now();
    assert!(matches!(phone.look(), Err(DeviceError::Interrupted)));
    assert!(matches!(phone.send(&TAP), Err(DeviceError::Interrupted)));
    drop(phone);
    assert!(started.elapsed() < Duration::from_secs(5));
    assert_eq!(server.take_commands().len(), 1);
}
