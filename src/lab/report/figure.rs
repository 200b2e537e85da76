//! The one shape that all of a report's tables share.

use crate::statistics::{Estimate, Sums};
use model::ordering::Arrange;
use serde::{Serialize, Serializer};

/// A share whose interval lies this close to what was expected is as good as even.
const NEAR_ENOUGH: f64 = 0.05;
/// In margins.
const NEAR_REACH: f64 = 1.7;

/// A table of figures.
pub struct FigureTable {
    /// Its name in the JSON and the CSV.
    pub key: &'static str,
    pub title: String,
    /// How to read it.
    pub note: String,
    /// The heading of the column of values.
    pub heading: &'static str,
    /// The value at which a chart draws a line: what a fair game, or no change, would give.
    pub reference: Option<f64>,
    pub figures: Vec<Figure>,
}

/// One row of a table. Shares run from 0 to 1.
#[derive(Clone, Default, Serialize)]
pub struct Figure {
    pub name: String,
    /// In a match-up, the rival's pick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    pub value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// How far the value lies above what it would be without this choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_game: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<f64>,
    /// The share of the decisions that offered a card or a pick at which a bot took it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Significance>,
    #[serde(skip)]
    pub unit: Unit,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Share,
    Number,
    /// A number whose hundredths matter.
    Payoff,
}

/// How a figure compares with what was expected.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Significance {
    Higher,
    Lower,
    /// Any difference is small.
    Even,
    /// There are too few games to tell.
    Unclear,
}

/// What a verdict or a tuning has to show, however it is laid out.
#[derive(Serialize)]
pub struct Answer {
    #[serde(skip)]
    pub title: String,
    /// A line on what was played.
    #[serde(skip)]
    pub setting: String,
    pub sentence: String,
    pub findings: Vec<String>,
    #[serde(flatten, serialize_with = "by_key")]
    pub sections: Vec<FigureTable>,
}

impl FigureTable {
    pub fn new(key: &'static str, title: &str, heading: &'static str, figures: Vec<Figure>) -> Self {
        Self { key, title: title.into(), note: String::new(), heading, reference: None, figures }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn with_line_at(self, reference: f64) -> Self {
        Self { reference: Some(reference), ..self }
    }

    pub fn highest_first(mut self) -> Self {
        self.figures
            .arrange_by(|one, other| other.effect.unwrap_or(other.value).total_cmp(&one.effect.unwrap_or(one.value)));
        self
    }
}

impl Figure {
    pub fn new(name: impl Into<String>, estimate: Estimate) -> Self {
        Self { name: name.into(), value: rounded(estimate.value), interval: Some(ends(estimate)), ..Self::default() }
    }

    /// The share of games in which something happened.
    pub fn of_games(name: impl Into<String>, happened: &Sums) -> Self {
        Self { games: Some(happened.whole.total as u64), ..Self::new(name, happened.share()) }
    }

    /// A score, with the number of games that it comes from; `None` if there are none.
    pub fn of_score(name: impl Into<String>, score: &Sums) -> Option<Self> {
        (score.rounds > 0).then(|| Self { games: Some(score.games), ..Self::new(name, score.share()) })
    }

    /// Its name, with the rival's in a match-up.
    pub fn label(&self) -> String {
        self.against.as_ref().map_or(self.name.clone(), |rival| format!("{} against {rival}", self.name))
    }
}

impl Significance {
    /// `looks` is the number of figures that are judged together, and `scale` the size of a whole.
    pub fn on(estimate: Estimate, expected: f64, looks: usize, scale: f64) -> Self {
        if estimate.stands_out(expected, looks) {
            if estimate.value > expected { Self::Higher } else { Self::Lower }
        } else if (estimate.high - expected).max(expected - estimate.low) <= NEAR_ENOUGH * scale {
            Self::Even
        } else {
            Self::Unclear
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Higher => "clearly higher",
            Self::Lower => "clearly lower",
            Self::Even => "about even",
            Self::Unclear => "too few games to tell",
        }
    }
}

/// Six decimal places are more than any run can support.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

pub fn ends(estimate: Estimate) -> [f64; 2] {
    [rounded(estimate.low), rounded(estimate.high)]
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// `62% (58 to 66)`
pub fn with_interval(Estimate { value, low, high }: Estimate) -> String {
    format!("{} ({:.0} to {:.0})", percent(value), 100.0 * low, 100.0 * high)
}

pub fn by_key<S: Serializer>(sections: &[FigureTable], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(sections.iter().map(|section| (section.key, &section.figures)))
}

pub fn figures_only<S: Serializer>(section: &FigureTable, out: S) -> Result<S::Ok, S::Error> {
    section.figures.serialize(out)
}

/// Where a figure stands beside a mark.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Above,
    Below,
    Near,
    Unclear,
}

impl Standing {
    /// To be above or below, the value must be `margin` from the mark and the interval clear of it, given that `looks`
    /// such figures are judged together. To be near, the interval must not reach much past the margin.
    pub fn of(estimate: Estimate, mark: f64, margin: f64, looks: usize) -> Self {
        let gap = estimate.value - mark;
        if gap.abs() < margin && (estimate.high - mark).max(mark - estimate.low) <= NEAR_REACH * margin {
            Self::Near
        } else if gap.abs() < margin || !estimate.stands_out(mark, looks) {
            Self::Unclear
        } else if gap > 0.0 {
            Self::Above
        } else {
            Self::Below
        }
    }

    pub fn is_apart(self) -> bool {
        matches!(self, Self::Above | Self::Below)
    }
}
