//! Draws another match that one seat cannot tell from a given one.

use super::Belief;
use super::mending::Patience;
use super::world::{Guess, World};
use crate::observations::{Observations, plain_program};
use crate::odds::{fraction, index_at};
use game::{Fault, Game, Position, Status};
use model::platform::Deadline;
use model::{Decision, Happening, Random, Seat};

/// How many decisions may be replayed in search of such a match.
const MOST_STEPS: u64 = 300_000;
const TRIES: u32 = 2000;
const WANDERINGS: u32 = 300;

/// The decisions of a match in which a seat would have observed just what it has after these.
///
/// It is drawn from the seat's belief. Where none is found, as late in a game in fog, it is the real one with as many
/// of its secrets changed as could be.
pub fn resample(
    game: &Game,
    (from, decisions): (Option<&Position>, &[Decision]),
    seat: Seat,
    seed: u64,
    deadline: Deadline,
) -> Result<Vec<Decision>, Fault> {
    if !game.info().has_secrets {
        return Ok(decisions.to_vec());
    }
    let (info, plain, mut log, mut secrets) =
        (game.info(), plain_program(game)?, Observations::empty(seat), Vec::new());
    let (mut state, mut events) = plain.start_traced(from)?;
    for decision in decisions {
        log.witness(&plain, &state, &events)?;
        let own = Some(plain.player_in(&state, seat));
        (state, events) = plain.apply_traced(&state, decision)?;
        for event in &events {
            if let Happening::Decided { by, decision, .. } = event.what
                && by != own
                && (info.as_told(&decision) != decision || (by.is_some() && info.unseen_move.is_some()))
                && info.interruption(decision.action).is_none()
            {
                secrets.push(Guess { decision, index: 0, is_hinted: false });
            }
        }
    }
    if matches!(plain.status(&state), Status::Over(_)) {
        return Ok(decisions.to_vec());
    }
    log.witness(&plain, &state, &events)?;

    let mut belief = Belief { size: 1, is_wary: true, ..Belief::new(game, seat, from, 1, u64::MAX)? };
    let (mut truth, news) = (World { guesses: secrets, ..belief.pool[0].clone() }, belief.cues.read_on(&log));
    belief.replaying(&log, &mut Random::new(seed), |belief, replay| {
        belief.list(replay, &news);
        let drawn = index_at(belief.pool.iter().map(|world| world.weight), fraction(replay.random));
        let mut world = belief.pool.swap_remove(drawn);
        let patience = Patience { tries: TRIES, audits: u32::MAX, last_step: MOST_STEPS, deadline };
        replay.checks_every_view = info.unseen_move.is_some();
        if replay.mend(&mut world, patience).is_ok() {
            return Ok(world.history);
        }
        let patience = Patience { tries: WANDERINGS, last_step: 2 * MOST_STEPS, ..patience };
        if replay.mend(&mut truth, patience).is_err() {
            return Ok(decisions.to_vec());
        }
        replay.wander(&mut truth, patience);
        Ok(truth.history)
    })
}
