//! A card that shows its row of a table: its name, numbers, picture and text.

use super::cards::{self, CARD, CORNER};
use super::figure::Figure;
use super::lettering::{fitted, paragraph};
use super::scene::{Anchor, Form, Item, ORIGIN, Part, circle, group, slab};
use crate::color::{Color, INK, PAPER};
use crate::english::capitalised;
use crate::facts::label;
use crate::legend::Legend;
use crate::naming::is_hidden;
use model::Word;
use model::equipment::{Field, FieldValue};

/// What is inside the card's white rim.
const WIDTH: f32 = 57.0;
const FOOT: f32 = 40.5;
const BAND: f32 = 13.0;
const STRIP: f32 = 7.0;
/// A row of numbers, with their headings.
const NUMBERS: f32 = 19.5;
const MOST_IN_A_ROW: usize = 5;

pub fn draw(legend: &Legend, word: Word) -> Figure {
    let (info, emblem) = (legend.info, legend.badge(word));
    let card = info.equipment.cards.iter().find(|card| card.word == word);
    let fields = card.iter().filter(|card| !card.title.is_empty()).flat_map(|card| &card.fields);
    let fields: Vec<&Field> = fields.filter(|field| !is_hidden(info, &field.name)).collect();
    let color = legend.color(info.word(word)).or_else(|| color_of_its_type(legend, &fields)).unwrap_or(emblem.color);
    let (title, mut top) = (capitalised(&emblem.name), BAND - FOOT + 1.0);
    let mut items = vec![
        cards::blank(CARD, CORNER),
        slab((0.0, BAND / 2.0 - FOOT), (WIDTH, BAND), 2.0).fill(color),
        fitted((0.0, BAND / 2.0 - FOOT), 8.5, WIDTH - 4.0, color.ink(), &title),
    ];
    // Its first word, which is its type, has a strip at the foot.
    let (kind, fields): (Vec<&Field>, Vec<&Field>) =
        fields.iter().partition(|it| Some(&it.name) == type_of(&fields).map(|it| &it.0.name));
    let mut foot = FOOT;
    if let Some((_, word)) = type_of(&kind) {
        foot -= STRIP + 0.5;
        let at = (0.0, FOOT - STRIP / 2.0);
        items.push(slab(at, (WIDTH, STRIP), 2.0).fill(color.mixed(PAPER, 0.78)));
        items.push(fitted(at, 5.0, WIDTH - 20.0, INK, &capitalised(&label(info, word))));
    }
    let number = |field: &&Field| if let FieldValue::Number(number) = field.value { Some(number) } else { None };
    let numbers: Vec<(&Field, i64)> = fields.iter().filter_map(|field| Some((*field, number(field)?))).collect();
    let (on_discs, in_words) = numbers.split_at(if numbers.len() > MOST_IN_A_ROW { 0 } else { numbers.len() });
    if !on_discs.is_empty() {
        items.extend(discs(legend, on_discs, top, color));
        top += NUMBERS;
    }
    let counts = in_words.iter().map(|(field, number)| format!("{} {number}", heading(legend, field)));
    let counts = (!in_words.is_empty()).then(|| counts.collect::<Vec<_>>().join(" · "));
    let lines: Vec<String> = counts.into_iter().chain(fields.iter().filter_map(|it| line(legend, it))).collect();
    let picture = card.and_then(|card| card.picture.clone());
    if picture.is_some() || lines.is_empty() || legend.symbol(info.word(word)).is_some() {
        let height = (foot - top) * if lines.is_empty() { 1.0 } else { 0.52 };
        let (at, radius) = ((0.0, top + height / 2.0), (height / 2.0 - 1.0).min(19.0));
        items.extend(match picture {
            Some(picture) => vec![Item::new(at, Form::Image { size: (WIDTH, height), picture })],
            None => vec![
                circle(at, radius).fill(color.mixed(PAPER, 0.78)),
                fitted(at, 1.1 * radius, 1.5 * radius, color.on_paper(), &emblem.symbol),
            ],
        });
        top += height + 1.0;
    }
    items.extend(paragraph(
        (0.0, (top + foot) / 2.0),
        (WIDTH - 1.0, foot - top),
        6.2,
        Anchor::Middle,
        &lines.join("\n"),
    ));
    let facts = on_discs.iter().map(|(field, number)| format!("{} {number}", heading(legend, field)));
    let explanation = [title]
        .into_iter()
        .chain(kind.iter().filter_map(|it| line(legend, it)))
        .chain(facts)
        .chain(lines)
        .collect::<Vec<_>>()
        .join("\n");
    Figure { size: CARD, items: vec![group(ORIGIN, items).part(Part::Wordy)], may_overlap: false, explanation }
}

/// Cards that have the same word in their first column of words have the same colour.
fn color_of_its_type(legend: &Legend, fields: &[&Field]) -> Option<Color> {
    let (_, word) = type_of(fields)?;
    legend.color(word).or_else(|| legend.info.words.iter().position(|it| it == word).map(Color::nth))
}

fn type_of<'a>(fields: &[&'a Field]) -> Option<(&'a Field, &'a str)> {
    fields.iter().find_map(|&field| match &field.value {
        FieldValue::Word(word) => Some((field, word.as_str())),
        _ => None,
    })
}

fn heading(legend: &Legend, field: &Field) -> String {
    let given = legend.info.looks.get(&field.name).and_then(|look| look.name.clone());
    capitalised(&given.unwrap_or_else(|| field.title.replace('_', " ")))
}

/// A column's `look` gives its disc a colour, and a symbol in place of its heading.
fn discs(legend: &Legend, numbers: &[(&Field, i64)], top: f32, color: Color) -> Vec<Item> {
    let step = (WIDTH / numbers.len() as f32).min(24.0);
    let radius = (step / 2.0 - 0.6).min(6.5);
    let disc = |(index, &(field, number)): (usize, &(&Field, i64))| {
        let x = (index as f32 - (numbers.len() - 1) as f32 / 2.0) * step;
        let fill = legend.color(&field.name).unwrap_or(color.mixed(PAPER, 0.78));
        let name = legend.symbol(&field.name).map_or_else(|| heading(legend, field), str::to_owned);
        [
            circle((x, top + 7.0), radius).fill(fill).stroke(fill.mixed(INK, 0.45), 0.4),
            fitted((x, top + 7.0), 1.45 * radius, 1.65 * radius, fill.ink(), &number.to_string()),
            fitted((x, top + 16.3), 4.4, step + 0.5, INK, &name).regular(),
        ]
    };
    numbers.iter().enumerate().flat_map(disc).collect()
}

fn line(legend: &Legend, field: &Field) -> Option<String> {
    let (name, heading) = (|word: &str| label(legend.info, word), heading(legend, field));
    let copies =
        |same: &[String]| if same.len() > 1 { format!("{} {}", same.len(), name(&same[0])) } else { name(&same[0]) };
    let listed = |items: Vec<String>| Some(format!("{heading}: {}", items.join(", ")));
    match &field.value {
        FieldValue::Number(_) | FieldValue::Truth(false) => None,
        FieldValue::Truth(true) => Some(heading.clone()),
        FieldValue::Text(text) => Some(text.clone()),
        FieldValue::Word(word) => listed(vec![name(word)]),
        FieldValue::Words(words) => listed(words.chunk_by(|one, next| one == next).map(copies).collect()),
        FieldValue::Numbers(numbers) => listed(numbers.iter().map(i64::to_string).collect()),
    }
}
