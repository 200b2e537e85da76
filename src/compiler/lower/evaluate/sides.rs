//! Teams, who is still in play, and who leads.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::{Companions, SMALL_GROUP, Term};
use crate::lower::ground::Origin;
use crate::lower::halt::Lowering;
use language::check::tree::{Expr, ExprKind};
use machine::program::Arithmetic;

impl Evaluator<'_> {
    /// The players who are not on my side.
    pub fn rivals(&self) -> Vec<u16> {
        (0..self.ground.player_count()).filter(|&other| !self.ground.are_allies(self.scope.me, other)).collect()
    }

    /// A number, or a list of them in which the later ones break ties.
    pub fn score_parts(&mut self, value: &Value) -> Lowering<Vec<Term>> {
        match value {
            Value::List(items) if !items.is_empty() => {
                let parts: Vec<_> = items.iter().map(|item| self.score_parts(&item.0)).collect::<Lowering<_>>()?;
                Ok(parts.concat())
            }
            _ => Ok(vec![self.number(value)?]),
        }
    }

    /// Of team-mates who tie, the first leads.
    pub(super) fn highest(&mut self, expr: &Expr) -> Lowering<Value> {
        let (ground, mut leader) = (self.ground, self.calculator().word_from(Origin::Nobody));
        for (player, leads) in self.unbeaten(expr, |player, other| ground.are_allies(player, other))?.into_iter().rev()
        {
            let player = self.calculator().word(player);
            leader = self.merge(leads, player, leader)?;
        }
        Ok(leader)
    }

    /// Those who tie for first, with their team-mates.
    pub(super) fn all_highest(&mut self, expr: &Expr) -> Lowering<Value> {
        let (ground, unbeaten) = (self.ground, self.unbeaten(expr, |_, _| true)?);
        let with_side = |&(player, _): &Case<u16>| {
            let side = unbeaten.iter().filter(|(ally, _)| ground.are_allies(player, *ally));
            (player, side.fold(Term::FALSE, |any, &(_, leads)| self.terms.either(any, leads)))
        };
        let cases = unbeaten.iter().map(with_side).collect();
        Ok(self.calculator().cases_as_list(cases))
    }

    /// It is the same whoever asks, so it is worked out once, unless it goes by something of the asker's.
    fn for_each_player(&mut self, expr: &Expr) -> Lowering<Vec<Vec<Term>>> {
        let (mut bound, mut is_shared) = (Vec::new(), self.scope.masks.is_empty() && !self.scope.ignores_withouts);
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Filter(binder) | ExprKind::Total(_, binder) => bound.push(binder.local),
            ExprKind::Local(local) => is_shared &= bound.contains(local),
            ExprKind::Usual(_) => is_shared = false,
            _ => {}
        });
        if let Some(known) = self.shared_scores.get(&expr.id.index()).filter(|_| is_shared) {
            return Ok(known.clone());
        }
        let mut scores = Vec::new();
        for player in 0..self.ground.player_count() {
            let score = self.as_player(player, |this| this.evaluate(expr))?;
            scores.push(self.score_parts(&score)?);
        }
        self.shared_scores.extend(is_shared.then(|| (expr.id.index(), scores.clone())));
        Ok(scores)
    }

    fn beats(&mut self, ours: &[Term], theirs: &[Term], on_a_tie: Term) -> Term {
        ours.iter().zip(theirs).rev().fold(on_a_tie, |on_later_parts, (&ours, &theirs)| {
            let (ties, beats) = (self.terms.equal(ours, theirs), self.terms.less(theirs, ours));
            self.terms.select_truth(ties, on_later_parts, beats)
        })
    }

    /// One more than the sides that are ahead of mine. A side goes by its best player, and one that is out is behind.
    pub(super) fn place_by(&mut self, expr: &Expr) -> Lowering<Term> {
        let (scores, ground, me) = (self.for_each_player(expr)?, self.ground, self.scope.me);
        let mut place = Term::ONE;
        for side in ground.sides.iter().filter(|side| !ground.are_allies(me, side.players[0].0)) {
            let mut is_ahead = Term::FALSE;
            for rival in &side.players {
                let is_out = self.calculator().is_out(rival.0);
                let mut beats_us = self.terms.not(is_out);
                for ally in (0..ground.player_count()).filter(|&ally| ground.are_allies(me, ally)) {
                    let beats = self.beats(&scores[rival.index()], &scores[usize::from(ally)], Term::FALSE);
                    let is_out = self.calculator().is_out(ally);
                    let beats = self.terms.either(beats, is_out);
                    beats_us = self.terms.both(beats_us, beats);
                }
                is_ahead = self.terms.either(is_ahead, beats_us);
            }
            place = self.terms.plus(place, is_ahead);
        }
        Ok(place)
    }

    /// Whether each player is ahead of all the others, or level where that will do. A player who is out has no place.
    fn unbeaten(&mut self, expr: &Expr, may_tie: impl Fn(u16, u16) -> bool) -> Lowering<Vec<Case<u16>>> {
        let scores = self.for_each_player(expr)?;
        let firsts: Vec<Term> = scores.iter().filter_map(|parts| parts.first().copied()).collect();
        if scores.len() > SMALL_GROUP {
            let (cases, derived) = self.unbeaten_among_many(&scores, may_tie);
            self.terms.needed_together.push(Companions { peers: firsts, derived });
            return Ok(cases);
        }
        let mut cases = Vec::new();
        for (player, ours) in (0..).zip(&scores) {
            // The scores are asked for before any test that could skip them, so that they are worked out once.
            let mut leads = Term::TRUE;
            for (other, theirs) in (0..).zip(&scores).filter(|other| other.0 != player) {
                let on_a_tie = if may_tie(player, other) { Term::TRUE } else { Term::FALSE };
                let beats = self.beats(ours, theirs, on_a_tie);
                let is_out = self.calculator().is_out(other);
                let beats = self.terms.either(beats, is_out);
                leads = self.terms.both(leads, beats);
            }
            let is_out = self.calculator().is_out(player);
            let is_in = self.terms.not(is_out);
            cases.push((player, self.terms.both(leads, is_in)));
        }
        self.terms.needed_together.push(Companions { peers: firsts, derived: Vec::new() });
        Ok(cases)
    }

    /// The same by way of the best score, since the pairs of many players are too many. It also gives each step on the way.
    fn unbeaten_among_many(
        &mut self,
        scores: &[Vec<Term>],
        may_tie: impl Fn(u16, u16) -> bool,
    ) -> (Vec<Case<u16>>, Vec<Term>) {
        let players = 0..self.ground.player_count();
        let are_out: Vec<Term> = players.clone().map(|player| self.calculator().is_out(player)).collect();
        let (terms, mut steps, mut is_open) = (&mut self.terms, Vec::new(), Term::TRUE);
        let mut are_top: Vec<Term> = are_out.into_iter().map(|is_out| terms.not(is_out)).collect();
        let mut at_top = are_top.iter().fold(Term::ZERO, |count, &is_top| terms.plus(count, is_top));
        for part in 0..scores.iter().map(Vec::len).min().unwrap_or(0) {
            if scores.iter().all(|parts| parts[part] == scores[0][part]) {
                continue;
            }
            let floor = scores.iter().map(|parts| terms.interval(parts[part]).low).min().unwrap_or(0);
            let floor = terms.number(floor);
            // A part that breaks ties is worked out only for those who tie.
            let key = |(parts, &is_top): (&Vec<Term>, &Term)| {
                let counts = terms.both(is_open, is_top);
                terms.select(counts, parts[part], floor)
            };
            let keys: Vec<Term> = scores.iter().zip(&are_top).map(key).collect();
            let best = keys[1..].iter().fold(keys[0], |best, &key| terms.arithmetic(Arithmetic::Max, best, key));
            for (is_top, &key) in are_top.iter_mut().zip(&keys) {
                let is_best = terms.equal(key, best);
                *is_top = terms.both(*is_top, is_best);
            }
            at_top = are_top.iter().fold(Term::ZERO, |count, &is_top| terms.plus(count, is_top));
            is_open = terms.less(Term::ONE, at_top);
            steps.extend(keys.into_iter().chain([best]).chain(are_top.iter().copied()).chain([at_top]));
        }
        let leads = |player: u16| {
            let level = players.clone().filter(|&other| other == player || may_tie(player, other));
            let is_alone = match level.clone().count() == are_top.len() {
                true => Term::TRUE,
                false => {
                    let level = level.fold(Term::ZERO, |count, other| terms.plus(count, are_top[usize::from(other)]));
                    terms.equal(at_top, level)
                }
            };
            (player, terms.both(are_top[usize::from(player)], is_alone))
        };
        let cases: Vec<Case<u16>> = players.clone().map(leads).collect();
        steps.extend(cases.iter().map(|case| case.1));
        (cases, steps)
    }
}
