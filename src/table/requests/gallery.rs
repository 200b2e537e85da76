//! The owner's requests about games: listing them, and describing a choice of rules.

use super::opening::ChoiceRequest;
use super::records::{Rulebook, illustrated};
use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::folder::ServedFolder;
use crate::key::Key;
use crate::lobby::Lobby;
use crate::project::{ChosenRules, Project, TextsByName};
use crate::scene::{self, Named, ShownEmblem};
use display::picture::{self, Framing};
use display::words::{PlayersRulebook, Wording, capitalised, listed};
use display::{opening, places};
use game::load::GameChoice;
use game::{Game, Viewer};
use language::syntax;
use model::equipment::BoardStyle;
use model::platform::Deadline;
use model::source::Diagnostics;
use model::{Info, OptionInfo, Random, RuleInfo};
use serde::Serialize;
use std::time::Duration;

const MOST_OWN_GAMES: usize = 60;
/// Each costs a compilation.
const MOST_SUSPECTS: usize = 24;
/// A board that starts empty is shown this far into a random game, to look like itself.
const COVER_DECISIONS: usize = 24;
/// One game with slow rules must not hold up the gallery.
const COVER_TIME: Duration = Duration::from_millis(200);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gallery {
    folder: String,
    games: Vec<GameCard>,
    files: Vec<String>,
    /// Newest first.
    tables: Vec<TableCard>,
    /// The game that `serve` was given.
    featured: Option<ChosenRules>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GameCard {
    game: String,
    is_shipped: bool,
    title: String,
    credit: String,
    /// For a game that does not load, its first error.
    doc: String,
    picture: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TableCard {
    key: Key,
    title: String,
    headline: String,
    is_over: bool,
    /// In seconds since 1970.
    last_played: Option<u64>,
}

/// What a choice of rules comes to.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    title: String,
    credit: String,
    doc: String,
    picture: String,
    players: Vec<ShownEmblem>,
    options: Vec<GameOption>,
    rules: Vec<SwitchableRule>,
    house_rules: Vec<Named>,
    /// The files that have drafts, whether or not those were used.
    drafted: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GameOption {
    name: String,
    doc: String,
    value: String,
    choices: Vec<String>,
    range: Option<(i64, i64)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SwitchableRule {
    name: String,
    title: String,
    doc: String,
}

pub fn list(lobby: &Lobby, _: Empty) -> Reply<Gallery> {
    let folder = &lobby.folder;
    let card = |name: String, is_shipped: bool| {
        let (title, credit, doc, picture) = match Project::load(folder, GameChoice::named(&name), TextsByName::new()) {
            Ok((game, _)) => {
                let Info { title, credit, doc, .. } = game.info();
                (title.clone(), credit.clone(), doc.clone(), cover(lobby, &game).ok())
            }
            Err(diagnostics) => {
                let error = diagnostics.list.first().map(|first| first.message.clone());
                (name.clone(), String::new(), error.unwrap_or_default(), None)
            }
        };
        GameCard { game: name, is_shipped, title, credit, doc, picture }
    };
    // A file that does not parse is shown too, with its error, as it may be the game that its author is looking for.
    let own = own_files(folder).filter(|(_, tree)| tree.as_ref().is_none_or(|tree| tree.game.is_some()));
    let own = own.take(MOST_OWN_GAMES).map(|(name, _)| card(name, false));
    let games = own.chain(folder.shipped_games().into_iter().map(|game| card(game.name, true))).collect();
    let files = folder.rule_files().into_iter().filter(|name| !name.ends_with(".test.rules")).collect();
    let rooms = lobby.rooms();
    let tables = rooms.iter().rev().map(|room| {
        let table = room.table();
        TableCard {
            key: table.host.clone(),
            title: table.played.game().info().title.clone(),
            headline: scene::headline(&table, &table.host),
            is_over: table.is_over(),
            last_played: table.last_played,
        }
    });
    Ok(Gallery {
        folder: folder.root().file_name().unwrap_or_default().to_string_lossy().into(),
        games,
        files,
        tables: tables.collect(),
        featured: lobby.featured.clone().map(|choice| GameChoice { opening: Vec::new(), ..choice }.into()),
    })
}

pub fn describe(lobby: &Lobby, request: ChoiceRequest) -> Reply<Description> {
    let choice = lobby.allow(request.choice)?;
    let mut drafts = lobby.drafts_of(&choice);
    let drafted = drafts.keys().cloned().collect();
    drafts.retain(|_, _| request.with_drafts);
    let loaded = Project::load(&lobby.folder, choice.clone(), drafts.clone());
    let (game, _) = loaded.map_err(|diagnostics| misfit(&lobby.folder, &choice, &drafts, &diagnostics))?;
    let (info, wording) = (game.info(), Wording::new(&game));
    let option = |option: &OptionInfo| {
        let OptionInfo { name, doc, value, choices, range, .. } = option.clone();
        GameOption { name, doc, value, choices, range }
    };
    let rules = info.rules.iter().enumerate().filter(|(_, rule)| !rule.is_top_level && rule.span.file > 0);
    let rule = |(index, rule): (usize, &RuleInfo)| SwitchableRule {
        name: rule.name.clone(),
        title: wording.rule_title(index),
        doc: rule.doc.clone(),
    };
    Ok(Description {
        title: info.title.clone(),
        credit: info.credit.clone(),
        doc: info.doc.clone(),
        picture: cover(lobby, &game)?,
        players: scene::players(info),
        options: info.options.iter().map(option).collect(),
        rules: rules.map(rule).collect(),
        house_rules: house_rules(&lobby.folder, &game, &choice),
        drafted,
    })
}

pub fn rulebook(lobby: &Lobby, ChoiceRequest { choice, with_drafts }: ChoiceRequest) -> Reply<Rulebook> {
    Ok(Rulebook::from(&illustrated(lobby, PlayersRulebook::of(&lobby.load(choice, with_drafts)?.0))))
}

/// Says which of the chosen changes do not go together. The compiler's own words follow, after a blank line.
fn misfit(folder: &ServedFolder, choice: &GameChoice, drafts: &TextsByName, diagnostics: &Diagnostics) -> Denial {
    let loads = |with: &[String], without: &[String]| {
        let fewer = GameChoice { with: with.to_vec(), without: without.to_vec(), ..choice.clone() };
        Project::load(folder, fewer, drafts.clone()).is_ok()
    };
    let (mut with, mut without) = (choice.with.clone(), choice.without.clone());
    if with.len() + without.len() <= MOST_SUSPECTS {
        for name in choice.with.iter().chain(&choice.without) {
            let others = |names: &[String]| names.iter().filter(|other| *other != name).cloned().collect::<Vec<_>>();
            if !loads(&others(&with), &others(&without)) {
                (with, without) = (others(&with), others(&without));
            }
        }
    }
    let titles = |names: &[String]| {
        let title =
            |name: &String| format!("“{}”", capitalised(&name.trim_end_matches(".rules").replace(['_', '-'], " ")));
        listed(&names.iter().map(title).collect::<Vec<_>>())
    };
    let plainly = match (with.len(), without.len()) {
        (0, 0) => diagnostics.list.first().map(|first| capitalised(&first.message) + ".").unwrap_or_default(),
        (0, _) => format!("This game cannot be played without {}.", titles(&without)),
        (1, 0) => format!("{} does not work with this game as it is set up. Untick it, or edit it.", titles(&with)),
        (_, 0) => format!("{} cannot be played together. Untick one of them.", titles(&with)),
        _ => format!("{} cannot be played without {}.", titles(&with), titles(&without)),
    };
    Denial::input(format!("{plainly}\n\n{}", diagnostics.to_string().trim_end()))
}

/// The shipped house rules that fit a game, then the folder's, then any others that are chosen.
fn house_rules(folder: &ServedFolder, game: &Game, choice: &GameChoice) -> Vec<Named> {
    let is_loaded = |name: &str| {
        let file = format!("{}.rules", name.replace('_', "-"));
        game.recipe().files.iter().any(|loaded| loaded.name.replace('_', "-").rsplit('/').next() == Some(&file))
    };
    let is_for_this_game = |name: &str| name.replace('_', "-") == game.info().name || is_loaded(name);
    let shipped = folder.workspace(TextsByName::new()).house_rules_for(&is_for_this_game);
    let shipped = shipped.into_iter().filter(|rule| !rule.is_included);
    let own = own_files(folder).filter_map(|(name, tree)| {
        let rule = tree.filter(|tree| tree.game.is_none())?.rules.into_iter().next()?;
        let is_included = game.recipe().files.iter().any(|file| file.name == name) && !choice.with.contains(&name);
        (!is_included && rule.game.is_none_or(|game| is_for_this_game(&game.text)))
            .then_some(Named { name, doc: rule.doc })
    });
    let chosen = choice.with.iter().map(|name| Named { name: name.clone(), doc: String::new() });
    let mut seen = std::collections::BTreeSet::new();
    let all = shipped.map(|rule| Named { name: rule.name, doc: rule.doc }).chain(own).chain(chosen);
    all.filter(|rule| seen.insert(rule.name.clone())).collect()
}

/// The folder's rule files, each with its tree if it parses. Those under `games` count as shipped.
fn own_files(folder: &ServedFolder) -> impl Iterator<Item = (String, Option<syntax::ast::File>)> {
    let names = folder
        .rule_files()
        .into_iter()
        .filter(|name| !name.starts_with("games/") && !game::load::is_test_or_template(name));
    names.map(|name| {
        let read = folder.read(name.as_ref()).ok().flatten();
        (name, read.and_then(|read| syntax::parse(&read.text, 0).whole().ok()))
    })
}

fn cover(lobby: &Lobby, game: &Game) -> Reply<String> {
    let (mut state, mut random) = (opening::dealt(game).map_err(|fault| Denial::fault(game, fault))?, Random::new(3));
    let start = game.view(&state, Viewer::Onlooker);
    let is_bare = start.pieces.is_empty() && start.marks.is_empty();
    let info = game.info();
    let room = match info.equipment.board {
        BoardStyle::Absent => info.players.len().saturating_sub(2),
        _ if places::links(info).next().is_some() => 2 * info.cells.len() / 3,
        _ => info.own_cells().len() / 2,
    };
    let decisions = if is_bare { COVER_DECISIONS.min(room) } else { 0 };
    let deadline = Deadline::never(&*lobby.platform).within(COVER_TIME);
    for _ in (0..decisions).take_while(|_| !deadline.has_passed()) {
        let Ok(next) = game.random_decision(&state, &mut random).and_then(|decision| game.apply(&state, &decision))
        else {
            break;
        };
        state = next;
    }
    Ok(picture::svg(game.info(), &opening::sample_view(game, &state), &Framing::default()))
}
