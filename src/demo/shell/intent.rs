//! Which page an intent opens. A link is `APP://PAGE`, where APP is the last part of the package name.

use crate::demo::app::Window;
use crate::demo::system::{Component, System};

pub struct Destination {
    pub component: Component,
    pub page: String,
    pub exported: bool,
}

pub fn option<'a>(arguments: &[&'a str], name: &str) -> Option<&'a str> {
    arguments.iter().copied().skip_while(|word| *word != name).nth(1)
}

/// The error is in the words of `am start`.
pub fn resolve(system: &System, arguments: &[&str]) -> Result<Destination, String> {
    let app = &system.world.app;
    let target = option(arguments, "-n").or(arguments.last().copied()).ok_or("Error: No intent supplied")?;
    let screens = || app.pages.values().filter(|page| page.window == Window::Screen && page.subjects.is_none());
    let link = option(arguments, "-d");
    let linked = link.and_then(|link| {
        let rest = link.strip_prefix(app.package.rsplit('.').next()?)?.strip_prefix("://")?;
        screens().find(|page| Some(page.id.as_str()) == rest.split(['/', '?']).next())
    });
    let at = |class: String, page: &str, exported| {
        Ok(Destination {
            component: Component { package: app.package.clone(), class },
            page: page.to_owned(),
            exported,
        })
    };
    let class = match (target.split_once('/').filter(|_| Some(target) != link), link, linked) {
        (Some((package, class)), ..) if package == app.package && class.starts_with('.') => format!("{package}{class}"),
        (Some((package, class)), ..) if package == app.package => class.to_owned(),
        (None, None, _) if target == app.package => app.launcher_activity(),
        (None, _, Some(page)) => return at(app.activity(page), &page.id, true),
        (None, Some(link), None) => {
            return Err(format!("Error: Activity not started, unable to resolve Intent {{ dat={link} }}"));
        }
        _ => String::new(),
    };
    if class == app.launcher_activity() {
        return at(class, linked.map_or(&app.start, |page| &page.id), true);
    }
    let own = app.pages.values().filter(|page| page.window == Window::Screen && app.activity(page) == class);
    match own.min_by_key(|page| !class.to_lowercase().contains(&page.id)) {
        Some(page) => at(class.clone(), &page.id, !class.contains("Settings") && page.subjects.is_none()),
        None => Err(format!("Error type 3\nError: Activity class {{{target}}} does not exist.")),
    }
}
