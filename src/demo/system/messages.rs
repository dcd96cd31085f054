//! What the system writes to the log.

use super::{Component, SYSTEM_PID};
use crate::demo::app::Crash;
use crate::demo::app::methods::Method;
use crate::demo::runtime::World;

const CHATTER: [(u32, char, &str, &str); 6] = [
    (SYSTEM_PID, 'D', "ConnectivityService", "NetworkAgentInfo [100 WIFI] validation passed"),
    (SYSTEM_PID, 'W', "JobScheduler", "Job ran past its deadline: com.android.providers.media"),
    (431, 'I', "health", "battery l=83 v=4112 t=27.4 h=2 st=3"),
    (498, 'E', "SurfaceFlinger", "Transaction applied to a layer that was removed"),
    (905, 'V', "KeyguardUpdateMonitor", "time tick delivered"),
    (1377, 'W', "System.err", "java.net.SocketTimeoutException: sync of com.android.calendar timed out"),
];

const CLICK_FRAMES: [&str; 8] = [
    "android.view.View.performClick(View.java:7659)",
    "android.view.View$PerformClick.run(View.java:30156)",
    "android.os.Handler.handleCallback(Handler.java:958)",
    "android.os.Handler.dispatchMessage(Handler.java:99)",
    "android.os.Looper.loop(Looper.java:294)",
    "android.app.ActivityThread.main(ActivityThread.java:8177)",
    "java.lang.reflect.Method.invoke(Native Method)",
    "com.android.internal.os.ZygoteInit.main(ZygoteInit.java:971)",
];

pub fn boot(world: &mut World) {
    world.log(SYSTEM_PID, 'I', "ActivityManager", "Posting BOOT_COMPLETED user #0");
}

/// Now and then, a line that has nothing to do with the app.
pub fn chatter(world: &mut World) {
    if let Some(&(pid, level, tag, text)) = CHATTER.get(world.rng.u8(..18) as usize) {
        world.log(pid, level, tag, text);
    }
}

pub fn process_started(world: &mut World, pid: u32) {
    let text = format!("Start proc {pid}:{}/u0a187 for next-top-activity", world.app.package);
    world.log(SYSTEM_PID, 'I', "ActivityManager", &text);
}

pub fn displayed(world: &mut World, activity: &Component) {
    let text = format!("Displayed {} for user 0: +{}ms", activity.short(), world.rng.u32(80..400));
    world.log(SYSTEM_PID, 'I', "ActivityTaskManager", &text);
}

pub fn force_stopped(world: &mut World) {
    let text = format!("Force stopping {} appid=10187 user=0", world.app.package);
    world.log(SYSTEM_PID, 'I', "ActivityManager", &text);
}

pub fn crashed(world: &mut World, pid: u32, crash: &Crash, methods: &[Method]) {
    let package = world.app.package.clone();
    if crash.exception.starts_with("SIG") {
        return crashed_natively(world, pid, crash);
    }
    let own_frames = methods.iter().rev().map(|Method { class, name, .. }| {
        let file = class.rsplit('.').next().unwrap_or(class);
        format!("{class}.{name}({file}.java:{})", 40 + name.bytes().map(usize::from).sum::<usize>() % 300)
    });
    let stack: String =
        own_frames.chain(CLICK_FRAMES.map(str::to_owned)).map(|frame| format!("\n\tat {frame}")).collect();
    let Crash { exception, message } = crash;
    let report = format!("FATAL EXCEPTION: main\nProcess: {package}, PID: {pid}\n{exception}: {message}{stack}");
    world.log(pid, 'D', "AndroidRuntime", "Shutting down VM");
    world.log(pid, 'E', "AndroidRuntime", &report);
    world.log(pid, 'I', "Process", &format!("Sending signal. PID: {pid} SIG: 9"));
    world.log(SYSTEM_PID, 'I', "ActivityManager", &format!("Process {package} (pid {pid}) has died: fg  TOP"));
}

fn crashed_natively(world: &mut World, pid: u32, Crash { exception, message }: &Crash) {
    let (package, library) = (world.app.package.clone(), "/data/app/lib/arm64/libapp.so");
    let signal = format!("signal {} ({exception}), code -1 (SI_QUEUE)", if exception == "SIGSEGV" { 11 } else { 6 });
    world.log(pid, 'F', "libc", &format!("Fatal {signal} in tid {pid} (main), pid {pid} (main)"));
    let report = format!(
        "*** *** *** *** *** *** *** ***\npid: {pid}, tid: {pid}, name: main  >>> {package} <<<\n{signal}\n\
         Abort message: '{message}'\nbacktrace:\n      #00 pc 000000000004e1c4  {library} (process+164)\n      \
         #01 pc 0000000000012a30  {library} (dispatch+48)"
    );
    world.log(pid + 1, 'F', "DEBUG", &report);
}

pub fn not_responding(world: &mut World, pid: u32, activity: &Component) {
    let (package, activity) = (&activity.package, activity.short());
    let report = format!("ANR in {package} ({activity})\nPID: {pid}\nReason: Input dispatching timed out");
    world.log(SYSTEM_PID, 'E', "ActivityManager", &report);
}

/// The end of a shell tool, which names no process and is no crash of the app.
pub fn already_registered(world: &mut World) {
    let report =
        "FATAL EXCEPTION: main\nPID: 3051\njava.lang.IllegalStateException: UiAutomationService already registered!";
    world.log(3051, 'E', "AndroidRuntime", report);
}
