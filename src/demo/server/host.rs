//! What the adb server answers by itself.

use crate::demo::SERIAL;

/// 41, as current adb reports. A client restarts a server of any other version.
const VERSION: &str = "0029";
const FEATURES: &str = "shell_v2,cmd";
pub const TRANSPORT_ID: u64 = 1;

pub enum Host {
    Answer(String),
    Track(String),
    /// The answer to `wait-for-device`.
    Ready,
    Select {
        tells_id: bool,
    },
}

pub fn service(request: &str, is_offline: bool) -> Result<Host, String> {
    let unknown = || "unknown host service".to_owned();
    let check = |serial: &str| if serial == SERIAL { Ok(()) } else { Err(format!("device '{serial}' not found")) };
    let service = match request.split_once(':').ok_or_else(unknown)? {
        ("host" | "host-usb" | "host-local", service) => service,
        ("host-serial", rest) => {
            let (serial, service) = rest.rsplit_once(':').ok_or_else(unknown)?;
            check(serial).map(|()| service)?
        }
        ("host-transport-id", rest) => rest.strip_prefix("1:").ok_or("no device with that transport id")?,
        _ => return Err(unknown()),
    };
    let state = if is_offline { "offline" } else { "device" };
    let short = || format!("{SERIAL}\t{state}\n");
    let long =
        || format!("{SERIAL:<22} {state} product:demo model:Demo_phone device:demo transport_id:{TRANSPORT_ID}\n");
    if let Some(serial) = service.strip_prefix("transport:").or(service.strip_prefix("tport:serial:")) {
        return check(serial).map(|()| Host::Select { tells_id: service.starts_with("tport") });
    }
    Ok(match service {
        "version" => Host::Answer(VERSION.to_owned()),
        "devices" => Host::Answer(short()),
        "devices-l" => Host::Answer(long()),
        "track-devices" => Host::Track(short()),
        "track-devices-l" => Host::Track(long()),
        "features" | "host-features" => Host::Answer(FEATURES.to_owned()),
        "get-state" => Host::Answer(state.to_owned()),
        "get-serialno" => Host::Answer(SERIAL.to_owned()),
        "transport-any" | "transport-usb" | "transport-local" | "transport-id:1" => Host::Select { tells_id: false },
        "tport:any" | "tport:usb" | "tport:local" => Host::Select { tells_id: true },
        "kill" => return Err("the demo phone stops with the program that started it".to_owned()),
        _ if service.starts_with("wait-for-") && service.ends_with("-device") => Host::Ready,
        _ => return Err(unknown()),
    })
}
