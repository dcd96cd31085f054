//! Plays every planted dependency of the `shop`, `notes` and `reise` apps through the Android driver.

use Sign::{Crash, Method, Text};
use epiweave::demo::{Options, Phone};
use epiweave::device::{Device, Front, Input};
use epiweave::screen::Point;

use super::User;

enum Sign {
    Text(&'static str),
    Method(&'static str),
    Crash,
}

/// A dependency's name, a path for each cause, the path to its effect, and how the effect shows.
/// A path is labels to tap, joined by ` > `; `HINT=TEXT` fills a field.
/// A cause that starts with `first ` only opens the way.
type Play = (&'static str, &'static [&'static str], &'static str, Sign);

fn user(app: &str) -> User {
    User::of(Phone::start(Options { app: app.into(), ..Options::default() }).unwrap())
}

fn follow(user: &mut User, path: &str) {
    user.restart();
    for step in path.split(" > ").filter(|step| !step.is_empty()) {
        match step.split_once('=') {
            Some((hint, text)) => user.fill(hint, text).send(Input::Back),
            None => user.tap(&[step]),
        };
    }
}

fn shows(app: &str, causes: &[&str], path: &str, sign: &Sign) -> bool {
    let mut user = user(app);
    causes.iter().for_each(|cause| follow(&mut user, cause.trim_start_matches("first ")));
    user.new_methods();
    follow(&mut user, path);
    match sign {
        Text(text) => user.sees(text),
        Method(name) => user.new_methods().contains(name),
        Crash => matches!(user.look().front, Front::Failure { .. }),
    }
}

fn play_all(app: &str, plays: &[Play]) {
    let planted = user(app).phone.truth().dependencies;
    assert_eq!(Vec::from_iter(planted.iter().map(|it| it.name.as_str())), Vec::from_iter(plays.iter().map(|it| it.0)));
    for ((name, causes, path, sign), dependency) in plays.iter().zip(planted) {
        assert!(shows(app, causes, path, sign), "{name} does not show");
        let direct = Vec::from_iter(causes.iter().filter(|cause| !cause.starts_with("first ")));
        assert_eq!(direct.len(), dependency.causes.len(), "{name}");
        for left_out in direct {
            let others = Vec::from_iter(causes.iter().copied().filter(|cause| cause != left_out));
            assert!(!shows(app, &others, path, sign), "{name} shows without {left_out}");
        }
    }
}

#[test]
fn each_dependency_of_the_shop_needs_its_causes() {
    const STORE: &str = "Me > Preferences > My store > Mill Park";
    play_all(
        "shop",
        &[
            ("currency", &["Me > Preferences > Region and prices > Currency > EUR"], "Linen apron", Text("€26.00")),
            (
                "units",
                &["Me > Preferences > Region and prices > Metric"],
                "Linen apron > Specifications",
                Text("86 cm"),
            ),
            ("shelf-stock", &[STORE], "Linen apron > Check shelf stock", Text("3 left at Mill Park")),
            ("cart", &["Linen apron > Add to cart"], "Cart", Text("Continue")),
            ("wishlist", &["Linen apron > Favourite"], "Me > Wishlist", Text("Watch prices")),
            (
                "delivery-time",
                &[
                    "first Linen apron > Add to cart",
                    "Me > Addresses > New address > Street=Elm > City=Leeds > Save address",
                ],
                "Cart > Continue > Delivery time",
                Text("Morning"),
            ),
            ("greeting", &["Me > Profile > First name=Jo > Save"], "", Text("Hello, Jo")),
            (
                "invoice",
                &["Me > Profile > I shop for a company", "Me > Preferences > Region and prices > Itemise tax"],
                "Me > Orders > Order 19977",
                Text("Download VAT invoice"),
            ),
            ("planner", &["Me > Preferences > Early access"], "", Text("Room planner")),
            (
                "photo-tiles",
                &["Me > Preferences > Data and privacy > Photo quality > High"],
                "Linen apron",
                Method("TileLoader"),
            ),
            ("viewer-crash", &["Me > Preferences > Data and privacy > Data saver"], "Linen apron > View in 3D", Crash),
            ("returns", &[STORE], "Me > Orders > Order 19977 > Return in store", Text("Show code 7731 at the till")),
            (
                "price-drops",
                &["first Linen apron > Favourite", "Me > Wishlist > Watch prices"],
                "Me > Preferences > Alerts",
                Text("Price drops"),
            ),
        ],
    );
}

#[test]
fn each_dependency_of_the_notes_needs_its_causes() {
    macro_rules! drawer {
        ($path:literal) => {
            concat!("Open navigation drawer > ", $path)
        };
    }
    play_all(
        "notes",
        &[
            ("word-count", &[drawer!("Settings > Writing > Show word count")], "Packing list", Text("5 words")),
            (
                "week-start",
                &[drawer!("Settings > Appearance > First day of the week > Sunday")],
                drawer!("Calendar"),
                Text("Sun 3 to Sat 9 March"),
            ),
            (
                "backup",
                &[drawer!("Settings > Storage > Backup location > SD card")],
                "More options > Back up now",
                Text("Backup finished"),
            ),
            (
                "restore",
                &[
                    "first Open navigation drawer > Settings > Storage > Backup location > SD card",
                    "More options > Back up now",
                ],
                drawer!("Settings > Storage"),
                Text("Restore last backup"),
            ),
            (
                "lock",
                &[drawer!("Settings > Security > Passcode > New passcode=1234 > Set")],
                "Packing list > Lock",
                Method("Cipher"),
            ),
            ("starred", &["Lentil curry > Star"], drawer!("Starred"), Text("Lentil curry")),
            ("archive", &["Lentil curry > Archive"], drawer!("Archive"), Text("Lentil curry")),
            (
                "notebook-picker",
                &[drawer!("Notebooks > Add notebook > Name=Work > Create")],
                "Packing list > More options > Move to notebook",
                Text("Work"),
            ),
            (
                "signature",
                &[drawer!("Settings > Writing > Email signature=Jo > Save signature")],
                "Packing list > More options > Send by email",
                Text("Regards, Jo"),
            ),
            (
                "split-view",
                &[drawer!("Settings > Writing > Markdown"), drawer!("Settings > Appearance > Live preview")],
                "New note",
                Text("Split view"),
            ),
            ("link-graph", &[drawer!("Settings > Power user mode")], "More options > Statistics", Text("Link graph")),
            ("stemming", &[drawer!("Settings > Storage > Thorough indexing")], "Search", Method("StemIndex")),
            (
                "pdf-crash",
                &[drawer!("Settings > Appearance > Typewriter font")],
                "Packing list > More options > Export > PDF",
                Crash,
            ),
        ],
    );
}

#[test]
fn each_dependency_of_the_travel_app_needs_its_causes() {
    play_all(
        "reise",
        &[
            (
                "discount",
                &["Profil > Reisevorlieben > Rabattkarte > Karte 25"],
                "Abfahrtstafel > RE 7 nach Kiel",
                Text("Ermäßigter Preis"),
            ),
            (
                "bicycle",
                &["Profil > Reisevorlieben > Fahrrad mitnehmen"],
                "Verbindungen suchen",
                Text("Nur Züge mit Fahrradabteil"),
            ),
            ("way-home", &["Profil > Reisevorlieben > Heimatbahnhof > Bremen Hbf"], "Nach Hause", Text("Verbindungen")),
            (
                "seats",
                &["Profil > Mitreisende > Person hinzufügen > Name=Jo > Anlegen"],
                "Abfahrtstafel > RE 7 nach Kiel > Wagenreihung > Plätze nebeneinander finden",
                Method("seats.Finder"),
            ),
            ("saved-trips", &["Abfahrtstafel > RE 7 nach Kiel > Merken"], "Reisen", Text("RE 7 nach Kiel")),
            ("favourites", &["Entdecken > Leipzig > Gefällt mir"], "Entdecken > Lieblingsorte", Text("Leipzig")),
            (
                "alarm",
                &["first Abfahrtstafel > RE 7 nach Kiel > Merken", "Reisen > RE 7 nach Kiel > Vor der Ankunft wecken"],
                "Reisen > Erinnerungen",
                Text("Weckton anhören"),
            ),
            ("greeting", &["Profil > Persönliche Angaben > Vorname=Jo > Speichern"], "", Text("Gute Reise, Jo!")),
            (
                "lifts",
                &[
                    "Profil > Einstellungen > Barrierefreiheit > Stufenfreie Wege",
                    "Profil > Einstellungen > Daten und Speicher > Echtzeitdaten",
                ],
                "Abfahrtstafel > Bahnhofsinfos",
                Text("Aufzüge prüfen"),
            ),
            ("surprise", &["Profil > Einstellungen > Testlabor"], "Entdecken", Text("Überraschungsziel")),
            (
                "vector-map",
                &["Profil > Einstellungen > Daten und Speicher > Grafikbeschleunigung"],
                "Entdecken > Netzkarte",
                Method("VectorRenderer"),
            ),
            (
                "offline-crash",
                &["Profil > Einstellungen > Daten und Speicher > Offline-Modus"],
                "Störungen > Aktualisieren",
                Crash,
            ),
        ],
    );
}

#[test]
fn the_drawer_closes_on_a_touch_beside_it_and_its_pages_replace_each_other() {
    const OPEN: &str = "Open navigation drawer";
    let mut user = user("notes");
    assert!(user.tap(&[OPEN]).sees("Calendar") && !user.sees("Packing list"));
    assert!(user.send(Input::Tap(Point { x: 680, y: 700 })).sees("Packing list"));
    assert!(user.tap(&[OPEN, "Tasks", OPEN, "Starred"]).send(Input::Back).sees("Packing list"));
    assert!(user.tap(&[OPEN]).device.screenshot().is_ok());
}

#[test]
fn a_large_generated_app_starts_and_opens_its_first_section() {
    let mut user = user("generated-2000-4");
    let report = user.look().tree.nodes.into_iter().find(|node| node.text.ends_with(" report")).unwrap();
    assert!(user.tap(&[&report.text]).sees("Open this month"));
    let truth = user.phone.truth();
    assert_eq!((truth.pages_total, truth.pages_visited), (2000, 2));
}
