use std::process::ExitCode;

fn main() -> ExitCode {
    epiweave::run(std::env::args_os())
}
