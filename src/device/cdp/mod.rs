//! Chrome's DevTools protocol, which browsers and Android's WebViews speak.

mod client;
mod page;

pub use client::{CdpError, Client, Event, Reaction, Stream};
pub use page::{Choice, Dropdown, Page, Placement, Rendering};
