//! The order in which alpha-beta tries the choices of one decision, and how deeply.

use super::alpha_beta::{AlphaBeta, Frame, Manner, WIDE_CHOICE};
use super::line::{Line, Window};
use crate::offered::{NO_CELL, goes_again, kind_at};
use crate::ordering::{ATTACK, FIRST, KILLER, MoveOrder};
use game::{Fault, Prompt};
use model::Player;

/// Below the root, only this many free moves are tried.
const MOST_FREE_MOVES: u32 = 2;
/// What the policy's liking counts for in a choice's rank, against its history.
const RANK_PER_LIKING: f32 = 24.0;

impl AlphaBeta<'_> {
    /// Lists the choices whose victims are wanted. Attacks go first, on the strongest piece and by the weakest.
    pub(super) fn list(&mut self, ply: usize, player: Player, hint: Option<u32>, is_wanted: impl Fn(u16) -> bool) {
        let (program, survey, words) = (self.game.program(), self.survey, self.runner.globals());
        let strength = |bit| kind_at(program, words, bit).map_or(0.0, |kind| survey.strengths[kind]);
        let (Frame { choices, killers, .. }, whose) = (&mut self.frames[ply], (player, !is_wanted(NO_CELL)));
        self.experience.ordering.list((program, self.actor.names()), &self.runner, whose, choices, |offered, slot| {
            if offered.victim != NO_CELL && survey.harmless[usize::from(offered.action)] {
                offered.victim = NO_CELL;
            }
            is_wanted(offered.victim).then(|| match offered.victim {
                _ if hint == Some(offered.index) => FIRST,
                NO_CELL => KILLER * i32::from(killers.contains(&Some(slot))),
                victim => ATTACK + (1e6 * strength(victim) - 1e5 * strength(offered.first)) as i32,
            })
        });
    }

    /// Ranks the listed choices that earn another turn with the attacks.
    pub(super) fn find_extra_turns(&mut self, ply: usize, player: Player) -> Result<(), Fault> {
        let (Frame { choices, waypoint, .. }, runner) = (&mut self.frames[ply], &mut self.runner);
        runner.keep_in(waypoint);
        for choice in choices {
            if runner.allows(choice.offered.index)? {
                runner.take(choice.offered.index)?;
                choice.rank += ATTACK * i32::from(goes_again(runner, player));
                runner.return_to(waypoint);
            }
        }
        Ok(())
    }

    /// Adds the policy's liking to the rank of each listed choice.
    pub(super) fn rank_by_policy(&mut self, ply: usize, player: Player) {
        self.actor.look(&self.runner, player);
        for choice in &mut self.frames[ply].choices {
            choice.rank += (RANK_PER_LIKING * self.actor.liking(self.runner.globals(), &choice.offered)) as i32;
        }
    }

    /// The best value among the listed choices, and its index.
    pub(super) fn try_choices(
        &mut self,
        line: Line,
        mut window: Window,
        prompt: Prompt,
        manner: Manner,
    ) -> Result<(f32, u32), Fault> {
        let Manner { raises, depth, .. } = manner;
        let (mut best, mut best_index) = (manner.standing, 0);
        let mut improve = |best: &mut Option<f32>, value: f32, index| {
            if best.is_none_or(|best| if raises { value > best } else { value < best }) {
                (*best, best_index) = (Some(value), index);
            }
        };
        best.into_iter().for_each(|standing| window.narrow(standing, raises));
        let (choices, turn) = (self.runner.choices(), self.runner.turns_played());
        let may_leave_out = line.ply > 2 && (1..=2).contains(&line.depth) && choices >= WIDE_CHOICE && window.is_edge();
        let enough =
            (may_leave_out && !manner.is_pressed).then_some(6 * line.depth.max(0) as usize + choices as usize / 8);
        let swift = if prompt.starts_turn { 0 } else { line.swift + u8::from(depth == line.depth) };
        let (mut place, mut free_moves, mut is_ranked, mut tried) = (0, 0, line.depth <= 0, [None; 8]);
        while let Some(choice) = MoveOrder::next(&mut self.frames[line.ply].choices).filter(|_| place < manner.most) {
            let (offered, is_quiet) = (choice.offered, choice.offered.victim == NO_CELL);
            if !is_ranked && !choice.is_urgent() {
                self.frames[line.ply].choices.push(choice);
                self.rank_by_policy(line.ply, prompt.player);
                is_ranked = true;
                continue;
            }
            if enough == Some(place) && !choice.is_urgent() {
                let standing = self.estimate(line);
                if !window.is_bettered_by(standing, raises) {
                    improve(&mut best, standing, offered.index);
                    break;
                }
            }
            let is_free = self.game.info().moves[usize::from(offered.action)].is_free;
            free_moves += u32::from(is_free);
            self.was_cut_off |= is_free && free_moves > MOST_FREE_MOVES;
            if (is_free && free_moves > MOST_FREE_MOVES) || !self.runner.allows(offered.index)? {
                continue;
            }
            if place == 0 {
                self.runner.keep_in(&mut self.frames[line.ply].waypoint);
            }
            self.runner.take(offered.index)?;
            let has_attacked = !is_quiet || (line.has_attacked && !prompt.starts_turn);
            let landing = if offered.last == NO_CELL { line.landing } else { offered.last };
            // A move that earns another turn is only the first part of one.
            let is_part = line.depth > 0 && line.ply < 2 * self.longest && goes_again(&self.runner, prompt.player);
            let depth = if is_part { line.depth } else { depth };
            let child = Line {
                depth,
                ply: line.ply + 1,
                turn,
                landing,
                has_attacked,
                swift,
                chances: 0,
                must_move: false,
                ..line
            };
            let less = if choice.is_urgent() || manner.is_pressed { 0 } else { reduction(depth, place) };
            let value =
                if place == 0 { self.value(child, window) } else { self.value_of_later(child, window, raises, less) };
            self.runner.return_to(&self.frames[line.ply].waypoint);
            let value = value?;
            improve(&mut best, value, offered.index);
            if window.is_shut_by(value, raises) {
                if is_quiet && line.depth > 0 {
                    self.remember_refutation(line, choice.slot, &tried);
                }
                break;
            } else if self.is_spent {
                break;
            }
            window.narrow(value, raises);
            tried[place % tried.len()] = is_quiet.then_some(choice.slot);
            place += 1;
        }
        Ok((best.unwrap_or_else(|| self.estimate(line)), best_index))
    }

    fn remember_refutation(&mut self, line: Line, slot: u16, tried: &[Option<u16>]) {
        let (ordering, killers) = (&mut self.experience.ordering, &mut self.frames[line.ply].killers);
        ordering.praise(slot, line.depth);
        tried.iter().flatten().for_each(|&slot| ordering.blame(slot, line.depth));
        if killers[0] != Some(slot) {
            *killers = [Some(slot), killers[0]];
        }
    }
}

/// How much less deeply a quiet choice is searched at first, by its place in the order.
pub(super) fn reduction(depth: i32, place: usize) -> i32 {
    [(2, 3), (3, 8), (5, 20)].into_iter().map(|(deep, late)| i32::from(depth >= deep && place >= late)).sum()
}
