//! Finds the parts of a pair by what they are, or by the keyword before them.

use crate::syntax::grammar::Rule;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub struct Parts<'a>(Vec<Pair<'a>>);

impl<'a> Parts<'a> {
    pub fn of(pair: &Pair<'a>) -> Self {
        Self(pair.clone().into_inner().collect())
    }

    pub fn all(&self, rule: Rule) -> impl DoubleEndedIterator<Item = Pair<'a>> {
        self.0.iter().filter(move |pair| pair.as_rule() == rule).cloned()
    }

    pub fn find(&self, rule: Rule) -> Option<Pair<'a>> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// The first part of a kind that the grammar demands.
    pub fn get(&self, rule: Rule) -> Pair<'a> {
        self.find(rule).expect("the grammar demands this part")
    }

    pub fn first(&self) -> Pair<'a> {
        self.0[0].clone()
    }

    pub fn last(&self) -> Pair<'a> {
        self.0[self.0.len() - 1].clone()
    }

    pub fn after(&self, keyword: Rule) -> Option<Pair<'a>> {
        self.0.iter().skip_while(|pair| pair.as_rule() != keyword).nth(1).cloned()
    }

    /// The parts of a kind that do not follow a keyword.
    pub fn bare(&self, rule: Rule, keyword: Rule) -> impl Iterator<Item = Pair<'a>> {
        let is_bare = move |pair: &&[Pair]| pair[0].as_rule() != keyword && pair[1].as_rule() == rule;
        self.0.windows(2).filter(is_bare).map(|pair| pair[1].clone())
    }

    /// The first two parts that are among these keywords.
    pub fn repeated(&self, keywords: &[Rule]) -> Option<(Pair<'a>, Pair<'a>)> {
        let mut found = self.0.iter().filter(|pair| keywords.contains(&pair.as_rule())).cloned();
        found.next().zip(found.next())
    }

    /// The meaning of the first of these keywords that is present.
    pub fn choice<T: Copy>(&self, meanings: &[(Rule, T)]) -> Option<T> {
        meanings.iter().find(|(keyword, _)| self.has(*keyword)).map(|&(_, meaning)| meaning)
    }
}
