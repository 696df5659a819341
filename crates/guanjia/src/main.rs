//! guanjia (管家): say a sentence and it gets done.

mod chat;
mod cli;
mod serve;
mod tui;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os().skip(1), std::env::vars_os()).into()
}
