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
    if nav.view != View::Explore {
        let rows = model.rows(nav.view.main_pane()).len().clamp(2, usize::from(body.height / 3).max(2)) as u16;
        let [list, detail] = match (body.width, nav.view) {
            (WIDE.., _) => Layout::horizontal([Fill(2), Fill(3)]).areas(body),
            (_, View::Dependencies) => Layout::vertical([Fill(2), Fill(3)]).areas(body),
            _ => Layout::vertical([Length(rows + 2), Fill(1)]).areas(body),
        };
        return vec![(nav.view.main_pane(), list), (Pane::Detail, detail)];
    }
    let [device, rest] = Layout::horizontal([Length(device_width(body)), Fill(1)]).areas(body);
    let [pages, queue, detail, reasoning] = if body.width >= WIDE {
        let [middle, right] = Layout::horizontal([Fill(6), Fill(5)]).areas(rest);
        let [pages, detail] = Layout::vertical([Fill(5), Fill(4)]).areas(middle);
        let [queue, reasoning] = Layout::vertical([Fill(5), Fill(4)]).areas(right);
        [pages, queue, detail, reasoning]
    } else {
        let heights = match body.height {
            28.. => [Fill(5), Fill(4), Fill(2)],
            _ if needs_detail(model) => [Fill(5), Fill(11), Fill(3)],
            _ => [Fill(12), Length(0), Fill(7)],
        };
        let [top, detail, reasoning] = Layout::vertical(heights).areas(rest);
        let [pages, queue] = Layout::horizontal([Fill(1), Fill(1)]).areas(top);
        [pages, queue, detail, reasoning]
    };
    let mut tiles = vec![(Pane::Device, device), (Pane::Pages, pages), (Pane::Queue, queue)];
    tiles.extend((detail.height > 0).then_some((Pane::Detail, detail)));
    tiles.push((Pane::Reasoning, reasoning));
    tiles
}

fn device_width(body: Rect) -> u16 {
    (body.width / 4).clamp(26, 50)
}

/// Whether the detail pane is worth its room on a small terminal.
fn needs_detail(model: &Model) -> bool {
    match (model.live(), model.activity()) {
        (None, _) => model.fault.is_some() || matches!(model.knowledge.ending, Some((Ending::Failed, _))),
        (Some(run), Subject::Fragment(_)) => run.mode == Mode::Step,
        (Some(run), Subject::Plan(_)) => run.mode != Mode::Run,
        (Some(_), subject) => subject == Subject::StillHeld,
    }
}

/// A page or an MSE opens beside the device pane, which shows its screen.
pub fn popup(nav: &Nav, body: Rect) -> Rect {
    match nav.popup {
        _ if nav.zoomed || body.width < LEAST_BODY.0 => body,
        Some(Subject::Page(_) | Subject::Mse(_)) => {
            Layout::horizontal([Length(device_width(body)), Fill(1)]).areas::<2>(body)[1]
        }
        _ if body.width < WIDE => body,
        _ => body.centered(Length(WIDE - 8), Length(body.height.saturating_sub(2))),
    }
}
