//! `houserules merge`

use super::lab_output::{ReportArgs, check_outputs};
use super::lab_run::SaveArgs;
use super::{Failure, output};
use crate::hosts::system::System;
use crate::hosts::system::disk::DISK;
use lab::{Run, Shards, Study};
use std::path::PathBuf;

/// Report on the results files of a run: one file, or one for each shard
#[derive(clap::Args)]
#[command(after_help = "Examples:
  parallel houserules simulate equi --games 100000 --shard {}/4 --results equi-{}.jsonl ::: 1 2 3 4
  houserules merge equi-*.jsonl --report equi.html
  houserules merge equi-1.jsonl --partial --save-game 5 --save five.save")]
pub struct Args {
    /// Files that `simulate`, `balance`, `judge` or `tune` wrote with --results
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Report on the games that there are, even if some are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    save: SaveArgs,
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    let shards = Shards::open(DISK, &args.files)?;
    args.save.check(shards.experiment.plan())?;
    check_outputs(args.report.report.as_deref(), args.save.save.as_deref(), &args.files)?;
    let mut study = Study::new(&shards.experiment);
    let gaps = shards.read(&mut |record| {
        args.save.watch(&record);
        study.add(record);
    })?;
    if !gaps.is_empty() && !args.partial {
        let gaps = gaps.join("\n  ");
        return Err(Failure::input(format!("the run is not whole (--partial reports on what there is)\n  {gaps}")));
    }
    gaps.iter().for_each(|gap| output::note(model::source::printable(gap)));
    let printed = args.report.hand_over(&study.conclude(Run::new(&System, None))?, None);
    args.save.write(&shards.experiment).and(printed)
}
