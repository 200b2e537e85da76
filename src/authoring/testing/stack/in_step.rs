//! Whether a stranger has put a test out of step, by changing something that the test only takes for granted.

use super::replay::TestReplay;
use game::record::Moment;
use game::{Game, Outcome, Status, Viewer};
use model::{ClauseId, ClauseRole, Event, Happening, Player};

/// How far a game has come.
#[derive(PartialEq)]
struct GameProgress {
    turns_played: u64,
    turn: Player,
    is_setting_up: bool,
    waits_for: Awaited,
}

#[derive(PartialEq)]
enum Awaited {
    Player(Player),
    Chance,
    /// It is over, with this winner.
    Nothing(Option<Player>),
}

/// A test as it goes at home, and beside some strangers.
pub struct TestComparison<'a> {
    pub home: &'a TestReplay,
    pub beside: &'a TestReplay,
    /// Whether the tested rule has a say in who plays next.
    pub is_about_turns: bool,
}

impl TestComparison<'_> {
    /// Whether the game is laid out otherwise. A test that gives its own position depends only on the board.
    pub fn is_set_up_otherwise(&self, is_from_the_start: bool) -> bool {
        let [home, beside] = [self.home, self.beside].map(|replay| replay.played.game());
        let start = |game: &Game| {
            let position = game.position(&game.start().ok()?);
            Some((position.pieces, position.stores, position.state.piles, position.state.marks))
        };
        home.info().cells != beside.info().cells
            || home.info().players != beside.info().players
            || is_from_the_start && start(home) != start(beside)
    }

    /// Whether, by the end of a step, a stranger has asked a question of its own, or changed the turns or the ending.
    pub fn is_out_of_step(&self, step: usize) -> bool {
        let (home, beside) = (self.home.played.game(), self.beside.played.game());
        let moments = &self.beside.played.moments()[..self.beside.steps[step].moments];
        let mut last_player = None;
        for (ours, theirs) in self.home.played.moments().iter().zip(moments) {
            let (usual, now) = (GameProgress::of(home, ours), GameProgress::of(beside, theirs));
            if self.is_asked_by_stranger(ours, theirs) || self.is_result_changed(&theirs.events) {
                return true;
            } else if usual == now {
                last_player = Some(usual.turn);
                continue;
            } else if usual.is_setting_up || now.is_setting_up {
                return true;
            } else if usual.turns_played == now.turns_played && usual.turn != now.turn {
                let is_extra_turn_lost = self.is_about_turns && last_player == Some(usual.turn);
                return !is_extra_turn_lost;
            }
            return match (usual.waits_for, now.waits_for) {
                (Awaited::Nothing(_), _) => false,
                (_, Awaited::Nothing(_)) => theirs.ending().is_some_and(|clause| self.is_strangers(clause)),
                (_, awaited) => now.turns_played <= usual.turns_played || awaited == Awaited::Chance,
            };
        }
        false
    }

    fn is_strangers(&self, clause: ClauseId) -> bool {
        let file = self.beside.file_of(clause);
        self.home.played.game().recipe().files.iter().all(|known| known.name != file)
    }

    /// Whether the stack waits for a decision that home has never heard of, in place of those that home offers.
    fn is_asked_by_stranger(&self, ours: &Moment, theirs: &Moment) -> bool {
        let (home, beside) = (self.home.played.game(), self.beside.played.game());
        let asked = |game: &Game, moment: &Moment| -> Vec<String> {
            let legal = game.legal(&moment.state).unwrap_or_default();
            let named = legal.iter().filter(|decision| !decision.action.is_built_in());
            named.map(|decision| game.info().moves[decision.action.index()].name.clone()).collect()
        };
        let is_new = |name: &String| home.info().moves.iter().all(|known| known.name != *name);
        let is_mid_turn = !matches!(beside.status(&theirs.state), Status::Decide(prompt) if prompt.starts_turn);
        let (usual, now) = (asked(home, ours), asked(beside, theirs));
        !now.is_empty() && now.iter().all(is_new) && (is_mid_turn || !usual.is_empty())
    }

    /// Whether a stranger caught the game as it was about to end, as one that turns every result round does.
    fn is_result_changed(&self, events: &[Event]) -> bool {
        let info = self.beside.played.game().info();
        let from_the_end = events.iter().skip_while(|event| !matches!(event.what, Happening::Ending { .. }));
        from_the_end.filter(|event| self.is_strangers(event.clause)).any(|event| {
            let role = info.clauses[event.clause.index()].role;
            matches!(role, ClauseRole::Before | ClauseRole::Instead | ClauseRole::Forbid)
        })
    }
}

impl GameProgress {
    fn of(game: &Game, moment: &Moment) -> Self {
        let view = game.view(&moment.state, Viewer::Referee);
        Self {
            turns_played: game.turns_played(&moment.state),
            turn: view.turn,
            is_setting_up: view.setup_turn.is_some(),
            waits_for: match view.status {
                Status::Decide(prompt) => Awaited::Player(prompt.player),
                Status::Chance => Awaited::Chance,
                Status::Over(Outcome::Win { player, .. }) => Awaited::Nothing(Some(player)),
                Status::Over(Outcome::Draw) => Awaited::Nothing(None),
            },
        }
    }
}
