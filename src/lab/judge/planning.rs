//! Plans the games that a verdict needs, and says when there have been enough.

use super::evidence::Evidence;
use super::verdict::{self, Conclusion};
use crate::LabError;
use crate::contrast::{BLANK_PICKS_RULE, Contrast};
use crate::dealer::Dealer;
use crate::experiment::{Experiment, rules_error};
use crate::fixture::RoundKind;
use crate::influence::Comparison;
use crate::inquiry::{BLANK, Inquiry, Pick, SPARE};
use crate::plan::{Plan, Versus};
use crate::run::Run;
use crate::session::{Batch, Session};
use crate::subject::{Subject, Terms, offered_beside};
use game::Game;
use language::check::rulebook::LayerChange;
use language::check::tree::{Expr, ExprKind};
use model::NameKind;
use model::platform::Deadline;
use model::source::SourceFile;
use std::collections::BTreeSet;

/// The file that gives the holder's rivals picks which do nothing.
pub const BLANK_PICKS_FILE: &str = "blank-picks.rules";
/// The rule's part in a game is looked into in this many rounds.
const ROUNDS_WATCHED: u64 = 600;
/// How many random decisions it takes to say that a pick does nothing while nobody holds it.
const DECISIONS_UNHELD: u64 = 5000;
/// The rest of the time is for the searches that end a verdict.
const SHARE_FOR_GAMES: f64 = 0.92;
const FEWEST_ROUNDS: u64 = 240;
const ROUNDS_IN_A_BATCH: [u64; 2] = [120, 20_000];

/// The plan of a verdict on a rule; or with none, on the game itself.
pub fn plan(with: &Game, subject: Option<&Subject>, terms: Terms, run: Run) -> Result<Plan, LabError> {
    let Some(subject) = subject else { return terms.plan(with, Inquiry { pick: None, tuning: None }, run) };
    let (name, without) = (subject.name.clone(), &subject.without);
    let (seats, seats_without) = (with.info().players.len(), without.info().players.len());
    if seats != seats_without {
        return Err(LabError::Input(format!(
            "{name} makes a game of {seats_without} players into one of {seats}, so the two cannot be compared; \
             judge the whole game with --whole"
        )));
    }
    let (mut game, mut pick) = (with.clone(), subject.as_pick(with)?);
    if let Some(pick) = &mut pick {
        pick.binds_all = pick.is_in_play || acts_unheld(with, without, pick, run)?;
        if let Some(with_blanks) = with_blanks(with, &pick.names).filter(|_| !pick.is_in_play) {
            (game, pick.has_blank) = (with_blanks, true);
        }
    }
    let plan = terms.plan(&game, Inquiry { pick, tuning: None }, run)?;
    let versus = Some(Versus { name, rules: game.recipe().clone() });
    Ok(Plan { rules: without.recipe().clone(), versus, watch: ROUNDS_WATCHED, ..plan })
}

/// Whether a rule that adds a pick also changes the games in which nobody takes it.
fn acts_unheld(with: &Game, without: &Game, pick: &Pick, run: Run) -> Result<bool, LabError> {
    let games = Comparison { with, without, base: without, follows_sight: Contrast::new(with, without).follows_sight };
    let dealer = Dealer { pick: Some(pick), ..Dealer::default() };
    games
        .in_any_game(&dealer, DECISIONS_UNHELD, Deadline::never(run.platform))
        .map_err(|it| rules_error(with, it, None))
}

/// How far one sitting has got through its shard's rounds.
#[derive(Default)]
pub(crate) struct Pace {
    /// The first round that has not been asked for, in any shard.
    round: u64,
    /// The games that the score comes from, in the rounds before it.
    games: u64,
    precision: Option<f64>,
}

impl Pace {
    /// A run stops early only by the width of its interval, and never by where that lies, which would bias it.
    pub fn next_games(
        &mut self,
        experiment: &Experiment,
        evidence: &Evidence,
        session: &Session,
    ) -> Result<Option<Batch>, LabError> {
        let (plan, precision) = (experiment.plan(), *self.precision.get_or_insert(session.precision(evidence.reach())));
        if session.is_past(SHARE_FOR_GAMES) || session.most_games.is_some_and(|most| self.games >= most) {
            return Ok(None);
        }
        if session.most_games.is_none() && evidence.rounds >= FEWEST_ROUNDS {
            let has_enough = match verdict::conclusion(experiment, evidence, session.run)? {
                Conclusion::Idle => true,
                Conclusion::TooFewGames => false,
                _ => evidence.reach() <= precision,
            };
            if has_enough {
                return Ok(None);
            }
        }
        let [least, most] = ROUNDS_IN_A_BATCH;
        let (end, mut games) = (self.round + (self.round / 4).clamp(least, most), Vec::new());
        while self.round < end && session.most_games.is_none_or(|most| self.games < most) {
            self.games += if plan.kind_of(self.round) == RoundKind::Main { plan.holders() as u64 } else { 0 };
            games.extend(plan.round(self.round));
            self.round += 1;
        }
        Ok(Some((games, SHARE_FOR_GAMES)))
    }
}

/// Each side must make its picks. Were the rival to take a real one, a rule that does nothing would seem weak.
fn with_blanks(game: &Game, names: &BTreeSet<String>) -> Option<Game> {
    blank_rules(game, names).into_iter().find_map(|text| {
        let mut recipe = game.recipe().clone();
        recipe.files.push(SourceFile { name: BLANK_PICKS_FILE.into(), text });
        let game = Game::compile(recipe).ok()?;
        offered_beside(&game, names).ok()?.contains(BLANK).then_some(game)
    })
}

/// Rules that might offer blank picks in the way that the real one is offered: in a list, or in a group of moves.
fn blank_rules(game: &Game, names: &BTreeSet<String>) -> Vec<String> {
    let (info, book, mut bodies) = (game.info(), game.rulebook(), Vec::new());
    for name in info.names.iter().filter(|name| names.contains(&name.name)) {
        let declaration = match name.kind {
            NameKind::Tag => "tags",
            NameKind::Token => "tokens",
            NameKind::Move => {
                let is_it = |member: &model::MoveId| info.moves[member.index()].name == name.name;
                let groups =
                    book.groups.iter().filter(|group| group.own_move.is_none() && group.members.iter().any(is_it));
                bodies.extend(
                    groups.map(|group| format!("move {BLANK} in {0} {{ }}\n  move {SPARE} in {0} {{ }}", group.name)),
                );
                continue;
            }
            _ => continue,
        };
        let is_it = |item: &Expr| matches!(item.kind, ExprKind::Word(word) if book.name(word).text == name.name);
        for (&list, definition) in &book.definitions {
            let mut layers = definition.layers.iter().map(|layer| &layer.change);
            if layers.any(|change| matches!(change, LayerChange::Addition { items, .. } if items.iter().any(is_it))) {
                let list = &book.name(list).written;
                bodies.push(format!("{declaration} {BLANK}, {SPARE}\n  add {BLANK}, {SPARE} to {list}"));
            }
        }
    }
    let rule = |body| {
        format!(
            "## Picks that do nothing, for a rule to be judged against.\nrule {BLANK_PICKS_RULE} {{\n  {body}\n}}\n"
        )
    };
    bodies.into_iter().map(rule).collect()
}
