//! The rules that can meet, and what their text says about where to look for them.

use super::redefinitions::Redefinitions;
use game::Game;
use game::load::typed_form;
use language::syntax;
use model::source::Span;
use model::{ClauseId, ClauseInfo, ClauseRole, Info, MoveId, NameKind, Word};
use std::collections::BTreeSet;
use std::path::Path;

/// A named rule, or the clauses of a house rule's file that stand outside any rule.
#[derive(Clone, Debug)]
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
        let stem = Path::new(&files[file].name).file_stem().unwrap_or_default().to_string_lossy();
        let name = if info.is_top_level { stem.replace('-', "_") } else { info.name.clone() };
        let party = Party { name, rule, file, is_in_game_file: is_game_file(file) };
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
pub struct Profile {
    rule: usize,
    pub can_act: bool,
    /// Whether it has handlers, redefinitions or endings, which run in load order.
    pub has_ordered_clauses: bool,
    /// The kinds, tags, marks and tokens that it declares.
    pub own_words: BTreeSet<Word>,
    pub own_moves: BTreeSet<MoveId>,
    /// The words and moves of others that its text names.
    pub named_words: BTreeSet<Word>,
    pub named_moves: BTreeSet<MoveId>,
    pub redefinitions: Option<Redefinitions>,
}

impl Profile {
    pub fn of(game: &Game, party: &Party) -> Self {
        use ClauseRole::{Action, Afterwards, Declaration, Forbid, Guard, Move, Must, Setup};
        let info = game.info();
        let clauses: Vec<&ClauseInfo> = info.clauses.iter().filter(|clause| clause.rule == party.rule).collect();
        let redefinitions = Redefinitions::among(game, &clauses);
        // A set-up turn has a name, and asks for decisions. A plain `setup` only lays things out.
        let acts = |clause: &&ClauseInfo| match clause.role {
            Setup => !clause.subjects.is_empty(),
            role => role != Declaration,
        };
        let is_ordered = |clause: &&ClauseInfo| {
            !matches!(clause.role, Declaration | Guard | Move | Action | Forbid | Must | Afterwards)
        };
        let own_names = info
            .names
            .iter()
            .filter(|name| name.span.is_some_and(|span| clauses.iter().any(|clause| contains(clause.span, span))));
        let (own_moves, own_words): (Vec<_>, Vec<_>) = own_names.partition(|name| name.kind == NameKind::Move);
        let named: BTreeSet<&str> = clauses.iter().flat_map(|clause| words_in(game, clause.span)).collect();
        Self {
            rule: party.rule,
            can_act: redefinitions.is_some() || clauses.iter().any(acts),
            has_ordered_clauses: redefinitions.is_some() || clauses.iter().any(is_ordered),
            own_words: words_where(info, |word| own_words.iter().any(|name| name.name == word)),
            own_moves: moves_where(info, |action| own_moves.iter().any(|name| name.name == action)),
            named_words: words_where(info, |word| named.contains(word)),
            named_moves: moves_where(info, |action| named.contains(action)),
            redefinitions,
        }
    }

    pub fn owns(&self, info: &Info, clause: ClauseId) -> bool {
        info.clauses.get(clause.index()).is_some_and(|clause| clause.rule == self.rule)
    }
}

/// The text of a clause.
pub fn source(game: &Game, span: Span) -> &str {
    let text = &game.recipe().files[usize::from(span.file)].text;
    text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

pub fn words_in(game: &Game, span: Span) -> impl Iterator<Item = &str> {
    source(game, span).split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && (outer.start..outer.end).contains(&inner.start)
}

fn words_where(info: &Info, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<Word> {
    (0..).map(Word).zip(&info.words).filter(|(_, word)| is_wanted(word)).map(|(id, _)| id).collect()
}

fn moves_where(info: &Info, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<MoveId> {
    (0..).map(MoveId).zip(&info.moves).filter(|(_, action)| is_wanted(&action.name)).map(|(id, _)| id).collect()
}
