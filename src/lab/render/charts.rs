//! Intervals and histograms, as SVG.

use crate::report::{Figure, Significance};
use std::collections::BTreeMap;

pub const BLUE: [u8; 3] = [0x2a, 0x6f, 0xdb];
pub const ORANGE: [u8; 3] = [0xd9, 0x6a, 0x0b];
const GREY: [u8; 3] = [0x5f, 0x5d, 0x57];

const PLOT_WIDTH: f64 = 260.0;
const PLOT_MARGIN: f64 = 24.0;
const ROW_HEIGHT: f64 = 26.0;
const MOST_BARS: u32 = 40;

/// The run of shares that a column of intervals spans.
pub struct Scale {
    low: f64,
    high: f64,
    reference: Option<f64>,
}

impl Scale {
    /// Wide enough for every interval, and ending on whole tenths.
    pub fn fitting(figures: &[&Figure], reference: Option<f64>) -> Self {
        let ends = figures.iter().filter_map(|figure| figure.interval).flatten().chain([reference.unwrap_or(0.0)]);
        let (low, high) = ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
        let (low, high) = ((low * 10.0).floor() / 10.0, (high * 10.0).ceil() / 10.0);
        Self { low, high: high.max(low + 0.1), reference }
    }

    fn x(&self, share: f64) -> f64 {
        (PLOT_MARGIN + (share - self.low) / (self.high - self.low) * (PLOT_WIDTH - 2.0 * PLOT_MARGIN)).round()
    }

    pub fn axis(&self) -> String {
        let is_clear =
            |&share: &f64| [self.low, self.high].iter().all(|&end| (self.x(end) - self.x(share)).abs() > 36.0);
        let ticks = [self.low, self.high].into_iter().chain(self.reference.filter(is_clear));
        let labels = ticks.map(|share| label(self.x(share), 17.0, "middle", &format!("{:.0}%", 100.0 * share + 0.0)));
        svg(PLOT_WIDTH, ROW_HEIGHT, "scale", &labels.collect::<String>())
    }

    /// A dot at the value, on a line as long as the interval.
    pub fn interval(&self, figure: &Figure) -> String {
        let [low, high] = figure.interval.unwrap_or([figure.value; 2]).map(|share| self.x(share));
        let color = hex(match figure.verdict {
            Some(Significance::Lower) => ORANGE,
            Some(Significance::Even | Significance::Unclear) => GREY,
            Some(Significance::Higher) | None => BLUE,
        });
        let rule = |share, color| format!(r#"<path d="M{} 0V{ROW_HEIGHT}" stroke="{color}"/>"#, self.x(share));
        let rules = rule(self.low, "#e2ddd0") + &rule(self.high, "#e2ddd0");
        let reference = self.reference.map_or(String::new(), |share| rule(share, "#8a877e"));
        let (x, y) = (self.x(figure.value), ROW_HEIGHT / 2.0);
        let marks = format!(
            r#"{rules}{reference}<path d="M{low} {y}H{high}" stroke="{color}" stroke-width="3" opacity=".55"/><circle cx="{x}" cy="{y}" r="4.5" fill="{color}"/>"#
        );
        svg(PLOT_WIDTH, ROW_HEIGHT, "the value and its interval", &marks)
    }
}

/// Bars for how many games had each length.
pub fn histogram(lengths: &BTreeMap<u32, u64>) -> String {
    let (width, height, left, top, bottom) = (460.0, 300.0, 56.0, 12.0, 256.0);
    let (Some(&shortest), Some(&longest)) = (lengths.keys().next(), lengths.keys().next_back()) else {
        return String::new();
    };
    let step = match (longest - shortest) / MOST_BARS + 1 {
        1 => 1,
        // Two players take turns about, so a bar that is an odd number of turns wide would make a false comb.
        step => step.next_multiple_of(2),
    };
    let mut bars = vec![0; ((longest - shortest) / step + 1) as usize];
    lengths.iter().for_each(|(turns, games)| bars[((turns - shortest) / step) as usize] += games);
    let tallest = bars.iter().copied().max().unwrap_or(1);
    let pitch = (width - left - 16.0) / bars.len() as f64;
    let mut marks = String::new();
    for (place, &games) in bars.iter().enumerate() {
        let (x, tall) = (left + place as f64 * pitch, games as f64 / tallest as f64 * (bottom - top));
        let from = shortest + place as u32 * step;
        let turns = if step == 1 { from.to_string() } else { format!("{from} to {}", from.saturating_add(step - 1)) };
        marks += &format!(
            r#"<rect x="{x:.1}" y="{:.1}" width="{:.1}" height="{tall:.1}" fill="{}"><title>{turns} turns: {games} games</title></rect>"#,
            bottom - tall,
            pitch - 1.0,
            hex(BLUE)
        );
        if place % bars.len().div_ceil(8) == 0 {
            marks += &label(x + pitch / 2.0, bottom + 16.0, "middle", &from.to_string());
        }
    }
    marks += &format!(r##"<path d="M{left} {top}V{bottom}H{width}" fill="none" stroke="#8a877e"/>"##);
    marks += &label(left - 6.0, top + 8.0, "end", &tallest.to_string());
    marks += &label(left - 6.0, (top + bottom) / 2.0, "end", "games");
    marks += &label(left - 6.0, bottom, "end", "0");
    marks += &label((left + width) / 2.0, height - 8.0, "middle", "turns");
    svg(width, height, "game lengths", &marks)
}

pub fn svg(width: f64, height: f64, name: &str, content: &str) -> String {
    format!(
        r#"<svg role="img" aria-label="{name}" viewBox="0 0 {width} {height}" width="{width}" height="{height}">{content}</svg>"#
    )
}

/// `text` must already be safe as markup.
pub fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r##"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="#26262b">{text}</text>"##)
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
