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

/// For each player, the code of each part of the score. A bot works in worlds of its own, so secret scores count.
pub fn score_entries(program: &Program) -> Vec<Vec<u32>> {
    let mut entries = program.entries.scores.clone();
    for &(query, entry) in &program.entries.queries {
        if let Query::SecretScore { player, .. } = query {
            entries[player.index()].push(entry);
        }
    }
    let parts = entries.iter().map(Vec::len).min().unwrap_or(0);
    entries.iter_mut().for_each(|own| own.truncate(parts));
    entries
}

/// How far a player's score is above the mean of their rivals'.
pub fn margin(
    game: &Game,
    entries: &[Vec<u32>],
    scorer: &mut Runner,
    runner: &Runner,
    of: Player,
) -> Result<f32, Fault> {
    let (allies, mut rivals, mut own) = (&game.info().side_of(of).players, Tally::default(), Tally::default());
    for (player, entry) in (0..).map(Player).zip(entries).filter_map(|(player, parts)| Some((player, *parts.first()?)))
    {
        if allies.contains(&player) { &mut own } else { &mut rivals }.add(scorer.score_of(runner, entry)? as f32);
    }
    Ok(own.mean() - rivals.mean())
}

/// Whether an `afterwards` would fail if the player to decide did nothing, as it does for a king in check.
pub fn is_pressed(scorer: &mut Runner, runner: &Runner) -> bool {
    runner.checks().iter().any(|&(_, check)| scorer.score_of(runner, check) == Ok(0))
}

pub fn count_pieces(program: &Program, words: &[u64]) -> u32 {
    words[..program.board.width].iter().map(|word| word.count_ones()).sum()
}

/// The simple operations in making a decision, and in working out the scores.
pub fn work_of_a_decision(game: &Game) -> Result<u64, Fault> {
    let (mut runner, mut random) = (game.skimming_runner(), Random::new(0));
    let (mut decisions, mut work) = (0, 0);
    runner.load(&game.start()?)?;
    while decisions < DECISIONS_PROFILED && work < WORK_PROFILED && runner.choices() > 0 {
        let goal = (4 * decisions + 2).min(DECISIONS_PROFILED);
        work += runner.work_in(&mut |runner| {
            while decisions < goal && runner.choices() > 0 {
                let index = random_legal(runner, &mut random)?;
                runner.take(index)?;
                decisions += 1;
            }
            Ok(())
        })?;
    }
    let entries = score_entries(game.program()).concat();
    let mut score =
        |scorer: &mut Runner| entries.iter().try_for_each(|&entry| scorer.score_of(&runner, entry).map(drop));
    Ok(work / decisions.max(1) + game.runner().work_in(&mut score)?)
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
