//! Says what is printed on each card.

use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Origin;
use language::check::Rulebook;
use language::check::tables::{Column, Entry, Face, Holds, Table};
use language::check::tree::NameId;
use model::Word;
use model::board::Way;
use model::equipment::{Card, Field, FieldValue};

pub fn cards(values: &mut Evaluator) -> Vec<Card> {
    let rows = values.book.tables.iter().flat_map(|table| table.cards.iter().map(move |&name| (table, name)));
    rows.map(|(table, name)| card(values, table, name)).collect()
}

fn card(values: &mut Evaluator, table: &Table, name: NameId) -> Card {
    let book = values.book;
    let mut card = Card {
        word: Word(values.ground.words.from(Origin::Declared(name))),
        faces: Vec::new(),
        table: book.name(table.list).text.clone(),
        title: table.titles.get(&name).cloned().unwrap_or_default(),
        copies: 1,
        fields: Vec::new(),
        picture: table.pictures.get(&name).cloned(),
    };
    for column in &book.columns {
        let written = column.entries.get(&name).map(|entry| as_written(book, column.holds, entry));
        match (column.holds, &written) {
            (Holds::Copies, _) => {}
            (_, Some(FieldValue::Word(word))) => card.faces.push(word.clone()),
            (_, Some(FieldValue::Number(number))) => card.faces.push(number.to_string()),
            _ => {}
        }
        match (column.holds, as_changed(values, column, name).or(written).filter(|value| !is_blank(value))) {
            (Holds::Copies, Some(FieldValue::Number(copies))) => card.copies = copies.max(0) as u32,
            (_, Some(value)) => card.fields.push(Field {
                name: book.name(column.getter).text.clone(),
                title: column.title.clone(),
                value,
            }),
            (_, None) => {}
        }
    }
    if !card.title.is_empty() {
        card.faces = vec![book.name(name).text.clone()];
    }
    card
}

fn as_written(book: &Rulebook, holds: Holds, entry: &Entry) -> FieldValue {
    let (mut numbers, mut words) = (Vec::new(), Vec::new());
    for &face in &entry.values {
        match face {
            Face::Number(number) => numbers.push(number),
            Face::Word(word) => words.push(book.name(word).text.clone()),
            Face::Way(way) => words.push(Way::NAMES[usize::from(way.0)].to_owned()),
        }
    }
    match holds {
        Holds::Number | Holds::Copies => FieldValue::Number(numbers[0]),
        Holds::Truth => FieldValue::Truth(numbers[0] != 0),
        Holds::Numbers => FieldValue::Numbers(numbers),
        Holds::Word => FieldValue::Word(words.remove(0)),
        Holds::Words => FieldValue::Words(words),
        Holds::Text => FieldValue::Text(entry.text.clone()),
    }
}

/// What a `redefine` has made of a cell for good: for every player, and in every position.
fn as_changed(values: &mut Evaluator, column: &Column, card: NameId) -> Option<FieldValue> {
    let layers = values.book.definitions[&column.getter].layers.len();
    let args = [values.calculator().word_from(Origin::Declared(card))];
    let mut under = |layers: usize| {
        let mut meanings = (0..values.ground.player_count()).map(|player| {
            let value = values.as_player(player, |values| values.layered(column.getter, layers, &args)).ok()?;
            known(values, column.holds, &value)
        });
        let first = meanings.next()??;
        meanings.all(|other| other.as_ref() == Some(&first)).then_some(first)
    };
    (2..=layers).rev().find_map(&mut under).filter(|changed| under(1).as_ref() != Some(changed))
}

fn known(values: &mut Evaluator, holds: Holds, value: &Value) -> Option<FieldValue> {
    let names = &values.ground.words.names;
    Some(match value {
        Value::Number(number) => FieldValue::Number(values.terms.as_number(*number)?),
        Value::Truth(truth) => FieldValue::Truth(values.terms.as_number(*truth)? != 0),
        Value::Text(text) => FieldValue::Text(text.to_string()),
        Value::Word(word) if holds == Holds::Word => {
            FieldValue::Word(names[values.terms.as_number(word.id)? as usize].clone())
        }
        Value::List(items) if holds == Holds::Numbers => {
            let number = |(item, is_there): &(Value, _)| {
                values.terms.as_number(*is_there).and(values.terms.as_number(values.number(item).ok()?))
            };
            FieldValue::Numbers(items.iter().map(number).collect::<Option<_>>()?)
        }
        _ => {
            let mut words = Vec::new();
            for (word, count) in values.calculator().counted(value).ok()?.counts {
                let count = usize::try_from(values.terms.as_number(count)?).ok()?;
                words.extend(std::iter::repeat_n(names[usize::from(word)].clone(), count));
            }
            FieldValue::Words(words)
        }
    })
}

fn is_blank(value: &FieldValue) -> bool {
    match value {
        FieldValue::Number(_) | FieldValue::Truth(_) => false,
        FieldValue::Word(word) => word == "nobody",
        FieldValue::Words(words) => words.is_empty(),
        FieldValue::Numbers(numbers) => numbers.is_empty(),
        FieldValue::Text(text) => text.is_empty(),
    }
}
