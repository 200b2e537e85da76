//! Plays a few random games, and counts what happens in them.

use super::measures::{Tally, count_pieces, is_pressed, margin, score, score_entries};
use super::room::open_cells;
use crate::offered::{NO_CELL, each_offer, goes_again, kind_at, random_legal};
use crate::worth::share;
use game::{Fault, Game, Prompt, Runner, Status};
use machine::interpreter::Waypoint;
use machine::program::Program;
use model::{Decision, Player, Random, Seat};

const MOST_GAMES: u32 = 60;
/// A game is cut off after this many decisions, or three for each cell if that is more.
const LONGEST_GAME: usize = 400;

#[derive(Default)]
pub struct Census {
    pub games: u32,
    /// The players' decisions, and chance's within turns.
    pub decisions: u32,
    pub chances: u32,
    /// How often chance took over from the players.
    pub deals: u32,
    /// At each decision.
    pub choices: Tally,
    pub pieces: Tally,
    /// Of the decisions that choose anything, those that name a cell.
    pub on_board: Tally,
    /// At the start of each turn, the root of the number of choices.
    pub mobility: Tally,
    /// Whether a choice of one cell was still on offer at the player's next turn.
    pub lasting: Tally,
    /// Whether a turn began by a player gaining one piece, on the cell that they chose.
    pub filling: Tally,
    /// Whether an `afterwards` would have failed, had the player done nothing.
    pub pressed: Tally,
    /// Whether just one of two choices at the start of a turn earned another turn.
    pub extra_turns: Tally,
    /// How often the number of pieces fell.
    pub removals: u32,
    /// As ordinary play began, and as it ended.
    pub open: [Tally; 2],
    pub left: [Tally; 2],
    /// The sorts of thing in all the stores, at those two moments.
    pub things: Tally,
    /// The state as ordinary play began.
    pub opening: Vec<u64>,
    /// For each kind, the choices that began with one piece of it.
    pub moves: Vec<Tally>,
    /// For each move, whether a rival's piece that it named was lost.
    pub harm: Vec<Tally>,
    /// The greatest size that each part of the score reached.
    pub scores: Vec<f32>,
    /// For each game, the first seat's margin and its share.
    pub endings: Vec<(f32, f32)>,
}

/// A rival's piece that a decision of this turn has named.
struct Threat {
    action: usize,
    bit: usize,
    by: Player,
    turn: u64,
}

impl Census {
    /// Plays whole games, until it has made some number of decisions.
    pub fn of(game: &Game, enough: u32) -> Result<Self, Fault> {
        let (program, entries) = (game.program(), score_entries(game.program()));
        let (mut runner, mut scorer, mut random) = (game.skimming_runner(), game.runner(), Random::new(0));
        let mut census = Self {
            moves: vec![Tally::default(); program.schema.kinds.len()],
            harm: vec![Tally::default(); game.info().moves.len()],
            scores: vec![0.0; entries.first().map_or(0, Vec::len)],
            ..Self::default()
        };
        while census.games < MOST_GAMES && census.choices.tries < enough {
            runner.load(&game.start()?)?;
            census.play(game, [&mut runner, &mut scorer], &mut random, 4 * enough as usize)?;
            census.note_stage(1, program, runner.globals());
            for (part, &entry) in entries.iter().flat_map(|parts| parts.iter().enumerate()) {
                census.scores[part] = census.scores[part].max(score(&mut scorer, &runner, entry).abs());
            }
            let margin = margin(game, &entries, &mut scorer, &runner, runner.player_in(Seat(0), program));
            census.endings.push((margin, share(game, &mut runner, Seat(0)) as f32));
            census.games += 1;
        }
        Ok(census)
    }

    fn note_stage(&mut self, stage: usize, program: &Program, words: &[u64]) {
        self.things.add(program.schema.stores.iter().map(|store| store.contents(words).count()).sum::<usize>() as f32);
        self.open[stage].add(open_cells(program, words) as f32);
        self.left[stage].add(count_pieces(program, words) as f32);
    }

    fn play(
        &mut self,
        game: &Game,
        [runner, scorer]: [&mut Runner; 2],
        random: &mut Random,
        longest: usize,
    ) -> Result<(), Fault> {
        let (program, mut here, mut was_asked) = (game.program(), Waypoint::default(), false);
        let (mut earlier, mut threat, mut has_opened) = (vec![None; game.info().players.len()], None::<Threat>, false);
        for _ in 0..LONGEST_GAME.max(3 * game.info().own_cells().len()).min(longest) {
            let prompt = match runner.status() {
                Status::Over(_) => break,
                Status::Decide(prompt) => Some(prompt),
                Status::Chance => None,
            };
            let opener = prompt.filter(|prompt| prompt.starts_turn && !runner.is_setting_up(program));
            if let Some(prompt) = opener {
                if !std::mem::replace(&mut has_opened, true) {
                    self.note_stage(0, program, runner.globals());
                    self.opening = runner.globals().to_vec();
                }
                self.pressed.add(is_pressed(scorer, runner));
                self.note_turn(program, runner, prompt, &mut earlier[prompt.seat.index()], random);
            }
            self.deals += u32::from(std::mem::replace(&mut was_asked, prompt.is_some()) && prompt.is_none());
            self.decisions += u32::from(prompt.is_some());
            self.chances += u32::from(prompt.is_none() && has_opened);
            let (index, pieces) = (random_legal(runner, random)?, count_pieces(program, runner.globals()));
            self.choices.add(runner.choices() as f32);
            self.pieces.add(pieces as f32);
            let decision = runner.decision(index);
            let mut bits = decision.cells().map(|cell| program.board.bit(cell));
            if let Some(by) = prompt.map(|prompt| prompt.player).filter(|_| !decision.args().is_empty()) {
                self.on_board.add(decision.cells().next().is_some());
                if let Some(bit) = bits.find(|&bit| is_rivals(program, runner.globals(), by, bit)) {
                    self.harm[decision.action.index()].add(false);
                    threat = Some(Threat { action: decision.action.index(), bit, by, turn: runner.turns_played() });
                }
            }
            let held = |runner: &Runner, player: Player| {
                count_pieces(program, &runner.globals()[program.schema.owners[player.index()].register..])
            };
            let before = opener.map(|prompt| (prompt.player, held(runner, prompt.player)));
            let (other, mut other_goes_again) = ((index + 1) % runner.choices(), None);
            if let Some(prompt) = opener
                && runner.allows(other)?
            {
                runner.keep_in(&mut here);
                runner.take(other)?;
                other_goes_again = Some(goes_again(runner, prompt.player));
                runner.return_to(&here);
            }
            runner.take(index)?;
            if let Some((prompt, other)) = opener.zip(other_goes_again) {
                self.extra_turns.add(other != goes_again(runner, prompt.player));
            }
            let words = runner.globals();
            self.removals += u32::from(count_pieces(program, words) < pieces);
            if let Some((player, before)) = before {
                let is_own = |cell| program.schema.owners[player.index()].has(words, program.board.bit(cell));
                self.filling
                    .add(decision.cells().next_back().is_some_and(is_own) && held(runner, player) == before + 1);
            }
            if let Some(done) = threat.take_if(|threat| !is_rivals(program, words, threat.by, threat.bit)) {
                self.harm[done.action].total += 1.0;
            }
            threat.take_if(|threat| threat.turn != runner.turns_played());
        }
        Ok(())
    }

    /// `earlier` is one of the choices that the seat had at its last turn.
    fn note_turn(
        &mut self,
        program: &Program,
        runner: &Runner,
        prompt: Prompt,
        earlier: &mut Option<Decision>,
        random: &mut Random,
    ) {
        self.mobility.add((runner.choices() as f32).sqrt());
        if let Some(old) = earlier.replace(runner.decision(runner.random_choice(random))) {
            self.lasting.add(old.cells().count() == 1 && runner.find(&old).is_some());
        }
        let (words, own) = (runner.globals(), program.schema.owners[prompt.player.index()]);
        for (kind, moves) in program.schema.kinds.iter().zip(&mut self.moves) {
            let held =
                (0..program.board.width).map(|word| words[kind.plane.register + word] & words[own.register + word]);
            moves.tries += held.map(u64::count_ones).sum::<u32>();
        }
        each_offer(program, runner, prompt.player, &[], |offered| {
            if offered.first != NO_CELL
                && own.has(words, offered.first.into())
                && let Some(kind) = kind_at(program, words, offered.first)
            {
                self.moves[kind].total += 1.0;
            }
        });
    }
}

fn is_rivals(program: &Program, words: &[u64], of: Player, bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1 && !program.schema.owners[of.index()].has(words, bit)
}
