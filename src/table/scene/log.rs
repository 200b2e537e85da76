//! The log: an entry for each decision of a player that the viewer may know of, to step through and animate, and the story that is told of them.

use super::signs::{Named, named_rule};
use super::stills::clearing;
use super::viewpoint::Viewpoint;
use display::words::{self, Passage, Wording};
use game::Viewer;
use game::record::notation::short_forms;
use model::{Event, Happening, Info};
use serde::Serialize;
use std::collections::BTreeMap;

pub struct GameLog {
    pub entries: Vec<LogEntry>,
    /// The moment before the first entry, then that after each.
    boundaries: Vec<usize>,
    passages: Vec<Passage>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogEntry {
    by: String,
    text: String,
    lines: Vec<String>,
    motions: Vec<Motion>,
    /// What a page should stop to show before it goes on, such as who took a trick.
    caption: Option<String>,
    /// Whether something is cleared away that only a scene from `midway` shows.
    has_still: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownTurn {
    round: Option<u32>,
    player: u16,
    moves: String,
    rules: Vec<Named>,
    notes: Vec<ShownNote>,
    /// The result of the game of a series that it ended.
    result: Option<String>,
    /// How many entries there are up to its end.
    at: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownNote {
    text: String,
    rule: Option<Named>,
    /// Whether it came before the turn's moves.
    is_early: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Motion {
    Move { from: String, to: String },
    Swap { one: String, other: String },
    Remove { from: String },
}

impl GameLog {
    pub fn new(viewpoint: &Viewpoint) -> Self {
        let moments = &viewpoint.played.moments()[..=viewpoint.last_moment()];
        let info = viewpoint.played.game().info();
        let is_interruption =
            |index: usize| moments[index].decision.and_then(|it| info.interruption(it.action)).is_some();
        let is_entry = |&index: &usize| {
            moments[index].prompt.is_some_and(|prompt| viewpoint.notices(prompt) || is_interruption(index))
        };
        let starts: Vec<usize> = (0..moments.len()).filter(is_entry).collect();
        let passages =
            words::story(viewpoint.played, 0..moments.len(), viewpoint.viewer(), |it| viewpoint.events_at(it));
        let (mut lines, mut captions) = (BTreeMap::<usize, Vec<String>>::new(), BTreeMap::new());
        for note in passages.iter().flat_map(|passage| &passage.notes) {
            lines.entry(note.moment).or_default().push(note.text.clone());
            if note.is_said && !info.equipment.stores.is_empty() {
                captions.insert(note.moment, note.text.clone());
            }
        }
        let results = passages.iter().filter_map(|passage| passage.ended.as_ref());
        captions.extend(results.map(|game| (game.moment, format!("Game {}. {}", game.number, game.result))));
        let boundaries = vec![starts.first().unwrap_or(&moments.len()) - 1];
        let mut log = Self { entries: Vec::new(), boundaries, passages };
        for (&start, &end) in starts.iter().zip(starts.iter().skip(1).chain([&moments.len()])) {
            let events: Vec<Event> = (start..end).flat_map(|moment| viewpoint.events_at(moment)).collect();
            let lines = lines.range(start..end).flat_map(|(_, lines)| lines.clone()).collect();
            let entry = LogEntry {
                caption: captions.range(start..end).next().map(|(_, caption)| caption.clone()),
                has_still: (start..end).any(|moment| clearing(info, &viewpoint.events_at(moment)).is_some()),
                ..LogEntry::new(viewpoint, start, &events, lines)
            };
            // Declining something, to no effect, is not worth a line.
            if entry.text == "stop" && entry.lines.is_empty() && entry.motions.is_empty() && !entry.has_still {
                log.boundaries.pop();
            } else {
                log.entries.push(entry);
            }
            log.boundaries.push(end - 1);
        }
        log
    }

    pub fn moment_after(&self, entries: usize) -> usize {
        self.boundaries[entries]
    }

    /// How many entries there are up to the end of the one that a moment is in.
    pub fn entries_up_to(&self, moment: usize) -> usize {
        self.boundaries.partition_point(|&boundary| boundary < moment)
    }

    pub fn story(&self, wording: &Wording) -> Vec<ShownTurn> {
        let turn = |passage: &Passage| ShownTurn {
            round: passage.round,
            player: passage.player.0,
            moves: passage.moves.clone(),
            rules: passage.rules.iter().map(|&rule| named_rule(wording, rule)).collect(),
            notes: (passage.notes.iter())
                .map(|note| ShownNote {
                    text: note.text.clone(),
                    rule: note.rule.map(|it| named_rule(wording, it)),
                    is_early: note.is_early,
                })
                .collect(),
            result: passage.ended.as_ref().map(|game| game.text(wording)),
            at: self.entries_up_to(passage.moment),
        };
        self.passages.iter().map(turn).collect()
    }

    /// What the last move among the first so many entries has announced, such as a check.
    pub fn announcement(&self, entries: usize) -> Option<String> {
        let is_past = |passage: &&Passage| passage.moment <= self.boundaries[entries] && !passage.moves.is_empty();
        self.passages.iter().rfind(is_past)?.signed.clone()
    }

    /// The events of the last unbroken run of one player's entries, among the first so many.
    pub fn last_move(&self, viewpoint: &Viewpoint, entries: usize) -> Vec<Event> {
        let run =
            self.entries[..entries].chunk_by(|one, next| one.by == next.by).next_back().map_or(0, <[LogEntry]>::len);
        (self.boundaries[entries - run] + 1..=self.boundaries[entries])
            .flat_map(|moment| viewpoint.events_at(moment))
            .collect()
    }
}

impl LogEntry {
    fn new(viewpoint: &Viewpoint, moment: usize, events: &[Event], lines: Vec<String>) -> Self {
        let played = viewpoint.played;
        let (game, info) = (played.game(), played.game().info());
        let motions = events.iter().filter_map(|event| Motion::of(info, &event.what)).collect();
        // The decision is read from the visible events, where a secret one has lost its values.
        let told = events.iter().find_map(|event| match event.what {
            Happening::Decided { decision, at_once: false, by: Some(_) } => Some(decision),
            _ => None,
        });
        let text = told.map_or("decides in secret".to_owned(), |decision| match info.is_by_hand(&decision) {
            true => game.decision_text(&decision),
            false => short_forms(game, &played.view_at(moment - 1, Viewer::Onlooker), &[decision]).concat(),
        });
        let by = played.moments()[moment].prompt.map_or("", |prompt| info.player(prompt.player));
        let by = if played.is_by_hand(moment) { "by hand" } else { by }.to_owned();
        Self { by, text, lines, motions, caption: None, has_still: false }
    }
}

impl Motion {
    fn of(info: &Info, what: &Happening) -> Option<Self> {
        let name = |cell| info.cell(cell).to_owned();
        match what {
            Happening::Moved { piece, to } => Some(Self::Move { from: name(piece.cell), to: name(*to) }),
            Happening::Swapped(one, other) => Some(Self::Swap { one: name(one.cell), other: name(other.cell) }),
            Happening::Removed(piece) => Some(Self::Remove { from: name(piece.cell) }),
            _ => None,
        }
    }
}
