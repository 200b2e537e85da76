//! Gives each option its value.

use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::{Ground, Origin, Setting};
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::Rulebook;
use language::check::rulebook::OptionDeclaration;
use model::OptionInfo;
use model::source::{Diagnostic, Span};
use std::collections::BTreeMap;

/// What an option can be.
enum Allowed {
    Numbers { low: i64, high: i64 },
    OneOf(Vec<(String, Setting)>),
}

pub fn settle(ground: &mut Ground, book: &Rulebook, given: &BTreeMap<String, String>) -> Lowering<Vec<OptionInfo>> {
    let known = || book.options.iter().map(|option| book.name(option.name).text.as_str());
    if let Some(name) = given.keys().find(|name| known().all(|known| plain_spelling(known) != plain_spelling(name))) {
        let all = known().collect::<Vec<_>>().join(", ");
        let hint = if all.is_empty() { "it has no options".into() } else { format!("its options are {all}") };
        let error = Diagnostic::error(None, format!("this game has no option `{name}`"));
        return Err(error.hint(hint).did_you_mean(name, known()).into());
    }
    let (given, mut options) = (with_halves_apart(book, given)?, Vec::new());
    for option in &book.options {
        let name = book.name(option.name);
        let (allowed, default) = read_declaration(&mut Evaluator::new(book, ground, false), option)?;
        let default_span = option.default.as_ref().unwrap_or(&option.values).span;
        let mut setting = allowed.read(&name.text, &default, Some(default_span))?;
        if let Some((_, text)) = given.iter().find(|(given, _)| plain_spelling(given) == plain_spelling(&name.text)) {
            setting = allowed.read(&name.text, text, None)?;
        }
        if option.half_of.is_some() && !matches!(setting, Setting::Truth(_)) {
            return refuse(option.values.span, "an option that is a half is `in [false, true]`");
        }
        ground.settings.insert(option.name, setting);
        options.push(OptionInfo {
            name: name.text.clone(),
            doc: book.clauses[name.clause.index()].doc.clone(),
            value: text_of(setting, ground, book),
            default,
            choices: allowed.choices().map(str::to_owned).collect(),
            range: if let Allowed::Numbers { low, high } = allowed { Some((low, high)) } else { None },
        });
    }
    Ok(options)
}

/// Takes `6.5` as `6`, with the option that is its half set to true.
fn with_halves_apart(book: &Rulebook, given: &BTreeMap<String, String>) -> Lowering<BTreeMap<String, String>> {
    let mut given: BTreeMap<_, _> = given.iter().map(|(name, text)| (plain_spelling(name), text.clone())).collect();
    for (half, whole) in book.options.iter().filter_map(|option| Some((option.name, option.half_of?))) {
        let [half, whole] = [half, whole].map(|name| plain_spelling(&book.name(name).text));
        let Some(text) = given.get(&whole).cloned() else { continue };
        let Some((number, fraction)) = text.trim().split_once('.') else { continue };
        let has_half = match fraction.trim_end_matches('0') {
            "5" if !number.starts_with('-') => "true",
            "" => "false",
            _ => return refuse(None, format!("the option `{whole}` takes a whole number or a half, but is `{text}`")),
        };
        if given.insert(half.clone(), has_half.into()).is_some_and(|said| plain_spelling(&said) != has_half) {
            return refuse(None, format!("`{whole}` is `{text}`, so `{half}` must be {has_half}"));
        }
        given.insert(whole, number.into());
    }
    Ok(given)
}

/// Also gives the default, as text.
fn read_declaration(values: &mut Evaluator, option: &OptionDeclaration) -> Lowering<(Allowed, String)> {
    let listed = values.evaluate(&option.values)?;
    let allowed = allowed(values, listed).map_err(|halt| halt.at(option.values.span))?;
    let default = match (&option.default, &allowed) {
        (Some(expr), _) => {
            let value = values.evaluate(expr)?;
            let setting = as_setting(values, &value).map_err(|halt| halt.at(expr.span))?;
            text_of(setting, values.ground, values.book)
        }
        (None, Allowed::Numbers { low, .. }) => low.to_string(),
        (None, Allowed::OneOf(choices)) => choices[0].0.clone(),
    };
    Ok((allowed, default))
}

fn allowed(values: &Evaluator, listed: Value) -> Lowering<Allowed> {
    match listed {
        Value::Range(low, high) => Ok(Allowed::Numbers { low: values.fixed(low)?, high: values.fixed(high)? }),
        Value::List(items) if !items.is_empty() => {
            let named = |setting| (text_of(setting, values.ground, values.book), setting);
            items
                .iter()
                .map(|(item, _)| as_setting(values, item).map(named))
                .collect::<Lowering<_>>()
                .map(Allowed::OneOf)
        }
        _ => ill_typed(),
    }
}

fn as_setting(values: &Evaluator, value: &Value) -> Lowering<Setting> {
    Ok(match value {
        Value::Number(number) => Setting::Number(values.fixed(*number)?),
        Value::Truth(truth) => Setting::Truth(values.fixed(*truth)? != 0),
        Value::Word(word) => Setting::Word(values.ground.words.origin(values.fixed(word.id)? as u16)),
        _ => return ill_typed(),
    })
}

fn text_of(setting: Setting, ground: &Ground, book: &Rulebook) -> String {
    match setting {
        Setting::Number(number) => number.to_string(),
        Setting::Truth(truth) => truth.to_string(),
        Setting::Word(Origin::Declared(name)) => book.name(name).written.clone(),
        Setting::Word(origin) => ground.words.name(ground.words.from(origin)).into(),
    }
}

impl Allowed {
    fn choices(&self) -> impl Iterator<Item = &str> {
        let choices = if let Self::OneOf(choices) = self { choices.as_slice() } else { &[] };
        choices.iter().map(|(text, _)| text.as_str())
    }

    fn read(&self, option: &str, text: &str, span: Option<Span>) -> Lowering<Setting> {
        let (found, allowed) = match self {
            Self::Numbers { low, high } => {
                let number = text.trim().parse().ok().filter(|number| (low..=high).contains(&number));
                (number.map(Setting::Number), format!("a number from {low} to {high}"))
            }
            Self::OneOf(choices) => {
                let found = choices.iter().find(|(choice, _)| plain_spelling(choice) == plain_spelling(text));
                (
                    found.map(|&(_, setting)| setting),
                    format!("one of {}", self.choices().collect::<Vec<_>>().join(", ")),
                )
            }
        };
        found.ok_or_else(|| {
            let error = Diagnostic::error(span, format!("the option `{option}` must be {allowed}, but is `{text}`"));
            error.did_you_mean(text, self.choices().filter(|_| text.len() > 2)).into()
        })
    }
}

pub fn plain_spelling(text: &str) -> String {
    text.trim().to_lowercase().replace('-', "_")
}
