//! Finds a name's uses and hooks: in the files that are loaded, and in the house rules and tests around them.

use super::analysis::Analysis;
use super::context::{self, has_word, short_name};
use super::symbols::Symbol;
use game::load::{self, GameChoice, Workspace, has_extension, typed_form};
use language::syntax;
use model::ordering::IntoTree;
use model::source::{SourceFile, Span};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A run of bytes in some file.
#[derive(PartialEq)]
pub struct FileRange {
    pub source: SourceFile,
    /// `None` for a file from inside the program.
    pub path: Option<PathBuf>,
    pub range: Range<usize>,
}

impl FileRange {
    /// A file inside the program is one with its copy on disk.
    fn is_in_file_of(&self, other: &Self) -> bool {
        match (&self.path, &other.path) {
            (Some(one), Some(other)) => one == other,
            _ => self.source.text == other.source.text,
        }
    }
}

/// What is the same about a symbol in every analysis that has it.
#[derive(PartialEq)]
pub(super) struct Identity<'a> {
    word: &'a str,
    /// The short name and the text of the file that declares it, and where.
    declared: Option<(String, &'a str, u32)>,
    is_a_verb: bool,
}

impl Analysis {
    pub fn place(&self, span: Span) -> FileRange {
        let (source, path) = (self.source(span.file).clone(), self.paths[usize::from(span.file)].clone());
        FileRange { source, path, range: span.start as usize..span.end as usize }
    }

    /// Every use of the name at an offset, its declaration included.
    pub fn references(&self, workspace: &Workspace, offset: usize) -> Vec<FileRange> {
        self.search(workspace, offset, |_, uses| uses.iter().map(|&(span, _)| span).collect())
    }

    /// The clauses that hook, oblige, redefine or amend the name at an offset.
    pub fn hooks(&self, workspace: &Workspace, offset: usize) -> Vec<FileRange> {
        self.search(workspace, offset, |analysis, uses| {
            uses.first().map_or(Vec::new(), |&(_, symbol)| analysis.hooks_on(symbol))
        })
    }

    fn search(
        &self,
        workspace: &Workspace,
        offset: usize,
        find: impl Fn(&Analysis, &[(Span, Symbol)]) -> Vec<Span>,
    ) -> Vec<FileRange> {
        let Some((span, symbol)) = self.symbol_at(offset) else { return Vec::new() };
        let (wanted, mut places) = (self.identity(span, symbol), Vec::new());
        for analysis in [self].into_iter().chain(&self.neighbours(workspace, self.text(span))) {
            for place in find(analysis, &analysis.uses_of(&wanted)).into_iter().map(|span| analysis.place(span)) {
                if !places.iter().any(|known: &FileRange| known.range == place.range && known.is_in_file_of(&place)) {
                    places.push(place);
                }
            }
        }
        places
    }

    pub(super) fn identity(&self, span: Span, symbol: Symbol) -> Identity<'_> {
        let declared = self.declaration_of(symbol).filter(|_| !matches!(symbol, Symbol::Group(_)));
        Identity {
            word: self.text(span),
            declared: declared.map(|span| {
                (short_name(&self.source(span.file).name), self.source(span.file).text.as_str(), span.start)
            }),
            is_a_verb: matches!(symbol, Symbol::Group(_) | Symbol::Primitive(_)),
        }
    }

    pub(super) fn uses_of(&self, wanted: &Identity) -> Vec<(Span, Symbol)> {
        let files = (0..).zip(&self.files).filter(|(_, source)| has_word(&source.text, wanted.word));
        let symbols = files.flat_map(|(file, _)| self.symbols_in(file));
        symbols
            .filter(|&(span, symbol)| self.text(span) == wanted.word && self.identity(span, symbol) == *wanted)
            .collect()
    }

    /// The files that have a word and are for this game, but are not loaded with it.
    pub(super) fn neighbours(&self, workspace: &Workspace, word: &str) -> Vec<Analysis> {
        let mut seen: BTreeSet<String> = self.files.iter().map(|file| file.text.clone()).into_tree();
        let real_path = |path: &Path| workspace.files.real_path(&workspace.folder.join(path));
        let mut visited: BTreeSet<_> = self.paths.iter().flatten().filter_map(|path| real_path(path)).into_tree();
        let folders: BTreeSet<&Path> = self.paths.iter().flatten().filter_map(|path| path.parent()).into_tree();
        let mut found = Vec::new();
        for path in folders.into_iter().flat_map(|folder| context::rule_files_near(workspace, folder)) {
            if let Some(text) = context::read(workspace, &path)
                && has_word(&text, word)
                && real_path(&path).is_none_or(|real| visited.insert(real))
                && self.is_family(workspace, &path, &text)
            {
                seen.insert(text.clone());
                found.push(Analysis::of_path(workspace, &path, &text));
            }
        }
        for file in self.shipped_house_rules().filter(|file| !load::is_test_or_template(&file.name)) {
            if has_word(&file.text, word) && seen.insert(file.text.clone()) {
                let choice = GameChoice { with: vec![short_name(&file.name)], ..GameChoice::named(&self.choice.game) };
                found.push(Analysis::new(workspace.sources_so_far(&choice), file));
            }
        }
        found
    }

    /// Whether a file is for this game, or is a game that extends it.
    fn is_family(&self, workspace: &Workspace, path: &Path, text: &str) -> bool {
        let tree = syntax::parse(text, 0).tree;
        let game = match &tree.game {
            Some(header) => header.extends.as_ref().map(|base| typed_form(&base.text)).unwrap_or_default(),
            None => short_name(context::choice_for(workspace, path, text, &tree).game),
        };
        self.files.iter().zip(&self.trees).any(|(file, tree)| tree.game.is_some() && short_name(&file.name) == game)
    }

    /// The rule files that ship with this game, or for any game.
    pub(super) fn shipped_house_rules(&self) -> impl Iterator<Item = SourceFile> {
        let mut folders: Vec<String> = self.headers().map(|header| typed_form(&header.name.text)).collect();
        folders.push("any".into());
        load::shipped_files().into_iter().filter(move |file| {
            let folder = file.name.split_once('/').map(|(folder, _)| folder.to_owned());
            has_extension(&file.name, "rules") && folder.is_some_and(|folder| folders.contains(&folder))
        })
    }
}
