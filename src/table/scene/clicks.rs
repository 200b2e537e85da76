//! What is clicked in the picture to make a decision: cells, links, cards and dice.

use display::picture::{TablePile, table_piles};
use display::places;
use game::View;
use model::equipment::StoreStyle;
use model::ordering::Arrange;
use model::{Arg, Decision, Info, MoveId, Player};
use std::collections::{BTreeMap, BTreeSet};

pub struct Clicks<'a> {
    info: &'a Info,
    /// The decider's own first, then those of the table.
    piles: Vec<TablePile<'a>>,
    /// The numbers on offer for each of a move's values.
    numbers: BTreeMap<(MoveId, usize), BTreeSet<String>>,
}

impl<'a> Clicks<'a> {
    pub fn new<'d>(
        info: &'a Info,
        view: &'a View,
        decider: Player,
        offered: impl Iterator<Item = &'d Decision>,
    ) -> Self {
        let mut piles = table_piles(info, view);
        piles.arrange_by_key(|pile| (pile.owner != Some(decider), pile.owner.is_some()));
        let mut numbers = BTreeMap::<_, BTreeSet<String>>::new();
        for decision in offered.filter(|_| !piles.is_empty()) {
            for (index, arg) in decision.args().iter().enumerate() {
                if let Arg::Number(number) = arg {
                    numbers.entry((decision.action, index)).or_default().insert(number.to_string());
                }
            }
        }
        Self { info, piles, numbers }
    }

    /// In the order chosen. A piece in a stack is clicked by its cell.
    pub fn of(&self, decision: &Decision) -> Vec<String> {
        // Where a die moves a piece, the cells say which die it is.
        let is_on_board = decision.cells().next().is_some();
        let piles = self.piles.iter().filter(|pile| pile.style == Some(StoreStyle::Cards) || !is_on_board);
        let click = |(index, arg): (usize, &Arg)| match *arg {
            Arg::Cell(cell) => Some(self.info.cell(places::ground(self.info, cell)).to_owned()),
            Arg::Word(word) => {
                let pile = piles.clone().find(|pile| pile.shown().any(|held| held == word))?;
                Some(pile.handle(self.info.word(word)))
            }
            Arg::Number(number) => {
                let pile = piles.clone().find(|pile| self.is_chosen_from(pile, decision.action, index))?;
                Some(pile.handle(&number.to_string()))
            }
        };
        decision.args().iter().enumerate().filter_map(click).collect()
    }

    /// A number may as well be a stake. It is a card if the whole pile is on offer, or some of it under that name.
    fn is_chosen_from(&self, pile: &TablePile, action: MoveId, index: usize) -> bool {
        let held: BTreeSet<String> = pile.shown().map(|word| self.info.word(word).to_owned()).collect();
        let name = self.info.moves[action.index()].params.get(index);
        let is_so_named = name.is_some_and(|name| name.split('_').any(|word| ["card", "die"].contains(&word)));
        self.numbers
            .get(&(action, index))
            .is_some_and(|offered| *offered == held || (is_so_named && offered.is_subset(&held)))
    }
}
