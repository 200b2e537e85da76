//! The names that the engine gives a meaning of its own. They are looked up here, once, and nowhere else.

use super::built_in::Primitive;
use super::rulebook::Rulebook;
use super::tree::{GroupId, NameId, Verb};
use model::{ClauseId, NameKind};

/// Each name is the prelude's, whatever a game shadows. An old prelude, in a save, may lack some.
#[derive(Default)]
pub struct Special {
    pub score: Option<NameId>,
    pub leader: Option<NameId>,
    pub payoff: Option<NameId>,
    pub visible: Option<NameId>,
    pub capture: Option<NameId>,
    pub win: Option<NameId>,
    pub lose: Option<NameId>,
    pub draw: Option<NameId>,
    pub count_up: Option<NameId>,
    /// The group whose moves pass over cells, if any move is in it.
    pub leaps: Option<GroupId>,
}

impl Special {
    pub(super) fn find(book: &Rulebook) -> Self {
        let named = |kind: NameKind, text: &str| {
            let mut in_prelude = book.names_of(kind).filter(|&id| book.name(id).span.file == 0);
            in_prelude.find(|&id| book.name(id).written == text)
        };
        let (definition, action) = (|text| named(NameKind::Definition, text), |text| named(NameKind::Action, text));
        Self {
            score: definition("score"),
            leader: definition("leader"),
            payoff: definition("payoff"),
            visible: definition("visible"),
            capture: action("capture"),
            win: action("win"),
            lose: action("lose"),
            draw: action("draw"),
            count_up: action("count_up"),
            leaps: (0..).map(GroupId).zip(&book.groups).find(|(_, group)| group.name == "leaps").map(|(id, _)| id),
        }
    }

    /// The actions that are other names for `finish`.
    pub fn endings(&self) -> impl Iterator<Item = NameId> + use<> {
        [self.win, self.lose, self.draw, self.count_up].into_iter().flatten()
    }

    /// The definitions that say how well a player has done.
    pub fn scores(&self) -> impl Iterator<Item = NameId> + use<> {
        [self.score, self.leader, self.payoff].into_iter().flatten()
    }

    /// Whether a verb is the end of the game, by the rules or by the players' word.
    pub fn is_ending(&self, verb: Verb) -> bool {
        use Primitive::{AgreeDraw, Finish, OutOfTime, Resign};
        match verb {
            Verb::Primitive(primitive) => matches!(primitive, Finish | Resign | OutOfTime | AgreeDraw),
            Verb::Action(name) => self.endings().any(|ending| ending == name),
            Verb::Move(_) => false,
        }
    }
}

impl Rulebook {
    pub fn keeps_score(&self) -> bool {
        self.special.scores().any(|name| self.redefined(Some(name)).is_some())
    }

    /// Whether a clause declares one of the special actions, or a game's own action in its place.
    pub fn declares(&self, clause: ClauseId, special: Option<NameId>) -> bool {
        let Some(special) = special.map(|name| self.name(name)) else { return false };
        let mut names = self.actions.iter().filter(|(_, action)| action.clause == clause);
        names.any(|(&name, _)| self.name(name).written == special.written)
    }
}
