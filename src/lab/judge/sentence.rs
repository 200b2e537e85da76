//! The verdict in a sentence or two.

use super::evidence::Evidence;
use super::verdict::{self, Conclusion};
use crate::experiment::Experiment;
use crate::inquiry::Pick;
use crate::report::{Standing, percent, with_interval};

/// A rule that changes the course of fewer games than this hardly matters.
const SELDOM_SHARE: f64 = 0.05;

pub fn sentence(experiment: &Experiment, evidence: &Evidence, conclusion: Conclusion) -> String {
    let plan = experiment.plan();
    let name = plan.versus.as_ref().map_or(&experiment.with().info().name, |versus| &versus.name);
    let seat = conclusion.seat().unwrap_or(0);
    let (player, score) = (side_of(experiment, seat), seat_figures(experiment, evidence, seat));
    let is_seldom_felt = verdict::can_be_replayed(experiment) && evidence.steered.average() < SELDOM_SHARE;
    let fair = if is_seldom_felt { "fair, but it seldom changes a game" } else { "fair" };
    match (conclusion, plan.pick()) {
        _ if evidence.games == 0 => format!("It is unclear how good {name} is: no game ended in the time."),
        _ if evidence.strong.score.games == 0 && plan.pick().is_some() => {
            format!("It is unclear how good {name} is: no player could take it in {} games.", evidence.games)
        }
        (Conclusion::Idle, _) => format!(
            "{name} has no effect: it changed no choice, no odds, nothing that a player sees and no result, in any game \
             that was played again without it."
        ),
        (Conclusion::Favours(_), _) => format!("{name} favours {player}: {score}."),
        (Conclusion::WorksAgainst(_), _) => {
            format!("{name} works against {player}: {score}. An even share is {}.", percent(evidence.even(experiment)))
        }
        (Conclusion::BotsDisagree, pick) => {
            let score =
                if pick.is_some() { format!("its holder scores {}", with_interval(evidence.score())) } else { score };
            let weak = with_interval(evidence.weak.score.share());
            format!(
                "It is unclear how good {name} is, since that depends on the players: {score}, but {weak} between weaker bots."
            )
        }
        (_, Some(pick)) => format!("{name} {}", on_pick(experiment, evidence, conclusion, pick, fair)),
        (Conclusion::Strong, _) => format!("{name} is strong: {score}."),
        (Conclusion::Weak, _) => format!("{name} is weak: {score}."),
        (Conclusion::Even, _) => format!("{name} is {fair}: {score}."),
        (Conclusion::NoWorse, _) => format!("{name} is fair, in that it makes the seats no less even: {score}."),
        (Conclusion::TooFewGames, _) => {
            format!("It is unclear how good {name} is: {score}. More time would narrow that.")
        }
    }
}

/// First whether it is in line with the other picks, and then whether it matters.
fn on_pick(experiment: &Experiment, evidence: &Evidence, conclusion: Conclusion, pick: &Pick, fair: &str) -> String {
    let (standing, score) = verdict::in_line(experiment, evidence).unwrap_or((Standing::Unclear, evidence.score()));
    let standing = match standing {
        Standing::Above => "is stronger than",
        Standing::Below => "is weaker than",
        Standing::Near => "is in line with",
        Standing::Unclear => "may or may not be in line with",
    };
    let others = if pick.is_in_play { "cards" } else { "picks" };
    let in_line = format!("{standing} the other {others}: its holder scores {} against them.", with_interval(score));
    let against_blank = format!("{} against a pick that does nothing", with_interval(evidence.score()));
    match conclusion {
        Conclusion::TooFewGames if !pick.has_blank => format!("{in_line} More time would narrow that."),
        _ if !pick.has_blank => in_line,
        Conclusion::Strong => format!("{in_line} It matters, and is strong: {against_blank}."),
        Conclusion::Weak => format!("{in_line} It matters, and is weak: {against_blank}."),
        Conclusion::Even => format!("{in_line} It matters little, and is {fair}: {against_blank}."),
        _ => format!("{in_line} It is unclear whether it matters: {against_blank}. More time would narrow that."),
    }
}

/// A seat's name, or its team's.
pub fn side_of(experiment: &Experiment, seat: usize) -> &str {
    let scoring = &experiment.scoring;
    scoring.sides.iter().find(|side| side.1 == seat).map_or(&scoring.seats[seat], |side| &side.0)
}

fn seat_figures(experiment: &Experiment, evidence: &Evidence, seat: usize) -> String {
    let (player, [score, _, payoff]) = (side_of(experiment, seat), &evidence.seats[seat]);
    let scores = format!("{player} scores {}", with_interval(score.with.share()));
    let (paid, paid_without) = (payoff.with.average(), payoff.without.average());
    match (experiment.contrast.is_some(), experiment.scoring.has_payoffs) {
        (false, false) => scores,
        (false, true) => format!("{scores}, for a mean payoff of {paid:.2}"),
        (true, false) => format!("{scores} with it, and {} without", percent(score.without.average())),
        (true, true) => format!(
            "{player} has a mean payoff of {paid:.2} with it, and {paid_without:.2} without, and {}",
            &scores[player.len() + 1..]
        ),
    }
}
