//! Rays from one cell. Each line to the edge is looked up, and cut after its nearest blocker.

use super::builder::{Builder, FULL, ONE, Scalar, ZERO};
use super::geometry::step;
use super::path::Hub;
use super::sets::SetWords;
use super::translator::{TableName, Translator};
use crate::program::Op;
use cranelift_codegen::ir::Opcode;
use model::board::Way;

const LOOK_DEPTH: u8 = 3;

impl Translator<'_> {
    pub fn ray_by_spokes(&mut self, op: Op, from: &[Scalar], through: &[Scalar], ways: u8) -> SetWords {
        let (geometry, board, width) = (self.linked.geometry(self.width), &*self.program.board, self.width);
        let mut hub = self.path.hub.take().filter(|hub| hub.cell == from).unwrap_or_else(|| {
            let table = self.table(TableName::Spokes, || {
                let spokes = geometry.spokes.iter().chain([&[0; 8]]).flatten();
                spokes.flat_map(|spoke| (0..width).map(move |word| (spoke >> (64 * word)) as u64)).collect()
            });
            let bit = self.code.lowest_bit(from);
            Hub { cell: from.to_vec(), row: self.code.row(table, bit, 64 * width), rays: Vec::new() }
        });
        // Straight lines from one cell never meet again, so this ray need not wait for what was done along the others.
        let elsewhere: Vec<Scalar> = hub.rays.iter().filter(|ray| ray.0 & ways == 0).map(|ray| ray.1).collect();
        let code = &mut self.code;
        let through: SetWords = through.iter().map(|&word| before_changes(code, word, &elsewhere)).collect();
        let mut all = vec![ZERO; width];
        for way in Way::among(ways) {
            let (spoke, rises) =
                (code.load_set(hub.row, usize::from(way.0) * width, width), geometry.rises[usize::from(way.0)]);
            let blockers = code.difference(&spoke, &through);
            let near = code.up_to_first(&blockers, rises, |code, blockers| {
                if rises {
                    let below = code.add(blockers, FULL);
                    return code.xor(blockers, below);
                }
                let blockers = code.or(blockers, ONE);
                let zeros = code.leading_zeros(blockers);
                code.shift_right_signed(Scalar::Known(1 << 63), zeros)
            });
            let mut sight = code.intersection(&spoke, &near);
            if op == Op::Past {
                let first = step(code, board, from, way);
                sight = code.difference(&sight, &first);
            }
            all = code.union(&all, &sight);
        }
        let cells = if op == Op::Run { code.intersection(&all, &through) } else { all };
        hub.rays.extend(cells.iter().map(|&word| (ways, word)).filter(|_| width == 1));
        self.path.hub = Some(hub);
        cells
    }
}

/// A word as it was before parts of some others were put in or taken out.
fn before_changes(code: &Builder, mut word: Scalar, others: &[Scalar]) -> Scalar {
    let is_within = |part: Scalar| is_within(code, part, others, LOOK_DEPTH);
    let is_outside = |kept: Scalar| matches!(code.making(kept), Some((Opcode::Bnot, parts)) if is_within(parts[0]));
    loop {
        match code.making(word) {
            Some((Opcode::Band, parts)) if is_outside(parts[1]) => word = parts[0],
            Some((Opcode::Bor | Opcode::Bxor, parts)) if is_within(parts[1]) => word = parts[0],
            _ => return word,
        }
    }
}

fn is_within(code: &Builder, word: Scalar, others: &[Scalar], depth: u8) -> bool {
    let is_too = |&part: &Scalar| depth > 0 && is_within(code, part, others, depth - 1);
    word == ZERO
        || others.contains(&word)
        || match code.making(word) {
            Some((Opcode::Band, parts)) => parts.iter().any(is_too),
            Some((Opcode::Select, parts)) => parts[1..].iter().all(is_too),
            _ => false,
        }
}
