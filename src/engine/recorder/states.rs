//! Screens as states and pages, with their trees and pictures.

use super::{Recorded, Recorder, Sighting};
use crate::analysis::cluster::Arrival;
use crate::analysis::identity::{digest, state_key};
use crate::analysis::naming;
use crate::engine::masking::Masks;
use crate::model::*;
use crate::screen::text::clean;
use crate::screen::{Screen, Tree};

impl Recorder {
    pub fn sight(&self, location: &str, mut tree: Tree, arrival: Option<Arrival>) -> Sighting {
        self.secrets.hide_in(&mut tree);
        let mut screen = Screen::from_tree(&tree);
        if let Some(arrival) = arrival {
            naming::interpret(self.knowledge(), &mut screen, arrival);
        }
        let location = clean(&self.secrets.named.hidden(location));
        self.insight.trail.pagers.mark(self.knowledge(), &location, &mut screen, arrival);
        Sighting { key: state_key(&location, &screen, &self.knowledge().noise), location, screen, tree: Some(tree) }
    }

    /// Nothing of another app's screen is kept but its name: it may be someone's mail.
    pub fn sight_elsewhere(name: &str, location: &str) -> Sighting {
        let screen = Screen { title: clean(name), ..Screen::default() };
        Sighting { key: digest(["elsewhere", name, location]), location: clean(location), screen, tree: None }
    }

    pub fn known_state(&self, sighting: &Sighting) -> Option<StateId> {
        self.states.get(&sighting.key).copied()
    }

    pub fn state(&mut self, sighting: Sighting, arrival: Option<Arrival>, picture: Option<&[u8]>) -> Recorded<StateId> {
        let id = self.known_state(&sighting).unwrap_or(self.knowledge().states.next_id());
        self.note_masks(id, &sighting, arrival);
        let picture = picture.map(|bytes| self.store_picture(id, bytes)).transpose()?.flatten();
        if let Some(state) = self.known_state(&sighting) {
            if let Some(picture) = picture.filter(|_| self.knowledge().states[state].picture.is_none()) {
                self.emit(Record::Picture { state, picture })?;
            }
            return Ok(state);
        }
        let Sighting { location, screen, key, tree } = sighting;
        let page = if tree.is_some() { Some(self.page(&location, &screen, arrival)?) } else { None };
        let tree = tree.map(|tree| self.blobs().put_tree(&tree)).transpose()?;
        self.states.insert(key.clone(), id);
        self.emit(Record::State(Box::new(State { id, page, key, location, screen, tree, picture })))?;
        Ok(id)
    }

    fn note_masks(&mut self, state: StateId, sighting: &Sighting, arrival: Option<Arrival>) {
        let mut masks = sighting.tree.as_ref().map(|tree| Masks::of(tree, &self.secrets)).unwrap_or_default();
        let lane = self.knowledge().focus;
        let beneath =
            arrival.filter(|_| sighting.screen.overlay).and_then(|arrival| self.masks.get(&(lane, arrival.from)));
        beneath.into_iter().for_each(|page| masks.add_beneath(page));
        self.masks.extend((!masks.is_empty()).then_some(((lane, state), masks)));
    }

    /// The one way for a picture into the session. None if it had something to hide, and could not be read.
    fn store_picture(&self, state: StateId, bytes: &[u8]) -> Recorded<Option<Blob>> {
        match self.masks.get(&(self.knowledge().focus, state)) {
            Some(masks) => masks.apply(bytes).map(|masked| self.blobs().put_picture(&masked)).transpose(),
            None => self.blobs().put_picture(bytes).map(Some),
        }
    }

    fn page(&mut self, location: &str, screen: &Screen, arrival: Option<Arrival>) -> Recorded<PageId> {
        if let Some(page) = self.clusters.find(&self.writer.session.knowledge, location, screen, arrival) {
            return Ok(page);
        }
        let heading = self.insight.trail.panes.first_heading(&screen.title);
        let page = naming::new_page(self.knowledge(), location, screen, heading, arrival);
        let id = page.id;
        let way = arrival.map(|it| {
            format!(
                "Reached from {} by {}.",
                self.knowledge().place_name(it.from),
                it.action.describe(Some(self.knowledge().screen(it.from)))
            )
        });
        let subject = format!("New page: {}", page.title);
        self.emit(Record::Page(page))?;
        self.conclusion(
            "offline".into(),
            None,
            subject,
            way.unwrap_or_else(|| "Found with no action before it.".into()),
        )?;
        Ok(id)
    }
}
