//! Reads the CSV files and the pictures that a rule file names.

use super::{Gatherer, Opened};
use crate::load::location::Location;
use language::syntax::ast::{self, ClauseKind, Rows};
use language::syntax::{self, Spreadsheet, is_blank};
use model::source::{Attachment, Diagnostic, suggest};

const MOST_UNREAD: usize = 50;

/// What is wrong with a path, and perhaps how to mend it.
type PathProblem = (String, Option<String>);

impl Gatherer<'_> {
    /// They are looked for where its includes are: in the folder that is named like it, and beside it.
    pub(super) fn attach(&mut self, asker: usize, tree: &ast::File) {
        let location = &self.opened[asker].location;
        let folders = [location.namesake(), location.parent()];
        for clause in tree.all_clauses() {
            let ClauseKind::Cards(table) = &clause.kind else { continue };
            match &table.rows {
                Rows::Written(sheet) => self.attach_pictures(asker, sheet, &folders),
                Rows::File(path) => match self.attach_file(asker, &path.text, Attachment::Sheet, &folders) {
                    // The checker says what is wrong inside it.
                    Ok(file) => {
                        let Ok(sheet) = syntax::read_csv(&self.files[file].text, file as u16) else { continue };
                        let folders = [&folders[..], &[self.opened[file].location.parent()]].concat();
                        self.attach_pictures(asker, &sheet, &folders);
                    }
                    Err((message, hint)) => {
                        self.unread.push(Diagnostic { hint, ..Diagnostic::error(path.span, message) })
                    }
                },
                Rows::Multiplied { .. } => {}
            }
        }
    }

    fn attach_pictures(&mut self, asker: usize, sheet: &Spreadsheet, folders: &[Location]) {
        let Some(column) = sheet.pictures() else { return };
        for row in sheet.rows.iter().filter(|row| !is_blank(&row.cells[column].text)) {
            if syntax::check_size(&self.files).is_err() || self.unread.len() > MOST_UNREAD {
                return;
            }
            if let Err((problem, hint)) = self.attach_file(asker, &row.cells[column].text, Attachment::Picture, folders)
            {
                self.unread.push(Diagnostic { hint, ..sheet.error(row, column, &problem) });
            }
        }
    }

    /// Capitals make no difference, as on the system where the table may have been written.
    fn find_in(&self, folder: &Location, path: &str) -> Option<Location> {
        path.split('/').try_fold(folder.clone(), |folder, part| {
            let alike = folder.contents(self.workspace).into_iter().map(|it| it.file_name());
            let alike = alike.filter(|name| name.to_lowercase() == part.to_lowercase());
            match alike.max_by_key(|name| name == part) {
                Some(name) => Some(folder.join(name)),
                // The folder of a shipped file, or of a text that stands in for a file, is not listed.
                None => Attachment::named(part).is_none().then(|| folder.join(part)),
            }
        })
    }

    fn attach_file(
        &mut self,
        asker: usize,
        written: &str,
        sort: Attachment,
        folders: &[Location],
    ) -> Result<usize, PathProblem> {
        let path = Attachment::path_from(written);
        if Attachment::named(&path) != Some(sort) {
            let (wanted, hint) = match sort {
                Attachment::Sheet => ("a CSV file", "save the sheet as CSV, with a name that ends in `.csv`"),
                Attachment::Picture => ("a picture's file", "its name ends in `.png`, `.jpg`, `.webp` or `.svg`"),
            };
            return Err((format!("{written} is not {wanted}"), Some(hint.into())));
        } else if !Attachment::is_plain_path(&path) {
            let hint = "put it beside the rules, or in a folder there, and give its path from the rules";
            return Err((format!("{written} lies outside the folder of the rules"), Some(hint.into())));
        }
        let Some(location) = folders.iter().find_map(|folder| self.find_in(folder, &path)) else {
            let near = folders.iter().flat_map(|folder| folder.join(&path).parent().contents(self.workspace));
            let names: Vec<String> = near.map(|file| file.file_name()).collect();
            let others = names.iter().map(String::as_str).filter(|name| Attachment::named(name) == Some(sort));
            let hint =
                suggest(&folders[0].join(&path).file_name(), others).map(|close| format!("did you mean {close}?"));
            return Err((format!("there is no file {written} beside the rules"), hint));
        };
        let known = self.opened[asker].attachments.iter().find(|&&file| self.opened[file].location == location);
        if let Some(&file) = known {
            return Ok(file);
        }
        let unreadable = |cause| (format!("cannot read {}: {cause}", location.name()), None);
        self.files.push(location.read(self.workspace).map_err(unreadable)?);
        self.opened.push(Opened::new(location.identity(self.workspace), location));
        self.opened[asker].attachments.push(self.files.len() - 1);
        syntax::check_size(&self.files).map_err(|error| (error.message, None))?;
        Ok(self.files.len() - 1)
    }
}
