//! The report for a person: each game that was found, then a summary.

use super::act::Closeness;
use super::order::OtherOrder;
use super::story::{Remark, Story, ToldTurn};
use super::{Encounter, Miss};
use crate::explain::wrapped;
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 100;
/// The room for a turn's number.
const MARGIN: usize = 6;

/// `call` is the game and the flags that choose its rules, as they are typed.
pub fn text(encounters: &[Encounter], call: &str) -> String {
    let mut lines = Vec::new();
    let (flagged, others): (Vec<_>, Vec<_>) = encounters.iter().partition(|encounter| encounter.depends_on_order());
    for encounter in flagged.into_iter().chain(others) {
        for (story, other_order) in encounter.games() {
            let flag = if other_order.is_some() { ": the load order matters" } else { "" };
            lines.extend(heading(&format!("{}{flag}", encounter.names.join(" and "))));
            lines.push(where_they_meet(story));
            lines.extend(chapter(&encounter.names, story, other_order, call));
        }
        for omission in &encounter.omissions {
            lines.extend(heading(&omission.title));
            lines.extend(wrapped(&omission.sentence, WIDTH));
            lines.extend(chapter(&encounter.names, &omission.story, None, call));
        }
    }
    lines.extend(summary(encounters));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

impl Encounter {
    fn depends_on_order(&self) -> bool {
        self.order.is_some()
    }

    /// Why the two never met, if they did not.
    pub(super) fn excuse(&self) -> Option<String> {
        let [rule, other] = &self.names;
        let excuse = match *self.story.as_ref().err()? {
            Miss::CannotAct(side) => return Some(format!("{} only declares things or sets them up", self.names[side])),
            Miss::NeverActed([true, true]) => "neither ever acted".to_owned(),
            Miss::NeverActed([is_rule_idle, _]) => format!("{} never acted", if is_rule_idle { rule } else { other }),
            Miss::Apart => "both acted, but never on the same piece, cell or turn".to_owned(),
        };
        Some(if self.was_cut_short { format!("{excuse} before the time ran out") } else { excuse })
    }
}

fn heading(title: &str) -> [String; 2] {
    [title.to_owned(), "-".repeat(title.width())]
}

fn chapter(names: &[String; 2], story: &Story, other_order: Option<&OtherOrder>, call: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let player_width = story.turns.iter().map(|turn| turn.player.width()).max().unwrap_or_default();
    for (index, turn) in story.turns.iter().enumerate() {
        let is_last = index + 1 == story.turns.len();
        if is_last {
            lines.extend((index > 0).then(String::new));
            lines.extend(story.board.lines().map(|line| format!("{:MARGIN$}{line}", "")));
            lines.push(String::new());
        }
        lines.extend(hanging(&format!("{:>4}. {}  ", turn.number, padded(&turn.player, player_width)), &moves(turn)));
        let remarks = turn.decisions.iter().flat_map(|decision| &decision.remarks);
        let is_wanted =
            |remark: &&Remark| is_last || remark.side.is_some() && story.meeting_turns.contains(&turn.number);
        lines.extend(remarks.filter(is_wanted).flat_map(|remark| remark_lines(remark, names)));
    }
    if let Some(other_order) = other_order {
        lines.push(String::new());
        lines.extend(the_other_way(other_order));
    }
    if let Some(seed) = story.seed {
        lines.extend([String::new(), "To play on from there:".to_owned()]);
        lines.push(format!("  houserules play {call} --seed {seed} --opening \"{}\"", story.opening()));
    }
    lines.push(String::new());
    lines
}

fn where_they_meet(story: &Story) -> String {
    let [earlier, later] = story.meeting_turns;
    let when = if earlier == later { format!("in turn {later}") } else { format!("in turns {earlier} and {later}") };
    match (&story.piece, &story.cell, story.closeness) {
        (Some(piece), ..) => format!("Both act on {piece} {when}."),
        (_, Some(cell), _) => format!("Both act on {cell} {when}."),
        (.., None) => format!("Only one of them acts {when}, but it would be otherwise in the other order."),
        (.., Some(Closeness::Skip)) => format!("One forbids an action of the other's {when}, and the rest goes ahead."),
        (.., Some(Closeness::Move)) => format!("Both act during one move {when}."),
        (.., Some(Closeness::Unseen)) => format!("Both act {when}, though one of them only behind the scenes."),
        _ => format!("Both act {when}, but on different pieces."),
    }
}

/// A `stop` goes unsaid, unless it is the whole turn.
fn moves(turn: &ToldTurn) -> String {
    let said = turn.decisions.iter().filter(|decision| !decision.is_stop || turn.decisions.len() == 1);
    let texts = said.flat_map(|decision| {
        let chosen = match decision.by == turn.player {
            true => decision.short.clone(),
            false => format!("({}: {})", decision.by, decision.short),
        };
        [chosen].into_iter().chain(decision.forced.iter().map(|forced| format!("(forced on {forced})")))
    });
    texts.collect::<Vec<_>>().join(", ")
}

/// What either rule did stands under its name, which the sentence then need not give.
fn remark_lines(remark: &Remark, names: &[String; 2]) -> Vec<String> {
    let width = names.iter().map(|name| name.width()).max().unwrap_or_default();
    let (name, mark) = remark.side.map_or(("", ' '), |side| (&names[side], '>'));
    let text = remark.text.strip_suffix(&format!(" ({name}).")).map_or(remark.text.clone(), |text| format!("{text}."));
    hanging(&format!("{:MARGIN$}{} {mark} ", "", padded(name, width)), &text)
}

fn the_other_way(OtherOrder { first, second, story, differences }: &OtherOrder) -> Vec<String> {
    let indented = |line: &String| hanging(&" ".repeat(MARGIN), line);
    let mut lines = vec![format!("With {first} loaded before {second}, it goes otherwise:")];
    lines.extend(story.iter().flat_map(indented));
    lines.push("And so:".to_owned());
    lines.extend(differences.iter().flat_map(indented));
    lines
}

fn summary(encounters: &[Encounter]) -> Vec<String> {
    let mut lines = heading("Summary").to_vec();
    let label = |encounter: &Encounter| encounter.names.join(" and ");
    let width = encounters.iter().map(|encounter| label(encounter).width()).max().unwrap_or_default();
    let mut sorted: Vec<_> = encounters.iter().collect();
    sorted.sort_by_key(|it| {
        std::cmp::Reverse((
            it.depends_on_order(),
            !it.omissions.is_empty(),
            it.story.as_ref().ok().and_then(|story| story.closeness),
        ))
    });
    for encounter in sorted {
        let finding = match encounter.story.as_ref().ok().and_then(|story| story.closeness) {
            Some(closeness) => format!("meet {}", closeness.manner()),
            None => format!("NEVER MET: {}", encounter.excuse().unwrap_or_default()),
        };
        let flag = if encounter.depends_on_order() { "; THE LOAD ORDER MATTERS" } else { "" };
        let idle: String = encounter.omissions.iter().map(|it| format!("; {}", it.title)).collect();
        lines.push(format!("  {}  {finding}{flag}{idle}", padded(&label(encounter), width)));
    }
    let count =
        |is_counted: fn(&Encounter) -> bool| encounters.iter().filter(|encounter| is_counted(encounter)).count();
    let (met, flagged, all) =
        (count(|encounter| encounter.story.is_ok()), count(Encounter::depends_on_order), encounters.len());
    let pairs = if all == 1 { "pair" } else { "pairs" };
    let flagged = if flagged == 0 { "none that was tried".to_owned() } else { flagged.to_string() };
    lines.extend([String::new(), format!("{met} of {all} {pairs} met. The load order matters in {flagged}.")]);
    if encounters.iter().any(|encounter| encounter.was_cut_short) {
        lines.push("The time ran out, so another run may find other games.".to_owned());
    }
    if encounters.iter().any(|encounter| matches!(encounter.story, Err(Miss::NeverActed(_) | Miss::Apart))) {
        lines.push("A pair that never met may yet: try another --seed, more --effort, or an --opening.".to_owned());
    }
    lines
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A text filled to the page's width, to the right of a label.
fn hanging(label: &str, text: &str) -> Vec<String> {
    let blank = " ".repeat(label.width());
    let lines = wrapped(text, WIDTH.saturating_sub(label.width()).max(WIDTH / 2)).into_iter().enumerate();
    lines.map(|(index, line)| format!("{}{line}", if index == 0 { label } else { &blank })).collect()
}
