//! The legal decisions, taken apart so that the page can offer them as cells and buttons.

use super::clicks::Clicks;
use super::signs::{Named, ShownEmblem, named_rule};
use display::picture::{self, Legend};
use display::words::{self, Wording};
use game::record::Match;
use game::record::notation::is_way;
use game::{Fault, Prompt, Status, View};
use model::tiles::Placement;
use model::{Arg, Decision, Event, Happening, NameKind, Player};
use serde::Serialize;
use std::collections::BTreeMap;

/// The rest can be typed.
const MOST_CHOICES: usize = 50_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownPrompt {
    starts_turn: bool,
    continues_chain: bool,
    choices: Vec<ShownChoice>,
    moves: BTreeMap<String, ShownMove>,
    words: BTreeMap<String, ShownEmblem>,
    /// What players call each word that can be chosen.
    names: BTreeMap<String, String>,
    can_take_back: bool,
    /// In a choice of several things, what has been picked and how many are left.
    picks_left: Option<String>,
    /// The picture of each kind of piece that can be chosen.
    pieces: BTreeMap<String, String>,
    /// For each tile and turn, as in `ell 3`, a picture of its parts.
    tiles: BTreeMap<String, String>,
    /// A turn past so many is of the tile turned over.
    turns_in_a_round: u8,
    /// The rule that asks, with no name if it is the game itself, and what it asks for.
    question: Option<Named>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownChoice {
    text: String,
    #[serde(rename = "move")]
    action: String,
    args: Vec<ShownArg>,
    /// The cells, links, cards and dice that it chooses, as the picture names them.
    clicks: Vec<String>,
    /// Whether it is the next decision's, to be made once this one is declined.
    after_stop: bool,
    /// For a first pick, the move that opens its choice of several things, to be made before it.
    opener: Option<String>,
    /// Where it lays a tile.
    placement: Option<ShownPlacement>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownPlacement {
    tile: String,
    turn: u8,
    /// Those that it covers.
    cells: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
enum ShownArg {
    Cell(String),
    Way(String),
    Word(String),
    Number(String),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownMove {
    title: String,
    /// The special rule that gives it.
    rule: Option<Named>,
    doc: String,
    is_free: bool,
    is_secret: bool,
}

pub fn describe(played: &Match, prompt: Prompt, legend: &Legend, view: &View) -> Result<ShownPrompt, Fault> {
    let mut legal = played.legal()?;
    // A chain is always stopped outright, and a game with secrets is never played ahead.
    let looks_ahead = legal.contains(&Decision::STOP)
        && !prompt.continues_chain
        && !played.game().info().has_secrets
        && played.picking().is_none();
    let forced = looks_ahead.then(|| forced_by_stop(played, prompt)).flatten().filter(|forced| !legal.contains(forced));
    let sequels = if looks_ahead && forced.is_none() { after_stop(played, prompt) } else { Vec::new() };
    legal.retain(|decision| *decision != Decision::STOP || (sequels.is_empty() && forced.is_none()));
    let Prompt { starts_turn, continues_chain, .. } = prompt;
    let wording = Wording::new(played.game());
    let question = words::question(played).map(|question| Named {
        name: question.rule.map(|rule| wording.rule_title(rule)).unwrap_or_default(),
        doc: question.text,
    });
    let mut asked = ShownPrompt {
        starts_turn,
        continues_chain,
        choices: Vec::new(),
        moves: BTreeMap::new(),
        words: BTreeMap::new(),
        names: BTreeMap::new(),
        picks_left: words::picking(played),
        can_take_back: played.has_step_to_take_back(),
        pieces: BTreeMap::new(),
        tiles: BTreeMap::new(),
        turns_in_a_round: wording.info.grid.turns(),
        question,
    };
    let offered = legal.iter().map(|decision| (decision, false)).chain(sequels.iter().map(|decision| (decision, true)));
    let first_picks: Vec<_> = legal.iter().flat_map(|opener| first_picks(played, prompt, opener)).collect();
    let all = legal.iter().chain(&sequels).chain(first_picks.iter().map(|(_, pick)| pick));
    let clicks = Clicks::new(played.game(), view, prompt.player, all);
    for (decision, after_stop) in offered.take(MOST_CHOICES) {
        asked.add(&wording, legend, &clicks, prompt.player, decision, after_stop);
        for twin in clicks.twins(decision) {
            asked.add(&wording, legend, &clicks, prompt.player, decision, after_stop);
            asked.choices.last_mut().into_iter().for_each(|choice| choice.clicks.clone_from(&twin));
        }
    }
    for (opener, pick) in first_picks.iter().filter(|(_, pick)| !clicks.of(pick).is_empty()) {
        asked.add(&wording, legend, &clicks, prompt.player, pick, false);
        asked.choices.last_mut().into_iter().for_each(|it| it.opener = Some(played.game().decision_text(opener)));
    }
    if let Some(forced) = forced {
        asked.add(&wording, legend, &clicks, prompt.player, &forced, false);
        asked.choices.last_mut().into_iter().for_each(|choice| choice.text = "stop".into());
    }
    Ok(asked)
}

/// The names, in the picture, of what the player who is asked has picked so far.
pub fn picked(played: &Match, prompt: Prompt, view: &View) -> Vec<String> {
    let Some(picking) = played.picking() else { return Vec::new() };
    let (game, legal) = (played.game(), played.legal().unwrap_or_default());
    let Some(pick) = legal.iter().find(|it| game.info().moves[it.action.index()].is_pick) else { return Vec::new() };
    let picks: Vec<Decision> = picking.picked.iter().map(|&arg| Decision::new(pick.action, [arg])).collect();
    let clicks = Clicks::new(game, view, prompt.player, picks.iter().chain(&legal));
    picks.iter().flat_map(|pick| clicks.of(pick)).collect()
}

/// Where a move only opens a choice of several things, its first picks are offered with it, so that a die can be
/// touched at once. Nothing may have been drawn, moved or shown on the way.
fn first_picks(played: &Match, prompt: Prompt, opener: &Decision) -> Vec<(Decision, Decision)> {
    let (game, now) = (played.plain(), &played.now().plain_state);
    let moves = &game.info().moves;
    if !opener.args().is_empty() || opener.action.is_built_in() || !moves.iter().any(|it| it.is_pick) {
        return Vec::new();
    }
    let is_quiet = |event: &Event| matches!(event.what, Happening::Fired | Happening::Decided { at_once: false, .. });
    let next = game.apply_traced(now, opener).ok().filter(|(_, events)| events.iter().all(is_quiet));
    let next = next.filter(|(next, _)| matches!(game.status(next), Status::Decide(then) if then.seat == prompt.seat));
    let picks = next.and_then(|(next, _)| game.legal(&next).ok()).unwrap_or_default();
    picks.into_iter().filter(|pick| moves[pick.action.index()].is_pick).map(|pick| (*opener, pick)).collect()
}

/// The move on the board that the same player makes at once if they decline, as it is then their only one.
fn forced_by_stop(played: &Match, prompt: Prompt) -> Option<Decision> {
    let account = played.plain().apply_with_account(&played.now().plain_state, &Decision::STOP).ok()?;
    let mut decided = account.events.iter().filter_map(|event| match event.what {
        Happening::Decided { decision, by, .. } if decision != Decision::STOP => Some((decision, by)),
        _ => None,
    });
    let (decision, by) = decided.next()?;
    let is_free = played.game().info().moves[decision.action.index()].is_free;
    (by == Some(prompt.player) && !is_free && decision.cells().next().is_some()).then_some(decision)
}

/// What the same player must decide next, if they decline an optional move. Offering it now saves a click on `stop`.
fn after_stop(played: &Match, prompt: Prompt) -> Vec<Decision> {
    let (game, now) = (played.game(), &played.now().state);
    let is_same_go = |next: &_| {
        game.turns_played(next) == game.turns_played(now)
            && matches!(game.status(next), Status::Decide(then) if then.seat == prompt.seat && !then.is_afterthought)
    };
    let next = game.apply(now, &Decision::STOP).ok().filter(is_same_go);
    let sequels = next.and_then(|next| game.legal(&next).ok()).unwrap_or_default();
    // The same move offered again would be two choices with one route.
    let present = played.legal().unwrap_or_default();
    let repeats = sequels.iter().any(|sequel| present.binary_search(sequel).is_ok());
    if repeats { Vec::new() } else { sequels }
}

impl ShownPrompt {
    fn add(
        &mut self,
        wording: &Wording,
        legend: &Legend,
        clicks: &Clicks,
        player: Player,
        decision: &Decision,
        after_stop: bool,
    ) {
        let info = wording.info;
        let action = &info.moves[decision.action.index()];
        let described = || ShownMove {
            title: wording.move_title(decision.action),
            rule: wording
                .rule_of_move(decision.action)
                .filter(|&it| wording.is_special(it))
                .map(|it| named_rule(wording, it)),
            doc: action.doc.clone(),
            is_free: action.is_free,
            is_secret: action.is_secret,
        };
        self.moves.entry(action.name.clone()).or_insert_with(described);
        let mut value = |arg: &Arg| match *arg {
            Arg::Cell(cell) => ShownArg::Cell(info.cell(cell).to_owned()),
            Arg::Number(number) => ShownArg::Number(number.to_string()),
            Arg::Word(word) if is_way(info, arg) => ShownArg::Way(info.word(word).to_owned()),
            Arg::Word(word) => {
                let name = info.word(word);
                self.names.entry(name.to_owned()).or_insert_with(|| wording.value(name));
                if legend.has_badge(word) && !self.words.contains_key(name) {
                    self.words.insert(name.to_owned(), legend.badge(word).into());
                    if info.names.iter().any(|declared| declared.kind == NameKind::Kind && declared.name == name) {
                        self.pieces.insert(name.to_owned(), picture::piece_svg(info, player, word));
                    }
                }
                ShownArg::Word(info.word(word).to_owned())
            }
        };
        let args = decision.args().iter().map(&mut value).collect();
        let placement = info.placement(decision);
        if let Some(&Placement { tile, turn, .. }) = placement.as_ref() {
            let picture = || picture::parts_svg(info, tile, turn, player).unwrap_or_default();
            self.tiles.entry(format!("{} {turn}", info.word(tile))).or_insert_with(picture);
        }
        self.choices.push(ShownChoice {
            text: wording.game.decision_text(decision),
            action: action.name.clone(),
            args,
            clicks: clicks.of(decision),
            opener: None,
            placement: placement.map(|placement| ShownPlacement {
                tile: info.word(placement.tile).to_owned(),
                turn: placement.turn,
                cells: placement.cells.iter().map(|&cell| info.cell(cell).to_owned()).collect(),
            }),
            after_stop,
        });
    }
}
