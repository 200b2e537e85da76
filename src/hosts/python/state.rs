//! `houserules.State`. The docs that Python's users read are in `houserules/_native.pyi`.

use super::compiled::{PyGame, interruptibly};
use super::conversion::{fault_error, illegal_move, to_python};
use super::so_far::GameSoFar;
use crate::hosts::system::System;
use display::picture::{self, Framing};
use display::terminal;
use game::record::Match;
use game::record::notation::{Misread, Typist};
use game::{Fault, Game, State, Status, View, Viewer};
use model::platform::Deadline;
use model::{Decision, Random, Seat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

#[pyclass(frozen, name = "State", module = "houserules")]
pub struct PyState {
    pub owner: Py<PyGame>,
    pub progress: GameSoFar,
}

impl PyState {
    fn rules(&self) -> &Game {
        &self.owner.get().game
    }

    fn status(&self) -> Status {
        self.rules().status(&self.progress.state)
    }

    fn checked<T>(&self, result: Result<T, Fault>) -> PyResult<T> {
        result.map_err(|fault| fault_error(self.rules(), fault))
    }

    fn after(&self, py: Python, decisions: &[Decision]) -> PyResult<Self> {
        let Some((first, rest)) = decisions.split_first() else { return Err(illegal_move("no move was given")) };
        let after = |so_far: &GameSoFar, decision: &Decision| self.checked(so_far.after(self.rules(), *decision));
        let progress = rest.iter().try_fold(after(&self.progress, first)?, |so_far, next| after(&so_far, next))?;
        Ok(Self { owner: self.owner.clone_ref(py), progress })
    }

    /// Reads short forms and chains, as `houserules play` does.
    fn typed(&self, line: &str) -> Result<Vec<Decision>, Misread> {
        let GameSoFar { start, decisions, .. } = &self.progress;
        let mut played = Match::unplayed(self.rules().clone(), 0, start.as_deref().cloned())?;
        decisions.iter().try_for_each(|decision| played.push(decision))?;
        let mut typist = Typist::default();
        typist.enter(&played, line)?;
        typist.play_up_to_chance(&mut played)?;
        match typist.unplayed() {
            Some(rest) => Err(Misread::Illegal { after: Vec::new(), rest }),
            None => Ok(played.decisions().skip(decisions.len()).collect()),
        }
    }

    fn beginning(&self) -> PyResult<GameSoFar> {
        self.checked(GameSoFar::start(self.rules(), self.progress.start.as_deref().cloned()))
    }

    fn by_action(&self) -> PyResult<BTreeMap<usize, Vec<(Decision, u32)>>> {
        self.checked(self.progress.by_action(self.rules(), self.owner.get().numbering(self.is_chance())?))
    }

    fn seat_numbered(&self, seat: usize) -> PyResult<Seat> {
        let seats = self.rules().info().players.len();
        let unknown = || PyValueError::new_err(format!("there is no seat {seat}: they go from 0 to {}", seats - 1));
        (seat < seats).then_some(Seat(seat as u16)).ok_or_else(unknown)
    }

    fn view_of(&self, seat: Option<usize>) -> PyResult<View> {
        let viewer = seat.map(|seat| self.seat_numbered(seat)).transpose()?.map_or(Viewer::Onlooker, Viewer::Seat);
        Ok(self.rules().view(&self.progress.state, viewer))
    }
}

/// By seat.
fn payoffs(game: &Game, state: &State) -> Vec<f64> {
    let (result, seats) = (game.result(state), (0..game.info().players.len() as u16).map(Seat));
    let payoff = |seat| result.as_ref().map_or(0, |result| result.payoffs[game.player_in(state, seat).index()]);
    seats.map(|seat| payoff(seat) as f64).collect()
}

fn probabilities<Key>(weights: Vec<(Key, u64)>) -> Vec<(Key, f64)> {
    let total: u64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(key, weight)| (key, weight as f64 / total as f64)).collect()
}

#[pymethods]
impl PyState {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let how = (to_python(py, &self.progress.start.as_deref())?, self.moves(), &self.progress.actions);
        Ok((self.owner.bind(py).getattr("_replay")?, how.into_pyobject(py)?))
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<houserules.State of {} after {} moves>", self.rules().info().name, self.progress.decisions.len())
    }

    fn __str__(&self) -> PyResult<String> {
        self.text(None)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    #[getter]
    fn game(&self, py: Python) -> Py<PyGame> {
        self.owner.clone_ref(py)
    }

    #[getter]
    fn seat(&self) -> Option<usize> {
        if let Status::Decide(prompt) = self.status() { Some(prompt.seat.index()) } else { None }
    }

    #[getter]
    fn player(&self) -> Option<&str> {
        let Status::Decide(prompt) = self.status() else { return None };
        Some(&self.rules().info().players[prompt.player.index()])
    }

    #[getter]
    fn is_chance(&self) -> bool {
        self.status() == Status::Chance
    }

    #[getter]
    fn is_over(&self) -> bool {
        matches!(self.status(), Status::Over(_))
    }

    #[getter]
    fn winners(&self) -> Vec<&str> {
        let winners = self.rules().result(&self.progress.state).into_iter().flat_map(|result| result.winners);
        winners.map(|player| &*self.rules().info().players[player.index()]).collect()
    }

    #[getter]
    fn payoffs(&self) -> Vec<f64> {
        payoffs(self.rules(), &self.progress.state)
    }

    #[getter]
    fn turns(&self) -> u64 {
        self.rules().turns_played(&self.progress.state)
    }

    #[getter]
    fn moves(&self) -> Vec<String> {
        self.progress.decisions.iter().map(|decision| self.rules().decision_text(decision)).collect()
    }

    fn history(&self) -> PyResult<Vec<usize>> {
        let (game, mut so_far, mut history) = (self.rules(), self.beginning()?, Vec::new());
        while let Some(decision) = self.progress.decisions.get(so_far.decisions.len()) {
            let numbering = self.owner.get().numbering(game.status(&so_far.state) == Status::Chance)?;
            let by_action = self.checked(so_far.by_action(game, numbering))?;
            let found = by_action.into_iter().find(|(_, left)| left.iter().any(|it| it.0 == *decision));
            let (action, left) = found.ok_or_else(|| illegal_move("a move of this game has no action"))?;
            so_far = self.checked(so_far.narrowed(game, action, left.iter().map(|it| it.0).collect()))?;
            history.push(action);
        }
        history.extend(&self.progress.actions);
        Ok(history)
    }

    #[pyo3(signature = (seat, *, seed = 0))]
    fn resample(&self, py: Python, seat: usize, seed: u64) -> PyResult<Self> {
        let (game, real, viewer) = (self.rules(), &self.progress, self.seat_numbered(seat)?);
        let decisions = interruptibly(py, |cancel| {
            let deadline = Deadline::never(&System).cancelled_by(Some(&**cancel));
            bots::resample(game, (real.start.as_deref(), &real.decisions[..]), viewer, seed, deadline)
        })?;
        let mut progress = self.beginning()?;
        for decision in self.checked(decisions)? {
            progress = self.checked(progress.after(game, decision))?;
        }
        if self.seat() == Some(seat) || !game.info().has_secrets {
            (progress.actions, progress.unsettled) = (real.actions.clone(), real.unsettled.clone());
        }
        Ok(Self { owner: self.owner.clone_ref(py), progress })
    }

    fn legal(&self) -> PyResult<Vec<String>> {
        Ok(self.odds()?.into_iter().map(|(text, _)| text).collect())
    }

    fn odds(&self) -> PyResult<Vec<(String, f64)>> {
        let odds = self.checked(self.progress.odds(self.rules()))?.into_iter();
        Ok(probabilities(
            odds.map(|(decision, weight)| (self.rules().decision_text(&decision), weight.into())).collect(),
        ))
    }

    pub fn play(&self, py: Python, text: &str) -> PyResult<Self> {
        let legal = self.checked(self.rules().legal(&self.progress.state))?;
        if let Some(&exact) = legal.iter().find(|decision| self.rules().decision_text(decision) == text) {
            return self.after(py, &[exact]);
        }
        match self.typed(text) {
            _ if self.is_over() => Err(illegal_move("the game is over")),
            _ if self.is_chance() => {
                Err(illegal_move(format!("chance decides now, and `{text}` is not among its `legal()`")))
            }
            Ok(decisions) => self.after(py, &decisions),
            Err(Misread::Fault(fault)) if fault.span.is_some() => self.checked(Err(fault)),
            Err(misread) => Err(illegal_move(misread)),
        }
    }

    fn actions(&self) -> PyResult<Vec<usize>> {
        Ok(self.by_action()?.into_keys().collect())
    }

    fn action_odds(&self) -> PyResult<Vec<(usize, f64)>> {
        let weight = |choices: Vec<(Decision, u32)>| choices.iter().map(|&(_, weight)| u64::from(weight)).sum();
        Ok(probabilities(self.by_action()?.into_iter().map(|(action, choices)| (action, weight(choices))).collect()))
    }

    pub fn step(&self, py: Python, action: usize) -> PyResult<Self> {
        let illegal = || illegal_move(format!("action {action} is not legal here"));
        let left: Vec<Decision> =
            self.by_action()?.remove(&action).ok_or_else(illegal)?.iter().map(|it| it.0).collect();
        let progress = self.checked(self.progress.narrowed(self.rules(), action, left))?;
        Ok(Self { owner: self.owner.clone_ref(py), progress })
    }

    fn position<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.rules().position(&self.progress.state))
    }

    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Bound<'py, PyAny>> {
        let unsettled = if seat.is_some() && self.seat() == seat { &self.progress.unsettled[..] } else { &[] };
        let (view, seat) = (self.view_of(seat)?, seat.map(|seat| Seat(seat as u16)));
        let numbers = self.owner.get().features.of(self.rules().info(), &view, seat, unsettled);
        let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_ne_bytes).collect();
        py.import("array")?.call_method1("array", ("f", bytes))
    }

    #[pyo3(signature = (seat = None))]
    fn information_state(&self, seat: Option<usize>) -> PyResult<String> {
        let memory = self.progress.memory(seat.map(|seat| self.seat_numbered(seat)).transpose()?);
        let whose = seat.map_or("everybody".to_owned(), |seat| format!("seat {seat}"));
        let mut text =
            format!("{whose}: {}", memory.map_or_else(|| self.moves().join("; "), |it| format!("{it:016x}")));
        if seat.is_some() && self.seat() == seat && !self.progress.actions.is_empty() {
            text += &format!(", choosing {:?}", self.progress.actions);
        }
        Ok(text)
    }

    #[pyo3(signature = (seat = None))]
    fn text(&self, seat: Option<usize>) -> PyResult<String> {
        Ok(terminal::draw(self.rules().info(), &self.view_of(seat)?, &terminal::DrawOptions::default()))
    }

    #[pyo3(signature = (seat = None))]
    pub fn svg(&self, seat: Option<usize>) -> PyResult<String> {
        let (info, view) = (self.rules().info(), self.view_of(seat)?);
        let (near, view) = (seat.map(|seat| view.seats[seat]), display::words::shown(info, view));
        Ok(picture::svg(
            info,
            &view,
            &Framing { near, captions: &picture::captions(info, &view), ..Framing::default() },
        ))
    }

    #[pyo3(signature = (count = 1, *, seed = 0, max_turns = 1000))]
    fn playouts(&self, py: Python, count: u64, seed: u64, max_turns: u64) -> PyResult<Vec<Option<Vec<f64>>>> {
        let (game, state) = (self.rules(), &self.progress.state);
        let results = interruptibly(py, |cancel| {
            let (mut runner, mut random) = (game.runner(), Random::new(seed));
            let play = |_| {
                let playout = runner.playout_from(state, &mut random, max_turns)?;
                Ok(playout.outcome.map(|_| payoffs(game, &runner.state())))
            };
            (0..count).take_while(|_| !cancel.load(Ordering::Relaxed)).map(play).collect()
        });
        self.checked(results?)
    }
}
