//! Builds the position that a test is given.

use super::facts::stack_places;
use super::pattern::PiecePattern;
use super::steps::{Lie, Located, TestFact};
use super::vocabulary::{KnownFact, Vocabulary};
use game::Position;
use model::source::Diagnostic;
use model::{Cell, Info, Word};
use serde_json::Value;

/// Far above any use, and low enough to spell out.
const MOST_COPIES: u64 = 65_535;

/// Lays the facts over a position, in order.
pub fn position(vocabulary: &Vocabulary, base: Position, facts: &[Located<TestFact>]) -> Result<Position, Diagnostic> {
    let mut builder = PositionDraft { info: vocabulary.info, position: base, filled: Vec::new(), begun: Vec::new() };
    for fact in facts {
        let known = match vocabulary.fact(&fact.what)? {
            KnownFact::Stored { store, token, amount } if vocabulary.is_ordered(&store) => KnownFact::Piled {
                store,
                tokens: vec![token; amount.unwrap_or(1).min(MOST_COPIES) as usize],
                lie: None,
            },
            known => known,
        };
        builder.add(known).map_err(|message| Diagnostic::error(fact.span, message))?;
    }
    Ok(builder.position)
}

struct PositionDraft<'a> {
    info: &'a Info,
    position: Position,
    /// The cells that have been given a piece by name.
    filled: Vec<Cell>,
    /// The piles that have been given something, on top of which the next things go.
    begun: Vec<String>,
}

impl PositionDraft<'_> {
    fn add(&mut self, fact: KnownFact) -> Result<(), String> {
        let info = self.info;
        match fact {
            KnownFact::Board(pieces) => {
                self.position.pieces.clear();
                pieces.iter().try_for_each(|(cell, pattern)| self.put(*cell, pattern))?;
            }
            KnownFact::Turn(player) => self.position.turn = Some(info.players[player.index()].clone()),
            KnownFact::Pieces { pattern, cells, present: true } => {
                cells.into_iter().try_for_each(|cell| self.stack(cell, &pattern))?;
            }
            KnownFact::Stacked { pattern, cells, amount } => {
                for cell in cells {
                    (0..amount).try_for_each(|_| self.stack(cell, &pattern))?;
                }
            }
            KnownFact::Vacant(cells) | KnownFact::Pieces { cells, .. } => {
                for cell in cells.into_iter().flat_map(|cell| stack_places(info, cell)) {
                    self.position.pieces.remove(&info.cells[cell.index()].name);
                }
            }
            KnownFact::Marks { mark, owner, cells, amount } => {
                let owner = owner.map_or(String::new(), |owner| format!("{}.", info.players[owner.index()]));
                let counts = self.position.state.marks.entry(owner + &info.words[mark.index()]).or_default();
                counts.extend(cells.iter().map(|cell| (info.cells[cell.index()].name.clone(), amount.unwrap_or(1))));
            }
            KnownFact::Contents { store, tokens } => {
                let counts = self.position.stores.entry(store).or_default();
                counts.clear();
                tokens.iter().for_each(|token| *counts.entry(info.words[token.index()].clone()).or_default() += 1);
            }
            KnownFact::Piled { store, tokens, lie } => self.pile_up(store, &tokens, lie),
            KnownFact::Stored { store, token, amount } => {
                let counts = self.position.stores.entry(store).or_default();
                counts.insert(info.words[token.index()].clone(), amount.unwrap_or(1));
            }
            KnownFact::Variable { name, value } => {
                let value = serde_json::from_str(&value).unwrap_or(Value::String(value));
                self.position.state.vars.insert(name, value);
            }
            KnownFact::Payoff(..) => return Err("a payoff is worked out from the result, so it cannot be given".into()),
            KnownFact::Placing(..) => {
                return Err("a placing is worked out from the result, so it cannot be given".into());
            }
            KnownFact::Score(..) => return Err("a score is worked out from the position, so it cannot be given".into()),
        }
        Ok(())
    }

    fn pile_up(&mut self, store: String, tokens: &[Word], lie: Option<Lie>) {
        let counts = self.position.stores.entry(store.clone()).or_default();
        let things = self.position.state.piles.entry(store.clone()).or_default();
        if !self.begun.contains(&store) && lie != Some(Lie::OnTop) {
            counts.clear();
            things.clear();
        }
        self.begun.push(store);
        for name in tokens.iter().map(|&token| self.info.word(token)) {
            *counts.entry(name.to_owned()).or_default() += 1;
            things.push(match lie {
                Some(Lie::FaceUp) => format!("{name} face up"),
                Some(Lie::FaceDown) => format!("{name} face down"),
                Some(Lie::Shuffled) => "?".into(),
                Some(Lie::OnTop) | None => name.into(),
            });
        }
    }

    /// A piece goes under those that have been given to its cell.
    fn stack(&mut self, cell: Cell, pattern: &PiecePattern) -> Result<(), String> {
        let Some(place) = stack_places(self.info, cell).find(|place| !self.filled.contains(place)) else {
            let problem = if stack_places(self.info, cell).count() > 1 {
                "can hold no more"
            } else {
                "has already been given a piece"
            };
            return Err(format!("{} {problem}", self.info.cells[cell.index()].name));
        };
        self.filled.push(place);
        self.put(place, pattern)
    }

    fn put(&mut self, cell: Cell, pattern: &PiecePattern) -> Result<(), String> {
        let info = self.info;
        let kinds = info.kinds();
        let kind = match (pattern.kind, kinds.as_slice()) {
            (Some(kind), _) => &info.words[kind.index()],
            (None, [only]) => *only,
            (None, _) => return Err(format!("say which kind of piece this is: {}", kinds.join(", "))),
        };
        let mut words = vec![&info.players[pattern.owner.index()], kind];
        for &(tag, amount) in &pattern.tags {
            let (tag, copies) = (info.words[tag.index()].as_str(), amount.unwrap_or(1));
            if copies > MOST_COPIES {
                return Err(format!("a piece cannot wear {copies} of `{tag}`"));
            }
            words.extend(std::iter::repeat_n(tag, copies as usize));
        }
        let turn = pattern.turn.map_or(String::new(), |turn| format!(" turn:{turn}"));
        self.position.pieces.insert(info.cells[cell.index()].name.clone(), words.join(" ") + &turn);
        Ok(())
    }
}
