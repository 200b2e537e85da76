//! `houserules tune`

use super::inquiry_args::{InquiryArgs, InquiryRules};
use super::lab_args::check_given_once;
use super::{Failure, output};
use crate::hosts::system::disk::DISK;
use crate::hosts::system::load::Sources;
use clap::value_parser;
use game::load::FileError;
use lab::tune::{self, Dial, EditedFile, Finding, Request, Tuned};
use lab::{Aim, Outcome, ScoreAim, Variation};
use model::source::{clean, printable};

/// Find the options and numbers that make a rule or a game fair
///
/// A pick or a card is made level with the others, and anything else gives even seats. The best values are confirmed
/// on fresh seeds, and the edit is shown as a diff.
#[derive(clap::Args)]
#[command(mut_arg("opening", |opening| opening.hide(true)))]
#[command(after_help = "The rule that is tuned is that of the last --with.

Examples:
  houserules tune evasion-diamond --with my-power.rules
  houserules tune evasion-diamond --with my-power.rules --vary my-power.rules:7=1..6 --aim level=torus
  houserules tune go --set size=9 --vary komi=0..12
  houserules tune my-game.rules --vary smithy.cost --write
  houserules tune my-game.rules --vary target --vary lead --turns 30..40 --seconds 300")]
pub struct Args {
    #[command(flatten)]
    inquiry: InquiryArgs,
    /// What to vary: OPTION, CARD.COLUMN, a number's name or FILE:LINE, with any =A,B or =A..B [default: the rule's
    /// own options, or else its numbers]
    #[arg(long, value_name = "WHAT[=VALUES]")]
    vary: Vec<String>,
    /// List what can be varied, and play nothing
    #[arg(long, conflicts_with = "vary")]
    list: bool,
    /// even, level, level=PICK, a score such as 60%, or length for --turns alone
    #[arg(long, value_name = "AIM", value_parser = named_aim)]
    aim: Option<NamedAim>,
    /// The pick or card that is to be level [default: the rule's, or that of the numbers]
    #[arg(long, value_name = "NAME")]
    pick: Option<String>,
    /// Also aim at games of about this many turns, or from A to B
    #[arg(long, value_name = "N|A..B", value_parser = turns)]
    turns: Option<[u32; 2]>,
    /// How many points from its aim a score may be [default: 5, and fewer among many seats]
    #[arg(long, value_name = "POINTS", value_parser = value_parser!(u32).range(1..=50))]
    within: Option<u32>,
    /// Make the edit, if the values meet the aim
    #[arg(long)]
    write: bool,
}

#[derive(Clone)]
enum NamedAim {
    Even,
    Level(Option<String>),
    Percent(u32),
    Length,
}

fn named_aim(text: &str) -> Result<NamedAim, &'static str> {
    let percent = text.strip_suffix('%').and_then(|percent| percent.parse().ok()).filter(|percent| *percent <= 100);
    match (text, text.strip_prefix("level=")) {
        ("even", _) => Ok(NamedAim::Even),
        ("length", _) => Ok(NamedAim::Length),
        ("level", rival) | (_, rival @ Some(_)) => Ok(NamedAim::Level(rival.map(String::from))),
        _ => percent.map(NamedAim::Percent).ok_or("write even, level, level=PICK, length, or a score such as 60%"),
    }
}

fn turns(text: &str) -> Result<[u32; 2], &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let ends =
        least.trim().parse().ok().zip(most.trim().parse().ok()).filter(|(least, most)| (1..=*most).contains(least));
    ends.map(Into::into).ok_or("write a number of turns, such as 30, or a range, such as 20..40")
}

pub fn run(args: Args) -> Result<(), Failure> {
    let run = args.inquiry.start();
    let InquiryRules { sources, game, subject, terms } = args.inquiry.load()?;
    if args.list {
        let lines = tune::dials_in(&game, subject.as_ref()).into_iter().map(|dial| describe(&dial, &sources));
        return output::text(printable(&lines.collect::<String>()));
    }
    let (score, is_for_pick, rival) = match &args.aim {
        None => (ScoreAim::Even, None, None),
        Some(NamedAim::Even) => (ScoreAim::Even, Some(false), None),
        Some(NamedAim::Level(rival)) => (ScoreAim::Even, Some(true), rival.as_deref()),
        Some(NamedAim::Percent(percent)) => (ScoreAim::Percent(*percent), None, None),
        Some(NamedAim::Length) if args.turns.is_none() => return Err(Failure::usage("--aim length needs --turns")),
        Some(NamedAim::Length) => (ScoreAim::Any, Some(false), None),
    };
    if is_for_pick == Some(false) && args.pick.is_some() {
        return Err(Failure::usage("--pick is for a pick that is to be level, which this --aim is not about"));
    }
    let (aim, pick) = (Aim { score, turns: args.turns, within: args.within }, args.pick.as_deref());
    let request = Request { subject: subject.as_ref(), vary: &args.vary, aim, is_for_pick, pick, rival };
    let plan = tune::plan(&game, &request, terms, run)?;
    if !args.vary.is_empty() {
        check_given_once(&args.inquiry.game, &plan.vary)?;
    }
    let (_, outcome) = args.inquiry.play(plan, run, None)?;
    let printed = args.inquiry.session.report.hand_over(&outcome, None);
    match &outcome {
        Outcome::Tuned(tuned) if args.write => write(tuned, &sources).and(printed),
        _ => printed,
    }
}

fn describe(Dial { variation: Variation { option, values, place }, present, .. }: &Dial, sources: &Sources) -> String {
    let values = match &values[..] {
        [first, .., last] if first.parse::<i64>().is_ok() && values.len() > 4 => format!("{first} to {last}"),
        _ => values.join(", "),
    };
    let line = place.map_or(String::new(), |place| format!(", in `{}`", place.line_in(&sources.recipe.files)));
    format!("{option}: now {present}{line}; tries {values}\n")
}

/// Nothing is written unless all of it can be.
fn write(tuned: &Tuned, sources: &Sources) -> Result<(), Failure> {
    if tuned.verdict != Finding::Found {
        return Err(Failure::input("nothing was written, as these values are not known to meet the aim"));
    }
    let mut writes = Vec::new();
    for EditedFile { place, name, before, after } in &tuned.edits {
        let Some(path) = &sources.paths[*place] else {
            return Err(Failure::input(format!(
                "{name} is inside the program, so nothing was written; use --set, or edit a copy"
            )));
        };
        if clean(&DISK.read_game_file(path)?) != clean(before) {
            return Err(Failure::input(format!(
                "{} has changed since the run began, so nothing was written",
                path.display()
            )));
        }
        // A spreadsheet or an editor should find it as it was saved.
        let bytes = std::fs::read(path).map_err(|error| FileError::new("read", path, error))?;
        let mark = if str::from_utf8(&bytes).is_ok_and(|text| !text.starts_with('\u{feff}')) { "" } else { "\u{feff}" };
        let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        writes.push((path, format!("{mark}{}", after.replace('\n', line_end))));
    }
    for (path, text) in writes {
        DISK.write_text(path, &text)?;
        output::note(printable(&format!(
            "Wrote {}. Its comments and tests may still give the old values.",
            path.display()
        )));
    }
    Ok(())
}
