//! Holds a record against a game's rules: its headers, its position, its moves and its result.

use super::headers;
use super::leniency::{Leniency, claimable_draw};
use super::playing::{RecordPlayer, RefusedMove};
use super::reading::ScoreSheet;
use super::results::StatedResult;
use crate::record::notation::fen;
use crate::record::{Match, fault};
use crate::{Fault, Game, Position};
use model::Decision;

pub struct Replayed {
    /// As far as it could be played.
    pub played: Match,
    pub refused: Option<RefusedMove>,
    /// What is doubtful in the record.
    pub warnings: Vec<String>,
    /// The rules whose draw the players did not claim.
    pub unclaimed: Vec<String>,
}

/// Replays the records of one file.
pub struct Replayer {
    game: Game,
    /// Each is compiled once, when a record first needs it.
    eased: Vec<(Leniency, Option<Game>)>,
}

impl Replayer {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), eased: Vec::new() }
    }

    /// Chance goes as the record says, or else by its `Seed`, or else by this one.
    pub fn replay(&mut self, sheet: &ScoreSheet, seed: u64) -> Result<Replayed, Fault> {
        let mut warnings = self.check_headers(sheet)?;
        let seed = sheet.header("Seed").and_then(|seed| seed.parse().ok()).unwrap_or(seed);
        let start = self.start(sheet, seed, &mut warnings)?;
        let mut replayed = self.play_leniently(sheet, seed, start)?;
        warnings.append(&mut replayed.warnings);
        if replayed.refused.is_none() {
            replayed.played.settle_chance()?;
            warnings.extend(check_end(&replayed.played, sheet)?);
        }
        Ok(Replayed { warnings, ..replayed })
    }

    fn check_headers(&self, sheet: &ScoreSheet) -> Result<Vec<String>, Fault> {
        let mut warnings = Vec::new();
        if let Some((name, value)) = headers::other_game(&self.game, sheet) {
            let (game, clause) = (&self.game.info().name, format!("`write header \"{name}\" as \"{value}\"`"));
            let problem = format!("its {name} header says that it is a game of \"{value}\"");
            if !headers::is_changed(&self.game) {
                let advice = format!("to read it, add that game's rules with --with, and among them {clause}");
                return Err(fault(format!("{problem}, and these rules are {game}; {advice}")));
            }
            warnings.push(format!("{problem}; if these rules are that game's, give them {clause}"));
        }
        let other = headers::other_house_rules(&self.game, sheet);
        warnings.extend(other.map(|given| format!("its HouseRules header says that it had other rules: {given}")));
        Ok(warnings)
    }

    fn start(&self, sheet: &ScoreSheet, seed: u64, warnings: &mut Vec<String>) -> Result<Option<Position>, Fault> {
        let (game, text) = (&self.game, sheet.header("FEN").filter(|text| !text.trim().is_empty()));
        let start = match (sheet.header("Position"), text) {
            (Some(json), _) if json.starts_with('{') => serde_json::from_str(json).map_err(|error| error.to_string()),
            (_, Some(text)) => fen::read(game.info(), text),
            _ => return Ok(None),
        };
        let mut start: Position = start.map_err(|problem| fault(format!("its position cannot be read: {problem}")))?;
        let first_number = sheet.words.first().and_then(|word| word.number).filter(|&number| number > 1);
        start.state.round = start.state.round.or(first_number);
        if start.turn.is_none() && start.result.is_none() {
            let players = &game.info().players;
            let can_begin = |player: &&String| {
                let start = Position { turn: Some((*player).clone()), ..start.clone() };
                let player = RecordPlayer::new(game, seed, Some(start)).ok().zip(sheet.words.get(..1));
                player.is_some_and(|(mut player, first)| player.play_all(first).is_none())
            };
            let mover = players.iter().find(can_begin).unwrap_or(&players[0]).clone();
            if sheet.words.is_empty() {
                warnings.push(format!("nothing says who is to move, so it is shown with {mover} to move"));
            }
            start.turn = Some(mover);
        }
        warnings.extend(fen::doubts(game, &start));
        Ok(Some(start))
    }

    /// Plays the record again under eased rules, for as long as that takes it further.
    fn play_leniently(&mut self, sheet: &ScoreSheet, seed: u64, start: Option<Position>) -> Result<Replayed, Fault> {
        let play = |game: &Game| {
            let mut player = RecordPlayer::new(game, seed, start.clone())?;
            let refused = player.play_all(&sheet.words);
            let early = player.early_number.map(|number| format!("a move seems to be missing before move {number}"));
            Ok::<_, Fault>(Replayed {
                played: player.played,
                refused,
                warnings: Vec::from_iter(early),
                unclaimed: Vec::new(),
            })
        };
        let has_a_winner = matches!(sheet.result(), StatedResult::FirstWins | StatedResult::SecondWins);
        let (mut best, mut leniency) = (play(&self.game)?, Leniency::default());
        // Two rules may draw at one moment, so that lifting the first gains nothing.
        let mut latest: Option<Replayed> = None;
        loop {
            let Replayed { played, refused, unclaimed, .. } = latest.as_ref().unwrap_or(&best);
            let (info, mut unclaimed) = (played.game().info(), unclaimed.clone());
            match claimable_draw(played).filter(|_| refused.is_some() || has_a_winner) {
                Some(clause) if !leniency.unclaimed.contains(&clause) => {
                    leniency.unclaimed.push(clause);
                    let ending = played.now().ending().map(|clause| info.clauses[clause.index()].rule);
                    unclaimed.extend(ending.map(|rule| info.rules[rule].name.clone()));
                }
                _ if refused.as_ref().is_some_and(RefusedMove::is_null) && !leniency.allows_null_moves => {
                    leniency.allows_null_moves = true;
                }
                _ => return Ok(best),
            }
            let Some(game) = self.eased(&leniency) else { return Ok(best) };
            let next = Replayed { unclaimed, ..play(&game)? };
            let goes_further = next.played.decisions_made() > best.played.decisions_made()
                || (!next.played.is_over() && next.played.legal()? != [Decision::PASS]);
            (best, latest) = if goes_further { (next, None) } else { (best, Some(next)) };
        }
    }

    fn eased(&mut self, leniency: &Leniency) -> Option<Game> {
        if let Some((_, game)) = self.eased.iter().find(|(known, _)| known == leniency) {
            return game.clone();
        }
        let game = leniency.applied_to(&self.game);
        self.eased.push((leniency.clone(), game.clone()));
        game
    }
}

fn check_end(played: &Match, sheet: &ScoreSheet) -> Result<Vec<String>, Fault> {
    let (info, mut warnings) = (played.game().info(), Vec::new());
    let differ = |one, other| one != other && ![one, other].contains(&StatedResult::Unknown);
    let (stated, in_header) = (sheet.result(), sheet.result_in_header());
    if differ(stated, in_header) {
        let [header, last] = [in_header, stated].map(|result| result.text(info));
        warnings.push(format!("its Result header says {header}, but its moves end with {last}"));
    }
    if differ(stated, StatedResult::of(played)) {
        let (given, by_rules) = (stated.text(info), played.verdict().unwrap_or_default());
        warnings.push(format!("it gives the result {given}, but by the rules: {by_rules}"));
    }
    let stops_midway = played.prompt().filter(|prompt| !prompt.starts_turn && info.notation.is_standard);
    if let Some(prompt) = stops_midway
        && !played.legal()?.contains(&Decision::STOP)
    {
        let player = &info.players[prompt.player.index()];
        warnings.push(format!("its last move is not whole: {player} has more to decide"));
    }
    Ok(warnings)
}
