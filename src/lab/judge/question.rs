//! Works out what to ask about a rule: whether a player picks it, or it binds everybody.

use super::dealer::{BLANK, Dealer, Pick, SPARE, names_in};
use crate::LabError;
use game::{Fault, Game, Recipe, Status};
use language::check::rulebook::LayerChange;
use language::check::tree::{Expr, ExprKind};
use model::source::{Diagnostic, Diagnostics, SourceFile};
use model::{Decision, Info, NameKind, Random};
use std::collections::BTreeSet;

/// The file that gives the holder's rivals picks which do nothing.
pub const BLANK_PICKS_FILE: &str = "blank-picks.rules";
/// How many set-ups are looked through for a pick.
const SETUPS: u64 = 24;
const LONGEST_SETUP: usize = 2000;

/// What is to be judged.
pub struct JudgeTask {
    pub rules: Recipe,
    /// The rule's name, and the game without it. With none, the game itself is judged.
    pub rule: Option<(String, Recipe)>,
}

pub struct JudgedRules {
    pub rule: Option<String>,
    pub with: Game,
    /// For a rule that binds everybody.
    pub without: Option<Game>,
    pub pick: Option<Pick>,
    /// Whether it changes who knows what, which no replay would show.
    pub bears_on_secrets: bool,
}

impl JudgedRules {
    pub fn new(case: JudgeTask) -> Result<Self, LabError> {
        let with = Game::compile(case.rules)?;
        let mut question = Self { rule: None, with, without: None, pick: None, bears_on_secrets: false };
        let Some((rule, recipe)) = case.rule else { return Ok(question) };
        let without = Game::compile(recipe)?;
        let (seats, seats_without) = (question.seats(), without.info().players.len());
        if seats != seats_without {
            return Err(LabError::Input(format!(
                "{rule} makes a game of {seats_without} players into one of {seats}, so the two cannot be compared; \
                 judge the whole game with --whole"
            )));
        }
        question.rule = Some(rule);
        question.bears_on_secrets = question.changes_sight(&without);
        let new: BTreeSet<_> = names(question.with.info()).difference(&names(without.info())).cloned().collect();
        let offered = rivals_of(&question.with, &new).map_err(|fault| question.failure(fault))?;
        if without.info().sides.len() < 2 || offered.is_subset(&new) {
            question.without = Some(without);
        } else {
            question.take_as_pick(offered.intersection(&new).cloned().collect());
        }
        Ok(question)
    }

    pub fn seats(&self) -> usize {
        self.with.info().players.len()
    }

    pub fn failure(&self, fault: Fault) -> LabError {
        failure(&self.with, fault)
    }

    /// Each side must make its picks. Were the rival to take a real one, a rule that does nothing would seem weak.
    fn take_as_pick(&mut self, names: BTreeSet<String>) {
        let with_blanks = |text: String| {
            let mut recipe = self.with.recipe().clone();
            recipe.files.push(SourceFile { name: BLANK_PICKS_FILE.into(), text });
            let game = Game::compile(recipe).ok()?;
            rivals_of(&game, &names).ok()?.contains(BLANK).then_some(game)
        };
        let game = blank_rules(&self.with, &names).into_iter().find_map(with_blanks);
        self.pick = Some(Pick { names, has_blank: game.is_some() });
        self.with = game.unwrap_or_else(|| self.with.clone());
    }

    /// Whether it hides, shows or tells anything, or drops a rule that did.
    fn changes_sight(&self, without: &Game) -> bool {
        let adds_sight = |game: &Game, other: &Game| {
            let is_new = |name: &String| other.info().rules.iter().all(|rule| rule.name != *name);
            let mut rules = game.info().rules.iter().enumerate();
            rules.any(|(index, rule)| is_new(&rule.name) && game.rulebook().bears_on_sight(index))
        };
        if without.info().has_secrets {
            return adds_sight(&self.with, without) || adds_sight(without, &self.with);
        }
        // To hide only what it brings takes nothing from anybody's sight.
        let (book, known) = (self.with.rulebook(), &without.info().names);
        let was_seen = |name| known.iter().any(|known| known.name == book.name(name).text);
        self.with.info().unseen_move.is_some() || book.hidings.iter().any(|hiding| was_seen(hiding.subject.name))
    }
}

pub fn failure(game: &Game, fault: Fault) -> LabError {
    let list = vec![Diagnostic::error(fault.span, format!("{} (in a game between bots)", fault.message))];
    LabError::Rules(Diagnostics { files: game.recipe().files.clone(), list })
}

fn names(info: &Info) -> BTreeSet<String> {
    info.words.iter().chain(info.moves.iter().map(|action| &action.name)).cloned().collect()
}

/// All that is on offer at those decisions of the set-up at which one of some names is.
fn rivals_of(game: &Game, names: &BTreeSet<String>) -> Result<BTreeSet<String>, Fault> {
    let (mut runner, mut rivals) = (game.runner(), BTreeSet::new());
    for seed in 0..SETUPS {
        let (mut dealer, mut random) = (Dealer::new(None, None, seed), Random::new(seed));
        runner.load(&game.start()?)?;
        for _ in 0..LONGEST_SETUP {
            if runner.status() != Status::Chance {
                if runner.choices() == 0 || !runner.is_setting_up(game.program()) {
                    break;
                }
                let legal: Vec<Decision> = game.legal(&runner.state())?;
                let offered: BTreeSet<_> = legal.iter().flat_map(|decision| names_in(game.info(), decision)).collect();
                if offered.iter().any(|&name| names.contains(name)) {
                    rivals.extend(offered.into_iter().map(str::to_owned));
                }
            }
            let dealt = dealer.deal(game, &runner)?.and_then(|decision| runner.find(&decision));
            runner.take(dealt.unwrap_or_else(|| runner.random_choice(&mut random)))?;
        }
    }
    Ok(rivals)
}

/// Rules that might offer blank picks in the way that the real one is offered: in a list, or in a group of moves.
fn blank_rules(game: &Game, names: &BTreeSet<String>) -> Vec<String> {
    let (info, book, mut bodies) = (game.info(), game.rulebook(), Vec::new());
    for name in info.names.iter().filter(|name| names.contains(&name.name)) {
        let declaration = match name.kind {
            NameKind::Tag => "tags",
            NameKind::Token => "tokens",
            NameKind::Move => {
                let is_it = |member: &model::MoveId| info.moves[member.index()].name == name.name;
                let groups =
                    book.groups.iter().filter(|group| group.own_move.is_none() && group.members.iter().any(is_it));
                bodies.extend(
                    groups.map(|group| format!("move {BLANK} in {0} {{ }}\n  move {SPARE} in {0} {{ }}", group.name)),
                );
                continue;
            }
            _ => continue,
        };
        let is_it = |item: &Expr| matches!(item.kind, ExprKind::Word(word) if book.name(word).text == name.name);
        for (&list, definition) in &book.definitions {
            let mut layers = definition.layers.iter().map(|layer| &layer.change);
            if layers.any(|change| matches!(change, LayerChange::Addition { items, .. } if items.iter().any(is_it))) {
                let list = &book.name(list).written;
                bodies.push(format!("{declaration} {BLANK}, {SPARE}\n  add {BLANK}, {SPARE} to {list}"));
            }
        }
    }
    let rule = |body| {
        format!("## Picks that do nothing, for a rule to be judged against.\nrule blank_picks {{\n  {body}\n}}\n")
    };
    bodies.into_iter().map(rule).collect()
}
