//! Decodes and shrinks screenshots off the drawing thread. The newest request wins.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};

use image::RgbImage;

use crate::model::Blob;
use crate::session::Blobs;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub blob: Blob,
    /// The room for it, in cells. A cell shows two pixels, one above the other.
    pub columns: u16,
    pub rows: u16,
}

pub struct Picture {
    pub pixels: RgbImage,
    /// The size before shrinking.
    pub full_size: (u32, u32),
}

pub struct Decoded {
    pub request: Request,
    pub picture: Result<Picture, String>,
}

/// What the device pane has, and what it has asked for.
#[derive(Default)]
pub(super) struct Pictures {
    pub latest: Option<Decoded>,
    pub unsent: Option<Request>,
    asked: Option<Request>,
}

impl Pictures {
    pub fn want(&mut self, request: Request) {
        if self.asked.as_ref() != Some(&request) {
            self.asked = Some(request.clone());
            self.unsent = Some(request);
        }
    }
}

pub fn decode(blobs: &Blobs, request: Request) -> Decoded {
    let picture = blobs.get(&request.blob).map_err(|error| error.to_string()).and_then(|bytes| {
        let image = image::load_from_memory(&bytes).map_err(|error| error.to_string())?;
        let small = image.thumbnail(u32::from(request.columns).max(1), u32::from(request.rows).max(1) * 2);
        Ok(Picture { pixels: small.to_rgb8(), full_size: (image.width(), image.height()) })
    });
    Decoded { request, picture }
}

/// Holds only the last value put in it.
struct Slot<T>(Mutex<Option<T>>);

impl<T> Slot<T> {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(None)))
    }

    fn swap(&self, value: Option<T>) -> Option<T> {
        self.0.lock().ok().and_then(|mut slot| std::mem::replace(&mut slot, value))
    }
}

pub(super) struct Decoder {
    waiting: Arc<Slot<Request>>,
    done: Arc<Slot<Decoded>>,
    bell: SyncSender<()>,
}

impl Decoder {
    /// Unparks `owner` whenever a picture is ready.
    pub fn start(blobs: Blobs, owner: Thread) -> Self {
        let (bell, rings) = sync_channel(1);
        let decoder = Self { waiting: Slot::new(), done: Slot::new(), bell };
        let (waiting, done) = (decoder.waiting.clone(), decoder.done.clone());
        thread::spawn(move || {
            for request in rings.iter().filter_map(|()| waiting.swap(None)) {
                done.swap(Some(decode(&blobs, request)));
                owner.unpark();
            }
        });
        decoder
    }

    pub fn request(&self, request: Request) {
        self.waiting.swap(Some(request));
        // If it is full, the worker has yet to look.
        let _ = self.bell.try_send(());
    }

    pub fn take(&self) -> Option<Decoded> {
        self.done.swap(None)
    }
}
