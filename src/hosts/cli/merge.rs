//! `houserules merge`

use super::lab_output::{Collector, ReportArgs};
use super::{Failure, output};
use crate::hosts::system::disk::DISK;
use lab::Shards;
use std::path::PathBuf;

/// Report on the results files of a run: one file, or one for each shard
#[derive(clap::Args)]
#[command(after_help = "Examples:
  parallel houserules simulate equi --games 100000 --shard {}/4 --results equi-{}.jsonl ::: 1 2 3 4
  houserules merge equi-*.jsonl --report equi.html
  houserules merge equi-1.jsonl --partial --save-game 5 --save five.save")]
pub struct Args {
    /// Files that `simulate` or `balance` wrote with --results
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Report on the games that there are, even if some are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let shards = Shards::open(DISK, &args.files)?;
    let mut collector = Collector::new(&args.report, &shards.experiment, &args.files)?;
    let gaps = shards.read(&mut |record| collector.add(record))?;
    if !gaps.is_empty() && !args.partial {
        let gaps = gaps.join("\n  ");
        return Err(Failure::input(format!("the run is not whole (--partial reports on what there is)\n  {gaps}")));
    }
    gaps.iter().for_each(|gap| output::note(model::source::printable(gap)));
    collector.report()
}
