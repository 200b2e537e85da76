//! A line, put into words.

use super::act::{ActKind, Closeness, RuleAct};
use super::line::Ply;
use super::luck;
use super::party::RuleProfile;
use super::search::Example;
use crate::explain::{place, quote};
use display::terminal::{self, DrawOptions};
use display::words::transcript::sentence;
use game::record::notation::short_forms;
use game::{Fault, Game, Prompt, Status, Viewer};
use model::{ClauseId, Decision, Happening};

/// The most refused moves that are told for one decision.
const MOST_PREVENTED: usize = 3;

pub struct Story {
    /// `None` for a game that shows only that the load order matters.
    pub closeness: Option<Closeness>,
    /// `north's blue`, for a piece.
    pub piece: Option<String>,
    pub cell: Option<String>,
    /// The numbers, from 1, of the turns in which the two acts came.
    pub meeting_turns: [u64; 2],
    pub turns: Vec<ToldTurn>,
    /// The position before the last turn, with the cells of its acts bracketed.
    pub board: String,
    /// A seed with which chance decides as it does here.
    pub seed: Option<u64>,
}

pub struct ToldTurn {
    pub number: u64,
    pub player: String,
    pub decisions: Vec<ToldDecision>,
}

pub struct ToldDecision {
    /// `None` for chance.
    pub prompt: Option<Prompt>,
    pub by: String,
    pub exact: String,
    pub short: String,
    /// The decisions that followed with no choice, such as the rest of a forced chain.
    pub forced: Vec<String>,
    pub is_stop: bool,
    pub remarks: Vec<Remark>,
}

/// A sentence about what came with a decision.
pub struct Remark {
    pub text: String,
    /// Which of the two rules did it, if either.
    pub side: Option<usize>,
    /// The file and line of the clause.
    pub place: Option<String>,
    /// Whether it is about a move that could not be made.
    pub prevents: bool,
}

impl Story {
    pub fn of(game: &Game, profiles: &[RuleProfile; 2], example: &Example, favoured_seed: u64) -> Result<Self, Fault> {
        let (line, closeness) = (&example.line, example.closeness());
        let is_shown = |act: &&RuleAct| act.kind.shows() || closeness.is_none_or(|it| it == Closeness::Unseen);
        let info = game.info();
        let mut turns: Vec<ToldTurn> = Vec::new();
        for (number, pair) in (1..).zip(line.0.windows(2)) {
            let (before, ply) = (&*pair[0], &*pair[1]);
            let acts: Vec<&RuleAct> = line.acts().filter(|act| act.ply == number).filter(is_shown).collect();
            let told = tell(game, profiles, before, ply, &acts)?;
            match turns.last_mut().filter(|_| !before.ends_turn) {
                Some(turn) => turn.decisions.push(told),
                None => turns.push(ToldTurn {
                    number: game.turns_played(&before.state) + 1,
                    player: info.player(game.view(&before.state, Viewer::Referee).turn).to_owned(),
                    decisions: vec![told],
                }),
            }
        }
        let began = line.last().turn_began;
        let last_acts = line.acts().filter(|act| act.ply > began);
        let changed = last_acts.flat_map(|act| &act.spots).map(|spot| spot.cell).collect();
        let view = game.view(&line.0[began].state, Viewer::Referee);
        let is_on_piece = matches!(closeness, Some(Closeness::Piece | Closeness::PieceInOtherTurns));
        let spot = example.meeting.and_then(|meeting| meeting.spot);
        let piece = spot.and_then(|spot| spot.piece).filter(|_| is_on_piece);
        Ok(Self {
            closeness,
            piece: piece.map(|piece| {
                format!("{}'s {}", info.player(piece.owner), piece.kind.map_or("piece", |kind| info.word(kind)))
            }),
            cell: spot.map(|spot| info.cell(spot.cell).to_owned()),
            meeting_turns: example.turns_that_matter().map(|completed| completed + 1),
            turns,
            board: terminal::draw(info, &view, &DrawOptions { changed, ..DrawOptions::default() }),
            seed: luck::replay(game, &Vec::from_iter(line.decisions()), favoured_seed).map(|replay| replay.seed),
        })
    }

    pub fn decisions(&self) -> impl Iterator<Item = &ToldDecision> {
        self.turns.iter().flat_map(|turn| &turn.decisions)
    }

    /// The players' decisions, as `--opening` takes them.
    pub fn opening(&self) -> String {
        let by_players = self.decisions().filter(|decision| decision.prompt.is_some());
        by_players.map(|decision| decision.short.as_str()).collect::<Vec<_>>().join("; ")
    }
}

impl Closeness {
    /// As it follows "meet".
    pub fn manner(self) -> &'static str {
        match self {
            Closeness::Skip => "in the same move; AN ACTION IS SKIPPED",
            Closeness::Piece => "on the same piece",
            Closeness::Cell => "on the same cell",
            Closeness::Move => "in the same move",
            Closeness::Turn => "in the same turn",
            Closeness::PieceInOtherTurns => "on the same piece, turns apart",
            Closeness::CellInOtherTurns => "on the same cell, turns apart",
            Closeness::Unseen => "in the same turn, behind the scenes",
        }
    }
}

fn tell(
    game: &Game,
    profiles: &[RuleProfile; 2],
    before: &Ply,
    ply: &Ply,
    acts: &[&RuleAct],
) -> Result<ToldDecision, Fault> {
    let decision = ply.decision.unwrap_or(Decision::STOP);
    let (view, legal) = (game.view(&before.state, Viewer::Referee), game.legal(&before.state)?);
    let prompt = if let Status::Decide(prompt) = view.status { Some(prompt) } else { None };
    let exact = game.decision_text(&decision);
    let short = legal.iter().zip(short_forms(game, &view, &legal)).find(|(one, _)| **one == decision);
    let short = short.filter(|_| prompt.is_some()).map_or(exact.clone(), |(_, short)| short);

    let mut remarks = Vec::new();
    let aside = |act: &&RuleAct| remark_on(game, act);
    remarks.extend(acts.iter().filter(|act| matches!(act.kind, ActKind::Allows(_))).filter_map(aside));
    for (index, event) in ply.events.iter().enumerate() {
        let is_called_here = |act: &&&RuleAct| matches!(act.kind, ActKind::Calls { event, .. } if event == index);
        remarks.extend(acts.iter().filter(is_called_here).filter_map(aside));
        let act = acts.iter().find(|act| act.kind == ActKind::Causes(event.clause, index));
        let is_the_decision = matches!(event.what, Happening::Decided { at_once: false, .. });
        let Some(text) = sentence(game, event).filter(|_| act.is_some() || !is_the_decision) else { continue };
        let side = act.map(|act| act.side);
        let is_own = side.is_some_and(|side| profiles[side].owns(game.info(), event.clause));
        remarks.push(Remark { text, side, place: is_own.then(|| place_of(game, event.clause)), prevents: false });
    }
    for side in 0..2 {
        let own = || acts.iter().filter(move |act| act.side == side);
        remarks.extend(own().filter(|act| act.kind == ActKind::Alters).filter_map(aside));
        remarks.extend(own().filter(|act| act.kind.prevents()).take(MOST_PREVENTED).filter_map(aside));
        // What does not show is told only where it is all that the rule did.
        remarks.extend(own().next().filter(|_| own().all(|act| !act.kind.shows())).and_then(aside));
    }
    let by = prompt.map_or("chance", |prompt| game.info().player(prompt.player)).to_owned();
    let forced = ply.events.iter().filter_map(|event| match event.what {
        Happening::Decided { by: Some(by), decision, at_once: true } if decision.cells().next().is_some() => {
            Some(format!("{}: {}", game.info().player(by), game.decision_text(&decision)))
        }
        _ => None,
    });
    Ok(ToldDecision {
        prompt,
        by,
        exact,
        short,
        forced: forced.collect(),
        is_stop: decision == Decision::STOP,
        remarks,
    })
}

/// For an act that left no event.
fn remark_on(game: &Game, act: &RuleAct) -> Option<Remark> {
    let clause = |id: ClauseId| &game.info().clauses[id.index()];
    let text = match act.kind {
        ActKind::Causes(..) => return None,
        ActKind::Calls { handler, action, .. } => {
            format!("`{}` calls for {}.", quote(game, clause(handler)), clause(action).subjects.join(" or "))
        }
        ActKind::RunsUnseen(id) => format!("`{}` runs, and changes nothing on the board.", quote(game, clause(id))),
        ActKind::Refuses(id, candidate) => match &clause(id).reason {
            Some(reason) => format!("{} is refused: {reason}.", game.decision_text(&candidate)),
            None => format!("{} is refused by `{}`.", game.decision_text(&candidate), quote(game, clause(id))),
        },
        ActKind::Allows(decision) => format!("Its `redefine` makes {} legal.", game.decision_text(&decision)),
        ActKind::Withholds(decision) => format!("Its `redefine` takes away {}.", game.decision_text(&decision)),
        ActKind::Alters => "Its `redefine` changes what this turn does.".to_owned(),
    };
    let place = act.kind.clause().map(|id| place_of(game, id));
    Some(Remark { text, side: Some(act.side), place, prevents: act.kind.prevents() })
}

fn place_of(game: &Game, clause: ClauseId) -> String {
    place(game, game.info().clauses[clause.index()].span)
}
