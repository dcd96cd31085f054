//! Lays out sliders, dropdowns, pagers and lists that scroll sideways.

use super::color::{self, ACCENT, DISABLED_FILL, INK, MUTED, RAISED, WHITE};
use super::dragging::{Drag, TRACK_PADDING};
use super::font::Font;
use super::rows::{Rows, interactive, targets};
use super::view::{Drawing, FRAME, LINEAR, RECYCLER, SPINNER, TEXT};
use super::{MARGIN, Rect, Touch, View};
use crate::demo::app::Style;
use crate::demo::runtime::{Press, Scope, Shown, Target};

const SEEK_BAR: &str = "android.widget.SeekBar";
const PAGER: &str = "androidx.viewpager.widget.ViewPager";
const CARD_WIDTH: i32 = 250;

impl Rows<'_> {
    fn caption(&self, id: &str, text: &str, row: Rect) -> View {
        View::label(id, text, Font::BODY, INK, (row.left + MARGIN, row.top + 16), row.right - MARGIN)
    }

    pub(super) fn slider(&self, target: &Target, scope: &Scope) -> View {
        let (item, row, value) = (&target.item, self.next(150), scope.text_of(&target.item));
        let [low, high] = item.range;
        let bounds = Rect { top: row.bottom - 84, bottom: row.bottom - 8, ..row };
        let slider = |class, id: &str, bounds: Rect| {
            let track = bounds.inset(TRACK_PADDING, 0);
            let along = track.width() * (value.parse().unwrap_or(low) - low) / (high - low);
            let (drag, disabled) = (Some(Drag::Track(target.clone())), !scope.is_enabled(item));
            let progress = Some(value.clone());
            View {
                drag,
                disabled,
                progress,
                drawing: Drawing::Track(track.left + along),
                ..View::new(class, id, bounds)
            }
        };
        let label = scope.label(item);
        let parts = match item.style {
            // A `SeekBarPreference`, whose row takes taps and does nothing with them.
            Style::Plain => {
                let (title, right) = (self.caption("android:id/title", &label, row), row.right - 150);
                let readout = View::new(TEXT, "seekbar_value", Rect { left: right, ..bounds });
                let readout = readout.with_centered_text(&format!("{value}{}", item.unit), Font::SMALL, MUTED);
                let parts = [title, slider(SEEK_BAR, "seekbar", Rect { right, ..bounds }), readout];
                return View::new(LINEAR, "", row).on_tap(Touch::Absorb).with_children(parts);
            }
            // Its thumb is a child, which tells the value.
            Style::Material => {
                let bar = slider(SEEK_BAR, &item.id, bounds);
                let x = if let Drawing::Track(x) = bar.drawing { x } else { bounds.left };
                let thumb = View::new(SEEK_BAR, "", Rect { left: x - 32, right: x + 32, ..bounds });
                View {
                    progress: None,
                    ..bar.with_children([View {
                        description: format!("Value, {value}"),
                        progress: Some(value.clone()),
                        ..thumb
                    }])
                }
            }
            Style::Stars => slider("android.widget.RatingBar", &item.id, Rect { right: row.left + 480, ..bounds }),
            _ => slider(SEEK_BAR, &item.id, bounds),
        };
        View::new(LINEAR, "", row).with_children([self.caption("", &label, row), parts])
    }

    pub(super) fn dropdown(&self, target: &Target, scope: &Scope) -> View {
        let (item, row) = (&target.item, self.next(170));
        let (label, value) = (scope.label(item), scope.text_of(item));
        let bounds = Rect { top: row.top + 66, ..row }.inset(MARGIN, 6);
        let spinner = View::new(SPINNER, &item.id, bounds).with_background(RAISED, 12);
        // An exposed menu is a text field that reports itself as a spinner.
        if item.style == Style::Material {
            let field = View { hint: label, ..spinner.with_centered_text(&value, Font::BODY, INK) };
            return View::new(LINEAR, "", row).with_children([interactive(field, target, scope)]);
        }
        let shown =
            View::label("android:id/text1", &value, Font::BODY, INK, (bounds.left + 24, bounds.top + 24), bounds.right);
        let spinner = View { says_it_scrolls: true, ..spinner.with_children([shown]) };
        View::new(LINEAR, "", row).with_children([self.caption("", &label, row), interactive(spinner, target, scope)])
    }

    /// A `ViewPager2` that fills most of the page, or as `bare`, a low `ViewPager`.
    pub(super) fn pager(&self, target: &Target, shown: &[Shown]) -> View {
        let item = &target.item;
        let bounds = self.next(if item.style == Style::Bare { 360 } else { 960 });
        let slide = View::new(FRAME, "", bounds).with_background(RAISED, 0).with_children(self.inside(bounds, shown));
        let now = self.frame.slide(self.world, item);
        let to = |index: Option<usize>| {
            let index = index.filter(|index| item.style == Style::Endless || *index < item.items.len())?;
            Some(match &item.var {
                Some(_) => Press::Pick(target.clone(), item.items.get(index)?.label.source().to_owned()),
                None => Press::Shift(item.id.clone(), index as i32),
            })
        };
        let drag =
            Some(Drag::Slides([to(now.checked_sub(1)), to(Some(now + 1))])).filter(|_| item.style != Style::Locked);
        let slide = if item.style == Style::Bare { slide } else { slide.wrapped_in(&[(RECYCLER, "")]) };
        View { drag, says_it_scrolls: true, ..View::new(PAGER, &item.id, bounds).with_children([slide]) }
    }

    pub(super) fn strip(&self, target: &Target, shown: &[Shown]) -> View {
        let bounds = self.next(240);
        let range = (2 * MARGIN + CARD_WIDTH * shown.len() as i32 - bounds.width()).max(0);
        let offset = self.frame.shifts.get(&target.item.id).copied().unwrap_or(0).clamp(0, range);
        let cards =
            targets(shown).zip((bounds.left + MARGIN - offset..).step_by(CARD_WIDTH as usize)).map(|(card, left)| {
                let scope = self.frame.scope(self.world, &card.entry);
                let (label, area) =
                    (scope.label(&card.item), Rect { left, right: left + CARD_WIDTH, ..bounds }.inset(8, 12));
                let fill = if scope.is_enabled(&card.item) { color::picture(&label) } else { DISABLED_FILL };
                let name = View::new(TEXT, "card_title", area).with_centered_text(&label, Font::STRONG, WHITE);
                interactive(
                    View::new(FRAME, "card", area).with_background(fill, 16).with_children([name]),
                    card,
                    &scope,
                )
            });
        let drag = Some(Drag::Strip(target.item.id.clone(), offset, range));
        View { drag, says_it_scrolls: range > 0, ..View::new(RECYCLER, &target.item.id, bounds).with_children(cards) }
    }
}

/// The list that drops from a spinner. Nothing in it marks the chosen row.
pub fn dropdown_list(target: &Target) -> View {
    let top = 300;
    let bounds = Rect::new(MARGIN, top, 480, top + 96 * target.item.options.len() as i32);
    let rows = target.item.options.iter().zip((top..).step_by(96)).map(|(option, top)| {
        let row = View::new(TEXT, "android:id/text1", Rect { top, bottom: top + 96, ..bounds });
        let tap = Touch::App(Press::Pick(target.clone(), option.clone()));
        View { hides_click: true, ..row.with_centered_text(option, Font::BODY, ACCENT).on_tap(tap) }
    });
    let list = View::new("android.widget.ListView", "", bounds).with_background(RAISED, 12).with_children(rows);
    list.wrapped_in(&[(FRAME, ""), (FRAME, "")])
}
