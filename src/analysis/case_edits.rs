//! Mappings that a tester has corrected, or has recorded by hand.

use super::Insight;
use super::mapping::{Conventions, Mapper, case_step};
use crate::model::*;

/// A mapping as one list, so that an edit cannot put its steps and its expectations out of line.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Step(CaseStep),
    Expect(String),
    Gap(Gap),
    /// The way to the step that follows, which is yet to be found.
    Route,
}

pub fn pieces(mapping: &Mapping) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for at in 0..=mapping.steps.len() {
        pieces.extend(mapping.gaps.iter().filter(|gap| gap.after == at).cloned().map(Piece::Gap));
        pieces.extend(mapping.expectations.iter().filter(|it| it.after == at).map(|it| Piece::Expect(it.text.clone())));
        pieces.extend(mapping.steps.get(at).cloned().map(Piece::Step));
    }
    pieces
}

fn is_way(piece: &Piece) -> bool {
    matches!(piece, Piece::Route | Piece::Step(CaseStep { part: Part::Way, .. }))
}

/// Puts a step in place of some pieces, or only removes them. The ways to it and on from it are to be found again.
pub fn splice(pieces: &mut Vec<Piece>, old: std::ops::Range<usize>, new: Option<CaseStep>) {
    let is_step = |piece: &Piece| matches!(piece, Piece::Step(_)) && !is_way(piece);
    if let Some(next) = pieces[old.end..].iter().position(is_step).map(|next| old.end + next) {
        let start = next - pieces[old.end..next].iter().rev().take_while(|piece| is_way(piece)).count();
        pieces.splice(start..next, [Piece::Route]);
    }
    let start = old.start - pieces[..old.start].iter().rev().take_while(|piece| is_way(piece)).count();
    pieces.splice(start..old.end, new.into_iter().flat_map(|step| [Piece::Route, Piece::Step(step)]));
}

/// The page that a step is known to lead to, or else its own.
pub fn page_after(knowledge: &Knowledge, step: &CaseStep) -> Option<PageId> {
    let Some(at) = step.target.at else {
        let title = step.leads_to.as_ref().unwrap_or(&step.target.page);
        return knowledge.live_pages().map(|page| page.id).find(|page| knowledge.found_title(*page) == title);
    };
    let page = knowledge.page_of(at.state)?;
    let uses = knowledge.graph[page].edges.iter().filter(|(edge, _)| edge.key == knowledge.widget(at).key);
    let taken = uses.filter_map(|(_, steps)| Some(&knowledge.steps[*steps.last()?]));
    let mut alike =
        taken.filter(|taken| case_step(knowledge, taken, step.part).is_some_and(|it| it.action == step.action));
    alike.next().and_then(|taken| knowledge.page_of(taken.to)).or(Some(page))
}

pub fn assemble(knowledge: &Knowledge, pieces: Vec<Piece>, reason: &str) -> Result<Mapping, String> {
    let insight = Insight::of(knowledge);
    let mapper = Mapper::new(knowledge, &insight, &Conventions::default());
    let mut mapping = Mapping { reason: reason.into(), source: Mapping::TESTER.into(), ..Mapping::default() };
    let mut needs_way = false;
    for piece in pieces {
        let after = mapping.steps.len();
        match piece {
            Piece::Route => needs_way = true,
            Piece::Expect(text) => mapping.expectations.push(Expectation { text, after }),
            Piece::Gap(gap) => mapping.gaps.push(Gap { after, ..gap }),
            Piece::Step(step) => {
                if let Some(at) = step.target.at.filter(|_| std::mem::take(&mut needs_way)) {
                    let from = mapping.steps.last().and_then(|last| page_after(knowledge, last));
                    let lost =
                        || format!("No way is known to {}. Explore on, or record the case by hand.", step.target.page);
                    mapping.steps.extend(mapper.way(from, at).ok_or_else(lost)?);
                }
                mapping.steps.push(step);
            }
        }
    }
    if mapping.steps.is_empty() && mapping.expectations.is_empty() && mapping.is_mapped() {
        return Err("A case needs a step or an expected result.".into());
    }
    Ok(mapping)
}

/// The case with those words, or a new and unmapped one, and the mapping of what the tester did.
pub fn recorded(knowledge: &Knowledge, text: &str, expected: &str, since: StepId) -> Result<(Case, Mapping), String> {
    let own = Vec::from_iter(knowledge.steps.iter().skip(since.index()).filter(|step| step.purpose == Purpose::Manual));
    let own = own.rsplit(|step| step.action.verb.is_launch()).next().unwrap_or_default();
    let part = |step: &Step| {
        let only_moves = knowledge.page_of(step.to) != step.from.and_then(|from| knowledge.page_of(from))
            && knowledge.target_of(step).is_none_or(|at| !super::cues::is_confirm(knowledge.widget(at)))
            && step.from.is_some_and(|from| !knowledge.screen(from).overlay);
        let is_last = own.last().is_some_and(|last| last.id == step.id);
        if step.action.verb.is_scroll() || (only_moves && !is_last) { Part::Way } else { Part::Goal }
    };
    let mut pieces =
        Vec::from_iter(own.iter().filter_map(|step| case_step(knowledge, step, part(step))).map(Piece::Step));
    if text.is_empty() || pieces.is_empty() {
        return Err("Nothing was recorded: a case needs a title and a step.".into());
    }
    let case = knowledge.cases.iter().find(|case| case.script.text == text).cloned().unwrap_or_else(|| {
        let id = (1..).map(|number| format!("R{number}")).find(|id| knowledge.case_named(id).is_none());
        let script = Script { id: id.unwrap_or_default(), text: text.into(), ..Script::default() };
        let gaps = vec![Gap { clause: text.into(), ..Gap::default() }];
        Case { id: knowledge.cases.next_id(), script, mapping: Mapping { gaps, ..Mapping::default() } }
    });
    // What the case's own words expect must be judged too.
    let insight = Insight::of(knowledge);
    let stated = Mapper::new(knowledge, &insight, &Conventions::default()).map(&case.script).expectations;
    pieces.extend(
        stated.into_iter().map(|it| it.text).chain([expected.into()]).filter(|it| !it.is_empty()).map(Piece::Expect),
    );
    Ok((case, assemble(knowledge, pieces, "The tester recorded it.")?))
}
