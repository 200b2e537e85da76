//! What a host lends to the tables, besides its clock and its cores.

use model::platform::Platform;
use std::io;
use std::time::Duration;

pub type Job = Box<dyn FnOnce() + Send>;

pub trait TablePlatform: Platform {
    /// A number that nobody can guess.
    fn random(&self) -> io::Result<u64>;

    /// Seconds since 1970.
    fn date(&self) -> u64;

    /// Runs a job once the delay has passed: on another thread, or after the present work is done.
    fn run_later(&self, delay: Duration, job: Job);

    /// Says that a table has changed, so that a request's [`Wait`](super::Wait) may be over.
    fn announce_change(&self);
}
