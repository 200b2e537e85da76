//! `look`, `layout` and `highlight`.

use super::Resolver;
use crate::check::names::Space;
use crate::check::rulebook::{Appearance, HighlightClause, Laid, Subject};
use crate::syntax::ast;
use model::looks::{Arrangement, BOARD, GAP, HighlightInfo};
use model::source::{Diagnostic, Span};
use model::{Look, NameKind};

impl<'a> Resolver<'a, '_> {
    pub(super) fn look(&mut self, names: &[ast::Name], look: &Look, color: &Option<String>, span: Span) {
        if look.symbol.as_ref().is_some_and(|symbol| !(1..=4).contains(&symbol.chars().count())) {
            self.findings.refuse(Diagnostic::error(span, "a symbol is one character, or a few at most"));
        }
        let is_drawn = look.symbol.is_some() || color.is_some() || look.arrangement.is_some() || look.is_outlined;
        let look = Look { color: self.color(color, span), ..look.clone() };
        for name in names {
            if self.is_undeclared(name, BOARD) {
                self.look_of_board(&look, name.span);
                continue;
            }
            let Some(subject) = (if is_drawn { self.subject(name) } else { self.value_or_verb(name) }) else {
                continue;
            };
            if let Some(error) = self.misfit(subject, &look) {
                self.findings.refuse(error);
            }
            self.book.appearances.push(Appearance { subject, look: look.clone() });
        }
    }

    /// The store after `on`.
    pub(super) fn pile_named(&mut self, name: &ast::Name) -> Option<String> {
        let found = self.subject(name)?.name;
        if self.book.name(found).kind != NameKind::Store {
            self.findings
                .refuse(Diagnostic::error(name.span, format!("`{}` is no store, so it cannot be clicked", name.text)));
        }
        Some(self.book.name(found).text.clone())
    }

    fn look_of_board(&mut self, look: &Look, span: Span) {
        let says_more = look.symbol.is_some() || look.name.is_some() || look.is_hidden || look.is_outlined;
        if says_more || look.arrangement.is_some() || look.pile.is_some() {
            let error = Diagnostic::error(span, "the board takes only a `color`");
            self.findings
                .refuse(error.hint("for its style, end the `board` line with `drawn as chequered` or the like"));
        }
        self.book.board_color = look.color;
    }

    /// The error of a look that would do nothing to this sort of name.
    fn misfit(&self, Subject { name, span }: Subject, look: &Look) -> Option<Diagnostic> {
        let (kind, declared) = (self.book.name(name).kind, self.book.declarations.get(&name));
        let message = match look.arrangement {
            // What a tile shows at an edge may be spread over the tile.
            Some(Arrangement::Spread) if matches!(kind, NameKind::Token | NameKind::OptionValue) => return None,
            Some(_) if !matches!(kind, NameKind::Store | NameKind::Definition) => {
                "only a store can be held, fanned, spread, stacked or counted"
            }
            Some(Arrangement::Held) if declared.is_some_and(|declared| !declared.per_player) => {
                "only a store that is `for each player` can be held"
            }
            _ if look.pile.is_some() && kind != NameKind::Move => "only a move can be made `on` a pile",
            _ if look.is_outlined && kind != NameKind::Region => "only a region can be outlined",
            _ => return None,
        };
        Some(Diagnostic::error(span, message))
    }

    pub(super) fn layout(&mut self, rows: &[Vec<ast::Name>]) {
        let mut seen: Vec<&ast::Name> = Vec::new();
        for name in rows.iter().flatten().filter(|name| name.text != GAP) {
            if let Some(first) = seen.iter().find(|first| first.text == name.text) {
                let error = Diagnostic::error(name.span, format!("`{}` can lie in only one place", name.text));
                self.findings.refuse(error.note(first.span, "it is here too"));
            }
            seen.push(name);
        }
        self.book.layout = rows.iter().map(|row| row.iter().filter_map(|name| self.laid(name)).collect()).collect();
    }

    fn laid(&mut self, name: &ast::Name) -> Option<Laid> {
        if let Some(word) = [BOARD, GAP].into_iter().find(|word| self.is_undeclared(name, word)) {
            return Some(Laid::Word(word));
        }
        let subject = self.subject(name)?;
        if !matches!(self.book.name(subject.name).kind, NameKind::Store | NameKind::Variable | NameKind::Definition) {
            let error = Diagnostic::error(name.span, format!("`{}` has no place of its own on the table", name.text));
            self.findings.refuse(error.hint("a layout holds stores, sheets, variables, boards and `gap`"));
        }
        Some(Laid::Named(subject))
    }

    pub(super) fn highlight(&mut self, cells: &'a ast::Expr, when: &'a Option<ast::Expr>, info: HighlightInfo) {
        let (clause, cells, when) = (self.scope.clause, self.expr(cells), self.optional_expr(when));
        self.book.highlights.push(HighlightClause { clause, cells, when, info });
    }

    pub(super) fn color(&mut self, color: &Option<String>, span: Span) -> Option<[u8; 3]> {
        let parsed = color.as_deref().and_then(parse_color);
        if color.is_some() && parsed.is_none() {
            let hint = "write red, green and blue in hexadecimal, as in \"#d7263d\"";
            self.findings.refuse(Diagnostic::error(span, "this is not a colour").hint(hint));
        }
        parsed
    }

    /// Whether a name is this word, which the game does not use for something of its own.
    fn is_undeclared(&self, name: &ast::Name, word: &str) -> bool {
        name.text == word && self.declared.names.find(self.book, Space::Value, word, self.scope.rule).is_none()
    }
}

fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digit = |digit: char| digit.to_digit(16).map(|digit| digit as u8);
    let digits: Vec<u8> = text.strip_prefix('#')?.chars().map(digit).collect::<Option<_>>()?;
    match digits[..] {
        [red, green, blue] => Some([red, green, blue].map(|digit| digit * 17)),
        [_, _, _, _, _, _] => Some([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1])),
        _ => None,
    }
}
