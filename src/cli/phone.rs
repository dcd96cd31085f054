//! `phone`: serves the built-in phone until it is interrupted.

use std::path::PathBuf;

use clap::Args;

use super::error::{Error, Exit, Outcome};
use super::output;
use super::signals::Interruption;
use crate::demo::{Fault, Options, Phone};

#[derive(Args)]
pub struct PhoneOptions {
    /// Which of the phone's apps
    #[arg(long, value_name = "NAME", default_value = "media")]
    app: String,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Decides the phone's noise
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// 2 is the app's next release, in which features have moved and some have broken
    #[arg(long, value_name = "N", default_value_t = 1)]
    release: u32,
    /// Take as long as a real phone, with screens that take time to change
    #[arg(long)]
    slow: bool,
    #[arg(long, value_name = "NAME[=VALUE],…", value_delimiter = ',', help = fault_help())]
    fault: Vec<Fault>,
    /// Write the app to this file and exit. `explore FILE` installs it on a demo phone
    #[arg(long, value_name = "FILE")]
    write_apk: Option<PathBuf>,
}

fn fault_help() -> String {
    format!("What goes wrong; =N is after every N events. Any of: {}", Fault::names())
}

pub fn serve(PhoneOptions { app, port, seed, release, slow, fault, write_apk }: PhoneOptions) -> Outcome {
    let interruption = Interruption::watch()?;
    let phone = Phone::start_release(Options { app, port, seed, data: None }, release)?;
    if let Some(path) = write_apk {
        let written = std::fs::write(&path, phone.apk()).map(|()| Exit::Clean);
        return written.map_err(|error| Error::usage(format!("cannot write {}: {error}.", path.display())));
    }
    if slow {
        phone.slow_down(1);
    }
    fault.into_iter().for_each(|fault| phone.inflict(fault));
    let address = phone.address();
    output::text(&address.to_string())?;
    output::progress(&format!(
        "The demo phone is running; Ctrl-C stops it. In another terminal:\n  export ADB_SERVER_SOCKET=tcp:{address}\n  epiweave explore {}",
        phone.package()
    ));
    interruption.wait();
    Ok(Exit::Interrupted)
}
