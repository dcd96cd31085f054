//! Says a session's widgets and steps in the portable terms of a case.

use crate::model::{CaseStep, Direction, Gesture, Knowledge, Part, Selector, StateId, Step, WidgetRef};
use crate::screen::{Role, Verb};

pub(super) fn title(knowledge: &Knowledge, state: StateId) -> Option<String> {
    knowledge.page_of(state).map(|page| knowledge.found_title(page).to_owned())
}

pub fn selector(knowledge: &Knowledge, at: WidgetRef) -> Selector {
    let widget = knowledge.widget(at);
    Selector {
        page: title(knowledge, at.state).unwrap_or_default(),
        label: knowledge.label(at).to_owned(),
        role: widget.role,
        id: widget.id.clone(),
        context: widget.context.clone(),
        at: Some(at),
    }
}

/// None for a launch, and for what a case cannot do.
pub fn case_step(knowledge: &Knowledge, step: &Step, part: Part) -> Option<CaseStep> {
    let (action, direction) = match step.action.verb {
        Verb::Tap => (Gesture::Tap, None),
        Verb::LongPress => (Gesture::LongPress, None),
        Verb::Input => (Gesture::Input, None),
        Verb::Drag => (Gesture::Drag, None),
        Verb::ScrollDown => (Gesture::Scroll, Some(Direction::Down)),
        Verb::ScrollUp => (Gesture::Scroll, Some(Direction::Up)),
        Verb::ScrollRight => (Gesture::Swipe, Some(Direction::Right)),
        Verb::ScrollLeft => (Gesture::Swipe, Some(Direction::Left)),
        Verb::Back => (Gesture::Back, None),
        Verb::Enter => (Gesture::Enter, None),
        Verb::HideKeyboard | Verb::Resume | Verb::Restart | Verb::Wipe | Verb::Other => return None,
    };
    let page = title(knowledge, step.from?)?;
    let at = knowledge.target_of(step);
    let target = at.map_or(Selector { page, ..Selector::default() }, |at| selector(knowledge, at));
    let ensure = at.map(|at| knowledge.widget(at)).filter(|_| action == Gesture::Tap).and_then(|it| match it.role {
        Role::Switch => Some(!it.on),
        Role::Radio => Some(true),
        _ => None,
    });
    let (text, leads_to) = (step.action.text.clone(), title(knowledge, step.to));
    Some(CaseStep { text, direction, ensure, leads_to, ..CaseStep::new(action, part, target) })
}
