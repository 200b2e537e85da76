//! Running the binary as a user would, in an empty folder of its own.

use bots::{Bot, BotSpec, Limits, Observations};
use houserules::load::{self, GameChoice};
use houserules::{Decision, Game, SourceFile};
use model::platform::Platform;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

/// The tests of one run share their lessons, to save time. Those of an earlier build could be other ones.
static LESSONS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lessons");
    _ = std::fs::remove_dir_all(&folder);
    folder
});

/// A temporary folder in which commands run.
pub struct Folder(tempfile::TempDir);

/// What a command did. It displays whole, for snapshots.
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `houserules` in an empty folder. Arguments are split at spaces, except inside 'single quotes'.
pub fn run(arguments: &str) -> Ran {
    Folder::new().run(arguments)
}

/// Puts `N` for the line number after each mention of a file, so that an edit to a shipped game spoils no snapshot.
pub fn without_line_numbers(text: &str, file: &str) -> String {
    let parts = text.split(file).enumerate();
    let parts = parts.map(|(index, part)| part.trim_start_matches(|digit: char| index > 0 && digit.is_ascii_digit()));
    parts.collect::<Vec<_>>().join(&format!("{file}N"))
}

/// A shell starts a background job with Ctrl-C ignored, and the program would inherit that. It inherits no handler.
fn heed_ctrl_c() {
    static ONCE: Once = Once::new();
    let always = Arc::new(AtomicBool::new(true));
    ONCE.call_once(|| {
        _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap()
    });
}

/// A machine with one core, a clock that stands still, and no disk.
struct Bare;

impl Platform for Bare {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn cores(&self) -> usize {
        1
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// What a new bot decides, whatever this machine's load, and whatever lessons its user has kept.
pub fn bots_choice(game: &Game, spec: BotSpec, seed: u64, log: &Observations) -> Decision {
    Bot::new(game, spec, seed).choose_on(&Bare, log, &Limits::default()).unwrap()
}

/// A path inside the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The same folder with one more file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, not yet started, with all three streams piped.
    pub fn command(&self, arguments: &str) -> Command {
        let words = arguments.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        heed_ctrl_c();
        let mut command = Command::new(env!("CARGO_BIN_EXE_houserules"));
        command.args(words).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.env("HOUSERULES_CACHE", &*LESSONS);
        command.env("XDG_DATA_HOME", self.path("user-data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // A command may rightly stop before it has read everything.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    /// Standard output, given that the command succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self}");
        self.stdout
    }

    /// Standard error, given that the command failed with this status.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self}");
        self.stderr
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "status: {}", self.status.map_or("killed".into(), |status| status.to_string()))?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(out, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}

/// A text in the forms that editors and other systems give it, each with its name.
pub fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    };
    vec![
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("little-endian UTF-16", utf16(u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(u16::to_be_bytes)),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("no last newline", text.trim_end().into()),
        ("non-breaking spaces", text.replace(' ', "\u{a0}").into()),
    ]
}

/// A shipped game with some of its house rules.
pub fn stacked(game: &str, rules: &[&str]) -> Game {
    let choice = GameChoice { with: rules.iter().map(|&rule| rule.into()).collect(), ..GameChoice::named(game) };
    load::game(&choice).unwrap_or_else(|error| panic!("{error}"))
}

/// The game that one file's text holds.
pub fn from_text(text: &str) -> Game {
    let mut recipe = load::recipe(&GameChoice::named("checkers")).unwrap();
    recipe.files[1] = SourceFile { name: "game.rules".into(), text: text.into() };
    Game::compile(recipe).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Each shipped game alone and with each of its house rules, and checkers with each rule for any game. Each has a name.
pub fn shipped_games_and_house_rules() -> Vec<(String, Game)> {
    let mut all = Vec::new();
    for game in load::shipped_games() {
        all.push((game.name.clone(), stacked(&game.name, &[])));
        let rules = game.house_rules.iter().filter(|rule| !rule.is_included);
        for rule in rules.filter(|rule| !rule.is_for_any_game || game.name == "checkers") {
            all.push((format!("{} with {}", game.name, rule.name), stacked(&game.name, &[&rule.name])));
        }
    }
    all
}

/// The games with tests in some folders of `tests/cases`. Each has a name.
pub fn cases_that_play(kinds: &[&str]) -> Vec<(String, Game)> {
    let files = kinds.iter().flat_map(|kind| std::fs::read_dir(repository("tests/cases").join(kind)).unwrap());
    let texts = files.map(|file| file.unwrap().path()).map(|path| (std::fs::read_to_string(&path).unwrap(), path));
    let tested = texts.filter(|(text, _)| text.starts_with("# right: tests"));
    tested.map(|(text, path)| (path.display().to_string(), from_text(&text))).collect()
}
