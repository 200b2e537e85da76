//! The end of a turn. A position that is written by hand comes in here, as if the player before had just left it.

use super::Weaver;
use crate::ir::{Label, Node, Statement as Ir, Term, Var, VarKind};
use crate::lower::halt::Lowering;
use language::check::Primitive;
use language::check::rulebook::Timing;
use language::check::tree::Verb;
use language::edition::Change;
use machine::program::Query;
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
        let (label, mut always_ends, mut about_next_player) = (self.code.label(), false, Vec::new());
        // What lies between two turns, such as a turn that is owed, has been done for a position that says whose turn it is.
        let approach = self.outline.approaches[usize::from(self.me())];
        let has_more_to_do = self.values.checks_promises || !approach.is_direct();
        let has_come_in = has_more_to_do.then(|| self.temporary(VarKind::Changing, Term::FALSE));
        let entry = self.code.statements.len();
        self.emit(Ir::Entry(label));
        for ending in &self.book.endings {
            self.emit(Ir::Source(ending.condition.span));
            let holds = self.in_clause(ending.script.clause, [], |this| this.values.condition(&ending.condition))?;
            always_ends |= holds == Term::TRUE;
            self.when(holds, |this| {
                let skipped = this.code.label();
                if ending.is_last && !this.book.when_stuck.is_empty() {
                    about_next_player.extend(this.skip_if_next_turn_ends(skipped));
                }
                this.run_script(&ending.script)?;
                this.emit(Ir::Label(skipped));
                Ok(())
            })?;
        }
        if always_ends || !self.book.edition.has(Change::StartingPositionsCount) {
            self.code.statements[entry] = Ir::Nothing;
        } else {
            self.outline.ends.endings.push((self.values.scope.me, label, has_come_in));
        }
        if let Some(has_come_in) = has_come_in {
            let has_come_in = self.values.terms.var(has_come_in);
            let has_come_in = self.values.terms.less(Term::ZERO, has_come_in);
            self.when(has_come_in, |this| {
                this.expire(Lifetime::Turn);
                this.begin_next_players_turn();
                Ok(())
            })?;
        }
        Ok(about_next_player)
    }

    /// Looks ahead for whether the game would end before the next player is asked anything.
    fn skip_if_next_turn_ends(&mut self, skipped: Label) -> std::ops::Range<usize> {
        let (usual, next) = (self.following_player(), self.values.global(self.ground.schema.next_player));
        let others: Vec<(u16, Label)> =
            (0..self.ground.player_count()).filter(|&other| other != usual).map(|it| (it, self.code.label())).collect();
        if let Some(&(_, own)) = others.iter().find(|(player, _)| *player == self.me()) {
            let has_extra_turn = self.has_extra_turn();
            self.emit(Ir::Branch(has_extra_turn, own));
        }
        let (first, onward) = (self.code.statements.len(), self.code.label());
        for &(player, label) in &others {
            let is_next = self.values.terms.equals(next, player.into());
            self.emit(Ir::Branch(is_next, label));
        }
        let branches = first..self.code.statements.len();
        for (player, label) in [(usual, self.code.label())].into_iter().chain(others) {
            self.emit(Ir::Label(label));
            let goes_on = self.values.terms.intern(Node::IsLegal { player, action: None });
            self.jump_unless(goes_on, skipped);
            self.emit(Ir::Goto(onward));
        }
        self.emit(Ir::Label(onward));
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
        let is_early = self.code.sites.len() == decisions
            || before.any(|hook| self.context.running_handlers.contains(&hook.clause));
        let (me, situation) = (self.me(), self.context.situation);
        if situation.in_turn && !is_early {
            self.outline.ends.remembering.insert((if situation.in_routine { me } else { player }, history, me));
        }
    }

    pub(super) fn starts_from_positions(&mut self) -> Lowering<Vec<(Query, Label)>> {
        let TurnEnds { endings, remembering, .. } = std::mem::take(&mut self.outline.ends);
        let mut queries = Vec::new();
        for (player, endings, has_come_in) in endings {
            let entry = self.code.label();
            self.emit(Ir::Entry(entry));
            for &(_, history, me) in remembering.iter().filter(|(turn, ..)| *turn == player) {
                self.as_player(me, |this| this.scoped(|this| this.add_to_history(history)))?;
            }
            has_come_in.into_iter().for_each(|flag| self.assign(flag, Term::TRUE));
            self.emit(Ir::Goto(endings));
            queries.push((Query::LeftBy(Player(player)), entry));
        }
        Ok(queries)
    }
}
