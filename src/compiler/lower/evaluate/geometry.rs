//! The built-in values and functions that are about the board and its ways.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::{Fold, Interval, Node, Term, VarKind};
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed};
use language::check::{BuiltIn, Sort};
use model::Cell;
use model::board::Way;
use std::cmp::Ordering;

/// A radius that varies has a table for each thing that it can be, if those are few and the tables small.
const MOST_RADII: i64 = 6;
const WIDEST_WITH_RADII: usize = 4;

impl Evaluator<'_> {
    pub(super) fn geometry(&mut self, built_in: BuiltIn, args: &[Value]) -> Lowering<Value> {
        use BuiltIn::*;
        let board = &*self.ground.board;
        let facing = self.ground.facings[usize::from(self.scope.me)];
        let advance = |way: Way| way.offset(board.grid).map(|offset| facing.advance(board.grid, offset).cmp(&0));
        let degree = |cell| board.ways().filter(|&way| board.next(cell, way).is_some()).count();
        let is_dark = |cell| (board.spot(cell).column + board.spot(cell).row) % 2 == 0;
        Ok(match built_in {
            Directions => self.terrain().ways_where(&|_| true),
            Orthogonals => self.terrain().ways_where(&|way| !way.is_diagonal(board.grid)),
            Diagonals => self.terrain().ways_where(&|way| way.is_diagonal(board.grid)),
            Forward => self.terrain().ways_where(&|way| advance(way) == Some(Ordering::Greater)),
            Backward => self.terrain().ways_where(&|way| advance(way) == Some(Ordering::Less)),
            Sideways => self.terrain().ways_where(&|way| advance(way) == Some(Ordering::Equal)),
            Opposite => self.turned(&args[0], &Way::opposite)?,
            Clockwise => self.turned(&args[0], &|way| way.next_round(board.grid, 7))?,
            Anticlockwise => self.turned(&args[0], &|way| way.next_round(board.grid, 1))?,
            Cells => Value::Cells(self.terrain().own_cells()),
            Links => {
                self.terrain().touches()?;
                Value::Cells(self.terrain().links())
            }
            Touching => {
                let (places, touches) = (self.cells(&args[0])?, self.terrain().touches()?);
                Value::Cells(self.terms.related(places, &touches))
            }
            InLines => {
                let ((set, is_pieces), length) = (self.set(&args[0])?, self.number(&args[1])?);
                Value::set(self.terrain().in_lines(set, length), is_pieces)
            }
            DarkCells => Value::Cells(self.terrain().cells_where(&is_dark)),
            LightCells => Value::Cells(self.terrain().cells_where(&|cell| !is_dark(cell))),
            Corners => {
                let fewest = board.own_cells().map(degree).min();
                Value::Cells(self.terrain().cells_where(&|cell| Some(degree(cell)) == fewest))
            }
            Edges => {
                let most = board.own_cells().map(degree).max();
                Value::Cells(self.terrain().cells_where(&|cell| Some(degree(cell)) != most))
            }
            Row | LastRow => self.lines_numbered(&|cell| board.spot(board.cell_of(cell)).row.into(), args.first())?,
            Column | LastColumn => {
                self.lines_numbered(&|cell| board.spot(board.cell_of(cell)).column.into(), args.first())?
            }
            Rank | LastRank => {
                let ranks = &self.ground.ranks[usize::from(self.scope.me)];
                self.lines_numbered(&|cell| ranks[cell.index()], args.first())?
            }
            Mirror => {
                self.work.steps += board.spots.len() / 8;
                let (set, table) =
                    (self.cells(&args[0])?, self.terms.set_table(|cell| board.set([board.mirror(cell)])));
                let mirrored = self.terms.map(set, table);
                if args[0].is_single() { Value::Cell(mirrored) } else { Value::Cells(mirrored) }
            }
            Within => Value::Cells(self.within(&args[0], &args[1])?),
            Distance => {
                let (a, b) = (self.cell(&args[0])?, self.cell(&args[1])?);
                Value::Number(self.terms.distance(a, b))
            }
            Lines => Value::Truth(self.has_line(&args[0], &args[1])?),
            Ahead => {
                let from = self.cells(&args[0])?;
                let ahead = self.terrain().along(&args[1], |this, way| this.one_step(from, way))?;
                let is_single = args[0].is_single() && matches!(args[1], Value::Word(_));
                if is_single { Value::Cell(ahead) } else { Value::Cells(ahead) }
            }
            Run => {
                let (from, (through, is_pieces)) = (self.cells(&args[0])?, self.set(&args[2])?);
                let run = self.terrain().along(&args[1], |this, way| this.run(from, through, way))?;
                Value::set(run, is_pieces)
            }
            Between => {
                let (one, other, cells) = (self.cells(&args[0])?, self.cells(&args[1])?, self.terrain().own_cells());
                let ways = args.get(2).cloned().unwrap_or_else(|| self.terrain().ways_where(&|_| true));
                Value::Cells(self.terrain().along(&ways, |this, way| {
                    let (onward, back) = (this.run(one, cells, way), this.run(other, cells, way.opposite()));
                    this.terms.intersection(onward, back)
                })?)
            }
            Flood => self.flood(args)?,
            _ => {
                return built_in
                    .as_way()
                    .map_or_else(ill_typed, |way| Ok(self.calculator().word_from(Origin::Way(way))));
            }
        })
    }

    fn turned(&mut self, ways: &Value, turn: &dyn Fn(Way) -> Way) -> Lowering<Value> {
        let words = &self.ground.words;
        let turned = |(way, is_it): Case<Way>| (words.from(Origin::Way(turn(way))), is_it);
        let cases = self.calculator().way_cases(ways)?.into_iter().map(turned).collect();
        if let Value::List(_) = ways {
            return Ok(self.calculator().cases_as_list(cases));
        }
        self.by_case(cases, |this, word| Ok(this.calculator().word(word)))?.map_or_else(ill_typed, Ok)
    }

    /// The cells of the rows, columns or ranks with some numbers, or of the last; or else a cell's own number.
    fn lines_numbered(&mut self, number_of: &dyn Fn(Cell) -> i64, wanted: Option<&Value>) -> Lowering<Value> {
        let last = self.ground.board.own_cells().map(number_of).max().unwrap_or(0);
        self.work.steps += self.ground.board.spots.len() / 8;
        let Some(wanted) = wanted else {
            let board = &self.ground.board;
            let lasts: Vec<_> = board.parts.iter().map(|part| part.own_cells().map(number_of).max()).collect();
            let is_last = |cell| Some(number_of(cell)) == lasts[board.part_of(cell)];
            return Ok(Value::Cells(self.terrain().cells_where(&is_last)));
        };
        if wanted.is_single() {
            let (cell, table) = (self.cell(wanted)?, self.terms.number_table(number_of));
            return Ok(Value::Number(self.terms.lookup(cell, table)));
        }
        let mut all = Term::NO_CELLS;
        for number in 1..=last {
            let value = Value::Number(self.terms.number(number));
            let is_wanted = self.is_among(&value, wanted)?;
            if is_wanted != Term::FALSE {
                let cells = self.terms.cells(self.ground.board.own_cells().filter(|&cell| number_of(cell) == number));
                let cells = self.terms.select(is_wanted, cells, Term::NO_CELLS);
                all = self.terms.union(all, cells);
            }
        }
        Ok(Value::Cells(all))
    }

    fn within(&mut self, cells: &Value, steps: &Value) -> Lowering<Term> {
        let (set, steps) = (self.cells(cells)?, self.number(steps)?);
        let Interval { low, high } = self.terms.interval(steps);
        let has_few_cases = high.saturating_sub(low) < MOST_RADII && self.ground.board.width <= WIDEST_WITH_RADII;
        if self.terms.is_constant(steps) || (has_few_cases && !self.terms.can_fail(steps)) {
            let widest = self.within_fixed(set, high);
            return Ok((low..high).fold(widest, |others, radius| {
                let (is_it, near) = (self.terms.equals(steps, radius), self.within_fixed(set, radius));
                self.terms.select(is_it, near, others)
            }));
        }
        let [centre, other] = [(); 2].map(|()| self.terms.new_var(true, VarKind::Changing));
        let [from, to] = [centre, other].map(|var| self.terms.var(var));
        let distance = self.terms.distance(from, to);
        let is_near = self.calculator().at_most(distance, steps);
        let near = self.terms.select(is_near, to, Term::NO_CELLS);
        let cells = self.terrain().own_cells();
        let around = self.terms.fold(Fold::Union, other, cells, near);
        Ok(self.terms.fold(Fold::Union, centre, set, around))
    }

    fn within_fixed(&mut self, set: Term, steps: i64) -> Term {
        let board = &*self.ground.board;
        let near = |cell| board.set(board.own_cells().filter(|&other| board.distance(cell, other) <= steps));
        if let Some(centres) = self.terms.as_bits(set) {
            self.work.steps += centres.iter().count() * board.spots.len() / 64;
            let all = board.cells_in(centres.words()).fold(board.set([]), |all, at| all.zip(&near(at), |a, b| a | b));
            return self.terms.intern(Node::Cells(all));
        }
        let table = self.radius_tables.get(&steps).copied().unwrap_or_else(|| {
            self.work.steps += board.spots.len().pow(2) / 64;
            self.terms.set_table(near)
        });
        self.radius_tables.insert(steps, table);
        self.terms.map(set, table)
    }

    pub(super) fn stack(&mut self, cells: &Value) -> Lowering<Value> {
        let cells = self.cells(cells)?;
        let (columns, occupied) = (self.terms.columns(cells), self.terms.occupied());
        Ok(Value::Pieces(self.terms.intersection(columns, occupied)))
    }

    pub(super) fn has_line(&mut self, cells: &Value, length: &Value) -> Lowering<Term> {
        let (board, set, length) = (&*self.ground.board, self.cells(cells)?, self.number(length)?);
        if board.graph.is_some() {
            let lined = self.terrain().in_lines(set, length);
            return Ok(self.terms.any(lined));
        }
        let extent = |cell| board.spot(cell).row.max(board.spot(cell).column);
        let too_long = i64::from(board.cells().map(extent).max().unwrap_or(0)) + 1;
        let lengths = self.terms.interval(length);
        let [least, most] = [lengths.low, lengths.high].map(|length| length.clamp(1, too_long));
        let mut found = None;
        for case in (least..=most).rev() {
            let line = if case == 1 { self.terms.any(set) } else { self.terms.intern(Node::Lines(set, case as u16)) };
            let case = self.terms.number(case);
            let is_it = self.calculator().at_most(length, case);
            found = Some(found.map_or(line, |longer| self.terms.select_truth(is_it, line, longer)));
        }
        Ok(found.unwrap_or(Term::FALSE))
    }

    pub(super) fn flood(&mut self, args: &[Value]) -> Lowering<Value> {
        let (from, (through, is_pieces)) = (self.cells(&args[0])?, self.set(&args[1])?);
        if let Some(links) =
            args.get(2).filter(|along| !along.is_words() || self.ground.sort_of(along) == Some(Sort::Mark))
        {
            let ((links, _), touches) = (self.set(links)?, self.terrain().touches()?);
            let (table, all_links) = (self.terms.relation_table(&touches), self.terrain().links());
            let links = self.terms.intersection(links, all_links);
            let open = self.terms.union(through, links);
            let reached = self.terms.spread(from, open, table);
            return Ok(Value::set(self.terms.intersection(reached, through), is_pieces));
        }
        let every_way = self.terrain().ways_where(&|_| true);
        let ways = args.get(2).unwrap_or(&every_way);
        let cases = self.calculator().way_cases(ways)?;
        let flooded = match ways {
            Value::Word(_) => self.terrain().along(ways, |this, way| this.flood_along(from, through, way.bit()))?,
            _ => self.terrain().flood_by_cases(from, through, 0, &cases),
        };
        Ok(Value::set(flooded, is_pieces))
    }
}
