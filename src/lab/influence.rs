//! Finds out whether a rule has any part in a game, by playing the same decisions without it.

use super::dealer::Dealer;
use super::game_record::Influence;
use super::picks::lot;
use bots::worth::seats;
use game::{Fault, Game, Runner, Status, View, Viewer, scramble};
use model::platform::Deadline;
use model::{Arg, Cell, Decision, Random, Seat, Word};

/// A random game is given up after this many decisions.
const LONGEST_GAME: u64 = 2000;

/// Two games to be played in step.
pub(super) struct Comparison<'a> {
    pub with: &'a Game,
    pub without: &'a Game,
    /// The game before the rule was added to it, which for a pick is not `without`.
    pub base: &'a Game,
    /// Whether what the seats see is compared.
    pub follows_sight: bool,
}

/// One of the two. Each numbers its own names, so they are compared by their digests.
struct Twin<'a> {
    game: &'a Game,
    runner: Runner,
    dealer: Dealer<'a>,
    words: Vec<u64>,
    cells: Vec<u64>,
    moves: Vec<u64>,
}

impl<'a> Comparison<'a> {
    /// `dealer` is as it was when the game began.
    pub fn in_game(&self, dealer: Dealer<'a>, decisions: &[Decision]) -> Result<Influence, Fault> {
        let mut decisions = decisions.iter().copied();
        self.follow(dealer, &mut |_, _| decisions.next())
    }

    /// Whether the rule has a part in any random game, out of as many as take about so many decisions.
    pub fn in_any_game(&self, dealer: &Dealer<'a>, decisions: u64, deadline: Deadline) -> Result<bool, Fault> {
        let (mut made, mut seed) = (0, 0);
        while made < decisions && !deadline.has_passed() {
            let (mut random, end) = (Random::new(seed), made + LONGEST_GAME);
            let mut next = |runner: &Runner, dealt: Option<Decision>| {
                made += 1;
                let goes_on = made < end && !matches!(runner.status(), Status::Over(_));
                goes_on.then(|| dealt.unwrap_or_else(|| runner.decision(runner.random_choice(&mut random))))
            };
            if self.follow(Dealer { seed, ..dealer.clone() }, &mut next)? > Influence::None {
                return Ok(true);
            }
            seed += 1;
        }
        Ok(false)
    }

    /// `next` is shown the game with the rule and any decision that is dealt there, and gives the one to make.
    fn follow(
        &self,
        dealer: Dealer<'a>,
        next: &mut dyn FnMut(&Runner, Option<Decision>) -> Option<Decision>,
    ) -> Result<Influence, Fault> {
        // Where the rule is a pick, each game has its own deal, and the set-ups are bound to differ.
        let has_own_deal = dealer.pick.is_some();
        let mut without = Twin::new(self.without, Dealer { holder: None, ..dealer.clone() })?;
        let mut with = Twin::new(self.with, dealer)?;
        let sights = |with: &Twin, without: &Twin| -> Vec<u64> {
            let seats = seats(self.with).filter(|_| self.follows_sight);
            let sight = |twin: &Twin, seat| twin.digest(&twin.view(Viewer::Seat(seat)), &|_| true);
            seats.map(|seat| sight(with, seat).wrapping_sub(sight(without, seat))).collect()
        };
        // What the rule only declares is there from the start, and tells nobody anything.
        let (mut found, sights_at_start) = (Influence::None, sights(&with, &without));
        loop {
            let dealt = with.dealer.deal(with.game, &with.runner)?;
            let Some(index) = next(&with.runner, dealt).and_then(|decision| with.runner.find(&decision)) else { break };
            let is_in_setup = with.runner.is_setting_up(with.game.program());
            if has_own_deal && dealt.is_none() {
                without.dealer.deal_on(without.game, &mut without.runner)?;
            }
            let twin =
                without.find(with.key(&with.runner.decision(index))).filter(|_| !has_own_deal || dealt.is_none());
            match twin {
                Some(twin) => {
                    let is_chance = with.runner.status() == Status::Chance;
                    let is_seen_alike = || is_in_setup || is_chance || sights(&with, &without) == sights_at_start;
                    let has_same_offers = with.offers()? == without.offers()?;
                    if with.decider() != without.decider() || (is_chance && !has_same_offers) || !is_seen_alike() {
                        return Ok(Influence::Course);
                    }
                    found = if has_same_offers { found } else { Influence::Choices };
                    without.runner.take(twin)?;
                }
                // What a holder decides in set-up counts only once it makes a difference to the play.
                None if is_in_setup && has_own_deal => {}
                None if is_in_setup => found = Influence::Choices,
                None => return Ok(Influence::Course),
            }
            with.runner.take(index)?;
        }
        if has_own_deal {
            without.dealer.deal_on(without.game, &mut without.runner)?;
        }
        // A point more or less would decide some game, even if it decided none of these.
        let lasting = self.base.info().names.iter().filter(|old| !old.is_fleeting);
        let is_old = |name: &str| lasting.clone().any(|old| name.rsplit('.').next() == Some(&old.name));
        let [(with, left), (without, left_without)] = [with, without].map(|twin| {
            let view = twin.view(Viewer::Referee);
            let left = twin.digest(&view, &is_old);
            (view, left)
        });
        Ok(if with.result != without.result || with.seats != without.seats {
            Influence::Course
        } else if with.scores != without.scores || with.extra_halves != without.extra_halves || left != left_without {
            Influence::Choices
        } else {
            found
        })
    }
}

impl<'a> Twin<'a> {
    fn new(game: &'a Game, dealer: Dealer<'a>) -> Result<Self, Fault> {
        let (info, mut runner) = (game.info(), game.runner());
        runner.load(&game.start()?)?;
        Ok(Self {
            words: info.words.iter().map(|word| lot(0, word)).collect(),
            cells: info.cells.iter().map(|cell| lot(1, &cell.name)).collect(),
            moves: info.moves.iter().map(|declared| lot(2, &declared.name)).collect(),
            game,
            runner,
            dealer,
        })
    }

    fn key(&self, decision: &Decision) -> u64 {
        let values = decision.args().iter().map(|arg| match *arg {
            Arg::Cell(cell) => self.cells[cell.index()],
            Arg::Word(word) => self.words[word.index()],
            Arg::Number(number) => number as u64,
        });
        values.fold(self.moves[decision.action.index()], scramble)
    }

    fn find(&self, key: u64) -> Option<u32> {
        self.runner.decisions().position(|decision| self.key(&decision) == key).map(|index| index as u32)
    }

    fn decider(&self) -> Option<Seat> {
        if let Status::Decide(prompt) = self.runner.status() { Some(prompt.seat) } else { None }
    }

    /// A digest of the choices and their odds, in any order.
    fn offers(&self) -> Result<u64, Fault> {
        if self.runner.status() != Status::Chance {
            return Ok(self
                .runner
                .decisions()
                .map(|decision| scramble(self.key(&decision), 0))
                .fold(0, u64::wrapping_add));
        }
        let odds = self.game.odds(&self.runner.state())?;
        let all = odds.iter().map(|&(_, weight)| u64::from(weight)).sum::<u64>().max(1);
        let digests =
            odds.iter().map(|(decision, weight)| scramble(self.key(decision), (u64::from(*weight) << 32) / all));
        Ok(digests.fold(0, u64::wrapping_add))
    }

    fn view(&self, viewer: Viewer) -> View {
        self.game.view(&self.runner.state(), viewer)
    }

    /// The sum of a digest of each thing in a view whose name counts, but for the pick itself.
    fn digest(&self, view: &View, counts: &dyn Fn(&str) -> bool) -> u64 {
        let is_plain =
            |word: Word| counts(self.game.info().word(word)) && !self.dealer.is_subject(self.game.info().word(word));
        let (word, cell) = (|word: Word| self.words[word.index()], |cell: Cell| self.cells[cell.index()]);
        let pieces = view.pieces.iter().map(|piece| {
            let words = piece.kind.iter().chain(&piece.tags).filter(|&&it| is_plain(it));
            scramble(cell(piece.cell), words.map(|&it| word(it)).fold(piece.owner.0.into(), u64::wrapping_add))
        });
        let marks = view.marks.iter().filter(|mark| is_plain(mark.mark));
        let marks = marks.map(|mark| scramble(scramble(cell(mark.cell), word(mark.mark)), mark.count));
        let tokens = view.stores.iter().filter(|(store, _)| counts(store)).flat_map(|(store, tokens)| {
            let plain = tokens.iter().filter(|token| is_plain(token.0));
            plain.map(move |&(token, count)| scramble(lot(word(token), store), count))
        });
        let sizes = view.closed_stores.iter().map(|(store, size)| lot(*size, store));
        let variables = view.variables.iter().filter(|(name, value)| counts(name) && !self.dealer.is_subject(value));
        let variables = variables.map(|(name, value)| lot(lot(0, name), value));
        let fog = view.unseen.iter().map(|&it| cell(it));
        pieces.chain(marks).chain(tokens).chain(sizes).chain(variables).chain(fog).fold(0, u64::wrapping_add)
    }
}
