//! Which declaration a name means, from the place where it is written.

use super::built_in::{BuiltIn, Primitive};
use super::rulebook::{DeclaredName, Rulebook};
use super::tree::NameId;
use model::NameKind;
use model::source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

/// Values, options and verbs have separate names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Option,
    Verb,
}

#[derive(Default)]
pub struct Names {
    /// Every declaration of each name, in load order.
    declared: FxHashMap<(Space, String), Vec<NameId>>,
    /// The names that are in use outside the rules.
    taken: FxHashSet<(Space, String)>,
    /// Each rule, with one that it `needs`.
    pub needs: FxHashSet<(usize, usize)>,
}

/// The declaration that a name most nearly means, and another that is as near.
#[derive(Clone, Copy)]
pub struct NearestName {
    pub name: NameId,
    pub rival: Option<NameId>,
}

/// How near a declaration is to a use. The nearest is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Prelude,
    Stranger,
    Game,
    Needed,
    SameFile,
    SameRule,
}

impl Space {
    pub fn of(kind: NameKind) -> Self {
        match kind {
            NameKind::Option => Self::Option,
            NameKind::Move | NameKind::Action => Self::Verb,
            _ => Self::Value,
        }
    }
}

impl Names {
    /// A name as a rule sees it. A later file takes a prelude or built-in name from an earlier one only if the
    /// same game or house rule includes both.
    pub fn find(&self, book: &Rulebook, space: Space, text: &str, rule: usize) -> Option<NearestName> {
        let all = self.all(space, text);
        let file = book.rules[rule].span.file;
        let is_taken_earlier = || match space {
            _ if all.iter().any(|&name| book.name(name).span.file == 0) => true,
            Space::Value => BuiltIn::named(text).is_some(),
            Space::Option => BuiltIn::named(text).is_some() || self.find(book, Space::Value, text, rule).is_some(),
            Space::Verb => Primitive::named(text).is_some() && !book.edition.lacks_verb(text),
        };
        let head = |file: u16| book.files[usize::from(file)].head;
        let is_own = |declared: u16| head(declared) == head(file) && !book.edition.reserves(text);
        let is_seen = |name: &NameId| {
            let declared = book.name(*name).span.file;
            declared <= file || (file > 0 && (!is_taken_earlier() || is_own(declared)))
        };
        let seen: Vec<NameId> = all.iter().copied().filter(is_seen).collect();
        let best = seen.iter().map(|&name| self.nearness(book, name, rule)).max()?;
        let mut nearest = seen.into_iter().filter(|&name| self.nearness(book, name, rule) == best);
        Some(NearestName { name: nearest.next()?, rival: nearest.next() })
    }

    pub fn all(&self, space: Space, text: &str) -> &[NameId] {
        self.declared.get(&(space, text.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn nearness(&self, book: &Rulebook, name: NameId, rule: usize) -> Nearness {
        let name = book.name(name);
        if name.span.file == 0 {
            Nearness::Prelude
        } else if name.rule == rule {
            Nearness::SameRule
        } else if book.rules[name.rule].span.file == book.rules[rule].span.file {
            Nearness::SameFile
        } else if self.needs.contains(&(rule, name.rule)) {
            Nearness::Needed
        } else if book.files[usize::from(name.span.file)].is_of_game {
            Nearness::Game
        } else {
            Nearness::Stranger
        }
    }

    /// The declaration in a space that cannot stand beside a new one. Two rules may each have a name of their own.
    pub fn clash(&self, book: &Rulebook, space: Space, new: &DeclaredName) -> Option<NameId> {
        let is_common = |name: &DeclaredName| {
            let is_of_game = book.files[usize::from(name.span.file)].is_of_game;
            name.kind == NameKind::Player || (book.rules[name.rule].is_top_level && is_of_game)
        };
        self.all(space, &new.written).iter().copied().find(|&other| {
            let other = book.name(other);
            (other.span.file == 0) == (new.span.file == 0)
                && (other.rule == new.rule || is_common(other) || is_common(new))
        })
    }

    pub fn declare(&mut self, book: &mut Rulebook, mut name: DeclaredName) -> NameId {
        let (id, space) = (NameId(book.names.len() as u32), Space::of(name.kind));
        if name.span.file != 0 {
            let rule = &book.rules[name.rule].name;
            while !self.taken.insert((space, name.text.clone())) {
                name.text = format!("{rule}_{}", name.text);
            }
        }
        self.declared.entry((space, name.written.clone())).or_default().push(id);
        book.names.push(name);
        id
    }
}

pub fn declared_twice(new: &DeclaredName, earlier: &DeclaredName) -> Diagnostic {
    let name = &earlier.written;
    let hint = match earlier.kind {
        NameKind::Definition | NameKind::Region => format!("to change what it means, write `redefine {name} as ...`"),
        NameKind::Action | NameKind::Move => format!("to change what it does, write `instead of {name} {{ ... }}`"),
        _ => "give one of them another name".into(),
    };
    let error = Diagnostic::error(new.span, format!("`{name}` is declared twice"));
    error.note(earlier.span, "the other is here").hint(hint)
}
