use std::collections::HashMap;

use crate::support::{Sandbox, apps};

fn rows(csv: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let names = lines.next().unwrap();
    lines
        .inspect(|cells| assert_eq!(cells.len(), names.len()))
        .map(|it| names.iter().copied().zip(it).collect())
        .collect()
}

fn cell(row: &HashMap<&str, &str>, name: &str) -> u64 {
    row[name].parse().unwrap()
}

#[test]
fn bench_compares_the_strategies_at_equal_events() {
    let sandbox = Sandbox::new();
    let table = sandbox.run("bench --apps generated-5 --seeds 1 --events 80 --csv runs.csv").exits(0).stdout;
    let csv = sandbox.read("runs.csv");
    let rows = rows(&csv);
    for strategy in ["random", "dfs", "forward", "epidroid", "no-stabilize", "no-reasoning", "full"] {
        let row = rows.iter().find(|row| row["strategy"] == strategy).unwrap_or_else(|| panic!("{strategy} in {csv}"));
        assert!((1..=80).contains(&cell(row, "events")), "{row:?}");
        assert!((1..=cell(row, "methods_total")).contains(&cell(row, "methods")), "{row:?}");
        assert!(table.contains(&format!("| {strategy} ")), "{table}");
    }
}

#[test]
fn bench_runs_the_papers_protocol_on_a_device() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    let table = sandbox.run("bench --target org.example.lamp --seeds 1 --events 60 --csv runs.csv").exits(0).stdout;
    assert!(table.contains("a warm-up of 30 events"), "{table}");
    let csv = sandbox.read("runs.csv");
    let rows = rows(&csv);
    assert_eq!(rows.iter().map(|row| row["strategy"]).collect::<Vec<_>>(), ["forward", "epidroid", "full"]);
    assert!(rows.iter().all(|row| cell(row, "events") <= 30 && cell(row, "methods") > 0), "{csv}");
    let warm_up = phone.truth().events - rows.iter().map(|row| cell(row, "events")).sum::<u64>();
    assert!((1..=30).contains(&warm_up), "{warm_up}");
}
