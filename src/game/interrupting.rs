//! Lets the rules have their say when somebody resigns or runs out of time, or when a draw is agreed.

use super::{Account, Fault, Game, Runner, State};
use machine::interpreter::{Goal, Pause};
use machine::program::Query;
use model::{Arg, ClauseId, Decision, Event, Happening, Interruption, Player, Word};

impl Game {
    /// The decision that stands for an interruption, if the rules have a say in it. It is never among the legal ones,
    /// but can be applied whenever the game is not over.
    #[doc(hidden)]
    pub fn interrupting(&self, interruption: Interruption, player: Player) -> Option<Decision> {
        let &(_, action) = self.info().interruptions.iter().find(|(known, _)| *known == interruption)?;
        Some(Decision::new(action, (interruption != Interruption::AgreeDraw).then_some(Arg::Word(Word(player.0)))))
    }

    /// Whose interruption a decision is. An agreed draw is put down to the player whose turn it is.
    pub(crate) fn interrupter(&self, state: &State, decision: &Decision) -> Option<(Interruption, Player)> {
        let player = if let [Arg::Word(player)] = decision.args() { player.0 } else { state.header.turn.into() };
        Some((self.info().interruption(decision.action)?, Player(player)))
    }

    pub(super) fn interrupt(&self, state: &State, decision: &Decision) -> Option<Result<Account, Fault>> {
        let (interruption, player) = self.interrupter(state, decision).filter(|_| state.header.result.is_none())?;
        let entry = self.0.program.entries.of(Query::Interruption(interruption, player))?;
        Some(self.loaded(state).and_then(|mut runner| {
            let mut log = runner.logging(|runner| self.run_interruption(runner, state, entry))?;
            if self.0.form.is_plain {
                let what = Happening::Decided { by: Some(player), decision: *decision, at_once: false };
                log.events.insert(0, Event::new(ClauseId(0), what));
            }
            Account::new(self, &runner, log)
        }))
    }

    fn run_interruption(&self, runner: &mut Runner, waiting: &State, entry: u32) -> Result<(), Fault> {
        let schema = &self.0.program.schema;
        let paused = runner.machine_mut().run(entry, Goal::Decision);
        let goes_on_waiting = matches!(runner.checked(paused)?, Pause::Answer(_));
        let mut after = runner.state();
        schema.is_interrupted.iter().for_each(|flag| after.words[flag.register] = 0);
        if goes_on_waiting {
            let mut resumed = waiting.clone();
            for (register, &word) in after.words[..schema.initial.len()].iter().enumerate() {
                if std::mem::replace(&mut resumed.words[register], word) != word {
                    resumed.turn_start.iter_mut().for_each(|start| start.globals[register] = word);
                }
            }
            resumed.header.rotation = after.header.rotation;
            after = resumed;
        }
        runner.load(&after)
    }
}
