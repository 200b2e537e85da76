//! What a player is being asked, and what a bot advises.

use super::Wording;
use super::english::{listed, on_one_line};
use game::record::Match;
use game::record::notation::{journey, standard_forms};
use game::{Fault, Status, Viewer};
use model::{ClauseRole, Decision, Picking};

/// Why a player is asked something.
pub struct PromptText {
    /// An index into the game's rules.
    pub rule: Option<usize>,
    pub text: String,
}

pub struct Advice {
    /// The move to point at.
    pub decision: Decision,
    pub text: String,
}

/// `None` for an ordinary turn, whose moves speak for themselves.
pub fn question(played: &Match) -> Option<PromptText> {
    let (wording, clause) = (Wording::new(played.game()), played.asking_clause()?);
    let declared = wording.info.clauses.get(clause.index()).filter(|declared| declared.span.file > 0)?;
    let rule = wording.rule_of(clause);
    // The default turn has no clause, and borrows the game's first.
    let is_default = declared.role == ClauseRole::Declaration;
    if is_default || (declared.role == ClauseRole::Turn && played.prompt()?.continues_chain) {
        return None;
    }
    let own = Some(on_one_line(&declared.doc)).filter(|doc| !doc.is_empty());
    let text = own.or(rule.map(|rule| wording.rule_text(rule))).unwrap_or_default();
    (rule.is_some() || !text.is_empty()).then_some(PromptText { rule, text })
}

/// `You have picked the two of clubs. Pick 2 more.` It is for the eyes of the player who is choosing several things.
pub fn picking(played: &Match) -> Option<String> {
    let (Picking { picked, least, most }, wording) = (played.picking()?, Wording::new(played.game()));
    let [least, most] = [least, most].map(|count| count.saturating_sub(picked.len()));
    let how_many = match least {
        _ if least == most => least.to_string(),
        0 => format!("up to {most}"),
        _ => format!("{least} to {most}"),
    };
    let names: Vec<String> = picked.iter().map(|&thing| wording.arg(thing)).collect();
    Some(match names.is_empty() {
        true => format!("Pick {how_many}."),
        false => format!("You have picked {}. Pick {how_many} more.", listed(&names)),
    })
}

/// Where the advice is to decline something and the same player decides on, `think_on` is given the game from there.
pub fn advice(
    played: &Match,
    decision: Decision,
    think_on: impl FnOnce(&Match) -> Result<Decision, Fault>,
) -> Result<Advice, Fault> {
    let Some(prompt) = played.prompt().filter(|_| decision == Decision::STOP) else {
        return Ok(Advice { decision, text: format!("Try {}.", written(played, &decision)?) });
    };
    if prompt.continues_chain {
        return Ok(Advice { decision, text: "Try stopping here.".to_owned() });
    }
    let (game, wording) = (played.game(), Wording::new(played.game()));
    let mut declined: Vec<String> = Vec::new();
    for title in played.legal()?.iter().filter(|it| **it != Decision::STOP).map(|it| wording.move_title(it.action)) {
        if !declined.contains(&title) {
            declined.push(title);
        }
    }
    let skip = match declined.is_empty() {
        true => "Try going on".to_owned(),
        false => format!("Try doing without {}", declined.join(" or ")),
    };
    let next = game.apply(&played.now().state, &decision)?;
    let decides_on =
        matches!(game.status(&next), Status::Decide(later) if later.seat == prompt.seat && !later.starts_turn);
    if !decides_on || game.info().has_secrets {
        return Ok(Advice { decision, text: format!("{skip}.") });
    }
    let mut ahead = played.clone();
    ahead.play(&decision)?;
    let then = think_on(&ahead)?;
    Ok(match then {
        Decision::STOP => Advice { decision, text: format!("{skip}.") },
        _ if declined.is_empty() => Advice { decision: then, text: format!("Try {}.", written(&ahead, &then)?) },
        _ => Advice { decision: then, text: format!("{skip}, and playing {} at once.", written(&ahead, &then)?) },
    })
}

fn written(played: &Match, decision: &Decision) -> Result<String, Fault> {
    let (game, legal) = (played.game(), played.legal()?);
    let viewer = played.prompt().map_or(Viewer::Onlooker, |prompt| Viewer::Seat(prompt.seat));
    let forms = legal.iter().zip(standard_forms(game, &played.view(viewer), &legal));
    let form = forms.into_iter().find(|(other, _)| *other == decision).map(|(_, form)| form);
    let wording = played.prompt().map_or_else(|| Wording::new(game), |prompt| Wording::of_player(game, prompt.player));
    let is_numbered = game.info().notation.numbered_from.is_some() && journey(game.info(), decision).is_some();
    Ok(match form {
        Some(form) if is_numbered && !form.contains(' ') => format!("{} ({form})", wording.choices(decision)),
        Some(form) => wording.suggested(decision, &form),
        None => wording.decision(decision),
    })
}
