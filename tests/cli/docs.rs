//! The manual's links, the files that it names, and its CI script.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().flatten().map(|it| it.path());
    docs.filter(|path| path.extension().unwrap() == "md").chain([root().join("README.md")]).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        heading.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "").replace(' ', "-")
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).map(|line| anchor(line.trim_start_matches('#'))).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{link} in {page:?}");
            assert!(anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor), "{link} in {page:?}");
        }
    }
}

#[test]
fn the_files_that_the_architecture_names_exist() {
    let named = include_str!("../../docs/architecture.md").split('`').skip(1).step_by(2);
    let paths = named.filter(|it| it.contains('/') && !it.contains(' ') && (it.ends_with('/') || it.ends_with(".rs")));
    let lost = Vec::from_iter(paths.filter(|it| !root().join("src").join(it).exists() && !root().join(it).exists()));
    assert_eq!(lost, [""; 0]);
}

#[cfg(unix)]
#[test]
fn the_ci_script_keeps_the_report_and_fails_on_a_crash() {
    use crate::support::{Running, Sandbox, apps};

    let script = include_str!("../../docs/ci.md").split("```").find_map(|block| block.strip_prefix("sh\n")).unwrap();
    for (app, case, exit) in [(apps::LAMP, "Turn on Dimmer fitted", 0), (apps::FUSE, "Tap Overload", 1)] {
        let (phone, sandbox) = apps::installed(app);
        sandbox.write("app.apk", phone.apk());
        sandbox.write("suite.csv", format!("ID,Title\nC1,{case}\n"));
        fs::create_dir(sandbox.path("bin")).unwrap();
        for (program, name) in [(Sandbox::BINARY, "bin/epiweave"), ("/bin/mkdir", "bin/mkdir")] {
            std::os::unix::fs::symlink(program, sandbox.path(name)).unwrap();
        }
        Running::start(sandbox.program("/bin/sh").args(["-c", script]).env("EVENTS", "40")).finish().exits(exit);
        assert_eq!(sandbox.read("out/cases.xml").contains("<failure"), exit == 1);
        assert!(sandbox.read("out/report.html").contains(case));
    }
}
