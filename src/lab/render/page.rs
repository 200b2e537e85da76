//! A report as one page that needs no other file, and runs no script.

use super::columns::{highlights, is_wordy, rows};
use super::{charts, heat};
use crate::report::{Answer, FigureTable, Report, Summary, Unit};
use model::source::escape_markup;

const STYLE: &str = include_str!("page.css");

/// Whether a text is a page that this or an earlier version wrote.
pub fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains(": playtest</title>")
}

pub fn report(report: &Report) -> String {
    let game = escape_markup(&report.game);
    let mut body = format!("<h1>{game}</h1>\n");
    body.extend(report.setting.iter().map(|line| format!("<p class=\"note\">{}</p>\n", escape_markup(line))));
    body.extend(report.findings.iter().map(|line| format!("<p class=\"finding\">{}</p>\n", escape_markup(line))));
    body.extend(report.versus.as_ref().map(|versus| table(&versus.changes)));
    for (heading, summary) in report.summaries() {
        body.extend(heading.map(|heading| format!("<h2>{}</h2>\n", escape_markup(&heading))));
        for section in summary.sections.iter().filter(|section| !section.figures.is_empty()) {
            body += &table(section);
            match section.key {
                "matchups" => body += &matchups(summary, section),
                "length" => body += &pictures(summary),
                _ => {}
            }
        }
    }
    whole_page(&game, &body)
}

pub fn answer(answer: &Answer) -> String {
    let [title, setting, sentence] = [&answer.title, &answer.setting, &answer.sentence].map(|text| escape_markup(text));
    let mut body =
        format!("<h1>{title}</h1>\n<p class=\"note\">{setting}</p>\n<p class=\"finding\">{sentence}</p>\n<ul>");
    body.extend(answer.findings.iter().map(|line| format!("<li>{}</li>\n", escape_markup(line))));
    body += "</ul>\n";
    body.extend(answer.sections.iter().filter(|section| !section.figures.is_empty()).map(table));
    whole_page(&title, &body)
}

/// Both texts must already be safe as markup.
fn whole_page(game: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{game}: playtest</title>
<style>{STYLE}</style>
<main>
{body}<p class="note">An interval holds the true figure 19 times in 20. Bots are not people: try what you find at a table.</p>
</main>
</html>
"#
    )
}

fn card(title: &str, note: &str, content: &str) -> String {
    let note = if note.is_empty() { String::new() } else { format!("<p class=\"note\">{}</p>", escape_markup(note)) };
    format!("<section><h3>{}</h3>{note}{content}</section>\n", escape_markup(title))
}

/// The section's rows, each with a picture of its interval if it is a share.
fn table(section: &FigureTable) -> String {
    let figures = highlights(section);
    let rows = rows(section, &figures);
    let shares: Vec<_> = figures.iter().copied().filter(|figure| figure.unit == Unit::Share).collect();
    let scale = charts::Scale::fitting(&shares, section.reference);
    let plots =
        figures.iter().map(|figure| if figure.unit == Unit::Share { scale.interval(figure) } else { String::new() });
    let plots = [if shares.is_empty() { String::new() } else { scale.axis() }].into_iter().chain(plots);
    let lines = rows.iter().zip(plots).enumerate().map(|(number, (row, plot))| {
        let tag = if number == 0 { "th" } else { "td" };
        let cells = row.iter().zip(&rows[0]).map(|(cell, heading)| {
            let class = if is_wordy(heading) { " class=\"words\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", escape_markup(cell))
        });
        format!("<tr>{}<{tag} class=\"plot\">{plot}</{tag}></tr>\n", cells.collect::<String>())
    });
    card(&section.title, &section.note, &format!("<table>{}</table>", lines.collect::<String>()))
}

fn matchups(summary: &Summary, section: &FigureTable) -> String {
    let ranking =
        summary.sections.iter().filter(|section| section.key == "choices").flat_map(|section| &section.figures);
    let names: Vec<_> = ranking.map(|figure| figure.name.as_str()).collect();
    let note = "The score of the row against the column: blue is good for the row. A bold figure is more than noise.";
    card("Match-ups", note, &heat::matchups(&names, &section.figures))
}

fn pictures(summary: &Summary) -> String {
    let lengths =
        card("Game lengths", "How many games lasted each number of turns.", &charts::histogram(&summary.lengths));
    let board = summary.board.as_ref().filter(|_| !summary.cells.is_empty()).map(|info| {
        card(
            "The board",
            "How often a piece arrives on each cell, in a game.",
            &heat::board(info, &summary.cells, summary.watched),
        )
    });
    format!("<div class=\"pair\">{lengths}{}</div>\n", board.unwrap_or_default())
}
