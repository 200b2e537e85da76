//! The warnings and errors that come from playing at random.

use super::files::FileFacts;
use super::{TrialPlan, endless, secrets, tested};
use game::record::Match;
use game::{Fault, Game};
use model::ordering::IntoTree;
use model::platform::Deadline;
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseInfo, ClauseRole, Decision, Info, Random};
use std::collections::BTreeMap;
use std::time::Duration;

/// Play stops after this many games once every rule has fired, or once none of them has ended.
const ENOUGH_GAMES: u64 = 10;
/// A game may take this many decisions for each turn that it is allowed, so that an endless chain is cut off too.
const DECISIONS_PER_TURN: u64 = 10;
/// Slow rules get fewer games, not a long wait.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default)]
pub struct TrialCount {
    pub games: u64,
    pub unfinished: u64,
}

struct Trial<'a> {
    game: &'a Game,
    plan: &'a TrialPlan<'a>,
    deadline: Deadline<'a>,
    /// The clauses that have not fired, each with the place to blame if neither it nor another of its rule does.
    waiting: BTreeMap<ClauseId, Span>,
    /// The warning of a move that gives a secret away.
    leak: Option<Diagnostic>,
    /// What ended the games, for as long as each ended before every player had had a turn.
    early_ending: Option<ClauseId>,
    has_got_going: bool,
}

pub fn run(game: &Game, files: &FileFacts, plan: &TrialPlan) -> (Vec<Diagnostic>, TrialCount) {
    let mut waiting: BTreeMap<_, _> = firing_clauses(game.info()).filter(|&(_, span)| files.watches(span)).into_tree();
    let excused = tested::among(&waiting.values().copied().into_tree(), game, plan);
    waiting.retain(|_, span| !excused.contains(span));
    let mut trial = Trial {
        game,
        plan,
        deadline: Deadline::never(plan.platform).within(PATIENCE),
        waiting,
        leak: None,
        early_ending: None,
        has_got_going: false,
    };
    let mut tally = TrialCount::default();
    while tally.games < plan.games && !trial.deadline.has_passed() {
        if tally.games >= ENOUGH_GAMES && (trial.waiting.is_empty() || tally.unfinished == tally.games) {
            break;
        }
        let (seed, mut moves) = (plan.seed.wrapping_add(tally.games), Vec::new());
        match trial.play(seed, &mut moves) {
            // A game that the clock cut short says nothing about how games end.
            Ok(false) if trial.deadline.has_passed() => break,
            Ok(has_ended) => tally.unfinished += u64::from(!has_ended),
            Err(fault) => return (vec![trial.failure(fault, seed, &moves)], tally),
        }
        tally.games += 1;
    }
    let mut found = Vec::new();
    if let Some(ending) = trial.early_ending.filter(|_| !trial.has_got_going) {
        let message = format!("this ended each of {tally} before every player had had a turn");
        let hint = "does its condition hold from the start, or is a player left with no move?";
        found.push(Diagnostic::warning(game.info().clauses[ending.index()].span, message).hint(hint));
    } else if tally.games >= plan.games.clamp(1, ENOUGH_GAMES) {
        found.extend(trial.never_fired(tally));
        found.extend(endless::warning(game, files, plan, tally));
    }
    found.extend(trial.leak);
    (found, tally)
}

/// Each clause that can fire, with the span of its rule; outside any rule, with its own.
fn firing_clauses(info: &Info) -> impl Iterator<Item = (ClauseId, Span)> {
    info.clauses.iter().zip(0..).filter_map(|(clause, index)| {
        let rule = &info.rules[clause.rule];
        let can_fire = !matches!(clause.role, ClauseRole::Declaration | ClauseRole::Guard);
        can_fire.then_some((ClauseId(index), if rule.is_top_level { clause.span } else { rule.span }))
    })
}

impl Trial<'_> {
    /// Plays one game, and says whether it ended. `moves` gets each decision before it is made.
    fn play(&mut self, seed: u64, moves: &mut Vec<Decision>) -> Result<bool, Fault> {
        let mut played = Match::new(self.game.clone(), seed, None)?;
        self.plan.opening.iter().try_for_each(|opening| opening.play(&mut played))?;
        let mut random = Random::new(seed);
        let max_decisions = self.plan.max_turns.saturating_mul(DECISIONS_PER_TURN);
        while played.prompt().is_some()
            && played.turns_played() < self.plan.max_turns
            && (moves.len() as u64) < max_decisions
            && !self.deadline.has_passed()
        {
            let decision = self.game.random_decision(&played.now().state, &mut random)?;
            moves.push(decision);
            played.play(&decision)?;
        }
        self.watch(&played, &mut random);
        Ok(played.is_over())
    }

    fn watch(&mut self, played: &Match, random: &mut Random) {
        for clause in played.moments().iter().flat_map(|moment| moment.clauses_fired()) {
            if let Some(blamed) = self.waiting.remove(&clause) {
                self.waiting.retain(|_, other| *other != blamed);
            }
        }
        let info = self.game.info();
        self.has_got_going |= played.turns_played() >= info.players.len() as u64;
        self.early_ending = played.now().ending();
        if info.has_secrets && self.leak.is_none() {
            // A fault in a replay has no command to show it again. The random games are there to find those.
            self.leak = secrets::warning(played, random, self.deadline).unwrap_or_default();
        }
    }

    fn failure(&self, fault: Fault, seed: u64, moves: &[Decision]) -> Diagnostic {
        let opening = self.plan.opening.map(|opening| opening.0.clone());
        let moves: Vec<_> = opening.into_iter().chain(moves.iter().map(|made| self.game.decision_text(made))).collect();
        let command = format!("houserules play {} --seed {seed}", self.plan.call);
        let hint = match &moves[..] {
            [] => format!("this happens before the first move; to see it, run\n{command}"),
            _ => {
                format!("this happened in a random game; to see it, run\n{command} --opening \"{}\"", moves.join("; "))
            }
        };
        Diagnostic::error(fault.span, fault.message).hint(hint)
    }

    fn never_fired(&self, tally: TrialCount) -> Vec<Diagnostic> {
        let info = self.game.info();
        let blamed: BTreeMap<_, _> =
            self.waiting.iter().map(|(id, &span)| (span, &info.clauses[id.index()])).into_tree();
        // That no game ended is said once, not for each ending.
        let is_told = |clause: &ClauseInfo| tally.unfinished == tally.games && clause.role == ClauseRole::Ending;
        let warnings = blamed.into_iter().filter(|(_, clause)| !is_told(clause)).map(|(span, clause)| {
            let rule = &info.rules[clause.rule];
            let what = if rule.is_top_level { "this".to_owned() } else { format!("the rule `{}`", rule.name) };
            let hint = match clause.role {
                ClauseRole::Move => "can its `need`s be met, and does a turn `play` its group?",
                _ => "can its condition hold? If it is only rare, write a test that fires it",
            };
            Diagnostic::warning(span, format!("{what} never fired in {tally}")).hint(hint)
        });
        warnings.collect()
    }
}

impl std::fmt::Display for TrialCount {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} random game{}", self.games, if self.games == 1 { "" } else { "s" })
    }
}
