//! The dependencies as sentences, confirmed ones first.

use ratatui::layout::Rect;

use crate::tui::bindings::{Action, Vet};
use crate::tui::canvas::{Canvas, title};
use crate::tui::digest::Sieve;
use crate::tui::nav::Pane;
use crate::tui::sheets::dependency::{status, verdict};
use crate::tui::subject::Subject;
use crate::tui::text::{Line, at_most, flow, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, sieve) = (model.knowledge(), model.digest.sieve);
    let heading = title("Dependencies", model.digest.dependency_rows.len());
    let heading = heading.put_if(sieve != Sieve::All, format!(" · {}", sieve.name()), Tone::Attention);
    let framed = canvas.frame(Pane::Dependencies, area, heading);
    let counts = Sieve::all().skip(1).map(|it| (it.count(knowledge), it.name())).filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, name)| line(format!("{count} {name}"), Tone::Faint));
    if let Some(counts) = flow(counts, &line(" · ", Tone::Faint), framed.width().saturating_sub(2)).into_iter().next()
    {
        canvas.footer(framed, counts);
    }
    let promise = match sieve {
        Sieve::All => format!(
            "When a value set on one page may change another, it is listed here. {} adds one by hand.",
            model.key(Action::Vet(Vet::Add))
        ),
        Sieve::Unvetted => format!("None is left to vet. {} shows them all.", model.key(Action::Back)),
        _ => format!("None is {}. {} shows them all.", sieve.name(), model.key(Action::Back)),
    };
    canvas.list(Pane::Dependencies, framed, &promise, |subject, width| {
        let Subject::Dependency(id) = subject else { return Vec::new() };
        let dependency = &knowledge.dependencies[id];
        let commented = Line::default().put_if(!knowledge.vetting(id).comment.is_empty(), "✎ ", Tone::Accent);
        let sentence = commented.put(knowledge.describe_dependency(dependency), Tone::Plain);
        let standing = model.verdict(id).map_or(status(dependency.status), verdict);
        at_most(
            line(format!("{id:5}"), Tone::Faint).then(&standing.fit(14)).hang(sentence, width),
            if framed.height() > 12 { 3 } else { 1 },
            width,
        )
    });
}
