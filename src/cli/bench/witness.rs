//! A device that notes what it is told to do, and has the demo phone judge what the engine records.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::demo::Phone;
use crate::device::android::Android;
use crate::device::{Device, DeviceError, DeviceInfo, Input, Launch, Look, Notice, Signals, Watch};

pub enum Noted {
    Launch(Launch),
    Input(Input),
    Screen { stale: bool },
    Picture { stale: bool },
}

pub struct Witness {
    device: Android,
    phone: Arc<Phone>,
    notes: Sender<Noted>,
}

impl Witness {
    pub fn of(device: Android, phone: Arc<Phone>) -> (Self, Receiver<Noted>) {
        let (notes, noted) = channel();
        (Self { device, phone, notes }, noted)
    }
}

impl Device for Witness {
    fn info(&self) -> &DeviceInfo {
        self.device.info()
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        self.notes.send(Noted::Launch(how)).ok();
        self.device.launch(how)
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.notes.send(Noted::Input(input.clone())).ok();
        self.device.send(input)
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        self.device.look()
    }

    /// These are asked for when a look has been taken as the outcome of a step.
    fn signals(&mut self) -> Result<Signals, DeviceError> {
        self.notes.send(Noted::Screen { stale: self.phone.served_stale_screen() }).ok();
        self.device.signals()
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        let picture = self.device.screenshot()?;
        self.notes.send(Noted::Picture { stale: !self.phone.shows_latest_dump(&picture) }).ok();
        Ok(picture)
    }

    fn watch(&self) -> Watch {
        self.device.watch()
    }

    fn expect_picture(&mut self) {
        self.device.expect_picture();
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.device.notices()
    }

    fn close(&mut self) {
        self.device.close();
    }
}
