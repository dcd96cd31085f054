//! Tells the app from the system's dialogs by package and resource id, so in any language. No I/O.

use super::logcat::is_process_of;
use crate::device::Front;
use crate::screen::Tree;

pub const SYSTEM_UI: &str = "com.android.systemui";

/// Lasting grants first, so that the dialog does not return after every restart.
const ALLOW_IDS: [&str; 5] = [
    "permission_allow_button",
    "permission_allow_foreground_only_button",
    "permission_allow_all_button",
    "permission_allow_always_button",
    "permission_allow_one_time_button",
];

/// The package whose window the tree shows: the app's if it has one, or else the largest.
pub fn owner<'a>(tree: &'a Tree, package: &str) -> &'a str {
    let roots = tree.roots().map(|index| &tree.nodes[index]);
    roots.max_by_key(|root| (root.package == package, root.bounds.area())).map_or("", |root| &root.package)
}

/// `failed_process` is the one that the focused window's title reports as crashed or hung.
pub fn classify(tree: &Tree, package: &str, failed_process: Option<&str>) -> Front {
    let find = |ids: &[&str], from: fn(&str) -> bool| {
        ids.iter().find_map(|id| tree.nodes.iter().position(|node| node.short_id() == *id && from(&node.package)))
    };
    let dismiss_ids: &[&str] = match failed_process {
        // Another process that hangs, often System UI on a slow emulator, is not ours to end.
        Some(process) if !is_process_of(process, package) => &["aerr_wait", "aerr_close", "button2", "button1"],
        // Before Android 7 the report is a plain dialog, known only by its window's title.
        Some(_) => &["aerr_close", "aerr_restart", "button1"],
        None => &["aerr_close", "aerr_restart"],
    };
    if let Some(dismiss) = find(dismiss_ids, |from| from == "android") {
        Front::Failure { dismiss }
    } else if let Some(allow) = find(&ALLOW_IDS, grants_permissions) {
        Front::Permission { allow }
    } else if owner(tree, package) == package {
        Front::App
    } else {
        Front::Elsewhere
    }
}

fn grants_permissions(package: &str) -> bool {
    package.ends_with(".permissioncontroller")
        || package.ends_with(".packageinstaller")
        || package == "com.lbe.security.miui"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Node;

    fn front(from: &str, ids: &[&str], failed_process: Option<&str>) -> Front {
        let node = |depth, id: &str| Node { depth, id: format!("x:id/{id}"), package: from.into(), ..Node::default() };
        let nodes = [node(0, "root")].into_iter().chain(ids.iter().map(|id| node(1, id))).collect();
        classify(&Tree { nodes }, "a.b", failed_process)
    }

    #[test]
    fn the_ids_count_only_in_the_windows_of_the_system() {
        let buttons = ["permission_allow_one_time_button", "permission_allow_foreground_only_button"];
        assert_eq!(front("com.google.android.permissioncontroller", &buttons, None), Front::Permission { allow: 2 });
        assert_eq!(front("a.b", &["permission_allow_button", "aerr_close"], None), Front::App);
        assert_eq!(front("c.d", &buttons, None), Front::Elsewhere);
        assert_eq!(front("android", &["button1"], None), Front::Elsewhere);
    }

    #[test]
    fn closes_the_app_but_waits_for_other_processes() {
        let buttons = ["aerr_close", "aerr_wait"];
        assert_eq!(front("android", &buttons, Some("a.b")), Front::Failure { dismiss: 1 });
        assert_eq!(front("android", &buttons, Some("com.android.systemui")), Front::Failure { dismiss: 2 });
        assert_eq!(front("android", &["button2", "button1"], Some("a.b")), Front::Failure { dismiss: 2 });
    }
}
