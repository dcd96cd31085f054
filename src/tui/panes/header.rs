//! The views, what is being tested, and what its model calls cost.

use ratatui::layout::Rect;

use crate::tui::bindings::Action;
use crate::tui::canvas::{Canvas, Hit};
use crate::tui::nav::View;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::usage;

/// From this width on, there is room for the program's name and every count.
const ROOMY: usize = 140;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let (model, width, shown) = (canvas.model, usize::from(area.width), canvas.nav.view);
    let tab = |view: View, name: &str| {
        let (count, tone) = match view {
            View::Explore | View::Timeline => (0, Tone::Plain),
            View::Fragments | View::Plans if width < ROOMY => (0, Tone::Plain),
            View::Fragments => (model.knowledge().fragments.len(), Tone::Faint),
            View::Plans => (model.knowledge().plans.len(), Tone::Faint),
            View::Cases if width < ROOMY => (0, Tone::Plain),
            View::Cases => (model.knowledge().cases.len(), Tone::Faint),
            View::Changes => (model.changes.as_ref().map_or(0, |changes| changes.sure()), Tone::Attention),
            View::Dependencies => (model.digest.confirmed, Tone::Good),
            View::Findings => (model.digest.finding_rows.len(), Tone::Attention),
        };
        line(format!(" {} ", model.key(Action::Show(view))), Tone::Accent)
            .put_if(!name.is_empty(), format!("{name} "), Tone::Plain)
            .put_if(!name.is_empty() && count > 0, format!("({count}) "), tone)
    };
    let knowledge = model.knowledge();
    let cost = (!knowledge.calls.is_empty()).then(|| line(usage::cost(knowledge.usage().usd), Tone::Strong));
    // The other views' names shorten, and then give way to the cost.
    let needed = |name: &fn(View) -> &'static str| {
        let tabs: usize = View::on_offer(model).iter().map(|view| tab(*view, name(*view)).width()).sum();
        tabs + cost.as_ref().map_or(0, |cost| cost.width() + 2)
    };
    let name = [View::name, View::short_name].into_iter().find(|name| needed(name) <= width);
    let mut column = 0;
    if width >= ROOMY {
        column += usize::from(canvas.write(area, 0, 0, line(" epiweave  ", Tone::Strong)).width);
    }
    for view in View::on_offer(model).iter().copied() {
        let place = canvas.write(
            area,
            column,
            0,
            tab(view, name.map_or(if view == shown { view.name() } else { "" }, |name| name(view))),
        );
        canvas.hits.push((place, Hit::Action(Action::Show(view))));
        if view == shown {
            canvas.highlight(place);
        }
        column += usize::from(place.width);
    }
    let app = line(&model.target, Tone::Plain);
    let device = match knowledge.fleet() {
        [] => None,
        [only] => Some(only.name.clone()),
        several => Some(format!("{} of {} devices", knowledge.lanes_at_work().count(), several.len())),
    };
    let device = device.map(|text| app.clone().put(format!(" · {text}"), Tone::Faint));
    let fits = |text: &Line| column + text.width() + 2 <= width;
    let with_cost = |text: Line| match &cost {
        Some(cost) => text.put(" · ", Tone::Faint).then(cost),
        None => text,
    };
    if let Some(text) = device.into_iter().chain([app]).map(with_cost).chain(cost.clone()).find(fits) {
        canvas.write_right(area, 0, text.space(1));
    }
}
