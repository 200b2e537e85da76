//! What can be tuned: options, the numbers in a table of cards, and the plain numbers in a rule.

use crate::LabError;
use crate::plan::{TextPlace, Variation};
use crate::subject::Subject;
use crate::variations::{listed_values, option_named, split, values_of};
use game::Game;
use language::check::rulebook::LayerChange;
use language::check::tree::{Expr, ExprKind, StatementKind};
use language::syntax::{self, Class};
use model::ordering::Arrange;
use model::source::{SourceFile, Span};
use std::path::Path;

/// The most that are varied together unasked.
const MOST_UNASKED: usize = 3;
const MOST_DIALS: usize = 6;
const MOST_VALUES: u64 = 2000;

/// One option or number, with the values that it may take.
#[derive(Clone)]
pub struct Dial {
    pub variation: Variation,
    /// The value that it has now.
    pub present: String,
    /// The card whose row it is in.
    pub(super) card: Option<String>,
}

impl Dial {
    fn number(game: &Game, span: Span, name: Option<String>) -> Option<Self> {
        let (files, place) = (&game.recipe().files, place_of(span));
        let present: i64 = place.text_in(files)?.parse().ok()?;
        let (file, size) = (&files[place.file], present.unsigned_abs().min(1 << 40) as i64);
        let (line, column) = file.line_and_column(span.start);
        // From nothing to twice as much and a little more, in steps that pass through the present value.
        let step = 1 + size / 100;
        let mut values: Vec<_> = (size % step..=2 * size + 3).step_by(step as usize).collect();
        if present < 0 {
            values = values.into_iter().rev().map(|value| -value).collect();
        }
        let option = name.unwrap_or_else(|| format!("{}:{line}:{column}", short_name(&file.name)));
        let variation = Variation { option, values: values.iter().map(i64::to_string).collect(), place: Some(place) };
        Some(Self { variation, present: present.to_string(), card: None })
    }

    fn with_values(mut self, listed: Option<&str>) -> Result<Self, LabError> {
        let Some(listed) = listed else { return Ok(self) };
        let Variation { option, values, .. } = &mut self.variation;
        *values = listed_values(option, listed, MOST_VALUES)?;
        match values.iter().find(|value| value.parse::<i64>().is_err()) {
            Some(value) => Err(LabError::Plan(format!("`{option}` is a whole number, and `{value}` is not"))),
            None => Ok(self),
        }
    }
}

/// Those that are named; or with none, the subject's own.
pub(super) fn chosen(game: &Game, subject: Option<&Subject>, named: &[String]) -> Result<Vec<Dial>, LabError> {
    let mut dials: Vec<_> = named.iter().map(|text| read(game, text)).collect::<Result<_, _>>()?;
    if named.is_empty() {
        dials = likeliest(dials_in(game, subject));
    }
    for dial in &mut dials {
        let values = &mut dial.variation.values;
        if values.iter().all(|value| value.parse::<f64>().is_ok()) {
            values.arrange_by(|one, other| one.parse().unwrap_or(0.0_f64).total_cmp(&other.parse().unwrap_or(0.0)));
        }
    }
    let is_same = |one: &Variation, other: &Variation| {
        one.option == other.option || (one.place.is_some() && one.place == other.place)
    };
    let is_repeat =
        |&(place, dial): &(usize, &Dial)| dials[..place].iter().any(|it| is_same(&it.variation, &dial.variation));
    if let Some((_, dial)) = dials.iter().enumerate().find(is_repeat) {
        return Err(LabError::Plan(format!("`{}` is given twice", dial.variation.option)));
    }
    let name = subject.map_or(&game.info().name, |subject| &subject.name);
    match dials.len() {
        0 => Err(LabError::Input(format!("{name} has no option and no number to tune"))),
        count if count > MOST_DIALS => Err(LabError::Plan(format!("at most {MOST_DIALS} can be tuned together"))),
        _ => Ok(dials),
    }
}

/// An author's options come before plain numbers, and a 0 or a 1 is seldom an amount.
fn likeliest(mut dials: Vec<Dial>) -> Vec<Dial> {
    let rank = |dial: &Dial| match dial.variation.place {
        None => 0,
        Some(_) if dial.card.is_some() => 1 + u8::from(dial.variation.option.ends_with(".copies")),
        Some(_) => 3 + u8::from(matches!(dial.present.as_str(), "0" | "1")),
    };
    let best = dials.iter().map(rank).min();
    let card = dials.iter().find(|dial| Some(rank(dial)) == best).map(|dial| dial.card.clone());
    dials.retain(|dial| Some(rank(dial)) == best && Some(&dial.card) == card.as_ref());
    dials.truncate(MOST_UNASKED);
    dials
}

/// Every option and number of a rule, or of a game's own files: the options first, and then in the order of the text.
pub fn dials_in(game: &Game, subject: Option<&Subject>) -> Vec<Dial> {
    let (book, files) = (game.rulebook(), &game.recipe().files);
    let is_own = |span: Span| match subject {
        None => span.file > 0,
        Some(subject) => {
            let is_in_rule = |rule: &model::RuleInfo| subject.rules.contains(&rule.name) && rule.span.contains(span);
            !subject.without.recipe().files.contains(&files[usize::from(span.file)])
                || book.rules.iter().any(is_in_rule)
        }
    };
    let options = book.options.iter().map(|option| book.name(option.name)).filter(|name| is_own(name.span));
    let options =
        options.filter_map(|name| option(game, &name.text, None).ok()).filter(|dial| dial.variation.values.len() > 1);
    let mut numbers = numbers(game);
    numbers.retain(|(span, _)| is_own(*span));
    options.chain(numbers.into_iter().map(|(_, dial)| dial)).collect()
}

/// The numbers that count in play, but not those that only bound a store or stand in what is said.
fn numbers(game: &Game) -> Vec<(Span, Dial)> {
    let (book, mut found) = (game.rulebook(), Vec::new());
    for column in &book.columns {
        for (&card, entry) in &column.entries {
            let card = &book.name(card).text;
            let dial = Dial::number(game, entry.span, Some(format!("{card}.{}", book.name(column.getter).text)));
            // The values of a `cards suit in ..., rank in ...` are no card's own.
            let is_own = column.entries.values().filter(|other| other.span == entry.span).count() == 1;
            found.extend(dial.filter(|_| is_own).map(|dial| (entry.span, Dial { card: Some(card.clone()), ..dial })));
        }
    }
    let mut note = |expr: &Expr, name: Option<String>| {
        if matches!(expr.kind, ExprKind::Number(_)) {
            found.extend(Dial::number(game, expr.span, name).map(|dial| (expr.span, dial)));
        }
    };
    for (&name, definition) in &book.definitions {
        if let Some(LayerChange::Meaning { value, .. }) = definition.layers.first().map(|layer| &layer.change) {
            note(value, Some(book.name(name).text.clone()));
        }
    }
    for (&name, declared) in &book.declarations {
        declared.initial.iter().for_each(|initial| note(initial, Some(book.name(name).text.clone())));
    }
    let mut values: Vec<_> = book.values().map(|(_, value)| value).collect();
    values.extend(book.setup_turns.iter().flat_map(|turn| &turn.rounds));
    book.walk_statements(&mut |_, statement| {
        let is_only_said = matches!(statement.kind, StatementKind::Say(_) | StatementKind::Promise(_));
        values.extend(statement.exprs().into_iter().filter(|_| !is_only_said));
    });
    values.into_iter().for_each(|value| value.walk(&mut |expr| note(expr, None)));
    found.arrange_by_key(|(span, _)| *span);
    found.dedup_by_key(|(span, _)| *span);
    found
}

/// Reads `OPTION`, `CARD.COLUMN`, `NAME`, `FILE:LINE` or `FILE:LINE:COLUMN`, with any `=VALUES`.
fn read(game: &Game, text: &str) -> Result<Dial, LabError> {
    let (name, listed) = split(text);
    if option_named(game.info(), name).is_some() {
        return option(game, name, listed);
    }
    let numbers = numbers(game);
    if let Some((_, dial)) = numbers.iter().find(|(_, dial)| dial.variation.option == name.replace('-', "_")) {
        return dial.clone().with_values(listed);
    }
    if name.contains(':') {
        return at_place(game, name, &numbers)?.with_values(listed);
    }
    let names = numbers.iter().map(|(_, dial)| dial.variation.option.as_str());
    let names = names.chain(game.info().options.iter().map(|option| option.name.as_str()));
    let advice = model::source::suggest(name, names)
        .map_or("--list shows them".into(), |close| format!("did you mean `{close}`?"));
    Err(LabError::Input(format!("{} has no option or number `{name}` to vary; {advice}", game.info().name)))
}

fn option(game: &Game, name: &str, listed: Option<&str>) -> Result<Dial, LabError> {
    let Some(option) = option_named(game.info(), name) else {
        return Err(LabError::Input(format!("no option `{name}`")));
    };
    let variation =
        Variation { option: option.name.clone(), values: values_of(option, listed, MOST_VALUES)?, place: None };
    Ok(Dial { variation, present: option.value.clone(), card: None })
}

/// Any number in the text can be named by its place, a board's size included.
fn at_place(game: &Game, name: &str, known: &[(Span, Dial)]) -> Result<Dial, LabError> {
    let (mut path, mut numbers) = (name, Vec::new());
    while let Some((before, Ok(number))) = path.rsplit_once(':').map(|(before, after)| (before, after.parse::<usize>()))
    {
        path = before;
        numbers.insert(0, number);
    }
    let files = &game.recipe().files;
    let by_ending = |file: &SourceFile| Path::new(&file.name).ends_with(path) || short_name(path) == file.name;
    let found = files.iter().position(|file| file.name == path).or_else(|| files.iter().rposition(by_ending));
    let Some((file, [line, rest @ ..])) = found.map(|file| (file, &numbers[..])) else {
        return Err(LabError::Input(format!(
            "`{name}` is no place in this game's files; write FILE:LINE, as --list does"
        )));
    };
    let written = syntax::highlight(&files[file].text).into_iter().filter(|(_, class)| *class == Class::Number);
    let spans = written.map(|(range, _)| Span { file: file as u16, start: range.start as u32, end: range.end as u32 });
    let is_there = |span: &Span| {
        let (own_line, column) = files[file].line_and_column(span.start);
        own_line == *line
            && rest.iter().all(|wanted| (column..column + (span.end - span.start) as usize).contains(wanted))
    };
    let dial = |span| known.iter().find(|(known, _)| known.contains(span)).map(|(_, dial)| dial.clone());
    let dials: Vec<_> =
        spans.filter(is_there).filter_map(|span| dial(span).or_else(|| Dial::number(game, span, None))).collect();
    match &dials[..] {
        [only] => Ok(only.clone()),
        [] => Err(LabError::Input(format!("there is no number at {name}"))),
        _ => {
            let names = dials.iter().map(|dial| format!("{} for the {}", dial.variation.option, dial.present));
            Err(LabError::Plan(format!("{name} has several numbers; write {}", Vec::from_iter(names).join(", or "))))
        }
    }
}

pub(super) fn place_of(span: Span) -> TextPlace {
    TextPlace { file: span.file.into(), start: span.start as usize, end: span.end as usize }
}

fn short_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
