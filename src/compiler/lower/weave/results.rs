//! How a game ends: one winner, several or none, and players who are put out on the way.

use super::Weaver;
use crate::ir::{Label, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Case, Value, WordValue};
use crate::lower::halt::{Lowering, ill_typed};
use language::check::tree::Verb;
use language::check::{Primitive, Sort};
use machine::program::{Arithmetic, Schema, Traced};

impl Weaver<'_> {
    /// A result for a list of players. Its handlers are given the first winner, or `nobody` if all have lost.
    pub(super) fn result_for_list(&mut self, whole: Occurrence) -> Lowering<()> {
        let Some(listed) = self.ground.schema.winners else { return ill_typed() };
        let given = self.values.cases_of(&whole.args[0], &[Sort::Player, Sort::Nobody, Sort::OptionValue])?;
        let are_losers = self.book.special.lose.is_some_and(|lose| whole.verb == Verb::Action(lose));
        let wins = |player| {
            let is_given = given.iter().find(|case| case.0 == player).map_or(Term::FALSE, |case| case.1);
            (player, if are_losers { self.values.terms.not(is_given) } else { is_given })
        };
        let winners: Vec<Case<u16>> = (0..self.ground.player_count()).map(wins).collect();
        let bits = self.bits_of(&winners, Schema::LISTED);
        let first = self.first_of(&winners);
        self.assign(Var(listed.var), bits);
        let verb = self.book.special.win.filter(|_| are_losers).map_or(whole.verb, Verb::Action);
        self.act_on_one(Occurrence { verb, args: vec![first], ..whole }, false)?;
        self.reset(listed);
        Ok(())
    }

    fn bits_of(&mut self, players: &[Case<u16>], besides: i64) -> Term {
        let terms = &mut self.values.terms;
        players.iter().fold(terms.number(besides), |bits, &(player, is_in)| {
            let bit = terms.number(1 << player);
            let bit = terms.select(is_in, bit, Term::ZERO);
            terms.arithmetic(Arithmetic::BitOr, bits, bit)
        })
    }

    /// The first whose condition holds, or else `nobody`.
    fn first_of(&mut self, players: &[Case<u16>]) -> Value {
        let (terms, nobody) = (&mut self.values.terms, self.ground.words.nobody);
        let id = players.iter().rev().fold(terms.number(nobody.into()), |later, &(player, holds)| {
            let player = terms.number(player.into());
            terms.select(holds, player, later)
        });
        let among = terms.as_number(id).map_or((0..=nobody).collect(), |only| [only as u16].into());
        self.keep(Value::Word(WordValue { id, among }))
    }

    /// A win for a side that is out goes to the next that is not.
    pub(super) fn finish(&mut self, mut winner: Term) {
        let ground = self.ground;
        if ground.schema.eliminated.is_some() {
            let named = winner;
            for player in 0..ground.player_count() {
                let heirs = [player].into_iter().chain(ground.players_after(player));
                let heirs: Vec<Case<u16>> = heirs.map(|heir| (heir, self.values.side_plays_on(heir))).collect();
                let is_named = self.values.terms.equals(named, player.into());
                if let (true, Value::Word(heir)) = (is_named != Term::FALSE, self.first_of(&heirs)) {
                    winner = self.values.terms.select(is_named, heir.id, winner);
                }
            }
        }
        if let Some(listed) = ground.schema.winners {
            let (listed, terms) = (self.values.global(listed), &mut self.values.terms);
            let (is_empty, is_nobody) =
                (terms.equals(listed, Schema::LISTED), terms.equals(winner, ground.words.nobody.into()));
            let all_have_lost = terms.both(is_empty, is_nobody);
            winner = terms.plus(winner, all_have_lost);
        }
        self.trace(Traced::Finished, Term::NO_CELLS, winner);
        self.emit(Statement::Finish(winner));
    }

    /// Ends the game against a player, with no say for any handler.
    pub(super) fn finish_against(&mut self, player: u16) {
        let (ground, opponent) = (self.ground, self.ground.opponent_of(player));
        let result = if ground.are_allies(player, opponent) { ground.words.nobody + 1 } else { opponent };
        let result = self.values.terms.number(result.into());
        self.finish(result);
    }

    pub(super) fn eliminate(&mut self, player: &Value, skipped: Label) -> Lowering<()> {
        let (Some(eliminated), Value::Word(word)) = (self.ground.schema.eliminated, player) else { return ill_typed() };
        let cases = self.values.player_cases(player)?;
        let (old, bit) = (self.values.global(eliminated), self.bits_of(&cases, 0));
        let new = self.values.terms.arithmetic(Arithmetic::BitOr, old, bit);
        let is_out_already = self.values.terms.equal(old, new);
        self.emit(Statement::Branch(is_out_already, skipped));
        self.trace(Traced::Eliminated, Term::NO_CELLS, word.id);
        self.assign(Var(eliminated.var), new);
        Ok(())
    }

    /// The last side in play wins. Where all play on one side, they lose with the last of them.
    pub(super) fn end_if_one_side_is_left(&mut self, is_hooked: bool) -> Lowering<()> {
        let sides: Vec<Case<u16>> = self
            .ground
            .sides
            .iter()
            .map(|side| (side.players[0].0, self.values.side_plays_on(side.players[0].0)))
            .collect();
        let left = sides.iter().fold(Term::ZERO, |count, side| self.values.terms.plus(count, side.1));
        let fewest = self.values.terms.number(sides.len().min(2) as i64);
        let is_over = self.values.terms.less(left, fewest);
        self.when(is_over, |this| {
            let finish = |winner| Occurrence { args: vec![winner], ..Occurrence::event(Primitive::Finish) };
            match this.first_of(&sides) {
                _ if sides.len() == 1 => this.result_for_list(finish(Value::List(Vec::new()))),
                Value::Word(winner) if !is_hooked => {
                    this.finish(winner.id);
                    Ok(())
                }
                winner => this.act_on_one(finish(winner), false),
            }
        })
    }

    /// A player who is out is asked nothing.
    pub(super) fn skip_if_out(&mut self, onward: Label) {
        let is_out = self.values.is_out(self.me());
        if is_out != Term::FALSE {
            self.emit(Statement::Branch(is_out, onward));
        }
    }
}
