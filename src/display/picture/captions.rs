//! The lines under a picture that stands alone.

use super::whole::has_seats;
use crate::facts;
use game::View;
use model::Info;
use model::Player;

/// What the page shows beside the board: stores, variables, scores, and how the players stand.
pub fn captions(info: &Info, view: &View) -> Vec<String> {
    if has_seats(info, view) {
        return Vec::new();
    }
    let holdings = facts::stores(info, view).into_iter().chain(facts::variables(info, view));
    let by_player = |values: Vec<String>| -> Vec<String> {
        info.players.iter().zip(values).map(|(player, value)| format!("{player} {value}")).collect()
    };
    let standings = [
        ("teams", facts::teams(info)),
        (
            "score",
            by_player(
                (0..view.scores.len() as u16)
                    .filter_map(|player| view.score_texts(Player(player)).into_iter().next())
                    .collect(),
            ),
        ),
        ("out", view.eliminated.iter().map(|&player| info.player(player).to_owned()).collect()),
        ("payoff", by_player(facts::payoffs(info, view))),
    ];
    let standings = standings.into_iter().filter(|(_, items)| !items.is_empty());
    let standings = standings.map(|(title, items)| format!("{title}: {}", items.join(", ")));
    holdings.map(|fact| fact.whole(info)).chain(standings).collect()
}
