//! The one shape that all of a report's tables share.

use crate::statistics::Estimate;
use serde::{Serialize, Serializer};

/// A share whose interval lies this close to what was expected is as good as even.
const NEAR_ENOUGH: f64 = 0.05;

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

impl FigureTable {
    pub fn new(key: &'static str, title: &str, heading: &'static str, figures: Vec<Figure>) -> Self {
        Self { key, title: title.into(), note: String::new(), heading, reference: None, figures }
    }
}

impl Figure {
    pub fn new(name: impl Into<String>, estimate: Estimate) -> Self {
        let interval = Some([rounded(estimate.low), rounded(estimate.high)]);
        Self { name: name.into(), value: rounded(estimate.value), interval, ..Self::default() }
    }

    /// The share of games in which something happened.
    pub fn of_games(name: impl Into<String>, hits: u64, games: u64) -> Self {
        Self { games: Some(hits), ..Self::new(name, Estimate::of_count(hits, games)) }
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

pub fn by_key<S: Serializer>(sections: &[FigureTable], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(sections.iter().map(|section| (section.key, &section.figures)))
}

pub fn figures_only<S: Serializer>(section: &FigureTable, out: S) -> Result<S::Ok, S::Error> {
    section.figures.serialize(out)
}
