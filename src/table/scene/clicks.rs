//! What is clicked in the picture to make a decision: cells, links, piles, the things in them, and boxes on a sheet.

use display::picture::{TablePile, box_handle, box_value, table_piles};
use display::places;
use game::{Game, View};
use language::check::Rulebook;
use language::check::rulebook::Declared;
use language::check::tree::{GuardItem, NameId, StatementKind};
use model::equipment::StoreStyle;
use model::ordering::Arrange;
use model::{Arg, Decision, Info, MoveId, NameKind, Player};
use std::collections::{BTreeMap, BTreeSet};

pub struct Clicks<'a> {
    info: &'a Info,
    view: &'a View,
    decider: Player,
    /// The decider's own first, then those of the table.
    piles: Vec<TablePile<'a>>,
    /// The stores and sheets from which each move chooses, by the names that they were declared with.
    sources: BTreeMap<MoveId, BTreeSet<&'a str>>,
    /// The same, for each of a move's values by its name.
    own_sources: BTreeMap<(MoveId, &'a str), BTreeSet<&'a str>>,
    /// The words and numbers on offer for each of a move's values.
    offers: BTreeMap<(MoveId, usize), BTreeSet<String>>,
}

impl<'a> Clicks<'a> {
    pub fn new<'d>(
        game: &'a Game,
        view: &'a View,
        decider: Player,
        offered: impl Iterator<Item = &'d Decision>,
    ) -> Self {
        let info = game.info();
        let mut piles = table_piles(info, view);
        piles.arrange_by_key(|pile| (pile.owner != Some(decider), pile.owner.is_some()));
        let mut offers = BTreeMap::<_, BTreeSet<String>>::new();
        for decision in offered.filter(|_| !piles.is_empty()) {
            for (index, &arg) in decision.args().iter().enumerate() {
                offers.entry((decision.action, index)).or_default().extend(name_of(info, arg));
            }
        }
        let has_things = !piles.is_empty() || !info.equipment.sheets.is_empty();
        let own_sources = if has_things { sources(game.rulebook()) } else { BTreeMap::new() };
        let mut sources = BTreeMap::<_, BTreeSet<&str>>::new();
        own_sources.iter().for_each(|(&(id, _), own)| sources.entry(id).or_default().extend(own));
        Self { info, view, decider, piles, sources, own_sources, offers }
    }

    /// The other ways to click a decision, where the thing that it chooses lies in several of the piles that it may come from.
    pub fn twins(&self, decision: &Decision) -> Vec<Vec<String>> {
        let (params, mut twins) = (&self.info.moves[decision.action.index()].params, Vec::new());
        for (param, &arg) in params.iter().zip(decision.args()) {
            let sources = self.own_sources.get(&(decision.action, param.as_str())).filter(|own| own.len() > 1);
            let Some((sources, name)) = sources.zip(name_of(self.info, arg)) else { continue };
            let holding = self.piles.iter().filter(|pile| sources.contains(pile.declared) && self.shows(pile, &name));
            let own = holding.filter(|pile| pile.owner.is_none_or(|owner| owner == self.decider));
            let (clicks, handles) = (self.of(decision), Vec::from_iter(own.map(|pile| pile.handle(&name))));
            let Some(place) = clicks.iter().position(|click| handles.contains(click)) else { continue };
            for handle in handles.into_iter().filter(|handle| !clicks.contains(handle)) {
                twins.push([&clicks[..place], &[handle], &clicks[place + 1..]].concat());
            }
        }
        twins
    }

    /// In the order chosen. A piece in a stack is clicked by its cell, and where a tile goes is for the page to ask.
    pub fn of(&self, decision: &Decision) -> Vec<String> {
        let declared = &self.info.moves[decision.action.index()];
        let is_clicked = |index: &usize| declared.placing.is_none_or(|[_, turn, cell]| ![turn, cell].contains(index));
        let (mut clicks, mut chosen) = (Vec::new(), None::<&TablePile>);
        for (index, &arg) in decision.args().iter().enumerate().filter(|(index, _)| is_clicked(index)) {
            let earlier = std::mem::replace(&mut chosen, self.pile_chosen(arg));
            match (arg, name_of(self.info, arg)) {
                _ if let Some(pile) = chosen => clicks.push(pile.handle("")),
                (Arg::Cell(cell), _) => clicks.push(self.info.cell(places::ground(self.info, cell)).to_owned()),
                // To click a card is to choose its pile too.
                (_, Some(name)) if let Some(pile) = earlier.filter(|pile| self.shows(pile, &name)) => {
                    clicks.pop();
                    clicks.push(pile.handle(&name));
                }
                (_, name) => clicks.extend(name.and_then(|name| self.thing(decision, index, &name))),
            }
        }
        let pile = self.info.looks.get(&declared.name).and_then(|look| look.pile.as_deref());
        let pile = self.piles.iter().find(|it| clicks.is_empty() && Some(it.declared) == pile);
        clicks.extend(pile.map(|pile| pile.handle("")));
        clicks
    }

    fn pile_chosen(&self, arg: Arg) -> Option<&TablePile<'a>> {
        let (_, store) = self.info.equipment.pile_words.iter().find(|(word, _)| arg == Arg::Word(*word))?;
        self.piles.iter().find(|pile| pile.store == store)
    }

    fn shows(&self, pile: &TablePile, name: &str) -> bool {
        pile.shown().any(|word| self.info.word(word) == name)
    }

    /// A thing is clicked where the rule takes it from. A number that comes from no store may as well be a stake.
    fn thing(&self, decision: &Decision, index: usize, name: &str) -> Option<String> {
        let sources = self.sources.get(&decision.action).filter(|sources| !sources.is_empty());
        let is_a_source = |declared: &str| sources.is_none_or(|sources| sources.contains(declared));
        let mut sheets = self.info.equipment.sheets.iter();
        if let Some(sheet) = sheets.find(|sheet| sheet.boxes.iter().any(|it| it == name) && is_a_source(&sheet.name)) {
            let mut owners = [Some(self.decider), None].into_iter();
            let owner = owners.find(|&owner| box_value(self.info, self.view, owner, name).is_some())?;
            return Some(box_handle(self.info, sheet, owner, name));
        }
        let is_number = matches!(decision.args()[index], Arg::Number(_));
        // Where a die or a token goes onto the board, the cells say which it is, or a button does.
        let is_on_board = decision.cells().next().is_some() && self.info.placement(decision).is_none();
        let offered = self.offers.get(&(decision.action, index));
        let piles = self.piles.iter().filter(|pile| is_a_source(pile.declared));
        let piles = piles.filter(|pile| !is_on_board || pile.style == Some(StoreStyle::Cards));
        let shows_all = |pile: &TablePile| offered.is_none_or(|all| all.iter().all(|it| self.shows(pile, it)));
        // If some could not be clicked, buttons offer them all.
        let are_all_shown =
            offered.is_none_or(|all| all.iter().all(|it| piles.clone().any(|pile| self.shows(pile, it))));
        let holding = piles.filter(|pile| are_all_shown && self.shows(pile, name) && (!is_number || sources.is_some()));
        holding.min_by_key(|pile| !shows_all(pile)).map(|pile| pile.handle(name))
    }
}

fn name_of(info: &Info, arg: Arg) -> Option<String> {
    match arg {
        Arg::Cell(_) => None,
        Arg::Word(word) => Some(info.word(word).to_owned()),
        Arg::Number(number) => Some(number.to_string()),
    }
}

/// For each value that a move or a `choose` chooses, the stores and sheets that it is drawn from.
fn sources(book: &Rulebook) -> BTreeMap<(MoveId, &str), BTreeSet<&str>> {
    let mut guards: Vec<(MoveId, &[GuardItem])> =
        book.moves.iter().map(|(&id, it)| (id, it.guard.as_slice())).collect();
    book.walk_statements(&mut |_, statement| {
        if let StatementKind::Choose(question) = &statement.kind {
            guards.push((question.id, question.guard.as_slice()));
        }
    });
    let mut sources = BTreeMap::<_, BTreeSet<&str>>::new();
    for (id, item) in guards.into_iter().flat_map(|(id, guard)| guard.iter().map(move |item| (id, item))) {
        let (id, binder) = match item {
            GuardItem::Choose(binder, _) => (id, binder),
            GuardItem::Several(several) => (several.id, &several.each),
            _ => continue,
        };
        let effects = book.effects_of_expr(&binder.domain);
        let is_a_place = |id: &NameId| {
            book.name(*id).kind == NameKind::Store
                || book.declarations.get(id).is_some_and(|it| it.what == Declared::Sheet)
        };
        sources
            .entry((id, book.locals[binder.local.index()].text.as_str()))
            .or_default()
            .extend(effects.names_read().filter(is_a_place).map(|id| book.name(id).text.as_str()));
    }
    sources
}
