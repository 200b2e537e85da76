//! Plain conditions and counts of a rule file, in English. Anything less plain is left for the caller to word.

use super::Wording;
use super::english::{listed, plural, with_article};
use model::NameKind;

/// Longest first, each with what it asks of its subject.
const RELATIONS: [(&str, &str); 12] = [
    (" is not ", "must not be"),
    (" not in ", "must not be in"),
    (" has no ", "must have no"),
    (" is ", "must be"),
    (" in ", "must be in"),
    (" has ", "must have"),
    (" != ", "must not be"),
    (" <= ", "must be at most"),
    (" >= ", "must be at least"),
    (" = ", "must be"),
    (" < ", "must be less than"),
    (" > ", "must be more than"),
];

pub struct Paraphrase<'a> {
    pub wording: &'a Wording<'a>,
    /// What the move chose, by the names that it gave them.
    pub chosen: Vec<(&'a str, String)>,
}

impl Paraphrase<'_> {
    /// `c5 must be an enemy and d4 must be empty`, for `victim is enemy and to is empty`.
    pub fn requirement(&self, condition: &str) -> Option<String> {
        let parts: Option<Vec<String>> = condition.split(" and ").map(|part| self.claim(part.trim())).collect();
        parts.map(|parts| listed(&parts))
    }

    /// `kings`, for `count of my king`.
    pub fn measure(&self, value: &str) -> Option<String> {
        let (is_a_count, rest) = value.strip_prefix("count of ").map_or((false, value), |rest| (true, rest));
        let name = rest.strip_prefix("my ").unwrap_or(rest);
        let name = if name == "mine" { "pieces" } else { name };
        let is_counted = is_a_count && self.kind_of(name) == Some(NameKind::Kind);
        self.kind_of(name).map(|_| if is_counted { plural(&self.wording.name(name)) } else { self.wording.name(name) })
    }

    fn claim(&self, text: &str) -> Option<String> {
        if let Some((quantity @ ("any" | "no"), store)) = text.split_once(' ') {
            let is_a_store = self.kind_of(store.strip_prefix("my ").unwrap_or(store)) == Some(NameKind::Store);
            let verb = if quantity == "any" { "must not be" } else { "must be" };
            return self.noun(store).filter(|_| is_a_store).map(|store| format!("{store} {verb} empty"));
        }
        let ((subject, object), verb) =
            RELATIONS.iter().find_map(|&(sign, verb)| Some((text.split_once(sign)?, verb)))?;
        let object = match object {
            "empty" => "empty".to_owned(),
            "enemy" => "an enemy".to_owned(),
            "mine" => "yours".to_owned(),
            kind if verb.ends_with("be") && self.kind_of(kind) == Some(NameKind::Kind) => {
                with_article(&self.wording.name(kind))
            }
            other => self.noun(other)?,
        };
        Some(format!("{} {verb} {object}", self.noun(subject)?))
    }

    pub(super) fn noun(&self, text: &str) -> Option<String> {
        let known = |name: &str| self.kind_of(name).map(|_| self.wording.name(name));
        if let Some((_, value)) = self.chosen.iter().find(|(name, _)| *name == text) {
            Some(value.clone())
        } else if let Some((part, whole)) = text.split_once(" of ") {
            let part = if part == "count" { "count".to_owned() } else { known(part)? };
            Some(format!("the {part} of {}", self.noun(whole)?))
        } else if let Some(name) = text.strip_prefix("my ") {
            Some(format!("your {}", known(name)?))
        } else if text.parse::<i64>().is_ok() {
            Some(text.to_owned())
        } else {
            use NameKind::{Definition, Option, Region, Store, Variable};
            let takes_the = matches!(self.kind_of(text)?, Definition | Option | Region | Store | Variable);
            known(text).filter(|_| text != "me").map(|name| if takes_the { format!("the {name}") } else { name })
        }
    }

    pub(super) fn kind_of(&self, name: &str) -> Option<NameKind> {
        use NameKind::{Action, Event, Group, Move};
        let names = self.wording.info.names.iter();
        let mut values = names.filter(|it| !matches!(it.kind, Action | Event | Group | Move));
        values.find(|it| it.name == name).map(|it| it.kind)
    }
}
