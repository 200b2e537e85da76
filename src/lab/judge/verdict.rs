//! From the evidence to a verdict, and when to stop for it.

use super::evidence::{Evidence, Scores};
use super::question::JudgedRules;
use crate::statistics::Estimate;
use serde::Serialize;

/// A score this near to even is fair.
const MARGIN: f64 = 0.05;
/// To call a score fair, its interval must not reach much further.
const WIDE_MARGIN: f64 = 0.085;
/// A rule that had no part in this many games has no effect.
const IDLE_GAMES: u64 = 150;
/// A run that has time goes on until the interval reaches no further than this.
const PRECISION: f64 = 0.03;
/// Whether to stop is asked after every so many rounds.
const ROUNDS_BETWEEN_LOOKS: u64 = 12;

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
    Favours {
        seat: usize,
    },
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
            Self::Favours { .. } => Verdict::FavoursSeat,
            Self::Idle => Verdict::NoEffect,
            Self::TooFewGames | Self::BotsDisagree => Verdict::Unclear,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Above,
    Below,
    Near,
    Unknown,
}

/// `Above` and `Below` need the interval to be clear of `even`, and the value to be well clear.
fn side_of(estimate: Estimate, even: f64) -> Standing {
    match estimate.value - even {
        gap if gap >= MARGIN && estimate.low > even => Standing::Above,
        gap if gap <= -MARGIN && estimate.high < even => Standing::Below,
        gap if gap.abs() < MARGIN && (estimate.high - even).max(even - estimate.low) <= WIDE_MARGIN => Standing::Near,
        _ => Standing::Unknown,
    }
}

pub fn ruling(question: &JudgedRules, evidence: &Evidence) -> Conclusion {
    let effect = |scores: &Scores| match question.without {
        Some(_) => (scores.change.change(), 0.0),
        None => (scores.score.share(), evidence.even()),
    };
    let ((strong, even), (weak, _)) = (effect(&evidence.strong), effect(&evidence.weak));
    let is_idle = question.rule.is_some() && !evidence.has_had_influence && !question.bears_on_secrets;
    if is_idle && evidence.strong.games >= IDLE_GAMES {
        return Conclusion::Idle;
    }
    let sides = [side_of(strong, even), side_of(weak, even)];
    let are_apart = strong.low > weak.high || weak.low > strong.high;
    match sides {
        _ if is_idle => Conclusion::TooFewGames,
        [one, other] if one != other && are_apart && !sides.contains(&Standing::Unknown) => Conclusion::BotsDisagree,
        _ if question.pick.is_none() => on_seats(question, evidence),
        [Standing::Above, _] => Conclusion::Strong,
        [Standing::Below, _] => Conclusion::Weak,
        [Standing::Near, _] => Conclusion::Even,
        [Standing::Unknown, _] => Conclusion::TooFewGames,
    }
}

fn on_seats(question: &JudgedRules, evidence: &Evidence) -> Conclusion {
    let even = evidence.even();
    let side = |seat: usize| side_of(evidence.seats[seat].with.share(), even);
    let change = |seat: usize| side_of(evidence.seats[seat].change.change(), 0.0);
    let mut seats = 0..question.seats();
    let best = seats.clone().rev().max_by_key(|&seat| (1e6 * evidence.seats[seat].with.average()) as u64).unwrap_or(0);
    if question.with.info().sides.len() == 1 && question.rule.is_some() {
        return match change(0) {
            Standing::Above => Conclusion::Strong,
            Standing::Below => Conclusion::Weak,
            Standing::Near => Conclusion::NoWorse,
            Standing::Unknown => Conclusion::TooFewGames,
        };
    }
    let has_gained = question.rule.is_none() || evidence.seats[best].change.change().low > 0.0;
    if seats.clone().all(|seat| side(seat) == Standing::Near) {
        Conclusion::Even
    } else if side(best) == Standing::Above && has_gained && change(best) != Standing::Near {
        Conclusion::Favours { seat: best }
    } else if question.rule.is_some()
        && (change(best) == Standing::Below || seats.all(|seat| change(seat) == Standing::Near))
    {
        Conclusion::NoWorse
    } else {
        Conclusion::TooFewGames
    }
}

/// Whether more games would neither change the verdict nor add much to the figures.
pub fn is_settled(question: &JudgedRules, evidence: &Evidence) -> bool {
    if !evidence.rounds.is_multiple_of(ROUNDS_BETWEEN_LOOKS) {
        return false;
    }
    let (score, even) = (evidence.strong.score.share(), evidence.even());
    let reach = (score.high - score.low) / 2.0;
    let is_far = score.low > even + 2.0 * MARGIN || score.high < even - 2.0 * MARGIN;
    let is_on_the_line = [even - MARGIN, even + MARGIN].iter().any(|line| (score.value - line).abs() < reach / 2.0);
    match ruling(question, evidence) {
        Conclusion::Idle => evidence.strong.games >= 2 * IDLE_GAMES,
        Conclusion::TooFewGames => false,
        _ => {
            (is_far && reach <= 1.5 * PRECISION) || (reach <= PRECISION && !is_on_the_line) || reach <= PRECISION / 2.0
        }
    }
}
