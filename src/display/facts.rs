//! What a view holds besides its board and its piles, as short texts.

use super::english::{capitalised, possessive};
use super::naming::spoken;
use super::piles::{bare_name, owner_of, style_of};
use game::View;
use model::faces::usual_suit;
use model::{Info, Player};

/// A variable with one of these values has nothing to report.
const BLANKS: [&str; 4] = ["0", "false", "none", "nobody"];

pub struct Caption {
    pub owner: Option<Player>,
    pub text: String,
}

/// What players call a name, or a store or variable without its owner.
pub fn label(info: &Info, name: &str) -> String {
    spoken(info, bare_name(name))
}

pub fn player_name(info: &Info, player: Player) -> String {
    capitalised(&spoken(info, info.player(player)))
}

/// The stores of plain tokens that hold anything.
pub fn stores(info: &Info, view: &View) -> Vec<Caption> {
    let open = view.stores.iter().filter_map(|(name, tokens)| {
        let held = tokens.iter().filter(|(_, count)| *count > 0).map(|&(token, count)| match info.word(token) {
            number if number.parse::<i64>().is_ok() && count == 1 => number.to_owned(),
            number if number.parse::<i64>().is_ok() => format!("{number} ×{count}"),
            token => format!("{count} {}", label(info, token)),
        });
        Some((name, held.reduce(|all, next| format!("{all}, {next}"))?))
    });
    let closed = view.closed_stores.iter().filter(|(_, size)| *size > 0);
    let all = open.chain(closed.map(|(name, size)| (name, format!("{size} unseen"))));
    let fact = |(name, held): (&String, String)| Caption {
        owner: owner_of(info, name),
        text: format!("{}: {held}", label(info, name)),
    };
    all.filter(|(name, _)| style_of(info, name).is_none()).map(fact).collect()
}

pub fn variables(info: &Info, view: &View) -> Vec<Caption> {
    let fact = |(name, value): &(String, String)| {
        let suit = usual_suit(value).filter(|_| !info.equipment.cards.is_empty());
        let text = match (value.as_str(), suit) {
            ("true", _) => label(info, name),
            (_, Some((symbol, _))) => format!("{}: {symbol}\u{fe0e} {value}", label(info, name)),
            _ => format!("{}: {}", label(info, name), label(info, value)),
        };
        Caption { owner: owner_of(info, name), text }
    };
    view.variables.iter().filter(|(_, value)| has_news(value)).map(fact).collect()
}

pub fn has_news(value: &str) -> bool {
    !BLANKS.contains(&value)
}

/// `north and south`, for each side of several.
pub fn teams(info: &Info) -> Vec<String> {
    let names = |players: &[Player]| players.iter().map(|&player| info.player(player)).collect::<Vec<_>>();
    info.sides.iter().filter(|side| side.players.len() > 1).map(|side| names(&side.players).join(" and ")).collect()
}

/// By player, as in `+2`. There are none before the end, or where they only say who has won.
pub fn payoffs(info: &Info, view: &View) -> Vec<String> {
    let payoffs = view.result.iter().filter(|_| info.payoff_bound.is_some()).flat_map(|result| &result.payoffs);
    payoffs.map(|&payoff| if payoff == 0 { "0".to_owned() } else { format!("{payoff:+}") }).collect()
}

impl Caption {
    /// With its owner in front.
    pub fn whole(&self, info: &Info) -> String {
        self.owner.map_or(self.text.clone(), |owner| format!("{} {}", possessive(info.player(owner)), self.text))
    }
}
