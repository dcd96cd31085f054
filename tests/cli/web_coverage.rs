//! The functions of a web app, as a real Chromium reports them.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::{Running, Sandbox};

const HOME: &str = "<!doctype html><h1>Home</h1><button onclick='leave()'>Next</button>\
    <script src=app.js></script><script src=vendor/lib.js></script><script src=broken.js></script>";
/// Of its eight functions three run at load, and one as the page is left.
const APP: &str =
    "'😀😀'; class A { b = () => 1; static {} constructor() {} get c() { return 1 } } class B extends A {}
    function start() { debugger; new B().c }
    function never() { return () => () => 1 }
    function leave() { location = 'second' }
    start()";

fn answer(mut socket: TcpStream) {
    static TOKEN: AtomicUsize = AtomicUsize::new(0);
    let head: Vec<_> = BufReader::new(&socket).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let (kind, body) = match head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default() {
        "/" => ("html", HOME.to_owned()),
        "/app.js" => ("javascript", APP.to_owned()),
        "/vendor/lib.js" => ("javascript", "(function () {})()".to_owned()),
        "/broken.js" => ("javascript", "function unfinished() { (".to_owned()),
        _ => {
            let token = "x".repeat(TOKEN.fetch_add(1, Ordering::Relaxed));
            ("html", format!("<!doctype html><h1>Second</h1><script>'{token}'; (function () {{}})()</script>"))
        }
    };
    write!(socket, "HTTP/1.0 200 OK\r\nContent-Type: text/{kind}; charset=utf-8\r\n\r\n{body}").ok();
}

fn serve() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().flatten().for_each(|it| drop(std::thread::spawn(|| answer(it)))));
    address
}

#[test]
#[ignore = "needs Chromium"]
fn functions_add_up_over_pages_reloads_and_runs_against_a_true_total() {
    let (sandbox, address) = (Sandbox::new(), serve());
    let explore = |more: &str| {
        let mut command = sandbox.program(Sandbox::BINARY);
        let arguments = format!("explore http://{address}/ --session s --coverage-exclude /vendor/ {more}");
        command.env("PATH", std::env::var_os("PATH").unwrap()).args(arguments.split_whitespace());
        command.arg("--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        Running::start(&mut command).finish().exits(0).stdout
    };
    let said = explore("--events 1");
    assert!(said.contains("Covered 3 of 8 functions (37.5%) by V8, 0 beyond"), "{said}");
    explore("--resume --strategy random --events 12");
    let coverage = &sandbox.summary("s")["coverage"];
    let figures = ["kind", "covered", "total", "at_load", "beyond_load"].map(|key| &coverage[key]);
    assert_eq!(json!(figures), json!(["functions", 5, 9, 3, 2]));
}
