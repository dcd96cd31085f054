//! `pm`, which is also `cmd package`.

use super::{Outcome, Output, install, intent, unsupported};
use crate::demo::apk;
use crate::demo::fault::Quirk;
use crate::demo::system::System;
use crate::demo::ui::system_windows::{LAUNCHER, PERMISSION_CONTROLLER};

pub fn pm(system: &mut System, arguments: &[&str]) -> Outcome {
    let app = system.world.app.clone();
    let is_installed = install::is_installed(system);
    let names_app = is_installed && arguments.contains(&app.package.as_str());
    match arguments {
        ["list", "packages", rest @ ..] => {
            let built_in = ["android", LAUNCHER, PERMISSION_CONTROLLER].into_iter().filter(|_| !rest.contains(&"-3"));
            let all = built_in.chain((is_installed && !rest.contains(&"-s")).then_some(app.package.as_str()));
            let part = rest.iter().find(|word| !word.starts_with('-')).unwrap_or(&"");
            Ok(Output::text(String::from_iter(
                all.filter(|name| name.contains(part)).map(|name| format!("package:{name}\n")),
            )))
        }
        ["path", ..] if names_app => Ok(Output::text(format!("package:{}\n", apk::path(&app)))),
        ["path", ..] => Ok(Output::status(1)),
        ["install", .., path] => install::install(system, path),
        ["uninstall", ..] if names_app => install::uninstall(system),
        ["clear", ..] if names_app => {
            system.clear_data();
            Ok(Output::text("Success\n"))
        }
        ["clear", ..] => Err("Failed".to_owned()),
        ["resolve-activity", rest @ ..] if rest.contains(&"-d") || rest.contains(&"-n") => {
            Ok(Output::text(intent::resolve(system, rest).map_or("No activity found\n".to_owned(), |found| {
                let (class, package, exported) = (found.component.class, &app.package, found.exported);
                format!("ActivityInfo:\n  name={class}\n  packageName={package}\n  enabled=true exported={exported}\n")
            })))
        }
        ["resolve-activity", ..] if names_app && system.faults.has(Quirk::TwoLaunchers) => {
            Ok(Output::text("android/com.android.internal.app.ResolverActivity\n"))
        }
        ["query-activities", ..] if names_app && system.faults.has(Quirk::TwoLaunchers) => {
            let (package, own) = (&app.package, system.launcher_component().short());
            Ok(Output::text(format!("  {package}/leakcanary.internal.activity.LeakLauncherActivity\n  {own}\n")))
        }
        ["resolve-activity" | "query-activities", ..] if names_app => Ok(Output::text(format!(
            "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n{}\n",
            system.launcher_component().short()
        ))),
        ["resolve-activity" | "query-activities", ..] => Ok(Output::text("No activity found\n")),
        ["grant", .., permission] if names_app && app.permissions().contains(permission) => {
            system.world.storage.granted.insert((*permission).to_owned());
            Ok(Output::default())
        }
        ["grant", .., permission] => {
            Err(format!("java.lang.SecurityException: Package has not requested {permission}"))
        }
        _ => Err(unsupported("pm", arguments)),
    }
}
