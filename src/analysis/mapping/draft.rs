//! A mapping as it grows, a clause at a time.

use super::atlas::{Atlas, TargetId};
use super::clause::Clause;
use super::fit::Matcher;
use super::lexicon::WordId;
use super::paths::Paths;
use super::search::{Attempt, Search};
use super::sentences::{Kind, Piece};
use super::sights;
use super::walk::{Stride, Walk};
use crate::analysis::cues;
use crate::analysis::vocabulary::language::Cue;
use crate::model::{Direction, Gesture, Part};
use crate::screen::Role;

/// The most words in a clause that count. A longer one is a gap.
const MAX_TERMS: usize = 120;
const NEAREST: usize = 3;
/// Two readings whose scores are this close cannot be told apart.
const TIE: f32 = 0.01;

pub struct Hole {
    pub piece: usize,
    pub after: usize,
    pub nearest: Vec<TargetId>,
    pub why: String,
}

pub struct Draft<'a> {
    atlas: &'a Atlas<'a>,
    paths: &'a Paths,
    pub walk: Walk<'a>,
    pub holes: Vec<Hole>,
    /// Each expectation's piece, with the number of steps before it.
    pub sights: Vec<(usize, usize)>,
    /// The words that were let pass with nothing to account for them.
    pub spare: Vec<String>,
    /// The last clause asked for one gesture only, so what it opened is left open.
    literal: bool,
    background: Vec<WordId>,
}

impl<'a> Draft<'a> {
    pub fn new(atlas: &'a Atlas<'a>, paths: &'a Paths, walk: Walk<'a>) -> Self {
        let (holes, sights, spare, background) = Default::default();
        Self { atlas, paths, walk, holes, sights, spare, literal: true, background }
    }

    pub fn map(&mut self, pieces: &[Piece], parse: impl Fn(&str) -> Clause) {
        let clauses: Vec<Clause> = pieces.iter().map(|piece| parse(&piece.text)).collect();
        for (index, (piece, clause)) in pieces.iter().zip(&clauses).enumerate() {
            let first = self.walk.strides.len();
            let mut later = pieces.iter().zip(&clauses).skip(index + 1).filter(|(it, _)| it.kind == Kind::Action);
            match piece.kind {
                Kind::Expectation => self.expect(index, clause, later.next().map(|(_, next)| next)),
                // "Open it", after a search, means what was searched for.
                _ => match self
                    .just_typed()
                    .filter(|_| clause.is_bare() && clause.cues.has(Cue::Pronoun) && clause.manner.has(Cue::Open))
                {
                    Some(name) => self.act(index, &parse(&format!("“{name}”")), piece.kind),
                    None => self.act(index, clause, piece.kind),
                },
            }
            for stride in self.walk.strides[first..].iter_mut().filter(|stride| stride.part == Part::Goal) {
                stride.piece = Some(index);
                stride.part = if piece.kind == Kind::Precondition { Part::Setup } else { Part::Goal };
            }
            let nouns = clause.terms.iter().filter(|term| !term.token.is_verb());
            self.background.extend(nouns.flat_map(|term| &term.kin).filter(|kin| kin.1 >= 1.0).map(|kin| kin.0));
        }
        self.settle();
        if let Some(piece) = pieces.iter().rposition(|piece| piece.kind == Kind::Action) {
            self.leave_no_choice_open(piece);
        }
    }

    /// A case that ends in an unanswered dialog of choices has not done what it says.
    fn leave_no_choice_open(&mut self, piece: usize) {
        let (atlas, top) = (self.atlas, self.walk.top());
        let spot = &atlas.spots[top.spot];
        if !self.literal && self.holes.is_empty() && spot.overlay && top.used.is_empty() {
            let choices = spot.targets.iter().copied().filter(|id| !cues::is_way_back(atlas.widget(*id))).collect();
            self.give_up(piece, choices, format!("it does not say what to choose on {}", atlas.title(top.spot)));
        }
    }

    fn just_typed(&self) -> Option<String> {
        self.walk.strides.iter().rfind(|stride| stride.part == Part::Goal)?.text.clone()
    }

    fn settle(&mut self) {
        if !self.literal {
            self.walk.finish();
        }
    }

    fn expect(&mut self, piece: usize, clause: &Clause, next: Option<&Clause>) {
        // A script that goes gesture by gesture answers its own dialogs.
        let stays_open =
            clause.cues.has(Cue::Prompt) || next.is_some_and(|it| it.manner.any(&[Cue::Tap, Cue::Type, Cue::Save]));
        if !stays_open {
            self.settle();
        }
        self.literal |= stays_open;
        let matcher = Matcher::new(clause, &[]);
        let is_all = self.walk.strides.is_empty() && next.is_none() && self.holes.is_empty();
        let is_busy = self.walk.top().unfinished || self.atlas.spots[self.walk.top().spot].overlay;
        match sights::place(self.atlas, &matcher, &self.walk).filter(|_| !stays_open && !is_busy) {
            Some(spot) => drop(self.walk.go_to(spot, None)),
            None if is_all
                && matcher.share(&matcher.spot(self.atlas, self.walk.top().spot)).is_none_or(|it| it < 0.5)
                && !clause.values.iter().any(|it| it.quoted) =>
            {
                let nearest = Search::new(self.atlas, self.paths, &matcher, &self.walk).candidates;
                self.give_up(piece, nearest, "no page is known where it could be seen".into());
            }
            None => {}
        }
        self.sights.push((piece, self.walk.strides.len()));
    }

    fn give_up(&mut self, piece: usize, mut nearest: Vec<TargetId>, why: String) {
        self.settle();
        nearest.truncate(NEAREST);
        self.holes.push(Hole { piece, after: self.walk.strides.len(), nearest, why });
    }

    fn act(&mut self, piece: usize, clause: &Clause, kind: Kind) {
        if clause.terms.len() > MAX_TERMS {
            return self.give_up(piece, Vec::new(), format!("it has more than {MAX_TERMS} words"));
        }
        // A fresh app has no account, no items and no history.
        let is_absence = kind == Kind::Precondition && clause.cues.has(Cue::Not) && !clause.switches;
        if is_absence || self.gesture(clause) {
            return;
        }
        let background = self.background.clone();
        let matcher = Matcher::new(clause, &background);
        let search = Search::new(self.atlas, self.paths, &matcher, &self.walk);
        let attempts = search.run(&self.walk);
        let made: Vec<&str> = self.walk.strides.iter().filter_map(|stride| stride.text.as_deref()).collect();
        let mut accepted = attempts.iter().filter(|attempt| search.accepts(attempt, &made));
        let Some(best) = accepted.next() else {
            let missing = matcher.missing(&attempts.first().map_or(matcher.blank(), |it| it.cover.clone()));
            let why = match missing.is_empty() {
                true => "no widget clearly does that".to_owned(),
                false => format!("nothing on the graph accounts for \"{}\"", missing.join("\", \"")),
            };
            return self.give_up(piece, search.candidates, why);
        };
        if let Some(rival) = accepted.find(|rival| self.is_tie(best, rival)) {
            return self.give_up(
                piece,
                best.last.into_iter().chain(rival.last).collect(),
                "two widgets fit it equally".into(),
            );
        }
        self.spare.extend(matcher.missing(&best.cover));
        self.walk = best.walk.clone();
        self.literal = clause.is_literal() && !(clause.manner.has(Cue::Permit) && self.walk.top().unfinished);
        if !self.literal {
            self.follow_through(clause);
        }
    }

    fn is_tie(&self, best: &Attempt, rival: &Attempt) -> bool {
        let differ = |(a, b): (TargetId, TargetId)| {
            self.atlas.widget(a).label != self.atlas.widget(b).label
                && !self.atlas.targets[a].item
                && self.atlas.targets[a].role != Role::Input
        };
        best.score - rival.score < TIE
            && best.precision < 0.7
            && (best.precision - rival.precision).abs() < TIE
            && best.last.zip(rival.last).is_some_and(differ)
    }

    /// The Send of "send feedback", which no form presses unasked.
    fn own_submit(&self, clause: &Clause) -> Option<TargetId> {
        let (atlas, top) = (self.atlas, self.walk.top());
        let spot = &atlas.spots[top.spot];
        let verb =
            &clause.terms[clause.verb.filter(|_| clause.manner.has(Cue::Grave) || clause.manner.has(Cue::Verb))?];
        let has_typed = top.unfinished && top.used.last().is_some_and(|id| spot.form.fields.contains(id));
        let says_it = |id: &TargetId| {
            let target = &atlas.targets[*id];
            target.role == Role::Button
                && target.label.first().is_some_and(|word| verb.kin.iter().any(|kin| kin.0 == word.id))
        };
        spot.targets.iter().copied().filter(|_| has_typed && spot.form.submit.is_none()).find(says_it)
    }

    /// A clause that only opened a dialog means what the dialog is for.
    fn follow_through(&mut self, clause: &Clause) {
        if let Some(button) = self.own_submit(clause) {
            self.walk.act(button, Part::Goal);
            self.walk.top_mut().unfinished = false;
        }
        self.walk.await_answer();
        let (atlas, top) = (self.atlas, self.walk.top());
        let spot = &atlas.spots[top.spot];
        if top.used.is_empty()
            && (spot.overlay || clause.manner.has(Cue::Create))
            && !(spot.form.has_options && spot.form.fields.is_empty())
        {
            self.walk.top_mut().unfinished = true;
        }
    }

    /// "Open the first result".
    fn open_any_row(&mut self) -> bool {
        self.walk.finish();
        let row = self.atlas.spots[self.walk.top().spot].targets.iter().find(|id| self.atlas.targets[**id].item);
        row.and_then(|row| self.walk.act(*row, Part::Goal)).map(|stride| stride.any = true).is_some()
    }

    /// Carries out a clause that names no widget. Tells whether it was one.
    fn gesture(&mut self, clause: &Clause) -> bool {
        let says = |cue: Cue| clause.manner.has(cue);
        let directions = [
            (Cue::Up, Direction::Up),
            (Cue::Down, Direction::Down),
            (Cue::Left, Direction::Left),
            (Cue::Right, Direction::Right),
        ];
        let others =
            || {
                clause.terms.iter().enumerate().filter(|(index, term)| {
                    clause.verb != Some(*index) && !directions.iter().any(|it| term.token.is(it.0))
                })
            };
        if others().any(|(_, term)| term.meaningful) {
            return false;
        }
        let here = self.walk.top().spot;
        let names_nothing =
            others().all(|(_, term)| term.kin.is_empty() || term.token.is(Cue::App) || term.token.is_verb());
        if says(Cue::Scroll) || says(Cue::Swipe) {
            let said = directions.iter().find(|it| clause.cues.has(it.0)).map_or(Direction::Down, |it| it.1);
            // A finger that moves left shows what is further right.
            let opposite = [Direction::Up, Direction::Down, Direction::Right, Direction::Left][said as usize];
            let (gesture, direction) =
                if says(Cue::Swipe) { (Gesture::Swipe, opposite) } else { (Gesture::Scroll, said) };
            self.walk.push(Stride { direction: Some(direction), ..Stride::bare(here, gesture, Part::Goal) });
        } else if says(Cue::Enter) {
            self.walk.enter(Part::Goal);
        } else if (says(Cue::Back) && names_nothing) || (says(Cue::Tap) && clause.cues.has(Cue::Back)) {
            self.settle();
            self.walk.back(Part::Goal);
        } else if clause.cues.has(Cue::Any) && clause.manner.any(&[Cue::Open, Cue::Tap, Cue::Choose]) {
            return self.open_any_row();
        } else if says(Cue::Save) {
            let first = self.walk.strides.len();
            let finished = self.walk.finish();
            self.walk.strides[first..].iter_mut().rev().take(1).for_each(|stride| stride.part = Part::Goal);
            return finished;
        } else {
            // "Launch the app", or "open its page" once it is open.
            return clause.is_bare()
                && (clause.cues.any(&[Cue::App, Cue::Pronoun])
                    && (names_nothing || clause.cues.has(Cue::Pronoun))
                    && (says(Cue::Open) || clause.cues.has(Cue::Copula)));
        }
        true
    }
}
