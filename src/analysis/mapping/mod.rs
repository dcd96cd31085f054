//! Maps cases in plain language onto the page graph, with no model.
//!
//! `sentences` and `clause` read a case, and `atlas` reads the graph. `search` finds the walk that accounts for most of
//! a clause's words, `draft` joins the clauses, and `setup` puts first what dependencies ask for.

mod amounts;
mod atlas;
mod clause;
mod conventions;
mod draft;
mod fit;
mod forms;
mod guided;
mod leads;
mod lexicon;
mod paths;
mod reason;
mod resolve;
mod search;
mod sentences;
mod setup;
mod sights;
mod steps;
mod tokens;
mod typing;
mod walk;

pub use conventions::Conventions;
pub use guided::{Aim, Use};
pub use sentences::{Kind, Piece};
pub use steps::{case_step, selector};

use self::atlas::{Atlas, SpotId, TargetId};
use self::clause::Clause;
use self::draft::Draft;
use self::fit::Matcher;
use self::lexicon::Lexicon;
use self::paths::Paths;
use self::setup::Needs;
use self::walk::{Stride, Walk};
use super::Insight;
use super::vocabulary::language;
use crate::model::{
    CaseStep, Expectation, Gap, Gesture, Id, Knowledge, Mapping, PageId, Part, Script, Selector, WidgetRef,
};
use crate::screen::text::words;
use crate::screen::{Role, Screen};

/// The longest case that is read, in bytes.
const MAX_CASE: usize = 20_000;

/// The graph, indexed once for any number of cases.
pub struct Mapper<'a> {
    atlas: Atlas<'a>,
    paths: Paths,
    needs: Needs,
    conventions: Conventions,
    /// The keys of the words in the app's package name.
    app_words: Vec<String>,
}

impl<'a> Mapper<'a> {
    pub fn new(knowledge: &'a Knowledge, insight: &'a Insight, conventions: &Conventions) -> Self {
        let atlas = Atlas::new(knowledge, &insight.trail);
        let location = atlas.home.map_or("", |home| &knowledge.pages[PageId::from_index(home)].location);
        let package = location.rsplit_once('.').map_or("", |(package, _)| package);
        let app_words = words(package).iter().map(|word| language::key(word)).collect();
        let (paths, needs) = (Paths::new(&atlas, &insight.trail), Needs::new(&atlas));
        Self { atlas, paths, needs, conventions: conventions.clone(), app_words }
    }

    pub fn map(&self, script: &Script) -> Mapping {
        let unmapped = |reason: String| {
            let gaps = vec![Gap { clause: script.text.clone(), ..Gap::default() }];
            Mapping { gaps, reason, source: Mapping::OFFLINE.into(), ..Mapping::default() }
        };
        let Some(home) = self.atlas.home else {
            return unmapped("The session has no pages. Explore the app first.".into());
        };
        if sentences::texts(script).map(str::len).sum::<usize>() > MAX_CASE {
            return unmapped(format!("It is longer than {MAX_CASE} bytes. Split it into several cases."));
        }
        let language = tokens::language_of(sentences::texts(script));
        let pieces = sentences::pieces(script, &self.conventions, language);
        let mut walk = self.walk(home);
        let start = self.conventions.start_page(self.atlas.knowledge);
        if start.is_some_and(|page| walk.go_to(page.index(), None).is_none()) {
            return unmapped("No way to the team's start page is known. Explore the app further.".into());
        }
        let mut draft = Draft::new(&self.atlas, &self.paths, walk);
        draft.map(&pieces, |text| Clause::parse(text, language, &self.atlas.lexicon, &self.app_words));
        if pieces.is_empty() {
            return unmapped("It has no words. Say what to do.".into());
        }
        self.conclude(home, &draft, &pieces)
    }

    fn walk(&self, from: SpotId) -> Walk<'_> {
        Walk::new(&self.atlas, &self.paths, from)
    }

    /// The draft's steps after those that its dependencies ask for.
    fn prepared(&self, home: SpotId, draft: &Draft) -> Vec<Stride> {
        let strides = &draft.walk.strides;
        let mut walk = self.walk(home);
        self.needs.meet(&self.atlas, &mut walk, strides, &mut Vec::new(), 0);
        let marks = draft.sights.iter().map(|it| it.1).chain(draft.holes.iter().map(|hole| hole.after));
        let is_plain_way =
            |it: &&Stride| it.part == Part::Way && it.target.is_none_or(|id| it.any || !self.atlas.targets[id].item);
        let ways = marks.fold(strides.iter().take_while(is_plain_way).count(), usize::min);
        let rejoined =
            strides.get(ways).filter(|_| !walk.strides.is_empty()).and_then(|next| walk.go_to(next.spot, None));
        match rejoined {
            Some(()) => walk.strides.into_iter().chain(strides[ways..].iter().cloned()).collect(),
            None => strides.clone(),
        }
    }

    fn conclude(&self, home: SpotId, draft: &Draft, pieces: &[Piece]) -> Mapping {
        let strides = self.prepared(home, draft);
        let shifted = |after: usize| after + strides.len() - draft.walk.strides.len();
        let gap = |hole: &draft::Hole| Gap {
            clause: pieces[hole.piece].text.clone(),
            after: shifted(hole.after),
            nearest: hole.nearest.iter().map(|id| self.selector(*id)).collect(),
        };
        let expectation =
            |(piece, after): &(usize, usize)| Expectation { text: pieces[*piece].text.clone(), after: shifted(*after) };
        let mut mapping = Mapping {
            steps: strides.iter().map(|stride| self.step(stride, pieces)).collect(),
            expectations: draft.sights.iter().map(expectation).collect(),
            gaps: draft.holes.iter().map(gap).collect(),
            source: Mapping::OFFLINE.into(),
            ..Mapping::default()
        };
        mapping.reason = reason::explain(self.atlas.knowledge, &mapping, draft);
        mapping
    }

    fn selector(&self, id: TargetId) -> Selector {
        let target = &self.atlas.targets[id];
        Selector { page: self.atlas.title(target.spot).to_owned(), ..selector(self.atlas.knowledge, target.at) }
    }

    fn step(&self, stride: &Stride, pieces: &[Piece]) -> CaseStep {
        let page = self.atlas.title(stride.spot).to_owned();
        let target = match (stride.target.map(|id| self.selector(id)), stride.sought.clone()) {
            (Some(like), Some(label)) => Selector { label, context: String::new(), at: None, ..like },
            (None, Some(label)) => Selector { page, label, role: Role::Button, ..Selector::default() },
            (target, None) => target.unwrap_or(Selector { page, ..Selector::default() }),
        };
        CaseStep {
            text: stride.text.clone(),
            direction: stride.direction,
            ensure: stride.ensure,
            any: stride.any,
            leads_to: stride.leads_to.map(|spot| self.atlas.title(spot).to_owned()),
            clause: stride
                .piece
                .and_then(|piece| pieces.get(piece))
                .map(|piece| piece.text.clone())
                .unwrap_or_default(),
            because: stride.because,
            ..CaseStep::new(stride.gesture, stride.part, target)
        }
    }

    /// The `Way` steps from a page, or else from the app's first screen, to where a widget can be used.
    pub fn way(&self, from: Option<PageId>, to: WidgetRef) -> Option<Vec<CaseStep>> {
        let mut walk = self.walk(self.atlas.home?);
        // Going there first gives Back something to return through.
        if let Some(from) = from.filter(|from| walk.go_to(from.index(), None).is_none()) {
            walk = self.walk(from.index());
        }
        walk.strides.clear();
        match self.atlas.target_at(to) {
            Some(id) => walk.approach(id)?,
            None => walk.go_to(self.atlas.spot_of(to.state)?, None)?,
        }
        Some(walk.strides.iter().map(|stride| self.step(stride, &[])).collect())
    }

    /// Points each step of a mapping that was written down at this session's widgets. Returns the steps that it lacks.
    pub fn resolve(&self, mapping: &mut Mapping) -> Vec<usize> {
        let mut unknown = Vec::new();
        let named = mapping
            .steps
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| !it.target.label.is_empty() || it.target.role != Role::Text);
        for (index, step) in named {
            match resolve::target(&self.atlas, &step.target) {
                Some(id) => step.target = self.selector(id),
                None => unknown.push(index),
            }
            if step.action == Gesture::Tap && step.target.role == Role::Input && step.text.is_some() {
                step.action = Gesture::Input;
            }
            if step.action == Gesture::Input && step.target.role == Role::Slider {
                step.action = Gesture::Drag;
            }
        }
        unknown
    }

    /// How well each widget of a screen answers a clause, from 0 to 1, as (index, score) with the best first.
    pub fn rank(&self, clause: &str, screen: &Screen) -> Vec<(usize, f64)> {
        rank(&self.conventions.translate(clause), screen)
    }
}

/// As [`Mapper::rank`], with no graph to index. A score above 0.6 is a clear answer.
pub fn rank(clause: &str, screen: &Screen) -> Vec<(usize, f64)> {
    let mut lexicon = Lexicon::new(tokens::language_of(screen.widgets.iter().map(|it| it.label.as_str())));
    let usable = screen.widgets.iter().enumerate().filter(|(_, it)| it.role.is_interactive() && it.role != Role::List);
    let texts = usable.map(|(index, it)| {
        (index, [&it.label, &it.detail, &it.context, &words(&it.id).join(" ")].map(|text| lexicon.add(text)))
    });
    let texts: Vec<_> = texts.collect();
    let title = lexicon.add(&screen.title);
    let clause = Clause::parse(clause, tokens::language_of([clause].into_iter()), &lexicon, &[]);
    let matcher = Matcher::new(&clause, &[]);
    let counted = |cover: &[f32]| -> f32 {
        let terms = clause.terms.iter().zip(cover).filter(|(term, _)| term.meaningful || clause.is_bare());
        terms.map(|(term, cover)| term.weight * cover).sum()
    };
    let whole = counted(&vec![1.0; clause.terms.len()]);
    let score = |(index, [label, detail, context, id]): &(usize, [lexicon::Phrase; 4])| {
        let mut cover = matcher.words(label, &[detail, context, id]);
        let is_named = counted(&cover) > 0.0;
        fit::merge(&mut cover, &matcher.words(&title, &[]), 0.6);
        is_named.then(|| (*index, f64::from(counted(&cover) / whole * (0.6 + 0.4 * matcher.precision(label)))))
    };
    let mut scores: Vec<(usize, f64)> = texts.iter().filter_map(score).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores
}
