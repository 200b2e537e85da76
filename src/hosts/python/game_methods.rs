//! `houserules.Game`. The docs that Python's users read are in `houserules/_native.pyi`.

use super::compiled::{PyGame, interruptibly};
use super::conversion::{fault_error, from_python, lab_error, rules_error, to_python};
use super::so_far::GameSoFar;
use super::state::PyState;
use crate::hosts::system::System;
use crate::hosts::system::load::{GameChoice, Loader, shipped_games};
use bots::{BotSpec, Limits};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::BTreeMap;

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
            GameSoFar::start(game, from_python(position, "a position")?).map_err(|fault| fault_error(game, fault))?;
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
            let run = lab::Run::within(&System, &limits);
            lab::Experiment::new(lab::simulation(run, &self.game, &players, games, seed)?)?.run(run)
        });
        to_python(py, &report?.map_err(lab_error)?)
    }
}
