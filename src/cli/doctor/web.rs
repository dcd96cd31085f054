//! The checks for a web app: the browser, the address and the first screen.

use super::DoctorOptions;
use super::check::Check;
use crate::cli::error::{Error, Outcome};
use crate::cli::output::count;
use crate::cli::reach::Reach;
use crate::device::{Device, web};
use crate::screen::Screen;

pub fn examine(options: &DoctorOptions, address: &str, reach: &Reach, report: &mut impl FnMut(Check)) {
    let found = web::find_browser(options.phone.web.browser.as_deref()).map_err(Error::from);
    let has_browser = found.is_ok();
    report(Check::of("browser", found.map(|path| format!("{} will be used.", path.display()))));
    match has_browser.then(|| options.phone.connect(reach, address)) {
        Some(Ok(mut device)) => {
            report(Check::ok("app", format!("{address} loads in {}.", device.info().name)));
            return report(Check::of("screen", screen(device.as_mut())));
        }
        Some(Err(error)) => report(Check::failed("app", error)),
        None => report(Check::skipped("app", "It needs a browser.")),
    }
    report(Check::skipped("screen", "It needs the app to load."));
}

fn screen(device: &mut dyn Device) -> Outcome<String> {
    let screen = Screen::from_tree(&device.look()?.tree);
    let controls = screen.widgets.iter().filter(|widget| widget.role.is_interactive()).count();
    Ok(format!("It can be read: {}.", count(controls, "control", "controls")))
}
