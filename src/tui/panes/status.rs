//! One line on what the run is doing or waiting for, or on why a key did nothing.

use ratatui::layout::Rect;

use crate::engine::link::{Mode, Waiting};
use crate::tui::bindings::{Action, key_for};
use crate::tui::canvas::Canvas;
use crate::tui::model::Model;
use crate::tui::nav::View;
use crate::tui::run_state::RunState;
use crate::tui::sheets::session;
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect, notice: Option<&str>) {
    let model = canvas.model;
    let (word, tone) = match model.run.as_ref().map(|run| (run.ended, run.mode)) {
        None => (" RECORDED ", Tone::Plain),
        Some((true, _)) => (" ENDED ", Tone::Plain),
        Some((_, Mode::Step)) => (" STEP ", Tone::Attention),
        Some((_, Mode::Approve)) => (" APPROVE ", Tone::Accent),
        Some((_, Mode::Run)) => (" RUN ", Tone::Good),
    };
    let chip = canvas.write(area, 0, 0, line(word, tone));
    canvas.reverse(chip);
    let message = match (notice, model.live()) {
        (Some(notice), _) => line(notice, Tone::Attention),
        (_, Some(run)) if model.fault.is_none() => doing(model, run),
        _ => session::verdict(model),
    };
    let room = usize::from(area.width).saturating_sub(word.len() + 2);
    let spent = spent(model);
    let urgent = notice.is_some() || model.live().is_none() || model.waiting() == Some(&Waiting::Idle);
    let text = if urgent && message.width() + spent.width() >= room { message } else { message.spread(spent, room) };
    canvas.write(area, word.len() + 1, 0, text);
}

fn doing(model: &Model, run: &RunState) -> Line {
    let knowledge = &model.knowledge;
    match (&run.waiting, &run.intent, knowledge.steps.last()) {
        (Some(Waiting::Plan(plan)), ..) => line(capitalized(&format!("{plan} is waiting for you")), Tone::Attention),
        (Some(Waiting::Idle | Waiting::Manual), ..) => {
            let (findings, finish) = (key_for(Action::Show(View::Findings)), key_for(Action::Finish));
            line("Only held actions are left.", Tone::Attention)
                .put(format!(" Allow some in Findings ({findings}) or finish ({finish})."), Tone::Plain)
        }
        (Some(Waiting::Step(next)), ..) => line("Paused. ", Tone::Attention).put(format!("Next: {next}"), Tone::Plain),
        (None, Some(intent), _) => {
            line(capitalized(&intent.describe(knowledge.current().map(|state| knowledge.screen(state)))), Tone::Plain)
        }
        (None, None, Some(step)) => line(capitalized(&knowledge.describe(step)), Tone::Plain),
        (None, None, None) => line("Starting the app…", Tone::Plain),
    }
}

fn spent(model: &Model) -> Line {
    let Some(settings) = &model.knowledge.settings else { return Line::default() };
    let events = model.knowledge.events;
    let events = settings.events.map_or_else(|| count(events, "event"), |budget| format!("{events}/{budget} events"));
    let pace = model.live().map(|run| run.pace.map_or("full speed · ".into(), |pace| format!("{pace}/s · ")));
    line(pace.unwrap_or_default(), Tone::Faint).put(events, Tone::Plain)
}
