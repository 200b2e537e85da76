//! The log: each turn in short notation, with what the rules did in it.

use super::Wording;
use super::english::{listed, sentence};
use super::notes::{Note, NoteTaker};
use super::result::{SeriesGame, series_game};
use game::Viewer;
use game::record::notation::{Phrase, journey, phrases, sign_of};
use game::record::{Match, PlayedTurn};
use model::{Arg, Decision, Event, Happening, Player};
use std::ops::Range;

const MOST_NOTES: usize = 14;

/// One turn, or as much of it as was asked for.
pub struct Passage {
    /// `None` for the set-up.
    pub round: Option<u32>,
    pub player: Player,
    /// It is empty where the player has decided nothing.
    pub moves: String,
    /// The special rules that the moves pick or use, as indexes into the game's rules.
    pub rules: Vec<usize>,
    pub notes: Vec<Note>,
    /// What a sign after the move stands for, such as a check.
    pub signed: Option<String>,
    /// The moment of its last decision.
    pub moment: usize,
    /// The game of a series that ended here.
    pub ended: Option<SeriesGame>,
}

/// `events_at` gives what the viewer may be told of a moment.
pub fn story(
    played: &Match,
    moments: Range<usize>,
    viewer: Viewer,
    events_at: impl Fn(usize) -> Vec<Event>,
) -> Vec<Passage> {
    let players = (0..played.game().info().players.len() as u16).map(Player);
    let wordings: Vec<Wording> = players.map(|player| Wording::of_player(played.game(), player)).collect();
    let turns = played.turns_in(moments, events_at);
    let passages = turns.iter().map(|turn| passage(played, &wordings[turn.number.player.index()], turn, viewer));
    passages.filter(|it| !it.moves.is_empty() || !it.notes.is_empty() || it.ended.is_some()).collect()
}

fn passage(played: &Match, wording: &Wording, turn: &PlayedTurn, viewer: Viewer) -> Passage {
    let (player, phrases) = (turn.number.player, phrases(played, &wording.alphabet, turn, viewer));
    let shows_capture = phrases.iter().any(|phrase| matches!(phrase, Phrase::Path(text) if text.contains('x')));
    let taker = NoteTaker { played, wording, player, shows_capture };
    let mut notes = taker.notes(turn);
    if notes.len() > MOST_NOTES {
        let (middle, skipped) = (MOST_NOTES / 2, notes.len() - MOST_NOTES + 1);
        let gap = Note { text: format!("… {skipped} more …"), rule: None, is_said: false, ..notes[middle] };
        notes.splice(middle..middle + skipped, [gap]);
    }
    let mut signed = turn.parts.iter().flat_map(|part| &part.events).filter_map(|event| match &event.what {
        Happening::Said(saying) => sign_of(wording.info, saying).map(|_| sentence(&wording.saying(saying))),
        _ => None,
    });
    let is_an_end = |event: &Event| matches!(event.what, Happening::NewGame | Happening::Finished(_));
    let end = turn.parts.iter().rfind(|part| part.events.iter().any(is_an_end));
    Passage {
        round: Some(turn.number.round).filter(|&round| round > 0),
        player,
        moves: match wording.has_route() {
            true => along_a_route(wording, turn),
            false => written(wording, &phrases),
        },
        rules: special_rules(wording, turn),
        notes,
        signed: signed.next_back(),
        moment: turn.parts.last().map_or(0, |part| part.moment),
        ended: end.and_then(|part| series_game(played, wording, part.moment)),
    }
}

/// The picks of one choice are told as one move: `Reroll 2 and 5`.
fn written(wording: &Wording, phrases: &[Phrase]) -> String {
    let decision_of =
        |phrase: &Phrase| if let Phrase::Other { decision, .. } = phrase { Some(*decision) } else { None };
    let is_pick = |decision: &Decision| wording.info.moves[decision.action.index()].is_pick;
    let goes_on = |one: &Phrase, next: &Phrase| {
        decision_of(one).zip(decision_of(next)).is_some_and(|(one, next)| {
            is_pick(&next) && wording.move_title(one.action) == wording.move_title(next.action)
        })
    };
    let text = |run: &[Phrase]| {
        let picks: Vec<Decision> = run.iter().filter_map(decision_of).filter(is_pick).collect();
        let head = match &run[0] {
            Phrase::Path(text) if text.contains('_') => {
                let cell =
                    |name: &str| wording.info.cell_named(name).map_or(name.replace('_', " "), |it| wording.cell(it));
                Vec::from_iter(text.split('-').map(cell)).join("-")
            }
            Phrase::Path(text) => text.clone(),
            Phrase::Other { decision, .. } if is_pick(decision) => wording.move_title(decision.action),
            Phrase::Other { decision, follows_on: true } if matches!(decision.args(), [Arg::Cell(_), _, ..]) => {
                let rest = Decision::new(decision.action, decision.args()[1..].iter().copied());
                format!("{} {}", wording.move_title(decision.action), wording.choices(&rest))
            }
            Phrase::Other { decision, .. } => wording.decision(decision),
        };
        match picks.first() {
            None => head,
            Some(first) if first.args().is_empty() => format!("{head} ({} in secret)", picks.len()),
            Some(_) => format!("{head} {}", listed(&Vec::from_iter(picks.iter().map(|pick| wording.choices(pick))))),
        }
    };
    let texts = Vec::from_iter(phrases.chunk_by(goes_on).map(text));
    let counted =
        |alike: &[String]| if alike.len() > 1 { format!("{} ×{}", alike[0], alike.len()) } else { alike[0].clone() };
    Vec::from_iter(texts.chunk_by(|one, next| one == next).map(counted)).join(", ")
}

fn own_decisions(wording: &Wording, turn: &PlayedTurn) -> Vec<Decision> {
    let own = turn.parts.iter().filter_map(|part| part.made).filter(|made| made.by == Some(turn.number.player));
    own.map(|made| made.decision).filter(|it| *it != Decision::STOP && !wording.info.is_by_hand(it)).collect()
}

/// `13/7, 8/7`
fn along_a_route(wording: &Wording, turn: &PlayedTurn) -> String {
    let text =
        |it: &Decision| if journey(wording.info, it).is_some() { wording.choices(it) } else { wording.decision(it) };
    own_decisions(wording, turn).iter().map(text).collect::<Vec<_>>().join(", ")
}

fn special_rules(wording: &Wording, turn: &PlayedTurn) -> Vec<usize> {
    let mut rules = Vec::new();
    for decision in own_decisions(wording, turn) {
        let of_words = decision.args().iter().filter_map(|arg| match arg {
            Arg::Word(word) => wording.rule_of_word(*word),
            _ => None,
        });
        let of_move = wording.rule_of_move(decision.action).filter(|&rule| wording.is_special(rule));
        for rule in of_words.chain(of_move) {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    rules
}
