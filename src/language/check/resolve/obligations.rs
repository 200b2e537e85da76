//! `must`: the verbs that meet it, and what each attempt weighs.

use super::Resolver;
use super::hooks::{Hooked, by_name};
use crate::check::built_in::Primitive;
use crate::check::rulebook::{Must, Weight};
use crate::check::tree::Verb;
use crate::syntax::ast;
use model::source::Diagnostic;

/// The names that a weight gives to an action's values, and its text.
type WrittenWeight<'a> = (&'a [ast::PatternParam], &'a ast::Expr);

impl<'a> Resolver<'a, '_> {
    pub(super) fn must(
        &mut self,
        action: &ast::Name,
        through: &[ast::Name],
        most: bool,
        weight: Option<WrittenWeight<'a>>,
    ) {
        use Primitive::{Arrive, Cross, Enter, Go, JumpOver, Leave, Put, Restore, Swap, Tuck};
        let through = self.groups(through);
        let primitives = |all: &[Primitive]| all.iter().copied().map(Verb::Primitive).collect();
        let verbs: Vec<Verb> = match self.event(action, &[]) {
            Some(Hooked::One(Verb::Primitive(Leave))) => primitives(&[Go, Swap, Tuck]),
            Some(Hooked::One(Verb::Primitive(Arrive))) => primitives(&[Go, Swap, Tuck, Put, Restore]),
            Some(Hooked::One(Verb::Primitive(Cross))) => primitives(&[Cross, JumpOver]),
            Some(Hooked::One(Verb::Primitive(Enter))) => primitives(&[Go, Swap, Tuck, Put, Restore, Cross, JumpOver]),
            Some(Hooked::One(verb)) => vec![verb],
            Some(Hooked::Group(group)) => self.book.members(group).iter().map(|&id| Verb::Move(id)).collect(),
            None => return,
        };
        let weight = weight.and_then(|weight| self.weight(action, &verbs, weight));
        let (clause, span) = (self.scope.clause, action.span);
        self.book.musts.push(Must { clause, span, verbs, through, most, amount: None, weight });
    }

    fn weight(&mut self, action: &ast::Name, verbs: &[Verb], (params, value): WrittenWeight<'a>) -> Option<Weight> {
        let names = match *verbs {
            [verb @ Verb::Action(_)] => by_name(action, params, &self.values_given(verb), true),
            [Verb::Primitive(primitive)] if primitive.is_action() => by_name(action, params, primitive.gives(), true),
            _ => {
                let error =
                    Diagnostic::error(action.span, format!("`{}` is no action, so it has no weight", action.text));
                Err(error.hint("name what the move does, as in `must capture(victim) the most by ...`").into())
            }
        };
        let names = names.map_err(|error| self.findings.refuse(*error)).ok()?;
        let bindings = params.iter().zip(names).map(|(param, (_, given))| (self.bind(&param.name), given)).collect();
        Some(Weight { bindings, value: self.expr(value) })
    }
}
