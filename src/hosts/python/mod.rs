//! `houserules._native`, the Python module. `houserules/` holds its types and the parts that are written in Python.

mod compiled;
mod conversion;
mod game_methods;
mod so_far;
mod state;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

#[pymodule]
#[pyo3(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<compiled::PyGame>()?;
    module.add_class::<state::PyState>()?;
    module.add_function(wrap_pyfunction!(game_methods::load, module)?)?;
    module.add_function(wrap_pyfunction!(game_methods::games, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| super::cli::run(arguments));
    // Only a Rust program does this for itself on its way out.
    let _ = std::io::stdout().flush();
    (0..u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}
