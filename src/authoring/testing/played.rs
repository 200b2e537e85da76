//! Runs a test again, on other rules.

use super::coverage::{Coverage, PlayedTest};
use super::parse::parse;
use super::script::TestRun;
use game::load::GameChoice;
use game::{Game, Recipe};
use language::syntax::{self, ast};
use model::ordering::IntoTree;
use model::source::SourceFile;

impl PlayedTest {
    pub fn recipe(&self) -> &Recipe {
        self.played.game().recipe()
    }

    /// What its own steps say of its game.
    pub fn choice(&self) -> GameChoice {
        let script = parse(&self.test).unwrap_or_default();
        let texts = |names: Vec<ast::Name>| names.into_iter().map(|name| name.text).collect();
        GameChoice {
            with: texts(script.with),
            without: texts(script.without),
            options: script.options.into_iter().map(|(option, value)| (option.text, value.text)).into_tree(),
            ..GameChoice::named(script.game.unwrap_or_default().text)
        }
    }

    /// Whether it passes, with the same snapshots, on a game whose files are its own with other texts.
    pub fn passes_on(&self, game: &Game) -> bool {
        self.run(&self.source, &self.test, game).is_some_and(|again| {
            again.snapshots.len() == self.snapshots.len()
                && again.snapshots.iter().zip(&self.snapshots).all(|(new, old)| new.agrees_with(old))
        })
    }

    /// Runs the text of another test as if it stood in the same file. `None` if that fails.
    pub fn beside_it(&self, text: &str) -> Option<Self> {
        let test = syntax::parse(text, 0).whole().ok()?.tests.pop()?;
        self.run(&SourceFile { name: self.source.name.clone(), text: text.to_owned() }, &test, self.played.game())
    }

    fn run(&self, source: &SourceFile, test: &ast::Test, game: &Game) -> Option<Self> {
        let (mut run, mut coverage) = (TestRun::new(source, test), Coverage::default());
        run.own_text = self.own_file.map_or("", |file| &game.recipe().files[file].text);
        run.run(&parse(test).ok()?, Ok(game.clone()), Some(&mut coverage));
        coverage.tests.pop().filter(|_| run.problems.is_empty())
    }
}
