//! Positions in FEN: row by row, as chess has them, or as lists of cells, as draughts has them.

use super::{Alphabet, DASHES};
use crate::{Game, Position};
use model::{Cell, FenField, Grid, Info, NameKind, Player, Word};

/// The field of the half-move clock, which EPD gives as an operation.
const CLOCK_FIELD: usize = 5;

/// Whether a text sets out to be a FEN, and not JSON.
pub fn is_one(text: &str) -> bool {
    let text = bare(text);
    !text.starts_with(['{', '['])
        && (text.matches('/').count() > 1 || text.split(':').next().is_some_and(|it| it.len() == 1))
}

/// Without the quotes or the header that it may have been copied with.
fn bare(text: &str) -> &str {
    let text = text.trim();
    let inside = text.strip_prefix("[FEN").and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    inside.trim().trim_matches('"').trim()
}

/// What a FEN does not tell has its starting value. One that has `?` for the player to move gives no `turn`.
pub fn read(info: &Info, text: &str) -> Result<Position, String> {
    let (text, mut reader) = (bare(text), FenReader { alphabet: Alphabet::new(info), position: Position::default() });
    if text.contains('\n') {
        return Err("a FEN is one line".to_owned());
    }
    let (text, has_rows) = (text.replace(DASHES, "-"), text.split(':').next().is_some_and(|it| it.contains('/')));
    if text.contains(':') && !has_rows { reader.lists(&text) } else { reader.rows(&text) }?;
    Ok(reader.position)
}

/// What the game's `write warning` clauses say of a position.
pub fn doubts(game: &Game, position: &Position) -> Vec<String> {
    let holding = game.warnings_that_hold(position).into_iter();
    holding.map(|index| format!("its position cannot arise: {}", game.info().notation.warnings[index])).collect()
}

struct FenReader<'a> {
    alphabet: Alphabet<'a>,
    position: Position,
}

impl FenReader<'_> {
    /// `W:W31-50,K28:B1-20`
    fn lists(&mut self, text: &str) -> Result<(), String> {
        let mut fields = text.trim_end_matches('.').split(':').map(str::trim);
        self.turn(fields.next().unwrap_or_default())?;
        for field in fields.filter(|field| !field.is_empty()) {
            let (initial, list) = field.split_at(field.ceil_char_boundary(1));
            let owner = match self.player(initial) {
                // Some programs add the counts of half and full moves.
                Err(_) if ["H", "F"].contains(&initial) && list.parse::<u32>().is_ok() => {
                    self.set_round(if initial == "F" { list } else { "1" })?;
                    continue;
                }
                owner => owner?,
            };
            for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                let letter = item.chars().next().filter(char::is_ascii_uppercase);
                let lettered =
                    letter.filter(|_| self.cell(item).is_err()).map(|letter| self.kind(letter)).transpose()?;
                let cells = &item[usize::from(lettered.is_some())..];
                let kind = lettered.or(self.alphabet.first_kind()).ok_or("this game has no pieces")?;
                self.range(cells)?.into_iter().try_for_each(|cell| self.put(owner, kind, cell))?;
            }
        }
        Ok(())
    }

    fn range(&self, text: &str) -> Result<Vec<Cell>, String> {
        let Some((first, last)) = text.split_once('-') else { return Ok(vec![self.cell(text)?]) };
        let numbered = self.alphabet.numbered_cells();
        let place = |end: &str| self.cell(end.trim()).map(|cell| numbered.iter().position(|&other| other == cell));
        match (place(first)?, place(last)?) {
            (Some(first), Some(last)) if first <= last => Ok(numbered[first..=last].to_vec()),
            _ => Err(format!("`{text}` is not a range of numbered cells")),
        }
    }

    /// `rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1`. EPD has operations, such as `bm Ra8#;`, in
    /// place of the last two fields.
    fn rows(&mut self, text: &str) -> Result<(), String> {
        let info = self.alphabet.info;
        let (columns, rows) = extent(info).ok_or("rows of letters fit only a square grid with one or two players")?;
        let mut fields: Vec<&str> = text.split_whitespace().collect();
        let written: Vec<&str> = fields.first().unwrap_or(&"").trim_end_matches('/').split('/').collect();
        if written.len() != rows as usize {
            return Err(format!("it has {} rows, and the board has {rows}", written.len()));
        }
        for (y, mut row) in (0..rows).rev().zip(written) {
            let mut x = 0i32;
            while let Some(letter) = row.chars().next() {
                let (run, rest) = row.split_at(row.find(|it: char| !it.is_ascii_digit()).unwrap_or(row.len()));
                if !run.is_empty() {
                    (x, row) = (x.saturating_add(run.parse().unwrap_or(i32::MAX)), rest);
                    continue;
                }
                let cell = self
                    .alphabet
                    .cell_at(x, y)
                    .ok_or_else(|| format!("row {} has a piece where there is no cell", y + 1))?;
                let owner = Player(u16::from(letter.is_lowercase()).min(info.players.len() as u16 - 1));
                self.put(owner, self.kind(letter)?, cell)?;
                (x, row) = (x + 1, &row[letter.len_utf8()..]);
            }
            if x != columns {
                return Err(format!("row {} has {x} cells, and the board has {columns}", y + 1));
            }
        }
        self.turn(fields.get(1).ok_or("it does not say who is to move")?)?;
        let operand = |name: &str| {
            let pair = fields.windows(2).find(|pair| pair[0].rsplit(';').next() == Some(name));
            pair.map_or("-", |pair| pair[1])
        };
        let last_field = last_field(info);
        let is_operation = |field: &&str| field.starts_with(|it: char| it.is_alphabetic() || it == ';');
        if last_field == CLOCK_FIELD && fields.get(CLOCK_FIELD - 1).is_some_and(is_operation) {
            let counts = [operand("hmvc"), operand("fmvn")];
            fields.splice(CLOCK_FIELD - 1.., counts);
        }
        let field = |number: usize| fields.get(number - 1).and_then(|it| it.split(';').next()).unwrap_or("-");
        self.set_round(field(last_field + 1))?;
        info.notation.fields.iter().try_for_each(|(&number, declared)| self.field(declared, field(number)))
    }

    fn set_round(&mut self, text: &str) -> Result<(), String> {
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            let round: u16 = text.parse().map_err(|_| format!("`{text}` should be the number of the move"))?;
            self.position.state.round = self.position.state.round.or((round > 1).then_some(round.into()));
        }
        Ok(())
    }

    fn field(&mut self, field: &FenField, text: &str) -> Result<(), String> {
        let (info, text) = (self.alphabet.info, if text == "-" { "" } else { text });
        if is_variable(info, field) {
            if !text.is_empty() {
                let number: i64 = text.parse().map_err(|_| format!("`{text}` should be a number"))?;
                self.position.state.vars.insert(field.name.clone(), number.into());
            }
            return Ok(());
        }
        let cells: Vec<Cell> = if field.letters.is_empty() {
            text.split_terminator(',').map(|cell| self.cell(cell)).collect::<Result<_, _>>()?
        } else if text.chars().all(|letter| field.letters.iter().any(|(known, _)| *known == letter)) {
            let marked = field.letters.iter().filter(|(letter, _)| text.contains(*letter) != field.is_inverted);
            marked.filter_map(|(_, cell)| info.cell_named(cell)).collect()
        } else {
            let known: String = field.letters.iter().map(|(letter, _)| letter).collect();
            return Err(format!("`{text}` should be some of `{known}`, or `-`"));
        };
        for cell in cells {
            let marks = self.position.state.marks.entry(field.name.clone()).or_default();
            marks.insert(info.cells[cell.index()].name.clone(), 1);
        }
        Ok(())
    }

    fn turn(&mut self, initial: &str) -> Result<(), String> {
        if initial != "?" {
            self.position.turn = Some(self.alphabet.info.players[self.player(initial)?.index()].clone());
        }
        Ok(())
    }

    fn put(&mut self, owner: Player, kind: Word, cell: Cell) -> Result<(), String> {
        let info = self.alphabet.info;
        let piece = format!("{} {}", info.players[owner.index()], info.words[kind.index()]);
        let before = self.position.pieces.insert(info.cells[cell.index()].name.clone(), piece);
        before.map_or(Ok(()), |_| Err(format!("{} is given twice", self.alphabet.cell_text(cell))))
    }

    fn player(&self, initial: &str) -> Result<Player, String> {
        self.alphabet.player(initial).ok_or_else(|| format!("`{initial}` is not the initial of a player"))
    }

    fn kind(&self, letter: char) -> Result<Word, String> {
        self.alphabet.kind(letter).ok_or_else(|| format!("no kind of piece has the letter `{letter}`"))
    }

    fn cell(&self, text: &str) -> Result<Cell, String> {
        let found = self.alphabet.cell_numbered(text).or_else(|| self.alphabet.info.cell_named(&text.to_lowercase()));
        found.ok_or_else(|| format!("the board has no cell `{text}`"))
    }
}

/// As much of a position as a FEN can tell. `round` is its last field.
pub fn write(info: &Info, position: &Position, to_move: Player, round: u32) -> String {
    let alphabet = Alphabet::new(info);
    let piece_on = |cell: Cell| {
        let mut words = position.pieces.get(&info.cells[cell.index()].name)?.split_whitespace();
        let (owner, kind) = (info.player_named(words.next()?)?, words.next()?);
        Some((owner, Word(info.words.iter().position(|word| word == kind)? as u16)))
    };
    let Some((columns, rows)) = extent(info).filter(|_| info.notation.unlettered.is_some()) else {
        let mut cells = alphabet.numbered_cells().to_vec();
        if cells.is_empty() {
            cells.extend((0..info.cells.len() as u16).map(Cell));
        }
        let list = |player: Player| {
            let items = cells.iter().filter_map(|&cell| {
                let (_, kind) = piece_on(cell).filter(|&(owner, _)| owner == player)?;
                let letter = alphabet.letter(kind).filter(|_| Some(kind) != alphabet.first_kind());
                Some(String::from_iter(letter) + &alphabet.cell_text(cell))
            });
            format!(":{}{}", alphabet.initial(player), items.collect::<Vec<_>>().join(","))
        };
        return format!(
            "{}{}",
            alphabet.initial(to_move),
            (0..info.players.len() as u16).map(Player).map(list).collect::<String>()
        );
    };
    let row = |y: i32| {
        let letter = |x: i32| {
            let (owner, kind) = piece_on(alphabet.cell_at(x, y)?)?;
            alphabet.letter(kind).map(|letter| if owner.0 == 0 { letter } else { letter.to_ascii_lowercase() })
        };
        let letters: Vec<Option<char>> = (0..columns).map(letter).collect();
        let runs = letters.chunk_by(|one, next| one.is_none() && next.is_none());
        runs.map(|run| run[0].map_or(run.len().to_string(), String::from)).collect::<String>()
    };
    let field = |number| match info.notation.fields.get(&number) {
        Some(field) => field_text(info, position, field),
        None => if number == CLOCK_FIELD { "0" } else { "-" }.to_owned(),
    };
    let fields: Vec<String> = (3..=last_field(info)).map(field).collect();
    let (rows, turn) = ((0..rows).rev().map(row).collect::<Vec<_>>(), alphabet.initial(to_move).to_ascii_lowercase());
    format!("{} {turn} {} {}", rows.join("/"), fields.join(" "), round.max(1))
}

/// The one before the number of the move.
fn last_field(info: &Info) -> usize {
    info.notation.fields.keys().next_back().map_or(0, |&last| last).max(CLOCK_FIELD)
}

fn field_text(info: &Info, position: &Position, field: &FenField) -> String {
    if is_variable(info, field) {
        return position.state.vars.get(&field.name).and_then(|value| value.as_u64()).unwrap_or(0).to_string();
    }
    let marked: Vec<&str> =
        position.state.marks.get(&field.name).into_iter().flatten().map(|it| it.0.as_str()).collect();
    let letters = field.letters.iter().filter(|(_, cell)| marked.contains(&cell.as_str()) != field.is_inverted);
    let text = if field.letters.is_empty() { marked.join(",") } else { letters.map(|(letter, _)| letter).collect() };
    if text.is_empty() { "-".to_owned() } else { text }
}

fn is_variable(info: &Info, field: &FenField) -> bool {
    info.names.iter().any(|name| name.name == field.name && name.kind == NameKind::Variable)
}

/// The columns and rows of a game whose pieces can be written in two cases, row by row.
fn extent(info: &Info) -> Option<(i32, i32)> {
    let extent = info.own_cells().iter().fold((0, 0), |(x, y), cell| (x.max(cell.x + 1), y.max(cell.y + 1)));
    (info.grid == Grid::Square && info.players.len() <= 2).then_some(extent)
}
