//! `houserules list`

use super::{Failure, output};
use crate::hosts::system::load::{self, GameChoice, HouseRule, ShippedGame};
use model::source::printable;
use model::{Info, OptionInfo};
use serde_json::json;

/// List the shipped games, or one game's house rules and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules list
  houserules list evasion-diamond")]
pub struct Args {
    /// A shipped game's name, a .rules file or a .toml preset
    game: Option<String>,
    /// Print the games and their house rules as one line of JSON
    #[arg(long, conflicts_with = "game")]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let games = load::shipped_games();
    if args.json {
        return output::json(&json!({ "games": games.iter().map(as_json).collect::<Vec<_>>() }));
    }
    let text = match args.game {
        None => overview(&games),
        Some(game) => {
            let game = load::game(&GameChoice { game, ..GameChoice::default() })?;
            let shipped = games.iter().find(|shipped| shipped.name == game.info().name);
            details(game.info(), shipped.map_or(&[], |shipped| &shipped.house_rules))
        }
    };
    output::text(printable(&text))
}

fn as_json(game: &ShippedGame) -> serde_json::Value {
    let rule = |rule: &HouseRule| json!({ "name": rule.name, "doc": rule.doc, "included": rule.is_included });
    let house_rules: Vec<_> = game.house_rules.iter().map(rule).collect();
    json!({ "name": game.name, "title": game.title, "credit": game.credit, "doc": game.doc, "house_rules": house_rules })
}

fn overview(games: &[ShippedGame]) -> String {
    let names = |game: &ShippedGame, for_any_game: bool| {
        let offered = game.house_rules.iter().filter(|rule| !rule.is_included && rule.is_for_any_game == for_any_game);
        offered.map(|rule| rule.name.as_str()).collect::<Vec<_>>().join(", ")
    };
    let row = |game: &ShippedGame| {
        let with = names(game, false);
        let with = if with.is_empty() { with } else { format!("\n--with {with}") };
        (game.name.clone(), format!("{}{with}", heading(&game.title, &game.credit)))
    };
    let for_any_game = games.first().map(|game| names(game, true)).filter(|names| !names.is_empty());
    let rows =
        games.iter().map(row).chain(for_any_game.map(|names| ("any game".to_owned(), format!("--with {names}"))));
    table("Games", rows.collect()) + "\n`houserules list GAME` describes a game's house rules and options.\n"
}

fn details(info: &Info, rules: &[HouseRule]) -> String {
    let rules = |included: bool| {
        let chosen = rules.iter().filter(|rule| rule.is_included == included);
        chosen.map(|rule| (rule.name.clone(), rule.doc.replace('\n', " "))).collect()
    };
    let option = |option: &OptionInfo| {
        let values = option.range.map_or(option.choices.join(", "), |(least, most)| format!("{least} to {most}"));
        (format!("{}={}", option.name, option.value), format!("{}\n({values})", option.doc.replace('\n', " ")))
    };
    let title = if info.title.is_empty() { &info.name } else { &info.title };
    let sections = [
        format!("{}\n{}\nPlayers: {}\n", heading(title, &info.credit), info.doc, info.players.join(", ")),
        table("Options, for --set", info.options.iter().map(option).collect()),
        table("Included rules, for --without", rules(true)),
        table("House rules, for --with", rules(false)),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn heading(title: &str, credit: &str) -> String {
    if credit.is_empty() { title.to_owned() } else { format!("{title}: {credit}") }
}

/// Names beside their descriptions, which are wrapped. Nothing, if there are no rows.
fn table(title: &str, rows: Vec<(String, String)>) -> String {
    const WIDTH: usize = 100;
    let Some(widest) = rows.iter().map(|(name, _)| name.chars().count()).max() else { return String::new() };
    let mut text = format!("{title}:\n");
    for (name, description) in &rows {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in description.trim().split('\n') {
            lines.push(String::new());
            for word in paragraph.split_whitespace() {
                match lines.last_mut().filter(|line| widest + 4 + line.len() + word.len() <= WIDTH) {
                    Some(line) => *line += &format!(" {word}"),
                    None => lines.push(format!(" {word}")),
                }
            }
        }
        for (index, line) in lines.iter().enumerate() {
            text += format!("  {:widest$} {line}", if index == 0 { name } else { "" }).trim_end();
            text.push('\n');
        }
    }
    text
}
