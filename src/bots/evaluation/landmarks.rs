//! The places that it may pay to be near: regions, the cells that endings name, the middle, and the far side.

use super::topics::{BROAD, MIDDLING, NARROW};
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
    /// How much it may be expected to matter.
    pub spread: f32,
}

pub const AHEAD: &str = "ahead";
pub const MIDDLE: &str = "the middle";

/// `opening` is the state as ordinary play begins.
pub fn landmarks(game: &Game, opening: &[u64]) -> Vec<Landmark> {
    let info = game.info();
    let regions = info.regions.iter().map(|region| place(game, &region.name, region.owner, region.cells.clone()));
    let named =
        named_by_endings(game).into_iter().map(|cell| place(game, &info.cells[cell.index()].name, None, vec![cell]));
    let mut all: Vec<_> = regions.chain(named).chain([middle(game)]).collect();
    for owner in (0..info.players.len() as u16).map(Player) {
        let mut add = |name: String, nearness, spread| {
            all.push(Landmark { name, owner: Some(owner), nearness, cells: Vec::new(), spread });
        };
        let along =
            |(x, y): (f32, f32)| scaled(info.cells.iter().map(|cell| x * cell.x as f32 + y * cell.y as f32).collect());
        if let Some(nearness) = heading(game, opening, owner).map(along) {
            let far = nearness.iter().map(|near| near.max(0.0) * near * near).collect();
            add(AHEAD.into(), nearness, MIDDLING);
            add("far ahead".into(), far, 2.0 * MIDDLING);
        }
        add(format!("the right for {}", owner.0), along((1.0, 0.0)), NARROW);
        add(format!("the top for {}", owner.0), along((0.0, 1.0)), NARROW);
    }
    all
}

pub fn middle(game: &Game) -> Landmark {
    let middle = place(game, MIDDLE, None, game.program().board.own_cells().collect());
    Landmark { cells: Vec::new(), spread: MIDDLING, ..middle }
}

/// The way from where a player's pieces begin to the middle of the board, unless they begin there.
fn heading(game: &Game, opening: &[u64], player: Player) -> Option<(f32, f32)> {
    let (program, cells) = (game.program(), &game.info().cells);
    let centre = |some: Vec<Cell>| {
        let sum = some.iter().fold((0, 0), |(x, y), cell| (x + cells[cell.index()].x, y + cells[cell.index()].y));
        (!some.is_empty()).then(|| (sum.0 as f32 / some.len() as f32, sum.1 as f32 / some.len() as f32))
    };
    let own = opening.get(program.schema.owners[player.index()].register..)?.get(..program.board.width)?;
    let (from, to) = (centre(program.board.cells_in(own).collect())?, centre(program.board.own_cells().collect())?);
    Some((to.0 - from.0, to.1 - from.1)).filter(|(x, y)| x.abs() + y.abs() >= 1.0)
}

/// Nearness goes by the squares of the distances, so that a straggler gains most by a step.
fn place(game: &Game, name: &str, owner: Option<Player>, cells: Vec<Cell>) -> Landmark {
    let board = &game.program().board;
    let nearness = |cell| -cells.iter().map(|&other| board.distance(cell, other).pow(2) as f32).sum::<f32>();
    let outside: Vec<Cell> = board.cells().filter(|cell| !cells.contains(cell)).collect();
    let depth = |cell| outside.iter().map(|&other| board.distance(cell, other)).min().unwrap_or(0) as f32;
    let nearness = scaled(board.cells().map(nearness).collect());
    let cells = cells.iter().map(|&cell| (cell, depth(cell))).collect();
    Landmark { name: name.into(), owner, nearness, cells, spread: BROAD }
}

fn scaled(mut values: Vec<f32>) -> Vec<f32> {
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
