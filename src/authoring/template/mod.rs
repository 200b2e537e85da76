//! The files that people start from.

use game::{Fault, Game, Status};
use language::syntax;
use model::source::{Diagnostic, Diagnostics, SourceFile, Span};
use model::{Decision, NameKind, Random};

/// A test stops here, even if the first turn has not ended.
const MAX_STEPS: usize = 200;

/// A small whole game, with tests.
pub fn game(name: &str) -> String {
    named(include_str!("game.rules"), name)
}

/// What `--template` calls the card game.
pub const CARDS: &str = "cards";

/// A small card game with tests, and the CSV file of its cards, which it knows as `sheet`.
pub fn card_game(name: &str, sheet: &str) -> (String, &'static str) {
    (named(&include_str!("cards.rules").replace("cards.csv", sheet), name), include_str!("cards.csv"))
}

fn named(template: &str, name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    let title: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    template.replace("TITLE", &title).replacen("game NAME", &format!("game {name}"), 1)
}

/// A game's own template, with a new name for its first rule. That name is replaced wherever it stands, alone or as a
/// part of a longer one: `my_power`, `use_my_power`.
pub fn renamed(template: &SourceFile, name: &str) -> Result<String, Diagnostics> {
    let refuse = |list| Diagnostics { files: vec![template.clone()], list };
    let tree = syntax::parse(&template.text, 0).whole().map_err(refuse)?;
    let Some(rule) = tree.rules.first() else {
        let error = Diagnostic::error(Span::default(), "this template holds no rule");
        return Err(refuse(vec![error.hint("write `rule NAME for GAME { ... }`; `new` replaces that name")]));
    };
    let (text, old) = (&template.text, rule.name.text.as_str());
    let game = rule.game.as_ref().map_or(0..0, |game| game.span.start as usize..game.span.end as usize);
    let is_whole = |&start: &usize| {
        let (before, after) = (&text[..start], &text[start + old.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) && !game.contains(&start)
    };
    let (mut renamed, mut copied) = (String::new(), 0);
    for start in text.match_indices(old).map(|(start, _)| start).filter(is_whole) {
        renamed.extend([&text[copied..start], name]);
        copied = start + old.len();
    }
    renamed += &text[copied..];
    // A name of another length puts a table out of line.
    let is_tidy = syntax::format(text).is_ok_and(|tidy| tidy == *text);
    Ok(syntax::format(&renamed).ok().filter(|_| is_tidy).unwrap_or(renamed))
}

/// Whether a name would clash with one of the game's, once a template had given it to its rule and its tag or token.
pub fn is_taken(game: &Game, name: &str) -> bool {
    let is_verb = |kind| matches!(kind, NameKind::Move | NameKind::Action | NameKind::Event | NameKind::Group);
    game.info().names.iter().any(|known| known.name == name && !is_verb(known.kind))
        || game.info().cell_named(name).is_some()
}

/// What `--template` calls the house rule that fits any game.
pub const TURN_LIMIT: &str = "turn-limit";

/// A house rule that fits any game.
pub fn house_rule(name: &str, game: &str) -> String {
    let parts: Vec<_> = include_str!("house_rule.rules").split("NAME").map(|part| part.replace("GAME", game)).collect();
    parts.join(name)
}

/// A test of that house rule, made by playing the first turn of the game that it is stacked on.
pub fn first_turn_test(name: &str, game: &Game) -> Result<String, Fault> {
    let counter = format!("{name}_turns");
    let count = |state: &_| game.position(state).state.vars.get(&counter).and_then(|count| count.as_i64()).unwrap_or(0);
    let (mut state, mut random, mut steps) = (game.start()?, Random::new(1), String::new());
    for _ in 0..MAX_STEPS {
        let step = match game.status(&state) {
            // A test declines these unasked.
            Status::Decide(prompt) if prompt.is_afterthought => {
                state = game.apply(&state, &Decision::STOP)?;
                continue;
            }
            Status::Decide(_) if count(&state) == 0 => "play",
            Status::Chance if count(&state) == 0 => "chance",
            _ => break,
        };
        let decision = game.random_decision(&state, &mut random)?;
        steps += &format!("  {step} {}\n", game.decision_text(&decision));
        state = game.apply(&state, &decision)?;
    }
    Ok(format!("\ntest \"the first turn is counted\" {{\n{steps}  expect {counter} = {}\n}}\n", count(&state)))
}
