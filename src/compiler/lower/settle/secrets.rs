//! Makes a decision secret where something that it chose goes only into what is hidden.

use crate::lower::ground::{Ground, Origin};
use language::check::{Flow, Rulebook, Sink};
use model::source::Diagnostic;
use model::{Info, Word};

/// It warns of the choices that it cannot be sure about.
pub fn follow_the_data(ground: &Ground, book: &Rulebook, info: &mut Info) {
    let hidden_words: Vec<Word> = (0..ground.words.names.len() as u16)
        .filter(|&word| matches!(ground.words.origin(word), Origin::Declared(name) if ground.hidden.contains(&name)))
        .map(Word)
        .collect();
    let flows = || book.flows.iter();
    for flow in flows().filter(|flow| !flow.sinks.iter().any(|(sink, _)| is_open(ground, sink))) {
        let declared = &mut info.moves[flow.decision.index()];
        let mut places = flow
            .sinks
            .iter()
            .filter_map(|(sink, _)| if let Sink::ChosenWord(place) = sink { Some(*place) } else { None });
        match places.next() {
            Some(place) if !hidden_words.is_empty() => declared.secret_choices.push((place, hidden_words.clone())),
            Some(_) => {}
            None => declared.is_secret |= flow.sinks.iter().any(|(sink, _)| is_hidden(ground, sink)),
        }
    }
    for flow in flows().filter(|flow| !info.moves[flow.decision.index()].is_secret) {
        let warning = doubt(ground, book, flow).filter(|new| info.warnings.iter().all(|old| old.span != new.span));
        info.warnings.extend(warning);
    }
}

fn is_hidden(ground: &Ground, sink: &Sink) -> bool {
    matches!(sink, Sink::Named(name) if ground.hidden.contains(name))
}

/// Taking from a secret neither keeps a choice nor gives it away.
fn is_open(ground: &Ground, sink: &Sink) -> bool {
    match sink {
        Sink::Named(name) => !ground.hidden.contains(name),
        Sink::TakenFrom(source) => is_open(ground, source),
        Sink::ChosenWord(_) => false,
        Sink::Open | Sink::Unknown => true,
    }
}

fn doubt(ground: &Ground, book: &Rulebook, flow: &Flow) -> Option<Diagnostic> {
    let choice = &book.locals[flow.choice.index()];
    let open = flow.sinks.iter().find(|(sink, _)| is_open(ground, sink) && *sink != Sink::Unknown);
    let hidden = flow.sinks.iter().find(|(sink, _)| is_hidden(ground, sink));
    let unknown = flow.sinks.iter().find(|(sink, _)| *sink == Sink::Unknown);
    let warning = match (hidden, open, unknown) {
        // A piece that is seen to move is no secret, whatever else happens to it.
        (Some((_, into)), Some((_, seen)), _) if !choice.is.is_single() => {
            let message =
                format!("`{}` goes into something hidden here, but everybody is told what it is", choice.text);
            Diagnostic::warning(*into, message).note(*seen, "it is also used in the open")
        }
        (_, None, Some((_, into))) => {
            let message =
                format!("`{}` may go into something hidden here, but everybody is told what it is", choice.text);
            Diagnostic::warning(*into, message)
        }
        _ => return None,
    };
    Some(warning.hint("to keep it secret, write `secretly choose` or `secret move`"))
}
