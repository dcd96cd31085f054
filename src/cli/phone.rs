//! `phone`: serves the built-in phone until it is interrupted.

use clap::Args;

use super::error::{Exit, Outcome};
use super::output;
use super::signals::Interruption;
use crate::demo::{Options, Phone};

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
}

pub fn serve(PhoneOptions { app, port, seed, release }: PhoneOptions) -> Outcome {
    let interruption = Interruption::watch()?;
    let phone = Phone::start_release(Options { app, port, seed, data: None }, release)?;
    let address = phone.address();
    output::text(&address.to_string())?;
    output::progress(&format!(
        "The demo phone is running; Ctrl-C stops it. In another terminal:\n  export ADB_SERVER_SOCKET=tcp:{address}\n  epiweave explore {}",
        phone.package()
    ));
    interruption.wait();
    Ok(Exit::Interrupted)
}
