//! Ranks every card: how often it is taken, and what it is worth to whoever takes it.

use super::figure::{Figure, FigureTable, Significance, rounded};
use crate::experiment::Experiment;
use crate::rankings::{CardTally, Holding};
use crate::tally::Tally;

const BY_LOT: &str = "The score of a player who was made to take it by lot, against all else that they could have done.\n\
    `with` is the score of whoever took more of it than a rival, and `taken` how often a bot chose it when it could.";
const AS_DEALT: &str = "The score of a player who came by more of it than a rival did.";

pub fn card_table(experiment: &Experiment, tally: &Tally) -> FigureTable {
    let (rankings, even, untouched) = (&tally.rankings, experiment.scoring.even(), CardTally::default());
    let names = experiment.takes.cards(experiment.with());
    let is_ever_taken = rankings.cards.values().any(|card| card.taken > 0);
    let figure = |name: &&str| {
        let card = rankings.cards.get(*name).unwrap_or(&untouched);
        let takers = rankings.holdings.get(&Holding::Card(name.to_string()));
        let worth = match takers {
            _ if card.worth.rounds > 0 => Some((card.worth.change().map(|worth| (even + worth).clamp(0.0, 1.0)), even)),
            Some(takers) => Some((takers.score.share(), rankings.expected_score(takers))),
            None => None,
        };
        let unranked = Figure { name: name.to_string(), value: even, ..Figure::default() };
        Figure {
            games: Some(card.games),
            effect: Some(worth.map_or(0.0, |(score, expected)| rounded(score.value - expected))),
            with: takers.filter(|_| card.worth.rounds > 0).map(|takers| rounded(takers.score.average())),
            taken: taken_share(card),
            per_game: Some(rounded(card.taken as f64 / tally.sides[0].games.max(1) as f64)),
            verdict: worth.map(|(score, expected)| Significance::on(score, expected, names.len(), 1.0)),
            ..worth.map_or(unranked, |(score, _)| Figure::new(*name, score))
        }
    };
    let figures = names.iter().filter(|_| is_ever_taken).map(figure).collect();
    let note = if experiment.takes.is_empty() { AS_DEALT } else { BY_LOT };
    FigureTable::new("cards", "Cards, worth most first", "score", figures)
        .with_note(note)
        .with_line_at(even)
        .highest_first()
}

/// How often it was chosen, of the times that it could have been.
pub fn taken_share(card: &CardTally) -> Option<f64> {
    (card.offered > 0).then(|| rounded(card.chosen as f64 / card.offered as f64))
}
