//! Games that other programs wrote, for `replay --game`.

use super::game_args::ChosenGame;
use super::replay::Heading;
use super::{Failure, output, story};
use crate::hosts::system::disk::DISK;
use authoring::explain;
use game::load::FileError;
use game::record::notation::Misread;
use game::record::pgn::{self, GameRecord, RefusedMove, Replayed, Unreadable};
use game::record::{Match, Save};
use game::{Game, Viewer};
use model::source::{self, DecodeError, megabytes};
use std::io::Read;
use std::path::Path;

const MOST_BYTES: usize = 64 << 20;

/// Shows each game that the rules allow, and reports each that they do not.
pub fn replay_each(
    chosen: &ChosenGame,
    path: &Path,
    only: Option<usize>,
    show: impl Fn(&Match, &Heading) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (game, text) = (&chosen.game, read(path)?);
    let name = if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() };
    if Save::is_one(&text) {
        let Save { played, seating } = Save::read_lean(&name, &text).map_err(Failure::Input)?;
        let played = played.replayed_under(game.clone()).map_err(|fault| Failure::fault(game, fault))?;
        return show(
            &played,
            &Heading { title: story::title(game).into(), players: seating.players, ..Heading::default() },
        );
    }
    if chosen.opening.is_some() {
        return Err(Failure::usage("a record holds all of its moves, so it cannot follow an opening"));
    }
    let records = pgn::read(game.info(), &text);
    let records =
        records.map_err(|Unreadable { line, problem }| Failure::input(format!("{name}:{line}: {problem}")))?;
    let wanted: Vec<_> = (1..).zip(&records).filter(|(number, _)| only.is_none_or(|only| only == *number)).collect();
    if wanted.is_empty() {
        return Err(Failure::input(match records.len() {
            0 => format!("{name} holds no moves"),
            count => format!("--number must be from 1 to {count}, the number of games in {name}"),
        }));
    }
    let mut refused_games = 0;
    for &(number, record) in &wanted {
        let which = if records.len() > 1 { format!("game {number}, ") } else { String::new() };
        let problem = match pgn::replay(game, record, chosen.seed) {
            Ok(Replayed { played, refused: None }) => {
                show(&played, &heading(game, record, Some(number).filter(|_| records.len() > 1)))?;
                continue;
            }
            Ok(Replayed { played, refused: Some(refused) }) => {
                format!("{name}:{}: {which}{}{}", refused.line, refusal(&played, &refused), other_rules(game, record))
            }
            Err(fault) if fault.span.is_some() => return Err(Failure::fault(game, fault)),
            Err(fault) => format!("{name}:{}: {which}{fault}{}", record.line, other_rules(game, record)),
        };
        output::error(&problem);
        refused_games += 1;
    }
    if wanted.len() > 1 {
        output::note(format_args!("{} of {} games keep to the rules.", wanted.len() - refused_games, wanted.len()));
    }
    if refused_games > 0 { Err(Failure::Reported) } else { Ok(()) }
}

/// PGN's own encoding is Latin-1, so what is not Unicode is read as that.
fn read(path: &Path) -> Result<String, Failure> {
    let unreadable = |error| FileError::new("read", path, error);
    let file = if path == Path::new("-") { Box::new(std::io::stdin()) } else { DISK.open(path).map_err(unreadable)? };
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    let decoded = match source::decode(&bytes) {
        _ if bytes.len() > MOST_BYTES => Err(format!("it is larger than {}", megabytes(MOST_BYTES))),
        Err(DecodeError::LegacyEncoding(_)) => {
            Ok(source::clean(&bytes.iter().map(|&it| char::from(it)).collect::<String>()))
        }
        decoded => decoded.map_err(|error| error.to_string()),
    };
    decoded.map_err(|problem| Failure::input(format!("cannot read {}: {problem}", path.display())))
}

fn heading(game: &Game, record: &GameRecord, number: Option<usize>) -> Heading {
    let known = |name: &str| record.header(name).filter(|value| value.contains(char::is_alphanumeric));
    let players: Vec<&str> = game.info().players.iter().filter_map(|player| known(player)).collect();
    let about = [Some(players.join(" v ")).filter(|it| !it.is_empty()), known("Event").map(str::to_owned)];
    let about: String = about.into_iter().flatten().map(|part| format!(", {part}")).collect();
    let number = number.map(|number| format!(", game {number}")).unwrap_or_default();
    Heading {
        title: format!("{}{number}{about}", story::title(game)),
        players: Vec::new(),
        result: record.result.as_deref().or(record.header("Result")).filter(|it| *it != "*").map(str::to_owned),
        headers: record.headers.clone(),
    }
}

/// `move 12 (white: Nf3): g1-f3 is refused: ... (chess.rules:126), by the rule king_safety`
fn refusal(played: &Match, refused: &RefusedMove) -> String {
    let (info, turn) = (played.game().info(), played.now().number);
    let player = played.prompt().map(|prompt| format!("{}: ", info.players[prompt.player.index()]));
    let explained = explain::why_not(played, &refused.misread, Viewer::Referee).ok();
    let clause = explained.as_ref().and_then(|explained| explained.clause);
    let clause = clause.or(played.now().ending().filter(|_| matches!(refused.misread, Misread::Illegal { .. })));
    let rule = clause.map(|clause| &info.rules[info.clauses[clause.index()].rule]).filter(|rule| !rule.is_top_level);
    format!(
        "move {} ({}{}){}: {}",
        refused.number.unwrap_or(turn.round),
        player.unwrap_or_default(),
        refused.text.chars().take(60).collect::<String>(),
        rule.map(|rule| format!(" breaks the rule {}", rule.name)).unwrap_or_default(),
        explained.map_or_else(|| refused.misread.to_string(), |explained| explained.to_string())
    )
}

/// A hint, where the headers say that the game was played under other rules than these may be.
fn other_rules(game: &Game, record: &GameRecord) -> String {
    let differs = |(name, value): &&(String, String)| match game.info().notation.headers.get(name) {
        Some(own) => value.split(',').next() != Some(own),
        None => name == "HouseRules" || (name == "Variant" && !value.eq_ignore_ascii_case("standard")),
    };
    record.headers.iter().filter(differs).map(|(name, value)| format!("\nIts {name} header says: {value}")).collect()
}
