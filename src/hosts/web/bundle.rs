//! Writes the page, its scripts, its styles and its engine as one file.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use model::source::escape_markup;
use rust_embed::{Embed, EmbeddedFile};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use table::{PageFiles, Parcel};

/// The WebAssembly, gzipped.
#[cfg(feature = "page")]
pub const ENGINE: Option<&[u8]> =
    Some(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/target/page/houserules.wasm.gz")));
#[cfg(not(feature = "page"))]
pub const ENGINE: Option<&[u8]> = None;

const CONTENTS_TAG: &str = r#"<script type="application/json" id="houserules-contents">"#;

#[derive(Embed)]
#[folder = "src/hosts/web/page"]
struct HostFiles;

/// `engine` is the gzipped WebAssembly. With a parcel, the page opens on that game.
pub fn page(engine: &[u8], parcel: Option<&Parcel>, seed: Option<u64>) -> String {
    let index = text_of(PageFiles::get("index.html"));
    let sheets = index.lines().filter(|line| line.contains(r#"rel="stylesheet""#));
    let style: String = sheets.map(|line| text_of(line.split('"').nth(3).and_then(PageFiles::get))).collect();
    let icon = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(text_of(PageFiles::get("icon.svg"))));

    let of_table = PageFiles::iter().map(|name| (text_of(PageFiles::get(&name)), name));
    let of_host = HostFiles::iter().map(|name| (text_of(HostFiles::get(&name)), name));
    let scripts = of_table.chain(of_host).filter(|(_, name)| name.ends_with(".js"));
    let mut scripts: BTreeMap<_, _> = scripts.map(|(text, name)| (name, text.replace("icon.svg", &icon))).collect();
    let loader = scripts.remove("loader.js").unwrap_or_default();

    let (loader_hash, style_hash) = (hash(&loader), hash(&style));
    let title = escape_markup(parcel.map_or("Houserules", |parcel| &parcel.title));
    let contents = in_script(json!({ "scripts": scripts, "engine": BASE64_STANDARD.encode(engine) }));
    let opening = in_script(json!({ "parcel": parcel, "seed": seed.map(|seed| seed.to_string()) }));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src {loader_hash} blob: 'wasm-unsafe-eval'; style-src {style_hash}; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{style}</style>
<script type="application/json" id="houserules-opening">{opening}</script>
{CONTENTS_TAG}{contents}</script>
<script type="module">{loader}</script>
</head>
<body><noscript>This page needs JavaScript.</noscript></body>
</html>
"#
    )
}

pub fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains(CONTENTS_TAG)
}

/// With the line ends that a browser gives it, or its hash would not fit.
fn text_of(file: Option<EmbeddedFile>) -> String {
    file.map(|file| String::from_utf8_lossy(&file.data).replace("\r\n", "\n")).unwrap_or_default()
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

/// Nothing in it can end its element.
fn in_script(value: serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
