//! Which answer each request gets.

use super::background::RUN_TEST;
use super::documents::{Document, Documents};
use super::encoding;
use super::places::LineIndex;
use authoring::assist::{self, Analysis, Category, FileRange, Heading};
use language::syntax;
use lsp_server::ErrorCode;
use lsp_types::{Position, PositionEncodingKind, TextDocumentSyncKind};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct RequestError {
    pub code: ErrorCode,
    pub message: String,
}

/// A request about one open file.
struct FileRequest<'a> {
    documents: &'a Documents,
    uri: &'a str,
    document: &'a Document,
    lines: LineIndex<'a>,
    params: &'a Value,
}

type RequestResult = Result<Value, RequestError>;

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": PositionEncodingKind::UTF16,
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["("] },
        "hoverProvider": true,
        "definitionProvider": true,
        "implementationProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeLensProvider": {},
        "codeActionProvider": true,
        "executeCommandProvider": { "commands": [RUN_TEST] },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": encoding::TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": [] },
            "full": true,
        },
    })
}

pub fn answer(documents: &Documents, method: &str, params: &Value) -> RequestResult {
    let answerer: fn(&FileRequest) -> RequestResult = match method.strip_prefix("textDocument/").unwrap_or_default() {
        "completion" => completion,
        "hover" => hover,
        "definition" => definition,
        "implementation" => hooks,
        "references" => references,
        "prepareRename" => prepare_rename,
        "rename" => rename,
        "documentSymbol" => symbols,
        "formatting" => formatting,
        "codeLens" => test_lenses,
        "codeAction" => test_actions,
        "semanticTokens/full" => |asked| Ok(json!(encoding::tokens(&asked.document.text))),
        _ => {
            return Err(RequestError {
                code: ErrorCode::MethodNotFound,
                message: format!("There is no method {method}."),
            });
        }
    };
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
    let document = documents.open.get(uri).ok_or_else(|| invalid(format!("The file {uri} is not open.")))?;
    answerer(&FileRequest { documents, uri, document, lines: LineIndex::new(&document.text), params })
}

fn invalid(message: impl ToString) -> RequestError {
    RequestError { code: ErrorCode::InvalidParams, message: message.to_string() }
}

fn failed(message: String) -> RequestError {
    RequestError { code: ErrorCode::RequestFailed, message }
}

impl FileRequest<'_> {
    fn offset_of(&self, position: &Value) -> Result<usize, RequestError> {
        Ok(self.lines.offset(Position::deserialize(position).map_err(invalid)?))
    }

    fn offset(&self) -> Result<usize, RequestError> {
        self.offset_of(&self.params["position"])
    }

    fn analysis(&self) -> Analysis {
        Analysis::of_path(&self.documents.workspace(), &self.document.path, &self.document.text)
    }

    fn locations(&self, places: Vec<FileRange>) -> RequestResult {
        Ok(places.iter().map(|place| self.documents.location(place)).collect())
    }

    fn tests(&self) -> impl Iterator<Item = Heading> {
        assist::outline(&self.document.text).into_iter().filter(|heading| heading.category == Category::Test)
    }

    fn run_command(&self, test: &Heading) -> Value {
        json!({ "title": "Run test", "command": RUN_TEST, "arguments": [self.uri, test.title] })
    }
}

fn completion(asked: &FileRequest) -> RequestResult {
    let completions = asked.analysis().completions(asked.offset()?);
    let range = asked.lines.range(completions.word);
    Ok(completions.items.iter().enumerate().map(|(rank, item)| encoding::completion(item, rank, range)).collect())
}

fn hover(asked: &FileRequest) -> RequestResult {
    let hover = asked.analysis().hover(asked.offset()?);
    Ok(hover.map(|hover| json!({ "contents": encoding::hover(&hover), "range": asked.lines.span(hover.word) })).into())
}

fn definition(asked: &FileRequest) -> RequestResult {
    let analysis = asked.analysis();
    Ok(analysis.definition(asked.offset()?).map(|span| asked.documents.location(&analysis.place(span))).into())
}

fn hooks(asked: &FileRequest) -> RequestResult {
    asked.locations(asked.analysis().hooks(&asked.documents.workspace(), asked.offset()?))
}

fn references(asked: &FileRequest) -> RequestResult {
    let (analysis, offset) = (asked.analysis(), asked.offset()?);
    let mut places = analysis.references(&asked.documents.workspace(), offset);
    if asked.params["context"]["includeDeclaration"] == false {
        let declaration = analysis.definition(offset).map(|span| analysis.place(span));
        places.retain(|place| Some(place) != declaration.as_ref());
    }
    asked.locations(places)
}

fn prepare_rename(asked: &FileRequest) -> RequestResult {
    Ok(json!(asked.lines.span(asked.analysis().renameable(asked.offset()?).map_err(failed)?)))
}

fn rename(asked: &FileRequest) -> RequestResult {
    if asked.documents.is_shipped_copy(&asked.document.path) {
        return Err(failed("This is a copy of a shipped file, and is only for reading.".into()));
    }
    let new = asked.params["newName"].as_str().unwrap_or_default();
    let places = asked.analysis().rename(&asked.documents.workspace(), asked.offset()?, new).map_err(failed)?;
    let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for place in &places {
        let range = LineIndex::new(&place.source.text).range(place.range.clone());
        changes.entry(asked.documents.uri(place)).or_default().push(json!({ "range": range, "newText": new }));
    }
    Ok(json!({ "changes": changes }))
}

fn symbols(asked: &FileRequest) -> RequestResult {
    Ok(assist::outline(&asked.document.text).iter().map(|heading| encoding::symbol(heading, &asked.lines)).collect())
}

/// A file with mistakes is left alone, and its diagnostics say why.
fn formatting(asked: &FileRequest) -> RequestResult {
    let Document { text, has_crlf, .. } = asked.document;
    let tidy = syntax::format(text).ok().filter(|tidy| tidy != text);
    let tidy = tidy.map(|tidy| if *has_crlf { tidy.replace('\n', "\r\n") } else { tidy });
    Ok(tidy.into_iter().map(|tidy| json!({ "range": asked.lines.range(0..text.len()), "newText": tidy })).collect())
}

fn test_lenses(asked: &FileRequest) -> RequestResult {
    let lens = |test: Heading| json!({ "range": asked.lines.span(test.name), "command": asked.run_command(&test) });
    Ok(asked.tests().map(lens).collect())
}

fn test_actions(asked: &FileRequest) -> RequestResult {
    let offset = asked.offset_of(&asked.params["range"]["start"])? as u32;
    let around = asked.tests().filter(|test| (test.whole.start..=test.whole.end).contains(&offset));
    Ok(around.map(|test| asked.run_command(&test)).collect())
}
