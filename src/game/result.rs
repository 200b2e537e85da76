//! Who won, and what each player gains.

use super::{Game, Outcome, Runner, State, Status};
use language::edition::Change;
use machine::interpreter::{Goal, Pause};
use machine::program::Query;
use model::{ClauseId, Info, Player, Seat, Side};
use std::cmp::Ordering;

/// The whole result of a game. An [`Outcome`] names only one winner, and calls it a draw where there is none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GameResult {
    /// In playing order. There are none in a draw, or where everybody has lost.
    pub winners: Vec<Player>,
    pub is_draw: bool,
    /// By player. Unless the rules `redefine payoff`, it is 1 for a winner, -1 for a loser and 0 in a draw. With
    /// `placings`, it is the number of sides behind the player's, less those ahead.
    pub payoffs: Vec<i64>,
    /// By player: one more than the number of sides that did better. With no `placings`, all the losers tie.
    pub places: Vec<usize>,
}

/// How a game came out, before its payoffs are worked out.
#[derive(Clone, Copy)]
pub(crate) enum Standings {
    /// With one bit for each player whose whole side is out.
    Draw(u64),
    /// One bit for each player.
    Winners(u64),
}

impl Standings {
    fn outcome_for(self, player: Player) -> i8 {
        match self {
            Self::Draw(out) if out >> player.0 & 1 == 0 => 0,
            Self::Winners(bits) if bits >> player.0 & 1 == 1 => 1,
            _ => -1,
        }
    }
}

/// What orders the players, the best being the least. The winners come first, whatever the placings say.
type Rank = (i8, i64);

fn ranks(info: &Info, standings: Standings, mut placing: impl FnMut(Player) -> i64) -> Vec<Rank> {
    let rank = |player| match (standings, standings.outcome_for(player)) {
        (Standings::Winners(1..), -1) if info.has_placings => (1, placing(player)),
        (_, outcome) => (-outcome, 0),
    };
    (0..info.players.len() as u16).map(Player).map(rank).collect()
}

/// How many sides rank before a player's, or after it. A side goes by its best player.
fn sides_that(info: &Info, ranks: &[Rank], player: Player, order: Ordering) -> usize {
    let best = |side: &Side| side.players.iter().map(|member| ranks[member.index()]).min();
    info.sides.iter().filter(|side| best(side).cmp(&best(info.side_of(player))) == order).count()
}

fn outcome_among(info: &Info, standings: Standings, ranks: &[Rank], player: Player) -> i8 {
    if !(info.has_placings && info.sides.len() > 2 && matches!(standings, Standings::Winners(1..))) {
        return standings.outcome_for(player);
    }
    let [behind, ahead] = [Ordering::Greater, Ordering::Less].map(|order| sides_that(info, ranks, player, order) as i8);
    behind - ahead
}

impl Game {
    /// `None` while the game goes on.
    pub fn result(&self, state: &State) -> Option<GameResult> {
        Some(self.result_with(state, self.standings(state.header.result?, self.globals(state))))
    }

    pub(crate) fn result_with(&self, state: &State, standings: Standings) -> GameResult {
        let players = || (0..self.info().players.len() as u16).map(Player);
        let mut runner = self.info().payoff_bound.and_then(|_| self.runner_at(state));
        let ranks = ranks(self.info(), standings, |player| runner.as_mut().map_or(0, |it| it.placing(player)));
        let payoff = |player| {
            let outcome = outcome_among(self.info(), standings, &ranks, player);
            runner.as_mut().map_or(outcome.into(), |runner| runner.payoff(player, outcome))
        };
        GameResult {
            winners: players().filter(|&player| standings.outcome_for(player) == 1).collect(),
            is_draw: matches!(standings, Standings::Draw(_)),
            payoffs: players().map(payoff).collect(),
            places: players().map(|player| 1 + sides_that(self.info(), &ranks, player, Ordering::Less)).collect(),
        }
    }

    /// The redefinitions that apply to a finished game's payoffs. Only the plain program reports them.
    pub(super) fn clauses_in_payoffs(&self, state: &State) -> Vec<ClauseId> {
        let finished = self.info().payoff_bound.and(state.header.result);
        let Some((result, mut runner)) = finished.and_then(|result| Some((result, self.runner_at(state)?))) else {
            return Vec::new();
        };
        let standings = self.standings(result, self.globals(state));
        let log = runner.logging(|runner| {
            for player in (0..self.info().players.len() as u16).map(Player) {
                let outcome = runner.outcome(standings, player);
                runner.payoff(player, outcome);
            }
            Ok(())
        });
        log.map_or(Vec::new(), |log| log.notes)
    }

    /// Likewise, those that apply to what is shown of a state: its scores, places, fog and highlights.
    #[doc(hidden)]
    pub fn clauses_in_view(&self, state: &State) -> Vec<ClauseId> {
        use Query::{ExtraHalf, Highlight, Placing, SecretScore, Sight};
        let entries = &self.0.program.entries;
        let is_shown =
            |query| matches!(query, Placing(_) | ExtraHalf(_) | SecretScore { .. } | Sight(_) | Highlight { .. });
        let shown = entries.queries.iter().filter(|(query, _)| is_shown(*query)).map(|(_, entry)| entry);
        let notes = |&entry: &u32| {
            // One that fails is not shown, but has still applied.
            let log = self.runner_at(state)?.logging(|runner| {
                _ = runner.machine_mut().run(entry, Goal::Decision);
                Ok(())
            });
            log.ok().map(|log| log.notes)
        };
        entries.scores.iter().flatten().chain(shown).filter_map(notes).flatten().collect()
    }

    /// The result if a seat's side gives up, and everybody else wins.
    #[doc(hidden)]
    pub fn result_without(&self, state: &State, loser: Seat) -> GameResult {
        let everybody = (1 << self.info().players.len()) - 1;
        self.result_with(state, Standings::Winners(everybody & !self.with_allies(1 << self.player_in(state, loser).0)))
    }

    fn standings(&self, result: u8, globals: &[u64]) -> Standings {
        let (winner, players) = (Player(result.into()), self.info().players.len());
        if winner.index() >= players {
            return if winner.index() == players { self.drawn(globals) } else { Standings::Winners(0) };
        }
        // A handler may have named another winner than the list did.
        let listed = self.0.program.schema.winners.map(|listed| globals[listed.register]);
        Standings::Winners(self.with_allies(listed.filter(|bits| bits >> winner.0 & 1 == 1).unwrap_or(1 << winner.0)))
    }

    pub(crate) fn drawn(&self, globals: &[u64]) -> Standings {
        let counts = self.rulebook().edition.has(Change::DrawsLeaveOutTheEliminated);
        let Some(out) = self.0.program.schema.eliminated.filter(|_| counts) else { return Standings::Draw(0) };
        Standings::Draw(!self.with_allies(!globals[out.register]))
    }

    pub(crate) fn with_allies(&self, players: u64) -> u64 {
        let sides = self.info().sides.iter().map(|side| side.players.iter().map(|player| 1 << player.0).sum::<u64>());
        sides.filter(|side| side & players != 0).sum()
    }

    /// The players who take no more turns.
    pub(super) fn eliminated(&self, globals: &[u64]) -> Vec<Player> {
        let bits = self.0.program.schema.eliminated.map_or(0, |eliminated| globals[eliminated.register]);
        (0..self.info().players.len() as u16).map(Player).filter(|player| bits >> player.0 & 1 == 1).collect()
    }

    pub(crate) fn is_eliminated(&self, state: &State, player: Player) -> bool {
        self.eliminated(self.globals(state)).contains(&player)
    }

    /// A runner for questions about a state, unless that is another game's.
    pub(super) fn runner_at(&self, state: &State) -> Option<Runner> {
        let mut runner = (state.fingerprint == self.0.fingerprint).then(|| self.runner())?;
        runner.machine_mut().restore(state.header, &state.words, None);
        Some(runner)
    }
}

/// Payoffs that the rules put no small bound on are squeezed, so that those of ordinary size still differ.
const LARGEST_PLAIN_PAYOFF: i64 = 1000;

impl Runner {
    /// What a finished game is worth to a seat, from 0 for the worst payoff to 1 for the best. A draw, or a game that
    /// goes on, is worth a half.
    pub fn share(&mut self, seat: Seat) -> f32 {
        let (header, game) = (self.machine().core.header, self.game());
        let Some(result) = header.result else { return 0.5 };
        let player = game.player_after(header.rotation, seat);
        let (standings, bound) = (game.standings(result, self.machine().globals()), game.info().payoff_bound);
        let outcome = self.outcome(standings, player);
        let fraction = match bound {
            None => outcome.into(),
            Some(bound @ ..=LARGEST_PLAIN_PAYOFF) => self.payoff(player, outcome) as f32 / bound as f32,
            Some(_) => {
                let payoff = self.payoff(player, outcome) as f32;
                payoff / (payoff.abs() + 10.0)
            }
        };
        (1.0 + fraction) / 2.0
    }

    /// 1 if the seat has won, -1 if it has lost, and 0 in a draw or while the game goes on. Payoffs play no part.
    pub fn standing(&self, seat: Seat) -> i8 {
        let (header, game) = (self.machine().core.header, self.game());
        let standings = header.result.map(|result| game.standings(result, self.machine().globals()));
        standings.map_or(0, |standings| standings.outcome_for(game.player_after(header.rotation, seat)))
    }

    fn outcome(&mut self, standings: Standings, player: Player) -> i8 {
        if !self.game().info().has_placings {
            return standings.outcome_for(player);
        }
        let game = self.game().clone();
        outcome_among(game.info(), standings, &ranks(game.info(), standings, |other| self.placing(other)), player)
    }

    /// Those whose places cannot be worked out tie.
    fn placing(&mut self, player: Player) -> i64 {
        self.answer(Query::Placing(player)).unwrap_or(0)
    }

    fn answer(&mut self, query: Query) -> Option<i64> {
        let entry = self.game().0.program.entries.of(query)?;
        if let Ok(Pause::Answer(answer)) = self.machine_mut().run(entry, Goal::Decision) { Some(answer) } else { None }
    }

    /// A payoff that cannot be worked out, as it divides by zero, is the plain one.
    fn payoff(&mut self, player: Player, outcome: i8) -> i64 {
        self.answer(Query::Payoff { player, outcome }).unwrap_or(outcome.into())
    }
}

impl Status {
    #[doc(hidden)]
    pub fn outcome(self) -> Option<Outcome> {
        if let Self::Over(outcome) = self { Some(outcome) } else { None }
    }
}
