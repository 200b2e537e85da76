//! The system's clock, randomness and threads, as lent to the tables.

use crate::hosts::system::System;
use model::platform::Platform;
use std::io;
use std::time::{Duration, UNIX_EPOCH};
use table::{Job, TablePlatform, Wait};
use tokio::runtime::Handle;
use tokio::sync::watch;

pub struct NativePlatform {
    runtime: Handle,
    changes: watch::Sender<()>,
}

impl NativePlatform {
    pub fn new(runtime: Handle) -> Self {
        Self { runtime, changes: watch::Sender::new(()) }
    }

    pub async fn sit_out(&self, wait: Wait) {
        let mut changes = self.changes.subscribe();
        let _ = tokio::time::timeout(wait.patience, changes.wait_for(|()| wait.is_over())).await;
    }
}

impl Platform for NativePlatform {
    fn now(&self) -> Duration {
        System.now()
    }

    fn cores(&self) -> usize {
        System.cores()
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        System.run_jobs(count, job);
    }

    fn recall(&self, name: &str) -> Option<String> {
        System.recall(name)
    }

    fn remember(&self, name: &str, text: &str) {
        System.remember(name, text);
    }
}

impl TablePlatform for NativePlatform {
    fn random(&self) -> io::Result<u64> {
        getrandom::u64().map_err(|error| io::Error::other(format!("the system gives no random numbers: {error}")))
    }

    fn date(&self) -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
    }

    fn run_later(&self, delay: Duration, job: Job) {
        self.runtime.spawn(async move {
            tokio::time::sleep(delay).await;
            tokio::task::spawn_blocking(job);
        });
    }

    fn announce_change(&self) {
        self.changes.send_replace(());
    }
}
