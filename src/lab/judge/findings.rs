//! The evidence in sentences.

use super::evidence::{Evidence, HolderIn};
use super::verdict::{self, Conclusion};
use crate::experiment::Experiment;
use crate::report::{Figure, FigureTable, Significance, Standing, Unit, percent, with_interval};
use crate::statistics::{Estimate, Sums};

/// A game that is unfinished or drawn this much more often is stalled.
const STALLING_SHARE: f64 = 0.05;

pub fn findings(
    experiment: &Experiment,
    evidence: &Evidence,
    conclusion: Conclusion,
    sections: &[FigureTable],
    forced: Option<String>,
) -> Vec<String> {
    if evidence.strong.score.games == 0 {
        return Vec::new();
    }
    let figures =
        |key: &str| sections.iter().find(|section| section.key == key).map_or(&[][..], |section| &section.figures);
    let rule = experiment.plan().versus.as_ref().map(|versus| &versus.name);
    let first = [parts(experiment), rule.and_then(|rule| standing(rule, figures("standing"))), influence(evidence)];
    let last = [
        holders_seat(experiment, evidence),
        partners(figures("partners")),
        changes(figures("changes")).filter(|_| rule.is_some() && conclusion != Conclusion::Idle),
        weaker_bots(experiment, evidence).filter(|_| conclusion != Conclusion::BotsDisagree),
        skill(experiment, evidence),
        stalling(evidence),
        forced,
    ];
    let reasons = evidence.reasons.findings(experiment, conclusion, figures("clauses"));
    first.into_iter().flatten().chain(reasons).chain(last.into_iter().flatten()).collect()
}

/// What is being judged, where that is more than one rule or one pick.
fn parts(experiment: &Experiment) -> Option<String> {
    let contrast = experiment.contrast.as_ref()?;
    let loose = contrast.has_loose_clauses.then(|| "the clauses outside any rule".to_string());
    let parts: Vec<_> = contrast.rules.iter().map(|rule| format!("the rule {rule}")).chain(loose).collect();
    let whole = (parts.len() > 1).then(|| format!("It is judged as a whole: {}.", parts.join(", ")));
    let pick = experiment.plan().pick().filter(|pick| pick.binds_all && !pick.is_in_play);
    let binding = pick
        .map(|pick| format!("It adds the pick {}, and also changes games in which nobody takes that.", pick.title()));
    whole.into_iter().chain(binding).reduce(|one, other| format!("{one} {other}"))
}

fn influence(evidence: &Evidence) -> Option<String> {
    let [touched, steered] = [&evidence.touched, &evidence.steered].map(|sums| percent(sums.average()));
    if evidence.touched.whole.total > 0 {
        return Some(format!("It came into play in {touched} of the games, and changed the course of {steered}."));
    }
    let is_rare = evidence.acts_by_chance.get() == Some(&true);
    is_rare.then(|| "It had no part in any of the bots' games that were watched, but it had in a random one.".into())
}

/// Whether the holder scores more in one seat than in the others, and whether that is the pick's doing.
fn holders_seat(experiment: &Experiment, evidence: &Evidence) -> Option<String> {
    let scoring = &experiment.scoring;
    let looks = if scoring.seats.len() > 2 { scoring.seats.len() } else { 1 };
    let seats = || scoring.seats.iter().zip(&evidence.holders);
    let standing = |sums: &Sums| Standing::of(sums.change(), 0.0, scoring.margin(), looks);
    let differs = |of: fn(&HolderIn) -> &Sums| seats().any(|(_, holder)| standing(of(holder)).is_apart());
    let list = |of: fn(&HolderIn) -> &Sums| {
        Vec::from_iter(seats().map(|(seat, holder)| format!("{} as {seat}", percent(of(holder).average())))).join(", ")
    };
    let (scores, unheld) = (list(|holder| &holder.score), list(|holder| &holder.unheld));
    if differs(|holder| &holder.extra_gain) {
        Some(format!(
            "The holder's seat matters: it scores {scores}. With nobody holding it, a player scores {unheld}."
        ))
    } else {
        differs(|holder| &holder.lead).then(|| {
            format!("The holder scores {scores}. That may be the seats' own doing: with nobody holding it, a player scores {unheld}.")
        })
    }
}

fn is_clearly_above(one: &Figure, other: &Figure) -> bool {
    one.interval.zip(other.interval).is_some_and(|(one, other)| one[0] > other[1])
}

fn standing(rule: &str, ranking: &[Figure]) -> Option<String> {
    let place = ranking.iter().position(|figure| figure.name == rule)?;
    let above = ranking.iter().filter(|other| is_clearly_above(&ranking[place], other)).count();
    let below = ranking.iter().filter(|other| is_clearly_above(other, &ranking[place])).count();
    let clearly = match (above, below) {
        (0, 0) => "but is not clearly apart from any".into(),
        (above, 0) => format!("clearly above {above} of them"),
        (0, below) => format!("clearly below {below} of them"),
        (above, below) => format!("clearly above {above} of them and below {below}"),
    };
    Some(format!("It is number {} of the {} picks, {clearly}.", place + 1, ranking.len()))
}

fn partners(ranking: &[Figure]) -> Option<String> {
    let [best, .., worst] = ranking else { return None };
    let doubt = if is_clearly_above(best, worst) { "" } else { ", though that may be noise" };
    let [best, worst] = [best, worst].map(|figure| format!("{} ({})", figure.name, percent(figure.value)));
    Some(format!("It does best with {best} and worst with {worst}{doubt}."))
}

fn changes(figures: &[Figure]) -> Option<String> {
    let describe = |figure: &Figure| {
        let amount = |value: f64| match figure.unit {
            Unit::Share => percent(value),
            Unit::Number => format!("{value:.1}"),
            Unit::Payoff => format!("{value:.2}"),
        };
        let is_clear = matches!(figure.verdict?, Significance::Higher | Significance::Lower);
        is_clear.then_some(format!("{} from {} to {}", figure.name, amount(figure.without?), amount(figure.with?)))
    };
    let clear: Vec<_> = figures.iter().filter_map(describe).collect();
    Some(match clear.is_empty() {
        true => "It changed nothing else about the play by more than noise.".into(),
        false => format!("It clearly changed: {}.", clear.join("; ")),
    })
}

/// Where a rule counts for much with bots of one strength, and for little with the other.
fn weaker_bots(experiment: &Experiment, evidence: &Evidence) -> Option<String> {
    let [strong, weak] = [&evidence.strong, &evidence.weak].map(|scores| verdict::worth(experiment, evidence, scores));
    let score = evidence.weak.score.share();
    let gap = Standing::of(evidence.score().minus(score), 0.0, experiment.scoring.margin(), 1);
    let who = if experiment.plan().pick().is_some() { "its holder" } else { &experiment.scoring.seats[0] };
    (strong != weak && gap.is_apart() && evidence.weak.score.rounds > 0)
        .then(|| format!("It depends on the players: between weaker bots, {who} scores {}.", with_interval(score)))
}

fn skill(experiment: &Experiment, evidence: &Evidence) -> Option<String> {
    let (score, even) = (evidence.skill.with.share(), evidence.even(experiment));
    let verb = match evidence.skill.with.rounds {
        _ if !evidence.can_show_skill(experiment) => return None,
        0 => return None,
        _ if score.low > even => "The better player wins",
        _ if score.high < even + 0.1 => "Skill counts for little",
        _ => "It is not yet clear that the better player wins",
    };
    Some(format!("{verb}: the stronger bot scores {} against the weaker.", with_interval(score)))
}

fn stalling(evidence: &Evidence) -> Option<String> {
    let (unfinished, draws) = (&evidence.unfinished, &evidence.draws);
    let has_grown = |change: Estimate| change.low > 0.0 && change.value >= STALLING_SHARE;
    Some(if has_grown(unfinished.change.change()) {
        format!("It stalls games: {} never ended.", percent(unfinished.with.average()))
    } else if unfinished.with.average() >= STALLING_SHARE {
        format!("{} of the games never ended.", percent(unfinished.with.average()))
    } else if has_grown(draws.change.change()) {
        format!("Games do end, but {} of them in a draw.", percent(draws.with.average()))
    } else {
        "Games do not stall.".into()
    })
}
