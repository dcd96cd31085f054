//! The debugging socket of the app's WebView, which leads to the attached browser.

use std::io;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::TcpStream;

use super::{Server, hang_up};
use crate::demo::ui::Rect;

const MAX_HEAD: usize = 16 << 10;

pub async fn serve(server: &Server, socket: &mut TcpStream) -> io::Result<()> {
    let mut head = Vec::new();
    while !head.windows(4).any(|end| end == b"\r\n\r\n") {
        if head.len() > MAX_HEAD || socket.read_buf(&mut head).await? == 0 {
            return Ok(());
        }
    }
    let browser = server.system().webview.browser.as_ref().map(|browser| (browser.devtools, browser.page.clone()));
    let Some((devtools, page)) = browser else { return Ok(()) };
    if head.starts_with(b"GET /json/list ") || head.starts_with(b"GET /json ") {
        let body = listing(&page, server.system().web_bounds());
        socket.write_all(format!("HTTP/1.1 200 OK\r\nContent-Length:{}\r\n\r\n{body}", body.len()).as_bytes()).await?;
        return hang_up(socket).await;
    }
    let mut browser = TcpStream::connect(devtools).await?;
    browser.set_nodelay(true)?;
    browser.write_all(&head).await?;
    copy_bidirectional(socket, &mut browser).await.map(drop)
}

/// Unlike a desktop browser, a WebView says where it is. Apps often keep a spare one out of sight.
fn listing(page: &str, shown: Option<Rect>) -> String {
    let place = shown.unwrap_or_default();
    let entry = |id: &str, visible: bool| {
        let description = json!({
            "attached": true, "empty": shown.is_none(), "visible": visible,
            "screenX": place.left, "screenY": place.top, "width": place.width(), "height": place.height(),
        });
        let url = format!("ws://localhost/devtools/page/{id}");
        json!({ "description": description.to_string(), "id": id, "type": "page", "webSocketDebuggerUrl": url })
    };
    json!([entry("SPARE", false), entry(page, shown.is_some())]).to_string()
}
