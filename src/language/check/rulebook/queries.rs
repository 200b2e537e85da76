//! Looks things up in a rulebook.

use super::{Declared, DeclaredName, Hook, Move, Rulebook};
use crate::check::built_in::Primitive;
use crate::check::special::Special;
use crate::check::tables::{Column, Entry, Face};
use crate::check::tree::{Expr, GroupId, NameId, Verb};
use crate::check::types::Type;
use crate::edition::Change;
use model::source::Span;
use model::{ClauseId, MoveId, NameKind, RuleInfo};

impl Rulebook {
    /// The group that a move joins unless it says otherwise, and that a turn plays.
    pub const MOVES: GroupId = GroupId(0);

    pub fn name(&self, name: NameId) -> &DeclaredName {
        &self.names[name.index()]
    }

    pub fn names_of(&self, kind: NameKind) -> impl Iterator<Item = NameId> {
        (0..).map(NameId).zip(&self.names).filter(move |(_, name)| name.kind == kind).map(|(id, _)| id)
    }

    pub fn column_named(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| self.name(column.getter).text == name)
    }

    /// Whether a name is a card's, or that of a word in a cell.
    pub fn is_from_table(&self, name: &str) -> bool {
        let is_it = |id: &NameId| self.name(*id).text == name;
        let mut values = self.columns.iter().flat_map(|it| it.entries.values()).flat_map(|entry| &entry.values);
        self.tables.iter().flat_map(|table| &table.cards).any(is_it)
            || values.any(|face| matches!(face, Face::Word(id) if is_it(id)))
    }

    /// One cell of a table, by the names of its card and its column.
    pub fn entry(&self, card: &str, column: &str) -> Option<&Entry> {
        self.column_named(column)?.entries.iter().find(|(name, _)| self.name(**name).text == card).map(|found| found.1)
    }

    pub fn span_of(&self, clause: ClauseId) -> Span {
        self.clauses[clause.index()].span
    }

    /// Its place among the rules.
    pub fn rule_number(&self, clause: ClauseId) -> usize {
        self.clauses[clause.index()].rule
    }

    pub fn rule_of(&self, clause: ClauseId) -> &RuleInfo {
        &self.rules[self.rule_number(clause)]
    }

    /// The moves that have not been dropped.
    pub fn moves_in_force(&self) -> impl Iterator<Item = (MoveId, &Move)> {
        self.moves.iter().filter(|(_, declared)| !declared.is_dropped).map(|(&id, declared)| (id, declared))
    }

    /// Every handler and forbid, once for each of its verbs.
    pub fn all_hooks(&self) -> impl Iterator<Item = (Verb, &Hook)> {
        self.hooks.iter().flat_map(|(&verb, hooks)| hooks.iter().map(move |hook| (verb, hook)))
    }

    pub(in crate::check) fn forbids(&self) -> impl Iterator<Item = &Hook> {
        self.hooks.values().flatten().filter(|hook| hook.timing.is_none())
    }

    pub fn members(&self, group: GroupId) -> &[MoveId] {
        &self.groups[group.index()].members
    }

    pub fn hooks_on(&self, verb: Verb) -> &[Hook] {
        self.hooks.get(&verb).map_or(&[], Vec::as_slice)
    }

    /// The hooks on a verb, and on the wider events that it can be.
    pub fn hooks_set_off_by(&self, verb: Verb) -> impl Iterator<Item = &Hook> {
        Self::events_of(verb).flat_map(|verb| self.hooks_on(verb))
    }

    /// A verb, and the wider events that it can be.
    pub(in crate::check) fn events_of(verb: Verb) -> impl Iterator<Item = Verb> {
        let wider: &[Primitive] = match verb {
            Verb::Move(_) => &[],
            Verb::Primitive(Primitive::Go | Primitive::Swap | Primitive::Tuck) => {
                &[Primitive::Anything, Primitive::Leave, Primitive::Arrive, Primitive::Enter]
            }
            Verb::Primitive(Primitive::Put | Primitive::Restore) => {
                &[Primitive::Anything, Primitive::Arrive, Primitive::Enter]
            }
            Verb::Primitive(Primitive::Lay) => &[Primitive::Put, Primitive::Arrive, Primitive::Enter],
            Verb::Primitive(Primitive::JumpOver) => &[Primitive::Cross, Primitive::Enter],
            Verb::Primitive(Primitive::Cross) => &[Primitive::Enter],
            Verb::Primitive(Primitive::Send) => &[Primitive::Take, Primitive::Add],
            Verb::Primitive(Primitive::Add | Primitive::Take) => &[Primitive::Anything, Primitive::Send],
            Verb::Primitive(Primitive::Shuffle) => &[],
            Verb::Primitive(Primitive::ExtraTurn | Primitive::SkipTurn | Primitive::HandOver | Primitive::Roll) => &[],
            Verb::Primitive(Primitive::Eliminate) => &[Primitive::Finish],
            Verb::Primitive(Primitive::Finish | Primitive::Aim | Primitive::Resign | Primitive::OutOfTime) => &[],
            Verb::Primitive(primitive) if primitive.gives().is_empty() => &[],
            _ => &[Primitive::Anything],
        };
        [verb].into_iter().chain(wider.iter().map(|&event| Verb::Primitive(event)))
    }

    /// Whether a verb ends the game for a player, and so can be given several.
    pub fn names_a_result(&self, verb: Verb) -> bool {
        match verb {
            Verb::Action(name) => {
                self.edition.has(Change::ResultsTakeLists)
                    && [self.special.win, self.special.lose].contains(&Some(name))
            }
            _ => verb == Verb::Primitive(Primitive::Finish),
        }
    }

    /// One of the prelude's definitions, if a rule has given it a meaning, with the last clause that did.
    pub fn redefined(&self, name: Option<NameId>) -> Option<(NameId, ClauseId)> {
        let [_, .., last] = self.definitions[&name?].layers.as_slice() else { return None };
        Some((name?, last.clause))
    }

    /// Whether any statement calls a built-in action.
    pub fn calls(&self, primitive: Primitive) -> bool {
        self.clause_ids().any(|clause| self.own_effects(clause).raises.contains(&Verb::Primitive(primitive)))
    }

    pub(in crate::check) fn find_special(&self) -> Special {
        let in_prelude = |kind, text: &str| {
            self.names_of(kind).find(|&id| self.name(id).span.file == 0 && self.name(id).written == text)
        };
        Special::find(in_prelude, |text| self.groups.iter().position(|it| it.name == text).map(|id| GroupId(id as u32)))
    }

    /// The score sheet that a value names, whoever's that is.
    pub fn sheet_named(&self, value: &Expr) -> Option<NameId> {
        value.state_named().filter(|name| self.declarations.get(name).is_some_and(|it| it.what == Declared::Sheet))
    }

    pub fn keeps_score(&self) -> bool {
        self.special.scores().any(|name| self.redefined(Some(name)).is_some())
    }

    /// Whether a clause declares one of the special actions, or a game's own action in its place.
    pub fn declares(&self, clause: ClauseId, special: Option<NameId>) -> bool {
        let Some(special) = special.map(|name| self.name(name)) else { return false };
        let mut names = self.actions.iter().filter(|(_, action)| action.clause == clause);
        names.any(|(&name, _)| self.name(name).written == special.written)
    }

    pub fn may_forbid_an_action(&self) -> bool {
        let mut on_actions = self.hooks.range(..Verb::Move(MoveId(0))).flat_map(|(_, hooks)| hooks);
        on_actions.any(|hook| hook.timing.is_none())
    }

    pub fn type_of(&self, expr: &Expr) -> Type {
        self.types[expr.id.index()]
    }

    pub fn clause_ids(&self) -> impl Iterator<Item = ClauseId> + use<> {
        (0..self.clauses.len() as u16).map(ClauseId)
    }

    pub fn verb_name(&self, verb: Verb) -> &str {
        match verb {
            Verb::Primitive(primitive) => primitive.name(),
            Verb::Action(name) => &self.name(name).text,
            Verb::Move(id) => &self.move_infos[id.index()].name,
        }
    }

    /// Whether each of an action's parameters takes a piece.
    pub fn piece_params(&self, verb: Verb) -> Vec<bool> {
        match verb {
            Verb::Primitive(Primitive::Aim) => vec![true],
            Verb::Primitive(primitive) => {
                primitive.params().iter().map(|&name| matches!(name, "piece" | "other")).collect()
            }
            Verb::Action(name) => self.actions[&name].params.iter().map(|param| param.is_piece).collect(),
            Verb::Move(_) => Vec::new(),
        }
    }
}
