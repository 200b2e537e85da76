//! Finds a move whose legality gives a secret away, by playing a game again with one unseen decision changed.

use game::record::Match;
use game::{Fault, Game, State, Status, Viewer};
use model::platform::Deadline;
use model::source::Diagnostic;
use model::{ClauseRole, Decision, Random};

/// How many of a game's decisions are changed, each in a replay of its own.
const REPLAYS: usize = 8;

pub fn warning(played: &Match, random: &mut Random, deadline: Deadline) -> Result<Option<Diagnostic>, Fault> {
    let (game, moments) = (played.game(), played.moments());
    let is_secret = |decision: Decision| game.info().is_secret(&decision);
    let may_be_unseen =
        |&number: &usize| moments[number].prompt.is_none() || moments[number].decision.is_some_and(is_secret);
    let unseen: Vec<usize> = (1..moments.len()).filter(may_be_unseen).collect();
    for _ in (0..REPLAYS).take_while(|_| !unseen.is_empty() && !deadline.has_passed()) {
        let changed = unseen[random.below(unseen.len() as u32) as usize];
        if let Some(warning) = replay(played, changed, random)? {
            return Ok(Some(warning));
        }
    }
    Ok(None)
}

/// Goes on for as long as the game's own decisions are legal.
fn replay(played: &Match, changed: usize, random: &mut Random) -> Result<Option<Diagnostic>, Fault> {
    let (game, moments) = (played.plain(), played.moments());
    let before = &moments[changed - 1].plain_state;
    let mut twin = game.apply(before, &game.random_decision(before, random)?)?;
    for (moment, next) in moments[changed..].iter().zip(&moments[changed + 1..]) {
        let (states, legal) = ([&moment.plain_state, &twin], game.legal(&twin)?);
        if let Status::Decide(prompt) = game.status(&twin)
            && prompt.starts_turn
            && let [one, other] = states.map(|state| game.view(state, Viewer::Seat(prompt.seat)))
            && one == other
        {
            let lists = [&game.legal(states[0])?, &legal];
            for side in 0..2 {
                if let Some(telltale) =
                    lists[side].iter().find(|offered| lists[1 - side].binary_search(offered).is_err())
                {
                    return tells_a_secret(game, states[1 - side], telltale).map(Some);
                }
            }
        }
        let Some(decision) = next.decision.filter(|decision| legal.contains(decision)) else { break };
        twin = game.apply(&twin, &decision)?;
    }
    Ok(None)
}

/// Blames the clause that refuses the move, or else the move.
fn tells_a_secret(game: &Game, refusing: &State, decision: &Decision) -> Result<Diagnostic, Fault> {
    let info = game.info();
    let name = &info.moves[decision.action.index()].name;
    let refusal = game.refusals(refusing)?.into_iter().find(|refusal| refusal.candidate == *decision);
    let declared =
        || info.clauses.iter().find(|clause| clause.role == ClauseRole::Move && clause.subjects.contains(name));
    let clause = refusal.map(|refusal| &info.clauses[refusal.clause.index()]).or_else(declared);
    let text = game.decision_text(decision);
    let message = format!("whether `{text}` is legal depends on something that the player cannot see");
    Ok(Diagnostic::warning(clause.map(|clause| clause.span), message)
        .hint("the list of moves gives the secret away: allow the move, and test the secret with `if` afterwards"))
}
