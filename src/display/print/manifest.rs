//! What a print holds, so that a later one can leave out what has not changed.

use super::component::Component;
use super::kit::Kit;
use crate::words::RulebookEntry;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;
pub(super) const TAG_START: &str = r#"<meta name="houserules-print" content=""#;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    components: Vec<Listed>,
    /// The digests of the rulebook's entries.
    entries: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    name: String,
    /// Of its drawing.
    digest: String,
    count: u64,
    is_estimate: bool,
}

impl Manifest {
    pub fn of(kit: &Kit) -> Self {
        let listed = |it: &Component| Listed {
            name: it.name.clone(),
            digest: digest_of(it),
            count: it.count,
            is_estimate: it.is_estimate,
        };
        let entries = kit.book.sections.values().flatten().map(digest_of_entry);
        let entries = entries.chain([digest(&kit.book.wording.info.doc)]).collect();
        Self { version: VERSION, components: kit.components.iter().map(listed).collect(), entries }
    }

    /// From a file that `print` wrote. The error says what is wrong with the file.
    pub fn read(html: &str) -> Result<Self, &'static str> {
        let encoded = html.split_once(TAG_START).and_then(|(_, rest)| rest.split('"').next());
        let json = BASE64_STANDARD.decode(encoded.ok_or("is not a file that `print` wrote")?).unwrap_or_default();
        match serde_json::from_slice::<serde_json::Value>(&json) {
            Ok(value) if value["version"].as_u64() > Some(VERSION.into()) => Err("was written by a later Houserules"),
            read => read.and_then(serde_json::from_value).map_err(|_| "is damaged"),
        }
    }

    /// As it stands in a printout. [`Self::read`] needs no more of one.
    pub(super) fn tag(&self) -> String {
        format!(r#"{TAG_START}{}">"#, BASE64_STANDARD.encode(serde_json::to_vec(self).unwrap_or_default()))
    }

    /// How many copies of a component it lacks. Two estimates of one count may differ by half, and mean the same.
    pub(super) fn lacks(&self, component: &Component) -> u64 {
        let digest = digest_of(component);
        let same = self.components.iter().filter(|it| it.name == component.name && it.digest == digest);
        let copies: u64 = same.map(|it| it.count).sum();
        let more = component.count.saturating_sub(copies);
        if component.is_estimate && copies > 0 && more <= copies.div_ceil(2) { 0 } else { more }
    }

    pub(super) fn has_entry(&self, entry: &RulebookEntry) -> bool {
        self.entries.contains(&digest_of_entry(entry))
    }

    pub(super) fn has_goal(&self, goal: &str) -> bool {
        self.entries.contains(&digest(goal))
    }

    /// Its components that a later one has fewer of, with how many fewer.
    pub(super) fn dropped_by(&self, later: &Self) -> Vec<(&str, u64)> {
        let kept = |old: &Listed| {
            later
                .components
                .iter()
                .find(|new| new.name == old.name && new.digest == old.digest)
                .map_or(0, |new| if new.is_estimate { old.count } else { new.count })
        };
        let dropped = self.components.iter().map(|old| (old.name.as_str(), old.count.saturating_sub(kept(old))));
        dropped.filter(|&(_, count)| count > 0).collect()
    }
}

fn digest_of(component: &Component) -> String {
    digest(&(component.face.icon() + &component.back.deck))
}

fn digest_of_entry(entry: &RulebookEntry) -> String {
    digest(&format!("{}\n{}", entry.title, entry.paragraphs.join("\n")))
}

fn digest(text: &str) -> String {
    BASE64_STANDARD.encode(&Sha256::digest(text)[..9])
}
