//! Declares the tables, their cards and their columns. Clauses that have one name make one table.

use super::multiplied::{self, MAX_CARDS};
use super::{Declarer, cells};
use crate::check::names::{Nearness, Space};
use crate::check::rulebook::{Appearance, DeclaredName, Subject};
use crate::check::tables::{Column, Entry, Face, Holds, Table};
use crate::check::tree::NameId;
use crate::syntax::ast::{self, ClauseKind, Rows};
use crate::syntax::{NAME_HEADINGS, Row, Spreadsheet, is_blank, is_name, name_for, read_csv};
use model::source::{Attachment, Diagnostic, Picture, SourceFile, Span};
use model::{ClauseId, Look, NameKind};
use std::collections::BTreeMap;

/// A cell that is not blank, waiting until every card has its name.
pub(super) struct WrittenCell<'a> {
    pub clause: ClauseId,
    pub card: NameId,
    pub column: usize,
    sheet: &'a Spreadsheet,
    row: &'a Row,
    place: usize,
}

impl WrittenCell<'_> {
    pub fn text(&self) -> &str {
        &self.row.cells[self.place].text
    }

    pub fn span(&self) -> Span {
        self.row.cells[self.place].span
    }

    pub fn error(&self, problem: &str) -> Diagnostic {
        self.sheet.error(self.row, self.place, problem)
    }
}

/// Whether the rules of nearly any game need a name, so that a spreadsheet must not take it unawares.
pub(super) fn is_needed_name(name: &str) -> bool {
    let needed = ["me", "opponent", "players", "nobody", "next_player", "in_play", "score", "payoff", "visible"];
    needed.contains(&name) || matches!(name, "true" | "false")
}

impl Declarer<'_, '_> {
    pub(super) fn tables(&mut self, sources: &[SourceFile]) {
        let mut clauses = Vec::new();
        for (id, clause) in self.selection.numbered() {
            let ClauseKind::Cards(table) = &clause.kind else { continue };
            let from_file = if let Rows::File(path) = &table.rows { Some(sheet_at(sources, path)) } else { None };
            clauses.push((id, clause.span, table, from_file));
        }
        let mut written = Vec::new();
        for &(id, span, table, ref from_file) in &clauses {
            let declared = match (&table.rows, from_file) {
                (Rows::Multiplied { attributes, copies }, _) => {
                    self.multiplied(id, span, &table.name, attributes, copies)
                }
                (Rows::Written(sheet), _) | (_, Some(Ok(sheet))) => {
                    self.written(id, &table.name, sheet, sources).map(|cells| written.extend(cells))
                }
                (_, Some(Err(error))) => Err(error.clone()),
                (Rows::File(_), None) => unreachable!("each file has been read"),
            };
            if let Err(error) = declared {
                self.findings.refuse(error);
                self.findings.is_table_unread = true;
            }
        }
        self.fill_columns(&written);
    }

    fn multiplied(
        &mut self,
        clause: ClauseId,
        span: Span,
        table: &ast::Name,
        attributes: &[ast::Binder],
        copies: &Option<ast::Name>,
    ) -> Result<(), Diagnostic> {
        let faces = multiplied::faces(attributes)?;
        let card = |name: String| self.add(self.new_name(clause, &name, span, NameKind::Token));
        let cards: Vec<NameId> = multiplied::card_names(attributes, &faces).into_iter().map(card).collect();
        let mut run = cards.len();
        for (ast::Binder { name, domain, .. }, written) in attributes.iter().zip(faces) {
            let face = |face: &multiplied::WrittenFace| {
                face.number.map_or_else(|| Face::Word(self.word(clause, &face.text, face.span)), Face::Number)
            };
            let values: Vec<Face> = written.iter().map(face).collect();
            let holds = if written[0].number.is_some() { Holds::Number } else { Holds::Word };
            let column = self.column(clause, name, &name.text, holds, false);
            if self.book.columns[column].list.is_none() {
                let list = self.new_name(clause, &format!("{}s", name.text), domain.span, NameKind::Definition);
                self.book.columns[column].list = Some(self.add(list));
            }
            let column = &mut self.book.columns[column];
            if column.holds != holds && !column.entries.is_empty() {
                let message = format!("`{}` has numbers in one table, and words in another", name.text);
                return Err(Diagnostic::error(domain.span, message).hint("give one of them another name"));
            }
            // The last attribute changes fastest.
            (run, column.holds) = (run / values.len(), holds);
            for (&card, place) in cards.iter().zip((0..).map(|card| card / run % values.len())) {
                let (text, span) = (written[place].text.clone(), written[place].span);
                column.entries.insert(card, Entry { text, span, values: vec![values[place]] });
            }
        }
        if let Some(ast::Name { text, span }) = copies {
            let count = cells::number(text).ok_or_else(|| Diagnostic::error(*span, "this is too many copies"))?;
            let column = self.copies_column(clause, *span);
            let entry =
                |&card: &NameId| (card, Entry { text: text.clone(), span: *span, values: vec![Face::Number(count)] });
            self.book.columns[column].entries.extend(cards.iter().map(entry));
        }
        let place = self.table(clause, table, false);
        self.book.tables[place].cards.extend(cards);
        Ok(())
    }

    fn written<'s>(
        &mut self,
        clause: ClauseId,
        name: &ast::Name,
        sheet: &'s Spreadsheet,
        sources: &[SourceFile],
    ) -> Result<Vec<WrittenCell<'s>>, Diagnostic> {
        let table = self.table(clause, name, true);
        let Some(last) = sheet.rows.last() else {
            return Err(Diagnostic::error(sheet.headings[0].span, "this table has headings, but no rows below them"));
        };
        if self.book.tables[table].cards.len() + sheet.rows.len() > MAX_CARDS {
            return Err(sheet.error(last, sheet.names(), &format!("there can be at most {MAX_CARDS} different cards")));
        }
        let (columns, names, pictures) = (self.columns_of(clause, sheet)?, sheet.names(), sheet.pictures());
        let mut cells = Vec::new();
        for row in &sheet.rows {
            let card = match self.card(clause, table, sheet, row, names) {
                Ok(card) => card,
                Err(error) => {
                    self.findings.refuse(error);
                    continue;
                }
            };
            if let Some(place) = pictures.filter(|&place| !is_blank(&row.cells[place].text)) {
                let file = Attachment::find(sources, name.span.file.into(), &row.cells[place].text);
                match file.and_then(|it| Picture::read(&sources[it].name, sources[it].text.as_bytes())) {
                    Some(picture) => _ = self.book.tables[table].pictures.insert(card, picture),
                    None => self.findings.refuse(sheet.error(row, place, "this picture is not among the game's files")),
                }
            }
            let filled = columns.iter().filter(|&&(place, _)| !is_blank(&row.cells[place].text));
            cells.extend(filled.map(|&(place, column)| WrittenCell { clause, card, column, sheet, row, place }));
        }
        Ok(cells)
    }

    /// The place in a sheet of each column that rules can read, with its place in the rulebook.
    fn columns_of(&mut self, clause: ClauseId, sheet: &Spreadsheet) -> Result<Vec<(usize, usize)>, Diagnostic> {
        let (names, copies, pictures) = (sheet.names(), sheet.copies(), sheet.pictures());
        let mut columns: Vec<(usize, usize)> = Vec::new();
        let headings: Vec<String> = sheet.headings.iter().map(|heading| name_for(&heading.text)).collect();
        for (place, (heading, name)) in sheet.headings.iter().zip(&headings).enumerate() {
            let is_numbered = || sheet.rows.iter().all(|row| cells::number(&row.cells[place].text).is_some());
            if name.is_empty() {
                continue;
            } else if headings[..place].contains(name) {
                return Err(Diagnostic::error(heading.span, format!("two columns are headed `{name}`")));
            } else if Some(place) == copies && place != names {
                columns.push((place, self.copies_column(clause, heading.span)));
            } else if is_needed_name(name) {
                let error = Diagnostic::error(heading.span, format!("`{name}` means something else in every game"));
                return Err(error.hint("give this column another heading, such as `points` or `seats`"));
            } else if Some(place) != pictures && (place != names || (!is_generic(name) && is_numbered())) {
                let name = if is_name(name) { name.clone() } else { format!("column_{name}") };
                let holds = if name == "text" { Holds::Text } else { Holds::Number };
                columns.push((place, self.column(clause, heading, &name, holds, true)));
            }
        }
        Ok(columns)
    }

    /// A name that starts with a digit has its heading in front, as in `value_7`.
    fn card(
        &mut self,
        clause: ClauseId,
        table: usize,
        sheet: &Spreadsheet,
        row: &Row,
        names: usize,
    ) -> Result<NameId, Diagnostic> {
        let (cell, heading) = (&row.cells[names], name_for(&sheet.headings[names].text));
        let name = match name_for(&cell.text) {
            name if name.is_empty() => {
                let error = sheet.error(row, names, "this card has no name");
                return Err(error.hint("a name needs a letter or a digit; delete a row that is no card"));
            }
            name if is_name(&name) => name,
            name if is_generic(&heading) || !is_name(&heading) => format!("card_{name}"),
            name => format!("{heading}_{name}"),
        };
        let new = self.new_name(clause, &name, cell.span, NameKind::Token);
        if let Some(earlier) = self.declared.names.clash(self.book, Space::Value, &new) {
            let is_card = self.book.tables.iter().any(|table| table.cards.contains(&earlier));
            let hint = match is_card {
                true => "give each card one row and a name of its own, and say how many there are in a column `copies`",
                false => "give one of them another name",
            };
            let error = sheet.error(row, names, &format!("the name `{name}` is taken"));
            return Err(error.note(self.book.name(earlier).span, "the other is here").hint(hint));
        } else if is_needed_name(&name) {
            return Err(sheet.error(row, names, &format!("`{name}` means something else in every game")));
        }
        let (card, title) = (self.add(new), cell.text.split_whitespace().collect::<Vec<_>>().join(" "));
        self.keep_spelling(card, &title);
        self.book.tables[table].cards.push(card);
        self.book.tables[table].titles.insert(card, title);
        Ok(card)
    }

    /// It comes before any `look`, so that one can change it.
    pub(super) fn keep_spelling(&mut self, name: NameId, typed: &str) {
        let DeclaredName { written, span, .. } = self.book.name(name);
        if written != typed {
            let look = Look { name: Some(typed.to_owned()), ..Look::default() };
            self.book.appearances.push(Appearance { subject: Subject { name, span: *span }, look });
        }
    }

    /// The declaration that a table or a column adds to. Two rules that each multiply out a deck keep their own.
    fn earlier(&self, new: &DeclaredName, is_written: bool) -> Option<NameId> {
        let names = &self.declared.names;
        let in_sight = names.find(self.book, Space::Value, &new.written, new.rule).map(|found| found.name);
        let in_sight = in_sight.filter(|&it| is_written && names.nearness(self.book, it, new.rule) >= Nearness::Game);
        names.clash(self.book, Space::Value, new).or(in_sight)
    }

    fn table(&mut self, clause: ClauseId, name: &ast::Name, is_written: bool) -> usize {
        let new = self.new_name(clause, &name.text, name.span, NameKind::Definition);
        let earlier = self.earlier(&new, is_written);
        self.book.tables.iter().position(|table| Some(table.list) == earlier).unwrap_or_else(|| {
            let list = self.add(new);
            self.book.tables.push(Table {
                list,
                cards: Vec::new(),
                titles: BTreeMap::new(),
                pictures: BTreeMap::new(),
            });
            self.book.tables.len() - 1
        })
    }

    fn column(&mut self, clause: ClauseId, heading: &ast::Name, name: &str, holds: Holds, is_written: bool) -> usize {
        let new = self.new_name(clause, name, heading.span, NameKind::Definition);
        let earlier = self.earlier(&new, is_written);
        self.book.columns.iter().position(|column| Some(column.getter) == earlier).unwrap_or_else(|| {
            let (getter, title) = (self.add(new), heading.text.replace('\n', " "));
            self.book.columns.push(Column { getter, list: None, title, holds, entries: BTreeMap::new(), flaw: None });
            self.book.columns.len() - 1
        })
    }

    /// A game has one, for all its tables.
    fn copies_column(&mut self, clause: ClauseId, span: Span) -> usize {
        let known = self.book.columns.iter().position(|column| column.holds == Holds::Copies);
        let heading = ast::Name { text: "copies".into(), span };
        known.unwrap_or_else(|| self.column(clause, &heading, &heading.text, Holds::Copies, true))
    }
}

/// Whether a heading says only that its column names the cards.
fn is_generic(heading: &str) -> bool {
    NAME_HEADINGS.contains(&heading)
}

fn sheet_at(sources: &[SourceFile], path: &ast::Name) -> Result<Spreadsheet, Diagnostic> {
    let file = Attachment::find(sources, path.span.file.into(), &path.text).filter(|&it| !sources[it].is_picture());
    let missing = || Diagnostic::error(path.span, format!("{} is not among this game's files", path.text));
    file.ok_or_else(missing).and_then(|file| read_csv(&sources[file].text, file as u16))
}
