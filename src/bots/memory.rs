//! What a bot has made of its log so far.

use crate::belief::Belief;
use crate::evaluation::Survey;
use crate::limits::Resources;
use crate::observations::{Bookmark, Observation, Observations};
use crate::offered::NO_CELL;
use crate::search::{SearchMemory, TreeNode};
use crate::worth::has_plain_results;
use game::{Fault, Game, State, Status};
use model::{Random, Seat};
use std::mem;

pub struct Memory {
    pub seat: Seat,
    pub read: Bookmark,
    pub knowledge: Knowledge,
    pub search: SearchMemory,
    /// The bit of the last cell that the latest decision named.
    pub last: u16,
}

pub enum Knowledge {
    Exact(State),
    Uncertain(Box<Belief>),
}

impl Memory {
    pub fn new(game: &Game, seat: Seat, playouts: u32, ceiling: u64) -> Result<Self, Fault> {
        let knowledge = if game.info().has_secrets {
            Knowledge::Uncertain(Box::new(Belief::new(game, seat, None, playouts, ceiling)?))
        } else {
            Knowledge::Exact(game.start()?)
        };
        Ok(Self { seat, read: Bookmark::default(), knowledge, search: SearchMemory::default(), last: NO_CELL })
    }

    pub fn worlds(&self) -> Vec<(State, f64)> {
        match &self.knowledge {
            Knowledge::Exact(state) => vec![(state.clone(), 1.0)],
            Knowledge::Uncertain(belief) => belief.worlds(),
        }
    }

    /// Reads on to the end of the log. There is a survey if the bot has a lesson.
    pub fn catch_up(
        &mut self,
        game: &Game,
        log: &Observations,
        survey: Option<&Survey>,
        random: &mut Random,
        means: Resources,
    ) -> Result<(), Fault> {
        let news = &log.entries[mem::replace(&mut self.read, log.bookmark()).length..];
        let (mut has_had_luck, positions) = (false, &mut self.search.experience.positions);
        for entry in news {
            if let Observation::Open(decision) | Observation::Decided { decision, .. } = entry {
                self.last = decision.cells().next_back().map_or(NO_CELL, |cell| game.program().board.bit(cell) as u16);
                has_had_luck |= matches!(entry, Observation::Decided { by: None, .. });
            }
        }
        let belief = match &mut self.knowledge {
            Knowledge::Exact(state) => return follow(game, state, &mut self.search, survey, news),
            Knowledge::Uncertain(belief) => belief,
        };
        // The search needs time too.
        belief.catch_up(log, random, Resources { deadline: means.deadline.halfway(), ..means });
        // What was learnt in worlds that have since been ruled out would mislead.
        self.search.trees.clear();
        if has_had_luck {
            positions.clear();
        }
        if let Some(survey) = survey.filter(|survey| !survey.plays_out || game.info().players.len() == 1) {
            let mut runner = game.skimming_runner();
            for (state, _) in belief.worlds() {
                runner.load(&state)?;
                positions.insert(runner.digest(&survey.position));
            }
        }
        Ok(())
    }
}

/// Plays the new decisions of a game without secrets, keeping the part of each tree that lies under them.
fn follow(
    game: &Game,
    state: &mut State,
    search: &mut SearchMemory,
    survey: Option<&Survey>,
    news: &[Observation],
) -> Result<(), Fault> {
    // A tree names its decisions by their indices, so this runner must offer what the search's does.
    let mut runner = if survey.is_some() && has_plain_results(game) { game.skimming_runner() } else { game.runner() };
    runner.load(state)?;
    for entry in news {
        let positions = &mut search.experience.positions;
        match (runner.status(), survey) {
            (Status::Chance, _) => positions.clear(),
            (_, Some(survey)) => drop(positions.insert(runner.digest(&survey.position))),
            _ => {}
        }
        let index = match entry {
            Observation::Began(position) => runner.load(&game.start_from(position)?).map(|()| None)?,
            Observation::Open(decision) if game.info().interruption(decision.action).is_some() => {
                runner.load(&game.apply(&runner.state(), decision)?).map(|()| None)?
            }
            _ => {
                let index = if let Observation::Open(decision) = entry { runner.find(decision) } else { None };
                let index =
                    index.ok_or_else(|| Fault { message: "the bot's log is of another game".into(), span: None })?;
                runner.take(index).map(|()| Some(index))?
            }
        };
        for tree in &mut search.trees {
            *tree = index.map_or_else(TreeNode::default, |index| mem::take(tree).into_child(index.into()));
        }
    }
    search.experience.positions.extend(survey.map(|survey| runner.digest(&survey.position)));
    *state = runner.state();
    Ok(())
}
