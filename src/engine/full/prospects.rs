//! What could be done next with each control of a crowded app.

use std::collections::HashMap;

use super::yields::{Class, Likeness};
use crate::analysis::cues;
use crate::analysis::leads::is_door;
use crate::analysis::openers::{First, Spot};
use crate::engine::frontier::{Gamble, Task, Tier};
use crate::engine::pilot::Pilot;
use crate::model::{Id, MseKind, Purpose, Step, StepId, WidgetRef};
use crate::screen::text::words;
use crate::screen::{Role, Verb, Widget, short_hash};

/// A press is made again only where this many controls are in view that were not at any earlier time.
const NEW_COMPANY: usize = 4;
const MAX_REPEATS: usize = 5;
/// What is open now would have to be opened again.
const NOW_OR_NEVER: f64 = 1.8;
/// A field that holds this much shows a document.
const LONG_TEXT: usize = 100;

pub struct Prospect {
    pub spot: Spot,
    pub task: Task,
    pub likeness: Likeness,
    pub events: f64,
    /// What else speaks for it or against it, as a factor.
    pub odds: f64,
}

fn look(widget: &Widget) -> u32 {
    let is_icon = widget.has_icon_shape();
    short_hash([format!("{} {} {is_icon}", widget.role.name(), widget.bounds.height()).as_str()])
}

/// The button that was explored last, if it may have picked a tool.
#[derive(Clone, Copy)]
pub struct Tool {
    pub family: u32,
    /// Names the column of icons that it is in. Each of those is likely to draw in a way of its own.
    pub palette: Option<u32>,
}

pub struct Survey<'a> {
    pub pilot: &'a Pilot,
    /// The tries of each stem.
    pub stems: &'a HashMap<(Verb, String), i32>,
    pub tool: Option<Tool>,
    /// The latest step that sent a form.
    pub sent: Option<StepId>,
}

impl Survey<'_> {
    pub fn latest_form(pilot: &Pilot) -> Option<StepId> {
        let forms = pilot.knowledge().mses.iter().filter(|mse| mse.kind == MseKind::Form);
        forms.filter_map(|mse| mse.trigger.last().copied()).max()
    }

    pub fn prospects(&self, spot: Spot, first: First) -> Vec<Prospect> {
        let (pilot, knowledge) = (self.pilot, self.pilot.knowledge());
        let sightings = pilot.openers.sightings(spot);
        let (at, place) = match first {
            First::InView(widget) => (WidgetRef { state: pilot.state(), widget }, pilot.here()),
            _ => (sightings.last, pilot.insight().trail.place_of(sightings.last.state)),
        };
        let Some(place) = place.filter(|place| knowledge.is_within(place.page) && !pilot.executor.is_banned(at)) else {
            return Vec::new();
        };
        let widget = knowledge.widget(at);
        let shape = format!("{} {} {}", sightings.born, widget.role.name(), widget.bounds.height());
        let family = (
            short_hash([shape.as_str()]),
            short_hash([shape.as_str(), words(&widget.label).first().map_or("", String::as_str)]),
        );
        let own = short_hash([shape.as_str(), &widget.key]);
        let uses: Vec<&Step> = sightings.uses.iter().map(|step| &knowledge.steps[*step]).collect();
        let plain = |verb, class, (family, kin), odds| {
            let task = Task { place, verb, at, fill: false, gamble: None };
            Prospect { spot, task, likeness: Likeness { class, look: family, family, kin }, events: 1.0, odds }
        };
        let is_in_view = matches!(first, First::InView(_));
        if widget.role == Role::List && widget.kind.is_plain() {
            let goes_on = is_in_view && uses.len() < 4 * MAX_REPEATS && self.may_scroll(at, &uses);
            return Vec::from_iter(goes_on.then(|| plain(Verb::ScrollDown, Class::Scroll, (own, !own), 1.0)));
        }
        let offers = pilot.frontier.offers(&pilot.executor, place, at).into_iter();
        let mut found: Vec<Prospect> =
            offers.filter_map(|(tier, task)| self.first_try(spot, tier, task, family, &uses)).collect();
        if found.iter().all(|it| it.task.verb != Verb::Tap)
            && matches!(widget.role, Role::Button | Role::Tab)
            && !widget.disabled
            && !widget.on
        {
            let verdict = pilot.frontier.verdict(&pilot.executor, at);
            let is_safe = !verdict.risky && !verdict.takes_away && !verdict.way_back;
            let last = uses.last().filter(|_| is_safe);
            found.extend(last.and_then(|last| {
                match () {
                    () if cues::is_surface(knowledge.screen(at.state), widget) => {
                        self.tool.filter(|_| is_in_view).map(|Tool { family, palette }| {
                            let family =
                                palette.map_or((!family, family), |palette| (palette, palette ^ last.id.0 << 16));
                            plain(
                                Verb::Tap,
                                Class::Stroke,
                                family,
                                if palette.is_some() { 2.0 * NOW_OR_NEVER } else { NOW_OR_NEVER },
                            )
                        })
                    }
                    () if self.is_worth_revisiting(&uses) => Some(plain(Verb::Tap, Class::Revisit, (own, !own), 1.0)),
                    () => self
                        .odds_of_repeat(at, &uses)
                        .filter(|_| is_in_view)
                        .map(|odds| plain(Verb::Tap, Class::Again, (!family.0, own), odds)),
                }
            }));
        }
        found
    }

    /// The frontier goes by pages, so it offers a pane's controls again on each.
    fn first_try(
        &self,
        spot: Spot,
        tier: Tier,
        mut task: Task,
        family: (u32, u32),
        uses: &[&Step],
    ) -> Option<Prospect> {
        let (pilot, knowledge) = (self.pilot, self.pilot.knowledge());
        let (screen, widget) = (knowledge.screen(task.at.state), knowledge.widget(task.at));
        let verdict = pilot.frontier.verdict(&pilot.executor, task.at);
        task.fill |= task.gamble == Some(Gamble::EmptyForm);
        let counts =
            |step: &&&Step| step.action.verb == task.verb && (!task.fill || pilot.insight().trail.mark(step.id).filled);
        let tries = uses.iter().filter(counts).count();
        let allowed = if task.verb == Verb::Drag || task.gamble == Some(Gamble::FlipBack) { 2 } else { 1 };
        let is_left_to_submit = task.verb == Verb::Input && screen.overlay && cues::confirm_button(screen).is_some();
        // What is taken away can be had again only by a wipe.
        let must_wait = tier >= Tier::Removal && !pilot.executor.can_wipe() && pilot.executor.share_spent() < 0.85;
        if tries >= allowed || (task.fill && uses.len() >= MAX_REPEATS) || is_left_to_submit || must_wait {
            return None;
        }
        let fields = || cues::fields_of(screen, &widget.key).len();
        let (class, events) = match task.verb {
            _ if task.fill => (Class::Submit, 1.0 + fields().min(4) as f64 / if screen.overlay { 2.0 } else { 1.0 }),
            Verb::Input => (Class::Type, if widget.detail.is_empty() { 2.0 } else { 3.0 }),
            Verb::Tap if verdict.takes_away => (Class::Removal, 1.0),
            Verb::Tap | Verb::Drag if matches!(widget.role, Role::Switch | Role::Radio | Role::Slider) => {
                (Class::Tick, 1.0)
            }
            Verb::Tap if !verdict.way_back && tries == 0 => (Class::Press, 1.0),
            Verb::Enter => (Class::Gamble(Verb::Enter), 2.0),
            verb => (Class::Gamble(verb), 1.0),
        };
        let twins = self.stems.get(&(task.verb, widget.twin_key().to_owned())).copied().unwrap_or(0);
        let twins = if screen.overlay && !widget.key.contains('~') { 0 } else { twins };
        // A button that closes its pane takes the untried ones with it.
        let closes = verdict.way_back || (verdict.takes_away && tier > Tier::Removal);
        let is_open = screen.overlay && task.at.state == pilot.state();
        let odds = 0.45f64.powi(twins)
            * if closes {
                0.4
            } else if is_open {
                NOW_OR_NEVER
            } else {
                1.0
            };
        // A field whose text stands elsewhere on the screen is the setting for it.
        let is_shown = |it: &Widget| it.role != Role::Input && it.label == widget.detail;
        let is_setting = class == Class::Type && widget.detail.len() > 3 && screen.widgets.iter().any(is_shown);
        let odds = if is_setting { 2.0 * NOW_OR_NEVER * odds } else { odds };
        let likeness = Likeness { class, look: look(widget), family: family.0, kin: family.1 };
        Some(Prospect { spot, task, likeness, events, odds })
    }

    fn may_scroll(&self, list: WidgetRef, uses: &[&Step]) -> bool {
        let knowledge = self.pilot.knowledge();
        let bounds = knowledge.widget(list).bounds;
        let last_inside = |state| {
            let mut inside =
                knowledge.screen(state).widgets.iter().filter(|it| it.in_list && bounds.contains(it.bounds.centre()));
            inside.next_back().map(|it| &it.key)
        };
        let has_just_stopped =
            knowledge.last_step().is_some_and(|it| it.action.verb.is_scroll() && it.from == Some(it.to));
        !has_just_stopped
            && uses.iter().filter_map(|step| step.from).all(|from| last_inside(from) != last_inside(list.state))
    }

    fn is_worth_revisiting(&self, uses: &[&Step]) -> bool {
        let (pilot, knowledge) = (self.pilot, self.pilot.knowledge());
        let (Some(first), Some(last)) = (uses.first(), uses.last()) else { return false };
        let is_due =
            Some(last.id) < self.sent && uses.iter().filter(|it| it.purpose == Purpose::Explore).count() < MAX_REPEATS;
        let shows_content = || {
            let page = knowledge.screen(first.to);
            let is_bare_tab = !page.overlay && pilot.openers.born_in(first) == 0 && first.methods_gained() > 0;
            is_bare_tab
                || cues::empty_notice(page).is_some()
                || page.with_role(Role::Input).any(|it| it.detail.len() >= LONG_TEXT)
        };
        is_due && is_door(knowledge, pilot.insight(), first) && shows_content()
    }

    /// A press that ran much code is likelier to have more, and so is one that did nothing at all.
    fn odds_of_repeat(&self, at: WidgetRef, uses: &[&Step]) -> Option<f64> {
        let knowledge = self.pilot.knowledge();
        let (screen, last) = (knowledge.screen(at.state), uses.last()?);
        if uses.len() >= MAX_REPEATS
            || last.id.index() + 10 > knowledge.steps.len()
            || knowledge.widget(at).role == Role::Tab
        {
            return None;
        }
        let is_new = |it: &&Widget| {
            uses.iter().filter_map(|step| step.from).all(|from| knowledge.screen(from).position(&it.key).is_none())
        };
        screen.widgets.iter().filter(|it| it.role.is_interactive()).filter(is_new).nth(NEW_COMPANY - 1)?;
        let is_dead_end = uses.iter().all(|step| step.from == Some(step.to));
        Some(if last.methods_gained() > 2 || is_dead_end { 1.0 } else { 0.4 })
    }
}
