//! Sets the bots to work, a few at a time, at the tables that somebody is watching.

use super::Lobby;
use super::room::{BotActivity, Room};
use crate::locking::lock;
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
        let (rooms, now) = (lock(&self.rooms), self.platform.now());
        let thinking = rooms.iter().filter(|room| *lock(&room.bots) == BotActivity::Thinking).count();
        let mut waiting = Vec::new();
        for room in rooms.iter() {
            let is_watched = room.last_visit().is_some_and(|visit| now < visit + DESERTED_AFTER);
            if let BotActivity::Idle { since } = *lock(&room.bots)
                && is_watched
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

    fn let_bot_move(self: Arc<Self>, room: Arc<Room>) {
        // A bot on the clock has no time to spare.
        let pace = if room.summary().flag_falls.is_some() { Duration::ZERO } else { BOT_PACE };
        let earliest = self.platform.now() + pace;
        let answer = catch_unwind(AssertUnwindSafe(|| {
            let task = room.table().task_for_bot();
            task.map(|task| task.think(&*self.platform))
        }));
        *lock(&room.bots) = BotActivity::Pausing;
        self.start_bots();
        let lobby = self.clone();
        let play = move || {
            match answer {
                Ok(Some(answer)) => room.table().hear_bot(answer),
                Ok(None) => {}
                Err(_) => room.table().halt("The bot has failed, through a bug in Houserules.".into()),
            }
            *lock(&room.bots) = BotActivity::Idle { since: lobby.platform.now() };
            lobby.start_bots();
        };
        self.platform.run_later(earliest.saturating_sub(self.platform.now()), Box::new(play));
    }
}
