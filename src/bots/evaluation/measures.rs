//! Single things that can be measured of a game or a position.

use crate::offered::random_legal;
use game::{Fault, Game, Runner, Status};
use machine::program::{Program, Query};
use model::{Player, Random};

/// The cost of a decision is reckoned from this many, or from as many as take this many simple operations.
const DECISIONS_PROFILED: u64 = 250;
const WORK_PROFILED: u64 = 1_000_000;
/// This many pairs of games are played to see what the secrets decide, each for at most this many decisions.
const TWIN_GAMES: u32 = 16;
const LONGEST_TWIN_GAME: u32 = 1000;

/// How often something was tried, and how often it was so.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub tries: u32,
    pub total: f32,
}

impl Tally {
    pub fn add(&mut self, amount: impl Into<f32>) {
        self.tries += 1;
        self.total += amount.into();
    }

    pub fn mean(self) -> f32 {
        self.total / self.tries.max(1) as f32
    }
}

/// Whether there is no score, so that what the players are placed by stands in for it. Of that, less is better.
pub fn goes_by_placing(program: &Program) -> bool {
    let queries = || program.entries.queries.iter().map(|&(query, _)| query);
    program.entries.scores.iter().all(Vec::is_empty)
        && !queries().any(|query| matches!(query, Query::SecretScore { .. }))
        && queries().any(|query| matches!(query, Query::Placing(_)))
}

/// One part of a score. What is meant for the end of a game may fail before that, and then counts for nothing.
pub fn score(scorer: &mut Runner, runner: &Runner, entry: u32) -> f32 {
    scorer.score_of(runner, entry).unwrap_or(0) as f32
}

/// For each player, the code of each part of the score. A bot works in worlds of its own, so secret scores count.
pub fn score_entries(program: &Program) -> Vec<Vec<u32>> {
    let (mut entries, is_placing) = (program.entries.scores.clone(), goes_by_placing(program));
    for &(query, entry) in &program.entries.queries {
        match query {
            Query::SecretScore { player, .. } => entries[player.index()].push(entry),
            Query::Placing(player) if is_placing => entries[player.index()].push(entry),
            _ => {}
        }
    }
    let parts = entries.iter().map(Vec::len).min().unwrap_or(0);
    entries.iter_mut().for_each(|own| own.truncate(parts));
    entries
}

/// How far a player's score is above the mean of their rivals'.
pub fn margin(game: &Game, entries: &[Vec<u32>], scorer: &mut Runner, runner: &Runner, of: Player) -> f32 {
    let (allies, mut rivals, mut own) = (&game.info().side_of(of).players, Tally::default(), Tally::default());
    for (player, entry) in (0..).map(Player).zip(entries).filter_map(|(player, parts)| Some((player, *parts.first()?)))
    {
        if allies.contains(&player) { &mut own } else { &mut rivals }.add(score(scorer, runner, entry));
    }
    own.mean() - rivals.mean()
}

/// Whether an `afterwards` would fail if the player to decide did nothing, as it does for a king in check.
pub fn is_pressed(scorer: &mut Runner, runner: &Runner) -> bool {
    runner.checks().iter().any(|&(_, check)| scorer.score_of(runner, check) == Ok(0))
}

pub fn count_pieces(program: &Program, words: &[u64]) -> u32 {
    words[..program.board.width].iter().map(|word| word.count_ones()).sum()
}

/// The simple operations in making a decision and working out the scores: as a rule, and in the dearest stretch of play.
pub fn work_of_a_decision(game: &Game) -> Result<[u64; 2], Fault> {
    let (mut runner, mut random) = (game.skimming_runner(), Random::new(0));
    let (mut decisions, mut work, mut dearest) = (0, 0, 0);
    runner.load(&game.start()?)?;
    while decisions < DECISIONS_PROFILED && work < WORK_PROFILED && runner.choices() > 0 {
        let (before, goal) = (decisions, (4 * decisions + 2).min(DECISIONS_PROFILED));
        let more = runner.work_in(&mut |runner| {
            while decisions < goal && runner.choices() > 0 {
                let index = random_legal(runner, &mut random)?;
                runner.take(index)?;
                decisions += 1;
            }
            Ok(())
        })?;
        (work, dearest) = (work + more, dearest.max(more / (decisions - before)));
    }
    let entries = score_entries(game.program()).concat();
    let scoring = game.runner().work_in(&mut |scorer| {
        entries.iter().for_each(|&entry| _ = score(scorer, &runner, entry));
        Ok(())
    })?;
    Ok([work / decisions.max(1) + scoring, dearest + scoring])
}

/// Whether most random games would end otherwise if the players had made other secret choices, and all the same open ones.
pub fn secrets_decide(game: &Game) -> Result<bool, Fault> {
    let (mut one, mut other, mut random, mut differing) = (game.runner(), game.runner(), Random::new(0), 0);
    for _ in 0..TWIN_GAMES {
        one.load(&game.start()?)?;
        other.load(&game.start()?)?;
        for _ in 0..LONGEST_TWIN_GAME {
            let statuses = [one.status(), other.status()];
            if statuses.iter().any(|status| matches!(status, Status::Over(_))) {
                differing += u32::from(statuses[0] != statuses[1]);
                break;
            }
            let index = one.random_choice(&mut random);
            let decision = one.decision(index);
            let twin = if game.info().is_secret(&decision) {
                Some(other.random_choice(&mut random))
            } else {
                other.find(&decision)
            };
            let Some(twin) = twin else { break };
            one.take(index)?;
            other.take(twin)?;
        }
    }
    Ok(2 * differing > TWIN_GAMES)
}
