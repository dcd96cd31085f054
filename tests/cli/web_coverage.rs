//! The functions of a web app, as a real Chromium reports them.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::Sandbox;
use crate::support::site::Site;

const HOME: &str = "<!doctype html><h1>Home</h1><button onclick='leave()'>Next</button>\
    <script src=app.js></script><script src=vendor/lib.js></script><script src=broken.js></script>";
/// Of its eight functions three run at load, and one as the page is left.
const APP: &str =
    "'😀😀'; class A { b = () => 1; static {} constructor() {} get c() { return 1 } } class B extends A {}
    function start() { debugger; new B().c }
    function never() { return () => () => 1 }
    function leave() { location = 'second' }
    start()";

fn file(path: &str) -> Option<Vec<u8>> {
    static TOKEN: AtomicUsize = AtomicUsize::new(0);
    Some(match path {
        "/" => HOME.into(),
        "/app.js" => APP.into(),
        "/vendor/lib.js" => "(function () {})()".into(),
        "/broken.js" => "function unfinished() { (".into(),
        _ => {
            let token = "x".repeat(TOKEN.fetch_add(1, Ordering::Relaxed));
            format!("<!doctype html><h1>Second</h1><script>'{token}'; (function () {{}})()</script>").into()
        }
    })
}

#[test]
#[ignore = "needs Chromium"]
fn functions_add_up_over_pages_reloads_and_runs_against_a_true_total() {
    let (sandbox, site) = (Sandbox::new(), Site::serve(file));
    let explore = |more: &str| {
        let arguments = format!("explore {} --session s --coverage-exclude /vendor/ {more}", site.url());
        sandbox.browse(&arguments).finish().exits(0).stdout
    };
    let said = explore("--events 1");
    assert!(said.contains("Covered 3 of 8 functions (37.5%) by V8, 0 beyond"), "{said}");
    explore("--resume --strategy random --events 12");
    let coverage = &sandbox.summary("s")["coverage"];
    let figures = ["kind", "covered", "total", "at_load", "beyond_load"].map(|key| &coverage[key]);
    assert_eq!(json!(figures), json!(["functions", 5, 9, 3, 2]));
}
