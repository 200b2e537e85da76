//! Cards, dice and tokens that go from place to place: `Ann draws 2 cards`.

use super::Wording;
use super::english::{agreeing, amount, is_plural, listed, plural, with_article};
use crate::piles::{bare_name, owner_of, style_of};
use model::equipment::StoreStyle;
use model::{Player, Word};

/// More sorts than this are counted, and not named.
const MOST_NAMED: usize = 4;
/// Copies beyond this are not counted.
pub(super) const MOST_COPIES: u64 = 10_000;

/// Stores are named as in a position. With none, the things come into play or leave it.
pub(super) struct Transfer<'a> {
    /// `None` for one that the viewer does not see.
    pub things: Vec<Option<Word>>,
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
    /// Whether chance picked them.
    pub is_drawn: bool,
}

impl Transfer<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.from, self.to) == (other.from, other.to)
    }

    pub fn style(&self, wording: &Wording) -> Option<StoreStyle> {
        self.to.into_iter().chain(self.from).find_map(|store| style_of(wording.info, store))
    }

    /// With no full stop. `mover` is the player whose turn it is.
    pub fn told(&self, wording: &Wording, mover: Player) -> String {
        let (what, is_dice) = (self.what(wording), self.style(wording) == Some(StoreStyle::Dice));
        let [giver, taker] = [self.from, self.to].map(|store| owner_of(wording.info, store?));
        let does = |player: Player, verb: &str| agreeing(&wording.player(player), &format!("{verb}s"), verb);
        let (own, place) = (|store| wording.name(bare_name(store)), |store| wording.place(store));
        let [go, leave] = if self.things.len() == 1 { ["goes", "leaves"] } else { ["go", "leave"] };
        match (self.from, self.to, giver, taker) {
            (None, ..) if is_dice && self.is_drawn => format!("{} {what}", does(taker.unwrap_or(mover), "roll")),
            (_, _, Some(giver), Some(taker)) if giver != taker && self.is_drawn => {
                format!("{} {what} from {}", does(taker, "draw"), wording.player(giver))
            }
            (_, _, Some(giver), Some(taker)) if giver != taker => {
                format!("{what} {go} from {} to {}", wording.player(giver), wording.player(taker))
            }
            (.., Some(taker)) if self.is_drawn => format!("{} {what}", does(taker, "draw")),
            (Some(from), Some(to), Some(owner), Some(_)) => {
                format!("{} {what} from {} to {}", does(owner, "move"), own(from), own(to))
            }
            (Some(from), _, _, Some(taker)) => format!("{} {what} from {}", does(taker, "take"), place(from)),
            (_, Some(to), Some(giver), _) if self.is_drawn => {
                format!("{} {what} to {}", does(giver, "lose"), place(to))
            }
            (_, Some(to), Some(giver), _) => format!("{} {what} in {}", does(giver, "put"), place(to)),
            (Some(from), Some(to), ..) => format!("{what} {go} from {} to {}", place(from), place(to)),
            (None, Some(_), _, Some(taker)) => format!("{} {what}", does(taker, "gain")),
            (Some(_), None, Some(giver), _) if giver != mover => format!("{} {what}", does(giver, "lose")),
            (Some(_), None, Some(giver), _) if self.style(wording).is_none() => {
                format!("{} up {what}", does(giver, "use"))
            }
            (Some(_), None, Some(giver), _) => format!("{} up {what}", does(giver, "give")),
            (None, Some(to), ..) => format!("{what} {go} into {}", place(to)),
            (Some(from), None, ..) => format!("{what} {leave} {}", place(from)),
            (None, None, ..) => what,
        }
    }

    /// `the ace of spades`, `2 coppers and a silver`, or `5 cards`
    pub fn what(&self, wording: &Wording) -> String {
        let style = self.style(wording);
        let mut sorts: Vec<(Option<Word>, u64)> = Vec::new();
        for &thing in &self.things {
            match sorts.iter_mut().find(|(sort, _)| *sort == thing && style != Some(StoreStyle::Dice)) {
                Some((_, count)) => *count += 1,
                None => sorts.push((thing, 1)),
            }
        }
        let counted = |count: u64, noun: &str| match count {
            1 => with_article(noun),
            _ => format!("{count} {}", plural(noun)),
        };
        let named = |&(thing, count): &(Option<Word>, u64)| {
            let (name, with_the) = (wording.word(thing?), wording.thing(thing?));
            Some(match style {
                Some(StoreStyle::Dice) => name,
                _ if count == 1 && with_the != name => with_the,
                _ if with_the != name || name.parse::<i64>().is_ok() && count > 1 => format!("{name} ×{count}"),
                Some(_) => counted(count, &name),
                // As in `1 wood`. A name with a capital needs no number.
                None if count == 1 && name.starts_with(char::is_lowercase) && !is_plural(&name) => format!("1 {name}"),
                None => amount(count, &name),
            })
        };
        let names: Option<Vec<String>> = sorts.iter().map(named).collect();
        let seen: Option<Vec<Word>> = self.things.iter().copied().collect();
        let noun = if style == Some(StoreStyle::Cards) {
            card_noun(wording, &seen.unwrap_or_default())
        } else {
            "thing".to_owned()
        };
        (names.filter(|names| names.len() <= MOST_NAMED || style != Some(StoreStyle::Cards)))
            .map_or_else(|| counted(self.things.len() as u64, &noun), |names| listed(&names))
    }
}

/// `tile` or `domino`, where some cards are of one table and it is called so. With none, they may be any of the game's.
pub(super) fn card_noun(wording: &Wording, some: &[Word]) -> String {
    let mut cards = wording.info.equipment.cards.iter().filter(|card| some.is_empty() || some.contains(&card.word));
    let table = cards.next().map(|card| card.table.as_str()).filter(|table| cards.all(|card| card.table == *table));
    let name = table.unwrap_or("cards").replace('_', " ");
    let ending = if ["oes", "xes", "ches", "shes"].iter().any(|ending| name.ends_with(ending)) { "es" } else { "s" };
    name.strip_suffix(ending).unwrap_or("card").to_owned()
}
