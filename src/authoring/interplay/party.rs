//! The rules that can meet, and what their text says about where to look for them.

use super::redefinitions::Redefinitions;
use crate::explain::name_of;
use game::Game;
use game::load::typed_form;
use language::check::rulebook::{Hook, Meant};
use language::check::tree::Verb;
use language::syntax;
use model::source::Span;
use model::{ClauseId, ClauseInfo, ClauseRole, Info, MoveId, NameKind, Word};
use std::collections::BTreeSet;

/// A named rule, or the clauses of a house rule's file that stand outside any rule.
#[derive(Clone)]
pub struct Party {
    pub name: String,
    /// An index into [`Info::rules`].
    pub rule: usize,
    /// An index into the recipe's files.
    pub file: usize,
    pub is_in_game_file: bool,
}

/// In load order.
pub fn parties(game: &Game) -> Vec<Party> {
    let files = &game.recipe().files;
    let is_game_file = |file: usize| file == 0 || syntax::parse(&files[file].text, 0).tree.game.is_some();
    let party = |(rule, info): (usize, &model::RuleInfo)| {
        let file = usize::from(info.span.file);
        let party = Party { name: name_of(game, rule), rule, file, is_in_game_file: is_game_file(file) };
        (!(info.is_top_level && party.is_in_game_file)).then_some(party)
    };
    game.info().rules.iter().enumerate().filter_map(party).collect()
}

/// Each pair once. Where both are studied, the one that is loaded later comes first.
pub fn pairs<'a>(studied: &[&'a Party], others: &[&'a Party]) -> Vec<[&'a Party; 2]> {
    let is_among = |list: &[&Party], party: &Party| list.iter().any(|one| one.rule == party.rule);
    let all = studied.iter().flat_map(|&rule| others.iter().map(move |&other| [rule, other]));
    all.filter(|[rule, other]| other.rule < rule.rule || !(is_among(studied, other) && is_among(others, rule)))
        .collect()
}

impl Party {
    pub fn is_called(&self, typed: &str) -> bool {
        typed_form(&self.name) == typed_form(typed)
    }
}

/// What the search knows of a rule before it plays.
pub struct RuleProfile {
    rules: Vec<usize>,
    pub can_act: bool,
    /// Whether it has handlers, redefinitions or endings, which run in load order.
    pub has_ordered_clauses: bool,
    /// The kinds, tags, marks and tokens that it declares.
    pub own_words: BTreeSet<Word>,
    pub own_moves: BTreeSet<MoveId>,
    /// The words that it names, and the moves that it hooks by name.
    pub named_words: BTreeSet<Word>,
    pub named_moves: BTreeSet<MoveId>,
    pub redefinitions: Option<Redefinitions>,
}

impl RuleProfile {
    pub fn of(game: &Game, party: &Party) -> Self {
        let (redefinitions, rest) = (Redefinitions::of(game, party.rule), Self::of_rules(game, &[party.rule]));
        let (can_act, has_ordered_clauses) =
            (rest.can_act || redefinitions.is_some(), rest.has_ordered_clauses || redefinitions.is_some());
        Self { can_act, has_ordered_clauses, redefinitions, ..rest }
    }

    /// For a rule that makes promises. Outside a named rule, all of a game would be its doing.
    pub fn of_promises(game: &Game, rule: usize) -> Self {
        let info = &game.info().rules[rule];
        let is_whole_game = info.is_top_level && game.rulebook().files[usize::from(info.span.file)].is_of_game;
        Self::of_rules(game, (!is_whole_game).then_some(rule).as_slice())
    }

    /// Several rules as one. It does not watch their redefinitions.
    pub fn of_rules(game: &Game, rules: &[usize]) -> Self {
        use ClauseRole::{Action, Afterwards, Declaration, Forbid, Guard, Move, Must, Setup};
        let info = game.info();
        let clauses: Vec<&ClauseInfo> = info.clauses.iter().filter(|clause| rules.contains(&clause.rule)).collect();
        // A set-up turn has a name, and asks for decisions. A plain `setup` only lays things out.
        let acts = |clause: &&ClauseInfo| match clause.role {
            Setup => !clause.subjects.is_empty(),
            role => role != Declaration,
        };
        let is_ordered = |clause: &&ClauseInfo| {
            !matches!(clause.role, Declaration | Guard | Move | Action | Forbid | Must | Afterwards)
        };
        let book = game.rulebook();
        let own = book.names.iter().filter(|name| rules.contains(&name.rule));
        let (own_moves, own_words): (Vec<_>, Vec<_>) = own.partition(|name| name.kind == NameKind::Move);
        let mentions =
            book.mentions.iter().filter(|(span, _)| clauses.iter().any(|clause| clause.span.contains(*span)));
        let named = mentions
            .filter_map(|(_, meant)| if let Meant::Name(id) = meant { Some(&*book.name(*id).text) } else { None });
        let named: BTreeSet<&str> = named.collect();
        let hooks_it = |hook: &Hook| hook.is_direct && rules.contains(&info.clauses[hook.clause.index()].rule);
        let is_hooked = |id: &MoveId| {
            book.hooks_on(Verb::Move(*id)).iter().chain(book.announcers_on(Verb::Move(*id))).any(hooks_it)
        };
        Self {
            rules: rules.to_vec(),
            can_act: clauses.iter().any(acts),
            has_ordered_clauses: clauses.iter().any(is_ordered),
            own_words: words_where(info, |word| own_words.iter().any(|name| name.text == word)),
            own_moves: moves_where(info, |action| own_moves.iter().any(|name| name.text == action)),
            named_words: words_where(info, |word| named.contains(word)),
            named_moves: book.moves.keys().copied().filter(is_hooked).collect(),
            redefinitions: None,
        }
    }

    pub fn owns(&self, info: &Info, clause: ClauseId) -> bool {
        info.clauses.get(clause.index()).is_some_and(|clause| self.rules.contains(&clause.rule))
    }
}

/// The text of a clause.
pub fn source(game: &Game, span: Span) -> &str {
    let text = &game.recipe().files[usize::from(span.file)].text;
    text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

fn words_where(info: &Info, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<Word> {
    (0..).map(Word).zip(&info.words).filter(|(_, word)| is_wanted(word)).map(|(id, _)| id).collect()
}

fn moves_where(info: &Info, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<MoveId> {
    (0..).map(MoveId).zip(&info.moves).filter(|(_, action)| is_wanted(&action.name)).map(|(id, _)| id).collect()
}

/// For each of two rules, whether it declares a word.
pub fn owners(profiles: &[RuleProfile; 2]) -> impl Fn(&Word) -> [bool; 2] + Copy {
    move |word| [0, 1].map(|side| profiles[side].own_words.contains(word))
}
