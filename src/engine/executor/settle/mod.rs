//! Looks until the screen stands still.

mod vigil;

pub use self::vigil::mark;
use self::vigil::{Signs, Vigil};
use super::Executor;
use crate::analysis::cluster::Arrival;
use crate::analysis::identity::{digest, restless, state_key};
use crate::device::{DeviceError, Front, Glance, Look};
use crate::engine::Going;
use crate::engine::recorder::{Recorder, Sighting};
use crate::model::{Knowledge, Record, StateId};
use crate::screen::text::mask_numbers;
use crate::screen::{Point, Role, Screen, Widget};

/// What is known before the first look.
pub struct Outlook<'a> {
    /// None after a launch.
    pub arrival: Option<Arrival<'a>>,
    /// The other states that the action has led to before.
    pub expected: &'a [StateId],
    /// The [`mark`] of the screen that the input was sent to. None if several were sent with no look between.
    pub before: Option<String>,
}

pub enum Settled {
    Screen {
        sighting: Box<Sighting>,
        keyboard: bool,
    },
    /// The system asks something that a tap here answers.
    Question {
        answer: Point,
        mark: String,
    },
    /// The device cannot read this screen, for this reason.
    Unreadable(String),
}

pub fn settle(executor: &mut Executor, outlook: &Outlook) -> Going<Settled> {
    let mut vigil = Vigil::new(outlook.before.clone());
    let mut earlier: Vec<Sighting> = Vec::new();
    let mut wants_picture = outlook.expected.is_empty() && executor.device.watch().glance == Glance::Idle;
    loop {
        let look = executor.wait_on_device(|device| {
            vigil.await_next_look();
            if wants_picture {
                device.expect_picture();
            }
            vigil.begin_look();
            device.look()
        });
        let look = match look {
            Err(DeviceError::Unreadable(cause)) => return Ok(Settled::Unreadable(cause)),
            look => look?,
        };
        let (watch, keyboard, recorder) = (executor.device.watch(), look.keyboard, &mut *executor.recorder);
        if let Some((answer, mark)) = question(&look) {
            // A snapshot may still show the question that was just answered.
            if watch.glance != Glance::Snapshot
                || vigil.is_over(watch, Signs { mark: mark.clone(), ..Signs::default() })
            {
                return Ok(Settled::Question { answer, mark });
            }
            continue;
        }
        let mut sighting = match look.front {
            Front::App => recorder.sight(&look.location, look.tree, outlook.arrival),
            _ => Recorder::sight_elsewhere(&look.owner, &look.location),
        };
        // Snapshots also catch the stages of a transition, which are no noise.
        if watch.glance == Glance::Snapshot
            && earlier.last().is_some_and(|last| !is_in_place(&last.screen, &sighting.screen))
        {
            earlier.clear();
        }
        learn_noise(recorder, &mut earlier, &mut sighting)?;
        let signs = signs(recorder, outlook, &sighting, keyboard, earlier.last());
        let (is_splash, is_repeat, is_old) = (signs.splash, signs.repeat, outlook.before.as_ref() == Some(&signs.mark));
        if vigil.is_over(watch, signs) {
            if is_splash {
                let text = "The app's first screen shows nothing to act on. If it is slow to start, raise --settle.";
                recorder.note("No controls", text)?;
            }
            return Ok(Settled::Screen { sighting: Box::new(sighting), keyboard });
        }
        wants_picture = lacks_picture(recorder, &sighting) && !is_splash && (is_repeat || !sighting.screen.busy);
        // Snapshots come faster than a counter ticks, so only those that differ tell of noise.
        if !(is_repeat || is_old) || watch.glance != Glance::Snapshot {
            earlier.push(sighting);
        }
    }
}

/// One picture a state, and none of another app.
pub fn lacks_picture(recorder: &Recorder, sighting: &Sighting) -> bool {
    let has_one = |state| recorder.knowledge().states[state].picture.is_some();
    sighting.tree.is_some() && !recorder.known_state(sighting).is_some_and(has_one)
}

fn question(look: &Look) -> Option<(Point, String)> {
    let (Front::Permission { allow: node } | Front::Failure { dismiss: node }) = look.front else { return None };
    let answer = look.tree.nodes.get(node)?.bounds.centre();
    Some((answer, format!("{answer:?} {}", digest(look.tree.nodes.iter().map(|node| node.text.as_str())))))
}

fn learn_noise(recorder: &mut Recorder, earlier: &mut [Sighting], sighting: &mut Sighting) -> Going {
    let [.., first, second] = earlier else { return Ok(()) };
    for stem in restless([&first.screen, &second.screen, &sighting.screen]) {
        if !recorder.knowledge().noise.contains(&(sighting.location.clone(), stem.clone())) {
            recorder.emit(Record::Noise { location: sighting.location.clone(), stem })?;
        }
        for seen in [&mut *second, &mut *sighting] {
            seen.key = state_key(&seen.location, &seen.screen, &recorder.knowledge().noise);
        }
    }
    Ok(())
}

fn signs(
    recorder: &Recorder,
    outlook: &Outlook,
    sighting: &Sighting,
    keyboard: bool,
    last: Option<&Sighting>,
) -> Signs {
    let (knowledge, screen, in_app) = (recorder.knowledge(), &sighting.screen, sighting.tree.is_some());
    let known = recorder.known_state(sighting);
    let is_launch = outlook.arrival.is_none();
    // A first screen that was waited out once is there to stay, and so is a spinner.
    let has_ended_a_launch =
        || knowledge.steps.iter().any(|step| Some(step.to) == known && step.action.verb.is_launch());
    let has_controls = screen.widgets.iter().any(|widget| widget.role.is_interactive());
    let mut relatives = outlook.arrival.iter().map(|arrival| &arrival.from).chain(outlook.expected);
    Signs {
        mark: mark(&sighting.key, screen, keyboard),
        repeat: last.is_some_and(|last| last.key == sighting.key),
        expected: known.is_some_and(|state| outlook.expected.contains(&state)) && !screen.busy,
        answers: (is_launch && in_app)
            || outlook.arrival.is_some_and(|arrival| shows_typed_text(knowledge, arrival, screen)),
        splash: is_launch && in_app && !has_controls && !has_ended_a_launch(),
        loading: (screen.busy || (in_app && screen.widgets.is_empty())) && known.is_none(),
        busy: screen.busy,
        ticking: in_app
            && known.is_none()
            && relatives.any(|state| differ_in_numbers(knowledge.screen(*state), screen)),
        awaits_keyboard: !keyboard && screen.widgets.iter().any(|widget| widget.focused),
    }
}

fn shows_typed_text(knowledge: &Knowledge, Arrival { from, action }: Arrival, screen: &Screen) -> bool {
    let Some(typed) = action.text.as_ref().filter(|text| !text.is_empty()) else { return false };
    let holders = |it: &Screen| it.widgets.iter().filter(|it| it.role == Role::Input && it.detail == *typed).count();
    holders(screen) > holders(knowledge.screen(from))
}

fn is_in_place(a: &Screen, b: &Screen) -> bool {
    let place = |widget: &Widget| (widget.role, widget.bounds.top);
    a.overlay == b.overlay && a.widgets.iter().map(place).eq(b.widgets.iter().map(place))
}

fn differ_in_numbers(a: &Screen, b: &Screen) -> bool {
    let shape = |it: &Widget| (it.role, it.on, it.disabled, mask_numbers(&it.label), mask_numbers(&it.detail));
    let is_like = |(a, b): (&Widget, &Widget)| shape(a) == shape(b) && (a.role != Role::Input || a.detail == b.detail);
    a.widgets.len() == b.widgets.len() && a.widgets.iter().zip(&b.widgets).all(is_like)
}
