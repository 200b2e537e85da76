//! `houserules bench`

use super::{Failure, GameArgs, output};
use crate::hosts::system::System;
use game::playout_totals::PlayoutTotals;
use game::profile::LineCost;
use game::{Fault, Runner, State};
use model::Random;
use serde::Serialize;
use std::time::{Duration, Instant};

/// The clock is read once a batch, and batches grow until they take this long.
const BATCH: Duration = Duration::from_millis(2);
const LINES_SHOWN: usize = 12;

/// Time uniformly random whole games, on one thread
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules bench checkers
  houserules bench evasion-diamond --seconds 10 --json
  houserules bench chess --think
  houserules bench my-game.rules --profile")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How long to play for
    #[arg(long, value_name = "S", default_value = "3", value_parser = seconds)]
    seconds: Duration,
    /// Stop a game after this many turns
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    max_turns: u64,
    /// List the lines of the rules that cost the most, and those that go cell by cell
    #[arg(long)]
    profile: bool,
    /// Also time the search of the `think` bot
    #[arg(long)]
    think: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Speed {
    playouts_per_second: f64,
    decisions_per_playout: f64,
    turns_per_playout: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions_per_second: Option<f64>,
    playouts: u64,
    unfinished: u64,
    seconds: f64,
    load_milliseconds: f64,
    state_bytes: usize,
    /// `None` on the interpreter.
    native_compile_milliseconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<ProfileReport>,
}

#[derive(Serialize)]
struct ProfileReport {
    turns: u64,
    lines: Vec<LineCost>,
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

pub fn run(args: Args) -> Result<(), Failure> {
    let began = Instant::now();
    let chosen = args.game.load()?;
    let load_time = began.elapsed();
    let game = &chosen.game;
    let failure = |fault| Failure::fault(game, fault);
    let start = match chosen.opening {
        Some(_) => chosen.start(None)?.now().state.clone(),
        None => game.start().map_err(failure)?,
    };
    let began = Instant::now();
    let compile_time = game.go_native().then(|| began.elapsed());
    let mut runner = game.runner();
    let time = args.seconds / (1 + u32::from(args.profile) + u32::from(args.think));
    let play = |runner: &mut Runner| measure(runner, &start, Random::new(chosen.seed), time, args.max_turns);
    let ((totals, elapsed), mut profile) = (play(&mut runner).map_err(failure)?, None);
    if args.profile {
        let mut turns = 0;
        let lines = runner.profile(|runner| play(runner).map(|(totals, _)| turns = totals.turns)).map_err(failure)?;
        profile = Some(ProfileReport { turns, lines });
    }
    let searched = args.think.then(|| bots::time_search(game, &start, chosen.seed, &System, time));
    let (playouts, searched) = (totals.playouts as f64, searched.transpose().map_err(failure)?);
    let report = Speed {
        playouts_per_second: playouts / elapsed.as_secs_f64(),
        decisions_per_playout: totals.decisions as f64 / playouts,
        turns_per_playout: totals.turns as f64 / playouts,
        positions_per_second: searched.map(|(positions, time)| positions as f64 / time.as_secs_f64().max(1e-9)),
        playouts: totals.playouts,
        unfinished: totals.unfinished,
        seconds: elapsed.as_secs_f64(),
        load_milliseconds: load_time.as_secs_f64() * 1e3,
        state_bytes: game.state_size(),
        native_compile_milliseconds: compile_time.map(|time| time.as_secs_f64() * 1e3),
        profile,
    };
    if args.json { output::json(&report) } else { output::text(report.table()) }
}

fn measure(
    runner: &mut Runner,
    start: &State,
    mut random: Random,
    time: Duration,
    max_turns: u64,
) -> Result<(PlayoutTotals, Duration), Fault> {
    let (mut totals, mut elapsed, mut batch) = (PlayoutTotals::default(), Duration::ZERO, 1);
    let began = Instant::now();
    while totals.playouts == 0 || elapsed < time {
        totals.play(batch, runner, start, &mut random, max_turns)?;
        let before = std::mem::replace(&mut elapsed, began.elapsed());
        if elapsed - before < BATCH {
            batch *= 2;
        }
    }
    Ok((totals, elapsed))
}

impl Speed {
    fn table(&self) -> String {
        let native = |time| format!("native code, compiled in {time:.1} ms");
        let rows = [
            ("playouts a second", format!("{:.0}", self.playouts_per_second)),
            ("decisions a second", format!("{:.0}", self.playouts_per_second * self.decisions_per_playout)),
            ("decisions a playout", format!("{:.1}", self.decisions_per_playout)),
            ("turns a playout", format!("{:.1}", self.turns_per_playout)),
            ("unfinished", format!("{} of {}", self.unfinished, self.playouts)),
            ("load time", format!("{:.1} ms", self.load_milliseconds)),
            ("state size", format!("{} bytes", self.state_bytes)),
            ("run on", self.native_compile_milliseconds.map_or("the interpreter".into(), native)),
        ];
        let searched = self.positions_per_second.map(|speed| ("think", format!("{speed:.0} positions a second")));
        let rows = rows.iter().chain(&searched).map(|(name, value)| format!("{name:<21}{value}\n"));
        rows.chain(self.profile.iter().map(ProfileReport::table)).collect()
    }
}

impl ProfileReport {
    fn table(&self) -> String {
        let all = self.lines.iter().map(|line| line.work).sum::<u64>() as f64;
        let mut text = String::from(
            "\nWhere the work goes (estimated from the instructions run; a `let` counts where it is used):\n",
        );
        for LineCost { file, line, text: rule, work, cells, why } in self.lines.iter().take(LINES_SHOWN) {
            text += &format!("{:4.0}%  {file}:{line}  {rule}\n", 100.0 * *work as f64 / all);
            if let Some(why) = why {
                let cells = *cells as f64 / self.turns.max(1) as f64;
                text += &format!("       goes cell by cell, {cells:.1} cells a turn: {why}\n");
            }
        }
        text
    }
}
