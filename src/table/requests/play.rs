//! The requests that the holder of a seat may make.

use super::gallery::rulebook_forms;
use super::json::EmptyRequest;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::lobby::Visitor;
use crate::state::{ProposalKind, Table};
use authoring::explain;
use display::words::{self, Advice, PlayersRulebook};
use game::Viewer;
use game::record::notation::{Misread, Typed, Typist, short_forms};
use game::record::{Ending, pgn};
use model::{Decision, Seat};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WhyRequest {
    cells: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProposeRequest {
    /// With none, the proposal that stands is turned down.
    what: Option<ProposalKind>,
    /// The id of the proposal that this answers. If that no longer stands, nothing is done.
    answers: Option<u64>,
}

pub fn decide(visitor: &Visitor, request: DecideRequest) -> Reply<Value> {
    let (mut table, key) = (visitor.table(), &visitor.key);
    table.prompt_for(key)?;
    let before = table.game_version;
    if !(before..=table.version).contains(&request.version) {
        return Err(Denial::conflict("The game has moved on. Look again."));
    }
    let played = play_all(&mut table, key, &request);
    if table.game_version == before {
        return played.and(Err(Denial::input("That names no move.")));
    }
    let settled = played.and_then(|()| table.settle_afterthought(key, request.afterthought));
    table.note_move_by(key);
    settled.map(|()| json!({}))
}

fn play_all(table: &mut Table, key: &Key, request: &DecideRequest) -> Reply<()> {
    for text in &request.decisions {
        let seat = table.prompt_for(key)?.seat;
        let legal = table.played.legal().map_err(|fault| table.refuse(fault))?;
        let decision = legal.iter().find(|decision| table.played.game().decision_text(decision) == *text);
        let decision = *decision.ok_or_else(|| Denial::input(reason_against(table, seat, text)))?;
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
            Err(misread) => return Err(Denial::input(explained(table, seat, misread))),
        }
    }
    Ok(())
}

/// Why some clicked cells make no legal move.
pub fn why(visitor: &Visitor, WhyRequest { cells }: WhyRequest) -> Reply<Value> {
    let table = visitor.table();
    let seat = table.prompt_for(&visitor.key)?.seat;
    Ok(json!({ "text": reason_against(&table, seat, &cells.join("-")) }))
}

fn reason_against(table: &Table, seat: Seat, line: &str) -> String {
    let typed = Typed::parse(table.played.game().info(), line);
    explained(table, seat, typed.map_or_else(|misread| misread, |rest| Misread::Illegal { after: Vec::new(), rest }))
}

fn explained(table: &Table, seat: Seat, misread: Misread) -> String {
    let refused = match misread {
        Misread::Fault(fault) => Err(fault),
        _ => explain::why_not(&table.played, &misread, Viewer::Seat(seat)),
    };
    refused.map_or_else(|fault| table.refuse(fault).message, |refused| refused.to_string())
}

pub fn hint(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    let _job = visitor.lobby.long_job()?;
    let (question, sequel, played, seat) = {
        let table = visitor.table();
        let seat = table.prompt_for(&visitor.key)?.seat;
        (table.question_for_hint(seat), table.question_for_hint(seat).after(Decision::STOP), table.played.clone(), seat)
    };
    let (game, platform) = (played.game(), &*visitor.lobby.platform);
    let refuse = |fault| visitor.table().refuse(fault);
    let decision = question.answer(platform).decision.map_err(refuse)?;
    let Advice { decision: pointed_at, text } =
        words::advice(&played, decision, |_| sequel.answer(platform).decision).map_err(refuse)?;
    Ok(json!({
        "decision": game.decision_text(&decision),
        "text": short_forms(game, &played.view(Viewer::Seat(seat)), &[decision]).concat(),
        "advice": text,
        "cells": pointed_at.cells().map(|cell| &game.info().cells[cell.index()].name).collect::<Vec<_>>(),
    }))
}

pub fn propose(visitor: &Visitor, ProposeRequest { what, answers }: ProposeRequest) -> Reply<Value> {
    let mut table = visitor.table();
    let standing = table.proposal.as_ref().filter(|proposal| what.is_none_or(|kind| kind == proposal.kind));
    if answers.is_some() && answers != standing.map(|proposal| proposal.id) {
        return Err(Denial::conflict("That offer no longer stands."));
    }
    match what {
        Some(kind) => table.propose(&visitor.key, kind, visitor.lobby.new_seed()?)?,
        None => table.turn_down(&visitor.key)?,
    }
    Ok(json!({}))
}

/// Of several seats at one screen, the one that is to decide resigns.
pub fn resign(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    let mut table = visitor.table();
    let deciding = table.prompt_for(&visitor.key).ok().map(|prompt| prompt.seat);
    let seat = deciding.or(table.seats_of(&visitor.key).into_iter().find(|&seat| !table.played.is_out(seat)));
    table.end(Ending::Resigned(seat.ok_or_else(|| Denial::forbidden("You have no seat to resign."))?));
    Ok(json!({}))
}

pub fn rulebook(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    let table = visitor.table();
    let viewer = if let [only] = table.seats_of(&visitor.key)[..] { Viewer::Seat(only) } else { Viewer::Onlooker };
    Ok(rulebook_forms(&PlayersRulebook::at_table(&table.played, viewer)))
}

/// The game as PGN, PDN or the like.
pub fn record(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    let (played, players) = {
        let table = visitor.table();
        if !table.is_open_to(&visitor.key) {
            return Err(Denial::forbidden(
                "The record holds every secret, so it can be had only once the game is over.",
            ));
        }
        (table.played.clone(), table.seating().players)
    };
    let info = played.game().info();
    let text = pgn::write(&played, &players, None).map_err(|fault| Denial::fault(played.game(), fault))?;
    let extension = if info.notation.is_standard && info.notation.unlettered.is_none() { "pdn" } else { "pgn" };
    Ok(json!({ "name": format!("{}.{extension}", info.name), "text": text }))
}

pub fn save(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    let table = visitor.table();
    if !table.is_open_to(&visitor.key) {
        return Err(Denial::forbidden("A save holds every secret, so this game can be saved only once it is over."));
    }
    let (played, seating) = (&table.played, table.seating());
    // The table's own seed would foretell every draw still to come.
    let text = if played.is_decided() {
        played.save_text(&seating)
    } else {
        played.clone().with_seed(visitor.lobby.platform.random()?).save_text(&seating)
    };
    Ok(json!({ "name": format!("{}.save", played.game().info().name), "text": text }))
}
