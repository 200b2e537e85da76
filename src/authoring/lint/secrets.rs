//! Finds a move whose legality gives a secret away, by playing a game again with one unseen decision changed.

use game::record::Match;
use game::{Fault, Game, State, Status, Viewer};
use model::source::{Diagnostic, Span};
use model::{ClauseInfo, ClauseRole, Decision, Random, Seat};

/// So many of a game's decisions are changed, each in a replay of its own.
const FEWEST_REPLAYS: usize = 8;
/// Where most changes show at once, as in fog, more are tried, until so many decisions have been replayed.
const ENOUGH_DECISIONS: usize = 200;

pub fn warning(played: &Match, random: &mut Random) -> Result<Option<Diagnostic>, Fault> {
    let (info, moments) = (played.game().info(), played.moments());
    let is_secret = |decision: Decision| info.unseen_move.is_some() || info.is_secret(&decision);
    let may_be_unseen =
        |&number: &usize| moments[number].prompt.is_none() || moments[number].decision.is_some_and(is_secret);
    let unseen: Vec<usize> = (1..moments.len()).filter(may_be_unseen).collect();
    let (mut replays, mut decisions) = (0, 0);
    while !unseen.is_empty() && (replays < FEWEST_REPLAYS || decisions < ENOUGH_DECISIONS) {
        (replays, decisions) = (replays + 1, decisions + 1);
        let changed = unseen[random.below(unseen.len() as u32) as usize];
        if let Some(warning) = replay(played, changed, random, &mut decisions)? {
            return Ok(Some(warning));
        }
    }
    Ok(None)
}

/// Goes on for as long as the game's own decisions are legal, and some seat has seen no difference.
fn replay(
    played: &Match,
    changed: usize,
    random: &mut Random,
    decisions: &mut usize,
) -> Result<Option<Diagnostic>, Fault> {
    let (game, moments) = (played.plain(), played.moments());
    let before = &moments[changed - 1].plain_state;
    let (mut twin, mut events) = game.apply_traced(before, &game.random_decision(before, random)?)?;
    let mut unaware: Vec<Seat> = (0..game.info().players.len() as u16).map(Seat).collect();
    for (number, next) in (changed..).zip(&moments[changed + 1..]) {
        let states = [&moments[number].plain_state, &twin];
        unaware.retain(|&seat| {
            let viewer = Viewer::Seat(seat);
            game.view(states[0], viewer) == game.view(&twin, viewer)
                && played.events_at(number, viewer) == game.visible_events(&twin, &events, viewer)
        });
        let legal = game.legal(&twin)?;
        if matches!(game.status(&twin), Status::Decide(prompt) if unaware.contains(&prompt.seat)) {
            let lists = [&game.legal(states[0])?, &legal];
            for side in 0..2 {
                if let Some(telltale) =
                    lists[side].iter().find(|offered| lists[1 - side].binary_search(offered).is_err())
                {
                    return tells_a_secret(game, states[1 - side], telltale);
                }
            }
        }
        let Some(decision) = next.decision.filter(|decision| legal.contains(decision) && !unaware.is_empty()) else {
            break;
        };
        (twin, events) = game.apply_traced(&twin, &decision)?;
        *decisions += 1;
    }
    Ok(None)
}

/// Blames the clause that refuses the move, or else the move. It says nothing where that is meant, or has been said.
fn tells_a_secret(game: &Game, refusing: &State, decision: &Decision) -> Result<Option<Diagnostic>, Fault> {
    let info = game.info();
    let name = &info.moves[decision.action.index()].name;
    let refuser =
        game.refusals(refusing)?.into_iter().find(|refusal| refusal.candidate == *decision).map(|it| it.clause);
    let is_of_move = |clause: &&ClauseInfo| clause.subjects.contains(name);
    let is_meant = match refuser {
        Some(clause) => info.open_refusers.contains(&clause),
        None => info.open_refusers.iter().any(|clause| is_of_move(&&info.clauses[clause.index()])),
    };
    let declared = |role| info.clauses.iter().filter(is_of_move).find(|clause| clause.role == role);
    let clause = refuser.map(|clause| &info.clauses[clause.index()]);
    let span =
        clause.or_else(|| declared(ClauseRole::Move)).or_else(|| declared(ClauseRole::Guard)).map(|clause| clause.span);
    let is_within =
        |(outer, inner): (Span, Span)| outer.file == inner.file && (outer.start..outer.end).contains(&inner.start);
    if is_meant || info.warnings.iter().any(|warning| span.zip(warning.span).is_some_and(is_within)) {
        return Ok(None);
    }
    let text = game.decision_text(decision);
    let message = format!("whether `{text}` is legal depends on something that the player cannot see");
    let hint = "the list of moves gives the secret away: allow the move, and test the secret with `if` afterwards; \
        or, if the players are meant to learn it, put `revealed(...)` around the value";
    Ok(Some(Diagnostic::warning(span, message).hint(hint)))
}
