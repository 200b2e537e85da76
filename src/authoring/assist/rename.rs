//! Renames something wherever it is used, or says why that would change the rules.

use super::analysis::Analysis;
use super::search::FileRange;
use super::symbols::Symbol;
use game::load::Workspace;
use language::syntax;
use model::source::Span;

impl Analysis {
    /// The word at an offset, if it can be renamed.
    pub fn renameable(&self, offset: usize) -> Result<Span, String> {
        let (span, symbol) = self.symbol_at(offset).ok_or("There is no name here to rename.")?;
        let word = self.text(span);
        match self.declaration_of(symbol) {
            None => Err(format!("`{word}` is built in.")),
            Some(_) if matches!(symbol, Symbol::Game(_) | Symbol::File(_)) => {
                Err(format!("`{word}` is found by the name of its file. Rename the file, and then this."))
            }
            Some(declared) if self.paths[usize::from(declared.file)].is_none() => {
                Err(format!("`{word}` belongs to {}, which is shipped.", self.source(declared.file).name))
            }
            Some(_) => Ok(span),
        }
    }

    /// The places to write a new name in. It is tried first, on every file that would change.
    pub fn rename(&self, workspace: &Workspace, offset: usize, new: &str) -> Result<Vec<FileRange>, String> {
        let old = self.text(self.renameable(offset)?);
        if !syntax::is_name(new) {
            return Err(format!("`{new}` is not a name: use letters, digits and `_`."));
        }
        let mut places = self.references(workspace, offset);
        places.retain(|place| place.path.is_some());

        let mut renamed = workspace.clone();
        for file in places.chunk_by(|one, other| one.path == other.path) {
            let mut text = file[0].source.text.clone();
            file.iter().rev().for_each(|place| text.replace_range(place.range.clone(), new));
            renamed.overrides.extend(file[0].path.as_ref().map(|path| (path.to_string_lossy().into(), text)));
        }
        for before in [self].into_iter().chain(&self.neighbours(workspace, old)) {
            let Some(path) = &before.paths[usize::from(before.file)] else { continue };
            let text = renamed.overrides.get(&*path.to_string_lossy()).unwrap_or(&before.source(before.file).text);
            let after = Analysis::of_path(&renamed, path, text);
            if after.error_count > before.error_count || after.bindings() != before.bindings() {
                let file = path.file_name().unwrap_or_default().display();
                return Err(format!(
                    "Renaming `{old}` to `{new}` would break {file}, or change what a name there means."
                ));
            }
        }
        Ok(places)
    }

    /// For each word that stands for something, the file of its declaration and which of the words there that is.
    fn bindings(&self) -> Vec<Option<(u16, usize)>> {
        let by_file: Vec<_> = (0..self.files.len() as u16).map(|file| self.symbols_in(file)).collect();
        let number_of =
            |span: Span| (span.file, by_file[usize::from(span.file)].partition_point(|(word, _)| *word < span));
        by_file.iter().flatten().map(|&(_, symbol)| self.declaration_of(symbol).map(number_of)).collect()
    }
}
