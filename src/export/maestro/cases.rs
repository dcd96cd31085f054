//! A mapped case as a flow.

use super::script::Script;
use super::selector::by_text;
use crate::model::{Case, CaseStep, Direction, Gesture, Part};
use crate::reason::OUR_MARK;
use crate::screen::{Action, Verb};
use crate::session::Session;

pub fn flow(session: &Session, case: &Case) -> Result<String, String> {
    let mapping = Some(&case.mapping).filter(|mapping| mapping.is_mapped()).ok_or("it is unmapped")?;
    let mut script = Script::new(session, &format!("{} {}", case.script.id, case.script.text), "case");
    script.launch(script.may_wipe());
    for done in 0..=mapping.steps.len() {
        for expectation in mapping.expectations.iter().filter(|it| it.after.min(mapping.steps.len()) == done) {
            script.comment(&format!("Not asserted: {}", expectation.text));
        }
        if let Some(step) = mapping.steps.get(done) {
            take(&mut script, session, step);
        }
    }
    let last = mapping.steps.last().and_then(|step| step.leads_to.as_ref());
    let page = session
        .knowledge
        .live_pages()
        .find(|page| Some(session.knowledge.found_title(page.id)) == last.map(String::as_str));
    let headings: Vec<&String> = page
        .iter()
        .flat_map(|page| session.knowledge.states_of(page.id))
        .map(|it| &session.knowledge.screen(*it).title)
        .collect();
    match headings.first().filter(|first| !first.is_empty() && headings.iter().all(|it| it == *first)) {
        Some(heading) => script.assert_text(heading),
        None => script.assert_alive(),
    }
    Ok(script.finish())
}

fn take(script: &mut Script, session: &Session, step: &CaseStep) {
    let made_up = format!("{OUR_MARK}1");
    let (text, named) = (step.text.as_deref().unwrap_or(&made_up), by_text(&step.target.label));
    let is_already_so = step.ensure.zip(step.target.at).is_some_and(|(wanted, at)| {
        let (knowledge, key) = (&session.knowledge, &session.knowledge.widget(at).key);
        knowledge.graph[knowledge.page_at(at.state)]
            .candidates
            .get(key)
            .is_some_and(|it| knowledge.widget(it.first).on == wanted)
    });
    let is_own_item = step.target.at.is_some_and(|at| session.knowledge.label(at) != step.target.label);
    match (step.action, step.target.at.filter(|_| !is_own_item || step.action == Gesture::Input)) {
        (Gesture::Tap | Gesture::Select, _) if is_already_so => {
            script.comment(&format!("\"{}\" was found as the case wants it.", step.target.label));
        }
        (Gesture::Tap, _) if step.part == Part::Finish => {
            script.command(&format!("tapOn: {{{named}, optional: true}}"))
        }
        (Gesture::Tap | Gesture::Select, Some(at)) => script.touch("tapOn", at),
        (Gesture::Tap | Gesture::Select, None) => script.command(&format!("tapOn: {{{named}}}")),
        (Gesture::LongPress, Some(at)) => script.touch("longPressOn", at),
        (Gesture::LongPress, None) => script.command(&format!("longPressOn: {{{named}}}")),
        (Gesture::Input, Some(at)) => script.type_into(at, text),
        (Gesture::Input, None) => {
            script.command(&format!("tapOn: {{{named}}}"));
            script.type_text(text);
        }
        (Gesture::Drag, Some(at)) => {
            let drag = Action { verb: Verb::Drag, widget: None, text: step.text.clone() };
            script.drag(at, drag.percent().map_or(100, i32::from));
        }
        (Gesture::Scroll | Gesture::Swipe | Gesture::Drag, _) => script.command(match step.direction {
            Some(Direction::Up) => "swipe: {direction: DOWN}",
            Some(Direction::Left) => "swipe: {direction: RIGHT}",
            Some(Direction::Right) => "swipe: {direction: LEFT}",
            Some(Direction::Down) | None => "scroll",
        }),
        (Gesture::Back, _) => script.command("back"),
        (Gesture::Enter, _) => script.command("pressKey: Enter"),
    }
}
