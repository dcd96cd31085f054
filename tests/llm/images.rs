//! Screenshots: their bytes in each protocol, who gets them, and a model that takes none.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;

use crate::server::{Reply, Request, Server};
use crate::team::{COSY, Team, wise};

/// The image of an item, read as its protocol prescribes.
pub fn image_of(request: &Request, id: &str) -> RgbImage {
    let pair = request.attachments().chunks(2).find(|pair| pair[0]["text"] == format!("The image of {id}:")).unwrap();
    let data = if request.path.ends_with("/messages") {
        let source = &pair[1]["source"];
        assert_eq!([&pair[1]["type"], &source["type"], &source["media_type"]], ["image", "base64", "image/png"]);
        source["data"].as_str().unwrap()
    } else {
        assert_eq!(pair[1]["type"], "image_url");
        pair[1]["image_url"]["url"].as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap()
    };
    let bytes = BASE64_STANDARD.decode(data).unwrap();
    image::load_from_memory_with_format(&bytes, image::ImageFormat::Png).unwrap().into_rgb8()
}

fn with_images(server: &Server) -> usize {
    server.requests().iter().filter(|request| !request.attachments().is_empty()).count()
}

#[test]
fn each_protocol_carries_the_pages_own_screenshot_with_passwords_covered() {
    let team = Team::new();
    for provider in ["openai", "anthropic"] {
        let server = Server::start(wise);
        let report = team.map(&server, &[COSY], &format!("--llm {provider}:scripted --shard 1/1"));
        let (session, request) = (report.run.session.unwrap(), &server.asked("annotate_pages")[0]);
        let sent = |title: &str| {
            let item = request.quoted("item").into_iter().find(|item| item["title"] == title).unwrap();
            image_of(request, item["id"].as_str().unwrap())
        };
        let state = |title: &str| session.knowledge.states.iter().find(|it| it.screen.title == title).unwrap();
        let shot = session.blobs.get(state("Settings").picture.as_ref().unwrap()).unwrap();
        let (shot, settings) = (image::load_from_memory(&shot).unwrap().into_rgb8(), sent("Settings"));
        assert_eq!(settings.height(), shot.height().min(1024));
        assert!(settings == image::imageops::thumbnail(&shot, settings.width(), settings.height()));

        let (pairing, display) = (sent("Pairing"), session.knowledge.devices.last().unwrap().size.0 as u32);
        let is_covered = |password: bool| {
            let mut fields = state("Pairing").screen.with_role(epiweave::screen::Role::Input);
            let centre = fields.find(|it| it.password == password).unwrap().bounds.centre();
            let [x, y] = [centre.x, centre.y].map(|at| at as u32 * pairing.width() / display);
            pairing[(x, y)].0 == [0, 0, 0]
        };
        assert!(is_covered(true) && !is_covered(false));
        assert!(image_of(&server.asked("annotate_interactions")[0], "item-1").height() < settings.height() / 4);
    }
}

#[test]
fn the_option_outranks_the_providers_default() {
    let team = Team::new();
    let sends = |options: &str| {
        let server = Server::start(wise);
        assert_eq!(
            team.map(&server, &[COSY], &format!("{options} --shard 1/1 --no-llm-cache")).column("verdict"),
            ["mapped"]
        );
        with_images(&server) > 0
    };
    let choices = ["", "--llm-images never", "--llm ollama:m", "--llm ollama:m --llm-images always"];
    assert_eq!(choices.map(sends), [true, false, false, true]);
}

#[test]
fn a_model_that_refuses_images_is_sent_them_once() {
    let server = Server::start(|request| match request.attachments() {
        [] => wise(request),
        _ => Reply::error(500, "image input is not supported"),
    });
    let team = Team::new();
    let report = team.map(&server, &[COSY], "--llm-batch 2 --shard 1/1");
    report.run.assert_said("The model refused images");
    assert!(!report.run.said.contains("offline answer"), "{}", report.run.said);
    assert_eq!((report.column("verdict"), with_images(&server)), (vec!["mapped".into()], 1));
    let calls = server.requests().len();
    team.map(&server, &[COSY], "");
    assert_eq!(server.requests().len(), calls);
}
