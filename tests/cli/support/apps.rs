//! Phones for the binary to explore, with apps small enough to explore to the end.

use epiweave::demo::{Options, Phone};

use super::Sandbox;

pub const LAMP: &str = r#"
name = "Lamp"
package = "org.example.lamp"
version = "1.0"
start = "home"
vars = { dimmer = false, owner = "nobody", paid = false, signed_out = false }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Member", do = [{ open = "member" }] },
  { kind = "button", label = "Dim", if = "dimmer", do = [{ run = "light.Dimmer: ramp hold" }] },
]

[pages.settings]
title = "Settings"
items = [{ kind = "switch", label = "Dimmer fitted", var = "dimmer" }]

[pages.member]
title = "Member"
items = [
  { kind = "text", label = "Owned by {owner}" },
  { kind = "button", label = "Pay now", guarded = true, do = [{ set = { paid = true } }] },
  { kind = "button", label = "Log out", guarded = true, do = [{ set = { signed_out = true } }] },
]
"#;

pub const FUSE: &str = r#"
name = "Fuse"
package = "org.example.fuse"
version = "1.0"
start = "home"
vars = {}

[pages.home]
title = "Home"
items = [
  { kind = "button", label = "Overload", do = [
    { crash = { exception = "java.lang.IllegalStateException", message = "The fuse has blown" } },
  ] },
]
"#;

pub const MEDIA_PACKAGE: &str = "org.example.tidecast";

pub fn media() -> (Phone, Sandbox) {
    beside(Phone::start(Options::default()).unwrap())
}

pub fn installed(app: &str) -> (Phone, Sandbox) {
    beside(Phone::start_with_app(app, Options::default()).unwrap())
}

pub fn beside(phone: Phone) -> (Phone, Sandbox) {
    let sandbox = Sandbox::with_server(phone.address());
    (phone, sandbox)
}
