//! Finds short games in which two rules meet: both act on the same piece, cell or turn.
//!
//! Each pair has a search of its own (`search`), which plays lines of decisions (`explorer`, `line`) that lean towards the
//! two rules (`steer`), notes what each does (`events`, `act`) and fails to do (`omissions`), and tries them in the other
//! load order (`order`). `story` puts the best lines into words, for `text`, `json` and `test_file`. `hunt` plays such lines
//! to break promises, and `broken` tells of those.

mod act;
mod archive;
mod broken;
mod cues;
mod events;
mod explorer;
mod hunt;
mod json;
mod line;
mod luck;
mod omissions;
mod order;
mod party;
mod pieces;
mod redefinitions;
mod search;
mod steer;
mod story;
mod test_file;
mod text;

pub use broken::HuntReport;
pub use hunt::{Hunt, hunt};
pub use json::json;
pub use party::{Party, pairs, parties};
pub use test_file::test_file;
pub use text::text;

use game::{Fault, Game};
use model::platform::{Deadline, Platform};
use model::source::Diagnostic;
use model::{Decision, Random};
use omissions::Omission;
use order::{OtherOrder, Reordering};
use party::RuleProfile;
use search::{Example, PairSearch};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use story::Story;

/// What to look for, and how hard.
pub struct InterplayPlan<'a> {
    pub game: &'a Game,
    /// The same game on the program that reports events.
    pub plain: &'a Game,
    pub pairs: &'a [[&'a Party; 2]],
    /// Every game starts with these decisions.
    pub opening: &'a [Decision],
    /// The most decisions to try for one pair.
    pub effort: u64,
    pub seed: u64,
    /// Shared out among the pairs.
    pub time: Option<std::time::Duration>,
}

/// What the search for one pair came to.
pub struct Encounter {
    names: [String; 2],
    /// The game with the closest meeting, or why there is none.
    story: Result<Story, Miss>,
    /// Set where the load order changes the outcome.
    order: Option<OrderFinding>,
    omissions: Vec<OmissionFinding>,
    /// Whether the time ran out before the effort did.
    was_cut_short: bool,
}

/// Why two rules never met.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Miss {
    /// The rule on this side only declares things, or sets them up.
    CannotAct(usize),
    /// Which of them acted in no game.
    NeverActed([bool; 2]),
    Apart,
}

struct OrderFinding {
    /// `None` where the game in which they meet shows it.
    story: Option<Story>,
    other: OtherOrder,
}

/// A game in which the rule on one side might have been expected to act.
struct OmissionFinding {
    side: usize,
    title: String,
    sentence: String,
    story: Story,
}

/// A rule failed as it ran, at the last of these decisions.
pub struct Mishap {
    pub fault: Fault,
    pub decisions: Vec<Decision>,
    /// The likeliest to give the same luck.
    seed: u64,
}

impl Mishap {
    /// Its error, with the way to see it again.
    pub fn error(self, game: &Game) -> Diagnostic {
        let hint = self.flags(game).map(|flags| format!("to reproduce it, play with {flags}"));
        let error = Diagnostic::error(self.fault.span, self.fault.message);
        hint.into_iter().fold(error, Diagnostic::hint)
    }

    /// The `--seed` and `--opening` that lead to it, unless it took rare luck.
    fn flags(&self, game: &Game) -> Option<String> {
        let replay = luck::replay(game, &self.decisions, self.seed)?;
        let moves: Vec<_> = replay.by_players.iter().map(|decision| game.decision_text(decision)).collect();
        Some(format!("--seed {} --opening \"{}\"", replay.seed, moves.join("; ")))
    }
}

impl Encounter {
    pub fn has_a_game(&self) -> bool {
        self.games().next().is_some() || !self.omissions.is_empty()
    }

    /// None, one or two, each with how it goes in the other load order if that differs.
    fn games(&self) -> impl Iterator<Item = (&Story, Option<&OtherOrder>)> {
        let witness = self.order.as_ref().and_then(|order| Some((order.story.as_ref()?, Some(&order.other))));
        let other_order = self.order.as_ref().filter(|_| witness.is_none()).map(|order| &order.other);
        witness.into_iter().chain(self.story.as_ref().ok().map(|story| (story, other_order)))
    }
}

/// One encounter for each pair. `on_progress` is called as each is done. Unless time runs out, the seed fixes them all.
pub fn search(
    inquiry: &InterplayPlan,
    platform: &dyn Platform,
    on_progress: &(dyn Fn() + Sync),
) -> Result<Vec<Encounter>, Mishap> {
    let rounds = inquiry.pairs.len().div_ceil(platform.cores().max(1));
    let deadline = Deadline::never(platform).within(inquiry.time);
    in_parallel(platform, inquiry.pairs.len(), |number| {
        let share = inquiry.time.map(|time| time / rounds as u32);
        encounter(inquiry, inquiry.pairs[number], deadline.within(share)).inspect(|_| on_progress())
    })
}

/// The results of some jobs, in their order.
fn in_parallel<T: Send + Sync>(
    platform: &dyn Platform,
    count: usize,
    job: impl Fn(usize) -> Result<T, Mishap> + Sync,
) -> Result<Vec<T>, Mishap> {
    let results: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    platform.run_jobs(platform.cores().min(count), &|_| {
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(result) = results.get(number) else { return };
            result.get_or_init(|| job(number));
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn encounter(inquiry: &InterplayPlan, pair: [&Party; 2], deadline: Deadline) -> Result<Encounter, Mishap> {
    let names = pair.map(|party| party.name.clone());
    let profiles = pair.map(|party| RuleProfile::of(inquiry.game, party));
    if let Some(side) = profiles.iter().position(|profile| !profile.can_act) {
        let story = Err(Miss::CannotAct(side));
        return Ok(Encounter { names, story, order: None, omissions: Vec::new(), was_cut_short: false });
    }
    let reordering = Reordering::of(inquiry.game, pair).filter(|_| profiles.iter().all(|one| one.has_ordered_clauses));
    // A pair gets the same games whatever other pairs are asked about.
    let random = Random::stream(inquiry.seed, fingerprint(names.iter().flat_map(|name| name.bytes())));
    let found = PairSearch::new(inquiry, pair, &profiles, reordering.as_ref(), random)?.run(deadline)?;
    let tell = |example: &Example| {
        Story::of(inquiry.plain, &profiles, example, inquiry.seed).map_err(|fault| Mishap {
            fault,
            decisions: example.line.decisions().collect(),
            seed: inquiry.seed,
        })
    };
    let (mut closest, mut order) = (found.closest.as_ref(), None);
    if let (Some(witness), Some(reordering)) = (&found.order_witness, &reordering) {
        let shows_both = witness.meeting.is_some() && witness.closeness() >= closest.and_then(Example::closeness);
        closest = if shows_both { Some(witness) } else { closest };
        let story = (!shows_both).then(|| tell(witness)).transpose()?;
        order = Some(OrderFinding { story, other: reordering.describe(inquiry.plain, &witness.line) });
    }
    let idle = found.has_acted.map(|has_acted| !has_acted);
    let miss = if idle.contains(&true) { Miss::NeverActed(idle) } else { Miss::Apart };
    let story = closest.map(tell).transpose()?.ok_or(miss);
    let omission = |(omission, example): &(Omission, Example)| {
        let (title, sentence) = (omission.title(&names), omission.sentence(inquiry.plain, &names));
        Ok(OmissionFinding { side: omission.side, title, sentence, story: tell(example)? })
    };
    // Where the load order matters, the game that shows it has shown one rule holding the other back.
    let is_news = |(omission, _): &&(Omission, Example)| order.is_none() || !omission.sort().1;
    let omissions = found.omissions.values().filter(is_news).map(omission).collect::<Result<_, _>>()?;
    Ok(Encounter { names, story, order, omissions, was_cut_short: found.was_cut_short })
}

/// The same number for the same items, on every platform.
fn fingerprint<T: Into<u64>>(items: impl IntoIterator<Item = T>) -> u64 {
    items.into_iter().fold(0, |sum: u64, item| (sum.rotate_left(23) ^ item.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
