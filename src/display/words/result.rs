//! Who won, and why.

use super::english::{agreeing, first_clause, listed, sentence};
use super::paraphrase::Paraphrase;
use super::{Wording, endings};
use game::record::{Ending, Match};
use game::{GameResult, Viewer};
use language::check::rulebook::LayerChange;
use language::check::tree::ExprKind;
use model::ordering::Arrange;
use model::{ClauseId, ClauseRole, Event, Happening, Interruption, Player};

/// One game of several that make a match.
pub struct SeriesGame {
    pub number: u32,
    /// The moment at which it ended.
    pub moment: usize,
    pub result: String,
    /// Each player's, once this game is counted. It is empty where the match keeps none.
    pub scores: Vec<i64>,
}

/// `South wins: white reached the goal.` It is `None` while the game goes on.
pub fn verdict(played: &Match) -> Option<String> {
    let (wording, now) = (Wording::new(played.game()), played.decisions_made());
    if played.ended_by() == Some(Ending::Unfinished) {
        return played.verdict();
    }
    let result = played.result();
    let by_people = played.ended_by().map(|ending| peoples_reason(played, &wording, ending));
    let winners: Vec<String> = result.iter().flat_map(|it| &it.winners).map(|&player| wording.player(player)).collect();
    let head = match (&result, &winners[..]) {
        (None, _) => by_people.as_ref().map(|_| "the game is over".to_owned())?,
        (Some(result), []) => if result.is_draw { "draw" } else { "the game is lost" }.to_owned(),
        (_, [only]) => agreeing(only, "wins", "win"),
        (_, several) => format!("{} win", listed(several)),
    };
    let mut reasons = Vec::from_iter(by_people);
    if played.game().result(&played.now().state).is_some() {
        let events = played.all_events_at(now);
        let last_game = events.rsplit(|event| event.what == Happening::NewGame).next().unwrap_or_default();
        reasons = rules_reasons(played, &wording, last_game);
        let is_counted = |event: &Event| {
            event.what == Happening::Fired && wording.is_action(event.clause, |special| special.count_up)
        };
        reasons.extend(last_game.iter().any(is_counted).then(|| final_score(played, &wording)).flatten());
    }
    reasons.extend(result.as_ref().and_then(|result| runners_up(&wording, result)));
    let best = result
        .filter(|_| wording.info.payoff_bound.is_some() && !wording.info.has_placings)
        .and_then(|it| it.payoffs.into_iter().max());
    reasons.extend(best.filter(|&best| best > 1).map(|best| format!("the win is worth {best}")));
    Some(explained(&head, &reasons))
}

/// `West and North are 2nd, and East is 4th`, in a game with placings and more than two sides.
fn runners_up(wording: &Wording, result: &GameResult) -> Option<String> {
    let sides = wording.info.sides.len();
    let at = |place: usize| {
        let players = (0..).map(Player).zip(&result.places).filter(|(_, own)| **own == place);
        let names: Vec<String> = players.map(|(player, _)| wording.player(player)).collect();
        let who = match &names[..] {
            [] => return None,
            [only] => agreeing(only, "is", "are"),
            several => format!("{} are", listed(several)),
        };
        Some(format!("{who} {place}{}", ["nd", "rd"].get(place - 2).unwrap_or(&"th")))
    };
    let places: Vec<String> = (2..=sides).filter_map(at).collect();
    (wording.info.has_placings && sides > 2 && !places.is_empty()).then(|| places.join(", "))
}

fn peoples_reason(played: &Match, wording: &Wording, ending: Ending) -> String {
    match ending {
        Ending::Resigned(seat) => interruption(Interruption::Resign, &wording.title(played.name_of(seat))),
        Ending::OutOfTime(seat) => interruption(Interruption::OutOfTime, &wording.title(played.name_of(seat))),
        _ => interruption(Interruption::AgreeDraw, ""),
    }
}

fn interruption(interruption: Interruption, player: &str) -> String {
    match interruption {
        Interruption::Resign => format!("{player} resigned"),
        Interruption::OutOfTime => format!("{player} ran out of time"),
        Interruption::AgreeDraw => "the players agreed to a draw".to_owned(),
        Interruption::ByHand => "the host moved something by hand".to_owned(),
    }
}

/// The games that have ended by a moment, if the match has more than one.
pub fn series(played: &Match, moment: usize) -> Vec<SeriesGame> {
    let (wording, moments) = (Wording::new(played.game()), played.moments());
    let may_end_one = |&index: &usize| index == moment || moments[index].number.game > moments[index - 1].number.game;
    (1..=moment).filter(may_end_one).filter_map(|index| series_game(played, &wording, index)).collect()
}

pub(super) fn series_game(played: &Match, wording: &Wording, moment: usize) -> Option<SeriesGame> {
    let (events, number) = (played.all_events_at(moment), played.moments()[moment.saturating_sub(1)].number.game);
    let is_ending = |event: &Event| matches!(event.what, Happening::Ending { .. });
    let before_the_end = match events.iter().position(|event| event.what == Happening::NewGame) {
        Some(restart) => &events[..restart],
        // The last game ends, and then the match does.
        None if number > 1 && events.iter().any(|event| matches!(event.what, Happening::Finished(_))) => {
            let last = events.iter().rposition(is_ending)?;
            &events[..last + usize::from(!events[..last].iter().any(is_ending))]
        }
        None => return None,
    };
    let winner = before_the_end.iter().rev().find_map(|event| match event.what {
        Happening::Ending { winner, .. } => Some(winner),
        _ => None,
    });
    let head = match winner {
        None => "the game is abandoned".to_owned(),
        Some(winner) if wording.info.words[winner.index()] == "nobody" => "draw".to_owned(),
        Some(winner) => agreeing(&wording.word(winner), "wins", "win"),
    };
    let scores = played.view_at(moment, Viewer::Onlooker).scores;
    Some(SeriesGame {
        number,
        moment,
        result: explained(&head, &rules_reasons(played, wording, before_the_end)),
        scores: scores.iter().filter_map(|score| score.first().copied()).collect(),
    })
}

impl SeriesGame {
    /// `Game 1. South wins: an Evader reached the far row. South 10, North 0.`
    pub fn text(&self, wording: &Wording) -> String {
        let scores =
            (0..).map(Player).zip(&self.scores).map(|(player, score)| format!("{} {score}", wording.player(player)));
        let scores = scores.collect::<Vec<_>>().join(", ");
        format!(
            "Game {}. {}{}",
            self.number,
            self.result,
            if scores.is_empty() { scores } else { format!(" {scores}.") }
        )
    }
}

fn explained(head: &str, reasons: &[String]) -> String {
    sentence(&if reasons.is_empty() { head.to_owned() } else { format!("{head}: {}", reasons.join("; ")) })
}

/// What set the end off, and then what each rule that changed it had to say.
fn rules_reasons(played: &Match, wording: &Wording, events: &[Event]) -> Vec<String> {
    let (mut texts, mut mover) = (Vec::new(), played.now().number.player);
    let is_interrupted = events.iter().any(|event| {
        matches!(&event.what, Happening::Decided { decision, .. } if wording.info.interruption(decision.action).is_some())
    });
    for event in events {
        let reasons = match &event.what {
            Happening::Ending { reasons, .. } => reasons,
            Happening::Finished(_) if texts.is_empty() => &Vec::new(),
            Happening::Decided { by: Some(player), decision, .. } => {
                texts.extend(
                    wording.info.interruption(decision.action).map(|it| interruption(it, &wording.player(*player))),
                );
                continue;
            }
            Happening::Eliminated(player) => {
                texts.push(agreeing(&wording.player(*player), "is", "are") + " out");
                continue;
            }
            Happening::TurnBegan(player) => {
                mover = *player;
                continue;
            }
            _ => continue,
        };
        let is_explained = reasons.iter().any(|reason| reason.clause == event.clause)
            || (!reasons.is_empty() && wording.role(event.clause) != Some(ClauseRole::Instead));
        let made_up = (!is_explained && !is_interrupted).then(|| default_reason(wording, event.clause, mover));
        for text in reasons.iter().map(|reason| wording.saying(&reason.saying)).chain(made_up) {
            if !text.is_empty() && !texts.contains(&text) {
                texts.push(text.trim_end_matches('.').to_owned());
            }
        }
    }
    texts
}

fn default_reason(wording: &Wording, clause: ClauseId, mover: Player) -> String {
    let (declared, rule) = (&wording.info.clauses[clause.index()], wording.rule_of(clause));
    let docs = [declared.doc.as_str()].into_iter().chain(rule.map(|rule| wording.info.rules[rule].doc.as_str()));
    match (docs.into_iter().find(|doc| !doc.is_empty()), rule) {
        _ if declared.span.file == 0 => String::new(),
        _ if declared.role == ClauseRole::Stuck => format!("{} cannot move", wording.player(mover)),
        (Some(doc), _) => first_clause(doc),
        (None, Some(rule)) => format!("by the rule “{}”", wording.rule_title(rule)),
        (None, None) => match declared.subjects.first().filter(|_| declared.role == ClauseRole::Move) {
            Some(name) => format!("by the move “{}”", wording.title(name)),
            None => endings::cause(wording, clause, mover).unwrap_or_default(),
        },
    }
}

/// What one of the numbers in the score counts, as in `kings`.
fn tie_break(wording: &Wording, place: usize) -> Option<String> {
    let book = wording.game.rulebook();
    let LayerChange::Meaning { when: None, value, .. } =
        &book.definitions.get(&book.special.score?)?.layers.last()?.change
    else {
        return None;
    };
    let ExprKind::List(parts) = &value.kind else { return None };
    Paraphrase { wording, chosen: Vec::new() }.measure(wording.source(parts.get(place)?.span).trim())
}

fn final_score(played: &Match, wording: &Wording) -> Option<String> {
    let view = played.view(Viewer::Referee);
    let mut scores: Vec<(Player, Vec<f64>)> =
        (0..view.scores.len() as u16).map(|it| (Player(it), view.exact_score(Player(it)))).collect();
    // Team-mates share a score.
    scores.retain(|(player, _)| wording.info.sides.iter().any(|side| side.players.first() == Some(player)));
    scores.arrange_by(|(_, one), (_, other)| other.partial_cmp(one).unwrap_or(std::cmp::Ordering::Equal));
    let firsts: Vec<f64> = scores.iter().filter_map(|(_, score)| score.first().copied()).collect();
    let text = match firsts[..] {
        [] => return None,
        [only] => format!("the score is {only}"),
        [high, low] => format!("the score is {high} to {low}"),
        _ => {
            let named =
                scores.iter().zip(&firsts).map(|((player, _), score)| format!("{} {score}", wording.player(*player)));
            format!("the scores are {}", listed(&named.collect::<Vec<_>>()))
        }
    };
    let [(_, one), (_, other), ..] = &scores[..] else { return Some(text) };
    Some(match one.iter().zip(other).position(|(one, other)| one != other) {
        None | Some(0) => text,
        Some(place) => {
            let which = tie_break(wording, place).unwrap_or_else(|| format!("number {place}"));
            format!("{text}, and a tie-break decides: {which}, {} to {}", one[place], other[place])
        }
    })
}
