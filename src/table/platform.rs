//! What a host lends to the tables, besides its clock and its cores.

use model::platform::Platform;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

pub type Job = Box<dyn FnOnce() + Send>;
/// A job that waits for workers.
pub type Task = Pin<Box<dyn Future<Output = ()> + Send>>;

pub trait TablePlatform: Platform {
    /// A number that nobody can guess.
    fn random(&self) -> io::Result<u64>;

    /// Seconds since 1970.
    fn date(&self) -> u64;

    /// Runs a job once the delay has passed: on another thread, or after the present work is done.
    fn run_later(&self, delay: Duration, job: Job);

    /// Says that a table has changed, so that a request's [`Wait`](super::Wait) may be over.
    fn announce_change(&self);

    /// For a host that has no threads.
    fn workers(&self) -> Option<Arc<dyn Workers>> {
        None
    }
}

/// Copies of the program that run beside it and share no memory, each as a [`Worker`](super::Worker).
///
/// No waker is used: the host polls every task and unfinished answer after each reply, request and job. What a worker's
/// platform remembers can be recalled here once it has replied, and by any worker that is sent a message after that.
pub trait Workers: Send + Sync {
    /// How many it is worth having at one piece of work.
    fn most(&self) -> usize;

    /// Gives a new worker's number.
    fn hire(&self) -> u32;

    /// The worker has replied to every earlier message.
    fn send(&self, worker: u32, message: &str);

    /// Its reply, or why it has failed, once that has come.
    fn take_reply(&self, worker: u32) -> Option<Result<String, String>>;

    /// Stops it at once.
    fn dismiss(&self, worker: u32);

    fn spawn(&self, task: Task);
}
