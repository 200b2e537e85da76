//! What a `houserules.Game` holds, and how long work is done for it.

use super::conversion::rules_error;
use super::so_far::GameSoFar;
use crate::hosts::cli::STACK_BYTES;
use game::numeric::{Features, Numbering};
use game::record::{Match, Opening};
use game::{Fault, Game, Position, Recipe};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[pyclass(frozen, name = "Game", module = "houserules")]
pub struct PyGame {
    pub game: Game,
    /// A preset's.
    pub opening: Vec<String>,
    pub features: Features,
    /// The players', then chance's.
    numberings: OnceLock<[Numbering; 2]>,
}

impl PyGame {
    pub fn compile(py: Python, recipe: Recipe, opening: Vec<String>) -> PyResult<Self> {
        let game = py.detach(|| Game::compile(recipe)).map_err(rules_error)?;
        Ok(Self { features: Features::new(&game), game, opening, numberings: OnceLock::new() })
    }

    pub fn numbering(&self, is_for_chance: bool) -> PyResult<&Numbering> {
        let both = match self.numberings.get() {
            Some(both) => both,
            None => {
                let [players, chance] = [false, true].map(|it| Numbering::new(&self.game, it).map_err(rules_error));
                let both = [players?, chance?];
                self.numberings.get_or_init(|| both)
            }
        };
        Ok(&both[usize::from(is_for_chance)])
    }

    pub fn opened(&self, position: Option<Position>) -> Result<GameSoFar, Fault> {
        if position.is_some() || self.opening.is_empty() {
            return GameSoFar::start(&self.game, position);
        }
        let mut played = Match::new(self.game.clone(), 0, None)?;
        Opening(self.opening.join("; ")).play(&mut played)?;
        played.decisions().try_fold(GameSoFar::start(&self.game, None)?, |so_far, next| so_far.after(&self.game, next))
    }
}

/// Does long work with the interpreter's lock released. Ctrl-C sets its flag, and is raised once it has stopped.
pub fn interruptibly<T: Send>(py: Python, work: impl FnOnce(&Arc<AtomicBool>) -> T + Send) -> PyResult<T> {
    let (cancel, caller, done) = (Arc::new(AtomicBool::new(false)), thread::current(), AtomicBool::new(false));
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let result = work(&cancel);
            done.store(true, Ordering::SeqCst);
            caller.unpark();
            result
        })?;
        let mut interruption = Ok(());
        while interruption.is_ok() && !done.load(Ordering::SeqCst) && !worker.is_finished() {
            py.detach(|| thread::park_timeout(SIGNAL_CHECK_INTERVAL));
            interruption = py.check_signals();
        }
        cancel.store(interruption.is_err(), Ordering::SeqCst);
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        interruption.map(|()| result)
    })
}
