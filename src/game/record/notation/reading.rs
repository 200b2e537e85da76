//! The search for the decisions that a typed line stands for.

use super::fit::{Fit, cost, fits, without_ways};
use super::typed::{TypedWord, WordKind};
use super::{Misread, TypedLine};
use crate::imagining::Guess;
use crate::record::fault;
use crate::{Game, Prompt, State, Status, Viewer};
use model::ordering::Arrange;
use model::{Cell, Decision, Event, Happening, Player, Refusal, Seat};

/// How many decisions may be tried out for one line.
const BUDGET: usize = 20_000;

/// A place in a line, with what the moves before it imply.
#[derive(Clone, Debug, Default)]
pub struct LineCursor {
    pub at: usize,
    /// Where the last move ended.
    pub reached: Option<Cell>,
    /// How many legs were typed as one chain, after its first.
    pub further_legs: usize,
    /// Decisions that the engine made at once, which the line may still spell out.
    pub made_at_once: Vec<Decision>,
}

/// One way to read a line, as far as it can be foreseen.
#[derive(Clone)]
pub struct Reading {
    pub decisions: Vec<Decision>,
    pub cursor: LineCursor,
    cost: u32,
    pub state: State,
}

/// Reads the rest of one player's line, up to its end or to a decision that is not theirs.
/// With secrets it reads one decision only, as trying a move out could give them away.
pub fn read(plain: &Game, state: &State, tokens: &[TypedWord], cursor: LineCursor) -> Result<Reading, Misread> {
    let start = Reading { decisions: Vec::new(), cursor, cost: 0, state: state.clone() };
    let mut search = ReadingSearch {
        plain,
        tokens,
        found: Vec::new(),
        tried: Vec::new(),
        furthest: start.clone(),
        open: vec![start],
    };
    let asked = prompt_of(plain, state).map(|prompt| (prompt.seat, plain.turns_played(state)));
    for _ in 0..BUDGET {
        match search.open.pop() {
            Some(reading) => search.extend(reading, asked)?,
            None => return search.best(),
        }
    }
    Err(fault("that line can be read in too many ways; type its moves one at a time").into())
}

/// The decisions that the engine made for a player.
pub fn made_at_once(events: &[Event], player: Player) -> impl Iterator<Item = Decision> {
    events.iter().filter_map(move |event| match event.what {
        Happening::Decided { by, decision, at_once: true } if by == Some(player) => Some(decision),
        _ => None,
    })
}

fn prompt_of(game: &Game, state: &State) -> Option<Prompt> {
    if let Status::Decide(prompt) = game.status(state) { Some(prompt) } else { None }
}

struct ReadingSearch<'a> {
    plain: &'a Game,
    tokens: &'a [TypedWord],
    open: Vec<Reading>,
    found: Vec<Reading>,
    /// The readings at which the player was asked.
    tried: Vec<Reading>,
    /// The best of the dead ends, for the error.
    furthest: Reading,
}

impl ReadingSearch<'_> {
    fn extend(&mut self, reading: Reading, asked: Option<(Seat, u64)>) -> Result<(), Misread> {
        let (plain, rest) = (self.plain, &self.tokens[reading.cursor.at..]);
        if rest.is_empty() || (plain.info().has_secrets && !reading.decisions.is_empty()) {
            self.found.push(reading);
            return Ok(());
        }
        if reading.cursor.at > self.furthest.cursor.at {
            self.furthest = reading.clone();
        }
        for (index, decision) in reading.cursor.made_at_once.iter().enumerate() {
            let before =
                index.checked_sub(1).and_then(|before| reading.cursor.made_at_once[before].cells().next_back());
            for fit in fits(plain.info(), decision, rest, before.or(reading.cursor.reached)) {
                let mut next = self.past(&reading, decision, fit);
                next.cursor.made_at_once = reading.cursor.made_at_once[index + 1..].to_vec();
                self.open.push(next);
            }
        }
        let is_same_turn = asked.is_some_and(|(_, turn)| turn == plain.turns_played(&reading.state));
        match (plain.status(&reading.state), asked) {
            (Status::Decide(prompt), Some((seat, _))) if is_same_turn && prompt.seat == seat => {
                self.try_decisions(&reading, prompt)?;
                self.tried.push(reading);
            }
            // Chance or another player decides in mid-turn. The rest is read afterwards.
            (Status::Chance | Status::Decide(_), _) if is_same_turn => self.found.push(reading),
            _ => {}
        }
        Ok(())
    }

    fn try_decisions(&mut self, reading: &Reading, prompt: Prompt) -> Result<(), Misread> {
        let (plain, rest) = (self.plain, &self.tokens[reading.cursor.at..]);
        let skipped_to = reading.cursor.made_at_once.last().and_then(|decision| decision.cells().next_back());
        for decision in plain.legal(&reading.state)? {
            let fits = fits(plain.info(), &decision, rest, skipped_to.or(reading.cursor.reached));
            let mut branches: Vec<Reading> = fits.into_iter().map(|fit| self.past(reading, &decision, fit)).collect();
            if decision == Decision::STOP && branches.is_empty() {
                branches.push(Reading { cost: reading.cost + cost::IMPLIED_STOP, ..reading.clone() });
            }
            for mut next in branches {
                let is_implied = next.cursor.at == reading.cursor.at;
                if plain.info().has_secrets {
                    if is_implied && !self.seems_to_go_on(reading, prompt) {
                        continue;
                    }
                } else {
                    let Ok((state, events)) = plain.apply_traced(&reading.state, &decision) else {
                        // The rule fails again when the move is played, where the fault can be shown with it.
                        next.decisions.push(decision);
                        self.found.push(next);
                        continue;
                    };
                    next.cursor.made_at_once = made_at_once(&events, prompt.player).collect();
                    if is_implied && !self.goes_on(reading, prompt, &state, &events) {
                        continue;
                    }
                    next.state = state;
                }
                next.decisions.push(decision);
                self.open.push(next);
            }
        }
        Ok(())
    }

    /// Whether the player has more to decide in this turn, in a state that follows a reading.
    fn goes_on(&self, reading: &Reading, prompt: Prompt, state: &State, events: &[Event]) -> bool {
        let is_still_asked = prompt_of(self.plain, state).is_some_and(|later| later.seat == prompt.seat);
        made_at_once(events, prompt.player).next().is_some()
            || (is_still_asked && self.plain.turns_played(state) == self.plain.turns_played(&reading.state))
    }

    /// The same after a `stop`, by what the player can see: a line that is refused must not have looked ahead.
    fn seems_to_go_on(&self, reading: &Reading, prompt: Prompt) -> bool {
        let imagined = self.plain.imagined(&reading.state, prompt.seat, Guess::Bare);
        let stopped = self.plain.apply_traced(&imagined, &Decision::STOP);
        stopped.is_ok_and(|(state, events)| self.goes_on(reading, prompt, &state, &events))
    }

    /// The reading, moved past the tokens that stand for a decision.
    fn past(&self, reading: &Reading, decision: &Decision, fit: Fit) -> Reading {
        let LineCursor { at, further_legs, .. } = reading.cursor;
        let is_joined = self.tokens[at].joint.is_some();
        let uses_joints = self.tokens.iter().any(|token| token.joint.is_some());
        let odd = if at > 0 && uses_joints && is_joined != fit.is_leg { cost::ODD_JOINT } else { 0 };
        let cursor = LineCursor {
            at: at + fit.length,
            reached: decision.cells().next_back(),
            further_legs: if fit.is_leg { further_legs + 1 } else { 0 },
            made_at_once: Vec::new(),
        };
        Reading { cursor, cost: reading.cost + fit.cost + odd, ..reading.clone() }
    }

    fn best(mut self) -> Result<Reading, Misread> {
        let rank = |reading: &Reading| (self.tokens.len() - reading.cursor.at, reading.cost);
        let Some(best) = self.found.iter().map(rank).min() else {
            let Reading { decisions, cursor, .. } = self.dead_end()?.clone();
            // A leg is named with the cell that it starts from.
            let is_leg = self.tokens[cursor.at].joint.is_some() && cursor.at > 0;
            let rest = TypedLine(self.tokens[cursor.at - usize::from(is_leg)..].to_vec());
            return Err(Misread::Illegal { after: decisions, rest });
        };
        self.found.retain(|reading| rank(reading) == best);
        self.found.arrange_by(|one, other| one.decisions.cmp(&other.decisions));
        let mut distinct: Vec<&Reading> = Vec::new();
        for reading in &self.found {
            if !distinct.iter().any(|kept| self.are_alike(kept, reading)) {
                distinct.push(reading);
            }
        }
        if let [only] = distinct[..] {
            return Ok(only.clone());
        }
        let line = |reading: &&Reading| {
            reading.decisions.iter().map(|decision| self.plain.decision_text(decision)).collect::<Vec<_>>().join("; ")
        };
        let text =
            TypedLine(self.tokens.iter().filter(|token| token.kind != WordKind::Break).cloned().collect()).to_string();
        Err(Misread::Ambiguous { text, candidates: distinct.iter().map(line).collect() })
    }

    /// Where to say that the line went wrong. A refused move that fits more of it beats a legal one that fits a part.
    fn dead_end(&self) -> Result<&Reading, Misread> {
        let (mut best, mut reach, info) = (&self.furthest, self.furthest.cursor.at, self.plain.info());
        for reading in self.tried.iter().filter(|reading| reading.cursor.at < self.furthest.cursor.at) {
            let LineCursor { at, reached, .. } = reading.cursor;
            let viewer = prompt_of(self.plain, &reading.state).map_or(Viewer::Onlooker, |it| Viewer::Seat(it.seat));
            for Refusal { candidate, .. } in self.plain.refusals_for(&reading.state, viewer)?.sure {
                let is_whole = candidate.args().len() == info.moves[candidate.action.index()].params.len();
                if let Some(fit) = fits(info, &candidate, &self.tokens[at..], reached).pop()
                    && is_whole
                    && at + fit.length > reach
                {
                    (best, reach) = (reading, at + fit.length);
                }
            }
        }
        Ok(best)
    }

    /// Readings that differ only in their ways, and come to the same thing, count as one.
    fn are_alike(&self, one: &Reading, other: &Reading) -> bool {
        let info = self.plain.info();
        let same_but_for_ways = |(one, other): (&Decision, &Decision)| {
            one.action == other.action && without_ways(info, one).eq(without_ways(info, other))
        };
        one.decisions == other.decisions
            || (!info.has_secrets
                && one.state == other.state
                && one.decisions.len() == other.decisions.len()
                && one.decisions.iter().zip(&other.decisions).all(same_but_for_ways))
    }
}
