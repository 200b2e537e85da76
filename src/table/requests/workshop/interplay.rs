//! Short games in which the rule being edited meets each of the others, and opening one on the board.

use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::requests::opening::{self, OpenedTable};
use crate::state::Table;
use crate::workers::search_pairs;
use crate::workshop::Workshop;
use game::record::{Match, Save, Seating, Written};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct InterplayRequest {
    drafts: TextsByName,
    /// The file whose rules are studied.
    name: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ShowGameRequest {
    drafts: TextsByName,
    moves: Vec<FoundMove>,
    /// For a test's game, which has a start and options of its own. It holds the same moves.
    #[cfg_attr(test, ts(optional = nullable))]
    save: Option<String>,
    /// The game that was last shown. If the table still holds just that, it is used again.
    #[serde(default)]
    shown: Vec<FoundMove>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct FoundMove {
    pub by: String,
    #[serde(rename = "move")]
    pub text: String,
}

/// A test's game, to be opened on the board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FoundGame {
    moves: Vec<FoundMove>,
    save: String,
}

impl From<&Match> for FoundGame {
    fn from(played: &Match) -> Self {
        let moves = played.written().into_iter().map(|Written { by, text }| FoundMove { by, text });
        Self { moves: moves.collect(), save: played.save_text(&Seating::default()) }
    }
}

/// What `interplay --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Encounters(#[cfg_attr(test, ts(type = "Formats.Interplay"))] Value);

pub async fn search(workshop: &Workshop<'_>, InterplayRequest { drafts, name }: InterplayRequest) -> Reply<Encounters> {
    let _job = workshop.lobby.long_job()?;
    let (game, _) = workshop.edited(&drafts)?;
    search_pairs(&*workshop.lobby.platform, &game, name).await.map(Encounters)
}

/// Opens a table with every seat at the owner's screen.
pub fn show_game(workshop: &Workshop, request: ShowGameRequest) -> Reply<OpenedTable> {
    let ShowGameRequest { drafts, moves, save, shown } = request;
    let ((game, project), seed) = (workshop.edited(&drafts)?, workshop.lobby.new_seed()?);
    let played = match save {
        Some(save) => Save::read("the test's game", &save).map_err(Denial::input)?.played,
        None => {
            Match::from_written(game.clone(), seed, &written(moves)).map_err(|fault| Denial::fault(&game, fault))?
        }
    };
    let seats = played.game().info().players.len();
    if let Some(visitor) = workshop.visitor {
        let mut table = visitor.table();
        if holds_only(&table, &written(shown)) && table.seats_of(&visitor.key).len() == seats {
            table.begin(played, project);
            return Ok(OpenedTable { key: visitor.key.clone() });
        }
    }
    opening::seat(workshop.lobby, played, project, &vec!["here".to_owned(); seats], Vec::new())
}

fn written(moves: Vec<FoundMove>) -> Vec<Written> {
    moves.into_iter().map(|FoundMove { by, text }| Written { by, text }).collect()
}

/// Whether nobody has played on from some moves.
fn holds_only(table: &Table, moves: &[Written]) -> bool {
    let mut later = table.played.moments().iter().skip(moves.len() + 1);
    !moves.is_empty() && table.played.written().starts_with(moves) && later.all(|moment| moment.prompt.is_none())
}
