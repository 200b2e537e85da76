//! The one door through which a position, which may hold anything, becomes a state.

use super::position::{ALL_LOST, VERSION};
use super::{Extras, Fault, Game, Position, State};
use language::edition::{POSITIONS_SKIP_LETTERS, relettered};
use machine::interpreter::{Goal, Header, Pause};
use machine::program::{Counter, Domain, Global, Numbers, Query, Variable};
use model::equipment::Sheet;
use model::source::suggest;
use model::{Player, Word};
use serde_json::Value;

impl Game {
    /// The state just before a position's turn begins, or with no position just before the set-up.
    pub(super) fn state_before_turn(&self, position: Option<&Position>) -> Result<State, Fault> {
        let program = &self.0.program;
        let header = Header { resume: program.entries.start, ..Header::default() };
        let mut state = State {
            fingerprint: self.0.fingerprint,
            header,
            words: program.schema.initial.as_slice().into(),
            turn_start: None,
        };
        let Some(position) = position else { return Ok(state) };
        if let Some(version) = position.state.version.filter(|&version| version > VERSION) {
            return Err(Fault::new(format!("this position is of version {version}, and needs a newer Houserules")));
        }
        let renamed = self.with_todays_cells(position);
        let position = renamed.as_ref().unwrap_or(position);
        state.header = self.read_header(position, &mut state.words)?;
        let filled_in = self.parts_filled_in(position)?;
        for (cell, piece) in &position.pieces {
            self.read_piece(cell, filled_in.get(cell.as_str()).unwrap_or(piece), &mut state.words)
                .map_err(|fault| within(&format!("the piece on {cell}"), fault))?;
        }
        let is_held = |place| Global::default().has(&state.words, program.board.bit(place));
        if let Some((over, under)) = program.board.stackings().find(|&(over, under)| is_held(under) && !is_held(over)) {
            let [over, under] = [over, under].map(|place| &self.info().cells[place.index()].name);
            return Err(Fault::new(format!("there is a piece on {under}, but none over it on {over}")));
        }
        if let Some(&cell) = program.board.margin.iter().find(|&&cell| is_held(cell)) {
            return Err(Fault::new(format!("{} lies past the reach of the open table", self.info().cell(cell))));
        }
        self.read_stores(position, &mut state.words)?;
        self.read_extras(&position.state, &mut state.words)?;
        if position.is_written_by_hand() && position.result.is_none() && position.state.setup.is_none() {
            self.go_back_to_endings(&mut state);
        }
        Ok(state)
    }

    /// The places, among the notation's warnings, of those whose conditions hold in a position.
    pub(crate) fn warnings_that_hold(&self, position: &Position) -> Vec<usize> {
        let Ok(state) = self.state_before_turn(Some(position)) else { return Vec::new() };
        let holds = |&index: &usize| {
            let entry = self.0.program.entries.of(Query::Warning { player: Player(state.header.turn.into()), index });
            let mut runner = self.runner();
            let machine = runner.machine_mut();
            machine.restore(Header { result: Some(0), resume: 0, ..state.header }, &state.words, None);
            entry.is_some_and(|entry| matches!(machine.run(entry, Goal::Decision), Ok(Pause::Answer(1..))))
        };
        (0..self.info().notation.warnings.len()).filter(holds).collect()
    }

    /// Makes a state go on from the end of the turn before, where it is remembered and its endings are tested.
    fn go_back_to_endings(&self, state: &mut State) {
        let (program, turn) = (&self.0.program, u16::from(state.header.turn));
        let (players, out) = (self.info().players.len() as u16, self.eliminated(&state.words));
        let is_reversed = program.schema.is_reversed.is_some_and(|variable| state.words[variable.register] != 0);
        let mut earlier =
            (1..=players).map(|back| Player((turn + if is_reversed { back } else { players - back }) % players));
        let previous = earlier.find(|player| !out.contains(player));
        if let Some(entry) = previous.and_then(|previous| program.entries.of(Query::LeftBy(previous))) {
            state.header.resume = entry;
            state.words[program.schema.next_player.register] = turn.into();
        }
    }

    /// `None` where the position has them already.
    fn with_todays_cells(&self, position: &Position) -> Option<Position> {
        let skipped = &self.0.program.board.skipped_letters;
        position.state.version.filter(|&version| version < POSITIONS_SKIP_LETTERS && !skipped.is_empty())?;
        let mut new = position.clone();
        new.pieces = new.pieces.into_iter().map(|(cell, piece)| (relettered(&cell, skipped), piece)).collect();
        for counts in new.state.marks.values_mut() {
            *counts = counts.iter().map(|(cell, &count)| (relettered(cell, skipped), count)).collect();
        }
        for variable in self.0.program.schema.variables.iter().filter(|it| matches!(it.domain, Domain::Cell)) {
            if let Some(Value::String(cell)) = new.state.vars.get_mut(&variable.name) {
                *cell = relettered(cell, skipped);
            }
        }
        Some(new)
    }

    fn read_header(&self, position: &Position, words: &mut [u64]) -> Result<Header, Fault> {
        let (players, schema) = (&self.info().players, &self.0.program.schema);
        let player = |name: &str| place("player", name, players.iter().map(String::as_str)).map(|player| player as u8);
        let result = match position.result.as_deref() {
            Some("draw") => Some(players.len() as u8),
            Some(ALL_LOST) if player(ALL_LOST).is_err() => Some(players.len() as u8 + 1),
            winner => winner.map(player).transpose()?,
        };
        let turn = match (&position.turn, result) {
            (Some(name), _) => player(name)?,
            (None, Some(_)) => 0,
            (None, None) => return Err(Fault::new("a position must say whose `turn` it is, or give a `result`")),
        };
        let bits =
            |names: &[String]| names.iter().try_fold(0, |bits, name| Ok::<u64, Fault>(bits | 1 << player(name)?));
        let (eliminated, winners) = (bits(&position.state.eliminated)?, bits(&position.state.winners)?);
        match schema.eliminated {
            _ if eliminated.count_ones() as usize == players.len() && result.is_none() => {
                return Err(Fault::new("every player is eliminated, so the position must give a `result`"));
            }
            Some(part) => words[part.register] = eliminated,
            None if eliminated != 0 => return Err(Fault::new("nobody can be eliminated in this game")),
            None => {}
        }
        schema.winners.iter().filter(|_| result.is_some()).for_each(|part| words[part.register] = winners);
        let mut phase = schema.setup_turns.len();
        if let Some(setup) = &position.state.setup {
            phase = place("set-up turn", &setup.turn, schema.setup_turns.iter().map(|turn| turn.0.as_str()))?;
            let most = schema.setup_turns[phase].1 as i64 - 1;
            words[schema.setup_turns_taken.register] = bounded("the set-up's `taken`", setup.taken, most)?;
        }
        let rotation =
            bounded("`seats_swapped`", position.state.seats_swapped.unwrap_or(0).into(), players.len() as i64 - 1)?
                as u8;
        let resume = self.0.program.entries.turns[phase][usize::from(turn)];
        Ok(Header { resume, phase: phase as u16, turn, rotation, result, ..Header::default() })
    }

    pub(super) fn read_piece(&self, cell: &str, text: &str, words: &mut [u64]) -> Result<(), Fault> {
        let (schema, bit) = (&self.0.program.schema, self.bit(cell)?);
        let mut parts = text.split_whitespace();
        let (Some(owner), Some(kind)) = (parts.next(), parts.next()) else {
            return Err(Fault::new(format!("`{text}` should be an owner, a kind, then any tags")));
        };
        if Global::default().has(words, bit) {
            return Err(Fault::new("that cell is given twice"));
        }
        let owner = schema.owners[place("player", owner, self.info().players.iter().map(String::as_str))?];
        let kind = find("kind of piece", kind, &schema.kinds, |kind| self.word(kind.word))?;
        [Global::default(), owner, kind.plane].into_iter().for_each(|plane| plane.write_bit(words, bit, true));
        let (pose, tags): (Vec<&str>, Vec<&str>) = parts.partition(|word| word.contains(':'));
        self.read_pose(kind.word, &pose, bit, words)?;
        for name in tags {
            let tag = find("tag", name, &schema.tags, |tag| self.word(tag.word))?;
            tag.write(words, bit, bounded(&format!("`{name}`"), tag.count(words, bit) + 1, tag.bound)?);
        }
        Ok(())
    }

    fn read_extras(&self, extras: &Extras, words: &mut [u64]) -> Result<(), Fault> {
        let schema = &self.0.program.schema;
        for (name, value) in &extras.vars {
            let variable = find("variable", name, &schema.variables, |variable| &variable.name)?;
            self.read_variable(variable, value, words)
                .map_err(|fault| within(&format!("the variable `{name}`"), fault))?;
        }
        let marks: Vec<(String, &Counter)> = schema.marks.iter().map(|mark| (self.mark_name(mark), mark)).collect();
        for (name, cells) in &extras.marks {
            let mark = find("mark", name, &marks, |mark| &mark.0)?.1;
            for (cell, &count) in cells {
                mark.write(words, self.bit(cell)?, bounded(&format!("`{name}` on {cell}"), count, mark.bound)?);
            }
        }
        for (name, hashes) in &extras.histories {
            let history = find("history", name, &schema.histories, |history| &history.name)?;
            bounded(&format!("the length of `{name}`"), hashes.len() as u64, history.capacity as i64)?;
            let checks = extras.history_checks.get(name).into_iter().flatten().copied().chain(std::iter::repeat(0));
            for (&hash, check) in hashes.iter().zip(checks) {
                history.push(words, u64::from(hash) << 32 | u64::from(check));
            }
        }
        Ok(())
    }

    fn read_variable(&self, variable: &Variable, value: &Value, words: &mut [u64]) -> Result<(), Fault> {
        let at = variable.at.register;
        words[at] = match (&variable.domain, value) {
            (Domain::Truth, Value::Bool(truth)) => (*truth).into(),
            (Domain::Truth, _) => return Err(Fault::new(format!("{value} is not true or false"))),
            (Domain::Range(..), _) if let Numbers::Only(listed) = &variable.numbers => {
                let number = value.as_i64().filter(|number| listed.contains(number));
                number.ok_or_else(|| Fault::new(format!("{value} is not one of {listed:?}")))? as u64
            }
            (&Domain::Range(blank, _), _) if variable.numbers == Numbers::OrBlank && value == Sheet::BLANK => {
                blank as u64
            }
            (&Domain::Range(low, high), _) => {
                let low = low + i64::from(variable.numbers == Numbers::OrBlank);
                let number = value.as_i64().filter(|number| (low..=high).contains(number));
                number.ok_or_else(|| Fault::new(format!("{value} is not a whole number from {low} to {high}")))? as u64
            }
            (Domain::Words(allowed), Value::String(name)) => {
                find("value", name, allowed, |&word| self.word(word))?.0.into()
            }
            (Domain::Piece { .. }, Value::String(text)) => return self.read_held(variable, text, words),
            (Domain::Piece { .. }, Value::Null) => return Ok(()),
            (Domain::Cell, Value::String(_) | Value::Null) => {
                words[at..][..self.0.program.board.width].fill(0);
                if let Some(cell) = value.as_str() {
                    variable.at.write_bit(words, self.bit(cell)?, true);
                }
                return Ok(());
            }
            _ => return Err(Fault::new(format!("{value} is not a name in quotes"))),
        };
        Ok(())
    }

    pub(super) fn bit(&self, cell: &str) -> Result<usize, Fault> {
        let found = self.info().cell_named(&cell.trim().to_lowercase());
        found.map(|cell| self.0.program.board.bit(cell)).ok_or_else(|| Fault::new(self.info().no_such_cell(cell)))
    }

    fn word(&self, word: Word) -> &str {
        &self.info().words[word.index()]
    }
}

pub(super) fn find<'a, T, Text: AsRef<str> + ?Sized + 'a>(
    what: &str,
    name: &str,
    list: &'a [T],
    name_of: impl Fn(&'a T) -> &'a Text,
) -> Result<&'a T, Fault> {
    place(what, name, list.iter().map(|item| name_of(item).as_ref())).map(|place| &list[place])
}

/// Hyphens and underscores are alike.
fn place<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Result<usize, Fault> {
    let (known, wanted): (Vec<&str>, _) = (known.collect(), name.trim().replace('-', "_"));
    known.iter().position(|&known| known == wanted).ok_or_else(|| {
        let hint = suggest(name, known).map_or(String::new(), |close| format!("; did you mean `{close}`?"));
        Fault::new(format!("this game has no {what} named `{name}`{hint}"))
    })
}

pub(super) fn bounded(what: &str, count: u64, bound: i64) -> Result<u64, Fault> {
    if count <= bound as u64 {
        Ok(count)
    } else {
        Err(Fault::new(format!("{what} can be at most {bound}, but is {count}")))
    }
}

fn within(place: &str, fault: Fault) -> Fault {
    Fault::new(format!("{place}: {fault}"))
}
