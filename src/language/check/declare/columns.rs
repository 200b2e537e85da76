//! Says what each column of the written tables holds, and declares the words in it.

use super::tables::{WrittenCell, is_needed_name};
use super::{Declarer, cells};
use crate::check::built_in::BuiltIn;
use crate::check::names::Space;
use crate::check::tables::{Entry, Face, Holds};
use crate::syntax::ast::{ClauseKind, Declared, ExprKind};
use crate::syntax::name_for;
use model::NameKind;
use model::board::Way;
use model::source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_COPIES_OF_A_CARD: i64 = 1000;

impl Declarer<'_, '_> {
    pub(super) fn fill_columns(&mut self, written: &[WrittenCell]) {
        let lists = written.iter().filter_map(|cell| cells::words(cell.text())).filter(|words| words.len() > 1);
        let mut tokens = self.names_in_stores();
        tokens.extend(lists.flatten().map(name_for));
        for column in 0..self.book.columns.len() {
            self.fill(column, &written.iter().filter(|cell| cell.column == column).collect::<Vec<_>>(), &tokens);
        }
        (0..self.book.columns.len()).for_each(|column| self.list_words(column));
    }

    /// Every name in what a store is said to hold, and in the lists that it names.
    fn names_in_stores(&self) -> FxHashSet<String> {
        let (mut waiting, mut lists, mut names) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for (_, clause) in self.selection.numbered() {
            match &clause.kind {
                ClauseKind::Declare(declared) if declared.what == Declared::Store => waiting.extend(&declared.values),
                ClauseKind::Let { name, value, .. } => _ = lists.insert(&name.text, value),
                _ => {}
            }
        }
        while let Some(value) = waiting.pop() {
            match &value.kind {
                ExprKind::List(items) => waiting.extend(items),
                ExprKind::Name(name) if names.insert(name.clone()) => waiting.extend(lists.get(name).copied()),
                _ => {}
            }
        }
        names
    }

    /// The rule that first fills a column says what it holds, so a later one's slip is blamed on that one.
    fn fill(&mut self, column: usize, written: &[&WrittenCell], tokens: &FxHashSet<String>) {
        let Some(first) = written.first() else { return };
        let rule_of = |cell: &WrittenCell| self.book.rule_number(cell.clause);
        let own = written.iter().take_while(|cell| rule_of(cell) == rule_of(first)).count();
        let known = &self.book.columns[column];
        let (mut holds, is_sure) = match known.holds {
            holds if matches!(holds, Holds::Copies | Holds::Text) || !known.entries.is_empty() => (holds, true),
            _ => cells::meant_by(&written[..own].iter().map(|cell| cell.text()).collect::<Vec<_>>()),
        };
        if !is_sure && let Some(flaw) = written[..own].iter().find_map(|cell| self.misfit(cell, holds)) {
            (self.book.columns[column].flaw, holds) = (Some(flaw), Holds::Text);
        }
        self.book.columns[column].holds = holds;
        // Only tokens come in copies, or go in stores.
        let is_token = holds == Holds::Words
            || tokens.contains(&format!("{}s", self.book.name(self.book.columns[column].getter).written))
            || (holds == Holds::Word && written.iter().any(|cell| tokens.contains(&name_for(cell.text()))));
        let kind = if is_token { NameKind::Token } else { NameKind::OptionValue };
        for cell in written {
            if let Some(error) = self.misfit(cell, holds) {
                self.findings.refuse(error);
                continue;
            }
            let entry = Entry { text: cell.text().into(), span: cell.span(), values: self.values(cell, holds, kind) };
            self.book.columns[column].entries.insert(cell.card, entry);
        }
    }

    fn misfit(&self, cell: &WrittenCell, holds: Holds) -> Option<Diagnostic> {
        let text = cell.text();
        let fits = match holds {
            Holds::Text => true,
            Holds::Number => cells::number(text).is_some(),
            Holds::Copies => cells::number(text).is_some_and(|copies| (0..=MAX_COPIES_OF_A_CARD).contains(&copies)),
            Holds::Numbers => cells::numbers(text).is_some(),
            Holds::Truth => cells::truth(text).is_some(),
            Holds::Word | Holds::Words => {
                let words = cells::words(text).filter(|words| holds == Holds::Words || words.len() == 1);
                if let Some(taken) = words.iter().flatten().find(|word| self.is_taken(cell, &name_for(word))) {
                    let problem = format!("`{}` means something else in this game", name_for(taken));
                    return Some(cell.error(&problem).hint("use another word, here or there"));
                }
                words.is_some()
            }
        };
        let (wanted, hint) = cells::wanted(holds);
        let shown = text[..text.floor_char_boundary(40)].replace('\n', " ");
        (!fits).then(|| cell.error(&format!("`{shown}` is not {wanted}")).hint(hint))
    }

    fn is_taken(&self, cell: &WrittenCell, word: &str) -> bool {
        let new = self.new_name(cell.clause, word, cell.span(), NameKind::Token);
        let clashes = self.declared.names.clash(self.book, Space::Value, &new).is_some();
        self.known_word(word).is_none() && (clashes || is_needed_name(word))
    }

    /// Those of a cell that fits. A new word is of this kind.
    fn values(&mut self, cell: &WrittenCell, holds: Holds, kind: NameKind) -> Vec<Face> {
        let text = cell.text();
        let numbers = match holds {
            Holds::Text => Vec::new(),
            Holds::Truth => cells::truth(text).map(i64::from).into_iter().collect(),
            Holds::Number | Holds::Copies | Holds::Numbers => cells::numbers(text).unwrap_or_default(),
            Holds::Word | Holds::Words => {
                let words = cells::words(text).unwrap_or_default().into_iter();
                return words.map(|word| self.cell_word(cell, word, kind)).collect();
            }
        };
        numbers.into_iter().map(Face::Number).collect()
    }

    fn cell_word(&mut self, cell: &WrittenCell, typed: &str, kind: NameKind) -> Face {
        let word = name_for(typed);
        if let Some(known) = self.known_word(&word).map(Face::Word).or(Way::named(&word).map(Face::Way)) {
            return known;
        }
        let name = self.add(self.new_name(cell.clause, &word, cell.span(), kind));
        self.keep_spelling(name, typed);
        Face::Word(name)
    }

    /// A column of words is listed by its plural, if nothing else has that name.
    fn list_words(&mut self, column: usize) {
        let known = &self.book.columns[column];
        let getter = self.book.name(known.getter);
        let plural = format!("{}s", getter.written);
        let is_free = [Space::Value, Space::Option].iter().all(|&it| self.declared.names.all(it, &plural).is_empty());
        if known.list.is_none() && known.holds == Holds::Word && is_free && BuiltIn::named(&plural).is_none() {
            let list = self.new_name(getter.clause, &plural, getter.span, NameKind::Definition);
            self.book.columns[column].list = Some(self.declared.names.declare(self.book, list));
        }
    }
}
