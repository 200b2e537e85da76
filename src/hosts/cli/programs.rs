//! Starts the programs that `--players run:COMMAND` names, and talks to them.

use super::bench;
use bots::guest::{GuestChannel, Launcher};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

const LONGEST_ANSWER: u64 = 1 << 16;
/// How long a program has to tidy up once its game is over.
const GRACE: Duration = Duration::from_secs(1);

#[derive(clap::Args, Clone, Copy)]
pub struct Programs {
    /// A run: program forfeits if it takes more seconds than this over a decision
    #[arg(long, value_name = "S", default_value = "10", value_parser = bench::seconds)]
    patience: Duration,
}

struct Process {
    child: Child,
    patience: Duration,
    /// `None` once its input has been closed.
    questions: Option<Sender<String>>,
    answers: Receiver<String>,
    has_stalled: bool,
}

impl Launcher for Programs {
    fn launch(&self, command: &str) -> Result<Box<dyn GuestChannel>, String> {
        let failed = |cause: &dyn std::fmt::Display| format!("cannot start `{command}`: {cause}");
        let words = words_of(command, cfg!(windows)).ok_or_else(|| failed(&"a quote is not closed"))?;
        let (program, arguments) = words.split_first().ok_or_else(|| failed(&"it names no program"))?;
        let spawned = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| failed(&error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(|| failed(&"it has no pipes"))?;
        let ((questions, asked), (answered, answers)) = (mpsc::channel(), mpsc::sync_channel(0));
        let process =
            Process { child, patience: self.patience, questions: Some(questions), answers, has_stalled: false };
        // Each pipe has a thread, since a program that neither reads nor writes would hold up whoever waits on it.
        thread::Builder::new().spawn(move || write_lines(input, asked)).map_err(|error| failed(&error))?;
        thread::Builder::new().spawn(move || read_lines(output, answered)).map_err(|error| failed(&error))?;
        Ok(Box::new(process))
    }
}

/// On Windows a backslash parts the folders of a path, and only double quotes group words.
fn words_of(command: &str, is_windows: bool) -> Option<Vec<String>> {
    if !is_windows {
        return shlex::split(command);
    }
    let mut is_quoted = false;
    let words = command.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    (!is_quoted).then_some(words)
}

fn write_lines(mut input: ChildStdin, lines: Receiver<String>) -> std::io::Result<()> {
    lines.into_iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
}

fn read_lines(output: ChildStdout, lines: mpsc::SyncSender<String>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        output.by_ref().take(LONGEST_ANSWER).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        lines.send(String::from_utf8_lossy(&line).into_owned()).ok()?;
    }
}

impl GuestChannel for Process {
    fn ask(&mut self, line: String, time_left: Option<Duration>) -> Result<String, String> {
        self.tell(line);
        let patience = time_left.map_or(self.patience, |left| left.min(self.patience));
        self.answers.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => {
                self.has_stalled = true;
                format!(
                    "gave no answer in {} s; it must end each answer with a newline, and flush it",
                    patience.as_secs_f32()
                )
            }
            RecvTimeoutError::Disconnected => match self.close() {
                Some(status) => format!("stopped without answering ({status})"),
                None => "closed its output without answering".into(),
            },
        })
    }

    fn tell(&mut self, line: String) {
        // If it has stopped reading, the next wait for an answer says so.
        self.questions.iter().for_each(|questions| drop(questions.send(line.clone())));
    }
}

impl Process {
    /// Closes its input, and gives it a moment to end by itself.
    fn close(&mut self) -> Option<std::process::ExitStatus> {
        let (began, was_open) = (Instant::now(), self.questions.take().is_some());
        while was_open && !self.has_stalled && began.elapsed() < GRACE && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(1));
        }
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.close().is_none() {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::words_of;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = words_of(r#""C:\Program Files\py.exe"  \\pc\O'Neil\bot.py --in="a b\" """#, true);
        assert_eq!(words.unwrap(), [r"C:\Program Files\py.exe", r"\\pc\O'Neil\bot.py", r"--in=a b\", ""]);
        assert_eq!(words_of(r#""C:\bot"#, true), None);
        assert_eq!(words_of(r"my\ bot 'a b'", false).unwrap(), ["my bot", "a b"]);
    }
}
