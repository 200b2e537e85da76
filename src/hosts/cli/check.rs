//! `houserules check`: errors and warnings about games, house rules and presets.

use super::fmt::rule_files;
use super::game_args::{ChosenGame, RuleFlags};
use super::promises::{self, Budget};
use super::{Failure, GameArgs, output};
use crate::hosts::system::disk::{self, DISK};
use crate::hosts::system::load;
use authoring::lint::{self, TrialPlan};
use authoring::testing::{self, editing};
use game::load::typed_form;
use language::syntax;
use language::syntax::ast;
use model::source::{Diagnostics, Severity, SourceFile, printable};
use std::path::{Path, PathBuf};

/// Find the mistakes in games, house rules and presets
///
/// Reads the rules, runs the set-up and plays random games. Warns of a clause or statement that never did anything,
/// an unused name, a game that never ended, two rules that replace one action, and a move that gives a secret away.
/// Runs each rule's tests beside the other rules, and hunts for a game that breaks a promise.
/// Says which rules are set aside, and why.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Rule files, presets, folders of rule files, or shipped games' names
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    changes: RuleFlags,
    /// Play at most this many random games; fewer once nothing is left to look for. With 0, no promise is hunted either
    #[arg(long, value_name = "N", default_value_t = 200)]
    games: u64,
    /// Give up on a game after this many turns
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_turns: u64,
    /// Try about this many decisions to break each rule's promises [default: 100 for each of --games]
    #[arg(long, value_name = "N")]
    effort: Option<u64>,
    /// Write each game that breaks a promise as a test, to NAME-promises.test.rules, which must not exist yet
    #[arg(long)]
    write_tests: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the compiled program and the clauses that go cell by cell, and play no games
    #[arg(long)]
    program: bool,
}

const EXAMPLES: &str = "Examples:
  houserules check my-game.rules
  houserules check checkers --with one-rule.rules --with another.rules
  houserules check checkers --program";

pub fn run(args: Args) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for path in rule_files(&args.files)? {
        match args.check(&path) {
            // The status must tell of every file, even when nobody reads the list of them.
            Ok(()) | Err(Failure::PipeClosed) => {}
            Err(failure) => {
                failure.report();
                outcome = Err(Failure::Reported);
            }
        }
    }
    outcome
}

impl Args {
    fn check(&self, path: &Path) -> Result<(), Failure> {
        let name = path.to_string_lossy().into_owned();
        let seed = self.changes.seed;
        let mut call = GameArgs { game: name.clone(), changes: self.changes.clone() };
        let mut remark = String::new();
        match rules_without_a_game(path)? {
            Some(tree) if tree.rules.is_empty() && (tree.clauses.is_empty() || path.ends_with("prelude.rules")) => {
                return output::line(format_args!("{}: no mistakes in how it is written", printable(&name)));
            }
            Some(tree) if tree.rules.iter().all(|rule| rule.game.is_none()) => {
                call = on_some_game(call, &tree);
                remark = format!(" of {}", call.game);
                output::note(printable(&format!("{name} names no game, so it is checked on {}", call.game)));
            }
            Some(tree) => add_needed_rules(&mut call, &tree),
            None => {}
        }
        let chosen = ChosenGame { seed: seed.unwrap_or(1), ..call.load()? };
        let ChosenGame { game, opening, .. } = &chosen;
        if self.program {
            return output::text(printable(&game.listing()));
        }
        for (rule, why) in &game.rulebook().set_aside {
            output::line(printable(&format!(
                "{name}: `{}` is set aside, because {why}",
                game.info().rules[*rule].name
            )))?;
        }
        let plan = TrialPlan {
            games: self.games,
            max_turns: self.max_turns,
            seed: chosen.seed,
            opening: opening.as_ref(),
            choice: &call.choice(),
            workspace: &disk::workspace(),
            call: &call.command_line(),
        };
        let (mut list, tally) = lint::check(game, &plan);
        if self.games > 0 && list.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            let effort = self.effort.unwrap_or(self.games.saturating_mul(100));
            let report =
                promises::hunt(&chosen, Budget { among: None, effort, max_turns: self.max_turns, time: None })?;
            list.splice(..0, report.errors(plan.call));
            if self.write_tests {
                promises::write_tests(&report, &path.file_stem().unwrap_or_default().to_string_lossy(), &call)?;
            }
        }
        let mut found = testing::stack::warnings(game, plan.choice, plan.workspace);
        found.list.splice(..0, list);
        if found.list.iter().any(|diagnostic| self.strict || diagnostic.severity == Severity::Error) {
            return Err(found.into());
        }
        let verdict = match found.list.len() {
            0 => "no mistakes".to_owned(),
            1 => "1 warning".to_owned(),
            count => format!("{count} warnings"),
        };
        if !found.list.is_empty() {
            output::diagnostics(&found);
        }
        if tally.unfinished > 0 {
            remark += &format!(", {} unfinished", tally.unfinished);
        }
        output::line(printable(&format!("{name}: {verdict}, after {tally}{remark}")))
    }
}

/// The tree of a rule file that has no `game` line. What else the path may be is for the loader to say.
fn rules_without_a_game(path: &Path) -> Result<Option<ast::File>, Failure> {
    let Ok(text) = DISK.read_rule_file(path) else { return Ok(None) };
    let syntax::Parsed { tree, errors } = syntax::parse(&text, 0);
    let is_only_tests = tree.rules.is_empty() && (tree.clauses.is_empty() || path.ends_with("prelude.rules"));
    let unreadable_tests = if errors.is_empty() { editing::mistakes(&tree) } else { Vec::new() };
    if !unreadable_tests.is_empty() {
        let files = vec![SourceFile { name: path.display().to_string(), text }];
        return Err(Diagnostics { files, list: unreadable_tests }.into());
    }
    // Any other file's mistakes are told when it is loaded, with its other errors.
    if !errors.is_empty() && tree.game.is_none() && (is_only_tests || tree.is_outline_unread) {
        let files = vec![SourceFile { name: path.display().to_string(), text }];
        return Err(Diagnostics { files, list: errors }.into());
    }
    Ok(tree.game.is_none().then_some(tree))
}

/// A rule for any game is checked on the one that its tests name, or else on the shipped game that fits it best.
fn on_some_game(call: GameArgs, tree: &ast::File) -> GameArgs {
    let on = |game: String| {
        let mut changes = call.changes.clone();
        changes.with.insert(0, call.game.clone());
        GameArgs { game, changes }
    };
    let steps = tree.tests.iter().flat_map(|test| &test.steps);
    let tested = steps.filter_map(|step| step.text.strip_prefix("game ")).map(|game| game.trim().to_owned()).take(1);
    let mut best = (usize::MAX, call.clone());
    for candidate in tested.chain(load::shipped_games().into_iter().map(|game| game.name)).map(on) {
        match load::game(&candidate.choice()) {
            Ok(_) => return candidate,
            Err(errors) if errors.list.len() < best.0 => best = (errors.list.len(), candidate),
            Err(_) => {}
        }
    }
    best.1
}

/// A house rule is checked with the others that it needs, where they can be found by name.
fn add_needed_rules(call: &mut GameArgs, tree: &ast::File) {
    if lint::needed_rules(tree).is_empty() || load::game(&call.choice()).is_ok() {
        return;
    }
    for needed in lint::needed_rules(tree) {
        call.changes.with.push(typed_form(needed));
        if load::sources(&call.choice()).is_err() {
            call.changes.with.pop();
            return;
        }
    }
}
