//! Reads the reports of `dumpsys` and `wm`. No I/O.

/// An activity: its package, and its full class name, which can lie outside the package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Component {
    pub package: String,
    pub class: String,
}

impl Component {
    /// Parses `package/class` or `package/.Class`.
    pub fn parse(word: &str) -> Option<Self> {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
        let (package, class) = word.trim().split_once('/').filter(|(left, right)| is_name(left) && is_name(right))?;
        let class = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
        Some(Self { package: package.to_owned(), class })
    }

    fn first_in(line: &str) -> Option<Self> {
        line.split([' ', '{', '}']).find_map(Self::parse)
    }
}

/// How the lines that name the activity in front begin, the most trusted first.
const ACTIVITY_KEYS: [&str; 6] =
    ["topResumedActivity=", "ResumedActivity:", "Resumed:", "mFocusedActivity:", "mResumedActivity:", "mFocusedApp="];
const WINDOW_KEY: &str = "mCurrentFocus=";

fn values<'a>(report: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    report.lines().filter_map(move |line| line.trim().strip_prefix(key))
}

/// The activity in front, from any report of `dumpsys window` or `dumpsys activity`.
///
/// Each display names one. That of the focused window wins, and then that of `owner`, the package on screen.
pub fn foreground(report: &str, owner: &str) -> Option<Component> {
    let window = values(report, WINDOW_KEY).find_map(Component::first_in);
    let named = ACTIVITY_KEYS.iter().flat_map(|key| values(report, key)).filter_map(Component::first_in);
    let activities: Vec<Component> = named.chain(resumed_in_top(report)).chain(window.clone()).collect();
    let of = |package: &str| activities.iter().find(|activity| activity.package == package);
    window.and_then(|window| of(&window.package)).or_else(|| of(owner)).or(activities.first()).cloned()
}

/// `dumpsys activity top` lists stopped activities too, each with its state below it.
fn resumed_in_top(report: &str) -> Option<Component> {
    let mut current = None;
    for line in report.lines().map(str::trim) {
        if let Some(rest) = line.strip_prefix("ACTIVITY ") {
            current = Component::first_in(rest);
        } else if line.starts_with("mResumed=true") && current.is_some() {
            return current;
        }
    }
    None
}

/// The process that a focused crash or hang report is about. The window's title is never translated.
pub fn failed_process(report: &str) -> Option<&str> {
    let window = values(report, WINDOW_KEY).find(|window| *window != "null")?;
    let titles = ["Application Error: ", "Application Not Responding: "];
    titles.iter().find_map(|title| window.split_once(title))?.1.split([' ', '}']).next()
}

/// The package of the focused window, if that is an activity's.
pub fn focused_package(report: &str) -> Option<String> {
    values(report, WINDOW_KEY).find_map(Component::first_in).map(|window| window.package)
}

/// Before Android 11 the shade is part of the status bar's window.
pub fn shade_has_focus(report: &str) -> bool {
    values(report, WINDOW_KEY).any(|window| window.contains(" NotificationShade") || window.contains(" StatusBar"))
}

fn settings<'a>(report: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    report.split_whitespace().filter_map(move |word| word.strip_prefix(key))
}

/// Whether every display is dark.
pub fn is_asleep(report: &str) -> bool {
    settings(report, "mAwake=").next().is_some() && settings(report, "mAwake=").all(|value| value == "false")
}

pub fn is_locked(report: &str) -> bool {
    let keys = ["mShowingLockscreen=", "mDreamingLockscreen=", "isKeyguardShowing=", "mKeyguardShowing="];
    keys.iter().any(|key| settings(report, key).any(|value| value == "true"))
}

/// Whether two reports have the same focused window, display size and keyboard.
pub fn is_same_scene(a: &str, b: &str) -> bool {
    let windows = |report| values(report, WINDOW_KEY).filter(|window| *window != "null").collect::<Vec<_>>();
    let is_same_window = windows(a).is_empty() || windows(a) == windows(b);
    is_same_window && settings(a, "cur=").eq(settings(b, "cur=")) && keyboard_shown(a) == keyboard_shown(b)
}

/// From `dumpsys input_method`.
pub fn keyboard_shown(report: &str) -> bool {
    settings(report, "mInputShown=").next() == Some("true")
}

/// From `wm size`. An override is what the hierarchy and `input` use.
pub fn display_size(report: &str) -> Option<(i32, i32)> {
    let size = values(report, "Override size:").chain(values(report, "Physical size:")).next()?;
    let (width, height) = size.trim().split_once('x')?;
    let side = |text: &str| text.parse::<u16>().ok().filter(|side| *side > 0).map(i32::from);
    Some((side(width)?, side(height)?))
}

/// From `dumpsys package`: the version's name, or else its code. An updated system app lists the update first.
pub fn version(report: &str) -> Option<&str> {
    let name = values(report, "versionName=").next().filter(|name| !matches!(*name, "" | "null"));
    name.or_else(|| values(report, "versionCode=").next()?.split(' ').next())
}

/// From `dumpsys package`: the activities with an icon in the launcher of a phone or a TV.
pub fn launchers(report: &str) -> Vec<Component> {
    let table = report.lines().skip_while(|line| !line.starts_with("Activity Resolver Table:")).skip(1);
    let mut found = Vec::new();
    let mut current = None;
    for line in table.take_while(|line| !line.starts_with(char::is_alphabetic)).map(str::trim) {
        if line.starts_with("Category:") && line.ends_with("LAUNCHER\"") {
            found.extend(current.take());
        } else if let Some(component) = Component::first_in(line) {
            current = Some(component);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_popup_on_a_second_display_belongs_to_the_package_on_screen() {
        let report = "mCurrentFocus=null\nmFocusedApp=ActivityRecord{1 u0 com.android.systemui/.Cover t9}\n\
                      mCurrentFocus=Window{2 u0 PopupWindow:3}\nmFocusedApp=ActivityRecord{4 u0 a.b/.Main t4}";
        assert_eq!(foreground(report, "a.b").unwrap().class, "a.b.Main");
        assert_eq!(foreground("mCurrentFocus=null\nmFocusedApp=null", "a.b"), None);
    }

    #[test]
    fn reads_single_values() {
        assert_eq!(display_size("Physical size: 1440x3120\r\nOverride size: 1080x2340\r\n"), Some((1080, 2340)));
        assert_eq!(display_size("Physical size: 0x0"), None);
        assert_eq!(version("  versionCode=7 minSdk=24\n  versionName=1.0 beta\n  versionName=0.9"), Some("1.0 beta"));
        assert_eq!(version("  versionCode=7 minSdk=24\n  versionName=null"), Some("7"));
        assert!(keyboard_shown("  mShowForced=false mInputShown=true\n"));
        assert!(!keyboard_shown("  mShowForced=true mInputShown=false\n"));
        assert_eq!(failed_process("mCurrentFocus=Window{1 u0 Application Not Responding: a.b}"), Some("a.b"));
    }

    #[test]
    fn launchers_are_activities_with_the_category() {
        let filter = |name: &str, category: &str| {
            format!("    1f a.b/{name} filter 2e\n      Category: \"android.intent.category.{category}\"\n")
        };
        let (share, main, boot) =
            (filter(".Share", "DEFAULT"), filter(".Main", "LAUNCHER"), filter(".Boot", "LAUNCHER"));
        let report = format!("Activity Resolver Table:\n{share}\n{main}\nReceiver Resolver Table:\n{boot}");
        assert_eq!(launchers(&report), [Component { package: "a.b".into(), class: "a.b.Main".into() }]);
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn every_form_of_record_gives_the_full_class(
            package in "[a-z]{1,5}(\\.[a-z_0-9]{1,5}){1,3}",
            class in "(\\.[A-Za-z$]{1,6}){1,3}",
            key in prop::sample::select(ACTIVITY_KEYS.to_vec()),
            opening in "( |AppWindowToken\\{1 token=Token\\{2 )?ActivityRecord\\{3f (u0 )?",
            closing in "(\\}| t12\\}|\\} t12\\})\r?",
            abbreviated: bool,
        ) {
            let written = if abbreviated { class.clone() } else { format!("{package}{class}") };
            let report = format!("mLastPausedActivity: {{1 x.y/.Z}}\n  {key}{opening}{package}/{written}{closing}\n");
            prop_assert_eq!(foreground(&report, ""), Some(Component { class: format!("{package}{class}"), package }));
        }

        #[test]
        fn noise_never_gives_an_unprintable_activity(report in "(mFocusedApp=|mCurrentFocus=|[a.{}/ \n]|.){0,30}") {
            let found = foreground(&report, "a");
            prop_assert!(found.is_none_or(|found| !found.class.contains(|c: char| c.is_control() || c == ' ')));
        }
    }
}
