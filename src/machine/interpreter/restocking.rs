//! What `Restock` does to a store, and what the plain program tells of it.

use super::core::Core;
use crate::program::{Crowded, Facing, Instruction, Program, Secrecy, Store, StoreChange, Thing};
use model::{ClauseId, Happening, Player, Word};

impl Core {
    /// A number that is no store's stands for the box, in which nothing changes.
    #[inline(never)]
    pub(super) fn restock(
        &mut self,
        program: &Program,
        state: &mut [u64],
        instruction: &Instruction<u16>,
    ) -> Result<(), Crowded> {
        let [store, word, detail] = [instruction.a, instruction.b, instruction.c].map(|at| state[usize::from(at)]);
        let Some(store) = program.schema.stores.get(store as usize) else { return Ok(()) };
        let (word, place, manner) = (Word(word as u16), (detail >> 4) as usize, detail as usize & 15);
        let (clause, is_told) = (ClauseId(instruction.wide as u16), program.is_plain && self.is_logging());
        let mut tell = |what: &dyn Fn() -> Happening| {
            if is_told {
                self.log.events.push(model::Event::new(clause, what()));
            }
        };
        let change = StoreChange::ALL[usize::from(instruction.small)];
        match change {
            StoreChange::Count | StoreChange::Put if !store.holds(word.0) => {}
            StoreChange::Count => {
                let old = store.count(state, word);
                let new = old.saturating_add_signed(detail as i64).min(store.bound as u64);
                if store.has_faces && new < old {
                    for facing in (new..old).filter_map(|_| store.take(state, word, usize::MAX)) {
                        tell(&|| stored(store, word, facing, -1));
                    }
                } else if new != old {
                    store.set_count(state, word, new)?;
                    tell(&|| stored(store, word, Facing::Usual, new as i64 - old as i64));
                }
            }
            StoreChange::Put if store.count(state, word) < store.bound as u64 => {
                let facing = store.put(state, word, place, Facing::numbered(manner))?;
                tell(&|| stored(store, word, facing, 1));
                if facing == Facing::Up {
                    tell(&|| turned(store, word, facing));
                }
            }
            StoreChange::Put => {}
            StoreChange::Take => {
                store.take(state, word, place).into_iter().for_each(|facing| tell(&|| stored(store, word, facing, -1)));
            }
            StoreChange::Turn | StoreChange::Show => {
                let Some((order, place)) = store.order.as_ref().zip(store.place_of(state, word, place)) else {
                    return Ok(());
                };
                let thing = order.thing(state, place);
                if change == StoreChange::Show {
                    order.replace(state, place, Thing { shown_to: thing.shown_to | 1 << manner, ..thing });
                    let to = Player(manner as u16);
                    tell(&|| Happening::ShownThing { store: Some(store.name.clone()), token: word, to });
                } else if let facing = store.lying(Facing::numbered(manner))
                    && facing != thing.facing
                {
                    order.replace(state, place, Thing { facing, ..thing });
                    tell(&|| turned(store, word, facing));
                }
            }
            StoreChange::Draw => store.draw(state, word, detail as usize),
            StoreChange::Shuffle => {
                store.shuffle(state);
                tell(&|| Happening::Shuffled(store.name.clone()));
            }
            StoreChange::Empty if is_told => {
                if store.has_faces {
                    let drawn = store.things(state).into_iter().filter_map(|thing| Some((thing.word?, thing.facing)));
                    drawn.for_each(|(word, facing)| tell(&|| stored(store, word, facing, -1)));
                }
                let rest = if store.has_faces { store.undrawn(state) } else { store.contents(state).collect() };
                rest.into_iter()
                    .for_each(|(word, count)| tell(&|| stored(store, word, Facing::Usual, -(count as i64))));
                store.empty(state);
            }
            StoreChange::Empty | StoreChange::Expire => store.empty(state),
        }
        Ok(())
    }
}

fn stored(store: &Store, token: Word, facing: Facing, change: i64) -> Happening {
    match facing == Facing::Down && store.secrecy != Secrecy::Hidden {
        true => Happening::StoredFaceDown { store: store.name.clone(), token: Some(token), change },
        false => Happening::Stored { store: store.name.clone(), token, change },
    }
}

fn turned(store: &Store, token: Word, facing: Facing) -> Happening {
    Happening::Turned { store: store.name.clone(), token: Some(token), is_face_down: facing == Facing::Down }
}
