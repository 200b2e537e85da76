//! Two rules that change one thing, where nothing shows that their order was chosen.

use super::files::FileFacts;
use language::check::probes::Eclipse;
use language::check::relations::Stance;
use language::check::rulebook::{Layer, LayerChange};
use language::check::tree::{Expr, ExprKind};
use language::check::{BuiltIn, Rulebook};
use model::ordering::Arrange;
use model::source::{Diagnostic, Span};
use model::{ClauseInfo, ClauseRole};
use std::collections::BTreeMap;

const MOST_QUOTED: usize = 3;

/// Whether they are of one rule, of one game, or of a file and one that it includes; or either rule speaks of the other.
fn is_settled(book: &Rulebook, one: &ClauseInfo, other: &ClauseInfo) -> bool {
    is_settled_by(&[Stance::Needs, Stance::Allows], book, one, other)
}

/// The same, but that one `needs` the other is no sign that it means to undo the other's work.
pub fn is_ordered(book: &Rulebook, one: &ClauseInfo, other: &ClauseInfo) -> bool {
    is_settled_by(&[Stance::Allows], book, one, other)
}

fn is_settled_by(manners: &[Stance], book: &Rulebook, one: &ClauseInfo, other: &ClauseInfo) -> bool {
    let [role, other_role] = [one, other].map(|clause| book.files[usize::from(clause.span.file)]);
    let speaks_of = |speaker: &ClauseInfo, subject: &ClauseInfo| {
        let rule = &book.rules[speaker.rule];
        let is_its_own =
            |span: Span| if rule.is_top_level { span.file == rule.span.file } else { rule.span.contains(span) };
        let said = book.relations.iter().filter(|mention| is_its_own(mention.span));
        let mut said = said.filter(|mention| manners.contains(&mention.manner));
        said.any(|mention| mention.other.as_ref().is_none_or(|name| *name == book.rules[subject.rule].name))
    };
    let are_one_work = role.head == other_role.head && (role.is_of_game || one.span.file != other.span.file);
    one.rule == other.rule || are_one_work || speaks_of(one, other) || speaks_of(other, one)
}

pub fn replacements(book: &Rulebook) -> Vec<Diagnostic> {
    let mut first_in_rule: BTreeMap<&str, BTreeMap<usize, &ClauseInfo>> = BTreeMap::new();
    for clause in book.clauses.iter().filter(|clause| clause.role == ClauseRole::Instead) {
        for action in &clause.subjects {
            first_in_rule.entry(action).or_default().entry(clause.rule).or_insert(clause);
        }
    }
    let mut warnings = Vec::new();
    for (action, clauses) in &first_in_rule {
        for (&rule, later) in clauses {
            let earlier = clauses.range(..rule).rev().map(|(_, earlier)| *earlier);
            let rivals: Vec<&ClauseInfo> = earlier.filter(|earlier| !is_settled(book, earlier, later)).collect();
            warnings.extend((!rivals.is_empty()).then(|| replaced_again(book, action, later, &rivals)));
        }
    }
    warnings
}

fn replaced_again(book: &Rulebook, action: &str, later: &ClauseInfo, rivals: &[&ClauseInfo]) -> Diagnostic {
    let rules = rivals.iter().map(|rival| &book.rules[rival.rule]);
    let names: Vec<&str> = rules.filter(|rule| !rule.is_top_level).map(|rule| rule.name.as_str()).collect();
    let mut hint = "where both apply, this one goes first, as it is loaded later".to_owned();
    if !names.is_empty() {
        hint += &format!("; write `goes before {0}` if that is meant, or `goes after {0}`", names.join(", "));
    }
    let warning = Diagnostic::warning(later.span, format!("two rules replace `{action}`")).hint(hint);
    rivals.iter().take(MOST_QUOTED).fold(warning, |warning, rival| {
        warning.note(rival.span, format!("`{}` replaces it too", book.rules[rival.rule].name))
    })
}

/// A `redefine`, `turn` or `board` that always takes the place of another rule's.
pub fn lost_meanings(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let mut eclipses: Vec<Eclipse> =
        unordered_eclipses(files, book).filter(|it| condition(book, it).is_none()).collect();
    eclipses.reverse();
    eclipses.dedup_by_key(|eclipse| (eclipse.name, eclipse.later));
    let mut warnings: Vec<_> = eclipses.iter().rev().map(|eclipse| eclipse_warning(book, eclipse)).collect();
    let turns = book.turns.iter().map(|turn| (("turn", None), turn.clause));
    let mut wholes: Vec<_> =
        turns.chain(book.boards.iter().map(|board| (("board", board.name), board.clause))).collect();
    wholes.arrange_by_key(|&((what, name), _)| (what == "board", name));
    for pair in wholes.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [lost, later] = [pair[0].1, pair[1].1].map(|clause| &book.clauses[clause.index()]);
        if is_lost_in_its_own_rule(book, lost, later)
            || files.is_house_rule(lost.span) && !is_settled(book, lost, later)
        {
            warnings.push(takes_its_place(book, pair[0].0.0, lost, later, ""));
        }
    }
    warnings
}

/// Those that matter only if both conditions ever hold at once. One that leaves nothing means to drop all.
pub fn doubtful_eclipses<'a>(files: &'a FileFacts, book: &'a Rulebook) -> impl Iterator<Item = Eclipse> {
    unordered_eclipses(files, book).filter(|eclipse| {
        let [earlier, later] = layers(book, eclipse);
        let LayerChange::Meaning { when: Some(_), value, .. } = &later.change else { return false };
        let leaves_nothing = matches!(&value.kind, ExprKind::List(items) if items.is_empty())
            || matches!(value.kind, ExprKind::BuiltIn(BuiltIn::False, _));
        !leaves_nothing && [earlier, later].iter().any(|layer| files.watches(book.span_of(layer.clause)))
    })
}

/// A house rule may well mean to replace what the game itself says for all pieces alike.
fn unordered_eclipses<'a>(files: &'a FileFacts, book: &'a Rulebook) -> impl Iterator<Item = Eclipse> {
    book.eclipses().into_iter().filter(|eclipse| {
        let [lost, later] = layers(book, eclipse).map(|layer| &book.clauses[layer.clause.index()]);
        let is_special = lost.role == ClauseRole::Redefinition && !book.rules[lost.rule].is_top_level;
        (condition(book, eclipse).is_none() && is_lost_in_its_own_rule(book, lost, later))
            || (files.is_house_rule(lost.span) || is_special) && !is_ordered(book, lost, later)
    })
}

/// Nothing can drop the later of two in one rule and leave the earlier, but a `with` that is not loaded.
fn is_lost_in_its_own_rule(book: &Rulebook, lost: &ClauseInfo, later: &ClauseInfo) -> bool {
    let speaks_of_others =
        book.relations.iter().any(|it| it.span.file == lost.span.file && it.manner == Stance::Allows);
    lost.rule == later.rule && !speaks_of_others
}

fn layers<'a>(book: &'a Rulebook, eclipse: &Eclipse) -> [&'a Layer; 2] {
    [eclipse.earlier, eclipse.later].map(|place| &book.definitions[&eclipse.name].layers[place])
}

fn condition<'a>(book: &'a Rulebook, eclipse: &Eclipse) -> Option<&'a Expr> {
    if let LayerChange::Meaning { when, .. } = &layers(book, eclipse)[1].change { when.as_ref() } else { None }
}

pub fn eclipse_warning(book: &Rulebook, eclipse: &Eclipse) -> Diagnostic {
    let [lost, later] = layers(book, eclipse).map(|layer| &book.clauses[layer.clause.index()]);
    let when = if condition(book, eclipse).is_some() { "where both apply, " } else { "" };
    takes_its_place(book, &book.name(eclipse.name).written, lost, later, when)
}

fn takes_its_place(book: &Rulebook, what: &str, lost: &ClauseInfo, later: &ClauseInfo, when: &str) -> Diagnostic {
    let rule = &book.rules[lost.rule].name;
    let message = format!("{when}this takes the place of what `{rule}` makes of `{what}`");
    let advice = match what {
        "turn" => "only the last `turn` is played, so add to it with `before turn` or `after chain`",
        "board" => "only the last `board` counts",
        _ => "in a `redefine`, build on it with `usual`, or narrow it with `when`",
    };
    let hint = match lost.rule == later.rule {
        true => advice.to_owned(),
        false => format!("{advice}; if this is meant, write `goes before {rule}`"),
    };
    Diagnostic::warning(later.span, message).note(lost.span, "this is lost").hint(hint)
}
