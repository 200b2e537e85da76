//! Small rule files that once went wrong, in `tests/cases/KIND/`. A file's first line says what is right, as
//! `# right: A` or `# right: A or B`:
//!
//! - `tests`: its test blocks pass.
//! - `warning`: `check` passes, and `check --strict` fails and cites a line of the file.
//! - `error`: `check` fails and cites a line of the file.
//! - `plays`: `play` and `perft` both run it.
//!
//! A file with no such line serves another test. `CASE=WORD` runs only the files whose paths hold that word.

use crate::support::{Folder, Ran, repository};
use std::path::{Path, PathBuf};

#[test]
fn every_case_is_right() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let kinds = entries(&repository("tests/cases"));
    let (mut tried, mut wrong) = (0, Vec::new());
    for kind in kinds.iter().filter(|kind| kind.is_dir()) {
        let folder = Folder::new();
        let mut files = entries(kind);
        files.retain(|file| file.extension().is_some_and(|extension| extension == "rules"));
        for file in &files {
            folder.write(name_of(file), std::fs::read(file).unwrap());
        }
        for file in files.iter().filter(|file| file.to_string_lossy().contains(&wanted)) {
            let case = Case { folder: &folder, name: name_of(file) };
            let text = folder.read(case.name);
            let Some(right) = text.lines().next().and_then(|line| line.strip_prefix("# right: ")) else { continue };
            tried += 1;
            let failures: Option<Vec<Ran>> = right.split(" or ").map(|claim| case.judge(claim).err()).collect();
            wrong.extend(failures.into_iter().flatten().map(|ran| format!("{} ({right})\n{ran}", file.display())));
        }
    }
    assert!(tried > 0, "no case was found");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn name_of(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

struct Case<'a> {
    folder: &'a Folder,
    name: &'a str,
}

impl Case<'_> {
    /// The error is the run that shows the claim to be false.
    fn judge(&self, claim: &str) -> Result<(), Ran> {
        let succeeds = |ran: &Ran| ran.status == Some(0);
        let is_cited = |ran: &Ran| ran.status == Some(1) && self.is_cited_in(ran);
        match claim.trim() {
            "tests" => self.expect("test", "", |ran| succeeds(ran) && some_passed(ran)),
            "warning" => self.expect("check", "--strict", is_cited).and_then(|()| self.expect("check", "", succeeds)),
            "error" => self.expect("check", "", is_cited),
            "plays" => {
                self.expect("play", "--players random,random --seed 1 --max-turns 60", succeeds)?;
                self.expect("perft", "1", succeeds)
            }
            other => panic!("{}: nothing is called `{other}`", self.name),
        }
    }

    fn expect(&self, command: &str, flags: &str, is_right: impl Fn(&Ran) -> bool) -> Result<(), Ran> {
        let effort = if command == "check" { "--effort 200" } else { "" };
        let ran = self.folder.run(&format!("{command} {} {flags} {effort}", self.name));
        if is_right(&ran) { Ok(()) } else { Err(ran) }
    }

    fn is_cited_in(&self, ran: &Ran) -> bool {
        let said = format!("{}{}", ran.stdout, ran.stderr);
        said.split(&format!("{}:", self.name)).skip(1).any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
    }
}

fn some_passed(ran: &Ran) -> bool {
    ran.stdout.lines().any(|line| line.contains(" passed, 0 failed") && !line.starts_with("0 "))
}
