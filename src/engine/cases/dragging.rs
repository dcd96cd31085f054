//! Moves a slider to where a step says, and checks that it got there.

use super::attempt::Attempt;
use super::{PURPOSE, Stop, Trying, failed};
use crate::analysis::sliders;
use crate::model::{CaseVerdict, StepId, WidgetRef};
use crate::screen::{Action, Role};

impl Attempt<'_> {
    /// A share such as `30%` is of the slider's length, unless the slider shows percent itself.
    pub fn drag(&mut self, index: usize, slider: usize) -> Trying<StepId> {
        let (name, before) = (self.name(index), self.screen().widgets[slider].clone());
        let at = WidgetRef { state: self.pilot.state(), widget: slider };
        let blocked = |why: String| Stop::Verdict(CaseVerdict::Blocked, format!("{name} {why}."));
        let text = self.step(index).text.clone().unwrap_or_default();
        let is_share = text.trim_end().ends_with('%');
        let shows_it = if is_share { before.detail.ends_with('%') } else { sliders::number(&before.detail).is_some() };
        let wanted = sliders::number(&text).filter(|it| !is_share || shows_it || (0.0..=100.0).contains(it));
        let wanted = wanted.ok_or_else(|| blocked("does not say where to. Give it a text such as 30% or 12".into()))?;
        // The ends of a slider need not be 0% and 100%.
        let is_end = is_share && [0.0, 100.0].contains(&wanted);
        let taken = match () {
            () if before.role != Role::Slider => return failed(format!("{name} could not be done: it is no slider.")),
            () if is_share && (is_end || !shows_it) => self.act(Action::drag(slider, wanted as u8))?,
            () if shows_it => self.pilot.drag_until(&before.key, wanted, PURPOSE)?,
            () => {
                return Err(blocked(format!(
                    "asks for {text}, and the slider shows no number. Give a share, such as 30%"
                )));
            }
        };
        let Some(taken) = taken else {
            return match self.pilot.executor.is_banned(at) {
                true => Err(blocked("would change a banned MSE".into())),
                false => failed(format!("{name} could not be done: {text} is not on its scale.")),
            };
        };
        let Some(shown) = self.screen().widget(&before.key).map(|it| it.detail.clone()) else { return Ok(taken) };
        let has_missed = match self.reading_at(index, wanted).filter(|_| is_end || !shows_it) {
            Some(known) => !shown.is_empty() && shown == before.detail && shown != known,
            None => shows_it && !is_end && sliders::number(&shown) != Some(wanted),
        };
        if has_missed { failed(format!("{name} left it at {shown}, and not at {text}.")) } else { Ok(taken) }
    }

    /// What the step's slider showed at this place when the app was explored.
    fn reading_at(&self, index: usize, percent: f64) -> Option<String> {
        let (knowledge, at) = (self.knowledge(), self.step(index).target.at?);
        let mse =
            self.pilot.insight().controls.set_by(knowledge.page_of(at.state)?, &knowledge.widget(at).key).first()?;
        knowledge.mses[*mse].values.iter().find(|value| value.position.map(f64::from) == Some(percent))?.reading.clone()
    }
}
