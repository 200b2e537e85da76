//! The dice that a game needs: as many as chance rolls, though the rules may count one twice, as they do a double.

use crate::english::listed;
use crate::facts::label;
use crate::piles::style_of;
use game::{Game, Status, View};
use language::check::tree::{ExprKind, GuardItem, Infix, StatementKind};
use model::Decision;
use model::equipment::StoreStyle;

/// Of the dice that shops sell.
const SIDES: [i64; 6] = [4, 6, 8, 10, 12, 20];

pub struct Dice {
    sorts: Vec<Sort>,
    /// The turn under way, and how many values chance has given in it that no store has taken yet.
    turn: u64,
    rolled: u64,
}

#[derive(Default)]
struct Sort {
    faces: Vec<String>,
    stores: Vec<String>,
    /// How many its stores hold now, and how many real dice those stand for.
    held: u64,
    real: u64,
    needed: u64,
}

impl Dice {
    /// A game with no store of dice may still roll some, by `choose pips in 1..6 at random`.
    pub fn of(game: &Game) -> Self {
        let (info, mut dice) = (game.info(), Self { sorts: Vec::new(), turn: 0, rolled: 0 });
        let stores = game.position_parts().stores.into_iter();
        for store in stores.filter(|store| style_of(info, &store.name) == Some(StoreStyle::Dice)) {
            dice.sort(store.tokens.iter().map(|&face| label(info, info.word(face))).collect()).stores.push(store.name);
        }
        if dice.sorts.is_empty() {
            game.rulebook().walk_statements(&mut |_, statement| {
                let StatementKind::Choose(question) = &statement.kind else { return };
                for sides in SIDES.into_iter().filter(|_| question.is_random) {
                    let count = question.guard.iter().filter(|item| is_a_roll(item, sides)).count() as u64;
                    let sort = dice.sort(numbered(sides));
                    sort.needed = sort.needed.max(count);
                }
            });
        }
        dice
    }

    fn sort(&mut self, faces: Vec<String>) -> &mut Sort {
        let place = self.sorts.iter().position(|sort| sort.faces == faces).unwrap_or(self.sorts.len());
        self.sorts.extend((place == self.sorts.len()).then(|| Sort { faces, ..Sort::default() }));
        &mut self.sorts[place]
    }

    /// Takes in each view of a game, with the decision that is made there.
    pub fn follow(&mut self, view: &View, turn: u64, next: Option<Decision>) {
        let mut have_landed = false;
        for sort in &mut self.sorts {
            let stores = view.stores.iter().filter(|(name, _)| sort.stores.contains(name));
            let held: u64 = stores.flat_map(|(_, dice)| dice).map(|&(_, count)| count).sum();
            let more = held.saturating_sub(sort.held);
            sort.real = held.min(sort.real + if self.rolled > 0 { more.min(self.rolled) } else { more });
            (sort.held, sort.needed) = (held, sort.needed.max(sort.real));
            have_landed |= more > 0;
        }
        let earlier = if have_landed || turn != self.turn { 0 } else { self.rolled };
        let roll = next.filter(|_| view.status == Status::Chance);
        (self.turn, self.rolled) = (turn, roll.map_or(0, |roll| earlier + roll.args().len() as u64));
    }

    /// `2 dice`, or `a die with 8 sides`
    pub fn described(&self) -> Vec<String> {
        let describe = |Sort { faces, needed, .. }: &Sort| {
            let dice = if *needed == 1 { "a die".to_owned() } else { format!("{needed} dice") };
            match faces.len() as i64 {
                sides if *faces != numbered(sides) => format!("{dice} with the faces {}", listed(faces)),
                6 => dice,
                sides => format!("{dice} with {sides} sides"),
            }
        };
        self.sorts.iter().filter(|sort| sort.needed > 0).map(describe).collect()
    }
}

fn numbered(sides: i64) -> Vec<String> {
    (1..=sides).map(|face| face.to_string()).collect()
}

fn is_a_roll(item: &GuardItem, sides: i64) -> bool {
    let GuardItem::Choose(binder, _) = item else { return false };
    let ExprKind::Infix(Infix::Range, low, high) = &binder.domain.kind else { return false };
    matches!((&low.kind, &high.kind), (ExprKind::Number(1), &ExprKind::Number(high)) if high == sides)
}
