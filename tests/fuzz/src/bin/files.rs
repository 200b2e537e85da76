//! Damaged tables of cards, pictures, shapes, layouts and results, read from disk by the commands that use them.
#![no_main]

use houserules::internal::run_command;
use houserules_fuzz::Choices;
use std::process::ExitCode;

macro_rules! sample {
    ($name:literal, $command:literal) => {
        ($name, include_bytes!(concat!("../../../compat/release-4/", $name)), $command)
    };
}

/// Each file, and a command that reads it.
const SAMPLES: [(&str, &[u8], &str); 8] = [
    sample!("served/harbour.rules", "render served/harbour.rules"),
    sample!("served/boats.csv", "render served/harbour.rules"),
    sample!("served/boats.csv", "rules served/harbour.rules --html"),
    sample!("served/ferry.svg", "render served/harbour.rules"),
    sample!("served/gardens.rules", "render served/gardens.rules"),
    sample!("results/simulate.jsonl", "merge results/simulate.jsonl"),
    sample!("results/judge.jsonl", "merge results/judge.jsonl"),
    sample!("results/tune.jsonl", "merge results/tune.jsonl"),
];

fn run(command: &str) -> ExitCode {
    run_command(["houserules"].into_iter().chain(command.split(' ')).map(Into::into))
}

fn lay_out_samples() {
    std::env::set_current_dir(tempfile::tempdir().unwrap().keep()).unwrap();
    ["served", "results"].into_iter().try_for_each(std::fs::create_dir).unwrap();
    SAMPLES.iter().try_for_each(|(name, sound, _)| std::fs::write(name, sound)).unwrap();
    SAMPLES.iter().for_each(|(.., command)| assert_eq!(run(command), ExitCode::SUCCESS, "{command}"));
}

libfuzzer_sys::fuzz_target!(init: lay_out_samples(), |bytes: &[u8]| {
    let mut choices = Choices(bytes);
    let (name, sound, command) = choices.among(&SAMPLES);
    std::fs::write(name, choices.damage(sound)).unwrap();
    run(command);
    std::fs::write(name, sound).unwrap();
});
