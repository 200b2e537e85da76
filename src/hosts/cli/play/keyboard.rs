//! Where people's lines come from: a line editor with completion, or a pipe.

use crate::hosts::cli::input::Input;
use crate::hosts::cli::{Failure, output};
use model::source::{clean, printable};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, highlight, hint, validate};
use std::io::{self, IsTerminal};
use std::path::Path;

pub enum Keyboard {
    Editor(Box<Editor<TabLines, MemHistory>>),
    Pipe(Input),
}

/// The lines that Tab offers.
pub struct TabLines(Vec<String>);

impl Keyboard {
    pub fn new() -> Result<Self, Failure> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Ok(Self::Pipe(Input::open(Path::new("-"))?));
        }
        Ok(Self::Editor(new_editor()?))
    }

    /// Whether a person is watching, who can be asked to look away.
    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Editor(_))
    }

    /// Whether the next line may be long in coming.
    pub fn may_wait(&self) -> bool {
        !matches!(self, Self::Pipe(input) if input.lines.has_text_ready())
    }

    /// `None` at the end of input, or on Ctrl-C.
    pub fn read(&mut self, prompt: &str, completions: impl FnOnce() -> Vec<String>) -> Result<Option<String>, Failure> {
        let prompt = printable(prompt);
        match self {
            Self::Editor(editor) => {
                editor.set_helper(Some(TabLines(completions())));
                match editor.readline(&prompt) {
                    Ok(line) => Ok(Some(clean(&line))),
                    Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                    Err(error) => Err(unreadable(error)),
                }
            }
            // What was piped is not echoed: it may be a secret.
            Self::Pipe(input) => output::line(prompt.trim_end()).and_then(|()| input.next_with_text()),
        }
    }

    /// Wipes the screen, its scrollback, and what the up arrow or Ctrl-Y would bring back.
    pub fn wipe(&mut self) -> Result<(), Failure> {
        let Self::Editor(editor) = self else { return Ok(()) };
        // Only a new editor has an empty kill ring.
        *editor = new_editor()?;
        // This is no colour, so it must get past the stream that strips escapes.
        let mut out = io::stdout();
        io::Write::write_all(&mut out, b"\x1b[H\x1b[2J\x1b[3J")?;
        Ok(io::Write::flush(&mut out)?)
    }
}

fn new_editor() -> Result<Box<Editor<TabLines, MemHistory>>, Failure> {
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    Editor::with_history(config, MemHistory::new()).map(Box::new).map_err(unreadable)
}

fn unreadable(error: ReadlineError) -> Failure {
    Failure::input(format!("cannot read the keyboard: {error}"))
}

impl Completer for TabLines {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].trim_start().to_lowercase();
        Ok((0, self.0.iter().filter(|whole| whole.to_lowercase().starts_with(&typed)).cloned().collect()))
    }
}

impl hint::Hinter for TabLines {
    type Hint = String;
}
impl highlight::Highlighter for TabLines {}
impl validate::Validator for TabLines {}
impl Helper for TabLines {}
