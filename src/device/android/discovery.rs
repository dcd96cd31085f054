//! Finds the server and the device, and says what to do when one is not there.

use std::net::SocketAddr;
use std::path::Path;

use super::link::Link;
use super::{Timeouts, dumpsys, excerpt};
use crate::adb::{AdbError, Address, Client, Listed};
use crate::device::DeviceError;

pub struct Phone {
    pub name: String,
    pub api_level: Option<u32>,
    pub size: (i32, i32),
}

pub async fn list(server: Option<SocketAddr>, timeouts: Timeouts) -> Result<(Client, Vec<Listed>), DeviceError> {
    let address = match server {
        Some(address) => Address::from(address),
        None => Address::from_environment().map_err(|error| DeviceError::Usage(error.to_string()))?,
    };
    let client = Client::new(address, timeouts.request);
    client.ensure_server(Path::new("adb")).await.map_err(|error| server_failure(&client, error))?;
    let devices = client.devices().await.map_err(|error| server_failure(&client, error))?;
    Ok((client, devices))
}

pub async fn connect(
    server: Option<SocketAddr>,
    serial: Option<String>,
    timeouts: Timeouts,
) -> Result<Link, DeviceError> {
    let (client, devices) = list(server, timeouts).await?;
    // A serial from the environment is meant for the environment's server.
    let inherited = || server.is_none().then(|| std::env::var("ANDROID_SERIAL").ok()).flatten();
    let serial = serial.or_else(inherited).filter(|serial| !serial.is_empty());
    let device = choose(&devices, serial.as_deref())?;
    check_ready(device)?;
    let shell = client.shell(&device.serial).await.map_err(|error| server_failure(&client, error))?;
    Ok(Link::new(shell, timeouts))
}

pub async fn describe(link: &Link) -> Result<Phone, DeviceError> {
    let command = "getprop ro.product.model; getprop ro.build.version.release; getprop ro.build.version.sdk; wm size";
    let text = link.run(command).await?.text();
    let mut lines = text.lines().map(excerpt);
    let [model, release, api_level] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let size = dumpsys::display_size(&text).ok_or_else(|| {
        let serial = link.serial();
        DeviceError::Failed(format!("The device {serial} reports no display size. Wait until it has finished booting."))
    })?;
    Ok(Phone { name: format!("{model}, Android {release}"), api_level: api_level.parse().ok(), size })
}

fn server_failure(client: &Client, error: AdbError) -> DeviceError {
    let (address, cause) = (client.address(), excerpt(&error.to_string()));
    DeviceError::Failed(match error {
        AdbError::NoServer(_) => format!(
            "No adb server answers at {address}: {cause}. \
             Start one with `adb start-server`, or correct ADB_SERVER_SOCKET or ANDROID_ADB_SERVER_PORT."
        ),
        AdbError::CannotStart(_) => format!(
            "No adb server answers at {address}, and {cause}. \
             Install Android's platform-tools, and check that `adb start-server` works."
        ),
        _ => format!(
            "The adb server at {address} does not work: {cause}. \
             Check that no other program has its port, or restart it with `adb kill-server`."
        ),
    })
}

fn choose<'a>(devices: &'a [Listed], serial: Option<&str>) -> Result<&'a Listed, DeviceError> {
    let serials = devices.iter().map(|device| excerpt(&device.serial)).collect::<Vec<_>>().join(", ");
    match (serial, devices) {
        (None, [only]) => Ok(only),
        (None, []) => Err(DeviceError::Failed(
            "No device is connected. Plug in a phone with USB debugging on, start an emulator, or try `epiweave demo`."
                .to_owned(),
        )),
        (None, _) => Err(DeviceError::Usage(format!(
            "Several devices are connected: {serials}. Choose one with --device SERIAL or ANDROID_SERIAL."
        ))),
        (Some(serial), _) => devices.iter().find(|device| device.serial == serial).ok_or_else(|| {
            let present = if devices.is_empty() { "none" } else { &serials };
            DeviceError::Failed(format!(
                "The device {serial:?} is not found (connected: {present}). \
                 Connect it, or correct --device or ANDROID_SERIAL."
            ))
        }),
    }
}

/// The error says what keeps the device from being used, and the remedy.
pub fn check_ready(device: &Listed) -> Result<(), DeviceError> {
    let (serial, state) = (excerpt(&device.serial), excerpt(&device.state));
    let problem = match state.as_str() {
        _ if device.is_ready() => return Ok(()),
        "unauthorized" | "authorizing" => "is unauthorized. Unlock it and accept the USB debugging prompt.".to_owned(),
        "offline" | "connecting" => "is offline. Plug it in again, or run `adb reconnect offline`.".to_owned(),
        "no permissions" => "gives this user no permissions. Add a udev rule for it, and plug it in again.".to_owned(),
        _ => format!("is in the state \"{state}\". Boot it into Android."),
    };
    Err(DeviceError::Failed(format!("The device {serial} {problem}")))
}
