//! Keeps the tables whose clocks are running, so that a restart gives no time back.

use super::Lobby;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

const KEPT_EVERY: Duration = Duration::from_secs(1);

impl Lobby {
    /// It goes on by itself for as long as any clock runs.
    pub(crate) fn keep_running_clocks(self: &Arc<Self>) {
        let is_running = self.rooms().iter().any(|room| room.summary().flag_falls.is_some());
        if !is_running || self.is_keeping_clocks.swap(true, Ordering::SeqCst) {
            return;
        }
        let lobby = self.clone();
        let keep = move || {
            lobby.is_keeping_clocks.store(false, Ordering::SeqCst);
            lobby
                .rooms()
                .iter()
                .filter(|room| room.summary().flag_falls.is_some())
                .for_each(|room| room.table().keep());
            lobby.keep_running_clocks();
        };
        self.platform.run_later(KEPT_EVERY, Box::new(keep));
    }
}
