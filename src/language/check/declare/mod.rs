//! Gives an id to everything that the rules declare, and puts each move in its groups.

mod cells;
mod columns;
mod multiplied;
mod new_words;
mod tables;

use super::built_in::{BuiltIn, looks_like_cell};
use super::describe;
use super::findings::Findings;
use super::names::{Names, Nearness, Space, declared_twice};
use super::rulebook::{DeclaredName, Meant, MoveGroup, Rulebook};
use super::select::Selection;
use super::tree::{GroupId, NameId};
use crate::syntax::ast::{self, Amendment, ClauseKind, Declared, ExprKind, Relation};
use model::board::Way;
use model::source::{Diagnostic, SourceFile, Span};
use model::{ClauseId, MoveId, NameKind};
use rustc_hash::FxHashMap;

/// What `resolve` needs to know of the declarations.
#[derive(Default)]
pub struct Declarations<'a> {
    pub names: Names,
    /// By the place where each is declared. A tag whose bound is raised has a second place.
    pub name_at: FxHashMap<Span, NameId>,
    pub groups: FxHashMap<String, GroupId>,
    /// The boards that have names, by those.
    pub boards: FxHashMap<String, NameId>,
    pub move_ids: FxHashMap<NameId, MoveId>,
    pub moves: FxHashMap<MoveId, &'a ast::MoveClause>,
}

struct Declarer<'a, 'b> {
    book: &'b mut Rulebook,
    selection: &'b Selection<'a>,
    findings: &'b mut Findings,
    declared: Declarations<'a>,
}

pub fn declare<'a>(
    book: &mut Rulebook,
    selection: &Selection<'a>,
    sources: &[SourceFile],
    findings: &mut Findings,
) -> Declarations<'a> {
    let mut declarer = Declarer { book, selection, findings, declared: Declarations::default() };
    declarer.group("moves");
    declarer.note_needs();
    let last_players = selection.numbered().rfind(|(_, clause)| matches!(clause.kind, ClauseKind::Players(_)));
    for (id, clause) in selection.numbered() {
        if !matches!(clause.kind, ClauseKind::Players(_)) || last_players.is_some_and(|last| last.0 == id) {
            declarer.clause(id, clause);
        }
    }
    declarer.tables(sources);
    for (id, clause) in selection.numbered() {
        if let ClauseKind::Option { name, values, .. } = &clause.kind {
            declarer.check_option_name(id, name);
            declarer.option_values(id, values);
        }
    }
    for (id, clause) in selection.numbered() {
        if let ClauseKind::Declare(declared) | ClauseKind::Amend(Amendment::Declare(declared)) = &clause.kind {
            declarer.held_words(id, declared.values.as_ref(), declared.what == Declared::Store);
        } else if let ClauseKind::Shape(shape) = &clause.kind {
            [&shape.motifs, &shape.edges].into_iter().for_each(|list| declarer.held_words(id, list.as_ref(), false));
        }
    }
    declarer.chosen_words();
    declarer.rename_shadowed_variables();
    declarer.declared
}

impl<'a> Declarer<'a, '_> {
    fn note_needs(&mut self) {
        let rules: FxHashMap<&str, usize> = self.book.rules.iter().map(|rule| rule.name.as_str()).zip(0..).collect();
        for &(rule, clause) in &self.selection.clauses {
            let needed = match &clause.kind {
                ClauseKind::Relation { relation: Relation::Needs, rules } => rules.as_slice(),
                _ => &[],
            };
            let needed = needed.iter().chain(&clause.only_with).filter_map(|name| rules.get(name.text.as_str()));
            self.declared.names.needs.extend(needed.map(|&other| (rule, other)));
        }
    }

    fn clause(&mut self, id: ClauseId, clause: &'a ast::Clause) {
        let (names, kind): (Vec<&ast::Name>, _) = match &clause.kind {
            ClauseKind::Players(players) => (players.iter().map(|player| &player.name).collect(), NameKind::Player),
            ClauseKind::Option { name, .. } => (vec![name], NameKind::Option),
            ClauseKind::Declare(declaration) => (declaration.names.iter().collect(), kind_of(declaration.what)),
            ClauseKind::Let { name, is_region: true, .. } => (vec![name], NameKind::Region),
            ClauseKind::Let { name, .. } => (vec![name], NameKind::Definition),
            ClauseKind::Action { name, .. } => (vec![name], NameKind::Action),
            ClauseKind::Move(declared) => return self.named_move(id, clause, declared),
            ClauseKind::Board(ast::BoardClause { name: Some(name), .. }) => return self.board(id, name),
            _ => return,
        };
        let has_bound = matches!(&clause.kind, ClauseKind::Declare(declared) if declared.up_to.is_some());
        for name in names {
            let new = self.new_name(id, &name.text, name.span, kind);
            match self.bounded_earlier(&new).filter(|_| has_bound) {
                Some(earlier) => self.raise_bound(&new, earlier),
                None => _ = self.add(new),
            }
        }
    }

    fn new_name(&self, clause: ClauseId, text: &str, span: Span, kind: NameKind) -> DeclaredName {
        let rule = self.book.rule_number(clause);
        DeclaredName { text: text.into(), written: text.into(), span, kind, clause, rule, is_used: false }
    }

    /// The tag, or the list of tags or marks, whose bound a declaration with `up to` would raise.
    fn bounded_earlier(&self, new: &DeclaredName) -> Option<NameId> {
        let found = self.declared.names.find(self.book, Space::Value, &new.written, new.rule)?.name;
        let earlier = self.book.name(found);
        let is_list = matches!(&self.selection.clause(earlier.clause).kind, ClauseKind::Let { params, value, .. }
            if params.is_empty() && matches!(value.kind, ExprKind::List(_)) && earlier.span.file != 0);
        match new.kind {
            NameKind::Tag if earlier.kind == NameKind::Tag => Some(found),
            NameKind::Tag | NameKind::Mark if is_list => Some(found),
            _ => None,
        }
    }

    fn raise_bound(&mut self, new: &DeclaredName, earlier: NameId) {
        self.declared.name_at.insert(new.span, earlier);
        self.book.mentions.push((new.span, Meant::Name(earlier)));
        if self.declared.names.nearness(self.book, earlier, new.rule) == Nearness::Stranger {
            let earlier = self.book.name(earlier);
            let owner = &self.book.rules[earlier.rule].name;
            let warning = Diagnostic::warning(new.span, format!("this is the same `{}` as `{owner}` has", new.written));
            let hint = format!(
                "`up to` raises an earlier tag's bound: write `needs {owner}` if that is meant, or else use another name"
            );
            self.findings.add(warning.note(earlier.span, "it was declared here").hint(hint));
        }
    }

    /// A name that is declared twice still gets an id, so that the rest of its clause can be checked.
    fn add(&mut self, new: DeclaredName) -> NameId {
        let span = new.span;
        let id = match self.declared.names.clash(self.book, Space::of(new.kind), &new) {
            Some(earlier) => {
                self.findings.refuse(declared_twice(&new, self.book.name(earlier)));
                self.book.names.push(new);
                NameId(self.book.names.len() as u32 - 1)
            }
            None => self.declared.names.declare(self.book, new),
        };
        self.declared.name_at.insert(span, id);
        id
    }

    /// A later board of the same name takes the place of the earlier.
    fn board(&mut self, clause: ClauseId, name: &ast::Name) {
        if let Some(&earlier) = self.declared.boards.get(&name.text) {
            self.book.mentions.push((name.span, Meant::Name(earlier)));
        } else {
            let id = self.add(self.new_name(clause, &name.text, name.span, NameKind::Definition));
            self.declared.boards.insert(name.text.clone(), id);
        }
    }

    fn named_move(&mut self, clause_id: ClauseId, clause: &ast::Clause, declared: &'a ast::MoveClause) {
        let name = self.add(self.new_name(clause_id, &declared.name.text, declared.name.span, NameKind::Move));
        let DeclaredName { text, rule, .. } = self.book.name(name).clone();
        let id = MoveId(self.book.move_infos.len() as u16);
        self.book.move_infos.push(describe::named_move(&text, clause, declared, &self.book.rules[rule]));
        self.declared.move_ids.insert(name, id);
        self.declared.moves.insert(id, declared);

        let own_group = self.group(&text);
        self.book.groups[own_group.index()].own_move = Some(id);
        let mut groups: Vec<GroupId> = declared.groups.iter().map(|group| self.group(&group.text)).collect();
        if groups.is_empty() {
            groups.push(Rulebook::MOVES);
        }
        if !self.selection.dropped_moves.contains(&clause.span) {
            for group in groups.into_iter().chain([own_group]) {
                self.book.groups[group.index()].join(id);
            }
        }
    }

    /// A word that is listed declares itself, unless it is a word already.
    fn word(&mut self, clause: ClauseId, text: &str, span: Span) -> NameId {
        self.known_word(text).unwrap_or_else(|| self.add(self.new_name(clause, text, span, NameKind::OptionValue)))
    }

    fn known_word(&self, text: &str) -> Option<NameId> {
        self.declared.names.all(Space::Value, text).iter().copied().find(|&name| self.book.name(name).is_word())
    }

    fn group(&mut self, name: &str) -> GroupId {
        *self.declared.groups.entry(name.into()).or_insert_with(|| {
            self.book.groups.push(MoveGroup { name: name.into(), members: Vec::new(), own_move: None });
            GroupId(self.book.groups.len() as u32 - 1)
        })
    }

    fn check_option_name(&mut self, clause: ClauseId, name: &ast::Name) {
        let option = self.new_name(clause, &name.text, name.span, NameKind::Option);
        let Some(other) = self.declared.names.clash(self.book, Space::Value, &option) else { return };
        let other = self.book.name(other);
        if !self.selection.gives_way_to_option(other) {
            self.findings.refuse(declared_twice(&option, other));
        }
    }

    fn option_values(&mut self, clause: ClauseId, values: &ast::Expr) {
        let ExprKind::List(items) = &values.kind else { return };
        for item in items {
            let ExprKind::Name(word) = &item.kind else { continue };
            let is_built_in = matches!(word.as_str(), "true" | "false" | "nobody") || Way::named(word).is_some();
            if !is_built_in {
                self.word(clause, word, item.span);
            }
        }
    }

    /// What a variable, a store or a shape lists, and nothing else gives a meaning, is a word of its own.
    fn held_words(&mut self, clause: ClauseId, values: Option<&ast::Expr>, are_tokens: bool) {
        let Some(ExprKind::List(items)) = values.map(|values| &values.kind) else { return };
        let kind = if are_tokens { NameKind::Token } else { NameKind::OptionValue };
        for item in items {
            let ExprKind::Name(word) = &item.kind else { continue };
            if !self.has_meaning(word) {
                self.add(self.new_name(clause, word, item.span, kind));
            }
        }
    }

    /// Whether a bare name is a value already. A function's is not, and the prelude's optional names give way.
    fn has_meaning(&self, word: &str) -> bool {
        let gives_way = |name: &NameId| {
            let clause = self.selection.clause(self.book.name(*name).clause);
            let is_function = matches!(&clause.kind, ClauseKind::Let { params, .. } if !params.is_empty());
            clause.span.file == 0 && (is_function || !clause.only_with.is_empty())
        };
        [Space::Value, Space::Option].iter().any(|&space| !self.declared.names.all(space, word).iter().all(gives_way))
            || BuiltIn::named(word).is_some_and(|built_in| built_in.params().is_empty() && !built_in.gives_way())
            || looks_like_cell(word)
    }

    /// The words of a list that is chosen from are new if none has another meaning. One such word is a slip.
    fn chosen_words(&mut self) {
        let locals = new_words::local_names(self.selection.numbered().map(|(_, clause)| clause));
        let mut made: Vec<&str> = Vec::new();
        for (id, clause) in self.selection.numbered() {
            for list in new_words::lists_chosen_from(clause) {
                let is_free = |word: &str| made.contains(&word) || !(self.has_meaning(word) || locals.contains(word));
                if list.len() > 1 && list.iter().all(|&(word, _)| is_free(word)) {
                    for (word, span) in list {
                        self.word(id, word, span);
                        made.push(word);
                    }
                }
            }
        }
    }

    /// A position must tell one of the prelude's variables from a game's own of that name.
    fn rename_shadowed_variables(&mut self) {
        for name in self.book.names.iter_mut().filter(|name| name.span.file == 0 && name.kind == NameKind::Variable) {
            if self.declared.names.all(Space::Value, &name.written).len() > 1 {
                name.text = format!("prelude_{}", name.text);
            }
        }
    }
}

impl Selection<'_> {
    /// What each player has is always asked for by player, so it cannot be mistaken for an option of the same name.
    pub fn gives_way_to_option(&self, name: &DeclaredName) -> bool {
        name.kind == NameKind::OptionValue
            || matches!(&self.clause(name.clause).kind, ClauseKind::Declare(declared) if declared.per_player)
    }
}

impl MoveGroup {
    pub fn join(&mut self, member: MoveId) {
        if !self.members.contains(&member) {
            self.members.push(member);
        }
    }
}

fn kind_of(declared: Declared) -> NameKind {
    match declared {
        Declared::Piece => NameKind::Kind,
        Declared::Tag => NameKind::Tag,
        Declared::Mark => NameKind::Mark,
        Declared::Token => NameKind::Token,
        Declared::Store => NameKind::Store,
        Declared::Var | Declared::Sheet => NameKind::Variable,
        Declared::History => NameKind::History,
    }
}
