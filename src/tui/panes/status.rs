//! One line on what the run is doing or waiting for, or on what a key did.

use ratatui::layout::Rect;

use crate::engine::link::{Mode, Waiting};
use crate::model::CaseVerdict;
use crate::tui::app::Notice;
use crate::tui::bindings::{Action, Steer};
use crate::tui::canvas::Canvas;
use crate::tui::model::Model;
use crate::tui::nav::View;
use crate::tui::run_state::RunState;
use crate::tui::sheets::{session, steps};
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect, notice: Option<&Notice>) {
    let model = canvas.model;
    let (word, tone) = chip(model);
    let chip = canvas.write(area, 0, 0, line(format!(" {word} "), tone));
    canvas.reverse(chip);
    let message = match (notice, model.live()) {
        (Some(notice), _) => line(&notice.text, if notice.warns { Tone::Attention } else { Tone::Good }),
        _ if model.fault.is_some() || !model.is_under_way() => session::verdict(model),
        (_, Some(run)) => doing(model, run, canvas.nav.view),
        _ => moment(model),
    };
    let room = usize::from(area.width.saturating_sub(chip.width + 2));
    let spent = spent(model);
    let urgent = notice.is_some() || !model.is_under_way() || model.waiting() == Some(&Waiting::Idle);
    let text = if urgent && message.width() + spent.width() >= room { message } else { message.spread(spent, room) };
    canvas.write(area, usize::from(chip.width) + 1, 0, text);
}

fn chip(model: &Model) -> (&'static str, Tone) {
    match &model.run {
        _ if model.playback.is_playing() => ("PLAYING", Tone::Good),
        _ if model.is_past() => ("PAST", Tone::Attention),
        None if model.is_under_way() => ("FOLLOWING", Tone::Good),
        None => ("RECORDED", Tone::Plain),
        Some(run) if run.ended => ("ENDED", Tone::Plain),
        Some(run) if run.recording.is_some() => ("RECORDING", Tone::Bad),
        Some(run) if run.manual => ("MANUAL", Tone::Attention),
        Some(run) => match run.mode {
            Mode::Step => ("STEP", Tone::Attention),
            Mode::Approve => ("APPROVE", Tone::Accent),
            Mode::Run => ("RUN", Tone::Good),
        },
    }
}

fn moment(model: &Model) -> Line {
    let knowledge = model.knowledge();
    let Some(step) = knowledge.steps.last() else { return Line::default() };
    let asks = model.running().is_some_and(|run| matches!(run.waiting, Some(Waiting::Plan(_))));
    line(format!("Step {} of {}: ", step.id.0, knowledge.steps.all().len()), Tone::Strong)
        .put_if(asks, "(the run waits for you) ", Tone::Attention)
        .then(&steps::sentence(knowledge, step))
}

fn doing(model: &Model, run: &RunState, view: View) -> Line {
    let knowledge = model.knowledge();
    if let Some(page) = run.destination {
        return line(format!("Driving to {}…", knowledge.pages[page].title), Tone::Plain);
    }
    match (&run.waiting, &run.intent, knowledge.last_step()) {
        (Some(Waiting::Manual), ..) if !run.answered && run.recording.is_some() => {
            line("Do the case's steps.", Tone::Attention)
                .put(format!(" {} ends the recording.", model.key(Action::Steer(Steer::TakeOver))), Tone::Plain)
        }
        (Some(Waiting::Manual), ..) if !run.answered => {
            line("You have the device.", Tone::Attention).put(" Choose a widget, or click one.", Tone::Plain)
        }
        (Some(_), ..) if run.manual || run.waiting == Some(Waiting::Manual) => {
            line("Waiting for the device…", Tone::Plain)
        }
        (Some(Waiting::Plan(plan)), ..) => {
            let hidden = !matches!(view, View::Explore | View::Plans);
            line(capitalized(&format!("{plan} is waiting for you")), Tone::Attention).put_if(
                hidden,
                format!(" in Explore ({})", model.key(Action::Show(View::Explore))),
                Tone::Plain,
            )
        }
        (Some(Waiting::Idle), ..) => {
            let (findings, finish) = (model.key(Action::Show(View::Findings)), model.key(Action::Steer(Steer::Finish)));
            match model.still_held().next() {
                _ if view == View::Cases && !knowledge.case_runs.is_empty() => {
                    let passed = knowledge.case_runs.values().filter(|run| run.verdict == CaseVerdict::Passed).count();
                    line(format!("{passed} of {} passed.", count(knowledge.case_runs.len(), "case")), Tone::Strong)
                        .put(format!(" The device is still at hand; {finish} finishes."), Tone::Plain)
                }
                Some(_) => line("Only held actions are left.", Tone::Attention)
                    .put(format!(" Allow some in Findings ({findings}) or finish ({finish})."), Tone::Plain),
                None => line("Nothing is left to try.", Tone::Good)
                    .put(format!(" The device is still at hand; {finish} finishes."), Tone::Plain),
            }
        }
        (Some(Waiting::Step(next)), ..) => line("Paused. ", Tone::Attention).put(format!("Next: {next}"), Tone::Plain),
        (_, Some(intent), _) => {
            line(capitalized(&intent.describe(knowledge.current().map(|state| knowledge.screen(state)))), Tone::Plain)
        }
        (_, None, Some(step)) => line(capitalized(&knowledge.describe(step)), Tone::Plain),
        (_, None, None) => line("Starting the app…", Tone::Plain),
    }
}

fn spent(model: &Model) -> Line {
    let knowledge = model.knowledge();
    let pace = match model.live() {
        _ if model.playback.is_playing() => format!("{}/s ", model.playback.speed()),
        Some(run) if !run.manual => run.pace.map_or("full speed ".into(), |pace| format!("{pace}/s ")),
        _ => String::new(),
    };
    let events = knowledge.settings.as_ref().map(|settings| match settings.events {
        // No budget counts the events of cases.
        Some(budget) if knowledge.case_events == 0 => format!("{}/{budget} events", knowledge.events),
        _ => count(knowledge.events, "event"),
    });
    Line::default()
        .put_if(
            !model.pending.is_empty(),
            format!("{} to record · ", count(model.pending.len(), "edit")),
            Tone::Attention,
        )
        .put(&pace, Tone::Faint)
        .put_if(!pace.is_empty() && events.is_some(), "· ", Tone::Faint)
        .put(events.unwrap_or_default(), Tone::Plain)
}
