//! The keys that can act now. Help and quit always stay.

use ratatui::layout::Rect;

use crate::engine::link::Mode;
use crate::tui::bindings::{Action, Context, Steer, Time, Vet};
use crate::tui::canvas::{Canvas, Hit};
use crate::tui::keymap::Bound;
use crate::tui::model::Model;
use crate::tui::nav::{Nav, View};
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub struct Offer {
    /// What a click on it does.
    pub action: Option<Action>,
    pub key: String,
    pub label: &'static str,
}

/// The most pressing first.
pub fn offers(model: &Model, nav: &Nav, usable: impl Fn(Action) -> bool) -> Vec<Offer> {
    let context = nav.context(model);
    let offer = |bound: &Bound| {
        let action = bound.binding.action;
        let key = bound.keys.iter().find(|key| model.keys.action(key, context) == Some(action))?.clone();
        // The keys of a device in hand stay while it is busy, or the bar would flicker.
        let offered = [context, Context::Anywhere].contains(&bound.context)
            && (bound.context == Context::Manual || usable(action));
        let label = label(model, nav, action).unwrap_or(bound.binding.label);
        (offered && !label.is_empty()).then(|| (urgency(model, nav, bound), Offer { action: Some(action), key, label }))
    };
    let mut offers: Vec<(u8, Offer)> = model.keys.all().iter().filter_map(offer).collect();
    offers.sort_by_key(|(urgency, _)| *urgency);
    offers.into_iter().map(|(_, offer)| offer).collect()
}

/// Where it differs from the table's. An empty one leaves the key out.
fn label(model: &Model, nav: &Nav, action: Action) -> Option<&'static str> {
    let (run, playing) = (model.running(), model.playback.is_playing());
    let paused = run.is_some_and(|run| run.mode == Mode::Step);
    Some(match action {
        Action::Steer(Steer::Pause) if run.is_none() => "",
        Action::Steer(Steer::Pause) if paused => "resume",
        Action::Steer(Steer::TakeOver) if model.is_manual() => "hand back",
        Action::Steer(Steer::Faster | Steer::Slower) if !playing && (paused || model.waiting().is_some()) => "",
        Action::Time(Time::Play) if playing => "stop",
        Action::Time(_) if run.is_some() && nav.view != View::Timeline && !model.is_past() => "",
        Action::Time(Time::Earlier(_) | Time::Later(_)) if nav.view != View::Timeline && !model.is_past() => "",
        Action::Screenshot if nav.screenshot => "text",
        Action::Zoom if nav.zoomed => "restore",
        _ => return None,
    })
}

fn urgency(model: &Model, nav: &Nav, bound: &Bound) -> u8 {
    let has_chosen = !nav.view.has_device() || nav.picked.is_some() || bound.context != Context::Page;
    let in_time = nav.view == View::Timeline || model.is_past();
    match bound.binding.action {
        Action::Steer(Steer::Approve | Steer::Skip | Steer::EditPlan | Steer::Finish) => 0,
        Action::Steer(Steer::TakeOver) if model.is_manual() => 0,
        Action::Steer(Steer::Faster | Steer::Slower) if model.playback.is_playing() => 1,
        Action::Time(_) if in_time => 1,
        Action::Back if nav.popup.is_some() => 1,
        _ if bound.context != Context::Anywhere && has_chosen => 2,
        Action::Vet(Vet::Undo) | Action::Filter => 3,
        Action::Find if nav.view == View::Timeline => 3,
        Action::Vet(Vet::Compose) if nav.view == View::Plans => 3,
        Action::Steer(_) if bound.context == Context::Anywhere => 4,
        Action::Open | Action::Back | Action::Find | Action::NextPane => 5,
        _ => 6,
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, offers: Vec<Offer>) {
    let item = |Offer { action, key, label }| {
        (action, line(format!(" {key}"), Tone::Accent).put(format!(" {label} "), Tone::Plain))
    };
    let narrow = area.width < 100;
    let stays =
        |action| matches!(action, Some(Action::Help | Action::Quit)) || (action == Some(Action::Palette) && !narrow);
    let (fixed, others): (Vec<_>, Vec<_>) = offers.into_iter().map(item).partition(|(action, _)| stays(*action));
    let mut used: usize = fixed.iter().map(|(_, text)| text.width()).sum();
    let fitting = others.into_iter().take_while(|(_, text)| {
        used += text.width();
        used <= area.width.into()
    });
    let mut column = 0;
    for (action, text) in fitting.chain(fixed) {
        let place = canvas.write(area, column, 0, text);
        canvas.hits.extend(action.map(|action| (place, Hit::Action(action))));
        column += usize::from(place.width);
    }
}
