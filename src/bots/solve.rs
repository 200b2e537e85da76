//! Proves how a game with nothing hidden ends under best play.
//!
//! For each seat in turn it asks whether that seat can force a win within so many turns, whatever the others and
//! chance do, and then allows one turn more.

use super::offered::NO_CELL;
use super::ordering::{ATTACK, FIRST, MoveOrder, Ranked};
use super::worth::{are_allies, seats};
use game::{Fault, Game, Runner, State, Status, scramble};
use machine::interpreter::Waypoint;
use model::platform::Deadline;
use model::{Decision, Seat};
use std::ops::Range;

/// The most decisions in a line, and so the most turns.
const LONGEST_LINE: u16 = 500;
/// Once a pass looks at this many positions, as many go to a search that follows lines to their end.
const LARGE_PASS: u64 = 100_000;
const POSITIONS_BETWEEN_CLOCK_CHECKS: u64 = 64;
const FOR_EVER: u16 = u16::MAX;

#[derive(Clone, Copy)]
pub struct SolveBudget<'a> {
    pub deadline: Deadline<'a>,
    pub positions: u64,
    pub bytes: usize,
}

pub struct Solution {
    pub finding: SolveResult,
    /// A best decision, where a player is to decide and the result is known.
    pub decision: Option<Decision>,
    pub positions: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveResult {
    /// `turns` counts everybody's, and is the fewest that will do. It is `None` where that is not known.
    Win { seat: Seat, turns: Option<u16> },
    /// Nobody can force a win, and nothing is left to chance.
    Draw,
    /// However it is played, everybody loses.
    AllLose,
    /// Nobody can force a win, but chance or a third player may hand one out.
    Open,
    /// The allowance ran out. Nobody can force a win within this many turns.
    Unknown { turns: u16 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CanWin {
    Yes,
    NotYet,
    Never,
}

/// What a seat is trying to bring about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Win,
    NotLose,
    /// Any end but a loss for all, with the help of everybody and of chance.
    Escape,
}

/// What is known of one seat's chances in one position.
#[derive(Clone, Copy)]
struct WinBounds {
    /// It can win within this many turns.
    enough: u16,
    /// It cannot win within this many.
    too_few: u16,
    best: u32,
}

struct Solver<'a> {
    game: &'a Game,
    runner: Runner,
    aim: Aim,
    deadline: Deadline<'a>,
    /// Each a digest and a packed [`WinBounds`]. Plain numbers cost no memory until they are written.
    table: Vec<[u64; 2]>,
    hashed: Vec<Range<usize>>,
    ordering: MoveOrder,
    frames: Vec<(Waypoint, Vec<Ranked>)>,
    positions: u64,
    most_positions: u64,
    is_spent: bool,
    has_met_chance: bool,
    /// The choice that settled the latest question at the root.
    root_choice: Option<u32>,
}

pub fn solve(game: &Game, state: &State, allowance: SolveBudget) -> Result<Solution, Fault> {
    let mut solver = Solver {
        game,
        runner: game.runner(),
        aim: Aim::Win,
        deadline: allowance.deadline,
        table: vec![[0; 2]; (allowance.bytes / size_of::<[u64; 2]>()).max(1)],
        hashed: game.spans(true),
        ordering: MoveOrder::default(),
        frames: Vec::new(),
        positions: 0,
        most_positions: allowance.positions,
        is_spent: false,
        has_met_chance: false,
        root_choice: None,
    };
    solver.runner.load(state)?;
    let (finding, choice) = solver.deepen(allowance.positions)?;
    let is_asked = matches!(solver.runner.status(), Status::Decide(_));
    let is_known = matches!(finding, SolveResult::Win { .. } | SolveResult::Draw | SolveResult::AllLose);
    let decision = (is_asked && is_known).then(|| solver.runner.decision(choice.unwrap_or(0)));
    Ok(Solution { finding, decision, positions: solver.positions })
}

impl Solver<'_> {
    /// The finding, with the choice that wins, or else the one that holds out longest.
    fn deepen(&mut self, most_positions: u64) -> Result<(SolveResult, Option<u32>), Fault> {
        let mover = if let Status::Decide(prompt) = self.runner.status() { Some(prompt.seat) } else { None };
        let (mut hopefuls, mut defence): (Vec<Seat>, _) = (seats(self.game).collect(), None);
        for turns in 0..LONGEST_LINE {
            let began = self.positions;
            for reach in [turns, LONGEST_LINE] {
                let (is_dive, cost) = (reach == LONGEST_LINE, self.positions - began);
                if is_dive && cost < LARGE_PASS {
                    break;
                }
                for seat in hopefuls.clone() {
                    self.most_positions = most_positions.min(if is_dive { self.positions + cost } else { u64::MAX });
                    (self.is_spent, self.root_choice) = (false, None);
                    let answer = self.can_force(seat, reach, 0)?;
                    let is_movers = mover.is_some_and(|mover| are_allies(self.game, &self.runner, mover, seat));
                    match answer {
                        _ if self.is_spent && !is_dive => {
                            return Ok((SolveResult::Unknown { turns: turns.max(1) - 1 }, None));
                        }
                        CanWin::Yes => {
                            let finding = SolveResult::Win { seat, turns: (!is_dive).then_some(turns) };
                            return Ok((finding, if is_movers { self.root_choice } else { defence }));
                        }
                        CanWin::Never => hopefuls.retain(|&other| other != seat),
                        CanWin::NotYet => {}
                    }
                    if !is_movers && !self.is_spent {
                        defence = self.root_choice.or(defence);
                    }
                }
            }
            if hopefuls.is_empty() {
                self.most_positions = most_positions;
                return self.with_no_winner(mover, defence, turns);
            }
        }
        Ok((SolveResult::Unknown { turns: 0 }, None))
    }

    /// The finding where nobody can force a win. That makes a draw only if everybody cannot lose at once.
    fn with_no_winner(
        &mut self,
        mover: Option<Seat>,
        defence: Option<u32>,
        turns: u16,
    ) -> Result<(SolveResult, Option<u32>), Fault> {
        let is_open = self.has_met_chance || (mover.is_some() && self.game.info().sides.len() > 2);
        if self.game.program().schema.winners.is_none() {
            return Ok((if is_open { SolveResult::Open } else { SolveResult::Draw }, defence));
        }
        let others = seats(self.game).filter(|&seat| Some(seat) != mover);
        let holders = mover.into_iter().chain(others).filter(|_| !is_open).map(|seat| (Aim::NotLose, seat));
        for (aim, seat) in [(Aim::Escape, Seat(0))].into_iter().chain(holders) {
            (self.aim, self.is_spent, self.root_choice) = (aim, false, None);
            match (aim, self.can_force(seat, LONGEST_LINE, 0)?) {
                (_, CanWin::NotYet) => return Ok((SolveResult::Unknown { turns }, None)),
                (Aim::Escape, CanWin::Never) => return Ok((SolveResult::AllLose, None)),
                (Aim::NotLose, CanWin::Yes) => {
                    return Ok((SolveResult::Draw, if Some(seat) == mover { self.root_choice } else { defence }));
                }
                _ => {}
            }
        }
        Ok((SolveResult::Open, None))
    }

    /// Whether a finished game is what the seat aimed at.
    fn is_achieved(&self, seat: Seat) -> bool {
        match self.aim {
            Aim::Win => self.runner.standing(seat) > 0,
            Aim::NotLose => self.runner.standing(seat) >= 0,
            Aim::Escape => seats(self.game).any(|seat| self.runner.standing(seat) >= 0),
        }
    }

    /// Leaves the runner where it was.
    fn can_force(&mut self, seat: Seat, turns: u16, ply: usize) -> Result<CanWin, Fault> {
        self.positions += 1;
        self.is_spent |= self.positions >= self.most_positions
            || (self.positions.is_multiple_of(POSITIONS_BETWEEN_CLOCK_CHECKS) && self.deadline.has_passed());
        let chooser = match self.runner.status() {
            Status::Over(_) => {
                return Ok(if self.is_achieved(seat) { CanWin::Yes } else { CanWin::Never });
            }
            _ if turns == 0 || self.is_spent || ply >= LONGEST_LINE.into() => return Ok(CanWin::NotYet),
            Status::Decide(prompt) => Some(prompt),
            Status::Chance => None,
        };
        self.has_met_chance |= chooser.is_none();
        let digest = scramble(self.runner.digest(&self.hashed), u64::from(seat.0) << 2 | self.aim as u64);
        let known = self.look_up(digest);
        if let Some(answer) = known.and_then(|known| known.answer(turns)).filter(|_| ply > 0) {
            return Ok(answer);
        }
        if self.frames.len() <= ply {
            self.frames.push(Default::default());
        }
        let is_own = self.aim == Aim::Escape
            || chooser.is_some_and(|prompt| are_allies(self.game, &self.runner, prompt.seat, seat));
        let (player, turn) = (chooser.map_or(self.runner.turn(), |prompt| prompt.player), self.runner.turns_played());
        let (waypoint, choices) = &mut self.frames[ply];
        self.runner.keep_in(waypoint);
        self.ordering.list((self.game.program(), &[]), &self.runner, (player, false), choices, |offered, _| {
            let is_hinted = known.is_some_and(|known| known.best == offered.index);
            Some(if is_hinted { FIRST } else { ATTACK * i32::from(offered.victim != NO_CELL) })
        });
        let (mut answer, mut best) = (if is_own { CanWin::Never } else { CanWin::Yes }, 0);
        while let Some(choice) = MoveOrder::next(&mut self.frames[ply].1) {
            self.runner.take(choice.offered.index)?;
            let found = self.can_force(seat, turns - u16::from(self.runner.turns_played() > turn), ply + 1)?;
            self.runner.return_to(&self.frames[ply].0);
            if self.is_spent {
                return Ok(CanWin::NotYet);
            } else if (found == CanWin::Yes) == is_own {
                (answer, best) = (found, choice.offered.index);
                self.ordering.praise(choice.slot, turns.min(32).into());
                break;
            } else if found == CanWin::NotYet {
                answer = found;
            }
        }
        self.root_choice = Some(best).filter(|_| ply == 0 && (answer == CanWin::Yes) == is_own);
        let mut known = WinBounds { best, ..known.unwrap_or(WinBounds { enough: FOR_EVER, too_few: 0, best }) };
        match answer {
            CanWin::Yes => known.enough = turns,
            CanWin::NotYet => known.too_few = turns,
            CanWin::Never => known.too_few = FOR_EVER,
        }
        self.note(digest, known);
        Ok(answer)
    }

    fn place_of(&self, digest: u64) -> usize {
        (digest % self.table.len() as u64) as usize
    }

    fn look_up(&self, digest: u64) -> Option<WinBounds> {
        let [found, packed] = self.table[self.place_of(digest)];
        (found == digest).then_some(WinBounds {
            enough: (packed >> 48) as u16,
            too_few: (packed >> 32) as u16,
            best: packed as u32,
        })
    }

    fn note(&mut self, digest: u64, WinBounds { enough, too_few, best }: WinBounds) {
        let place = self.place_of(digest);
        self.table[place] = [digest, u64::from(enough) << 48 | u64::from(too_few) << 32 | u64::from(best)];
    }
}

impl WinBounds {
    fn answer(self, turns: u16) -> Option<CanWin> {
        match self.too_few {
            FOR_EVER => Some(CanWin::Never),
            _ if turns >= self.enough => Some(CanWin::Yes),
            too_few => (turns <= too_few).then_some(CanWin::NotYet),
        }
    }
}
