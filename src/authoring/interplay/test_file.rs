//! The games that were found, as snapshot tests.

use super::Encounter;
use super::order::OtherOrder;
use super::story::{Story, ToldTurn};
use crate::testing::choice_steps;
use game::load::GameChoice;

const HEADING: &str = "\
# Games in which two rules meet, found by `houserules interplay`. Their snapshots hold what the rules do now, right or
# wrong. Read each, and keep the tests whose outcome you want to last.
";

/// The text of a rule file, for the folder from which the choice's paths start.
pub fn test_file(encounters: &[Encounter], choice: &GameChoice) -> String {
    let tests =
        encounters.iter().flat_map(|one| one.games().map(|(story, other)| test(&one.names, story, other, choice)));
    let omissions = encounters.iter().flat_map(|one| {
        one.omissions
            .iter()
            .map(|it| format!("# {}\n{}", it.sentence, block(&it.title, &steps(&it.story, choice, true))))
    });
    tests.chain(omissions).fold(HEADING.to_owned(), |text, test| format!("{text}\n{test}"))
}

pub(super) fn steps(story: &Story, choice: &GameChoice, takes_snapshots: bool) -> Vec<String> {
    let mut steps = choice_steps(choice);
    // A test declines an afterthought unless it is on the same line as the move before it.
    let is_afterthought = |turn: &ToldTurn| turn.decisions[0].prompt.is_some_and(|prompt| prompt.is_afterthought);
    for turns in story.turns.chunk_by(|_, next| is_afterthought(next)) {
        let decisions = || turns.iter().flat_map(|turn| &turn.decisions);
        // A move that could not be made shows only in the list of legal ones.
        let is_meeting = takes_snapshots && turns.iter().any(|turn| story.meeting_turns.contains(&turn.number));
        if is_meeting && decisions().flat_map(|decision| &decision.remarks).any(|remark| remark.prevents) {
            steps.push("snapshot".to_owned());
        }
        let played: Vec<_> =
            decisions().filter(|decision| decision.prompt.is_some()).map(|decision| &*decision.short).collect();
        let mut play = (!played.is_empty()).then(|| format!("play {}", played.join(", ")));
        for decision in decisions() {
            steps.extend(if decision.prompt.is_some() {
                play.take()
            } else {
                Some(format!("chance {}", decision.exact))
            });
        }
    }
    steps.extend(takes_snapshots.then(|| "snapshot".to_owned()));
    steps
}

fn test(names: &[String; 2], story: &Story, other_order: Option<&OtherOrder>, choice: &GameChoice) -> String {
    let (note, finding) = match other_order {
        Some(OtherOrder { first, second, .. }) => (
            format!("# This goes otherwise if {first} is loaded before {second}.\n"),
            "depend on their load order".to_owned(),
        ),
        None => (String::new(), format!("meet {}", story.closeness.map_or("", |closeness| closeness.manner()))),
    };
    note + &block(&format!("{} {finding}", names.join(" and ")), &steps(story, choice, true))
}

pub(super) fn block(name: &str, steps: &[String]) -> String {
    format!("test \"{}\" {{\n  {}\n}}\n", name.replace(['"', '\\'], ""), steps.join("\n  "))
}
