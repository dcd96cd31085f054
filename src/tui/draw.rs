//! Puts a frame together.

use ratatui::Frame;

use super::app::App;
use super::brush::Brush;
use super::canvas::Canvas;
use super::nav::Pane;
use super::{bindings, layout, panes};

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        self.model.digest.refresh(&self.model.knowledge);
        let bands = layout::bands(frame.area());
        let tiles = layout::visible(&self.model, &mut self.nav, bands.body);
        let usable = |binding: &&bindings::Binding| !binding.label.is_empty() && self.refusal(binding.action).is_none();
        let usable: Vec<_> = bindings::all().filter(usable).collect();

        let (model, nav) = (&self.model, &mut self.nav);
        let canvas = &mut Canvas {
            brush: Brush { buffer: frame.buffer_mut(), theme: self.theme },
            model,
            nav,
            hits: Vec::new(),
        };
        panes::header::draw(canvas, bands.header);
        for (pane, area) in tiles {
            match pane {
                Pane::Device => panes::device::draw(canvas, area, &mut self.pictures),
                Pane::Pages => panes::pages::draw(canvas, area),
                Pane::Queue => panes::queue::draw(canvas, area),
                Pane::Reasoning => panes::reasoning::draw(canvas, area),
                Pane::Fragments => panes::fragments::draw(canvas, area),
                Pane::Plans => panes::plans::draw(canvas, area),
                Pane::Dependencies => panes::dependencies::draw(canvas, area),
                Pane::Findings => panes::findings::draw(canvas, area),
                Pane::Detail | Pane::Popup => panes::detail::draw(canvas, pane, area),
            }
        }
        if canvas.nav.popup.is_some() {
            panes::detail::draw(canvas, Pane::Popup, layout::popup(canvas.nav, bands.body));
        }
        panes::coverage::draw(canvas, bands.coverage);
        panes::status::draw(canvas, bands.status, self.notice.as_deref());
        panes::key_bar::draw(canvas, bands.keys, &usable);
        (self.body, self.hits) = (bands.body, std::mem::take(&mut canvas.hits));
    }
}
