//! Two rules that change one thing, where nothing shows that their order was chosen.

use super::files::FileFacts;
use language::check::Rulebook;
use language::check::relations::Manner;
use language::check::rulebook::{Layer, LayerChange};
use language::check::tree::ExprKind;
use model::source::{Diagnostic, Span};
use model::{ClauseInfo, ClauseRole};
use std::collections::BTreeMap;

const MOST_QUOTED: usize = 3;

/// Whether they are of one rule, of one game, or of a file and one that it includes; or either rule speaks of the other.
fn is_settled(book: &Rulebook, one: &ClauseInfo, other: &ClauseInfo) -> bool {
    let [role, other_role] = [one, other].map(|clause| book.files[usize::from(clause.span.file)]);
    let speaks_of = |speaker: &ClauseInfo, subject: &ClauseInfo| {
        let rule = &book.rules[speaker.rule];
        let is_its_own =
            |span: Span| if rule.is_top_level { span.file == rule.span.file } else { rule.span.contains(span) };
        let said = book.relations.iter().filter(|mention| is_its_own(mention.span));
        let mut said = said.filter(|mention| matches!(mention.manner, Manner::Needs | Manner::Allows));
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

/// A house rule's `redefine`, `turn` or `board` that a later house rule's always takes the place of.
pub fn lost_meanings(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let clause_of = |layer: &Layer| &book.clauses[layer.clause.index()];
    let mut pairs: Vec<(String, &ClauseInfo, &ClauseInfo)> = Vec::new();
    for (&name, definition) in &book.definitions {
        for (place, layer) in definition.layers.iter().enumerate().skip(2).filter(|(_, layer)| wipes_out_earlier(layer))
        {
            pairs.push((book.name(name).written.clone(), clause_of(&definition.layers[place - 1]), clause_of(layer)));
        }
    }
    let turns = book.turns.iter().map(|turn| ("turn", turn.clause));
    let wholes: Vec<_> = turns.chain(book.boards.iter().map(|board| ("board", board.clause))).collect();
    for pair in wholes.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        pairs.push((pair[0].0.into(), &book.clauses[pair[0].1.index()], &book.clauses[pair[1].1.index()]));
    }
    // Nothing can drop the later of two in one rule and leave the earlier, but a `with` that is not loaded.
    let speaks_of_others = |rule: usize| {
        book.relations.iter().any(|it| it.span.file == book.rules[rule].span.file && it.manner == Manner::Allows)
    };
    pairs.retain(|(_, lost, later)| match lost.rule == later.rule {
        true => !speaks_of_others(lost.rule),
        false => files.is_house_rule(lost.span) && !is_settled(book, lost, later),
    });
    let warning = |(what, lost, later): (String, &ClauseInfo, &ClauseInfo)| {
        let rule = &book.rules[lost.rule].name;
        let warning =
            Diagnostic::warning(later.span, format!("this takes the place of what `{rule}` makes of `{what}`"));
        let advice = match what.as_str() {
            "turn" => "only the last `turn` is played, so add to it with `before turn` or `after chain`",
            "board" => "only the last `board` counts",
            _ => "in a `redefine`, build on it with `usual`, or narrow it with `when`",
        };
        let hint = match lost.rule == later.rule {
            true => advice.to_owned(),
            false => format!("{advice}; if this is meant, write `goes before {rule}`"),
        };
        warning.note(lost.span, "this is lost").hint(hint)
    };
    pairs.into_iter().map(warning).collect()
}

fn wipes_out_earlier(layer: &Layer) -> bool {
    let LayerChange::Meaning { when: None, value, .. } = &layer.change else { return false };
    let mut uses_earlier = false;
    value.walk(&mut |part| uses_earlier |= matches!(part.kind, ExprKind::Usual(_)));
    !uses_earlier
}
