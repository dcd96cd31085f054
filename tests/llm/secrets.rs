//! A planted secret is in no file, picture, output or request.

use std::fs;
use std::io::Read;
use std::process::Command;

use epiweave::screen::Tree;
use flate2::read::GzDecoder;

use crate::server::{Request, Server};
use crate::user::{Run, User, files, phone};

const SECRETS: [(&str, &str); 2] = [("CLUB_USER", "ada.king@example.com"), ("CLUB_PASSWORD", "Tr0ub4dor-3")];

#[track_caller]
fn assert_clean(what: &str, text: &str) {
    let found = ["ada.king", "tr0ub4dor"].into_iter().find(|part| text.to_lowercase().contains(part));
    assert_eq!(found, None, "in {what}");
}

#[test]
fn a_secret_reaches_the_phone_and_nothing_else() {
    let (user, server) = (User::new(), Server::start(Request::answer));
    // The app repeats the address on its first page and in a crash, and this one crashes at once.
    let phone = phone(
        &include_str!("../apps/club.toml")
            .replace("beta and vectors", "signed_in")
            .replace("No shader", "No shader for ada.king@example.com"),
    );
    fs::write(user.path("epiweave.toml"), include_str!("../apps/club-project.toml")).unwrap();
    fs::write(user.path("cases.txt"), "Type \"${CLUB_PASSWORD}\" into Nickname\nOpen the notes\n").unwrap();
    let (explore, folder) = user.command_on(&phone, &server, "--llm-images always");
    let others = [
        format!(
            "cases run cases.txt --session {} --junit out.xml --mappings mapped --json --llm openai:scripted --llm-images always --llm-url {}",
            folder.display(),
            server.url()
        ),
        format!("replay {} c1", folder.display()),
        format!("summary {} --json", folder.display()),
    ];
    let run = |mut command: Command| {
        command.envs(SECRETS).env("ADB_SERVER_SOCKET", format!("tcp:{}", phone.address()));
        let run = Run::of(command.output().unwrap(), folder.clone());
        assert!(matches!(run.code, Some(0 | 1)), "{}", run.said);
        assert_clean("the output", &run.said);
        run
    };
    run(explore).assert_said("No shader for ${CLUB_USER}");
    let session = others.map(|arguments| run(user.program(&arguments))).into_iter().last().unwrap().session.unwrap();
    assert!(phone.data().contains("ada.king") && user.path("out.xml").exists());

    for path in files(&user.path("")) {
        let mut bytes = fs::read(&path).unwrap();
        if path.extension().is_some_and(|extension| extension == "gz") {
            GzDecoder::new(std::mem::take(&mut bytes).as_slice()).read_to_end(&mut bytes).unwrap();
        }
        assert_clean(&path.to_string_lossy(), &String::from_utf8_lossy(&bytes));
    }
    let sent: String = server.requests().iter().map(|request| request.body.to_string()).collect();
    assert!(sent.contains("Signed in as ${CLUB_USER}"));
    assert_clean("a request", &sent);

    // A model is sent only pictures from the session.
    let mut covered = 0;
    for (tree, picture) in session.knowledge.states.iter().filter_map(|it| it.tree.as_ref().zip(it.picture.as_ref())) {
        let tree: Tree = session.blobs.tree(tree).unwrap();
        let picture = image::load_from_memory(&session.blobs.get(picture).unwrap()).unwrap().into_rgb8();
        for area in
            tree.nodes.iter().filter(|node| node.password || node.text.contains("${CLUB")).map(|node| node.bounds)
        {
            let mut pixels =
                (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x as u32, y as u32)));
            assert!(pixels.all(|at| picture[at].0 == [0, 0, 0]));
            covered += 1;
        }
        assert!(picture.pixels().any(|pixel| pixel.0 != [0, 0, 0]));
    }
    assert!(covered >= 5, "{covered}");
}
