//! The cards that players take in the course of a game: which moves take them, and who has taken which.

use super::game_record::CardUse;
use super::picks::draw_by_sort;
use game::{Fault, Game, Runner, Status};
use model::ordering::IntoTree;
use model::{Arg, Decision, MoveId, Player, Random, Seat, Word};
use std::collections::{BTreeMap, BTreeSet};

/// A move, and the place of one of the values that it chooses.
type ChoicePlace = (MoveId, usize);

/// How many random games are looked through, and how many decisions of each.
const SURVEY_GAMES: u64 = 16;
const SURVEY_DECISIONS: usize = 400;
/// One choice of a card in this many is made by lot.
const LOT_ODDS: u32 = 6;

/// The moves by which a player takes a card of their choice. A card is any word that a player's store can hold.
#[derive(Default)]
pub struct Takes {
    /// Each with the place of the card among its values.
    moves: BTreeSet<(MoveId, usize)>,
    /// The cards that they were seen to offer.
    pub(super) offered: BTreeSet<String>,
}

/// What became of the words that one value of a move named, by the end of their turns.
#[derive(Default)]
struct Fates {
    named: u32,
    /// The player had more of it.
    gained: u32,
    /// One of the player's stores had more of it, as when a card is kept from a hand that is passed on.
    kept: u32,
    offered: BTreeSet<Word>,
}

impl Takes {
    pub fn survey(game: &Game) -> Result<Self, Fault> {
        let (mut runner, mut fates) = (game.runner(), BTreeMap::<ChoicePlace, Fates>::new());
        for mut random in (0..SURVEY_GAMES).map(Random::new) {
            runner.load(&game.start()?)?;
            let mut waiting: Vec<(ChoicePlace, Player, Word, Vec<u64>)> = Vec::new();
            for _ in 0..SURVEY_DECISIONS {
                let status = runner.status();
                if matches!(status, Status::Over(_)) || matches!(status, Status::Decide(prompt) if prompt.starts_turn) {
                    for (value, player, word, before) in waiting.drain(..) {
                        let (fate, after) = (fates.entry(value).or_default(), copies(game, &runner, player, word));
                        fate.named += 1;
                        fate.gained += u32::from(after.iter().sum::<u64>() > before.iter().sum());
                        fate.kept += u32::from(after.iter().zip(&before).any(|(after, before)| after > before));
                    }
                }
                if matches!(status, Status::Over(_)) {
                    break;
                }
                let decision = game.random_decision(&runner.state(), &mut random)?;
                if let Status::Decide(prompt) = status
                    && !runner.is_setting_up(game.program())
                {
                    for (value, word) in runner.decisions().flat_map(words_in) {
                        fates.entry(value).or_default().offered.insert(word);
                    }
                    let before = |word| copies(game, &runner, prompt.player, word);
                    waiting.extend(words_in(decision).map(|(value, word)| (value, prompt.player, word, before(word))));
                }
                runner.take(runner.find(&decision).unwrap_or(0))?;
            }
        }
        let is_gain = |fate: &Fates| 2 * fate.gained > fate.named;
        let has_gains = fates.values().any(is_gain);
        fates.retain(|_, fate| if has_gains { is_gain(fate) } else { 2 * fate.kept > fate.named });
        let offered = fates.values().flat_map(|fate| &fate.offered).map(|&word| game.info().word(word).to_owned());
        Ok(Self { offered: offered.into_tree(), moves: fates.keys().copied().into_tree() })
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The card that a decision takes.
    pub(super) fn card_in<'a>(&self, game: &'a Game, decision: &Decision) -> Option<&'a str> {
        words_in(*decision).find(|(value, _)| self.moves.contains(value)).map(|(_, word)| game.info().word(word))
    }

    /// The game's declared cards, and any other words that players take.
    pub(super) fn cards<'a>(&'a self, game: &'a Game) -> BTreeSet<&'a str> {
        let declared = game.info().equipment.cards.iter().map(|card| game.info().word(card.word));
        declared.chain(self.offered.iter().map(String::as_str)).into_tree()
    }
}

fn words_in(decision: Decision) -> impl Iterator<Item = ((MoveId, usize), Word)> {
    (0..decision.args().len()).filter_map(move |place| match decision.args()[place] {
        Arg::Word(word) => Some(((decision.action, place), word)),
        _ => None,
    })
}

/// How many copies of a word are in each of a player's stores.
fn copies(game: &Game, runner: &Runner, player: Player, word: Word) -> Vec<u64> {
    let own = game.program().schema.stores.iter().filter(|store| store.owner == Some(player));
    own.map(|store| store.contents(runner.globals()).find(|held| held.0 == word).map_or(0, |held| held.1)).collect()
}

/// Follows the cards through one game.
pub(super) struct CardCount<'a> {
    takes: &'a Takes,
    cards: BTreeSet<&'a str>,
    /// For each seat.
    uses: Vec<BTreeMap<String, CardUse>>,
    /// How often each seat took each card by name. One that is spent at once is never seen in a hand.
    named: BTreeMap<(usize, String), u32>,
    /// What each seat held of each card at the last look, and the most that all of them ever did.
    held: Option<BTreeMap<Word, (Vec<u64>, u64)>>,
}

impl<'a> CardCount<'a> {
    pub fn new(takes: &'a Takes, game: &'a Game) -> Self {
        let uses = vec![BTreeMap::new(); game.info().players.len()];
        Self { takes, cards: takes.cards(game), uses, named: BTreeMap::new(), held: None }
    }

    /// The cards that the decision in hand offers.
    pub fn on_offer<'g>(&self, game: &'g Game, runner: &Runner) -> BTreeSet<&'g str> {
        let decisions = runner.decisions().take_while(|_| !self.takes.is_empty());
        decisions.filter_map(|decision| self.takes.card_in(game, &decision)).into_tree()
    }

    /// Now and then, a decision by lot among the cards on offer, and anything else. What a player chooses says as much
    /// of their position as of the card, but a lot says only what the card is worth.
    pub fn draw(
        &mut self,
        game: &Game,
        runner: &Runner,
        seat: Seat,
        random: &mut Random,
    ) -> Result<Option<Decision>, Fault> {
        let offers = self.on_offer(game, runner);
        if offers.is_empty() || runner.choices() < 2 || random.below(LOT_ODDS) > 0 {
            return Ok(None);
        }
        let takes = self.takes;
        let (decision, sorts) = draw_by_sort(&game.legal(&runner.state())?, |it| takes.card_in(game, it), random);
        for card in offers.into_iter().filter(|_| sorts > 1) {
            let used = self.use_of(seat.index(), card);
            used.lots += 1;
            used.drawn += if takes.card_in(game, &decision) == Some(card) { sorts } else { 0 };
        }
        Ok(Some(decision))
    }

    /// Notes a player's own choice of a card, or of none.
    pub fn note_take(&mut self, seat: Seat, offers: BTreeSet<&str>, card: Option<&str>) {
        self.note_wish(seat, offers, |offer| card == Some(offer));
        if let Some(card) = card {
            *self.named.entry((seat.index(), card.to_owned())).or_default() += 1;
        }
    }

    /// Notes what a player would choose among some cards or picks.
    pub fn note_wish<'n>(
        &mut self,
        seat: Seat,
        offers: impl IntoIterator<Item = &'n str>,
        is_chosen: impl Fn(&str) -> bool,
    ) {
        for name in offers {
            let used = self.use_of(seat.index(), name);
            used.offered += 1;
            used.chosen += u32::from(is_chosen(name));
        }
    }

    /// Counts the cards that have come into the players' hands since the last look. What everybody starts with is not
    /// counted, nor is a card that comes round again, as in a trick.
    pub fn look(&mut self, game: &Game, runner: &Runner) {
        let (seats, program) = (self.uses.len(), game.program());
        let seat_of = |player| (0..seats).find(|&seat| runner.player_in(Seat(seat as u16), program) == player);
        let mut now: BTreeMap<Word, Vec<u64>> = BTreeMap::new();
        for store in program.schema.stores.iter().filter(|_| !self.cards.is_empty()) {
            let Some(seat) = store.owner.and_then(seat_of) else { continue };
            for (word, count) in store.contents(runner.globals()) {
                now.entry(word).or_insert_with(|| vec![0; seats])[seat] += count;
            }
        }
        let (is_first, mut held) = (self.held.is_none(), self.held.take().unwrap_or_default());
        held.iter_mut().filter(|(word, _)| !now.contains_key(word)).for_each(|(_, (counts, _))| counts.fill(0));
        now.retain(|&word, _| self.cards.contains(game.info().word(word)));
        for (word, counts) in now {
            let common = counts.iter().copied().min().filter(|_| is_first).unwrap_or(0);
            let (before, most) = held.entry(word).or_insert_with(|| (vec![common; seats], common * seats as u64));
            let mut fresh = counts.iter().sum::<u64>().saturating_sub(*most);
            *most += fresh;
            for (seat, (&count, &before)) in counts.iter().zip(before.iter()).enumerate() {
                let gain = count.saturating_sub(before).min(fresh);
                fresh -= gain;
                if gain > 0 {
                    let taken = &mut self.use_of(seat, game.info().word(word)).taken;
                    *taken = taken.saturating_add(gain.try_into().unwrap_or(u32::MAX));
                }
            }
            *before = counts;
        }
        self.held = Some(held);
    }

    /// For a record.
    pub fn into_uses(mut self) -> Vec<BTreeMap<String, CardUse>> {
        for ((seat, card), times) in std::mem::take(&mut self.named) {
            let used = self.use_of(seat, &card);
            used.taken = used.taken.max(times);
        }
        if self.uses.iter().all(BTreeMap::is_empty) { Vec::new() } else { self.uses }
    }

    fn use_of(&mut self, seat: usize, name: &str) -> &mut CardUse {
        self.uses[seat].entry(name.to_owned()).or_default()
    }
}
