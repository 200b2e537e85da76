//! Errors and JSON, on their way to and from Python.

use game::{Fault, Game};
use lab::LabError;
use model::source::{Diagnostic, Diagnostics};
use pyo3::exceptions::PyValueError;
use pyo3::import_exception;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

import_exception!(houserules.errors, RulesError);
import_exception!(houserules.errors, IllegalMove);

pub fn rules_error(found: Diagnostics) -> PyErr {
    let problem = |problem: &Diagnostic| {
        let place = problem.span.and_then(|span| {
            let file = found.files.get(usize::from(span.file))?;
            Some((file.name.clone(), file.line_and_column(span.start)))
        });
        let (file, place) = place.unzip();
        let (line, column) = place.unzip();
        (problem.message.clone(), file, line, column, problem.hint.clone())
    };
    RulesError::new_err((found.to_string().trim_end().to_owned(), Vec::from_iter(found.list.iter().map(problem))))
}

/// A rule that failed as it ran, or else a wrong value.
pub fn fault_error(game: &Game, fault: Fault) -> PyErr {
    if fault.span.is_none() {
        return PyValueError::new_err(fault.message);
    }
    rules_error(Diagnostics {
        files: game.recipe().files.clone(),
        list: vec![Diagnostic::error(fault.span, fault.message)],
    })
}

pub fn lab_error(error: LabError) -> PyErr {
    match error {
        LabError::Rules(found) => rules_error(found),
        other => PyValueError::new_err(other.to_string()),
    }
}

pub fn illegal_move(message: impl ToString) -> PyErr {
    IllegalMove::new_err(message.to_string())
}

pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

pub fn from_python<Value: DeserializeOwned>(value: &Bound<PyAny>, what: &str) -> PyResult<Value> {
    let json: String = value.py().import("json")?.call_method1("dumps", (value,))?.extract()?;
    let read = serde_json::from_str(&json).and_then(serde_json::from_value);
    read.map_err(|error| PyValueError::new_err(format!("this is not {what}: {error}")))
}
