//! From the evidence to a verdict.

use super::evidence::{Evidence, Scores};
use crate::LabError;
use crate::experiment::{Experiment, rules_error};
use crate::fixture::Fixture;
use crate::report::Standing;
use crate::run::Run;
use crate::statistics::Estimate;
use serde::Serialize;

/// A rule has no effect only if it had no part in this many of the bots' games, nor in this many random decisions.
const IDLE_GAMES: u64 = 100;
const IDLE_DECISIONS: u64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Strong,
    Weak,
    Fair,
    FavoursSeat,
    NoEffect,
    Unclear,
}

/// A verdict, with the grounds for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Strong,
    Weak,
    Even,
    /// The seats are not even, but the rule leaves them as they were, or brings them nearer.
    NoWorse,
    Favours(usize),
    /// It favours all the seats but this one.
    WorksAgainst(usize),
    Idle,
    TooFewGames,
    BotsDisagree,
}

impl Conclusion {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Strong => Verdict::Strong,
            Self::Weak => Verdict::Weak,
            Self::Even | Self::NoWorse => Verdict::Fair,
            Self::Favours(_) | Self::WorksAgainst(_) => Verdict::FavoursSeat,
            Self::Idle => Verdict::NoEffect,
            Self::TooFewGames | Self::BotsDisagree => Verdict::Unclear,
        }
    }

    pub fn seat(self) -> Option<usize> {
        if let Self::Favours(seat) | Self::WorksAgainst(seat) = self { Some(seat) } else { None }
    }

    fn of_worth(standing: Standing, when_near: Self) -> Self {
        match standing {
            Standing::Above => Self::Strong,
            Standing::Below => Self::Weak,
            Standing::Near => when_near,
            Standing::Unclear => Self::TooFewGames,
        }
    }
}

pub fn conclusion(experiment: &Experiment, evidence: &Evidence, run: Run) -> Result<Conclusion, LabError> {
    if seems_idle(experiment, evidence) {
        if evidence.touched.games < IDLE_GAMES {
            return Ok(Conclusion::TooFewGames);
        } else if !acts_by_chance(experiment, evidence, run)? {
            return Ok(Conclusion::Idle);
        }
    }
    let [strong, weak] = [&evidence.strong, &evidence.weak].map(|scores| worth(experiment, evidence, scores));
    if strong.is_apart() && weak.is_apart() && strong != weak {
        return Ok(Conclusion::BotsDisagree);
    }
    Ok(match experiment.plan().pick() {
        None if experiment.scoring.is_solitary() && experiment.contrast.is_some() => {
            Conclusion::of_worth(strong, Conclusion::NoWorse)
        }
        None => on_seats(experiment, evidence),
        Some(pick) => {
            let tilt = pick.binds_all.then(|| on_seats(experiment, evidence)).filter(|found| found.seat().is_some());
            // A card that is too good favours whoever can buy it first, but the card is what is wrong.
            tilt.filter(|_| !pick.is_in_play || !strong.is_apart())
                .unwrap_or(Conclusion::of_worth(strong, Conclusion::Even))
        }
    })
}

/// What the rule does for its holder, or for the first seat, between bots of one strength.
pub fn worth(experiment: &Experiment, evidence: &Evidence, scores: &Scores) -> Standing {
    let margin = experiment.scoring.margin();
    match experiment.plan().pick().is_none() && experiment.contrast.is_some() {
        true => Standing::of(scores.gain.change(), 0.0, margin, 1),
        false => Standing::of(scores.score.share(), evidence.even(experiment), margin, 1),
    }
}

/// How a pick does when the rivals take another in its place.
pub fn in_line(experiment: &Experiment, evidence: &Evidence) -> Option<(Standing, Estimate)> {
    let score = experiment.plan().pick().map(|_| evidence.against_others.share())?;
    Some((Standing::of(score, evidence.even(experiment), experiment.scoring.margin(), 1), score))
}

/// Whether a pick does otherwise than one that does nothing, if that is known.
pub fn matters(experiment: &Experiment, evidence: &Evidence) -> Option<bool> {
    let standing = experiment
        .plan()
        .pick()
        .filter(|pick| pick.has_blank)
        .map(|_| worth(experiment, evidence, &evidence.strong))?;
    (standing != Standing::Unclear).then_some(standing.is_apart())
}

/// Whether the replays alone would say that the rule has no part in any game.
fn seems_idle(experiment: &Experiment, evidence: &Evidence) -> bool {
    can_be_replayed(experiment) && evidence.touched.whole.total == 0
}

/// Whether a replay without the rule shows all that the rule does.
pub fn can_be_replayed(experiment: &Experiment) -> bool {
    experiment.contrast.as_ref().is_some_and(|contrast| !contrast.changes_sight)
        && experiment.plan().pick().is_none_or(|pick| !pick.binds_all)
}

/// Random games go where bots do not, and there is time for many more of them.
fn acts_by_chance(experiment: &Experiment, evidence: &Evidence, run: Run) -> Result<bool, LabError> {
    if let Some(&known) = evidence.acts_by_chance.get() {
        return Ok(known);
    }
    let (plan, mut acts) = (experiment.plan(), false);
    for (games, seat) in
        experiment.comparison().iter().flat_map(|games| (0..plan.holders()).map(move |seat| (games, seat)))
    {
        let dealer = experiment.dealer(Fixture { holder: plan.pick().map(|_| seat), ..Fixture::default() });
        let search = || games.in_any_game(&dealer, IDLE_DECISIONS / plan.holders() as u64, run.deadline);
        acts = acts || search().map_err(|fault| rules_error(experiment.with(), fault, None))?;
    }
    Ok(*evidence.acts_by_chance.get_or_init(|| acts))
}

fn on_seats(experiment: &Experiment, evidence: &Evidence) -> Conclusion {
    let (scoring, even, has_rule) = (&experiment.scoring, evidence.even(experiment), experiment.contrast.is_some());
    let looks = if scoring.sides.len() > 2 { scoring.sides.len() } else { 1 };
    let (mut tilted, mut are_even, mut are_no_worse) = (Vec::new(), true, true);
    for &(_, seat) in &scoring.sides {
        let [compared, ..] = &evidence.seats[seat];
        let (score, change) = (compared.with.share(), compared.change.change());
        let standing = Standing::of(score, even, scoring.margin(), looks);
        let is_unmoved = has_rule && Standing::of(change, 0.0, scoring.margin(), looks) == Standing::Near;
        let is_moved = has_rule && !is_unmoved && change.stands_out(0.0, looks);
        let is_moved_outward = (change.value > 0.0) == (score.value > even);
        if standing.is_apart() && (!has_rule || (is_moved && is_moved_outward)) {
            tilted.push((seat, score.value - even));
        }
        are_even &= standing == Standing::Near;
        are_no_worse &= standing == Standing::Near || is_unmoved || (is_moved && !is_moved_outward);
    }
    // Between two sides, one's loss is the other's gain, and is told as that.
    let weight = |gap: f64| if gap < 0.0 && scoring.sides.len() == 2 { 0.0 } else { gap.abs() };
    match tilted.into_iter().max_by(|one, other| weight(one.1).total_cmp(&weight(other.1))) {
        Some((seat, gap)) if gap > 0.0 => Conclusion::Favours(seat),
        Some((seat, _)) => Conclusion::WorksAgainst(seat),
        None if are_even => Conclusion::Even,
        None if are_no_worse => Conclusion::NoWorse,
        None => Conclusion::TooFewGames,
    }
}
