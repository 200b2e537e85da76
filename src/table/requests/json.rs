//! Reading a request's body, and writing its answer.

use crate::denial::{Denial, Reply};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A request with nothing to say.
#[derive(Deserialize)]
pub struct EmptyRequest {}

pub fn parse<Request: DeserializeOwned>(body: &[u8]) -> Reply<Request> {
    serde_json::from_slice(body).map_err(Denial::unreadable)
}

pub fn reply(answer: Reply<impl Serialize>) -> Reply<String> {
    Ok(serde_json::to_string(&answer?).map_err(std::io::Error::from)?)
}
