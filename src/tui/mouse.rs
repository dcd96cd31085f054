//! What clicks, drags and the wheel do.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::app::App;
use super::bindings::{Action, Motion};
use super::canvas::Hit;
use super::nav::Pane;
use super::panes::curve;
use super::subject::Subject;
use crate::screen::{Point, Verb};

/// Lines of text, or columns, for one notch of the wheel.
const WHEEL_LINES: usize = 3;

impl App {
    /// Whether it calls for a new frame.
    pub(super) fn point(&mut self, mouse: MouseEvent) -> bool {
        let at = Position::new(mouse.column, mouse.row);
        let Some((area, hit)) = self.hits.iter().rfind(|(area, _)| area.contains(at)).copied() else { return false };
        match (mouse.kind, hit) {
            (kind, _) if self.dialog.is_some() => return self.point_in_dialog(kind, hit),
            (MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left), Hit::Curve) => {
                let step = curve::step_at(self.model.knowledge(), (at.x - area.x).into(), area.width.into());
                self.go_to_moment(step);
            }
            (MouseEventKind::Down(button), _) => self.click(button, hit, area, at),
            (MouseEventKind::ScrollUp, _) => self.wheel(hit, Motion::Up),
            (MouseEventKind::ScrollDown, _) => self.wheel(hit, Motion::Down),
            (MouseEventKind::ScrollLeft, _) if hit.pane() == Some(Pane::Pages) => self.pan(-(WHEEL_LINES as isize)),
            (MouseEventKind::ScrollRight, _) if hit.pane() == Some(Pane::Pages) => self.pan(WHEEL_LINES as isize),
            _ => return false,
        }
        true
    }

    fn click(&mut self, button: MouseButton, hit: Hit, area: Rect, at: Position) {
        self.notice = None;
        let verb = if button == MouseButton::Right { Verb::LongPress } else { Verb::Tap };
        let again = hit.pane() == Some(self.nav.focus());
        match hit {
            Hit::Action(action) => return self.act(action),
            Hit::Pane(Pane::Popup) => return,
            _ if self.nav.popup.is_some() => return self.nav.popup = None,
            _ => hit.pane().into_iter().for_each(|pane| self.nav.set_focus(pane)),
        }
        match hit {
            Hit::Widget(state, _) | Hit::Picture(state, _) if self.model.knowledge().current() != Some(state) => {}
            Hit::Widget(_, widget) => self.touch_widget(widget, verb),
            Hit::Picture(_, (width, height)) => {
                // The middle of the cell.
                let scale = |cell: u16, cells: u16, pixels: u32| {
                    ((f64::from(cell) + 0.5) / f64::from(cells) * f64::from(pixels)) as i32
                };
                let (x, y) = (scale(at.x - area.x, area.width, width), scale(at.y - area.y, area.height, height));
                self.touch_point(Point { x, y }, verb);
            }
            Hit::Row(Pane::Timeline, Subject::Step(step)) if self.model.step() != Some(step) => {
                self.go_to_moment(Some(step))
            }
            Hit::Row(Pane::Timeline, _) => self.act(Action::Open),
            Hit::Row(pane, row) if button == MouseButton::Right && pane == Pane::Pages => {
                self.nav.choose(pane, Some(row));
                self.act(Action::Fold);
            }
            Hit::Row(pane, row) if again && self.nav.chosen(pane) == Some(row) => self.act(Action::Open),
            Hit::Row(pane, row) => self.nav.choose(pane, Some(row)),
            _ => {}
        }
    }

    fn wheel(&mut self, hit: Hit, motion: Motion) {
        let verb = if motion == Motion::Up { Verb::ScrollUp } else { Verb::ScrollDown };
        match hit.pane() {
            Some(Pane::Device) if self.model.is_manual() && self.nav.screen_subject(&self.model).is_none() => {
                // A flick of the wheel is many notches, and all but the first find the device busy.
                self.check(Action::Touch(verb)).into_iter().for_each(|()| self.act(Action::Touch(verb)));
            }
            Some(pane) => (0..if pane.is_text() { WHEEL_LINES } else { 1 }).for_each(|_| self.move_in(pane, motion)),
            None => {}
        }
    }
}
