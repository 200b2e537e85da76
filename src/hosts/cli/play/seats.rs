//! The people and bots at the table, and their clocks.

use crate::hosts::cli::Failure;
use crate::hosts::cli::programs::Programs;
use bots::guest::{Entrant, Guest, GuestReply, Launcher};
use bots::{Bot, BotSpec, Limits, Observations};
use game::Fault;
use game::record::{Clocks, Match, Seating};
use model::{Decision, Random, Seat};
use std::str::FromStr;
use std::time::Duration;

const NO_BOTS_FROM_A_POSITION: &str = "in a game with secrets, bots cannot start from a position";

/// What a save calls a seat that a program had. It never holds the command.
const PROGRAM: &str = "program";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SeatHolder {
    Human,
    Bot(BotSpec),
    Program(String),
}

impl FromStr for SeatHolder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().eq_ignore_ascii_case("human") {
            true => Ok(Self::Human),
            false => match text.parse().map_err(|problem| format!("{problem}; a person is `human`"))? {
                Entrant::Bot(spec) => Ok(Self::Bot(spec)),
                Entrant::Program(command) => Ok(Self::Program(command)),
            },
        }
    }
}

impl SeatHolder {
    fn from_save(name: &str) -> Result<Self, String> {
        match name.parse() {
            parsed if name != PROGRAM && !matches!(parsed, Ok(Self::Program(_))) => parsed,
            _ => Err("a program played in this game, and a save never starts one; say who plays with --players".into()),
        }
    }
}

pub struct Seats {
    sitters: Vec<SeatHolder>,
    /// Each seat's bot, once it has been asked to play.
    bots: Vec<Option<SeatedBot>>,
    /// Each seat's program, with how many of the match's moments it has been told of.
    guests: Vec<Option<(Guest, usize)>>,
    pub clocks: Option<Clocks>,
}

/// A bot with its seat's log, which grows with the match.
struct SeatedBot {
    bot: Bot,
    log: Observations,
    moments_seen: usize,
}

impl Seats {
    /// What the command line says goes before what a save says.
    pub fn new(played: &Match, given: &[SeatHolder], saved: Seating, programs: Programs) -> Result<Self, Failure> {
        let players = &played.game().info().players;
        let bars_bots = played.start().is_some() && played.game().info().has_secrets;
        let sitters: Vec<SeatHolder> = if !given.is_empty() {
            given.to_vec()
        } else if !saved.players.is_empty() {
            saved
                .players
                .iter()
                .map(|name| SeatHolder::from_save(name))
                .collect::<Result<_, _>>()
                .map_err(Failure::Input)?
        } else if bars_bots {
            vec![SeatHolder::Human; players.len()]
        } else {
            (0..players.len())
                .map(|seat| if seat == 0 { SeatHolder::Human } else { SeatHolder::Bot(BotSpec::MEDIUM) })
                .collect()
        };
        if sitters.len() != players.len() {
            let (given, seats) = (sitters.len(), players.join(", "));
            return Err(Failure::usage(format!("--players names {given}, and needs one for each of {seats}")));
        }
        if bars_bots && sitters.iter().any(|sitter| *sitter != SeatHolder::Human) {
            return Err(Failure::usage(NO_BOTS_FROM_A_POSITION));
        }
        let clocks = Clocks::new(played, saved.clocks);
        let launch = |(sitter, seat): (&SeatHolder, u16)| match sitter {
            SeatHolder::Program(command) => Ok(Some((Guest::new(programs.launch(command)?, Seat(seat)), 0))),
            _ => Ok(None),
        };
        let guests = sitters.iter().zip(0..).map(launch).collect::<Result<_, _>>().map_err(Failure::Input)?;
        Ok(Self { bots: sitters.iter().map(|_| None).collect(), guests, sitters, clocks })
    }

    pub fn people(&self) -> impl Iterator<Item = Seat> {
        (0..self.sitters.len() as u16).map(Seat).filter(|&seat| self.is_person(seat))
    }

    pub fn is_person(&self, seat: Seat) -> bool {
        self.sitters[seat.index()] == SeatHolder::Human
    }

    pub fn seating(&self) -> Seating {
        let name = |sitter: &SeatHolder| match sitter {
            SeatHolder::Human => "human".to_owned(),
            SeatHolder::Bot(spec) => spec.to_string(),
            SeatHolder::Program(_) => PROGRAM.to_owned(),
        };
        let clocks = self.clocks.as_ref().map_or(Vec::new(), |clocks| clocks.left().to_vec());
        Seating { players: self.sitters.iter().map(name).collect(), clocks }
    }

    /// The reply of the bot or the program in a seat.
    pub fn ask(&mut self, played: &Match, seat: Seat) -> Result<GuestReply, Fault> {
        let Some((guest, moments_seen)) = &mut self.guests[seat.index()] else {
            return self.choose(played, seat).map(GuestReply::Decided);
        };
        bring_up_to_date(guest, moments_seen, played);
        guest.choose(played.game(), &played.now().state, self.clocks.as_ref().map(|clocks| clocks.left()[seat.index()]))
    }

    /// Tells the programs the result, and ends them.
    pub fn dismiss(&mut self, played: &Match) {
        for (mut guest, mut moments_seen) in self.guests.iter_mut().filter_map(Option::take) {
            bring_up_to_date(&mut guest, &mut moments_seen, played);
            guest.dismiss(played.game(), &played.now().state, played.result().as_ref());
        }
    }

    /// A bot's decision or, for a person's seat, a bot's advice.
    pub fn choose(&mut self, played: &Match, seat: Seat) -> Result<Decision, Fault> {
        let spec = if let SeatHolder::Bot(spec) = self.sitters[seat.index()] { spec } else { BotSpec::MEDIUM };
        // Chance uses the streams from 0 up.
        let seed = Random::stream(played.seed(), u64::MAX - u64::from(seat.0)).next_seed();
        let (game, clock) = (played.game(), self.clocks.as_ref().map(|clocks| clocks.left()[seat.index()]));
        let new = || SeatedBot { bot: Bot::new(game, spec, seed), log: Observations::empty(seat), moments_seen: 0 };
        let SeatedBot { bot, log, moments_seen } = self.bots[seat.index()].get_or_insert_with(new);
        if let Some(position) = played.start().filter(|_| *moments_seen == 0) {
            *log = log.clone().starting_from(game, position)?;
        }
        for moment in &played.moments()[*moments_seen..] {
            match moment.decision {
                _ if game.info().has_secrets => {
                    log.witness(played.plain(), &moment.plain_state, &played.all_events_at(*moments_seen))?
                }
                Some(decision) => log.note(decision),
                None => {}
            }
            *moments_seen += 1;
        }
        bot.choose_on(&crate::hosts::system::System, log, &Limits { clock, ..Limits::default() })
    }

    /// After the history or the rules have changed, bots start afresh, and programs are told it all again.
    pub fn forget(&mut self) {
        self.bots.fill_with(|| None);
        self.guests.iter_mut().flatten().for_each(|(_, moments_seen)| *moments_seen = 0);
    }

    pub fn forget_seat(&mut self, seat: Seat) {
        self.bots[seat.index()] = None;
    }

    /// Takes time off a seat's clock, and says whether any is left.
    pub fn spend(&mut self, seat: Seat, time: Duration) -> bool {
        self.clocks.as_mut().is_none_or(|clocks| {
            clocks.spend(seat, time);
            !clocks.left()[seat.index()].is_zero()
        })
    }

    pub fn raise_flags(&mut self, played: &Match) {
        self.clocks.iter_mut().for_each(|clocks| clocks.raise_flags(played));
    }

    /// As in `9:58`.
    pub fn time_left(&self, seat: Seat) -> Option<String> {
        let seconds = self.clocks.as_ref()?.left()[seat.index()].as_millis().div_ceil(1000);
        Some(format!("{}:{:02}", seconds / 60, seconds % 60))
    }
}

fn bring_up_to_date(guest: &mut Guest, moments_seen: &mut usize, played: &Match) {
    for (number, moment) in played.moments().iter().enumerate().skip(*moments_seen) {
        guest.witness(played.plain(), &moment.plain_state, &played.all_events_at(number));
    }
    *moments_seen = played.moments().len();
}

pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
    let text = text.to_lowercase().replace(' ', "");
    let numbers = text.split(|letter| !is_digit(letter)).filter(|number| !number.is_empty());
    let mut units = text.split(is_digit).filter(|unit| !unit.is_empty());
    let part = |number: &str| {
        let unit = match units.next()? {
            "ms" => 0.001,
            "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        Some(number.parse::<f64>().ok()? * unit)
    };
    let seconds: Option<f64> = numbers.map(part).sum();
    let seconds = seconds.filter(|seconds| text.starts_with(is_digit) && (0.001..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a time with its unit, as in 10m, 90s or 1h30m")
}
