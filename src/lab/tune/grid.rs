//! The mixes of a tuning's values, as points of a grid.

use crate::plan::Plan;

/// A dial with no more values than this has them all tried from the start.
const FEW_VALUES: usize = 7;

pub(super) struct Grid {
    /// How many values each dial has.
    pub sizes: Vec<usize>,
    /// Whether each dial's values are numbers, so that those between two others are likely to do as they do.
    pub is_ordered: Vec<bool>,
    /// Each dial's present value, if that is among those to be tried.
    pub present: Vec<Option<usize>>,
}

impl Grid {
    pub fn of(plan: &Plan) -> Self {
        let present = plan.tuning().into_iter().flat_map(|tuning| plan.vary.iter().zip(&tuning.present));
        Self {
            sizes: plan.vary.iter().map(|dial| dial.values.len()).collect(),
            is_ordered: plan
                .vary
                .iter()
                .map(|dial| dial.values.iter().all(|value| value.parse::<f64>().is_ok()))
                .collect(),
            present: present.map(|(dial, present)| dial.values.iter().position(|value| value == present)).collect(),
        }
    }

    pub fn dials(&self) -> std::ops::Range<usize> {
        0..self.sizes.len()
    }

    /// Which value a dial has in a mix.
    pub fn value(&self, mix: usize, dial: usize) -> usize {
        mix / self.stride(dial) % self.sizes[dial]
    }

    /// The same mix, with one dial at another value.
    pub fn with(&self, mix: usize, dial: usize, value: usize) -> usize {
        mix - self.value(mix, dial) * self.stride(dial) + value * self.stride(dial)
    }

    /// Whether two mixes differ in nothing but one dial.
    pub fn is_in_line(&self, one: usize, other: usize, dial: usize) -> bool {
        self.with(one, dial, 0) == self.with(other, dial, 0)
    }

    /// The present values, or the middle ones where those are not to be tried.
    pub fn start(&self) -> usize {
        self.dials().fold(0, |mix, dial| self.with(mix, dial, self.present[dial].unwrap_or(self.sizes[dial] / 2)))
    }

    pub fn is_present(&self, mix: usize) -> bool {
        self.dials().all(|dial| self.present[dial] == Some(self.value(mix, dial)))
    }

    /// How large an edit a mix is: for each dial that it changes, from 1 to 2.
    pub fn edit_size(&self, mix: usize) -> f64 {
        let moved = |dial: usize| self.present[dial].map_or(0, |present| present.abs_diff(self.value(mix, dial)));
        self.dials()
            .filter(|&dial| moved(dial) > 0)
            .map(|dial| 1.0 + moved(dial) as f64 / self.sizes[dial] as f64)
            .sum()
    }

    /// The start, and a spread of each dial's values from there.
    pub fn opening(&self) -> Vec<usize> {
        let steps = if self.sizes.len() == 1 { FEW_VALUES - 1 } else { 3 };
        let spread = |dial: usize| {
            let last = self.sizes[dial] - 1;
            let steps = if self.is_ordered[dial] { steps.min(last) } else { last };
            (0..=steps).map(move |step| self.with(self.start(), dial, last * step / steps.max(1)))
        };
        [self.start()].into_iter().chain(self.dials().flat_map(spread)).collect()
    }

    fn stride(&self, dial: usize) -> usize {
        self.sizes[..dial].iter().product()
    }
}
