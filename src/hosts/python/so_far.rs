//! A game so far, as a value: each decision gives a new one.

use bots::Observations;
use game::numeric::Numbering;
use game::{Fault, Game, Position, State, Status, Viewer};
use model::{Decision, Event, Happening, Seat};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

#[derive(Clone)]
pub struct GameSoFar {
    pub state: State,
    pub start: Option<Arc<Position>>,
    pub decisions: Vec<Decision>,
    /// The actions that have been taken towards the next decision.
    pub actions: Vec<usize>,
    /// The decisions that those leave; none if there are no such actions.
    pub unsettled: Vec<Decision>,
    secrets: Option<Memories>,
}

/// In a game with secrets, what each seat has seen must be followed on the plain program.
#[derive(Clone)]
struct Memories {
    plain: Game,
    state: State,
    /// By seat, a hash of all that it has observed.
    memories: Vec<u64>,
    /// The same for what everybody has.
    public_memory: u64,
}

impl GameSoFar {
    pub fn start(game: &Game, from: Option<Position>) -> Result<Self, Fault> {
        let state = from.as_ref().map_or_else(|| game.start(), |position| game.start_from(position))?;
        let mut secrets = None;
        if game.info().has_secrets {
            let plain = game.plain().map_err(|errors| Fault { message: errors.to_string(), span: None })?;
            let traced = plain.start_traced(from.as_ref())?;
            secrets = Some(Memories::witness(&plain, traced, None)?);
        }
        let (decisions, actions, unsettled) = Default::default();
        Ok(Self { state, start: from.map(Arc::new), decisions, actions, unsettled, secrets })
    }

    pub fn after(&self, game: &Game, decision: Decision) -> Result<Self, Fault> {
        let follow =
            |old: &Memories| Memories::witness(&old.plain, old.plain.apply_traced(&old.state, &decision)?, Some(old));
        Ok(Self {
            state: game.apply(&self.state, &decision)?,
            start: self.start.clone(),
            decisions: [&self.decisions[..], &[decision]].concat(),
            actions: Vec::new(),
            unsettled: Vec::new(),
            secrets: self.secrets.as_ref().map(follow).transpose()?,
        })
    }

    /// After an action that leaves these decisions. If there is only one, it is made.
    pub fn narrowed(&self, game: &Game, action: usize, unsettled: Vec<Decision>) -> Result<Self, Fault> {
        match unsettled[..] {
            [only] => self.after(game, only),
            _ => Ok(Self { actions: [&self.actions[..], &[action]].concat(), unsettled, ..self.clone() }),
        }
    }

    /// The decisions that can still be made, with their weights.
    pub fn odds(&self, game: &Game) -> Result<Vec<(Decision, u32)>, Fault> {
        let mut odds = game.odds(&self.state)?;
        odds.retain(|(decision, _)| self.actions.is_empty() || self.unsettled.contains(decision));
        Ok(odds)
    }

    /// The same, under the action that leads to each.
    pub fn by_action(
        &self,
        game: &Game,
        numbering: &Numbering,
    ) -> Result<BTreeMap<usize, Vec<(Decision, u32)>>, Fault> {
        let odds = self.odds(game)?;
        let candidates: Vec<Decision> = odds.iter().map(|&(decision, _)| decision).collect();
        let mut by_action: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (action, choice) in numbering.actions(&candidates, !self.actions.is_empty()).into_iter().zip(odds) {
            by_action.entry(action).or_default().push(choice);
        }
        Ok(by_action)
    }

    /// `None` in a game without secrets, where the decisions tell everything.
    pub fn memory(&self, seat: Option<Seat>) -> Option<u64> {
        self.secrets.as_ref().map(|secrets| seat.map_or(secrets.public_memory, |seat| secrets.memories[seat.index()]))
    }
}

impl Memories {
    fn witness(plain: &Game, (state, events): (State, Vec<Event>), before: Option<&Self>) -> Result<Self, Fault> {
        let remember = |seat: u16| {
            let mut seen = Observations::empty(Seat(seat));
            seen.witness(plain, &state, &events)?;
            Ok(seen.added_to(before.map_or(0, |before| before.memories[usize::from(seat)])))
        };
        let memories = (0..plain.info().players.len() as u16).map(remember).collect::<Result<_, Fault>>()?;
        let public_memory = publicly_remembered(plain, &state, &events, before.map_or(0, |it| it.public_memory));
        Ok(Self { plain: plain.clone(), state, memories, public_memory })
    }
}

/// Whether a decision was asked for or made at once can depend on a secret, so each counts by itself.
fn publicly_remembered(plain: &Game, state: &State, events: &[Event], before: u64) -> u64 {
    fn and(memory: u64, fact: impl Hash) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((memory, fact))
    }
    let decided = |memory, event: Event| match event.what {
        Happening::Decided { by, decision, .. } => and(memory, (by, decision)),
        _ => memory,
    };
    let memory = plain.visible_events(state, events, Viewer::Onlooker).into_iter().fold(before, decided);
    let begins_turn = matches!(plain.status(state), Status::Decide(prompt) if prompt.starts_turn);
    if begins_turn { and(memory, plain.view(state, Viewer::Onlooker)) } else { memory }
}
