//! Who plays with whom, and which of the players' own endings the rules have a say in.

use super::names_in;
use crate::lower::evaluate::Evaluator;
use crate::lower::ground::{Ground, Origin};
use crate::lower::halt::{Lowering, refuse};
use language::check::rulebook::Subject;
use language::check::tree::Verb;
use language::check::{Primitive, Rulebook};
use language::edition::Change;
use model::ordering::Arrange;
use model::{Interruption, Player, Side};

/// In the order of their first players. A team whose players all sit this game out is no side.
pub fn sides(ground: &Ground, book: &Rulebook) -> Lowering<Vec<Side>> {
    let (mut values, mut sides) = (Evaluator::new(book, ground, false), Vec::<Side>::new());
    for &team in &book.teams {
        let name = book.name(team);
        let members = names_in(&mut values, Subject { name: team, span: name.span })?;
        let members = members.into_iter().map(|member| Player(ground.words.from(Origin::Declared(member))));
        let mut players: Vec<Player> = members.filter(|player| player.0 < ground.player_count()).collect();
        players.arrange();
        if let Some(other) = sides.iter().find(|side| side.players.iter().any(|player| players.contains(player))) {
            return refuse(name.span, format!("a player cannot be in both `{}` and `{}`", other.name, name.text));
        }
        sides.extend((!players.is_empty()).then(|| Side { name: name.text.clone(), players }));
    }
    for player in (0..ground.player_count()).map(Player) {
        if !sides.iter().any(|side| side.players.contains(&player)) {
            sides.push(Side { name: ground.words.name(player.0).into(), players: vec![player] });
        }
    }
    sides.arrange_by_key(|side| side.players[0]);
    Ok(sides)
}

/// The outcome of a lone winner. With placings, it is the number of sides behind them.
pub fn best_outcome(ground: &Ground, book: &Rulebook) -> i8 {
    if book.special.placing.is_some() { (ground.sides.len() as i8 - 1).max(1) } else { 1 }
}

pub fn event_of(interruption: Interruption) -> Primitive {
    match interruption {
        Interruption::Resign => Primitive::Resign,
        Interruption::OutOfTime => Primitive::OutOfTime,
        Interruption::AgreeDraw => Primitive::AgreeDraw,
        Interruption::ByHand => unreachable!("no rule hears of what is moved by hand"),
    }
}

pub fn interruptions(ground: &Ground, book: &Rulebook) -> Vec<Interruption> {
    let others_play_on = |interruption| ground.sides.len() > 2 && interruption != Interruption::AgreeDraw;
    let is_hooked = |interruption| !book.hooks_on(Verb::Primitive(event_of(interruption))).is_empty();
    let all = [Interruption::Resign, Interruption::OutOfTime, Interruption::AgreeDraw].into_iter();
    all.filter(|&interruption| {
        book.edition.has(Change::PeopleRaiseEvents) && (others_play_on(interruption) || is_hooked(interruption))
    })
    .collect()
}
