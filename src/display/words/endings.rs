//! An ending that its author has not put into words, in English, as far as it is plain.

use super::Wording;
use super::english::{agreeing, plural, possessive, with_article};
use super::paraphrase::Paraphrase;
use language::check::rulebook::LayerChange;
use language::check::tree::{Expr, ExprKind, Infix, Prefix, Statement, StatementKind, Verb};
use model::{ClauseId, NameKind, Player};

/// How many definitions deep a condition is followed.
const DEEPEST: usize = 3;

struct Teller<'a> {
    words: Paraphrase<'a>,
    /// The player whose turn it was. With none, it is the reader.
    me: Option<Player>,
}

/// `the deck is empty`. Of several things that must all hold, it tells those that it can.
pub(super) fn cause(wording: &Wording, clause: ClauseId, mover: Player) -> Option<String> {
    let ending = wording.game.rulebook().endings.iter().find(|ending| ending.script.clause == clause)?;
    Teller::new(wording, Some(mover)).fact(&ending.condition, DEEPEST)
}

/// `The game ends when the deck is empty. The highest score wins.`
pub(super) fn rule(wording: &Wording, clause: ClauseId) -> Option<String> {
    let (book, teller) = (wording.game.rulebook(), Teller::new(wording, None));
    let (what, when, body) = match book.endings.iter().find(|ending| ending.script.clause == clause) {
        Some(ending) => {
            let what = if ending.is_of_round { "A round" } else { "The game" };
            (what, teller.fact(&ending.condition, DEEPEST), &ending.script.body)
        }
        None => {
            let script = book.when_stuck.iter().find(|script| script.clause == clause)?;
            let when = teller.outcome(&script.body).map(|_| "you cannot move".to_owned());
            ("The game", when, &script.body)
        }
    };
    let when = when.or_else(|| given_reason(body))?;
    Some(format!("{what} ends when {when}. {}", teller.outcome(body).unwrap_or_default()).trim_end().to_owned())
}

fn given_reason(body: &[Statement]) -> Option<String> {
    let [Statement { kind: StatementKind::Act(act), .. }] = body else { return None };
    act.reason.as_ref().filter(|reason| reason.values.is_empty()).map(|reason| reason.parts.concat())
}

impl<'a> Teller<'a> {
    fn new(wording: &'a Wording<'a>, me: Option<Player>) -> Self {
        Self { words: Paraphrase { wording, chosen: Vec::new() }, me }
    }

    fn text(&self, expr: &Expr) -> &'a str {
        self.words.wording.source(expr.span).trim()
    }

    /// `Ann has`, or `you have`
    fn i_have(&self) -> String {
        self.me.map_or("you have".to_owned(), |me| agreeing(&self.words.wording.player(me), "has", "have"))
    }

    fn my(&self) -> String {
        self.me.map_or("your".to_owned(), |me| possessive(&self.words.wording.player(me)))
    }

    fn outcome(&self, body: &[Statement]) -> Option<&'static str> {
        let [Statement { kind: StatementKind::Act(act), .. }] = body else { return None };
        let special = &self.words.wording.game.rulebook().special;
        let does = |action| matches!(act.verb, Verb::Action(name) if Some(name) == action);
        match act.args.first().map(|who| self.text(who)) {
            _ if does(special.count_up) => Some("The highest score wins."),
            _ if does(special.draw) => Some("It is a draw."),
            Some("me") if does(special.win) => Some("You win."),
            Some("me") if does(special.lose) => Some("You lose."),
            _ => None,
        }
    }

    fn fact(&self, condition: &Expr, depth: usize) -> Option<String> {
        let book = self.words.wording.game.rulebook();
        match &condition.kind {
            ExprKind::Infix(joint @ (Infix::And | Infix::Or), one, other) => {
                match (self.fact(one, depth), self.fact(other, depth), *joint == Infix::And) {
                    (Some(one), Some(other), true) => Some(format!("{one} and {other}")),
                    (Some(one), Some(other), false) => Some(format!("{one}, or {other}")),
                    (one, other, is_and) => one.or(other).filter(|_| is_and && self.me.is_some()),
                }
            }
            ExprKind::Infix(relation, one, other) => self.comparison(*relation, self.text(one), self.text(other)),
            ExprKind::Prefix(Prefix::No, things) => self.none_of(self.text(things)),
            ExprKind::Prefix(Prefix::Any, things) => self.some_of(things),
            ExprKind::Definition(name, args) if args.is_empty() => match &book.definitions.get(name)?.layers[..] {
                [only] if let LayerChange::Meaning { when: None, value, .. } = &only.change => {
                    self.fact(value, depth.checked_sub(1)?)
                }
                _ => None,
            },
            _ => {
                let length = self.text(condition).strip_prefix("lines(mine,")?.strip_suffix(')')?.trim();
                Some(format!("{} {} in a line", self.i_have(), self.noun(length)?))
            }
        }
    }

    fn comparison(&self, relation: Infix, one: &str, other: &str) -> Option<String> {
        let wording = self.words.wording;
        let relation = match relation {
            Infix::Is | Infix::In if one == "me" => {
                return Some(format!(
                    "{} turn is over",
                    possessive(&wording.player(wording.info.player_named(other)?))
                ));
            }
            Infix::Is => "",
            Infix::Less => "less than ",
            Infix::AtMost => "at most ",
            Infix::Greater => "more than ",
            Infix::AtLeast => "at least ",
            _ => return None,
        };
        let object = self.noun(other)?;
        Some(match one.strip_prefix("count of ").and_then(|things| self.own_pieces(things)) {
            Some(kind) => format!("{} {relation}{object} {}", self.i_have(), plural(&kind)),
            None => format!("{} {relation}{object}", agreeing(&self.noun(one)?, "is", "are")),
        })
    }

    fn none_of(&self, things: &str) -> Option<String> {
        let is_a_store = self.words.kind_of(things.strip_prefix("my ").unwrap_or(things)) == Some(NameKind::Store);
        Some(match things {
            "empty" => "the board is full".to_owned(),
            _ if is_a_store => agreeing(&self.noun(things)?, "is", "are") + " empty",
            _ if let Some(kind) = self.own_pieces(things) => format!("{} no {kind} left", self.i_have()),
            "enemy" => "no enemy piece is left".to_owned(),
            _ if let Some(kind) = things.strip_prefix("enemy ") => format!("no enemy {} is left", self.kind(kind)?),
            _ => format!("no {} is left", self.kind(things)?),
        })
    }

    fn some_of(&self, things: &Expr) -> Option<String> {
        let ExprKind::Infix(Infix::And, one, other) = &things.kind else {
            return Some(format!("{} {}", self.i_have(), with_article(&self.own_pieces(self.text(things))?)));
        };
        let is_in = |pieces: &Expr, place: &Expr| {
            let (kind, place) = (self.own_pieces(self.text(pieces))?, self.text(place));
            let place = match place {
                "last_rank" => "on the far row".to_owned(),
                _ if self.words.kind_of(place)? == NameKind::Region => format!("in {}", self.noun(place)?),
                _ => return None,
            };
            Some(format!("{} {} {place}", self.i_have(), with_article(&kind)))
        };
        is_in(one, other).or_else(|| is_in(other, one))
    }

    /// `king`, for `my king`
    fn own_pieces(&self, things: &str) -> Option<String> {
        self.kind(if things == "mine" { "pieces" } else { things.strip_prefix("my ")? })
    }

    fn kind(&self, name: &str) -> Option<String> {
        match name {
            "pieces" => Some("piece".to_owned()),
            _ => (self.words.kind_of(name)? == NameKind::Kind).then(|| self.words.wording.name(name)),
        }
    }

    fn noun(&self, text: &str) -> Option<String> {
        let noun = self.words.noun(if text == "score" { "my score" } else { text })?;
        Some(noun.replace("your ", &(self.my() + " ")))
    }
}
