//! Goes through all the clauses, and gives options, variables and stores their types.

use super::actions::given_by;
use super::wanted::Typed;
use super::{Typer, TypingContext};
use crate::check::built_in::Primitive;
use crate::check::rulebook::{Declaration, Given, Hook, OptionDeclaration, Script, Subject};
use crate::check::tree::{Expr, ExprKind, Local, NameId, Verb};
use crate::check::types::{Sort, Sorts, Type};
use crate::syntax::ast::Declared;
use model::source::Span;
use model::{ClauseId, NameKind};
use std::collections::BTreeSet;

impl Typer<'_> {
    pub(super) fn whole_book(&mut self) {
        let book = self.book;
        self.ground();
        for (&id, declared) in &book.moves {
            self.enter(declared.clause);
            self.guard(&declared.guard);
            self.known
                .given
                .insert(Verb::Move(id), declared.locals().map(|local| self.locals[local.index()]).collect());
        }
        for declared in book.moves.values() {
            self.enter(declared.clause);
            self.block(&declared.effects);
        }
        let setup_turns = book.setup_turns.iter().map(|turn| &turn.script);
        let endings = book.endings.iter().map(|ending| &ending.script);
        let scripts = book.setups.iter().chain(setup_turns).chain(&book.turns).chain(endings).chain(&book.when_stuck);
        scripts.chain(&book.rounds).chain(&book.turn_promises).for_each(|script| self.script(script));
        for ending in &book.endings {
            self.enter(ending.script.clause);
            self.condition(&ending.condition);
        }
        for afterwards in &book.afterwards {
            self.enter(afterwards.clause);
            self.condition(&afterwards.condition);
        }
        for (clause, condition) in &book.warnings {
            self.enter(*clause);
            self.condition(condition);
        }
        for highlight in &book.highlights {
            self.enter(highlight.clause);
            self.optional_condition(&highlight.when);
            let cells = self.typed(&highlight.cells);
            self.set(cells);
        }
        if let Some((clause, track)) = &book.route {
            self.enter(*clause);
            let track = self.typed(track);
            self.set(track);
        }
        for must in &book.musts {
            self.enter(must.clause);
            let amount = must.amount.as_ref().map(|amount| self.typed(amount));
            if let Some(amount) = amount.filter(|amount| !matches!(amount.is, Type::Number | Type::Store { .. })) {
                self.mismatch(amount, "a store or a number");
            }
        }
        for without in &book.withouts {
            self.enter(without.clause);
            self.without(&without.tags, &without.pieces);
        }
        self.hooks_and_unused_actions();
        for must in &book.musts {
            if let Some(weight) = &must.weight {
                self.enter(must.clause);
                self.with_given(must.verbs[0], &weight.bindings, |this| this.number_expr(&weight.value));
            }
        }
        self.unused_definitions();
    }

    fn enter(&mut self, clause: ClauseId) {
        self.context = TypingContext { source: self.book.span_of(clause), ..TypingContext::default() };
    }

    fn script(&mut self, script: &Script) {
        self.enter(script.clause);
        self.block(&script.body);
    }

    /// What is settled before the game starts.
    fn ground(&mut self) {
        let book = self.book;
        for name in book.options.iter().map(|option| option.name).chain(book.declarations.keys().copied()) {
            self.declared_value(name);
        }
        book.seatings.iter().flatten().for_each(|side| self.optional_condition(&side.when));
        for board in &book.boards {
            let shape = self.typed(&board.shape);
            if shape.is != Type::Shape {
                self.mismatch(shape, "a board, such as `square(8)`");
            }
            for cells in board.only.iter().chain(&board.without) {
                let cells = self.typed(cells);
                self.set(cells);
            }
        }
        self.tile_types();
        let rounds = book.setup_turns.iter().flat_map(|turn| &turn.rounds);
        book.bounds
            .iter()
            .map(|bound| &bound.most)
            .chain(rounds)
            .chain(book.boards.iter().flat_map(|board| &board.height))
            .for_each(|number| self.number_expr(number));
        for Subject { name, span } in book.bounds.iter().map(|bound| bound.subject) {
            if book.name(name).is_definition() {
                let list = Typed { is: self.definition(name, Vec::new(), span), span };
                self.words_of(list, Sorts::of(&[Sort::Tag, Sort::Mark]), "tags or marks");
            }
        }
        for hiding in &book.hidings {
            self.hidden(hiding.subject);
            if hiding.only_contents && book.name(hiding.subject.name).kind != NameKind::Store {
                self.error_with_hint(hiding.subject.span, "only a store has contents", "leave out `contents of`");
            }
        }
    }

    fn hidden(&mut self, Subject { name, span }: Subject) {
        let can_hide = match self.book.declarations.get(&name) {
            Some(declared) => !matches!(declared.what, Declared::Token | Declared::History),
            None if self.book.board_named(name).is_some() => true,
            None if self.book.definitions.get(&name).is_some_and(|list| list.params().is_empty()) => {
                let list = Typed { is: self.definition(name, Vec::new(), span), span };
                self.words_of(list, Sorts::of(&[Sort::Kind, Sort::Tag, Sort::Mark]), "kinds, tags or marks");
                true
            }
            None => false,
        };
        if !can_hide {
            self.error(span, "only a kind, tag, mark, store or variable, or a list of them, can be hidden");
        }
    }

    /// The hooks on an action wait until it is known what the action is given.
    fn hooks_and_unused_actions(&mut self) {
        let book = self.book;
        let mut waiting: BTreeSet<Verb> = book.hooks.keys().copied().collect();
        waiting.extend(book.actions.keys().map(|&name| Verb::Action(name)));
        while let Some(&first) = waiting.first() {
            let is_known = |verb: &&Verb| !matches!(verb, Verb::Action(_)) || self.known.given.contains_key(verb);
            let mut ready: Vec<Verb> = waiting.iter().filter(is_known).copied().collect();
            if let (true, Verb::Action(name)) = (ready.is_empty(), first) {
                let action = &book.actions[&name];
                let types = action.params.iter().map(|param| if param.is_piece { Type::Piece } else { Type::Unknown });
                self.enter(action.clause);
                self.action_body(name, types.collect(), Default::default());
                ready.push(first);
            }
            for verb in ready {
                waiting.remove(&verb);
                book.hooks_on(verb).iter().for_each(|hook| self.hook(verb, hook));
            }
        }
    }

    fn hook(&mut self, verb: Verb, hook: &Hook) {
        self.enter(hook.clause);
        self.with_given(verb, &hook.bindings, |this| {
            this.optional_condition(&hook.text.when);
            this.block(&hook.text.body);
        });
    }

    /// Runs `inside` with some names standing for the values that a verb gives.
    fn with_given(&mut self, verb: Verb, bindings: &[(Local, Given)], inside: impl FnOnce(&mut Self)) {
        let given = match verb {
            Verb::Primitive(Primitive::Send) => self.sent(),
            Verb::Primitive(primitive) => given_by(primitive),
            _ => self.known.given[&verb].clone(),
        };
        let type_of = |given_as: Given| if let Given::Value(place) = given_as { given[place] } else { Type::Piece };
        let (locals, types): (Vec<Local>, Vec<Type>) =
            bindings.iter().map(|&(local, given)| (local, type_of(given))).unzip();
        self.with_locals(&locals, &types, inside);
    }

    fn unused_definitions(&mut self) {
        let used: BTreeSet<NameId> = self.known.definitions.keys().map(|used| used.definition).collect();
        for (&name, definition) in &self.book.definitions {
            let declared = self.book.name(name);
            if used.contains(&name) && !definition.params().is_empty() {
                continue;
            }
            self.enter(definition.layers.last().map_or(declared.clause, |layer| layer.clause));
            let args = vec![Type::Unknown; definition.params().len()];
            let value = Typed { is: self.definition(name, args, declared.span), span: self.context.source };
            if declared.kind == NameKind::Region {
                self.set(value);
            } else if self.book.special.score == Some(name) {
                self.score(value);
            } else if [self.book.special.payoff, self.book.special.placing].contains(&Some(name)) {
                self.number(value);
            } else if self.book.special.visible == Some(name) {
                self.set(value);
            } else if self.book.teams.contains(&name) {
                self.words_of(value, Sorts::PLAYERS, "a list of players");
            }
        }
    }

    /// The type of an option, a variable, a store or a history.
    pub(super) fn declared_value(&mut self, name: NameId) -> Type {
        if let Some(&known) = self.known.values.get(&name) {
            return known;
        }
        // A declaration that uses itself finds this.
        self.known.values.insert(name, Type::Unknown);
        let outer = (std::mem::take(&mut self.context), self.reads_position);
        self.enter(self.book.name(name).clause);
        let found = match self.book.declarations.get(&name) {
            Some(declared) => self.declaration(name, declared),
            None => self.book.options.iter().find(|it| it.name == name).map_or(Type::Unknown, |it| self.option(it)),
        };
        (self.context, self.reads_position) = outer;
        self.known.values.insert(name, found);
        found
    }

    fn option(&mut self, option: &OptionDeclaration) -> Type {
        option.default.iter().for_each(|default| _ = self.expr(default));
        let values = self.typed(&option.values);
        match values.is {
            Type::Range | Type::Numbers => Type::Number,
            Type::Truths => Type::Truth,
            Type::Words { sorts, .. } if sorts != Sorts::NONE => Type::word(sorts),
            Type::Jumble => Type::Unknown,
            _ => self.mismatch(values, "a range, or a list of the option's values"),
        }
    }

    /// In a variable's list, the first name that is something other than a word.
    fn taken_word(&self, declared: &Declaration) -> Option<Span> {
        let ExprKind::List(items) = &declared.values.as_ref()?.kind else { return None };
        let is_word = |item: &&Expr| self.types[item.id.index()].is_some_and(|is| is.sorts().is_some());
        items.iter().find(is_word).and(items.iter().find(|item| !is_word(item))).map(|item| item.span)
    }

    fn declaration(&mut self, name: NameId, declared: &Declaration) -> Type {
        let values = declared.values.as_ref().map(|values| self.typed(values));
        let holds = match (declared.what, values) {
            (Declared::History, _) => return Type::History,
            (Declared::Sheet, Some(values)) => {
                let sorts = self.words_of(values, Sorts::ANY, "a list of words").sorts().unwrap_or(Sorts::ANY);
                return Type::Words { sorts, has_each: false };
            }
            (Declared::Store, Some(values)) if values.is == Type::Jumble => {
                return Type::Store { holds: Sorts::FACES, name: Some(name) };
            }

            (Declared::Store, Some(values)) => {
                let holds = match values.is.is_numeric() {
                    true => Some(Sorts::NUMBERS),
                    false => self.words_of(values, Sorts::ANY, "a list of words, or some numbers").sorts(),
                };
                let (holds, name) = (holds.unwrap_or(Sorts::ANY), Some(name));
                declared.row.iter().for_each(|size| self.number_expr(size));
                return if declared.row.is_some() { Type::Stores { holds, name } } else { Type::Store { holds, name } };
            }
            (Declared::Var, Some(values)) => match values.is {
                Type::Range | Type::Numbers => Type::Number,
                Type::Truths => Type::Truth,
                Type::Jumble | Type::Cells if let Some(word) = self.taken_word(declared) => {
                    let message = "this has a meaning already, so it cannot be one of the variable's words";
                    self.error_with_hint(word, message, "use another word")
                }
                Type::Cells => Type::Cell,
                Type::Pieces => Type::Piece,
                Type::Words { sorts, .. } if sorts.has(Sort::Player) => Type::word(sorts.or(Sorts::PLAYERS)),
                Type::Words { sorts, .. } if sorts != Sorts::NONE => Type::word(sorts),
                _ => self.mismatch(values, "a range, `cells`, `pieces`, `players`, or a list of words or numbers"),
            },
            (Declared::Var, None) if self.book.bounds.iter().any(|bound| bound.subject.name == name) => Type::Number,
            (Declared::Var, None) => Type::Truth,
            _ => return Type::Unknown,
        };
        if let Some(initial) = declared.initial.as_ref().map(|initial| self.typed(initial))
            && ![holds, initial.is].contains(&Type::Unknown)
            && std::mem::discriminant(&holds) != std::mem::discriminant(&initial.is)
        {
            let hint = "say what it holds with `in`, as in `var lives in 0..3 = 3`";
            self.error_with_hint(initial.span, "the variable cannot hold this", hint);
        }
        holds
    }
}
