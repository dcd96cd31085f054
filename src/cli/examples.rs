//! The examples that end each `--help`.

pub const ROOT: &str = "\
Examples:
  epiweave demo                              watch the built-in phone being explored
  epiweave explore com.example.app           explore an app on the connected phone
  epiweave open                              reopen the latest session
  epiweave open droidbot-output              look at another explorer's recording
  epiweave cases run suite.csv --session s   run test cases written in plain language
  epiweave diff run-1 run-2                  see what changed between two builds";

pub const DEMO: &str = "\
Examples:
  epiweave demo --app shop
  epiweave demo --phones 4
  epiweave demo --headless --events 500 --session run-1";

pub const EXPLORE: &str = "\
Examples:
  epiweave explore com.example.app --session run-1
  epiweave explore com.example.app --session run-1 --resume --time 30m
  epiweave explore app-debug.apk --headless --reset clear --events 1500
  epiweave explore com.example.app --device emulator-5554 --device R5CT1@farm:5037
  epiweave explore http://localhost:8080";

pub const OPEN: &str = "\
Examples:
  epiweave open run-1 --verdicts verdicts.toml
  epiweave open run-2 --against run-1
  epiweave open droidbot-output";

pub const IMPORT: &str = "\
Examples:
  epiweave import droidbot-output --session run-1";

pub const CASES: &str = "\
Examples:
  epiweave cases map suite.csv --session run-1
  epiweave cases run suite.csv --session run-1 --junit results.xml";

pub const MAP: &str = "\
Examples:
  epiweave cases map suite.csv --session run-1 --mappings mapped
  epiweave cases map suite.feature --session run-1 --only C41 --json";

pub const RUN: &str = "\
Examples:
  epiweave cases run suite.csv --session run-1 --mappings mapped --retries 1
  epiweave cases run suite.csv --session run-1 --target app-next.apk --junit results.xml
  epiweave cases run suite.csv --session run-1 --shard 2/4 --json";

pub const REPLAY: &str = "\
Examples:
  epiweave replay run-1 d3
  epiweave replay run-1 c1 --shrink --reset clear";

pub const RESTORE: &str = "\
Examples:
  epiweave restore run-1 --device emulator-5554";

pub const SUMMARY: &str = "\
Examples:
  epiweave summary run-1
  epiweave summary run-1 --json";

pub const EXPORT: &str = "\
Examples:
  epiweave export run-1 --format html --out report.html
  epiweave export run-1 --format html --only c1 --no-screenshots --out ticket.html
  epiweave export run-1 --format maestro --out flows";

pub const DIFF: &str = "\
Examples:
  epiweave diff run-1 run-2
  epiweave diff run-1 run-2 --json";

pub const INSPECT: &str = "\
Examples:
  epiweave inspect window_dump.xml --json";

pub const AGENT: &str = "\
Examples:
  epiweave agent install
  epiweave agent install --from uiautomator2-3.7.1-py3-none-any.whl";

pub const DOCTOR: &str = "\
Examples:
  epiweave doctor
  epiweave doctor com.example.app --device emulator-5554";

pub const PHONE: &str = "\
Examples:
  epiweave phone --app notes --port 5038
  epiweave phone --slow --fault offline=50";

pub const BENCH: &str = "\
Examples:
  epiweave bench --apps media --seeds 1
  epiweave bench --phones 4 --speedup 10
  epiweave bench --target com.example.app --events 2000";

pub const COMPLETIONS: &str = "\
Examples:
  epiweave completions bash > ~/.local/share/bash-completion/completions/epiweave
  epiweave completions fish > ~/.config/fish/completions/epiweave.fish";

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::cli::args::Arguments;

    #[test]
    fn every_command_has_examples_that_parse() {
        let root = Arguments::command();
        let of_cases = root.find_subcommand("cases").unwrap().get_subcommands();
        for command in root.get_subcommands().chain(of_cases).chain([&root]) {
            let examples = command.get_after_help().unwrap_or_else(|| panic!("{command} has none")).to_string();
            for example in examples.lines().skip(1) {
                let call = example.trim().split("  ").next().unwrap().split(" >").next().unwrap();
                assert!(Arguments::try_parse_from(call.split(' ')).is_ok(), "{call}");
            }
        }
    }
}
