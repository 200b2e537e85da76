//! What is written under the board.

use super::ink::{DIM, Ink};
use super::symbols::{Symbols, motif_words};
use super::{cards, lattice, sheets, tiles};
use crate::english::possessive;
use crate::naming::spoken;
use crate::{facts, piles, places};
use game::View;
use model::Player;
use model::board::Place;
use model::equipment::{BoardStyle, StoreStyle};
use model::ordering::IntoTree;
use model::{Cell, Info, Word};
use std::collections::BTreeSet;

const COMPASS: [&str; 8] = ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];
const WIDTH: usize = 80;
const INDENT: usize = 8;

pub fn lines(info: &Info, view: &View, symbols: &Symbols) -> Vec<Ink> {
    let tagged = view.pieces.iter().filter(|piece| !piece.tags.is_empty()).map(|piece| {
        let counts = piece.tags.chunk_by(Word::eq).map(|same| (same[0], same.len() as u64));
        format!("{} {}", info.cell(piece.cell), amounts(info, counts))
    });
    let is_covered = |cell: Cell, index: usize| {
        view.pieces.iter().any(|piece| piece.cell == cell) || view.marks[..index].iter().any(|mark| mark.cell == cell)
    };
    let covered =
        view.marks.iter().enumerate().filter(|(index, mark)| is_covered(mark.cell, *index)).map(|(_, mark)| {
            let whose = mark.owner.map_or(String::new(), |owner| possessive(&spoken(info, info.player(owner))) + " ");
            format!("{} {whose}{}", info.cell(mark.cell), amounts(info, [(mark.mark, mark.count)]))
        });
    let stores = view.stores.iter().filter(|(name, _)| piles::style_of(info, name).is_none()).map(|(name, tokens)| {
        let held = amounts(info, tokens.iter().copied().filter(|&(_, count)| count > 0));
        format!("{}: {}", spoken(info, name), if held.is_empty() { "empty" } else { &held })
    });
    let closed = view.closed_stores.iter().filter(|(name, _)| piles::style_of(info, name).is_none());
    let stores = stores.chain(closed.map(|(name, size)| format!("{}: {size} unseen", spoken(info, name))));
    let has_news = |(name, value): &&(String, String)| facts::has_news(value) && !sheets::has(info, name);
    let variables =
        view.variables.iter().filter(has_news).map(|(name, value)| format!("{} {value}", spoken(info, name)));
    let scores = (0..view.scores.len() as u16)
        .map(|player| format!("{} {}", info.players[usize::from(player)], view.score_texts(Player(player)).join("/")));
    let plain = |texts: Vec<String>| texts.iter().map(|text| Ink::plain(text)).collect();
    let payoffs = info.players.iter().zip(facts::payoffs(info, view)).map(|(player, it)| format!("{player} {it}"));
    let sections = [
        ("Key", packed(legend(info, view, symbols))),
        ("Links", packed(plain(link_names(info).into_iter().collect()))),
        ("Stacks", packed(mixed_stacks(info, view, symbols))),
        ("Tags", packed(plain(tagged.collect()))),
        ("Marks", packed(plain(covered.collect()))),
        ("Stores", packed(plain(stores.collect()))),
        ("Cards", cards::lines(info, view, StoreStyle::Cards)),
        ("Tiles", packed(tiles::to_be_laid(info, view, symbols))),
        ("Dice", cards::lines(info, view, StoreStyle::Dice)),
        ("Sheets", sheets::lines(info, view)),
        ("State", packed(plain(variables.collect()))),
        ("Teams", packed(plain(facts::teams(info)))),
        ("Score", packed(plain(scores.collect()))),
        ("Out", packed(plain(view.eliminated.iter().map(|&player| info.player(player).to_owned()).collect()))),
        ("Payoff", packed(plain(payoffs.collect()))),
    ];
    sections.into_iter().flat_map(|(title, lines)| titled(title, lines)).collect()
}

/// How links are named, by an example.
fn link_names(info: &Info) -> Option<String> {
    info.cells.iter().find_map(|link| match link.place {
        Place::Link { cell, way, .. } => {
            Some(format!("{} is the one {} of {}", link.name, COMPASS[usize::from(way.0)], info.cell(cell)))
        }
        _ => None,
    })
}

/// Each stack whose top does not say what is under it, from the top down.
fn mixed_stacks(info: &Info, view: &View, symbols: &Symbols) -> Vec<Ink> {
    let stacks = places::stacks(info, view).into_iter();
    let mixed =
        stacks.filter(|(_, stack)| stack.iter().any(|it| (it.owner, it.kind) != (stack[0].owner, stack[0].kind)));
    let described = mixed.map(|(cell, stack)| {
        let top = Ink::plain(&format!("{} ", info.cell(cell))).then(symbols.piece(stack[0])).then(Ink::plain(" on"));
        stack[1..].iter().fold(top, |line, piece| line.then(Ink::plain(" ")).then(symbols.piece(piece)))
    });
    described.collect()
}

/// Explains the symbols that are now on the board.
fn legend(info: &Info, view: &View, symbols: &Symbols) -> Vec<Ink> {
    if info.equipment.board == BoardStyle::Absent {
        return Vec::new();
    }
    let entry = |name: &str| symbols.of(name).then(Ink::plain(&format!(" {}", spoken(info, name))));
    let by_kind = view.pieces.iter().filter(|piece| info.part_of(piece).is_none_or(|part| part.motif.is_none()));
    let kinds = by_kind.filter_map(|piece| piece.kind).filter(|_| symbols.shows_kinds);
    let are_strokes = lattice::has_one_kind_of_wall(info, view);
    let has_no_symbol =
        |word: Word| view.marks.iter().any(|it| it.mark == word && (are_strokes || symbols.piles_up(it)));
    let (piles, signs): (Vec<_>, Vec<_>) = symbols.legend.signs_in(view).into_iter().partition(|&it| has_no_symbol(it));
    let words: BTreeSet<Word> = kinds.chain(signs).into_tree();
    let piles: BTreeSet<&str> = piles.iter().filter(|_| !are_strokes).map(|&mark| info.word(mark)).into_tree();
    let regions: BTreeSet<&str> =
        (0..info.cells.len()).filter_map(|cell| symbols.region(Cell(cell as u16))).into_tree();
    let names = info.players.iter().map(String::as_str).chain(words.iter().map(|&word| info.word(word)));
    let is_any_hidden = symbols.shows_kinds && view.pieces.iter().any(|piece| piece.kind.is_none());
    let entries =
        names.chain(motif_words(info)).chain(regions).map(entry).chain(is_any_hidden.then(|| Ink::plain("? hidden")));
    let entries = entries.chain((!view.unseen.is_empty()).then(|| Symbols::fog().then(Ink::plain(" fog"))));
    entries.chain(piles.iter().map(|name| Ink::plain(&format!("numbers count {name}")))).collect()
}

fn amounts(info: &Info, counts: impl IntoIterator<Item = (Word, u64)>) -> String {
    let amount = |(word, count)| match count {
        1 => spoken(info, info.word(word)),
        _ => format!("{count} {}", spoken(info, info.word(word))),
    };
    counts.into_iter().map(amount).collect::<Vec<_>>().join(", ")
}

/// In as many lines as they need.
fn packed(items: Vec<Ink>) -> Vec<Ink> {
    let mut lines: Vec<Ink> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if INDENT + line.width() + 3 + item.width() <= WIDTH => line.put(line.width() + 3, item),
            _ => lines.push(item),
        }
    }
    lines
}

fn titled(title: &str, lines: Vec<Ink>) -> impl Iterator<Item = Ink> {
    lines.into_iter().enumerate().map(move |(index, text)| {
        let mut line = Ink::new(if index == 0 { title } else { "" }, DIM);
        line.put(INDENT, text);
        line
    })
}
