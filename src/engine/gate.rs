//! Where the engine listens to the tester, and waits for them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::crew::Bell;
use super::link::{Command, Link, Mode, Update, Waiting};
use super::recorder::{Recorded, Recorder};
use super::{Going, Halt};
use crate::analysis::vetting::{Granted, Request, grant};
use crate::model::{CaseId, Ending, HeldId, Knowledge, Lane, PageId, PlanId, Record, StateId};
use crate::screen::Action;

/// What the tester wants done on the device.
pub enum Wish {
    TakeOver,
    Visit(PageId),
    Act(StateId, Action),
    KeepSetup,
    HandBack,
}

pub struct Gate {
    commands: Receiver<Command>,
    updates: SyncSender<Update>,
    /// None when nobody can answer.
    mode: Option<Mode>,
    pace: Option<u32>,
    cancel: CancellationToken,
    last_action: Instant,
    step_granted: bool,
    approvals: BTreeMap<PlanId, bool>,
    wishes: VecDeque<Wish>,
    /// Since when the tester has had the device.
    manual_since: Option<Instant>,
    waited: Duration,
    /// The watcher has quit, and the run is only finishing.
    is_detached: bool,
    pub finish_asked: bool,
    /// The cases that are waiting to be run.
    pub cases: VecDeque<CaseId>,
    /// The tester has queued a plan that has yet to be taken up.
    pub plan_queued: bool,
    /// The lanes whose work in hand is the tester's own, so that only a takeover stops it.
    on_errand: BTreeSet<Lane>,
    /// Whose turn it is, and whom the tester means.
    pub lane: Lane,
    watched: Lane,
    /// The devices that are still in the run.
    lanes: BTreeSet<Lane>,
    bell: Bell,
    /// Allowed by the tester, and not yet recorded.
    pub allowed: Vec<HeldId>,
    /// The device that the tester watched as they allowed each. What an earlier run allowed is for the first.
    allowed_on: BTreeMap<HeldId, Lane>,
    first: Lane,
}

impl Gate {
    pub fn new(
        link: Link,
        mode: Option<Mode>,
        pace: Option<u32>,
        cancel: CancellationToken,
        lanes: &[Lane],
        bell: Bell,
    ) -> Self {
        let first = lanes.first().copied().unwrap_or_default();
        Self {
            commands: link.commands,
            updates: link.updates,
            mode,
            pace,
            cancel,
            last_action: Instant::now(),
            step_granted: false,
            approvals: BTreeMap::new(),
            wishes: VecDeque::new(),
            manual_since: None,
            waited: Duration::ZERO,
            is_detached: false,
            finish_asked: false,
            cases: VecDeque::new(),
            plan_queued: false,
            on_errand: BTreeSet::new(),
            lane: first,
            watched: first,
            lanes: lanes.iter().copied().collect(),
            bell,
            allowed: Vec::new(),
            allowed_on: BTreeMap::new(),
            first,
        }
    }

    pub fn has_tester(&self) -> bool {
        self.mode.is_some()
    }

    pub fn is_manual(&self) -> bool {
        self.manual_since.is_some()
    }

    pub fn is_watched(&self) -> bool {
        self.lane == self.watched
    }

    /// Whether the tester, in allowing this, meant the device whose turn it is.
    pub fn is_meant_by(&self, allowed: HeldId) -> bool {
        self.lane == *self.allowed_on.get(&allowed).unwrap_or(&self.first)
    }

    /// Whether the tester goes step by step with this device.
    pub fn is_stepped(&self) -> bool {
        self.is_watched() && self.mode == Some(Mode::Step)
    }

    /// Whether this device must wait, since the tester steps or handles another.
    pub fn holds_back(&self) -> bool {
        !self.is_watched() && (self.mode == Some(Mode::Step) || self.is_manual() || self.will_be_manual())
    }

    pub fn watch(&mut self, lane: Lane) {
        self.watched = lane;
        self.bell.ring();
        // A watcher that has gone is noticed at the next wait.
        self.updates.send(Update::Watching(lane)).ok();
    }

    /// This device leaves the run. A tester who had it in hand gets the next.
    pub fn leave(&mut self, next: Option<Lane>) {
        self.lanes.remove(&self.lane);
        if let Some(next) = next.filter(|_| self.is_watched()) {
            self.wishes = self
                .will_be_manual()
                .then_some(Wish::TakeOver)
                .or(self.is_manual().then_some(Wish::HandBack))
                .into_iter()
                .collect();
            self.watch(next);
        }
    }

    pub fn is_on_errand(&self) -> bool {
        self.on_errand.contains(&self.lane)
    }

    pub fn set_on_errand(&mut self, is_on: bool) {
        if is_on {
            self.on_errand.insert(self.lane)
        } else {
            self.on_errand.remove(&self.lane)
        };
    }

    /// The tester's time, which no budget counts.
    pub fn waited(&self) -> Duration {
        self.waited + self.manual_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// The oldest wish. Taking it is what hands the device over, or back.
    pub fn next_wish(&mut self) -> Option<Wish> {
        let wish = self.wishes.pop_front()?;
        self.bell.ring();
        match wish {
            Wish::TakeOver | Wish::Visit(_) => drop(self.manual_since.get_or_insert_with(Instant::now)),
            Wish::HandBack => (self.waited, self.manual_since, self.step_granted) = (self.waited(), None, false),
            Wish::Act(..) | Wish::KeepSetup => {}
        }
        Some(wish)
    }

    /// Whether the work in hand must give way to the tester.
    pub fn is_called_away(&self) -> bool {
        let takes_over = self.wishes.iter().any(|wish| matches!(wish, Wish::TakeOver | Wish::Visit(_)));
        let has_errand = self.plan_queued || !self.cases.is_empty() || !self.wishes.is_empty();
        self.is_watched() && (takes_over || (has_errand && !self.is_on_errand()))
    }

    /// Announces an action, and returns when the pace allows it.
    pub fn announce(&mut self, recorder: &mut Recorder, action: Action) -> Going {
        if self.is_watched() {
            self.tell(Update::Intent(action))?;
        }
        while let Some(pace) = self.pace.filter(|_| self.mode != Some(Mode::Step) && !self.is_called_away()) {
            let due = self.last_action + Duration::from_secs(1) / pace.max(1);
            if !self.listen(recorder, Some(due.saturating_duration_since(Instant::now())))? {
                break;
            }
        }
        self.last_action = Instant::now();
        Ok(())
    }

    /// Lets some time pass between two looks, unless the tester has something to say.
    pub fn linger(&mut self, recorder: &mut Recorder, time: Duration) -> Going {
        self.listen(recorder, Some(time))?;
        if self.is_called_away() { Err(Halt::Detour) } else { Ok(()) }
    }

    /// From now on nobody is waited for, and only an interruption stops the work.
    pub fn detach(&mut self) {
        (self.waited, self.manual_since) = (self.waited(), None);
        (self.is_detached, self.mode, self.pace, self.plan_queued) = (true, None, None, false);
        self.wishes.clear();
        self.cases.clear();
        self.bell.ring();
    }

    /// Waits in step mode, if the tester means this device.
    pub fn pause(&mut self, recorder: &mut Recorder, next: &str) -> Going {
        self.wait(recorder, Waiting::Step(next.to_owned()), |gate, _| {
            !gate.is_stepped() || gate.step_granted || gate.is_manual() || gate.is_called_away()
        })?;
        self.step_granted &= !self.is_watched();
        if self.is_called_away() { Err(Halt::Detour) } else { Ok(()) }
    }

    /// None if the tester called the engine away first, or made an edit that `is_overtaken` minds.
    pub fn approves(
        &mut self,
        recorder: &mut Recorder,
        plan: PlanId,
        is_overtaken: impl Fn(&Knowledge) -> bool,
    ) -> Going<Option<bool>> {
        let put_off =
            |gate: &Self, knowledge: &Knowledge| gate.is_called_away() || gate.holds_back() || is_overtaken(knowledge);
        self.wait(recorder, Waiting::Plan(plan), |gate, knowledge| {
            matches!(gate.mode, None | Some(Mode::Run))
                || gate.approvals.contains_key(&plan)
                || put_off(gate, knowledge)
        })?;
        self.step_granted = false;
        if self.approvals.get(&plan) != Some(&false) && put_off(self, recorder.knowledge()) {
            return Ok(None);
        }
        Ok(Some(self.approvals.remove(&plan).unwrap_or(true)))
    }

    /// Waits until there is work, which an edit is if `gives_work` says so, or until the tester ends the run.
    pub fn idle(&mut self, recorder: &mut Recorder, gives_work: impl Fn(&Knowledge) -> bool) -> Going {
        self.wait(recorder, Waiting::Idle, |gate, knowledge| {
            gate.finish_asked
                || !gate.allowed.is_empty()
                || !gate.is_watched()
                || gate.is_called_away()
                || gives_work(knowledge)
        })
    }

    /// Waits for whatever the tester, who has the device, wants next.
    pub fn await_wish(&mut self, recorder: &mut Recorder) -> Going {
        self.wait(recorder, Waiting::Manual, |gate, _| {
            !gate.wishes.is_empty() || gate.plan_queued || !gate.cases.is_empty() || !gate.allowed.is_empty()
        })
    }

    fn wait(&mut self, recorder: &mut Recorder, reason: Waiting, is_over: impl Fn(&Self, &Knowledge) -> bool) -> Going {
        while self.listen(recorder, Some(Duration::ZERO))? {}
        if is_over(self, recorder.knowledge()) {
            return Ok(());
        }
        let since = Instant::now();
        // A plan is answered with its device in view.
        let keeps_watch = matches!(reason, Waiting::Plan(_));
        let mut reason = Some(reason);
        while !is_over(self, recorder.knowledge()) {
            if keeps_watch && !self.is_watched() {
                self.watch(self.lane);
            }
            reason.take().map(|reason| self.tell(Update::Waiting(Some(reason)))).transpose()?;
            self.listen(recorder, None)?;
        }
        if !self.is_manual() {
            self.waited += since.elapsed();
        }
        self.tell(Update::Waiting(None))
    }

    /// Takes in one command, and tells whether there was one.
    fn listen(&mut self, recorder: &mut Recorder, patience: Option<Duration>) -> Going<bool> {
        let received = match patience {
            Some(patience) => self.commands.recv_timeout(patience),
            None => self.commands.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            // Even a run that has been interrupted keeps an edit.
            Ok(Command::Edit(request)) if self.cancel.is_cancelled() => {
                self.journal(recorder, request)?;
                return Err(self.left());
            }
            _ if self.cancel.is_cancelled() => return Err(self.left()),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Ok(Command::Edit(request)) => self.journal(recorder, request)?,
            _ if self.is_detached => return Ok(false),
            Err(RecvTimeoutError::Disconnected) | Ok(Command::Quit) => return Err(self.left()),
            Ok(Command::Mode(mode)) => self.mode = Some(mode),
            Ok(Command::Step) => self.step_granted = true,
            Ok(Command::Approve(plan)) => drop(self.approvals.insert(plan, true)),
            Ok(Command::Skip(plan)) => drop(self.approvals.insert(plan, false)),
            Ok(Command::Allow(held)) => {
                self.allowed.push(held);
                self.allowed_on.insert(held, self.watched);
            }
            Ok(Command::Pace(pace)) => self.pace = pace,
            Ok(Command::TakeOver) => self.wishes.push_back(Wish::TakeOver),
            Ok(Command::Visit(page)) => self.wishes.push_back(Wish::Visit(page)),
            Ok(Command::Act(state, action)) if self.will_be_manual() => self.wishes.push_back(Wish::Act(state, action)),
            Ok(Command::KeepSetup) if self.will_be_manual() => self.wishes.push_back(Wish::KeepSetup),
            Ok(Command::Act(..) | Command::KeepSetup) => self.notice("The engine has the device. Take over first.")?,
            Ok(Command::HandBack) if self.will_be_manual() => self.wishes.push_back(Wish::HandBack),
            Ok(Command::HandBack) => {}
            Ok(Command::RunCase(case)) => self.cases.push_back(case),
            Ok(Command::Watch(lane)) => {
                let may_turn = self.lanes.contains(&lane) && !self.is_manual() && !self.will_be_manual();
                self.watch(if may_turn { lane } else { self.watched });
            }
            Ok(Command::Finish) => self.finish_asked = true,
        }
        self.bell.ring();
        Ok(true)
    }

    /// Whether the tester has the device once their wishes so far have been met.
    fn will_be_manual(&self) -> bool {
        self.wishes.back().map_or(self.is_manual(), |last| !matches!(last, Wish::HandBack))
    }

    fn journal(&mut self, recorder: &mut Recorder, request: Request) -> Recorded {
        let answer = match grant(recorder.knowledge(), request) {
            Ok(Granted { records, news }) => {
                self.plan_queued |= records.iter().any(|record| matches!(record, Record::Plan(_)));
                records.into_iter().try_for_each(|record| recorder.emit(record))?;
                Ok(news)
            }
            Err(refusal) => Err(refusal),
        };
        // A watcher that has gone is noticed at the next wait.
        self.updates.send(Update::Answer(answer)).ok();
        Ok(())
    }

    /// At the end of a run, journals the edits that are still on their way.
    pub fn drain(&mut self, recorder: &mut Recorder) -> Recorded {
        while let Ok(command) = self.commands.try_recv() {
            if let Command::Edit(request) = command {
                self.journal(recorder, request)?;
            }
        }
        Ok(())
    }

    pub fn notice(&self, text: impl Into<String>) -> Going {
        self.tell(Update::Notice(text.into()))
    }

    pub fn tell(&self, update: Update) -> Going {
        self.updates.send(update).or_else(|_| if self.is_detached { Ok(()) } else { Err(self.left()) })
    }

    fn left(&self) -> Halt {
        Halt::End(if self.cancel.is_cancelled() { Ending::Interrupted } else { Ending::Quit })
    }
}
