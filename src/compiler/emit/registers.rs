//! Gives each variable a register and each label an address.

use super::extents::{self, Extents};
use super::line::Line;
use super::liveness::Liveness;
use crate::ir::{CallSite, Followed, Label, Lowered, Node, Terms, Var, VarKind};
use machine::program::{Call, Entries, Instruction, Offer, Op, Program, REGISTERS, Site};
use model::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) fn assign(lines: &[Line], live: &Liveness, lowered: Lowered, floods: usize) -> Result<Program, Diagnostic> {
    let extents = extents::find(lines, &lowered);
    let Lowered { terms, code, schema, entries, is_plain, always_applied, .. } = lowered;
    let (mut registers, changing) =
        share_registers(&terms, &extents, lifetimes(lines, live, &terms), schema.initial.len());
    let constants = place_constants(lines, &terms, &mut registers, changing);
    if changing + constants.len() > REGISTERS {
        return Err(too_large(lines[lines.len() / 2].source));
    }
    let register = |var: Var| registers[var.0 as usize] as u16;

    let mut addresses = vec![0; live.at_label.len()];
    let mut real: Vec<&Line> = Vec::new();
    for line in lines {
        match line.instruction.op {
            Op::Label => addresses[line.instruction.wide as usize] = real.len() as u32,
            _ => real.push(line),
        }
    }
    let address = |label: Label| addresses[label.0 as usize];
    let instruction = |line: &&Line| {
        let Instruction { op, to, a, b, c, small, wide } = line.instruction;
        let wide = if op.jumps() { address(Label(wide)) } else { wide };
        Instruction { op, to: register(to), a: register(a), b: register(b), c: register(c), small, wide }
    };
    let offer = |Offer { action, args, deliveries, kept, attempts, body, refusal }: Offer<Var, Label>| {
        let read = deliveries.into_iter().filter(|delivery| live.at_label[body.0 as usize].contains(&delivery.1));
        let deliveries = read.map(|(source, var)| (source, register(var))).collect();
        Offer { action, args, deliveries, kept, attempts, body: address(body), refusal }
    };
    let site = |site: Site<Label>| {
        let Site { player, clause, chain, continues_chain, is_inside_move, is_optional, is_afterthought, .. } = site;
        let checks = site.checks.into_iter().map(|(clause, label)| (clause, address(label))).collect();
        let obligations = site.obligations;
        Site {
            stuck_at: site.stuck_at.map(address),
            player,
            clause,
            chain,
            continues_chain,
            is_inside_move,
            is_optional,
            is_afterthought,
            checks,
            obligations,
        }
    };
    let frame = |vars: &Vec<Var>| {
        vars.iter().flat_map(|&var| (0..size(&terms, var) as u16).map(move |word| register(var) + word)).collect()
    };
    let call = |(site, live): (CallSite, &Vec<Var>)| {
        let (saved, followed) = saved_across(&site, live);
        Call { routine: address(site.routine), saved: frame(&saved), followed, running: site.running }
    };
    let table =
        |labels: Vec<Vec<Label>>| labels.into_iter().map(|row| row.into_iter().map(address).collect()).collect();
    let program = Program {
        board: terms.board.clone(),
        schema,
        code: real.iter().map(instruction).collect(),
        sources: real.iter().map(|line| line.source).collect(),
        changing,
        constants,
        blanks: blanks(&terms, &extents, &registers, changing),
        flat_width: extents.flat_width,
        offer_width: terms.board.width,
        sites: code.sites.into_iter().map(site).collect(),
        frames: live.at_site.iter().map(frame).collect(),
        held: live.in_site.iter().map(frame).collect(),
        offers: code.offers.into_iter().map(offer).collect(),
        traces: code.traces,
        calls: code.calls.into_iter().zip(&live.at_call).map(call).collect(),
        set_tables: terms
            .set_tables
            .iter()
            .map(|rows| rows.iter().flat_map(|row| row.words()).copied().collect())
            .collect(),
        number_tables: terms.number_tables.clone(),
        floods,
        entries: Entries {
            start: address(entries.start),
            turns: table(entries.turns),
            scores: table(entries.scores),
            queries: entries.queries.into_iter().map(|(query, label)| (query, address(label))).collect(),
        },
        is_plain,
        always_applied,
        one_by_one: code.one_by_one.into_iter().collect(),
    };
    Ok(Program { offer_width: program.least_offer_width(), ..program })
}

/// A word of a set is blank if it lies past the set's extent, or if the board has no place in it.
fn blanks(terms: &Terms, extents: &Extents, registers: &[usize], changing: usize) -> Vec<bool> {
    let mut blanks = vec![false; changing];
    for ((&(is_set, kind), &register), &extent) in terms.vars.iter().zip(registers).zip(&extents.of_vars) {
        if is_set && register < changing && (register > 0 || matches!(kind, VarKind::Global(_))) {
            for (word, &places) in terms.board.all.words().iter().enumerate().skip(1) {
                blanks[register + word] = word >= extent || places == 0;
            }
        }
    }
    blanks
}

/// The variables that a call saves, the pieces first, and whether each of those has its remains with it.
fn saved_across(site: &CallSite, live: &[Var]) -> (Vec<Var>, Vec<bool>) {
    let (mut saved, mut followed) = (Vec::new(), Vec::new());
    for Followed { at, remains } in site.followed.iter().filter(|piece| live.contains(&piece.at)) {
        let has_remains = remains.first().is_some_and(|cell| live.contains(cell));
        saved.push(*at);
        saved.extend(remains.iter().filter(|_| has_remains));
        followed.push(has_remains);
    }
    let others: Vec<Var> = live.iter().copied().filter(|var| !saved.contains(var)).collect();
    ([saved, others].concat(), followed)
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(span, "these rules are too large to compile")
        .hint("a definition is copied to each place that uses it; look for some that multiply, or try a smaller board")
}

fn size(terms: &Terms, var: Var) -> usize {
    match terms.var_is_set(var) {
        true => terms.board.width,
        false if terms.lists.contains(&var) => terms.list_size,
        false => 1,
    }
}

/// The first and last line on which each variable is needed.
fn lifetimes(lines: &[Line], live: &Liveness, terms: &Terms) -> Vec<Option<(usize, usize)>> {
    let mut spans = vec![None; terms.vars.len()];
    let mut site = 0;
    for (index, Line { instruction, .. }) in lines.iter().enumerate() {
        let mut touch = |vars: &[Var]| {
            for var in vars {
                let span: &mut Option<(usize, usize)> = &mut spans[var.0 as usize];
                *span = Some((span.map_or(index, |span| span.0), index));
            }
        };
        touch(&[instruction.to, instruction.a, instruction.b, instruction.c]);
        if instruction.op.jumps() || instruction.op == Op::Label {
            touch(&live.at_label[instruction.wide as usize]);
        }
        if instruction.op == Op::Call {
            touch(&live.at_call[instruction.wide as usize]);
        }
        if instruction.op == Op::Ask {
            site = instruction.wide as usize;
        }
        // A state is saved at `Decide`, but resumes at `Ask`.
        if matches!(instruction.op, Op::Ask | Op::Decide) {
            touch(&live.at_site[site]);
        }
    }
    spans
}

/// Temporaries of one extent whose lifetimes do not overlap share a register. Also gives the first register left free.
fn share_registers(
    terms: &Terms,
    extents: &Extents,
    spans: Vec<Option<(usize, usize)>>,
    first: usize,
) -> (Vec<usize>, usize) {
    let mut registers = vec![0; spans.len()];
    let mut temporaries = Vec::new();
    for (index, span) in spans.into_iter().enumerate() {
        match (terms.vars[index].1, span) {
            (VarKind::Global(register), _) => registers[index] = register,
            (VarKind::Handover, Some(_)) => temporaries.push(((0, usize::MAX), Var(index as u32))),
            (VarKind::Fixed | VarKind::Changing, Some(span)) => temporaries.push((span, Var(index as u32))),
            _ => {}
        }
    }
    temporaries.sort_unstable();
    let (mut next, mut taken) = (first, FxHashMap::<_, BinaryHeap<_>>::default());
    for ((start, end), var) in temporaries {
        let extent = if terms.var_is_set(var) { extents.of_vars[var.0 as usize] } else { 1 };
        let taken = taken.entry((terms.lists.contains(&var), size(terms, var), extent)).or_default();
        let register = match taken.peek() {
            Some(&Reverse((until, register))) if until < start => taken.pop().map_or(register, |_| register),
            _ => {
                next += size(terms, var);
                next - size(terms, var)
            }
        };
        taken.push(Reverse((end, register)));
        registers[var.0 as usize] = register;
    }
    (registers, next)
}

fn place_constants(lines: &[Line], terms: &Terms, registers: &mut [usize], first: usize) -> Vec<u64> {
    let mut words = Vec::new();
    for var in lines.iter().flat_map(|line| [line.instruction.a, line.instruction.b, line.instruction.c]) {
        if let (VarKind::Constant(term), 0) = (terms.var_kind(var), registers[var.0 as usize]) {
            registers[var.0 as usize] = first + words.len();
            match terms.node(term) {
                Node::Cells(bits) => words.extend(bits.words()),
                _ => words.extend(terms.as_number(term).map(|number| number as u64)),
            }
        }
    }
    words
}
