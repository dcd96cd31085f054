//! The device's screen, or that of the chosen page or MSE, as text or as a screenshot.

use ratatui::layout::Rect;

use super::screenshot;
use crate::model::StateId;
use crate::tui::bindings::{Action, key_for};
use crate::tui::canvas::Canvas;
use crate::tui::nav::Pane;
use crate::tui::picture::Pictures;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

struct Shown {
    state: StateId,
    target: Option<usize>,
    name: &'static str,
    footer: Option<Line>,
}

pub fn draw(canvas: &mut Canvas, area: Rect, pictures: &mut Pictures) {
    let knowledge = &canvas.model.knowledge;
    let Some(shown) = shown(canvas) else {
        let framed = canvas.frame(Pane::Device, area, line("Device", Tone::Strong));
        return canvas.empty(framed, "The app's screen shows here once it has started.");
    };
    let state = &knowledge.states[shown.state];
    let title = line(shown.name, Tone::Strong)
        .put(format!(" · {}", knowledge.place_name(state.id)), Tone::Plain)
        .put_if(state.screen.overlay, " (dialog)", Tone::Faint);
    let framed = canvas.frame(Pane::Device, area, title);
    if let Some(footer) = shown.footer {
        canvas.footer(framed, footer);
    }
    if canvas.nav.screenshot {
        let Some(blob) = &state.picture else {
            let key = key_for(Action::Screenshot);
            return canvas.empty(framed, &format!("This state has no screenshot. {key} shows it as text."));
        };
        let target = shown.target.and_then(|index| state.screen.widgets.get(index)).map(|widget| widget.bounds);
        let covered = canvas.nav.popup.is_some();
        screenshot::draw(canvas, framed, screenshot::Wanted { blob, target, covered }, pictures);
        return;
    }
    let marks = shown.target.map(|target| (target, Mark::Target)).into_iter().collect();
    let wireframe = wireframe::render(&state.screen, &marks, framed.width().min(72));
    if wireframe.lines.is_empty() {
        return canvas.empty(framed, "This screen has nothing to read or to tap.");
    }
    if canvas.nav.active() != Pane::Device {
        canvas.nav.cursor(Pane::Device).top =
            wireframe.marked_line.map_or(0, |at| (at + 2).saturating_sub(framed.height()));
    }
    canvas.text(Pane::Device, framed, None, 0, wireframe.lines);
}

fn shown(canvas: &Canvas) -> Option<Shown> {
    let (model, nav) = (canvas.model, &canvas.nav);
    let knowledge = &model.knowledge;
    let back = if model.live().is_some() { format!(" · {}: live", key_for(Action::Back)) } else { String::new() };
    let of_page = |page| {
        let states = &knowledge.graph[page].states;
        let footer = line(format!("state {} of {}{back}", nav.state_index + 1, states.len()), Tone::Faint);
        Some(Shown { state: *states.get(nav.state_index)?, target: None, name: "Page", footer: Some(footer) })
    };
    let opened = nav.popup.filter(|it| matches!(it, Subject::Page(_) | Subject::Mse(_)));
    let followed = model.followed(Pane::Pages).filter(|_| model.run.is_none());
    let chosen = match opened.or(nav.picked).or(followed) {
        Some(Subject::Page(page)) => of_page(page),
        Some(Subject::Mse(mse)) => {
            let (at, footer) = (knowledge.mses[mse].at, Some(line(format!("as first seen{back}"), Tone::Faint)));
            Some(Shown { state: at.state, target: Some(at.widget), name: "MSE", footer })
        }
        _ => None,
    };
    chosen.or_else(|| {
        let (state, intent) = (knowledge.current()?, model.live().and_then(|run| run.intent.as_ref()));
        let next = intent.map(|it| line(format!("▸ {}", it.describe(Some(knowledge.screen(state)))), Tone::Attention));
        Some(Shown { state, target: intent.and_then(|intent| intent.widget), name: "Device", footer: next })
    })
}
