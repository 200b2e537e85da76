//! What a few random games show of a game's nature.

use super::POSITIONS_PER_PLAYOUT;
use super::room::{self, open_cells};
use game::{Fault, Game, Runner, Status};
use model::{ClauseRole, Decision, Player, Random};

const MOST_GAMES: usize = 40;
const MOST_DECISIONS: u32 = 2000;
const LONGEST_GAME: u32 = 500;
const SHORT_GAME: u32 = 56;
/// In a game of filling cells, at least this share of a player's choices are still there at their next turn.
const LASTING_SHARE: f64 = 0.6;

pub struct Survey {
    /// For each player, how much each player's features count: 1 for an ally, and against them for a rival.
    signs: Vec<Vec<f32>>,
    /// The mean root of the number of choices at a turn.
    pub usual_mobility: f32,
    /// The greatest size that each part of the score reached.
    pub scores: Vec<f32>,
    /// Whether the players take turns to fill cells, in an order that matters little.
    pub is_filling: bool,
    /// Whether the open cells are used up as the game goes on, so that it may pay to fence some off.
    pub runs_out_of_room: bool,
    /// Whether a random game is over so soon that it had better be played out than evaluated.
    pub is_short: bool,
    /// Roughly what it costs to make a decision and look at the result, in nanoseconds of a usual machine. It is
    /// reckoned and not timed, so that it is the same everywhere.
    pub cost: u64,
    /// The mean number of decisions in a random game.
    length: f64,
}

#[derive(Default)]
struct Counts {
    games: u32,
    decisions: u32,
    choices: u64,
    pieces: u64,
    turns: u32,
    mobility: f32,
    offered: usize,
    lasted: usize,
    /// The turns that began by a player gaining one piece, on the cell that they chose.
    filled: u32,
    has_chance: bool,
    open_at_start: u32,
    open_at_end: u32,
}

impl Survey {
    pub fn of(game: &Game) -> Result<Self, Fault> {
        let (program, players) = (game.program(), game.info().players.len());
        let (mut runner, mut scorer, mut random) = (game.runner(), game.runner(), Random::new(0));
        let mut counts = Counts::default();
        let mut scores = vec![0.0_f32; program.entries.scores.first().map_or(0, Vec::len)];
        for _ in 0..MOST_GAMES {
            if counts.decisions < MOST_DECISIONS {
                runner.load(&game.start()?)?;
                counts.open_at_start += open_cells(program, runner.globals());
                counts.play(game, &mut runner, &mut random)?;
                counts.open_at_end += open_cells(program, runner.globals());
                for (part, &entry) in program.entries.scores.iter().flat_map(|parts| parts.iter().enumerate()) {
                    scores[part] = scores[part].max((scorer.score_of(&runner, entry)? as f32).abs());
                }
                counts.games += 1;
            }
        }
        let are_allies =
            |one: usize, other: usize| game.info().side_of(Player(one as u16)).players.contains(&Player(other as u16));
        let signs_for = |own| {
            let allies = (0..players).filter(|&other| are_allies(own, other)).count();
            let against = -(allies as f32) / (players - allies).max(1) as f32;
            (0..players).map(|other| if are_allies(own, other) { 1.0 } else { against }).collect()
        };
        Ok(Self {
            signs: (0..players).map(signs_for).collect(),
            usual_mobility: counts.mobility / counts.turns.max(1) as f32,
            scores,
            is_filling: players > 1 && counts.is_filling(),
            runs_out_of_room: room::can_be_measured(program) && 2 * counts.open_at_end < counts.open_at_start,
            cost: counts.cost(game),
            length: f64::from(counts.decisions) / f64::from(counts.games),
            is_short: counts.turns <= SHORT_GAME * counts.games,
        })
    }

    /// Roughly what a game between `think:1` bots costs. They end it sooner than random players do.
    pub fn cost_of_a_game(&self) -> f64 {
        (self.cost * POSITIONS_PER_PLAYOUT) as f64 * (0.6 * self.length).clamp(1.0, 150.0)
    }

    pub fn signs_for(&self, player: Player) -> &[f32] {
        &self.signs[player.index()]
    }

    pub fn are_allies(&self, one: Player, other: Player) -> bool {
        self.signs[one.index()][other.index()] > 0.0
    }
}

impl Counts {
    fn play(&mut self, game: &Game, runner: &mut Runner, random: &mut Random) -> Result<(), Fault> {
        let mut earlier: Vec<Vec<Decision>> = vec![Vec::new(); game.info().players.len()];
        for _ in 0..LONGEST_GAME {
            match runner.status() {
                Status::Over(_) => break,
                Status::Chance => self.has_chance = true,
                Status::Decide(prompt) if prompt.starts_turn => {
                    self.turns += 1;
                    self.mobility += (runner.choices() as f32).sqrt();
                    self.compare(&mut earlier[prompt.seat.index()], runner);
                }
                Status::Decide(_) => {}
            }
            let occupied = &runner.globals()[..game.program().board.width];
            self.pieces += occupied.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
            self.decisions += 1;
            self.choices += u64::from(runner.choices());
            let (index, status) = (runner.random_choice(random), runner.status());
            let cell = runner.decision(index).cells().next_back();
            let (mover, held) = (runner.turn(), pieces_of(game, runner, runner.turn()));
            runner.take(index)?;
            if let (Status::Decide(prompt), Some(cell)) = (status, cell) {
                let (holdings, bit) =
                    (game.program().schema.owners[prompt.player.index()], game.program().board.bit(cell));
                self.filled += u32::from(
                    prompt.starts_turn
                        && holdings.has(runner.globals(), bit)
                        && pieces_of(game, runner, mover) == held + 1,
                );
            }
        }
        Ok(())
    }

    /// Counts how many of a seat's earlier choices of one cell are still on offer.
    fn compare(&mut self, earlier: &mut Vec<Decision>, runner: &Runner) {
        const MOST_COMPARED: u32 = 2000;
        let mut now: Vec<_> = (0..runner.choices().min(MOST_COMPARED)).map(|index| runner.decision(index)).collect();
        now.sort_unstable();
        let lasts = |decision: &&Decision| decision.cells().count() == 1 && now.binary_search(decision).is_ok();
        self.offered += earlier.len();
        self.lasted += earlier.iter().filter(lasts).count();
        *earlier = now;
    }

    fn is_filling(&self) -> bool {
        !self.has_chance && self.lasted as f64 > LASTING_SHARE * self.offered as f64 && 4 * self.filled > 3 * self.turns
    }

    fn cost(&self, game: &Game) -> u64 {
        let (info, program) = (game.info(), game.program());
        let mean = |total: u64| total / u64::from(self.decisions.max(1));
        let tries_each_choice = info.clauses.iter().any(|clause| clause.role == ClauseRole::Afterwards);
        let per_choice = if tries_each_choice { 60 } else { 2 } * program.board.width as u64;
        let counted: usize = program.schema.marks.iter().map(|mark| mark.planes.len().saturating_sub(1)).sum();
        let rules = 2 * info.clauses.len() + 4 * counted * info.cells.len();
        let tokens: usize = program.schema.stores.iter().map(|store| store.tokens.len()).sum();
        150 + (rules + 2 * tokens) as u64 + per_choice * mean(self.choices) + 12 * mean(self.pieces)
    }
}

fn pieces_of(game: &Game, runner: &Runner, player: Player) -> u32 {
    let program = game.program();
    let plane = &runner.globals()[program.schema.owners[player.index()].register..][..program.board.width];
    plane.iter().map(|word| word.count_ones()).sum()
}
