//! Writing results and messages. Colour is dropped under `NO_COLOR` or a pipe, and nothing here panics.

use super::Failure;
use anstyle::AnsiColor;
use model::source::{Diagnostics, printable};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Writes to standard output, as it is.
pub fn text(text: impl Display) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.to_string().as_bytes())?;
    Ok(out.flush()?)
}

/// Writes a line to standard output.
pub fn line(line: impl Display) -> Result<(), Failure> {
    text(format_args!("{line}\n"))
}

/// Writes one line of JSON to standard output.
pub fn json(value: &impl Serialize) -> Result<(), Failure> {
    let mut bytes = serde_json::to_vec(value).map_err(io::Error::from)?;
    bytes.push(b'\n');
    Ok(io::stdout().write_all(&bytes)?)
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn error(message: &str) {
    let style = AnsiColor::BrightRed.on_default().bold();
    note(format_args!("{style}error{style:#}: {}", printable(message)));
}

pub fn warning(message: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    note(format_args!("{style}warning{style:#}: {}", printable(message)));
}

/// Writes errors and warnings about rule files to standard error.
pub fn diagnostics(diagnostics: &Diagnostics) {
    note(diagnostics.colored().trim_end());
}

impl Failure {
    /// Tells the user on standard error.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Input(message) | Self::Usage(message) => error(message),
            Self::Rules(found) => diagnostics(found),
            Self::Reported | Self::PipeClosed => {}
        }
        ExitCode::from(match self {
            Self::PipeClosed => 0,
            Self::Input(_) | Self::Rules(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
        })
    }
}
