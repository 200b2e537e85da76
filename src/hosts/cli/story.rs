//! A match on the screen, for `play` and `replay`.

use display::terminal::{self, DrawOptions};
use display::words::{self, Captured, Wording};
use game::record::Match;
use game::{Game, View, Viewer};
use model::Event;
use model::source::printable;
use std::ops::Range;

pub fn title(game: &Game) -> &str {
    let info = game.info();
    if info.title.is_empty() { &info.name } else { &info.title }
}

/// Some moments, turn by turn, with what the rules did under each turn.
pub fn told(played: &Match, moments: Range<usize>, viewer: Viewer, events_at: impl Fn(usize) -> Vec<Event>) -> String {
    let wording = Wording::new(played.game());
    let mut lines = Vec::new();
    for passage in words::story(played, moments, viewer, events_at) {
        let titles = passage.rules.iter().map(|&rule| wording.rule_title(rule));
        let used: String = titles.filter(|it| !passage.moves.contains(it)).map(|it| format!(" ({it})")).collect();
        let round = passage.round.map(|round| format!("{round}.")).unwrap_or_default();
        let notes = |are_early: bool| {
            passage
                .notes
                .iter()
                .filter(|note| note.is_early == are_early)
                .map(|note| {
                    let rule = note.rule.map(|rule| wording.rule_title(rule) + ": ").unwrap_or_default();
                    format!("       {rule}{}", note.text)
                })
                .collect::<Vec<_>>()
        };
        lines.extend(notes(true));
        if !passage.moves.is_empty() {
            lines.push(format!("{round:>4} {}: {}{used}", wording.player(passage.player), passage.moves));
        }
        lines.extend(notes(false));
        lines.extend(passage.signed.filter(|_| passage.moment == played.decisions_made() && !played.is_over()));
        lines.extend(passage.ended.map(|game| game.text(&wording)));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// A view of a moment, between blank lines, with the cells of the last move bracketed.
pub fn board(played: &Match, moment: usize, view: &View, viewer: Viewer) -> String {
    let turn = |moment: usize| played.game().turns_played(&played.moments()[moment - 1].state);
    let changed_at = |moment| terminal::changed_cells(&played.events_at(moment, viewer));
    let recent = (1..=moment).rev().take_while(|&earlier| turn(earlier) + 1 >= turn(moment));
    let mut changes = recent.map(|moment| (turn(moment), changed_at(moment))).filter(|(_, cells)| !cells.is_empty());
    let (last_turn, mut changed) = changes.next().unwrap_or_default();
    changed.extend(changes.filter(|(turn, _)| *turn == last_turn).flat_map(|(_, cells)| cells));
    let in_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let (info, wording) = (played.game().info(), Wording::new(played.game()));
    let view = words::shown(info, view.clone());
    let captured = words::captured(played, moment, |moment| played.events_at(moment, viewer));
    let hauls: Vec<String> = captured.chunk_by(|one, next| one.by == next.by).map(|it| haul(&wording, it)).collect();
    let hauls = if hauls.is_empty() { String::new() } else { printable(&format!("Taken   {}\n", hauls.join("   "))) };
    format!("\n{}{hauls}\n", terminal::draw(info, &view, &DrawOptions { changed, in_colour }))
}

/// `by White: pawn ×2, knight`
fn haul(wording: &Wording, captured: &[Captured]) -> String {
    let text = |pieces: &Captured| {
        let kind = pieces.kind.map_or("piece".to_owned(), |kind| wording.word(kind));
        if pieces.count > 1 { format!("{kind} ×{}", pieces.count) } else { kind }
    };
    format!("by {}: {}", wording.player(captured[0].by), captured.iter().map(text).collect::<Vec<_>>().join(", "))
}
