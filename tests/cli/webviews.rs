//! An app with a WebView, on the demo phone with a real Chromium behind it.

use epiweave::demo::STAND_IN_JAR;
use epiweave::device::android::{AgentChoice, Android, Options};
use epiweave::device::{Device, Input, Launch};
use epiweave::model::Status;
use epiweave::screen::{Point, Screen, Widget};

use crate::support::apps;
use crate::support::chromium::Chromium;

const EXPLORE: &str = "explore org.example.kiosk --session s";
const KIOSK: &str = r#"
name = "Kiosk"
package = "org.example.kiosk"
version = "1.0"
start = "home"
vars = { plan = "Free" }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Stall", do = [{ open = "stall" }] },
  { label = "Basket", do = [{ open = "basket" }] },
]

[pages.settings]
title = "Settings"
items = [{ kind = "radio", label = "Plan", var = "plan", options = ["Free", "Gold"] }]

[pages.stall]
title = "Stall"
web = "stall.html?plan={plan}"

[pages.basket]
title = "Basket"
web = "basket.html"
items = [{ kind = "text", label = "Nothing to carry" }]
"#;
const STALL: &str = r#"<!doctype html><meta name=viewport content="width=device-width"><h1>Fruit</h1>
<p><label><input type=checkbox id=wrap onchange="localStorage.wrap = checked || ''"> Gift wrap</label>
<p id=offer hidden>Members get a pear<p><a href=basket.html>Look in the basket</a>
<script>wrap.checked = localStorage.wrap; offer.hidden = !location.search.includes('Gold')</script>"#;
const BASKET: &str = r#"<!doctype html><meta name=viewport content="width=device-width"><h1>Your things</h1>
<p id=ribbon hidden>Tied with a ribbon<script>ribbon.hidden = !localStorage.wrap</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn dependencies_into_a_webview_and_within_it_are_confirmed() {
    let (phone, sandbox) = apps::installed(KIOSK);
    let _chromium = Chromium::behind(&phone, &[("stall.html", STALL), ("basket.html", BASKET)]);
    sandbox.run(&format!("{EXPLORE} --events 120")).exits(0);
    let knowledge = sandbox.session("s").knowledge;
    let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
    let mut found: Vec<_> = confirmed
        .map(|it| {
            (knowledge.mses[it.causes[0].mse].label.as_str(), knowledge.effect_label(it.effect).unwrap_or_default())
        })
        .collect();
    found.sort_unstable();
    found.dedup();
    assert_eq!(found, [("Gift wrap", "Tied with a ribbon"), ("Plan", "Members get a pear")]);
    for title in ["Stall · Fruit", "Stall · Your things"] {
        assert_eq!(knowledge.pages.iter().filter(|page| page.title == title).count(), 1, "{title}");
    }
    assert!(knowledge.notes.iter().all(|note| note.subject != "WebView"));
}

#[test]
fn with_debugging_off_that_is_said_once_and_accessibility_is_used() {
    let (_phone, sandbox) = apps::installed(KIOSK);
    sandbox.run(&format!("{EXPLORE} --events 30")).exits(0);
    let knowledge = sandbox.session("s").knowledge;
    let notes: Vec<_> = knowledge.notes.iter().filter(|note| note.subject == "WebView").collect();
    assert!(matches!(notes[..], [only] if only.text.contains("setWebContentsDebuggingEnabled")), "{notes:?}");
    let mut widgets = knowledge.states.iter().flat_map(|state| &knowledge.screen(state.id).widgets);
    assert!(widgets.any(|widget| widget.label == "Nothing to carry"));
}

/// Small targets, one of them far down, that tell when they are hit.
const TARGETS: &str = r#"<style>button, input { position: absolute; left: 90px; width: 60px; height: 16px; font-size: 9px }</style>
<body style="height: 4000px" onclick="if (event.target.tagName == 'BUTTON') event.target.innerText += ' hit'">
<button style="top: 150px">near</button><input style="top: 200px" placeholder=name><button style="top: 1900px">far</button>"#;

fn widget(device: &mut Android, label: &str) -> Option<Widget> {
    Screen::from_tree(&device.look().unwrap().tree).widgets.into_iter().find(|widget| widget.label == label)
}

#[track_caller]
fn tap(device: &mut Android, label: &str) {
    let point = widget(device, label).unwrap_or_else(|| panic!("no {label}")).bounds.centre();
    device.send(&Input::Tap(point)).unwrap();
}

#[test]
#[ignore = "needs Chromium"]
fn native_input_hits_a_page_at_any_zoom_and_scroll_on_both_paths() {
    let app = KIOSK.replace("stall.html?plan={plan}", "zoomed.html").replace("basket.html", "wide.html");
    let (phone, _sandbox) = apps::installed(&app);
    let page = |head: &str| format!("<!doctype html>{head}{TARGETS}");
    // Only a part of the layout shows, and not its corner.
    let zoomed = page(r#"<meta name=viewport content="width=600, initial-scale=2">"#)
        .replace("left: 90px", "left: 400px")
        + "<script>onload = () => document.querySelector('button').scrollIntoView({inline: 'center'})</script>";
    let mut chromium = Chromium::behind(&phone, &[("zoomed.html", &zoomed), ("wide.html", &page(""))]);
    for agent in [AgentChoice::Off, AgentChoice::On { jar: Ok(STAND_IN_JAR.into()), required: true }] {
        let is_last = matches!(agent, AgentChoice::On { .. });
        let options = Options { agent, ..Options::new(Some(phone.address()), phone.package()) };
        let device = &mut Android::connect(options, Default::default()).unwrap();
        for screen in ["Stall", "Basket"] {
            device.launch(Launch::Restart).unwrap();
            tap(device, screen);
            tap(device, "near");
            assert!(widget(device, "near hit").is_some() && widget(device, "far").is_none(), "{screen}");
            tap(device, "name");
            [Input::Text("Al".into()), Input::Erase(2), Input::Text("Jo".into())]
                .iter()
                .for_each(|it| device.send(it).unwrap());
            assert_eq!(widget(device, "name").unwrap().detail, "Jo");
            let swipe = Input::Swipe { from: Point { x: 600, y: 1300 }, to: Point { x: 600, y: 300 }, fling: false };
            (0..12).find(|_| device.send(&swipe).is_ok() && widget(device, "far").is_some());
            tap(device, "far");
            assert!(widget(device, "far hit").is_some(), "{screen}");
        }
        assert!(device.notices().iter().all(|notice| notice.subject != "WebView"));
        if is_last {
            chromium.kill();
            assert!(widget(device, "Nothing to carry").is_some());
            assert!(device.notices().iter().any(|notice| notice.text.contains("could not be read")));
        }
    }
}
