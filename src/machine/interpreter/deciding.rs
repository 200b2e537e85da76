//! What the instructions that run turns and decisions do.

use super::control::{DECISION_FUEL, Exit, FUEL, Goal, MAX_CHOICES, Pause, Progress, Trouble, is_made_at_once};
use super::offers::Choice;
use super::processor::Processor;
use super::set::Set;
use super::threading::{At, Flow, operations};
use crate::program::Judging;

// Turns.
operations! { at;
    Turn for any_width => {
        if at.core.goal == Goal::Trial {
            return at.leave(Exit::Tried(at.address()));
        }
        let progress = at.core.header.progress;
        at.core.close_turn();
        (at.core.header.resume, at.core.header.turn, at.core.header.phase) = (at.address(), at.small() as u8, at.wide() as u16);
        if at.core.goal == Goal::Playout && progress > Progress::Begun {
            (at.core.fuel, at.core.header.progress) = (FUEL, Progress::Begun);
            if at.core.header.turns < at.core.last_turn {
                return Flow::Next;
            }
            at.core.goal = Goal::Decision;
            return at.leave(Exit::TurnBegan(at.address()));
        }
        std::hint::cold_path();
        if !matches!(at.core.goal, Goal::Playout | Goal::Decision) && progress != Progress::BetweenTurns {
            return at.pause(Pause::Turn);
        }
        at.core.header.progress = Progress::Begun;
        match at.spend(DECISION_FUEL) {
            Flow::Next => at.leave(Exit::TurnBegan(at.address())),
            halted => halted,
        }
    };
    Finish for any_width => {
        if at.core.goal == Goal::Trial {
            return at.leave(Exit::Tried(at.address()));
        }
        at.core.close_turn();
        (at.core.header.result, at.core.header.resume) = (Some(at.numbers()[0] as u8), 0);
        at.core.offers.clear();
        at.core.calls.0.clear();
        at.pause(Pause::Finished)
    };
    Answer for any_width => at.pause(Pause::Answer(at.numbers()[0]));
}

// Gathering choices.
operations! { at;
    Ask for any_width => {
        if at.core.goal == Goal::Trial {
            return at.leave(Exit::Tried(at.address()));
        }
        at.core.header.resume = at.address();
        at.core.offers.clear();
        if at.core.goal < Goal::Trial {
            return Flow::Next;
        }
        let (site, tally) = (&at.linked.program.sites[at.wide() as usize], at.core.tally);
        if at.core.goal == Goal::Leg && site.continues_chain && site.chain == tally.chain && tally.attempts < tally.enough {
            at.core.goal = Goal::Offers;
            return Flow::Next;
        }
        at.pause(Pause::Ask)
    };
    KeepCell => keep(at, at.set_a().lowest().into());
    KeepNumber => keep(at, at.numbers()[0]);
    OfferOne => offer(at, Set::single(0));
    OfferBoth => offer(at, at.set_a() & at.set_b());
    OfferDifference => offer(at, at.set_a() & !at.set_b());
    OfferShift => offer(at, at.shifted() & at.set_b());
    OfferWords => offer(at, Set::from_wide((at.numbers()[0] as u64).into()));
    Weigh for any_width => {
        let weight = at.numbers()[0].clamp(1, u32::MAX.into()) as u32;
        at.core.offers.weigh_last(weight);
        Flow::Next
    };
    JumpIfOffers<WHEN: bool = false> for any_width => at.jump_if((at.core.offers.total != 0) == WHEN);
    Narrow for any_width => {
        if at.core.goal == Goal::Playout && at.small() == Judging::ByTrial as u16 {
            if at.core.may_draw_to_judge() {
                at.core.trial.doubted = at.core.offers.total;
                return Flow::Next;
            }
            at.core.trial.doubted = 0;
        }
        match at.core.goal {
            Goal::Offers => at.pause(Pause::Decision),
            _ if at.core.offers.total == 0 => Flow::Next,
            _ => at.leave(Exit::Narrow(at.address())),
        }
    };
    JumpUnlessTrying for any_width => at.jump_if(at.core.goal != Goal::Trial || at.core.trial.confirmer != at.small());
    Confirm for any_width => {
        if at.numbers()[0] == 0 {
            return at.leave(Exit::Refused);
        }
        at.core.goal = Goal::Playout;
        Flow::Next
    };
    IsLegal for any_width => at.leave(Exit::IsLegal(at.address()));
    Attempt for any_width => {
        let times = if at.small() == at.core.tally.obligation { at.numbers()[0] as u32 } else { 0 };
        at.core.tally.attempts = at.core.tally.attempts.wrapping_add(times);
        Flow::Next
    };
}

// Choosing.
operations! { at;
    Decide => {
        let (total, by_player) = (at.core.offers.total, at.small() != 0);
        let at_once = is_made_at_once(total, by_player, at.core.header.progress);
        let index = match at.core.goal {
            Goal::Offers => return at.pause(Pause::Decision),
            _ if total == 0 => return Flow::Jump(at.wide()),
            Goal::Choices => return at.pause(Pause::Decision),
            _ if at_once => 0,
            Goal::Playout if by_player => at.core.random.below(total),
            Goal::Playout => at.core.offers.draw_by_weight(&mut at.core.random),
            _ => return at.pause(Pause::Decision),
        };
        if let Flow::Leave = at.spend(DECISION_FUEL) {
            return Flow::Leave;
        }
        at.core.decisions += u64::from(!at_once);
        take(at, index, by_player, at_once)
    };
    /// `Decide` for a player, on the optimised program. In a playout it has no branch that depends on the choice.
    DecideQuickly => {
        let (total, progress) = (at.core.offers.total, at.core.header.progress);
        if at.core.goal != Goal::Playout || total == 0 || progress == Progress::BetweenTurns || at.core.fuel < DECISION_FUEL {
            std::hint::cold_path();
            return Flow::Handle(at.linked.decide);
        }
        // A choice that is made at once leaves the progress as it is, for a player has then decided already.
        at.core.decisions += u64::from(!is_made_at_once(total, true, progress));
        at.core.header.progress = Progress::PlayerHasDecided;
        at.core.fuel -= DECISION_FUEL;
        let index = at.core.random.below(total);
        deliver(at, at.core.offers.locate_within::<W>(at.processor, index))
    };
    DecideByTrial for any_width => {
        let is_in_turn = at.core.header.progress != Progress::BetweenTurns;
        let is_tried = at.core.goal == Goal::Playout && at.core.offers.total > 0 && is_in_turn;
        if is_tried { at.leave(Exit::Try(at.address())) } else { Flow::Handle(at.linked.decide) }
    };
    /// Makes the choice that came from outside.
    Take => take(at, at.core.chosen, at.linked.program.site_at(at.core.header.resume).player.is_some(), false);
    /// Finishes a decision whose move needs more than its `Delivery`.
    Deliver => {
        let (program, choice) = (&at.linked.program, at.core.delivering);
        at.core.offers.deliver::<W>(program, at.registers, choice);
        Flow::Jump(choice.offer(program).body)
    };
}

#[inline(always)]
fn keep<const W: usize, P: Processor>(at: &mut At<W, P>, value: i64) -> Flow {
    let Ok(value) = i32::try_from(value) else { return at.fail(Trouble::Overflow) };
    if at.core.offers.kept_count * W > MAX_CHOICES {
        return at.fail(Trouble::TooManyChoices);
    }
    at.core.offers.keep(value);
    Flow::Next
}

#[inline(always)]
fn offer<const W: usize, P: Processor>(at: &mut At<W, P>, set: Set<W>) -> Flow {
    let offer = at.wide();
    if at.core.offers.try_add(offer, set) { Flow::Next } else { at.leave(Exit::OffersFull(at.address())) }
}

#[inline(always)]
fn take<const W: usize, P: Processor>(at: &mut At<W, P>, index: u32, by_player: bool, at_once: bool) -> Flow {
    let (choice, header) = (at.core.offers.locate_within::<W>(at.processor, index), &mut at.core.header);
    let is_later = by_player && !header.progress.awaits_first_decision();
    if header.progress != Progress::BetweenTurns && !at_once {
        let progress = if by_player { Progress::PlayerHasDecided } else { Progress::ChanceHasDecided };
        header.progress = header.progress.max(progress);
    }
    if at.linked.program.is_plain {
        at.core.log_decision(&at.linked.program, choice, at_once, is_later);
    }
    deliver(at, choice)
}

/// Hands a choice's values to its move, and goes to the move's body.
#[inline(always)]
fn deliver<const W: usize, P: Processor>(at: &mut At<W, P>, choice: Choice) -> Flow {
    let delivery = &at.linked.deliveries[choice.offer as usize];
    if !delivery.is_whole {
        at.core.delivering = choice;
        return Flow::Handle(at.linked.deliver);
    }
    for (rotation, register) in delivery.cells {
        Set::<W>::single(choice.bit + u32::from(rotation)).write(at.registers, register.into());
    }
    Flow::Jump(delivery.body)
}
