//! Our own time per event on a large app: the time between calls to the device.

use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use super::runner::Runner;
use super::{Contender, DEMO_RISKS};
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Phone};
use crate::device::{Device, DeviceError, DeviceInfo, Input, Launch, Look, Signals, Watch};
use crate::model::Reset;

const EVENTS_A_PAGE: u64 = 10;
const ROWS: usize = 10;

struct Timed<D> {
    device: D,
    returned: Instant,
    own: Duration,
    /// Our own time before each event.
    times: Sender<Duration>,
}

impl<D: Device> Timed<D> {
    fn call<T>(&mut self, is_event: bool, call: impl FnOnce(&mut D) -> T) -> T {
        self.own += self.returned.elapsed();
        if is_event {
            self.times.send(std::mem::take(&mut self.own)).ok();
        }
        let result = call(&mut self.device);
        self.returned = Instant::now();
        result
    }
}

impl<D: Device> Device for Timed<D> {
    fn info(&self) -> &DeviceInfo {
        self.device.info()
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        self.call(true, |device| device.launch(how))
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.call(true, |device| device.send(input))
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        self.call(false, D::look)
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        self.call(false, D::signals)
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        self.call(false, D::screenshot)
    }

    fn watch(&self) -> Watch {
        self.device.watch()
    }
}

pub fn run(runner: &Runner, pages: u64) -> Outcome {
    let app = format!("generated-{pages}");
    let phone = Phone::start(demo::Options { app: app.clone(), port: 0, seed: 1, data: None })?;
    let budget = runner.options.events.unwrap_or(pages * EVENTS_A_PAGE);
    output::progress(&format!("Running full on {app} for {budget} events."));
    let (times, received) = channel();
    let device = runner.connect(Some(phone.address()), phone.package())?;
    let device = Timed { device, returned: Instant::now(), own: Duration::ZERO, times };
    let settings = Contender::Full.settings(1, budget, runner.options.reset.unwrap_or(Reset::Clear), &DEMO_RISKS);
    let knowledge = runner.run(&app, phone.package(), device, settings, None)?.knowledge;
    let times: Vec<Duration> = received.try_iter().collect();
    let mean = |times: &[Duration]| times.iter().sum::<Duration>().as_secs_f64() * 1000.0 / times.len().max(1) as f64;
    let mut lines = vec![
        format!("full on {app}, simulated.\n"),
        "| Events | Pages found | In plans | Own ms per event |\n| --- | --- | --- | --- |".into(),
    ];
    let mut sent = 0;
    for part in times.chunks(times.len().div_ceil(ROWS).max(1)) {
        let start = sent;
        sent = start + part.len() as u64;
        let steps = || knowledge.steps.iter().take_while(|step| knowledge.progress[step.id].events <= sent);
        let found = steps().filter_map(|step| knowledge.page_of(step.to)).max().map_or(0, |page| page.0);
        let planned: u32 = steps()
            .filter(|step| step.plan.is_some() && knowledge.progress[step.id].events > start)
            .map(|step| step.events)
            .sum();
        lines.push(format!("| {sent} | {found} | {}% | {:.2} |", planned as usize * 100 / part.len(), mean(part)));
    }
    lines.push(format!("| all | {} | | {:.2} |", knowledge.pages.len(), mean(&times)));
    output::text(&lines.join("\n")).map(|()| Exit::Clean)
}
