//! The app's WebView. The phone cannot render a page, so a browser that someone attaches does that.

use std::net::SocketAddr;

use super::{Front, System};
use crate::demo::app::Window;
use crate::demo::clock::Moment;
use crate::demo::runtime::{Edit, Frame};
use crate::demo::ui::{Rect, WEB_VIEW};

const SOCKET: &str = "webview_devtools_remote_";
/// Another app that can be debugged. A driver must leave it alone.
const STRANGER: (u32, &str) = (3107, "org.example.reader");

/// Positions are in the phone's pixels, from the corner of the WebView.
#[derive(Clone, Debug, PartialEq)]
pub enum WebInput {
    /// The page's `web`, to be shown in a view of this size.
    Load {
        address: String,
        size: (i32, i32),
    },
    Tap((i32, i32)),
    Swipe {
        from: (i32, i32),
        to: (i32, i32),
    },
    Text(String),
    /// `Enter`, `Backspace` or `Delete`.
    Key(&'static str),
    SelectAll,
    ClearData,
}

pub struct Browser {
    /// Its DevTools port, to which the app's debugging socket leads.
    pub devtools: SocketAddr,
    /// The id of its tab.
    pub page: String,
    pub receive: Box<dyn FnMut(WebInput) + Send>,
}

#[derive(Default)]
pub struct WebView {
    pub browser: Option<Browser>,
    /// When the page on screen was opened, and its address.
    loaded: Option<(Moment, String)>,
    /// The process that has made a WebView, and so listens.
    pid: Option<u32>,
}

impl System {
    fn web_frame(&self) -> Option<&Frame> {
        let screen = self.process.as_ref()?.stack.iter().rfind(|frame| frame.page.window == Window::Screen);
        screen.filter(|frame| frame.page.web.is_some())
    }

    /// Where the WebView is, if one shows in the window in front.
    pub fn web_bounds(&self) -> Option<Rect> {
        self.webview.browser.as_ref().and(self.web_frame()).filter(|_| matches!(self.front, Front::App))?;
        let window = self.windows(true).pop()?;
        let middle = window.root.bounds.centered(0, 0);
        Some(window.root.at((middle.left, middle.top), &|view| view.class == WEB_VIEW)?.bounds)
    }

    pub(super) fn tell_browser(&mut self, input: WebInput) {
        if let Some(browser) = &mut self.webview.browser {
            (browser.receive)(input);
        }
    }

    /// Loads the page anew whenever its screen comes back, or its address changes.
    pub(super) fn load_web_page(&mut self) {
        let address = |frame: &Frame| Some(frame.page.web.as_ref()?.fill(&frame.scope(&self.world, &frame.subject)));
        let wanted = self.web_frame().and_then(|frame| Some((frame.opened, address(frame)?)));
        self.webview.loaded.take_if(|loaded| Some(&*loaded) != wanted.as_ref());
        if let (None, Some((opened, address)), Some(bounds)) = (&self.webview.loaded, wanted, self.web_bounds()) {
            (self.webview.loaded, self.webview.pid) = (Some((opened, address.clone())), self.app_pid());
            self.tell_browser(WebInput::Load { address, size: (bounds.width(), bounds.height()) });
        }
    }

    /// Tells whether the WebView took the touch.
    pub(super) fn touch_web_page(&mut self, from: (i32, i32), to: Option<(i32, i32)>) -> bool {
        let Some(bounds) = self.web_bounds().filter(|bounds| bounds.contains(from)) else { return false };
        let inside = |(x, y): (i32, i32)| (x - bounds.left, y - bounds.top);
        let from = inside(from);
        self.tell_browser(to.map_or(WebInput::Tap(from), |to| WebInput::Swipe { from, to: inside(to) }));
        true
    }

    pub(super) fn edit_web_page(&mut self, edit: Edit) {
        self.tell_browser(match edit {
            Edit::Insert(text) => WebInput::Text(text),
            Edit::Enter => WebInput::Key("Enter"),
            Edit::DeleteBackward => WebInput::Key("Backspace"),
            Edit::DeleteForward => WebInput::Key("Delete"),
            Edit::SelectAll => WebInput::SelectAll,
        });
    }

    /// The name of the app's debugging socket. With no browser, debugging is off.
    pub fn debugging_socket(&self) -> Option<String> {
        self.webview.pid.filter(|pid| self.app_pid() == Some(*pid)).map(|pid| format!("{SOCKET}{pid}"))
    }

    /// The table of Unix sockets, and the command lines of the processes that it names.
    pub fn process_file(&self, path: &str) -> Option<String> {
        let path = path.strip_prefix("/proc/")?;
        if path == "net/unix" {
            let others = ["chrome_devtools_remote".to_owned(), format!("{SOCKET}{}", STRANGER.0)];
            let row = |(name, inode)| format!("0000000000000000: 00000002 00000000 00010000 0001 01 {inode} @{name}\n");
            let rows: String = others.into_iter().chain(self.debugging_socket()).zip(40_001..).map(row).collect();
            return Some(format!("Num       RefCount Protocol Flags    Type St Inode Path\n{rows}"));
        }
        let pid: u32 = path.strip_suffix("/cmdline")?.parse().ok()?;
        let own = self.app_pid().map(|pid| (pid, self.world.app.package.as_str()));
        own.into_iter().chain([STRANGER]).find(|(known, _)| *known == pid).map(|(_, name)| format!("{name}\0"))
    }
}
