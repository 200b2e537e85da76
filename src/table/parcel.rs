//! A game with its house rules, packed to be sent in a link or a page. Shipped files go by name, and others whole.

use super::folder::stamp;
use super::project::{ChosenRules, TextsByName, shipped_texts, stem};
use super::saved_rules::{Origin, choice_of, path_from};
use game::load::{GameChoice, Workspace};
use game::{Game, Recipe};
use language::syntax;
use model::source::{Attachment, SourceFile};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Parcel {
    version: u32,
    pub title: String,
    /// It names its own files as if they were in the current folder.
    choice: ChosenRules,
    files: TextsByName,
    /// Of all the rules, the shipped ones too.
    digest: String,
}

/// A parcel's files and choice, in a folder that is named for their text, so that they replace nothing.
pub struct Unpacked {
    pub files: TextsByName,
    pub choice: GameChoice,
}

impl Parcel {
    /// It is unpacked again, to be sure that it gives the same rules.
    pub fn pack(workspace: &Workspace, game: &Game, opening: Vec<String>) -> Result<Self, String> {
        let (mut files, mut origins, mut is_base_sent) = (TextsByName::new(), Vec::new(), false);
        for (index, (source, role)) in game.recipe().files.iter().zip(&game.rulebook().files).enumerate().skip(1) {
            let is_game = role.is_of_game && usize::from(role.head) == index;
            let shipped = shipped_texts().find(|(_, text)| *text == source.text).map(|(path, _)| path);
            // A shipped game would not find a base that was changed.
            let shipped = shipped.filter(|_| !(is_game && is_base_sent));
            is_base_sent |= is_game && shipped.is_none();
            let name = match game.recipe().files[..=index].iter().rfind(|file| !file.is_attachment()) {
                Some(asker) if source.is_attachment() => sent_as(&asker.name, &source.name),
                _ => format!("{}.rules", stem(&source.name)),
            };
            let shipped = shipped.filter(|_| !source.is_attachment());
            let is_another = |earlier: String| !source.is_attachment() || earlier != source.text;
            if shipped.is_none() && files.insert(name.clone(), source.text.clone()).is_some_and(is_another) {
                return Err(format!("two of these files are named {name}; rename one"));
            }
            origins.push(shipped.map_or(Origin::Own(name), Origin::Shipped));
        }
        let choice = GameChoice { opening, ..choice_of(game, &origins) };
        let (title, digest) = (game.info().title.clone(), digest(game.recipe()));
        let parcel = Self { version: VERSION, title, choice: choice.into(), files, digest };

        let Unpacked { files, choice } = parcel.unpack()?;
        let folder = workspace.folder.join(parcel.folder());
        let elsewhere = Workspace { folder, overrides: files, is_confined: false, ..workspace.clone() };
        match elsewhere.sources(&choice) {
            Ok(sources) if parcel.holds(&sources.recipe) => Ok(parcel),
            _ => Err("these rules cannot be shared: they need another prelude, or files in a certain order".into()),
        }
    }

    /// Reads one that anybody may have written.
    pub fn read(value: serde_json::Value) -> Result<Self, String> {
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err("it was shared from a newer Houserules".into());
        }
        serde_json::from_value(value).map_err(|error| format!("it is damaged: {error}"))
    }

    pub fn unpack(&self) -> Result<Unpacked, String> {
        let sources = self.files.iter().map(|(name, text)| SourceFile { name: name.clone(), text: text.clone() });
        syntax::check_size(&Vec::from_iter(sources)).map_err(|error| error.message)?;
        let folder = self.folder();
        let place = |name: &String| match name.strip_suffix(".rules") {
            _ if Attachment::named(name).is_some() => {
                Attachment::is_plain_path(name).then(|| format!("{folder}/{name}"))
            }
            _ if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', ':']) => None,
            Some(_) => self.files.contains_key(name).then(|| format!("{folder}/{name}")),
            None => (!name.contains('.') && !self.files.contains_key(name)).then(|| name.clone()),
        };
        let place =
            |name| place(name).ok_or_else(|| format!("{name} is neither shipped nor a rule file that it holds"));
        let files = self.files.iter().map(|(name, text)| Ok((place(name)?, text.clone())));
        let choice = GameChoice {
            game: place(&self.choice.game)?,
            with: self.choice.with.iter().map(place).collect::<Result<_, _>>()?,
            ..self.choice.clone().into()
        };
        Ok(Unpacked { files: files.collect::<Result<_, String>>()?, choice })
    }

    /// Whether these are the very rules that were packed.
    pub fn holds(&self, recipe: &Recipe) -> bool {
        digest(recipe) == self.digest
    }

    fn folder(&self) -> String {
        format!("shared-{}", &stamp(&serde_json::json!(self.files).to_string())[..10])
    }
}

/// An attachment keeps its place beside its rule file, or in the folder that is named like that.
fn sent_as(asker: &str, attachment: &str) -> String {
    let path = path_from(asker, attachment);
    match path.split_once('/') {
        Some((folder, rest)) if stem(asker) == stem(&format!("{folder}.rules")) => format!("{}/{rest}", stem(asker)),
        _ => path.to_owned(),
    }
}

fn digest(recipe: &Recipe) -> String {
    stamp(&recipe.files.iter().map(|file| stamp(&file.text)).collect::<String>())
}
