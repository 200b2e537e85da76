//! Follows `extends`, `include` and `--with` to a list of files in load order.

mod attachments;
mod needs;
mod packs;

use super::files::has_extension;
use super::location::{Location, typed_form};
use super::preset::{self, NamedRule, Preset};
use super::{GameChoice, Sources, Workspace};
use crate::Game;
use language::syntax::{self, ast};
use model::ordering::IntoTree;
use model::source::{Diagnostic, Diagnostics, SourceFile, Span, suggest};
use needs::RuleNeeds;
use std::collections::BTreeSet;
use std::path::PathBuf;

type GatherResult<T> = Result<T, Vec<Diagnostic>>;

impl Workspace {
    /// Reads a choice's preset and files.
    pub fn sources(&self, choice: &GameChoice) -> Result<Sources, Diagnostics> {
        let mut gatherer = Gatherer::new(self);
        let mut sources = match gatherer.follow(choice) {
            Ok(sources) => sources,
            Err(errors) => return Err(gatherer.with_mistakes(errors)),
        };
        if !gatherer.unread.is_empty() {
            let errors = std::mem::take(&mut gatherer.unread);
            return Err(gatherer.with_mistakes(errors));
        }
        gatherer.put_files_in(&mut sources);
        if !gatherer.broken.is_empty() {
            // This tells the mistakes together with whatever else is wrong.
            Game::compile(sources.recipe.clone())?;
        }
        Ok(sources)
    }

    /// As many of a choice's files as can be found, whatever is wrong with them.
    pub fn sources_so_far(&self, choice: &GameChoice) -> Sources {
        let mut gatherer = Gatherer::new(self);
        let mut sources = gatherer.follow(choice).unwrap_or_default();
        gatherer.put_files_in(&mut sources);
        sources
    }
}

struct Gatherer<'a> {
    workspace: &'a Workspace,
    /// In the order in which they were read, which is the order that the spans of errors refer to.
    files: Vec<SourceFile>,
    /// What is known of each of `files`.
    opened: Vec<Opened>,
    /// Indices of `files`, in load order.
    order: Vec<usize>,
    /// The chosen game, then the one that it extends, and so on.
    games: Vec<usize>,
    /// The files with mistakes in how they are written.
    broken: Vec<syntax::Parsed>,
    /// The presets that have been taken up.
    presets: Vec<usize>,
    /// Why some CSV files and pictures could not be read.
    unread: Vec<Diagnostic>,
}

struct Opened {
    location: Location,
    identity: PathBuf,
    header: Option<ast::GameHeader>,
    includes: Vec<ast::Name>,
    /// The game that its first `rule ... for` names.
    made_for: Option<ast::Name>,
    /// Those of the clauses outside any rule, then each rule's.
    ties: Vec<RuleNeeds>,
    /// The CSV files and pictures that it names.
    attachments: Vec<usize>,
}

impl Opened {
    fn new(identity: PathBuf, location: Location) -> Self {
        let (header, includes, made_for, ties, attachments) = Default::default();
        Self { location, identity, header, includes, made_for, ties, attachments }
    }

    fn rule_names(&self) -> impl Iterator<Item = &str> {
        self.ties.iter().filter_map(|ties| ties.rule.as_deref())
    }

    fn declares(&self, rule: &str) -> bool {
        self.rule_names().any(|name| name == rule)
    }
}

impl<'a> Gatherer<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        let (files, opened, order, games, broken, presets, unread) = Default::default();
        Self { workspace, files, opened, order, games, broken, presets, unread }
    }

    fn put_files_in(&self, sources: &mut Sources) {
        for &index in self.order.iter().flat_map(|file| [file].into_iter().chain(&self.opened[*file].attachments)) {
            sources.recipe.files.push(self.files[index].clone());
            sources.paths.push(self.opened[index].location.disk_path(self.workspace));
        }
    }

    /// The mistakes in the files read so far, then those of some errors that do not follow from them.
    fn with_mistakes(self, mut errors: Vec<Diagnostic>) -> Diagnostics {
        if !self.broken.is_empty() {
            let trees = self.broken.iter().map(|parsed| &parsed.tree);
            errors.retain(|error| !syntax::may_follow_from_mistakes(error, &self.files, trees.clone()));
        }
        let mistakes = self.broken.into_iter().flat_map(|parsed| parsed.errors);
        Diagnostics { files: self.files, list: mistakes.chain(errors).collect() }
    }

    /// Reads every file. The result has all but those files.
    fn follow(&mut self, choice: &GameChoice) -> GatherResult<Sources> {
        let typed = |text: &String| NamedRule { text: text.clone(), folder: Location::own(""), span: None };
        let (mut game, mut preset, mut sources) = (typed(&choice.game), Preset::default(), Sources::default());
        if has_extension(&choice.game, "toml") {
            let location = Location::own(&choice.game);
            let index = self.read(location.clone(), None)?;
            self.presets.push(index);
            preset = preset::read(&self.files[index].text, index as u16, &location.parent())?;
            game = preset.game.take().ok_or_else(|| vec![preset::names_no_game(index as u16)])?;
            sources.preset = location.disk_path(self.workspace);
        }

        let prelude = self.read(Location::prelude(), None)?;
        self.order.push(prelude);
        let location = self.locate(&game, "game", &[Location::shipped("")])?;
        let chosen = self.open(location, game.span)?;
        let is_house_rule = self.opened[chosen].header.is_none();
        let base = if is_house_rule { self.game_of_house_rule(chosen)? } else { chosen };
        sources.game_folder = Some(self.opened[base].location.namesake());
        self.add_game(base)?;
        self.add(chosen)?;
        self.take_up(preset, &mut sources)?;
        let GameChoice { without, options, opening, .. } = choice.clone();
        let with = choice.with.iter().map(typed).collect();
        self.take_up(Preset { with, without, options, opening, ..Preset::default() }, &mut sources)?;
        if self.workspace.loads_needed_rules {
            self.add_needed_rules(&sources.recipe.without)?;
        }
        Ok(sources)
    }

    fn game_of_house_rule(&mut self, index: usize) -> GatherResult<usize> {
        let Opened { location, made_for, .. } = &self.opened[index];
        let Some(game) = made_for.clone() else {
            let error = Diagnostic::error(Span { file: index as u16, start: 0, end: 0 }, "this file names no game");
            let hint = "start with `game NAME` or `rule NAME for GAME`, or add this file to a game with `--with`";
            return Err(vec![error.hint(hint)]);
        };
        let folders = [location.parent(), location.parent().parent(), Location::shipped("")];
        self.open_game(&game, &folders, index)
    }

    /// Opens the game that the file `asker` names. A file never finds itself, so a copy may extend its original.
    fn open_game(&mut self, name: &ast::Name, folders: &[Location], asker: usize) -> GatherResult<usize> {
        let mut files = self.files_in(folders);
        files.retain(|file| file.identity(self.workspace) != self.opened[asker].identity);
        let location = pick(&name.text, &files).ok_or_else(|| unknown("game", &name.text, Some(name.span), &files))?;
        let index = self.open(location, Some(name.span))?;
        if self.opened[index].header.is_none() {
            let error = Diagnostic::error(name.span, format!("{} is not a game", self.files[index].name));
            return Err(vec![error.hint("a game's file has a line `game NAME`")]);
        }
        Ok(index)
    }

    fn add_game(&mut self, index: usize) -> GatherResult<()> {
        self.games.push(index);
        let Opened { location, header, .. } = &self.opened[index];
        if let Some(name) = header.as_ref().and_then(|header| header.extends.clone()) {
            let base = self.open_game(&name, &[location.parent(), Location::shipped("")], index)?;
            if self.games.contains(&base) {
                let circle: Vec<_> = self.games.iter().chain([&base]).map(|&game| &*self.files[game].name).collect();
                let error = Diagnostic::error(name.span, "these games extend each other in a circle");
                return Err(vec![error.hint(circle.join(" extends "))]);
            }
            self.add_game(base)?;
        }
        self.add(index)
    }

    fn add_rules(&mut self, index: usize, span: Option<Span>) -> GatherResult<()> {
        if self.opened[index].header.is_some() && !self.games.contains(&index) {
            let message = format!("{} is a whole game, not a house rule", self.files[index].name);
            return Err(vec![
                Diagnostic::error(span, message).hint("to build on a game, write `game NAME extends BASE`"),
            ]);
        }
        self.add(index)
    }

    /// Puts a file in the load order, and then what it includes. A file that is there already stays where it is.
    fn add(&mut self, index: usize) -> GatherResult<()> {
        if self.order.contains(&index) {
            return Ok(());
        }
        match self.order.iter().position(|&other| self.is_copy_of(index, other)) {
            Some(original) => self.order[original] = index,
            None if self.order.iter().any(|&other| self.is_copy_of(other, index)) => return Ok(()),
            None => self.order.push(index),
        }
        let mut includes = std::mem::take(&mut self.opened[index].includes);
        let mut seen = BTreeSet::new();
        includes.retain(|name| seen.insert(typed_form(&name.text)));
        if includes.is_empty() {
            return Ok(());
        }
        let location = &self.opened[index].location;
        let files = self.files_in(&[vec![location.namesake(), location.parent()], self.house_rule_folders()].concat());
        for name in includes {
            let span = Some(name.span);
            let location = pick(&name.text, &files).ok_or_else(|| unknown("rule file", &name.text, span, &files))?;
            let included = self.open(location, span)?;
            self.add_rules(included, span)?;
        }
        Ok(())
    }

    /// Whether a file is the user's copy of a shipped house rule: it has the same name, and so has a rule in it.
    fn is_copy_of(&self, copy: usize, original: usize) -> bool {
        let (copy, original) = (&self.opened[copy], &self.opened[original]);
        original.location.is_shipped
            && !copy.location.is_shipped
            && original.header.is_none()
            && copy.location.short_name() == original.location.short_name()
            && copy.rule_names().any(|name| original.declares(name))
    }

    /// A copy of a shipped game finds the original's house rules too.
    fn house_rule_folders(&self) -> Vec<Location> {
        let games = self.games.iter().map(|&game| &self.opened[game]);
        let shipped = games.clone().flat_map(|game| &game.header).map(|header| typed_form(&header.name.text));
        let beside = games.map(|game| game.location.namesake());
        beside.chain(shipped.map(|name| Location::shipped(&name))).chain([Location::for_any_game()]).collect()
    }

    fn locate_house_rule(&self, request: &NamedRule) -> GatherResult<Location> {
        self.locate(request, "house rule", &self.house_rule_folders()).map_err(|errors| {
            let has_it = |game: &Location| pick(&request.text, &game.namesake().rule_files(self.workspace)).is_some();
            let Some(owner) = Location::shipped("").rule_files(self.workspace).into_iter().find(has_it) else {
                return errors;
            };
            let (owner, game) = (owner.short_name(), self.opened[self.games[0]].location.short_name());
            let message = format!("`{}` is a house rule for {owner}, not for {game}", request.text);
            vec![Diagnostic::error(request.span, message)]
        })
    }

    /// A path, or a name from one of `folders` or from the request's own.
    fn locate(&self, request: &NamedRule, what: &str, folders: &[Location]) -> GatherResult<Location> {
        let NamedRule { text, folder, span } = request;
        if has_extension(text, "rules") {
            return Ok(folder.join(text));
        }
        if text.contains(['/', '\\', '.']) {
            let error = Diagnostic::error(*span, format!("{text} is not a rule file"));
            return Err(vec![error.hint("the name of a rule file ends in `.rules`")]);
        }
        let files = self.files_in(&[folders, std::slice::from_ref(folder)].concat());
        pick(text, &files).ok_or_else(|| unknown(what, text, *span, &files))
    }

    fn files_in(&self, folders: &[Location]) -> Vec<Location> {
        folders.iter().flat_map(|folder| folder.rule_files(self.workspace)).collect()
    }

    /// Reads and parses a rule file, once.
    fn open(&mut self, location: Location, span: Option<Span>) -> GatherResult<usize> {
        let known = self.files.len();
        let index = self.read(location, span)?;
        if index == known {
            let parsed = syntax::parse(&self.files[index].text, index as u16);
            if !parsed.errors.is_empty() {
                self.broken.push(parsed.clone());
            }
            let tree = parsed.tree;
            self.attach(index, &tree);
            let opened = &mut self.opened[index];
            opened.ties = RuleNeeds::of(&tree);
            opened.made_for = tree.rules.into_iter().find_map(|rule| rule.game);
            (opened.header, opened.includes) = (tree.game, tree.includes);
        }
        Ok(index)
    }

    fn read(&mut self, location: Location, span: Option<Span>) -> GatherResult<usize> {
        let identity = location.identity(self.workspace);
        if let Some(index) = self.opened.iter().position(|opened| opened.identity == identity) {
            return Ok(index);
        }
        let file = location.read(self.workspace).map_err(|cause| {
            let error = Diagnostic::error(span, format!("cannot read {}: {cause}", location.name()));
            let others = location.parent().rule_files(self.workspace);
            let names: Vec<_> = others.iter().map(Location::short_name).collect();
            let close = suggest(&location.short_name(), names.iter().map(String::as_str));
            let close = close.filter(|_| !self.workspace.files.has(&identity));
            let hint = close.and_then(|name| pick(name, &others)).map(|file| format!("did you mean {}?", file.name()));
            vec![Diagnostic { hint, ..error }]
        })?;
        // A house rule may be both inside the program and on disk.
        let is_copy = |(other, opened): (&SourceFile, &Opened)| other.text == file.text && opened.header.is_none();
        if !has_extension(&file.name, "toml")
            && let Some(index) = self.files.iter().zip(&self.opened).position(is_copy)
        {
            return Ok(index);
        }
        self.files.push(file);
        self.opened.push(Opened::new(identity, location));
        syntax::check_size(&self.files).map_err(|error| vec![Diagnostic { span, ..error }])?;
        Ok(self.files.len() - 1)
    }
}

fn pick(name: &str, files: &[Location]) -> Option<Location> {
    let name = typed_form(name);
    files.iter().find(|file| file.short_name() == name).cloned()
}

fn unknown(what: &str, name: &str, span: Option<Span>, files: &[Location]) -> Vec<Diagnostic> {
    let known: BTreeSet<_> = files.iter().map(Location::short_name).into_tree();
    let known: Vec<_> = known.iter().map(String::as_str).collect();
    let typed = typed_form(name);
    let longer: Vec<_> = known.iter().copied().filter(|known| typed.len() > 2 && known.contains(&typed)).collect();
    // In a rule file, names are written with underscores.
    let spelt = |name: &str| if span.is_some() { name.replace('-', "_") } else { name.to_owned() };
    let hint = match suggest(&typed, known.iter().copied()) {
        _ if !longer.is_empty() => format!("did you mean `{}`?", spelt(&longer.join("` or `"))),
        Some(close) => format!("did you mean `{}`?", spelt(close)),
        None if known.is_empty() || span.is_some() => format!("put a file named `{name}.rules` in the same folder"),
        None => format!("give the path of a `.rules` file, or one of: {}", known.join(", ")),
    };
    vec![Diagnostic::error(span, format!("there is no {what} named `{name}`")).hint(hint)]
}
