//! Web apps in a real Chromium, which reaches only the servers that the tests run on loopback.

use std::path::PathBuf;
use std::time::Duration;

use epiweave::device::web::{Options, Web};
use epiweave::device::{Device, Input, Launch};
use epiweave::screen::{Point, Role, Screen};
use tokio_util::sync::CancellationToken;

use crate::support::site::{LOOPBACK_ONLY, Site};
use crate::support::{Running, Sandbox, list, text, wait_until};

/// Each press makes a new button, so a run does not end by itself.
const ENDLESS: &str = "<h1>Endless</h1><button onclick='this.textContent = Math.random().toString(36).replace(/[^a-z]/g, ``)'>Go</button>";

struct Visitor(Web);

impl Visitor {
    fn of(site: &Site) -> Self {
        let options = Options {
            address: site.url(),
            origins: Vec::new(),
            browser: None,
            uncovered: Vec::new(),
            arguments: LOOPBACK_ONLY.map(String::from).into(),
            shows_window: false,
            viewport: (1000, 700),
            response: Duration::from_secs(1),
            patience: Duration::from_secs(120),
        };
        let mut web = Web::connect(&options, &CancellationToken::new()).unwrap();
        web.launch(Launch::Restart).unwrap();
        Self(web)
    }

    fn screen(&mut self) -> Screen {
        Screen::from_tree(&self.0.look().unwrap().tree)
    }

    fn labels(&mut self) -> Vec<String> {
        self.screen().widgets.into_iter().map(|widget| widget.label).collect()
    }

    #[track_caller]
    fn tap(&mut self, label: &str) -> &mut Self {
        let screen = self.screen();
        let found = screen.widgets.iter().find(|it| it.label == label && it.role.is_interactive());
        self.send(Input::Tap(found.unwrap_or_else(|| panic!("no {label} in {screen:#?}")).bounds.centre()))
    }

    fn send(&mut self, input: Input) -> &mut Self {
        self.0.send(&input).unwrap();
        self
    }

    #[track_caller]
    fn sees(&mut self, label: &str) {
        let labels = self.labels();
        assert!(labels.iter().any(|it| it == label), "no {label} in {labels:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn every_kind_of_control_can_be_used_and_nothing_leads_off_the_site() {
    let outside = Site::of_page("Outside");
    let site = Site::of_page(include_str!("../apps/controls.html").replace("OUTSIDE", &outside.url()));
    let mut visitor = Visitor::of(&site);
    let first = visitor.screen();
    assert_eq!(first.title, "Workshop");
    assert!(first.widgets.iter().all(|it| !it.label.contains("Elsewhere") || it.role == Role::Text));
    visitor.sees("Nothing yet");
    for (label, said) in [
        ("Bare listener", "Bare"),
        ("In shadow", "Shadow"),
        ("In frame", "Framed"),
        ("Styled box", "Styled true"),
        ("Slow", "Late"),
    ] {
        visitor.tap(label).sees(said);
    }
    visitor.tap("Size").tap("Large").sees("Large");
    visitor
        .tap("Name")
        .send(Input::Text("Bo".into()))
        .send(Input::Erase(2))
        .send(Input::Text("Zoë B".into()))
        .sees("Hello Zoë B");
    assert_eq!(visitor.tap("Tidy").labels(), ["Delete everything?", "Cancel", "OK"]);
    visitor.send(Input::Back).sees("Kept");
    visitor.tap("Tidy").tap("OK").sees("Deleted");
    assert_eq!(visitor.tap("Open modal").labels(), ["Home made", "Close"]);
    assert!(visitor.screen().overlay);
    visitor.tap("Close").tap("Wander").tap("Download").tap("Upload").tap("Pop up").sees("Deleted");
    assert_eq!(visitor.0.look().unwrap().location, "/#/popup");
    assert_eq!(visitor.send(Input::Back).0.look().unwrap().location, "/");
    assert!(!outside.was_asked_for("/"));

    assert_eq!(visitor.0.signals().unwrap().crashes, []);
    visitor.tap("Break").screen();
    let crashes = visitor.0.signals().unwrap().crashes;
    assert!(matches!(&crashes[..], [crash] if crash.exception == "TypeError" && crash.message.contains("boom")));

    let swipe = Input::Swipe { from: Point { x: 500, y: 690 }, to: Point { x: 500, y: 10 }, fling: false };
    visitor.send(swipe).sees("Far down");
    assert!(!visitor.0.info().restart_keeps_data);
    let subjects: Vec<String> = visitor.0.notices().into_iter().map(|notice| notice.subject).collect();
    for subject in ["Thrown at every load", "Kept on the site", "Download", "File chooser", "Data is lost on reload"] {
        assert!(subjects.iter().any(|it| it == subject), "no {subject} in {subjects:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn bounds_are_pixels_of_the_screenshot_and_only_a_wipe_erases_what_is_stored() {
    let site = Site::of_page(
        "<div style='height: 900px'></div><script>document.write(localStorage.said ?? 'Fresh')</script>
         <button style='background: red; color: red; border: 0; margin: 90px; padding: 20px' onclick='localStorage.said = `Kept`'>Red</button>",
    );
    let mut visitor = Visitor::of(&site);
    let down = || Input::Swipe { from: Point { x: 500, y: 690 }, to: Point { x: 500, y: 10 }, fling: false };
    let screen = visitor.send(down()).screen();
    let bounds = screen.widgets.iter().find(|it| it.label == "Red").unwrap().bounds;
    let picture = image::load_from_memory(&visitor.0.screenshot().unwrap()).unwrap().into_rgb8();
    let is_red = |x: i32, y: i32| picture.get_pixel(x as u32, y as u32)[1] < 100;
    assert!(is_red(bounds.left + 3, bounds.top + 3) && is_red(bounds.right - 3, bounds.bottom - 3));
    assert!(!is_red(bounds.left - 3, bounds.top - 3) && !is_red(bounds.right + 3, bounds.bottom + 3));

    visitor.tap("Red").0.launch(Launch::Restart).unwrap();
    visitor.send(down()).sees("Kept");
    visitor.0.launch(Launch::Wipe).unwrap();
    visitor.send(down()).sees("Fresh");
}

#[test]
#[ignore = "needs Chromium"]
fn a_huge_page_has_its_roles_and_keeps_its_inline_data() {
    let site = Site::of_page(format!(
        "<script id=store type=text/plain>{}</script><span id=name hidden>Named elsewhere</span>
         <div role=switch aria-checked=true aria-labelledby=name style='height: 30px'></div>
         <button onclick='this.textContent = store.textContent.length'>Count</button>{}",
        "x".repeat(80_000),
        "<p>Line</p>".repeat(3000)
    ));
    let mut visitor = Visitor::of(&site);
    let screen = visitor.screen();
    assert!(screen.with_role(Role::Switch).any(|it| it.on && it.label == "Named elsewhere"), "{screen:#?}");
    assert!(visitor.0.screenshot().is_ok());
    visitor.tap("Count").sees("80000");
}

#[test]
#[ignore = "needs Chromium"]
fn a_dependency_of_an_app_that_forgets_on_reload_replays() {
    let site = Site::of_page(
        "<h1>Shop</h1><a href='#/settings'>Settings</a> <a href='#/stock'>Stock</a><main></main><script>
         let prices = false;
         const main = document.querySelector('main');
         onhashchange = () => main.innerHTML = location.hash == '#/settings'
           ? `<label><input type=checkbox ${prices ? 'checked' : ''} onchange='prices = this.checked'>Show prices</label>`
           : `<p>Apples</p>${prices ? '<button>Convert currency</button>' : ''}`;
         </script>",
    );
    let sandbox = Sandbox::new();
    sandbox.browse(&format!("explore {} --session s --events 70 --seed 1", site.url())).finish().exits(0);
    let summary = sandbox.summary("s");
    let is_it = |it: &&serde_json::Value| it["status"] == "confirmed" && it["effect"]["label"] == "Convert currency";
    let confirmed = list(&summary["dependencies"]).iter().find(is_it).unwrap_or_else(|| panic!("{summary}"));
    let replayed = sandbox.browse(&format!("replay s {} --json", text(&confirmed["id"]))).finish().json();
    assert_eq!(replayed["result"], "held", "{replayed}");
}

#[test]
fn a_missing_browser_and_a_wrong_address_are_explained() {
    let (sandbox, site) = (Sandbox::new(), Site::of_page(""));
    sandbox.run(&format!("explore {} --browser ./none", site.url())).refuses(3, &["./none", "--browser"]);
    sandbox.run("explore file:///tmp/app.html").refuses(2, &["http"]);
    sandbox.run(&format!("explore {} --viewport 5x5", site.url())).exits(2);
    assert!(sandbox.run(&format!("doctor {} --browser ./none", site.url())).exits(3).stdout.contains("--browser"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_dead_address_and_a_hung_page_end_the_run_and_the_browser() {
    let sandbox = Sandbox::new();
    let site = Site::of_page("<button onclick='for (;;);'>Spin</button>");
    sandbox.browse(&format!("explore {}gone --session none", site.url())).finish().refuses(3, &["404", "its server"]);
    let hung = sandbox.browse(&format!("explore {} --session s --device-wait 8s", site.url())).finish().exits(3);
    assert!(hung.stderr.contains("has not answered for 8s"), "{hung:?}");
    assert_eq!(list(&sandbox.summary("s")["pages"]).len(), 1);
    wait_until("the browser has ended", || sandbox.browser_processes().is_empty());
    assert!(!sandbox.has_profile());
}

#[test]
#[ignore = "needs Chromium, and Linux's /proc"]
fn a_killed_browser_keeps_the_session_and_a_killed_run_leaves_no_browser() {
    let (sandbox, site) = (Sandbox::new(), Site::of_page(ENDLESS));
    let (call, journal) = (format!("explore {} --session s --resume", site.url()), sandbox.path("s/journal.jsonl"));
    let mut run = sandbox.browse(&call);
    run.wait_for_size(&journal, 4000);
    // The shell that holds the browser is the first of them, and leads their group.
    let leads_group = |id: &u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        status.rsplit(") ").next().and_then(|rest| rest.split(' ').nth(2)) == Some(&id.to_string())
    };
    let shell = sandbox.browser_processes().into_iter().find(leads_group).unwrap();
    let browser = std::fs::read_to_string(format!("/proc/{shell}/task/{shell}/children")).unwrap();
    Running::signal_id(browser.trim().parse().unwrap(), "KILL");
    assert!(run.finish().exits(3).stderr.contains("the browser has ended"));

    let mut run = sandbox.browse(&call);
    run.wait_for_size(&journal, journal.metadata().unwrap().len() + 3000);
    run.kill();
    wait_until("the browser and its profile are gone", || {
        sandbox.browser_processes().is_empty() && !sandbox.has_profile()
    });
}

#[test]
#[ignore = "needs Chromium, and in $TODOMVC the folder of npm's todomvc 0.1.1"]
fn a_real_app_is_explored_and_what_is_confirmed_replays() {
    let app = PathBuf::from(std::env::var_os("TODOMVC").expect("TODOMVC is not set")).join("examples/backbone");
    let site =
        Site::serve(move |path| std::fs::read(app.join(if path == "/" { "index.html" } else { &path[1..] })).ok());
    let sandbox = Sandbox::new();
    sandbox
        .browse(&format!("explore {} --session s --events 70 --seed 1 --reset clear --allow deleting", site.url()))
        .finish()
        .exits(0);
    let summary = sandbox.summary("s");
    let is_confirmed = |it: &&serde_json::Value| it["status"] == "confirmed";
    let confirmed = list(&summary["dependencies"]).iter().find(is_confirmed).unwrap_or_else(|| panic!("{summary}"));
    let replayed = sandbox.browse(&format!("replay s {} --reset clear --json", text(&confirmed["id"]))).finish().json();
    assert_eq!(replayed["result"], "held", "{replayed}");
}
