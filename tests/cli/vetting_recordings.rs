//! A recording that is opened in the workbench becomes a session, which is kept if it was vetted.

use epiweave::analysis::vetting::{Request, grant};
use epiweave::model::PageId;
use epiweave::session::Writer;

use crate::pty::Launch;
use crate::support::{Sandbox, recording};

#[test]
fn the_session_of_an_opened_recording_is_kept_only_if_it_was_edited() {
    for is_edited in [false, true] {
        let sandbox = Sandbox::new();
        recording::write(&sandbox, "r");
        let launch = Launch::epiweave(&["open"]).arg(sandbox.path("r")).env("XDG_DATA_HOME", sandbox.path("data"));
        let mut workbench = launch.start();
        workbench.wait_for("org.example.lamp");
        let session = sandbox.path("data/epiweave/sessions").read_dir().unwrap().next().unwrap().unwrap().path();
        if is_edited {
            let mut writer = Writer::resume(&session).unwrap();
            let mut granted = grant(&writer.session.knowledge, Request::Rename(PageId(1), "Porch".into())).unwrap();
            writer.append(granted.records.remove(0)).unwrap();
        }
        workbench.press("q");
        if is_edited {
            workbench.wait_for("Your edits are kept");
        }
        assert_eq!((workbench.exit_code(), session.exists()), (0, is_edited));
    }
}
