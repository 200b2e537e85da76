//! The rule that should have acted and did not: one that a move slips past, or that the other rule holds back.

use super::Mishap;
use super::act::{ActKind, RuleAct};
use super::explorer::Explorer;
use super::line::{PlayedLine, Ply};
use super::party::{Party, RuleProfile};
use crate::explain::{place, quote};
use crate::silenced::{Left, silenced};
use game::Game;
use model::{Cell, ClauseId, ClauseRole, Decision, Event, Happening};
use std::cell::OnceCell;

/// The most moves that one move is compared with.
const MOST_TWINS: usize = 3;

/// What the rule on one side fails to do in a line's last turn.
#[derive(Clone, Copy)]
pub struct Omission {
    pub side: usize,
    pub kind: OmissionKind,
}

/// A twin is another move of the same piece, to the same cell or against the same piece.
#[derive(Clone, Copy)]
pub enum OmissionKind {
    /// It refuses a twin of the other rule's move: by a clause, or else by a redefinition.
    LetsThrough { made: Decision, twin: Decision, clause: Option<ClauseId> },
    /// It would have answered a twin of the other rule's move.
    Ignores { made: Decision, twin: Decision, clause: ClauseId },
    /// It would have acted but for the other rule's handlers and prohibitions.
    HeldBack { clause: ClauseId },
}

pub struct OmissionFinder<'a> {
    plain: &'a Game,
    pair: [&'a Party; 2],
    profiles: &'a [RuleProfile; 2],
    /// For each side, the game in which it only offers its moves.
    silenced: [OnceCell<Option<Game>>; 2],
}

impl Omission {
    /// One example is kept for each.
    pub fn sort(self) -> (usize, bool) {
        (self.side, matches!(self.kind, OmissionKind::HeldBack { .. }))
    }

    pub fn title(self, names: &[String; 2]) -> String {
        let (idle, other) = (&names[self.side], &names[1 - self.side]);
        let verb = if self.sort().1 { "holds back" } else { "SLIPS PAST" };
        format!("{other} {verb} {idle}")
    }

    pub fn sentence(self, game: &Game, names: &[String; 2]) -> String {
        let (idle, other) = (&names[self.side], &names[1 - self.side]);
        let cited = |clause: ClauseId| {
            let clause = &game.info().clauses[clause.index()];
            format!("`{}` ({})", quote(game, clause), place(game, clause.span))
        };
        let text = |decision: Decision| game.decision_text(&decision);
        match self.kind {
            OmissionKind::LetsThrough { made, twin, clause } => {
                let how = clause.map_or("its `redefine`".to_owned(), cited);
                format!("{idle} refuses {} by {how}, but lets {} through.", text(twin), text(made))
            }
            OmissionKind::Ignores { made, twin, clause } => {
                format!(
                    "{idle} would answer {} with {}, but does not answer {}.",
                    text(twin),
                    cited(clause),
                    text(made)
                )
            }
            OmissionKind::HeldBack { clause } => {
                format!("But for {other}, {idle} would act here, by {}.", cited(clause))
            }
        }
    }
}

impl<'a> OmissionFinder<'a> {
    pub fn new(plain: &'a Game, pair: [&'a Party; 2], profiles: &'a [RuleProfile; 2]) -> Self {
        Self { plain, pair, profiles, silenced: Default::default() }
    }

    /// Whether either rule has moves to slip with.
    pub fn may_slip(&self) -> bool {
        self.profiles.iter().any(|profile| !profile.own_moves.is_empty() || profile.redefinitions.is_some())
    }

    /// Whether a move that is the other rule's, in a line's last turn, slips past the rule on one side.
    pub fn slip(
        &self,
        explorer: &mut Explorer,
        line: &PlayedLine,
        side: usize,
    ) -> Result<Option<OmissionKind>, Mishap> {
        let (turn, other) = (line.last().turn_began + 1..line.0.len(), &self.profiles[1 - side]);
        let acts = || line.0[turn.clone()].iter().flat_map(|ply| &ply.acts);
        for number in turn.clone() {
            let (before, ply) = (&*line.0[number - 1], &*line.0[number]);
            let Some(made) = ply.decision else { continue };
            let is_allowed = |act: &RuleAct| act.side != side && act.kind == ActKind::Allows(made);
            if !other.own_moves.contains(&made.action) && !acts().any(is_allowed) {
                continue;
            }
            let is_twin = |twin: &Decision| {
                !other.own_moves.contains(&twin.action) && *twin != made && self.are_twins(&made, twin, before, side)
            };
            let refused = before.refusals.iter().filter(|it| self.profiles[side].owns(self.plain.info(), it.clause));
            let withheld = self.profiles[side].redefinitions.iter().filter(|_| before.ends_turn);
            let withheld = withheld.flat_map(|it| it.withheld_at(&self.plain.position(&before.state)));
            let mut refused =
                refused.map(|it| (it.candidate, Some(it.clause))).chain(withheld.map(|twin| (twin, None)));
            if let Some((twin, clause)) = refused.find(|(twin, _)| is_twin(twin)) {
                return Ok(Some(OmissionKind::LetsThrough { made, twin, clause }));
            }
            if acts().any(|act| act.side == side && act.ply >= number && act.kind.shows() && !act.kind.prevents()) {
                continue;
            }
            for twin in self.plain.legal(&before.state).unwrap_or_default().into_iter().filter(is_twin).take(MOST_TWINS)
            {
                let mut instead = line.before(number);
                explorer.stand_at(&instead)?;
                explorer.follow(&mut instead, &twin)?;
                if let Some(clause) = self.answer_to_the_same(instead.last(), &line.0[number..], side) {
                    return Ok(Some(OmissionKind::Ignores { made, twin, clause }));
                }
            }
        }
        Ok(None)
    }

    fn are_twins(&self, one: &Decision, other: &Decision, before: &Ply, side: usize) -> bool {
        let Some(mover) = one.cells().next().filter(|&from| other.cells().next() == Some(from)) else { return false };
        let has_same_end = one.cells().skip(1).last().is_some_and(|to| other.cells().skip(1).last() == Some(to));
        // A rule with tags of its own is about the pieces that wear them.
        let is_of_concern = |cell: Cell| {
            self.profiles[side].own_words.is_empty() || before.roster.on(cell).is_some_and(|piece| piece.concerns[side])
        };
        let mut shared = one.cells().skip(1).filter(|cell| other.cells().any(|it| it == *cell));
        has_same_end
            || shared.any(|cell| before.roster.on(cell).is_some() && (is_of_concern(cell) || is_of_concern(mover)))
    }

    /// The handler with which one side answers something in a twin that the move which was made brings about too.
    fn answer_to_the_same(&self, twin: &Ply, made: &[std::rc::Rc<Ply>], side: usize) -> Option<ClauseId> {
        let info = self.plain.info();
        let act = twin.acts.iter().find(|act| act.side == side && act.kind.shows() && !act.kind.prevents())?;
        let (ActKind::Causes(clause, at) | ActKind::Calls { handler: clause, event: at, .. }) = act.kind else {
            return None;
        };
        let mut happened = made.iter().flat_map(|ply| &ply.events).map(|event| &event.what);
        let is_the_same = match info.clauses[clause.index()].role {
            ClauseRole::After => {
                let is_change = |event: &&Event| matches!(event.what, Happening::Moved { .. } | Happening::Removed(_));
                twin.events[..at].iter().rfind(is_change).is_some_and(|cause| happened.any(|what| *what == cause.what))
            }
            // It saves a piece from the twin, and the move takes that piece.
            ClauseRole::Instead => happened.any(|what| {
                let mut spots = twin.acts.iter().filter(|act| act.side == side).flat_map(|act| &act.spots);
                matches!(what, Happening::Removed(piece) if spots.any(|spot| spot.cell == piece.cell))
            }),
            _ => false,
        };
        is_the_same.then_some(clause)
    }

    /// Whether the rule on one side would have acted in a line's last turn if the other had kept still.
    pub fn holding_back(&self, line: &PlayedLine, side: usize) -> Option<OmissionKind> {
        let (other, began) = (self.pair[1 - side], line.last().turn_began);
        let still = self.silenced[1 - side].get_or_init(|| {
            let rule = (!self.plain.info().rules[other.rule].is_top_level).then_some(other.name.as_str());
            Game::compile(silenced(self.plain.recipe(), other.file, rule, Left::MovesAndSetup)).ok()?.plain().ok()
        });
        let (still, turn) = (still.as_ref()?, &line.0[began + 1..]);
        let (mut state, mut events) = (still.start_from(&self.plain.position(&line.0[began].state)).ok()?, Vec::new());
        for decision in turn.iter().filter_map(|ply| ply.decision) {
            let Some((next, caused)) = super::order::make_again(still, &state, self.plain, &decision) else { break };
            state = next;
            events.extend(caused);
        }
        // The clauses that are left have other numbers, but the same places.
        let info = self.plain.info();
        let in_this_game = |event: &Event| {
            let span = still.info().clauses[event.clause.index()].span;
            info.clauses.iter().position(|clause| clause.span == span).map(|index| ClauseId(index as u16))
        };
        let has_run = |clause: ClauseId| turn.iter().flat_map(|ply| &ply.events).any(|event| event.clause == clause);
        let is_change = |event: &&Event| {
            !matches!(event.what, Happening::Fired | Happening::Decided { .. } | Happening::TurnBegan(_))
        };
        let is_handler =
            |clause: ClauseId| !matches!(info.clauses[clause.index()].role, ClauseRole::Ending | ClauseRole::Stuck);
        let mut clauses = events.iter().filter(is_change).filter_map(in_this_game);
        let clause =
            clauses.find(|&clause| self.profiles[side].owns(info, clause) && is_handler(clause) && !has_run(clause))?;
        Some(OmissionKind::HeldBack { clause })
    }
}
