//! Self-play with open cards, by a shallow search or by the policy. Positions get their targets by Sutton's TD(λ).

use crate::evaluation::{Evaluator, Lesson, MARGIN_PART, Mobility, Survey};
use crate::offered::{NO_CELL, Offered, random_legal};
use crate::search::{AlphaBeta, Experience};
use crate::worth::{even_share, share};
use game::{Fault, Game, Prompt, Status};
use model::platform::Deadline;
use model::{Random, Seat};
use std::ops::Range;

/// A game is cut off after this many decisions, or three for each cell if that is more.
const LONGEST_GAME: usize = 360;
/// Up to this many decisions at the start, and then one in this many, are made at random, so that the games differ.
const RANDOM_OPENING: u32 = 8;
const RANDOM_MOVE_EVERY: u32 = 16;
/// Where cells are filled, the evaluation only takes some of the noise out of the results.
const FILLING_NOTED_EVERY: usize = 10;
/// A win is worth a little more for being near, and a loss for being far.
const DISCOUNT: f32 = 0.998;
/// Someone who plays alone with no score, and never wins, can at least learn to last.
const DISCOUNT_ALONE: f32 = 0.93;
/// Each choice is set against this many others.
const RIVALS: usize = 2;
/// How much better the policy should like a search's choice than any other.
const IMITATION: f32 = 2.0;

/// What some games have shown.
#[derive(Default)]
pub struct TrainingSet {
    /// The weights that counted, and how much.
    pub terms: Vec<(u32, f32)>,
    pub positions: Vec<TrainingPosition>,
    /// The same for the policy: what the choice had, less what its rivals had.
    pub choice_terms: Vec<(u32, f32)>,
    pub choices: Vec<TrainingChoice>,
    pub games: u32,
    pub finished: u32,
    /// The games that a side won against another, or alone.
    pub won: u32,
    /// How far the guesses lay on the side of the result, and how far on the other.
    pub foresight: [f32; 2],
    /// How many positions were looked at.
    pub work: u64,
}

pub struct TrainingPosition {
    pub terms: Range<usize>,
    pub phase: f32,
    /// The share that it should have been given.
    pub share: f32,
}

pub struct TrainingChoice {
    pub terms: Range<usize>,
    /// How much better than its rivals it should have been liked.
    pub liking: f32,
}

/// A position of the present game.
struct Note {
    /// Its place among the examples, if it is one.
    example: Option<usize>,
    guess: f32,
    source: GuessSource,
    /// The choices that were made from here to the next note, if they are judged by what came of them.
    choices: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum GuessSource {
    Evaluation,
    Search,
    /// A search whose choice was not made, so that what followed says nothing of it.
    UnheededSearch,
}

#[derive(Clone, Copy)]
pub struct Manner {
    /// How much of a position's target comes from the positions after the next, and in the end from the result.
    pub lambda: f32,
    /// Random play is far quicker, and shows roughly what counts.
    pub is_random: bool,
    /// A game is cut off once it has looked at this many positions.
    pub most_work: u64,
}

pub struct Practice<'a> {
    game: &'a Game,
    lesson: &'a Lesson,
    survey: &'a Survey,
    search: AlphaBeta<'a>,
    deadline: Deadline<'a>,
    random: Random,
    manner: Manner,
    /// The seat as which the present game is noted.
    seat: Seat,
    mobility: Mobility,
    notes: Vec<Note>,
    pub examples: TrainingSet,
}

impl<'a> Practice<'a> {
    pub fn new(
        game: &'a Game,
        lesson: &'a Lesson,
        experience: &'a mut Experience,
        (manner, random): (Manner, Random),
        deadline: Deadline<'a>,
    ) -> Self {
        let search = AlphaBeta::new(game, lesson, experience, deadline);
        let (mobility, notes, examples) = Default::default();
        Self {
            game,
            lesson,
            survey: lesson.survey(),
            search,
            deadline,
            random,
            manner,
            seat: Seat(0),
            mobility,
            notes,
            examples,
        }
    }

    pub fn play(&mut self) -> Result<(), Fault> {
        let (game, is_filling) = (self.game, self.survey.is_filling);
        self.seat = Seat(self.random.below(game.info().players.len() as u32) as u16);
        (self.mobility, self.search.actor.last) = (Mobility::default(), NO_CELL);
        self.search.runner.load(&game.start()?)?;
        self.search.experience.positions.clear();
        let (last_work, mut opening) = (self.examples.work + self.manner.most_work, self.random.below(RANDOM_OPENING));
        let mut follows_chance = false;
        for step in 0..LONGEST_GAME.max(3 * game.info().own_cells().len()) {
            let (status, looked_at) = (self.search.runner.status(), self.search.positions);
            if self.examples.work > last_work || (step % 16 == 15 && self.deadline.has_passed()) {
                break;
            }
            self.mobility = self.mobility.at(&self.search.runner);
            let index = match status {
                Status::Over(_) => break,
                _ if self.search.runner.is_setting_up(game.program()) => None,
                Status::Chance => {
                    self.search.experience.positions.clear();
                    if !follows_chance {
                        self.note(None);
                    }
                    None
                }
                // With open cards, a secret choice would be answered as if it were known.
                Status::Decide(_)
                    if game.info().has_secrets && game.info().is_secret(&self.search.runner.decision(0)) =>
                {
                    self.note(None);
                    None
                }
                Status::Decide(prompt) if self.survey.plays_out => {
                    if !is_filling || self.notes.is_empty() || step % FILLING_NOTED_EVERY == usize::from(self.seat.0) {
                        self.note(None);
                    }
                    Some(self.by_policy(prompt)?)
                }
                Status::Decide(_) if self.manner.is_random || opening > 0 => {
                    opening = opening.saturating_sub(1);
                    self.note(None);
                    None
                }
                Status::Decide(prompt) => self.by_search(prompt)?,
            };
            let index = index.map_or_else(|| random_legal(&mut self.search.runner, &mut self.random), Ok)?;
            self.search.runner.take(index)?;
            follows_chance = status == Status::Chance;
            self.examples.work += 1 + self.search.positions - looked_at;
        }
        self.look_back();
        Ok(())
    }

    /// 1 if a player's gain is the seat's, -1 if it is the seat's loss, and `None` if it need be neither.
    fn sign_of(&self, prompt: Prompt) -> Option<f32> {
        let own = self.search.runner.player_in(self.seat, self.game.program());
        if self.survey.are_allies(own, prompt.player) {
            Some(1.0)
        } else {
            (self.game.info().sides.len() == 2).then_some(-1.0)
        }
    }

    /// `None` for a choice at random.
    fn by_search(&mut self, prompt: Prompt) -> Result<Option<u32>, Fault> {
        if prompt.starts_turn {
            self.search.experience.positions.insert(self.search.runner.digest(&self.survey.position));
        }
        let (best, value) = self.search.glance(prompt, self.mobility, &mut self.random)?;
        let is_heeded = self.random.below(RANDOM_MOVE_EVERY) > 0;
        let source = if is_heeded { GuessSource::Search } else { GuessSource::UnheededSearch };
        let searched = self.sign_of(prompt).map(|sign| (0.5 + sign * (value - 0.5), source));
        match searched {
            // A search would not stop here, so the evaluation need not know of it.
            Some((guess, source))
                if best.victim != NO_CELL && self.search.runner.choices() > 1 && prompt.starts_turn =>
            {
                self.notes.push(Note { example: None, guess, source, choices: 0..0 });
            }
            _ => self.note(searched),
        }
        if best.victim == NO_CELL && self.search.runner.choices() > 1 {
            self.search.actor.rate(&self.search.runner, prompt.player);
            self.search.actor.odds.fill(1.0);
            self.note_choice(best, IMITATION);
        }
        self.examples.work += 3 + u64::from(self.search.runner.choices()) / 6;
        Ok(is_heeded.then_some(best.index))
    }

    fn by_policy(&mut self, prompt: Prompt) -> Result<u32, Fault> {
        let AlphaBeta { actor, runner, evaluator, .. } = &mut self.search;
        actor.rate(runner, prompt.player);
        if !self.survey.is_filling && !self.manner.is_random {
            self.examples.work += actor.foresee(runner, prompt, evaluator)?;
        }
        let chosen = actor.draw_legal(runner, &mut self.random)?;
        if let Some(sign) = self.sign_of(prompt).filter(|_| self.search.runner.choices() > 1) {
            self.note_choice(chosen, sign);
            self.notes.last_mut().into_iter().for_each(|note| note.choices.end = self.examples.choices.len());
        }
        self.search.actor.last = chosen.last;
        Ok(chosen.index)
    }

    /// Notes the runner's position, with what a search made of it.
    fn note(&mut self, searched: Option<(f32, GuessSource)>) {
        let (AlphaBeta { runner, evaluator, .. }, examples) = (&mut self.search, &mut self.examples);
        let (start, phase) = (examples.terms.len(), self.survey.phase(self.game.program(), runner));
        evaluator
            .describe(runner, self.mobility, self.seat, |weight, amount| examples.terms.push((weight as u32, amount)));
        let own =
            || (Evaluator::share_from(self.lesson.weigh(&examples.terms[start..], phase)), GuessSource::Evaluation);
        let ((guess, source), choices) = (searched.unwrap_or_else(own), examples.choices.len());
        self.notes.push(Note { example: Some(examples.positions.len()), guess, source, choices: choices..choices });
        examples.positions.push(TrainingPosition { terms: start..examples.terms.len(), phase, share: guess });
        examples.work += 1;
    }

    /// Sets a choice against others that the actor draws.
    fn note_choice(&mut self, chosen: Offered, liking: f32) {
        let (actor, words, terms) = (&self.search.actor, self.search.runner.globals(), &mut self.examples.choice_terms);
        let (start, rivals) =
            (terms.len(), [(); RIVALS].map(|()| (actor.draw(&mut self.random), -1.0 / RIVALS as f32)));
        for (offered, amount) in [(chosen, 1.0)].into_iter().chain(rivals) {
            actor.describe(words, &offered, |slot| {
                match terms[start..].iter_mut().find(|term| term.0 == slot as u32) {
                    Some(term) => term.1 += amount,
                    None => terms.push((slot as u32, amount)),
                }
            });
        }
        self.examples.choices.push(TrainingChoice { terms: start..terms.len(), liking });
    }

    /// Turns each guess about a game's positions, and each choice, into what the rest of the game showed.
    fn look_back(&mut self) {
        let (game, examples, AlphaBeta { runner, evaluator, .. }) = (self.game, &mut self.examples, &mut self.search);
        let (is_over, is_alone) = (matches!(runner.status(), Status::Over(_)), game.info().sides.len() == 1);
        let (even, outcome) = (even_share(game) as f32, share(game, runner, self.seat) as f32);
        examples.games += 1;
        examples.finished += u32::from(is_over);
        examples.won += u32::from(is_over && if is_alone { outcome > even } else { outcome != even });
        let has_score = self.survey.margin != 0.0;
        let result = match self.notes.last() {
            Some(last) if !is_over && !has_score => last.guess,
            _ => evaluator.result(runner, self.seat, MARGIN_PART) - if is_alone && !is_over { 0.25 } else { 0.0 },
        };
        let (rest, discount) = match (is_alone, has_score) {
            (true, true) => (0.0, DISCOUNT),
            (true, false) => (even, DISCOUNT_ALONE),
            (false, _) => (even, DISCOUNT),
        };
        let (lambda, mut ahead) = (if self.survey.is_filling { 1.0 } else { self.manner.lambda }, result);
        for Note { example, guess, source, choices } in self.notes.drain(..).rev() {
            let foresight = (guess - even) * (result - even) * f32::from(is_over);
            examples.foresight[usize::from(foresight < 0.0)] += foresight.abs();
            for choice in &mut examples.choices[choices] {
                choice.liking *= (ahead - guess) / self.survey.temperature();
            }
            let later = rest + discount * (ahead - rest);
            ahead = if source == GuessSource::UnheededSearch { guess } else { guess + lambda * (later - guess) };
            if let Some(example) = example {
                examples.positions[example].share = if source == GuessSource::Evaluation { later } else { ahead };
            }
        }
    }
}
