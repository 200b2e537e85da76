//! What the translation needs to know of a whole program before it begins.

use super::liveness::LiveRegisters;
use crate::interpreter::{InstructionCounts, Profile};
use crate::program::{Instruction, Offer, Op, Operand, Program, Query, Source, TRIED};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;

/// Rows past the last that the search for a choice writes to.
pub const SPARE_ROWS: usize = 3;
/// A program this short is translated whole, since good play may go where the sample's random games did not.
const SHORT: usize = 1_000;
/// Of instructions, each counted once for each word that it works on. More would keep the user waiting for seconds.
const MOST_HOT_WORDS: usize = 30_000;

pub struct NativePlan {
    pub records: Vec<InstructionCounts>,
    pub fleeting_words: Vec<u16>,
    pub liveness: LiveRegisters,
    /// For each address from an `Ask` to its `Decide`, that stretch.
    pub gathering: Vec<Option<Range<u32>>>,
    /// Whether each instruction is translated. The others are the interpreter's.
    pub is_hot: Vec<bool>,
    /// How many of those lead to each.
    pub ways_in: Vec<u32>,
    pub is_loop_top: Vec<bool>,
    /// Where the interpreter can hand a run back.
    pub is_entry: Vec<bool>,
    /// For each offer, the first that has the same body and registers.
    pub likenesses: Vec<u32>,
    pub room: OfferRoom,
}

/// The most that any site adds without looping.
#[derive(Clone, Copy)]
pub struct OfferRoom {
    pub rows: usize,
    pub kept: usize,
}

impl NativePlan {
    pub fn new(program: &Program, profile: Profile) -> Self {
        let (length, mut room) = (program.code.len(), OfferRoom { rows: SPARE_ROWS, kept: 1 });
        let mut gathering = vec![None; length];
        for site in sites(program) {
            let code = &program.code[site.start as usize..site.end as usize];
            let count = |is_it: fn(Op) -> bool| code.iter().filter(|instruction| is_it(instruction.op)).count();
            room.rows = room.rows.max(SPARE_ROWS + count(Op::offers));
            room.kept = room.kept.max(count(|op| matches!(op, Op::KeepCell | Op::KeepNumber)));
            gathering[site.start as usize..site.end as usize].fill(Some(site));
        }
        let (mut ways_in, mut is_loop_top) = (vec![0; length + 1], vec![false; length]);
        let is_hot = hot(program, &profile.records[..length]);
        for (address, instruction) in program.code.iter().enumerate() {
            ways_in[address + 1] += u32::from(is_hot[address] && instruction.op.falls_through());
            if instruction.op.jumps() {
                ways_in[instruction.wide as usize] += u32::from(is_hot[address]);
                // Many a jump back only joins the turn from a query. In a site each counts, since room is checked there.
                let may_loop = profile.records[address].jumps > 0 || gathering[address].is_some();
                is_loop_top[instruction.wide as usize] |= may_loop && instruction.wide as usize <= address;
            }
        }
        program.offers.iter().for_each(|offer| ways_in[offer.body as usize] += 2);
        let mut is_entry = vec![false; length + 1];
        entries(program, &profile).for_each(|address| is_entry[address as usize] = is_hot[address as usize]);
        is_entry.pop();
        let liveness = LiveRegisters::new(program, &gathering);
        let likenesses = likenesses(&program.offers);
        Self {
            records: profile.records,
            fleeting_words: profile.fleeting_words,
            liveness,
            gathering,
            is_hot,
            ways_in,
            is_loop_top,
            is_entry,
            likenesses,
            room,
        }
    }

    pub fn record(&self, address: u32) -> InstructionCounts {
        self.records[address as usize]
    }
}

/// It has one more at the end, for the address after the last.
fn hot(program: &Program, records: &[InstructionCounts]) -> Vec<bool> {
    let is_worth = |&address: &usize| records.len() <= SHORT || records[address].runs > 0;
    let mut addresses: Vec<usize> = (0..records.len()).filter(is_worth).collect();
    addresses.sort_by_key(|&address| Reverse(records[address].runs));
    let (mut is_hot, mut words) = (vec![false; records.len() + 1], 0);
    for address in addresses {
        let instruction = program.code[address];
        words += if instruction.op.reads().contains(&Operand::Set) { program.width_of(instruction) } else { 1 };
        is_hot[address] = words <= MOST_HOT_WORDS;
    }
    is_hot
}

fn likenesses(offers: &[Offer<u16, u32>]) -> Vec<u32> {
    let receiver = |&(source, register): &(Source, u16)| {
        (source.operand() as u8, matches!(source, Source::PickedWord { .. }), register)
    };
    let mut firsts = FxHashMap::default();
    let first_alike = |(index, offer): (u32, &Offer<u16, u32>)| {
        *firsts.entry((offer.body, offer.deliveries.iter().map(receiver).collect::<Vec<_>>())).or_insert(index)
    };
    (0..).zip(offers).map(first_alike).collect()
}

fn sites(program: &Program) -> impl Iterator<Item = Range<u32>> {
    let asks = (0..).zip(&program.code).filter(|(_, instruction)| instruction.op == Op::Ask);
    asks.filter_map(|(ask, _): (u32, _)| {
        let mut rest = (ask + 1..).zip(&program.code[ask as usize + 1..]);
        let (end, last) = rest.find(|(_, instruction)| matches!(instruction.op, Op::Ask | Op::Decide))?;
        Some(ask..end + u32::from(last.op == Op::Decide))
    })
}

fn entries<'a>(program: &'a Program, profile: &'a Profile) -> impl Iterator<Item = u32> {
    let after = |(address, instruction): (u32, &Instruction<u16>)| match instruction.op {
        // Only a look-ahead begins just past an `Ask`.
        Op::Ask if profile.records[address as usize].exits == 0 && program.site_at(address).obligations.is_empty() => {
            vec![address]
        }
        Op::Turn | Op::Ask => vec![address, address + 1],
        Op::Narrow => vec![address + 1, instruction.wide],
        Op::Decide if instruction.small >= TRIED => vec![address, instruction.wide],
        Op::Decide => vec![instruction.wide],
        Op::Call => vec![address + 1, program.call_at(address).routine],
        op if op.offers() => Vec::new(),
        op if op.falls_through() && (op == Op::IsLegal || profile.records[address as usize].exits > 0) => {
            vec![address + 1]
        }
        _ => Vec::new(),
    };
    let bodies = program.offers.iter().map(|offer| offer.body);
    let checks = program.sites.iter().flat_map(|site| &site.checks).map(|&(_, check)| check);
    let queries = program.entries.queries.iter().filter(|(query, _)| matches!(query, Query::Amount { .. }));
    let scores = program.entries.scores.iter().flatten().chain(queries.map(|(_, entry)| entry)).copied();
    (0..).zip(&program.code).flat_map(after).chain(bodies).chain(checks).chain(scores)
}
