//! Sets the bots to work, a few at a time, at the tables that somebody is watching.

use super::Lobby;
use super::room::{BotActivity, Room};
use crate::locking::lock;
use crate::platform::Workers;
use crate::state::{BotDecision, BotTask};
use crate::workers::Thinkers;
use model::ordering::Arrange;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

const MOST_BOTS_THINKING: usize = 2;
/// Bots rest at a table that no page has asked about for this long.
const DESERTED_AFTER: Duration = Duration::from_secs(60);
/// A bot's answer waits this long, so that the eye can follow.
const BOT_PACE: Duration = Duration::from_millis(350);

impl Lobby {
    /// Starts the bots whose move it is, beginning with those that have waited longest.
    pub(crate) fn start_bots(self: &Arc<Self>) {
        if let Some(workers) = self.platform.workers() {
            self.rooms().iter().for_each(|room| self.tend_thinkers(room, &workers));
        }
        let rooms = lock(&self.rooms);
        let thinking = rooms.iter().filter(|room| *lock(&room.bots) == BotActivity::Thinking).count();
        let mut waiting = Vec::new();
        for room in rooms.iter() {
            if let BotActivity::Idle { since } = *lock(&room.bots)
                && self.is_watched(room)
                && room.summary().awaits_bot
            {
                waiting.push((since, room));
            }
        }
        waiting.arrange_by_key(|(since, _)| *since);
        for (_, room) in waiting.into_iter().take(MOST_BOTS_THINKING.saturating_sub(thinking)) {
            *lock(&room.bots) = BotActivity::Thinking;
            let (lobby, room) = (self.clone(), room.clone());
            self.platform.run_later(Duration::ZERO, Box::new(move || lobby.let_bot_move(room)));
        }
    }

    fn is_watched(&self, room: &Room) -> bool {
        room.last_visit().is_some_and(|visit| self.platform.now() < visit + DESERTED_AFTER)
    }

    /// Has a worker ready before a bot's turn comes, and lets go of those that are of no more use.
    fn tend_thinkers(&self, room: &Room, workers: &Arc<dyn Workers>) {
        if !matches!(*lock(&room.bots), BotActivity::Idle { .. }) {
            return;
        }
        let (table, mut thinkers) = (room.table(), lock(&room.thinkers));
        let bots: Vec<_> =
            table.seats.iter().filter_map(|seat| seat.bot()).filter(|&bot| Thinkers::are_for(bot)).collect();
        let (game, are_needed) = (table.played.game(), !bots.is_empty() && !table.is_over() && table.trouble.is_none());
        thinkers.take_if(|thinkers| !are_needed || !thinkers.play(game));
        match (&mut *thinkers, self.is_watched(room)) {
            (Some(thinkers), false) => thinkers.rest(),
            (none @ None, true) if are_needed => *none = Some(Thinkers::hire(workers.clone(), game, &bots)),
            _ => {}
        }
    }

    fn let_bot_move(self: Arc<Self>, room: Arc<Room>) {
        // A bot on the clock has no time to spare.
        let pace = if room.summary().flag_falls.is_some() { Duration::ZERO } else { BOT_PACE };
        let earliest = self.platform.now() + pace;
        let task = catch_unwind(AssertUnwindSafe(|| room.table().task_for_bot()));
        match (task, self.platform.workers()) {
            (Ok(Some(task)), Some(workers)) if Thinkers::are_for(task.question.bot) => {
                let kept = lock(&room.thinkers).take().filter(|thinkers| thinkers.play(&task.game));
                let thinkers =
                    kept.unwrap_or_else(|| Thinkers::hire(workers.clone(), &task.game, &[task.question.bot]));
                workers.spawn(Box::pin(async move {
                    let (answer, thinkers) = thinkers.think(task, &*self.platform).await;
                    *lock(&room.thinkers) = thinkers;
                    self.play_at(earliest, room, Ok(Some(answer)));
                }));
            }
            (task, _) => {
                let think = |task: Option<BotTask>| task.map(|task| task.think(&*self.platform));
                let answer = task.and_then(|task| catch_unwind(AssertUnwindSafe(|| think(task))));
                self.play_at(earliest, room, answer.map_err(drop));
            }
        }
    }

    /// An error is a panic.
    fn play_at(self: Arc<Self>, earliest: Duration, room: Arc<Room>, answer: Result<Option<BotDecision>, ()>) {
        *lock(&room.bots) = BotActivity::Pausing;
        self.start_bots();
        let lobby = self.clone();
        let play = move || {
            match answer {
                Ok(Some(answer)) => room.table().hear_bot(answer),
                Ok(None) => {}
                Err(()) => room.table().halt("The bot has failed, through a bug in Houserules.".into()),
            }
            *lock(&room.bots) = BotActivity::Idle { since: lobby.platform.now() };
            lobby.start_bots();
        };
        self.platform.run_later(earliest.saturating_sub(self.platform.now()), Box::new(play));
    }
}
