//! Tidies indentation, spaces and blank lines. Where lines break is left to the writer.

use super::grammar::{self, Rule};
use super::token::{Token, TokenKind, tokens};
use super::{layout, parse, sheet};
use model::source::Diagnostic;
use pest::iterators::{Pair, Pairs};
use std::collections::{BTreeMap, BTreeSet};

const INDENT: &str = "  ";

/// The file, tidied. A file with mistakes is left alone; their spans are in file 0.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    parse(text, 0).whole()?;
    let unsure = || vec![Diagnostic::error(None, "tidying would change what this file means, so it is left alone")];
    let (tidy, meaning) = read(text, |tokens, pairs| (Formatter::new(text, &pairs).write(tokens), meaning_of(pairs)))
        .ok_or_else(unsure)?;
    if read(&tidy, |_, pairs| meaning_of(pairs)) == Some(meaning) { Ok(tidy) } else { Err(unsure()) }
}

fn read<T>(text: &str, look: impl FnOnce(&[Token], Pairs<Rule>) -> T) -> Option<T> {
    let tokens = tokens(text);
    let prepared = layout::prepare(text, &tokens, 0).ok()?;
    Some(look(&tokens, grammar::parse(Rule::file, &prepared).ok()?))
}

/// Tokens are never changed, but for the spaces around cells, so two texts mean the same if the grammar reads them by the same rules.
fn meaning_of(pairs: Pairs<Rule>) -> Vec<Rule> {
    pairs.flatten().map(|pair| pair.as_rule()).collect()
}

struct Formatter<'a> {
    text: &'a str,
    /// Where each `-` that negates starts.
    negations: BTreeSet<usize>,
    /// Where each `(` that groups starts. The others cling to the name before them.
    groups: BTreeSet<usize>,
    /// Where each clause, statement and step starts. A line that starts elsewhere goes on from the last.
    openings: BTreeSet<usize>,
    /// The steps of tests, from the last to the first. Their spaces are kept.
    steps: Vec<std::ops::Range<usize>>,
    /// For each open bracket, the indentation of the line that closes it.
    open: Vec<(usize, &'a str)>,
    /// The rows of tables, lined up, by where each starts.
    rows: BTreeMap<usize, String>,
    out: String,
}

impl<'a> Formatter<'a> {
    fn new(text: &'a str, pairs: &Pairs<Rule>) -> Self {
        let starts = |rule| grammar::starts_of(rule, pairs);
        let steps = pairs.clone().flatten().filter(|pair| pair.as_rule() == Rule::step).map(|step| step.as_span());
        let lined_up = |table: Pair<Rule>| {
            let rows = table.into_inner().filter(|pair| pair.as_rule() == Rule::row);
            let (starts, lines): (Vec<_>, Vec<_>) =
                rows.map(|row| row.as_span()).map(|row| (row.start(), &text[row.start()..row.end()])).unzip();
            starts.into_iter().zip(sheet::lined_up(&lines))
        };
        Self {
            text,
            negations: starts(Rule::minus),
            groups: starts(Rule::group),
            openings: [Rule::version, Rule::item, Rule::clause, Rule::statement, Rule::step]
                .into_iter()
                .flat_map(starts)
                .collect(),
            steps: steps.map(|step| step.start()..step.end()).rev().collect(),
            open: Vec::new(),
            rows: pairs.clone().flatten().filter(|pair| pair.as_rule() == Rule::cards).flat_map(lined_up).collect(),
            out: String::new(),
        }
    }

    fn write(mut self, tokens: &[Token]) -> String {
        let mut is_after_gap = false;
        for line in tokens.split(|token| token.kind == TokenKind::Newline) {
            let Some(first) = line.first() else {
                is_after_gap = true;
                continue;
            };
            let is_at_top = self.out.is_empty() || self.out.ends_with("{\n");
            if std::mem::take(&mut is_after_gap) && !is_at_top && !first.closes() {
                self.out.push('\n');
            }
            match line {
                [head @ .., _, row] if row.kind == TokenKind::Row => {
                    self.line(&line[..=head.len()]);
                    self.line(std::slice::from_ref(row));
                }
                _ => self.line(line),
            }
        }
        self.out
    }

    fn line(&mut self, line: &[Token]) {
        let first = &line[0];
        let (outer, bracket) = self.open.last().map_or((0, "{"), |&(indent, bracket)| (indent + 1, bracket));
        let follows_block = first.text == "else" && self.out.ends_with("}\n");
        let is_among_rows = self
            .rows
            .range(first.start..)
            .next()
            .is_some_and(|(&next, _)| self.openings.range(first.start..next).next().is_none());
        let goes_on = (first.is_code() || is_among_rows)
            && bracket == "{"
            && !self.openings.contains(&first.start)
            && !follows_block;
        let indent = if first.closes() { outer.saturating_sub(1) } else { outer + usize::from(goes_on) };
        self.out.push_str(&INDENT.repeat(indent));
        for (index, token) in line.iter().enumerate() {
            while self.steps.pop_if(|step| step.end <= token.start).is_some() {}
            let step = self.steps.last().filter(|step| step.contains(&token.start));
            let is_in_step = step.is_some();
            if let Some(previous) = line[..index].last() {
                let is_kept = token.kind == TokenKind::Comment || step.is_some_and(|step| step.start < token.start);
                let width = self.text[previous.end()..token.start].chars().count();
                let least = usize::from(if is_kept {
                    token.kind == TokenKind::Comment
                } else {
                    self.is_spaced(previous, token)
                });
                self.out.push_str(&" ".repeat(if is_kept { width.max(least) } else { least }));
            }
            self.out.push_str(self.rows.get(&token.start).map_or(token.text.trim_end(), String::as_str));
            match token.text {
                _ if is_in_step => {}
                // A block closes under the start of its clause, even if that took several lines.
                "{" => self.open.push((indent.min(self.open.last().map_or(0, |(outer, _)| outer + 1)), "{")),
                "(" | "[" => self.open.push((indent, "(")),
                _ if token.closes() => drop(self.open.pop()),
                _ => {}
            }
        }
        self.out.push('\n');
    }

    fn is_spaced(&self, left: &Token, right: &Token) -> bool {
        match (left.text, right.text) {
            ("(" | "[" | "..", _) | (_, ")" | "]" | "," | ";" | ":" | "..") | ("{", "}") => false,
            ("-", _) => !self.negations.contains(&left.start),
            (_, "(") => self.groups.contains(&right.start),
            _ => true,
        }
    }
}
