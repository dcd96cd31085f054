//! Knows a logged-out screen by a setup flow, and makes a flow of what the tester did.

use std::ops::Range;

use crate::model::*;
use crate::screen::{Role, Verb};

pub fn situated(knowledge: &Knowledge, at: WidgetRef) -> Situated<'_> {
    let state = &knowledge.states[at.state];
    let page = [state.screen.title.as_str(), knowledge.place_name(at.state), &state.location];
    Situated { widget: knowledge.widget(at), label: knowledge.label(at), page }
}

fn fitting<'k>(knowledge: &'k Knowledge, state: StateId, name: &'k WidgetName) -> impl Iterator<Item = usize> + 'k {
    let widgets = 0..knowledge.screen(state).widgets.len();
    widgets.filter(move |widget| name.fits(situated(knowledge, WidgetRef { state, widget: *widget })))
}

/// The widget in view for a step. A heading may have the words of the button below it.
pub fn find(knowledge: &Knowledge, state: StateId, action: &SetupAction) -> Option<usize> {
    let suits = |index: &usize| match (action, knowledge.screen(state).widgets[*index].role) {
        (SetupAction::WaitFor(_), _) => true,
        (SetupAction::Type(..), role) => role == Role::Input,
        (_, role) => role.is_interactive() && role != Role::List,
    };
    fitting(knowledge, state, action.widget()?).find(suits)
}

/// Each run of steps that type, whose fields are all in view.
pub fn forms_in_view(knowledge: &Knowledge, state: StateId, setup: &Setup) -> Vec<Range<usize>> {
    let types = |step: &SetupStep| step.action.text().is_some();
    let (mut forms, mut start) = (Vec::new(), 0);
    for run in setup.steps.chunk_by(|a, b| types(a) == types(b)) {
        let shows = |step: &SetupStep| types(step) && find(knowledge, state, &step.action).is_some();
        forms.extend(run.iter().all(shows).then_some(start..start + run.len()));
        start += run.len();
    }
    forms
}

/// The step to start from, if the screen shows that nobody is logged in: by the flow's `when`, or by its form.
pub fn logged_out_at(knowledge: &Knowledge, state: StateId, setup: &Setup) -> Option<usize> {
    let shows = |index: usize| find(knowledge, state, &setup.steps[index].action);
    let is_login = |form: &Range<usize>| {
        let next =
            setup.steps.get(form.end).filter(|step| matches!(step.action, SetupAction::Tap(_)) && !step.optional);
        let has_password = form.clone().filter_map(shows).any(|field| knowledge.screen(state).widgets[field].password);
        (next.is_none() || shows(form.end).is_some()) && (has_password || setup.when.is_none())
    };
    let by_form = forms_in_view(knowledge, state, setup).into_iter().find(is_login).map(|form| form.start);
    let by_sign = match &setup.when {
        Some(sign) => fitting(knowledge, state, sign).next().is_some(),
        None => setup.steps.iter().all(|step| step.action.text().is_none()) && shows(0).is_some(),
    };
    by_form.or_else(|| by_sign.then(|| (0..setup.steps.len()).find(|index| shows(*index).is_some()).unwrap_or(0)))
}

/// The tester's latest steps, since the app started. `password` gives the reference for what they typed into a field.
pub fn recorded(knowledge: &Knowledge, mut password: impl FnMut(WidgetRef) -> Option<String>) -> Result<Setup, String> {
    let is_part = |step: &&Step| step.purpose == Purpose::Manual && !step.action.verb.is_launch();
    let mut taken = Vec::from_iter(knowledge.latest().take_while(is_part));
    taken.reverse();
    let last_typing = taken.iter().rposition(|step| step.action.verb == Verb::Input);
    let mut steps = Vec::new();
    for (index, step) in taken.iter().enumerate() {
        let at = knowledge.target_of(step);
        let name = || at.and_then(|at| name_of(knowledge, at)).ok_or_else(|| unnamed(knowledge, step));
        let action = match step.action.verb {
            Verb::Tap => SetupAction::Tap(name()?),
            Verb::LongPress => SetupAction::LongPress(name()?),
            Verb::Input => {
                let text = step.action.text.clone().filter(|text| !text.is_empty());
                SetupAction::Type(text.or_else(|| at.and_then(&mut password)).unwrap_or_default(), name()?)
            }
            Verb::Back => SetupAction::Press(Key::Back),
            Verb::Enter => SetupAction::Press(Key::Enter),
            // A flow scrolls, closes the keyboard and waits by itself.
            _ => continue,
        };
        // What greets a first login may not greet the next.
        let greets =
            last_typing.is_some_and(|last| index > last + 1) && at.is_some_and(|at| knowledge.screen(at.state).overlay);
        steps.push(SetupStep { action, optional: greets });
    }
    let (Some(first), Some(end)) = (steps.first(), knowledge.current()) else {
        return Err("There is nothing to keep yet. Log in through the workbench first.".into());
    };
    let is_gone = matches!(first.action, SetupAction::Tap(_)) && find(knowledge, end, &first.action).is_none();
    let at_start = knowledge.before(taken[0].id).is_some_and(|step| step.action.verb.is_launch());
    let setup = Setup { when: first.action.widget().filter(|_| is_gone && at_start).cloned(), timeout: None, steps };
    match logged_out_at(knowledge, end, &setup) {
        Some(_) => Err("This screen still looks logged out. Finish logging in first.".into()),
        None => Ok(setup),
    }
}

/// By its label, or else its id, whichever finds this very widget again.
fn name_of(knowledge: &Knowledge, at: WidgetRef) -> Option<WidgetName> {
    let (widget, label) = (knowledge.widget(at), knowledge.label(at));
    let by_id = WidgetName { id: Pattern::of(&widget.id), ..WidgetName::default() };
    let finds_it = |name: &WidgetName| {
        let mut alike = fitting(knowledge, at.state, name)
            .filter(|it| knowledge.screen(at.state).widgets[*it].role.is_interactive());
        !name.names_only_a_page() && alike.next() == Some(at.widget)
    };
    [WidgetName::named(label), by_id].into_iter().find(finds_it)
}

fn unnamed(knowledge: &Knowledge, step: &Step) -> String {
    format!("The step {} cannot be kept: no label or id tells its widget from the others.", knowledge.describe(step))
}
