//! `houserules lsp`: carries an editor's questions to `authoring::assist`.
//!
//! Questions are answered at once, from the checked tree. Compiling and running tests happen on other threads.

mod answers;
mod background;
mod documents;
mod encoding;
mod places;

use answers::RequestError;
use background::Background;
use documents::Documents;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{DidChangeWatchedFiles, Exit, Notification as _};
use lsp_types::request::{ExecuteCommand, RegisterCapability, Request as _, Shutdown};
use serde_json::{Value, json};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Other files that an open one may depend on.
const WATCHED: &str = "**/*.{rules,toml,snapshot,csv,tsv,png,jpg,jpeg,webp,svg}";

/// Serves on standard input and output, until the editor says `exit` or goes away.
pub fn serve(stack_bytes: usize) -> Result<(), Box<dyn Error>> {
    let (connection, _threads) = Connection::stdio();
    let (id, client) = connection.initialize_start()?;
    let about = json!({ "name": "houserules", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": answers::capabilities(), "serverInfo": about }))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(request_to_watch().into())?;
    }

    let copies = tempfile::TempDir::with_prefix("houserules-shipped-")?;
    let mut documents = Documents::new(&client, copies.path())?;
    let sender = connection.sender.clone();
    let background = Background::start(move |message| drop(sender.send(message)), stack_bytes)?;
    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Notification(notification) if notification.method == Exit::METHOD => {
                return if is_shut_down { Ok(()) } else { Err("the editor said `exit` before `shutdown`".into()) };
            }
            Message::Request(request) if is_shut_down => {
                let (code, message) = (ErrorCode::InvalidRequest as i32, "The server has been shut down.".into());
                connection.sender.send(Response::new_err(request.id, code, message).into())?;
            }
            Message::Request(request) if request.method == Shutdown::METHOD => {
                is_shut_down = true;
                connection.sender.send(Response::new_ok(request.id, ()).into())?;
            }
            Message::Request(request) if request.method == ExecuteCommand::METHOD => {
                background.run_test(documents.clone(), request)?;
            }
            Message::Request(request) => connection.sender.send(respond(&documents, request).into())?,
            Message::Notification(notification) => {
                if !is_shut_down && documents.take_up(notification) {
                    background.check(documents.clone());
                }
            }
            Message::Response(_) => {}
        }
    }
    Ok(())
}

fn request_to_watch() -> Request {
    let options = json!({ "watchers": [{ "globPattern": WATCHED }] });
    let registration = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
    Request::new(
        "watch".to_owned().into(),
        RegisterCapability::METHOD.into(),
        json!({ "registrations": [registration] }),
    )
}

/// If answering panics, only this request fails.
fn respond(documents: &Documents, request: Request) -> Response {
    let answer = catch_unwind(AssertUnwindSafe(|| answers::answer(documents, &request.method, &request.params)));
    let bug = |_| Err(RequestError { code: ErrorCode::InternalError, message: "Houserules has a bug here.".into() });
    match answer.unwrap_or_else(bug) {
        Ok(result) => Response::new_ok(request.id, result),
        Err(RequestError { code, message }) => Response::new_err(request.id, code as i32, message),
    }
}

fn notification(method: &str, params: Value) -> Message {
    Notification { method: method.into(), params }.into()
}
