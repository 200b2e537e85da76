//! Follows each chosen value to where it ends up, so that a choice that goes only into secrets can stay one.

use super::built_in::Primitive;
use super::rulebook::Rulebook;
use super::tree::{Act, Expr, ExprKind, GuardItem, Local, NameId, Statement, StatementKind, Verb};
use super::types::Type;
use model::MoveId;
use model::source::Span;

#[derive(Clone, Debug)]
pub struct Flow {
    pub decision: MoveId,
    pub choice: Local,
    /// Each with the statement that puts it there.
    pub sinks: Vec<(Sink, Span)>,
}

/// Where a value leaves a trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Sink {
    /// In a kind, tag, mark, store or variable, which may be hidden.
    Named(NameId),
    /// In the kind, tag or mark that the decision chose at this place.
    ChosenWord(usize),
    TakenFrom(Box<Sink>),
    /// Where all can see it, as on the board.
    Open,
    Unknown,
}

/// One chosen value on its way.
struct Trace<'a> {
    book: &'a Rulebook,
    /// All that the decision chose, in order.
    choices: Vec<Local>,
    /// The locals that are made from the value.
    carriers: Vec<Local>,
    /// The actions that have been given it.
    entered: Vec<Local>,
    sinks: Vec<(Sink, Span)>,
}

/// Fills in where each chosen value goes, in a game that hides something.
pub fn find(book: &mut Rulebook) {
    let mut found: Vec<Flow> = Vec::new();
    for (&id, declared) in &book.moves {
        found.extend(flows(book, id, &declared.guard, &declared.effects));
    }
    for (_, block) in book.blocks() {
        let mut waiting = vec![block];
        while let Some(block) = waiting.pop() {
            for (place, statement) in block.iter().enumerate() {
                waiting.extend(statement.blocks());
                if let StatementKind::Choose(question) = &statement.kind {
                    let flows = flows(book, question.id, &question.guard, &block[place + 1..]);
                    found.extend(flows);
                }
            }
        }
    }
    book.flows = found;
}

fn flows<'a>(
    book: &'a Rulebook,
    decision: MoveId,
    guard: &'a [GuardItem],
    effects: &'a [Statement],
) -> impl Iterator<Item = Flow> {
    let choices: Vec<Local> =
        guard.iter().filter(|item| matches!(item, GuardItem::Choose(..))).filter_map(GuardItem::local).collect();
    choices.clone().into_iter().filter(|_| !book.hidings.is_empty()).map(move |choice| {
        let mut trace =
            Trace { book, choices: choices.clone(), carriers: vec![choice], entered: Vec::new(), sinks: Vec::new() };
        for item in guard {
            if let GuardItem::Let(local, value) = item {
                trace.binding(*local, value);
            }
        }
        trace.block(effects);
        Flow { decision, choice, sinks: trace.sinks }
    })
}

impl Trace<'_> {
    fn carries(&self, expr: &Expr) -> bool {
        self.carriers.iter().any(|&local| expr.mentions(local))
    }

    fn binding(&mut self, local: Local, value: &Expr) {
        if self.carries(value) {
            self.carriers.push(local);
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match &statement.kind {
                StatementKind::Let(local, value) => self.binding(*local, value),
                StatementKind::ForEach { binder, .. } => self.binding(binder.local, &binder.domain),
                StatementKind::Act(act) => self.act(act, statement.span),
                StatementKind::Play { .. } | StatementKind::Then { .. } | StatementKind::Say(_)
                    if statement.exprs().into_iter().any(|arg| self.carries(arg)) =>
                {
                    self.sinks.push((Sink::Open, statement.span));
                }
                _ => {}
            }
            statement.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn act(&mut self, act: &Act, span: Span) {
        let carried: Vec<bool> = act.args.iter().map(|arg| self.carries(arg)).collect();
        let sink = match (act.verb, act.args.as_slice()) {
            _ if !carried.contains(&true) => return,
            (Verb::Action(name), _) => return self.enter(name, &carried),
            (Verb::Primitive(Primitive::Add), [item, target]) => self.holder(item, target),
            (Verb::Primitive(Primitive::Take), [item, target]) => Sink::TakenFrom(self.holder(item, target).into()),
            (Verb::Primitive(Primitive::Set), [place, _]) => self.place(place),
            (Verb::Primitive(Primitive::Make), [_, kind]) => self.word(kind),
            (Verb::Primitive(Primitive::Put), [kind, _]) if !carried[1] => self.word(kind),
            (Verb::Primitive(Primitive::Show | Primitive::Clear), _) => return,
            _ => Sink::Open,
        };
        self.sinks.push((sink, span));
    }

    fn enter(&mut self, name: NameId, carried: &[bool]) {
        let action = &self.book.actions[&name];
        let given = action.params.iter().zip(carried).filter(|(_, is_carried)| **is_carried);
        let new: Vec<Local> =
            given.map(|(param, _)| param.local).filter(|local| !self.entered.contains(local)).collect();
        if !new.is_empty() {
            self.entered.extend(&new);
            self.carriers.extend(new);
            model::with_room_to_recurse(|| self.block(&action.body));
        }
    }

    /// Where an item goes that is added to a target.
    fn holder(&self, item: &Expr, target: &Expr) -> Sink {
        match (self.book.type_of(item), self.book.type_of(target)) {
            (Type::Number, _) => self.place(target),
            (_, Type::Store { name, .. }) => name.map_or(Sink::Unknown, Sink::Named),
            (_, Type::Unknown) => Sink::Unknown,
            _ => self.word(item),
        }
    }

    fn place(&self, place: &Expr) -> Sink {
        match (&place.kind, place.state_named()) {
            (_, Some(name)) => Sink::Named(name),
            (ExprKind::Of { thing, holder }, _) => self.holder(thing, holder),
            (ExprKind::Prefix(_, inner), _) => self.place(inner),
            _ => Sink::Open,
        }
    }

    fn word(&self, word: &Expr) -> Sink {
        match (self.book.type_of(word), self.choices.iter().position(|&choice| word.is_local(choice))) {
            (Type::Word { name: Some(name), .. } | Type::Mark(Some(name)), _) => Sink::Named(name),
            (_, Some(place)) => Sink::ChosenWord(place),
            _ => Sink::Unknown,
        }
    }
}
