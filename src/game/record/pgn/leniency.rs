//! What records hold that the rules do not allow: play past a draw that nobody claimed, and null moves.

use super::reading::NULL_MOVE;
use crate::record::Match;
use crate::{Game, Recipe};
use language::syntax::{self, ast::StatementKind};
use model::source::{SourceFile, Span};
use model::{ClauseRole, with_deep_stack};

/// How a game's rules are eased for one record.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Leniency {
    /// The clauses that draw no game.
    pub unclaimed: Vec<Span>,
    pub allows_null_moves: bool,
}

impl Leniency {
    /// `None` if the rules do not bear it.
    pub fn applied_to(&self, game: &Game) -> Option<Game> {
        let mut recipe = game.recipe().clone();
        self.unclaimed.iter().try_for_each(|&clause| remove_draws(&mut recipe, clause))?;
        if self.allows_null_moves {
            let text = format!("move null_move {{ }}\nwrite null_move as \"{NULL_MOVE}\"\n");
            recipe.files.push(SourceFile { name: "null moves".into(), text });
        }
        Game::compile(recipe).ok()
    }
}

/// The clause that drew the game, if players could have played on. They cannot where one has no move, and a house rule
/// is there to be kept to.
pub fn claimable_draw(played: &Match) -> Option<Span> {
    let (game, is_drawn) = (played.game(), played.result()?.is_draw);
    let clause = &game.info().clauses[played.now().ending()?.index()];
    let is_the_games_own = game.rulebook().files[usize::from(clause.span.file)].is_of_game;
    (is_drawn && is_the_games_own && clause.role != ClauseRole::Stuck).then_some(clause.span)
}

/// Spaces take their place, so that the rest of the rule goes on counting, and every message has its true line.
fn remove_draws(recipe: &mut Recipe, clause: Span) -> Option<()> {
    let text = &mut recipe.files[usize::from(clause.file)].text;
    let tree = with_deep_stack(|| syntax::parse(text, clause.file).tree);
    let mut clauses = tree.all_clauses();
    for statement in clauses.find(|written| written.span == clause)?.statements() {
        if matches!(&statement.kind, StatementKind::Call(call) if call.name.text == "draw") {
            let range = statement.span.start as usize..statement.span.end as usize;
            let blank: String = text[range.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
            text.replace_range(range, &blank);
        }
    }
    Some(())
}
