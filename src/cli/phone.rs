use super::error::{Exit, Outcome};
use super::output;
use super::signals::Interruption;
use crate::demo::{Options, Phone};

pub fn serve(app: String, port: u16, seed: u64, release: u32) -> Outcome {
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
