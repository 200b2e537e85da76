//! Writes a game out, with the headers and the notation that its rules give.

use super::playing::RecordPlayer;
use super::reading::ScoreSheet;
use super::results::StatedResult;
use super::{headers, pdn};
use crate::record::notation::{Alphabet, Phrase, fen, phrases};
use crate::record::{Match, PlayedTurn};
use crate::{Fault, Position, Viewer};
use model::Decision;

const WIDTH: usize = 79;

/// It holds every secret. `players` says who sat in each seat, and may be empty. `source` is the record that the game
/// came from, whose headers are kept, and whose result is unless the rules give one.
pub fn write(played: &Match, players: &[String], source: Option<&ScoreSheet>) -> Result<String, Fault> {
    if played.has_moves_by_hand() {
        return Err(Fault::new("a record has no way to write what was moved by hand; a save holds it"));
    }
    let (info, mut headers) = (played.game().info(), headers(played, players)?);
    let stated = source.and_then(|sheet| sheet.result_text(info)).filter(|_| !played.is_over());
    let kept = source.iter().flat_map(|sheet| &sheet.headers).map(|(name, value)| (name.as_str(), value.as_str()));
    let kept = kept.filter(|(name, _)| !name.eq_ignore_ascii_case("Result"));
    for (name, value) in kept.chain(stated.map(|result| ("Result", result))) {
        match headers.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, own)) => *own = value.to_owned(),
            None => headers.push((name.to_owned(), value.to_owned())),
        }
    }
    // PDN ends every game with a `*`, as a result can be taken for a move.
    let result = headers.iter().find(|(name, _)| name == "Result").filter(|_| pdn::game_type(info).is_none());
    let last_word = result.and_then(|(_, text)| StatedResult::parse(text)).map_or("*", |result| result.text(info));
    let escaped = |value: &str| value.replace('\\', r"\\").replace('"', "\\\"");
    let header = |(name, value): &(String, String)| format!("[{name} \"{}\"]\n", escaped(value));
    let mut text: String = headers.iter().map(header).collect();
    let mut column = WIDTH;
    for word in moves(played)?.iter().map(String::as_str).chain([last_word]) {
        let fits = column + 1 + word.len() <= WIDTH;
        column = word.len() + if fits { column + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text += word;
    }
    Ok(text + "\n")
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
    add("Result", StatedResult::of(played).text(info));
    info.notation.headers.iter().for_each(|(name, value)| add(name, value));
    let changes = headers::house_rules(game);
    if !changes.is_empty() {
        add("HouseRules", &changes);
    }
    if played.moments().iter().any(|moment| moment.decision.is_some() && moment.prompt.is_none()) && played.is_decided()
    {
        add("Seed", &played.seed().to_string());
    }
    if let Some(start) = played.start() {
        let text = fen::write(info, start, played.moments()[0].number.player, start.state.round.unwrap_or(1));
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
        let short: Vec<String> = phrases(played, &alphabet, &turn, Viewer::Referee).into_iter().map(word).collect();
        let is_capture = matches!(&short[..], [only] if only.contains('x'));
        let captures = is_capture.then(|| pdn::capture_forms(&alphabet, &turn)).flatten();
        let mut forms = captures.into_iter().flatten().map(|form| vec![form]).chain([short]);
        let known = reader.played.decisions_made().min(end);
        // The seed of a game that goes on would foretell its draws, so they are spelled out instead.
        let hides_a_draw =
            !played.is_decided() && played.moments()[known + 1..=end].iter().any(|it| it.prompt.is_none());
        let read_back = |form: Vec<String>| {
            let mut is_as_good = false;
            let is_true = reader.attempt(|reader| {
                form.iter().try_for_each(|word| reader.play(word).map_err(drop))?;
                is_as_good = reader.played.now().state == played.moments()[end].state;
                let made = &reader.played.moments()[known + 1..];
                let is_true = made.iter().enumerate().all(|(at, it)| it.decision.as_ref() == decisions.get(known + at));
                let mut left = decisions.get(known + made.len()..end).into_iter().flatten();
                (is_true && left.all(|it| *it == Decision::STOP)).then_some(()).ok_or(())
            });
            (is_true.is_ok() || (is_as_good && is_capture)).then_some((form, is_true.is_ok()))
        };
        let found = if hides_a_draw { None } else { forms.find_map(read_back) };
        let (mut short, is_played) =
            found.unwrap_or_else(|| (decisions[known..end].iter().map(exact).collect(), false));
        if !is_played {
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
