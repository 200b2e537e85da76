//! What a run is to play.

use super::inquiry::{Inquiry, Pick, Tuning};
use super::players::{Cost, Lessons, takes_lessons};
use bots::guest::Entrant;
use bots::{BotSpec, Effort};
use game::{Fault, Game, Recipe};
use model::ordering::Arrange;
use model::source::SourceFile;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::time::Duration;

/// Each mix of options is a game of its own to compile and keep.
const MOST_MIXES: usize = 128;
/// A tuning compiles only those that it tries.
const MOST_MIXES_TUNED: usize = 10_000_000;
const GAMES_FOR_LESSONS: u64 = 100;

/// Everything that fixes a run. With a game's number it fixes that game, unless a bot thinks by the clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub rules: Recipe,
    pub versus: Option<Versus>,
    /// The options and numbers that take other values. Unless the run is a tuning, each mix has a round in turn.
    pub vary: Vec<Variation>,
    /// The decisions that begin every game, as typed.
    pub opening: Vec<String>,
    pub players: Vec<Entrant>,
    /// Whether the bots move round the table from one game of a round to the next.
    pub swap_seats: bool,
    /// Whether set-up choices are drawn at random, and ranked along with the options.
    pub balance: bool,
    /// Whether the sides are dealt different picks, and each seat has the same seed all through a round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paired: bool,
    /// Whether the cards that players take are counted, and now and then chosen by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranks_cards: bool,
    /// With none, each bot learns as it does at a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lessons: Option<Lessons>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inquiry: Option<Inquiry>,
    /// With `versus`, this many are played on each side. An inquiry pays it no heed.
    pub games: u64,
    pub seed: u64,
    pub max_turns: u64,
    /// How many games, from the first, are watched for rules, endings and cells; or in an inquiry, how many rounds.
    pub watch: u64,
}

/// The rule under test, and the game with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versus {
    pub name: String,
    pub rules: Recipe,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variation {
    /// An option's name, or what a number is called.
    pub option: String,
    pub values: Vec<String>,
    /// Where a plain number is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<TextPlace>,
}

/// Some bytes of one of a recipe's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextPlace {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Plan {
    pub const MAX_TURNS: u64 = 1000;
    pub const WATCH: u64 = 2000;
    /// It searches alike whether or not it knows the state. `mcts` does not, and so flatters a secret's holder.
    pub const USUAL_BOT: BotSpec = BotSpec::Think(20);
    /// Keeps every sum of squares in a tally within its integer.
    pub const MOST_GAMES: u64 = 1_000_000_000_000;

    /// A plain run, with each bot in its own seat.
    pub fn new(rules: Recipe, players: Vec<BotSpec>, games: u64, seed: u64) -> Self {
        Self {
            rules,
            versus: None,
            vary: Vec::new(),
            opening: Vec::new(),
            players: players.into_iter().map(Entrant::Bot).collect(),
            swap_seats: false,
            balance: false,
            paired: false,
            ranks_cards: false,
            lessons: None,
            inquiry: None,
            games,
            seed,
            max_turns: Self::MAX_TURNS,
            watch: Self::WATCH,
        }
    }

    /// The same run over several lessons, if it is long enough to tell their quirks from luck. Where one bot is set
    /// against another, the quirks are part of what is measured, so it plays as it does at a table.
    pub fn with_lessons(self, game: &Game, time: Option<Duration>) -> Result<Self, Fault> {
        let is_about_rules =
            self.versus.is_some() || self.balance || self.players.iter().all(|it| *it == self.players[0]);
        let effort = self.players.iter().find_map(|player| match player {
            Entrant::Bot(spec) if takes_lessons(*spec) => Some(Effort::of(*spec).playouts),
            _ => None,
        });
        let Some(effort) = effort.filter(|_| is_about_rules && self.games >= GAMES_FOR_LESSONS) else {
            return Ok(self);
        };
        let games = self.total_games() / self.mixes().max(1) as u64;
        Ok(Self { lessons: Some(Cost::of(game)?.lessons_for(effort, time, Some(games))), ..self })
    }

    /// The number of the last game.
    pub fn total_games(&self) -> u64 {
        if self.inquiry.is_some() { u64::MAX } else { self.games.saturating_mul(self.sides().count() as u64) }
    }

    /// The rules without, and then with, the rule under test.
    pub(super) fn sides(&self) -> impl Iterator<Item = &Recipe> {
        [&self.rules].into_iter().chain(self.versus.as_ref().map(|versus| &versus.rules))
    }

    pub(super) fn pick(&self) -> Option<&Pick> {
        self.inquiry.as_ref()?.pick.as_ref()
    }

    pub(super) fn tuning(&self) -> Option<&Tuning> {
        self.inquiry.as_ref()?.tuning.as_ref()
    }

    pub(super) fn is_verdict(&self) -> bool {
        self.inquiry.is_some() && self.tuning().is_none()
    }

    pub(super) fn mixes(&self) -> usize {
        self.vary.iter().fold(1, |product, variation| product.saturating_mul(variation.values.len()))
    }

    /// Each variation with its value in one mix.
    pub(super) fn values_in(&self, mut mix: usize) -> impl Iterator<Item = (&Variation, &String)> {
        self.vary.iter().map(move |variation| {
            let value = &variation.values[mix % variation.values.len()];
            mix /= variation.values.len();
            (variation, value)
        })
    }

    /// Some rules with the values of one mix.
    pub(super) fn mixed(&self, rules: &Recipe, mix: usize) -> Recipe {
        let (mut recipe, mut numbers) = (rules.clone(), Vec::new());
        for (Variation { option, place, .. }, value) in self.values_in(mix) {
            match place {
                Some(place) => numbers.push((*place, value.clone())),
                None => {
                    recipe.options.retain(|name, _| name.replace('-', "_") != *option);
                    recipe.options.insert(option.clone(), value.clone());
                }
            }
        }
        rewrite(&mut recipe.files, numbers);
        recipe
    }

    /// Why no run can follow it, if none can.
    pub(super) fn flaw(&self) -> Option<String> {
        let (mixes, most) = (self.mixes(), if self.tuning().is_some() { MOST_MIXES_TUNED } else { MOST_MIXES });
        let mut places: Vec<_> = self.vary.iter().filter_map(|variation| variation.place).collect();
        places.arrange();
        let is_sound = places.iter().all(|place| place.text_in(&self.rules.files).is_some())
            && places.windows(2).all(|pair| (pair[0].file, pair[0].end) <= (pair[1].file, pair[1].start))
            && (places.is_empty() || self.versus.is_none())
            && self.tuning().map_or(self.pick().is_none() || self.versus.is_some(), |tuning| {
                tuning.present.len() == self.vary.len() && !self.vary.is_empty()
            });
        if !(1..=Self::MOST_GAMES).contains(&self.games) {
            Some(format!("a run has from 1 to {} games", Self::MOST_GAMES))
        } else if !(1..=most).contains(&mixes) {
            Some(format!("the options make {mixes} mixes, and a run takes from 1 to {most}; name fewer with --vary"))
        } else {
            (!is_sound).then(|| "the run's plan does not fit its rules".into())
        }
    }

    /// This plan as it must be to go on with a run. It takes what the program chose for that run, and its rules too if
    /// only the program's own files have changed since.
    pub fn going_on_from(mut self, begun: &Plan, are_players_named: bool) -> Self {
        (self.lessons, self.paired, self.ranks_cards) = (begun.lessons, begun.paired, begun.ranks_cards);
        if !are_players_named && begun.players.iter().all(|player| matches!(player, Entrant::Bot(_))) {
            self.players.clone_from(&begun.players);
        }
        let shipped = game::load::shipped_files();
        let is_same = |(old, new): (&SourceFile, &SourceFile)| {
            old.text == new.text || (old.name == new.name && shipped.iter().any(|file| file.text == new.text))
        };
        let own = [&mut self.rules].into_iter().chain(self.versus.as_mut().map(|versus| &mut versus.rules));
        for (new, old) in own.zip(begun.sides()) {
            if old.files.len() == new.files.len() && old.files.iter().zip(&new.files).all(is_same) {
                new.files.clone_from(&old.files);
            }
        }
        self
    }

    /// The first way in which another plan differs, in words. Where the rule files were kept does not count.
    pub(super) fn difference(&self, other: &Plan) -> Option<&'static str> {
        fn texts(plan: &Plan) -> impl Iterator<Item = (Vec<&String>, &Vec<String>)> {
            plan.sides().map(|recipe| (recipe.files.iter().map(|file| &file.text).collect(), &recipe.without))
        }
        let command = |plan: &Plan| (plan.balance, plan.inquiry.is_some(), plan.tuning().is_some());
        let has_other_bots = self.players != other.players || self.lessons != other.lessons;
        let differences = [
            (command(self) != command(other), "another command"),
            ((self.paired, self.ranks_cards) != (other.paired, other.ranks_cards), "another way of dealing picks"),
            (texts(self).ne(texts(other)), "other rules"),
            (self.sides().map(|side| &side.options).ne(other.sides().map(|side| &side.options)), "other options"),
            (self.vary != other.vary, "other options"),
            (self.inquiry != other.inquiry, "another aim"),
            (self.inquiry.is_some() && has_other_bots, "other bots, from --think or --seconds,"),
            (self.opening != other.opening, "another --opening"),
            (self.players != other.players, "other --players"),
            (self.swap_seats != other.swap_seats, "another choice of --swap-seats"),
            (self.games != other.games, "another number of --games"),
            (self.lessons != other.lessons, "other lessons for its bots"),
            (self.seed != other.seed, "another --seed"),
            (self.max_turns != other.max_turns, "another --max-turns"),
            (self.watch != other.watch, "another --watch"),
        ];
        differences.into_iter().find_map(|(differs, how)| differs.then_some(how))
    }
}

impl TextPlace {
    pub(super) fn text_in(self, files: &[SourceFile]) -> Option<&str> {
        files.get(self.file)?.text.get(self.start..self.end)
    }

    /// The line that it begins in.
    pub fn line_in(self, files: &[SourceFile]) -> &str {
        let text = &files[self.file].text;
        text[text[..self.start].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default().trim()
    }
}

/// Puts new texts in some places, which must not overlap.
pub(super) fn rewrite(files: &mut [SourceFile], mut changes: Vec<(TextPlace, String)>) {
    changes.arrange_by_key(|(place, _)| Reverse(*place));
    for (TextPlace { file, start, end }, text) in changes {
        files[file].text.replace_range(start..end, &text);
    }
}
