//! The most memory that this process has held, where Linux tells it.

pub fn peak() -> String {
    kibibytes().map_or("not known here".into(), |it| format!("{} MB", it * 1024 / 1_000_000))
}

fn kibibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}
