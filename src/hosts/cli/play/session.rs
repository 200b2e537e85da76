//! The loop that asks people and bots for their decisions.

use super::commands::{self, PlayCommand};
use super::keyboard::Keyboard;
use super::refusals::Refusals;
use super::screen::Screen;
use super::seats::Seats;
use crate::hosts::cli::save_file::SaveFile;
use crate::hosts::cli::{Failure, GameArgs, output, story};
use authoring::explain;
use bots::guest::GuestReply;
use display::words::{self, Wording};
use game::record::notation::{Misread, Typist, spaced, standard_forms};
use game::record::{Ending, Match};
use game::{Fault, Prompt, Viewer};
use model::source::{Diagnostic, Diagnostics, printable};
use model::{ClauseId, Decision, Seat};
use std::fmt::Display;
use std::time::Instant;

/// A rule that lets a bot go on for ever within one turn is stopped here.
const MOST_DECISIONS_IN_A_TURN: usize = 10_000;
/// A game of up to this many decisions is saved after each, however fast they come.
const SHORT_GAME: usize = 500;

pub struct PlaySession {
    pub played: Match,
    pub seats: Seats,
    /// The game as the command line named it; `None` if it came from a save.
    pub rules: Option<GameArgs>,
    pub save_file: Option<SaveFile>,
    pub screen: Screen,
    pub keyboard: Keyboard,
    pub typist: Typist,
    pub has_quit: bool,
    pub refusals: Refusals,
    max_turns: Option<u64>,
    has_unsaved_moves: bool,
    /// The clause whose question was last explained, and in which turn.
    explained: Option<(Option<ClauseId>, u64)>,
}

impl PlaySession {
    pub fn new(
        played: Match,
        seats: Seats,
        rules: Option<GameArgs>,
        mut save_file: Option<SaveFile>,
        max_turns: Option<u64>,
        refusals: Refusals,
    ) -> Result<Self, Failure> {
        save_file.iter_mut().try_for_each(|file| file.write(&played.save_text(&seats.seating())))?;
        let screen = Screen::new(&played, seats.people().collect());
        let (keyboard, typist) = (Keyboard::new()?, Typist::default());
        Ok(Self {
            played,
            seats,
            rules,
            save_file,
            screen,
            keyboard,
            typist,
            has_quit: false,
            refusals,
            max_turns,
            has_unsaved_moves: false,
            explained: None,
        })
    }

    pub fn run(mut self) -> Result<(), Failure> {
        let ended = self.greet().and_then(|()| self.screen.tell(&self.played)).and_then(|()| self.play());
        let saved = self.catch_up();
        self.refusals.report();
        saved.and(ended)
    }

    fn play(&mut self) -> Result<(), Failure> {
        while let Some(prompt) = self.played.prompt().filter(|_| !self.has_quit) {
            if self.is_at_the_limit() {
                self.end(Ending::Unfinished)?;
            } else if self.seats.is_person(prompt.seat) {
                self.attend(prompt)?;
            } else {
                let began = Instant::now();
                let reply = self.seats.ask(&self.played, prompt.seat).map_err(|fault| self.failure(None, fault))?;
                match reply {
                    _ if !self.is_in_time(prompt.seat, began)? => {}
                    GuestReply::Decided(decision) => self.make(&decision)?,
                    GuestReply::Forfeited(cause) => {
                        say(format!("{} forfeits: its program {cause}.", self.played.name_of(prompt.seat)))?;
                        self.end(Ending::Resigned(prompt.seat))?;
                    }
                }
            }
        }
        // The clocks have run since the last decision.
        self.keep()?;
        self.seats.dismiss(&self.played);
        self.screen.tell(&self.played)?;
        self.screen.close(&self.played, &mut self.keyboard)?;
        words::verdict(&self.played).into_iter().try_for_each(say)?;
        match &self.save_file {
            Some(SaveFile { path, is_behind: true, .. }) => {
                Err(Failure::input(format!("{} does not hold the last moves", path.display())))
            }
            _ => Ok(()),
        }
    }

    fn greet(&self) -> Result<(), Failure> {
        let seating = self.seats.seating().players;
        let seat = |(seat, name): (usize, &String)| format!("{}: {name}", self.played.name_of(Seat(seat as u16)));
        let seats: Vec<String> = seating.iter().enumerate().map(seat).collect();
        say(format!("{} ({})", story::title(self.played.game()), seats.join(", ")))?;
        let people = self.seats.people().count();
        if people > 1 && self.played.game().info().has_secrets && !self.keyboard.is_interactive() {
            say("The players share this output, so it shows nobody's secrets.")?;
        }
        words::numbering(self.played.game().info()).into_iter().try_for_each(say)?;
        if people > 0 { say("Type a move, `moves` to list them, or `help`.") } else { Ok(()) }
    }

    fn is_at_the_limit(&self) -> bool {
        let (played, turns) = (&self.played, self.played.turns_played());
        let long_ago = played.decisions_made().checked_sub(MOST_DECISIONS_IN_A_TURN);
        self.max_turns.is_some_and(|most| turns >= most)
            || long_ago.is_some_and(|moment| played.game().turns_played(&played.moments()[moment].state) == turns)
    }

    /// Plays what a person has typed already, or asks them for more.
    fn attend(&mut self, prompt: Prompt) -> Result<(), Failure> {
        match self.typist.next(&self.played) {
            Ok(Some(decision)) => return self.make(&decision),
            Ok(None) => {}
            Err(misread) => return self.screen.tell(&self.played).and_then(|()| self.refuse_move(misread, prompt)),
        }
        self.screen.tell(&self.played)?;
        if self.keyboard.may_wait() {
            self.catch_up()?;
        }
        self.has_quit = !self.screen.present(&self.played, prompt.seat, &mut self.keyboard)?;
        if self.has_quit {
            return Ok(());
        }
        self.explain_question(prompt)?;
        let may_name = |_: &String| self.screen.may_name_choices(&self.played, prompt.seat);
        words::picking(&self.played).filter(may_name).into_iter().try_for_each(say)?;
        let (question, began) = (self.question(prompt), Instant::now());
        let completions = || commands::completions(&self.played);
        let line = self.keyboard.read(&question, completions)?;
        let is_in_time = self.is_in_time(prompt.seat, began)?;
        self.has_quit = line.is_none();
        let Some(line) = line.filter(|_| is_in_time) else { return Ok(()) };
        let line = line.split('#').next().unwrap_or_default().trim();
        match PlayCommand::parse(&self.played, line) {
            Some((command, argument)) => self.obey(command, argument, prompt),
            None => self.typist.enter(&self.played, line).or_else(|misread| self.refuse_move(misread, prompt)),
        }
    }

    /// Says once which rule asks for a decision, and why, unless it is an ordinary turn's.
    fn explain_question(&mut self, prompt: Prompt) -> Result<(), Failure> {
        let is_ordinary = prompt.starts_turn && self.played.now().number.round > 1;
        let asked = Some((self.played.asking_clause(), self.played.turns_played()));
        if std::mem::replace(&mut self.explained, asked) == asked {
            return Ok(());
        }
        let Some(question) = words::question(&self.played).filter(|it| !is_ordinary || it.rule.is_some()) else {
            return Ok(());
        };
        let rule = question.rule.map(|rule| Wording::new(self.played.game()).rule_title(rule) + ": ");
        say(rule.unwrap_or_default() + &question.text)
    }

    /// Who is asked, for what, and their time left. Out of the ordinary, it gives an example.
    fn question(&self, prompt: Prompt) -> String {
        let (played, info) = (&self.played, self.played.game().info());
        let legal = played.legal().unwrap_or_default();
        let view = played.view(Viewer::Seat(prompt.seat));
        let may_stop = legal.contains(&Decision::STOP);
        let is_ordinary = view.setup_turn.is_none() && prompt.starts_turn && legal != [Decision::PASS];
        let mut notes: Vec<String> = self.seats.time_left(prompt.seat).into_iter().collect();
        notes.extend(view.setup_turn.as_ref().map(|name| name.replace('_', " ")));
        let is_first = played.moments().iter().all(|moment| moment.prompt.is_none_or(|past| past.seat != prompt.seat));
        if (!is_ordinary || is_first) && self.screen.may_name_choices(played, prompt.seat) {
            let choices = standard_forms(played.game(), &view, &legal).into_iter().filter(|text| text != "stop");
            let choices: Vec<String> = choices.map(|text| spaced(info, &text)).collect();
            notes.push(if choices.len() <= 3 { choices.join(" or ") } else { format!("such as {}", choices[0]) });
            notes.extend(may_stop.then(|| "or stop".to_owned()));
        }
        let name = info.players[prompt.player.index()].replace('_', " ");
        if notes.is_empty() { format!("{name}> ") } else { format!("{name} ({})> ", notes.join(", ")) }
    }

    fn refuse_move(&mut self, misread: Misread, prompt: Prompt) -> Result<(), Failure> {
        self.refuse(misread, prompt)?;
        self.refusals.add(&self.keyboard)
    }

    pub fn refuse(&mut self, misread: Misread, prompt: Prompt) -> Result<(), Failure> {
        match misread {
            Misread::Fault(fault) if fault.span.is_some() => self.survive(self.failure(None, fault)),
            Misread::Unknown { word, suggestion } => {
                let suggestion = commands::suggest(&word).or(suggestion);
                say(Misread::Unknown { word, suggestion })
            }
            other => {
                let refused = explain::why_not(&self.played, &other, Viewer::Seat(prompt.seat));
                say(refused.map_or_else(|_| other.to_string(), |refused| refused.at_the_keyboard()))
            }
        }
    }

    /// The moves that reproduce a fault hold every secret, so people who may play on are not shown them.
    fn failure(&self, decision: Option<&Decision>, fault: Fault) -> Failure {
        let game = self.played.game();
        if !game.info().has_secrets || self.seats.people().count() == 0 {
            return Failure::fault_in(&self.played, decision, fault);
        }
        let hint = "the moves so far hold secrets; to reproduce it, keep them with `save` or --save, and use --resume";
        let list = vec![Diagnostic::error(fault.span, fault.message).hint(hint)];
        Diagnostics { files: game.recipe().files.clone(), list }.into()
    }

    /// A person at the keyboard can mend the rules and `reload`. A script cannot.
    fn survive(&mut self, failure: Failure) -> Result<(), Failure> {
        if !self.keyboard.is_interactive() {
            return Err(failure);
        }
        self.typist = Typist::default();
        failure.report();
        Ok(())
    }

    fn make(&mut self, decision: &Decision) -> Result<(), Failure> {
        let asked = self.played.prompt();
        let Err(fault) = self.played.play(decision) else {
            if let Some((clocks, asked)) = self.seats.clocks.as_mut().zip(asked) {
                clocks.reward(asked.seat, &self.played);
                clocks.record(&self.played);
            }
            self.has_unsaved_moves = true;
            // A save is written whole, so writing a long one after each quick decision would take most of the time.
            if self.played.decisions_made() <= SHORT_GAME || self.save_file.as_ref().is_some_and(SaveFile::is_due) {
                self.keep()?;
            }
            // A turn is told in one line, unless somebody must be asked in the middle of it.
            let goes_on = self.played.prompt().is_some_and(|next| !next.starts_turn);
            return if goes_on { Ok(()) } else { self.screen.tell(&self.played) };
        };
        let failure = self.failure(Some(decision), fault);
        // A bot's move, or a `stop` that nobody typed, would only be tried again.
        let was_typed = self.played.prompt().is_some_and(|prompt| self.seats.is_person(prompt.seat));
        if was_typed && *decision != Decision::STOP { self.survive(failure) } else { Err(failure) }
    }

    fn is_in_time(&mut self, seat: Seat, began: Instant) -> Result<bool, Failure> {
        let is_in_time = self.seats.spend(seat, began.elapsed());
        if !is_in_time {
            self.end(Ending::OutOfTime(seat))?;
        }
        Ok(is_in_time)
    }

    pub fn end(&mut self, ending: Ending) -> Result<(), Failure> {
        let told = self.played.decisions_made();
        self.played.end(ending);
        self.seats.raise_flags(&self.played);
        self.keep()?;
        if self.played.decisions_made() > told { self.screen.tell(&self.played) } else { Ok(()) }
    }

    fn catch_up(&mut self) -> Result<(), Failure> {
        if self.has_unsaved_moves { self.keep() } else { Ok(()) }
    }

    /// Brings the save up to date. If that fails, people play on and can save elsewhere.
    pub fn keep(&mut self) -> Result<(), Failure> {
        self.has_unsaved_moves = false;
        let Some(file) = &mut self.save_file else { return Ok(()) };
        let (was_behind, began) = (file.is_behind, Instant::now());
        let written = file.write(&self.played.save_text(&self.seats.seating()));
        file.rest_after(began.elapsed());
        match written {
            Err(failure) if !self.keyboard.is_interactive() => Err(failure),
            Err(failure) if !was_behind => {
                failure.report();
                say("The game goes on. `save FILE` keeps it somewhere else.")
            }
            _ => Ok(()),
        }
    }
}

/// A line for the players. It may quote what they typed, or a rule file.
pub fn say(line: impl Display) -> Result<(), Failure> {
    output::line(printable(&line.to_string()))
}
