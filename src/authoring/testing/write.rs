//! Writes a `test` block from a game in progress.

use super::facts;
use game::load::GameChoice;
use game::record::notation::short_forms;
use game::record::{Match, Moment};
use game::{Fault, Status, View, Viewer};

#[derive(Clone, Copy, Default)]
pub struct TestStyle {
    /// Plays the whole game, for where a position does not tell all that matters, such as what has been repeated.
    pub plays_every_turn: bool,
    pub takes_a_snapshot: bool,
}

/// A test that gives the position before the last turn, plays that turn, and expects what it changed.
/// It tells every secret. It names the game, so it can stand in any file.
pub fn write_test(played: &Match, choice: &GameChoice, name: &str) -> Result<String, Fault> {
    write_test_in(TestStyle::default(), played, choice, name)
}

/// As [`write_test`]. A choice whose game is empty leaves the game to the file that the test stands in.
pub fn write_test_in(style: TestStyle, played: &Match, choice: &GameChoice, name: &str) -> Result<String, Fault> {
    let (game, moments) = (played.game(), played.moments());
    let (info, view) = (game.info(), |moment: &Moment| game.view(&moment.state, Viewer::Referee));
    let at_start = game.view(&game.start()?, Viewer::Referee);
    let turn_of = |moment: &Moment| game.turns_played(&moment.state);
    let last_turn = turn_of(&moments[moments.len().saturating_sub(2)]);
    let turn_began = moments.iter().position(|moment| turn_of(moment) == last_turn).unwrap_or_default();
    // A set-up cannot be given, so it is played out.
    let is_set_up = |moment: &Moment| view(moment).setup_turn.is_none() && moment.decision.is_some();
    let first = if is_set_up(&moments[turn_began]) && !style.plays_every_turn { turn_began } else { 0 };
    let (before, after) = (view(&moments[first]), view(played.now()));
    let facts_of = |view: &View| facts::all(info, view, &at_start);

    let mut steps = choice_steps(choice);
    if first > 0 || played.start().is_some() {
        let start = played.start().filter(|_| first == 0).map(|start| game.view_of_position(start)).transpose()?;
        let given = start.as_ref().unwrap_or(&before);
        let given = facts_of(given).into_iter().chain([facts::turn_text(info, given)]);
        steps.extend(given.map(|fact| format!("given {fact}")));
    }
    for pair in moments[first..].windows(2) {
        let Some(decision) = pair[1].decision else { continue };
        let legal = game.legal(&pair[0].state)?;
        let short = legal.iter().zip(short_forms(game, &view(&pair[0]), &legal)).find(|(one, _)| **one == decision);
        let text = short.map_or_else(|| game.decision_text(&decision), |(_, text)| text);
        match (pair[1].prompt, steps.last_mut()) {
            (None, _) => steps.push(format!("chance {}", game.decision_text(&decision))),
            (Some(prompt), Some(play)) if !prompt.starts_turn && play.starts_with("play ") => {
                *play += &format!(", {text}")
            }
            _ => steps.push(format!("play {text}")),
        }
    }
    let emptied =
        before.pieces.iter().map(|piece| piece.cell).filter(|&cell| after.pieces.iter().all(|p| p.cell != cell));
    let emptied: Vec<_> = emptied.collect();
    let new_pieces = after.pieces.iter().filter(|piece| !before.pieces.contains(piece)).cloned().collect();
    let mut expected = facts_of(&View { pieces: new_pieces, ..after.clone() });
    let unchanged = facts_of(&before);
    expected.retain(|fact| !unchanged.contains(fact));
    expected.extend((!emptied.is_empty()).then(|| format!("nothing on {}", facts::cells_text(info, &emptied))));
    let is_afterthought = matches!(after.status, Status::Decide(prompt) if prompt.is_afterthought);
    expected.extend((!is_afterthought).then(|| facts::status_text(info, after.status)));
    steps.extend(expected.into_iter().map(|claim| format!("expect {claim}")));
    steps.extend(style.takes_a_snapshot.then(|| "snapshot".to_owned()));

    let name: String = name.chars().filter(|letter| !letter.is_control() && !['"', '\\'].contains(letter)).collect();
    Ok(format!("test \"{name}\" {{\n  {}\n}}\n", steps.join("\n  ")))
}

/// The steps that choose a game and its rules.
pub fn choice_steps(choice: &GameChoice) -> Vec<String> {
    let is_bare = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter));
    let step =
        |word: &str, name: &String| if is_bare(name) { format!("{word} {name}") } else { format!("{word} \"{name}\"") };
    let mut steps = Vec::from_iter((!choice.game.is_empty()).then(|| step("game", &choice.game)));
    steps.extend(choice.with.iter().map(|rule| step("with", rule)));
    steps.extend(choice.without.iter().map(|rule| step("without", rule)));
    steps.extend(choice.options.iter().map(|(option, value)| format!("set {option} to {value}")));
    steps
}
