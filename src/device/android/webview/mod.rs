//! Sees inside the app's WebViews, through their debugging socket. It only reads: input stays native.

mod graft;
mod sockets;
mod targets;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::Url;

use self::targets::Target;
use super::agent::http::Connection;
use super::blocking::Blocking;
use super::excerpt;
use super::link::Link;
use crate::device::DeviceError;
use crate::device::cdp::{CdpError, Client, Page};
use crate::screen::Tree;

/// For each answer of a WebView, and for its page to load.
const PATIENCE: Duration = Duration::from_secs(3);
const LOAD_POLL: Duration = Duration::from_millis(30);
/// After so many fruitless looks in a row, a WebView is let be until it has left the screen.
const MAX_MISSES: usize = 3;
/// Further ones are most likely advertisements.
const MAX_VIEWS: usize = 4;
const SUBJECT: &str = "WebView";

/// Why a page was not read.
enum Miss {
    NoSocket,
    Unreadable(String),
    Device(DeviceError),
}

impl From<DeviceError> for Miss {
    fn from(error: DeviceError) -> Self {
        Self::Device(error)
    }
}

impl From<CdpError> for Miss {
    fn from(error: CdpError) -> Self {
        match error {
            CdpError::Interrupted => Self::Device(DeviceError::Interrupted),
            other => Self::Unreadable(other.to_string()),
        }
    }
}

pub struct WebViews {
    package: String,
    cancel: CancellationToken,
    services: Vec<String>,
    /// Those of the latest look, by page.
    clients: HashMap<String, Client>,
    misses: usize,
    /// The address of a page that did not finish loading in time, and is not waited for again.
    endless: Option<String>,
    told_of_debugging: bool,
    told_of_failure: bool,
}

impl WebViews {
    pub fn new(package: String, cancel: CancellationToken) -> Self {
        let (services, clients, misses, endless, told_of_debugging, told_of_failure) = Default::default();
        Self { package, cancel, services, clients, misses, endless, told_of_debugging, told_of_failure }
    }

    /// Whether the latest look held a page, which can change while the native hierarchy stands still.
    pub fn show_a_page(&self) -> bool {
        !self.clients.is_empty()
    }

    pub fn forget(&mut self) {
        (self.services, self.clients, self.misses) = Default::default();
    }

    /// A WebView that cannot be read keeps what accessibility gives. A screen with none costs nothing.
    pub fn fill(&mut self, tree: &mut Tree, link: &Link, blocking: &Blocking) -> Result<(), DeviceError> {
        let mut views = graft::views(tree);
        views.retain(|view| tree.nodes[*view].package == self.package);
        if views.is_empty() {
            self.forget();
        }
        if views.is_empty() || self.misses >= MAX_MISSES {
            return Ok(());
        }
        let (had_sockets, started) = (!self.services.is_empty(), Instant::now());
        let mut read = self.read(tree, &views, link, blocking);
        // The process or the page may have been replaced since the last look.
        if had_sockets && matches!(read, Err(Miss::Unreadable(_))) && started.elapsed() < PATIENCE {
            read = self.read(tree, &views, link, blocking);
        }
        self.misses = if read.is_ok() { 0 } else { self.misses + 1 };
        let fallback = "Only what accessibility shows of it is explored.";
        match read {
            Ok(pages) => pages.into_iter().for_each(|(view, page)| graft::graft(tree, view, page)),
            Err(Miss::Device(error)) => return Err(error),
            Err(Miss::NoSocket) if !std::mem::replace(&mut self.told_of_debugging, true) => link.tell(
                SUBJECT,
                format!(
                    "Debugging is off in the app's WebView. {fallback} To see all of it, use a build that calls \
                     WebView.setWebContentsDebuggingEnabled(true)."
                ),
            ),
            Err(Miss::Unreadable(cause)) if !std::mem::replace(&mut self.told_of_failure, true) => {
                link.tell(SUBJECT, format!("A WebView could not be read: {}. {fallback}", excerpt(&cause)));
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// The page of each view, the last view first. After a failure nothing is kept.
    fn read(
        &mut self,
        tree: &Tree,
        views: &[usize],
        link: &Link,
        blocking: &Blocking,
    ) -> Result<Vec<(usize, Tree)>, Miss> {
        let (mut services, mut earlier) = (std::mem::take(&mut self.services), std::mem::take(&mut self.clients));
        if services.is_empty() {
            services = blocking.run(sockets::find(link, &self.package))?;
        }
        if services.is_empty() {
            return Err(Miss::NoSocket);
        }
        let mut targets = Vec::new();
        for service in &services {
            let listed = blocking.run(async { Ok(list(link, service).await) })?;
            targets.extend(listed.ok_or_else(|| Miss::Unreadable("its socket lists no pages".into()))?);
        }
        let (mut pages, mut clients) = (Vec::new(), HashMap::new());
        for view in views.iter().take(MAX_VIEWS).rev() {
            let Some(target) = targets::take_shown_in(&mut targets, tree.nodes[*view].bounds) else { continue };
            let mut client = earlier.remove(&target.id).map_or_else(|| self.connect(&target, link, blocking), Ok)?;
            pages.push((*view, self.capture(&mut client, &target)?));
            clients.insert(target.id, client);
        }
        (self.services, self.clients) = (services, clients);
        Ok(pages)
    }

    fn connect(&self, target: &Target, link: &Link, blocking: &Blocking) -> Result<Client, Miss> {
        let open = async {
            let socket = timeout(PATIENCE, link.shell.open(&target.service)).await.ok()?.ok()?.into_std().ok()?;
            socket.set_nonblocking(false).and_then(|()| socket.set_write_timeout(Some(PATIENCE))).ok()?;
            Some(socket)
        };
        let socket = blocking.run(async { Ok(open.await) })?;
        let socket = socket.ok_or_else(|| Miss::Unreadable("its socket does not open".into()))?;
        let url = format!("ws://localhost/devtools/page/{}", target.id);
        Ok(Client::open(Box::new(socket), &url, PATIENCE, self.cancel.clone())?)
    }

    fn capture(&mut self, client: &mut Client, target: &Target) -> Result<Tree, Miss> {
        self.await_load(client)?;
        let metrics = client.call("Page.getLayoutMetrics", json!({}))?;
        let placement = graft::placement(target.frame, &metrics);
        let placement = placement.ok_or_else(|| Miss::Unreadable("its page has no size".into()))?;
        let page = Page::capture(client)?;
        // Other sites are not the app, but a scheme of its own may open one of its screens.
        let host = Url::parse(page.url()).ok().and_then(|url| url.host_str().map(str::to_owned));
        let follows = |link: &Url| !matches!(link.scheme(), "http" | "https") || link.host_str() == host.as_deref();
        Ok(page.render(placement, &follows).tree)
    }

    fn await_load(&mut self, client: &mut Client) -> Result<(), CdpError> {
        let deadline = Instant::now() + PATIENCE;
        while let Some(address) = client.evaluate("document.readyState != 'complete' && location.href")?.as_str() {
            if Instant::now() >= deadline || self.endless.as_deref() == Some(address) {
                self.endless = Some(address.to_owned());
                break;
            }
            client.listen(LOAD_POLL)?;
        }
        Ok(())
    }
}

async fn list(link: &Link, service: &str) -> Option<Vec<Target>> {
    let ask = async { Connection::new(link.shell.open(service).await.ok()?).get("/json/list").await.ok() };
    targets::visible(service, &timeout(PATIENCE, ask).await.ok()??)
}
