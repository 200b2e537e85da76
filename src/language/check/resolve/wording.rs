//! The names in `say`, `because` and `write`.

use super::Resolver;
use crate::check::Primitive;
use crate::check::names::Space;
use crate::check::rulebook::Subject;
use crate::check::tree::{Act, Saying, Verb};
use crate::syntax::ast::{self, Writing};
use model::board::Way;
use model::source::{Diagnostic, Span};
use model::{ClauseId, Corner, FenField, NameKind, Spelling};
use std::ops::RangeInclusive;

/// The first two fields of a FEN are the pieces and the player to move.
const FIELDS: RangeInclusive<usize> = 3..=12;

impl<'a> Resolver<'a, '_> {
    pub(super) fn saying(&mut self, saying: &'a ast::Saying) -> Saying {
        Saying { parts: saying.parts.clone(), values: saying.values.iter().map(|value| self.expr(value)).collect() }
    }

    pub(super) fn reason(&mut self, reason: &'a ast::Saying, act: Option<&Act>, span: Span) -> Saying {
        if act.is_some_and(|act| matches!(act.verb, Verb::Primitive(it) if it != Primitive::Finish)) {
            let error = Diagnostic::error(span, "`because` says why the game ends, and this does not end it");
            self.findings.refuse(error.hint("to tell the players something, write `say \"...\"`"));
        }
        self.saying(reason)
    }

    pub(super) fn value_or_verb(&mut self, name: &ast::Name) -> Option<Subject> {
        match self.find(Space::Verb, &name.text, name.span) {
            Some(verb) => Some(Subject { name: verb, span: name.span }),
            None => self.subject(name),
        }
    }

    pub(super) fn writing(&mut self, writing: &'a Writing, clause: ClauseId, span: Span) {
        self.book.notation.is_standard |= matches!(writing, Writing::Moves { .. } | Writing::Cells { .. });
        match writing {
            Writing::Moves { unlettered } => {
                let kinds = |names: &Vec<ast::Name>| {
                    names.iter().filter_map(|name| self.named(name, &[NameKind::Kind], "a kind of piece")).collect()
                };
                self.book.notation.unlettered = unlettered.as_ref().map(kinds);
            }
            Writing::Cells { corner } => self.book.notation.numbered_from = corner.as_ref().map(|it| self.corner(it)),
            Writing::Route(track) => self.book.route = Some((clause, self.expr(track))),
            Writing::Warning { text, condition } => {
                let condition = self.expr(condition);
                self.book.warnings.push((clause, condition));
                self.book.notation.warnings.push(text.clone());
            }
            Writing::Columns { skipped } => self.columns(skipped),
            Writing::Header { name, .. } if name.is_empty() || !name.chars().all(char::is_alphanumeric) => {
                self.findings.refuse(Diagnostic::error(span, "a header's name is one word"));
            }
            Writing::Header { name, value } => _ = self.book.notation.headers.insert(name.clone(), value.clone()),
            Writing::Field { name, is_inverted, number, letters } => {
                self.field(name, *is_inverted, *number, letters, span);
            }
            Writing::Sign { sign: text, .. } | Writing::Spelling { text, .. }
                if text.is_empty() || text.contains(char::is_whitespace) =>
            {
                self.findings.refuse(Diagnostic::error(span, "what is written must be one word, with no spaces"));
            }
            Writing::Sign { said, sign } => _ = self.book.notation.signs.insert(said.clone(), sign.clone()),
            Writing::Spelling { names, text } => self.spelling(names, text, span),
        }
    }

    fn columns(&mut self, skipped: &[ast::Name]) {
        self.book.notation.skipped_letters.clear();
        for name in skipped {
            match name.text.to_lowercase().as_bytes() {
                &[letter @ b'b'..=b'z'] => self.book.notation.skipped_letters.push(letter.into()),
                _ => self.findings.refuse(Diagnostic::error(name.span, "what columns skip is one letter, from b to z")),
            }
        }
    }

    fn corner(&mut self, way: &ast::Name) -> Corner {
        if !["up_left", "up_right", "down_left", "down_right"].contains(&way.text.as_str()) {
            let error = Diagnostic::error(way.span, "the numbers start from a corner");
            self.findings.refuse(error.hint("write `up_left`, `up_right`, `down_left` or `down_right`"));
        }
        Corner { is_up: way.text.starts_with("up"), is_left: way.text.ends_with("left") }
    }

    fn field(
        &mut self,
        name: &ast::Name,
        is_inverted: bool,
        number: usize,
        letters: &[(String, ast::Name)],
        span: Span,
    ) {
        let is_listed = is_inverted || !letters.is_empty();
        let found = match is_listed {
            true => self.named(name, &[NameKind::Mark], "a mark"),
            false => self.named(name, &[NameKind::Mark, NameKind::Variable], "a mark or a variable"),
        };
        let problem = if !FIELDS.contains(&number) {
            format!("a field's number is from {} to {}", FIELDS.start(), FIELDS.end())
        } else if is_listed && (letters.is_empty() || letters.iter().any(|(letter, _)| letter.chars().count() != 1)) {
            "give one letter for each cell, as in `as \"K\" on h1`".to_owned()
        } else {
            let letters = letters.iter().flat_map(|(letter, cell)| letter.chars().map(|it| (it, cell.text.clone())));
            let field = found.map(|name| (number, FenField { name, is_inverted, letters: letters.collect() }));
            return self.book.notation.fields.extend(field);
        };
        self.findings.refuse(Diagnostic::error(span, problem));
    }

    fn spelling(&mut self, names: &[ast::Name], text: &str, span: Span) {
        let (first, words) = (&names[0], &names[1..]);
        let verb = self.find(Space::Verb, &first.text, first.span).map(|id| self.book.name(id));
        if let Some(name) = verb.filter(|name| name.kind == NameKind::Move).map(|name| name.text.clone()) {
            use NameKind::{Kind, Mark, OptionValue, Player, Tag, Token};
            let words = words.iter().filter_map(|word| match Way::named(&word.text) {
                Some(_) => Some(word.text.clone()),
                None => self.named(word, &[Player, Kind, Tag, Mark, Token, OptionValue], "a word that a move chooses"),
            });
            let spelling = Spelling { name, words: words.collect(), text: text.to_owned() };
            return self.book.notation.spellings.push(spelling);
        }
        let Some(name) = self.named(first, &[NameKind::Kind, NameKind::Player], "a move, a kind or a player") else {
            return;
        };
        match text.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() && words.is_empty() => {
                self.book.notation.letters.insert(name, letter.to_ascii_uppercase().into());
            }
            _ => self.findings.refuse(Diagnostic::error(span, "a kind or a player is written as one letter, A to Z")),
        }
    }

    /// The outward name of a declared value of one of these kinds.
    fn named(&mut self, name: &ast::Name, kinds: &[NameKind], wanted: &str) -> Option<String> {
        let found = self.subject(name)?.name;
        let found = self.book.name(found);
        if kinds.contains(&found.kind) {
            return Some(found.text.clone());
        }
        self.findings.refuse(Diagnostic::error(name.span, format!("`{}` is not {wanted}", name.text)));
        None
    }
}
