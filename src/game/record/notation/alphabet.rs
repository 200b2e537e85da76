//! The letters of a game's kinds and players, and the numbers of its cells.

use model::ordering::Arrange;
use model::{Cell, Info, NameKind, Player, Word};

/// What word processors and web pages make of a `-`.
pub const DASHES: [char; 7] = ['-', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}'];

pub struct Alphabet<'a> {
    pub info: &'a Info,
    /// Each kind with its capital, in the order declared.
    kinds: Vec<(Word, char)>,
    /// In the order of their numbers. It is empty unless cells are written by number.
    numbered: Vec<Cell>,
}

impl<'a> Alphabet<'a> {
    pub fn new(info: &'a Info) -> Self {
        let given = &info.notation.letters;
        let names: Vec<&String> = info.names.iter().filter(|it| it.kind == NameKind::Kind).map(|it| &it.name).collect();
        let mut taken: Vec<char> = names.iter().filter_map(|&name| given.get(name).copied()).collect();
        let mut kinds = Vec::new();
        for name in names {
            let own = name.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase());
            let letter = given.get(name).copied().or_else(|| own.chain('A'..='Z').find(|it| !taken.contains(it)));
            let word = info.words.iter().position(|word| word == name).map(|index| Word(index as u16));
            taken.extend(letter);
            kinds.extend(word.zip(letter));
        }
        let mut numbered = Vec::new();
        if let Some(corner) = info.notation.numbered_from {
            numbered.extend((0..info.own_cells().len() as u16).map(Cell));
            numbered.arrange_by_key(|cell| {
                let (x, y) = (info.cells[cell.index()].x, info.cells[cell.index()].y);
                (if corner.is_up { -y } else { y }, if corner.is_left { x } else { -x })
            });
        }
        Self { info, kinds, numbered }
    }

    pub fn letter(&self, kind: Word) -> Option<char> {
        self.kinds.iter().find(|(word, _)| *word == kind).map(|&(_, letter)| letter)
    }

    /// By its letter in either case, or by its symbol.
    pub fn kind(&self, letter: char) -> Option<Word> {
        // Unicode has each chess figurine twice, outlined and then filled.
        let filled = |it: char| if ('♔'..='♙').contains(&it) { u32::from(it) + 6 } else { it.into() };
        let has_symbol = |kind: Word| {
            let symbol = self.info.looks.get(&self.info.words[kind.index()]).and_then(|look| look.symbol.as_ref());
            !letter.is_ascii() && symbol.is_some_and(|symbol| symbol.chars().map(filled).eq([filled(letter)]))
        };
        let found = self.kinds.iter().find(|&&(kind, own)| own.eq_ignore_ascii_case(&letter) || has_symbol(kind));
        found.map(|&(kind, _)| kind)
    }

    pub fn first_kind(&self) -> Option<Word> {
        self.kinds.first().map(|&(kind, _)| kind)
    }

    /// Whether a move leaves this kind's letter out.
    pub fn is_unlettered(&self, kind: Word) -> bool {
        self.info.notation.unlettered.iter().flatten().any(|name| *name == self.info.words[kind.index()])
    }

    pub fn initial(&self, player: Player) -> char {
        let name = &self.info.players[player.index()];
        let own = name.chars().next().unwrap_or_default().to_ascii_uppercase();
        self.info.notation.letters.get(name).copied().unwrap_or(own)
    }

    pub fn player(&self, text: &str) -> Option<Player> {
        let mut players = (0..self.info.players.len() as u16).map(Player);
        players.find(|&player| text.eq_ignore_ascii_case(&self.initial(player).to_string()))
    }

    pub fn numbered_cells(&self) -> &[Cell] {
        &self.numbered
    }

    pub fn cell_numbered(&self, digits: &str) -> Option<Cell> {
        self.numbered.get(digits.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }

    pub fn cell_at(&self, x: i32, y: i32) -> Option<Cell> {
        self.info.own_cells().iter().position(|cell| (cell.x, cell.y) == (x, y)).map(|index| Cell(index as u16))
    }

    /// Its number, or else its name.
    pub fn cell_text(&self, cell: Cell) -> String {
        let place = self.numbered.iter().position(|&other| other == cell);
        place.map_or_else(|| self.info.cells[cell.index()].name.clone(), |place| (place + 1).to_string())
    }

    /// The letters and the digits of its name.
    pub fn column_and_row(&self, cell: Cell) -> (&'a str, &'a str) {
        let name = &self.info.cells[cell.index()].name;
        name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()))
    }
}
