//! A power that answers what befalls its piece, and leaves the blame for that on the piece that set it off.

use super::files::FileFacts;
use language::check::rulebook::{Given, Hook, Timing};
use language::check::tree::{Act, Local, StatementKind, Verb, walk_block};
use language::check::{Primitive, Rulebook};
use model::source::Diagnostic;

pub fn warnings(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let befalls = |verb: &Verb| matches!(verb, Verb::Action(_) | Verb::Primitive(Primitive::Remove | Primitive::Give));
    let hooks = book.hooks.iter().filter(|(verb, _)| befalls(verb)).flat_map(|(_, hooks)| hooks);
    let mut found = Vec::new();
    // What stands in for an action is still the doing of whoever attempted it.
    for hook in
        hooks.filter(|hook| hook.timing != Some(Timing::Instead) && files.is_house_rule(book.span_of(hook.clause)))
    {
        let Some(bearer) = bearer(book, hook) else { continue };
        walk_block(&hook.text.body, &mut |statement| {
            let StatementKind::Act(act) = &statement.kind else { return };
            let Some(asker) = asker(book, hook, act).filter(|_| is_on_others(book, act, bearer)) else { return };
            let (name, rule) = (&book.locals[bearer.index()].text, book.rule_of(asker.clause));
            let message =
                format!("to `{}`, this is done by the piece that acted on `{name}`, and not by `{name}`", rule.name);
            let warning = Diagnostic::warning(statement.span, message).note(book.span_of(asker.clause), "it asks here");
            found.push(warning.hint(format!("say whose doing it is: add `by: {name}`, or `by:` the other piece")));
        });
    }
    found
}

/// The piece that a handler singles out, if that is not the one that acts.
fn bearer(book: &Rulebook, hook: &Hook) -> Option<Local> {
    let [local] = book.singled_out(hook)[..] else { return None };
    let is_acted_on = hook.bindings.iter().any(|&(bound, given)| bound == local && !matches!(given, Given::By));
    is_acted_on.then_some(local)
}

/// Only a call with brackets can say `by:`.
fn is_on_others(book: &Rulebook, act: &Act, bearer: Local) -> bool {
    use Primitive::{Give, Go, Remove, Swap};
    let target = act.args.iter().zip(book.piece_params(act.verb)).find(|(_, is_piece)| *is_piece);
    act.by.is_none()
        && matches!(act.verb, Verb::Action(_) | Verb::Primitive(Give | Go | Remove | Swap))
        && target.is_some_and(|(target, _)| !target.is_local(bearer))
}

/// Another rule's hook that goes by which piece does this.
fn asker<'a>(book: &'a Rulebook, own: &Hook, act: &Act) -> Option<&'a Hook> {
    book.hooks_set_off_by(act.verb).find(|hook| {
        book.rule_number(hook.clause) != book.rule_number(own.clause)
            && hook.within.is_empty()
            && hook.bindings.iter().any(|binding| matches!(binding.1, Given::By))
    })
}
