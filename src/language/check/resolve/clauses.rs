//! Files each clause in its list of the rulebook.

use super::Resolver;
use super::hooks::WrittenHook;
use crate::check::built_in::BuiltIn;
use crate::check::names::Space;
use crate::check::rulebook::{
    Action, ActionParam, Afterwards, Bound, Declaration, Ending, Hiding, Layer, LayerChange, Move, Must,
    OptionDeclaration, Script, SetupTurn, Side, Subject, Without,
};
use crate::check::tree::NameId;
use crate::syntax::ast::{self, ClauseKind, Declared};
use model::board::Way;
use model::looks::HighlightInfo;
use model::source::{Diagnostic, Span};
use model::{Lifetime, Look};

impl<'a> Resolver<'a, '_> {
    pub(super) fn clause(&mut self, written: &'a ast::Clause) {
        let clause = self.scope.clause;
        self.book.hiders.extend(written.says_what_is_secret().then_some(clause));
        match &written.kind {
            ClauseKind::Players(players) => {
                let sides = players.iter().map(|player| self.side(player)).collect();
                self.book.seatings.push(sides);
            }
            ClauseKind::Cards(_) => self.tables(),
            ClauseKind::Board(board) => self.board(board),
            ClauseKind::Shape(shape) => self.shape(shape),
            ClauseKind::Option { name, values, default, half_of } => {
                let half_of = half_of.as_ref().and_then(|whole| {
                    let found = self.find(Space::Option, &whole.text, whole.span);
                    if found.is_none() {
                        self.findings
                            .refuse(Diagnostic::error(whole.span, format!("there is no option `{}`", whole.text)));
                    }
                    found
                });
                let (values, default) = (self.expr(values), self.optional_expr(default));
                self.book.options.push(OptionDeclaration {
                    name: self.declared.name_at[&name.span],
                    values,
                    default,
                    half_of,
                });
            }
            ClauseKind::Declare(declared) => declared.names.iter().for_each(|name| self.declaration(name, declared)),
            ClauseKind::Let { name, params, value, is_team, .. } => {
                self.book.teams.extend(is_team.then_some(self.declared.name_at[&name.span]));
                let layer = Layer { clause, change: self.meaning(params, &None, value) };
                self.book.definitions.entry(self.declared.name_at[&name.span]).or_default().layers.insert(0, layer);
            }
            ClauseKind::Redefine { name, params, when, value } => self.redefinition(name, params, when, value),
            ClauseKind::Extend { list, .. } if self.is_group(list) => {}
            ClauseKind::Extend { items, list } => {
                let hint = "outside a move or handler, `add` extends a list or a group of moves";
                let definition = self.definition_named(list, hint);
                let items = items.iter().map(|item| self.name(&item.text, item.span)).collect();
                self.add_layer(definition, LayerChange::Addition { items, list: list.span });
            }
            ClauseKind::Move(declared) => self.named_move(declared, written.span),
            ClauseKind::Action { name, params, body } => {
                let params = params.iter().map(|param| self.parameter(param)).collect();
                let action = Action { clause, params, body: self.block(body) };
                self.book.actions.insert(self.declared.name_at[&name.span], action);
            }
            ClauseKind::Setup(body) => {
                let script = self.script(body);
                self.book.setups.push(script);
            }
            ClauseKind::Round(body) => {
                let script = self.script(body);
                self.book.rounds.push(script);
            }
            ClauseKind::Placings(by) => self.placings(by),
            ClauseKind::SetupTurn { name, rounds, body } => self.setup_turn(name, rounds, body),
            ClauseKind::Turn(body) => {
                let script = self.script(body);
                self.book.turns.push(script);
            }
            ClauseKind::Handler { timing, trigger, body } => {
                self.hook(&WrittenHook { timing: Some(*timing), trigger, body })
            }
            ClauseKind::Forbid { trigger, .. } => {
                if trigger.repeats.is_some() {
                    let error = Diagnostic::error(written.span, "only a handler fires `repeatedly`");
                    self.findings.refuse(error.hint("leave it out: a `forbid` always holds"));
                }
                self.hook(&WrittenHook { timing: None, trigger, body: &[] });
            }
            ClauseKind::Must { action, params, weight, through, most } => {
                self.must(action, through, *most, weight.as_ref().map(|weight| (params.as_slice(), weight)))
            }
            ClauseKind::Without { tags, pieces } => {
                let without = Without { clause, tags: self.expr(tags), pieces: self.expr(pieces) };
                self.book.withouts.push(without);
            }
            ClauseKind::UseUp(amount) => {
                let (span, amount) = (amount.span, Some(self.expr(amount)));
                self.book.musts.push(Must {
                    clause,
                    span,
                    verbs: Vec::new(),
                    through: Vec::new(),
                    most: true,
                    amount,
                    weight: None,
                });
            }
            &ClauseKind::Afterwards { ref condition, is_for_chains, .. } => {
                let condition = self.expr(condition);
                self.book.afterwards.push(Afterwards { clause, condition, is_for_chains });
            }
            &ClauseKind::Ending { is_last, is_of_round, ref condition, ref body } => {
                let (condition, mut script) = (self.expr(condition), self.script(body));
                if is_of_round {
                    script.body = self.ending_the_round(script.body, condition.span);
                }
                self.book.endings.push(Ending { is_last, is_of_round, condition, script });
            }
            ClauseKind::Stuck(body) => {
                let script = self.script(body);
                self.book.when_stuck.push(script);
            }
            &ClauseKind::Hide { ref names, from_owner_too, only_contents } => {
                for name in names {
                    let hiding = self.subject(name).map(|subject| Hiding { subject, from_owner_too, only_contents });
                    self.book.hidings.extend(hiding);
                }
            }
            ClauseKind::Promise(promise) => self.turn_promise(promise, written.span),
            ClauseKind::Changes(changed) => self.changes(changed),
            ClauseKind::Write(writing) => self.writing(writing, clause, written.span),
            ClauseKind::Look { names, look, pile, color } => {
                let look = Look { pile: pile.as_ref().and_then(|pile| self.pile_named(pile)), ..look.clone() };
                self.look(names, &look, color, written.span);
            }
            ClauseKind::Layout(rows) => self.layout(rows),
            ClauseKind::Highlight { cells, when, is_at_the_end, title, color } => {
                let color = self.color(color, written.span);
                self.highlight(
                    cells,
                    when,
                    HighlightInfo { name: title.clone(), color, is_at_the_end: *is_at_the_end },
                );
            }
            ClauseKind::Relation { .. } | ClauseKind::Yields(_) | ClauseKind::Goes(_) | ClauseKind::Amend(_) => {}
        }
    }

    /// `add MOVE to GROUP`
    pub(super) fn extend_group(&mut self, clause: &ast::Clause) {
        let ClauseKind::Extend { items, list } = &clause.kind else { return };
        let Some(group) = self.is_group(list).then(|| self.known_group(list)).flatten() else { return };
        for added in self.groups(items) {
            for member in self.book.members(added).to_vec() {
                self.book.groups[group.index()].join(member);
            }
        }
    }

    fn is_group(&self, name: &ast::Name) -> bool {
        self.declared.groups.contains_key(&name.text)
            && self.declared.names.find(self.book, Space::Value, &name.text, self.scope.rule).is_none()
    }

    fn script(&mut self, body: &'a [ast::Statement]) -> Script {
        Script { clause: self.scope.clause, body: self.block(body) }
    }

    fn side(&mut self, player: &'a ast::PlayerEntry) -> Side {
        let facing = player.facing.as_ref().and_then(|name| {
            let way = Way::named(&name.text);
            if way.is_none() {
                let error = Diagnostic::error(name.span, format!("`{}` is not a way to face", name.text));
                let error = error.hint("write `up`, `down`, `left`, `up_right` or the like");
                self.findings.refuse(error.did_you_mean(&name.text, Way::NAMES));
            }
            way
        });
        Side { span: player.name.span, facing, when: self.optional_expr(&player.when) }
    }

    fn declaration(&mut self, name: &ast::Name, declared: &'a ast::Declaration) {
        let declared = self.selection.amended_declarations.get(&name.span).copied().unwrap_or(declared);
        let id = self.declared.name_at[&name.span];
        let bound = self.optional_expr(&declared.up_to);
        self.book.bounds.extend(bound.map(|most| Bound { subject: Subject { name: id, span: name.span }, most }));
        let (values, initial) = (self.optional_expr(&declared.values), self.optional_expr(&declared.initial));
        let only_raises_bound = self.book.name(id).span != name.span;
        if only_raises_bound {
            return;
        }
        if let Some(error) = misplaced_part(name, declared) {
            if declared.what == Declared::Token { self.findings.add(error) } else { self.findings.refuse(error) }
        }
        if declared.lifetime == Some(Lifetime::Round) && name.span.file != 0 && self.book.special.rounds.is_none() {
            self.refuse_for_want_of_rounds(name.span);
        }
        let checked = Declaration {
            what: declared.what,
            values,
            initial,
            per_player: declared.per_player,
            lifetime: declared.lifetime.unwrap_or(Lifetime::Game),
            is_bookkeeping: declared.is_bookkeeping,
            is_added_later: false,
            style: declared.style,
            is_ordered: declared.is_ordered,
            row: self.optional_expr(&declared.row),
        };
        self.book.declarations.insert(id, checked);
    }

    fn meaning(&mut self, params: &'a [ast::Name], when: &'a Option<ast::Expr>, value: &'a ast::Expr) -> LayerChange {
        let params = params.iter().map(|param| self.bind(param)).collect();
        LayerChange::Meaning { params, when: self.optional_expr(when), value: self.expr(value) }
    }

    fn redefinition(
        &mut self,
        name: &ast::Name,
        params: &'a [ast::Name],
        when: &'a Option<ast::Expr>,
        value: &'a ast::Expr,
    ) {
        let definition = self.definition_named(name, "only what `let` or `region` declared can be redefined");
        let takes = definition.map_or(params.len(), |definition| self.params_of(definition).len());
        if let Some(extra) = params.get(takes) {
            let message = format!("`{}` is not given a value for `{}`", name.text, extra.text);
            self.findings.add(Diagnostic::error(extra.span, message).hint("leave it out"));
        }
        self.scope.usual_params = Some(takes);
        let change = self.meaning(params, when, value);
        self.add_layer(definition, change);
    }

    pub(super) fn add_layer(&mut self, definition: Option<NameId>, change: LayerChange) {
        if let Some(definition) = definition {
            self.book.hiders.extend((self.book.special.visible == Some(definition)).then_some(self.scope.clause));
            self.book
                .definitions
                .entry(definition)
                .or_default()
                .layers
                .push(Layer { clause: self.scope.clause, change });
        }
    }

    fn definition_named(&mut self, name: &ast::Name, hint: &str) -> Option<NameId> {
        let id = self.subject(name)?.name;
        if !self.book.name(id).is_definition() {
            self.findings
                .refuse(Diagnostic::error(name.span, format!("`{}` is not a definition", name.text)).hint(hint));
            return None;
        }
        Some(id)
    }

    /// A name that a rule file must have declared.
    pub(super) fn subject(&mut self, name: &ast::Name) -> Option<Subject> {
        let found = self.find(Space::Value, &name.text, name.span);
        if found.is_none() && BuiltIn::named(&name.text).is_some() {
            let message = format!("`{}` is built in, and cannot be changed", name.text);
            self.findings.refuse(Diagnostic::error(name.span, message));
        } else if found.is_none() {
            self.unknown_value(&name.text, name.span);
        }
        found.map(|id| Subject { name: id, span: name.span })
    }

    fn named_move(&mut self, declared: &'a ast::MoveClause, span: Span) {
        let name = self.declared.name_at[&declared.name.span];
        let checked = Move {
            clause: self.scope.clause,
            name,
            is_free: declared.is_free,
            is_dropped: self.selection.dropped_moves.contains(&span),
            has_params: !declared.params.is_empty(),
            guard: self.guard(declared),
            effects: self.block(declared.split().1),
        };
        self.book.moves.insert(self.declared.move_ids[&name], checked);
    }

    fn parameter(&mut self, param: &'a ast::Param) -> ActionParam {
        if let Some(other) = param.type_name.as_ref().filter(|name| name.text != "piece") {
            self.findings
                .refuse(Diagnostic::error(other.span, "the only type that a parameter can be given is `piece`"));
        }
        ActionParam { local: self.bind(&param.name), is_piece: param.type_name.is_some() }
    }

    fn setup_turn(&mut self, name: &ast::Name, rounds: &'a Option<ast::Expr>, body: &'a [ast::Statement]) {
        if self.book.setup_turns.iter().any(|earlier| earlier.name == name.text) {
            let message = format!("there are two set-up turns named `{}`", name.text);
            self.findings.refuse(Diagnostic::error(name.span, message));
        }
        let turn = SetupTurn { name: name.text.clone(), rounds: self.optional_expr(rounds), script: self.script(body) };
        self.book.setup_turns.push(turn);
    }
}

/// The error of a part that means nothing for this sort of declaration, or is missing from it.
fn misplaced_part(name: &ast::Name, declared: &ast::Declaration) -> Option<Diagnostic> {
    use Declared::{History, Mark, Sheet, Store, Tag, Var};
    let message = match declared.what {
        Store if declared.values.is_none() => {
            let error = Diagnostic::error(name.span, "a store must say what it holds");
            return Some(error.hint(format!("write `store {} of [...]`", name.text)));
        }
        Sheet if declared.values.is_none() => {
            let error = Diagnostic::error(name.span, "a sheet must list its boxes");
            return Some(error.hint(format!("write `sheet {} of [...]`", name.text)));
        }
        what if declared.values.is_some() && !matches!(what, Store | Var | Sheet) => {
            "only a store or a variable can say what it holds"
        }
        what if declared.up_to.is_some() && !matches!(what, Tag | Mark | Store | Var | Sheet | History) => {
            "`up to` is for tags, marks, stores and histories"
        }
        what if declared.initial.is_some() && what != Var => {
            "only a variable has a starting value; fill the others in `setup`"
        }
        what if declared.per_player && !matches!(what, Mark | Store | Var | Sheet) => {
            "only a mark, a store or a variable can be `for each player`"
        }
        what if declared.lifetime.is_some() && !matches!(what, Tag | Mark | Store | Var | Sheet) => {
            "only a tag, mark, store or variable has a lifetime"
        }
        what if declared.is_bookkeeping && !matches!(what, Tag | Mark | Store | Var | Sheet) => {
            "only a tag, mark, store or variable can be bookkeeping"
        }
        what if declared.style.is_some() && what != Store => "only a store can be drawn as cards or dice",
        _ => return None,
    };
    Some(Diagnostic::error(name.span, message))
}
