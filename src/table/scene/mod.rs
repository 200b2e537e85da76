//! All that a page is told about a table. It is built from views and visible events alone, never from the state.

mod clicks;
mod log;
mod palette;
mod prompt;
mod sides;
mod signs;
mod stills;
mod viewpoint;

pub use palette::Palette;
pub use signs::{Named, ShownEmblem, named_rule, players};
pub use stills::unconfirmed;

use crate::denial::Reply;
use crate::key::Key;
use crate::state::{ProposalKind, Table};
use display::picture::{self, Framing, Legend};
use display::words::{self, Wording, capitalised};
use game::{View, Viewer};
use model::{Happening, Info, Seat};
use serde::{Deserialize, Serialize};
use signs::{house_rules, signs_in_use};
use viewpoint::{Handover, Viewpoint};

/// How a page wants to look at its table.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct SceneRequest {
    /// The version that the page has. The answer waits for another.
    pub after: Option<u64>,
    /// Which of its seats' secrets to show, where people share a screen.
    seat: Option<u16>,
    /// Shows the game as it was after this many entries of the log.
    at: Option<usize>,
    /// Shows it as it was part of the way through the last of those entries, if that has a still.
    midway: bool,
    /// The exact texts of a turn's last step, which is pictured as if it had been played.
    trying: Vec<String>,
    flip: bool,
    /// Whether the picture is for a phone.
    narrow: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    version: u64,
    /// A move is in time if it answers this version or a later one.
    game_version: u64,
    title: String,
    /// Whether it has cards or dice, among which to draw is something else.
    has_things: bool,
    /// The rules that the game is played with besides its own.
    house_rules: Vec<Named>,
    picture: String,
    headline: String,
    /// The headline of the game as it stands, even where an earlier moment is shown.
    present_headline: String,
    awaits_me: bool,
    /// That the table cannot be kept. Only the host is told why.
    warning: Option<String>,
    /// What others have changed at this table, oldest first.
    changes: Vec<ShownChange>,
    is_over: bool,
    is_thinking: bool,
    seat: Option<u16>,
    can_act: bool,
    is_host: bool,
    /// Whether all the seats of this screen are out of the game.
    is_out: bool,
    /// The seat that this screen would resign.
    seat_to_resign: Option<u16>,
    shares_secrets: bool,
    curtain: Option<Handover>,
    sides: Vec<sides::ShownSide>,
    #[serde(flatten)]
    shared: sides::Holdings,
    legend: Vec<ShownEmblem>,
    prompt: Option<prompt::ShownPrompt>,
    afterthoughts: Vec<Named>,
    proposal: Option<ShownProposal>,
    proposal_news: Option<String>,
    log: Vec<log::LogEntry>,
    story: Vec<log::ShownTurn>,
    /// By player, where `sides` is by seat.
    players: Vec<ShownEmblem>,
    announcement: Option<String>,
    series: Vec<ShownSeriesGame>,
    at: usize,
    is_midway: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownSeriesGame {
    result: String,
    /// By player.
    scores: Vec<i64>,
    /// How many entries of the log there are up to its end.
    at: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownProposal {
    id: u64,
    what: ProposalKind,
    by: String,
    is_mine: bool,
    /// Whether this screen's consent is needed.
    asks_me: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownChange {
    id: u64,
    text: String,
}

pub fn describe(table: &Table, key: &Key, request: &SceneRequest) -> Reply<Scene> {
    let played = &table.played;
    let info = played.game().info();
    let legend = Legend::new(info);
    let held = table.seats_of(key);
    let (viewpoint, curtain) = Viewpoint::choose(played, &held, request.seat.map(Seat));
    let log = log::GameLog::new(&viewpoint);
    let at = request.at.map_or(log.entries.len(), |at| at.min(log.entries.len()));
    let (wording, moment) = (Wording::new(played.game()), log.moment_after(at));
    let within_entry = log.moment_after(at.saturating_sub(1)) + 1..moment + 1;
    let still = request.midway.then(|| stills::before_clearing(&viewpoint, within_entry)).flatten();
    let may_try = table.prompt_for(key).is_ok() && (!info.has_secrets || table.held == request.trying);
    let tried = may_try.then(|| unconfirmed(played, &request.trying)).flatten();
    let tried = tried.map(|ahead| played.plain().view(&ahead.state, viewpoint.viewer()));
    let is_midway = still.is_some();
    let view = words::shown(info, still.or(tried).unwrap_or_else(|| viewpoint.view_at(moment)));
    let captured = words::captured(played, moment, |moment| viewpoint.events_at(moment));
    let is_present = at == log.entries.len() && !is_midway;
    let prompt = played.prompt().filter(|prompt| is_present && viewpoint.seat() == Some(prompt.seat));
    let faces_down =
        matches!(held[..], [seat] if starts_at_the_top(info, &played.view_at(0, Viewer::Seat(seat)), &view, seat));
    // A screen that is handed on already faces its next player.
    let facing = viewpoint.seat().or(played.prompt().map(|prompt| prompt.seat).filter(|seat| held.contains(seat)));
    let near = facing.or(held.first().copied()).map(|seat| view.seats[seat.index()]);
    let highlights = if is_midway { Vec::new() } else { played.highlights_at(moment, viewpoint.viewer()) };
    let mut last_move = log.last_move(&viewpoint, at);
    let restart = last_move.iter().position(|event| is_midway && event.what == Happening::NewGame);
    last_move.truncate(restart.unwrap_or(usize::MAX));
    let picked = prompt.map(|prompt| prompt::picked(played, prompt, &view)).unwrap_or_default();
    let framing = Framing {
        flipped: request.flip != faces_down,
        near,
        is_narrow: request.narrow,
        last_move: &last_move,
        highlights: &highlights,
        picked: &picked,
        ..Framing::default()
    };
    let series = words::series(played, moment);
    let headline_here = match series.last().filter(|game| is_midway && log.entries_up_to(game.moment) == at) {
        _ if is_present => headline(table, key),
        Some(game) => format!("The end of game {}", game.number),
        None => format!("After {at} of {} moves", log.entries.len()),
    };
    let offers_afterthoughts = prompt.is_some_and(|prompt| !prompt.is_afterthought) && view.setup_turn.is_none();
    let afterthoughts =
        table.afterthoughts.iter().filter(|_| offers_afterthoughts).map(|action| &info.moves[action.index()]);
    let warning = |cause| match *key == table.host {
        true => format!("This game will be lost when the server stops: {cause}."),
        false => "This game cannot be written to the host's disk, and will be lost when their server stops.".to_owned(),
    };
    Ok(Scene {
        version: table.unseen.version_for(key, table.version),
        game_version: table.unseen.game_version_for(key, table.game_version),
        title: info.title.clone(),
        has_things: !info.equipment.stores.is_empty(),
        house_rules: house_rules(&wording),
        picture: picture::svg(info, &view, &framing),
        headline: headline_here,
        present_headline: headline(table, key),
        awaits_me: table.prompt_for(key).is_ok(),
        warning: table.storage_trouble.as_ref().map(warning),
        changes: (table.changes.iter().filter(|change| change.by != *key))
            .map(|change| ShownChange { id: change.id, text: change.text.clone() })
            .collect(),
        is_over: table.is_over(),
        is_thinking: table.awaits_bot(),
        seat: viewpoint.seat().map(|seat| seat.0),
        can_act: !held.is_empty(),
        is_host: *key == table.host,
        is_out: !held.is_empty() && !table.is_playing(key),
        seat_to_resign: table.seat_to_resign(key).map(|seat| seat.0),
        shares_secrets: info.has_secrets && held.len() > 1,
        curtain,
        sides: sides::describe(table, key, &legend, &view, &captured),
        shared: sides::Holdings::of(&wording, &legend, &view, None),
        legend: signs_in_use(&wording, &legend, &view),
        prompt: prompt
            .map(|prompt| prompt::describe(played, prompt, &legend, &view))
            .transpose()
            .map_err(|fault| table.refuse(fault))?,
        afterthoughts: afterthoughts
            .map(|action| Named { name: wording.name(&action.name), doc: action.doc.clone() })
            .collect(),
        proposal: table.proposal.as_ref().map(|proposal| ShownProposal {
            id: proposal.id,
            what: proposal.kind,
            by: table.name_of(&proposal.proposer),
            is_mine: proposal.backers.contains(key),
            asks_me: !proposal.backers.contains(key) && table.has_a_say(key, proposal.kind),
        }),
        proposal_news: table.proposal_news.as_deref().map(capitalised),
        story: log.story(&wording),
        players: players(info),
        announcement: log.announcement(at).filter(|_| !(is_present && table.is_over())),
        series: (series.into_iter())
            .map(|game| ShownSeriesGame {
                at: log.entries_up_to(game.moment),
                result: game.result,
                scores: game.scores,
            })
            .collect(),
        log: log.entries,
        at,
        is_midway,
    })
}

/// A view's picture, with a key's holder's own things nearest.
pub fn picture_for(table: &Table, key: &Key, view: &View) -> String {
    let near = table.seats_of(key).first().map(|seat| view.seats[seat.index()]);
    let info = table.played.game().info();
    picture::svg(info, &words::shown(info, view.clone()), &Framing { near, ..Framing::default() })
}

/// The moment of the game that a key's holder is shown after so many entries of the log.
pub fn moment_shown(table: &Table, key: &Key, at: Option<usize>) -> usize {
    let (viewpoint, _) = Viewpoint::choose(&table.played, &table.seats_of(key), None);
    let log = log::GameLog::new(&viewpoint);
    log.moment_after(at.map_or(log.entries.len(), |at| at.min(log.entries.len())))
}

/// Who is to decide, or how it ended.
pub fn headline(table: &Table, key: &Key) -> String {
    let played = &table.played;
    let text = match (played.prompt(), &table.trouble) {
        (_, Some(trouble)) => trouble.clone(),
        (None, _) => return words::verdict(played).unwrap_or_default(),
        (Some(prompt), _) => {
            let name = Wording::new(played.game()).player(prompt.player);
            let view = played.view(Viewer::Onlooker);
            let task = match view.setup_turn {
                _ if table.awaits_bot() => return words::agreeing(&name, "is", "are") + " thinking…",
                Some(task) => format!("to {}", task.replace('_', " ")),
                None if !view.unseen.is_empty() && table.prompt_for(key).is_err() => "to move".into(),
                None if view.turn != prompt.player => "to decide, out of turn".into(),
                None if prompt.continues_chain => "goes on".into(),
                None if words::question(played).is_some_and(|it| it.rule.is_some()) => "to decide".into(),
                None => "to move".into(),
            };
            let you = if table.seats_of(key) == [prompt.seat] { " (you)" } else { "" };
            format!("{name}{you} {task}")
        }
    };
    text.split_inclusive(". ").map(capitalised).collect()
}

/// Whether a seat's pieces began in the upper half, so that the board is better turned round for it.
fn starts_at_the_top(info: &Info, start: &View, now: &View, seat: Seat) -> bool {
    let top = info.own_cells().iter().map(|cell| cell.y).max().unwrap_or(0);
    let own = start.pieces.iter().filter(|piece| piece.owner == now.seats[seat.index()]);
    own.map(|piece| i64::from(2 * info.cells[piece.cell.index()].y - top)).sum::<i64>() > 0
}
