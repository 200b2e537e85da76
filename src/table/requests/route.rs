//! A route: the function that answers it, which fixes the types of its request and its answer.

use crate::denial::{Denial, Reply};
use crate::lobby::{Lobby, Visitor};
use crate::workshop::Workshop;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::pin::Pin;

/// A request or an answer with nothing to say.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Empty {}

/// In a test, a type that the page's declarations can be written from.
#[cfg(test)]
pub use ts_rs::TS as Declared;
#[cfg(not(test))]
pub trait Declared {}
#[cfg(not(test))]
impl<Any> Declared for Any {}

/// Whose keys a route takes, and what its function is handed.
pub enum Handler<Request, Answer> {
    ForOwner(fn(&Lobby, Request) -> Reply<Answer>),
    AtTable(fn(&Visitor, Request) -> Reply<Answer>),
    /// The owner's key, and a seat's or else a `choice` of rules in the request.
    InWorkshop(fn(&Workshop, Request) -> Reply<Answer>),
}

/// An answer that may have to wait for workers.
pub type Later<'a, Answer> = Pin<Box<dyn Future<Output = Reply<Answer>> + 'a>>;
/// As [`Handler::InWorkshop`], for work that is spread over the cores.
pub type SpreadHandler<Request, Answer> = for<'a> fn(&'a Workshop<'a>, Request) -> Later<'a, Answer>;

/// Something that goes through all the routes: to answer a call, or to write their types down.
pub trait Router {
    fn route<Request, Answer>(&mut self, name: &str, handler: Handler<Request, Answer>)
    where
        Request: DeserializeOwned + Declared + 'static,
        Answer: Serialize + Declared + 'static;

    fn spread<Request, Answer>(&mut self, name: &str, handler: SpreadHandler<Request, Answer>)
    where
        Request: DeserializeOwned + Declared + 'static,
        Answer: Serialize + Declared + 'static;
}

pub fn parse<Request: DeserializeOwned>(body: &[u8]) -> Reply<Request> {
    serde_json::from_slice(body).map_err(Denial::unreadable)
}
