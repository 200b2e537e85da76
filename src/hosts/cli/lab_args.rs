//! The flags that `simulate` and `balance` share, and the run that they ask for.

use super::lab_output::{Collector, ReportArgs};
use super::programs::Programs;
use super::results_file::ResultsFile;
use super::{Failure, GameArgs, output};
use crate::hosts::system::System;
use crate::hosts::system::disk::DISK;
use crate::hosts::system::load::{self, Sources};
use bots::BotSpec;
use bots::guest::Entrant;
use clap::value_parser;
use game::Game;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lab::{Experiment, Plan, PlayedGames, ResultsReader, Run, Shard, Variation};
use model::source::{Diagnostic, Diagnostics, printable};
use std::path::PathBuf;

/// Fixed, so that shards and resumed runs agree without being told.
const DEFAULT_SEED: u64 = 1;
/// The most values that `--vary` takes from a range without their being listed.
const LONGEST_RANGE: i64 = 32;
const DEFAULT_BOT: BotSpec = BotSpec::Iterations(100);
const DEFAULT_GAMES: u64 = 1000;
/// A program that forfeits every game should not fill the screen.
const MOST_FORFEITS_SHOWN: u32 = 5;
const PROGRESS: &str = "{wide_bar} {human_pos}/{human_len} games, about {eta} left";

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// A bot for each seat, or one for all: random, easy, medium, hard, think:N, think:2s, mcts:N, mcts:2s or
    /// run:COMMAND [default: mcts:100, and in `balance` think:20]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<Entrant>,
    /// How many games to play [default: 1000, and 6000 where `balance` ranks set-up choices]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Plan::MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    programs: Programs,
    /// Give an option each of its values in turn, or each of those listed
    #[arg(long, value_name = "OPTION[=A,B]")]
    vary: Vec<String>,
    /// Call a game unfinished after this many turns
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_TURNS, value_parser = value_parser!(u64).range(1..))]
    max_turns: u64,
    /// Count endings, rules, moves and cells in the first N games, which slows them
    #[arg(long, value_name = "N", default_value_t = Plan::WATCH)]
    watch: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write each game to this JSON Lines file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    results: Option<PathBuf>,
    /// Go on with the --results file, if it exists
    #[arg(long, requires = "results", help_heading = "Long runs")]
    resume: bool,
    /// Play only the Ith of N equal parts of the run; `merge` joins them
    #[arg(long, value_name = "I/N", requires = "results", help_heading = "Long runs")]
    shard: Option<Shard>,
    #[command(flatten)]
    report: ReportArgs,
}

impl RunArgs {
    /// The game as it was chosen, and a plain run of it.
    pub fn plan(&self) -> Result<(Game, Plan), Failure> {
        let Sources { recipe, opening, seed, .. } = load::sources(&self.game.choice())?;
        let game = Game::compile(recipe.clone())?;
        let seats = game.info().players.len();
        let players = match &self.players[..] {
            [] => vec![Entrant::Bot(DEFAULT_BOT); seats],
            [only] => vec![only.clone(); seats],
            _ => self.players.clone(),
        };
        let seed = self.game.changes.seed.or(seed).unwrap_or(DEFAULT_SEED);
        let mut vary: Vec<Variation> = Vec::new();
        for text in &self.vary {
            let variation = variation(&game, text)?;
            let taken =
                vary.iter().map(|other| &other.option).chain(self.game.changes.set.iter().map(|(name, _)| name));
            if taken.map(|name| name.replace('-', "_")).any(|name| name == variation.option) {
                return Err(Failure::usage(format!("`{}` is given twice, by --set or --vary", variation.option)));
            }
            vary.push(variation);
        }
        let plan = Plan::new(recipe, Vec::new(), self.games.unwrap_or(DEFAULT_GAMES), seed);
        Ok((game, Plan { players, vary, opening, max_turns: self.max_turns, watch: self.watch, ..plan }))
    }

    /// Pairs a plan's games, and gives it other defaults. A file that was begun unpaired goes on as it began.
    pub fn paired(&self, plan: Plan, bot: BotSpec, games: Option<u64>) -> Plan {
        if self.begun().is_some_and(|begun| !begun.paired) {
            return plan;
        }
        let players = if self.players.is_empty() { vec![Entrant::Bot(bot); plan.players.len()] } else { plan.players };
        Plan { paired: true, players, games: self.games.or(games).unwrap_or(DEFAULT_GAMES), ..plan }
    }

    /// The plan of the run that is being resumed.
    fn begun(&self) -> Option<Plan> {
        let path = self.results.as_deref().filter(|_| self.resume)?;
        Some(ResultsReader::new(path, DISK.open(path).ok()?).ok()?.plan)
    }

    /// Plays whatever is left of the plan, and reports.
    pub fn play(&self, plan: Plan) -> Result<(), Failure> {
        let plan = match self.begun() {
            Some(begun) => plan.under_rules_of(&begun),
            None => plan,
        };
        let experiment = Experiment::new(plan)?;
        let (plan, shard) = (experiment.plan(), self.shard.unwrap_or(Shard::WHOLE));
        let mut collector = Collector::new(&self.report, &experiment, self.results.as_slice())?;
        let open = |path| ResultsFile::open(path, &experiment, shard, self.resume, &mut |record| collector.add(record));
        let (mut results, played) = self.results.as_deref().map(open).transpose()?.unzip();
        let played: PlayedGames = played.unwrap_or_default();
        if played.count() > 0 {
            output::note(format_args!("Resuming: {} of {} games are played.", played.count(), shard.size(plan)));
        }
        let style = ProgressStyle::with_template(PROGRESS).unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = ProgressBar::new(shard.size(plan)).with_style(style).with_finish(ProgressFinish::AndClear);
        progress.set_position(played.count());
        progress.reset_eta();
        let run = Run::new(&System, self.threads.map(usize::from)).launching(&self.programs);
        let mut forfeits = 0;
        run.play(&experiment, &mut played.rest(shard, plan), &mut |record| {
            results.iter_mut().try_for_each(|file| file.add(&record))?;
            if let Some(forfeit) = record.forfeit.as_ref().filter(|_| forfeits < MOST_FORFEITS_SHOWN) {
                forfeits += 1;
                progress.suspend(|| output::note(printable(&format!("In game {}, {forfeit}", record.game))));
            }
            collector.add(record);
            progress.inc(1);
            Ok(())
        })?;
        progress.finish_and_clear();
        let closed = results.map(ResultsFile::close).transpose();
        let reported = collector.report();
        closed?;
        reported
    }
}

/// Reads `OPTION` or `OPTION=A,B`. The compiler judges the values.
fn variation(game: &Game, text: &str) -> Result<Variation, Failure> {
    let (name, listed) = text.split_once('=').map_or((text, None), |(name, values)| (name, Some(values)));
    let (name, options) = (name.trim().replace('-', "_"), &game.info().options);
    let Some(option) = options.iter().find(|option| option.name == name) else {
        let error = Diagnostic::error(None, format!("{} has no option `{name}` to vary", game.info().name));
        let list = vec![error.did_you_mean(&name, options.iter().map(|option| option.name.as_str()))];
        return Err(Diagnostics { files: Vec::new(), list }.into());
    };
    let values: Vec<String> = match (listed, option.range) {
        (Some(listed), _) => listed.split(',').map(|value| value.trim().to_owned()).collect(),
        (None, None) => option.choices.clone(),
        (None, Some((low, high))) if high - low < LONGEST_RANGE => {
            (low..=high).map(|value| value.to_string()).collect()
        }
        (None, Some((low, high))) => {
            return Err(Failure::usage(format!(
                "`{name}` has too many values; list some, as in --vary {name}={low},{high}"
            )));
        }
    };
    match values.iter().enumerate().find(|&(place, value)| values[..place].contains(value)) {
        Some((_, value)) => Err(Failure::usage(format!("--vary lists `{value}` twice"))),
        None => Ok(Variation { option: name, values }),
    }
}
