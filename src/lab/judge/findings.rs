//! The verdict and the evidence in sentences.

use super::evidence::Evidence;
use super::question::JudgedRules;
use super::verdict::Conclusion;
use crate::report::{Figure, FigureTable, Significance, Unit};
use crate::statistics::Estimate;

/// A game that is unfinished or drawn this much more often is stalled.
const STALLING_SHARE: f64 = 0.05;
/// A rule that changes the course of fewer games than this hardly matters.
const SELDOM_SHARE: f64 = 0.05;

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn with_interval(Estimate { value, low, high }: Estimate) -> String {
    format!("{} ({:.0} to {:.0})", percent(value), 100.0 * low, 100.0 * high)
}

pub fn sentence(question: &JudgedRules, evidence: &Evidence, ruling: Conclusion) -> String {
    let info = question.with.info();
    let name = question.rule.as_ref().unwrap_or(&info.name);
    let seat = if let Conclusion::Favours { seat } = ruling { seat } else { 0 };
    let (player, shares) = (&info.players[seat], &evidence.seats[seat]);
    let score = match (&question.pick, &question.without) {
        (Some(_), _) => format!("its holder scores {}", with_interval(evidence.strong.score.share())),
        (None, None) => format!("{player} scores {}", with_interval(shares.with.share())),
        (None, Some(_)) => {
            let (with, without) = (with_interval(shares.with.share()), percent(shares.without.average()));
            format!("{player} scores {with} with it, and {without} without")
        }
    };
    let is_seldom_felt =
        evidence.steered.rounds > 0 && evidence.steered.average() < SELDOM_SHARE && !question.bears_on_secrets;
    match ruling {
        _ if evidence.strong.games == 0 => format!("It is unclear how good {name} is: no game ended in the time."),
        Conclusion::Strong => format!("{name} is strong: {score}."),
        Conclusion::Weak => format!("{name} is weak: {score}."),
        Conclusion::Even if is_seldom_felt => {
            format!("{name} is fair, but it seldom changes a game: {score}.")
        }
        Conclusion::Even => format!("{name} is fair: {score}."),
        Conclusion::NoWorse => format!("{name} is fair, in that it makes the seats no less even: {score}."),
        Conclusion::Favours { .. } => format!("{name} favours {player}: {score}."),
        Conclusion::Idle => format!(
            "{name} has no effect: it changed no choice and no result in any game that was played again without it."
        ),
        Conclusion::TooFewGames => format!("It is unclear how good {name} is: {score}. More time would narrow that."),
        Conclusion::BotsDisagree => {
            let weak = with_interval(evidence.weak.score.share());
            format!(
                "It is unclear how good {name} is, since that depends on the players: {score}, but {weak} between weaker bots."
            )
        }
    }
}

pub fn findings(
    question: &JudgedRules,
    evidence: &Evidence,
    sections: &[FigureTable],
    forced: Option<String>,
) -> Vec<String> {
    let figures =
        |key: &str| sections.iter().find(|section| section.key == key).map_or(&[][..], |section| &section.figures);
    let has_acted = evidence.has_had_influence || question.bears_on_secrets;
    let lines = [
        influence(evidence),
        question.rule.as_ref().and_then(|rule| standing(rule, figures("standing"))),
        partners(figures("partners")),
        changes(figures("changes")).filter(|_| has_acted),
        skill(evidence),
        stalling(evidence),
        forced,
    ];
    lines.into_iter().flatten().filter(|_| evidence.strong.games > 0).collect()
}

fn influence(evidence: &Evidence) -> Option<String> {
    let [touched, steered] = [&evidence.touched, &evidence.steered].map(|shares| percent(shares.average()));
    (evidence.touched.rounds > 0 && evidence.has_had_influence)
        .then(|| format!("It came into play in {touched} of the games, and changed the course of {steered}."))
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
        let amount = |value: f64| if figure.unit == Unit::Share { percent(value) } else { format!("{value:.1}") };
        let is_clear = matches!(figure.verdict?, Significance::Higher | Significance::Lower);
        is_clear.then_some(format!("{} from {} to {}", figure.name, amount(figure.without?), amount(figure.with?)))
    };
    let clear: Vec<_> = figures.iter().filter_map(describe).collect();
    Some(match clear.is_empty() {
        true => "It changed nothing else about the play by more than noise.".into(),
        false => format!("It clearly changed: {}.", clear.join("; ")),
    })
}

fn skill(evidence: &Evidence) -> Option<String> {
    let (score, even) = (evidence.skill.with.share(), evidence.even());
    let verb = match evidence.skill.with.rounds {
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
