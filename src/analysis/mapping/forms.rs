//! What completes a page's form, or answers its question.

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::{Id, PageId, Purpose};
use crate::screen::{Role, Verb};

#[derive(Default)]
pub struct Form {
    pub fields: Vec<TargetId>,
    pub submit: Option<TargetId>,
    /// The button that starts a search, where typing alone does not.
    pub search: Option<TargetId>,
    /// Where the Enter key has led.
    pub enter: Option<Lead>,
    /// It has turned down an incomplete form.
    pub strict: bool,
    pub has_options: bool,
    /// The keys for 0 to 9.
    pub keypad: Option<[TargetId; 10]>,
}

impl Form {
    pub fn of(atlas: &Atlas, spot: SpotId) -> Self {
        let (knowledge, page) = (atlas.knowledge, PageId::from_index(spot));
        let with =
            |role: Role| atlas.spots[spot].targets.iter().copied().filter(move |id| atlas.targets[*id].role == role);
        let buttons =
            || with(Role::Button).filter(|id| atlas.targets[*id].verb == Verb::Tap && !atlas.widget(*id).fleeting);
        let fields: Vec<TargetId> = with(Role::Input).collect();
        let starts_search = |id: &TargetId| {
            let reveals = fields.iter().any(|field| atlas.targets[*field].revealer == Some(*id));
            Sense::Search.is_all(&atlas.widget(*id).label) && !reveals
        };
        let ranked = buttons().map(|id| (claim_to_submit(atlas, id), id)).filter(|(claim, _)| *claim > 0);
        let keys: Option<Vec<TargetId>> = (0..10)
            .map(|digit| digit.to_string())
            .map(|digit| buttons().find(|id| atlas.widget(*id).label == digit))
            .collect();
        let entered = knowledge.graph[page].edges.iter().find(|(action, _)| action.verb == Verb::Enter);
        let mut screens = knowledge.states_of(page).iter().map(|state| knowledge.screen(*state));
        Self {
            submit: ranked.max().map(|(_, id)| id),
            search: buttons().find(starts_search),
            enter: entered.and_then(|(_, steps)| atlas.spot_of(knowledge.steps[*steps.first()?].to)).map(Lead::Opens),
            strict: screens.any(|screen| cues::refusal(screen).is_some_and(cues::is_about_input)),
            has_options: with(Role::Radio).chain(with(Role::Switch)).next().is_some(),
            keypad: keys.and_then(|keys| keys.try_into().ok()),
            fields,
        }
    }
}

fn claim_to_submit(atlas: &Atlas, id: TargetId) -> u8 {
    let (target, widget) = (&atlas.targets[id], atlas.widget(id));
    let in_dialog = atlas.spots[target.spot].overlay;
    let opens_dialog = matches!(target.lead, Lead::Opens(spot) if atlas.spots[spot].overlay);
    let agrees =
        cues::is_confirm(widget) || (in_dialog && widget.group.is_none() && Sense::Removal.leads(&widget.label));
    let is_plain = Sense::Confirm.is_all(&widget.label) || widget.id == "button1";
    // Sending is done only when a case asks for it.
    if !agrees || (!in_dialog && (opens_dialog || Sense::Sending.leads(&widget.label))) {
        return 0;
    }
    2 * u8::from(is_plain) + 2 * u8::from(target.submits) + u8::from(in_dialog && !widget.in_list)
}

pub fn is_search(atlas: &Atlas, field: TargetId) -> bool {
    let (widget, spot) = (atlas.widget(field), atlas.targets[field].spot);
    let is_alone = atlas.spots[spot].form.fields.len() == 1;
    Sense::Search.within(&widget.label)
        || Sense::Search.within(&widget.id)
        || (is_alone && Sense::Search.leads(atlas.title(spot)))
}

/// What our own explorer last typed there, which the app is likeliest to accept.
pub fn accepted_text(atlas: &Atlas, field: TargetId) -> Option<String> {
    let steps = atlas.targets[field].steps.iter().rev().map(|step| &atlas.knowledge.steps[*step]);
    let own = steps.filter(|step| step.purpose != Purpose::Imported && !atlas.widget(field).password);
    own.filter_map(|step| step.action.text.clone()).find(|text| !text.is_empty())
}
