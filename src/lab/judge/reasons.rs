//! How a rule wins: which of its clauses and moves go with the wins, and how soon.

use super::sentence::side_of;
use super::verdict::Conclusion;
use super::watching::{ClauseTally, Reasons, Results, Viewpoint};
use crate::experiment::Experiment;
use crate::report::{Figure, FigureTable, Significance, percent, rounded};
use model::ordering::Arrange;
use std::cmp::Reverse;

impl Reasons {
    /// Each clause and move of the rule that acted, with the clearest first.
    pub fn table(&self, experiment: &Experiment, conclusion: Conclusion, even: f64) -> FigureTable {
        let (viewpoint, who) = viewpoint(experiment, conclusion);
        let figure = |(name, tally): (&String, &ClauseTally)| {
            let [idle, acted] = tally.scores.get(&viewpoint)?;
            let baseline = (viewpoint != Viewpoint::Doer).then(|| idle.share());
            let effect = match baseline {
                Some(baseline) => (idle.rounds > 0).then(|| acted.share().minus(baseline)),
                None => Some(acted.share().map(|score| score - even)),
            };
            Some(Figure {
                without: (idle.rounds > 0).then(|| rounded(idle.average())),
                effect: effect.map(|effect| rounded(effect.value)),
                per_game: Some(rounded(tally.times as f64 / self.games as f64)),
                turns: Some(rounded(tally.first_turns as f64 / tally.games as f64)),
                verdict: effect.map(|effect| Significance::on(effect, 0.0, self.clauses.len(), 1.0)),
                ..Figure::of_score(name, acted)?
            })
        };
        let mut figures: Vec<_> = self.clauses.iter().filter_map(figure).collect();
        let clear_effect =
            |figure: &Figure| figure.effect.filter(|_| is_clear(figure)).map_or(0, |it| (1e6 * it.abs()) as u64);
        figures.arrange_by_key(|figure| Reverse((clear_effect(figure), figure.games)));
        let note = format!(
            "The score of {who} in the games in which each acted, and `without` in the rest. `turns` is when it first acted."
        );
        FigureTable::new("clauses", "Which of its clauses and moves go with the wins", "score", figures)
            .with_note(note)
            .with_line_at(even)
    }

    /// `clauses` are the rows of the table.
    pub fn findings(&self, experiment: &Experiment, conclusion: Conclusion, clauses: &[Figure]) -> Vec<String> {
        let (viewpoint, who) = viewpoint(experiment, conclusion);
        let describe = |figure: &Figure| {
            let share = percent(figure.games.unwrap_or(0) as f64 / self.games as f64);
            let (times, turn) = (figure.per_game.unwrap_or(0.0), figure.turns.unwrap_or(0.0));
            let acts = format!(
                "`{}` acts in {share} of the games, {times:.1} times a game and first on turn {turn:.0}",
                figure.name
            );
            let rest = figure.without.map_or(String::new(), |rest| format!(", and {} in the rest", percent(rest)));
            match is_clear(figure) {
                true => format!("{acts}: {who} scores {} in those{rest}.", percent(figure.value)),
                false => format!("{acts}."),
            }
        };
        let told = clauses.iter().enumerate().filter(|(place, figure)| *place == 0 || (*place < 3 && is_clear(figure)));
        let mut findings: Vec<_> = told.map(|(_, figure)| describe(figure)).collect();
        let idle = self.clauses.iter().filter(|(_, tally)| tally.games == 0).map(|(name, _)| format!("`{name}`"));
        let idle: Vec<_> = idle.filter(|_| self.games > 0).collect();
        findings.extend((!idle.is_empty()).then(|| format!("Never seen to act: {}.", idle.join(", "))));
        let is_about_losses = matches!(conclusion, Conclusion::Weak | Conclusion::WorksAgainst(_));
        let results = self.results.get(&viewpoint).filter(|_| conclusion != Conclusion::Idle);
        findings.extend(results.and_then(|results| results.finding(&who, !is_about_losses)));
        findings
    }
}

impl Results {
    fn finding(&self, who: &str, is_about_wins: bool) -> Option<String> {
        let (these, those, verbs) = (usize::from(is_about_wins), usize::from(!is_about_wins), ["loses", "wins"]);
        let (ending, &games) = self.endings[these].iter().max_by_key(|ending| ending.1)?;
        let (turns, share) = (self.turns[these].average(), percent(games as f64 / self.turns[these].games as f64));
        let rest = match self.turns[those].games {
            0 => String::new(),
            _ => format!(", against {:.1} otherwise", self.turns[those].average()),
        };
        Some(format!("When {who} {}, it takes {turns:.1} turns{rest}, and {share} end by `{ending}`.", verbs[these]))
    }
}

fn is_clear(figure: &Figure) -> bool {
    matches!(figure.verdict, Some(Significance::Higher | Significance::Lower))
}

fn viewpoint(experiment: &Experiment, conclusion: Conclusion) -> (Viewpoint, String) {
    match conclusion.seat().or(experiment.scoring.is_solitary().then_some(0)) {
        _ if experiment.plan().pick().is_some() => (Viewpoint::Holder, "the holder".into()),
        Some(seat) => (Viewpoint::Seat(seat), side_of(experiment, seat).into()),
        None => (Viewpoint::Doer, "whoever first sets it off".into()),
    }
}
