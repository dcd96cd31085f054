//! Where the panes go at each size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::model::Model;
use super::nav::{Nav, Pane, View};
use super::subject::Subject;
use crate::engine::link::Mode;
use crate::model::Ending;

/// From this width on, the Explore view has three columns and the other views two.
const WIDE: u16 = 120;
const TALL: u16 = 36;
/// From this width on, the screenshot has a place beside the text.
const VAST: u16 = 200;
/// With less room than this, only the focused pane shows.
const LEAST_BODY: (u16, u16) = (60, 12);

pub struct Bands {
    pub header: Rect,
    pub body: Rect,
    pub coverage: Rect,
    pub status: Rect,
    pub keys: Rect,
}

pub fn bands(area: Rect) -> Bands {
    let coverage = match area.height {
        TALL.. => 4,
        12.. => 2,
        _ => 0,
    };
    let [header, body, coverage, status, keys] =
        Layout::vertical([Length(1), Fill(1), Length(coverage), Length(1), Length(1)]).areas(area);
    Bands { header, body, coverage, status, keys }
}

/// The panes to draw.
pub fn visible(model: &Model, nav: &mut Nav, body: Rect) -> Vec<(Pane, Rect)> {
    let tiles = tiles(model, nav, body);
    if tiles.iter().all(|tile| tile.0 != nav.focus()) {
        nav.set_focus(nav.view.main_pane());
    }
    let cramped = body.width < LEAST_BODY.0 || body.height < LEAST_BODY.1;
    if nav.zoomed || cramped { vec![(nav.focus(), body)] } else { tiles }
}

/// The view's panes when none is zoomed, in the order of the Tab key.
pub fn tiles(model: &Model, nav: &Nav, body: Rect) -> Vec<(Pane, Rect)> {
    let tiles = if nav.view.has_device() {
        let [device, rest] = Layout::horizontal([Length(device_width(nav, body)), Fill(1)]).areas(body);
        let others = match nav.view {
            View::Timeline => around_timeline(rest, body.width >= WIDE),
            _ if nav.inspecting && body.width < WIDE => stacked(rest, [(Pane::Pages, 2), (Pane::Detail, 3)]),
            _ => around_graph(model, rest, body.width >= WIDE),
        };
        [(nav.device_pane(), device)].into_iter().chain(others).collect()
    } else {
        list_and_detail(model, nav.view, body)
    };
    tiles.into_iter().filter(|(pane, area)| area.height > 0 || *pane == nav.view.main_pane()).collect()
}

/// One pane above another, by their shares.
fn stacked<const N: usize>(area: Rect, panes: [(Pane, u16); N]) -> Vec<(Pane, Rect)> {
    let areas: [Rect; N] = Layout::vertical(panes.map(|(_, share)| Fill(share))).areas(area);
    panes.into_iter().map(|(pane, _)| pane).zip(areas).collect()
}

fn list_and_detail(model: &Model, view: View, body: Rect) -> Vec<(Pane, Rect)> {
    if model.rows(view.main_pane()).len() == 0 {
        return vec![(view.main_pane(), body)];
    }
    if view == View::Cases {
        return around_cases(body);
    }
    let chart = if view == View::Plans && body.height >= 28 { body.height / 3 } else { 0 };
    let [chart, body] = Layout::vertical([Length(chart), Fill(1)]).areas(body);
    let rows = model.rows(view.main_pane()).len().clamp(2, usize::from(body.height / 4).max(2)) as u16;
    let [list, detail] = match body.width {
        WIDE.. => Layout::horizontal([Fill(2), Fill(3)]).areas(body),
        _ => Layout::vertical([Length(rows + 2), Fill(1)]).areas(body),
    };
    vec![(view.main_pane(), list), (Pane::Detail, detail), (Pane::Coverage, chart)]
}

fn around_cases(body: Rect) -> Vec<(Pane, Rect)> {
    let (beside, above) = (Layout::horizontal([Fill(1), Fill(1)]), Layout::vertical([Fill(2), Fill(3)]));
    let (outer, inner) = if body.width >= WIDE {
        (beside, Layout::vertical([Fill(1), Fill(1)]))
    } else {
        (above, Layout::horizontal([Fill(5), Fill(3)]))
    };
    let [lists, detail] = outer.areas(body);
    let [cases, graph] = inner.areas(lists);
    vec![(Pane::Cases, cases), (Pane::Detail, detail), (Pane::Pages, graph)]
}

fn around_graph(model: &Model, area: Rect, wide: bool) -> Vec<(Pane, Rect)> {
    let [pages, queue, detail, reasoning] = if wide {
        let [middle, right] = Layout::horizontal([Fill(6), Fill(5)]).areas(area);
        let [pages, detail] = Layout::vertical([Fill(5), Fill(4)]).areas(middle);
        let [queue, reasoning] = Layout::vertical([Fill(5), Fill(4)]).areas(right);
        [pages, queue, detail, reasoning]
    } else {
        let heights = match area.height {
            28.. => [Fill(5), Fill(4), Fill(2)],
            _ if needs_detail(model) => [Fill(7), Fill(9), Fill(3)],
            _ => [Fill(12), Length(0), Fill(7)],
        };
        let [top, detail, reasoning] = Layout::vertical(heights).areas(area);
        let [pages, queue] = Layout::horizontal([Fill(1), Fill(1)]).areas(top);
        [pages, queue, detail, reasoning]
    };
    vec![(Pane::Pages, pages), (Pane::Queue, queue), (Pane::Detail, detail), (Pane::Reasoning, reasoning)]
}

fn around_timeline(area: Rect, wide: bool) -> Vec<(Pane, Rect)> {
    let [middle, right] = Layout::horizontal([Fill(3), if wide { Fill(2) } else { Length(0) }]).areas(area);
    let mut tiles = stacked(middle, [(Pane::Timeline, 3), (Pane::Detail, 2)]);
    tiles.extend(stacked(right, [(Pane::Pages, 3), (Pane::Reasoning, 2)]).into_iter().filter(|_| wide));
    tiles
}

fn device_width(nav: &Nav, body: Rect) -> u16 {
    match (body.width, nav.inspecting) {
        (VAST.., false) => body.width * 3 / 8,
        (VAST.., true) | (..WIDE, true) => body.width / 2,
        (_, true) => body.width * 2 / 5,
        _ => (body.width / 4).max(26),
    }
}

/// Whether the detail pane is worth its room on a small terminal.
fn needs_detail(model: &Model) -> bool {
    match (model.live(), model.activity()) {
        (None, _) => model.fault.is_some() || matches!(model.knowledge().ending, Some((Ending::Failed, _))),
        (Some(run), Subject::Fragment(_)) => run.mode == Mode::Step,
        (Some(run), Subject::Plan(_)) => run.mode != Mode::Run,
        (Some(_), subject) => matches!(subject, Subject::Idle | Subject::Case(_)),
    }
}

/// The body without the device pane, where there is room to keep that in sight.
pub fn beside_device(nav: &Nav, body: Rect) -> Rect {
    let [_, rest] = Layout::horizontal([Length(device_width(nav, body)), Fill(1)]).areas(body);
    if nav.view.has_device() && !nav.zoomed && rest.width >= 50 { rest } else { body }
}

/// A page or an MSE opens beside the device pane, which shows its screen.
pub fn popup(nav: &Nav, body: Rect) -> Rect {
    match nav.popup {
        Some(Subject::Page(_) | Subject::Mse(_) | Subject::Node(_)) => beside_device(nav, body),
        _ if nav.zoomed || body.width < WIDE => body,
        _ => body.centered(Length(WIDE - 8), Length(body.height.saturating_sub(2))),
    }
}
