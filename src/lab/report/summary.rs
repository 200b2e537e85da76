//! The figures of a plain run: who won, how long it took, and which rules took part.

use super::Summary;
use super::figure::{Figure, FigureTable, Significance, Unit, rounded};
use crate::experiment::Experiment;
use crate::statistics::{Estimate, Sums};
use crate::tally::{BRANCHING_UNIT, SideTally, Tally, Usage};
use model::ordering::{Arrange, IntoTree};
use model::{ClauseRole, Info, Side};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn summarise(experiment: &Experiment, tally: &Tally, side_number: usize) -> Summary {
    let side = &tally.sides[side_number];
    let infos: Vec<_> = experiment.infos(side_number).collect();
    let mut rules = side.rules.clone();
    for name in infos.iter().flat_map(|info| rules_that_can_fire(info)).filter(|_| side.watched > 0) {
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
    sections.splice(1..1, (!side.payoffs.is_empty()).then(|| payoffs(experiment, side)));
    Summary {
        games: side.games,
        wins: experiment.seats().iter().cloned().zip(side.wins.iter().copied()).into_tree(),
        draws: side.draws,
        lost: Some(side.lost).filter(|&lost| lost > 0),
        unfinished: side.unfinished,
        forfeits: side.forfeits.clone(),
        watched: side.watched,
        sections,
        lengths: side.lengths.clone(),
        cells: side.cells.iter().map(|(cell, usage)| (cell.clone(), usage.times)).into_tree(),
        board: infos.iter().all(|info| info.cells == infos[0].cells).then(|| infos[0].clone()),
    }
}

/// The names of the tally's measures that are shares.
pub fn result_names(experiment: &Experiment) -> impl Iterator<Item = String> {
    experiment.seats().iter().map(|seat| format!("{seat} wins")).chain(["draws".into(), "unfinished".into()])
}

/// The names and units of the measures that come after those.
pub const AMOUNTS: [(&str, f64); 2] = [("turns in a game", 1.0), ("choices at a decision", BRANCHING_UNIT as f64)];

fn results(experiment: &Experiment, side: &SideTally) -> FigureTable {
    let plan = experiment.plan();
    let counts = side.wins.iter().copied().chain([side.draws, side.unfinished]);
    let mut rows: Vec<_> = result_names(experiment).zip(counts).collect();
    rows.extend((side.lost > 0).then(|| ("lost by all".into(), side.lost)));
    if !side.wins.contains(&side.wins_by_first_mover) || !plan.vary.is_empty() {
        rows.push(("whoever moves first wins".into(), side.wins_by_first_mover));
    }
    if plan.swap_seats && plan.players.iter().any(|bot| *bot != plan.players[0]) {
        let names = plan.players.iter().zip(1..).map(|(bot, number)| format!("bot {number} ({bot}) wins"));
        rows.extend(names.zip(side.wins_by_bot.iter().copied()));
    }
    let figures = rows.into_iter().map(|(name, hits)| Figure::of_games(name, hits, side.games)).collect();
    let reference = Some(1.0 / experiment.info().sides.len().max(2) as f64);
    FigureTable { reference, ..FigureTable::new("results", "Results", "share", figures) }
}

fn payoffs(experiment: &Experiment, side: &SideTally) -> FigureTable {
    let figure = |(seat, sums): (&String, &Sums)| Figure { unit: Unit::Payoff, ..Figure::new(seat, sums.mean(1.0)) };
    FigureTable::new(
        "payoffs",
        "Mean payoffs",
        "payoff",
        experiment.seats().iter().zip(&side.payoffs).map(figure).collect(),
    )
}

fn length(side: &SideTally) -> FigureTable {
    let amounts = AMOUNTS.iter().zip(&side.measures[side.measures.len() - AMOUNTS.len()..]);
    let means = amounts.map(|(&(name, unit), sums)| {
        let mean = sums.mean(unit);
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
    let mut counts: Vec<_> = counts.iter().collect();
    counts.arrange_by_key(|(_, usage)| Reverse((usage.games, usage.times)));
    let figures = counts.into_iter().map(|(name, usage)| Figure {
        per_game: Some(rounded(usage.times as f64 / side.watched.max(1) as f64)),
        ..Figure::of_games(name, usage.games, side.watched)
    });
    let is_sample = side.watched < side.games;
    let note = if is_sample { format!("In the {} games that were watched.", side.watched) } else { String::new() };
    FigureTable { note, ..FigureTable::new(key, title, "share", figures.collect()) }
}

/// A rule that only declares things never fires, and should not be listed as idle.
fn rules_that_can_fire(info: &Info) -> impl Iterator<Item = &String> {
    let active = info.clauses.iter().filter(|clause| clause.role != ClauseRole::Declaration);
    active.map(|clause| &info.rules[clause.rule]).filter(|rule| !rule.is_top_level).map(|rule| &rule.name)
}

/// Whether the seats are even. With unlike bots in fixed seats, the games cannot say.
pub fn seat_finding(experiment: &Experiment, side: &SideTally) -> Option<String> {
    let plan = experiment.plan();
    let teams = &experiment.info().sides;
    let seats = teams.len();
    if seats < 2 || !(plan.swap_seats || plan.players.iter().all(|bot| *bot == plan.players[0])) {
        return None;
    }
    let wins_of = |team: &Side| team.players.first().map_or(0, |player| side.wins[player.index()]);
    let (won, best) = (teams.iter().map(wins_of).sum(), teams.iter().max_by_key(|team| wins_of(team))?);
    let wins = wins_of(best);
    let share = Estimate::of_count(wins, won);
    Some(match Significance::on(share, 1.0 / seats as f64, if seats == 2 { 1 } else { seats }, 1.0) {
        _ if won == 0 => "Nobody won a game.".into(),
        Significance::Higher => {
            format!("The game favours {}, who took {:.0}% of the wins.", best.name, 100.0 * share.value)
        }
        Significance::Even => "The seats are about even.".into(),
        _ => "There are too few games to tell whether any seat has an edge.".into(),
    })
}
