//! Plays many of a shard's games at once, and none of them twice.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::plan::Plan;
use super::play::GameInPlay;
use super::run::{Run, lock};
use super::shard::{PlayedGames, Shard};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Mutex;

/// The interval that ten seconds must be able to buy before a run may stop early.
const REACH_IN_TEN_SECONDS: f64 = 0.02;

/// One sitting at a run, or at a shard of it.
pub struct Session<'a> {
    pub run: Run<'a>,
    pub shard: Shard,
    /// Those of earlier sittings too.
    pub played: PlayedGames,
    /// How many games an inquiry may play, over all of its shards and sittings.
    pub most_games: Option<u64>,
    /// Is shown each record as its game ends.
    pub keep: &'a mut (dyn FnMut(&GameRecord) -> Result<(), LabError> + Send),
}

/// Is given a game's number and its record, or else why it could not be played.
type Receiver<'a> = dyn FnMut(u64, Result<GameRecord, LabError>) -> Result<(), LabError> + Send + 'a;

/// Some games to play next, and the share of the session's time by which they must be done.
pub(super) type Batch = (Vec<u64>, f64);

impl Session<'_> {
    pub(super) fn has_played(&self, game: u64, plan: &Plan) -> bool {
        self.shard.place_of(game, plan).is_some_and(|place| self.played.contains(place))
    }

    /// Whether a share of its time has gone.
    pub(super) fn is_past(&self, share: f64) -> bool {
        self.run.until(share).deadline.has_passed()
    }

    /// Plays those of some games that have not been played, until they run out or `run` has to stop.
    pub(super) fn play(
        &mut self,
        experiment: &Experiment,
        run: Run,
        games: &mut (dyn Iterator<Item = u64> + Send),
        receive: &mut Receiver,
    ) -> Result<(), LabError> {
        let (shard, plan) = (self.shard, experiment.plan());
        let (games, played, errors) =
            (Mutex::new(games), Mutex::new(&mut self.played), Mutex::new(BTreeMap::<u64, LabError>::new()));
        let receivers = Mutex::new((&mut *self.keep, receive));
        let is_new = |&game: &u64| shard.place_of(game, plan).is_some_and(|place| !lock(&played).contains(place));
        let may_go_on = || !run.deadline.has_passed() && lock(&errors).is_empty();
        let next_game = || if may_go_on() { Iterator::find(&mut *lock(&games), is_new) } else { None };
        let play_one = |number| {
            let outcome = GameInPlay::new(experiment, number, run).and_then(GameInPlay::play);
            let Some(outcome) = outcome.transpose() else { return Ok(()) };
            let (keep, receive) = &mut *lock(&receivers);
            if let Ok((record, _)) = &outcome {
                keep(record)?;
                _ = shard.place_of(number, plan).map(|place| lock(&played).insert(place));
            }
            receive(number, outcome.map(|(record, _)| record))
        };
        run.on_each_thread(&|_| {
            let failure = std::iter::from_fn(next_game).find_map(|number| Some((number, play_one(number).err()?)));
            lock(&errors).extend(failure);
        });
        // The earliest game's, whichever thread came to its own first.
        lock(&errors).pop_first().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// How far an interval may reach in a run that stops before its time. More time asks for a narrower one, and so
    /// does going on from one that reaches as far as `so_far`.
    pub(super) fn precision(&self, so_far: f64) -> f64 {
        let seconds = self.run.time().map_or(60.0, |time| time.as_secs_f64());
        (REACH_IN_TEN_SECONDS * (10.0 / seconds).sqrt()).min(2.0 * REACH_IN_TEN_SECONDS).min(so_far * FRAC_1_SQRT_2)
    }
}
