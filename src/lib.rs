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
//! let mut runner = game.runner();
//! runner.load(&game.start()?)?;
//! let playout = runner.playout(&mut Random::new(1), 1000)?;
//! assert!(matches!(playout.outcome, Some(Outcome::Win { .. })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
pub mod bots;
pub mod cli;
mod emit;
pub mod explain;
mod game;
mod ir;
mod lab;
mod lint;
pub mod load;
mod lower;
mod machine;
mod model;
mod optimise;
mod picture;
mod program;
pub mod record;
mod server;
mod source;
mod stack;
mod syntax;
mod template;
mod terminal;
pub mod testing;

pub use game::*;
pub use model::*;
pub use source::{DecodeError, Diagnostic, Diagnostics, Severity, SourceFile, Span, decode};
pub use syntax::{Class, format, highlight};
