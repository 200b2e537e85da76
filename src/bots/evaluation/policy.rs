//! The features of a decision. They are hashed from names, so they mean the same in a variant of the game.

use super::surroundings::{Neighbourhoods, SHAPE_SLOTS};
use super::survey::Survey;
use crate::offered::{NO_CELL, Offered, kind_at};
use game::{Game, scramble};
use machine::program::{Domain, Program, Secrecy};
use model::Player;

const HASHED_BITS: u32 = 15;
pub const POLICY_SLOTS: usize = SHAPE_SLOTS + (1 << HASHED_BITS);
/// A decision off the board is set against this many variables, with values up to this told apart.
const MOST_FACTS: usize = 5;
const GREATEST_FACT: u64 = 12;

pub struct PolicyFeatures {
    actions: Vec<u32>,
    pub words: Vec<u32>,
    /// The open variables, by their places in the schema, with their names. Those that nobody owns come first.
    facts: Vec<(usize, u32)>,
    /// Only where the players fill cells.
    pub neighbourhoods: Option<Neighbourhoods>,
}

/// What the choices of one decision have in common.
#[derive(Default)]
pub struct Situation {
    pub player: u16,
    /// Whether the decision before named no cell, as a pass does not.
    pub follows_pause: bool,
    pub facts: Vec<u32>,
}

fn hash(name: &str) -> u32 {
    name.bytes().fold(0, |hash, byte| scramble(hash, byte.into())) as u32
}

#[inline(always)]
fn slot(one: u32, two: u32, three: u32) -> usize {
    let mixed = (u64::from(one) << 32 | u64::from(two)).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(three);
    SHAPE_SLOTS + ((mixed ^ mixed >> 29).wrapping_mul(0xd1b5_4a32_d192_ed03) >> (64 - HASHED_BITS)) as usize
}

impl PolicyFeatures {
    pub fn new(game: &Game, survey: &Survey) -> Self {
        let (info, variables) = (game.info(), &game.program().schema.variables);
        let open = variables.iter().enumerate().filter(|(_, variable)| {
            variable.secrecy == Secrecy::Open && !matches!(variable.domain, Domain::Cell | Domain::Piece { .. })
        });
        let named = open.map(|(place, variable)| (place, hash(variable.name.rsplit('.').next().unwrap_or_default())));
        let (mut facts, owned): (Vec<_>, Vec<_>) = named.partition(|&(place, _)| variables[place].owner.is_none());
        facts.extend(owned);
        Self {
            actions: info.moves.iter().map(|action| hash(&action.name)).collect(),
            words: info.words.iter().map(|word| hash(word)).collect(),
            facts: if survey.plays_out && !survey.is_filling { facts } else { Vec::new() },
            neighbourhoods: survey.is_filling.then(|| Neighbourhoods::new(&game.program().board)),
        }
    }

    /// Lists what a player's decision may turn on, besides its own values.
    pub fn read_facts(&self, program: &Program, words: &[u64], player: Player, phase: f32, facts: &mut Vec<u32>) {
        facts.clear();
        facts.push((1.49 * phase).round() as i32 as u32 ^ 0x5bd1_e995);
        let variables = self.facts.iter().map(|&(place, name)| (&program.schema.variables[place], name));
        for (variable, name) in variables.filter(|it| it.0.owner.is_none_or(|owner| owner == player)).take(MOST_FACTS) {
            let value = words[variable.at.register];
            let word = self.words.get(value as usize).filter(|_| matches!(variable.domain, Domain::Words(_)));
            facts.push(scramble(name.into(), word.map_or(value.min(GREATEST_FACT), |&word| word.into())) as u32);
        }
    }

    /// Tells of each feature of a choice, but for what surrounds its cell.
    #[inline(always)]
    pub fn describe(
        &self,
        (program, words): (&Program, &[u64]),
        situation: &Situation,
        offered: &Offered,
        mut tell: impl FnMut(usize),
    ) {
        let (action, [value, others]) = (self.actions[usize::from(offered.action)], offered.values);
        tell(slot(action, 0, (offered.last == NO_CELL && situation.follows_pause).into()));
        for (place, value) in [(1, value), (2, others)].into_iter().filter(|&(_, value)| value != 0) {
            tell(slot(action, place, value));
        }
        if offered.last == NO_CELL {
            situation.facts.iter().for_each(|&fact| tell(slot(action, fact, value)));
        } else if self.neighbourhoods.is_none() {
            let kind = |bit| {
                kind_at(program, words, bit).map_or(0, |kind| self.words[program.schema.kinds[kind].word.index()])
            };
            let is_own = program.schema.owners[usize::from(situation.player)].has(words, offered.first.into());
            let (piece, player) = (if is_own { kind(offered.first) } else { 0 }, u32::from(situation.player) << 8);
            tell(slot(action ^ piece, player | 3, offered.last.into()));
            if offered.first != offered.last {
                tell(slot(action ^ piece, player | 4, offered.first.into()));
            }
            if offered.victim != NO_CELL {
                let is_open = |kind: usize| program.schema.kinds[kind].secrecy == Secrecy::Open;
                let is_seen = kind_at(program, words, offered.victim).is_some_and(is_open);
                tell(slot(piece, 5, if is_seen { kind(offered.victim) } else { 0 }));
            }
        }
    }
}
