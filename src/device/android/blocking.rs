//! Runs the driver's async work for a caller that blocks.

use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use crate::device::DeviceError;

pub struct Blocking {
    /// `None` only while dropping.
    runtime: Option<Runtime>,
    cancel: CancellationToken,
}

impl Blocking {
    pub fn new(cancel: CancellationToken) -> Result<Self, DeviceError> {
        // The worker drains the log between calls: a device drops the lines of a slow reader.
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("adb").enable_all().build();
        let runtime =
            runtime.map_err(|error| DeviceError::Failed(format!("Cannot start a thread for adb: {error}.")))?;
        Ok(Self { runtime: Some(runtime), cancel })
    }

    pub fn run<T>(&self, work: impl Future<Output = Result<T, DeviceError>>) -> Result<T, DeviceError> {
        self.runtime.as_ref().ok_or(DeviceError::Interrupted)?.block_on(async {
            tokio::select! {
                biased;
                () = self.cancel.cancelled() => Err(DeviceError::Interrupted),
                result = work => result,
            }
        })
    }

    /// For bounded work that must be done even after an interruption.
    pub fn finish(&self, work: impl Future<Output = ()>) {
        if let Some(runtime) = &self.runtime {
            runtime.block_on(work);
        }
    }
}

impl Drop for Blocking {
    fn drop(&mut self) {
        // A plain drop would wait for a host name look-up that hangs.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
