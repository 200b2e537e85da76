//! The names that the engine gives a meaning of its own. They are looked up here, once, and nowhere else.

use super::built_in::Primitive;
use super::tree::{GroupId, NameId, Verb};
use model::NameKind;

/// Each name is the prelude's, whatever a game shadows. An old prelude, in a save, may lack some.
#[derive(Default)]
pub struct Special {
    pub score: Option<NameId>,
    pub leader: Option<NameId>,
    pub payoff: Option<NameId>,
    pub visible: Option<NameId>,
    pub remembered: Option<NameId>,
    pub extra_half: Option<NameId>,
    pub revealed: Option<NameId>,
    pub capture: Option<NameId>,
    pub win: Option<NameId>,
    pub lose: Option<NameId>,
    pub draw: Option<NameId>,
    pub count_up: Option<NameId>,
    /// This and those below are there only in a game that uses them.
    pub placing: Option<NameId>,
    pub is_reversed: Option<NameId>,
    pub rounds: Option<RoundNames>,
    /// The group whose moves pass over cells, if any move is in it.
    pub leaps: Option<GroupId>,
}

#[derive(Clone, Copy)]
pub struct RoundNames {
    pub played: NameId,
    pub dealer: NameId,
    pub is_over: NameId,
    pub end_round: NameId,
    pub pass_deal: NameId,
}

impl Special {
    pub(super) fn find(
        named: impl Fn(NameKind, &str) -> Option<NameId>,
        group: impl Fn(&str) -> Option<GroupId>,
    ) -> Self {
        let (definition, action) = (|text| named(NameKind::Definition, text), |text| named(NameKind::Action, text));
        let variable = |text| named(NameKind::Variable, text);
        let rounds = || {
            Some(RoundNames {
                played: variable("rounds_played")?,
                dealer: variable("dealer")?,
                is_over: variable("is_round_over")?,
                end_round: action("end_round")?,
                pass_deal: action("pass_deal")?,
            })
        };
        Self {
            score: definition("score"),
            leader: definition("leader"),
            payoff: definition("payoff"),
            visible: definition("visible"),
            remembered: definition("remembered"),
            extra_half: definition("extra_half"),
            revealed: definition("revealed"),
            capture: action("capture"),
            win: action("win"),
            lose: action("lose"),
            draw: action("draw"),
            count_up: action("count_up"),
            placing: definition("placing"),
            is_reversed: variable("is_reversed"),
            rounds: rounds(),
            leaps: group("leaps"),
        }
    }

    /// The actions that are other names for `finish`.
    pub fn endings(&self) -> impl Iterator<Item = NameId> + use<> {
        [self.win, self.lose, self.draw, self.count_up].into_iter().flatten()
    }

    /// The definitions that say how well a player has done.
    pub fn scores(&self) -> impl Iterator<Item = NameId> + use<> {
        [self.score, self.leader, self.payoff, self.extra_half, self.placing].into_iter().flatten()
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
