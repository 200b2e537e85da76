//! The requests that the holder of a seat may make.

use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::lobby::Visitor;
use crate::scene::{self, Named};
use crate::state::{ProposalKind, Table};
use authoring::explain;
use display::words::{self, Advice, Wording};
use game::Viewer;
use game::record::Ending;
use game::record::notation::{Misread, TypedLine, Typist, short_forms};
use model::{Decision, Seat};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct DecideRequest {
    /// The version of the table that the move answers.
    version: u64,
    /// Exact texts.
    #[serde(default)]
    decisions: Vec<String>,
    /// A line as the terminal takes it.
    typed: Option<String>,
    /// Whether to make the afterthought that may follow.
    #[serde(default)]
    afterthought: bool,
    /// When to leave the last step of a turn of several unplayed, for the person to confirm. With none, never.
    confirm: Option<Confirming>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
enum Confirming {
    /// Where chance speaks next, after which there is no undo.
    BeforeChance,
    Always,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Decided {
    /// Whether nothing was played, so that it can be confirmed.
    is_held: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct TakeBackRequest {
    /// The version of the table that was on the screen.
    version: u64,
    /// The thing to put back, of several that have been picked. With none, it is the last step.
    pick: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct WhyRequest {
    cells: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct ProposeRequest {
    /// With none, the proposal that stands is turned down.
    what: Option<ProposalKind>,
    /// The id of the proposal that this answers. If that no longer stands, nothing is done.
    answers: Option<u64>,
    /// The version of the table that was on the screen. If another game has begun since, nothing is done.
    version: Option<u64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct ResignRequest {
    /// With none, of several seats at one screen it is the one that is to decide.
    seat: Option<u16>,
    /// The version of the table that was on the screen. If another game has begun since, nothing is done.
    version: Option<u64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct StandInRequest {
    seat: u16,
    /// With none, the seat goes back to its person.
    bot: Option<String>,
    /// The version of the table that was on the screen. If another game has begun since, nothing is done.
    version: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reason {
    text: String,
    /// The rule that refuses it.
    rule: Option<Named>,
    /// Its file and line, which only the host is told.
    place: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    /// Its exact text.
    decision: String,
    /// Its short form.
    text: String,
    advice: String,
    cells: Vec<String>,
}

pub fn decide(visitor: &Visitor, request: DecideRequest) -> Reply<Decided> {
    let (mut table, key) = (visitor.table(), &visitor.key);
    table.prompt_for(key)?;
    let before = table.game_version;
    table.check_same_position(request.version)?;
    if let Some(when) = request.confirm.filter(|_| request.typed.is_none())
        && let Some(ahead) = scene::unconfirmed(&table.played, &request.decisions)
        && (when == Confirming::Always || ahead.awaits_chance)
        && table.played.could_try(&ahead.decisions)
    {
        table.held = request.decisions;
        return Ok(Decided { is_held: true });
    }
    let played = play_all(&mut table, key, &request);
    if table.game_version == before {
        return played.and(Err(Denial::input("That names no move.")));
    }
    let settled = played.and_then(|()| table.settle_afterthought(key, request.afterthought));
    table.note_move_by(key, before);
    settled.map(|()| Decided { is_held: false })
}

pub fn take_back(visitor: &Visitor, TakeBackRequest { version, pick }: TakeBackRequest) -> Reply<Empty> {
    let mut table = visitor.table();
    table.prompt_for(&visitor.key)?;
    table.check_same_position(version)?;
    table.take_back_step(pick.as_deref()).map(|()| Empty {})
}

fn play_all(table: &mut Table, key: &Key, request: &DecideRequest) -> Reply<()> {
    for text in &request.decisions {
        let seat = table.prompt_for(key)?.seat;
        let legal = table.played.legal().map_err(|fault| table.refuse(fault))?;
        let decision = legal.iter().find(|decision| table.played.game().decision_text(decision) == *text);
        let decision = *decision.ok_or_else(|| Denial::input(reason_against(table, seat, text).text))?;
        table.play(&decision)?;
    }
    request.typed.iter().try_for_each(|line| play_typed(table, key, line, request.afterthought))
}

fn play_typed(table: &mut Table, key: &Key, line: &str, wants_afterthought: bool) -> Reply<()> {
    let seat = table.prompt_for(key)?.seat;
    let mut typist = Typist::default();
    typist.enter(&table.played, line).map_err(Denial::input)?;
    while table.prompt_for(key).is_ok_and(|prompt| !(prompt.is_afterthought && wants_afterthought)) {
        match typist.next(&table.played) {
            Ok(Some(decision)) => table.play(&decision)?,
            Ok(None) => break,
            Err(misread) => return Err(Denial::input(explained(table, seat, misread).text)),
        }
    }
    Ok(())
}

/// Why some clicked cells make no legal move.
pub fn why(visitor: &Visitor, WhyRequest { cells }: WhyRequest) -> Reply<Reason> {
    let table = visitor.table();
    let seat = table.prompt_for(&visitor.key)?.seat;
    let reason = reason_against(&table, seat, &cells.join("-"));
    Ok(Reason { place: reason.place.filter(|_| visitor.key == table.host), ..reason })
}

fn reason_against(table: &Table, seat: Seat, line: &str) -> Reason {
    let typed = TypedLine::parse(table.played.game().info(), line);
    explained(table, seat, typed.map_or_else(|misread| misread, |rest| Misread::Illegal { after: Vec::new(), rest }))
}

fn explained(table: &Table, seat: Seat, misread: Misread) -> Reason {
    let refused = match misread {
        Misread::Fault(fault) => Err(fault),
        _ => explain::why_not(&table.played, &misread, Viewer::Seat(seat)),
    };
    let wording = Wording::new(table.played.game());
    match refused {
        Ok(refused) => {
            let rule = refused.clause.and_then(|clause| wording.rule_of(clause));
            Reason {
                text: refused.at_the_table(),
                rule: rule.map(|it| scene::named_rule(&wording, it)),
                place: refused.place,
            }
        }
        Err(fault) => Reason { text: table.refuse(fault).message, rule: None, place: None },
    }
}

pub fn hint(visitor: &Visitor, _: Empty) -> Reply<Hint> {
    let _job = visitor.lobby.long_job()?;
    let (task, sequel, played, seat) = {
        let table = visitor.table();
        let seat = table.prompt_for(&visitor.key)?.seat;
        (table.task_for_hint(seat), table.task_for_hint(seat).after(Decision::STOP), table.played.clone(), seat)
    };
    let (game, platform) = (played.game(), &*visitor.lobby.platform);
    let refuse = |fault| visitor.table().refuse(fault);
    let decision = task.think(platform).decision.map_err(refuse)?;
    let Advice { decision: pointed_at, text } =
        words::advice(&played, decision, |_| sequel.think(platform).decision).map_err(refuse)?;
    Ok(Hint {
        decision: game.decision_text(&decision),
        text: short_forms(game, &played.view(Viewer::Seat(seat)), &[decision]).concat(),
        advice: text,
        cells: pointed_at.cells().map(|cell| game.info().cells[cell.index()].name.clone()).collect(),
    })
}

pub fn propose(visitor: &Visitor, ProposeRequest { what, answers, version }: ProposeRequest) -> Reply<Empty> {
    let mut table = visitor.table();
    table.check_same_game(version)?;
    let standing = table.proposal.as_ref().filter(|proposal| what.is_none_or(|kind| kind == proposal.kind));
    if answers.is_some() && answers != standing.map(|proposal| proposal.id) {
        return Err(Denial::conflict("That offer no longer stands."));
    }
    match what {
        Some(kind) => table.propose(&visitor.key, kind, visitor.lobby.new_seed()?)?,
        None => table.turn_down(&visitor.key)?,
    }
    Ok(Empty {})
}

pub fn resign(visitor: &Visitor, ResignRequest { version, seat }: ResignRequest) -> Reply<Empty> {
    let (mut table, key) = (visitor.table(), &visitor.key);
    table.check_same_game(version)?;
    let seat = seat.map(Seat).or(table.seat_to_resign(key));
    let seat = seat.filter(|&seat| table.holds(key, seat) && !table.played.is_out(seat));
    table.end(Ending::Resigned(seat.ok_or_else(|| Denial::forbidden("You have no seat to resign."))?));
    Ok(Empty {})
}

pub fn stand_in(visitor: &Visitor, StandInRequest { seat, bot, version }: StandInRequest) -> Reply<Empty> {
    let bot = bot.map(|bot| bot.parse()).transpose().map_err(Denial::input)?;
    let mut table = visitor.table();
    table.check_same_game(version)?;
    table.stand_in(&visitor.key, Seat(seat), bot).map(|()| Empty {})
}
