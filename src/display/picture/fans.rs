//! Lays out the things of one pile: fanned, spread, stacked or counted.

use super::cards::{self, INDEX};
use super::figure::Figure;
use super::lettering::{count, fitted, times};
use super::path::Path;
use super::piles::{Run, TablePile};
use super::scene::{Item, ORIGIN, Part, Point, Scene, TargetSort, circle, group, path, slab};
use super::things;
use crate::color::{BLACK, GOLD, INK, PAPER};
use crate::legend::Legend;
use crate::naming::spoken;
use crate::piles::MOST_ALIKE;
use model::equipment::StoreStyle;
use model::looks::Arrangement;

pub const GAP: f32 = 6.0;
/// It ends the name of a thing that has been picked, which is clicked to put it back.
const PICKED: &str = ":picked";
/// Of things that lie face down together, no more are drawn.
const MOST_BACKS: u64 = 20;
/// From one back to the next, in a fan.
const BACK_STEP: f32 = 8.0;
/// From one row of a fan to the next.
const ROW_STEP: f32 = 42.0;
/// A column of cards closes up, rather than grow longer than this.
const LONGEST_COLUMN: f32 = 340.0;
const USUAL_COLUMN: f32 = 250.0;

/// How much of the table a pile may take.
#[derive(Clone, Copy)]
pub struct PileRoom {
    pub width: f32,
    pub scale: f32,
}

/// One place in a pile, on which lie one thing or several alike.
struct Heap {
    run: Run,
    figure: Figure,
}

struct Dealer<'a> {
    legend: &'a Legend<'a>,
    pile: &'a TablePile<'a>,
}

pub fn draw(legend: &Legend, pile: &TablePile, room: PileRoom) -> Scene {
    let (dealer, width) = (Dealer { legend, pile }, room.width / room.scale);
    let scene = match pile.arrangement {
        Arrangement::Counted => dealer.counted(),
        _ if pile.runs.is_empty() => dealer.empty(),
        Arrangement::Stacked => dealer.stacked(),
        Arrangement::Spread => dealer.side_by_side(pile.runs.iter().map(|&run| dealer.heap(run)).collect(), width),
        Arrangement::FannedDown => dealer.column(),
        Arrangement::Held | Arrangement::Fanned => dealer.fan(width),
    };
    if room.scale == 1.0 { scene } else { scene.scaled(room.scale) }
}

impl Dealer<'_> {
    fn heap(&self, run: Run) -> Heap {
        let (legend, pile) = (self.legend, self.pile);
        let face = run.word.map(|word| things::draw(legend, pile.style, word, pile.owner));
        Heap { run, figure: face.unwrap_or_else(|| things::back(legend, pile)) }
    }

    /// One for each thing, but that a great many alike share one.
    fn one_by_one(&self) -> Vec<Heap> {
        let split = |&run: &Run| {
            let Run { word, count, .. } = run;
            let singles = if word.is_none() {
                (count - 1).min(MOST_BACKS - 1)
            } else if count > MOST_ALIKE {
                0
            } else {
                count - 1
            };
            // The last back bears the number of them all.
            let last = Run { count: if word.is_none() { count } else { count - singles }, ..run };
            std::iter::repeat_n(Run { count: 1, ..run }, singles as usize).chain([last])
        };
        self.pile.runs.iter().flat_map(split).map(|run| self.heap(run)).collect()
    }

    /// The pile's own place, which is clicked to choose the pile.
    fn place(&self, at: Point, size: Point, over: Vec<Item>) -> Item {
        let face = slab(ORIGIN, size, cards::CORNER).tint(BLACK, 0.14).part(Part::Face);
        let title = format!("{}: {}", spoken(self.legend.info, self.pile.store), self.pile.count());
        group(at, [face].into_iter().chain(over)).titled(title).target(&self.pile.handle(""), TargetSort::Place, ORIGIN)
    }

    fn empty(&self) -> Scene {
        let size = self.heap(Run::BACK).figure.size;
        let symbol = self.legend.symbol(self.pile.declared);
        let symbol = symbol.map(|symbol| fitted(ORIGIN, 30.0, size.0 - 8.0, PAPER, symbol).tint(PAPER, 0.35));
        let is_marked = self.pile.style != Some(StoreStyle::Dice) && self.pile.arrangement != Arrangement::Held;
        if is_marked {
            Scene::around(self.place(ORIGIN, size, symbol.into_iter().collect()), size)
        } else {
            Scene::space(size.0, size.1)
        }
    }

    fn counted(&self) -> Scene {
        let number = fitted(ORIGIN, 20.0, 34.0, PAPER, &self.pile.count().to_string());
        Scene::around(self.place(ORIGIN, (42.0, 32.0), vec![number]), (42.0, 32.0))
    }

    fn stacked(&self) -> Scene {
        let top = self.pile.runs.last().map(|top| self.heap(Run { count: self.pile.count(), ..*top }));
        top.map_or_else(Scene::default, |top| {
            let size = top.figure.size;
            Scene::around(self.thing(top, size), size)
        })
    }

    fn side_by_side(&self, heaps: Vec<Heap>, room: f32) -> Scene {
        let alone = |heap: Heap| {
            let size = heap.figure.size;
            Scene::around(self.thing(heap, size), size)
        };
        Scene::wrapped(heaps.into_iter().map(alone), (GAP, GAP), room)
    }

    fn fan(&self, room: f32) -> Scene {
        let heaps = self.one_by_one();
        if heaps.iter().any(|heap| !heap.figure.may_overlap) {
            return self.side_by_side(heaps, room);
        }
        let (size, is_unseen) = (heaps[0].figure.size, heaps.iter().all(|heap| heap.run.word.is_none()));
        let (closest, furthest) = if is_unseen { (1.5, BACK_STEP) } else { (INDEX, size.0 + GAP) };
        let (spare, total) = ((room - size.0).max(0.0), heaps.len());
        let rows = total.div_ceil((spare / closest) as usize + 1);
        let in_a_row = total.div_ceil(rows);
        let step = furthest.min(spare / (in_a_row - 1).max(1) as f32);
        let mut fan = Scene::space((in_a_row - 1) as f32 * step + size.0, (rows - 1) as f32 * ROW_STEP + size.1);
        for (index, heap) in heaps.into_iter().enumerate() {
            let (column, row) = (index % in_a_row, index / in_a_row);
            let across = if column + 1 == in_a_row || index + 1 == total { size.0 } else { step.min(size.0) };
            let open = (across, if row + 1 == rows { size.1 } else { ROW_STEP });
            let at = (size.0 / 2.0 + column as f32 * step, size.1 / 2.0 + row as f32 * ROW_STEP);
            fan.items.push(self.thing(heap, open).moved(at));
        }
        fan
    }

    fn column(&self) -> Scene {
        let mut heaps = self.one_by_one();
        // Backs that can be counted by eye bear no number.
        heaps.iter_mut().filter(|heap| heap.run.word.is_none()).for_each(|heap| heap.run.count = 1);
        let step = |heap: &Heap| match heap.run.word {
            None => BACK_STEP,
            Some(_) if heap.figure.size == cards::CARD => INDEX,
            Some(_) => heap.figure.size.1 + GAP,
        };
        let (size, total) = (heaps[0].figure.size, heaps.len());
        let squeeze = ((LONGEST_COLUMN - size.1) / heaps[..total - 1].iter().map(step).sum::<f32>()).clamp(0.7, 1.0);
        let mut column = Scene::space(size.0, 0.0);
        for (index, heap) in heaps.into_iter().enumerate() {
            let open = if index + 1 == total { heap.figure.size.1 } else { step(&heap) * squeeze };
            let at = (size.0 / 2.0, column.height + heap.figure.size.1 / 2.0);
            column.items.push(self.thing(heap, (size.0, open)).moved(at));
            column.height += open;
        }
        // Room to grow keeps the table from changing its scale at every move.
        column.height = column.height.max(USUAL_COLUMN);
        column
    }

    /// `open` is how much of it shows, from its top left corner. A back is clicked as its pile is.
    fn thing(&self, Heap { run, figure }: Heap, open: Point) -> Item {
        let (info, size) = (self.legend.info, figure.size);
        let is_card = size == cards::CARD;
        let is_thick = is_card && matches!(self.pile.arrangement, Arrangement::Stacked | Arrangement::Spread);
        let under = (1..if is_thick { run.count.min(3) } else { 1 }).rev();
        let mut body: Vec<Item> =
            under.map(|depth| cards::blank(size, cards::CORNER).moved((depth as f32, depth as f32))).collect();
        body.extend(figure.items);
        body.extend(run.is_known.then(|| slab(ORIGIN, size, cards::CORNER).tint(self.pile.back.color(), 0.4)));
        body.extend((run.count > 1).then(|| match run.word {
            None => count(ORIGIN, 13.0_f32.min(size.0 / 3.5), run.count),
            Some(_) if is_thick => count((size.0 / 2.0 - 4.0, size.1 / 2.0 - 4.5), 7.5, run.count),
            Some(_) if is_card => count((10.5 - size.0 / 2.0, size.1 / 2.0 - 11.0), 8.0, run.count),
            Some(_) => count((size.0 / 2.0 - 7.0, 7.0 - size.1 / 2.0), 7.0, run.count),
        }));
        let corner = ((open.0 - size.0) / 2.0, (open.1 - size.1) / 2.0);
        if run.is_picked {
            let tick = path(Path::line([(-3.5, 0.0), (-1.0, 3.0), (3.5, -3.0)])).stroke(INK, 1.8);
            body.push(slab(ORIGIN, size, cards::CORNER).tint(GOLD, 0.35).stroke(GOLD, 2.5));
            body.push(group((8.0 - size.0 / 2.0, size.1 / 2.0 - 6.0), [circle(ORIGIN, 7.0).fill(GOLD), tick]));
            body.push(slab(corner, open, cards::CORNER).clear().part(Part::Face));
            let drawn = group((0.0, -8.0), [group(ORIGIN, body).part(Part::Picked)]);
            let handle = self.pile.handle(run.word.map_or("", |word| info.word(word))) + PICKED;
            return drawn.titled(format!("{}, picked", figure.explanation)).target(&handle, TargetSort::Thing, ORIGIN);
        }
        body.push(slab(corner, open, cards::CORNER).clear().part(Part::Face));
        let drawn = group(ORIGIN, [group(ORIGIN, body).part(Part::Body)]);
        let name = spoken(info, self.pile.store);
        match run.word {
            Some(word) => {
                let title = match self.pile.arrangement {
                    Arrangement::Stacked if run.count > 1 => format!("{}\n{name}: {}", figure.explanation, run.count),
                    _ if run.is_known => format!("{}, face down", figure.explanation),
                    _ => times(run.count) + &figure.explanation,
                };
                drawn.titled(title).target(&self.pile.handle(info.word(word)), TargetSort::Thing, ORIGIN)
            }
            None => {
                let unseen: u64 = self.pile.runs.iter().filter(|run| run.word.is_none()).map(|run| run.count).sum();
                drawn.titled(format!("{name}: {unseen} unseen")).target(
                    &self.pile.handle(""),
                    TargetSort::Place,
                    ORIGIN,
                )
            }
        }
    }
}
