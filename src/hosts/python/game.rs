//! `houserules.Game`. The docs that Python's users read are in `houserules/_native.pyi`.

use super::conversion::{fault_error, from_python, lab_error, rules_error, to_python};
use super::progress::Progress;
use super::state::PyState;
use crate::hosts::cli::STACK_BYTES;
use crate::hosts::system::System;
use crate::hosts::system::load::{GameChoice, Loader, shipped_games};
use bots::{BotSpec, Limits};
use game::numeric::{Features, Numbering};
use game::record::{Match, Opening};
use game::{Fault, Game, Position, Recipe};
use model::lab;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[pyclass(frozen, name = "Game", module = "houserules")]
pub struct PyGame {
    pub game: Game,
    /// A preset's.
    opening: Vec<String>,
    pub features: Features,
    /// The players', then chance's.
    numberings: OnceLock<[Numbering; 2]>,
}

#[pyfunction]
pub fn load(
    py: Python,
    game: String,
    rules: Vec<String>,
    without: Vec<String>,
    options: BTreeMap<String, String>,
    texts: BTreeMap<String, String>,
) -> PyResult<PyGame> {
    let choice = GameChoice { with: rules, without, options, ..GameChoice::named(game) };
    let sources =
        py.detach(|| Loader { overrides: texts, ..Loader::default() }.sources(&choice)).map_err(rules_error)?;
    PyGame::compile(py, sources.recipe, sources.opening)
}

#[pyfunction]
pub fn games() -> Vec<String> {
    shipped_games().into_iter().map(|game| game.name).collect()
}

impl PyGame {
    fn compile(py: Python, recipe: Recipe, opening: Vec<String>) -> PyResult<Self> {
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

    fn opened(&self, position: Option<Position>) -> Result<Progress, Fault> {
        if position.is_some() || self.opening.is_empty() {
            return Progress::start(&self.game, position);
        }
        let mut played = Match::new(self.game.clone(), 0, None)?;
        Opening(self.opening.join("; ")).play(&mut played)?;
        played.decisions().try_fold(Progress::start(&self.game, None)?, |so_far, next| so_far.after(&self.game, next))
    }
}

#[pymethods]
impl PyGame {
    /// For unpickling.
    #[staticmethod]
    fn _compile(py: Python, json: &str) -> PyResult<Self> {
        let (recipe, opening) = serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))?;
        Self::compile(py, recipe, opening)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let json = serde_json::json!([self.game.recipe(), self.opening]).to_string();
        Ok((py.import("houserules")?.getattr("_restore_game")?, (json,)))
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<houserules.Game {}>", self.name())
    }

    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        Self::start(this, None)?.svg(None)
    }

    #[getter]
    fn name(&self) -> &str {
        &self.game.info().name
    }

    #[getter]
    fn title(&self) -> &str {
        &self.game.info().title
    }

    #[getter]
    fn players(&self) -> Vec<String> {
        self.game.info().players.clone()
    }

    #[getter]
    fn options(&self) -> BTreeMap<&str, &str> {
        self.game.info().options.iter().map(|option| (&*option.name, &*option.value)).collect()
    }

    #[getter]
    fn cells(&self) -> Vec<&str> {
        self.game.info().cells.iter().map(|cell| &*cell.name).collect()
    }

    #[getter]
    fn coordinates(&self) -> Vec<(i32, i32)> {
        self.game.info().cells.iter().map(|cell| (cell.x, cell.y)).collect()
    }

    #[getter]
    fn has_secrets(&self) -> bool {
        self.game.info().has_secrets
    }

    #[getter]
    fn has_chance(&self) -> PyResult<bool> {
        Ok(self.numbering(true)?.count > 0)
    }

    #[getter]
    fn payoff_bound(&self) -> i64 {
        self.game.info().payoff_bound.unwrap_or(1)
    }

    #[getter]
    fn planes(&self) -> Vec<String> {
        self.features.planes.clone()
    }

    #[getter]
    fn features(&self) -> Vec<String> {
        self.features.singles.clone()
    }

    #[pyo3(signature = (*, chance = false))]
    fn action_count(&self, chance: bool) -> PyResult<usize> {
        Ok(self.numbering(chance)?.count)
    }

    #[pyo3(signature = (action, *, chance = false))]
    fn action_text(&self, action: usize, chance: bool) -> PyResult<String> {
        let text = self.numbering(chance)?.text(self.game.info(), action);
        text.ok_or_else(|| PyValueError::new_err(format!("this game has no action {action}")))
    }

    #[pyo3(signature = (position = None))]
    pub fn start(this: &Bound<Self>, position: Option<&Bound<PyAny>>) -> PyResult<PyState> {
        let position = position.map(|position| from_python(position, "a position")).transpose()?;
        let progress = this.get().opened(position).map_err(|fault| fault_error(&this.get().game, fault))?;
        Ok(PyState { owner: this.clone().unbind(), progress })
    }

    /// For unpickling.
    fn _replay(
        this: &Bound<Self>,
        position: &Bound<PyAny>,
        moves: Vec<String>,
        actions: Vec<usize>,
    ) -> PyResult<PyState> {
        let (py, game) = (this.py(), &this.get().game);
        let progress =
            Progress::start(game, from_python(position, "a position")?).map_err(|fault| fault_error(game, fault))?;
        let state = PyState { owner: this.clone().unbind(), progress };
        let state = moves.iter().try_fold(state, |state, text| state.play(py, text))?;
        actions.into_iter().try_fold(state, |state, action| state.step(py, action))
    }

    #[pyo3(signature = (players, games = 100, *, seed = 0))]
    fn simulate<'py>(
        &self,
        py: Python<'py>,
        players: Vec<String>,
        games: u64,
        seed: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let players = players.iter().map(|name| name.parse()).collect::<Result<Vec<BotSpec>, String>>();
        let players = players.map_err(PyValueError::new_err)?;
        let report = interruptibly(py, |cancel| {
            let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
            lab::simulate(&System, &self.game, &players, games, seed, &limits)
        });
        to_python(py, &report?.map_err(lab_error)?)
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
