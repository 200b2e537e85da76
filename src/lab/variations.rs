//! Reads what `--vary` is given.

use super::LabError;
use super::plan::Variation;
use model::source::{Diagnostic, Diagnostics};
use model::{Info, OptionInfo};

/// The most values that a run which plays them all takes from a range.
const LONGEST_RANGE: u64 = 32;

/// Reads `OPTION`, `OPTION=A,B` or `OPTION=A..B`. The compiler judges the values.
pub fn vary_option(info: &Info, text: &str) -> Result<Variation, LabError> {
    let (name, listed) = split(text);
    let Some(option) = option_named(info, name) else {
        let (name, known) = (name.replace('-', "_"), info.options.iter().map(|option| option.name.as_str()));
        let error = Diagnostic::error(None, format!("{} has no option `{name}` to vary", info.name));
        return Err(Diagnostics { files: Vec::new(), list: vec![error.did_you_mean(&name, known)] }.into());
    };
    let values = values_of(option, listed, LONGEST_RANGE)?;
    Ok(Variation { option: option.name.clone(), values, place: None })
}

/// What is named, and any list of its values.
pub(super) fn split(text: &str) -> (&str, Option<&str>) {
    text.split_once('=').map_or((text.trim(), None), |(name, values)| (name.trim(), Some(values)))
}

pub(super) fn option_named<'a>(info: &'a Info, name: &str) -> Option<&'a OptionInfo> {
    info.options.iter().find(|option| option.name == name.replace('-', "_"))
}

/// Those that are listed, or else all that the option declares.
pub(super) fn values_of(option: &OptionInfo, listed: Option<&str>, most: u64) -> Result<Vec<String>, LabError> {
    match (listed, option.range) {
        (Some(listed), _) => listed_values(&option.name, listed, most),
        (None, Some((low, high))) => whole_range(&option.name, low, high, most),
        (None, None) => Ok(option.choices.clone()),
    }
}

pub(super) fn listed_values(name: &str, listed: &str, most: u64) -> Result<Vec<String>, LabError> {
    let mut values = Vec::new();
    for item in listed.split(',').map(str::trim) {
        match item.split_once("..").map(|(low, high)| (low.trim().parse(), high.trim().parse())) {
            None => values.push(item.to_owned()),
            Some((Ok(low), Ok(high))) if low <= high => values.extend(whole_range(name, low, high, most)?),
            Some(_) => return Err(LabError::Plan(format!("`{item}` is not a range of numbers, such as 2..8"))),
        }
    }
    match values.iter().enumerate().find(|&(place, value)| values[..place].contains(value)) {
        Some((_, value)) => Err(LabError::Plan(format!("--vary lists `{value}` twice"))),
        None => Ok(values),
    }
}

fn whole_range(name: &str, low: i64, high: i64, most: u64) -> Result<Vec<String>, LabError> {
    if high.abs_diff(low) >= most {
        return Err(LabError::Plan(format!(
            "`{name}` has too many values; list some, as in --vary {name}={low},{high}"
        )));
    }
    Ok((low..=high).map(|value| value.to_string()).collect())
}
