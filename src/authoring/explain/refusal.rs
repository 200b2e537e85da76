//! Why a typed move is not legal.

use super::citation::{arg_text, place, quote};
use super::refused::{MOST_SUGGESTED, Refused};
use super::terms::Phrasing;
use display::words::Wording;
use game::record::Match;
use game::record::notation::{Misread, TypedLine, spaced, standard_forms};
use game::{Fault, Game, Prompt, SeenRefusals, State, Status, View, Viewer};
use model::{Arg, Cell, ClauseId, Decision, PieceInfo, Player, Refusal, RefusalKind};

/// Explains what a [`game::record::notation::Typist`] would not play, from what the viewer may know.
pub fn why_not(played: &Match, misread: &Misread, viewer: Viewer) -> Result<Refused, Fault> {
    let Misread::Illegal { after, rest } = misread else {
        let (reason, plainly) = (misread.to_string(), (with_spaces(played, misread).to_string(), Vec::new()));
        return Ok(Refused { clause: None, reason, place: None, typed: None, instead: Vec::new(), plainly });
    };
    let game = played.plain();
    let mover = played.prompt().map_or(Player(0), |prompt| prompt.player);
    let (written, plain) = (Phrasing::Rules(game), Phrasing::Players(Wording::of_player(game, mover)));
    let answer =
        |clause: Option<ClauseId>, reason: &dyn Fn(&Phrasing) -> String, instead: &[(Decision, String)]| Refused {
            clause,
            reason: reason(&written),
            place: clause.map(|clause| place(game, game.info().clauses[clause.index()].span)),
            typed: Some(rest.to_string()),
            instead: written.moves(instead),
            plainly: (reason(&plain), plain.moves(instead)),
        };
    let because = |reason: &dyn Fn(&Phrasing) -> String| Ok(answer(None, reason, &[]));
    let state = after.iter().try_fold(played.now().plain_state.clone(), |state, made| game.apply(&state, made))?;
    let prompt = match game.status(&state) {
        _ if played.is_over() => {
            let ended = played.now().ending();
            return because(&|terms| {
                format!("the game is over{}", ended.map(|it| terms.ending(it)).unwrap_or_default())
            });
        }
        Status::Over(_) => return because(&|_| "the game is over by then".into()),
        Status::Chance => return because(&|_| "chance decides first".into()),
        Status::Decide(prompt) if prompt.starts_turn && !after.is_empty() => {
            return because(&|_| "the turn is over by then".into());
        }
        Status::Decide(prompt) if viewer == Viewer::Referee || viewer == Viewer::Seat(prompt.seat) => prompt,
        Status::Decide(prompt) => {
            return because(&|terms| format!("it is for {} to decide", terms.player(prompt.player)));
        }
    };
    if let Some((kind, to)) = rest.unfitting_piece() {
        let info = game.info();
        let piece =
            kind.map(|kind| info.word(kind)).or(info.notation.unlettered.iter().flatten().next().map(String::as_str));
        return because(&|terms| {
            let (me, piece) = (terms.player(prompt.player), terms.name(piece.unwrap_or("piece")));
            format!("{me} has no {piece} that can go to {}", terms.cell(to))
        });
    }
    let mut scene = RefusalScene::at(game, &state, prompt, viewer, rest)?;
    if scene.best_refusal().is_none()
        && let Some(later) = scene.after_declining(&state)?
    {
        scene = later;
    }
    if let Some(perhaps) = scene.best_of(&scene.unsure).filter(|_| !scene.is_surely_refused()) {
        return because(&|terms| {
            let (me, reason) = (terms.player(prompt.player), terms.reason(perhaps));
            format!("something that {me} cannot see prevents it; perhaps {reason}")
        });
    }
    let refusal =
        scene.best_refusal().or_else(|| scene.duty_before_a_later_decision()).or_else(|| scene.what_holds_the_piece());
    let is_obliged = refusal.is_some_and(|refusal| refusal.kind == RefusalKind::Obligation);
    let reason = |terms: &Phrasing| refusal.map_or_else(|| scene.plain_reason(terms), |refusal| terms.reason(refusal));
    Ok(answer(refusal.map(|refusal| refusal.clause), &reason, &scene.suggestions(is_obliged)))
}

/// What it offers to type, as screens write it.
fn with_spaces(played: &Match, misread: &Misread) -> Misread {
    let spaced = |line: &String| spaced(played.game().info(), line);
    match misread {
        Misread::Unknown { word, suggestion } => {
            Misread::Unknown { word: word.clone(), suggestion: suggestion.as_ref().map(spaced) }
        }
        Misread::Ambiguous { text, candidates } => {
            Misread::Ambiguous { text: spaced(text), candidates: candidates.iter().map(spaced).collect() }
        }
        other => other.clone(),
    }
}

/// A decision, as the player who must make it sees it, and what they typed.
struct RefusalScene<'a> {
    game: &'a Game,
    prompt: Prompt,
    viewer: Viewer,
    view: View,
    legal: Vec<Decision>,
    refusals: Vec<Refusal>,
    /// Those that depend on a secret.
    unsure: Vec<Refusal>,
    typed: &'a TypedLine,
    cells: Vec<Cell>,
}

impl<'a> RefusalScene<'a> {
    fn at(game: &'a Game, state: &State, prompt: Prompt, viewer: Viewer, typed: &'a TypedLine) -> Result<Self, Fault> {
        let (view, legal) = (game.view(state, viewer), game.legal(state)?);
        let SeenRefusals { sure: refusals, unsure } = game.refusals_for(state, viewer)?;
        let info = game.info();
        let is_meant = |tried: &&Decision| {
            let name = typed.names().first().copied().filter(|name| info.moves.iter().any(|it| it.name == *name));
            name.is_none_or(|name| name == info.moves[tried.action.index()].name)
        };
        let tried = || legal.iter().chain(refusals.iter().map(|refusal| &refusal.candidate)).filter(is_meant);
        let is_likely = |cell| tried().flat_map(Decision::cells).any(|own| info.board_of(own) == info.board_of(cell));
        let cells = if info.boards.len() > 1 { typed.cells_on(info, is_likely) } else { typed.cells() };
        Ok(Self { game, prompt, viewer, view, legal, refusals, unsure, typed, cells })
    }

    /// The same player's next decision in this turn, where what they typed is refused once they `stop` here.
    fn after_declining(&self, state: &State) -> Result<Option<Self>, Fault> {
        let would_peek = self.game.info().has_secrets && self.viewer != Viewer::Referee;
        if would_peek || !self.legal.contains(&Decision::STOP) {
            return Ok(None);
        }
        let next = self.game.apply(state, &Decision::STOP)?;
        match self.game.status(&next) {
            Status::Decide(prompt) if prompt.seat == self.prompt.seat && !prompt.starts_turn => {
                let later = Self::at(self.game, &next, prompt, self.viewer, self.typed)?;
                Ok((later.best_refusal().is_some() || self.cells.len() == 1).then_some(later))
            }
            _ => Ok(None),
        }
    }

    fn best_refusal(&self) -> Option<&Refusal> {
        self.best_of(&self.refusals)
    }

    /// Whether a rule refuses it whatever the secrets are, and not merely some other move that it might be.
    fn is_surely_refused(&self) -> bool {
        let rival = self.best_of(&self.unsure).map(|unsure| unsure.candidate.action);
        self.best_refusal().is_some_and(|sure| Some(sure.candidate.action) == rival)
    }

    /// Of the refused candidates that fit what was typed, the one that came nearest to being legal.
    fn best_of<'r>(&self, refusals: &'r [Refusal]) -> Option<&'r Refusal> {
        let info = self.game.info();
        let ranked = refusals.iter().filter_map(|refusal| {
            let clause = &info.clauses[refusal.clause.index()];
            let is_past_its_guard = !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice);
            let speaks_plainly = (clause.reason.is_some(), refusal.kind == RefusalKind::Need);
            // Among equals, the move that was declared first, and the last line of its guard that was reached.
            let order = (std::cmp::Reverse(refusal.candidate.action), clause.span.start);
            Some(((self.fit(&refusal.candidate)?, is_past_its_guard, speaks_plainly, order), refusal))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, refusal)| refusal)
    }

    /// A lone empty cell may answer the turn's next decision, which an obligation here does not let them skip to.
    fn duty_before_a_later_decision(&self) -> Option<&Refusal> {
        let is_lone_vacancy = matches!(self.cells[..], [only] if self.piece_on(only).is_none());
        self.refusals.iter().find(|refusal| is_lone_vacancy && refusal.candidate == Decision::STOP)
    }

    /// For a lone piece that cannot move: the rule that refuses the moves which it would otherwise have.
    fn what_holds_the_piece(&self) -> Option<&Refusal> {
        let ([only], info) = (self.cells.as_slice(), self.game.info()) else { return None };
        let is_its_move = |it: &Decision| it.cells().next() == Some(*only) && !info.moves[it.action.index()].is_free;
        if self.piece_on(*only).is_none() || !self.typed.names().is_empty() || self.legal.iter().any(is_its_move) {
            return None;
        }
        let rank = |refusal: &Refusal| {
            let clause = &info.clauses[refusal.clause.index()];
            // A `need` that speaks of the destination says why one way is closed, and not why all are.
            let is_about_a_way =
                quote(self.game, clause).split(' ').take_while(|it| *it != "because").any(|it| it == "to");
            match refusal.kind {
                RefusalKind::Obligation => Some(2),
                RefusalKind::Forbidden | RefusalKind::Afterwards => Some(1),
                RefusalKind::Need if clause.reason.is_some() && !is_about_a_way => Some(0),
                _ => None,
            }
        };
        let own = self.refusals.iter().rev().filter(|refusal| is_its_move(&refusal.candidate));
        own.filter(|refusal| rank(refusal).is_some()).max_by_key(|refusal| rank(refusal))
    }

    fn piece_on(&self, cell: Cell) -> Option<&PieceInfo> {
        self.view.pieces.iter().find(|piece| piece.cell == cell)
    }

    /// How closely a candidate, which may have been refused half chosen, fits what was typed. Higher is closer.
    fn fit(&self, candidate: &Decision) -> Option<(bool, usize)> {
        let action = &self.game.info().moves[candidate.action.index()];
        let named = self.named_move();
        let chosen = candidate.args().iter().filter(|arg| !matches!(arg, Arg::Cell(_)));
        let chosen: Vec<String> = chosen.map(|arg| arg_text(self.game, *arg)).collect();
        let words: Vec<&str> = self.typed.names().into_iter().skip(usize::from(named.is_some())).collect();
        let matched = words.iter().filter(|word| chosen.iter().any(|chosen| chosen == *word)).count();
        let cells: Vec<Cell> = candidate.cells().collect();
        if named.is_some_and(|name| name != action.name) {
            return None;
        }
        let is_whole = candidate.args().len() == action.params.len();
        let fits = match (self.cells.as_slice(), cells.as_slice()) {
            // Nothing says where this candidate would have gone, so it must have been asked for by name.
            (typed, _) if !is_whole => {
                named.is_some()
                    && (typed.is_empty() || typed.starts_with(&cells))
                    && matched >= words.len().min(chosen.len())
            }
            _ if matched < words.len() => false,
            ([], _) => true,
            // With no turn given, a tile is placed by any of the cells that it covers.
            (typed, _)
                if let Some(placement) = self.game.info().placement(candidate)
                    && words.iter().all(|word| word.parse::<i32>().is_err()) =>
            {
                typed.iter().all(|cell| placement.cells.contains(cell))
            }
            ([only], [_, _, ..]) if named.is_none() && self.piece_on(*only).is_some() => false,
            ([only], [first, ..]) => cells.last() == Some(only) || (named.is_some() && first == only),
            // A chain is judged by its first leg.
            ([from, to, ..], [first, .., last]) => self.cells.starts_with(&cells) || (from, to) == (first, last),
            _ => false,
        };
        // A lone cell is where a move ends only if no move takes just that cell.
        let surplus = if self.cells.len() == 1 { cells.len().saturating_sub(1) } else { 0 };
        fits.then_some((is_whole, if is_whole { usize::MAX - surplus } else { candidate.args().len() }))
    }

    fn named_move(&self) -> Option<&'a str> {
        let first = *self.typed.names().first()?;
        self.game.info().moves.iter().any(|action| action.name == first).then_some(first)
    }

    /// For a move that no rule refused, because no rule offers anything like it.
    fn plain_reason(&self, terms: &Phrasing) -> String {
        let info = self.game.info();
        let me = terms.player(self.prompt.player);
        let has_no_move = |piece: &PieceInfo| {
            let which = format!("{} on {}", terms.piece(piece), terms.cell(piece.cell));
            terms.either(format!("{which} has no move at this decision"), |_| format!("{which} cannot move now"))
        };
        let tried = self.legal.iter().chain(self.refusals.iter().map(|refusal| &refusal.candidate));
        let is_offered = |name: &str| tried.clone().any(|tried| info.moves[tried.action.index()].name == name);
        let starts_on = |cell: Cell| tried.clone().any(|tried| tried.cells().next() == Some(cell));
        let is_open_to = |name: &str, cell: Cell| {
            tried
                .clone()
                .any(|tried| info.moves[tried.action.index()].name == name && tried.cells().next() == Some(cell))
        };
        let can_move_from = |cell: Cell| {
            let mut moves = self.legal.iter().filter(|legal| !info.moves[legal.action.index()].is_free);
            moves.any(|legal| legal.cells().next() == Some(cell))
        };
        let piece = self.cells.first().and_then(|&cell| self.piece_on(cell));
        let places_a_tile = |legal: &Decision, named: Option<&str>| {
            let is_meant = |name: &str| name == info.moves[legal.action.index()].name;
            info.placement(legal).is_some() && named.map_or(piece.is_none() || self.cells.len() > 2, is_meant)
        };
        let moves_pieces = tried.clone().any(|tried| tried.cells().count() > 1);
        match (self.named_move(), self.cells.as_slice(), piece) {
            (Some("pass"), ..) => "only a player with no move passes".into(),
            (Some("stop"), ..) => format!("{me} must make a move here"),
            (Some(name), ..) if !is_offered(name) => {
                let when = terms.either("at this decision".into(), |_| "now".into());
                format!("{} is not on offer {when}", terms.action(name))
            }
            (named, [_, ..], _) if self.legal.iter().any(|legal| places_a_tile(legal, named)) => {
                "no tile that can be played fits there like that".into()
            }
            (None, [_, _, ..], _) if self.view.setup_turn.is_some() => "the game is still being set up".into(),
            (_, [from, _, ..], None) if self.view.unseen.contains(from) => format!("{} lies in fog", terms.cell(*from)),
            (_, [from, _, ..], None) if !starts_on(*from) => format!("there is no piece on {}", terms.cell(*from)),
            (None, [only], Some(_)) if !moves_pieces => format!("{} is taken", terms.cell(*only)),
            (_, [from, ..], Some(piece)) if piece.owner != self.prompt.player && !starts_on(*from) => {
                format!("the piece on {} is {}'s, and {me} is to play", terms.cell(*from), terms.player(piece.owner))
            }
            (_, [from, ..], Some(_)) if !starts_on(*from) && self.prompt.continues_chain => {
                "only the piece that has just moved can go on".into()
            }
            (None, [from, _, ..], Some(piece)) if !starts_on(*from) => has_no_move(piece),
            (None, [from, to, ..], Some(piece)) => {
                format!("no move takes {} from {} to {}", terms.piece(piece), terms.cell(*from), terms.cell(*to))
            }
            (Some(name), [from, ..], Some(piece)) if !is_open_to(name, *from) => {
                format!("{} is not open to {} on {}", terms.action(name), terms.piece(piece), terms.cell(*from))
            }
            (Some(name), [from, to, ..], _) => {
                format!("{} does not join {} to {}", terms.action(name), terms.cell(*from), terms.cell(*to))
            }
            (None, [only], Some(piece)) if !can_move_from(*only) => has_no_move(piece),
            (None, [only], Some(_)) => format!("say where the piece on {} is to go", terms.cell(*only)),
            (None, [only], None) => format!("the rules do not offer {} to {me} now", terms.cell(*only)),
            (Some(name), ..) => format!("{} cannot choose that", terms.action(name)),
            _ => terms
                .either(format!("nothing that {me} can choose now is like it"), |_| "that cannot be chosen now".into()),
        }
    }

    /// The legal moves nearest to what was typed, or all of them if they are few.
    fn suggestions(&self, is_obliged: bool) -> Vec<(Decision, String)> {
        let info = self.game.info();
        let is_free = |decision: &Decision| info.moves[decision.action.index()].is_free;
        let is_near = |decision: &Decision| {
            let is_from_there = self.cells.first().is_none_or(|&from| decision.cells().next() == Some(from));
            match self.named_move() {
                _ if is_obliged => !is_free(decision),
                Some(name) => is_from_there && name == info.moves[decision.action.index()].name,
                None => is_from_there && !self.cells.is_empty() && !is_free(decision),
            }
        };
        let any_is_near = self.legal.iter().any(is_near);
        if !any_is_near && (self.legal.len() > MOST_SUGGESTED || self.legal == [Decision::STOP]) {
            return Vec::new();
        }
        let forms = self.legal.iter().zip(standard_forms(self.game, &self.view, &self.legal));
        forms
            .filter(|(decision, _)| !any_is_near || is_near(decision))
            .map(|(decision, form)| (*decision, form))
            .collect()
    }
}
