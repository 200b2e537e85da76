//! The outline of a whole game: the set-up, the set-up turns, and each player's turn.

use super::Weaver;
use super::continuing::Offering;
use super::endings::TurnEnds;
use super::turn_order::Approach;
use crate::ir::{Code, Label, Statement as Ir, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::ground::Ground;
use crate::lower::halt::Lowering;
use crate::lower::write::Writes;
use language::check::rulebook::Script;
use language::check::tree::PlayMode;
use language::check::{Primitive, Rulebook};
use machine::program::{Entries, Traced};
use model::{ClauseId, Lifetime, Player};

/// The labels that are needed before their code is written.
pub struct Outline {
    pub restart: Label,
    pub new_round: Option<Label>,
    /// For each set-up turn and then the ordinary turn, for each player.
    turns: Vec<Vec<Label>>,
    pub approaches: Vec<Approach>,
    /// For each player, the code that answers each `afterwards`.
    pub checks: Vec<Vec<(ClauseId, Label)>>,
    pub ends: TurnEnds,
}

impl Outline {
    pub fn new(book: &Rulebook, ground: &Ground, code: &mut Code) -> Self {
        let players = || 0..ground.player_count();
        let turns: Vec<Vec<_>> =
            (0..=book.setup_turns.len()).map(|_| players().map(|_| code.label()).collect()).collect();
        Self {
            restart: code.label(),
            new_round: book.special.rounds.map(|_| code.label()),
            approaches: turns[book.setup_turns.len()]
                .iter()
                .map(|&turn| Approach::new(book, ground, turn, code))
                .collect(),
            ends: TurnEnds::default(),
            turns,
            checks: players().map(|_| book.afterwards.iter().map(|it| (it.clause, code.label())).collect()).collect(),
        }
    }
}

impl Weaver<'_> {
    pub(super) fn whole_game(&mut self) -> Lowering<Entries<Label>> {
        let players = 0..self.ground.player_count();
        let first_clause = self.book.clauses.iter().position(|clause| clause.span.file != 0);
        self.writer.context.clause = first_clause.map(|index| ClauseId(index as u16));
        self.scoped(Self::setup)?;
        self.write_routines()?;
        self.writer.values.remarks.uses_next_player = self.ground.schema.is_reversed.is_some();
        let (mut about_next_player, mut queries) = (Vec::new(), Vec::new());
        for player in players.clone() {
            let checks = self.as_player(player, Self::checks)?;
            about_next_player.extend(self.as_player(player, |this| this.scoped(|this| this.turn(&checks)))?);
            self.answer_checks(player, &checks);
            queries.extend(self.as_player(player, Self::answer_queries)?);
        }
        self.write_routines()?;
        queries.extend(self.starts_from_positions()?);
        let scores = players
            .map(|player| self.as_player(player, |this| this.answer_score(&mut queries)))
            .collect::<Lowering<_>>()?;
        if !self.writer.values.remarks.uses_next_player {
            about_next_player.into_iter().for_each(|place| self.writer.code.statements[place] = Ir::Nothing);
        }
        Ok(Entries { start: self.outline.restart, turns: self.outline.turns.clone(), scores, queries })
    }

    fn setup(&mut self) -> Lowering<()> {
        let (setup, replaced) = (Occurrence::event(Primitive::Setup), self.writer.code.label());
        self.writer.emit(Ir::Entry(self.outline.restart));
        self.writer.values.scope.is_setting_up = true;
        self.lead_up(&setup, false, replaced)?;
        self.book.setups.iter().try_for_each(|script| self.run_script(script))?;
        self.writer.emit(Ir::Label(replaced));
        for (phase, turn) in self.book.setup_turns.iter().enumerate() {
            self.scoped(|this| this.setup_turn(phase, &turn.script))?;
        }
        self.follow_up(&setup)?;
        self.writer.expire(Lifetime::Turn);
        self.begin_round()?;
        self.go_to_next_player(self.book.setup_turns.len(), 0);
        Ok(())
    }

    fn setup_turn(&mut self, phase: usize, script: &Script) -> Lowering<()> {
        let schema = &self.ground.schema;
        self.writer.values.scope.is_setting_up = false;
        let (over, taken) = (self.writer.code.label(), schema.setup_turns_taken);
        self.go_to_next_player(phase, 0);
        for player in 0..self.ground.player_count() {
            let skipped = self.writer.code.label();
            self.as_player(player, |this| {
                this.begin_turn(phase, skipped);
                this.run_script(script)
            })?;
            self.writer.emit(Ir::Label(skipped));
            self.writer.expire(Lifetime::Turn);
            let count = self.writer.values.calculator().global(taken);
            let one_more = self.writer.values.terms.plus(count, Term::ONE);
            self.writer.assign(Var(taken.var), one_more);
            let is_over = self.writer.values.terms.equals(count, schema.setup_turns[phase].1 as i64);
            self.writer.emit(Ir::Branch(is_over, over));
            self.go_to_next_player(phase, 0);
        }
        self.writer.emit(Ir::Label(over));
        self.writer.reset(taken);
        Ok(())
    }

    pub(super) fn following_player(&self) -> u16 {
        (self.writer.me() + 1) % self.ground.player_count()
    }

    pub(super) fn turn_of_following_player(&self) -> Label {
        let own = self.outline.approaches[usize::from(self.writer.me())];
        own.onward.unwrap_or(self.outline.approaches[usize::from(self.following_player())].from_another)
    }

    /// Its last statement sets `next_player`.
    fn begin_turn(&mut self, phase: usize, if_out: Label) {
        let me = self.writer.me();
        self.writer.emit(Ir::Entry(self.outline.turns[phase][usize::from(me)]));
        self.writer.emit_source();
        let seat = self.writer.values.terms.number(me.into());
        let following = self.writer.values.seats_on(seat, 1);
        self.forget_naming();
        if self.ground.schema.eliminated.is_some() && phase < self.book.setup_turns.len() {
            self.writer.assign(Var(self.ground.schema.next_player.var), following);
        }
        self.writer.skip_if_out(if_out);
        self.writer.emit(Ir::Turn { player: me, phase: phase as u16 });
        self.writer.trace(Traced::TurnBegan(Player(me)), Term::NO_CELLS, Term::ZERO);
        self.writer.assign(Var(self.ground.schema.next_player.var), following);
    }

    /// Goes straight into an ordinary turn.
    pub(super) fn begin_next_players_turn(&mut self) {
        let next = self.writer.values.calculator().global(self.ground.schema.next_player);
        for (player, label) in (0..).zip(self.outline.turns[self.book.setup_turns.len()].clone()) {
            let is_next = self.writer.values.terms.equals(next, player);
            self.writer.emit(Ir::Branch(is_next, label));
        }
    }

    /// Its last statement goes to `usual`, and those before it to each other player.
    fn go_to_next_player(&mut self, phase: usize, usual: u16) {
        let (next, mut labels) =
            (self.writer.values.calculator().global(self.ground.schema.next_player), self.outline.turns[phase].clone());
        if phase == self.book.setup_turns.len() {
            for ((player, label), approach) in (0..).zip(&mut labels).zip(&self.outline.approaches) {
                let is_handed_over = self.writer.context.situation.in_turn && player != self.writer.me();
                *label = if is_handed_over { approach.from_another } else { approach.due };
            }
        }
        for (player, &label) in (0..).zip(&labels).filter(|&(player, _)| player != usual) {
            let is_next = self.writer.values.terms.equals(next, player.into());
            self.writer.emit(Ir::Branch(is_next, label));
        }
        self.writer.emit(Ir::Goto(labels[usize::from(usual)]));
    }

    /// Gives the places of the statements that are needed only if a rule uses `next_player`.
    fn turn(&mut self, checks: &[Term]) -> Lowering<Vec<usize>> {
        let (book, phase) = (self.book, self.book.setup_turns.len());
        let approach = self.outline.approaches[usize::from(self.writer.me())];
        self.scoped(|this| this.approach(approach))?;
        self.begin_turn(phase, self.turn_of_following_player());
        let mut about_next_player = vec![self.writer.code.statements.len() - 1];
        self.turn_promises(true)?;
        self.writer.context.situation.in_turn = true;
        self.outline.ends.begin_turn(self.writer.values.scope.me, self.writer.code.sites.len());
        self.perform(&Occurrence::event(Primitive::Turn), false, &mut |this, _| match book.turns.last() {
            Some(script) => this.run_script(script),
            None => this.play_offers(vec![Offering { group: Rulebook::MOVES, fixed: Vec::new() }], PlayMode::Must),
        })?;
        self.test_round_endings()?;
        about_next_player.extend(self.test_endings()?);
        self.turn_promises(false)?;
        self.go_to_next_round()?;
        self.writer.expire(Lifetime::Turn);
        self.confirm_trial(checks);
        self.take_extra_turn(approach)?;
        let first_branch = self.writer.code.statements.len();
        self.go_to_next_player(phase, self.following_player());
        about_next_player.extend(first_branch..self.writer.code.statements.len() - 1);
        Ok(about_next_player)
    }

    pub(super) fn run_script(&mut self, script: &Script) -> Lowering<()> {
        self.in_clause(script.clause, [], |this| {
            this.writer.trace_fired(script.clause);
            this.block(&script.body)?;
            this.writer.trace_done(script.clause);
            Ok(())
        })
    }
}
