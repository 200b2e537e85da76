//! Follows secrets through values and conditions: to keep the choices that go only into what is hidden, and to warn
//! where a secret is given away.
//!
//! `label` says what a value depends on, `sight` whether it looks onto a hidden board, `place` where a statement writes,
//! and `foresight` which forbids would tell of a secret. `trace` carries labels through statements, and this file judges
//! where they came out.
//! What is hidden can depend on the options, so the compiler asks once it has settled them.

mod foresight;
mod label;
mod place;
mod secrecy;
mod sight;
mod trace;

use super::rulebook::Rulebook;
use super::tree::{Expr, ExprKind, GuardItem, Local, NameId, Statement, split_at_several};
use super::types::Sort;
use model::source::{Diagnostic, Span};
use model::{ClauseId, MoveId, NameKind};
use place::Whereabouts;
pub use secrecy::{Hidden, Hiddenness};
use secrecy::{Secret, SecretSource};
use std::collections::BTreeSet;
use trace::{Channel, SecretRoute, SecretTracer, Sink};

#[derive(Default)]
pub struct Secrets {
    /// The decisions that choose something which goes only into what is hidden.
    pub decisions: Vec<MoveId>,
    /// Those that are secret if, at this place, they choose one of these words.
    pub with_words: Vec<(MoveId, usize, Vec<NameId>)>,
    /// Those whose options depend on a secret, though it be their player's own.
    pub with_secret_options: Vec<MoveId>,
    /// The clauses whose refusals a player is told as they are.
    pub open_refusers: Vec<ClauseId>,
    /// Each `choose` among effects, by its first name, with each forbid or payment that it must offer its choices in spite
    /// of. To leave them out would give a secret away.
    pub unheeded: BTreeSet<(Local, ClauseId)>,
    pub warnings: Vec<Diagnostic>,
}

/// A move, or a `choose` among effects.
struct DecisionText<'a> {
    id: MoveId,
    guard: &'a [GuardItem],
    effects: &'a [Statement],
    is_random: bool,
}

const HOW_TO_CHOOSE: &str =
    "say which is meant: `secretly choose` or `secret move`, or else `openly choose` or `open move`";

pub fn find(book: &Rulebook, hidden: &Hidden) -> Secrets {
    let mut secrets = Secrets::default();
    let is_all_open = hidden.names.is_empty() && hidden.with_faces.is_empty() && !hidden.has_fog;
    if is_all_open && !book.move_infos.iter().any(|declared| declared.is_secret) {
        return secrets;
    }
    let decisions = decisions(book);
    decisions.iter().for_each(|decision| secrets.judge(book, hidden, decision));
    let SecretTracer { outlets, unheeded, .. } = SecretTracer::of_state(book, hidden);
    secrets.unheeded = unheeded;
    for (channel, span, secret) in outlets {
        if let Channel::Options(decision) | Channel::Odds(decision) = channel {
            secrets.with_secret_options.push(decision);
        }
        secrets.warnings.extend(giveaway(book, channel, span, secret));
    }
    decisions.iter().for_each(|decision| secrets.judge_picks(book, hidden, decision));
    secrets.open_refusers = open_refusers(book, &decisions);
    secrets
}

fn decisions(book: &Rulebook) -> Vec<DecisionText<'_>> {
    let moves = book.moves_in_force().map(|(id, it)| DecisionText {
        id,
        guard: &it.guard,
        effects: &it.effects,
        is_random: false,
    });
    let questions = book.questions().into_iter();
    let questions =
        questions.map(|(it, effects)| DecisionText { id: it.id, guard: &it.guard, effects, is_random: it.is_random });
    moves.chain(questions).collect()
}

impl Secrets {
    /// Picks are secret where their source is, whatever the effects then show, and where they go only into what is hidden.
    fn judge_picks(&mut self, book: &Rulebook, hidden: &Hidden, decision: &DecisionText) {
        let (before, Some(several), _) = split_at_several(decision.guard) else { return };
        if !book.move_infos[several.id.index()].open_choices.is_empty() {
            return;
        }
        let place = before.iter().filter(|item| matches!(item, GuardItem::Choose(..))).count();
        let trace = SecretTracer::of_choice(book, hidden, decision.id, decision.guard, place, decision.effects);
        let fate = Fate { sinks: &trace.sinks, is_board_hidden: hidden.has_fog && decision.is_random };
        let stays_hidden = !fate.is_told() && fate.hidden().next().is_some();
        if stays_hidden || self.with_secret_options.contains(&several.id) {
            self.decisions.push(several.id);
        }
        let outlets = trace.outlets.iter().filter(|_| stays_hidden);
        self.warnings.extend(outlets.filter_map(|&(to, span, secret)| giveaway(book, to, span, secret)));
    }

    fn judge(&mut self, book: &Rulebook, hidden: &Hidden, decision: &DecisionText) {
        let declared = &book.move_infos[decision.id.index()];
        let binders = decision.guard.iter().filter_map(|item| match item {
            GuardItem::Choose(binder, _) => Some(binder),
            _ => None,
        });
        let (mut is_secret, mut is_sometimes_secret) = (declared.is_secret, false);
        let (mut doubts, mut giveaways) = (Vec::new(), Vec::new());
        for (place, binder) in binders.clone().enumerate().filter(|(place, _)| !declared.open_choices.contains(place)) {
            let trace = SecretTracer::of_choice(book, hidden, decision.id, decision.guard, place, decision.effects);
            // Under fog the players' own decisions go unseen anyway, and only chance's would tell where things are.
            let fate = Fate { sinks: &trace.sinks, is_board_hidden: hidden.has_fog && decision.is_random };
            match fate.chosen_word() {
                _ if fate.is_told() => {}
                Some(at) => {
                    let words = binders.clone().nth(at).map(|it| hidden_words(book, hidden, it.local, &it.domain));
                    self.with_words.extend(words.clone().map(|words| (decision.id, at, words)));
                    is_sometimes_secret |= words.is_some_and(|words| !words.is_empty());
                }
                None => is_secret |= fate.hidden().next().is_some(),
            }
            doubts.push((fate.doubt_if_told(book, binder.local), fate.doubt_if_kept(book, binder.local)));
            giveaways.extend(trace.outlets.iter().filter(|_| !fate.is_shown()).copied());
        }
        if !declared.is_secret {
            self.decisions.extend(is_secret.then_some(decision.id));
            let doubts = doubts.into_iter().filter_map(|(if_told, if_kept)| if is_secret { if_kept } else { if_told });
            self.warnings.extend(doubts.map(|doubt| doubt.hint(HOW_TO_CHOOSE)));
        }
        if is_secret || is_sometimes_secret {
            self.warnings
                .extend(giveaways.into_iter().filter_map(|(to, span, secret)| giveaway(book, to, span, secret)));
        }
    }
}

/// Where one chosen value ends up.
struct Fate<'a> {
    sinks: &'a [Sink],
    is_board_hidden: bool,
}

impl Fate<'_> {
    fn hidden(&self) -> impl Iterator<Item = &Sink> {
        self.sinks.iter().filter(|sink| {
            sink.place == Whereabouts::Hidden || (sink.place == Whereabouts::Board && self.is_board_hidden)
        })
    }

    fn open(&self) -> impl Iterator<Item = &Sink> {
        self.sinks.iter().filter(|sink| {
            sink.place == Whereabouts::Open || (sink.place == Whereabouts::Board && !self.is_board_hidden)
        })
    }

    fn chosen_word(&self) -> Option<usize> {
        self.sinks.iter().find_map(|sink| match sink.place {
            Whereabouts::ChosenWord(place) if sink.is_plain_use() => Some(place),
            _ => None,
        })
    }

    fn unknown(&self) -> Option<&Sink> {
        self.sinks.iter().find(|sink| sink.place == Whereabouts::Unknown && sink.is_plain_use())
    }

    /// Whether the decision's own text uses it in the open. What only a condition or a handler shows may be a mere hint.
    fn is_told(&self) -> bool {
        self.open().any(Sink::is_plain_use) || self.unknown().is_some()
    }

    /// Whether everybody comes to see the very thing that was chosen.
    fn is_shown(&self) -> bool {
        self.open().any(|sink| sink.route == SecretRoute::Whole)
    }

    fn doubt_if_told(&self, book: &Rulebook, choice: Local) -> Option<Diagnostic> {
        let choice = &book.locals[choice.index()];
        let warning = |sink: &Sink, goes| {
            let message =
                format!("`{}` {goes} into something hidden here, but everybody is told what it is", choice.text);
            Diagnostic::warning(sink.span, message)
        };
        let stored =
            self.hidden().find(|sink| sink.route != SecretRoute::Condition && sink.place == Whereabouts::Hidden);
        match (stored, self.open().find(|sink| sink.is_plain_use())) {
            // A piece that is seen to move is no secret, whatever else happens to it.
            (Some(into), Some(seen)) if !choice.is.is_single() => {
                Some(warning(into, "goes").note(seen.span, "it is also used in the open"))
            }
            (_, None) => self.unknown().map(|into| warning(into, "may go")),
            _ => None,
        }
    }

    fn doubt_if_kept(&self, book: &Rulebook, choice: Local) -> Option<Diagnostic> {
        let (choice, first) = (&book.locals[choice.index()], self.hidden().next().filter(|_| !self.is_told())?);
        let warning = |why: &str| {
            Diagnostic::warning(first.span, format!("nobody else is told what `{}` is, as {why}", choice.text))
        };
        if choice.is.is_player() && self.hidden().all(|sink| sink.route == SecretRoute::Part) {
            return Some(warning("it only says whose secret is meant here"));
        }
        let seen = self.open().next().filter(|_| self.hidden().all(|sink| sink.route == SecretRoute::Condition))?;
        Some(warning("it decides something hidden here").note(seen.span, "it also decides something in the open"))
    }
}

/// The hidden kinds, tags and marks that a choice can be.
fn hidden_words(book: &Rulebook, hidden: &Hidden, choice: Local, domain: &Expr) -> Vec<NameId> {
    let (read, sorts) = (book.effects_of_expr(domain), book.locals[choice.index()].is.sorts());
    let mut has_local = false;
    domain.walk(&mut |part| has_local |= matches!(part.kind, ExprKind::Local(_)));
    let is_listed = !has_local
        && read.names_read().all(|name| !matches!(book.name(name).kind, NameKind::Store | NameKind::Variable));
    let can_be = |name: &NameId| {
        let fits = book.name(*name).is_word() && sorts.is_none_or(|sorts| sorts.has(Sort::of(book.name(*name).kind)));
        fits && (!is_listed || read.reads_name(*name))
    };
    hidden.names.keys().copied().filter(can_be).collect()
}

fn giveaway(book: &Rulebook, channel: Channel, span: Span, secret: Secret) -> Option<Diagnostic> {
    let what = match secret.source {
        SecretSource::Choice(local) => format!("`{}`, which is chosen in secret", book.locals[local.index()].text),
        SecretSource::Named(name) => format!("`{}`, which is hidden", book.name(name).written),
        SecretSource::Board(name) => format!("what lies on `{}`, which is hidden", book.name(name).written),
        SecretSource::Fog => "what lies in the fog".to_owned(),
    };
    let meant = "if the players are meant to learn it, put `revealed(...)` around the";
    let (message, hint) = match channel {
        Channel::Words => (format!("this text gives away {what}"), format!("{meant} value")),
        Channel::Speaking(condition) | Channel::Asking(condition) => {
            let done = if channel == Channel::Asking(condition) { "asked" } else { "said" };
            let warning = Diagnostic::warning(span, format!("whether this is {done} depends on {what}"));
            return Some(warning.note(condition, "the condition is here").hint(format!("{meant} condition")));
        }
        Channel::Options(_) if secret.is_anothers => (
            format!("the list of legal moves gives away {what}"),
            format!("allow the move, and test the secret with `if` afterwards; or, {meant} value"),
        ),
        Channel::Options(_) | Channel::Odds(_) => return None,
    };
    Some(Diagnostic::warning(span, message).hint(hint))
}

/// What an author has `revealed` is no secret, and a repetition cannot be judged in a position that is only imagined.
fn open_refusers(book: &Rulebook, decisions: &[DecisionText]) -> Vec<ClauseId> {
    let is_open = |expr: &Expr| {
        let is_telling = |name| Some(name) == book.special.revealed || book.name(name).kind == NameKind::History;
        book.effects_of_expr(expr).names_read().any(is_telling)
    };
    let mut found = Vec::new();
    for decision in decisions {
        let mut follows_a_let = false;
        for item in decision.guard {
            let is_this_open = item.exprs().into_iter().any(is_open);
            match item {
                GuardItem::Let(..) => follows_a_let |= is_this_open,
                GuardItem::Several(several) => found.extend((is_this_open || follows_a_let).then_some(several.clause)),
                GuardItem::Choose(_, clause) | GuardItem::Need(_, clause) => {
                    found.extend((is_this_open || follows_a_let).then_some(*clause));
                }
            }
        }
    }
    found.extend(book.forbids().filter(|hook| hook.text.when.as_ref().is_some_and(is_open)).map(|hook| hook.clause));
    found.extend(book.afterwards.iter().filter(|it| is_open(&it.condition)).map(|it| it.clause));
    found
}
