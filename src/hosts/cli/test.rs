//! `houserules test`

use super::{Failure, output};
use crate::hosts::system::{System, disk};
use anstyle::{AnsiColor, Style};
use authoring::mutate::mutate;
use authoring::testing::{self, TestReport, TestSettings};
use game::load::has_extension;
use model::ordering::IntoTree;
use model::platform::Deadline;
use model::source::{Attachment, printable};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Run the `test` blocks in rule files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules test my-rule.rules
  houserules test my-rule.rules --update
  houserules test my-rule.rules --with your-rule.rules
  houserules test my-rule.rules --mutate
  houserules test . --watch
  houserules test --filter torus --coverage")]
pub struct Args {
    /// Rule files, or folders of them [default: the shipped games]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose name or file holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run each test again beside this house rule, and fail those that then go otherwise
    #[arg(long, value_name = "RULE")]
    with: Vec<String>,
    /// Write new and changed snapshots, and drop those that no test takes
    #[arg(long)]
    update: bool,
    /// Run again whenever a file changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// List the clauses that no test fired
    #[arg(long)]
    coverage: bool,
    /// Make small changes to the rules, list those that no test notices, and offer a test for each
    #[arg(long, conflicts_with_all = ["watch", "update", "with"])]
    mutate: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let settings = TestSettings {
        filter: args.filter.clone(),
        update: args.update,
        coverage: args.coverage || args.mutate,
        only: None,
        with: args.with.clone(),
    };
    let run_once = || testing::run(&disk::workspace(), &args.paths, &settings).map_err(Failure::Input);
    let seen = stamps(&args.paths);
    let mut report = run_once()?;
    report.coverage = report.coverage.filter(|_| args.coverage);
    match show(&report) {
        // The status must tell of the tests, even when nobody reads the report.
        Err(Failure::PipeClosed) if !args.watch => {}
        shown => shown?,
    }
    if args.paths.is_empty() {
        mention_own_tests();
    }
    match (report.passed, report.failures.len(), &args.filter) {
        _ if args.watch => watch(&args, seen, report, run_once),
        (0, 0, Some(filter)) => Err(Failure::input(format!("no test's name or file holds `{filter}`"))),
        (_, 0, _) if args.mutate => show_gaps(&report),
        (0, 0, None) => {
            output::note("No `test` block was found.");
            Ok(())
        }
        (_, 0, _) => Ok(()),
        _ if args.mutate => Err(Failure::input("no change is tried until every test passes")),
        _ => Err(Failure::Reported),
    }
}

fn show_gaps(run: &TestReport) -> Result<(), Failure> {
    let found = mutate(run, &System, Deadline::never(&System), |file, count| {
        output::note(printable(&format!("Changing {file} in {count} ways")))
    });
    match output::text(format!("\n{found}")) {
        Ok(()) | Err(Failure::PipeClosed) if !found.gaps.is_empty() => Err(Failure::Reported),
        shown => shown,
    }
}

fn mention_own_tests() {
    let which = match &testing::own_test_files(&disk::workspace())[..] {
        [] => return,
        [only] => only.display().to_string(),
        [first, second] => format!("{} and {}", first.display(), second.display()),
        [first, others @ ..] => format!("{} and {} other files", first.display(), others.len()),
    };
    output::note(printable(&format!(
        "Those were the shipped games' tests. To run the ones in {which}, use `houserules test .`"
    )));
}

/// Runs the tests each time that a file differs from how it was `seen` before the last run.
fn watch(
    args: &Args,
    mut seen: Stamps,
    mut report: TestReport,
    run_once: impl Fn() -> Result<TestReport, Failure>,
) -> Result<(), Failure> {
    loop {
        output::note("Watching for changes. Ctrl-C ends it.");
        let used: Vec<PathBuf> = report.read.iter().cloned().collect();
        let used_as_read = stamps(&used);
        while stamps(&args.paths) == seen && stamps(&used) == used_as_read {
            std::thread::sleep(WATCH_INTERVAL);
        }
        // An editor may save in several steps.
        std::thread::sleep(WATCH_INTERVAL / 2);
        seen = stamps(&args.paths);
        output::line("")?;
        match run_once() {
            Ok(new) => report = new,
            Err(failure) => {
                failure.report();
                continue;
            }
        }
        show(&report)?;
    }
}

fn show(report: &TestReport) -> Result<(), Failure> {
    let paint = |line: &str| {
        let style = match line.split(' ').next() {
            Some("FAILED") => AnsiColor::BrightRed.on_default().bold(),
            Some("-") => AnsiColor::Red.on_default(),
            Some("+") => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    output::text(report.to_string().lines().map(paint).collect::<String>())
}

/// When each file was last changed, and its size.
type Stamps = BTreeSet<(PathBuf, Option<(SystemTime, u64)>)>;

/// For the rule and snapshot files among and under some paths, and the attachments beside them.
fn stamps(paths: &[PathBuf]) -> Stamps {
    let shipped = [PathBuf::from("games")];
    let files = (if paths.is_empty() { &shipped } else { paths }).iter().flat_map(|path| match path.is_dir() {
        true => testing::files_under(&disk::workspace(), path),
        false => vec![path.clone(), path.with_extension("snapshot")],
    });
    // A CSV file or a picture that the rules lack may be about to arrive.
    let beside = |file: PathBuf| {
        let folder = has_extension(&file, "rules").then(|| Path::new(".").join(&file).with_file_name(""));
        let entries = folder.into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|it| Attachment::named(&it.to_string_lossy()).is_some()).chain([file])
    };
    let files = files.flat_map(beside);
    let stamp = |path: &Path| path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
    files.map(|path| (path.clone(), stamp(&path))).into_tree()
}
