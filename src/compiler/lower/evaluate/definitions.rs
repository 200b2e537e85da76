//! Definitions, with the layers that later rules put on them.

use super::Evaluator;
use super::value::Value;
use crate::ir::{Node, Term};
use crate::lower::halt::{Lowering, ill_typed};
use language::check::rulebook::{Layer, LayerChange};
use language::check::tree::{Expr, NameId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The earlier meaning of the definition that is being redefined.
pub struct Usual {
    definition: NameId,
    layers: usize,
    args: Vec<Value>,
    /// Its value for each player who has asked. Without this, each stacked rule that uses it would multiply the work.
    known: RefCell<BTreeMap<u16, Value>>,
}

impl Evaluator<'_> {
    pub fn definition(&mut self, name: NameId, args: &[Value]) -> Lowering<Value> {
        self.begin_call(self.book.definitions[&name].layers[0].clause)?;
        let value = self.layered(name, self.book.definitions[&name].layers.len(), args);
        self.scope.calling.pop();
        value
    }

    pub(super) fn usual(&mut self, args: &[Expr]) -> Lowering<Value> {
        let Some(usual) = self.scope.usual.clone() else { return ill_typed() };
        let args = self.evaluate_all(args)?;
        if !args.is_empty() && args != usual.args {
            return self.layered(usual.definition, usual.layers, &args);
        }
        if let Some(value) = usual.known.borrow().get(&self.scope.me) {
            return Ok(value.clone());
        }
        let value = self.layered(usual.definition, usual.layers, &usual.args)?;
        usual.known.borrow_mut().insert(self.scope.me, value.clone());
        Ok(value)
    }

    /// A definition's meaning under its first few layers.
    pub fn layered(&mut self, definition: NameId, count: usize, args: &[Value]) -> Lowering<Value> {
        let layers = &self.book.definitions[&definition].layers[..count];
        let Layer { clause, change: LayerChange::Meaning { params, when, value } } = &layers[count - 1] else {
            let is_addition = |layer: &&Layer| matches!(layer.change, LayerChange::Addition { .. });
            let below = count - layers.iter().rev().take_while(is_addition).count();
            let earlier = self.layered(definition, below, args)?;
            return self.with_additions(earlier, &layers[below..]);
        };
        if params.len() > args.len() {
            return ill_typed();
        }
        self.scoped(|this| {
            this.enter_clause(*clause, params.iter().copied().zip(args.iter().cloned()));
            if count > 1 {
                let usual = Usual { definition, layers: count - 1, args: args.to_vec(), known: RefCell::default() };
                this.scope.usual = Some(Rc::new(usual));
            }
            let usual = |this: &mut Self| this.step(this.scope.source, |this| this.usual(&[]));
            match this.optional_condition(when)? {
                Term::FALSE => usual(this),
                Term::TRUE => {
                    this.remarks.always_applied.extend(when.as_ref().map(|_| *clause));
                    this.evaluate(value)
                }
                applies => {
                    let applies =
                        if this.is_plain { this.terms.intern(Node::Noted(applies, *clause)) } else { applies };
                    let applies = this.noting_eclipses(definition, count - 1, args, applies)?;
                    let (new, old) = (this.evaluate(value)?, usual(this)?);
                    this.merge(applies, new, old)
                }
            }
        })
    }

    /// In the probed program, a layer's condition also notes each other rule's change that it drops.
    fn noting_eclipses(&mut self, name: NameId, layer: usize, args: &[Value], applies: Term) -> Lowering<Term> {
        let eclipses = if self.is_probed { self.book.eclipses() } else { Vec::new() };
        let mut noted = applies;
        for eclipse in eclipses.into_iter().filter(|eclipse| (eclipse.name, eclipse.later) == (name, layer)) {
            let earlier = &self.book.definitions[&name].layers[eclipse.earlier];
            let would_apply = self.scoped(|this| match &earlier.change {
                LayerChange::Meaning { params, when, .. } => {
                    this.enter_clause(earlier.clause, params.iter().copied().zip(args.iter().cloned()));
                    this.optional_condition(when).or(Ok(Term::FALSE))
                }
                LayerChange::Addition { .. } => Ok(Term::TRUE),
            })?;
            let both = self.terms.both(applies, would_apply);
            let note = self.terms.intern(Node::Noted(both, eclipse.note));
            noted = self.terms.either(note, noted);
        }
        Ok(noted)
    }

    fn with_additions(&mut self, earlier: Value, additions: &[Layer]) -> Lowering<Value> {
        let mut all = match earlier {
            Value::List(items) => items,
            pile if pile.is_from_stores() => vec![(pile, Term::TRUE)],
            set => {
                self.set(&set)?;
                vec![(set, Term::TRUE)]
            }
        };
        for layer in additions {
            if let LayerChange::Addition { items, .. } = &layer.change {
                all.extend(self.evaluate_all(items)?.into_iter().map(|item| (item, Term::TRUE)));
            }
        }
        Ok(Value::List(all))
    }
}
