//! Builds clauses.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder, text};
use crate::syntax::ast::{
    BoardClause, Clause, ClauseKind, Declaration, Declared, EventPattern, Expr, ExprKind, GameAspect, Goes, Infix,
    MoveClause, Name, Param, PatternParam, PlayerEntry, Prefix, Relation, ShapeClause, Timing, Trigger,
};
use crate::syntax::grammar::Rule;
use model::Lifetime;
use model::board::Links;
use model::equipment::{BoardStyle, StoreStyle};
use model::source::Diagnostic;

impl TreeBuilder<'_> {
    /// The clauses between a pair's braces.
    pub(super) fn clauses_in(&mut self, pair: Pair) -> Vec<Clause> {
        self.each(pair.into_inner(), Rule::lone_clause, Self::clause).concat()
    }

    /// One clause, or those of a `with` block.
    pub(super) fn clause(&mut self, pair: Pair) -> Built<Vec<Clause>> {
        let (span, parts) = (self.span(&pair), Parts::of(&pair));
        if pair.as_rule() == Rule::with_rules {
            let (rules, mut clauses) = (self.names(&parts), self.clauses_in(pair));
            clauses.iter_mut().for_each(|clause| clause.only_with.extend(rules.iter().cloned()));
            if parts.has(Rule::aspect) {
                let says_what_loads =
                    |it: &&Clause| matches!(it.kind, ClauseKind::Relation { .. } | ClauseKind::Yields(_));
                if let Some(clause) = clauses.iter().find(says_what_loads) {
                    let error =
                        Diagnostic::error(clause.span, "which rules are loaded cannot depend on what they change");
                    return Err(error.hint("put this outside the `with` block"));
                }
                clauses.iter_mut().for_each(|clause| clause.only_with_changes.push(aspects(&parts)));
            }
            return Ok(clauses);
        }
        let kind = self.clause_kind(pair.as_rule(), &parts)?;
        let clause = |doc, kind| Clause { doc, kind, only_with: Vec::new(), only_with_changes: Vec::new(), span };
        Ok(match parts.find(Rule::name).filter(|_| pair.as_rule() == Rule::shape) {
            Some(name) => vec![clause(self.doc(span), kind_of_piece(self.name(name))), clause(String::new(), kind)],
            None => vec![clause(self.doc(span), kind)],
        })
    }

    fn clause_kind(&mut self, rule: Rule, parts: &Parts) -> Built<ClauseKind> {
        let name = |builder: &Self| builder.name(parts.get(Rule::name));
        let reason = parts.after(Rule::kw_because).filter(|reason| reason.as_rule() == Rule::text).map(text);
        self.once_each(parts, &[&[Rule::kw_when]])?;
        Ok(match rule {
            Rule::players => {
                ClauseKind::Players(parts.all(Rule::player).map(|entry| self.player(entry)).collect::<Built<_>>()?)
            }
            Rule::board => ClauseKind::Board(self.board(parts)?),
            Rule::cards => ClauseKind::Cards(self.table(parts)?),
            Rule::shape => ClauseKind::Shape(self.shape(parts)?),
            Rule::option => {
                let (name, half_of) = (name(self), parts.after(Rule::kw_of).map(|whole| self.name(whole)));
                let (values, default) = self.values_and_default(parts)?;
                ClauseKind::Option { name, values: values.expect("the grammar demands values"), default, half_of }
            }
            Rule::declaration => ClauseKind::Declare(self.declaration(parts)?),
            Rule::definition => ClauseKind::Let {
                name: name(self),
                params: self.names(parts),
                value: self.first_value(parts)?,
                is_region: parts.has(Rule::kw_region),
                is_team: parts.has(Rule::kw_team),
            },
            Rule::redefinition => ClauseKind::Redefine {
                name: name(self),
                params: self.names(parts),
                when: self.value_after(parts, Rule::kw_when)?,
                value: self.value_after(parts, Rule::kw_as)?.expect("the grammar demands a value"),
            },
            Rule::extension => ClauseKind::Extend { items: self.names(parts), list: name(self) },
            Rule::move_clause => ClauseKind::Move(
                MoveClause {
                    name: name(self),
                    is_free: parts.has(Rule::kw_free),
                    is_secret: parts.has(Rule::kw_secret),
                    is_open: parts.has(Rule::kw_open),
                    params: self.binders(parts)?,
                    groups: self.names(parts),
                    body: self.move_body(parts)?,
                }
                .with_tiles_chosen_once(),
            ),
            Rule::action => ClauseKind::Action {
                name: name(self),
                params: self.pairs(parts).map(|(name, type_name)| Param { name, type_name }).collect(),
                body: self.body(parts)?,
            },
            Rule::setup => ClauseKind::Setup(self.body(parts)?),
            Rule::setup_turn => ClauseKind::SetupTurn {
                name: name(self),
                rounds: self.value_after(parts, Rule::kw_for)?,
                body: self.body(parts)?,
            },
            Rule::turn => ClauseKind::Turn(self.body(parts)?),
            Rule::round => ClauseKind::Round(self.body(parts)?),
            Rule::placings if parts.has(Rule::kw_lowest) => ClauseKind::Placings(negated(self.first_value(parts)?)),
            Rule::placings => ClauseKind::Placings(self.first_value(parts)?),
            Rule::handler => ClauseKind::Handler {
                timing: parts
                    .choice(&[(Rule::kw_before, Timing::Before), (Rule::kw_after, Timing::After)])
                    .unwrap_or(Timing::Instead),
                trigger: self.trigger(parts.get(Rule::trigger))?,
                body: self.body(parts)?,
            },
            Rule::forbid => ClauseKind::Forbid { trigger: self.forbidden(parts)?, reason },
            Rule::must => ClauseKind::Must {
                action: name(self),
                params: self.pattern_params(parts),
                weight: self.value_after(parts, Rule::kw_by)?,
                through: self.names(parts),
                most: parts.has(Rule::kw_most),
            },
            Rule::standing_without => {
                ClauseKind::Without { tags: self.first_value(parts)?, pieces: self.expression(parts.last())? }
            }
            Rule::use_up => ClauseKind::UseUp(self.first_value(parts)?),
            Rule::afterwards => ClauseKind::Afterwards {
                condition: self.first_value(parts)?,
                is_for_chains: parts.has(Rule::kw_chain),
                reason,
            },
            Rule::ending | Rule::round_ending => ClauseKind::Ending {
                is_last: parts.has(Rule::kw_last),
                is_of_round: rule == Rule::round_ending,
                condition: self.first_value(parts)?,
                body: if parts.has(Rule::block) { self.body(parts)? } else { Vec::new() },
            },
            Rule::stuck => ClauseKind::Stuck(self.body(parts)?),
            Rule::hide => ClauseKind::Hide {
                names: self.names(parts),
                from_owner_too: parts.has(Rule::kw_everyone),
                only_contents: parts.has(Rule::kw_contents),
            },
            Rule::look => self.look(parts)?,
            Rule::layout => self.layout(parts),
            Rule::highlight => self.highlight(parts)?,
            Rule::write => ClauseKind::Write(self.writing(&parts.last())?),
            Rule::promise => ClauseKind::Promise(self.promise(parts)?),
            Rule::changes => ClauseKind::Changes(parts.all(Rule::changed).map(|pair| self.changed(pair)).collect()),
            Rule::relation => ClauseKind::Relation {
                relation: parts
                    .choice(&[(Rule::kw_needs, Relation::Needs), (Rule::kw_excludes, Relation::Excludes)])
                    .unwrap_or(Relation::Overrides),
                rules: self.names(parts),
            },
            Rule::yields => ClauseKind::Yields(aspects(parts)),
            Rule::goes => ClauseKind::Goes(Goes {
                is_early: parts.has(Rule::kw_before) || parts.has(Rule::kw_first),
                rules: self.names(parts),
            }),
            Rule::amend => ClauseKind::Amend(self.amendment(parts.last())?),
            other => unreachable!("{other:?} is not a clause"),
        })
    }

    /// Its `when` may follow its reason.
    fn forbidden(&mut self, parts: &Parts) -> Built<Trigger> {
        let trigger = self.trigger(parts.get(Rule::trigger))?;
        if let Some(again) = parts.find(Rule::kw_when).filter(|_| trigger.when.is_some()) {
            return Err(Diagnostic::error(self.span(&again), "`when` is given twice"));
        }
        Ok(Trigger { when: self.value_after(parts, Rule::kw_when)?.or(trigger.when), ..trigger })
    }

    fn board(&mut self, parts: &Parts) -> Built<BoardClause> {
        self.once_each(
            parts,
            &[
                &[Rule::kw_only],
                &[Rule::kw_without],
                &[Rule::kw_with],
                &[Rule::kw_stacked],
                &[Rule::kw_drawn],
                &[Rule::kw_for],
            ],
        )?;
        if let (Some(keyword), false) = (parts.find(Rule::kw_for), parts.has(Rule::name)) {
            let error = Diagnostic::error(self.span(&keyword), "a board for each player needs a name");
            return Err(error.hint("write `board sea square(10) for each player`, and then `my sea`"));
        }
        let links = [(Rule::kw_links, Links::Inner), (Rule::kw_sides, Links::Sides)];
        let styles = [
            (Rule::kw_crossings, BoardStyle::Crossings),
            (Rule::kw_points, BoardStyle::Points),
            (Rule::kw_pits, BoardStyle::Pits),
            (Rule::kw_chequered, BoardStyle::Chequered),
        ];
        Ok(BoardClause {
            name: parts.find(Rule::name).map(|name| self.name(name)),
            per_player: parts.has(Rule::kw_player),
            shape: self.first_value(parts)?,
            only: self.value_after(parts, Rule::kw_only)?,
            without: self.value_after(parts, Rule::kw_without)?,
            links: parts.choice(&links).unwrap_or_default(),
            height: self.value_after(parts, Rule::kw_to)?,
            style: parts.choice(&styles).unwrap_or_default(),
        })
    }

    fn shape(&mut self, parts: &Parts) -> Built<ShapeClause> {
        self.once_each(parts, &[&[Rule::equals], &[Rule::kw_showing], &[Rule::kw_edges], &[Rule::kw_joining]])?;
        Ok(ShapeClause {
            tiles: match parts.find(Rule::name).map(|name| self.name(name)) {
                Some(Name { text, span }) => Expr { kind: ExprKind::Name(text), span },
                None => self.expression(parts.get(Rule::bounds))?,
            },
            drawing: self.value_after(parts, Rule::equals)?,
            motifs: self.value_after(parts, Rule::kw_showing)?,
            edges: self.value_after(parts, Rule::kw_edges)?,
            joins: self.value_after(parts, Rule::kw_joining)?,
        })
    }

    fn player(&mut self, entry: Pair) -> Built<PlayerEntry> {
        let parts = Parts::of(&entry);
        self.once_each(&parts, &[&[Rule::kw_facing], &[Rule::kw_when]])?;
        Ok(PlayerEntry {
            name: self.name(parts.first()),
            facing: parts.after(Rule::kw_facing).map(|way| self.name(way)),
            when: self.value_after(&parts, Rule::kw_when)?,
        })
    }

    pub(super) fn declaration(&mut self, parts: &Parts) -> Built<Declaration> {
        use Rule::{equals, kw_cards, kw_chain, kw_dice, kw_each, kw_game, kw_in, kw_match, kw_of, kw_turn, kw_up};
        let lifetimes = [kw_chain, kw_turn, Rule::kw_rounds, kw_game, kw_match];
        self.once_each(parts, &[&[kw_of, kw_in], &[kw_up], &[equals], &[kw_each], &lifetimes, &[kw_cards, kw_dice]])?;
        self.once_each(parts, &[&[Rule::in_order], &[Rule::in_a_row]])?;
        let mut values = self.value_after(parts, if parts.has(kw_of) { kw_of } else { kw_in })?;
        let initial = match self.value_after(parts, equals)? {
            Some(Expr { kind: ExprKind::Infix(Infix::In, first, among), .. })
                if values.is_none() && is_plainly_among(&first, &among) =>
            {
                values = Some(*among);
                Some(*first)
            }
            initial => initial,
        };
        Ok(Declaration {
            what: match parts.first().as_str().trim_end_matches('s') {
                "piece" => Declared::Piece,
                "tag" => Declared::Tag,
                "mark" => Declared::Mark,
                "token" => Declared::Token,
                "store" => Declared::Store,
                "var" => Declared::Var,
                "sheet" => Declared::Sheet,
                _ => Declared::History,
            },
            names: self.names(parts),
            values,
            up_to: self.value_after(parts, Rule::kw_to)?,
            initial,
            per_player: parts.has(Rule::kw_player),
            is_bookkeeping: parts.has(Rule::kw_bookkeeping),
            is_ordered: parts.has(Rule::in_order),
            row: parts.find(Rule::in_a_row).map(|row| self.expression(Parts::of(&row).last())).transpose()?,
            style: parts.choice(&[(Rule::kw_cards, StoreStyle::Cards), (Rule::kw_dice, StoreStyle::Dice)]),
            lifetime: parts.choice(&[
                (Rule::kw_chain, Lifetime::Chain),
                (Rule::kw_turn, Lifetime::Turn),
                (Rule::kw_rounds, Lifetime::Round),
                (Rule::kw_game, Lifetime::Game),
                (Rule::kw_match, Lifetime::Match),
            ]),
        })
    }

    fn trigger(&mut self, pair: Pair) -> Built<Trigger> {
        let parts = Parts::of(&pair);
        Ok(Trigger {
            events: parts.all(Rule::event).map(|event| self.event(&Parts::of(&event))).collect(),
            within: self.names(&parts),
            repeats: parts
                .has(Rule::kw_repeatedly)
                .then(|| parts.find(Rule::number).and_then(|most| most.as_str().parse().ok()).unwrap_or(i64::MAX)),
            when: self.value_after(&parts, Rule::kw_when)?,
        })
    }

    fn event(&self, parts: &Parts) -> EventPattern {
        EventPattern { name: self.name(parts.first()), params: self.pattern_params(parts) }
    }

    fn pattern_params(&self, parts: &Parts) -> Vec<PatternParam> {
        let params = self.pairs(parts).map(|pair| match pair {
            (label, Some(name)) => PatternParam { label: Some(label), name },
            (name, None) => PatternParam { label: None, name },
        });
        params.collect()
    }

    /// Each `a` or `a: b` among the parts.
    fn pairs(&self, parts: &Parts) -> impl Iterator<Item = (Name, Option<Name>)> {
        parts.all(Rule::pair).map(|pair| {
            let sides = Parts::of(&pair);
            (self.name(sides.first()), sides.after(Rule::colon).map(|second| self.name(second)))
        })
    }
}

fn kind_of_piece(name: Name) -> ClauseKind {
    ClauseKind::Declare(Declaration {
        is_ordered: false,
        row: None,
        what: Declared::Piece,
        names: vec![name],
        values: None,
        up_to: None,
        initial: None,
        per_player: false,
        lifetime: None,
        is_bookkeeping: false,
        style: None,
    })
}

/// Whether `= FIRST in AMONG` is a starting value and what the variable holds. As a condition it would ask nothing.
fn is_plainly_among(first: &Expr, among: &Expr) -> bool {
    match (&first.kind, &among.kind) {
        (ExprKind::Number(_), _) => true,
        (ExprKind::Prefix(Prefix::Minus, number), _) => matches!(number.kind, ExprKind::Number(_)),
        (ExprKind::Name(_), ExprKind::Name(all)) => matches!(all.as_str(), "players" | "cells"),
        (ExprKind::Name(word), ExprKind::List(items)) => {
            items.iter().any(|item| matches!(&item.kind, ExprKind::Name(listed) if listed == word))
        }
        _ => false,
    }
}

fn aspects(parts: &Parts) -> Vec<GameAspect> {
    let meanings = [(Rule::kw_winning, GameAspect::Winning), (Rule::kw_moving, GameAspect::Moving)];
    parts.all(Rule::aspect).map(|pair| Parts::of(&pair).choice(&meanings).unwrap_or(GameAspect::Board)).collect()
}

/// A number, or each of a list of them.
fn negated(value: Expr) -> Expr {
    let span = value.span;
    let kind = match value.kind {
        ExprKind::List(parts) => ExprKind::List(parts.into_iter().map(negated).collect()),
        _ => ExprKind::Prefix(Prefix::Minus, value.into()),
    };
    Expr { kind, span }
}
