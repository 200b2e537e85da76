//! From the grammar's pairs to the syntax tree.

mod amendment;
mod choice;
mod clause;
mod expression;
mod looks;
mod parts;
mod statement;
mod table;
mod wording;

use super::MAX_TREE_DEPTH;
use super::ast::{self, File, GameHeader, Name, Test};
use super::grammar::Rule;
use super::mend::Prepared;
use model::source::{Diagnostic, Span, printable};
use parts::{Pair, Parts};
use pest::iterators::Pairs;
use std::collections::HashMap;
use std::ops::Range;

type Built<T> = Result<T, Diagnostic>;

/// A clause or statement that is left out of the tree.
pub struct Skipped {
    /// In the prepared text.
    pub range: Range<usize>,
    pub cause: SkipCause,
}

pub enum SkipCause {
    /// It does not fit this rule of the grammar.
    Misfit(Rule),
    /// It fits, but cannot be built.
    Refused(Diagnostic),
}

/// Builds a file's tree. `docs` is keyed by where the documented item starts.
pub fn file(
    items: Pairs<Rule>,
    text: &str,
    prepared: &Prepared,
    file: u16,
    docs: HashMap<usize, String>,
) -> (File, Vec<Skipped>) {
    let mut builder = TreeBuilder { file, text, prepared, docs, skipped: Vec::new(), depth: 0, deepest: 0 };
    let mut tree = File::default();
    builder.each(items, Rule::lone_item, |builder, item| builder.item(item, &mut tree));
    (tree, builder.skipped)
}

struct TreeBuilder<'a> {
    file: u16,
    /// As it was written.
    text: &'a str,
    prepared: &'a Prepared,
    docs: HashMap<usize, String>,
    skipped: Vec<Skipped>,
    /// How far down the tree the node under construction is.
    depth: usize,
    /// How far down the expression under construction reaches.
    deepest: usize,
}

impl TreeBuilder<'_> {
    /// Builds the items, clauses or statements among some pairs, and notes those that are left out.
    fn each<T>(
        &mut self,
        pairs: Pairs<Rule>,
        lone: Rule,
        mut build: impl FnMut(&mut Self, Pair) -> Built<T>,
    ) -> Vec<T> {
        let mut built = Vec::new();
        for pair in pairs {
            let range = pair.as_span().start()..pair.as_span().end();
            match pair.as_rule() {
                Rule::item | Rule::clause | Rule::statement => match build(self, Parts::of(&pair).first()) {
                    Ok(one) => built.push(one),
                    Err(error) => self.skipped.push(Skipped { range, cause: SkipCause::Refused(error) }),
                },
                Rule::unread => self.skipped.push(Skipped { range, cause: SkipCause::Misfit(lone) }),
                _ => {}
            }
        }
        built
    }

    fn item(&mut self, item: Pair, tree: &mut File) -> Built<()> {
        let (span, parts) = (self.span(&item), Parts::of(&item));
        match item.as_rule() {
            Rule::header => {
                let name = self.name(parts.get(Rule::name));
                if let Some(first) = &tree.game {
                    let error = Diagnostic::error(name.span, "a file holds only one game");
                    return Err(error.note(first.name.span, "the first is here").hint("give each game its own file"));
                }
                self.once_each(&parts, &[&[Rule::kw_by], &[Rule::kw_extends]])?;
                tree.game = Some(GameHeader {
                    doc: self.doc(span),
                    name,
                    title: self.title(&parts)?,
                    credit: parts.after(Rule::kw_by).map(text),
                    extends: parts.after(Rule::kw_extends).map(|base| self.name(base)),
                });
            }
            Rule::include => tree.includes.extend(self.names(&parts)),
            Rule::named_rule => tree.rules.push(ast::Rule {
                doc: self.doc(span),
                name: self.name(parts.get(Rule::name)),
                title: self.once_each(&parts, &[&[Rule::kw_by], &[Rule::kw_for]]).and_then(|()| self.title(&parts))?,
                credit: parts.after(Rule::kw_by).map(text),
                game: parts.after(Rule::kw_for).map(|game| self.name(game)),
                clauses: self.clauses_in(item),
                span,
            }),
            Rule::test => tree.tests.push(Test {
                name: text(parts.get(Rule::text)),
                steps: parts.all(Rule::step).map(|step| self.name(step)).collect(),
                span,
            }),
            _ => tree.clauses.extend(self.clause(item)?),
        }
        Ok(())
    }

    fn title(&self, parts: &Parts) -> Built<Option<String>> {
        let mut titles = parts.bare(Rule::text, Rule::kw_by);
        match (titles.next(), titles.next()) {
            (_, Some(second)) => {
                Err(Diagnostic::error(self.span(&second), "this is a second title")
                    .hint("an author's name follows `by`"))
            }
            (title, None) => Ok(title.map(text)),
        }
    }

    /// Refuses a part that is given twice. Each list holds the keywords that exclude each other.
    fn once_each(&self, parts: &Parts, kinds: &[&[Rule]]) -> Built<()> {
        let Some((first, again)) = kinds.iter().find_map(|keywords| parts.repeated(keywords)) else { return Ok(()) };
        let message = match first.as_rule() == again.as_rule() {
            true => format!("`{}` is given twice", again.as_str()),
            false => format!("`{}` cannot go with `{}`", again.as_str(), first.as_str()),
        };
        Err(Diagnostic::error(self.span(&again), message))
    }

    /// A pair's place, without the spaces that pest skips in search of an optional part.
    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        let Range { start, end } = self.prepared.original_range(&(start..start + pair.as_str().trim_end().len()));
        Span { file: self.file, start: start as u32, end: end as u32 }
    }

    fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().trim_end().to_owned(), span: self.span(&pair) }
    }

    /// The list of names among the parts, if there is one.
    fn names(&self, parts: &Parts) -> Vec<Name> {
        let inside = parts.all(Rule::names).flat_map(Pair::into_inner);
        inside.filter(|pair| pair.as_rule() == Rule::name).map(|name| self.name(name)).collect()
    }

    fn doc(&mut self, span: Span) -> String {
        self.docs.remove(&(span.start as usize)).unwrap_or_default()
    }

    /// Builds something `levels` further down the tree.
    fn below<T>(&mut self, levels: usize, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        check_depth(self.depth + levels, span)?;
        self.depth += levels;
        let built = build(self);
        self.depth -= levels;
        built
    }
}

fn check_depth(depth: usize, span: Span) -> Built<()> {
    if depth <= MAX_TREE_DEPTH {
        return Ok(());
    }
    let message = format!("this goes on for more than {MAX_TREE_DEPTH} steps");
    Err(Diagnostic::error(span, message).hint("split it up, and give the parts names with `let`"))
}

/// What is between the quotes. Control characters stop here, so that no screen has to fear them.
fn text(pair: Pair) -> String {
    let quoted = pair.as_str();
    unescaped(&quoted[1..quoted.len() - 1])
}

fn unescaped(written: &str) -> String {
    let pieces: Vec<_> = written.split(r"\\").map(|piece| piece.replace(r#"\""#, "\"")).collect();
    printable(&pieces.join(r"\"))
}
