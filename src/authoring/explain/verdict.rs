//! Tries a typed move out on a copy of a game.

use super::{Refused, why_not};
use game::record::Match;
use game::record::notation::{Misread, TypedLine, Typist};
use game::{Fault, Viewer};

/// What the rules say of a typed move.
pub enum Ruling {
    /// The game after it, paused at any chance that follows, and what could not be tried before then.
    Legal {
        after: Box<Match>,
        untried: Option<TypedLine>,
    },
    Refused(Refused),
    /// It holds an unknown word, or fits several moves.
    Unclear(Misread),
}

/// Judges a line with every secret in view, so the answer is not for a player's eyes: they get [`why_not`].
pub fn why(played: &Match, line: &str) -> Result<Ruling, Fault> {
    let mut after = played.clone();
    let mut typist = Typist::default();
    let misread = match typist.enter(&after, line).and_then(|()| typist.play_up_to_chance(&mut after)) {
        Ok(()) => match typist.unplayed() {
            Some(rest) if after.decisions_made() == played.decisions_made() || after.is_over() => {
                Misread::Illegal { after: Vec::new(), rest }
            }
            None if after.decisions_made() == played.decisions_made() => {
                Misread::Fault(Fault { message: "no move was given".into(), span: None })
            }
            untried => return Ok(Ruling::Legal { after: Box::new(after), untried }),
        },
        Err(Misread::Fault(fault)) if fault.span.is_some() => return Err(fault),
        Err(misread) => misread,
    };
    match misread {
        Misread::Illegal { .. } => why_not(&after, &misread, Viewer::Referee).map(Ruling::Refused),
        _ => Ok(Ruling::Unclear(misread)),
    }
}
