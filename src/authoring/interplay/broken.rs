//! A game that breaks a promise, as an error, as JSON and as a test.

use super::line::PlayedLine;
use super::party::RuleProfile;
use super::search::Example;
use super::story::Story;
use super::{json, test_file};
use crate::explain::{name_of, place};
use crate::promises::Breach;
use game::load::GameChoice;
use game::{Fault, Game};
use model::source::{Diagnostic, Span};
use model::{ClauseRole, Happening};
use serde_json::{Value, json};

/// The most clauses that an error cites.
const MOST_CITED: usize = 4;

const HEADING: &str = "# Games that break a promise. Each of these tests fails until the rules are mended.\n";

#[derive(Default)]
pub struct HuntReport {
    pub broken: Vec<BrokenPromise>,
    /// How many promises are in force.
    pub count: usize,
    /// Those that no game came to.
    pub unreached: Vec<Span>,
}

pub struct BrokenPromise {
    span: Span,
    /// The rule that makes it.
    pub(super) rule: String,
    pub(super) reason: String,
    error: Diagnostic,
    waiver: String,
    story: Story,
    /// The rules that acted in the last turn, and the house rules that acted before, the latest first.
    actors: Vec<ActingRule>,
}

struct ActingRule {
    rule: String,
    clause: Span,
    /// From 1.
    turn: u64,
    is_house_rule: bool,
}

impl BrokenPromise {
    pub(super) fn of(
        plain: &Game,
        profiles: &[RuleProfile; 2],
        line: &PlayedLine,
        breach: &Breach,
        seed: u64,
    ) -> Result<Self, Fault> {
        let (info, mut actors) = (plain.info(), Vec::<ActingRule>::new());
        for (number, ply) in line.0.iter().enumerate().rev() {
            let is_last = number + 1 == line.0.len();
            let events = &ply.events
                [..if is_last { breach.reading.events_before.min(ply.events.len()) } else { ply.events.len() }];
            for event in events.iter().rev() {
                let clause = &info.clauses[event.clause.index()];
                let is_house_rule =
                    clause.span.file > 0 && !plain.rulebook().files[usize::from(clause.span.file)].is_of_game;
                let is_of_note =
                    is_house_rule || number > line.last().turn_began && !info.rules[clause.rule].is_top_level;
                // A handler of the game's that only counts is seldom to blame, and most games have one.
                let is_act = match event.what {
                    Happening::Fired => {
                        clause.role != ClauseRole::Turn && (is_house_rule || clause.role == ClauseRole::Move)
                    }
                    Happening::Decided { .. } | Happening::TurnBegan(_) => false,
                    Happening::Marked { mark, .. } => {
                        !info.names.iter().any(|it| it.is_fleeting && it.name == info.words[mark.index()])
                    }
                    _ => true,
                };
                let rule = (is_of_note && is_act).then(|| name_of(plain, clause.rule));
                if let Some(rule) = rule.filter(|rule| actors.iter().all(|actor| actor.rule != *rule)) {
                    actors.push(ActingRule { rule, clause: clause.span, turn: ply.turn + 1, is_house_rule });
                }
            }
        }
        let example = Example { line: line.clone(), meeting: None };
        Ok(Self {
            span: breach.promise.span,
            rule: name_of(plain, breach.promise.rule),
            reason: breach.reason(plain),
            error: breach.error(plain),
            waiver: breach.waiver(plain),
            story: Story::of(plain, profiles, &example, line.seed().unwrap_or(seed))?,
            actors,
        })
    }

    /// Who makes each decision of its game, chance included, and that decision's exact text.
    pub fn moves(&self) -> impl Iterator<Item = (&str, &str)> {
        self.story.decisions().map(|decision| (decision.by.as_str(), decision.exact.as_str()))
    }

    /// Given `call`, the game and the flags that choose its rules as they are typed, it says how to see the game.
    pub fn error(&self, call: Option<&str>) -> Diagnostic {
        let when =
            self.story.turns.last().map_or("before the first move".into(), |turn| format!("in turn {}", turn.number));
        let mut hint = format!("this happens {when}");
        if let Some(call) = call {
            hint += &format!("; to see it, run\nhouserules play {call} --seed {}", self.story.seed.unwrap_or_default());
        }
        if call.is_some() && !self.story.opening().is_empty() {
            hint += &format!(" --opening \"{}\"", self.story.opening());
        }
        if let Some(stranger) = self.actors.iter().find(|actor| actor.is_house_rule && actor.rule != self.rule) {
            hint += &format!("\nif that is meant, write `{}` in `{}`", self.waiver, stranger.rule);
        }
        let error = self.error.clone().hint(hint);
        self.actors.iter().take(MOST_CITED).fold(error, |error, actor| {
            error.note(actor.clause, format!("`{}` acts in turn {}", actor.rule, actor.turn))
        })
    }
}

impl HuntReport {
    pub fn errors(&self, call: &str) -> Vec<Diagnostic> {
        self.broken.iter().map(|broken| broken.error(Some(call))).collect()
    }

    /// Nothing, where there are no promises.
    pub fn summary(&self, game: &Game) -> String {
        let all = if self.count == 1 { "1 promise".to_owned() } else { format!("{} promises", self.count) };
        let places: Vec<_> = self.unreached.iter().map(|span| place(game, *span)).collect();
        let unreached =
            if places.is_empty() { String::new() } else { format!(" No game came to {}.", places.join(", ")) };
        match (self.count, self.broken.len()) {
            (0, _) => String::new(),
            (_, 0) => format!("Of {all}, none was broken.{unreached}\n"),
            (_, broken) => format!("Of {all}, {broken} CAN BE BROKEN.{unreached}\n"),
        }
    }

    pub fn json(&self, game: &Game) -> Vec<Value> {
        let entry = |broken: &BrokenPromise| {
            json!({
                "rule": broken.rule,
                "reason": broken.reason,
                "place": place(game, broken.span),
                "acted": Vec::from_iter(broken.actors.iter().map(|actor| &actor.rule)),
                "moves": json::moves(&broken.story),
                "opening": broken.story.opening(),
                "seed": broken.story.seed,
            })
        };
        self.broken.iter().map(entry).collect()
    }

    /// The text of a rule file, for the folder from which the choice's paths start.
    pub fn test_file(&self, choice: &GameChoice) -> String {
        let test = |(number, broken): (usize, &BrokenPromise)| {
            let is_repeat = self.broken[..number].iter().any(|other| other.reason == broken.reason);
            let name = if is_repeat { format!("{} ({})", broken.reason, number + 1) } else { broken.reason.clone() };
            let mut steps = test_file::steps(&broken.story, choice, false);
            steps.push("expect promises kept".into());
            format!("\n{}", test_file::block(&name, &steps))
        };
        HEADING.to_owned() + &self.broken.iter().enumerate().map(test).collect::<String>()
    }
}
