//! Names and calls in expressions.

use super::Resolver;
use crate::check::built_in::{BuiltIn, looks_like_cell};
use crate::check::findings::wrong_count;
use crate::check::names::Space;
use crate::check::rulebook::Meant;
use crate::check::tree::{Binder, Expr, ExprId, ExprKind, Infix, NameId, Offered, Prefix};
use crate::check::types::Type;
use crate::edition::Change;
use crate::syntax::ast::{self, ClauseKind};
use model::NameKind;
use model::source::{Diagnostic, Span};
use std::sync::LazyLock;

/// What a column is given.
static A_CARD: LazyLock<[ast::Name; 1]> = LazyLock::new(|| [ast::Name { text: "card".into(), span: Span::default() }]);

impl<'a> Resolver<'a, '_> {
    pub(super) fn node(&mut self, kind: ExprKind, span: Span) -> Expr {
        self.book.types.push(Type::Unknown);
        Expr { kind, span, id: ExprId(self.book.types.len() as u32 - 1) }
    }

    pub(super) fn optional_expr(&mut self, expr: &'a Option<ast::Expr>) -> Option<Expr> {
        expr.as_ref().map(|expr| self.expr(expr))
    }

    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Expr {
        self.read_from(expr.span);
        let kind = match &expr.kind {
            ast::ExprKind::Number(number) => ExprKind::Number(*number),
            ast::ExprKind::Text(text) => ExprKind::Text(text.clone()),
            ast::ExprKind::Name(name) => return self.name(name, expr.span),
            ast::ExprKind::List(items) => ExprKind::List(items.iter().map(|item| self.expr(item)).collect()),
            ast::ExprKind::Call(call) => self.call(call, expr.span),
            ast::ExprKind::Prefix(prefix, operand) => {
                let operand = match (prefix, &operand.kind) {
                    (Prefix::My | Prefix::Enemy, ast::ExprKind::Name(name)) => self.owned_name(name, operand.span),
                    _ => self.expr(operand),
                };
                ExprKind::Prefix(*prefix, operand.into())
            }
            ast::ExprKind::Infix(infix, a, b) => ExprKind::Infix(*infix, self.expr(a).into(), self.expr(b).into()),
            ast::ExprKind::Is(a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                self.book.after_is.insert(b.id);
                ExprKind::Infix(if self.describes_places(&b) { Infix::In } else { Infix::Is }, a.into(), b.into())
            }
            ast::ExprKind::Of(thing, holder) => {
                ExprKind::Of { thing: self.place(thing).into(), holder: self.expr(holder).into() }
            }
            ast::ExprKind::If(parts) => ExprKind::If(parts.each_ref().map(|part| self.expr(part)).into()),
            ast::ExprKind::Filter(binder) => self.scoped(|this| ExprKind::Filter(this.binder(binder).into())),
            ast::ExprKind::Total(value, binder) => self.scoped(|this| {
                let binder = this.binder(binder);
                ExprKind::Total(this.expr(value).into(), binder.into())
            }),
            ast::ExprKind::Can(player, call) => {
                let offered = self.offered(call);
                self.can(player, offered, false)
            }
            ast::ExprKind::CanPlay(player, name) => {
                let offered = self.group(name).map(|group| Offered { group, args: Vec::new() });
                self.can(player, offered, true)
            }
        };
        self.node(kind, expr.span)
    }

    /// Whether it says what a cell or a piece is like, so that it holds of a set if it does of each member.
    fn describes_places(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::BuiltIn(built_in, _) => matches!(built_in, BuiltIn::Empty | BuiltIn::Mine | BuiltIn::Enemy),
            ExprKind::Word(name) => {
                matches!(self.book.name(*name).kind, NameKind::Kind | NameKind::Tag | NameKind::Mark | NameKind::Player)
            }
            ExprKind::Prefix(Prefix::My | Prefix::Enemy, inner) => self.describes_places(inner),
            _ => false,
        }
    }

    fn can(&mut self, player: &'a ast::Expr, offered: Option<Offered>, legally: bool) -> ExprKind {
        let player = self.expr(player).into();
        let Some(offered) = offered else { return ExprKind::Invalid };
        ExprKind::Can { player, offered, legally }
    }

    /// What `set` or `clear` names. There a local or an option with the name of a function or a variable is no rival.
    pub(super) fn place(&mut self, expr: &'a ast::Expr) -> Expr {
        let kind = match &expr.kind {
            ast::ExprKind::Name(name) => return self.owned_name(name, expr.span),
            ast::ExprKind::Call(call) if call.args.len() == 1 && self.scope.local(&call.name.text).is_some() => {
                self.of(call)
            }
            _ => return self.expr(expr),
        };
        self.node(kind, expr.span)
    }

    /// Leaves its name bound.
    pub(super) fn binder(&mut self, binder: &'a ast::Binder) -> Binder {
        let domain = self.expr(&binder.domain);
        let local = self.bind(&binder.name);
        self.note_source(local, &domain);
        Binder { local, domain, filter: self.optional_expr(&binder.filter) }
    }

    pub(super) fn offered(&mut self, call: &'a ast::Call) -> Option<Offered> {
        let args = self.arguments(call);
        Some(Offered { group: self.group(&call.name)?, args })
    }

    pub(super) fn arguments(&mut self, call: &'a ast::Call) -> Vec<Expr> {
        call.args.iter().map(|argument| self.expr(&argument.value)).collect()
    }

    pub(super) fn name(&mut self, name: &'a str, span: Span) -> Expr {
        if self.scope.local(name).is_some() || !self.means_option(name) {
            return self.owned_name(name, span);
        }
        let option = self.find(Space::Option, name, span);
        let kind = option.map_or(ExprKind::Invalid, |option| self.declared_value(option, span));
        self.node(kind, span)
    }

    fn means_option(&self, name: &str) -> bool {
        let (names, book, rule) = (&self.declared.names, &*self.book, self.scope.rule);
        let Some(option) = names.find(book, Space::Option, name, rule) else { return false };
        names.find(book, Space::Value, name, rule).is_none_or(|value| {
            self.selection.gives_way_to_option(book.name(value.name))
                || names.nearness(book, value.name, rule) <= names.nearness(book, option.name, rule)
        })
    }

    /// As [`Self::name`], but what each player has comes before an option of the same name.
    fn owned_name(&mut self, name: &'a str, span: Span) -> Expr {
        let kind = if let Some(local) = self.scope.local(name) {
            self.book.mentions.push((span, Meant::Local(local)));
            ExprKind::Local(local)
        } else if self.scope.absent.is_skipped_for(name) {
            ExprKind::Invalid
        } else if name == "usual" && self.scope.usual_params.is_some() {
            ExprKind::Usual(Vec::new())
        } else if let Some(declared) = self.find(Space::Value, name, span) {
            self.declared_value(declared, span)
        } else if let Some(built_in) = BuiltIn::named(name) {
            self.built_in(built_in, Vec::new(), span)
        } else if let Some(option) = self.find(Space::Option, name, span) {
            self.declared_value(option, span)
        } else if looks_like_cell(name) || self.names_a_boards_cell(name) {
            ExprKind::Cell(name.into())
        } else if self.scope.absent.names.contains(&name) {
            self.findings.add(Diagnostic::error(span, format!("`{name}` is not among what this move chooses")));
            ExprKind::Invalid
        } else {
            self.unknown_value(name, span);
            ExprKind::Invalid
        };
        self.node(kind, span)
    }

    fn declared_value(&mut self, id: NameId, span: Span) -> ExprKind {
        self.note_use(id);
        match self.book.name(id) {
            name if name.is_word() => ExprKind::Word(id),
            name if name.is_definition() => self.definition(id, Vec::new(), span),
            name if name.kind == NameKind::Option => ExprKind::Option(id),
            _ => ExprKind::State(id),
        }
    }

    fn call(&mut self, call: &'a ast::Call, span: Span) -> ExprKind {
        let name = call.name.text.as_str();
        if let Some(label) = call.args.iter().find_map(|argument| argument.label.as_ref()) {
            self.arguments(call);
            return self
                .invalid(Diagnostic::error(label.span, "only an action's values can be named; give these in order"));
        }
        if let (Some(count @ 1..), "usual") = (self.scope.usual_params, name) {
            let args = self.arguments(call);
            if args.len() != count {
                return self.invalid(wrong_count(name, &vec!["..."; count], args.len(), span));
            }
            return ExprKind::Usual(args);
        }
        // A local or a word named like a function does not hide it: `cell of piece`, `square(8)`.
        let declared = self.declared.names.find(self.book, Space::Value, name, self.scope.rule).map(|found| found.name);
        let hides_function =
            |id: &NameId| !matches!(self.book.name(*id).kind, NameKind::OptionValue | NameKind::Player);
        let is_function = |built_in: &BuiltIn| {
            let is_local = self.scope.local(name).is_some();
            let is_a_count = is_local && call.args.len() == 1 && !(built_in.takes(1) && self.has_shapes());
            (!built_in.params().is_empty() || (*built_in == BuiltIn::Opponent && !is_local))
                && !(built_in.gives_way() && is_a_count)
        };
        let edition = self.book.edition;
        let locals_hide_it = !edition.has(Change::OwnNamesShadow) && !edition.reserves(name);
        let is_games_own = declared.is_some_and(|id| self.book.name(id).span.file != 0);
        if locals_hide_it && !is_games_own && call.args.len() == 1 && self.scope.local(name).is_some() {
            return self.of(call);
        }
        match (declared.filter(hides_function), BuiltIn::named(name).filter(is_function)) {
            (Some(id), _) if !self.params_of(id).is_empty() => {
                self.find(Space::Value, name, call.name.span);
                self.note_use(id);
                let args = self.arguments(call);
                self.definition(id, args, span)
            }
            (None, Some(built_in)) => {
                let args = if built_in == BuiltIn::Walk { self.walk_arguments(call) } else { self.arguments(call) };
                self.built_in(built_in, args, span)
            }
            _ if call.args.len() == 1 => self.of(call),
            _ => match (self.name(name, call.name.span).kind, self.arguments(call).len()) {
                (value, 0) | (value @ ExprKind::Invalid, _) => value,
                (_, given) => self.invalid(wrong_count(name, &[], given, span)),
            },
        }
    }

    fn of(&mut self, call: &'a ast::Call) -> ExprKind {
        let thing = self.owned_name(&call.name.text, call.name.span);
        ExprKind::Of { thing: thing.into(), holder: self.expr(&call.args[0].value).into() }
    }

    pub(super) fn params_of(&self, name: NameId) -> &'a [ast::Name] {
        match &self.selection.clause(self.book.name(name).clause).kind {
            ClauseKind::Let { params, .. } => params,
            ClauseKind::Cards(_) if self.book.columns.iter().any(|column| column.getter == name) => &*A_CARD,
            _ => &[],
        }
    }

    fn definition(&mut self, id: NameId, args: Vec<Expr>, span: Span) -> ExprKind {
        let params: Vec<&str> = self.params_of(id).iter().map(|param| param.text.as_str()).collect();
        if params.len() != args.len() {
            return self.invalid(wrong_count(&self.book.name(id).written, &params, args.len(), span));
        }
        if let Some(flaw) = self.book.columns.iter().find(|it| it.getter == id).and_then(|column| column.flaw.clone()) {
            self.findings.refuse(flaw.note(span, "that column is read here"));
            self.findings.is_table_unread = true;
            return ExprKind::Invalid;
        }
        ExprKind::Definition(id, args)
    }

    fn built_in(&mut self, built_in: BuiltIn, args: Vec<Expr>, span: Span) -> ExprKind {
        if !built_in.takes(args.len()) {
            return self.invalid(wrong_count(built_in.name(), built_in.params(), args.len(), span));
        }
        ExprKind::BuiltIn(built_in, args)
    }

    fn invalid(&mut self, error: Diagnostic) -> ExprKind {
        self.findings.add(error);
        ExprKind::Invalid
    }
}
