//! What players call each thing.

use super::english::{capitalised, listed, on_one_line, possessive};
use crate::naming::spoken;
use crate::places::ground;
use game::Game;
use game::record::notation::{Alphabet, is_way, journey};
use language::check::Special;
use language::check::tree::NameId;
use model::source::Span;
use model::{
    Arg, Cell, ClauseId, ClauseRole, Decision, Info, Interruption, MoveId, PieceInfo, Player, Quoted, Saying, Word,
};

pub struct Wording<'a> {
    pub game: &'a Game,
    pub info: &'a Info,
    pub(super) alphabet: Alphabet<'a>,
    /// The cells that go by their steps from its end. It is empty in most games.
    route: &'a [Cell],
}

impl<'a> Wording<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, info: game.info(), alphabet: Alphabet::new(game.info()), route: &[] }
    }

    /// Where cells are written along a route, they are numbered as this player counts them.
    pub fn of_player(game: &'a Game, player: Player) -> Self {
        let route = game.info().notation.routes.get(player.index()).map_or(&[][..], Vec::as_slice);
        Self { route, ..Self::new(game) }
    }

    pub fn has_route(&self) -> bool {
        !self.route.is_empty()
    }

    pub fn name(&self, name: &str) -> String {
        spoken(self.info, name)
    }

    pub fn title(&self, name: &str) -> String {
        capitalised(&self.name(name))
    }

    pub fn player(&self, player: Player) -> String {
        self.title(&self.info.players[player.index()])
    }

    pub fn word(&self, word: Word) -> String {
        let name = &self.info.words[word.index()];
        if word.index() < self.info.players.len() { self.title(name) } else { self.name(name) }
    }

    pub fn cell(&self, cell: Cell) -> String {
        let cell = ground(self.info, cell);
        match self.route.iter().rev().position(|&other| other == cell) {
            None if self.info.boards.len() > 1 => self.info.label(cell).to_owned(),
            None => self.alphabet.cell_text(cell),
            Some(0) => "off".to_owned(),
            Some(steps) if steps + 1 == self.route.len() => "bar".to_owned(),
            Some(steps) => steps.to_string(),
        }
    }

    /// `the queen of spades`, for a card of which there is one. Any other word is itself.
    pub fn thing(&self, word: Word) -> String {
        let is_unique =
            self.info.equipment.cards.iter().any(|card| card.word == word && card.faces.len() > 1 && card.copies == 1);
        if is_unique { format!("the {}", self.word(word)) } else { self.word(word) }
    }

    /// `the deck`, `column 3` or `South's hand`
    pub fn place(&self, store: &str) -> String {
        if store.contains('.') || store.ends_with(char::is_numeric) {
            self.name(store)
        } else {
            format!("the {}", self.name(store))
        }
    }

    /// A value of a variable or an option, from its text in a position.
    pub fn value(&self, text: &str) -> String {
        match (text, self.info.cell_named(text), self.info.player_named(text)) {
            ("true", ..) => "yes".to_owned(),
            ("false", ..) => "no".to_owned(),
            (_, Some(cell), _) => self.cell(cell),
            (_, _, Some(player)) => self.player(player),
            _ => self.name(text),
        }
    }

    pub fn arg(&self, arg: Arg) -> String {
        match arg {
            Arg::Cell(cell) if self.cell(cell).parse::<u16>().is_ok() => format!("cell {}", self.cell(cell)),
            Arg::Cell(cell) => self.cell(cell),
            Arg::Word(word) => self.thing(word),
            Arg::Number(number) => number.to_string(),
        }
    }

    pub fn cells(&self, cells: &[Cell]) -> String {
        listed(&cells.iter().map(|&cell| self.cell(cell)).collect::<Vec<_>>())
    }

    /// `South's blue`, or `South's piece` where the kind is hidden.
    pub fn piece(&self, piece: &PieceInfo) -> String {
        let kind = piece.kind.map_or("piece".to_owned(), |kind| self.word(kind));
        format!("{} {kind}", possessive(&self.player(piece.owner)))
    }

    pub fn saying(&self, saying: &Saying) -> String {
        let value = |value: &Quoted| match value {
            Quoted::Number(number) => number.to_string(),
            Quoted::Word(word) => self.word(*word),
            Quoted::Cells(cells) if cells.is_empty() => "no cell".to_owned(),
            Quoted::Cells(cells) => self.cells(cells),
        };
        let values = saying.values.iter().map(value).chain([String::new()]);
        saying.parts.iter().zip(values).map(|(part, value)| format!("{part}{value}")).collect()
    }

    pub fn move_title(&self, action: MoveId) -> String {
        let name = &self.info.moves[action.index()].name;
        // A `choose` that stands in no move, action or rule is named for its file.
        let is_nameless = !self.game.rulebook().moves.contains_key(&action)
            && self.info.rules.iter().any(|rule| rule.is_top_level && rule.name == *name);
        if is_nameless { "Choose".to_owned() } else { self.title(name) }
    }

    /// `Equip Armor e2`
    pub fn decision(&self, decision: &Decision) -> String {
        match self.info.interruption(decision.action) {
            Some(Interruption::Resign) => return "Resigns".to_owned(),
            Some(Interruption::OutOfTime) => return "Out of time".to_owned(),
            Some(Interruption::AgreeDraw) => return "Draw agreed".to_owned(),
            Some(Interruption::ByHand) => return "By hand".to_owned(),
            None if self.info.unseen_move == Some(decision.action) => return "(unseen)".to_owned(),
            None => {}
        }
        let is_withheld = decision.args().len() < self.info.moves[decision.action.index()].params.len();
        let chosen = match decision.args() {
            [] if is_withheld => "(in secret)".to_owned(),
            _ if is_withheld => self.choices(decision) + " (the rest in secret)",
            _ => self.choices(decision),
        };
        format!("{} {chosen}", self.move_title(decision.action)).trim_end().to_owned()
    }

    /// What it chose, but for what its cells imply.
    pub fn choices(&self, decision: &Decision) -> String {
        let joint = if self.has_route() { '/' } else { '-' };
        let path =
            journey(self.info, decision).map(|(from, to)| format!("{}{joint}{}", self.cell(from), self.cell(to)));
        let action = &self.info.moves[decision.action.index()];
        let has_several = decision.args().len() > 1;
        let preposition = |place: usize| {
            action.params.get(place).filter(|name| has_several && ["from", "to"].contains(&name.as_str()))
        };
        // `Build queen of spades from column 1 to column 3`
        let (bare, led): (Vec<_>, Vec<_>) = (decision.args().iter().enumerate())
            .partition(|&(place, arg)| !matches!(arg, Arg::Word(_)) || preposition(place).is_none());
        let values = bare.into_iter().chain(led).filter_map(|(place, arg)| match *arg {
            // The number for the way that a tile is turned means nothing to a player.
            Arg::Number(_) if action.placing.is_some_and(|[_, turn, _]| turn == place) => None,
            Arg::Word(word) if let Some(before) = preposition(place) => Some(format!("{before} {}", self.word(word))),
            Arg::Cell(cell) => path.is_none().then(|| self.cell(cell)),
            Arg::Word(_) if is_way(self.info, arg) && decision.cells().count() > 1 => None,
            Arg::Word(word) => Some(self.word(word)),
            Arg::Number(_) if self.has_route() && path.is_some() => None,
            Arg::Number(number) => Some(number.to_string()),
        });
        values.chain(path.clone()).collect::<Vec<_>>().join(" ")
    }

    /// A move that is suggested, from its standard form: `Nf3`, `13/7` or `Equip Armor e2`.
    pub fn suggested(&self, decision: &Decision, form: &str) -> String {
        match !form.contains([' ', '_']) && decision.cells().next().is_some() {
            _ if self.has_route() && journey(self.info, decision).is_some() => self.choices(decision),
            true => form.to_owned(),
            false => self.decision(decision),
        }
    }

    pub fn rule_title(&self, rule: usize) -> String {
        let rule = &self.info.rules[rule];
        if rule.title.is_empty() { capitalised(&rule.name.replace(['_', '-'], " ")) } else { rule.title.clone() }
    }

    pub fn rule_text(&self, rule: usize) -> String {
        on_one_line(&self.info.rules[rule].doc)
    }

    /// Whether a rule comes from another file than the game's own: one that the game includes, or a house rule.
    pub fn is_special(&self, rule: usize) -> bool {
        let file = self.info.rules[rule].span.file;
        let role = self.game.rulebook().files[usize::from(file)];
        file > 0 && !(role.is_of_game && role.head == file)
    }

    /// The rule that players know a clause by. The game's own clauses outside any rule have none.
    pub fn rule_of(&self, clause: ClauseId) -> Option<usize> {
        let rule = self.info.clauses.get(clause.index())?.rule;
        (!self.info.rules[rule].is_top_level || self.is_special(rule)).then_some(rule)
    }

    pub fn rule_of_move(&self, action: MoveId) -> Option<usize> {
        self.rule_of(self.game.rulebook().moves.get(&action)?.clause)
    }

    /// The special rule that declares a tag, token, mark or kind.
    pub fn rule_of_word(&self, word: Word) -> Option<usize> {
        let mut names = self.game.rulebook().names.iter();
        let declared = names.find(|name| name.is_word() && name.text == self.info.words[word.index()])?;
        self.is_special(declared.rule).then_some(declared.rule)
    }

    pub(super) fn source(&self, span: Span) -> &'a str {
        let source = &self.game.recipe().files[usize::from(span.file)].text;
        source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub(super) fn role(&self, clause: ClauseId) -> Option<ClauseRole> {
        self.info.clauses.get(clause.index()).map(|clause| clause.role)
    }

    /// Whether a clause declares this action.
    pub(super) fn is_action(&self, clause: ClauseId, which: fn(&Special) -> Option<NameId>) -> bool {
        let book = self.game.rulebook();
        book.declares(clause, which(&book.special))
    }
}
