//! `houserules judge`

use super::lab_output::check_outputs;
use super::save_file::SaveFile;
use super::{Failure, GameArgs, bench, output};
use crate::hosts::system::disk::DISK;
use crate::hosts::system::{System, load};
use clap::value_parser;
use game::load::typed_form;
use game::{Game, Recipe};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lab::judge::{JudgeSettings, JudgeTask, Judgement, judge};
use lab::{Plan, Run, render};
use language::syntax;
use model::source::printable;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_SEED: u64 = 1;

/// Say whether a rule is strong, weak or fair, and give the evidence
///
/// A rule that a player picks is held by one side and not the other. A rule that binds everybody is compared with
/// the game without it. With no rule, the game itself is judged.
#[derive(clap::Args)]
#[command(mut_arg("opening", |opening| opening.hide(true)))]
#[command(after_help = "The rule that is judged is that of the last --with.

Examples:
  houserules judge evasion-diamond --with my-power.rules
  houserules judge checkers --with tough-kings.rules --report verdict.html
  houserules judge checkers --rule forced_capture --seconds 20
  houserules judge my-game.rules")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Judge this rule instead, which is loaded already
    #[arg(long, value_name = "RULE")]
    rule: Option<String>,
    /// Judge the game as a whole, with all its rules
    #[arg(long, conflicts_with = "rule")]
    whole: bool,
    /// Stop after this long, if the answer is not clear sooner
    #[arg(long, value_name = "S", default_value = "60", value_parser = bench::seconds)]
    seconds: Duration,
    /// Stop after this many games between the stronger bots
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Make the stronger bots think:N [default: what suits the game and --seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    think: Option<u32>,
    /// Call a game unfinished after this many turns
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_TURNS, value_parser = value_parser!(u64).range(1..))]
    max_turns: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Where to write a short game that the rule decided [default: RULE-judged.save]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write no such game
    #[arg(long, conflicts_with = "save")]
    no_save: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let run = Run::new(&System, args.threads.map(usize::from)).for_at_most(args.seconds);
    let sources = load::sources(&args.game.choice())?;
    if !sources.opening.is_empty() {
        return Err(Failure::usage(
            "`judge` makes the picks and plays the openings itself; `simulate` takes an opening",
        ));
    }
    check_outputs(args.report.as_deref(), args.save.as_deref(), &[])?;
    let seed = args.game.changes.seed.or(sources.seed).unwrap_or(DEFAULT_SEED);
    let terms = JudgeSettings {
        time: args.seconds,
        seed,
        most_games: args.games,
        effort: args.think,
        max_turns: args.max_turns,
    };
    let case = JudgeTask { rule: args.rule_to_judge(&sources.recipe)?, rules: sources.recipe };
    let style = ProgressStyle::with_template("{spinner} {human_pos} games in {elapsed}");
    let progress = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let progress = progress.with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(200));
    let judgement = judge(case, terms, run, &|games| progress.set_position(games))?;
    progress.finish_and_clear();
    args.hand_over(&judgement)
}

impl Args {
    /// Its name, and the game without it.
    fn rule_to_judge(&self, rules: &Recipe) -> Result<Option<(String, Recipe)>, Failure> {
        let mut choice = self.game.choice();
        let (named, mut without) = match self.rule.clone().or_else(|| choice.with.pop()) {
            _ if self.whole => return Ok(None),
            Some(named) => (named, load::recipe(&choice)?),
            None => match without_house_rule(rules, &choice.game) {
                Some(without) => (choice.game.clone(), without),
                None => return Ok(None),
            },
        };
        let name = Path::new(&named).file_stem().map_or(named.clone(), |stem| stem.to_string_lossy().into_owned());
        if without == *rules {
            choice.without.push(name.clone());
            without = load::recipe(&choice)?;
        }
        let without = without.less_stray_options();
        // A rule is best known by the name that its file gives it.
        let (with, old) = (Game::compile(rules.clone())?, Game::compile(without.clone())?);
        let is_new = |rule: &&model::RuleInfo| old.info().rules.iter().all(|other| other.name != rule.name);
        let new: Vec<_> = with.info().rules.iter().filter(|rule| !rule.is_top_level).filter(is_new).collect();
        Ok(Some((if let [only] = new[..] { only.name.clone() } else { name }, without)))
    }

    /// A closed pipe does not stop the files from being written, nor a full disk the verdict from being printed.
    fn hand_over(&self, judgement: &Judgement) -> Result<(), Failure> {
        let by_default = || judgement.rule.as_ref().map(|rule| format!("{}-judged.save", typed_form(rule)).into());
        let path: Option<PathBuf> = self.save.clone().or_else(by_default).filter(|_| !self.no_save);
        let write = |(path, text): (PathBuf, &String)| SaveFile::claim(path.clone())?.write(text).map(|()| path);
        let saved = path.zip(judgement.example.as_ref()).map(write).transpose();
        let path = saved.as_ref().ok().and_then(|path| Some(path.as_ref()?.display().to_string()));
        let printed = if self.json {
            let mut json = serde_json::json!(judgement);
            json["example"] = path.into();
            output::json(&json)
        } else {
            let advice = path
                .map(|path| format!("To see a short game that it decided: houserules replay {}\n", printable(&path)));
            output::text(render::judgement_text(judgement) + &advice.unwrap_or_default())
        };
        if let Some(path) = &self.report {
            DISK.write_text(path, &render::judgement_page(judgement))?;
        }
        match saved {
            // Nobody asked for the file, so the verdict stands without it.
            Err(Failure::Input(message)) if self.save.is_none() => output::note(printable(&message)),
            saved => drop(saved?),
        }
        printed
    }
}

/// Where a house rule's file stands for its game, the game without it.
fn without_house_rule(rules: &Recipe, typed: &str) -> Option<Recipe> {
    let mut without = rules.clone();
    while without.files.pop_if(|file| file.is_attachment()).is_some() {}
    let last = without.files.pop().filter(|file| Path::new(&file.name).file_name() == Path::new(typed).file_name())?;
    syntax::parse(&last.text, 0).tree.game.is_none().then_some(without)
}
