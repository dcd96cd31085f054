//! The MSE priority queue.

use ratatui::layout::Rect;

use crate::model::{Mse, Ranked, Scope, Standing};
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::sheets::mse::{rank_reason, values};
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, queue) = (model.knowledge(), &model.digest.queue);
    let unjudged = !queue.is_empty() && queue.iter().all(|ranked| ranked.scope.is_none());
    let steered = queue.iter().any(|ranked| ranked.standing.is_some());
    let heading = title("MSE queue", queue.len()).put_if(unjudged, " · unjudged", Tone::Faint);
    let framed = canvas.frame(Pane::Queue, area, heading);
    let rank_of = |subject| queue.iter().find(|ranked| Subject::Mse(ranked.mse) == subject);
    let promise = "Switches, fields and buttons that change what the app remembers are ranked here.";
    canvas.list(Pane::Queue, framed, promise, |subject, width| {
        let Subject::Mse(id) = subject else { return Vec::new() };
        let (mse, ranked) = (&knowledge.mses[id], rank_of(subject));
        let start = match (ranked.and_then(|it| it.standing), ranked) {
            (Some(Standing::Pinned), _) => line("★ pin", Tone::Attention),
            (Some(Standing::Demoted), _) => line("↓ last", Tone::Faint),
            (Some(Standing::Banned), _) => line("⊘ ban", Tone::Bad),
            (None, Some(ranked)) => scope(ranked.scope),
            (None, None) => line("none", Tone::Faint),
        };
        let start = if unjudged && !steered { Line::default() } else { start.fit(7) };
        let label = line(&mse.label, Tone::Plain);
        let page = line(&knowledge.pages[knowledge.mse_page(mse.id)].title, Tone::Faint);
        let room = width.saturating_sub(start.width() + 9);
        let middle = match room {
            ..24 => label,
            24..44 => label.fit(room * 3 / 5).space(1).then(&page),
            _ => {
                let values = values(mse).fold(Line::default(), |all, value| all.then(&value).space(1));
                label.fit(room * 2 / 5).space(1).then(&page.fit(room / 4)).space(1).then(&values)
            }
        };
        vec![start.then(&middle).spread(seen(mse, ranked), width)]
    });
    if let Some(subject) = canvas.nav.subject(model, Pane::Queue) {
        canvas.footer(
            framed,
            line(rank_of(subject).map_or("the reasoner dismissed it".into(), rank_reason), Tone::Faint),
        );
    }
}

fn scope(scope: Option<Scope>) -> Line {
    match scope {
        Some(Scope::InterPage) => line("inter", Tone::Cause),
        Some(Scope::Global) => line("global", Tone::Good),
        Some(Scope::IntraPage) => line("intra", Tone::Plain),
        None => line("?", Tone::Faint),
    }
}

fn seen(mse: &Mse, ranked: Option<&Ranked>) -> Line {
    let (total, demotions) = (mse.values.len(), ranked.map_or(0, |it| it.demotions));
    let tone = if mse.unseen() > 0 { Tone::Attention } else { Tone::Faint };
    Line::default()
        .put_if(demotions > 0, format!("↓{demotions} "), Tone::Bad)
        .put(format!("{}/{total}", total - mse.unseen()), tone)
}
