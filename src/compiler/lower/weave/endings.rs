//! The end of a turn. A position that is written by hand comes in here, as if the player before had just left it.

use super::Weaver;
use crate::ir::{Label, Node, Statement as Ir, Term, Var, VarKind};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Case, Value};
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::Writes;
use language::check::rulebook::Timing;
use language::check::tree::{Expr, StatementKind, Verb};
use language::check::{Primitive, Sort};
use language::edition::Change;
use machine::program::{Query, Schema};
use model::{Lifetime, Player};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct TurnEnds {
    /// The turn being written: its player, and how many decisions had been written before it.
    turn: (u16, usize),
    /// Where the endings are tested, for each player whose turn does not always end the game. The variable, if there is
    /// one, is true for a position that comes in there.
    endings: Vec<(u16, Label, Option<Var>)>,
    /// A turn's player, a history that is given what that turn leaves, and who `me` is then.
    remembering: BTreeSet<(u16, usize, u16)>,
}

impl TurnEnds {
    pub fn begin_turn(&mut self, player: u16, decisions: usize) {
        self.turn = (player, decisions);
    }
}

impl Weaver<'_> {
    /// Gives the places of the statements that are needed only if a rule uses `next_player`.
    pub(super) fn test_endings(&mut self) -> Lowering<Vec<usize>> {
        let (label, mut always_ends, mut about_next_player) = (self.writer.code.label(), false, Vec::new());
        // What lies between two turns, such as a turn that is owed, has been done for a position that says whose turn it is.
        let approach = self.outline.approaches[usize::from(self.writer.me())];
        let has_more_to_do = self.writer.values.checks_promises || !approach.is_direct();
        let has_come_in = has_more_to_do.then(|| self.writer.temporary(VarKind::Changing, Term::FALSE));
        let entry = self.writer.code.statements.len();
        self.writer.emit(Ir::Entry(label));
        for ending in self.book.endings.iter().filter(|ending| !ending.is_of_round) {
            self.writer.emit(Ir::Source(ending.condition.span));
            let holds =
                self.in_clause(ending.script.clause, [], |this| this.writer.values.condition(&ending.condition))?;
            always_ends |= holds == Term::TRUE;
            self.when(holds, |this| {
                let skipped = this.writer.code.label();
                if ending.is_last && !this.book.when_stuck.is_empty() {
                    about_next_player.extend(this.skip_if_next_turn_ends(skipped));
                }
                this.run_script(&ending.script)?;
                this.writer.emit(Ir::Label(skipped));
                Ok(())
            })?;
        }
        if always_ends || !self.book.edition.has(Change::StartingPositionsCount) {
            self.writer.code.statements[entry] = Ir::Nothing;
        } else {
            self.outline.ends.endings.push((self.writer.values.scope.me, label, has_come_in));
        }
        if let Some(has_come_in) = has_come_in {
            let has_come_in = self.writer.values.terms.var(has_come_in);
            let has_come_in = self.writer.values.terms.less(Term::ZERO, has_come_in);
            self.when(has_come_in, |this| {
                this.writer.expire(Lifetime::Turn);
                this.begin_next_players_turn();
                Ok(())
            })?;
        }
        Ok(about_next_player)
    }

    /// Looks ahead for whether the game would end before the next player is asked anything.
    fn skip_if_next_turn_ends(&mut self, skipped: Label) -> std::ops::Range<usize> {
        let (usual, next) =
            (self.following_player(), self.writer.values.calculator().global(self.ground.schema.next_player));
        let others: Vec<(u16, Label)> = (0..self.ground.player_count())
            .filter(|&other| other != usual)
            .map(|it| (it, self.writer.code.label()))
            .collect();
        if let Some(&(_, own)) = others.iter().find(|(player, _)| *player == self.writer.me()) {
            let has_extra_turn = self.has_extra_turn();
            self.writer.emit(Ir::Branch(has_extra_turn, own));
        }
        let (first, onward) = (self.writer.code.statements.len(), self.writer.code.label());
        for &(player, label) in &others {
            let is_next = self.writer.values.terms.equals(next, player.into());
            self.writer.emit(Ir::Branch(is_next, label));
        }
        let branches = first..self.writer.code.statements.len();
        for (player, label) in [(usual, self.writer.code.label())].into_iter().chain(others) {
            self.writer.emit(Ir::Label(label));
            let goes_on = self.writer.values.terms.intern(Node::IsLegal { player, action: None });
            self.writer.jump_unless(goes_on, skipped);
            self.writer.emit(Ir::Goto(onward));
        }
        self.writer.emit(Ir::Label(onward));
        branches
    }

    /// A history that is given the position as a turn begins needs no help: the first turn will do that itself.
    pub(super) fn note_remembering(&mut self, history: usize) {
        let (book, (player, decisions)) = (self.book, self.outline.ends.turn);
        let openers = book
            .hooks
            .iter()
            .filter(|(verb, _)| matches!(verb, Verb::Move(_) | Verb::Primitive(Primitive::Turn | Primitive::Chain)));
        let mut before = openers.flat_map(|(_, hooks)| hooks).filter(|hook| hook.timing == Some(Timing::Before));
        let is_early = self.writer.code.sites.len() == decisions
            || before.any(|hook| self.writer.context.running_handlers.contains(&hook.clause));
        let (me, situation) = (self.writer.me(), self.writer.context.situation);
        if situation.in_turn && !is_early {
            self.outline.ends.remembering.insert((if situation.in_routine { me } else { player }, history, me));
        }
    }

    pub(super) fn starts_from_positions(&mut self) -> Lowering<Vec<(Query, Label)>> {
        let TurnEnds { endings, remembering, .. } = std::mem::take(&mut self.outline.ends);
        let mut queries = Vec::new();
        for (player, endings, has_come_in) in endings {
            let entry = self.writer.code.label();
            self.writer.emit(Ir::Entry(entry));
            for &(_, history, me) in remembering.iter().filter(|(turn, ..)| *turn == player) {
                self.as_player(me, |this| this.scoped(|this| this.writer.add_to_history(history)))?;
            }
            has_come_in.into_iter().for_each(|flag| self.writer.assign(flag, Term::TRUE));
            self.writer.emit(Ir::Goto(endings));
            queries.push((Query::LeftBy(Player(player)), entry));
        }
        Ok(queries)
    }

    pub(super) fn remember(&mut self, history: &Expr) -> Lowering<()> {
        let Value::History(history) = self.writer.values.evaluate(history)? else { return ill_typed() };
        self.note_remembering(history);
        self.writer.add_to_history(history)
    }

    /// A result for a list of players. Its handlers are given the first winner, or `nobody` if all have lost.
    pub(super) fn result_for_list(&mut self, whole: Occurrence) -> Lowering<()> {
        let Some(listed) = self.ground.schema.winners else { return ill_typed() };
        let given = self
            .writer
            .values
            .calculator()
            .cases_of(&whole.args[0], &[Sort::Player, Sort::Nobody, Sort::OptionValue])?;
        let are_losers = self.book.special.lose.is_some_and(|lose| whole.verb == Verb::Action(lose));
        let wins = |player| {
            let is_given = given.iter().find(|case| case.0 == player).map_or(Term::FALSE, |case| case.1);
            (player, if are_losers { self.writer.values.terms.not(is_given) } else { is_given })
        };
        let winners: Vec<Case<u16>> = (0..self.ground.player_count()).map(wins).collect();
        let bits = self.writer.bits_of(&winners, Schema::LISTED);
        let first = self.writer.first_of(&winners);
        self.writer.assign(Var(listed.var), bits);
        let verb = self.book.special.win.filter(|_| are_losers).map_or(whole.verb, Verb::Action);
        self.act_on_one(Occurrence { verb, args: vec![first], ..whole }, false)?;
        self.writer.reset(listed);
        Ok(())
    }

    /// The last side in play wins. Where all play on one side, they lose with the last of them.
    pub(super) fn end_if_one_side_is_left(&mut self, is_hooked: bool) -> Lowering<()> {
        let sides: Vec<Case<u16>> = self
            .ground
            .sides
            .iter()
            .map(|side| (side.players[0].0, self.writer.values.calculator().side_plays_on(side.players[0].0)))
            .collect();
        let left = sides.iter().fold(Term::ZERO, |count, side| self.writer.values.terms.plus(count, side.1));
        let fewest = self.writer.values.terms.number(sides.len().min(2) as i64);
        let is_over = self.writer.values.terms.less(left, fewest);
        self.when(is_over, |this| {
            let finish = |winner| Occurrence { args: vec![winner], ..Occurrence::event(Primitive::Finish) };
            match this.writer.first_of(&sides) {
                _ if sides.len() == 1 => this.result_for_list(finish(Value::List(Vec::new()))),
                Value::Word(winner) if !is_hooked => {
                    this.writer.finish(winner.id);
                    Ok(())
                }
                winner => this.act_on_one(finish(winner), false),
            }
        })
    }

    /// Reads the promises that are clauses. They are due as a turn ends, and not as it opens.
    pub(super) fn turn_promises(&mut self, opens_turn: bool) -> Lowering<()> {
        let is_checked = self.writer.values.checks_promises;
        for script in self.book.turn_promises.iter().filter(|_| is_checked) {
            self.in_clause(script.clause, [], |this| match &script.body[0].kind {
                StatementKind::Promise(promise) if opens_turn => {
                    this.writer.emit_source();
                    this.writer.read_promise(promise, script.body[0].span, true).map(drop)
                }
                _ => this.block(&script.body),
            })?;
            self.writer.emit_source();
        }
        Ok(())
    }
}
