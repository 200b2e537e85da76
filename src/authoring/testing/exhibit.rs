//! What a page can show of a failure besides its words, and the change that would accept it.

use super::parse::parse_step;
use super::snapshots::Snapshot;
use super::vocabulary::{KnownFact, Vocabulary};
use display::picture::{self, Framing};
use game::{Game, MarkInfo, View};
use model::source::Span;
use model::{Event, PieceInfo};

const MOST_COPIES_DRAWN: u64 = 99;

#[derive(Default)]
pub struct Exhibit {
    pub boards: Vec<CaptionedBoard>,
    pub remedy: Option<Remedy>,
}

pub struct CaptionedBoard {
    pub caption: &'static str,
    pub svg: String,
}

pub enum Remedy {
    /// With no text, the snapshot is dropped.
    Snapshot { title: String, text: Option<String> },
    /// Puts what was found in the place of what the test expects.
    Rewrite { span: Span, text: String },
}

impl CaptionedBoard {
    pub(super) fn new(caption: &'static str, game: &Game, view: &View, last_move: &[Event]) -> Self {
        Self { caption, svg: picture::svg(game.info(), view, &Framing { last_move, ..Framing::default() }) }
    }
}

impl Exhibit {
    /// `view` is what the new snapshot was taken of.
    pub(super) fn of_snapshot(game: &Game, old: Option<&Snapshot>, new: &Snapshot, view: &View) -> Self {
        let kept = old
            .map(|old| CaptionedBoard::new("Before: the snapshot that is kept", game, &board_in(old, game, view), &[]));
        let caption = if old.is_some() { "After: what happens now" } else { "The new snapshot" };
        Self {
            boards: kept.into_iter().chain([CaptionedBoard::new(caption, game, view, &[])]).collect(),
            remedy: Some(Remedy::Snapshot { title: new.title.clone(), text: Some(new.lines.join("\n")) }),
        }
    }

    /// `None` unless what was found can itself be expected.
    pub(super) fn of_claim(span: Span, found: &str) -> Option<Self> {
        parse_step(&format!("expect {found}")).filter(|_| !found.contains('\n'))?;
        Some(Self { boards: Vec::new(), remedy: Some(Remedy::Rewrite { span, text: found.to_owned() }) })
    }
}

/// A snapshot tells its pieces and marks as a test would. Those that the rules no longer know are left out.
fn board_in(snapshot: &Snapshot, game: &Game, like: &View) -> View {
    let vocabulary = Vocabulary { info: game.info(), everything: like.clone(), renamed: Vec::new() };
    let mut view = View { pieces: Vec::new(), marks: Vec::new(), ..like.clone() };
    let section = snapshot.lines.iter().skip_while(|line| *line != "board").skip(1);
    let lines = section.take_while(|line| line.starts_with(' '));
    let facts = lines.filter_map(|line| parse_step(&format!("given {}", line.trim()))).flat_map(|script| script.given);
    for fact in facts {
        match vocabulary.fact(&fact.what) {
            Ok(KnownFact::Pieces { pattern, cells, .. }) => {
                let copies = |&(tag, amount): &(_, Option<u64>)| {
                    std::iter::repeat_n(tag, amount.unwrap_or(1).min(MOST_COPIES_DRAWN) as usize)
                };
                let tags: Vec<_> = pattern.tags.iter().flat_map(copies).collect();
                let piece = |cell| PieceInfo {
                    cell,
                    owner: pattern.owner,
                    kind: pattern.kind,
                    tags: tags.clone(),
                    pose: pattern.pose(),
                };
                view.pieces.extend(cells.into_iter().map(piece));
            }
            Ok(KnownFact::Marks { mark, owner, cells, amount }) => {
                view.marks.extend(cells.into_iter().map(|cell| MarkInfo {
                    cell,
                    mark,
                    owner,
                    count: amount.unwrap_or(1),
                }));
            }
            _ => {}
        }
    }
    view
}
