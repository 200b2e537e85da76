//! Which function answers each route, and whose key it takes. Requests and answers are JSON.

mod by_hand;
mod gallery;
mod opening;
mod play;
mod printing;
mod receiving;
mod records;
mod route;
#[cfg(test)]
mod tests;
mod watch;
mod work;
mod workshop;

pub use watch::Wait;

use super::denial::{Denial, Reply};
use super::lobby::{Lobby, Visitor};
use super::workshop::Workshop;
use route::Handler::{self, AtTable, ForOwner, InWorkshop};
use route::{Later, Router, SpreadHandler, parse};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

const MOST_BODY_BYTES: usize = 16 << 20;
/// All that the holder of a seat's link ever needs.
const MOST_SEAT_BODY_BYTES: usize = 16 << 10;

/// A request whose keys fit its route, so that its body is worth reading.
pub struct ApiCall {
    lobby: Arc<Lobby>,
    route: String,
    /// `None` where the owner asks, at no table.
    visitor: Option<Visitor>,
}

/// Looks for a call's route, and answers it.
struct Dispatch<'a> {
    call: &'a ApiCall,
    body: &'a [u8],
    answer: Reply<String>,
    /// It takes the place of `answer`.
    later: Option<Later<'a, String>>,
}

fn routes(router: &mut impl Router) {
    router.route("gallery", ForOwner(gallery::list));
    router.route("describe", ForOwner(gallery::describe));
    router.route("rulebook", ForOwner(gallery::rulebook));
    router.route("print", ForOwner(printing::of_choice));
    router.route("open", ForOwner(opening::open));
    router.route("describe-save", ForOwner(opening::describe_save));
    router.route("resume", ForOwner(opening::resume));
    router.route("reopen", ForOwner(opening::reopen));
    router.route("new-game", ForOwner(workshop::new_game));
    router.route("receive", ForOwner(receiving::receive));
    router.route("import", ForOwner(receiving::import));
    router.route("work", ForOwner(work::gather));
    router.route("close", AtTable(opening::close));
    router.route("table/scene", AtTable(watch::scene));
    router.route("table/news", AtTable(watch::news));
    router.route("table/decide", AtTable(play::decide));
    router.route("table/take-back", AtTable(play::take_back));
    router.route("table/things", AtTable(by_hand::things));
    router.route("table/by-hand", AtTable(by_hand::make));
    router.route("table/why", AtTable(play::why));
    router.route("table/hint", AtTable(play::hint));
    router.route("table/propose", AtTable(play::propose));
    router.route("table/resign", AtTable(play::resign));
    router.route("table/stand-in", AtTable(play::stand_in));
    router.route("table/rulebook", AtTable(records::rulebook));
    router.route("table/print", AtTable(printing::of_table));
    router.route("table/record", AtTable(records::record));
    router.route("table/save", AtTable(records::save));
    router.route("workshop/print", InWorkshop(printing::of_changes));
    workshop::routes(router);
}

impl Router for Dispatch<'_> {
    fn route<Request, Answer>(&mut self, name: &str, handler: Handler<Request, Answer>)
    where
        Request: DeserializeOwned,
        Answer: Serialize,
    {
        if name == self.call.route {
            self.answer = self.call.handle(handler, self.body).and_then(as_json);
        }
    }

    fn spread<Request, Answer>(&mut self, name: &str, handler: SpreadHandler<Request, Answer>)
    where
        Request: DeserializeOwned + 'static,
        Answer: Serialize + 'static,
    {
        let (call, body) = (self.call, self.body);
        if name == call.route {
            self.later = Some(Box::pin(async move {
                let (workshop, rest) = call.workshop(body)?;
                as_json(handler(&workshop, parse(&rest)?).await?)
            }));
        }
    }
}

fn as_json(answer: impl Serialize) -> Reply<String> {
    Ok(serde_json::to_string(&answer).map_err(std::io::Error::from)?)
}

impl ApiCall {
    /// A key that was not sent is empty. Only the routes under `table/` do without the owner's.
    pub fn admit(lobby: &Arc<Lobby>, route: &str, owner_key: &str, seat_key: &str) -> Reply<Self> {
        let is_for_a_seat = route.starts_with("table/");
        if !is_for_a_seat && !lobby.owner.is(owner_key) {
            return Err(Denial::forbidden(
                "This needs the owner's link. Open the whole address that `houserules serve` printed, or ask its owner for a link to a seat.",
            ));
        }
        let call = Self { lobby: lobby.clone(), route: route.to_owned(), visitor: lobby.admit(seat_key) };
        if is_for_a_seat || (route.starts_with("workshop/") && !seat_key.is_empty()) {
            call.visitor()?;
        }
        Ok(call)
    }

    pub fn most_body_bytes(&self) -> usize {
        if self.route.starts_with("table/") { MOST_SEAT_BODY_BYTES } else { MOST_BODY_BYTES }
    }

    /// What to wait for before [`ApiCall::answer`], if anything. It returns at once.
    pub fn wait(&self, body: &[u8]) -> Reply<Option<Wait>> {
        match self.route.as_str() {
            "table/scene" => Ok(watch::wait_for_scene(self.visitor()?, parse(body)?)),
            "table/news" => Ok(watch::wait_for_news(self.visitor()?, parse(body)?)),
            _ => Ok(None),
        }
    }

    /// For a host with no [`Workers`](crate::Workers). It can take seconds.
    pub fn answer(&self, body: &[u8]) -> Reply<String> {
        match pin!(self.answer_later(body)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => answer,
            Poll::Pending => unreachable!("only workers are waited for"),
        }
    }

    pub async fn answer_later(&self, body: &[u8]) -> Reply<String> {
        if self.route.starts_with("table/") {
            watch::welcome(self.visitor()?);
        }
        let mut dispatch = Dispatch { call: self, body, answer: Err(Denial::no_such_route()), later: None };
        routes(&mut dispatch);
        self.lobby.start_bots();
        self.lobby.keep_running_clocks();
        if let Some(later) = dispatch.later { later.await } else { dispatch.answer }
    }

    fn handle<Request: DeserializeOwned, Answer>(
        &self,
        handler: Handler<Request, Answer>,
        body: &[u8],
    ) -> Reply<Answer> {
        match handler {
            ForOwner(answer) => answer(&self.lobby, parse(body)?),
            AtTable(answer) => answer(self.visitor()?, parse(body)?),
            InWorkshop(answer) => {
                let (workshop, rest) = self.workshop(body)?;
                answer(&workshop, parse(&rest)?)
            }
        }
    }

    /// With no table, the request's `choice` says which game is meant. The rest of the request is given back.
    fn workshop(&self, body: &[u8]) -> Reply<(Workshop<'_>, Vec<u8>)> {
        let mut body: Map<String, Value> = parse(body)?;
        let workshop = match (&self.visitor, body.remove("choice")) {
            (Some(visitor), _) => Workshop::at_table(visitor),
            (None, Some(choice)) => Workshop::with_no_table(&self.lobby, parse(choice.to_string().as_bytes())?)?,
            (None, None) => return Err(Denial::no_such_table()),
        };
        Ok((workshop, Value::Object(body).to_string().into()))
    }

    fn visitor(&self) -> Reply<&Visitor> {
        self.visitor.as_ref().ok_or_else(Denial::no_such_table)
    }
}
