//! Puts a frame together.

use ratatui::Frame;

use super::app::App;
use super::brush::Brush;
use super::canvas::Canvas;
use super::nav::Pane;
use super::subject::Subject;
use super::{layout, panes, sheets};

impl App {
    /// Brings the model up to date, and reads the blobs that are on show.
    pub(super) fn prepare(&mut self) {
        self.model.refresh();
        let mut attachments = std::mem::take(&mut self.model.attachments);
        let (model, nav, blobs) = (&self.model, &mut self.nav, &self.blobs);
        let note = if let Some(Subject::Note(note)) = nav.popup { Some(note) } else { None };
        attachments.read_transcript(blobs, note.and_then(|note| model.call_of(note)));
        let inspected = nav.state(model).filter(|_| nav.inspecting);
        if inspected.is_some_and(|state| attachments.read_tree(blobs, &model.knowledge().states[state])) {
            nav.cursor(Pane::Inspector).subject = None;
        }
        let shown = [(nav.subject(model, Pane::Detail), false), (nav.popup, true)];
        let named = |(subject, opened): (Option<Subject>, bool)| Some(sheets::methods::listed(model, subject?, opened));
        attachments.read_methods(
            blobs,
            model.knowledge(),
            &shown.into_iter().filter_map(named).flatten().collect::<Vec<_>>(),
        );
        self.model.attachments = attachments;
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        self.prepare();
        let bands = layout::bands(frame.area());
        let tiles = layout::visible(&self.model, &mut self.nav, bands.body);
        let keys = match &self.dialog {
            Some(dialog) => dialog.keys(),
            None => panes::key_bar::offers(&self.model, &self.nav, |action| self.check(action).is_ok()),
        };

        let brush = Brush { buffer: frame.buffer_mut(), theme: self.preferences.theme };
        let (model, nav, modal) = (&self.model, &mut self.nav, self.dialog.is_some());
        let canvas = &mut Canvas { brush, model, nav, hits: Vec::new(), modal };
        panes::header::draw(canvas, bands.header);
        for (pane, area) in tiles {
            match pane {
                Pane::Device | Pane::Inspector => panes::device::draw(canvas, area, &mut self.pictures),
                Pane::Pages => panes::pages::draw(canvas, area),
                Pane::Queue => panes::queue::draw(canvas, area),
                Pane::Reasoning => panes::reasoning::draw(canvas, area),
                Pane::Fragments => panes::fragments::draw(canvas, area),
                Pane::Plans => panes::plans::draw(canvas, area),
                Pane::Coverage => panes::coverage::draw_pane(canvas, area),
                Pane::Dependencies => panes::dependencies::draw(canvas, area),
                Pane::Findings => panes::findings::draw(canvas, area),
                Pane::Cases => panes::cases::draw(canvas, area),
                Pane::Changes => panes::changes::draw(canvas, area),
                Pane::Timeline => panes::timeline::draw(canvas, area),
                Pane::Detail | Pane::Popup => panes::detail::draw(canvas, pane, area),
            }
        }
        if canvas.nav.popup.is_some() {
            panes::detail::draw(canvas, Pane::Popup, layout::popup(canvas.nav, bands.body));
        }
        panes::coverage::draw_strip(canvas, bands.coverage);
        panes::status::draw(canvas, bands.status, self.notice.as_ref());
        panes::key_bar::draw(canvas, bands.keys, keys);
        if let Some(dialog) = &mut self.dialog {
            dialog.draw(canvas, layout::beside_device(canvas.nav, bands.body));
        }
        canvas.finish();
        (self.body, self.hits) = (bands.body, std::mem::take(&mut canvas.hits));
    }
}
