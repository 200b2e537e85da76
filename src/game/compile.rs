//! From a recipe to a game, through every stage.

use super::{Compiled, Game};
use compiler::{self, Compilation, Form, plain_spelling};
use language::check::{self, CheckedRules, Rulebook};
use language::syntax;
use machine::{Engine, Gear};
use model::source::{Diagnostic, Diagnostics, Severity, SourceFile};
use model::with_deep_stack;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// Rules that take more than this share of a budget are compiled both ways at once, so that what loads for one
/// command loads for all.
const DOUBTFUL_EFFORT: f64 = 0.05;

/// Everything that fixes a game's rules. It names no file on disk, so a save can hold it whole.
/// Fields may be added, so build one with `..Recipe::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// In load order: the prelude, a base game, its includes, a game that extends it, its includes, house rules.
    /// The CSV files and pictures that a file names come straight after it.
    pub files: Vec<SourceFile>,
    /// Rules or moves to drop. Hyphens and underscores are alike.
    pub without: Vec<String>,
    pub options: BTreeMap<String, String>,
}

impl Recipe {
    /// For a recipe that a rule was taken out of: the settings of that rule's options go with it.
    #[doc(hidden)]
    pub fn less_stray_options(mut self) -> Self {
        if let Ok(book) = with_deep_stack(|| rulebook(&self)) {
            let known: Vec<_> =
                book.options.iter().map(|option| plain_spelling(&book.name(option.name).text)).collect();
            self.options.retain(|name, _| known.contains(&plain_spelling(name)));
        }
        self
    }
}

impl Game {
    /// Parses, stacks, checks and optimises a recipe's files.
    pub fn compile(recipe: Recipe) -> Result<Game, Diagnostics> {
        Self::compile_as(recipe, Form::default())
    }

    fn compile_as(recipe: Recipe, form: Form) -> Result<Game, Diagnostics> {
        let book = with_deep_stack(|| rulebook(&recipe)).map_err(|list| diagnostics(&recipe, list))?;
        Self::build(Arc::new(recipe), Arc::new(book), form)
    }

    /// The same game on the plain program, which goes cell by cell and reports events and refusals. Compiled once.
    pub fn plain(&self) -> Result<Game, Diagnostics> {
        if self.0.form.is_plain {
            return Ok(self.clone());
        }
        let build = || Self::build(self.0.recipe.clone(), self.0.book.clone(), Form { is_plain: true, ..self.0.form });
        self.0.plain.get_or_init(build).clone()
    }

    /// The same game, but that its plain program reads the promises. This one must not be plain itself.
    #[doc(hidden)]
    pub fn checking_promises(&self) -> Game {
        if self.0.book.promises.is_empty() || self.0.form.checks_promises {
            return self.clone();
        }
        with_same_program(self, Form { checks_promises: true, ..self.0.form }, Gear::Native)
    }

    /// The same game on a plain program that also leaves a trail through the text.
    #[doc(hidden)]
    pub fn probed(&self) -> Result<Game, Diagnostics> {
        Self::build(self.0.recipe.clone(), self.0.book.clone(), probed_form())
    }

    #[doc(hidden)]
    pub fn compile_probed(recipe: Recipe) -> Result<Game, Diagnostics> {
        Self::compile_as(recipe, probed_form())
    }

    /// Its rules as they were checked.
    #[doc(hidden)]
    pub fn rulebook(&self) -> &Rulebook {
        &self.0.book
    }

    fn build(recipe: Arc<Recipe>, book: Arc<Rulebook>, form: Form) -> Result<Game, Diagnostics> {
        let compiled = with_deep_stack(|| compiler::compile(&book, &recipe.options, form));
        let Compilation { program, info, effort } = compiled.map_err(|list| diagnostics(&recipe, list))?;
        let program = Arc::new(program);
        let mut hasher = DefaultHasher::new();
        (&recipe, form).hash(&mut hasher);
        let game = Game(Arc::new(Compiled {
            recipe,
            book,
            form,
            info,
            // The plain program is the meaning, so it relies on nothing special.
            engine: Engine::new(program.clone(), if form.is_plain { Gear::Portable } else { Gear::Native }),
            program,
            fingerprint: hasher.finish(),
            plain: Default::default(),
            idle_machines: Default::default(),
            annex: Default::default(),
        }));
        if effort > DOUBTFUL_EFFORT {
            game.plain()?;
        }
        Ok(game)
    }
}

/// As [`Game::compile`], with every handler and action called and none copied.
pub fn compile_with_calls(recipe: Recipe) -> Result<Game, Diagnostics> {
    Game::compile_as(recipe, Form { calls_everything: true, ..Form::default() })
}

/// The same program in another gear, for tests. The two games share their states.
pub fn in_gear(game: &Game, gear: Gear) -> Game {
    with_same_program(game, game.0.form, gear)
}

fn with_same_program(game: &Game, form: Form, gear: Gear) -> Game {
    let Compiled { recipe, book, info, program, fingerprint, .. } = &*game.0;
    Game(Arc::new(Compiled {
        recipe: recipe.clone(),
        book: book.clone(),
        form,
        info: info.clone(),
        program: program.clone(),
        fingerprint: *fingerprint,
        engine: Engine::new(program.clone(), gear),
        plain: Default::default(),
        idle_machines: Default::default(),
        annex: Default::default(),
    }))
}

fn probed_form() -> Form {
    Form { is_plain: true, is_probed: true, ..Form::default() }
}

fn diagnostics(recipe: &Recipe, mut list: Vec<Diagnostic>) -> Diagnostics {
    list.sort_by_key(|diagnostic| diagnostic.span);
    Diagnostics { files: recipe.files.clone(), list }
}

/// Where a file has mistakes, the errors are those and what else is wrong with the parts that were read.
fn rulebook(recipe: &Recipe) -> Result<Rulebook, Vec<Diagnostic>> {
    syntax::check_size(&recipe.files).map_err(|error| vec![error])?;
    let (mut trees, mut mistakes) = (Vec::new(), Vec::new());
    for (number, source) in (0..).zip(&recipe.files) {
        let parsed = syntax::parse_file(source, number);
        trees.push(parsed.tree);
        mistakes.extend(parsed.errors);
    }
    let mut errors = match check::check(&recipe.files, &trees, &recipe.without) {
        Ok(CheckedRules { book, refusals }) if refusals.is_empty() && mistakes.is_empty() => return Ok(book),
        Ok(CheckedRules { book, refusals }) => [refusals, book.findings].concat(),
        Err(errors) => errors,
    };
    let follows = |error: &Diagnostic| syntax::may_follow_from_mistakes(error, &recipe.files, &trees);
    errors.retain(|error| error.severity == Severity::Error && (mistakes.is_empty() || !follows(error)));
    Err([mistakes, errors].concat())
}
