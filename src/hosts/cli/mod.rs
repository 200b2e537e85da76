//! The command line: one file for each command, beside what they share.

mod balance;
mod bench;
mod check;
mod completions;
mod diff;
mod failure;
mod fmt;
mod game_args;
mod imported;
mod input;
mod inquiry_args;
mod interplay;
mod judge;
mod lab_args;
mod lab_output;
mod lab_run;
mod list;
#[cfg(feature = "lsp")]
mod lsp;
mod merge;
mod new;
mod output;
mod overwrite;
mod perft;
mod play;
mod print;
mod programs;
mod promises;
mod publish;
mod render;
mod replay;
mod results_file;
mod rules;
mod save_file;
#[cfg(feature = "server")]
mod serve;
mod simulate;
mod solve;
mod stored;
mod story;
mod test;
mod tune;
mod turns;
mod why;

use clap::{Parser, Subcommand};
use failure::Failure;
use game_args::GameArgs;
use std::ffi::OsString;
use std::process::ExitCode;

/// The compiler recurses as deep as a rule file nests, which a main thread's stack may not hold.
pub const STACK_BYTES: usize = 256 << 20;

/// Invent board games: write rules, stack house rules on them, play, test and measure.
#[derive(Parser)]
#[command(name = "houserules", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Never compile the rules to native code. Games are the same, and long runs are slower
    #[arg(long, global = true, display_order = 900)]
    interpret: bool,
}

const EXAMPLES: &str = "Examples:
  houserules list
  houserules play evasion-diamond
  houserules play checkers --without forced_capture --with my-rule.rules";

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Play(play::Args),
    #[cfg(feature = "server")]
    Serve(serve::Args),
    Publish(publish::Args),
    Render(render::Args),
    Print(print::Args),
    Replay(replay::Args),
    New(new::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Rules(rules::Args),
    Test(test::Args),
    Why(why::Args),
    Diff(diff::Args),
    Interplay(interplay::Args),
    Judge(judge::Args),
    Tune(tune::Args),
    Simulate(simulate::Args),
    Balance(balance::Args),
    Merge(merge::Args),
    Solve(solve::Args),
    Turns(turns::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    #[cfg(feature = "lsp")]
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::List(args) => list::run(args),
            Self::Play(args) => play::run(args),
            #[cfg(feature = "server")]
            Self::Serve(args) => serve::run(args),
            Self::Publish(args) => publish::run(args),
            Self::Render(args) => render::run(args),
            Self::Print(args) => print::run(args),
            Self::Replay(args) => replay::run(args),
            Self::New(args) => new::run(args),
            Self::Check(args) => check::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Rules(args) => rules::run(args),
            Self::Test(args) => test::run(args),
            Self::Why(args) => why::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Interplay(args) => interplay::run(args),
            Self::Judge(args) => judge::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Simulate(args) => simulate::run(args),
            Self::Balance(args) => balance::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Turns(args) => turns::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Bench(args) => bench::run(args),
            #[cfg(feature = "lsp")]
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Runs the command that the arguments name. The first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let CommandLine { command, interpret } = CommandLine::parse_from(arguments);
    if interpret {
        machine::force_interpreter();
    }
    crate::hosts::system::hold_during_writes();
    let done = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run()) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(Failure::input(format!("cannot start a thread: {error}"))),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
