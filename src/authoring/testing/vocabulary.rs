//! Looks up the names in a test's facts.

use super::drawing;
use super::pattern::{PiecePattern, names_of, word_named};
use super::steps::{Lie, Owned, PieceDescription, TestFact};
use game::View;
use language::syntax::ast::Name;
use model::board::Place;
use model::ordering::Arrange;
use model::source::Diagnostic;
use model::{Cell, Info, NameKind, Player, Word};

/// A fact in the game's own terms.
#[derive(Clone)]
pub enum KnownFact {
    /// These pieces, and no others.
    Board(Vec<(Cell, PiecePattern)>),
    Turn(Player),
    Vacant(Vec<Cell>),
    Pieces {
        pattern: PiecePattern,
        cells: Vec<Cell>,
        present: bool,
    },
    Marks {
        mark: Word,
        owner: Option<Player>,
        cells: Vec<Cell>,
        amount: Option<u64>,
    },
    Contents {
        store: String,
        tokens: Vec<Word>,
    },
    /// In a pile that is in order, from the bottom up. With no `lie`, they are all that it holds.
    Piled {
        store: String,
        tokens: Vec<Word>,
        lie: Option<Lie>,
    },
    /// Exactly so many pieces in the stack on each cell.
    Stacked {
        pattern: PiecePattern,
        cells: Vec<Cell>,
        amount: u64,
    },
    Payoff(Player, i64),
    Placing(Player, usize),
    Stored {
        store: String,
        token: Word,
        amount: Option<u64>,
    },
    Variable {
        name: String,
        value: String,
    },
    Score(Player, Vec<String>),
}

pub struct Vocabulary<'a> {
    pub info: &'a Info,
    /// The referee's view of any state, which lists every store and variable.
    pub everything: View,
    /// The names that the test's own file declares, where the game knows them by others.
    pub renamed: Vec<(String, String)>,
}

impl Vocabulary<'_> {
    pub fn fact(&self, fact: &TestFact) -> Result<KnownFact, Diagnostic> {
        Ok(match fact {
            TestFact::Drawing { picture, legend } => {
                let legend = legend.iter().map(|(symbol, thing)| Ok((symbol.text.clone(), self.pattern(thing)?)));
                KnownFact::Board(drawing::read(self.info, picture, &legend.collect::<Result<Vec<_>, Diagnostic>>()?)?)
            }
            TestFact::ToMove(player) => KnownFact::Turn(self.player(player)?),
            TestFact::Vacant(cells) => KnownFact::Vacant(self.cells(cells)?),
            TestFact::EmptyStore(store) => self.contents(store, &[], None)?,
            TestFact::Contents(store, names) => self.contents(store, names, None)?,
            TestFact::Lying(store, names, lie) => self.contents(store, names, Some(*lie))?,
            TestFact::Stored { amount, token, store } => {
                let token = self.word(token, &[NameKind::Token, NameKind::Tag, NameKind::Kind], "token")?;
                KnownFact::Stored { store: self.store(store)?, token, amount: *amount }
            }
            TestFact::Placed { amount, thing, cells } => self.placed(*amount, thing, self.cells(cells)?)?,
            TestFact::Assigned { variable, values } => self.assigned(variable, values)?,
        })
    }

    fn contents(&self, owned: &Owned, names: &[Name], lie: Option<Lie>) -> Result<KnownFact, Diagnostic> {
        let token = |name: &Name| match name.text.parse::<i64>() {
            Ok(_) => word_named(self.info, &name.text)
                .ok_or_else(|| Diagnostic::error(name.span, "no store holds this number")),
            Err(_) => self.word(name, &[NameKind::Token, NameKind::Tag, NameKind::Kind], "token"),
        };
        let (store, tokens) = (self.store(owned)?, names.iter().map(token).collect::<Result<_, _>>()?);
        match lie {
            _ if self.is_ordered(&store) => Ok(KnownFact::Piled { store, tokens, lie }),
            None => Ok(KnownFact::Contents { store, tokens }),
            Some(_) => Err(Diagnostic::error(owned.name.span, format!("`{}` is not in order", owned.name.text))
                .hint("only a pile that is declared `in order` has a top, faces and a shuffle")),
        }
    }

    pub fn is_ordered(&self, store: &str) -> bool {
        self.everything.piles.iter().any(|pile| pile.name == store && pile.is_ordered)
    }

    fn placed(&self, amount: Option<u64>, thing: &PieceDescription, cells: Vec<Cell>) -> Result<KnownFact, Diagnostic> {
        let Owned { owner, name } = &thing.noun;
        let is_mark = names_of(self.info, &[NameKind::Mark]).any(|mark| mark == name.text);
        if is_mark && thing.tags.is_empty() {
            let owner = owner.as_ref().map(|owner| self.player(owner)).transpose()?;
            return Ok(KnownFact::Marks { mark: self.word(name, &[NameKind::Mark], "mark")?, owner, cells, amount });
        }
        let pattern = self.pattern(thing)?;
        if let (Some(amount), Some(Place::Beneath { .. })) = (amount, self.info.cells.last().map(|last| last.place)) {
            return Ok(KnownFact::Stacked { pattern, cells, amount });
        }
        if amount.is_some_and(|amount| amount != 0 && amount != cells.len() as u64) {
            return Err(Diagnostic::error(name.span, "a cell holds one piece").hint("name one cell for each piece"));
        }
        Ok(KnownFact::Pieces { pattern, cells, present: amount != Some(0) })
    }

    fn assigned(&self, variable: &Owned, values: &[Name]) -> Result<KnownFact, Diagnostic> {
        if let (Some(player), "score") = (&variable.owner, variable.name.text.as_str()) {
            let numbers = values.iter().map(|value| {
                let number = value.text.parse::<f64>().map(|number| number.to_string());
                number.map_err(|_| Diagnostic::error(value.span, "a score is a number"))
            });
            return Ok(KnownFact::Score(self.player(player)?, numbers.collect::<Result<_, _>>()?));
        }
        let name = self.qualified(variable, self.everything.variables.iter().map(|(name, _)| name), "variable");
        if let (Err(_), Some(player), "payoff", [value]) = (&name, &variable.owner, variable.name.text.as_str(), values)
        {
            let payoff = value.text.parse().map_err(|_| Diagnostic::error(value.span, "a payoff is a whole number"))?;
            return Ok(KnownFact::Payoff(self.player(player)?, payoff));
        }
        if let (Err(_), Some(player), "placing", [value]) =
            (&name, &variable.owner, variable.name.text.as_str(), values)
        {
            let place =
                value.text.parse().map_err(|_| Diagnostic::error(value.span, "a placing is a number from 1"))?;
            return Ok(KnownFact::Placing(self.player(player)?, place));
        }
        let name = name?;
        match values {
            [value] => Ok(KnownFact::Variable { name, value: value.text.clone() }),
            _ => Err(Diagnostic::error(variable.name.span, "a variable holds one value, not a list")),
        }
    }

    pub fn pattern(&self, thing: &PieceDescription) -> Result<PiecePattern, Diagnostic> {
        let (owner, kind) = match &thing.noun {
            Owned { owner: Some(owner), name } => (self.player(owner)?, self.kind(name)?),
            Owned { owner: None, name } if self.info.player_named(&name.text).is_some() => (self.player(name)?, None),
            Owned { owner: None, name } if self.kind(name).is_ok() => {
                return Err(self.needs_owner(name, "a piece needs an owner"));
            }
            Owned { name, .. } => {
                return Err(unknown(name, "player or mark", names_of(self.info, &[NameKind::Player, NameKind::Mark])));
            }
        };
        let is_turn = |tag: &&(Name, Option<u64>)| {
            matches!(tag.0.text.as_str(), "turn" | "turns") && self.word(&tag.0, &[NameKind::Tag], "tag").is_err()
        };
        let (mut turn, mut tags) = (None, Vec::new());
        for tag @ (name, amount) in &thing.tags {
            match kind.and_then(|kind| self.info.tile(kind)).filter(|_| is_turn(&tag)) {
                Some(tile) => {
                    let form = u8::try_from(amount.unwrap_or(1)).ok().and_then(|turn| tile.form(turn));
                    turn = Some(form.ok_or_else(|| Diagnostic::error(name.span, "a tile has no such turn"))?.turn);
                }
                None => tags.push((self.word(name, &[NameKind::Tag], "tag")?, *amount)),
            }
        }
        Ok(PiecePattern { owner, kind, tags, turn })
    }

    fn kind(&self, name: &Name) -> Result<Option<Word>, Diagnostic> {
        let (known, kinds) = (self.known_as(name), self.info.kinds());
        match word_named(self.info, &known.text).filter(|_| kinds.contains(&known.text.as_str())) {
            None if matches!(name.text.as_str(), "piece" | "pieces") => Ok(None),
            None => Err(unknown(&known, "kind of piece", kinds.into_iter())),
            found => Ok(found),
        }
    }

    pub fn player(&self, name: &Name) -> Result<Player, Diagnostic> {
        let players = self.info.players.iter().map(String::as_str);
        self.info.player_named(&name.text).ok_or_else(|| unknown(name, "player", players))
    }

    pub fn cell(&self, name: &Name) -> Result<Cell, Diagnostic> {
        self.info.cell_named(&name.text.to_lowercase()).ok_or_else(|| {
            let error = Diagnostic::error(name.span, self.info.no_such_cell(&name.text));
            let row = name.text.trim_start_matches(char::is_alphabetic);
            let names = self.info.own_cells().iter().map(|cell| cell.name.as_str());
            let in_row: Vec<_> = names.filter(|cell| cell.trim_start_matches(char::is_alphabetic) == row).collect();
            if in_row.is_empty() { error } else { error.hint(format!("row {row} has {}", in_row.join(" "))) }
        })
    }

    pub fn cells(&self, names: &[Name]) -> Result<Vec<Cell>, Diagnostic> {
        names.iter().map(|name| self.cell(name)).collect()
    }

    /// The index of each rule with this name.
    pub fn rules(&self, name: &Name) -> Result<Vec<usize>, Diagnostic> {
        let names = self.info.rules.iter().map(|rule| rule.name.as_str());
        let alike = |rule: &str| rule.replace('-', "_") == name.text.replace('-', "_");
        let found: Vec<usize> = names.clone().enumerate().filter(|(_, rule)| alike(rule)).map(|(at, _)| at).collect();
        if found.is_empty() { Err(unknown(name, "rule", names)) } else { Ok(found) }
    }

    fn known_as(&self, name: &Name) -> Name {
        let renamed = self.renamed.iter().find(|(written, _)| *written == name.text);
        Name { text: renamed.map_or(&name.text, |(_, text)| text).clone(), span: name.span }
    }

    fn word(&self, name: &Name, kinds: &[NameKind], what: &str) -> Result<Word, Diagnostic> {
        let name = &self.known_as(name);
        let found = word_named(self.info, &name.text).filter(|_| names_of(self.info, kinds).any(|n| n == name.text));
        found.ok_or_else(|| unknown(name, what, names_of(self.info, kinds)))
    }

    fn store(&self, store: &Owned) -> Result<String, Diagnostic> {
        self.qualified(store, self.everything.stores.iter().map(|(name, _)| name), "store")
    }

    /// A store's or variable's name as a position has it: `bag` or `south.powers`.
    fn qualified<'a>(
        &self,
        owned: &Owned,
        known: impl Iterator<Item = &'a String> + Clone,
        what: &str,
    ) -> Result<String, Diagnostic> {
        let (owner, name) = (&owned.owner, &self.known_as(&owned.name));
        let full = match owner {
            Some(owner) => format!("{}.{}", self.info.players[self.player(owner)?.index()], name.text),
            None => name.text.clone(),
        };
        let bare = known.clone().filter_map(|known| known.rsplit('.').next());
        if known.into_iter().any(|known| *known == full) {
            Ok(full)
        } else if !bare.clone().any(|bare| bare == name.text) {
            Err(unknown(name, what, bare))
        } else if let Some(owner) = owner {
            let message = format!("`{}` is shared by all the players", name.text);
            Err(Diagnostic::error(owner.span, message).hint(format!("leave out `{}`", owner.text)))
        } else {
            Err(self.needs_owner(name, &format!("each player has a `{}`", name.text)))
        }
    }

    fn needs_owner(&self, name: &Name, message: &str) -> Diagnostic {
        Diagnostic::error(name.span, message).hint(format!("say whose: `{} {}`", self.info.players[0], name.text))
    }
}

fn unknown<'a>(name: &Name, what: &str, candidates: impl Iterator<Item = &'a str>) -> Diagnostic {
    let mut candidates: Vec<&str> = candidates.collect();
    candidates.arrange();
    candidates.dedup();
    let error = Diagnostic::error(name.span, format!("this game has no {what} called `{}`", name.text));
    let error = if candidates.is_empty() { error } else { error.hint(format!("it has {}", candidates.join(", "))) };
    error.did_you_mean(&name.text, candidates)
}
