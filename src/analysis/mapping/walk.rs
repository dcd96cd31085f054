//! A path being built: its steps, the pages that are open, and the forms that wait to be finished.

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use super::forms;
use super::paths::Paths;
use crate::analysis::routes::{Cost, EVENT};
use crate::analysis::vocabulary::Sense;
use crate::model::{DependencyId, Direction, Gesture, Part};
use crate::screen::{Role, Verb};

/// Bounds chains of dialogs, and of widgets that reveal each other.
const MAX_CHAIN: usize = 4;

#[derive(Clone)]
pub struct Stride {
    pub spot: SpotId,
    pub target: Option<TargetId>,
    pub gesture: Gesture,
    pub part: Part,
    pub text: Option<String>,
    pub direction: Option<Direction>,
    pub ensure: Option<bool>,
    pub any: bool,
    /// The label to look for among rows like the target, or in the system's own dialog.
    pub sought: Option<String>,
    pub leads_to: Option<SpotId>,
    /// An index into the case's pieces.
    pub piece: Option<usize>,
    pub because: Option<DependencyId>,
}

impl Stride {
    pub fn bare(spot: SpotId, gesture: Gesture, part: Part) -> Self {
        let (target, text, direction, ensure, sought, leads_to) = (None, None, None, None, None, None);
        Self {
            spot,
            target,
            gesture,
            part,
            text,
            direction,
            ensure,
            any: false,
            sought,
            leads_to,
            piece: None,
            because: None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Frame {
    pub spot: SpotId,
    pub used: Vec<TargetId>,
    /// Something was typed or chosen here, or the case opened it in order to answer it.
    pub unfinished: bool,
}

#[derive(Clone)]
pub struct Walk<'a> {
    atlas: &'a Atlas<'a>,
    paths: &'a Paths,
    pub strides: Vec<Stride>,
    stack: Vec<Frame>,
    pub cost: Cost,
}

impl<'a> Walk<'a> {
    pub fn new(atlas: &'a Atlas<'a>, paths: &'a Paths, spot: SpotId) -> Self {
        Self { atlas, paths, strides: Vec::new(), stack: vec![Frame { spot, ..Frame::default() }], cost: 0 }
    }

    pub fn top(&self) -> &Frame {
        &self.stack[self.stack.len() - 1]
    }

    pub fn top_mut(&mut self) -> &mut Frame {
        let last = self.stack.len() - 1;
        &mut self.stack[last]
    }

    pub fn open_spots(&self) -> impl Iterator<Item = SpotId> {
        self.stack.iter().rev().map(|frame| frame.spot)
    }

    /// How many pages to close on the cheapest way to a page, and that way's cost.
    pub fn plan(&self, to: SpotId) -> Option<(Cost, usize)> {
        let from = |(depth, spot)| Some((self.paths.cost(spot, to)? + depth as Cost * EVENT, depth));
        self.open_spots().enumerate().filter_map(from).min()
    }

    /// `owner` is the row to take, where the way passes its list.
    pub fn go_to(&mut self, to: SpotId, owner: Option<TargetId>) -> Option<()> {
        for _ in 0..self.stack.len() + MAX_CHAIN {
            if self.plan(to)?.1 > 0 {
                self.leave();
                continue;
            }
            let route = self.paths.route(self.atlas, self.top().spot, to);
            let submit = self.atlas.spots[self.top().spot].form.submit;
            let abandons =
                route.first().is_some_and(|it| !self.atlas.spots[it.to].overlay && Some(it.target) != submit);
            if abandons && self.submit() {
                continue;
            }
            self.cost += self.paths.cost(self.top().spot, to)?.saturating_sub(route.len() as Cost * EVENT);
            for link in route {
                let is_item = self.atlas.targets[link.target].item;
                let own = owner.filter(|row| {
                    is_item
                        && self.atlas.are_alike(*row, link.target)
                        && self.atlas.targets[*row].lead == Lead::Opens(link.to)
                });
                if self.atlas.targets[link.target].submits {
                    self.fill_in(link.target);
                }
                self.reveal(link.target, MAX_CHAIN);
                self.take(own.unwrap_or(link.target), Part::Way, Lead::Opens(link.to)).any = is_item && own.is_none();
            }
            return Some(());
        }
        None
    }

    /// Goes to where a target can be used.
    pub fn approach(&mut self, id: TargetId) -> Option<()> {
        let target = &self.atlas.targets[id];
        self.go_to(target.spot, target.owner.filter(|_| target.item))?;
        self.reveal(id, MAX_CHAIN);
        Some(())
    }

    fn reveal(&mut self, id: TargetId, depth: usize) {
        let Some(revealer) = self.atlas.targets[id].revealer.filter(|_| depth > 0) else { return };
        let by_row = self.atlas.targets[revealer].verb == Verb::LongPress;
        if self.top().used.iter().any(|used| *used == revealer || (by_row && self.atlas.are_alike(*used, revealer))) {
            return;
        }
        self.reveal(revealer, depth - 1);
        // It may be a fold, or a button such as Subscribe that brings its opposite.
        self.take(revealer, Part::Setup, Lead::Stays).any = by_row;
    }

    /// Goes to a target and uses it.
    pub fn act(&mut self, id: TargetId, part: Part) -> Option<&mut Stride> {
        self.approach(id)?;
        if self.atlas.spots[self.top().spot].form.submit == Some(id) {
            self.fill_in(id);
        }
        Some(self.take(id, part, self.atlas.targets[id].lead))
    }

    fn take(&mut self, id: TargetId, part: Part, lead: Lead) -> &mut Stride {
        let target = &self.atlas.targets[id];
        let (spot, form) = (&self.atlas.spots[target.spot], &self.atlas.spots[target.spot].form);
        let (gesture, direction) = match (target.verb, target.role) {
            (Verb::Input, _) => (Gesture::Input, None),
            (Verb::LongPress, _) => (Gesture::LongPress, None),
            (Verb::ScrollLeft, _) => (Gesture::Swipe, Some(Direction::Left)),
            (Verb::ScrollRight, _) => (Gesture::Swipe, Some(Direction::Right)),
            (_, Role::Slider) => (Gesture::Drag, None),
            _ => (Gesture::Tap, None),
        };
        let is_entry = matches!(target.role, Role::Input | Role::Switch | Role::Radio | Role::Slider);
        let is_submit = form.submit == Some(id) || form.search == Some(id);
        let top = self.top_mut();
        top.used.push(id);
        let was_unfinished = top.unfinished;
        top.unfinished = !is_submit && (top.unfinished || is_entry || (spot.overlay && lead == Lead::Stays));
        let lead = match lead {
            _ if target.role == Role::Input => Lead::Stays,
            Lead::Unknown | Lead::Stays if spot.overlay && is_submit => Lead::Closes,
            Lead::Unknown if spot.overlay && form.submit.is_none() && !is_entry => Lead::Closes,
            lead => lead,
        };
        let keeps = is_entry || (is_submit && was_unfinished);
        self.follow(lead, target.role == Role::Tab, keeps && spot.overlay);
        let is_known = target.lead != Lead::Unknown || is_entry;
        let ensure = match target.role {
            Role::Switch => Some(!self.atlas.widget(id).on),
            role => (role == Role::Radio).then_some(true),
        };
        let leads_to = is_known.then_some(self.top().spot);
        let at = self.strides.len();
        // A slider that only brings another widget into view is dragged as it was then.
        let dragged = target.steps.first().filter(|_| target.verb == Verb::Drag);
        let text = dragged.and_then(|step| self.atlas.knowledge.steps[*step].action.text.clone());
        self.push(Stride {
            target: Some(id),
            text,
            direction,
            ensure,
            leads_to,
            ..Stride::bare(target.spot, gesture, part)
        });
        if target.asks_permission {
            self.strides
                .push(Stride { sought: Some("Allow".into()), ..Stride::bare(target.spot, Gesture::Tap, Part::Finish) });
        }
        &mut self.strides[at]
    }

    pub fn push(&mut self, stride: Stride) {
        self.cost += EVENT;
        self.strides.push(stride);
    }

    /// `hands_down` says that a dialog's answer is a change to the form beneath it.
    fn follow(&mut self, lead: Lead, by_tab: bool, hands_down: bool) {
        match lead {
            Lead::Stays | Lead::Unknown => return,
            Lead::Closes => self.stack.truncate(self.stack.len().max(2) - 1),
            Lead::Opens(spot) => match self.stack.iter().position(|frame| frame.spot == spot) {
                Some(depth) => self.stack.truncate(depth + 1),
                None => {
                    let spots = &self.atlas.spots;
                    let stays_open = |top: &Frame| {
                        !spots[top.spot].overlay || (spots[spot].overlay && !spots[top.spot].form.fields.is_empty())
                    };
                    self.stack.pop_if(|top| by_tab || !stays_open(top));
                    return self.stack.push(Frame { spot, ..Frame::default() });
                }
            },
        }
        self.top_mut().unfinished |= hands_down;
    }

    pub fn back(&mut self, part: Part) {
        let from = self.top().spot;
        self.follow(Lead::Closes, false, false);
        self.push(Stride { leads_to: Some(self.top().spot), ..Stride::bare(from, Gesture::Back, part) });
    }

    pub fn enter(&mut self, part: Part) {
        let from = self.top().spot;
        let lead = self.atlas.spots[from].form.enter;
        self.top_mut().unfinished = false;
        self.follow(lead.unwrap_or(Lead::Unknown), false, false);
        self.push(Stride { leads_to: lead.map(|_| self.top().spot), ..Stride::bare(from, Gesture::Enter, part) });
    }

    fn leave(&mut self) {
        if !self.submit() {
            self.back(Part::Way);
        }
    }

    /// Completes the page on top, if it waits for that.
    pub fn submit(&mut self) -> bool {
        if !std::mem::take(&mut self.top_mut().unfinished) {
            return false;
        }
        let (atlas, spot) = (self.atlas, self.top().spot);
        let form = &atlas.spots[spot].form;
        let searched = self.top().used.iter().any(|id| form.fields.contains(id) && forms::is_search(atlas, *id));
        let Some(button) = (if searched { form.search } else { form.submit }) else {
            let is_entered = searched && form.enter.is_some();
            if is_entered {
                self.enter(Part::Finish);
            }
            return is_entered;
        };
        self.fill_in(button);
        self.top_mut().unfinished = true;
        self.take(button, Part::Finish, atlas.targets[button].lead);
        self.await_answer();
        true
    }

    /// Marks a dialog that only asks whether to go on.
    pub fn await_answer(&mut self) {
        let spot = &self.atlas.spots[self.top().spot];
        self.top_mut().unfinished |=
            spot.overlay && spot.form.fields.is_empty() && !spot.form.has_options && self.top().used.is_empty();
    }

    /// Types into the fields that the case leaves out and the form insists on.
    fn fill_in(&mut self, submit: TargetId) {
        let atlas = self.atlas;
        let form = &atlas.spots[atlas.targets[submit].spot].form;
        let is_untouched = self.top().used.is_empty();
        for (place, field) in form.fields.iter().copied().enumerate() {
            let (widget, text) = (atlas.widget(field), forms::accepted_text(atlas, field));
            let is_empty = widget.detail.is_empty() || widget.detail == widget.label;
            let is_needed = (form.strict && !atlas.targets[field].steps.is_empty())
                || (is_untouched && place == 0 && text.is_some());
            if is_needed
                && is_empty
                && !Sense::Optional.within(&widget.label)
                && !self.top().used.contains(&field)
                && !forms::is_search(atlas, field)
            {
                self.take(field, Part::Finish, Lead::Stays).text = text;
                self.cost -= EVENT;
            }
        }
    }

    /// Completes every form and dialog that waits. Tells whether any did.
    pub fn finish(&mut self) -> bool {
        (0..MAX_CHAIN).take_while(|_| self.submit()).count() > 0
    }
}
