//! A preset: the choice of a game, its house rules and its options, kept in a TOML file.

use super::location::Location;
use model::ordering::Arrange;
use model::source::{Diagnostic, Span, suggest};
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The newest version of the format that this program reads.
const PRESET_VERSION: u64 = 2;
const KEYS: [&str; 7] = ["version", "game", "with", "without", "set", "opening", "seed"];

type TomlValue<'a> = Spanned<DeValue<'a>>;

/// A game or a house rule, as somebody asked for it.
pub(super) struct NamedRule {
    pub text: String,
    /// Where a relative path starts.
    pub folder: Location,
    /// `None` on the command line.
    pub span: Option<Span>,
}

#[derive(Default)]
pub(super) struct Preset {
    /// A pack of house rules may name none.
    pub game: Option<NamedRule>,
    pub with: Vec<NamedRule>,
    pub without: Vec<String>,
    pub options: BTreeMap<String, String>,
    pub opening: Vec<String>,
    pub version: Option<u64>,
    pub seed: Option<u64>,
}

/// `folder` is the preset's own.
pub(super) fn read(text: &str, file: u16, folder: &Location) -> Result<Preset, Vec<Diagnostic>> {
    let mut reader = PresetReader { file, folder, preset: Preset::default() };
    let table = DeTable::parse(text).map_err(|error| vec![reader.not_toml(text, &error)])?.into_inner();
    // A newer preset may have keys that are unknown here, so its version is all that there is to say.
    if let Some(version) = table.get("version") {
        reader.check_version(version).map_err(|error| vec![error])?;
    }
    let mut errors: Vec<_> = table.iter().filter_map(|(key, value)| reader.entry(key, value).err()).collect();
    errors.arrange_by_key(|error| error.span);
    if errors.is_empty() { Ok(reader.preset) } else { Err(errors) }
}

pub(super) fn names_no_game(file: u16) -> Diagnostic {
    Diagnostic::error(Span { file, start: 0, end: 0 }, "this preset names no game")
        .hint(r#"add a line `game = "NAME"`, or add this preset to a game with `--with`"#)
}

struct PresetReader<'a> {
    file: u16,
    folder: &'a Location,
    preset: Preset,
}

impl PresetReader<'_> {
    fn entry(&mut self, key: &Spanned<impl AsRef<str>>, value: &TomlValue) -> Result<(), Diagnostic> {
        let texts = |requests: Vec<NamedRule>| requests.into_iter().map(|request| request.text).collect();
        match key.get_ref().as_ref() {
            "version" => self.preset.version = Some(self.number(value)?),
            "game" => self.preset.game = Some(self.request(value)?),
            "with" => self.preset.with = self.requests(value)?,
            "without" => self.preset.without = texts(self.requests(value)?),
            "opening" => self.preset.opening = texts(self.requests(value)?),
            "seed" => self.preset.seed = Some(self.number(value)?),
            "set" => self.options(value)?,
            other => {
                let hint = match suggest(other, KEYS) {
                    Some(close) => format!("did you mean `{close}`?"),
                    None => format!("the keys are {}; a game's options go below a line `[set]`", KEYS.join(", ")),
                };
                return Err(self.error(key.span(), format!("a preset has no key `{other}`")).hint(hint));
            }
        }
        Ok(())
    }

    fn options(&mut self, value: &TomlValue) -> Result<(), Diagnostic> {
        let DeValue::Table(options) = value.get_ref() else {
            let error = self.error(value.span(), "expected a table of options");
            return Err(error.hint("write a line `[set]`, and below it `OPTION = VALUE` for each"));
        };
        for (name, value) in options {
            let text = match value.get_ref() {
                DeValue::String(text) => text.to_string(),
                DeValue::Boolean(truth) => truth.to_string(),
                DeValue::Integer(_) => self.number::<i64>(value)?.to_string(),
                _ => {
                    let error = self.error(value.span(), "expected a word in quotes, a whole number, true or false");
                    return Err(error.hint("every line below `[set]` is an option, so other keys go above it"));
                }
            };
            self.preset.options.insert(name.get_ref().to_string(), text);
        }
        Ok(())
    }

    fn check_version(&self, version: &TomlValue) -> Result<(), Diagnostic> {
        match self.number(version)? {
            0 => Err(self.error(version.span(), "there is no version 0").hint("write `version = 2`")),
            1..=PRESET_VERSION => Ok(()),
            _ => Err(self
                .error(version.span(), "this preset is from a newer version of Houserules")
                .hint(format!("this program reads up to version {PRESET_VERSION}; install a newer Houserules"))),
        }
    }

    /// A list of texts, or one alone.
    fn requests(&self, value: &TomlValue) -> Result<Vec<NamedRule>, Diagnostic> {
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(|item| self.request(item)).collect(),
            _ => Ok(vec![self.request(value)?]),
        }
    }

    fn request(&self, value: &TomlValue) -> Result<NamedRule, Diagnostic> {
        let text = value.get_ref().as_str().ok_or_else(|| self.error(value.span(), "expected a text in quotes"))?;
        Ok(NamedRule { text: text.trim().to_owned(), folder: self.folder.clone(), span: Some(self.span(value.span())) })
    }

    fn number<T: TryFrom<i128>>(&self, value: &TomlValue) -> Result<T, Diagnostic> {
        let digits = value.get_ref().as_integer().ok_or_else(|| self.error(value.span(), "expected a whole number"))?;
        let number = i128::from_str_radix(digits.as_str(), digits.radix()).ok().and_then(|wide| wide.try_into().ok());
        number.ok_or_else(|| self.error(value.span(), "this number is out of range"))
    }

    fn not_toml(&self, text: &str, error: &toml::de::Error) -> Diagnostic {
        let range = error.span().unwrap_or(0..0);
        let (before, after) = text.split_at(text.floor_char_boundary(range.start));
        let line = [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
        let error = self.error(range, format!("this is not valid TOML: {}", error.message()));
        if line.contains(['“', '”', '‘', '’']) {
            error.hint("curly quotes do not mark a text: type a straight `\"`")
        } else {
            error.hint(r#"a line looks like `game = "NAME"` or `with = ["RULE", "RULE"]`"#)
        }
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(range), message)
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.file, start: range.start as u32, end: range.end as u32 }
    }
}
