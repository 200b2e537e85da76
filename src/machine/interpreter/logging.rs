//! How the plain program writes down what happens as it runs.

use super::core::Core;
use super::offers::{Choice, decode};
use super::set::Registers;
use crate::program::{Instruction, Op, Program, Trace, Traced};
use model::trail::Footprint;
use model::{ClauseId, Decision, Event, Happening, Player, Refusal, RefusalKind, Word};

/// No list grows past this, however long a rule runs.
const MAX_ENTRIES: usize = 200_000;

impl Core {
    pub(super) fn is_logging(&self) -> bool {
        self.log.is_on && self.depth == 0 && self.log.events.len().max(self.log.refusals.len()) < MAX_ENTRIES
    }

    #[cold]
    pub(super) fn log_instruction(&mut self, program: &Program, registers: &Registers, instruction: &Instruction<u16>) {
        match instruction.op {
            Op::Refuse => {
                let offer = &program.offers[instruction.wide as usize];
                if let Some((clause, kind)) = offer.refusal {
                    self.log_refusal(program, decode(program, offer, self.offers.kept(), 0), clause, kind);
                }
                self.offers.kept_count -= usize::from(offer.kept);
            }
            _ if !self.is_logging() => {}
            Op::Note => {
                let clause = ClauseId(instruction.small);
                if registers[usize::from(instruction.a)] != 0 && !self.log.notes.contains(&clause) {
                    self.log.notes.push(clause);
                }
            }
            _ => {
                let Trace { clause, ref what } = program.traces[instruction.wide as usize];
                if self.log.still_at == Some(self.log.events.len()) {
                    self.log.still = registers[..program.schema.initial.len()].to_vec();
                }
                if let Traced::Spoken(spoken) = what {
                    let cells = program.board.cells_in(&registers[usize::from(instruction.a)..][..program.board.width]);
                    self.log.hear(spoken, clause, cells, registers[usize::from(instruction.b)]);
                } else if let Traced::Done = what {
                    self.log.close(clause);
                } else if let (&Traced::Probe(probe), ..MAX_ENTRIES) = (what, self.log.trail.len()) {
                    let mix = |hash: u64, word: &u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x2545_f491_4f6c_dd1d);
                    let state = registers[..program.schema.initial.len()].iter().fold(1, mix);
                    self.log.trail.push(Footprint { probe, state, events: self.log.events.len() });
                }
                self.log.events.extend(happening(program, registers, instruction).map(|what| Event::new(clause, what)));
            }
        }
    }

    pub(super) fn log_refusal(&mut self, program: &Program, candidate: Decision, clause: ClauseId, kind: RefusalKind) {
        if program.is_plain && self.is_logging() {
            self.log.refusals.push(Refusal { candidate, clause, kind });
        }
    }

    #[cold]
    pub(super) fn log_decision(&mut self, program: &Program, choice: Choice, at_once: bool, is_later: bool) {
        if self.is_logging() {
            let (site, decision) = (program.site_at(self.header.resume), self.offers.decision(program, choice));
            let what = Happening::Decided { by: site.player, decision, at_once };
            self.log.events.push(Event { is_later_decision: is_later, ..Event::new(site.clause, what) });
        }
    }
}

/// A trace comes before the change that it reports, but after a move or a placing.
fn happening(program: &Program, registers: &Registers, instruction: &Instruction<u16>) -> Option<Happening> {
    let board = &program.board;
    let cell = |register: u16| board.cells_in(&registers[usize::from(register)..][..board.width]).next();
    let piece = |register: u16| program.schema.piece(registers, board, cell(register)?);
    let (a, b) = (instruction.a, instruction.b);
    let change = registers[usize::from(b)] as i64;
    let changed = |happening| (change != 0).then_some(happening);
    Some(match program.traces[instruction.wide as usize].what.clone() {
        Traced::Spoken(_) | Traced::Done | Traced::Probe(_) => return None,
        Traced::Fired => Happening::Fired,
        Traced::Replaced(name) => Happening::Replaced(name),
        Traced::Skipped(name) => Happening::Skipped(name),
        Traced::TurnBegan(player) => Happening::TurnBegan(player),
        Traced::ExtraTurn(player) => Happening::ExtraTurn(player),
        Traced::TurnSkipped(player) => Happening::TurnSkipped(player),
        Traced::Moved => {
            let mut piece = piece(b)?;
            let to = std::mem::replace(&mut piece.cell, cell(a)?);
            Happening::Moved { piece, to }
        }
        Traced::Swapped => Happening::Swapped(piece(a)?, piece(b)?),
        Traced::Placed => Happening::Placed(piece(a)?),
        Traced::Removed => Happening::Removed(piece(a)?),
        Traced::Given => Happening::Given(piece(a)?, Player(change as u16)),
        Traced::Made => Happening::Made(piece(a)?, Word(change as u16)),
        Traced::Tagged(tag) => changed(Happening::Tagged { piece: piece(a)?, tag, change })?,
        Traced::Marked(mark, owner) => changed(Happening::Marked { cell: cell(a)?, mark, owner, change })?,
        Traced::Stored(store, token) => changed(Happening::Stored { store, token, change })?,
        Traced::ShownThing(store, to) => Happening::ShownThing { store, token: Word(change as u16), to },
        Traced::Shown => Happening::Shown { piece: piece(a)?, to: Player(change as u16) },
        Traced::Eliminated => Happening::Eliminated(Player(change as u16)),
        Traced::SeatsSwapped => Happening::SeatsSwapped,
        Traced::NewGame => Happening::NewGame,
        Traced::Finished => {
            Happening::Finished(((change as usize) < program.schema.owners.len()).then_some(Player(change as u16)))
        }
    })
}
