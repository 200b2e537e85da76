//! Reads the `shape` clauses: which cells each tile covers, and what it shows.

use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::{Ground, Origin};
use crate::lower::halt::{Lowering, refuse, refuse_with_hint};
use language::check::Rulebook;
use language::check::rulebook::ShapePlan;
use language::check::tables::{Entry, Face};
use language::check::tree::{Expr, ExprKind};
use model::board::{COMPASS, Way};
use model::tiles::{Edge, Motif, Tile, TilePart};
use model::{Grid, Word};

const MAX_PARTS: usize = 64;

/// In the order in which they are first given a shape.
pub fn settle(ground: &Ground, book: &Rulebook, grid: Grid) -> Lowering<Vec<Tile>> {
    let (mut values, mut tiles) = (Evaluator::new(book, ground, false), Vec::<Tile>::new());
    for plan in &book.shapes {
        let listed = values.evaluate(&plan.tiles).and_then(|list| values.calculator().cases(&list));
        for (word, _) in listed.map_err(|halt| halt.at(plan.tiles.span))? {
            let it = values.calculator().word(word);
            let tile = values.with_local(plan.tile, it, |values| TileReader { values, grid, word }.tile(plan))?;
            match tiles.iter_mut().find(|earlier| earlier.word == tile.word) {
                Some(earlier) => *earlier = tile,
                None => tiles.push(tile),
            }
        }
    }
    Ok(tiles)
}

struct TileReader<'a, 'b> {
    values: &'b mut Evaluator<'a>,
    grid: Grid,
    word: u16,
}

impl<'a> TileReader<'a, '_> {
    fn tile(&mut self, plan: &ShapePlan) -> Lowering<Tile> {
        let offsets = match &plan.drawing {
            Some(drawing) => offsets(&self.text(drawing)?, self.grid).or_else(|why| self.refuse(drawing, why))?,
            None => vec![(0, 0)],
        };
        let motifs = self.motifs(&plan.motifs, offsets.len(), "cells")?;
        let edges = self.motifs(&plan.edges, self.grid.turns().into(), "edges")?;
        if let Some(listed) = plan.edges.as_ref().or(plan.joins.as_ref()).filter(|_| offsets.len() > 1) {
            return self
                .refuse(listed, "only a tile of one cell has edges of its own; a larger one is `showing` things");
        }
        let mut parts = Vec::new();
        for (offset, motif) in offsets.into_iter().zip(motifs) {
            let sides = if plan.edges.is_some() { edges.clone() } else { vec![motif; edges.len()] };
            let mut part = TilePart { offset, motif, ..TilePart::default() };
            for (way, &side) in self.grid.sides().zip(&sides) {
                let strand = sides.iter().take_while(|&&other| other != side).count() as u8;
                part.edges[usize::from(way.0)] = side.map(|motif| Edge { motif, strand });
            }
            parts.push(part);
        }
        if let Some(joins) = &plan.joins {
            join(&mut parts[0], &self.text(joins)?, self.grid).or_else(|why| self.refuse(joins, why))?;
        }
        Ok(Tile::new(Word(self.word), self.grid, &parts, plan.edges.is_some()))
    }

    fn refuse<T>(&self, at: &Expr, why: impl AsRef<str>) -> Lowering<T> {
        let span = self.as_typed(at).flatten().map_or(at.span, |entry| entry.span);
        refuse(span, format!("`{}`: {}", self.values.ground.words.name(self.word), why.as_ref()))
    }

    /// The tile's cell in a table, where a value is just that. As a value, it would lose its order and its spelling.
    fn as_typed(&self, expr: &Expr) -> Option<Option<&'a Entry>> {
        let book = self.values.book;
        let ExprKind::Definition(getter, args) = &expr.kind else { return None };
        let is_plain = matches!(&args[..], [card] if matches!(card.kind, ExprKind::Local(_)));
        let column = book.columns.iter().find(|column| column.getter == *getter)?;
        let Origin::Declared(card) = self.values.ground.words.origin(self.word) else { return None };
        (is_plain && book.definitions[getter].layers.len() == 1).then(|| column.entries.get(&card))
    }

    fn text(&mut self, expr: &Expr) -> Lowering<String> {
        if let Some(entry) = self.as_typed(expr) {
            return Ok(entry.map_or(String::new(), |entry| entry.text.clone()));
        }
        match self.values.evaluate(expr)? {
            Value::Text(text) => Ok(text.to_string()),
            _ => refuse_with_hint(expr.span, "expected a text in quotes", "write as in `shape ell = \"X./XX\"`"),
        }
    }

    fn value_of(&mut self, face: Face) -> Value {
        match face {
            Face::Word(name) => self.values.calculator().word_from(Origin::Declared(name)),
            Face::Way(way) => self.values.calculator().word_from(Origin::Way(way)),
            Face::Number(number) => Value::Number(self.values.terms.number(number)),
        }
    }

    /// One for each of so many places. `nobody` is a blank, and a lone motif is on them all.
    fn motifs(&mut self, expr: &Option<Expr>, count: usize, places: &str) -> Lowering<Vec<Option<Motif>>> {
        let Some(expr) = expr else { return Ok(vec![None; count]) };
        let items: Vec<Value> = match (self.as_typed(expr), self.values.evaluate(expr)?) {
            (Some(None), _) => return Ok(vec![None; count]),
            (Some(Some(entry)), _) => entry.values.iter().map(|&face| self.value_of(face)).collect(),
            (_, Value::List(items)) => items.into_iter().map(|(item, _)| item).collect(),
            (_, lone) => vec![lone],
        };
        let items = if items.len() == 1 { vec![items[0].clone(); count] } else { items };
        if items.len() != count {
            return self.refuse(expr, format!("it has {count} {places}, but this lists {}", items.len()));
        }
        let motif = |item: &Value| match item {
            Value::Number(number) => Ok(Some(Motif::Number(self.values.fixed(*number)?))),
            Value::Word(word) => {
                let word = self.values.fixed(word.id)? as u16;
                Ok((word != self.values.ground.words.nobody).then_some(Motif::Word(Word(word))))
            }
            _ => self.refuse(expr, "expected a list of words, or of numbers"),
        };
        items.iter().map(motif).collect::<Lowering<_>>().map_err(|halt| halt.at(expr.span))
    }
}

/// The cells of a drawing in reading order, each from the first.
fn offsets(drawing: &str, grid: Grid) -> Result<Vec<(i32, i32)>, String> {
    if let Some(odd) = drawing.chars().find(|&letter| !"Xx./".contains(letter) && !letter.is_whitespace()) {
        return Err(format!(
            "a shape is drawn with `X` and `.`, and `/` or a new line between rows, but this has {odd:?}"
        ));
    }
    let rows = drawing.split(['\n', '/']).filter(|row| !row.trim().is_empty());
    let rows: Vec<String> = match grid {
        Grid::Square => rows.map(|row| row.split_whitespace().collect()).collect(),
        Grid::Hex => rows.map(|row| row.replace('\t', "    ")).collect(),
    };
    if grid == Grid::Square && rows.iter().any(|row| row.len() != rows[0].len()) {
        return Err("the rows of a shape must be as long as each other; fill the gaps with `.`".into());
    } else if grid == Grid::Hex && drawing.split_once('\n').is_some_and(|(first, _)| !first.trim().is_empty()) {
        return Err("begin a drawing of hexagons on a new line, so that its rows line up".into());
    }
    let mut cells = Vec::new();
    for (line, row) in (0..).zip(&rows) {
        cells.extend((0..).zip(row.chars()).filter(|mark| "Xx".contains(mark.1)).map(|(x, _)| (x, -line)));
    }
    let Some(&(left, top)) = cells.first().filter(|_| cells.len() <= MAX_PARTS) else {
        return Err(format!("a shape covers from 1 to {MAX_PARTS} cells, but this has {}", cells.len()));
    };
    let cells: Vec<(i32, i32)> = cells.into_iter().map(|(x, y)| (x - left, y - top)).collect();
    if grid == Grid::Hex && cells.iter().any(|(x, y)| (x + y) % 2 != 0) {
        return Err("hexagons are two columns apart, and each row is one column out from the last".into());
    }
    let (mut joined, mut done) = (vec![(0, 0)], 0);
    while let Some(&(x, y)) = joined.get(done) {
        let beside = grid.sides().filter_map(|way| way.offset(grid)).map(|(across, up)| (x + across, y + up));
        let new: Vec<_> = beside.filter(|cell| cells.contains(cell) && !joined.contains(cell)).collect();
        joined.extend(new);
        done += 1;
    }
    if done < cells.len() { Err("the cells of a shape must be joined side to side".into()) } else { Ok(cells) }
}

/// Gives each group of sides, as in `n-s e-w`, a strand of its own.
fn join(part: &mut TilePart, groups: &str, grid: Grid) -> Result<(), String> {
    let groups = groups.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|it| !it.is_empty());
    let mut named: Vec<Way> = Vec::new();
    for group in groups {
        let (strand, mut motif) = (8 + named.len() as u8, None);
        for side in group.split('-') {
            let Some(way) = grid.sides().find(|way| COMPASS[usize::from(way.0)].eq_ignore_ascii_case(side)) else {
                let sides: Vec<&str> = grid.sides().map(|way| COMPASS[usize::from(way.0)]).collect();
                return Err(format!("`{side}` is no side; they are {}", sides.join(", ")));
            };
            let Some(edge) = &mut part.edges[usize::from(way.0)] else { return Err(format!("`{side}` shows nothing")) };
            if named.contains(&way) {
                return Err(format!("`{side}` is listed twice"));
            } else if *motif.get_or_insert(edge.motif) != edge.motif {
                return Err(format!("`{group}` joins edges that show different things"));
            }
            edge.strand = strand;
            named.push(way);
        }
    }
    Ok(())
}
