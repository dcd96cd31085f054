//! Sends an input once: where the connection breaks, it finds out what became of it before it tries again.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::agent::Answer;
use super::backoff::Backoff;
use super::driver::Driver;
use super::hierarchy::look_alike;
use super::link::{MAX_TRIES, Outcome};
use super::{excerpt, input};
use crate::adb::AdbError;
use crate::device::{DeviceError, Glance, Input};
use crate::screen::{Node, Point, Tree};

/// The bit of `focused` in a selector's mask.
const BY_FOCUS: u32 = 0x20000;

impl Driver {
    pub async fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.shot = None;
        if self.unseen.is_none() && !self.observer.is_as_seen(&self.link).await? {
            let cause = "Another window, the keyboard or a rotation has changed the screen since it was read.";
            return Err(DeviceError::Unsupported(cause.to_owned()));
        }
        let is_sent = match input {
            _ if !self.agent.is_running() => false,
            Input::Text(text) if input::needs_agent(text)? => self.set_text(text).await?,
            _ => self.inject(input).await?,
        };
        if !is_sent {
            for command in input::commands(input)? {
                self.run_input(&command).await?;
                self.unseen = Some(input.clone());
            }
        }
        self.unseen = Some(input.clone());
        Ok(())
    }

    /// The command leaves a receipt in the log, which outlives the connection.
    async fn run_input(&mut self, command: &str) -> Result<(), DeviceError> {
        let before = self.tree_before();
        for _ in 0..MAX_TRIES {
            match self.link.run_at_most_once(&format!("{command} && {}", self.log.next_receipt())).await? {
                Outcome::Finished(output) => return input::check(self.link.serial(), output.status, &output.text()),
                // `input` waits for an app that hangs.
                Outcome::Overdue => return Ok(()),
                Outcome::Cut => {}
            }
            // The receipt is read twice, since the command may still have been running.
            if self.log.has_receipt(&self.link).await?
                || self.shows_effect(before.as_ref()).await?
                || self.log.has_receipt(&self.link).await?
            {
                return Ok(());
            }
        }
        Err(self.link.lost(AdbError::Lost))
    }

    /// Tells whether the agent took the input. If not, it is still to be sent.
    async fn inject(&mut self, input: &Input) -> Result<bool, DeviceError> {
        let Some((method, parameters)) = input::call(input) else { return Ok(false) };
        let before = self.tree_before();
        match self.agent.call(&self.link, method, &parameters).await? {
            // The agent does not say why an injection failed. A key that does nothing makes the shell say it.
            Answer::Value(Value::Bool(false)) => self.run_input("input keyevent 0").await.map(|()| true),
            Answer::Value(_) | Answer::Overdue => Ok(true),
            Answer::Gone => Ok(false),
            Answer::Error(error) if input::is_refusal(&error) => {
                input::check(self.link.serial(), 1, &error).map(|()| true)
            }
            // With nothing to compare, a second tap is the greater risk.
            Answer::Error(_) | Answer::Cut => Ok(before.is_none() || self.shows_effect(before.as_ref()).await?),
        }
    }

    fn tree_before(&self) -> Option<Tree> {
        self.observer.seen.as_ref().filter(|_| self.unseen.is_none()).map(|seen| seen.tree.clone())
    }

    /// Whether the screen changes, or the app runs new code, in the time that it has to answer.
    async fn shows_effect(&mut self, before: Option<&Tree>) -> Result<bool, DeviceError> {
        let Some(before) = before else { return Ok(false) };
        let marker = self.log.latest_marker();
        let patience = if self.glance() == Glance::Snapshot { self.link.timeouts.response } else { Duration::ZERO };
        match self.watch_for(patience, |tree| !look_alike(tree, before)).await {
            Err(DeviceError::Unreadable(_)) => Ok(true),
            changed => Ok(changed? || self.log.has_signals_after(&self.link, marker).await?),
        }
    }

    async fn watch_for(&mut self, patience: Duration, is_it: impl Fn(&Tree) -> bool) -> Result<bool, DeviceError> {
        let (started, mut backoff) = (Instant::now(), Backoff::new());
        loop {
            let is_last = started.elapsed() >= patience;
            let is_found = is_it(&self.look().await?.tree);
            if is_found || is_last {
                return Ok(is_found);
            }
            backoff.pause().await;
        }
    }

    /// Replaces what the focused field holds, so sending it twice does no harm.
    async fn set_text(&mut self, text: &str) -> Result<bool, DeviceError> {
        let refusal = |cause: &str| Err(DeviceError::Unsupported(format!("Cannot type the text: {cause}.")));
        if let Some(Input::Tap(point)) = self.unseen
            && !self.awaits_focus(point).await?
        {
            return refusal("the field did not take the focus");
        }
        let field = json!({ "mask": BY_FOCUS, "focused": true, "childOrSibling": [], "childOrSiblingSelector": [] });
        for _ in 0..MAX_TRIES {
            match self.agent.call(&self.link, "setText", &json!([field, text])).await? {
                Answer::Value(Value::Bool(false)) => return refusal("the field does not take it"),
                Answer::Value(_) | Answer::Overdue => return Ok(true),
                // Only the exception's class, since its message may quote the text.
                Answer::Error(error) => return refusal(&excerpt(error.split(' ').next().unwrap_or_default())),
                Answer::Gone => return Ok(false),
                Answer::Cut => {}
            }
        }
        Err(self.link.lost(AdbError::Lost))
    }

    /// Until the tap has moved the focus, the text would replace that of the field before.
    async fn awaits_focus(&mut self, tapped: Point) -> Result<bool, DeviceError> {
        let focused = |tree: &Tree| tree.nodes.iter().find(|node| node.focused && node.editable).cloned();
        let before = self.observer.seen.as_ref().and_then(|seen| focused(&seen.tree));
        let is_next = |field: Node| field.bounds.contains(tapped) || before.as_ref() != Some(&field);
        match self.watch_for(self.link.timeouts.response, |tree| focused(tree).is_some_and(is_next)).await {
            Err(DeviceError::Unreadable(_)) => Ok(false),
            found => found,
        }
    }
}
