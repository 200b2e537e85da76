//! What `--with` takes: one house rule, or a pack of them in a folder or a preset.

use super::{GatherResult, Gatherer};
use crate::load::location::{Location, typed_form};
use crate::load::preset::{self, NamedRule, Preset};
use crate::load::{Sources, has_extension};
use language::edition::{PRESETS_SKIP_LETTERS, relettered};
use language::syntax;
use language::syntax::ast::{ClauseKind, Writing};
use model::source::Diagnostic;

impl Gatherer<'_> {
    /// Adds a preset's house rules, and then its other choices, which go before any made so far.
    pub(super) fn take_up(&mut self, preset: Preset, sources: &mut Sources) -> GatherResult<()> {
        for request in &preset.with {
            self.add_requested(request, sources)?;
        }
        let options = &mut sources.recipe.options;
        options.retain(|old, _| !preset.options.keys().any(|new| typed_form(new) == typed_form(old)));
        options.extend(preset.options);
        sources.recipe.without.extend(preset.without);
        let is_old = preset.version.is_some_and(|version| version < PRESETS_SKIP_LETTERS) && !preset.opening.is_empty();
        let skipped = if is_old { self.skipped_letters() } else { Vec::new() };
        sources.opening.extend(preset.opening.iter().map(|typed| relettered(typed, &skipped)));
        sources.seed = preset.seed.or(sources.seed);
        Ok(())
    }

    /// The letters that name no column, by the files that are loaded so far.
    fn skipped_letters(&self) -> Vec<char> {
        let trees = self.order.iter().map(|&file| syntax::parse(&self.files[file].text, 0).tree);
        let mut lists = trees.flat_map(|tree| tree.clauses).filter_map(|clause| match clause.kind {
            ClauseKind::Write(Writing::Columns { skipped }) => Some(skipped),
            _ => None,
        });
        lists.next_back().into_iter().flatten().filter_map(|letter| letter.text.to_lowercase().parse().ok()).collect()
    }

    fn add_requested(&mut self, request: &NamedRule, sources: &mut Sources) -> GatherResult<()> {
        let path = request.folder.join(&request.text);
        if has_extension(&request.text, "toml") {
            return self.add_preset(path, request, sources);
        }
        match self.locate_house_rule(request) {
            Ok(location) => self.open(location, request.span).and_then(|index| self.add_rules(index, request.span)),
            Err(_) if !request.text.is_empty() && path.is_folder(self.workspace) => self.add_folder(&path, request),
            Err(errors) if !request.text.contains(['/', '\\', '.']) => Err(errors),
            Err(_) => {
                let error = Diagnostic::error(request.span, format!("{} is not a rule file or a folder", request.text));
                Err(vec![error.hint("the name of a rule file ends in `.rules`, and that of a preset in `.toml`")])
            }
        }
    }

    /// A preset counts once, so presets may name one another.
    fn add_preset(&mut self, location: Location, request: &NamedRule, sources: &mut Sources) -> GatherResult<()> {
        let index = self.read(location.clone(), request.span)?;
        if self.presets.contains(&index) {
            return Ok(());
        }
        self.presets.push(index);
        let preset = preset::read(&self.files[index].text, index as u16, &location.parent())?;
        if let Some(game) = &preset.game {
            self.add_game_of_preset(game)?;
        }
        self.take_up(preset, sources)
    }

    /// It must be the game being played, a game that this one extends, or a house rule's file, which stands for both.
    fn add_game_of_preset(&mut self, request: &NamedRule) -> GatherResult<()> {
        let location = self.locate(request, "game", &[Location::shipped("")])?;
        let index = self.open(location, request.span)?;
        let name_of = |index: usize| self.opened[index].header.as_ref().map(|header| typed_form(&header.name.text));
        let Some(wanted) = name_of(index) else { return self.add(index) };
        if self.games.iter().any(|&game| name_of(game).as_ref() == Some(&wanted)) {
            return Ok(());
        }
        let played = name_of(self.games[0]).unwrap_or_default();
        let error = Diagnostic::error(request.span, format!("this preset is for {wanted}, not for {played}"));
        Err(vec![error.hint("a preset with no `game` line can be added to any game")])
    }

    fn add_folder(&mut self, folder: &Location, request: &NamedRule) -> GatherResult<()> {
        let mut waiting = Vec::new();
        for location in folder.rule_files(self.workspace) {
            waiting.push(self.open(location, request.span)?);
        }
        if waiting.is_empty() {
            let error =
                Diagnostic::error(request.span, format!("there is no house rule in the folder {}", request.text));
            return Err(vec![error.hint("a pack is a folder of `.rules` files; folders inside it do not count")]);
        }
        // By name, but that a file waits for those that it needs.
        while !waiting.is_empty() {
            let waits_for = |file: usize, other: usize| {
                let mut needed = self.opened[file].ties.iter().flat_map(|ties| &ties.needs);
                file != other && needed.any(|rule| self.opened[other].declares(rule))
            };
            let ready = waiting.iter().position(|&file| !waiting.iter().any(|&other| waits_for(file, other)));
            self.add_rules(waiting.remove(ready.unwrap_or(0)), request.span)?;
        }
        Ok(())
    }
}
