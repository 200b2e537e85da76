//! Names that nothing uses, that hide a cell, or that are near misses.

use super::files::FileFacts;
use game::Game;
use language::check::relations::Stance;
use language::check::{self, Rulebook};
use language::syntax;
use model::ordering::Arrange;
use model::source::{Diagnostic, Span, suggest};
use model::{Info, NameKind};
use std::cell::LazyCell;
use std::collections::BTreeSet;

pub fn unused(files: &FileFacts, game: &Game) -> Vec<Diagnostic> {
    let (info, used_elsewhere) =
        (game.info(), LazyCell::new(|| model::with_deep_stack(|| used_by_house_rules(files, game))));
    let is_for_house_rules = |span: Span| !files.is_house_rule(span) && used_elsewhere.contains(&span);
    let unused = info.names.iter().filter(|name| !name.is_used).filter_map(|name| {
        let span = name.span.filter(|&span| files.watches(span) && !is_for_house_rules(span))?;
        let what = match name.kind {
            NameKind::Kind => "kind of piece",
            NameKind::Tag => "tag",
            NameKind::Mark => "mark",
            NameKind::Token => "token",
            NameKind::Store => "store",
            NameKind::Variable => "variable",
            NameKind::History => "history",
            NameKind::Option => "option",
            NameKind::Definition => "definition",
            NameKind::Action => "action",
            // The others have their use in being drawn, offered or chosen.
            _ => return None,
        };
        let warning = Diagnostic::warning(span, format!("the {what} `{}` is never used", name.name));
        Some(warning.hint("use it in a rule, or remove it"))
    });
    let mut warnings: Vec<_> = unused.collect();
    warnings.arrange_by_key(|warning| warning.span);
    warnings
}

/// Where the names are declared that have a use once the shipped house rules are loaded, each in its turn.
fn used_by_house_rules(files: &FileFacts, game: &Game) -> BTreeSet<Span> {
    let own = &game.recipe().files[..files.own_count()];
    let mut trees: Vec<_> = (0..).zip(own).map(|(number, file)| syntax::parse_file(file, number).tree).collect();
    let mut used = BTreeSet::new();
    for file in files.house_rules.iter().filter(|file| !file.name.starts_with("any/") && !own.contains(file)) {
        trees.truncate(own.len());
        trees.push(syntax::parse(&file.text, own.len() as u16).tree);
        let checked = check::check(&[own, std::slice::from_ref(file)].concat(), &trees, &[]);
        let names = checked.map_or(Vec::new(), |checked| checked.book.describe_names());
        used.extend(names.into_iter().filter(|name| name.is_used).filter_map(|name| name.span));
    }
    used
}

pub fn hiding_cells(book: &Rulebook, info: &Info) -> Vec<Diagnostic> {
    let declared = book.names.iter().filter(|name| !matches!(name.kind, NameKind::Move | NameKind::Action));
    let names = declared
        .map(|name| (&name.written, name.span))
        .chain(book.locals.iter().map(|local| (&local.text, local.span)));
    let warning = |(name, span)| {
        let warning = Diagnostic::warning(span, format!("`{name}` is also the name of a cell, which this hides"));
        warning.hint("choose a name that does not end in a row's number")
    };
    names.filter(|(name, _)| name.contains(char::is_numeric) && info.cell_named(name).is_some()).map(warning).collect()
}

/// `goes` and `with` may name a rule that is not loaded, so a slip in the name would pass in silence.
pub fn misspelt_rules(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let shipped = files.house_rules.iter().filter_map(|file| file.name.rsplit('/').next()?.strip_suffix(".rules"));
    let known: Vec<String> =
        book.rules.iter().map(|rule| rule.name.clone()).chain(shipped.map(|name| name.replace('-', "_"))).collect();
    let allowed = book.relations.iter().filter(|mention| mention.manner == Stance::Allows);
    let warnings = allowed.filter_map(|mention| {
        let name = mention.other.as_ref().filter(|name| !known.contains(name))?;
        let close = suggest(name, known.iter().map(String::as_str))?;
        let warning =
            Diagnostic::warning(mention.span, format!("no rule named `{name}` is loaded, so this does nothing"));
        Some(warning.hint(format!("did you mean `{close}`?")))
    });
    warnings.collect()
}
