//! Who sits at the table, and what each player has.

use super::signs::ShownEmblem;
use crate::key::Key;
use crate::state::{Occupant, Table};
use display::facts;
use display::picture::{self, Legend};
use display::words::{Captured, Wording};
use game::{Status, View};
use model::Seat;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownSide {
    player: ShownEmblem,
    occupant: String,
    /// A guest's key, which only the host is sent.
    invitation: Option<Key>,
    /// Whether its link has ever been opened.
    has_joined: bool,
    /// Whether this screen may have a bot stand in for its person.
    can_seat_bot: bool,
    /// Whether a bot stands in, and this screen may give the seat back.
    can_seat_person: bool,
    is_deciding: bool,
    is_out: bool,
    team_mates: Vec<String>,
    /// As in `+2`, once the game is over, if the rules pay more than a win.
    payoff: Option<String>,
    score: Vec<f64>,
    captured: Vec<ShownCapture>,
    clock_ms: Option<u128>,
    increment_ms: u128,
    is_clock_running: bool,
    #[serde(flatten)]
    holdings: Holdings,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownCapture {
    name: String,
    /// `None` where the kind was not seen.
    picture: Option<String>,
    count: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Holdings {
    stores: Vec<ShownStore>,
    variables: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownStore {
    name: String,
    tokens: Vec<(ShownEmblem, u64)>,
    /// How much it holds that cannot be seen.
    unseen: u64,
}

pub fn describe(table: &Table, key: &Key, legend: &Legend, view: &View, captured: &[Captured]) -> Vec<ShownSide> {
    let wording = Wording::new(table.played.game());
    let capture = |pieces: &Captured| ShownCapture {
        name: pieces.kind.map_or("piece".to_owned(), |kind| wording.word(kind)),
        picture: pieces.kind.map(|kind| picture::piece_svg(wording.info, pieces.owner, kind)),
        count: pieces.count,
    };
    let side = |(index, occupant): (usize, &Occupant)| {
        let (seat, player) = (Seat(index as u16), view.seats[index]);
        let has_joined = occupant.key().is_none_or(|key| table.has_joined(key));
        let is_host = *key == table.host;
        let is_guests = occupant.key().is_some_and(|holder| holder != key);
        let can_seat_bot = is_host && is_guests;
        let can_seat_person = occupant.absent().is_some_and(|person| is_host || person == key);
        let (occupant, invitation) = match occupant {
            Occupant::Bot(spec) => (format!("bot, {spec}"), None),
            Occupant::StandIn { bot, person } => {
                (format!("bot, {bot}, standing in"), (is_host && person != key).then(|| person.clone()))
            }
            Occupant::Person(holder) if holder == key => ("you".to_owned(), None),
            Occupant::Person(holder) if *holder == table.host => ("host".to_owned(), None),
            Occupant::Person(holder) => ("guest".to_owned(), is_host.then(|| holder.clone())),
        };
        ShownSide {
            player: legend.player(player).into(),
            occupant,
            invitation,
            has_joined,
            can_seat_bot,
            can_seat_person,
            is_deciding: matches!(view.status, Status::Decide(prompt) if prompt.seat == seat) && !table.is_over(),
            is_out: view.eliminated.contains(&player),
            team_mates: (wording.info.side_of(player).players.iter())
                .filter(|&&mate| mate != player)
                .map(|&mate| wording.player(mate))
                .collect(),
            payoff: facts::payoffs(wording.info, view).get(player.index()).cloned(),
            score: view.exact_score(player),
            captured: captured.iter().filter(|pieces| pieces.by == player).map(capture).collect(),
            clock_ms: table.time_left(seat).map(|left| left.as_millis()),
            increment_ms: table.played.time_control.map_or(0, |control| control.increment.as_millis()),
            is_clock_running: table.flag_falls().is_some()
                && table.played.prompt().is_some_and(|prompt| prompt.seat == seat),
            holdings: Holdings::of(&wording, legend, view, Some(&wording.info.players[player.index()])),
        }
    };
    table.seats.iter().enumerate().map(side).collect()
}

impl Holdings {
    /// A player's stores and variables, or with no player those of the table.
    pub fn of(wording: &Wording, legend: &Legend, view: &View, player: Option<&str>) -> Self {
        let own = |name: &str| match name.split_once('.') {
            Some((owner, name)) => (Some(owner) == player).then(|| wording.name(name)),
            None => player.is_none().then(|| wording.name(name)),
        };
        // Pieces in hand have their owner's colour.
        let owner = player
            .and_then(|name| wording.info.player_named(name))
            .map(|owner| ShownEmblem::from(legend.player(owner)));
        let token_emblem = |token| match owner.as_ref().filter(|_| legend.is_kind(token)) {
            Some(owner) => {
                ShownEmblem { color: owner.color.clone(), ink: owner.ink.clone(), ..legend.badge(token).into() }
            }
            None => legend.badge(token).into(),
        };
        let pictured = picture::table_piles(wording.info, view);
        let is_plain = |name: &str| pictured.iter().all(|pile| pile.store != name);
        let closed = view.closed_stores.iter().filter(|(name, _)| is_plain(name));
        let closed =
            closed.filter_map(|(name, size)| Some(ShownStore { name: own(name)?, tokens: Vec::new(), unseen: *size }));
        let stores = view.stores.iter().filter(|(name, _)| is_plain(name)).filter_map(|(name, tokens)| {
            let held =
                tokens.iter().filter(|&&(_, count)| count > 0).map(|&(token, count)| (token_emblem(token), count));
            Some(ShownStore { name: own(name)?, tokens: held.collect(), unseen: 0 })
        });
        // The page knows the values that have nothing to report.
        let text = |value: &String| {
            if value != "true" && facts::has_news(value) { wording.value(value) } else { value.clone() }
        };
        let boxes = || wording.info.equipment.sheets.iter().flat_map(|sheet| &sheet.boxes);
        let is_on_a_sheet = |name: &str| boxes().any(|own| Some(own.as_str()) == name.rsplit('.').next());
        let variables = view
            .variables
            .iter()
            .filter(|(name, _)| !is_on_a_sheet(name))
            .filter_map(|(name, value)| Some((own(name)?, text(value))));
        Self { stores: stores.chain(closed).collect(), variables: variables.collect() }
    }
}
