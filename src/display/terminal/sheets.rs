//! Score sheets, as tables with a row for each box and a column for each player.

use super::ink::Ink;
use crate::naming::spoken;
use game::View;
use model::Info;
use model::equipment::Sheet;

/// Whether a variable, named as in a position, is drawn on a sheet.
pub fn has(info: &Info, variable: &str) -> bool {
    let own = variable.rsplit('.').next().unwrap_or(variable);
    info.equipment.sheets.iter().any(|sheet| sheet.boxes.iter().any(|name| name == own))
}

pub fn lines(info: &Info, view: &View) -> Vec<Ink> {
    info.equipment.sheets.iter().flat_map(|sheet| table(info, view, sheet)).map(|line| Ink::plain(&line)).collect()
}

/// It has the columns that the viewer sees.
fn table(info: &Info, view: &View, sheet: &Sheet) -> Vec<String> {
    let value = |name: String| view.variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str());
    let owners = info.players.iter().map(|player| (spoken(info, player), format!("{player}.")));
    let column = |(title, prefix): (String, String)| {
        let values = sheet.boxes.iter().map(|name| value(format!("{prefix}{name}")));
        let values = values.map(|value| value.map(|value| if value == Sheet::BLANK { "." } else { value }.to_owned()));
        [Some(title)].into_iter().chain(values).collect::<Option<Vec<String>>>()
    };
    let columns: Vec<Vec<String>> = owners.chain([Default::default()]).filter_map(column).collect();
    let names: Vec<String> = [&sheet.name].into_iter().chain(&sheet.boxes).map(|name| spoken(info, name)).collect();
    let width = |texts: &[String]| texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let row = |(place, name): (usize, &String)| {
        let values = columns.iter().map(|column| format!("{:>1$}", column[place], width(column) + 2));
        format!("{name:<0$}", width(&names)) + values.collect::<String>().trim_end()
    };
    names.iter().enumerate().filter(|_| !columns.is_empty()).map(row).collect()
}
