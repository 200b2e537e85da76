//! Hunts for the games that break promises, and shortens them.
//!
//! Each rule that makes promises has a search of its own, which leans towards that rule and the rules that might upset
//! it. It goes on from the lines in which a promise has come nearest to being broken. Every search watches every promise.

use super::archive::Archive;
use super::broken::{BrokenPromise, HuntReport};
use super::explorer::{Attempt, Explorer};
use super::line::{Headway, PlayedLine};
use super::party::{RuleProfile, parties};
use super::{Mishap, in_parallel};
use crate::promises::{Breach, Promises};
use game::Game;
use model::platform::{Deadline, Platform};
use model::source::{Diagnostics, Span};
use model::{Decision, Random};
use std::collections::{BTreeMap, BTreeSet};

/// However many rules make promises, their searches share the effort of this many.
const MOST_SHARES: u64 = 8;
/// A house rule's promises are the least tried, so they get this many shares.
const HOUSE_SHARES: u64 = 3;
/// The most broken promises that are told.
const MOST_TOLD: usize = 4;
/// One part in this many of the effort goes to whole games at random.
const BLIND_PART: u64 = 5;

/// Going through this many candidates or events costs about as much as making a decision.
const LOOKS_PER_WORK: u64 = 64;

/// No game is followed further than this, as each line that is kept holds all of its plies.
const MOST_PLIES: usize = 2000;

/// The most stages that are kept for one promise.
const MOST_RUNGS: usize = 64;

/// Where to hunt, and how hard.
pub struct Hunt<'a> {
    pub game: &'a Game,
    /// The named rules whose promises are hunted, if not all. The others are only watched.
    pub among: Option<&'a [usize]>,
    /// Every game starts with these decisions.
    pub opening: &'a [Decision],
    /// The work for one rule's promises: about one for each decision, and more where there is much to choose from.
    pub effort: u64,
    pub seed: u64,
    /// For a whole game at random.
    pub max_turns: u64,
    pub time: Option<std::time::Duration>,
}

/// A game that breaks a promise at its last decision.
struct Witness {
    decisions: Vec<Decision>,
    seed: u64,
}

struct Hunter<'a> {
    explorer: Explorer<'a>,
    promises: &'a Promises<'a>,
    /// For each promise that is hunted, the lines in which it was read, by how near it was to being broken.
    ladders: BTreeMap<Span, Archive<(i64, Headway)>>,
    /// The lines in which the rules have come nearest to meeting.
    archive: Archive<Headway>,
    reached: BTreeSet<Span>,
    /// The shortest line that breaks each promise.
    shortest: BTreeMap<Span, PlayedLine>,
    deadline: Deadline<'a>,
}

/// Unless time runs out, the seed fixes what is found, on any number of cores.
/// The error is that of a rule that fails as it runs.
pub fn hunt(hunt: &Hunt, platform: &dyn Platform) -> Result<HuntReport, Diagnostics> {
    if hunt.game.rulebook().promises.is_empty() {
        return Ok(HuntReport::default());
    }
    let plain = hunt.game.checking_promises().plain()?;
    hunt_on(&plain, hunt, platform)
        .map_err(|mishap| Diagnostics { files: plain.recipe().files.clone(), list: vec![mishap.error(hunt.game)] })
}

fn hunt_on(plain: &Game, hunt: &Hunt, platform: &dyn Platform) -> Result<HuntReport, Mishap> {
    let promises = Promises::of(hunt.game, false);
    let deadline = Deadline::never(platform).within(hunt.time);
    let mut makers = Vec::from_iter(BTreeSet::from_iter(promises.in_force.iter().map(|promise| promise.rule)));
    makers.retain(|rule| plain.info().rules[*rule].is_top_level || hunt.among.is_none_or(|rules| rules.contains(rule)));
    let parties = parties(plain);
    let is_house_rule =
        |rule: usize| !plain.rulebook().files[usize::from(plain.info().rules[rule].span.file)].is_of_game;
    let shares = |rule: usize| if is_house_rule(rule) { HOUSE_SHARES } else { 1 };
    let all_shares = makers.iter().map(|&rule| shares(rule)).sum::<u64>().max(MOST_SHARES);
    let profiles = |maker: usize| {
        let others = parties.iter().map(|party| party.rule).filter(|&rule| rule != maker);
        // The game's own rules have been tried together, so a house rule is the likelier to upset one.
        let is_added = !is_house_rule(maker) && others.clone().any(is_house_rule);
        let suspects: Vec<usize> = others.filter(|&rule| !is_added || is_house_rule(rule)).collect();
        [RuleProfile::of_rules(plain, &suspects), RuleProfile::of_promises(plain, maker)]
    };

    let hauls = in_parallel(platform, makers.len(), |number| {
        let (profiles, maker) = (profiles(makers[number]), makers[number]);
        let mut search = Hunter::new(hunt, plain, &profiles, &promises, number, deadline)?;
        let own = promises.in_force.iter().filter(|promise| promise.rule == maker);
        search.ladders.extend(own.map(|promise| (promise.span, Archive::default())));
        search.explore(hunt.effort.saturating_mul(shares(maker) * MOST_SHARES) / all_shares, hunt.max_turns)?;
        let witness = |(span, line): (&Span, &PlayedLine)| {
            (*span, Witness { decisions: line.decisions().collect(), seed: line.seed().unwrap_or(hunt.seed) })
        };
        Ok((search.shortest.iter().map(witness).collect::<Vec<_>>(), search.reached))
    })?;
    let mut witnesses: Vec<_> = hauls.iter().flat_map(|(found, _)| found).collect();
    witnesses.sort_by_key(|(span, witness)| (*span, witness.decisions.len()));
    witnesses.dedup_by_key(|(span, _)| *span);
    // A house rule's own promises come first.
    witnesses.reverse();
    witnesses.truncate(MOST_TOLD);

    let broken = in_parallel(platform, witnesses.len(), |number| {
        let (span, witness) = witnesses[number];
        let promise = promises.in_force.iter().find(|promise| promise.span == *span);
        let profiles = profiles(promise.map_or(0, |promise| promise.rule));
        let mut search = Hunter::new(hunt, plain, &profiles, &promises, makers.len() + number, deadline)?;
        search.shorten(*span, witness, hunt.effort)?;
        let Some(line) = search.shortest.get(span) else { return Ok(None) };
        let breach = search.breaches(line).into_iter().find(|breach| breach.promise.span == *span);
        let told = breach.map(|breach| BrokenPromise::of(plain, &profiles, line, &breach, hunt.seed)).transpose();
        told.map_err(|fault| Mishap { fault, decisions: witness.decisions.clone(), seed: witness.seed })
    })?;
    let hunted = promises.in_force.iter().filter(|promise| makers.contains(&promise.rule));
    let spans = hunted.clone().map(|promise| promise.span);
    Ok(HuntReport {
        broken: broken.into_iter().flatten().collect(),
        count: hunted.count().max(witnesses.len()),
        unreached: spans.filter(|span| hauls.iter().all(|(_, reached)| !reached.contains(span))).collect(),
    })
}

impl<'a> Hunter<'a> {
    fn new(
        hunt: &Hunt,
        plain: &'a Game,
        profiles: &'a [RuleProfile; 2],
        promises: &'a Promises<'a>,
        number: usize,
        deadline: Deadline<'a>,
    ) -> Result<Self, Mishap> {
        let explorer = Explorer::new(plain, profiles, Random::stream(hunt.seed, number as u64), Some(hunt.seed))?;
        let (mut line, (ladders, archive, reached, shortest)) = (explorer.root.clone(), Default::default());
        let mut search = Self { explorer, promises, ladders, archive, reached, shortest, deadline };
        search.take_stock(&line);
        search.follow(&mut line, hunt.opening)?;
        (search.archive, search.explorer.root) = (Archive::default(), line);
        Ok(search)
    }

    fn follow(&mut self, line: &mut PlayedLine, decisions: &[Decision]) -> Result<(), Mishap> {
        for decision in decisions {
            if self.explorer.follow(line, decision)? {
                self.take_stock(line);
            }
        }
        Ok(())
    }

    fn work(&self) -> u64 {
        self.explorer.spent + self.explorer.watcher.looked_at / LOOKS_PER_WORK
    }

    fn has_left(&self, effort: u64) -> bool {
        self.work() < effort && !self.deadline.has_passed()
    }

    fn explore(&mut self, effort: u64, max_turns: u64) -> Result<(), Mishap> {
        let mut blind_work = 0;
        while self.has_left(effort) && self.ladders.keys().any(|span| !self.shortest.contains_key(span)) {
            let before = self.work();
            if blind_work * BLIND_PART <= before {
                self.play(self.explorer.blind(max_turns.min(u32::MAX.into()) as u32), effort)?;
                blind_work += self.work() - before;
                continue;
            }
            let random = &mut self.explorer.random;
            let ladder = self.ladders.values().nth(random.below(self.ladders.len() as u32) as usize);
            let sort = random.below(8);
            let old = match sort {
                0 => None,
                1 | 2 => self.archive.pick(random),
                3..=5 => ladder.and_then(|ladder| ladder.pick_best(random)).or_else(|| self.archive.pick(random)),
                _ => ladder.and_then(|ladder| ladder.pick(random)).or_else(|| self.archive.pick(random)),
            };
            let mut attempt = match old.filter(|_| sort == 3) {
                Some(best) => self.explorer.onward(best),
                None => self.explorer.vary(old, None),
            };
            // A count that creeps towards its bound may need a long game.
            attempt.most_plies = usize::MAX;
            self.play(attempt, effort)?;
        }
        Ok(())
    }

    /// First it cuts out stretches of the game, ever shorter ones, and then it tries other ways to the same end.
    fn shorten(&mut self, promise: Span, witness: &Witness, effort: u64) -> Result<(), Mishap> {
        let (mut line, first) = (self.explorer.root.clone(), self.explorer.root.0.len());
        self.explorer.watcher.seed = Some(witness.seed);
        self.follow(&mut line, witness.decisions.get(first - 1..).unwrap_or_default())?;
        let effort = self.work().saturating_add(effort);
        let (mut width, mut at) = (line.0.len().next_power_of_two() / 2, first);
        while let Some(best) = self.shortest.get(&promise).filter(|best| best.0.len() > first + 1).cloned()
            && self.has_left(effort)
        {
            let mut attempt = if width > 0 && self.explorer.random.below(2) == 0 {
                let cut = at.min(best.0.len() - 1)..(at + width).min(best.0.len() - 1);
                (width, at) =
                    if cut.end + 1 < best.0.len() { (width, at + width.div_ceil(2)) } else { (width / 2, first) };
                self.explorer.without(&best, cut)
            } else if self.explorer.random.below(4) == 0 {
                let old = self.archive.pick(&mut self.explorer.random);
                self.explorer.vary(old, None)
            } else {
                self.explorer.vary(Some(&best), Some([best.last().turn; 2]))
            };
            attempt.most_plies = best.0.len();
            self.play(attempt, effort)?;
        }
        Ok(())
    }

    fn play(&mut self, mut attempt: Attempt, effort: u64) -> Result<(), Mishap> {
        attempt.most_plies = attempt.most_plies.min(self.explorer.root.0.len() + MOST_PLIES);
        while self.explorer.advance(&mut attempt)? {
            self.take_stock(&attempt.line);
            if !self.has_left(effort) {
                break;
            }
        }
        Ok(())
    }

    fn breaches(&self, line: &PlayedLine) -> Vec<Breach<'a>> {
        let earlier = line.0.iter().rev().skip(1).flat_map(|ply| ply.readings.iter().rev());
        self.promises.breaches(&line.last().readings, earlier)
    }

    fn take_stock(&mut self, line: &PlayedLine) {
        for breach in self.breaches(line) {
            let shortest = self.shortest.entry(breach.promise.span).or_insert_with(|| line.clone());
            // Of two that are as long, the later lets the search drift.
            if line.bulk() <= shortest.bulk() {
                *shortest = line.clone();
            }
        }
        let last = line.last();
        self.reached.extend(last.readings.iter().filter(|it| !it.opens_turn).map(|it| it.promise));
        if !last.ends_turn || last.decision.is_none() {
            return;
        }
        let random = &mut self.explorer.random;
        self.archive.offer(last.progress, line, random);
        for (promise, ladder) in &mut self.ladders {
            let readings = line.0[last.turn_began + 1..].iter().flat_map(|ply| &ply.readings);
            let margins = readings.filter(|it| it.promise == *promise && !it.opens_turn).map(|it| it.margin);
            if let Some(least) = margins.min() {
                ladder.offer((-least, last.progress), line, random);
                ladder.keep_best(MOST_RUNGS);
            }
        }
    }
}
