//! What a run comes to: as a table for the terminal, as CSV, and as a page with charts.

mod charts;
mod columns;
mod csv;
mod heat;
mod page;
mod text;

pub use page::is_page;

use crate::report::{Answer, Report};
use crate::study::Outcome;

impl Outcome {
    pub fn text(&self) -> String {
        self.laid_out(text::report, text::answer)
    }

    pub fn csv(&self) -> String {
        self.laid_out(csv::report, csv::answer)
    }

    pub fn page(&self) -> String {
        self.laid_out(page::report, page::answer)
    }

    fn laid_out(&self, report: fn(&Report) -> String, answer: fn(&Answer) -> String) -> String {
        match self {
            Self::Report(found) => report(found),
            Self::Judgement(found) => answer(&found.answer),
            Self::Tuned(found) => answer(&found.answer),
        }
    }
}
