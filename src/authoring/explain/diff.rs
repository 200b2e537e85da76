//! Finds short games in which two sets of rules part ways, by playing the same random moves under both.

use game::{Fault, Game, Position, State, Status, Viewer};
use model::{Decision, Info, Random};
use std::collections::BTreeMap;

/// Random games are cut off here, as a difference that needs longer would be no use as an example.
const LONGEST_GAME: usize = 600;

/// The most decisions that are made under the new rules alone, after the set-up.
const LONGEST_LEAD_IN: u32 = 60;

/// What a change to the rules has changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// The legal decisions, or their odds, in a set-up turn.
    SetupChoices,
    /// What chance can pick, or how often.
    Odds,
    Choices,
    Decider,
    /// The pieces, marks or stores that both games have.
    Board,
    Outcome,
}

/// One game, under the old rules and the new, up to the point where they differ.
#[derive(Clone)]
pub struct Difference {
    pub change: ChangeKind,
    /// What was played under the new rules alone, to reach the position that both sides start from.
    pub lead_in: Vec<Decision>,
    pub sides: [DiffSide; 2],
}

#[derive(Clone)]
pub struct DiffSide {
    /// `None` for the game's own start.
    pub start: Option<Position>,
    pub decisions: Vec<Decision>,
}

/// A fault, with the index of the game that raised it.
pub type SideFault = (usize, Fault);

/// The shortest example that the random games turn up of each kind of change. `games` are the old and the new.
/// They start from the set-up, or from a position of the new game.
pub fn diff(games: [&Game; 2], start: Option<&Position>, tries: u64, seed: u64) -> Result<Vec<Difference>, SideFault> {
    let mut search = DiffSearch { games, found: BTreeMap::new(), random: Random::new(seed) };
    for attempt in 0..tries {
        // What only the new set-up or the new odds can hand out never shows in moves that both games allow.
        let has_found = |change| attempt % 4 != 0 && search.found.contains_key(&change);
        let (lead_in, position) = match start {
            Some(position) => (Vec::new(), Some(position.clone())),
            None if has_found(ChangeKind::Odds) => search.lead_in(LONGEST_LEAD_IN)?,
            None if has_found(ChangeKind::SetupChoices) => search.lead_in(0)?,
            None => (Vec::new(), None),
        };
        search
            .play_both(lead_in, [position.clone().map(|position| shared_part(position, games[0].info())), position])?;
    }
    Ok(search.found.into_values().collect())
}

/// Makes decisions of the first game under both sets of rules, until they differ in any way. It gives the line that
/// far, or nothing if the decisions run out first. A position or a move that only the second game fails on differs too.
pub fn first_difference(
    games: [&Game; 2],
    start: Option<&Position>,
    mut next: impl FnMut(&State) -> Option<Decision>,
) -> Option<DiffSide> {
    let search = DiffSearch { games, found: BTreeMap::new(), random: Random::new(0) };
    let mut line = DiffSide { start: start.cloned(), decisions: Vec::new() };
    let mut play = || -> Result<bool, SideFault> {
        let mut states = both(|side| games[side].start_traced(start).map(|begun| begun.0))?;
        loop {
            let offers = both(|side| offers(games[side], &states[side]))?;
            if search.compare(&states, &offers).is_some() {
                return Ok(true);
            }
            let text = next(&states[0]).map(|decision| games[0].decision_text(&decision));
            let Some(text) = text.filter(|text| offers[0].contains_key(text)) else { return Ok(false) };
            line.decisions.push(offers[0][&text].0);
            states = both(|side| games[side].apply(&states[side], &offers[side][&text].0))?;
        }
    };
    matches!(play(), Ok(true) | Err((1, _))).then_some(line)
}

struct DiffSearch<'a> {
    games: [&'a Game; 2],
    found: BTreeMap<ChangeKind, Difference>,
    random: Random,
}

impl DiffSearch<'_> {
    fn play_both(&mut self, lead_in: Vec<Decision>, starts: [Option<Position>; 2]) -> Result<(), SideFault> {
        let games = self.games;
        let mut states = both(|side| match &starts[side] {
            Some(position) => games[side].start_from(position),
            None => games[side].start(),
        })?;
        let mut sides = starts.map(|start| DiffSide { start, decisions: Vec::new() });
        for _ in 0..LONGEST_GAME {
            let offers = both(|side| offers(games[side], &states[side]))?;
            let change = self.compare(&states, &offers);
            if let Some(change) = change {
                let known = self.found.get(&change).map(|known| known.lead_in.len() + known.sides[0].decisions.len());
                if known.is_none_or(|length| lead_in.len() + sides[0].decisions.len() < length) {
                    self.found.insert(change, Difference { change, lead_in: lead_in.clone(), sides: sides.clone() });
                }
            }
            let shared: Vec<&String> = offers[0].keys().filter(|text| offers[1].contains_key(*text)).collect();
            if change > Some(ChangeKind::Choices) || shared.is_empty() {
                break;
            }
            let text = shared[self.random.below(shared.len() as u32) as usize];
            states = both(|side| {
                sides[side].decisions.push(offers[side][text].0);
                games[side].apply(&states[side], &offers[side][text].0)
            })?;
        }
        Ok(())
    }

    fn compare(&self, states: &[State; 2], offers: &[OffersByText; 2]) -> Option<ChangeKind> {
        let statuses = [0, 1].map(|side| self.games[side].status(&states[side]));
        let decider = |status| if let Status::Decide(prompt) = status { Some(prompt.seat) } else { None };
        let positions =
            [0, 1].map(|side| shared_part(self.games[side].position(&states[side]), self.games[1 - side].info()));
        let weights = |side: usize| offers[side].iter().map(|(text, (_, weight))| (text, weight));
        let [old, new] = &positions;
        let is_same_decider = decider(statuses[0]) == decider(statuses[1]);
        if statuses.iter().any(|status| matches!(status, Status::Over(_))) && statuses[0] != statuses[1] {
            Some(ChangeKind::Outcome)
        } else if old.pieces != new.pieces
            || (is_same_decider
                && (&old.stores, &old.state.piles, &old.state.marks)
                    != (&new.stores, &new.state.piles, &new.state.marks))
        {
            Some(if self.is_setting_up(states) { ChangeKind::SetupChoices } else { ChangeKind::Board })
        } else if is_same_decider && weights(0).eq(weights(1)) {
            None
        } else if self.is_setting_up(states) {
            Some(ChangeKind::SetupChoices)
        } else if !is_same_decider {
            Some(ChangeKind::Decider)
        } else if statuses == [Status::Chance; 2] {
            Some(ChangeKind::Odds)
        } else {
            Some(ChangeKind::Choices)
        }
    }

    fn is_setting_up(&self, states: &[State; 2]) -> bool {
        self.games.iter().zip(states).any(|(game, state)| game.view(state, Viewer::Referee).setup_turn.is_some())
    }

    /// Plays the set-up and up to `most` more decisions under the new rules, to a position that the old can take up.
    fn lead_in(&mut self, most: u32) -> Result<(Vec<Decision>, Option<Position>), SideFault> {
        let [old, new] = self.games;
        let (mut state, mut made) = (new.start().map_err(|fault| (1, fault))?, Vec::new());
        let mut still_wanted = self.random.below(most + 1);
        while made.len() < LONGEST_GAME && !matches!(new.status(&state), Status::Over(_)) {
            if new.view(&state, Viewer::Referee).setup_turn.is_none() {
                if still_wanted == 0 && matches!(new.status(&state), Status::Decide(next) if next.starts_turn) {
                    let position = new.position(&state);
                    if old.start_from(&shared_part(position.clone(), old.info())).is_ok() {
                        return Ok((made, Some(position)));
                    }
                    break;
                }
                still_wanted = still_wanted.saturating_sub(1);
            }
            let next = new.random_decision(&state, &mut self.random).map_err(|fault| (1, fault))?;
            state = new.apply(&state, &next).map_err(|fault| (1, fault))?;
            made.push(next);
        }
        Ok((Vec::new(), None))
    }
}

/// The legal decisions and their weights, by their exact text, which is all that two games have in common.
type OffersByText = BTreeMap<String, (Decision, u32)>;

fn offers(game: &Game, state: &State) -> Result<OffersByText, Fault> {
    Ok(game.odds(state)?.into_iter().map(|offer| (game.decision_text(&offer.0), offer)).collect())
}

fn both<T>(mut each: impl FnMut(usize) -> Result<T, Fault>) -> Result<[T; 2], SideFault> {
    Ok([each(0).map_err(|fault| (0, fault))?, each(1).map_err(|fault| (1, fault))?])
}

/// A position without the tags, tokens, stores, marks and variables that another game lacks.
fn shared_part(mut position: Position, other: &Info) -> Position {
    let is_word = |word: &str| other.words.iter().any(|known| known == word);
    let is_declared = |name: &str| other.names.iter().any(|known| Some(known.name.as_str()) == name.rsplit('.').next());
    for piece in position.pieces.values_mut() {
        let words = piece.split(' ').enumerate().filter(|&(place, word)| place < 2 || is_word(word));
        *piece = words.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    }
    let in_rows: Vec<&str> = other.equipment.rows.iter().flat_map(|(_, piles)| piles).map(String::as_str).collect();
    let is_store =
        |name: &str| is_declared(name) || name.rsplit('.').next().is_some_and(|bare| in_rows.contains(&bare));
    position.state.piles.retain(|store, _| is_store(store));
    position.stores.retain(|store, tokens| {
        tokens.retain(|token, _| is_word(token));
        is_store(store) && !tokens.is_empty()
    });
    position.state.marks.retain(|mark, _| is_declared(mark));
    position.state.vars.retain(|variable, _| is_declared(variable));
    position
}
