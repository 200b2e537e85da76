//! Compares facts with a view, and puts a view into words that a test can use.

use super::drawing;
use super::pattern::PiecePattern;
use super::steps::Lie;
use super::vocabulary::KnownFact;
use game::{MarkInfo, Outcome, PileView, Status, ThingView, View};
use model::board::Place;
use model::ordering::Arrange;
use model::{Cell, Info, PieceInfo, Player, Word};

/// Whether something holds, and what is in fact so.
pub struct FactCheck {
    pub holds: bool,
    pub found: String,
}

pub fn compare(info: &Info, view: &View, fact: &KnownFact) -> FactCheck {
    let piece_on = |cell: Cell| view.pieces.iter().find(|piece| piece.cell == cell);
    let fits_on = |cell: Cell, pattern| piece_on(cell).is_some_and(|piece| fits(piece, pattern));
    let standing = |cells: &[Cell]| {
        let each = cells.iter().map(|&cell| (piece_on(cell).map_or("nothing".into(), |p| piece_text(info, p)), cell));
        grouped(info, each).join(", ")
    };
    let stored = |name: &str| view.stores.iter().find(|(store, _)| store == name).map(|(_, tokens)| tokens);
    let (holds, found) = match fact {
        KnownFact::Board(pieces) => (
            pieces.len() == view.pieces.len() && pieces.iter().all(|(cell, pattern)| fits_on(*cell, pattern)),
            board_text(info, &view.pieces),
        ),
        KnownFact::Turn(player) => {
            let is_over = matches!(view.status, Status::Over(_));
            let found = if is_over { status_text(info, view.status) } else { turn_text(info, view) };
            (view.turn == *player && !is_over, found)
        }
        KnownFact::Vacant(cells) => (cells.iter().all(|&cell| piece_on(cell).is_none()), standing(cells)),
        KnownFact::Pieces { pattern, cells, present } => {
            (cells.iter().all(|&cell| fits_on(cell, pattern) == *present), standing(cells))
        }
        KnownFact::Marks { mark, owner, cells, amount } => {
            let is_meant = |lying: &&MarkInfo| lying.mark == *mark && (owner.is_none() || lying.owner == *owner);
            let on = |cell| view.marks.iter().filter(is_meant).filter(|m| m.cell == cell).map(|m| m.count).sum();
            let each = cells.iter().map(|&cell| (mark_text(info, *mark, *owner, on(cell)), cell));
            (cells.iter().all(|&cell| suits(on(cell), *amount)), grouped(info, each).join(", "))
        }
        KnownFact::Contents { store, tokens: wanted } => stored(store).map_or(hidden(store), |tokens| {
            let is_listed =
                |&(token, count): &(Word, u64)| wanted.iter().filter(|&&one| one == token).count() as u64 == count;
            let holds =
                tokens.iter().all(is_listed) && tokens.iter().map(|token| token.1).sum::<u64>() == wanted.len() as u64;
            let facts = store_facts(info, store, tokens);
            (holds, if facts.is_empty() { format!("nothing in {store}") } else { facts.join(", ") })
        }),
        KnownFact::Piled { store, tokens, lie: Some(Lie::Shuffled) } => {
            return compare(info, view, &KnownFact::Contents { store: store.clone(), tokens: tokens.clone() });
        }
        KnownFact::Piled { store, tokens, lie } => {
            view.piles.iter().find(|pile| pile.name == *store).map_or(hidden(store), |pile| {
                let is_meant = |&(place, thing): &(usize, &ThingView)| match lie {
                    Some(Lie::OnTop) => place + 1 == pile.things.len(),
                    Some(lie) => thing.is_face_down == (*lie == Lie::FaceDown),
                    None => true,
                };
                let meant = pile.things.iter().enumerate().filter(is_meant).map(|(_, thing)| thing.word);
                let found = if pile.things.is_empty() {
                    format!("nothing in {store}")
                } else {
                    pile_facts(info, pile).join(", ")
                };
                (meant.eq(tokens.iter().copied().map(Some)), found)
            })
        }
        KnownFact::Stacked { pattern, cells, amount } => {
            let places = |cell| stack_places(info, cell).filter(|&place| piece_on(place).is_some());
            let holds = cells
                .iter()
                .all(|&cell| places(cell).filter(|&place| fits_on(place, pattern)).count() as u64 == *amount);
            (
                holds,
                standing(&cells.iter().flat_map(|&cell| [cell].into_iter().chain(places(cell))).collect::<Vec<_>>()),
            )
        }
        KnownFact::Placing(player, wanted) => match view.result.as_ref().map(|result| result.places[player.index()]) {
            Some(place) => (place == *wanted, format!("{} placing = {place}", info.players[player.index()])),
            None => (false, "no result".into()),
        },
        KnownFact::Payoff(player, wanted) => match view.result.as_ref().map(|result| result.payoffs[player.index()]) {
            Some(payoff) => (payoff == *wanted, format!("{} payoff = {payoff}", info.players[player.index()])),
            None => (false, "no result".into()),
        },
        KnownFact::Stored { store, token, amount } => stored(store).map_or(hidden(store), |tokens| {
            let count = tokens.iter().find(|(word, _)| word == token).map_or(0, |(_, count)| *count);
            (suits(count, *amount), token_text(info, store, *token, count))
        }),
        KnownFact::Variable { name, value } => {
            let variable = view.variables.iter().find(|(variable, _)| variable == name);
            variable.map_or(hidden(name), |(_, now)| (now == value, variable_text(name, now)))
        }
        KnownFact::Score(player, wanted) => match Some(view.score_texts(*player)).filter(|score| !score.is_empty()) {
            Some(score) => {
                (score.starts_with(wanted), format!("{} score = [{}]", info.players[player.index()], score.join(", ")))
            }
            None => (false, "no score: the game has none, or it is secret".into()),
        },
    };
    FactCheck { holds, found }
}

/// From the top down.
pub fn stack_places(info: &Info, cell: Cell) -> impl Iterator<Item = Cell> {
    let is_beneath = move |place: &Cell| matches!(info.cells[place.index()].place, Place::Beneath { cell: over, .. } if over == cell);
    [cell].into_iter().chain((0..info.cells.len() as u16).map(Cell).filter(is_beneath))
}

fn hidden(name: &str) -> (bool, String) {
    (false, format!("{} is hidden", name.replace('.', " ")))
}

pub fn fits(piece: &PieceInfo, pattern: &PiecePattern) -> bool {
    let worn = |tag: Word| piece.tags.iter().filter(|&&worn| worn == tag).count() as u64;
    piece.owner == pattern.owner
        && (pattern.kind.is_none() || pattern.kind == piece.kind)
        && pattern.turn.is_none_or(|turn| turn == piece.pose.turn)
        && pattern.tags.iter().all(|&(tag, amount)| suits(worn(tag), amount))
}

fn suits(count: u64, amount: Option<u64>) -> bool {
    amount.map_or(count > 0, |amount| amount == count)
}

/// The pieces, marks and stores of a view, and each variable that differs from the view at the start.
pub fn all(info: &Info, view: &View, at_start: &View) -> Vec<String> {
    let marks = view.marks.iter().map(|lying| (mark_text(info, lying.mark, lying.owner, lying.count), lying.cell));
    let changed = view.variables.iter().filter(|variable| !at_start.variables.contains(variable));
    let mut facts = piece_facts(info, &view.pieces);
    facts.extend(grouped(info, marks));
    let has_no_order = |name: &String| !view.piles.iter().any(|pile| pile.is_ordered && pile.name == *name);
    let (open, closed) = (
        view.stores.iter().filter(|it| has_no_order(&it.0)),
        view.closed_stores.iter().filter(|it| has_no_order(&it.0)),
    );
    facts.extend(open.flat_map(|(store, tokens)| store_facts(info, store, tokens)));
    facts.extend(closed.map(|(store, size)| format!("{size} unseen in {}", store.replace('.', " "))));
    facts.extend(view.piles.iter().filter(|pile| pile.is_ordered).flat_map(|pile| pile_facts(info, pile)));
    facts.extend((!view.unseen.is_empty()).then(|| format!("fog on {}", cells_text(info, &view.unseen))));
    facts.extend(view.eliminated.iter().map(|player| format!("{} is out", info.players[player.index()])));
    facts.extend(changed.map(|(name, value)| variable_text(name, value)));
    facts
}

pub fn turn_text(info: &Info, view: &View) -> String {
    format!("{} to move", info.players[view.turn.index()])
}

/// As [`status_text`], with every winner, and with payoffs where the rules set them.
pub fn result_text(info: &Info, view: &View) -> String {
    let Some(result) = &view.result else { return status_text(info, view.status) };
    let mut parts: Vec<String> =
        result.winners.iter().map(|winner| format!("{} wins", info.players[winner.index()])).collect();
    if parts.is_empty() {
        parts.push(if result.is_draw { "a draw" } else { "all lose" }.into());
    }
    let payoffs = info.players.iter().zip(&result.payoffs).filter(|_| info.payoff_bound.is_some());
    parts.extend(payoffs.map(|(player, payoff)| format!("{player} payoff = {payoff}")));
    parts.join(", ")
}

pub fn status_text(info: &Info, status: Status) -> String {
    match status {
        Status::Decide(prompt) => format!("{} decides", info.players[prompt.player.index()]),
        Status::Chance => "chance decides".into(),
        Status::Over(Outcome::Win { player, .. }) => format!("{} wins", info.players[player.index()]),
        Status::Over(Outcome::Draw) => "a draw".into(),
    }
}

pub fn cells_text(info: &Info, cells: &[Cell]) -> String {
    let mut names: Vec<&str> = cells.iter().map(|cell| info.cells[cell.index()].name.as_str()).collect();
    names.arrange_by_key(|name| (name.trim_end_matches(char::is_numeric), name.len(), *name));
    names.dedup();
    if names.is_empty() { "nothing".into() } else { names.join(" ") }
}

/// The board that a drawing stands for.
pub fn drawn_board(info: &Info, patterns: &[(Cell, PiecePattern)]) -> String {
    let piece = |(cell, pattern): &(Cell, PiecePattern)| {
        let worn = pattern.tags.iter().filter(|(_, amount)| *amount != Some(0)).map(|(tag, _)| *tag);
        PieceInfo { cell: *cell, owner: pattern.owner, kind: pattern.kind, tags: worn.collect(), pose: pattern.pose() }
    };
    board_text(info, &patterns.iter().map(piece).collect::<Vec<_>>())
}

fn board_text(info: &Info, pieces: &[PieceInfo]) -> String {
    [drawing::draw(info, pieces), piece_facts(info, pieces)].concat().join("\n")
}

fn piece_facts(info: &Info, pieces: &[PieceInfo]) -> Vec<String> {
    let mut pieces: Vec<&PieceInfo> = pieces.iter().collect();
    pieces.arrange_by_key(|piece| (piece.owner, piece.kind, piece.tags.len(), piece.cell));
    grouped(info, pieces.into_iter().map(|piece| (piece_text(info, piece), piece.cell)))
}

/// One `THING on CELLS` for each different thing.
fn grouped(info: &Info, things: impl Iterator<Item = (String, Cell)>) -> Vec<String> {
    let mut groups: Vec<(String, Vec<Cell>)> = Vec::new();
    for (thing, cell) in things {
        match groups.iter_mut().find(|(known, _)| *known == thing) {
            Some((_, cells)) => cells.push(cell),
            None => groups.push((thing, vec![cell])),
        }
    }
    groups.iter().map(|(thing, cells)| format!("{thing} on {}", cells_text(info, cells))).collect()
}

fn piece_text(info: &Info, piece: &PieceInfo) -> String {
    let kind = piece.kind.map_or("piece", |kind| &info.words[kind.index()]);
    let mut tags = piece.tags.clone();
    tags.arrange();
    let copies = tags.chunk_by(|one, other| one == other);
    let mut tags: Vec<String> = copies.map(|same| counted(same.len() as u64, &info.words[same[0].index()])).collect();
    let turn = piece.pose.turn;
    tags.extend((turn > 0).then(|| format!("{turn} turn{}", if turn > 1 { "s" } else { "" })));
    let with = if tags.is_empty() { "" } else { " with " };
    format!("{} {kind}{with}{}", info.players[piece.owner.index()], tags.join(" and "))
}

fn mark_text(info: &Info, mark: Word, owner: Option<Player>, count: u64) -> String {
    let owner = owner.map_or(String::new(), |owner| format!("{} ", info.players[owner.index()]));
    counted(count, &(owner + &info.words[mark.index()]))
}

fn store_facts(info: &Info, store: &str, tokens: &[(Word, u64)]) -> Vec<String> {
    let present = tokens.iter().filter(|(_, count)| *count > 0);
    let is_listed = |token: Word| {
        info.words[token.index()].parse::<i64>().is_ok()
            || info.equipment.cards.iter().any(|card| card.word == token && card.title.is_empty())
    };
    if tokens.first().is_some_and(|&(first, _)| is_listed(first)) {
        let each =
            present.flat_map(|&(token, count)| std::iter::repeat_n(info.words[token.index()].as_str(), count as usize));
        return vec![format!("{} in {}", each.collect::<Vec<_>>().join(" "), store.replace('.', " "))];
    }
    present.map(|&(token, count)| token_text(info, store, token, count)).collect()
}

/// From the bottom up.
fn pile_facts(info: &Info, pile: &PileView) -> Vec<String> {
    let runs = pile.things.chunk_by(|a, b| (a.word.is_some(), a.is_face_down) == (b.word.is_some(), b.is_face_down));
    let fact = |run: &[ThingView]| {
        let names: Vec<&str> = run.iter().filter_map(|thing| Some(info.word(thing.word?))).collect();
        let face = if run[0].is_face_down { " face down" } else { "" };
        let things = if names.is_empty() { format!("{} unseen", run.len()) } else { names.join(" ") + face };
        format!("{things} in {}", pile.name.replace('.', " "))
    };
    runs.map(fact).collect()
}

fn token_text(info: &Info, store: &str, token: Word, count: u64) -> String {
    let amount = if count == 0 { "no".to_owned() } else { count.to_string() };
    format!("{amount} {} in {}", info.words[token.index()], store.replace('.', " "))
}

fn variable_text(name: &str, value: &str) -> String {
    format!("{} = {value}", name.replace('.', " "))
}

fn counted(count: u64, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => noun.to_owned(),
        _ => format!("{count} {noun}"),
    }
}
