//! What a person can type besides a move.

use game::Viewer;
use game::record::Match;
use game::record::notation::standard_forms;
use model::MoveId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlayCommand {
    Moves,
    Hint,
    Why,
    Undo,
    Board,
    Rules,
    Reload,
    Save,
    Draw,
    Resign,
    Quit,
    Help,
}

pub const COMMANDS: [(&str, PlayCommand, &str); 12] = [
    ("moves", PlayCommand::Moves, "list the legal moves"),
    ("hint", PlayCommand::Hint, "ask a bot what it would play"),
    ("why MOVE", PlayCommand::Why, "say whether a move is legal, and which rule refuses it"),
    ("undo", PlayCommand::Undo, "take back your last move"),
    ("board", PlayCommand::Board, "draw the board again"),
    ("rules [NAME]", PlayCommand::Rules, "print the rulebook, or one rule"),
    ("reload", PlayCommand::Reload, "read the rule files again, and replay the game under them"),
    ("save [FILE]", PlayCommand::Save, "write the game to a file, now and after every decision"),
    ("draw", PlayCommand::Draw, "offer a draw; bots always agree"),
    ("resign", PlayCommand::Resign, "give the game up"),
    ("quit", PlayCommand::Quit, "leave, as Ctrl-D does"),
    ("help", PlayCommand::Help, "print this"),
];

pub const ABOUT_MOVES: &str =
    "Type a move by its cells (c3-d4, c3xe5xg7, d4), with its name or words where it needs them.
A line may hold a whole turn. `stop` ends a chain, or declines a choice. Tab completes.
Standard notation works too, in a game that has one (Nf3, O-O, e7e8q, 11-15).";

fn names() -> impl Iterator<Item = (&'static str, PlayCommand)> {
    COMMANDS.iter().map(|(usage, command, _)| (usage.split(' ').next().unwrap_or(usage), *command))
}

impl PlayCommand {
    /// The command and its argument. A game's own move of the same name goes first, unless a `/` is in front.
    pub fn parse<'a>(played: &Match, line: &'a str) -> Option<(Self, &'a str)> {
        let (first, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let first = first.to_lowercase();
        let word = match first.trim_start_matches('/') {
            "?" => "help",
            "exit" => "quit",
            other => other,
        };
        let (_, command) = names().find(|(name, _)| *name == word)?;
        // Legal or not: somebody who draws a card out of turn does not mean to end the game.
        let info = played.game().info();
        let is_a_move =
            (0..).map(MoveId).zip(&info.moves).any(|(id, own)| own.name == first && info.interruption(id).is_none());
        let fits = argument.is_empty() || matches!(command, Self::Why | Self::Save | Self::Rules);
        (fits && !is_a_move).then_some((command, argument.trim()))
    }
}

pub fn suggest(word: &str) -> Option<String> {
    model::source::suggest(word, names().map(|(name, _)| name)).map(str::to_owned)
}

pub fn completions(played: &Match) -> Vec<String> {
    legal_moves(played).into_iter().chain(names().map(|(name, _)| name.to_owned())).collect()
}

pub fn legal_moves(played: &Match) -> Vec<String> {
    let Some(prompt) = played.prompt() else { return Vec::new() };
    standard_forms(played.game(), &played.view(Viewer::Seat(prompt.seat)), &played.legal().unwrap_or_default())
}
