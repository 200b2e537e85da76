//! Reads the planes, stores and players of the state.

use super::Calculator;
use crate::ir::{Term, Var};
use crate::lower::evaluate::value::{Case, Pile, Stores, Value};
use crate::lower::halt::{Lowering, ill_typed};
use machine::program::{Arithmetic, Global, ListQuestion};
use rustc_hash::FxHashMap;

impl Calculator<'_> {
    pub fn global(&mut self, global: Global) -> Term {
        self.terms.var(Var(global.var))
    }

    pub fn owned_by(&mut self, player: u16) -> Term {
        self.global(self.ground.schema.owners[usize::from(player)])
    }

    pub fn vacant_places(&mut self) -> Lowering<Value> {
        self.ground.need_position()?;
        let occupied = self.terms.occupied();
        Ok(Value::Cells(self.terms.complement(occupied)))
    }

    /// Each word in a word, a list, a store or a pile, with how often it is there.
    pub fn counted(&mut self, value: &Value) -> Lowering<Pile> {
        Ok(match value {
            Value::Pile(pile) => pile.clone(),
            Value::Packed(pile) => self.unpacked(pile),
            Value::Store(_) | Value::Run(_) if let Some(pile) = self.packed_store(value) => self.unpacked(&pile),
            Value::Store(stores) => {
                let words = self.words_in(stores);
                *self.steps += words.len();
                Pile {
                    counts: words.iter().map(|&word| (word, self.stored(stores, word))).collect(),
                    stores: stores.clone(),
                }
            }
            Value::Run(run) => {
                let words = self.words_in(&run.stores);
                let copies = |&word: &u16| {
                    let id = self.terms.number(word.into());
                    (word, self.ask(run, ListQuestion::Copies, id))
                };
                Pile { counts: words.iter().map(copies).collect(), stores: run.stores.clone() }
            }
            Value::List(items) => {
                let (mut all, mut places) = (Pile::default(), FxHashMap::default());
                for (item, is_there) in items {
                    let Pile { counts, stores } = self.counted(item)?;
                    all.stores.extend(
                        stores
                            .into_iter()
                            .map(|(store, is_it)| (store, if items.len() > 1 { Term::TRUE } else { is_it })),
                    );
                    for (word, count) in counts {
                        let place = *places.entry(word).or_insert(all.counts.len());
                        if place == all.counts.len() {
                            all.counts.push((word, Term::ZERO));
                        }
                        let count = self.terms.select(*is_there, count, Term::ZERO);
                        all.counts[place].1 = self.terms.plus(all.counts[place].1, count);
                    }
                }
                all
            }
            Value::Word(_) => Pile { counts: self.cases(value)?, stores: Vec::new() },
            _ => return ill_typed(),
        })
    }

    /// Whether there is any of each word.
    pub fn present(&mut self, pile: &Pile) -> Vec<Case<u16>> {
        pile.counts.iter().map(|&(word, count)| (word, self.terms.less(Term::ZERO, count))).collect()
    }

    /// A pile as the list of what is in it, for where copies make no difference.
    pub fn without_copies(&mut self, value: &Value) -> Lowering<Value> {
        let cases = self.cases(value)?;
        Ok(self.cases_as_list(cases))
    }

    /// The pile whose count of each word is made from the counts in two others.
    pub fn paired(
        &mut self,
        a: &Pile,
        b: &Pile,
        stores: Stores,
        join: impl Fn(&mut Self, Term, Term) -> Term,
    ) -> Value {
        let [in_a, in_b] = [a, b].map(|pile| pile.counts.iter().copied().collect::<FxHashMap<u16, Term>>());
        let words = a.counts.iter().chain(b.counts.iter().filter(|(word, _)| !in_a.contains_key(word)));
        let side = |counts: &FxHashMap<u16, Term>, word| counts.get(&word).copied().unwrap_or(Term::ZERO);
        let counts = words.map(|&(word, _)| (word, join(self, side(&in_a, word), side(&in_b, word)))).collect();
        Value::Pile(Pile { counts, stores })
    }

    pub fn is_out(&mut self, player: u16) -> Term {
        let Some(eliminated) = self.ground.schema.eliminated else { return Term::FALSE };
        let (eliminated, bit) = (self.global(eliminated), self.terms.number(player.into()));
        self.terms.arithmetic(Arithmetic::Bit, eliminated, bit)
    }

    /// Whether a player or a team-mate is still in play.
    pub fn side_plays_on(&mut self, player: u16) -> Term {
        let allies = (0..self.ground.player_count()).filter(|&other| self.ground.are_allies(player, other));
        let all_out = allies.fold(Term::TRUE, |all, ally| {
            let is_out = self.is_out(ally);
            self.terms.both(all, is_out)
        });
        self.terms.not(all_out)
    }

    pub fn in_play(&mut self) -> Value {
        let players = 0..self.ground.player_count();
        let case = |player| {
            let is_out = self.is_out(player);
            (player, self.terms.not(is_out))
        };
        let cases = players.map(case).collect();
        self.cases_as_list(cases)
    }
}
