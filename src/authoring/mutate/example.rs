//! Searches for a short game that tells the rules from a mutant of them, and writes it as a test.

use super::{OfferedTest, Stack};
use crate::explain::{DiffSide, first_difference};
use crate::roam::{Roamer, pick, recast, scrambled};
use crate::testing::{PlayedTest, TestStyle, write_test_in};
use game::record::Match;
use game::{Game, Position};
use model::Random;
use model::source::SourceFile;

/// How many decisions the search may make for one change.
const DECISIONS: usize = 6000;
/// Most tries are short, and start from a position. One in this many is a long one from the set-up.
const TRIES_PER_WHOLE_GAME: u32 = 40;
const SHORT: usize = 8;
const LONG: usize = 300;
/// A difference may lie in something that no test can see.
const MOST_WRITTEN: usize = 6;

/// A test that passes on the rules and fails on their mutant.
pub fn find(file: &SourceFile, stacks: &[Stack], name: &str) -> Option<OfferedTest> {
    // The first stack has the most tests, and as much of the budget as all the others.
    let share = |nth: usize| {
        if stacks.len() == 1 { DECISIONS } else { DECISIONS / 2 / if nth == 0 { 1 } else { stacks.len() - 1 } }
    };
    stacks.iter().enumerate().find_map(|(nth, stack)| {
        let model = stack.tests.iter().find(|test| test.source.text == file.text).unwrap_or(&stack.tests[0]);
        ExampleFinder::new(file, stack, model).run(share(nth), name)
    })
}

struct ExampleFinder<'a> {
    games: [&'a Game; 2],
    /// The test whose file, and whose choice of game, the new one takes.
    model: &'a PlayedTest,
    roamer: Roamer,
    random: Random,
    /// Where the tests' turns begin, and where those of a few random games do.
    starts: [Vec<Position>; 2],
}

impl<'a> ExampleFinder<'a> {
    fn new(file: &SourceFile, stack: &'a Stack, model: &'a PlayedTest) -> Self {
        let game = model.played.game();
        let roamer = Roamer::new(game, |span| game.recipe().files[usize::from(span.file)].text == file.text);
        let (mut random, mut starts) = (Random::new(1), [Vec::new(), Vec::new()]);
        for played in stack.tests.iter().map(|test| &test.played) {
            let mut runner = played.game().runner();
            let states = played.moments().iter().map(|moment| &moment.state);
            let between_turns = states.filter(|state| runner.load(state).is_ok() && runner.is_between_turns());
            starts[0].extend(between_turns.map(|state| played.game().position(state)));
        }
        let mut runner = game.runner();
        for _ in 0..8 {
            let mut ran = game.start().and_then(|start| runner.load(&start));
            for _ in 0..LONG {
                if ran.is_err() || runner.choices() == 0 {
                    break;
                } else if runner.is_between_turns() && random.below(4) == 0 {
                    starts[1].push(game.position(&runner.state()));
                }
                ran = runner.take(roamer.choose(&runner, &mut random));
            }
        }
        Self { games: [game, &stack.mutant], model, roamer, random, starts }
    }

    fn run(&mut self, budget: usize, name: &str) -> Option<OfferedTest> {
        let (mut spent, mut written) = (0, 0);
        while spent < budget && written < MOST_WRITTEN {
            // Positions that play can reach make better tests, so the others come late.
            let start = self.start(spent > budget / 3).filter(|_| spent > 0);
            let is_long = spent > 0 && (start.is_none() || self.random.below(TRIES_PER_WHOLE_GAME) == 0);
            let longest = if is_long { LONG } else { SHORT };
            let (game, mut made) = (self.games[0], 0);
            let mut runner = game.runner();
            let found = first_difference(self.games, start.as_ref(), |state| {
                made += 1;
                (made <= longest && runner.load(state).is_ok() && runner.choices() > 0)
                    .then(|| runner.decision(self.roamer.choose(&runner, &mut self.random)))
            });
            spent += made + 1;
            if let Some(line) = found {
                written += 1;
                let shortest = self.shortened(line.clone());
                if let Some(test) = [shortest, line].iter().find_map(|line| self.write(line, name)) {
                    return Some(test);
                }
            }
        }
        None
    }

    fn start(&mut self, is_bold: bool) -> Option<Position> {
        let (game, random) = (self.games[0], &mut self.random);
        let starts = &self.starts[usize::from(self.starts[0].is_empty() || random.below(3) == 0)];
        let mut position = pick(starts, random).filter(|_| random.below(TRIES_PER_WHOLE_GAME) > 0)?.clone();
        for _ in (0..random.below(4)).filter(|_| is_bold) {
            position = recast(game, position, random);
        }
        Some(if random.below(4) == 0 { position } else { scrambled(game, position, random) })
    }

    /// The part of a line that still tells the games apart from another start, if any does.
    fn again(&self, start: Position, decisions: &[model::Decision]) -> Option<DiffSide> {
        let mut decisions = decisions.iter().copied();
        first_difference(self.games, Some(&start), |_| decisions.next())
    }

    /// Starts at as late a turn as it can, and with as little.
    fn shortened(&self, mut line: DiffSide) -> DiffSide {
        let game = self.games[0];
        let (mut runner, mut turns) = (game.runner(), Vec::new());
        let mut state = game.start_traced(line.start.as_ref()).map(|begun| begun.0);
        for made in 0..=line.decisions.len() {
            let Ok(now) = state.and_then(|now| runner.load(&now).and(Ok(now))) else { break };
            turns.extend(runner.is_between_turns().then(|| (game.position(&now), made)));
            let Some(decision) = line.decisions.get(made) else { break };
            state = game.apply(&now, decision);
        }
        line = turns
            .into_iter()
            .rev()
            .find_map(|(start, made)| self.again(start, &line.decisions[made..]))
            .unwrap_or(line);
        let mut place = 0;
        while let Some(less) = line.start.as_ref().and_then(|start| without_one_thing(start, place)) {
            match self.again(less, &line.decisions) {
                Some(simpler) => line = simpler,
                None => place += 1,
            }
        }
        line
    }

    fn write(&self, line: &DiffSide, name: &str) -> Option<OfferedTest> {
        let mut played = Match::unplayed(self.games[0].clone(), 0, line.start.clone()).ok()?;
        line.decisions.iter().try_for_each(|decision| played.push(decision)).ok()?;
        let style = TestStyle { plays_every_turn: true, takes_a_snapshot: true };
        let text = write_test_in(style, &played, &self.model.choice(), name).ok()?;
        let test = self.model.beside_it(&text).filter(|test| !test.passes_on(self.games[1]))?;
        Some(OfferedTest { text, file: self.model.source.name.clone(), played: test.played })
    }
}

/// A position less its nth piece, tag, token, mark or variable; `None` if it has not that many.
fn without_one_thing(position: &Position, nth: usize) -> Option<Position> {
    let (mut less, mut count) = (position.clone(), 0);
    let mut stays = || {
        count += 1;
        count != nth + 1
    };
    less.pieces.retain(|_, _| stays());
    for piece in less.pieces.values_mut() {
        let words = piece.split(' ').enumerate().filter(|&(place, _)| place < 2 || stays());
        *piece = words.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    }
    less.stores.values_mut().chain(less.state.marks.values_mut()).for_each(|counts| counts.retain(|_, _| stays()));
    less.state.vars.retain(|_, _| stays());
    less.state.piles.retain(|name, _| less.stores.get(name) == position.stores.get(name));
    (count > nth).then_some(less)
}
