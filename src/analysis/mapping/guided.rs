//! Joins goals that someone else has chosen: the ways between them and their preconditions are still the mapper's.

use super::draft::{Draft, Hole};
use super::sentences::{self, Kind, Piece};
use super::walk::Stride;
use super::{MAX_CASE, Mapper, tokens};
use crate::model::{Direction, Gesture, Id, Mapping, Part, Script, StateId, WidgetRef};
use crate::screen::Verb;

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    Use(Use),
    /// The page of this state.
    Open(StateId),
    Scroll(Direction),
    Back,
    Enter,
    /// Complete the form or dialog that is open.
    Confirm,
    /// Words of the clause that state a result.
    Expect(String),
    /// Nothing on the graph does it. This comes nearest.
    Missing(Option<WidgetRef>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub at: WidgetRef,
    pub verb: Verb,
    pub text: Option<String>,
    pub ensure: Option<bool>,
    pub any: bool,
    /// The label to look for among rows like this one.
    pub item: Option<String>,
}

impl Mapper<'_> {
    /// A case's clauses in order, or none if it is too long to read.
    pub fn pieces(&self, script: &Script) -> Vec<Piece> {
        if sentences::texts(script).map(str::len).sum::<usize>() > MAX_CASE {
            return Vec::new();
        }
        sentences::pieces(script, &self.conventions, tokens::language_of(sentences::texts(script)))
    }

    /// `aims` has a list for each piece. Every expectation among the pieces is kept, whatever its aims.
    pub fn join(&self, pieces: &[Piece], aims: &[Vec<Aim>]) -> Result<Mapping, String> {
        let home = self.atlas.home.ok_or("the session has no pages")?;
        let mut walk = self.walk(home);
        if let Some(start) = self.conventions.start_page(self.atlas.knowledge) {
            walk.go_to(start.index(), None).ok_or("no way to the start page is known")?;
        }
        let (mut draft, mut all) = (Draft::new(&self.atlas, &self.paths, walk), pieces.to_vec());
        for (index, piece) in pieces.iter().enumerate() {
            let first = draft.walk.strides.len();
            for aim in aims.get(index).into_iter().flatten() {
                if let (Aim::Expect(text), false) = (aim, piece.kind == Kind::Expectation) {
                    draft.sights.push((all.len(), draft.walk.strides.len()));
                    all.push(Piece { kind: Kind::Expectation, text: text.clone() });
                }
                self.pursue(&mut draft, (index, piece), aim)
                    .ok_or_else(|| format!("no way is known to what it chose for \"{}\"", piece.text))?;
            }
            for stride in draft.walk.strides[first..].iter_mut().filter(|stride| stride.part == Part::Goal) {
                stride.piece = Some(index);
                stride.part = if piece.kind == Kind::Precondition { Part::Setup } else { Part::Goal };
            }
            if piece.kind == Kind::Expectation {
                draft.sights.push((index, draft.walk.strides.len()));
            }
        }
        Ok(self.conclude(home, &draft, &all))
    }

    fn pursue(&self, draft: &mut Draft, (index, piece): (usize, &Piece), aim: &Aim) -> Option<()> {
        let (walk, atlas) = (&mut draft.walk, &self.atlas);
        let (here, first) = (walk.top().spot, walk.strides.len());
        match aim {
            Aim::Use(Use { at, verb, text, ensure, any, item }) => {
                let seen = atlas.find(*at, *verb);
                let stride = walk.act(seen.or_else(|| atlas.target_at(*at))?, Part::Goal)?;
                if seen.is_none() && *verb == Verb::LongPress {
                    (stride.gesture, stride.leads_to) = (Gesture::LongPress, None);
                }
                (stride.text, stride.sought, stride.any) = (text.clone(), item.clone(), *any);
                stride.ensure = ensure.or(stride.ensure);
            }
            Aim::Open(state) => {
                walk.go_to(atlas.spot_of(*state)?, None)?;
                let arrival = walk.strides[first..].last_mut().filter(|_| piece.kind == Kind::Action);
                arrival.into_iter().for_each(|stride| stride.part = Part::Goal);
            }
            Aim::Scroll(direction) => {
                let is_vertical = matches!(direction, Direction::Up | Direction::Down);
                let gesture = if is_vertical { Gesture::Scroll } else { Gesture::Swipe };
                walk.push(Stride { direction: Some(*direction), ..Stride::bare(here, gesture, Part::Goal) });
            }
            Aim::Back => walk.back(Part::Goal),
            Aim::Enter => {
                walk.top_mut().unfinished = false;
                walk.push(Stride::bare(here, Gesture::Enter, Part::Goal));
            }
            Aim::Confirm => {
                walk.await_answer();
                walk.finish();
            }
            Aim::Expect(_) => {}
            Aim::Missing(nearest) => {
                let nearest = nearest.iter().filter_map(|at| atlas.target_at(*at)).collect();
                draft.holes.push(Hole { piece: index, after: first, nearest, why: "no widget does that".into() });
            }
        }
        Some(())
    }
}
