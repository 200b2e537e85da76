//! The types in `shape` clauses, and of the questions about tiles.

use super::Typer;
use super::wanted::Typed;
use crate::check::built_in::BuiltIn;
use crate::check::tree::{Expr, ExprKind};
use crate::check::types::{Sort, Sorts, Type};

pub const TILES: Sorts = Sorts::of(&[Sort::Kind, Sort::Token]);

/// What all the `shape` clauses together are about.
#[derive(Clone, Copy)]
pub struct TileTypes {
    pub sorts: Sorts,
    motif: Type,
}

impl Typer<'_> {
    pub(super) fn tile_types(&mut self) -> TileTypes {
        if let Some(known) = self.known.tiles {
            return known;
        }
        // A clause that asks about the shapes finds this.
        let mut found = *self.known.tiles.insert(TileTypes { sorts: Sorts::NONE, motif: Type::Unknown });
        let (book, outer) = (self.book, (std::mem::take(&mut self.context), self.reads_position));
        for plan in &book.shapes {
            self.context.source = book.span_of(plan.clause);
            let tiles = self.typed(&plan.tiles);
            let sorts = self.words_of(tiles, TILES, "cards, tokens or kinds of piece").sorts().unwrap_or(TILES);
            (self.locals[plan.tile.index()], found.sorts) = (Type::word(sorts), found.sorts.or(sorts));
            // A column is read as it was typed, whatever its cells look like.
            let is_column = |text: &Expr| matches!(text.kind, ExprKind::Definition(name, _) if book.columns.iter().any(|it| it.getter == name));
            plan.drawing.iter().chain(&plan.joins).filter(|text| !is_column(text)).for_each(|text| _ = self.expr(text));
            for motifs in plan.motifs.iter().chain(&plan.edges) {
                let motifs = self.typed(motifs);
                found.motif = self.with_motifs(found.motif, motifs);
            }
        }
        (self.context, self.reads_position) = outer;
        *self.known.tiles.insert(found)
    }

    fn with_motifs(&mut self, earlier: Type, motifs: Typed) -> Type {
        let own = match motifs.is.as_list().sorts() {
            _ if motifs.is.is_numeric() => Type::Number,
            Some(sorts) => Type::word(sorts.or(Sorts::of(&[Sort::Nobody]))),
            None if motifs.is == Type::Unknown => return Type::Unknown,
            None => return self.error(motifs.span, "a tile shows a list of words, or a list of numbers"),
        };
        match earlier.merge(own) {
            _ if earlier == Type::Unknown => own,
            Some(both) => both,
            None => self.error(motifs.span, "a game's tiles must all show words, or all show numbers"),
        }
    }

    pub(super) fn about_tiles(&mut self, built_in: BuiltIn, args: &[Typed]) -> Type {
        match (built_in, args) {
            (BuiltIn::Shapes, _) => Type::Words { sorts: self.tile_types().sorts, has_each: false },
            (BuiltIn::Turns, &[tile, _]) => {
                self.tile(tile);
                Type::Numbers
            }
            (BuiltIn::Spots, &[.., room]) => {
                self.set(room);
                Type::Cells
            }
            (BuiltIn::Matches | BuiltIn::Matching, &[spot]) => {
                self.set(spot);
                if built_in == BuiltIn::Matches { Type::Truth } else { Type::Pieces }
            }
            (BuiltIn::Motif | BuiltIn::Edge, &[cell, ..]) => {
                self.cell(cell);
                match args.get(1) {
                    Some(&way) if matches!(way.is, Type::Word { .. }) => _ = self.ways(way),
                    Some(&other) => _ = self.mismatch(other, "one way, such as `left`"),
                    None => {}
                }
                self.tile_types().motif
            }
            (BuiltIn::Showing, &[motif, ..]) => {
                self.motif(motif);
                match args.get(1) {
                    Some(links) if links.is.as_set() == Some(Type::Cells) => return Type::Cells,
                    Some(&ways) => _ = self.ways(ways),
                    None => {}
                }
                Type::Pieces
            }
            _ => {
                self.set(args[0]);
                args.get(1).into_iter().for_each(|&motif| self.motif(motif));
                Type::set(built_in == BuiltIn::Whole || args.len() == 2)
            }
        }
    }

    pub(super) fn tile(&mut self, value: Typed) {
        if !matches!(value.is, Type::Word { sorts, .. } if sorts.meets(TILES)) {
            self.mismatch(value, "a tile");
        }
    }

    fn motif(&mut self, value: Typed) {
        match self.tile_types().motif {
            Type::Number if !value.is.is_numeric() => _ = self.mismatch(value, "a number, as the tiles show numbers"),
            Type::Word { .. } => _ = self.words_of(value, Sorts::ANY, "a word that the tiles show"),
            _ => {}
        }
    }
}
