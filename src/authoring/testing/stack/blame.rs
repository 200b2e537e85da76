//! Which of a stack's strangers a test's failure is laid at.

use super::case::{StackedTest, names_in};
use super::report::{Clash, FileSpan};
use super::verdict::StackFinding;
use super::{Bench, WrittenTest};
use crate::testing::games::Games;
use model::source::{SourceFile, Span};

/// The most games that are compiled to narrow the blame down. After that, it is laid on all who may share it.
const MOST_COMPILED_TO_BLAME: usize = 40;

pub enum Blame {
    Passes,
    /// It cannot be held against this stack, or fails by a change that is plainly asked for.
    Excused,
    Clash(Box<Clash>),
}

impl StackedTest<'_> {
    pub fn decide(&self, bench: &mut Bench, games: &mut Games) -> Blame {
        let mut present = self.strangers.clone();
        present.retain(|file| !self.excused.contains(file));
        let mut is_excused = !self.excused.is_empty();
        while !present.is_empty() {
            let verdict = self.verdict(&present, games);
            match verdict {
                StackFinding::Passes if !is_excused => return Blame::Passes,
                StackFinding::Passes | StackFinding::Incidental => return Blame::Excused,
                StackFinding::OutOfStep | StackFinding::Fails { .. } => {}
            }
            match self.narrowed(present.clone(), verdict, bench, games) {
                (culprits, StackFinding::Fails { step, found, cause }) => {
                    let played = self.replay(&culprits, false, games).and_then(|replay| replay.up_to(step));
                    return Blame::Clash(Box::new(Clash { played, ..self.clash(&culprits, step, found, cause) }));
                }
                (culprits, _) => present.retain(|file| !culprits.contains(file)),
            }
            is_excused = true;
        }
        if is_excused { Blame::Excused } else { Blame::Passes }
    }

    /// As few of some strangers as lead to the same sort of verdict.
    fn narrowed(
        &self,
        mut all: Vec<usize>,
        mut verdict: StackFinding,
        bench: &mut Bench,
        games: &mut Games,
    ) -> (Vec<usize>, StackFinding) {
        let sort = std::mem::discriminant(&verdict);
        let mut again = |some: &[usize]| {
            let known = games.count();
            let verdict = (bench.compiled_to_blame < MOST_COMPILED_TO_BLAME).then(|| self.verdict(some, games));
            bench.compiled_to_blame += games.count() - known;
            verdict.filter(|verdict| std::mem::discriminant(verdict) == sort)
        };
        let mut suspects = all.clone();
        if let StackFinding::Fails { cause: Some(cause), .. } = &verdict {
            suspects.sort_by_key(|&file| cause.file.name != self.recipe.files[file].name);
        }
        for &file in suspects.iter().filter(|_| all.len() > 1) {
            if let Some(verdict) = again(&[file]) {
                return (vec![file], verdict);
            }
        }
        for file in suspects.into_iter().rev() {
            let others: Vec<usize> = all.iter().copied().filter(|&other| other != file).collect();
            if let Some(same) = (others.len() > 1).then(|| again(&others)).flatten() {
                (all, verdict) = (others, same);
            }
        }
        (all, verdict)
    }

    fn clash(&self, culprits: &[usize], step: usize, found: String, cause: Option<FileSpan>) -> Clash {
        let (book, WrittenTest { source, test, script }) = (self.stack.rulebook(), self.written);
        let rules_in = |file: usize| book.rules.iter().filter(move |rule| usize::from(rule.span.file) == file);
        let name_of = |file: usize| names_in(self.stack, file).next().unwrap_or_default();
        let in_test = |span: Span| FileSpan { file: source.clone(), span };
        let first_rule = |file: usize| {
            let text: &SourceFile = &self.recipe.files[file];
            Some(FileSpan { file: text.clone(), span: rules_in(file).next()?.span })
        };
        let cause = cause.or_else(|| first_rule(culprits[0]));
        // Of a file's several rules, the one that had a say.
        let culprit = |&file: &usize| {
            let holds_cause = |rule: &&model::RuleInfo| {
                cause.as_ref().is_some_and(|cause| {
                    cause.file.name == self.recipe.files[file].name
                        && (rule.span.start..rule.span.end).contains(&cause.span.start)
                })
            };
            let named = rules_in(file).filter(|rule| !rule.is_top_level).find(holds_cause);
            named.map_or_else(|| name_of(file), |rule| rule.name.clone())
        };
        Clash {
            rule: name_of(self.own_file),
            beside: culprits.iter().map(culprit).collect(),
            name: test.name.clone(),
            test: in_test(test.span),
            step: in_test(script.steps[step].span),
            found,
            cause,
            played: None,
        }
    }
}
