//! `houserules interplay`

use super::promises::{self, Budget};
use super::{Failure, GameArgs, bench, output};
use crate::hosts::system::{System, disk, load};
use authoring::interplay::{self, Encounter, HuntReport, InterplayPlan, Party};
use authoring::testing::{self, TestSettings};
use game::Game;
use game::load::{GameChoice, has_extension, typed_form};
use indicatif::{ProgressBar, ProgressFinish};
use model::source::{Diagnostics, printable, suggest};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// For the whole games at random that the hunt for broken promises plays.
const MAX_TURNS: u64 = 1000;

/// Find short games in which a rule meets each of the others, and show what both did
///
/// For each other rule that is loaded, searches for a game in which both act on the same piece, cell or turn. Flags
/// the pairs whose load order changes the outcome, those in which a rule fails to act, and those that never met. It
/// also hunts for broken promises, and runs each rule's tests beside the others.
#[derive(clap::Args)]
#[command(after_help = "The rule under study is that of the last --with.

Examples:
  houserules interplay evasion-diamond --with my-rule.rules
  houserules interplay evasion-diamond --with my-rule.rules --against armor --write-tests
  houserules interplay magic-hats --all")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Study this rule instead
    #[arg(long, value_name = "RULE")]
    rule: Vec<String>,
    /// Study every rule that is loaded
    #[arg(long, conflicts_with = "rule")]
    all: bool,
    /// Hold it against this rule only
    #[arg(long, value_name = "RULE")]
    against: Vec<String>,
    /// Try at most this many decisions for each pair
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    /// Stop after this long, though the same seed may then give other games
    #[arg(long, value_name = "S", value_parser = bench::seconds)]
    seconds: Option<Duration>,
    /// Write the games as snapshot tests, to RULE-interplay.test.rules, which must not exist yet
    #[arg(long)]
    write_tests: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut chosen = args.game.load()?;
    chosen.seed = args.game.changes.seed.unwrap_or_default();
    let (game, parties) = (&chosen.game, interplay::parties(&chosen.game));
    let studied = args.studied(game, &parties)?;
    let others = if args.against.is_empty() { parties.iter().collect() } else { named(&args.against, &parties)? };
    let pairs = interplay::pairs(&studied, &others);
    let name = if let [only] = studied[..] { typed_form(&only.name) } else { game.info().name.clone() };
    let test_path = PathBuf::from(format!("{name}-interplay.test.rules"));
    for path in [test_path.clone(), test_path.with_extension("snapshot")] {
        if args.write_tests && path.exists() {
            return Err(Failure::input(format!("{} exists already: move or delete it first", path.display())));
        }
    }
    let opening = chosen.opening_decisions()?;
    // The promises get a part of the time.
    let time = args.seconds.filter(|_| !game.rulebook().promises.is_empty()).map(|time| time / 4);
    let among: Vec<usize> = studied.iter().chain(&others).map(|party| party.rule).collect();
    let hunted = promises::hunt(
        &chosen,
        Budget { among: Some(&among), effort: args.effort.div_ceil(2), max_turns: MAX_TURNS, time },
    )?;
    let stacked = testing::stack::check(game, &args.game.choice(), &disk::workspace());
    let plain = &game.plain()?;
    let inquiry = InterplayPlan {
        game,
        plain,
        pairs: &pairs,
        opening: &opening,
        effort: args.effort,
        seed: chosen.seed,
        time: args.seconds.map(|all| all - time.unwrap_or_default()),
    };
    let progress = ProgressBar::new(pairs.len() as u64).with_finish(ProgressFinish::AndClear);
    let found = interplay::search(&inquiry, &System, &|| progress.inc(1));
    drop(progress);
    let encounters =
        found.map_err(|mishap| Diagnostics { files: game.recipe().files.clone(), list: vec![mishap.error(game)] })?;
    // The tests come first, so that they are written even if nobody reads the report to its end.
    if args.write_tests {
        promises::write_tests(&hunted, &name, &args.game)?;
    }
    let remark =
        args.write_tests.then(|| write_tests(&test_path, &encounters, &args.game.choice(), &hunted)).transpose()?;
    let call = args.game.command_line();
    if args.json {
        let mut report = interplay::json(&encounters);
        (report["promises"], report["tests"]) = (hunted.json(game).into(), stacked.json().into());
        output::json(&report)?;
    } else {
        let mut found = stacked.warnings(game);
        found.list.splice(..0, hunted.errors(&call));
        let pairs = match encounters.is_empty() {
            true => "No other rule is loaded, so there is none to meet.\n".to_owned(),
            false => interplay::text(&encounters, &call),
        };
        let gap = if found.list.is_empty() { "" } else { "\n" };
        output::text(printable(&format!("{pairs}{}{gap}{found}", hunted.summary(game))))?;
    }
    remark.inspect(|remark| output::note(printable(remark)));
    Ok(())
}

impl Args {
    fn studied<'a>(&self, game: &Game, parties: &'a [Party]) -> Result<Vec<&'a Party>, Failure> {
        if self.all {
            return Ok(parties.iter().collect());
        } else if !self.rule.is_empty() {
            return named(&self.rule, parties);
        }
        let (files, mut choice) = (&game.recipe().files, self.game.choice());
        let last = choice.with.pop().unwrap_or(choice.game.clone());
        let earlier = load::recipe(&choice)?.files;
        let stem = |path: &str| typed_form(&Path::new(path).file_stem().unwrap_or_default().to_string_lossy());
        // A rule that the game includes adds no file, and a preset's last rule is its last file.
        let ways: [&dyn Fn(&Party) -> bool; 3] = [
            &|party| !earlier.contains(&files[party.file]),
            &|party| stem(&files[party.file].name) == stem(&last),
            &|party| has_extension(&last, "toml") && party.file + 1 == files.len(),
        ];
        let house_rules = parties.iter().filter(|party| !party.is_in_game_file);
        let mut found = ways.iter().map(|is_it| house_rules.clone().filter(|party| is_it(party)).collect::<Vec<_>>());
        found.find(|studied| !studied.is_empty()).ok_or_else(|| match self.game.changes.with.last() {
            Some(last) => Failure::input(format!("{last} adds no rule to this game")),
            None => Failure::usage("say which rule to study, with --with RULE, --rule RULE or --all"),
        })
    }
}

fn named<'a>(names: &[String], parties: &'a [Party]) -> Result<Vec<&'a Party>, Failure> {
    let known = || parties.iter().map(|party| party.name.as_str());
    if let Some(unknown) = names.iter().find(|name| !parties.iter().any(|party| party.is_called(name))) {
        let hint = match suggest(unknown, known()) {
            Some(close) => format!("did you mean `{close}`?"),
            None => format!("these are loaded: {}", known().collect::<Vec<_>>().join(", ")),
        };
        return Err(Failure::input(format!("no rule named `{unknown}` is loaded; {hint}")));
    }
    Ok(parties.iter().filter(|party| names.iter().any(|name| party.is_called(name))).collect())
}

/// Gives what to tell the user.
fn write_tests(
    path: &Path,
    encounters: &[Encounter],
    choice: &GameChoice,
    hunted: &HuntReport,
) -> Result<String, Failure> {
    if !encounters.iter().any(Encounter::has_a_game) {
        return Ok("No pair met, so no tests were written.".to_owned());
    }
    disk::write_new(path, &interplay::test_file(encounters, choice))?;
    let settings = TestSettings { update: true, ..TestSettings::default() };
    let report = testing::run(&disk::workspace(), &[path.to_owned()], &settings).map_err(Failure::Input)?;
    // A game in which two rules meet may be one that breaks a promise.
    if !report.failures.is_empty() && hunted.broken.is_empty() {
        return Err(Failure::input(format!("some of the tests in {} do not pass:\n{report}", path.display())));
    }
    let snapshots = path.with_extension("snapshot");
    Ok(format!("Wrote {} and {}. Read them before you keep them.", path.display(), snapshots.display()))
}
