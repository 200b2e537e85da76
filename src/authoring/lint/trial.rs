//! Plays at random, from the set-up and from scrambled positions, and watches on the probed program.

use super::files::FileFacts;
use super::idle::Idleness;
use super::misfires::Misfires;
use super::parts::WatchedParts;
use super::tally::{FiringTally, TrialCount};
use super::watch::{GameOrigin, Watch};
use super::{TrialPlan, endless, secrets, tested};
use crate::roam::{Roamer, pick, scrambled};
use game::record::Match;
use game::{Fault, Game, Position, State, Status};
use model::source::Diagnostic;
use model::{ClauseId, Decision, Happening, Random};
use std::cell::LazyCell;

/// These first games are uniformly random. Play stops after them if nothing is left to look for.
const ENOUGH_GAMES: u64 = 10;
/// A game may take this many decisions for each turn that it is allowed, so that an endless chain is cut off too.
const DECISIONS_PER_TURN: u64 = 10;
/// The work that 200 games may take, in the units of [`game::Runner::work`]. Slow rules get fewer, not a long wait.
const WORK: u64 = 12_000_000;
/// The most that the watching of one game may take, and the most for the positions that are made from it.
const WORK_PER_GAME: u64 = WORK / 60;
/// The optimised program does this much more in the same time.
const SPEED_UP: u64 = 4;
/// After each game, this many positions are scrambled, and each is played on for a few decisions.
const SCRAMBLES: u64 = 60;
const DECISIONS_PER_SCRAMBLE: u64 = 6;
/// Of a game that is too long to watch, this many turns at its end are watched too.
const LAST_TURNS: usize = 3;
/// How many positions are kept from which something rare happened.
const MOST_LEADS: usize = 200;

struct RandomTrial<'a> {
    game: &'a Game,
    probed: &'a Game,
    parts: &'a WatchedParts<'a>,
    files: &'a FileFacts,
    plan: &'a TrialPlan<'a>,
    roamer: Roamer,
    random: Random,
    tally: FiringTally,
    work: u64,
    /// How many decisions of the last game there was work for.
    watched: usize,
    /// Each with the number of the game that it comes from.
    leads: Vec<(Position, u64)>,
    /// What ended the last game.
    ending: Option<ClauseId>,
    /// Whether every player has had a turn in some game.
    has_got_going: bool,
}

/// One game from the set-up.
#[derive(Default)]
struct TrialGame {
    /// The opening's and chance's too.
    decisions: Vec<Decision>,
    /// Those that somebody would have to type.
    typed: Vec<Decision>,
    /// Where each turn began, with the number of decisions before it.
    turns: Vec<(State, usize)>,
}

pub fn run(game: &Game, files: &FileFacts, plan: &TrialPlan) -> (Vec<Diagnostic>, TrialCount) {
    let mut count = TrialCount::default();
    if plan.games == 0 {
        return (Vec::new(), count);
    }
    // Rules that are too large for their probes are still watched, clause by clause.
    let probed = match game.probed().or_else(|_| game.plain()) {
        Ok(probed) => probed,
        Err(errors) => return (errors.list, count),
    };
    let (parts, tests) = (WatchedParts::of(&probed), LazyCell::new(|| tested::games(game, files, plan)));
    let mut trial = RandomTrial {
        game,
        probed: &probed,
        parts: &parts,
        files,
        plan,
        roamer: Roamer::new(game, |span| files.is_house_rule(span)),
        random: Random::new(plan.seed),
        tally: FiringTally::default(),
        work: 0,
        watched: 0,
        leads: Vec::new(),
        ending: None,
        has_got_going: false,
    };
    let (enough, mut leak) = (plan.games.min(ENOUGH_GAMES), None);
    let budget = WORK.max((WORK / 200).saturating_mul(plan.games));
    while count.games < plan.games && trial.work < budget && (count.games < enough || trial.is_open()) {
        let (seed, mut line) = (plan.seed.wrapping_add(count.games), TrialGame::default());
        match trial
            .play(seed, count.games >= enough, &mut line)
            .and_then(|ended| trial.watch(seed, &line, count.games).and(Ok(ended)))
        {
            Ok(has_ended) => count.unfinished += u64::from(!has_ended),
            Err(fault) => return (vec![trial.failure(fault, seed, &line.typed)], count),
        }
        if game.info().has_secrets && leak.is_none() && count.games < enough {
            leak = trial.leak(seed, &line);
        }
        count.games += 1;
        if count.games == enough && trial.idleness(&trial.tally).is_open() {
            let starts = tested::watch_on_the_stack(&tests, &probed, &parts, &mut trial.tally);
            trial.leads.extend(starts.into_iter().map(|start| (start, u64::MAX)));
        }
    }
    let mut found = Vec::new();
    if let Some(ending) = trial.ending.filter(|_| !trial.has_got_going) {
        let message = format!("this ended each of {count} before every player had had a turn");
        let hint = "does its condition hold from the start, or is a player left with no move?";
        found.push(Diagnostic::warning(game.info().clauses[ending.index()].span, message).hint(hint));
    } else if count.games >= enough {
        let mut tally = std::mem::take(&mut trial.tally);
        let idle = |tally: &FiringTally| {
            let idleness = trial.idleness(tally);
            [idleness.rules(count), if count.games >= ENOUGH_GAMES { idleness.parts(count) } else { Vec::new() }]
                .concat()
        };
        if !idle(&tally).is_empty() {
            tested::watch_on_other_stacks(&tests, game.recipe(), &mut tally, |tally| !idle(tally).is_empty());
        }
        found.extend(idle(&tally));
        found.extend(trial.misfires(&tally).warnings());
        found.extend(endless::warning(game, files, plan, count, || tests.iter().any(Match::is_over)));
    }
    found.extend(leak);
    (found, count)
}

impl<'a> RandomTrial<'a> {
    fn idleness<'b>(&'b self, tally: &'b FiringTally) -> Idleness<'a, 'b> {
        Idleness { parts: self.parts, tally, files: self.files }
    }

    fn misfires<'b>(&'b self, tally: &'b FiringTally) -> Misfires<'a, 'b> {
        Misfires { game: self.game, parts: self.parts, tally, files: self.files }
    }

    fn is_open(&self) -> bool {
        self.idleness(&self.tally).is_open() || self.misfires(&self.tally).is_open()
    }

    /// Plays one game, and says whether it ended. The line gets each decision before it is made.
    fn play(&mut self, seed: u64, is_roaming: bool, line: &mut TrialGame) -> Result<bool, Fault> {
        let mut opened = Match::new(self.game.clone(), seed, None)?;
        self.plan.opening.iter().try_for_each(|opening| opening.play(&mut opened))?;
        line.decisions.extend(opened.decisions());
        let mut draws = opened.moments().iter().skip(1).filter(|moment| moment.prompt.is_none()).count() as u64;
        let (mut runner, most) = (self.game.runner(), self.plan.max_turns.saturating_mul(DECISIONS_PER_TURN));
        runner.load(&opened.now().state)?;
        let mut work = 0;
        while runner.choices() > 0
            && runner.turns_played() < self.plan.max_turns
            && (line.decisions.len() as u64) < most
        {
            line.turns.extend(runner.is_between_turns().then(|| (runner.state(), line.decisions.len())));
            let index = match runner.status() {
                // As a match draws, so that `play` can show the game again.
                Status::Chance => {
                    draws += 1;
                    let drawn = self.game.random_decision(&runner.state(), &mut Random::stream(seed, draws - 1))?;
                    runner.find(&drawn).unwrap_or_default()
                }
                _ if is_roaming => self.roamer.choose(&runner, &mut self.random),
                _ => runner.random_choice(&mut self.random),
            };
            line.decisions.push(runner.decision(index));
            line.typed.extend(line.decisions.last().filter(|_| runner.status() != Status::Chance));
            runner.take(index)?;
            work += runner.work() / SPEED_UP;
            if work > WORK {
                break;
            }
        }
        self.work += work;
        self.has_got_going |= runner.turns_played() >= self.game.info().players.len() as u64;
        Ok(matches!(runner.status(), Status::Over(_)))
    }

    /// Goes through a game again on the probed program, and then through positions that are made from its own.
    fn watch(&mut self, seed: u64, line: &TrialGame, number: u64) -> Result<(), Fault> {
        let mut decisions = line.decisions.iter();
        let origin = GameOrigin { game: number, is_whole: true };
        if self.follow(None, origin, |runner, _, _| runner.find(decisions.next()?)).is_err() {
            // The probes do work of their own, so only a fault that the game itself has is one.
            return Match::from_decisions(self.game.clone(), seed, None, &line.decisions).map(drop);
        }
        self.watched = line.decisions.len() - decisions.len();
        let last_turns = &line.turns[line.turns.len().saturating_sub(LAST_TURNS)..];
        if let Some((state, made)) = last_turns.first().filter(|_| decisions.len() > 0) {
            let mut decisions = line.decisions[*made..].iter();
            _ = self.follow(Some(&self.game.position(state)), origin, |runner, _, _| runner.find(decisions.next()?));
        }
        let most = self.work + WORK_PER_GAME;
        for _ in 0..SCRAMBLES {
            let lead = pick(&self.leads, &mut self.random).cloned().filter(|_| self.random.below(3) == 0);
            let own = || pick(&line.turns, &mut self.random).map(|(state, _)| (self.game.position(state), number));
            let Some((position, game)) = lead.or_else(own).filter(|_| self.work < most) else { break };
            let (position, mut left) = (scrambled(self.game, position, &mut self.random), 0..DECISIONS_PER_SCRAMBLE);
            // Play may never lead to this position, so it is no fault if a rule fails there.
            _ = self.follow(Some(&position), GameOrigin { game, is_whole: false }, |runner, roamer, random| {
                left.next().map(|_| roamer.choose(runner, random))
            });
        }
        Ok(())
    }

    /// Watches for as long as there are decisions, and work to spare.
    fn follow(
        &mut self,
        start: Option<&Position>,
        origin: GameOrigin,
        mut next: impl FnMut(&game::Runner, &Roamer, &mut Random) -> Option<u32>,
    ) -> Result<(), Fault> {
        let (mut watch, mut runner) = (Watch::new(self.parts, &mut self.tally, origin), self.probed.runner());
        let (mut turn, most) = (None, self.work + WORK_PER_GAME);
        self.work += self.game.info().cells.len() as u64 * start.map_or(0, |start| start.pieces.len() as u64) / 4;
        let mut account = runner.begin(start)?;
        loop {
            watch.read(&account);
            self.work += runner.work() + account.length;
            if let Some(state) = turn.as_ref().filter(|_| std::mem::take(&mut watch.saw_something_rare)) {
                if self.leads.len() >= MOST_LEADS {
                    self.leads.swap_remove(self.random.below(MOST_LEADS as u32) as usize);
                }
                self.leads.push((self.probed.position(state), origin.game));
            }
            if origin.is_whole {
                self.ending =
                    account.events.iter().find(|it| matches!(it.what, Happening::Finished(_))).map(|it| it.clause);
            }
            turn = runner.is_between_turns().then_some(account.state).or(turn);
            let goes_on = runner.choices() > 0 && self.work < most;
            let Some(index) = goes_on.then(|| next(&runner, &self.roamer, &mut self.random)).flatten() else {
                return Ok(());
            };
            account = runner.take_with_account(index)?;
        }
    }

    /// A fault in a replay has no command to show it again. The random games are there to find those.
    fn leak(&mut self, seed: u64, line: &TrialGame) -> Option<Diagnostic> {
        let opening = &line.decisions[..line.decisions.len().min(self.watched)];
        let played = Match::from_decisions(self.game.clone(), seed, None, opening).ok()?;
        secrets::warning(&played, &mut self.random).ok()?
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
}
