//! Some workers with the same brief. They are stopped when it is dropped, whatever they are doing.

use super::brief::{Brief, message};
use crate::denial::{Denial, Reply};
use crate::platform::Workers;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

pub struct Team {
    workers: Arc<dyn Workers>,
    brief: String,
    members: Vec<(u32, Activity)>,
    /// The errand of a worker that has failed, until another takes it.
    orphan: Option<String>,
    /// One worker may have been short of memory. If a second fails at an errand, so would the rest.
    has_had_orphan: bool,
}

enum Activity {
    ReadingTheBrief,
    Free,
    OnErrand(String),
}

impl Team {
    pub fn hire(workers: Arc<dyn Workers>, brief: &Brief, size: usize) -> Self {
        let mut team =
            Self { workers, brief: message(brief), members: Vec::new(), orphan: None, has_had_orphan: false };
        team.resize(size);
        team
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// No errand may be under way. Those who were hired first stay.
    pub fn resize(&mut self, size: usize) {
        self.members.drain(size.min(self.members.len())..).for_each(|(worker, _)| self.workers.dismiss(worker));
        while self.members.len() < size {
            let worker = self.workers.hire();
            self.workers.send(worker, &self.brief);
            self.members.push((worker, Activity::ReadingTheBrief));
        }
    }

    /// Asks `assign` for an errand whenever a worker is free, until one replies. It is `None` once there is no errand to
    /// give, and none under way.
    pub async fn next<Errand: Serialize, Answer: DeserializeOwned>(
        &mut self,
        mut assign: impl FnMut(u32) -> Option<Errand>,
    ) -> Reply<Option<Answer>> {
        let reply = poll_fn(|_| match self.hear() {
            Ok(None) if self.hand_out(&mut |worker| assign(worker).map(|errand| message(&errand))) => Poll::Pending,
            heard => Poll::Ready(heard),
        });
        reply.await?.map(|text| serde_json::from_str(&text).map_err(Denial::unreadable)).transpose()
    }

    /// The reply to an errand, if one has come.
    fn hear(&mut self) -> Reply<Option<String>> {
        let workers = self.workers.clone();
        let replied = |(place, (worker, _)): (usize, &(u32, Activity))| Some((place, workers.take_reply(*worker)?));
        while let Some((place, reply)) = self.members.iter().enumerate().find_map(replied) {
            match (std::mem::replace(&mut self.members[place].1, Activity::Free), reply) {
                (Activity::OnErrand(_), Ok(text)) => return Ok(Some(text)),
                (_, Ok(_)) => {}
                (activity, Err(cause)) => {
                    workers.dismiss(self.members.remove(place).0);
                    let errand = if let Activity::OnErrand(errand) = activity { Some(errand) } else { None };
                    if self.members.is_empty() || (errand.is_some() && self.has_had_orphan) {
                        return Err(Denial::new(500, cause));
                    }
                    self.has_had_orphan |= errand.is_some();
                    self.orphan = self.orphan.take().or(errand);
                }
            }
        }
        Ok(None)
    }

    /// Says whether there is anything to wait for.
    fn hand_out(&mut self, assign: &mut dyn FnMut(u32) -> Option<String>) -> bool {
        for (worker, activity) in self.members.iter_mut().filter(|member| matches!(member.1, Activity::Free)) {
            if let Some(errand) = self.orphan.take().or_else(|| assign(*worker)) {
                self.workers.send(*worker, &errand);
                *activity = Activity::OnErrand(errand);
            }
        }
        let activities = || self.members.iter().map(|member| &member.1);
        activities().any(|activity| matches!(activity, Activity::OnErrand(_)))
            || !activities().any(|activity| matches!(activity, Activity::Free))
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.resize(0);
    }
}
