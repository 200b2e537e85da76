//! The slow work: compiling each open file for its diagnostics, and running tests.

use super::documents::{Document, Documents};
use super::notification;
use super::places::LineIndex;
use authoring::assist::{self, Category, FileRange};
use authoring::testing::{self, TestSettings};
use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::notification::{Notification as _, PublishDiagnostics, ShowMessage};
use lsp_types::{DiagnosticSeverity, MessageType, Range};
use model::source::{Diagnostic, Severity, SourceFile, Span};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;

pub const RUN_TEST: &str = "houserules.runTest";

type Outbox = Arc<dyn Fn(Message) + Send + Sync>;

pub struct Background {
    outbox: Outbox,
    news: mpsc::Sender<CheckerInput>,
    stack_bytes: usize,
}

enum CheckerInput {
    Edited(Documents),
    Tested { uri: String, version: Value, test: String, failure: Option<Value> },
}

/// Keeps the diagnostics of the open files up to date.
struct Checker {
    outbox: Outbox,
    documents: Option<Documents>,
    /// The files that have diagnostics on show.
    shown: BTreeSet<String>,
    /// By file and test. Each stands until the next edit.
    failures: BTreeMap<(String, String), Value>,
}

impl Background {
    pub fn start(outbox: impl Fn(Message) + Send + Sync + 'static, stack_bytes: usize) -> io::Result<Self> {
        let (outbox, (news, inbox)): (Outbox, _) = (Arc::new(outbox), mpsc::channel());
        let mut checker =
            Checker { outbox: outbox.clone(), documents: None, shown: BTreeSet::new(), failures: BTreeMap::new() };
        thread::Builder::new().stack_size(stack_bytes).spawn(move || {
            while let Ok(first) = inbox.recv() {
                // Of the edits that came during a check, only the last needs one.
                [first].into_iter().chain(inbox.try_iter()).for_each(|news| checker.hear(news));
                // A bug that one text brings out must not end the checking of the next.
                let _ = catch_unwind(AssertUnwindSafe(|| checker.publish()));
            }
        })?;
        Ok(Self { outbox, news, stack_bytes })
    }

    pub fn check(&self, documents: Documents) {
        let _ = self.news.send(CheckerInput::Edited(documents));
    }

    /// Answers a request whose arguments are a file's address and a test's name.
    pub fn run_test(&self, documents: Documents, request: Request) -> io::Result<()> {
        let (outbox, news) = (self.outbox.clone(), self.news.clone());
        let run = move || {
            let [uri, test] = [0, 1].map(|index| request.params["arguments"][index].as_str().unwrap_or_default());
            let Some((document, line)) =
                documents.open.get(uri).and_then(|open| Some((open, line_of_test(open, test)?)))
            else {
                let message = format!("No open file has a test \"{test}\".");
                return outbox(Response::new_err(request.id, ErrorCode::InvalidParams as i32, message).into());
            };
            let details = failure_of(&documents, document, test);
            let message = match &details {
                None => json!({ "type": MessageType::INFO, "message": format!("\"{test}\" passed.") }),
                Some(_) => {
                    json!({ "type": MessageType::ERROR, "message": format!("\"{test}\" failed. Its first line says how.") })
                }
            };
            let failure = details
                .as_ref()
                .map(|details| json!({ "range": line, "severity": DiagnosticSeverity::ERROR, "message": details }));
            let version = document.version.clone();
            let _ = news.send(CheckerInput::Tested { uri: uri.into(), version, test: test.into(), failure });
            outbox(notification(ShowMessage::METHOD, message));
            outbox(Response::new_ok(request.id, json!({ "passed": details.is_none(), "details": details })).into());
        };
        thread::Builder::new().stack_size(self.stack_bytes).spawn(run).map(drop)
    }
}

fn line_of_test(document: &Document, test: &str) -> Option<Range> {
    let mut headings = assist::outline(&document.text).into_iter();
    let found = headings.find(|heading| heading.category == Category::Test && heading.title == test)?;
    Some(LineIndex::new(&document.text).span(found.name))
}

fn failure_of(documents: &Documents, document: &Document, test: &str) -> Option<String> {
    let settings = TestSettings { only: Some(test.into()), ..TestSettings::default() };
    match testing::run(&documents.workspace(), std::slice::from_ref(&document.path), &settings) {
        Ok(report) => report.failures.into_iter().next().map(|failure| failure.details),
        Err(cause) => Some(cause),
    }
}

impl Checker {
    fn hear(&mut self, news: CheckerInput) {
        match news {
            CheckerInput::Edited(documents) => {
                self.failures.clear();
                self.documents = Some(documents);
            }
            CheckerInput::Tested { uri, version, test, failure } => {
                let document = self.documents.as_ref().and_then(|documents| documents.open.get(&uri));
                match failure.filter(|_| document.is_some_and(|document| document.version == version)) {
                    Some(failure) => self.failures.insert((uri, test), failure),
                    None => self.failures.remove(&(uri, test)),
                };
            }
        }
    }

    fn publish(&mut self) {
        let Some(documents) = &self.documents else { return };
        let send = |params| (self.outbox)(notification(PublishDiagnostics::METHOD, params));
        for closed in self.shown.iter().filter(|uri| !documents.open.contains_key(*uri)) {
            send(json!({ "uri": closed, "diagnostics": [] }));
        }
        let workspace = documents.workspace();
        for (uri, document) in &documents.open {
            let found = assist::problems(&workspace, &document.path, &document.text);
            let problems = found.list.iter().map(|problem| diagnostic(documents, &found.files, problem));
            let failures =
                self.failures.iter().filter(|((file, _), _)| file == uri).map(|(_, failure)| failure.clone());
            let diagnostics: Value = problems.chain(failures).collect();
            send(json!({ "uri": uri, "version": document.version, "diagnostics": diagnostics }));
        }
        self.shown = documents.open.keys().cloned().collect();
    }
}

fn diagnostic(documents: &Documents, files: &[SourceFile], problem: &Diagnostic) -> Value {
    let note = |(span, message): &(Span, String)| {
        let source = files.get(usize::from(span.file))?.clone();
        let place =
            FileRange { path: documents.path_named(&source), source, range: span.start as usize..span.end as usize };
        Some(json!({ "location": documents.location(&place), "message": message }))
    };
    let hint = problem.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    json!({
        "range": LineIndex::new(&files[0].text).span(problem.span.unwrap_or_default()),
        "severity": if problem.severity == Severity::Error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING },
        "source": "houserules",
        "message": format!("{}{hint}", problem.message),
        "relatedInformation": problem.notes.iter().filter_map(note).collect::<Value>(),
    })
}
