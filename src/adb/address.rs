//! Where the adb server listens.

use std::fmt;
use std::net::SocketAddr;

use super::AdbError;

const DEFAULT_PORT: u16 = 5037;
const LOOPBACK: &str = "127.0.0.1";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    pub port: u16,
    /// Whether a missing server may be started. As in adb, only with no host or `localhost`:
    /// even `127.0.0.1` means someone else's server, such as a tunnel or the demo phone.
    pub startable: bool,
}

impl Address {
    pub fn from_environment() -> Result<Self, AdbError> {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(lookup: impl Fn(&str) -> Option<String>) -> Result<Self, AdbError> {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let wrong = |name: &str, value: &str, form: &str| {
            AdbError::BadAddress(format!("{name} is {value:?}. Set it to {form}, or unset it."))
        };
        if let Some(socket) = variable("ADB_SERVER_SOCKET") {
            let address = socket.strip_prefix("tcp:").and_then(|rest| {
                let (host, port) = rest.rsplit_once(':').unwrap_or(("", rest));
                Some(Self::new(host, parse_port(port)?))
            });
            return address.ok_or_else(|| wrong("ADB_SERVER_SOCKET", &socket, "tcp:PORT or tcp:HOST:PORT"));
        }
        let port = match variable("ANDROID_ADB_SERVER_PORT") {
            Some(port) => {
                parse_port(&port).ok_or_else(|| wrong("ANDROID_ADB_SERVER_PORT", &port, "a port from 1 to 65535"))?
            }
            None => DEFAULT_PORT,
        };
        Ok(Self::new(&variable("ANDROID_ADB_SERVER_ADDRESS").unwrap_or_default(), port))
    }

    fn new(host: &str, port: u16) -> Self {
        let startable = matches!(host, "" | "localhost");
        let host = if startable { LOOPBACK } else { host.trim_matches(['[', ']']) };
        Self { host: host.to_owned(), port, startable }
    }
}

fn parse_port(text: &str) -> Option<u16> {
    text.trim().parse().ok().filter(|port| *port != 0)
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::new(&address.ip().to_string(), address.port())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port, .. } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOCKET: &str = "ADB_SERVER_SOCKET";
    const PORT: &str = "ANDROID_ADB_SERVER_PORT";

    fn find(variables: &[(&str, &str)]) -> Result<(String, bool), String> {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        let address = Address::from_variables(lookup).map_err(|error| error.to_string())?;
        Ok((address.to_string(), address.startable))
    }

    #[test]
    fn follows_the_order_of_adb() {
        assert_eq!(find(&[]), Ok(("127.0.0.1:5037".into(), true)));
        assert_eq!(find(&[(SOCKET, ""), (PORT, "6000")]), Ok(("127.0.0.1:6000".into(), true)));
        assert_eq!(find(&[(SOCKET, "tcp:7000"), (PORT, "6000")]), Ok(("127.0.0.1:7000".into(), true)));
        assert_eq!(find(&[(SOCKET, "tcp:localhost:7000")]), Ok(("127.0.0.1:7000".into(), true)));
        assert_eq!(find(&[(SOCKET, "tcp:127.0.0.1:7000")]), Ok(("127.0.0.1:7000".into(), false)));
        assert_eq!(find(&[(SOCKET, "tcp:[::1]:7000")]), Ok(("[::1]:7000".into(), false)));
        assert_eq!(find(&[("ANDROID_ADB_SERVER_ADDRESS", "lab")]), Ok(("lab:5037".into(), false)));
    }

    #[test]
    fn names_the_variable_that_is_wrong() {
        for (name, value) in [(SOCKET, "localfilesystem:/a"), (SOCKET, "tcp:lab"), (PORT, "0"), (PORT, "70000")] {
            assert!(find(&[(name, value)]).unwrap_err().starts_with(name), "{value}");
        }
    }
}
