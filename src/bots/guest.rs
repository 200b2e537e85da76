//! Somebody's own program in a seat. It is sent a line of JSON at each of its decisions, and answers with a line.

use super::spec::BotSpec;
use display::words::Wording;
use display::words::transcript::sentence;
use game::{Fault, Game, GameResult, Position, State, ThingView, View, Viewer};
use model::source::printable;
use model::{Decision, Event, Happening, Player, Seat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// The most characters of a wrong answer that a message quotes.
const LONGEST_QUOTE: usize = 60;

/// A bot, or a program's command. A command is only ever text here: nothing but a [`Launcher`] starts it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Entrant {
    Bot(BotSpec),
    Program(String),
}

/// Starts programs. Only the command line has one.
pub trait Launcher: Sync {
    fn launch(&self, command: &str) -> Result<Box<dyn GuestChannel>, String>;
}

/// A running program. Dropping it ends the program.
pub trait GuestChannel {
    /// Sends a line, and waits for one. The error says what the program did instead: `gave no answer in 10 s`.
    fn ask(&mut self, line: String, time_left: Option<Duration>) -> Result<String, String>;

    fn tell(&mut self, line: String);
}

pub struct Guest {
    channel: Box<dyn GuestChannel>,
    seat: Seat,
    /// What the seat has seen happen since it was last sent a line.
    events: Vec<Value>,
}

/// What a program makes of a decision.
pub enum GuestReply {
    Decided(Decision),
    /// With what it did wrong.
    Forfeited(String),
}

impl Guest {
    pub fn new(channel: Box<dyn GuestChannel>, seat: Seat) -> Self {
        Self { channel, seat, events: Vec::new() }
    }

    /// Notes what the seat may know of one step of the plain program.
    pub fn witness(&mut self, plain: &Game, after: &State, events: &[Event]) {
        for mut event in plain.visible_events(after, events, Viewer::Seat(self.seat)) {
            let mut entry = json!({});
            if let Happening::Decided { by, decision, at_once } = &mut event.what {
                // That a decision was the only choice can give a secret away.
                *at_once = false;
                let by = by.map_or("chance", |player| &plain.info().players[player.index()]);
                entry = json!({ "by": by, "move": plain.decision_text(decision) });
            }
            let text = match &event.what {
                Happening::Said(saying) => Some(Wording::new(plain).saying(saying)),
                _ => sentence(plain, &event),
            };
            if let Some(text) = text {
                entry["text"] = text.into();
            }
            self.events.extend(Some(entry).filter(|entry| *entry != json!({})));
        }
    }

    pub fn choose(&mut self, game: &Game, state: &State, time_left: Option<Duration>) -> Result<GuestReply, Fault> {
        let legal = game.legal(state)?;
        let texts: Vec<_> = legal.iter().map(|decision| game.decision_text(decision)).collect();
        let mut message = self.message(game, state);
        message["legal"] = texts.clone().into();
        Ok(match self.channel.ask(message.to_string(), time_left) {
            Err(lapse) => GuestReply::Forfeited(lapse),
            Ok(answer) => match texts.iter().position(|text| text == answer.trim_start_matches('\u{feff}').trim()) {
                Some(place) => GuestReply::Decided(legal[place]),
                None => {
                    let quote: String = answer.trim().chars().take(LONGEST_QUOTE).collect();
                    let (quote, example) = (printable(&quote), texts.first().map_or("", String::as_str));
                    GuestReply::Forfeited(format!("answered `{quote}`, and not a legal decision such as `{example}`"))
                }
            },
        })
    }

    /// There is no result in a game that is unfinished.
    pub fn dismiss(mut self, game: &Game, state: &State, result: Option<&GameResult>) {
        let mut message = self.message(game, state);
        let name = |player: &Player| game.info().players[player.index()].as_str();
        let winners: Vec<_> = result.iter().flat_map(|result| &result.winners).map(name).collect();
        let nobody = result.map(|result| if result.is_draw { "draw" } else { "nobody" });
        message["result"] = winners.first().copied().or(nobody).into();
        message["winners"] = winners.into();
        let payoffs = result.map(|result| game.info().players.iter().zip(&result.payoffs).collect::<BTreeMap<_, _>>());
        message["payoffs"] = json!(payoffs);
        self.channel.tell(message.to_string());
    }

    fn message(&mut self, game: &Game, state: &State) -> Value {
        let view = game.view(state, Viewer::Seat(self.seat));
        let player = &game.info().players[view.seats[self.seat.index()].index()];
        let (position, events) = (as_position(game, state, &view), std::mem::take(&mut self.events));
        let closed: BTreeMap<_, _> = view.closed_stores.iter().cloned().collect();
        let fog: Vec<_> = view.unseen.iter().map(|cell| &game.info().cells[cell.index()].name).collect();
        json!({ "seat": player, "view": position, "closed": closed, "fog": fog, "events": events })
    }
}

/// It is made from the view alone, but for the result, which everybody knows. A hidden kind is `?`.
fn as_position(game: &Game, state: &State, view: &View) -> Position {
    let (info, result) = (game.info(), game.position(state).result);
    let turn = info.players.get(view.turn.index()).filter(|_| result.is_none()).cloned();
    let mut position = Position { turn, result, ..Position::default() };
    for piece in &view.pieces {
        let kind = piece.kind.map_or("?", |kind| &info.words[kind.index()]);
        let mut words = vec![info.players[piece.owner.index()].as_str(), kind];
        words.extend(piece.tags.iter().map(|tag| info.words[tag.index()].as_str()));
        position.pieces.insert(info.cells[piece.cell.index()].name.clone(), words.join(" "));
    }
    for (store, tokens) in &view.stores {
        for (token, count) in tokens {
            position.stores.entry(store.clone()).or_default().insert(info.words[token.index()].clone(), *count);
        }
    }
    for pile in view.piles.iter().filter(|pile| pile.is_ordered && !pile.things.is_empty()) {
        let text = |thing: &ThingView| {
            thing.word.map_or("?", |word| info.word(word)).to_owned()
                + if thing.is_face_down { " face down" } else { "" }
        };
        position.state.piles.insert(pile.name.clone(), pile.things.iter().map(text).collect());
    }
    for mark in &view.marks {
        let owner = mark.owner.map_or(String::new(), |owner| format!("{}.", info.players[owner.index()]));
        let cells = position.state.marks.entry(owner + &info.words[mark.mark.index()]).or_default();
        cells.insert(info.cells[mark.cell.index()].name.clone(), mark.count);
    }
    for (name, text) in &view.variables {
        position.state.vars.insert(name.clone(), serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()));
    }
    position
}

impl Entrant {
    /// Whether no seed fixes its play.
    pub fn is_unrepeatable(&self) -> bool {
        !matches!(self, Self::Bot(spec) if !spec.is_timed())
    }
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim_start().split_once(':').filter(|(family, _)| family.eq_ignore_ascii_case("run")) {
            Some((_, command)) if command.trim().is_empty() => Err("`run:` needs a command, as in run:./my-bot".into()),
            Some((_, command)) => Ok(Self::Program(command.trim().into())),
            None => text.parse().map(Self::Bot),
        }
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bot(spec) => spec.fmt(out),
            Self::Program(command) => write!(out, "run:{command}"),
        }
    }
}

impl TryFrom<String> for Entrant {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Entrant> for String {
    fn from(entrant: Entrant) -> String {
        entrant.to_string()
    }
}
