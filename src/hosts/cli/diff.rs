//! `houserules diff`

use super::{Failure, GameArgs, output};
use crate::hosts::system::load::{self, GameChoice};
use authoring::explain::{self, ChangeKind, DiffSide, Difference, wrapped};
use display::terminal::{self, DrawOptions};
use display::words::transcript::sentences;
use game::record::notation::short_forms;
use game::{Fault, Game, Outcome, State, Status, Viewer};
use model::Event;
use model::source::printable;
use unicode_width::UnicodeWidthStr;

const COLUMN_WIDTH: usize = 52;
const MOST_MOVES_LISTED: usize = 12;

/// Find short games in which a change to the rules makes a difference, and show them side by side
#[derive(clap::Args)]
#[command(after_help = "GAME alone is compared with GAME under --with, --without and --set. To compare on top of other
changes, put those in a preset and give it as GAME.

Examples:
  houserules diff checkers --with my-rule.rules
  houserules diff checkers --without forced_capture
  houserules diff evasion-diamond --set zap=all --games 2000")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many random games to try
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let choice = args.game.choice();
    let changes = choice.with.iter().map(|rule| format!("with {rule}"));
    let changes = changes.chain(choice.without.iter().map(|rule| format!("without {rule}")));
    let changes: Vec<_> = changes.chain(choice.options.iter().map(|(name, value)| format!("{name}={value}"))).collect();
    if changes.is_empty() {
        return Err(Failure::usage("say what to compare, with --with RULE, --without RULE or --set OPTION=VALUE"));
    }
    let (old, chosen) = (load::game(&GameChoice::named(&choice.game))?, args.game.load()?);
    let (games, titles) = ([&old, &chosen.game], [choice.game.clone(), changes.join(", ")]);
    if old.info().players != chosen.game.info().players || old.info().cells != chosen.game.info().cells {
        let size = |game: &Game| format!("{} players on {} cells", game.info().players.len(), game.info().cells.len());
        return output::line(format!(
            "The players or the board differ from the start: {}, then {}.",
            size(&old),
            size(games[1])
        ));
    }
    let failure = |(side, fault): (usize, Fault)| Failure::fault(games[side], fault);
    let start = chosen.position_after_opening(None)?;
    let found = explain::diff(games, start.as_ref(), args.games, args.game.changes.seed.unwrap_or_default())
        .map_err(failure)?;
    if found.is_empty() {
        return output::line(format!(
            "No effect found: the legal moves, the board and the result were the same all through {} random games.",
            args.games
        ));
    }
    let plain = [old.plain()?, chosen.game.plain()?];
    let shown = found.iter().map(|difference| example(&plain, &titles, difference).map_err(failure));
    output::text(printable(&shown.collect::<Result<Vec<_>, _>>()?.join("\n")))
}

/// One side of an example, played out on the plain program.
struct PlayedExample<'a> {
    game: &'a Game,
    state: State,
    moves: Vec<String>,
    last_events: Vec<Event>,
}

fn example(games: &[Game; 2], titles: &[String; 2], difference: &Difference) -> Result<String, (usize, Fault)> {
    let replay =
        |side: usize| PlayedExample::replay(&games[side], &difference.sides[side]).map_err(|fault| (side, fault));
    let sides = [replay(0)?, replay(1)?];
    let what = match difference.change {
        ChangeKind::SetupChoices => "The set-up differs",
        ChangeKind::Odds => "The odds differ",
        ChangeKind::Choices => "The legal moves differ",
        ChangeKind::Decider => "Who decides next differs",
        ChangeKind::Board => "The position differs",
        ChangeKind::Outcome => "The result differs",
    };
    let lead_in = DiffSide { start: None, decisions: difference.lead_in.clone() };
    let lead_in = PlayedExample::replay(&games[1], &lead_in).map_err(|fault| (1, fault))?.moves.join("; ");
    let from = match difference.sides[1].start {
        Some(_) if lead_in.is_empty() => "from the opening",
        Some(_) => "from there",
        None => "from the start",
    };
    let mut lines = Vec::new();
    if !lead_in.is_empty() {
        lines = wrapped(&format!("First, {}: {lead_in}", titles[1]), 2 * COLUMN_WIDTH);
    }
    lines.extend(match sides[1].moves.as_slice() {
        [] => vec![format!("{what} {from}.")],
        moves => wrapped(&format!("{what} after these moves {from}: {}", moves.join("; ")), 2 * COLUMN_WIDTH),
    });
    let column = |side: usize| sides[side].column(&titles[side], &sides[1 - side]).map_err(|fault| (side, fault));
    let (left, right) = (column(0)?, column(1)?);
    let width = left.iter().map(|line| line.width()).max().unwrap_or_default();
    lines.push(String::new());
    for row in 0..left.len().max(right.len()) {
        let (left, right) = (left.get(row).map_or("", String::as_str), right.get(row).map_or("", String::as_str));
        lines.push(format!("{left}{:gap$} | {right}", "", gap = width - left.width()));
    }
    Ok(lines.iter().map(|line| format!("{}\n", line.trim_end())).collect())
}

impl<'a> PlayedExample<'a> {
    fn replay(game: &'a Game, line: &DiffSide) -> Result<Self, Fault> {
        let state = game.start_traced(line.start.as_ref())?.0;
        let mut side = Self { game, state, moves: Vec::new(), last_events: Vec::new() };
        for decision in &line.decisions {
            let exact = game.decision_text(decision);
            let short = side.offers()?.into_iter().find(|(text, _)| *text == exact).map(|(_, short)| short);
            side.moves.push(short.unwrap_or(exact));
            (side.state, side.last_events) = game.apply_traced(&side.state, decision)?;
        }
        Ok(side)
    }

    /// Each legal decision's exact text and short form. Chance's carry their odds.
    fn offers(&self) -> Result<Vec<(String, String)>, Fault> {
        let (legal, weights): (Vec<_>, Vec<_>) = self.game.odds(&self.state)?.into_iter().unzip();
        let exact = legal.iter().map(|decision| self.game.decision_text(decision));
        if self.game.status(&self.state) == Status::Chance {
            let all: u64 = weights.iter().copied().map(u64::from).sum();
            let with_odds = exact.zip(weights).map(|(text, weight)| format!("{text} ({weight}/{all})"));
            return Ok(with_odds.map(|text| (text.clone(), text)).collect());
        }
        Ok(exact.zip(short_forms(self.game, &self.game.view(&self.state, Viewer::Referee), &legal)).collect())
    }

    fn column(&self, title: &str, other: &PlayedExample) -> Result<Vec<String>, Fault> {
        let (info, view) = (self.game.info(), self.game.view(&self.state, Viewer::Referee));
        let extras = DrawOptions { changed: terminal::changed_cells(&self.last_events), in_colour: false };
        let mut lines = vec![title.to_owned(), String::new()];
        lines.extend(terminal::draw(info, &view, &extras).lines().map(str::to_owned));
        let mut story = sentences(self.game, &self.last_events);
        story.push(match view.status {
            Status::Decide(prompt) => format!("{} decides.", info.player(prompt.player)),
            Status::Chance => "Chance decides.".into(),
            Status::Over(Outcome::Win { player, .. }) => format!("{} wins.", info.player(player)),
            Status::Over(Outcome::Draw) => "It is a draw.".into(),
        });
        let shared = other.offers()?;
        let own = self.offers()?.into_iter().filter(|(exact, _)| shared.iter().all(|(text, _)| text != exact));
        let mut own: Vec<String> = own.map(|(_, short)| short).collect();
        if own.len() > MOST_MOVES_LISTED {
            let more = own.drain(MOST_MOVES_LISTED - 1..).count();
            own.push(format!("and {more} more"));
        }
        story.extend((!own.is_empty()).then(|| format!("Only here: {}.", own.join(", "))));
        lines.push(String::new());
        lines.extend(story.iter().flat_map(|sentence| wrapped(sentence, COLUMN_WIDTH)));
        Ok(lines)
    }
}
