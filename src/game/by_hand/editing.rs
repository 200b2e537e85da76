//! Makes a move by hand on a position. Reading that position then checks its names and its bounds.

use crate::{Fault, Game, Position};
use machine::program::Domain;
use model::Lifetime;
use serde_json::Value;

impl Game {
    pub(super) fn edit(&self, position: &mut Position, words: &[&str]) -> Result<(), Fault> {
        match *words {
            ["move", from, to] => {
                let piece = self.lift(position, from, to)?;
                self.set_down(position, piece, to)?;
            }
            ["put", owner, kind, cell] => self.set_down(position, format!("{owner} {kind}"), cell)?,
            ["remove", cell] => _ = self.lift(position, cell, "")?,
            ["tag", cell, tag, change] => {
                let piece = position.pieces.get_mut(cell).ok_or_else(|| no_piece(cell))?;
                let mut parts: Vec<&str> = piece.split(' ').collect();
                let others = parts.split_off(2);
                let worn = others.iter().filter(|&&other| other == tag).count() as u64;
                parts.extend(others.into_iter().filter(|&other| other != tag));
                parts.extend(std::iter::repeat_n(tag, changed(worn, change)?.min(u16::MAX.into()) as usize));
                *piece = parts.join(" ");
            }
            ["mark", cell, mark, change] => {
                let count =
                    position.state.marks.entry(mark.to_owned()).or_default().entry(cell.to_owned()).or_default();
                *count = changed(*count, change)?;
            }
            ["send", thing, from, to] => self.send(position, thing, from, to)?,
            [verb @ ("show" | "hide"), thing, store] => self.turn_over(position, thing, store, verb == "show")?,
            ["set", variable, value] => {
                let value = if value == "none" { Value::Null } else { value.parse().unwrap_or(value.into()) };
                position.state.vars.insert(variable.to_owned(), value);
            }
            _ => {}
        }
        Ok(())
    }

    /// Without what lasts only for a chain or a turn.
    pub(super) fn between_turns(&self, mut position: Position) -> Position {
        let book = self.rulebook();
        let brief = book.declarations.iter().filter(|(_, it)| matches!(it.lifetime, Lifetime::Chain | Lifetime::Turn));
        let brief: Vec<&str> = brief.map(|(&name, _)| book.name(name).text.as_str()).collect();
        let lasts = |name: &str| !brief.contains(&name.rsplit('.').next().unwrap_or(name));
        position.stores.retain(|name, _| lasts(name));
        position.state.piles.retain(|name, _| lasts(name));
        position.state.marks.retain(|name, _| lasts(name));
        position.state.vars.retain(|name, _| lasts(name));
        for piece in position.pieces.values_mut() {
            *piece = Vec::from_iter(piece.split(' ').filter(|word| lasts(word))).join(" ");
        }
        position
    }

    /// Takes the top piece off a cell. A variable that holds it then holds the piece `bound_for` a cell, or none.
    fn lift(&self, position: &mut Position, cell: &str, bound_for: &str) -> Result<String, Fault> {
        let places = self.places_on(cell);
        let piece = position.pieces.remove(cell).ok_or_else(|| no_piece(cell))?;
        for pair in places.windows(2) {
            if let Some(under) = position.pieces.remove(&pair[1]) {
                position.pieces.insert(pair[0].clone(), under);
            }
        }
        let holders = self.0.program.schema.variables.iter().filter(|it| matches!(it.domain, Domain::Piece { .. }));
        for holder in holders {
            if let Some(held) = position.state.vars.get_mut(&holder.name).filter(|held| held.as_str() == Some(cell)) {
                *held = if bound_for.is_empty() { Value::Null } else { bound_for.into() };
            }
        }
        Ok(piece)
    }

    /// It goes on top of a stack.
    fn set_down(&self, position: &mut Position, mut piece: String, cell: &str) -> Result<(), Fault> {
        for place in self.places_on(cell) {
            let Some(under) = position.pieces.insert(place, piece) else { return Ok(()) };
            piece = under;
        }
        Err(Fault::new(format!("there is no room on {cell}")))
    }

    /// A cell, and then the places beneath its top.
    fn places_on(&self, cell: &str) -> Vec<String> {
        let beneath =
            (2..).map(|depth| format!("{cell}_{depth}")).take_while(|it| self.info().cell_named(it).is_some());
        [cell.to_owned()].into_iter().chain(beneath).collect()
    }
}

pub(super) fn changed(count: u64, change: &str) -> Result<u64, Fault> {
    let new = change.parse().ok().and_then(|change| count.checked_add_signed(change));
    new.ok_or_else(|| Fault::new("there is none there to take"))
}

fn no_piece(cell: &str) -> Fault {
    Fault::new(format!("there is no piece on {cell}"))
}
