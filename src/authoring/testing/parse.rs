//! From the lines of a `test` block to a [`TestScript`].

use super::grammar::{Rule, StepParser};
use super::steps::{Claim, Lie, Located, Owned, PieceDescription, TestFact, TestScript, TestStep};
use super::syntax_error;
use language::syntax::ast::{Name, Test};
use model::Interruption;
use model::source::{Diagnostic, Span};
use pest::Parser;

/// Reads a test's steps, and reports every one that is wrong.
pub fn parse(test: &Test) -> Result<TestScript, Vec<Diagnostic>> {
    let mut script = TestScript::default();
    let mut errors = Vec::new();
    for line in &test.steps {
        let added = match StepParser::parse(Rule::step, &line.text) {
            Ok(mut pairs) => pairs.next().map_or(Ok(()), |pair| add_step(&mut script, &StepPart::new(pair, line.span))),
            Err(error) => Err(syntax_error::describe(&error, line)),
        };
        errors.extend(added.err());
    }
    let checks = script.steps.iter().any(|step| matches!(step.what, TestStep::Expect(_) | TestStep::Snapshot { .. }));
    if errors.is_empty() && !checks && script.load_errors.is_empty() {
        errors.push(Diagnostic::error(test.span, "this test checks nothing").hint("add an `expect` or a `snapshot`"));
    }
    if errors.is_empty() { Ok(script) } else { Err(errors) }
}

/// One step that stands in no file; `None` if it is wrong.
pub fn parse_step(text: &str) -> Option<TestScript> {
    let mut script = TestScript::default();
    let pair = StepParser::parse(Rule::step, text).ok()?.next()?;
    add_step(&mut script, &StepPart::new(pair, Span::default())).ok().map(|()| script)
}

fn add_step(script: &mut TestScript, step: &StepPart) -> Result<(), Diagnostic> {
    check_order(script, step)?;
    let written = |what, span| Located { what, span };
    match step.rule {
        Rule::game => script.game = Some(step.name(Rule::file_name)),
        Rule::with => script.with.extend(step.names(Rule::file_name)),
        Rule::without => script.without.extend(step.names(Rule::file_name)),
        Rule::set => {
            let settings = step.all(Rule::setting);
            script.options.extend(settings.map(|setting| (setting.name(Rule::file_name), setting.name(Rule::value))));
        }
        Rule::given => {
            for item in step.items() {
                match item.rule {
                    Rule::the_start => script.from_the_start = true,
                    _ => script.given.push(Located { what: fact(item)?, span: item.token.span }),
                }
            }
        }
        Rule::play => script.steps.push(written(TestStep::Play(step.names(Rule::move_text)), step.token.span)),
        Rule::chance => {
            let outcomes = step.names(Rule::move_text).into_iter();
            script.steps.extend(outcomes.map(|outcome| written(TestStep::Chance(outcome), step.token.span)));
        }
        Rule::ending => {
            let interruption = match (step.has(Rule::word_resigns), step.has(Rule::word_runs)) {
                (true, _) => Interruption::Resign,
                (_, true) => Interruption::OutOfTime,
                _ => Interruption::AgreeDraw,
            };
            script.steps.push(written(TestStep::End(interruption, step.names(Rule::name).pop()), step.token.span));
        }
        Rule::expect => {
            for item in step.items() {
                let span = item.token.span;
                match item.rule {
                    Rule::load_error => script.load_errors.push(Located { what: item.name(Rule::text).text, span }),
                    _ => script.steps.push(written(TestStep::Expect(claim(item)?), span)),
                }
            }
        }
        _ => script.steps.push(written(TestStep::Snapshot { viewer: step.names(Rule::name).pop() }, step.token.span)),
    }
    Ok(())
}

fn check_order(script: &TestScript, step: &StepPart) -> Result<(), Diagnostic> {
    let under_way = !script.steps.is_empty();
    let problem = match step.rule {
        Rule::game if script.game.is_some() => "this test has already named its game",
        Rule::game | Rule::with | Rule::without | Rule::set if under_way => "the rules cannot change in mid-test",
        Rule::given if under_way => "a position cannot be given in mid-test",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(step.token.span, problem).hint("move this step to the top, or start another test"))
}

fn fact(node: &StepPart) -> Result<TestFact, Diagnostic> {
    Ok(match node.rule {
        Rule::drawing => {
            let legend = node.all(Rule::legend).map(|entry| Ok((entry.name(Rule::symbol), description(entry)?)));
            TestFact::Drawing { picture: node.name(Rule::picture), legend: legend.collect::<Result<_, Diagnostic>>()? }
        }
        Rule::to_move => TestFact::ToMove(node.name(Rule::name)),
        Rule::vacant => TestFact::Vacant([node.names(Rule::cell), node.cells()].concat()),
        Rule::empty_store => TestFact::EmptyStore(owned(node)),
        Rule::contents => TestFact::Contents(owned(node), [node.names(Rule::name), node.names(Rule::number)].concat()),
        Rule::lying | Rule::on_top => {
            let lies =
                [(Rule::word_up, Lie::FaceUp), (Rule::word_down, Lie::FaceDown), (Rule::word_shuffled, Lie::Shuffled)];
            let lie = lies.into_iter().find(|lie| node.has(lie.0)).map_or(Lie::OnTop, |lie| lie.1);
            TestFact::Lying(owned(node), [node.names(Rule::name), node.names(Rule::number)].concat(), lie)
        }
        Rule::stored => TestFact::Stored { amount: amount(node)?, token: node.name(Rule::name), store: owned(node) },
        Rule::placed => TestFact::Placed { amount: amount(node)?, thing: description(node)?, cells: node.cells() },
        _ => {
            let listed = node.all(Rule::numbers).flat_map(|list| list.names(Rule::number));
            TestFact::Assigned { variable: owned(node), values: listed.chain(node.names(Rule::value)).collect() }
        }
    })
}

fn claim(node: &StepPart) -> Result<Claim, Diagnostic> {
    let wanted = !node.has(Rule::word_not);
    Ok(match node.rule {
        Rule::drawn => Claim::Drawn,
        Rule::kept => Claim::PromisesKept,
        Rule::lost => Claim::AllLose,
        Rule::is_out => Claim::Out { player: node.name(Rule::name), wanted },
        Rule::unseen => Claim::SeesCells { viewer: node.name(Rule::name), cells: node.cells(), wanted },
        Rule::unfinished => Claim::Unfinished,
        Rule::move_count => Claim::MoveCount(amount(node)?.unwrap_or_default()),
        Rule::piece_count => Claim::PieceCount(amount(node)?.unwrap_or_default(), owned(node)),
        Rule::odds => {
            let numbers = node.all(Rule::number).map(count).collect::<Result<Vec<_>, _>>()?;
            let out_of = numbers.get(1).copied().unwrap_or(1);
            if out_of == 0 {
                return Err(Diagnostic::error(node.token.span, "odds cannot be out of 0"));
            }
            Claim::Odds { outcome: node.name(Rule::outcome), chances: numbers[0], out_of }
        }
        Rule::wins => Claim::Wins(node.name(Rule::name)),
        Rule::decides => Claim::Decides(node.name(Rule::name)),
        Rule::reaches => Claim::Reaches(node.name(Rule::cell), node.cells()),
        Rule::fired => Claim::Fired { rule: node.name(Rule::file_name), wanted },
        Rule::sees => {
            let seen = node.children.last().expect("the grammar ends `sees` with a fact");
            Claim::Sees { viewer: node.name(Rule::name), fact: fact(seen)?, wanted }
        }
        Rule::shown => Claim::Shown(node.name(Rule::name), node.cells()),
        Rule::told => Claim::Told { viewer: node.name(Rule::name), words: node.name(Rule::text).text, wanted },
        Rule::verdict if node.has(Rule::word_legal) => Claim::Legal(node.name(Rule::judged_move)),
        Rule::verdict => Claim::Refused {
            typed: node.name(Rule::judged_move),
            rule: node.names(Rule::file_name).pop(),
            reason: node.names(Rule::text).pop().map(|reason| reason.text),
        },
        _ => Claim::Fact(fact(node)?),
    })
}

fn description(node: &StepPart) -> Result<PieceDescription, Diagnostic> {
    let mut tags = Vec::new();
    for list in &node.children {
        for tag in list.all(Rule::tag) {
            tags.push((tag.name(Rule::name), if list.rule == Rule::unworn { Some(0) } else { amount(tag)? }));
        }
    }
    Ok(PieceDescription { noun: owned(node), tags })
}

fn owned(node: &StepPart) -> Owned {
    let mut names: Vec<Name> = node.all(Rule::owned).flat_map(|owned| owned.names(Rule::name)).collect();
    let name = names.pop().expect("the grammar gives `owned` a name");
    Owned { owner: names.pop(), name }
}

fn amount(node: &StepPart) -> Result<Option<u64>, Diagnostic> {
    if node.has(Rule::word_no) { Ok(Some(0)) } else { node.all(Rule::number).next().map(count).transpose() }
}

fn count(number: &StepPart) -> Result<u64, Diagnostic> {
    number.token.text.parse().map_err(|_| Diagnostic::error(number.token.span, "a count cannot be below 0"))
}

/// A parsed part of a step, with its place in the file.
struct StepPart {
    rule: Rule,
    /// Its text, without spaces or quotes around it.
    token: Name,
    children: Vec<StepPart>,
}

impl StepPart {
    fn new(pair: pest::iterators::Pair<'_, Rule>, line: Span) -> Self {
        let whole = pair.as_str().trim_end();
        let is_quoted = matches!(pair.as_rule(), Rule::text | Rule::picture | Rule::file_name);
        let text = if is_quoted { whole.trim_matches('"') } else { whole };
        let quotes = (whole.len() - text.len()) / 2;
        let start = line.start + (pair.as_span().start() + quotes) as u32;
        let token = Name { text: text.to_owned(), span: Span { start, end: start + text.len() as u32, ..line } };
        Self { rule: pair.as_rule(), token, children: pair.into_inner().map(|child| Self::new(child, line)).collect() }
    }

    fn all(&self, rule: Rule) -> impl Iterator<Item = &StepPart> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    fn has(&self, rule: Rule) -> bool {
        self.all(rule).next().is_some()
    }

    fn names(&self, rule: Rule) -> Vec<Name> {
        self.all(rule).map(|child| child.token.clone()).collect()
    }

    fn name(&self, rule: Rule) -> Name {
        self.all(rule).next().expect("the grammar requires this part").token.clone()
    }

    fn cells(&self) -> Vec<Name> {
        self.all(Rule::cells).flat_map(|cells| cells.names(Rule::cell)).collect()
    }

    /// What follows the step's first word.
    fn items(&self) -> impl Iterator<Item = &StepPart> {
        self.children.iter().skip(1).filter(|child| child.rule != Rule::comma)
    }
}

#[cfg(test)]
mod tests {
    use language::syntax;

    fn errors(steps: &str, stack_bytes: usize) -> Vec<String> {
        let test = syntax::parse(&format!("test \"t\" {{ {steps} }}"), 0).tree.tests.remove(0);
        let reader = std::thread::Builder::new().stack_size(stack_bytes).spawn(move || super::parse(&test).err());
        reader.unwrap().join().unwrap().into_iter().flatten().map(|error| error.message).collect()
    }

    #[test]
    fn running_out_of_stack_is_not_called_a_mistake() {
        assert_eq!(errors("snapshot", 48 << 10), ["the program ran out of stack while reading this"]);
    }

    #[test]
    fn the_words_of_steps_are_names_too() {
        let steps = "given wins = 1, on = 2, red wins = 3, fired on a1, red man with fired on b1, 2 decides in bag\n\
            expect wins = 1, red wins = 3, red fired on a1, red decides is 2, red wins, armor fired, red decides";
        assert_eq!(errors(steps, 1 << 20), [""; 0]);
    }
}
