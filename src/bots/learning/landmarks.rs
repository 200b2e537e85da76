//! The places that it may pay to be near: regions, the cells that endings name, the middle, and the board's sides.

use game::Game;
use model::{Cell, ClauseId, ClauseRole, Player};

pub struct Landmark {
    /// Landmarks with one name mean the same to each of their owners.
    pub name: String,
    /// `None` for one that concerns every player.
    pub owner: Option<Player>,
    /// For each cell, from -1 at the farthest to 1 at the nearest.
    pub nearness: Vec<f32>,
    /// Each of its cells, with the steps from there to the outside. Empty where it is only a direction.
    pub cells: Vec<(Cell, f32)>,
}

pub fn landmarks(game: &Game) -> Vec<Landmark> {
    let info = game.info();
    let regions = info.regions.iter().map(|region| place(game, &region.name, region.owner, region.cells.clone()));
    let named =
        named_by_endings(game).into_iter().map(|cell| place(game, &info.cells[cell.index()].name, None, vec![cell]));
    let middle =
        Landmark { cells: Vec::new(), ..place(game, "the middle", None, game.program().board.cells().collect()) };
    let mut all: Vec<_> = regions.chain(named).chain([middle]).collect();
    for owner in (0..info.players.len() as u16).map(Player) {
        let across = info.cells.iter().map(|cell| cell.x as f32).collect();
        let along = info.cells.iter().map(|cell| cell.y as f32).collect();
        for (side, nearness) in [("right", across), ("top", along)] {
            let name = format!("the {side} for {}", owner.0);
            all.push(Landmark { name, owner: Some(owner), nearness: spread(nearness), cells: Vec::new() });
        }
    }
    all
}

/// Nearness goes by the squares of the distances, so that a straggler gains most by a step.
fn place(game: &Game, name: &str, owner: Option<Player>, cells: Vec<Cell>) -> Landmark {
    let board = &game.program().board;
    let nearness = |cell| -cells.iter().map(|&other| board.distance(cell, other).pow(2) as f32).sum::<f32>();
    let outside: Vec<Cell> = board.cells().filter(|cell| !cells.contains(cell)).collect();
    let depth = |cell| outside.iter().map(|&other| board.distance(cell, other)).min().unwrap_or(0) as f32;
    let nearness = spread(board.cells().map(nearness).collect());
    Landmark { name: name.into(), owner, nearness, cells: cells.iter().map(|&cell| (cell, depth(cell))).collect() }
}

fn spread(mut values: Vec<f32>) -> Vec<f32> {
    let low = values.iter().copied().fold(f32::MAX, f32::min);
    let high = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (2.0 * *value - low - high) / (high - low).max(1.0));
    values
}

fn named_by_endings(game: &Game) -> Vec<Cell> {
    const MOST: usize = 8;
    let (info, book) = (game.info(), game.rulebook());
    let is_ending = |id: &ClauseId| matches!(info.clauses[id.index()].role, ClauseRole::Ending | ClauseRole::Stuck);
    let names = book.clause_ids().filter(is_ending).flat_map(|id| &book.own_effects(id).cells);
    let mut cells: Vec<_> = names.filter_map(|name| info.cell_named(name)).take(MOST).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}
