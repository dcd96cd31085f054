//! Exit codes, and which error gives which.

use std::fmt::Display;
use std::process::ExitCode;

use crate::device::DeviceError;
use crate::import::ImportError;
use crate::import::toml_file::FileError;
use crate::session::SessionError;
use crate::session::verdicts::VerdictsError;
use crate::{demo, engine};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Clean = 0,
    /// The app crashed, or a case is neither mapped nor passed.
    Findings = 1,
    /// A wrong call, or input that cannot be read.
    Usage = 2,
    /// The device or another outside part failed.
    Outside = 3,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Debug)]
pub struct Error {
    pub exit: Exit,
    pub message: String,
}

pub type Outcome<T = Exit> = Result<T, Error>;

impl Error {
    pub fn usage(message: impl Display) -> Self {
        Self { exit: Exit::Usage, message: message.to_string() }
    }

    pub fn outside(message: impl Display) -> Self {
        Self { exit: Exit::Outside, message: message.to_string() }
    }
}

impl From<DeviceError> for Error {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::Usage(_) => Self::usage(error),
            DeviceError::Interrupted => Self { exit: Exit::Interrupted, message: error.to_string() },
            _ => Self::outside(error),
        }
    }
}

impl From<SessionError> for Error {
    fn from(error: SessionError) -> Self {
        let message = format!("{error}.");
        if matches!(error, SessionError::Write { .. }) { Self::outside(message) } else { Self::usage(message) }
    }
}

impl From<VerdictsError> for Error {
    fn from(error: VerdictsError) -> Self {
        Self::usage(format!("{error}."))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::usage(format!("{error}."))
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        Self::usage(format!("{error}."))
    }
}

impl From<demo::Error> for Error {
    fn from(error: demo::Error) -> Self {
        if matches!(error, demo::Error::Start(_) | demo::Error::Port { .. }) {
            Self::outside(error)
        } else {
            Self::usage(error)
        }
    }
}

impl From<engine::Failure> for Error {
    fn from(failure: engine::Failure) -> Self {
        match failure {
            engine::Failure::Device(error) => error.into(),
            engine::Failure::Model(error) => Self::usage(error),
            engine::Failure::Setup(_) => Self::outside(failure),
            engine::Failure::Session(error) => error.into(),
        }
    }
}
