//! Opens a run in the journal, and gives each of its devices a thread.

use std::sync::Arc;

use super::counsel::Counsel;
use super::crew::{Bell, Crew, Shared, share};
use super::executor::{Commons, Executor, Seat};
use super::full::Sweeps;
use super::gate::Gate;
use super::pilot::Pilot;
use super::readings::Readings;
use super::recorder::{Recorded, Recorder};
use super::{Assigned, Failure, Job, Run, Team, conduct, plans};
use crate::analysis::verdicts::Carrier;
use crate::model::{DeviceFacts, Ending, Lane, Record, Settings};
use crate::session::Session;

/// The session comes back however the run ended.
pub fn run_job(run: Run, Team { verdicts, mut playbook }: Team, job: Job) -> (Session, Result<Ending, Failure>) {
    let Run { writer, devices, reasoner, settings, link, mode, pace, cancel } = run;
    // The watcher writes edits itself once its updates end, so they must end only after the lock has been given up.
    let updates = link.updates.clone();
    let mut recorder = Recorder::new(writer, Some(updates.clone()));
    recorder.carrier = Carrier::new(verdicts);
    (recorder.secrets.named, recorder.setup) =
        (std::mem::take(&mut playbook.secrets), playbook.setup.take().map(Into::into));
    let ended_well = recorder.knowledge().ending.is_some();
    let lanes = recorder.knowledge().lanes_for(&Vec::from_iter(devices.iter().map(|it| it.serial.as_str())));
    let seats = match begin(&mut recorder, &settings, &devices, &lanes) {
        Ok(seats) => seats,
        Err(error) => return (recorder.into_writer().into_session(), Err(error.into())),
    };
    let cases = if let Job::Cases(suite) = &job { &suite.cases[..] } else { &[] };
    let bell = Bell::default();
    let (counsel, sweeps) = (share(Counsel::new(reasoner)), share(Sweeps::resumed(recorder.view())));
    let commons = Commons {
        recorder: share(recorder),
        gate: share(Gate::new(link, mode, pace, cancel, &lanes, bell.clone())),
        crew: share(Crew::new(&lanes, cases.iter().map(|case| case.id).collect(), bell)),
        settings,
        playbook,
        ended_well,
    };
    let serve = |Assigned { device, jacoco, .. }: Assigned, seat: Seat| {
        let mut pilot = Pilot::new(Executor::new(device, seat, &commons), counsel.clone());
        (pilot.executor.unbounded, pilot.readings) = (!matches!(job, Job::Explore), Readings::new(jacoco));
        if let Job::Cases(suite) = &job {
            pilot.suite = suite.clone();
        }
        conduct::serve(&mut pilot, &job, &sweeps);
    };
    std::thread::scope(|scope| {
        for (device, seat) in devices.into_iter().zip(seats) {
            scope.spawn(move || serve(device, seat));
        }
    });
    let crew = reclaim(commons.crew);
    let ending = crew.ending().unwrap_or(Ending::Exhausted);
    (reclaim(commons.recorder).into_writer().into_session(), crew.failure.map_or(Ok(ending), Err))
}

fn begin(recorder: &mut Recorder, settings: &Settings, devices: &[Assigned], lanes: &[Lane]) -> Recorded<Vec<Seat>> {
    recorder.load_methods()?;
    recorder.emit(Record::Run(settings.clone()))?;
    let mut seats = Vec::new();
    for (Assigned { device, serial, .. }, lane) in devices.iter().zip(lanes) {
        let (id, info) = (recorder.knowledge().devices.next_id(), device.info().clone());
        let (serial, lane) = (serial.clone(), *lane);
        let facts = DeviceFacts { id, serial, name: info.name, app_version: info.app_version, size: info.size, lane };
        recorder.emit(Record::Device(facts))?;
        seats.push(Seat { device: id, number: lane.number() });
    }
    recorder.carry_over()?;
    plans::close_unfinished(recorder)?;
    Ok(seats)
}

fn reclaim<T>(shared: Shared<T>) -> T {
    Arc::into_inner(shared).expect("the threads that shared it have ended").into_inner()
}
