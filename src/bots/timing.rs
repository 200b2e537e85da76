//! How fast `think` searches, for `bench`.

use crate::evaluation::Lesson;
use crate::learning::features_of;
use crate::limits::Resources;
use crate::offered::NO_CELL;
use crate::search::{self, SearchMemory, Task};
use game::{Fault, Game, State, Status};
use model::Random;
use model::platform::{Deadline, Platform};
use std::time::Duration;

const PLAYOUTS: u32 = 200;
/// After this many decisions a game is begun again, in case it never ends.
const LONGEST_GAME: u32 = 300;

/// Plays from a state again and again on one thread, with open cards and before any lesson. Gives how many positions
/// the searches reached, and how long they took.
pub fn time_search(
    game: &Game,
    start: &State,
    seed: u64,
    platform: &dyn Platform,
    time: Duration,
) -> Result<(u64, Duration), Fault> {
    let (lesson, mut random) = (Lesson::blank(features_of(game)?), Random::new(seed));
    let (began, deadline) = (platform.now(), Deadline::never(platform).within(time));
    let (mut state, mut memory, mut decisions, mut positions) = (start.clone(), SearchMemory::default(), 0, 0);
    loop {
        let legal = game.legal(&state)?;
        let decision = match game.status(&state) {
            Status::Over(_) => break,
            Status::Decide(prompt) if legal.len() > 1 => {
                let task = Task {
                    game,
                    lesson: Some(&lesson),
                    seat: prompt.seat,
                    worlds: &[(state.clone(), 1.0)],
                    candidates: &legal,
                    last: NO_CELL,
                    playouts: PLAYOUTS,
                    ceiling: u64::MAX,
                    blur: 0.1,
                    seed: random.next_seed(),
                    means: Resources { platform, deadline, threads: Some(1) },
                };
                memory.trees.clear();
                search::choose(task, None, &mut memory)?
            }
            _ => game.random_decision(&state, &mut random)?,
        };
        (state, decisions) = (game.apply(&state, &decision)?, decisions + 1);
        if deadline.has_passed() {
            break;
        } else if decisions == LONGEST_GAME || matches!(game.status(&state), Status::Over(_)) {
            (state, decisions) = (start.clone(), 0);
            positions += std::mem::take(&mut memory).positions;
        }
    }
    Ok((positions + memory.positions, platform.now().saturating_sub(began)))
}
