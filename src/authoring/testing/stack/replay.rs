//! One test played on one game, with what each of its steps found.

use super::WrittenTest;
use crate::promises;
use crate::testing::claims;
use crate::testing::steps::{Claim, TestStep};
use crate::testing::table::{Stumble, TestTable};
use game::record::Match;
use game::{Game, Viewer};
use model::ClauseId;
use std::collections::BTreeSet;

pub struct TestReplay {
    pub played: Match,
    /// Up to the first that could not be taken.
    pub steps: Vec<Taken>,
}

pub struct Taken {
    /// What went wrong.
    pub failure: Option<String>,
    /// Whether a promise was broken, or a rule failed as it ran.
    pub is_fault: bool,
    /// What the step saw, in terms that are the same in every game. A step with no parts has one fact: that it held.
    pub facts: BTreeSet<String>,
    /// How many moments the match had by its end.
    pub moments: usize,
}

impl TestReplay {
    /// `None` where the test's position cannot be laid out in this game. `is_binding` says which files' promises count.
    pub fn of(
        game: &Game,
        WrittenTest { source, script, .. }: WrittenTest,
        is_binding: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        // The test's own file may have been silenced.
        let own = game.recipe().files.iter().find(|file| file.name == source.name).unwrap_or(source);
        let mut table = TestTable::set_up(game, script, &own.text).ok()?;
        let mut steps: Vec<Taken> = Vec::new();
        for step in &script.steps {
            let mut facts = BTreeSet::new();
            let done = take(&mut table, &step.what, step.span, &mut facts);
            let broken =
                promises::broken_since(&table.played, steps.last().map_or(0, |last| last.moments)).find(|error| {
                    error.span.is_some_and(|span| is_binding(&game.recipe().files[usize::from(span.file)].name))
                });
            let is_fault = broken.is_some() || matches!(done, Err(Stumble::Rules(_)));
            let stops = is_fault || done.is_err() && !matches!(step.what, TestStep::Expect(_));
            let failure = broken.map(|error| error.message).or(match done {
                Ok(failure) => failure,
                Err(Stumble::Test(error)) => Some(error.message),
                Err(Stumble::Rules(fault)) => Some(fault.message),
            });
            if failure.is_none() && !has_parts(&step.what) {
                facts.insert(String::new());
            }
            steps.push(Taken { failure, is_fault, facts, moments: table.played.moments().len() });
            if stops {
                break;
            }
        }
        Some(Self { played: table.played, steps })
    }

    /// The game as it stood at the end of a step.
    pub fn up_to(&self, step: usize) -> Option<Match> {
        let (played, made) = (&self.played, self.steps.get(step)?.moments - 1);
        let decisions: Vec<_> = played.decisions().take(made).collect();
        Match::from_decisions(played.game().clone(), played.seed(), played.start().cloned(), &decisions).ok()
    }

    pub fn passes(&self) -> bool {
        self.steps.iter().all(|step| step.failure.is_none())
    }

    pub fn has_fact(&self, step: usize, fact: &str) -> bool {
        self.steps.get(step).is_some_and(|taken| taken.facts.contains(fact))
    }

    /// The first moment that a step added.
    pub fn start_of(&self, step: usize) -> usize {
        step.checked_sub(1).map_or(1, |earlier| self.steps[earlier].moments)
    }

    /// The clauses that ran, or shaped a decision, from one moment to the end of a step.
    pub fn clauses_fired(&self, first_moment: usize, step: usize) -> impl DoubleEndedIterator<Item = ClauseId> {
        let moments = &self.played.moments()[first_moment..self.steps[step].moments];
        moments.iter().flat_map(|moment| Vec::from_iter(moment.clauses_fired()))
    }

    pub fn file_of(&self, clause: ClauseId) -> &str {
        let game = self.played.game();
        &game.recipe().files[usize::from(game.info().clauses[clause.index()].span.file)].name
    }
}

/// Whether a step is about a whole list of things, to which another rule may well add.
pub fn has_parts(step: &TestStep) -> bool {
    matches!(step, TestStep::Snapshot { .. } | TestStep::Expect(Claim::Reaches(..) | Claim::MoveCount(_)))
}

/// Gives what was found in place of what the step expects.
fn take(
    table: &mut TestTable,
    step: &TestStep,
    span: model::source::Span,
    facts: &mut BTreeSet<String>,
) -> Result<Option<String>, Stumble> {
    match step {
        TestStep::Play(moves) => table.play(moves, span)?,
        TestStep::Chance(outcome) => table.draw(outcome)?,
        TestStep::End(interruption, player) => table.end(*interruption, player.as_ref(), span)?,
        TestStep::Snapshot { .. } => facts.extend(pieces(&table.played).into_iter().chain(legal(table, None)?)),
        TestStep::Expect(claim) => {
            match claim {
                Claim::Reaches(from, _) => facts.extend(legal(table, Some(table.vocabulary.cell(from)?))?),
                Claim::MoveCount(_) => facts.extend(legal(table, None)?),
                _ => {}
            }
            // A move stays refused though a stranger refuses it first.
            let illegal = if let Claim::Refused { typed, .. } = claim {
                Some(Claim::Refused { typed: typed.clone(), rule: None, reason: None })
            } else {
                None
            };
            let finding = claims::judge(table, illegal.as_ref().unwrap_or(claim))?;
            return Ok((!finding.holds).then_some(finding.found));
        }
    }
    Ok(None)
}

/// The legal decisions, or those that start on one cell.
fn legal(table: &TestTable, from: Option<model::Cell>) -> Result<Vec<String>, Stumble> {
    let mut legal = table.played.legal()?;
    legal.retain(|decision| from.is_none() || decision.cells().next() == from);
    Ok(legal
        .iter()
        .map(|decision| format!("the move {} is legal", table.played.game().decision_text(decision)))
        .collect())
}

fn pieces(played: &Match) -> Vec<String> {
    let (info, view, mut facts) = (played.game().info(), played.view(Viewer::Referee), Vec::new());
    for piece in &view.pieces {
        let cell = &info.cells[piece.cell.index()].name;
        let kind = piece.kind.map_or("piece", |kind| &info.words[kind.index()]);
        facts.push(format!("{} {kind} is on {cell}", info.players[piece.owner.index()]));
        facts.extend(piece.tags.iter().map(|tag| format!("{} is on {cell}", info.words[tag.index()])));
    }
    let vacant = (0..).zip(&info.cells).filter(|(index, _)| view.pieces.iter().all(|piece| piece.cell.0 != *index));
    facts.extend(vacant.map(|(_, cell)| format!("{} is empty", cell.name)));
    facts
}
