//! The faces of cards. One that is known by a rank and a suit has those in its corners; any other is written.

use super::figure::Figure;
use super::lettering::{fitted, wrap};
use super::scene::{Item, ORIGIN, Part, Point, ellipse, group, slab};
use crate::color::{Color, GOLD, INK, PAPER};
use crate::facts::label;
use crate::legend::Legend;
use model::equipment::Card;
use model::faces::{Face, Sign, usual_suit};
use model::{Info, Player, Word};

/// The size of a poker card, for which sleeves are sold.
pub const CARD: Point = (63.0, 88.0);
pub const CORNER: f32 = 3.5;
/// How much of a card must show, across or down, for its rank and suit to be read.
pub const INDEX: f32 = 22.0;
const STOCK: Color = Color([0xff, 0xfd, 0xf7]);
const EDGE: Color = Color([0x77, 0x70, 0x66]);
/// The middle of the rank in the top left corner.
const RANK: Point = (-20.0, -32.0);

pub fn blank(size: Point, corner: f32) -> Item {
    slab(ORIGIN, size, corner).fill(STOCK).stroke(EDGE, 0.6).part(Part::Stock)
}

/// Whether it must be seen whole to be known.
pub fn is_wordy(info: &Info, card: Word) -> bool {
    let face = Face::of(info, card, None);
    let has_a_row =
        |it: &Card| it.word == card && !it.title.is_empty() && (!it.fields.is_empty() || it.picture.is_some());
    info.equipment.cards.iter().any(has_a_row)
        || (face.suit.is_none() && face.ranks.iter().any(|rank| rank.symbol.is_none()))
}

pub fn face(legend: &Legend, card: Word, owner: Option<Player>) -> Figure {
    let info = legend.info;
    let face = Face::of(info, card, owner);
    let color = face.color.map(Color).or_else(|| suit_color(legend, face.suit.as_ref()?)).unwrap_or(INK);
    let items = match &face.suit {
        Some(suit) if suit.symbol.is_none() => coloured(legend, &face, suit, color),
        _ => suited(legend, &face, color.on_paper()),
    };
    let items = [blank(CARD, CORNER)].into_iter().chain(items).collect();
    Figure { size: CARD, items, may_overlap: true, explanation: label(info, info.word(card)) }
}

/// The colour that a suit is named for, or else one by its place among the suits.
fn suit_color(legend: &Legend, suit: &Sign) -> Option<Color> {
    let place = || legend.info.words.iter().position(|word| word == suit.name).map(Color::nth);
    legend.color(suit.name).or_else(place)
}

/// The selector asks for text, not an emoji.
fn print(at: Point, size: f32, room: f32, color: Color, words: &str) -> Item {
    fitted(at, size, room, color, &format!("{words}{}", if words.is_ascii() { "" } else { "\u{fe0e}" }))
}

fn short_rank(legend: &Legend, face: &Face) -> String {
    let short = |sign: &Sign| sign.symbol.clone().unwrap_or_else(|| legend.letters(sign.name));
    let parts: Vec<String> = face.ranks.iter().map(short).collect();
    parts.join(if parts.iter().all(|part| part.parse::<i64>().is_ok()) { "·" } else { "" })
}

/// The rank, large, and in full where it has no symbol.
fn large_rank(legend: &Legend, face: &Face, (x, y): Point, color: Color) -> Vec<Item> {
    if face.ranks.iter().all(|rank| rank.symbol.is_some()) {
        return vec![print((x, y), 30.0, 38.0, color, &short_rank(legend, face))];
    }
    let name = face.ranks.iter().map(|rank| label(legend.info, rank.name)).collect::<Vec<_>>().join(" ");
    let lines = wrap(&name, 6.0);
    let line = |(row, line): (usize, &String)| {
        print((x, y + 12.0 * (row as f32 - (lines.len() - 1) as f32 / 2.0)), 11.0, 38.0, color, line)
    };
    lines.iter().enumerate().map(line).collect()
}

/// As in a French pack.
fn suited(legend: &Legend, face: &Face, color: Color) -> Vec<Item> {
    let (rank, suit) = (short_rank(legend, face), face.suit.as_ref().and_then(|suit| suit.symbol.as_deref()));
    let mut items = vec![print(RANK, 18.0, 19.0, color, &rank)];
    let Some(symbol) = suit else {
        match court(&rank, color) {
            Some(figure) => items.push(group((6.0, 9.0), figure)),
            None => items.extend(large_rank(legend, face, (0.0, 6.0), color)),
        }
        return items;
    };
    // One suit shows in a fan, and the other in a column.
    items.extend([(RANK.0, -14.0), (20.5, RANK.1)].map(|at| print(at, 17.0, 19.0, color, symbol).regular()));
    let pip = |at: Point, size: f32| print(at, size, 2.0 * size, color, symbol).regular();
    let is_french = face.suit.as_ref().is_some_and(|suit| usual_suit(suit.name).is_some());
    let middle = match (court(&rank, color).filter(|_| is_french), rank.parse()) {
        (Some(figure), _) => figure.into_iter().chain([pip((0.0, 20.0), 13.0)]).collect(),
        (_, Ok(count @ 2..=10)) => pip_places(count).into_iter().map(|at| pip(at, 15.0)).collect(),
        _ if face.ranks.iter().any(|rank| rank.symbol.is_none()) => large_rank(legend, face, ORIGIN, color),
        _ => vec![pip(ORIGIN, 40.0)],
    };
    items.push(group((9.0, 10.0), middle));
    items
}

fn court(rank: &str, color: Color) -> Option<Vec<Item>> {
    let (_, figure) = [("K", "♚"), ("Q", "♛"), ("J", "♞")].into_iter().find(|it| it.0 == rank)?;
    let frame = slab(ORIGIN, (35.0, 58.0), 2.0).fill(GOLD.mixed(PAPER, 0.72)).stroke(color, 0.7);
    Some(vec![frame, print((0.0, -5.0), 36.0, 40.0, color, figure).regular()])
}

fn pip_places(count: usize) -> Vec<Point> {
    let (sides, middle): (&[f32], &[f32]) = match count {
        2 => (&[], &[-1.0, 1.0]),
        3 => (&[], &[-1.0, 0.0, 1.0]),
        4 => (&[-1.0, 1.0], &[]),
        5 => (&[-1.0, 1.0], &[0.0]),
        6 => (&[-1.0, 0.0, 1.0], &[]),
        7 => (&[-1.0, 0.0, 1.0], &[-0.5]),
        8 => (&[-1.0, 0.0, 1.0], &[-0.5, 0.5]),
        9 => (&[-1.0, -0.33, 0.33, 1.0], &[0.0]),
        _ => (&[-1.0, -0.33, 0.33, 1.0], &[-0.67, 0.67]),
    };
    let places = sides.iter().flat_map(|&y| [(-1.0, y), (1.0, y)]).chain(middle.iter().map(|&y| (0.0, y)));
    places.map(|(x, y)| (11.0 * x, 22.0 * y)).collect()
}

/// A suit with no symbol is the colour of the whole card, and is named too, for those who cannot tell colours apart.
fn coloured(legend: &Legend, face: &Face, suit: &Sign, color: Color) -> Vec<Item> {
    let ground = [
        slab(ORIGIN, (CARD.0 - 5.0, CARD.1 - 5.0), 2.5).fill(color).stroke(color.mixed(INK, 0.2), 0.4),
        ellipse((1.0, 3.0), (22.0, 27.0)).fill(PAPER).turned(22.0),
        print((RANK.0 + 1.0, RANK.1), 14.0, 17.0, color.ink(), &short_rank(legend, face)),
        print((0.0, 36.0), 7.0, 50.0, color.ink(), &label(legend.info, suit.name)),
    ];
    ground.into_iter().chain(large_rank(legend, face, (1.0, 3.0), color.on_paper())).collect()
}
