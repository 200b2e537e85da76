//! The owner's requests about rule files: those of a table's game, or of a game that is not being played.

mod applying;
mod assisting;
mod checking;
mod files;
mod interplay;
mod judging;
mod naming;
mod position;
mod sharing;
mod simulation;
mod snapshots;
mod templates;
mod test_writing;
mod testing;
mod workbench;

pub use naming::new_game;

use super::json::reply;
use crate::denial::{Denial, Reply};
use crate::lobby::{Lobby, Visitor};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use workbench::Workbench;

/// With no table, the request's `choice` says which game is meant.
pub fn dispatch(lobby: &Lobby, visitor: Option<&Visitor>, route: &str, body: &[u8]) -> Reply<String> {
    let mut body: Map<String, Value> = super::json::parse(body)?;
    let bench = &match (visitor, body.remove("choice")) {
        (Some(visitor), _) => Workbench::at_table(visitor),
        (None, Some(choice)) => Workbench::with_no_table(lobby, read(choice)?)?,
        (None, None) => return Err(Denial::no_such_table()),
    };
    let body = Value::Object(body);
    match route {
        "files" => reply(files::list(bench)),
        "save" => reply(files::save(bench, read(body)?)),
        "draft" => reply(files::keep_draft(bench, read(body)?)),
        "new-rule" => reply(naming::new_rule(bench, read(body)?)),
        "templates" => reply(templates::list(bench)),
        "interplay" => reply(interplay::search(bench, read(body)?)),
        "show-game" => reply(interplay::show_game(bench, read(body)?)),
        "rename" => reply(naming::rename(bench, read(body)?)),
        "position" => reply(position::describe(bench, read(body)?)),
        "play" => reply(position::play(bench, read(body)?)),
        "add-test" => reply(test_writing::add_test(bench, read(body)?)),
        "accept" => reply(snapshots::accept(bench, read(body)?)),
        "check" => reply(checking::check(bench, read(body)?)),
        "complete" => reply(assisting::complete(bench, read(body)?)),
        "explain" => reply(assisting::explain(bench, read(body)?)),
        "reference" => reply(assisting::reference(bench, read(body)?)),
        "share" => reply(sharing::share(bench, read(body)?)),
        "apply" => reply(applying::apply(bench, read(body)?)),
        "test-block" => reply(test_writing::test_block(bench, read(body)?)),
        "test" => reply(testing::test(bench, read(body)?)),
        "judge" => reply(judging::judge(bench, read(body)?)),
        "simulate" => reply(simulation::simulate(bench, read(body)?)),
        _ => Err(Denial::no_such_route()),
    }
}

fn read<Request: DeserializeOwned>(value: Value) -> Reply<Request> {
    serde_json::from_value(value).map_err(Denial::unreadable)
}
