//! `houserules fmt`: tidies rule files.

use super::{Failure, output};
use crate::hosts::system::disk::{self, DISK};
use authoring::line_diff::LineDiff;
use authoring::testing;
use game::load;
use game::load::decode;
use language::syntax;
use model::source::{Diagnostics, SourceFile, printable};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Tidy the indentation, spaces and blank lines of rule files
///
/// Comments, meaning and the places where lines break are kept. A file with a mistake is left alone.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Rule files, or folders of them; - tidies standard input onto standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

const EXAMPLES: &str = "Examples:
  houserules fmt my-rule.rules
  houserules fmt --check games";

pub fn run(args: Args) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for path in rule_files(&args.paths)? {
        // Files are still tidied when nobody reads the list of them.
        if let Err(failure @ (Failure::Input(_) | Failure::Rules(_) | Failure::Reported)) = tidy(&path, args.check) {
            failure.report();
            outcome = Err(Failure::Reported);
        }
    }
    outcome
}

/// The paths, with each folder replaced by the rule files under it.
pub fn rule_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        let mut files = vec![path.clone()];
        if path.is_dir() {
            files = testing::files_under(&disk::workspace(), path);
            files.retain(|file| load::has_extension(file, "rules"));
        }
        if files.is_empty() {
            return Err(Failure::input(format!("there is no `.rules` file in the folder {}", path.display())));
        }
        found.extend(files);
    }
    Ok(found)
}

fn tidy(path: &Path, only_check: bool) -> Result<(), Failure> {
    let is_piped = path == Path::new("-");
    let name = if is_piped { "standard input".to_owned() } else { path.display().to_string() };
    let text = if is_piped { read_input()? } else { DISK.read_rule_file(path)? };
    let tidy = match syntax::format(&text) {
        Ok(tidy) => tidy,
        Err(list) => return Err(Diagnostics { files: vec![SourceFile { name, text }], list }.into()),
    };
    if only_check && tidy != text {
        let diff = LineDiff::new(text.split_inclusive('\n').collect(), tidy.split_inclusive('\n').collect());
        let _ = output::text(printable(&format!("--- {name}\n+++ tidied\n{}", diff.hunks())));
        Err(Failure::Reported)
    } else if is_piped && !only_check {
        // Straight out, as a comment or a text must keep even its control characters.
        Ok(std::io::Write::write_all(&mut std::io::stdout(), tidy.as_bytes())?)
    } else if tidy != text {
        DISK.write_text(path, &tidy)?;
        output::line(printable(&format!("tidied {name}")))
    } else {
        Ok(())
    }
}

fn read_input() -> Result<String, Failure> {
    let unreadable = |cause: &dyn std::fmt::Display| Failure::input(format!("cannot read standard input: {cause}"));
    let mut bytes = Vec::new();
    // Enough to be refused as too large, even in UTF-16.
    let limit = 4 * syntax::MAX_FILE_BYTES as u64;
    std::io::stdin().take(limit).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    decode(&bytes).map_err(|error| unreadable(&error))
}
