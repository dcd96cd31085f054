//! Reads the server's list of devices.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub serial: String,
    /// `device` when it is usable, else `offline`, `unauthorized`, `no permissions` and so on.
    pub state: String,
    pub model: Option<String>,
}

impl Listed {
    pub fn is_ready(&self) -> bool {
        self.state == "device"
    }
}

const STATES: [&str; 13] = [
    "device",
    "offline",
    "unauthorized",
    "authorizing",
    "connecting",
    "bootloader",
    "recovery",
    "rescue",
    "sideload",
    "host",
    "detached",
    "unknown",
    "no permissions",
];

/// Parses the answer to `host:devices-l`.
pub(super) fn parse(text: &str) -> Vec<Listed> {
    text.lines().filter_map(parse_line).collect()
}

fn parse_line(line: &str) -> Option<Listed> {
    let line = line.trim().replace('\t', " ") + " ";
    // A wireless device's serial can hold spaces, so the state marks its end.
    let known = STATES.iter().filter_map(|state| Some((line.find(&format!(" {state} "))?, *state))).min();
    let (serial, state) = match known {
        Some((at, state)) => (line[..at].trim_end(), state),
        None => line.split_once(' ').and_then(|(serial, rest)| Some((serial, rest.split_whitespace().next()?)))?,
    };
    let model = line.split(' ').find_map(|word| word.strip_prefix("model:")).map(|model| model.replace('_', " "));
    Some(Listed { serial: serial.to_owned(), state: state.to_owned(), model })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_serials_and_states_of_several_words() {
        let listed = parse(
            "emulator-5554          device product:sdk model:Pixel_8 device:emu transport_id:1\n\
             adb-1A (2)._adb-tls-connect._tcp offline transport_id:2\n\
             0123 no permissions (missing udev rules? user is in the plugdev group) usb:1-1\n\
             lab:5555\tnapping\n\n",
        );
        let pairs: Vec<_> = listed.iter().map(|device| (device.serial.as_str(), device.state.as_str())).collect();
        let wireless = ("adb-1A (2)._adb-tls-connect._tcp", "offline");
        assert_eq!(pairs, [("emulator-5554", "device"), wireless, ("0123", "no permissions"), ("lab:5555", "napping")]);
        assert_eq!(listed[0].model.as_deref(), Some("Pixel 8"));
    }
}
