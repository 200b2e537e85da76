//! What each command does.

use super::commands::{ABOUT_MOVES, COMMANDS, PlayCommand, legal_moves};
use super::session::{PlaySession, say};
use crate::hosts::cli::Failure;
use crate::hosts::cli::save_file::{SaveFile, is_same_file};
use authoring::explain::{self, Ruling};
use display::words::{self, PlayersRulebook};
use game::record::Ending;
use game::record::notation::Typist;
use game::{Game, Prompt, Viewer};
use model::Seat;
use std::path::PathBuf;

impl PlaySession {
    pub fn obey(&mut self, command: PlayCommand, argument: &str, prompt: Prompt) -> Result<(), Failure> {
        match command {
            PlayCommand::Moves => say(in_columns(&legal_moves(&self.played))),
            PlayCommand::Hint => self.hint(prompt.seat),
            PlayCommand::Why => self.why(argument, prompt),
            PlayCommand::Undo => self.undo(),
            PlayCommand::Board => {
                self.screen.redraw();
                Ok(())
            }
            PlayCommand::Rules if !argument.is_empty() => say(one_rule(self.played.game(), argument)),
            PlayCommand::Rules => {
                say(explain::rulebook(&PlayersRulebook::at_table(&self.played, Viewer::Onlooker)).trim_end())
            }
            PlayCommand::Reload => self.reload().or_else(|failure| self.carry_on(failure)),
            PlayCommand::Save => self.save(argument).or_else(|failure| self.carry_on(failure)),
            PlayCommand::Draw => self.offer_draw(prompt.seat),
            PlayCommand::Resign => self.end(Ending::Resigned(prompt.seat)),
            PlayCommand::Quit => {
                self.has_quit = true;
                Ok(())
            }
            PlayCommand::Help => {
                say(ABOUT_MOVES)?;
                COMMANDS.iter().try_for_each(|(usage, _, meaning)| say(format!("  {usage:<13}{meaning}")))
            }
        }
    }

    fn hint(&mut self, seat: Seat) -> Result<(), Failure> {
        let (played, seats) = (&self.played, &mut self.seats);
        let advice = seats.choose(played, seat).and_then(|decision| {
            words::advice(played, decision, |ahead| {
                let then = seats.choose(ahead, seat);
                seats.forget_seat(seat);
                then
            })
        });
        say(advice.map_or_else(|fault| format!("There is no hint: {fault}"), |advice| advice.text))
    }

    /// With secrets a move is not tried out, since what it does could give them away.
    fn why(&mut self, line: &str, prompt: Prompt) -> Result<(), Failure> {
        let (played, mut typist) = (&self.played, Typist::default());
        if line.is_empty() {
            return say("Name a move after `why`.");
        } else if let Err(misread) = typist.enter(played, line).and_then(|()| typist.next(played)) {
            return self.refuse(misread, prompt);
        }
        say(format!("{line} is legal."))?;
        match (!played.game().info().has_secrets).then(|| explain::why(played, line)) {
            Some(Ok(Ruling::Legal { after, .. })) => {
                let events = after.moments()[played.decisions_made() + 1..].iter().map(|moment| &moment.events);
                events.flat_map(|events| explain::trace(played.game(), events)).try_for_each(say)
            }
            _ => Ok(()),
        }
    }

    fn undo(&mut self) -> Result<(), Failure> {
        match self.played.undo(|seat| self.seats.is_person(seat)) {
            Ok(()) => {
                self.seats.clocks.iter_mut().for_each(|clocks| clocks.rewind(&self.played));
                self.take_up("The move is taken back.")
            }
            Err(reason) => say(format!("Cannot undo: {reason}.")).and_then(|()| self.refusals.add(&self.keyboard)),
        }
    }

    fn reload(&mut self) -> Result<(), Failure> {
        let game = match &self.rules {
            Some(rules) => rules.load()?.game,
            None => {
                return say(
                    "This game's rules are in its save. To take up edits, use `houserules play GAME --resume FILE`.",
                );
            }
        };
        if game.recipe() == self.played.game().recipe() {
            return say("The rule files have not changed.");
        }
        let seats = |game: &Game| game.info().players.len();
        if seats(&game) != seats(self.played.game()) {
            return Err(Failure::input("the new rules have another number of players"));
        }
        self.played = self.played.replayed_under(game.clone()).map_err(|mut fault| {
            fault.message = format!("the old rules stay, since under the new ones {}", fault.message);
            Failure::fault(&game, fault)
        })?;
        self.take_up("The game goes on under the new rules.")
    }

    /// Goes on from a history that has been rewritten.
    fn take_up(&mut self, news: &str) -> Result<(), Failure> {
        self.typist = Typist::default();
        self.seats.forget();
        self.screen.rewind(&self.played);
        self.keep()?;
        say(news)
    }

    fn save(&mut self, argument: &str) -> Result<(), Failure> {
        let current = self.save_file.as_ref().map(|file| file.path.clone());
        let path = match argument.trim_matches(['"', '\'']) {
            "" => current.unwrap_or_else(|| format!("{}.save", self.played.game().info().name).into()),
            typed => PathBuf::from(typed),
        };
        let text = self.played.save_text(&self.seats.seating());
        match &mut self.save_file {
            Some(file) if is_same_file(&file.path, &path) => file.write(&text)?,
            _ => {
                let mut file = SaveFile::claim(path.clone())?;
                file.write(&text)?;
                self.save_file = Some(file);
            }
        }
        say(format!("Saved in {}, which is kept up to date.", path.display()))
    }

    fn offer_draw(&mut self, offerer: Seat) -> Result<(), Failure> {
        let others: Vec<Seat> =
            self.seats.people().filter(|&seat| seat != offerer && !self.played.is_out(seat)).collect();
        self.screen.conceal(&mut self.keyboard)?;
        for seat in others {
            let name = self.played.name_of(seat);
            let question = format!("{name}, do you agree to a draw? (yes or no)> ");
            let answer = self.keyboard.read(&question, || vec!["yes".into(), "no".into()])?.unwrap_or_default();
            if !["y", "yes", "draw", "accept"].contains(&answer.trim().to_lowercase().as_str()) {
                return say(format!("{name} plays on."));
            }
        }
        self.end(Ending::AgreedDraw)
    }

    /// A command that fails costs the game nothing.
    fn carry_on(&mut self, failure: Failure) -> Result<(), Failure> {
        if matches!(failure, Failure::PipeClosed) {
            return Err(failure);
        }
        failure.report();
        self.refusals.add(&self.keyboard)
    }
}

fn one_rule(game: &Game, typed: &str) -> String {
    let (book, wanted) = (PlayersRulebook::of(game), typed.to_lowercase().replace(['_', '-'], " "));
    let named = book.sections.values().flatten().filter(|entry| entry.title.to_lowercase().contains(&wanted));
    let texts = named.map(|entry| format!("{}: {}", entry.title, entry.paragraphs.join(" ")));
    let lines: Vec<String> = texts.flat_map(|text| explain::wrapped(&text, 80)).collect();
    if lines.is_empty() {
        format!("No rule is called “{typed}”. `rules` prints them all.")
    } else {
        lines.join("\n")
    }
}

fn in_columns(texts: &[String]) -> String {
    let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0) + 2;
    let row =
        |texts: &[String]| texts.iter().map(|text| format!("{text:width$}")).collect::<String>().trim_end().to_owned();
    texts.chunks((80 / width).max(1)).map(row).collect::<Vec<_>>().join("\n")
}
