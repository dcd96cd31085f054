//! The device's screen, or that of the chosen page or MSE: as text, as a screenshot, or both where there is room.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{inspector, screenshot};
use crate::model::State;
use crate::screen::{Bounds, Verb};
use crate::tui::bindings::Action;
use crate::tui::brush::{Border, cells};
use crate::tui::canvas::{Canvas, Hit};
use crate::tui::nav::Pane;
use crate::tui::picture::Pictures;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

/// From this width on, the screenshot stands beside the text.
const BOTH: u16 = 72;

struct Shown<'a> {
    state: &'a State,
    target: Option<usize>,
    name: &'a str,
    footer: Option<Line>,
    /// The tester has the device, and this is its screen.
    in_hand: bool,
}

pub fn draw(canvas: &mut Canvas, mut area: Rect, pictures: &mut Pictures) {
    let pane = canvas.nav.device_pane();
    let Some(shown) = shown(canvas) else {
        let border = canvas.frame(pane, area, line("Device", Tone::Strong));
        return canvas.empty(border, "The app's screen shows here once it has started.");
    };
    let widget = shown.target.and_then(|index| shown.state.screen.widgets.get(index)).map(|widget| widget.bounds);
    let target = if pane == Pane::Inspector { inspector::chosen(canvas).map(|node| node.bounds) } else { widget };
    let both = area.width >= BOTH && shown.state.picture.is_some();
    if both {
        // A phone is about twice as tall as it is wide, and so is a cell.
        let picture;
        [picture, area] = Layout::horizontal([Length(area.height.min(area.width / 2)), Fill(1)]).areas(area);
        canvas.hits.push((picture, Hit::Pane(pane)));
        let border = canvas.border(picture, line("Screenshot", Tone::Strong), false);
        draw_picture(canvas, border, &shown, target, pictures);
    }
    if pane == Pane::Inspector {
        return inspector::draw(canvas, area);
    }
    let title = line(shown.name, Tone::Strong)
        .put(format!(" · {}", canvas.model.knowledge().place_name(shown.state.id)), Tone::Plain)
        .put_if(shown.state.screen.overlay, " (dialog)", Tone::Faint);
    let border = canvas.frame(Pane::Device, area, title);
    shown.footer.clone().into_iter().for_each(|footer| canvas.footer(border, footer));
    if canvas.nav.screenshot && !both {
        draw_picture(canvas, border, &shown, target, pictures);
    } else {
        draw_text(canvas, border, &shown);
    }
}

fn shown<'a>(canvas: &Canvas<'a>) -> Option<Shown<'a>> {
    let (model, nav) = (canvas.model, &canvas.nav);
    let knowledge = model.knowledge();
    let state = &knowledge.states[nav.state(model)?];
    let back = if model.live().is_some() { format!(" · {}: live", model.key(Action::Back)) } else { String::new() };
    let subject = nav.screen_subject(model);
    let in_hand = subject.is_none() && model.is_manual();
    let device = model.watched_serial().unwrap_or("Device");
    let (name, target, footer) = match (subject, model.intent()) {
        (Some(Subject::Page(page)), _) => {
            let states = knowledge.states_of(page);
            let at = states.iter().position(|it| *it == state.id).unwrap_or(0) + 1;
            ("Page", None, Some(line(format!("state {at} of {}{back}", states.len()), Tone::Faint)))
        }
        (Some(Subject::Mse(mse)), _) => {
            ("MSE", Some(knowledge.mses[mse].at.widget), Some(line(format!("as first seen{back}"), Tone::Faint)))
        }
        (_, Some(next)) => {
            (device, next.widget, Some(line(format!("▸ {}", next.describe(Some(&state.screen))), Tone::Attention)))
        }
        _ if in_hand => {
            let aimed = nav.aimed(model);
            (
                "Yours",
                aimed,
                aimed.map(|index| line("▸ ", Tone::Attention).put(&state.screen.widgets[index].label, Tone::Plain)),
            )
        }
        _ => (device, None, None),
    };
    Some(Shown { state, target, name, footer, in_hand })
}

fn draw_text(canvas: &mut Canvas, border: Border, shown: &Shown) {
    let (screen, height) = (&shown.state.screen, border.height());
    let marks = shown.target.map(|target| (target, Mark::Target)).into_iter().collect();
    let wireframe = wireframe::render(screen, &marks, border.width().min(72));
    if shown.state.page.is_none() {
        let [back, resume] = [Verb::Back, Verb::Resume].map(|verb| canvas.model.key(Action::Touch(verb)));
        let next = if shown.in_hand {
            format!("{back} presses Back, and {resume} returns to the app.")
        } else {
            "Nothing is kept of other apps' screens.".into()
        };
        return canvas.empty(border, &format!("In front is {}. {next}", screen.title));
    }
    if wireframe.lines.is_empty() {
        return canvas.empty(border, "This screen has nothing to read or to tap.");
    }
    let follows = canvas.nav.active() != Pane::Device;
    let top = &mut canvas.nav.cursor(Pane::Device).top;
    let least = wireframe.marked_line.map_or(0, |at| (at + 2).saturating_sub(height));
    if shown.in_hand {
        *top = (*top).min(wireframe.marked_line.unwrap_or(0).saturating_sub(2)).max(least);
    } else if follows {
        *top = least;
    }
    canvas.text(Pane::Device, border, None, 0, wireframe.lines);
    let top = canvas.nav.cursor(Pane::Device).top;
    for spot in wireframe.spots.iter().filter(|spot| shown.in_hand && spot.line >= top) {
        let place = cells(border.inner, spot.column, spot.line - top, spot.width);
        canvas.hits.push((place, Hit::Widget(shown.state.id, spot.widget)));
        if shown.target == Some(spot.widget) && canvas.is_active(Pane::Device) {
            canvas.highlight(place);
        }
    }
}

fn draw_picture(canvas: &mut Canvas, border: Border, shown: &Shown, target: Option<Bounds>, pictures: &mut Pictures) {
    let Some(blob) = &shown.state.picture else {
        let key = canvas.model.key(Action::Screenshot);
        return canvas.empty(border, &format!("This state has no screenshot. {key} shows it as text."));
    };
    let covered = canvas.nav.popup.is_some() || canvas.modal;
    let placement = screenshot::draw(canvas, border, screenshot::Wanted { blob, target, covered }, pictures);
    canvas
        .hits
        .extend(placement.filter(|_| shown.in_hand).map(|it| (it.area, Hit::Picture(shown.state.id, it.full_size))));
}
