//! `houserules new`: a game or a house rule to start from.

use super::{Failure, output};
use crate::hosts::system::disk::{self, DISK};
use crate::hosts::system::load::{self, GameChoice, Loader};
use authoring::template;
use authoring::testing::{self, TestSettings};
use game::Game;
use game::load::{Template, has_extension, typed_form};
use language::syntax;
use model::source::printable;
use std::path::{Path, PathBuf};

/// Write a new game, or a house rule for a game, with a test that passes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The name of the game or rule. It is written to NAME.rules, which must not exist yet
    name: PathBuf,
    /// Write a house rule for this game: a shipped game's name, or a .rules file
    #[arg(long = "for", value_name = "GAME")]
    game: Option<String>,
    /// For a new game, `cards` writes a card game and its spreadsheet. For a house rule, start from this one of the
    /// game's templates, or from `turn-limit`, which fits any game
    #[arg(long, value_name = "TEMPLATE")]
    template: Option<String>,
}

const EXAMPLES: &str = "Examples:
  houserules new river-race
  houserules new wildwood --template cards
  houserules new sudden-death --for checkers
  houserules new rally --for evasion-diamond --template side";

pub fn run(args: Args) -> Result<(), Failure> {
    let path = match has_extension(&args.name, "rules") {
        true => args.name,
        false => args.name.with_added_extension("rules"),
    };
    let file = path.to_string_lossy().into_owned();
    let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(['-', ' '], "_");
    if !syntax::is_name(&name) {
        let advice = "use letters, digits and hyphens, and start with a letter";
        return Err(Failure::usage(format!("`{name}` cannot be the name of a game or rule: {advice}")));
    }
    if args.game.is_none() && load::shipped_games().iter().any(|game| game.name == typed_form(&name)) {
        let advice = format!(
            "choose another, or write a house rule for it with `houserules new NAME --for {}`",
            typed_form(&name)
        );
        return Err(Failure::usage(format!("a shipped game has that name: {advice}")));
    }
    let quoted = if file.contains(' ') { format!("\"{file}\"") } else { file.clone() };
    let (mut wrote, mut others) = (file.clone(), String::new());
    let played = match &args.game {
        Some(game) => {
            let rule = NewRule { name: &name, file: &file, game };
            others = rule.write(args.template.as_deref())?;
            format!("{game} --with {quoted}")
        }
        None => {
            match args.template.as_deref().map(typed_form).as_deref() {
                None => {
                    disk::write_new(&path, &template::game(&name))?;
                    others = format!("\nFor a card game and its spreadsheet, add --template {}.", template::CARDS);
                }
                Some(template::CARDS) => wrote += &format!(" and {}", write_card_game(&path, &name)?.display()),
                Some(other) => {
                    let advice = "for a house rule's template, name its game with --for";
                    return Err(Failure::usage(format!(
                        "a new game has no template `{other}`, only `cards`; {advice}"
                    )));
                }
            }
            quoted.clone()
        }
    };
    if args.game.is_some() && path.with_extension("snapshot").exists() {
        wrote += &format!(", with its snapshots in {}", path.with_extension("snapshot").display());
    }
    let mut next = vec![format!("play {played}"), format!("test {quoted}"), format!("check {quoted}")];
    next.extend(args.game.is_some().then(|| format!("interplay {played}")));
    let next: String = next.iter().map(|command| format!("\n  houserules {command}")).collect();
    output::line(printable(&format!("Wrote {wrote}. Edit it, and try:{next}{others}")))
}

/// Gives the path of its CSV file. Either both files are written, or neither.
fn write_card_game(path: &Path, name: &str) -> Result<PathBuf, Failure> {
    let sheet = path.with_extension("csv");
    let (rules, cards) = template::card_game(name, &sheet.file_name().unwrap_or_default().to_string_lossy());
    disk::write_new(path, &rules)?;
    disk::write_new(&sheet, cards).inspect_err(|_| _ = DISK.remove(path))?;
    Ok(sheet)
}

/// One that is to be written.
struct NewRule<'a> {
    name: &'a str,
    file: &'a str,
    game: &'a str,
}

impl NewRule<'_> {
    /// Gives a line about the game's other templates, if it has any.
    fn write(&self, wanted: Option<&str>) -> Result<String, Failure> {
        let Self { name, game, .. } = *self;
        let sources = load::sources(&GameChoice::named(game))?;
        let templates = disk::workspace().templates(&sources)?;
        let base = Game::compile(sources.recipe)?;
        if base.info().rules.iter().any(|rule| !rule.is_top_level && rule.name == name) {
            return Err(Failure::input(format!("{game} has a rule named `{name}` already: choose another name")));
        }
        let mut names: Vec<&str> =
            templates.iter().map(|own| own.name.as_str()).chain([template::TURN_LIMIT]).collect();
        let chosen = wanted.map_or(names[0].to_owned(), typed_form);
        match templates.iter().find(|own| own.name == chosen) {
            Some(own) => self.write_from(own, &base)?,
            None if chosen == template::TURN_LIMIT => self.write_turn_limit(&base)?,
            None => {
                return Err(Failure::input(format!("{game} has no template `{chosen}`; it has: {}", names.join(", "))));
            }
        }
        names.retain(|other| *other != chosen);
        Ok(match names.is_empty() {
            true => String::new(),
            false => format!("\nThat is the template `{chosen}`. For another, add --template {}.", names.join(" or ")),
        })
    }

    fn write_turn_limit(&self, base: &Game) -> Result<(), Failure> {
        let rule = template::house_rule(self.name, &base.info().name.replace('-', "_"));
        let stacked = self.stacked(&rule)?;
        let test = template::first_turn_test(self.name, &stacked).map_err(|fault| Failure::fault(&stacked, fault))?;
        Ok(disk::write_new(self.file.as_ref(), &(rule + &test))?)
    }

    /// Takes the snapshots afresh, as they hold the rule's name. Nothing is left behind unless the tests pass.
    fn write_from(&self, own: &Template, base: &Game) -> Result<(), Failure> {
        let Self { name, game, .. } = *self;
        let (path, text) = (PathBuf::from(self.file), template::renamed(&own.file, name)?);
        if template::is_taken(base, name) {
            return Err(Failure::input(format!("`{name}` means something in {game} already: choose another name")));
        }
        self.stacked(&text)?;
        let snapshots = path.with_extension("snapshot");
        if snapshots.exists() && !path.exists() {
            return Err(Failure::input(format!("{} exists already: choose another name", snapshots.display())));
        }
        disk::write_new(&path, &text)?;
        let settings = TestSettings { update: true, ..TestSettings::default() };
        let problem = match testing::run(&disk::workspace(), std::slice::from_ref(&path), &settings) {
            Ok(report) if report.failures.is_empty() => return Ok(()),
            Ok(report) => report.to_string(),
            Err(problem) => problem,
        };
        for written in [path, snapshots] {
            let _ = DISK.remove(&written);
        }
        Err(Failure::input(format!("the tests of {} do not pass under this name:\n{problem}", own.file.name)))
    }

    fn stacked(&self, rule: &str) -> Result<Game, Failure> {
        let Self { file, game, .. } = *self;
        let loader = Loader { overrides: [(file.to_owned(), rule.to_owned())].into(), ..Loader::default() };
        let choice = GameChoice { with: vec![file.to_owned()], ..GameChoice::named(game) };
        let stacked = Game::compile(loader.sources(&choice)?.recipe)?;
        if loader.sources(&GameChoice::named(file)).is_err() {
            return Err(Failure::usage(format!("{file} would not find its game: write it in the folder of {game}")));
        }
        Ok(stacked)
    }
}
