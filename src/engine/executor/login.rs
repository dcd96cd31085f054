//! Follows the team's setup flow whenever the app is found logged out.

use std::time::{Duration, Instant};

use super::Executor;
use crate::analysis::{cues, setup};
use crate::engine::{Failure, Going, Halt};
use crate::model::*;
use crate::screen::{Action, Verb};

const TIMEOUT: Duration = Duration::from_secs(30);
/// How often a step that waits looks again, and how many looks are spent on a widget that need not come.
const POLL: Duration = Duration::from_millis(250);
const BRIEF_LOOKS: usize = 2;
const MAX_SCROLLS: usize = 6;
/// A login that is undone within this many steps did not take. After this many in a row, more could lock the account.
const AT_ONCE: usize = 2;
const MAX_IN_VAIN: u32 = 2;

#[derive(Default)]
pub struct Login {
    pub under_way: bool,
    /// The flow has been tried from the app's first screen since the run began or the app was wiped.
    has_looked: bool,
    /// The step that ended the last login, and how many before it did not take.
    last: Option<(StepId, u32)>,
}

impl Executor {
    /// `verb` is what has just been done. A case may be there to log out, so only its launch logs in.
    pub(super) fn keep_logged_in(&mut self, verb: Verb) -> Going {
        self.login.has_looked &= verb != Verb::Wipe;
        let is_due = !self.login.under_way && (verb.is_launch() || !self.testing);
        let in_app = self.state.filter(|state| is_due && self.knowledge().page_of(*state).is_some());
        let Some((state, flow)) = in_app.zip(self.recorder.setup.clone()) else { return Ok(()) };
        let start = setup::logged_out_at(self.knowledge(), state, &flow);
        if start.is_none() && (self.login.has_looked || !verb.is_launch()) {
            return Ok(());
        }
        let in_vain = self.logins_in_vain(start.is_some() && !verb.is_launch())?;
        self.login.under_way = true;
        let followed = self.follow(&flow, start);
        self.login.under_way = false;
        if followed? {
            self.login.last = self.knowledge().last_step().map(|step| (step.id, in_vain));
            self.recorder.conclusion(
                "setup".into(),
                None,
                "Logged in".into(),
                "The setup flow ran to its end.".into(),
            )?;
        }
        self.login.has_looked = true;
        Ok(())
    }

    fn logins_in_vain(&self, is_logged_out: bool) -> Going<u32> {
        let is_recent = |step: StepId| self.knowledge().on_from(step).nth(AT_ONCE + 1).is_none();
        let Some((_, count)) = self.login.last.filter(|(step, _)| is_logged_out && is_recent(*step)) else {
            return Ok(0);
        };
        if count >= MAX_IN_VAIN || cues::refusal(&self.live).is_some() {
            return Err(self.login_failure("the app asks again right after each login".into()));
        }
        Ok(count + 1)
    }

    /// With no `start`, it walks toward the login form to see whether there is one. Tells whether it logged in.
    fn follow(&mut self, flow: &Setup, start: Option<usize>) -> Going<bool> {
        let timeout = flow.timeout.map_or(TIMEOUT, |span| span.0);
        let (mut is_needed, mut has_moved) = (start.is_some(), false);
        // The sign may be anywhere, but the steps start at the app's first screen.
        if start == Some(0) && !flow.steps[0].optional && self.find(&flow.steps[0].action).is_none() {
            self.act(Action::bare(Verb::Restart), Purpose::Setup)?;
        }
        for (index, step) in flow.steps.iter().enumerate().skip(start.unwrap_or(0)) {
            let is_at_form =
                |state| setup::forms_in_view(self.knowledge(), state, flow).iter().any(|it| it.start == index);
            is_needed |= self.is_logged_out(flow) || self.state.is_some_and(is_at_form);
            let may_try = is_needed || matches!(step.action, SetupAction::Tap(_) | SetupAction::WaitFor(_));
            let patience = (is_needed && !step.optional).then_some(timeout);
            match may_try && self.take_setup_step(&step.action, patience)? {
                true => has_moved |= !matches!(step.action, SetupAction::WaitFor(_)),
                false if step.optional => {}
                false if is_needed => {
                    let name = step.action.widget().map(WidgetName::to_string).unwrap_or_default();
                    return Err(self.login_failure(format!("step {} found no {name} that it could use", index + 1)));
                }
                false => break,
            }
        }
        if !is_needed && has_moved {
            self.act(Action::bare(Verb::Restart), Purpose::Setup)?;
        }
        if is_needed
            && self.wait_until(Some(timeout), |it| (!it.is_logged_out(flow) && !it.live.busy).then_some(()))?.is_none()
            && self.is_logged_out(flow)
        {
            return Err(self.login_failure("the app is still logged out after its last step".into()));
        }
        Ok(is_needed)
    }

    fn take_setup_step(&mut self, action: &SetupAction, patience: Option<Duration>) -> Going<bool> {
        let verb = match action {
            SetupAction::Press(key) => {
                let verb = if *key == Key::Back { Verb::Back } else { Verb::Enter };
                return Ok(self.act(Action::bare(verb), Purpose::Setup)?.is_some());
            }
            SetupAction::WaitFor(_) => return Ok(self.wait_until(patience, |it| it.find(action))?.is_some()),
            SetupAction::Tap(_) => Verb::Tap,
            SetupAction::LongPress(_) => Verb::LongPress,
            SetupAction::Type(..) => Verb::Input,
        };
        let usable = |it: &Self| it.find(action).filter(|widget| !it.live.widgets[*widget].disabled);
        if self.keyboard && usable(self).is_none() {
            self.act(Action::bare(Verb::HideKeyboard), Purpose::Setup)?;
        }
        if self.wait_until(None, usable)?.is_none() && patience.is_some() {
            self.scroll_until(usable)?;
        }
        let Some(widget) = usable(self).map_or_else(|| self.wait_until(patience, usable), |it| Ok(Some(it)))? else {
            return Ok(false);
        };
        let text = action.text().map(str::to_owned);
        Ok(self.act(Action { verb, widget: Some(widget), text }, Purpose::Setup)?.is_some())
    }

    fn scroll_until(&mut self, found: impl Fn(&Self) -> Option<usize>) -> Going {
        for _ in 0..MAX_SCROLLS {
            let Some(list) = self.live.main_list().filter(|_| found(self).is_none()) else { break };
            let step = self.act(Action::on(Verb::ScrollDown, list), Purpose::Setup)?;
            if step
                .map(|step| &self.knowledge().steps[step])
                .is_none_or(|step| step.at_end || step.from == Some(step.to))
            {
                break;
            }
        }
        Ok(())
    }

    /// With no patience, it looks only briefly.
    fn wait_until<T>(&mut self, patience: Option<Duration>, found: impl Fn(&Self) -> Option<T>) -> Going<Option<T>> {
        // Only a look that began after the time was up is final, since another device may have kept the turn.
        let (since, mut waited) = (Instant::now(), Duration::ZERO);
        for looks in 0.. {
            let has_waited = looks >= BRIEF_LOOKS && patience.is_none_or(|patience| waited >= patience);
            match found(self) {
                None if !has_waited => {}
                result => return Ok(result),
            }
            if looks >= BRIEF_LOOKS {
                match self.crew.is_alone() {
                    true => self.gate.linger(&mut self.recorder, POLL)?,
                    // Listening to the tester would keep the turn from the others.
                    false => self.wait_on_device(|_| std::thread::sleep(POLL)),
                }
            }
            waited = since.elapsed();
            self.look_again(Purpose::Setup)?;
        }
        Ok(None)
    }

    fn find(&self, action: &SetupAction) -> Option<usize> {
        setup::find(self.knowledge(), self.state?, action)
    }

    fn is_logged_out(&self, flow: &Setup) -> bool {
        self.state.is_some_and(|state| setup::logged_out_at(self.knowledge(), state, flow).is_some())
    }

    fn login_failure(&self, cause: String) -> Halt {
        let page = self.state.map_or("", |state| self.knowledge().place_name(state));
        let said = cues::refusal(&self.live).map(|it| format!(" It says \"{}\".", it.label)).unwrap_or_default();
        Halt::Failed(Failure::Setup(format!(
            "The setup flow failed: {cause}. The app is at {page}.{said} Check the account, and [setup] in the project file."
        )))
    }

    /// Makes the tester's latest steps the setup flow, for the rest of the run and for the project file.
    pub fn keep_setup(&mut self) -> Going {
        if !self.crew.is_alone() {
            return self
                .gate
                .notice("The other devices would log in to this account too. Record it in a run on one device.");
        }
        let (knowledge, vault) = (self.recorder.knowledge(), &self.recorder.secrets);
        let (mut secrets, mut names) = (vault.named.clone(), Vec::new());
        let flow = setup::recorded(knowledge, |field| {
            let value = vault.typed_into(knowledge, field)?;
            let mut free =
                (1..).map(|count| if count == 1 { "APP_PASSWORD".into() } else { format!("APP_PASSWORD{count}") });
            let name: String = free.find(|name| !secrets.has_name(name))?;
            let reference = secrets.add(&name, value);
            names.push(name);
            Some(reference)
        });
        let flow = match flow {
            Ok(flow) => flow,
            Err(refusal) => return self.gate.notice(refusal),
        };
        let export =
            if names.is_empty() { String::new() } else { format!(" Later runs need ${}.", names.join(" and $")) };
        (self.recorder.secrets.named, self.recorder.setup) = (secrets, Some(flow.clone().into()));
        self.login.has_looked = true;
        self.recorder.emit(Record::Setup(flow))?;
        self.gate.notice(format!("Kept as the setup flow. It is saved when the run ends.{export}"))
    }
}
