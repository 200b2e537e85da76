//! Describes clauses, moves and names for a game's `Info`.

use super::built_in::{BuiltIn, Primitive};
use super::rulebook::Rulebook;
use super::tree::{Local, NameId};
use crate::syntax::ast::{Binder, Clause, ClauseKind, DEALT, MoveClause, Name, Timing, Trigger};
use crate::syntax::spots;
use model::{ClauseInfo, ClauseRole, Lifetime, MoveInfo, NameInfo, NameKind, RuleInfo};
use std::collections::BTreeMap;

pub fn clause(rule: usize, clause: &Clause) -> ClauseInfo {
    fn events(trigger: &Trigger) -> Vec<&Name> {
        trigger.events.iter().map(|event| &event.name).collect()
    }
    let (role, subjects) = match &clause.kind {
        ClauseKind::Setup(_) | ClauseKind::Round(_) => (ClauseRole::Setup, Vec::new()),
        ClauseKind::SetupTurn { name, .. } => (ClauseRole::Setup, vec![name]),
        ClauseKind::Turn(_) => (ClauseRole::Turn, Vec::new()),
        ClauseKind::Move(declared) => (ClauseRole::Move, vec![&declared.name]),
        ClauseKind::Action { name, .. } => (ClauseRole::Action, vec![name]),
        ClauseKind::Handler { timing: Timing::Before, trigger, .. } => (ClauseRole::Before, events(trigger)),
        ClauseKind::Handler { timing: Timing::After, trigger, .. } => (ClauseRole::After, events(trigger)),
        ClauseKind::Handler { timing: Timing::Instead, trigger, .. } => (ClauseRole::Instead, events(trigger)),
        ClauseKind::Forbid { trigger, .. } => (ClauseRole::Forbid, events(trigger)),
        ClauseKind::Must { action, .. } => (ClauseRole::Must, vec![action]),
        ClauseKind::Without { .. } => (ClauseRole::Redefinition, Vec::new()),
        ClauseKind::UseUp(_) => (ClauseRole::Must, Vec::new()),
        ClauseKind::Cards(table) => (ClauseRole::Declaration, vec![&table.name]),
        ClauseKind::Board(board) => (ClauseRole::Declaration, board.name.iter().collect()),
        ClauseKind::Afterwards { .. } => (ClauseRole::Afterwards, Vec::new()),
        ClauseKind::Ending { .. } => (ClauseRole::Ending, Vec::new()),
        ClauseKind::Stuck(_) => (ClauseRole::Stuck, Vec::new()),
        ClauseKind::Redefine { name, when: Some(_), .. } => (ClauseRole::Redefinition, vec![name]),
        ClauseKind::Redefine { name, .. }
        | ClauseKind::Let { name, .. }
        | ClauseKind::Option { name, .. }
        | ClauseKind::Extend { list: name, .. } => (ClauseRole::Declaration, vec![name]),
        ClauseKind::Look { names, .. } => (ClauseRole::Declaration, names.iter().collect()),
        ClauseKind::Amend(amendment) => (ClauseRole::Declaration, amendment.names().iter().collect()),
        ClauseKind::Declare(declared) => (ClauseRole::Declaration, declared.names.iter().collect()),
        ClauseKind::Players(_)
        | ClauseKind::Placings(_)
        | ClauseKind::Shape(_)
        | ClauseKind::Hide { .. }
        | ClauseKind::Layout(_)
        | ClauseKind::Highlight { .. }
        | ClauseKind::Write(_)
        | ClauseKind::Promise(_)
        | ClauseKind::Changes(_)
        | ClauseKind::Relation { .. }
        | ClauseKind::Goes(_)
        | ClauseKind::Yields(_) => (ClauseRole::Declaration, Vec::new()),
    };
    let reason = match &clause.kind {
        ClauseKind::Forbid { reason, .. } | ClauseKind::Afterwards { reason, .. } => reason.clone(),
        _ => None,
    };
    ClauseInfo { rule, role, subjects: texts(subjects), doc: clause.doc.clone(), reason, span: clause.span }
}

pub fn built_in_moves() -> Vec<MoveInfo> {
    let describe = |(name, doc): (&str, &str)| MoveInfo { name: name.into(), doc: doc.into(), ..MoveInfo::default() };
    [("stop", "Do no more."), ("pass", "You have no move.")].map(describe).into()
}

pub fn named_move(name: &str, clause: &Clause, declared: &MoveClause, rule: &RuleInfo) -> MoveInfo {
    MoveInfo {
        name: name.into(),
        doc: doc_of(&clause.doc, rule),
        params: texts(declared.binders().map(|binder| &binder.name)),
        is_free: declared.is_free,
        is_secret: declared.is_secret,
        open_choices: declared.open_choices(),
        placing: spots::placing(declared.binders()),
        ..MoveInfo::default()
    }
}

/// A `choose` among effects is named for the clause that holds it, or else for its rule.
pub fn question(holder: &ClauseInfo, rule: &RuleInfo, binders: &[Binder], is_secret: bool, is_open: bool) -> MoveInfo {
    let name = match holder.role {
        _ if binders[0].name.text == DEALT => "deal",
        ClauseRole::Move | ClauseRole::Action | ClauseRole::Setup => holder.subjects.first().unwrap_or(&rule.name),
        _ => &rule.name,
    };
    let params = texts(binders.iter().map(|binder| &binder.name));
    MoveInfo {
        name: name.into(),
        doc: doc_of(&holder.doc, rule),
        params,
        is_secret,
        open_choices: (0..binders.len()).filter(|_| is_open).collect(),
        placing: spots::placing(binders.iter()),
        ..MoveInfo::default()
    }
}

/// A clause's own documentation, or else its rule's.
fn doc_of(own: &str, rule: &RuleInfo) -> String {
    if own.is_empty() && !rule.is_top_level { rule.doc.clone() } else { own.into() }
}

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<String> {
    names.into_iter().map(|name| name.text.clone()).collect()
}

impl Rulebook {
    /// The declared names, the groups, and the built-in names.
    pub fn describe_names(&self) -> Vec<NameInfo> {
        let is_used = self.used_names();
        let mut params = self.params_by_name();
        let declared = (0..).map(NameId).zip(&self.names).map(|(id, name)| NameInfo {
            name: name.text.clone(),
            kind: name.kind,
            params: params.remove(&id).unwrap_or_default(),
            doc: self.clauses[name.clause.index()].doc.clone(),
            span: Some(name.span),
            is_used: is_used[id.index()],
            is_fleeting: self.declarations.get(&id).is_some_and(|declared| declared.lifetime == Lifetime::Chain),
        });
        let built_in = |name: &str, kind, params: &[&str], doc: &str| NameInfo {
            name: name.into(),
            kind,
            params: params.iter().map(|&param| param.into()).collect(),
            doc: doc.into(),
            span: None,
            is_used: true,
            is_fleeting: false,
        };
        let groups = self.groups.iter().filter(|group| group.own_move.is_none());
        let mut groups: Vec<&str> = groups.map(|group| group.name.as_str()).collect();
        groups.sort_unstable();
        let primitives = Primitive::ALL.iter().filter(|primitive| primitive.can_be_hooked()).map(|primitive| {
            let kind = if primitive.is_action() { NameKind::Action } else { NameKind::Event };
            built_in(primitive.name(), kind, primitive.gives(), primitive.doc())
        });
        declared
            .chain(groups.into_iter().map(|name| built_in(name, NameKind::Group, &[], "")))
            .chain(primitives)
            .chain(BuiltIn::written().map(|value| built_in(value.name(), NameKind::Definition, value.params(), "")))
            .collect()
    }

    fn used_names(&self) -> Vec<bool> {
        use NameKind::{Move, OptionValue, Player, Region};
        // These have a use without being mentioned: they are played, chosen or drawn.
        let needs_no_mention = |kind| matches!(kind, Player | OptionValue | Region | Move);
        let mut is_used: Vec<bool> =
            self.names.iter().map(|name| name.is_used || needs_no_mention(name.kind)).collect();
        let made = self.columns.iter().flat_map(|column| column.list.into_iter().chain([column.getter]));
        made.for_each(|name| is_used[name.index()] = true);
        self.teams.iter().for_each(|team| is_used[team.index()] = true);
        self.boards.iter().flat_map(|board| board.name).for_each(|board| is_used[board.index()] = true);
        for (name, definition) in &self.definitions {
            is_used[name.index()] |= definition.layers.len() > 1;
        }
        let subjects = self.hidings.iter().map(|hiding| hiding.subject);
        let subjects = subjects.chain(self.appearances.iter().map(|appearance| appearance.subject));
        let subjects = subjects.chain(self.layout.iter().flatten().filter_map(|laid| laid.subject()));
        for subject in subjects.chain(self.bounds.iter().map(|bound| bound.subject)) {
            is_used[subject.name.index()] |= self.name(subject.name).is_definition();
        }
        is_used
    }

    fn params_by_name(&self) -> BTreeMap<NameId, Vec<String>> {
        let text = |local: &Local| self.locals[local.index()].text.clone();
        let definitions = self.definitions.iter().map(|(&id, it)| (id, it.params().iter().map(text).collect()));
        let actions =
            self.actions.iter().map(|(&id, it)| (id, it.params.iter().map(|param| text(&param.local)).collect()));
        let moves = self.moves.iter().map(|(id, it)| (it.name, self.move_infos[id.index()].params.clone()));
        definitions.chain(actions).chain(moves).collect()
    }
}
