//! The figures of a plain run: who won, how long it took, and which rules took part.

use super::Summary;
use super::figure::{Figure, FigureTable, Significance, Unit, percent, rounded};
use crate::LabError;
use crate::experiment::Experiment;
use crate::statistics::{Estimate, Sums};
use crate::tally::{SideTally, Tally, Usage};
use game::Game;
use model::ordering::{Arrange, IntoTree};
use model::{ClauseRole, Info};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn summarise(experiment: &Experiment, tally: &Tally, side_number: usize) -> Result<Summary, LabError> {
    let side = &tally.sides[side_number];
    let (games, seats) = (experiment.games_on(side_number)?, &experiment.scoring.seats);
    let (infos, count) = (Vec::from_iter(games.iter().map(Game::info)), |sums: &Sums| sums.whole.total as u64);
    let mut rules = side.rules.clone();
    for name in infos.iter().flat_map(|info| rules_that_can_fire(info)).filter(|_| side.watched.games > 0) {
        rules.entry(name.clone()).or_default();
    }
    let mut endings = usage("endings", "How the games ended", &side.endings, side);
    endings.figures.iter_mut().for_each(|figure| figure.per_game = None);
    let mut sections = vec![
        results(experiment, side),
        length(side),
        endings,
        usage("rules", "How often each rule fired", &rules, side),
        usage("moves", "How often each move was made", &side.moves, side),
    ];
    sections.splice(1..1, (side.payoffs[0].games > 0).then(|| payoffs(experiment, side)));
    Ok(Summary {
        games: side.games,
        wins: seats.iter().cloned().zip(side.measures.iter().map(count)).into_tree(),
        draws: count(&side.measures[seats.len()]),
        lost: Some(count(&side.lost)).filter(|&lost| lost > 0),
        unfinished: count(&side.measures[seats.len() + 1]),
        forfeits: side.forfeits.clone(),
        watched: side.watched.games,
        sections,
        lengths: side.lengths.clone(),
        cells: side.cells.clone(),
        board: infos.iter().all(|info| info.cells == infos[0].cells).then(|| infos[0].clone()),
    })
}

/// The names of the tally's measures that are shares.
pub fn result_names(experiment: &Experiment) -> impl Iterator<Item = String> {
    experiment.scoring.seats.iter().map(|seat| format!("{seat} wins")).chain(["draws".into(), "unfinished".into()])
}

/// The names of the measures that come after those.
pub const AMOUNTS: [&str; 2] = ["turns in a game", "choices at a decision"];

fn results(experiment: &Experiment, side: &SideTally) -> FigureTable {
    let plan = experiment.plan();
    let mut rows: Vec<_> = result_names(experiment).zip(&side.measures).collect();
    rows.extend((side.lost.whole.total > 0).then(|| ("lost by all".into(), &side.lost)));
    let wins = &side.measures[..plan.players.len()];
    if wins.iter().all(|wins| wins.whole != side.wins_by_first_mover.whole) || !plan.vary.is_empty() {
        rows.push(("whoever moves first wins".into(), &side.wins_by_first_mover));
    }
    if plan.swap_seats && plan.players.iter().any(|bot| *bot != plan.players[0]) {
        let names = plan.players.iter().zip(1..).map(|(bot, number)| format!("bot {number} ({bot}) wins"));
        rows.extend(names.zip(&side.wins_by_bot));
    }
    let figures = rows.into_iter().map(|(name, sums)| Figure::of_games(name, sums)).collect();
    FigureTable::new("results", "Results", "share", figures).with_line_at(experiment.scoring.even())
}

fn payoffs(experiment: &Experiment, side: &SideTally) -> FigureTable {
    let figure = |(seat, sums): (&String, &Sums)| Figure { unit: Unit::Payoff, ..Figure::new(seat, sums.mean()) };
    FigureTable::new(
        "payoffs",
        "Mean payoffs",
        "payoff",
        experiment.scoring.seats.iter().zip(&side.payoffs).map(figure).collect(),
    )
}

fn length(side: &SideTally) -> FigureTable {
    let amounts = AMOUNTS.iter().zip(&side.measures[side.measures.len() - AMOUNTS.len()..]);
    let means = amounts.map(|(name, sums)| {
        let mean = sums.mean();
        Figure::new(format!("mean {name}"), Estimate { low: mean.low.max(0.0), ..mean })
    });
    let ranks = [("fewest turns", 1), ("median turns", side.games.div_ceil(2)), ("most turns", side.games)];
    let ranked = ranks.into_iter().filter_map(|(name, rank)| {
        let mut passed = 0;
        let (&turns, _) = side.lengths.iter().find(|&(_, games)| {
            passed += games;
            passed >= rank
        })?;
        Some(Figure { name: name.into(), value: turns.into(), ..Figure::default() })
    });
    let figures = ranked.chain(means).map(|figure| Figure { unit: Unit::Number, ..figure }).collect();
    FigureTable::new("length", "Length and branching", "value", figures)
}

fn usage(key: &'static str, title: &str, counts: &BTreeMap<String, Usage>, side: &SideTally) -> FigureTable {
    let (mut counts, watched) = (Vec::from_iter(counts), side.watched.games);
    counts.arrange_by_key(|(_, usage)| Reverse((usage.games.whole.total, usage.times)));
    let figures = counts.into_iter().map(|(name, usage)| Figure {
        per_game: Some(rounded(usage.times as f64 / watched.max(1) as f64)),
        ..Figure::of_games(name, &usage.games.among(&side.watched))
    });
    let note = if watched < side.games { format!("In the {watched} games that were watched.") } else { String::new() };
    FigureTable::new(key, title, "share", figures.collect()).with_note(note)
}

/// A rule that only declares things never fires, and should not be listed as idle.
fn rules_that_can_fire(info: &Info) -> impl Iterator<Item = &String> {
    let active = info.clauses.iter().filter(|clause| clause.role != ClauseRole::Declaration);
    active.map(|clause| &info.rules[clause.rule]).filter(|rule| !rule.is_top_level).map(|rule| &rule.name)
}

/// Whether the seats are even. With unlike bots in fixed seats, the games cannot say.
pub fn seat_finding(experiment: &Experiment, side: &SideTally) -> Option<String> {
    let (plan, scoring) = (experiment.plan(), &experiment.scoring);
    if scoring.is_solitary() || !(plan.swap_seats || plan.players.iter().all(|bot| *bot == plan.players[0])) {
        return None;
    }
    let (even, looks) = (scoring.even(), if scoring.sides.len() == 2 { 1 } else { scoring.sides.len() });
    let mut sides: Vec<_> = scoring.sides.iter().zip(side.standings.iter().map(Sums::share)).collect();
    sides.arrange_by(|one, other| one.1.value.total_cmp(&other.1.value));
    let verdict = |share: Estimate| Significance::on(share, even, looks, 1.0);
    let [worst, .., best] = sides[..] else { return None };
    let is_handicap =
        looks > 1 && verdict(worst.1) == Significance::Lower && even - worst.1.value > best.1.value - even;
    let ((name, seat), share) = if is_handicap { worst } else { best };
    let figure = match scoring.goes_by_payoff() {
        true => format!("whose mean payoff is {:.2}", side.payoffs[*seat].average()),
        false => format!("who took {} of the wins", percent(share.value)),
    };
    Some(match verdict(share) {
        _ if side.standings[0].rounds == 0 => "Nobody won a game.".into(),
        Significance::Higher => format!("The game favours {name}, {figure}."),
        _ if is_handicap => format!("The game works against {name}, {figure}."),
        _ if sides.iter().all(|side| verdict(side.1) == Significance::Even) => "The seats are about even.".into(),
        _ => "There are too few games to tell whether any seat has an edge.".into(),
    })
}
