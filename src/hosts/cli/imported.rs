//! Games that other programs wrote, for `replay --game`.

use super::game_args::ChosenGame;
use super::{Failure, output, story};
use crate::hosts::system::disk::DISK;
use authoring::explain;
use game::load::FileError;
use game::record::notation::Misread;
use game::record::pgn::{self, Flaw, RefusedMove, Replayed, Replayer, ScoreSheet};
use game::record::{Match, Save};
use game::{Game, Viewer};
use model::source::{megabytes, printable};
use std::io::Read;
use std::path::Path;

const MOST_BYTES: usize = 64 << 20;

/// What is known of a game besides its moves.
pub struct GameDetails<'a> {
    pub title: String,
    /// By seat.
    pub players: Vec<String>,
    pub sheet: Option<&'a ScoreSheet>,
}

/// Shows each game that the rules allow, and reports each that they do not.
pub fn replay_each(
    chosen: &ChosenGame,
    path: &Path,
    only: Option<usize>,
    show: impl Fn(&Match, &GameDetails) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (game, text) = (&chosen.game, read(path)?);
    let name = if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() };
    if Save::is_one(&text) {
        let Save { played, seating } = Save::read_lean(&name, &text).map_err(Failure::Input)?;
        let played = played.replayed_under(game.clone()).map_err(|fault| Failure::fault(game, fault))?;
        return show(&played, &GameDetails { title: story::title(game).into(), players: seating.players, sheet: None });
    }
    if chosen.opening.is_some() {
        return Err(Failure::usage("a record holds all of its moves, so it cannot follow an opening"));
    }
    let mut sheets = pgn::read(game.info(), &text);
    if sheets.iter().any(|sheet| !sheet.headers.is_empty()) {
        let mut replayer = Replayer::new(game);
        let mut is_playable = |sheet: &_| replayer.replay(sheet, chosen.seed).is_ok_and(|it| it.refused.is_none());
        for remark in sheets.extract_if(.., |sheet| sheet.is_bare() && (sheet.flaw.is_some() || !is_playable(sheet))) {
            output::warning(&format!("{name}:{}: this text is in no game, and is skipped", remark.line));
        }
    }
    let wanted: Vec<_> = (1..).zip(&sheets).filter(|(number, _)| only.is_none_or(|only| only == *number)).collect();
    if wanted.is_empty() {
        return Err(Failure::input(match sheets.len() {
            0 => format!("{name} holds no moves"),
            count => format!("--number must be from 1 to {count}, the number of games in {name}"),
        }));
    }
    let (mut replayer, mut refused_games) = (Replayer::new(game), 0);
    for &(number, sheet) in &wanted {
        let number = Some(number).filter(|_| sheets.len() > 1);
        let at = |line| format!("{name}:{line}: {}", number.map(|it| format!("game {it}, ")).unwrap_or_default());
        if let Some(Flaw { line, problem }) = &sheet.flaw {
            output::error(&format!("{}{problem}", at(*line)));
            refused_games += 1;
            continue;
        }
        match replayer.replay(sheet, chosen.seed) {
            Ok(Replayed { played, refused, warnings, unclaimed }) => {
                warnings.iter().for_each(|warning| output::warning(&format!("{}{warning}", at(sheet.line))));
                for rule in unclaimed {
                    output::note(printable(&format!("note: {}nobody claimed the draw by {rule}", at(sheet.line))));
                }
                let Some(refused) = refused else {
                    show(&played, &origin(game, sheet, number))?;
                    continue;
                };
                output::error(&format!("{}{}", at(refused.line), refusal(&played, &refused)));
            }
            Err(fault) if fault.span.is_some() => {
                output::error(&format!("{}a rule failed", at(sheet.line)));
                Failure::fault(game, fault).report();
            }
            Err(fault) => output::error(&format!("{}{fault}", at(sheet.line))),
        }
        refused_games += 1;
    }
    if wanted.len() > 1 {
        output::note(format_args!("{} of {} games keep to the rules.", wanted.len() - refused_games, wanted.len()));
    }
    if refused_games > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn read(path: &Path) -> Result<String, Failure> {
    let unreadable = |error| FileError::new("read", path, error);
    let file = if path == Path::new("-") { Box::new(std::io::stdin()) } else { DISK.open(path).map_err(unreadable)? };
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    let refuse = |problem: String| Failure::input(format!("cannot read {}: {problem}", path.display()));
    if bytes.len() > MOST_BYTES {
        return Err(refuse(format!("it is larger than {}", megabytes(MOST_BYTES))));
    }
    game::load::decode_foreign(&bytes).map_err(|error| refuse(error.to_string()))
}

fn origin<'a>(game: &Game, sheet: &'a ScoreSheet, number: Option<usize>) -> GameDetails<'a> {
    let known = |name: &str| sheet.header(name).filter(|value| value.contains(char::is_alphanumeric));
    let players: Vec<&str> = game.info().players.iter().filter_map(|player| known(player)).collect();
    let about = [Some(players.join(" v ")).filter(|it| !it.is_empty()), known("Event").map(str::to_owned)];
    let about: String = about.into_iter().flatten().map(|part| format!(", {part}")).collect();
    let number = number.map(|number| format!(", game {number}")).unwrap_or_default();
    GameDetails { title: format!("{}{number}{about}", story::title(game)), players: Vec::new(), sheet: Some(sheet) }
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
        if refused.is_null() { "a null move".to_owned() } else { refused.text.chars().take(60).collect() },
        rule.map(|rule| format!(" breaks the rule {}", rule.name)).unwrap_or_default(),
        explained.map_or_else(|| refused.misread.to_string(), |explained| explained.to_string())
    )
}
