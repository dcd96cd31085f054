use std::io;

/// Why a request failed. The kinds tell whether a command may have run.
#[derive(Debug, thiserror::Error)]
pub enum AdbError {
    #[error("{0}")]
    BadAddress(String),
    #[error("{0}")]
    NoServer(io::Error),
    #[error("{0}")]
    CannotStart(String),
    /// The server's own words, such as "device offline".
    #[error("{0}")]
    Refused(String),
    #[error("the connection closed before the request was accepted")]
    NotAccepted,
    #[error("the request was not answered in time")]
    Silent,
    #[error("the answer is not adb's protocol: {0}")]
    Protocol(String),
    #[error("the connection closed while a command was running")]
    Lost,
    #[error("a command did not finish in time")]
    Unfinished,
    /// The device's own words on a file that it cannot read or write.
    #[error("{0}")]
    File(String),
    #[error("a command printed more than the limit of {} MiB", super::shell::MAX_OUTPUT >> 20)]
    TooLarge,
}

impl AdbError {
    /// Names a failure of the socket: bad framing as such, anything else as `closed`.
    pub(super) fn from_io(error: io::Error, closed: Self) -> Self {
        if error.kind() == io::ErrorKind::InvalidData { Self::Protocol(error.to_string()) } else { closed }
    }
}
