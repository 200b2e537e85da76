//! Writes a game out, with the headers and the notation that its rules give.

use super::reading::RESULTS;
use super::replaying::RecordPlayer;
use crate::record::notation::{Alphabet, Phrase, fen, phrases};
use crate::record::{Match, PlayedTurn};
use crate::{Fault, Outcome, Position, Viewer};
use model::Decision;

const WIDTH: usize = 79;

/// It holds every secret. `players` says who sat in each seat, and `kept` has the headers of the record that the game
/// came from. Either may be empty.
pub fn write(played: &Match, players: &[String], kept: &[(String, String)]) -> Result<String, Fault> {
    let mut headers = headers(played, players)?;
    for (name, value) in kept.iter().filter(|(name, _)| name != "Result" || !played.is_over()) {
        match headers.iter_mut().find(|(own, _)| own == name) {
            Some((_, own)) => own.clone_from(value),
            None => headers.push((name.clone(), value.clone())),
        }
    }
    let result = headers.iter().find(|(name, value)| name == "Result" && RESULTS.contains(&value.as_str()));
    let escaped = |value: &str| value.replace('\\', r"\\").replace('"', "\\\"");
    let header = |(name, value): &(String, String)| format!("[{name} \"{}\"]\n", escaped(value));
    let mut text: String = headers.iter().map(header).collect();
    let mut column = WIDTH;
    for word in moves(played)?.iter().map(String::as_str).chain([result.map_or("*", |(_, value)| value)]) {
        let fits = column + 1 + word.len() <= WIDTH;
        column = word.len() + if fits { column + 1 } else { 0 };
        text += &format!("{}{word}", if fits { ' ' } else { '\n' });
    }
    Ok(text + "\n")
}

fn result(played: &Match) -> &'static str {
    match played.outcome() {
        Some(Outcome::Draw) => "1/2-1/2",
        Some(Outcome::Win { player, .. }) if played.game().info().players.len() <= 2 => ["1-0", "0-1"][player.index()],
        _ => "*",
    }
}

fn headers(played: &Match, players: &[String]) -> Result<Vec<(String, String)>, Fault> {
    let (game, info) = (played.game(), played.game().info());
    let mut headers = Vec::new();
    let mut add = |name: &str, value: &str| headers.push((name.to_owned(), value.to_owned()));
    for (name, value) in [("Event", info.title.as_str()), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")] {
        add(name, value);
    }
    let seats = played.view(Viewer::Onlooker).seats;
    for (index, name) in info.players.iter().enumerate() {
        let sitter = seats.iter().position(|player| player.index() == index).and_then(|seat| players.get(seat));
        let (initial, rest) = name.split_at(name.ceil_char_boundary(1));
        add(&(initial.to_uppercase() + rest), sitter.map_or("?", String::as_str));
    }
    add("Result", result(played));
    info.notation.headers.iter().for_each(|(name, value)| add(name, value));
    let book = game.rulebook();
    let added =
        info.rules.iter().filter(|rule| rule.span.file > 0 && !book.files[usize::from(rule.span.file)].is_of_game);
    let changes = (added.filter(|rule| !rule.is_top_level).map(|rule| format!("with {}", rule.name)))
        .chain(game.recipe().without.iter().map(|rule| format!("without {rule}")))
        .chain(game.recipe().options.iter().map(|(option, value)| format!("{option}={value}")));
    let changes: Vec<String> = changes.collect();
    if !changes.is_empty() {
        add("HouseRules", &changes.join(", "));
    }
    if played.moments().iter().any(|moment| moment.decision.is_some() && moment.prompt.is_none()) && played.is_decided()
    {
        add("Seed", &played.seed().to_string());
    }
    if let Some(start) = played.start() {
        let text = fen::write(info, start, played.moments()[0].number.player, 1);
        let in_full = |position: &Position| game.start_from(position).map(|state| game.position(&state));
        add("SetUp", "1");
        add("FEN", &text);
        if fen::read(info, &text).ok().and_then(|read| in_full(&read).ok()) != Some(in_full(start)?) {
            add("Position", &serde_json::to_string(start).unwrap_or_default());
        }
    }
    Ok(headers)
}

/// Each turn is read back as it is written. One that short notation does not tell in full has its exact decisions.
fn moves(played: &Match) -> Result<Vec<String>, Fault> {
    let (game, alphabet) = (played.game(), Alphabet::new(played.game().info()));
    let exact = |decision: &Decision| game.decision_text(decision).replace(' ', "/");
    let decisions: Vec<Decision> = played.decisions().collect();
    let mut reader = RecordPlayer::new(game, played.seed(), played.start().cloned())?;
    let (mut words, mut last_round) = (Vec::new(), 0);
    // The result tells of a resignation that ends the game.
    let is_given_up =
        played.is_over() && decisions.last().is_some_and(|last| game.info().interruption(last.action).is_some());
    for turn in played.turns_in(0..played.moments().len() - usize::from(is_given_up), |moment| {
        played.all_events_at(moment).into_owned()
    }) {
        let Some(end) = last_decision(&turn) else { continue };
        let word = |phrase| match phrase {
            Phrase::Path(text) => text,
            Phrase::Other { decision, .. } => exact(&decision),
        };
        let mut short: Vec<String> = phrases(played, &alphabet, &turn, Viewer::Referee).into_iter().map(word).collect();
        let known = reader.played.decisions_made().min(end);
        // The seed of a game that goes on would foretell its draws, so they are spelled out instead.
        let hides_a_draw =
            !played.is_decided() && played.moments()[known + 1..=end].iter().any(|it| it.prompt.is_none());
        let reads_back = reader.attempt(|reader| {
            short.iter().try_for_each(|word| reader.play(word).map_err(drop))?;
            let made = &reader.played.moments()[known + 1..];
            let is_true = made.iter().enumerate().all(|(at, it)| it.decision.as_ref() == decisions.get(known + at));
            let mut left = decisions.get(known + made.len()..end).into_iter().flatten();
            (is_true && !hides_a_draw && left.all(|it| *it == Decision::STOP)).then_some(()).ok_or(())
        });
        if reads_back.is_err() {
            short = decisions[known..end].iter().map(exact).collect();
            decisions[known..end].iter().try_for_each(|decision| reader.play_exactly(decision))?;
        }
        if turn.number.round != last_round && turn.number.round > 0 {
            let joins_late = last_round == 0 && turn.number.player.0 > 0 && played.start().is_some();
            words.push(format!("{}{}", turn.number.round, if joins_late { "..." } else { "." }));
        }
        last_round = turn.number.round;
        words.append(&mut short);
    }
    Ok(words)
}

fn last_decision(turn: &PlayedTurn) -> Option<usize> {
    turn.parts.iter().rfind(|part| part.made.is_some_and(|made| !made.at_once)).map(|part| part.moment)
}
