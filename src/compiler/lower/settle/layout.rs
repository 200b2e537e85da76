//! Lays out the state: a place among the registers for everything that the rules declare.

use super::rows::settle_rows;
use super::store_plans::StorePlans;
use super::{fixed_cells, fixed_within, names_in, tile_planes};
use crate::ir::VarKind;
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::{Ground, MAX_COUNT, Origin};
use crate::lower::halt::{Lowering, ill_typed, refuse, refuse_with_hint};
use language::check::rulebook::{Declaration, Declared};
use language::check::secrets::{Hidden, Hiddenness};
use language::check::tree::{Expr, ExprKind, NameId, StatementKind, Verb, split_at_several};
use language::check::{BuiltIn, Primitive, Rulebook, Type};
use language::edition::Change;
use machine::program::{Counter, Domain, Global, Hashed, History, Kind, Numbers, Schema, Secrecy, Variable, Without};
use model::ordering::Arrange;
use model::{Lifetime, NameKind, Player, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MAX_NUMBER: i64 = 1_000_000_000_000;
const MAX_EXTRA_TURNS: i64 = 1000;
/// How far from zero a box of a score sheet can go, unless it says.
const BOX_BOUND: i64 = 999;
const MAX_HISTORY: i64 = 1000;
/// In 64-bit words.
const MAX_STATE: usize = 16_384;

pub(super) struct StateLayout<'a> {
    pub values: Evaluator<'a>,
    pub bounds: FxHashMap<NameId, i64>,
    pub secrets: BTreeMap<NameId, Hiddenness>,
    pub stores: StorePlans,
    pub schema: Schema,
    slots: FxHashMap<NameId, usize>,
    boxes: FxHashMap<NameId, Vec<Word>>,
    pub globals: Vec<(bool, VarKind)>,
}

pub fn lay_out(ground: &mut Ground, book: &Rulebook) -> Lowering<()> {
    for held in book.names_of(NameKind::Store).filter_map(|store| book.declarations[&store].values.as_ref()) {
        let numbers =
            fixed_numbers(&mut Evaluator::new(book, ground, false), held).map_err(|halt| halt.at(held.span))?;
        numbers.into_iter().flatten().for_each(|number| ground.words.add_number(number));
    }
    settle_rows(ground, book)?;
    let mut values = Evaluator::new(book, ground, false);
    let (secrets, bounds) = (secrets(&mut values)?, bounds(&mut values)?);
    let (stores, schema, slots, boxes, globals) = Default::default();
    let mut layout = StateLayout { values, bounds, secrets, stores, schema, slots, boxes, globals };
    layout.plan_stores()?;
    layout.everything()?;
    let StateLayout { schema, slots, boxes, globals, secrets, stores, .. } = layout;
    ground.hidden = Hidden { names: secrets, has_fog: schema.sight.is_some(), with_faces: stores.with_faces };
    (ground.schema, ground.slots, ground.boxes, ground.globals) = (schema, slots, boxes, globals);
    Ok(())
}

impl StateLayout<'_> {
    fn everything(&mut self) -> Lowering<()> {
        use NameKind::{History, Kind, Mark, Store, Tag, Variable};
        let (book, ground) = (self.values.book, self.values.ground);
        self.reserve(true, ground.board.width);
        self.schema.owners =
            (0..ground.player_count()).map(|player| self.part(true, ground.words.name(player), true)).collect();
        for kind in [Kind, Tag, Mark, Store, Variable, History] {
            for name in book.names_of(kind) {
                self.declare(name).map_err(|halt| halt.at(book.name(name).span))?;
            }
            if kind == Tag {
                self.tiles();
                self.planes_of_remains()?;
                self.schema.piece_planes = self.globals.len();
            }
        }
        let board_named = |name: &str| self.secrets.iter().find(|(id, _)| book.name(**id).text == name);
        let hidden = ground.board.parts.iter().map(|board| board_named(&board.name).map(|(_, &how)| how));
        self.schema.boards = hidden.map(secrecy_of).collect();
        self.schema.next_player = self.reserve(false, 1);
        self.schema.setup_turns_taken = self.reserve(false, 1);
        self.schema.has_short_digests = !book.edition.has(Change::DigestsAreLong);
        self.parts_of_results();
        self.extra_turns();
        self.schema.is_reversed = book.special.is_reversed.map(|name| self.schema.variables[self.slots[&name]].at);
        let has_usual_order = book.special.is_reversed.is_none() && book.special.rounds.is_none();
        self.schema.is_next_named = (!has_usual_order).then(|| self.reserve(false, 1));
        let picks_in_a_guard = book.moves.values().any(|declared| split_at_several(&declared.guard).1.is_some());
        self.schema.dead_end = picks_in_a_guard.then(|| self.reserve(false, 1));
        for turn in &book.setup_turns {
            let rounds =
                turn.rounds.as_ref().map_or(Ok(1), |rounds| fixed_within(&mut self.values, rounds, MAX_COUNT))?;
            self.schema.setup_turns.push((turn.name.clone(), rounds as u64 * u64::from(ground.player_count())));
        }
        Ok(())
    }

    /// A card that has a shape is a kind of piece too.
    fn tiles(&mut self) {
        let ground = self.values.ground;
        for tile in &ground.tiles {
            if let Origin::Declared(card) = ground.words.origin(tile.word.0)
                && !self.slots.contains_key(&card)
            {
                let plane = self.part(true, ground.words.name(tile.word.0), true);
                self.slots.insert(card, self.schema.kinds.len());
                self.schema.kinds.push(Kind { word: tile.word, plane, secrecy: Secrecy::Open });
            }
        }
        self.schema.tiles =
            tile_planes::lay_out(&ground.tiles, |name| self.part(true, name.as_deref().unwrap_or(""), name.is_some()));
    }

    /// What is written on a piece as it is removed.
    fn planes_of_remains(&mut self) -> Lowering<()> {
        let (book, ground) = (self.values.book, self.values.ground);
        for without in &book.withouts {
            let tags = self.fixed_words(&without.tags).map_err(|halt| halt.at(without.tags.span))?;
            let plane = self.reserve(true, ground.board.width);
            self.schema.withouts.push(Without { tags, plane });
        }
        self.schema.restores = book.calls(Primitive::Restore);
        let holders = book.declarations.values().filter(|declared| self.schema.restores && holds_a_piece(declared));
        let holders: u32 = holders.map(|it| if it.per_player { ground.player_count().into() } else { 1 }).sum();
        let digits = holders.checked_ilog2().map_or(0, |highest| highest + 1);
        self.schema.serial = (0..digits).map(|_| self.reserve(true, ground.board.width)).collect();
        Ok(())
    }

    fn extra_turns(&mut self) {
        let (book, ground) = (self.values.book, self.values.ground);
        if book.calls(Primitive::ExtraTurn) || book.calls(Primitive::SkipTurn) {
            self.schema.extra_turns = Some(self.schema.variables.len());
            for player in 0..ground.player_count() {
                // With its space, this is no name that a rule can declare.
                let name = format!("{}.extra turns", ground.words.name(player));
                let (at, domain) = (self.part(false, &name, true), Domain::Range(-MAX_EXTRA_TURNS, MAX_EXTRA_TURNS));
                let (owner, lifetime, secrecy) = (Some(Player(player)), Lifetime::Game, Secrecy::Open);
                self.schema.variables.push(Variable {
                    name,
                    owner,
                    at,
                    domain,
                    numbers: Numbers::All,
                    lifetime,
                    secrecy,
                });
            }
        }
    }

    fn parts_of_results(&mut self) {
        let (book, ground) = (self.values.book, self.values.ground);
        let (mut eliminates, mut lists_winners) = (ground.sides.len() > 2, ground.sides.len() == 1);
        book.walk_statements(&mut |_, statement| {
            if let (StatementKind::Act(act), 1..) = (&statement.kind, statement.span.file) {
                eliminates |= act.verb == Verb::Primitive(Primitive::Eliminate);
                let counts_up = book.special.count_up.is_some_and(|count_up| act.verb == Verb::Action(count_up));
                lists_winners |= counts_up && ground.sides.len() > 2 && book.edition.has(Change::TiesShareTheWin);
                lists_winners |= book.names_a_result(act.verb) && !book.type_of(&act.args[0]).is_player();
            }
        });
        self.schema.eliminated = eliminates.then(|| self.part(false, "eliminated players", true));
        self.schema.winners = lists_winners.then(|| self.reserve(false, 1));
        self.schema.is_interrupted = (!ground.interruptions.is_empty()).then(|| self.reserve(false, 1));
        self.schema.sight = book.redefined(book.special.visible).map(|_| self.reserve(true, ground.board.width));
    }

    pub(super) fn reserve(&mut self, is_set: bool, words: usize) -> Global {
        let global = Global { var: self.globals.len() as u32, register: self.schema.initial.len() };
        self.globals.push((is_set, VarKind::Global(global.register)));
        self.schema.initial.resize(global.register + words, 0);
        global
    }

    /// A set or a number. If it is seen by histories, it is hashed under this name.
    pub(super) fn part(&mut self, is_set: bool, name: &str, is_seen: bool) -> Global {
        let global = self.reserve(is_set, if is_set { self.values.ground.board.width } else { 1 });
        if is_seen {
            self.schema.hashed.push(Hashed { register: global.register, is_set, salt: salt(name) });
        }
        global
    }

    fn declare(&mut self, name: NameId) -> Lowering<()> {
        let declared = &self.values.book.declarations[&name];
        let owners: Vec<Option<Player>> = match declared.per_player {
            true => (0..self.values.ground.player_count()).map(|player| Some(Player(player))).collect(),
            false => vec![None],
        };
        for owner in owners {
            let slot = self.declare_for(name, declared, owner)?;
            self.slots.entry(name).or_insert(slot);
        }
        if self.schema.initial.len() > MAX_STATE {
            return refuse(None, format!("with this, a position needs more than {} KiB", MAX_STATE / 128));
        }
        Ok(())
    }

    /// Gives its place in its list of the schema.
    fn declare_for(&mut self, id: NameId, declared: &Declaration, owner: Option<Player>) -> Lowering<usize> {
        fn push<T>(list: &mut Vec<T>, item: T) -> usize {
            list.push(item);
            list.len() - 1
        }
        let (book, words) = (self.values.book, &self.values.ground.words);
        let own_name = &book.name(id).text;
        let name = owner.map_or(own_name.clone(), |owner| format!("{}.{own_name}", words.name(owner.0)));
        let word = || Word(words.from(Origin::Declared(id)));
        let (lifetime, bound) = (declared.lifetime, self.bounds.get(&id).copied());
        let hiddenness = self.secrets.get(&id).copied();
        let secrecy = secrecy_of(hiddenness);
        let is_seen = lifetime >= Lifetime::Round && !declared.is_bookkeeping;
        Ok(match book.name(id).kind {
            NameKind::Kind => {
                let is_only_kind = book.names_of(NameKind::Kind).nth(1).is_none() && book.shapes.is_empty();
                let plane = if is_only_kind { Global::default() } else { self.part(true, &name, true) };
                push(&mut self.schema.kinds, Kind { word: word(), plane, secrecy })
            }
            kind @ (NameKind::Tag | NameKind::Mark) => {
                let bound = bound.unwrap_or(1);
                let planes =
                    (0..=bound.ilog2()).map(|digit| self.part(true, &format!("{name}.{digit}"), is_seen)).collect();
                let list = if kind == NameKind::Tag { &mut self.schema.tags } else { &mut self.schema.marks };
                push(list, Counter { word: word(), owner, planes, bound, lifetime, secrecy })
            }
            NameKind::Store => self.declare_stores(id, owner, secrecy, is_seen),
            NameKind::Variable if holds_a_piece(declared) => {
                if let Some(initial) = &declared.initial {
                    return refuse_with_hint(initial.span, "there are no pieces yet", "set it in `setup`");
                }
                let [at, last_cell] = [&name, &format!("{name}.gone")].map(|name| self.part(true, name, is_seen));
                let planes = (0..self.schema.piece_planes.div_ceil(64)).map(|_| self.reserve(false, 1)).collect();
                let (domain, numbers) = (Domain::Piece { last_cell, planes }, Numbers::All);
                push(&mut self.schema.variables, Variable { name, owner, at, domain, numbers, lifetime, secrecy })
            }
            NameKind::Variable if declared.what == Declared::Sheet => {
                let boxes = declared.values.as_ref().map_or_else(ill_typed, |values| self.fixed_words(values))?;
                let (first, bound) = (self.schema.variables.len(), bound.unwrap_or(BOX_BOUND));
                for &word in &boxes {
                    let is_taken = self.boxes.iter().any(|(&sheet, others)| sheet != id && others.contains(&word));
                    let own =
                        if is_taken { format!("{own_name}_{}", words.name(word.0)) } else { words.name(word.0).into() };
                    let name = owner.map_or(own.clone(), |owner| format!("{}.{own}", words.name(owner.0)));
                    let (at, domain) = (self.part(false, &name, is_seen), Domain::Range(-bound - 1, bound));
                    self.schema.initial[at.register] = (-bound - 1) as u64;
                    let numbers = Numbers::OrBlank;
                    self.schema.variables.push(Variable { name, owner, at, domain, numbers, lifetime, secrecy });
                }
                self.boxes.insert(id, boxes);
                first
            }
            NameKind::Variable => {
                let listed = self.listed_numbers(declared)?;
                let domain = match listed.iter().min().zip(listed.iter().max()) {
                    Some((&low, &high)) => Domain::Range(low, high),
                    None => self.domain(declared, bound)?,
                };
                let is_cell = matches!(domain, Domain::Cell);
                let at = self.part(is_cell, &name, is_seen && (is_cell || declared.is_added_later));
                self.values.scope.me = owner.map_or(0, |owner| owner.0);
                let initial = match (&declared.initial, listed.first()) {
                    (None, Some(&first)) => vec![first as u64],
                    (given, _) => self.initial(&domain, given, &listed)?,
                };
                let numbers = if listed.is_empty() { Numbers::All } else { Numbers::Only(listed) };
                self.values.scope.me = 0;
                self.schema.initial[at.register..][..initial.len()].copy_from_slice(&initial);
                push(&mut self.schema.variables, Variable { name, owner, at, domain, numbers, lifetime, secrecy })
            }
            _ => {
                let capacity = bound.unwrap_or(100) as usize;
                let at = self.reserve(false, 1 + capacity);
                push(&mut self.schema.histories, History { name, at, capacity })
            }
        })
    }

    pub(super) fn fixed_words(&mut self, expr: &Expr) -> Lowering<Vec<Word>> {
        if let Some(numbers) = fixed_numbers(&mut self.values, expr)? {
            return Ok(numbers
                .into_iter()
                .map(|number| Word(self.values.ground.words.from(Origin::Number(number))))
                .collect());
        }
        let value = self.values.evaluate(expr)?;
        Ok(self.values.calculator().cases(&value)?.into_iter().map(|(word, _)| Word(word)).collect())
    }

    /// Those of `var stake in [1, 2, 5]`, in their order. Any other variable has none.
    fn listed_numbers(&mut self, declared: &Declaration) -> Lowering<Vec<i64>> {
        let listed = declared.values.as_ref().filter(|values| self.values.book.type_of(values) == Type::Numbers);
        let Some(Value::List(items)) = listed.map(|values| self.values.evaluate(values)).transpose()? else {
            return Ok(Vec::new());
        };
        let number = |(item, _): &(Value, _)| match self.values.fixed(self.values.number(item)?)? {
            number if number.unsigned_abs() <= MAX_NUMBER as u64 => Ok(number),
            _ => refuse(None, format!("a variable's numbers must lie within {MAX_NUMBER} of zero")),
        };
        items.iter().map(number).collect()
    }

    fn domain(&mut self, declared: &Declaration, bound: Option<i64>) -> Lowering<Domain> {
        let Some(values) = &declared.values else {
            return Ok(bound.map_or(Domain::Truth, |high| Domain::Range(0, high)));
        };
        if self.values.book.type_of(values) == Type::Pieces {
            return refuse(values.span, "a variable that holds a piece can hold any: write `in pieces`");
        }
        let value = self.values.evaluate(values)?;
        match value {
            Value::Range(low, high) => match (self.values.fixed(low)?, self.values.fixed(high)?) {
                (low, high) if low > high => refuse(values.span, "this range holds no number; put the lower one first"),
                (low, high) if low < -MAX_NUMBER || high > MAX_NUMBER => {
                    refuse(values.span, format!("a variable's range must lie within {MAX_NUMBER} of zero"))
                }
                (low, high) => Ok(Domain::Range(low, high)),
            },
            Value::Cells(all) if all == self.values.terrain().own_cells() || all == self.values.terrain().links() => {
                Ok(Domain::Cell)
            }
            Value::Cells(_) => refuse(values.span, "a variable that holds a cell can hold any: write `in cells`"),
            Value::List(items) if matches!(items.first(), Some((Value::Truth(_), _))) => Ok(Domain::Truth),
            Value::List(ref items) if value.is_words() && !items.is_empty() => {
                let (mut words, nobody) = (self.fixed_words(values)?, self.values.ground.words.nobody);
                if words.iter().all(|word| word.0 < nobody) {
                    words.insert(0, Word(nobody));
                }
                Ok(Domain::Words(words))
            }
            _ => ill_typed(),
        }
    }

    fn initial(&mut self, domain: &Domain, given: &Option<Expr>, listed: &[i64]) -> Lowering<Vec<u64>> {
        let Some(expr) = given else {
            return Ok(match domain {
                Domain::Range(low, high) => vec![0.clamp(*low, *high) as u64],
                Domain::Words(words) => vec![words[0].0.into()],
                Domain::Truth | Domain::Cell | Domain::Piece { .. } => Vec::new(),
            });
        };
        let values = &mut self.values;
        let value = values.evaluate(expr)?;
        let number = match (domain, &value) {
            (Domain::Cell, Value::Cell(_)) => {
                return Ok(values.ground.board.set(fixed_cells(values, &value)?).words().into());
            }
            (Domain::Truth, Value::Truth(truth)) => Some(values.fixed(*truth)?),
            (Domain::Range(low, high), Value::Number(number)) => {
                let fits =
                    |number: &i64| (*low..=*high).contains(number) && (listed.is_empty() || listed.contains(number));
                Some(values.fixed(*number)?).filter(fits)
            }
            (Domain::Words(words), Value::Word(word)) => {
                Some(values.fixed(word.id)?).filter(|&word| words.contains(&Word(word as u16)))
            }
            _ => return ill_typed(),
        };
        let Some(number) = number else {
            let hint = "say what it holds with `in`, as in `var lives in 0..3 = 3`";
            return refuse_with_hint(expr.span, "the variable cannot hold this", hint);
        };
        Ok(vec![number as u64])
    }
}

fn secrecy_of(hiddenness: Option<Hiddenness>) -> Secrecy {
    hiddenness.map_or(Secrecy::Open, |it| if it.from_owner_too { Secrecy::Hidden } else { Secrecy::OwnerOnly })
}

pub(super) fn salt(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn holds_a_piece(declared: &Declaration) -> bool {
    let values = declared.values.as_ref().map(|values| &values.kind);
    matches!(values, Some(ExprKind::BuiltIn(BuiltIn::Pieces, _)))
}

/// The numbers that a store is declared to hold; `None` if it holds just words, as numbers among words soon become.
fn fixed_numbers(values: &mut Evaluator, held: &Expr) -> Lowering<Option<Vec<i64>>> {
    let items = match values.evaluate(held)? {
        Value::Range(low, high) => values.calculator().unrolled(low, high)?,
        Value::List(mut items) if items.iter().any(|item| matches!(item.0, Value::Number(_))) => {
            items.retain(|item| !item.0.is_words());
            items
        }
        _ => return Ok(None),
    };
    let mut numbers: Vec<i64> =
        items.iter().map(|(item, _)| values.fixed(values.number(item)?)).collect::<Lowering<_>>()?;
    numbers.arrange();
    numbers.dedup();
    Ok(Some(numbers))
}

/// The highest `up to` of each name.
fn bounds(values: &mut Evaluator) -> Lowering<FxHashMap<NameId, i64>> {
    let mut bounds = FxHashMap::default();
    for bound in &values.book.bounds {
        let is_history = values.book.name(bound.subject.name).kind == NameKind::History;
        let most = fixed_within(values, &bound.most, if is_history { MAX_HISTORY } else { MAX_COUNT })?;
        for name in names_in(values, bound.subject)? {
            let highest = bounds.entry(name).or_insert(most);
            *highest = most.max(*highest);
        }
    }
    Ok(bounds)
}

fn secrets(values: &mut Evaluator) -> Lowering<BTreeMap<NameId, Hiddenness>> {
    let (book, mut secrets) = (values.book, BTreeMap::new());
    for hiding in &book.hidings {
        for id in names_in(values, hiding.subject)? {
            let has_owner = match book.name(id).kind {
                NameKind::Kind | NameKind::Tag => true,
                NameKind::Definition if book.board_named(id).is_some() => true,
                NameKind::Mark | NameKind::Store | NameKind::Variable => book.declarations[&id].per_player,
                _ => return ill_typed(),
            };
            if !has_owner && !hiding.from_owner_too {
                let message = format!("`{}` has no owner to be shown to", book.name(id).written);
                let hint = "declare it `for each player`, or hide it `from everyone`";
                return refuse_with_hint(hiding.subject.span, message, hint);
            }
            secrets
                .insert(id, Hiddenness { from_owner_too: hiding.from_owner_too, only_contents: hiding.only_contents });
        }
    }
    Ok(secrets)
}
