//! A rule language and an interpreter for board games.
//!
//! Load a game with any house rules, list its legal decisions, apply one, and look at the result:
//!
//! ```
//! use houserules::load::{self, GameChoice};
//! use houserules::{Random, Seat, Status, Viewer};
//!
//! let choice = GameChoice { with: vec!["misere".into()], ..GameChoice::named("checkers") };
//! let game = load::game(&choice)?;
//! let mut state = game.start()?;
//! assert_eq!(game.legal(&state)?.len(), 7);
//! assert_eq!(game.view(&state, Viewer::Seat(Seat(0))).pieces.len(), 24);
//!
//! let mut random = Random::new(1);
//! while !matches!(game.status(&state), Status::Over(_)) {
//!     let decision = game.random_decision(&state, &mut random)?;
//!     println!("{}", game.decision_text(&decision));
//!     state = game.apply(&state, &decision)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Rules need not come from a file. A [`Recipe`] holds their text, and a [`Runner`] plays without allocating:
//!
//! ```
//! use houserules::load::{self, GameChoice};
//! use houserules::{Game, Outcome, Random, SourceFile};
//!
//! let mut recipe = load::recipe(&GameChoice::named("checkers"))?;
//! let text = "rule first_blood for checkers { after capture { win(me) } }";
//! recipe.files.push(SourceFile { name: "first-blood.rules".into(), text: text.into() });
//! let game = Game::compile(recipe)?;
//!
//! let playout = game.runner().playout_from(&game.start()?, &mut Random::new(1), 1000)?;
//! assert!(matches!(playout.outcome, Some(Outcome::Win { .. })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Later releases may add fields and variants, so end a pattern with `..` and a `match` with `_`.
//! Build a struct that has a `Default` from it, as the first example does with `..`.
//!
//! These Cargo features are on by default. Without them, the crate touches no file, thread, clock or socket.
//!
//! | feature | adds |
//! |---|---|
//! | `system` | `load`, which reads files, and `Bot::choose`, which uses the clock and threads. |
//! | `cli` | The `houserules` program. |
//! | `server` | Its `serve` command. |
//! | `lsp` | Its `lsp` command. |
//! | `native` | Compiles rules to machine code for long runs, on x86-64 and AArch64. The results are the same. |
//!
//! `web`, `page` and `python` are off by default. They are for building the one-file page and the wheel.

mod hosts;

pub use game::{
    Extras, Fault, Game, GameResult, MarkInfo, Outcome, PileView, Playout, Position, Prompt, Recipe, Runner,
    SetupProgress, State, Status, Step, ThingView, Turn, View, Viewer, record,
};
pub use hosts::bots;
#[cfg(feature = "system")]
pub use hosts::system::load;
pub use machine::force_interpreter;
pub use model::source::{Diagnostic, Diagnostics, Severity, SourceFile, Span};
pub use model::{
    Arg, BoardInfo, Cell, CellInfo, ClauseId, ClauseInfo, ClauseRole, Decision, Event, Grid, Happening, Info, Look,
    MAX_ARGS, MoveId, MoveInfo, NameInfo, NameKind, OptionInfo, Picking, PieceInfo, Player, Random, Reason, Refusal,
    RefusalKind, Region, RuleInfo, Saying, Seat, Word,
};

/// For this crate's binary, tests and fuzz targets. It is no part of the API, and any release may change it.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::hosts::cli::run as run_command;
    #[cfg(feature = "system")]
    pub use crate::hosts::system::System;
    #[cfg(feature = "system")]
    pub use crate::hosts::system::disk::{read_text, workspace};
    pub use authoring::explain::why_not;
    pub use authoring::lint::read as warnings_by_reading;
    pub use authoring::testing::{TestSettings, run as run_suite, write_test};
    pub use display::words::{PlayersRulebook, advice, picking, question, story, verdict};
    pub use game::compile::compile_with_calls;
    pub use game::compile::in_gear;
    pub use game::load::decode;
    pub use game::record::notation::fen::{read as read_fen, write as write_fen};
    pub use game::record::notation::{Misread, TypedLine, Typist, short_forms};
    pub use game::record::pgn::{Replayer, read as read_pgn, write as write_pgn};
    pub use lab::statistics;
    pub use language::syntax::{Class, format, highlight};
    pub use machine::Gear;
}
