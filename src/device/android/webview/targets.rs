//! The pages that a socket lists, and which of them a WebView shows. No I/O.

use serde::Deserialize;

use crate::screen::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub service: String,
    pub id: String,
    /// The whole view on the display, even where a parent cuts it off.
    pub frame: Bounds,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    description: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Description {
    attached: bool,
    visible: bool,
    screen_x: i32,
    screen_y: i32,
    width: i32,
    height: i32,
}

/// The pages on screen, from the answer to `/json/list`.
pub fn visible(service: &str, listing: &[u8]) -> Option<Vec<Target>> {
    let target = |page: Listed| {
        let Description { attached, visible, screen_x: x, screen_y: y, width, height } =
            serde_json::from_str(&page.description).ok()?;
        let frame = Bounds::from([x, y, x.saturating_add(width), y.saturating_add(height)]);
        let is_shown = page.kind == "page" && attached && visible && frame.area() > 0;
        is_shown.then(|| Target { service: service.to_owned(), id: page.id, frame })
    };
    Some(serde_json::from_slice::<Vec<Listed>>(listing).ok()?.into_iter().filter_map(target).collect())
}

/// Takes the smallest page that fills most of the view.
pub fn take_shown_in(targets: &mut Vec<Target>, view: Bounds) -> Option<Target> {
    let fills = |at: &usize| targets[*at].frame.intersection(view).area() * 4 >= view.area() * 3;
    let best = (0..targets.len()).filter(fills).min_by_key(|at| targets[*at].frame.area())?;
    Some(targets.remove(best))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_view_gets_the_visible_page_that_lies_there() {
        let page = |id, visible, top, height| {
            let place = json!({"attached": true, "visible": visible, "screenY": top, "width": 720, "height": height});
            json!({"id": id, "type": "page", "description": place.to_string()})
        };
        let worker = json!({"id": "worker", "type": "service_worker", "description": ""});
        let listing =
            json!([worker, page("behind", false, 0, 900), page("body", true, -200, 1700), page("ad", true, 900, 100)]);
        let mut targets = visible("", listing.to_string().as_bytes()).unwrap();
        let mut shown = |top, bottom| take_shown_in(&mut targets, [0, top, 720, bottom].into()).map(|it| it.id);
        assert_eq!([shown(900, 1000), shown(0, 900), shown(0, 900)], [Some("ad".into()), Some("body".into()), None]);
        assert_eq!(visible("", b"<html>"), None);
    }
}
