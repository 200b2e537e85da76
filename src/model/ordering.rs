//! Sorting for code that is not hot.
//!
//! The standard library builds some 7 KB of unrolled code for every call of `sort_by`, and for every `collect` into a
//! `BTreeMap` or a `BTreeSet`. These share one copy, which shortens a release build.

use std::cmp::Ordering;

/// Stable, as the sorts of the standard library are.
pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|one, other| key(one).cmp(&key(other)));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let partners = swaps_that_sort(self.len(), &|one, other| compare(&self[one], &self[other]));
        partners.into_iter().enumerate().for_each(|(place, partner)| self.swap(place, partner));
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..length {
        // What was at an earlier place has been swapped on.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

pub trait IntoTree: Iterator + Sized {
    /// As `collect`, for a `BTreeMap` or a `BTreeSet`.
    fn into_tree<Tree: Default + FromIterator<Self::Item> + Extend<Self::Item>>(self) -> Tree {
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }
}

impl<I: Iterator> IntoTree for I {}

#[cfg(test)]
mod tests {
    use super::Arrange;
    use crate::Random;

    #[test]
    fn arranging_gives_what_a_stable_sort_does() {
        let mut random = Random::new(1);
        for length in 0..200 {
            let mut arranged: Vec<_> = (0..length).map(|place| (random.below(20), place)).collect();
            let mut sorted = arranged.clone();
            arranged.arrange_by_key(|item| item.0);
            sorted.sort_by_key(|item| item.0);
            assert_eq!(arranged, sorted);
        }
    }
}
