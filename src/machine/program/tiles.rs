//! Where the state keeps what each laid tile shows.

use super::Global;
use model::Word;
use model::board::Way;
use model::tiles::{Motif, Pose, Tile, TilePart};

/// Planes that a piece takes along. Each list holds a number in binary, lowest digit first. All but `turn` and `part`
/// follow from those two and the piece's kind, and are kept so that a rule can ask about all tiles at once.
#[derive(Clone, Debug, Default)]
pub struct TilePlanes {
    pub tiles: Vec<Tile>,
    /// A motif's number is its place here, from 1.
    pub motifs: Vec<Motif>,
    pub turn: Vec<Global>,
    pub part: Vec<Global>,
    pub motif: Vec<Global>,
    /// By way.
    pub sides: [SidePlanes; 8],
}

/// A list is empty where no tile has a use for it.
#[derive(Clone, Debug, Default)]
pub struct SidePlanes {
    pub bond: Vec<Global>,
    pub motif: Vec<Global>,
    /// With none, the edges of one motif are joined.
    pub strand: Vec<Global>,
}

impl TilePlanes {
    pub fn tile(&self, word: Word) -> Option<&Tile> {
        self.tiles.iter().find(|tile| tile.word == word)
    }

    pub fn side(&self, way: Way) -> &SidePlanes {
        &self.sides[usize::from(way.0)]
    }

    /// It is 0 for what no tile shows.
    pub fn number_of(&self, motif: Option<Motif>) -> usize {
        self.motifs.iter().position(|&known| Some(known) == motif).map_or(0, |place| place + 1)
    }

    /// The planes that hold one part of a tile.
    pub fn holding(&self, pose: Pose, part: &TilePart) -> Vec<Global> {
        let mut numbers = vec![
            (&self.turn, usize::from(pose.turn)),
            (&self.part, usize::from(pose.part)),
            (&self.motif, self.number_of(part.motif)),
        ];
        for way in Way::all() {
            let (side, edge) = (self.side(way), part.edge(way));
            numbers.push((&side.bond, usize::from(part.bonds & way.bit() != 0)));
            numbers.push((&side.motif, self.number_of(edge.map(|edge| edge.motif))));
            numbers.push((&side.strand, edge.map_or(0, |edge| edge.strand.into())));
        }
        let digits = numbers.into_iter().flat_map(|(planes, number)| {
            planes.iter().enumerate().filter(move |(digit, _)| number >> digit & 1 == 1).map(|(_, &plane)| plane)
        });
        digits.collect()
    }

    pub fn all(&self) -> impl Iterator<Item = Global> {
        let sides = self.sides.iter().flat_map(|side| [&side.bond, &side.motif, &side.strand]);
        [&self.turn, &self.part, &self.motif].into_iter().chain(sides).flatten().copied()
    }

    pub fn pose(&self, state: &[u64], bit: usize) -> Pose {
        let number = |planes: &[Global]| {
            planes.iter().rev().fold(0, |number, plane| number << 1 | u8::from(plane.has(state, bit)))
        };
        Pose { turn: number(&self.turn), part: number(&self.part) }
    }

    /// Makes the piece on a cell one part of a tile. Says whether that kind has such a part.
    pub fn write(&self, state: &mut [u64], bit: usize, kind: Word, pose: Pose) -> bool {
        self.all().for_each(|plane| plane.write_bit(state, bit, false));
        let Some(form) = self.tile(kind).and_then(|tile| tile.form(pose.turn)) else { return false };
        let Some(part) = form.parts.get(usize::from(pose.part)) else { return false };
        let planes = self.holding(Pose { turn: form.turn, ..pose }, part);
        planes.into_iter().for_each(|plane| plane.write_bit(state, bit, true));
        true
    }
}
