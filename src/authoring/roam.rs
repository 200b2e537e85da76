//! Ways to come upon rare things sooner than uniformly random play does.

use game::{Game, Position, Runner, Status};
use machine::program::Domain;
use model::ordering::Arrange;
use model::source::Span;
use model::{Arg, CellInfo, Decision, Grid, MoveId, Random};

/// Where there are more decisions than this, a sample is weighed.
const MOST_WEIGHED: u32 = 128;
/// How much likelier a decision is for naming a favoured word.
const FAVOUR: u32 = 8;

/// A player who makes each kind of move equally often, however few ways there are to make it, and who likes to pick
/// what some rules have declared.
pub struct Roamer {
    /// By word.
    favoured: Vec<bool>,
    /// The moves that choose nothing and may end the game, such as giving up. They would leave little to see.
    shunned: Vec<MoveId>,
}

impl Roamer {
    pub fn new(game: &Game, is_favoured: impl Fn(Span) -> bool) -> Self {
        let book = game.rulebook();
        let declares = |word: &String| book.names.iter().any(|name| name.text == *word && is_favoured(name.span));
        let ends = book
            .moves
            .iter()
            .filter(|(_, it)| it.locals().next().is_none() && !book.effects(it.clause).ends.is_empty());
        Self { favoured: game.info().words.iter().map(declares).collect(), shunned: ends.map(|(&id, _)| id).collect() }
    }

    /// The index of a decision.
    pub fn choose(&self, runner: &Runner, random: &mut Random) -> u32 {
        let count = runner.choices();
        if runner.status() == Status::Chance || count == 1 {
            return runner.random_choice(random);
        }
        let indices =
            (0..count.min(MOST_WEIGHED)).map(|nth| if count > MOST_WEIGHED { random.below(count) } else { nth });
        let offered: Vec<(Decision, u32)> = indices.map(|index| (runner.decision(index), index)).collect();
        let mut of_its_kind = vec![0; offered.iter().map(|offer| offer.0.action.index() + 1).max().unwrap_or(0)];
        offered.iter().for_each(|offer| of_its_kind[offer.0.action.index()] += 1);
        let weight = |(decision, _): &(Decision, u32)| {
            let is_favoured = |arg: &Arg| matches!(arg, Arg::Word(word) if self.favoured[word.index()]);
            let favour = if decision.args().iter().any(is_favoured) { FAVOUR } else { 1 };
            let share = if self.shunned.contains(&decision.action) {
                MOST_WEIGHED
            } else {
                of_its_kind[decision.action.index()]
            };
            favour * 8 * MOST_WEIGHED / share
        };
        offered[random.by_weight(|| offered.iter().map(weight))].1
    }
}

pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> Option<&'a T> {
    items.get(random.below(items.len() as u32) as usize)
}

/// The same pieces, or fewer, on other cells, and now and then other counts. It hands out no tag, mark or token, and
/// starts no counter, so what the rules never bring about stays away.
pub fn scrambled(game: &Game, mut position: Position, random: &mut Random) -> Position {
    let cells = game.info().own_cells();
    let on_the_board = |position: &Position| -> Vec<&CellInfo> {
        cells.iter().filter(|cell| position.pieces.contains_key(&cell.name)).collect()
    };
    if random.below(4) == 0 {
        let share_kept = 1 + random.below(7);
        on_the_board(&position)
            .into_iter()
            .filter(|_| random.below(8) >= share_kept)
            .for_each(|cell| _ = lift(&mut position, cell));
    }
    let held = on_the_board(&position);
    let (moved, centre): (Vec<&CellInfo>, _) = match random.below(3) {
        0 => (held, pick(cells, random)),
        _ => ((0..=random.below(3)).filter_map(|_| pick(&held, random).copied()).collect(), None),
    };
    let lifted: Vec<_> = moved.iter().map(|cell| lift(&mut position, cell)).filter(|stack| !stack.is_empty()).collect();
    let crowd = lifted.len() as u32;
    for (placed, stack) in (0..).zip(lifted) {
        let beside = pick(&on_the_board(&position), random).copied().filter(|_| random.below(4) > 0);
        let mut free: Vec<&CellInfo> = cells.iter().filter(|cell| !position.pieces.contains_key(&cell.name)).collect();
        let reach = match centre.or(beside) {
            Some(near) => {
                free.arrange_by_key(|cell| remoteness(game.info().grid, near, cell));
                if centre.is_some() { 2 * crowd - placed } else { 8 }
            }
            None => u32::MAX,
        };
        free.truncate(reach as usize);
        let Some(cell) = pick(&free, random) else { break };
        position.pieces.extend((1..).zip(stack).map(|(depth, piece)| (place_in_stack(cell, depth), piece)));
    }
    if random.below(4) == 0 {
        recount(game, &mut position, random);
    }
    position
}

/// Takes all the pieces off a cell, and gives them from the top down.
fn lift(position: &mut Position, cell: &CellInfo) -> Vec<String> {
    (1..).map_while(|depth| position.pieces.remove(&place_in_stack(cell, depth))).collect()
}

fn place_in_stack(cell: &CellInfo, depth: u32) -> String {
    if depth == 1 { cell.name.clone() } else { format!("{}_{depth}", cell.name) }
}

/// The square of the distance, in units that do not matter.
fn remoteness(grid: Grid, from: &CellInfo, to: &CellInfo) -> i32 {
    (from.x - to.x).pow(2) + (from.y - to.y).pow(2) * if grid == Grid::Hex { 3 } else { 1 }
}

/// Gives the counters that have left their starting values others, and may empty a store.
fn recount(game: &Game, position: &mut Position, random: &mut Random) {
    for variable in &game.program().schema.variables {
        if let (Some(value), &Domain::Range(low, high)) =
            (position.state.vars.get_mut(&variable.name), &variable.domain)
        {
            let step = i64::from(random.below(u32::try_from(high.saturating_sub(low)).unwrap_or(u32::MAX)));
            let choices = [low.saturating_add(step), high.saturating_sub(step % 3).max(low)];
            *value = choices[random.below(2) as usize].into();
        }
    }
    let stores = position.stores.len() as u32;
    position.stores.retain(|_, _| random.below(2 * stores) > 0);
    position.state.piles.retain(|name, _| position.stores.contains_key(name));
}

/// Changes what one piece is: its owner, its kind or its tags, or there is a second like it. Play may never lead there.
pub fn recast(game: &Game, mut position: Position, random: &mut Random) -> Position {
    let (info, schema) = (game.info(), &game.program().schema);
    let held: Vec<String> = position.pieces.keys().cloned().collect();
    let Some(cell) = pick(&held, random) else { return position };
    let mut words: Vec<String> = position.pieces[cell].split(' ').map(str::to_owned).collect();
    let mut to = Some(cell.clone()).filter(|_| random.below(2) == 0);
    to = to.or_else(|| pick(info.own_cells(), random).map(|cell| cell.name.clone()));
    let word = |word: model::Word| info.words[word.index()].clone();
    match random.below(5) {
        0 => words[0] = pick(&info.players, random).cloned().unwrap_or_default(),
        1 | 2 => words[1] = pick(&schema.kinds, random).map(|kind| word(kind.word)).unwrap_or_default(),
        3 => words.truncate(2),
        _ => words.extend(pick(&schema.tags, random).map(|tag| word(tag.word))),
    }
    position.pieces.extend(to.map(|to| (to, words.join(" "))));
    position
}
