//! Questions about tiles that have been laid: what they show, and where that leads.

use super::Evaluator;
use super::spots::no_spot;
use super::value::{Spot, Value};
use crate::ir::{Fold, Term};
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::{BuiltIn, Sort};
use machine::program::{Arithmetic, Global, TilePlanes};
use model::Word;
use model::board::Way;
use model::tiles::{Motif, TilePart};

impl<'a> Evaluator<'a> {
    pub(super) fn about_tiles(&mut self, built_in: BuiltIn, args: &[Value]) -> Lowering<Value> {
        let planes = self.tile_planes();
        if built_in != BuiltIn::Whole && planes.motifs.is_empty() {
            let hint = "give a `shape` things to show, with `showing [...]` or `with edges [...]`";
            return refuse_with_hint(None, "this game's tiles show nothing", hint);
        }
        Ok(match (built_in, args) {
            (BuiltIn::Whole, [cells]) => Value::Pieces(self.whole(cells)?),
            (BuiltIn::Matches, [spot]) => {
                let clashing = self.met_by(spot, false)?;
                let any = self.terms.any(clashing);
                Value::Truth(self.terms.not(any))
            }
            (BuiltIn::Matching, [spot]) => Value::Pieces(self.met_by(spot, true)?),
            (BuiltIn::Motif, [cell]) => self.motif_on(cell, &planes.motif)?,
            (BuiltIn::Edge, [cell, way]) => {
                let ways = self.calculator().way_cases(way)?;
                self.by_case(ways, |this, way| this.motif_on(cell, &planes.side(way).motif))?
                    .map_or_else(ill_typed, Ok)?
            }
            (BuiltIn::Showing, [motif]) if planes.motif.is_empty() => Value::Pieces(self.on_any_side(motif)?),
            (BuiltIn::Showing, [motif]) => {
                let (inside, around) = (self.showing(motif, &planes.motif)?, self.on_any_side(motif)?);
                Value::Pieces(self.terms.union(inside, around))
            }
            (BuiltIn::Showing, [motif, ways]) if ways.is_words() && self.ground.sort_of(ways) != Some(Sort::Mark) => {
                let mut all = Term::NO_CELLS;
                for (way, is_it) in self.calculator().way_cases(ways)? {
                    let showing = self.showing(motif, &planes.side(way).motif)?;
                    let showing = self.terms.select(is_it, showing, Term::NO_CELLS);
                    all = self.terms.union(all, showing);
                }
                Value::Pieces(all)
            }
            (BuiltIn::Showing, [motif, links]) => Value::Cells(self.links_showing(motif, links)?),
            (BuiltIn::Follow, [cells, motif]) => Value::Pieces(self.follow_motif(cells, motif)?),
            (BuiltIn::Follow, [links]) => Value::Cells(self.follow_links(links)?),
            _ => return ill_typed(),
        })
    }

    fn tile_planes(&self) -> &'a TilePlanes {
        &self.ground.schema.tiles
    }

    /// The union of a set for each side of a cell.
    fn around(&mut self, mut set: impl FnMut(&mut Self, Way) -> Lowering<Term>) -> Lowering<Term> {
        self.ground.board.grid.sides().try_fold(Term::NO_CELLS, |all, way| {
            let own = set(self, way)?;
            Ok(self.terms.union(all, own))
        })
    }

    /// The pieces whose number is above zero.
    fn any_of(&mut self, digits: &[Global]) -> Term {
        digits.iter().fold(Term::NO_CELLS, |all, &digit| {
            let plane = self.calculator().global(digit);
            self.terms.union(all, plane)
        })
    }

    /// The pieces whose number is this one, which is above zero.
    fn numbered(&mut self, digits: &[Global], number: usize) -> Term {
        let Some(&highest) = digits.get(number.ilog2() as usize) else { return Term::NO_CELLS };
        let start = self.calculator().global(highest);
        digits.iter().enumerate().fold(start, |all, (place, &digit)| {
            let plane = self.calculator().global(digit);
            if number >> place & 1 == 1 {
                self.terms.intersection(all, plane)
            } else {
                self.terms.difference(all, plane)
            }
        })
    }

    fn motif_value(&mut self, motif: Motif) -> Value {
        match motif {
            Motif::Word(word) => self.calculator().word(word.0),
            Motif::Number(number) => Value::Number(self.terms.number(number)),
        }
    }

    /// The pieces that show a motif, or any of a list, in the place that these digits are for.
    fn showing(&mut self, wanted: &Value, digits: &[Global]) -> Lowering<Term> {
        let mut all = Term::NO_CELLS;
        for (number, &motif) in (1..).zip(&self.tile_planes().motifs) {
            let motif = self.motif_value(motif);
            let (is_wanted, pieces) = (self.is_among(&motif, wanted)?, self.numbered(digits, number));
            let pieces = self.terms.select(is_wanted, pieces, Term::NO_CELLS);
            all = self.terms.union(all, pieces);
        }
        Ok(all)
    }

    fn on_any_side(&mut self, motif: &Value) -> Lowering<Term> {
        self.around(|this, way| this.showing(motif, &this.tile_planes().side(way).motif))
    }

    /// Where there is none, it is `nobody` or 0.
    fn motif_on(&mut self, cell: &Value, digits: &[Global]) -> Lowering<Value> {
        let motifs = &self.tile_planes().motifs;
        self.cell(cell)?;
        let mut found = match motifs[0] {
            Motif::Word(_) => self.calculator().word_from(Origin::Nobody),
            Motif::Number(_) => Value::Number(Term::ZERO),
        };
        for (number, &motif) in (1..).zip(motifs) {
            let (pieces, motif) = (self.numbered(digits, number), self.motif_value(motif));
            let is_it = self.is_in(cell, pieces, true);
            found = self.merge(is_it, motif, found)?;
        }
        Ok(found)
    }

    /// All that can be reached from some cells, across each side that is among `open` from both cells.
    fn across_sides(&mut self, start: Term, open: impl Fn(&mut Self, Way) -> Lowering<Term>) -> Lowering<Term> {
        let (var, cell) = self.cell_variable();
        let step = self.around(|this, way| {
            let (out, back) = (open(this, way)?, open(this, way.opposite())?);
            let leaving = this.terms.intersection(cell, out);
            let beyond = this.terrain().one_step(leaving, way);
            Ok(this.terms.intersection(beyond, back))
        })?;
        Ok(self.terms.fold(Fold::Closure, var, start, step))
    }

    fn whole(&mut self, cells: &Value) -> Lowering<Term> {
        let (cells, occupied) = (self.set(cells)?.0, self.terms.occupied());
        let pieces = self.terms.intersection(cells, occupied);
        self.across_sides(pieces, |this, way| Ok(this.any_of(&this.tile_planes().side(way).bond)))
    }

    /// The pieces that an edge of a tile would meet with one that shows the same, or else something different.
    fn met_by(&mut self, spot: &Value, are_alike: bool) -> Lowering<Term> {
        let (Value::Spot(spot), planes, grid) = (spot, self.tile_planes(), self.ground.board.grid) else {
            return no_spot();
        };
        let mut sides: Vec<(&TilePart, Way)> = Vec::new();
        for (tile, _) in self.tile_cases(&spot.tile)? {
            for part in self.form_cases(tile, spot.turn).into_iter().flat_map(|(form, _)| &form.parts) {
                self.work.steps += 1;
                for way in grid.sides().filter(|&way| outer_motif(part, way).is_some()) {
                    if !sides.iter().any(|(known, side)| (known.offset, *side) == (part.offset, way)) {
                        sides.push((part, way));
                    }
                }
            }
        }
        Ok(sides.into_iter().fold(Term::NO_CELLS, |all, (part, way)| {
            let (number, facing) = (self.number_shown(spot, part, way), &planes.side(way.opposite()).motif);
            let (any, unlike) = (self.any_of(facing), self.numbered_otherwise(facing, number));
            let wanted = if are_alike { self.terms.difference(any, unlike) } else { unlike };
            let has_edge =
                if self.terms.interval(number).low > 0 { Term::TRUE } else { self.terms.less(Term::ZERO, number) };
            let wanted = self.terms.select(has_edge, wanted, Term::NO_CELLS);
            let cell = self.cell_of_part(spot.first, part);
            let beside = self.terrain().one_step(cell, way);
            let met = self.terms.intersection(beside, wanted);
            self.terms.union(all, met)
        }))
    }

    /// The number of what a spot's tile shows at one side of the part with this one's offset, or 0. It is looked up, so
    /// that the work does not grow with the number of tiles.
    fn number_shown(&mut self, spot: &Spot, like: &TilePart, way: Way) -> Term {
        let (planes, turns) = (self.tile_planes(), self.terms.interval(spot.turn));
        let last = turns.high.min(2 * i64::from(self.ground.board.grid.turns()) - 1);
        (turns.low.max(0)..=last).fold(Term::ZERO, |others, turn| {
            let motif = |word| {
                let parts = &planes.tile(Word(word))?.form(turn as u8)?.parts;
                outer_motif(parts.iter().find(|part| part.offset == like.offset)?, way)
            };
            let number = self.calculator().by_word(&spot.tile, |word| planes.number_of(motif(word)) as i64);
            let is_it = self.terms.equals(spot.turn, turn);
            self.terms.select(is_it, number, others)
        })
    }

    /// The pieces whose number is above zero, and is not this one.
    fn numbered_otherwise(&mut self, digits: &[Global], number: Term) -> Term {
        let (any, highest) = (self.any_of(digits), self.terms.interval(number).high.max(1));
        (0..digits.len().max(highest.ilog2() as usize + 1)).fold(Term::NO_CELLS, |all, place| {
            let with = digits.get(place).map_or(Term::NO_CELLS, |&digit| self.calculator().global(digit));
            let (without, place) = (self.terms.difference(any, with), self.terms.number(place as i64));
            let is_set = self.terms.arithmetic(Arithmetic::Bit, number, place);
            let differing = self.terms.select(is_set, without, with);
            self.terms.union(all, differing)
        })
    }

    fn follow_motif(&mut self, cells: &Value, motif: &Value) -> Lowering<Term> {
        let planes = self.tile_planes();
        for &shown in &planes.motifs {
            let value = self.motif_value(shown);
            let mut parts = planes.tiles.iter().flat_map(|tile| &tile.forms[0].parts);
            if self.is_among(&value, motif)? != Term::FALSE && parts.any(|part| part.keeps_apart(shown)) {
                let hint = "give the board `with sides`, and follow from one of them: `follow(side)`";
                return refuse_with_hint(
                    None,
                    "a tile keeps two of these apart, so a cell does not say which is meant",
                    hint,
                );
            }
        }
        let (cells, showing) = (self.cells(cells)?, self.on_any_side(motif)?);
        let start = self.terms.intersection(cells, showing);
        self.across_sides(start, |this, way| this.showing(motif, &planes.side(way).motif))
    }

    fn links_showing(&mut self, motif: &Value, links: &Value) -> Lowering<Term> {
        self.terrain().touches()?;
        let (links, _) = self.set(links)?;
        let showing = self.around(|this, way| {
            let tiles = this.showing(motif, &this.tile_planes().side(way).motif)?;
            Ok(this.terms.related(tiles, &this.ground.board.links_toward(way)))
        })?;
        Ok(self.terms.intersection(showing, links))
    }

    /// From each link into the tiles beside it, and out by the edges that are joined to that one.
    fn follow_links(&mut self, links: &Value) -> Lowering<Term> {
        self.terrain().touches()?;
        let (given, all, board) = (self.cells(links)?, self.terrain().links(), &*self.ground.board);
        let (start, (var, link)) = (self.terms.intersection(given, all), self.cell_variable());
        let step = self.around(|this, entry| {
            let inward: Vec<_> = board.links_toward(entry).into_iter().map(|(cell, link)| (link, cell)).collect();
            let tile = this.terms.related(link, &inward);
            this.around(|this, exit| {
                let joining = if exit == entry { Term::NO_CELLS } else { this.joining(entry, exit) };
                let through = this.terms.intersection(tile, joining);
                Ok(this.terms.related(through, &board.links_toward(exit)))
            })
        })?;
        Ok(self.terms.fold(Fold::Closure, var, start, step))
    }

    /// The pieces on which two edges are joined.
    fn joining(&mut self, one: Way, other: Way) -> Term {
        let [one, other] = [one, other].map(|way| self.tile_planes().side(way));
        let digits = one.motif.iter().zip(&other.motif).chain(one.strand.iter().zip(&other.strand));
        let shown = self.any_of(&one.motif);
        digits.fold(shown, |alike, (&ours, &theirs)| {
            let [ours, theirs] = [ours, theirs].map(|digit| self.calculator().global(digit));
            let differing = self.terms.exclusive_union(ours, theirs);
            self.terms.difference(alike, differing)
        })
    }
}

/// What a part shows at one side, if that is on its tile's outline.
fn outer_motif(part: &TilePart, way: Way) -> Option<Motif> {
    part.edge(way).filter(|_| part.bonds & way.bit() == 0).map(|edge| edge.motif)
}
