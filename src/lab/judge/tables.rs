//! The evidence as tables.

use super::confidence::Shares;
use super::dealer::SPARE;
use super::evidence::{Compared, Evidence, Measured};
use super::question::JudgedRules;
use crate::report::{Figure, FigureTable, Significance, Unit, rounded};
use crate::statistics::Estimate;
use model::ordering::Arrange;

const AMOUNTS: [&str; 3] = ["turns in a game", "choices at a decision", "changes of lead"];
const SKILL: &str = "score of the better player";

pub fn sections(question: &JudgedRules, evidence: &Evidence) -> Vec<FigureTable> {
    let mut sections = vec![scores(question, evidence)];
    if question.pick.is_some() {
        sections.extend([standing(question, evidence), partners(evidence)]);
    }
    if question.rule.is_some() {
        sections.extend([changes(question, evidence), influence(evidence)]);
    } else {
        sections.push(play(question, evidence));
    }
    sections
}

fn share(name: impl Into<String>, shares: &Shares) -> Option<Figure> {
    (shares.rounds > 0).then(|| Figure::new(name, shares.share()))
}

fn amounts<'a>(question: &JudgedRules, evidence: &'a Evidence) -> impl Iterator<Item = (&'static str, &'a Measured)> {
    let payoff = if question.pick.is_some() { "payoff of the holder" } else { "payoff of the first seat" };
    let payoff = question.with.info().payoff_bound.map(|_| (payoff, &evidence.payoff));
    payoff.into_iter().chain(AMOUNTS.into_iter().zip(&evidence.amounts))
}

fn scores(question: &JudgedRules, evidence: &Evidence) -> FigureTable {
    let players = &question.with.info().players;
    let (title, whose) =
        if question.pick.is_some() { ("The holder's score", "holder") } else { ("The seats' scores", &*players[0]) };
    let by_bots =
        [("stronger", &evidence.strong), ("weaker", &evidence.weak)].into_iter().filter_map(|(bots, scores)| {
            Some(Figure { games: Some(scores.games), ..share(format!("{whose}, {bots} bots"), &scores.score)? })
        });
    let by_seat = players.iter().zip(&evidence.seats).filter_map(|(player, seat)| {
        let name =
            if question.pick.is_some() { format!("holder as {player}") } else { format!("{player}, stronger bots") };
        Some(Figure { games: Some(seat.with.rounds), ..share(name, &seat.with)? })
    });
    let figures = by_bots.chain(by_seat.skip(usize::from(question.pick.is_none()))).collect();
    let rival = match &question.pick {
        Some(pick) if pick.has_blank => " The rival takes a pick that does nothing in its place.",
        Some(_) => " The rival takes another pick in its place.",
        None => "",
    };
    let note = format!("A win scores 100%, and a draw or an unfinished game an even share.{rival}");
    FigureTable { note, reference: Some(evidence.even()), ..FigureTable::new("scores", title, "score", figures) }
}

/// The other picks are dealt at random, so how each fares against the rest can be set beside how the spare blank does.
fn standing(question: &JudgedRules, evidence: &Evidence) -> FigureTable {
    let (even, count) = (evidence.even(), evidence.others.len() as f64);
    let spare = evidence.others.get(SPARE).map(Shares::share);
    let other = |(name, shares): (&String, &Shares)| {
        // A pick that one side has is missing from the other's, which makes its lead over the rest seem a little more.
        let scaled = |lead: f64| (even + lead * (count - 1.0) / count).clamp(0.0, 1.0);
        let score = spare.map_or(shares.share(), |spare| {
            let Estimate { value, low, high } = shares.share().minus(spare);
            Estimate { value: scaled(value), low: scaled(low), high: scaled(high) }
        });
        Figure { games: Some(shares.rounds * question.seats() as u64), ..Figure::new(name, score) }
    };
    let mut figures: Vec<_> = evidence.others.iter().filter(|(name, _)| *name != SPARE).map(other).collect();
    if !figures.is_empty() {
        let own = Figure::new(question.rule.clone().unwrap_or_default(), evidence.strong.score.share());
        figures.push(Figure { games: Some(evidence.strong.games), ..own });
    }
    figures.arrange_by(|one, other| other.value.total_cmp(&one.value));
    let note =
        "What each would score in the rule's place. A rule that decides most games pulls the others towards even."
            .into();
    FigureTable {
        note,
        reference: Some(even),
        ..FigureTable::new("standing", "Among the other picks", "score", figures)
    }
}

fn partners(evidence: &Evidence) -> FigureTable {
    let real = evidence.partners.iter().filter(|(name, _)| *name != SPARE);
    let mut figures: Vec<_> =
        real.map(|(name, shares)| Figure { games: Some(shares.rounds), ..Figure::new(name, shares.share()) }).collect();
    figures.arrange_by(|one, other| other.value.total_cmp(&one.value));
    let (note, reference) =
        ("The holder's score when they also had this.".into(), Some(evidence.strong.score.average()));
    FigureTable { note, reference, ..FigureTable::new("partners", "Its partners, best first", "score", figures) }
}

fn changes(question: &JudgedRules, evidence: &Evidence) -> FigureTable {
    let seats = question.with.info().players.iter().zip(&evidence.seats).filter(|_| question.pick.is_none());
    let mut shares: Vec<(String, &Compared)> =
        seats.map(|(player, seat)| (format!("score of {player}"), seat)).collect();
    shares.extend(
        [("draws", &evidence.draws), ("unfinished games", &evidence.unfinished), (SKILL, &evidence.skill)]
            .map(|(name, compared)| (name.into(), compared)),
    );
    let figure = |name: &str, change: Estimate, without: f64, scale: f64, unit| Figure {
        without: Some(rounded(without)),
        with: Some(rounded(without + change.value)),
        verdict: Some(Significance::on(change, 0.0, 1, scale)),
        unit,
        ..Figure::new(name, change)
    };
    let of_share = |(name, compared): &(String, &Compared)| {
        (compared.change.rounds > 0)
            .then(|| figure(name, compared.change.change(), compared.without.average(), 1.0, Unit::Share))
    };
    let of_amount = |(name, Measured { without, change, .. }): (&str, &Measured)| {
        (change.rounds > 1)
            .then(|| figure(name, change.mean(), without.average(), 2.0 * without.average().max(2.0), Unit::Number))
    };
    let figures = shares.iter().filter_map(of_share).chain(amounts(question, evidence).filter_map(of_amount));
    let note = if question.pick.is_some() { "Against games in which nobody holds it.".into() } else { String::new() };
    FigureTable {
        note,
        reference: Some(0.0),
        ..FigureTable::new("changes", "What it changed", "change", figures.collect())
    }
}

fn influence(evidence: &Evidence) -> FigureTable {
    let rows = [
        share("it changed the choices, or more", &evidence.touched),
        share("it changed the course of the game", &evidence.steered),
    ];
    let note = "Each game was played again, move for move, without the rule.".into();
    FigureTable {
        note,
        ..FigureTable::new("influence", "How often it came into play", "games", rows.into_iter().flatten().collect())
    }
}

fn play(question: &JudgedRules, evidence: &Evidence) -> FigureTable {
    let shares = [("draws", &evidence.draws), ("unfinished games", &evidence.unfinished), (SKILL, &evidence.skill)];
    let shares = shares.into_iter().filter_map(|(name, compared)| share(name, &compared.with));
    let amounts = amounts(question, evidence).filter(|(_, measured)| measured.with.rounds > 1);
    let amounts =
        amounts.map(|(name, measured)| Figure { unit: Unit::Number, ..Figure::new(name, measured.with.mean()) });
    FigureTable::new("play", "How it plays", "value", shares.chain(amounts).collect())
}
