//! Where each device of a call is to be found.

use std::net::{SocketAddr, ToSocketAddrs};

use tokio_util::sync::CancellationToken;

use super::demo_session::Demo;
use super::error::{Error, Outcome};
use crate::device::android::Handset;
use crate::model::MAX_LANES;

/// How to reach a device, before the driver does and for it.
pub struct Reach {
    /// None for the server that adb would use.
    pub server: Option<SocketAddr>,
    /// None for the server's only device.
    pub serial: Option<String>,
    pub is_demo: bool,
    /// Its name in the session, where a serial alone would not tell it from another.
    name: Option<String>,
    pub cancel: CancellationToken,
}

impl Reach {
    /// The device that adb would use.
    pub fn usual(cancel: &CancellationToken) -> Self {
        Self { server: None, serial: None, is_demo: false, name: None, cancel: cancel.clone() }
    }

    /// A built-in phone that this process runs.
    pub fn demo(server: SocketAddr, cancel: &CancellationToken) -> Self {
        Self { server: Some(server), is_demo: true, ..Self::usual(cancel) }
    }

    /// `SERIAL`, `SERIAL@HOST:PORT`, or `@HOST:PORT` for that server's only device.
    pub fn named(name: &str, cancel: &CancellationToken) -> Outcome<Self> {
        let Some((serial, server)) = name.rsplit_once('@') else {
            return Ok(Self { serial: Some(name.to_owned()), ..Self::usual(cancel) });
        };
        if server.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()) {
            return Err(Error::usage(format!("--device {name} has no port. Write it as SERIAL@HOST:PORT.")));
        }
        // An adb server listens on IPv4 unless it is told otherwise.
        let found = server.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
        let server =
            found.ok_or_else(|| Error::outside(format!("the host of --device {name} is not found. Correct it.")))?;
        let serial = (!serial.is_empty()).then(|| serial.to_owned());
        Ok(Self { server: Some(server), serial, name: Some(name.to_owned()), ..Self::usual(cancel) })
    }

    /// One for each of the demo's phones, or else each of the `names`. There is at least one.
    pub fn all(demo: Option<&Demo>, names: &[String], cancel: &CancellationToken) -> Outcome<Vec<Self>> {
        if names.len() > MAX_LANES {
            return Err(Error::usage(format!(
                "a run has at most {MAX_LANES} devices. Split the rest off with --shard."
            )));
        }
        if let Some(twice) = repeated(names) {
            return Err(Error::usage(format!("--device {twice} is given twice. Name each device once.")));
        }
        match (demo, names) {
            (Some(_), [_, _, ..]) => {
                Err(Error::usage("the demo has phones of its own. Give their number with --phones."))
            }
            (Some(demo), _) => {
                let phone = |(index, phone): (usize, &crate::demo::Phone)| Self {
                    serial: names.first().cloned(),
                    name: Some(Demo::serial(index)),
                    ..Self::demo(phone.address(), cancel)
                };
                Ok(demo.phones.iter().enumerate().map(phone).collect())
            }
            (None, []) => Ok(vec![Self::usual(cancel)]),
            (None, names) => names.iter().map(|name| Self::named(name, cancel)).collect(),
        }
    }

    /// What `--device` said.
    pub fn given(&self) -> Option<&str> {
        self.name.as_deref().or(self.serial.as_deref()).filter(|_| !self.is_demo)
    }

    pub fn open(&self) -> Outcome<Handset> {
        Ok(Handset::open(self.server, self.serial.clone(), self.cancel.clone())?)
    }

    /// `serial` is what the device calls itself.
    pub fn name(&self, serial: &str) -> String {
        match self.name.as_deref() {
            Some(server) if server.starts_with('@') => format!("{serial}{server}"),
            name => name.unwrap_or(serial).to_owned(),
        }
    }
}

pub fn repeated(names: &[String]) -> Option<&String> {
    names.iter().enumerate().find(|(at, name)| names[..*at].contains(name)).map(|(_, name)| name)
}
