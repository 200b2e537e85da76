//! Shows by simulation that each of the lab's intervals holds the true figure 19 times in 20.

use houserules::Random;
use houserules::internal::statistics::{Estimate, Reading, Sums};

const RUNS: u64 = 2000;

/// The readings of a round, given luck and its lesson's quirk, which is from -1 to 1.
type Design = fn(&mut Random, f64) -> Vec<Reading>;

fn chance(random: &mut Random, odds: f64) -> bool {
    f64::from(random.below(1_000_000)) < odds * 1e6
}

fn coin(random: &mut Random, odds: f64) -> Reading {
    Reading::of(chance(random, odds))
}

fn run(design: Design, rounds: u32, lessons: u32, random: &mut Random) -> Sums {
    let quirks: Vec<_> =
        (0..lessons).map(|_| f64::from(random.below(1001) + random.below(1001)) / 1000.0 - 1.0).collect();
    let mut sums = Sums::default();
    (0..rounds).for_each(|round| sums.add(round % lessons, design(random, quirks[(round % lessons) as usize])));
    sums
}

/// An interval that holds 19 times in 20 does so in more than 93.3% of these runs, 999 times in 1000.
#[track_caller]
fn assert_holds(name: &str, truth: f64, estimate: impl Fn(&mut Random) -> Estimate) {
    let holds = |seed: &u64| {
        let Estimate { low, high, .. } = estimate(&mut Random::new(*seed));
        (low..=high).contains(&truth)
    };
    let share = (0..RUNS).filter(holds).count() as f64 / RUNS as f64;
    println!("{name}: {:.1}%", 100.0 * share);
    assert!((0.933..0.998).contains(&share), "{name}: {share}");
}

#[test]
fn a_share_holds_however_its_games_hang_together() {
    let designs: [(&str, f64, u32, u32, Design); 8] = [
        ("single games", 0.5, 100, 1, |random, _| vec![coin(random, 0.5)]),
        ("a rare result", 0.03, 100, 1, |random, _| vec![coin(random, 0.03)]),
        ("twin games", 0.5, 100, 1, |random, _| vec![coin(random, 0.5); 2]),
        ("rounds of any size", 0.3, 60, 1, |random, _| vec![coin(random, 0.3); 1 + random.below(4) as usize]),
        ("a pick that seldom matters", 0.53, 100, 1, |random, _| match chance(random, 0.06) {
            true => vec![Reading::of(1); 2],
            false => vec![Reading::of(1), Reading::of(0)],
        }),
        ("stakes of 1 and 20", 0.5, 150, 1, |random, _| {
            let weight = if chance(random, 0.1) { 20 } else { 1 };
            vec![Reading { total: weight * coin(random, 0.5).total, weight }]
        }),
        ("lessons that are alike", 0.5, 120, 6, |random, _| vec![coin(random, 0.5)]),
        ("lessons with quirks", 0.5, 240, 6, |random, quirk| vec![coin(random, 0.5 + 0.35 * quirk)]),
    ];
    for (name, truth, rounds, lessons, design) in designs {
        assert_holds(name, truth, |random| run(design, rounds, lessons, random).share());
    }
}

#[test]
fn a_change_a_mean_and_a_difference_hold() {
    let changes: [(&str, f64, u32, Design); 4] = [
        ("a change", 0.2, 1, |random, _| vec![coin(random, 0.6).above(coin(random, 0.4))]),
        ("a rare change", 0.06, 1, |random, _| vec![coin(random, 0.06)]),
        ("a change with quirks", 0.0, 6, |random, quirk| {
            vec![coin(random, 0.5 + 0.4 * quirk).above(coin(random, 0.5))]
        }),
        ("a card's worth, by lot among four", 0.075, 1, |random, _| {
            let (is_drawn, wealth) = (chance(random, 0.25), if chance(random, 0.5) { 0.7 } else { 0.3 });
            let lead = 2 * coin(random, wealth + if is_drawn { 0.1 } else { 0.0 }).total - 1;
            vec![Reading { total: if is_drawn { 3 * lead } else { -lead }, weight: 2 }]
        }),
    ];
    for (name, truth, lessons, design) in changes {
        assert_holds(name, truth, |random| run(design, 120, lessons, random).change());
    }
    let length: Design = |random, _| vec![Reading::of(random.below(10) * random.below(10)); 2];
    assert_holds("a mean length", 20.25, |random| run(length, 80, 1, random).mean());
    assert_holds("a difference", 0.2, |random| {
        let more = run(|random, _| vec![coin(random, 0.7)], 60, 1, random).share();
        more.minus(run(|random, _| vec![coin(random, 0.5); 2], 40, 1, random).share())
    });
}

#[test]
fn a_share_holds_where_the_run_stops_once_it_is_narrow_enough() {
    assert_holds("stopping by width", 0.85, |random| {
        let mut sums = Sums::default();
        while sums.rounds < 60 || sums.share().reach() > 0.06 {
            (0..30).for_each(|round| sums.add(round % 6, [coin(random, 0.85)]));
        }
        sums.share()
    });
}

#[test]
fn the_intervals_match_the_tables_and_many_looks_need_more_evidence() {
    let of_count = |hits: u32, games: u32| {
        let mut sums = Sums::default();
        (0..games).for_each(|game| sums.add(0, [Reading::of(game < hits)]));
        sums.share()
    };
    for (found, listed) in
        [(of_count(50, 100).low, 0.4038), (of_count(50, 100).high, 0.5962), (of_count(0, 10).high, 0.2775)]
    {
        assert!((found - listed).abs() < 1e-4, "{found} is not {listed}");
    }
    assert!(of_count(62, 100).stands_out(0.5, 1) && !of_count(62, 100).stands_out(0.5, 20));
}
