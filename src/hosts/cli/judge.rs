//! `houserules judge`

use super::inquiry_args::{InquiryArgs, InquiryRules};
use super::save_file::SaveFile;
use super::{Failure, output};
use crate::hosts::system::System;
use game::load::typed_form;
use lab::{Experiment, Outcome, judge};
use model::source::printable;
use std::path::PathBuf;

/// Say whether a rule is strong, weak or fair, and why
///
/// A rule that a player picks is held by one side and not the other. A rule that binds everybody is compared with
/// the game without it. With no rule, the game itself is judged.
#[derive(clap::Args)]
#[command(mut_arg("opening", |opening| opening.hide(true)))]
#[command(after_help = "The rule that is judged is that of the last --with.

Examples:
  houserules judge evasion-diamond --with my-power.rules
  houserules judge checkers --with tough-kings.rules --report verdict.html
  houserules judge checkers --rule forced_capture --seconds 20
  houserules judge my-game.rules --seconds 600 --results my-game.jsonl --resume")]
pub struct Args {
    #[command(flatten)]
    inquiry: InquiryArgs,
    /// Where to write a short game that the rule decided [default: RULE-judged.save]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write no such game
    #[arg(long, conflicts_with = "save")]
    no_save: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let run = args.inquiry.start();
    let InquiryRules { game, subject, terms, .. } = args.inquiry.load()?;
    let plan = judge::plan(&game, subject.as_ref(), terms, run)?;
    let (experiment, outcome) = args.inquiry.play(plan, run, args.save.as_deref())?;
    // A full disk does not stop the verdict from being printed.
    let saved = args.save_example(&experiment, &outcome);
    let printed = args.inquiry.session.report.hand_over(&outcome, saved.as_ref().ok().and_then(Option::as_deref));
    match saved {
        // Nobody asked for the file, so the verdict stands without it.
        Err(Failure::Input(message)) if args.save.is_none() => output::note(printable(&message)),
        saved => drop(saved?),
    }
    printed
}

impl Args {
    fn save_example(&self, experiment: &Experiment, outcome: &Outcome) -> Result<Option<PathBuf>, Failure> {
        let Outcome::Judgement(judgement) = outcome else { return Ok(None) };
        let named_for = |rule: &String| format!("{}-judged.save", typed_form(rule.trim_end_matches(".rules"))).into();
        let path = self.save.clone().or_else(|| judgement.rule.as_ref().map(named_for)).filter(|_| !self.no_save);
        let Some((path, example)) = path.zip(judgement.example.as_ref()) else { return Ok(None) };
        let text = experiment.save_text(&System, example)?;
        SaveFile::claim(path.clone())?.write(&text).map(|()| Some(path))
    }
}
