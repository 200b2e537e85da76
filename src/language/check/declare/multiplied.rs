//! Multiplies out `cards suit in ..., rank in ...`: the values of its attributes, and a name for each card.

use crate::syntax::ast::{Binder, Expr, ExprKind, Infix};
use model::source::{Diagnostic, Span};

pub const MAX_CARDS: usize = 500;

#[derive(Clone)]
pub struct WrittenFace {
    pub text: String,
    pub span: Span,
    pub number: Option<i64>,
}

/// The values of each attribute.
pub fn faces(attributes: &[Binder]) -> Result<Vec<Vec<WrittenFace>>, Diagnostic> {
    let mut cards = 1;
    let values_of = |attribute: &Binder| {
        let span = attribute.domain.span;
        let values = listed(&attribute.domain).filter(|values| !values.is_empty() && attribute.filter.is_none());
        let values = values.ok_or_else(|| {
            let error = Diagnostic::error(span, "expected a list of words, or a range of numbers");
            error.hint(
                "write `cards suit in [cups, coins], rank in 1..10`; choose among the cards where a store is filled",
            )
        })?;
        cards *= values.len();
        if cards > MAX_CARDS {
            return Err(Diagnostic::error(span, format!("there can be at most {MAX_CARDS} different cards")));
        }
        match values
            .iter()
            .enumerate()
            .find(|(place, face)| values[..*place].iter().any(|other| other.text == face.text))
        {
            Some((_, twice)) => Err(Diagnostic::error(twice.span, format!("`{}` is listed twice", twice.text))),
            None => Ok(values),
        }
    };
    attributes.iter().map(values_of).collect()
}

fn listed(values: &Expr) -> Option<Vec<WrittenFace>> {
    let number = |number: i64, span| WrittenFace { text: number.to_string(), span, number: Some(number) };
    match &values.kind {
        ExprKind::Infix(Infix::Range, low, high) => match (&low.kind, &high.kind) {
            (&ExprKind::Number(low), &ExprKind::Number(high)) => {
                Some((low..=high).take(MAX_CARDS + 1).map(|each| number(each, values.span)).collect())
            }
            _ => None,
        },
        ExprKind::List(items) => {
            let face = |item: &Expr| match &item.kind {
                ExprKind::Name(word) => Some(WrittenFace { text: word.clone(), span: item.span, number: None }),
                &ExprKind::Number(each) => Some(number(each, item.span)),
                _ => None,
            };
            let faces: Vec<WrittenFace> = items.iter().map(face).collect::<Option<_>>()?;
            faces.iter().all(|face| face.number.is_some() == faces[0].number.is_some()).then_some(faces)
        }
        _ => None,
    }
}

/// Two words make `ace_of_spades`. Anything else is joined in order, as `red_7` is.
pub fn card_names(attributes: &[Binder], faces: &[Vec<WrittenFace>]) -> Vec<String> {
    let combinations = faces.iter().fold(vec![Vec::new()], |earlier: Vec<Vec<&WrittenFace>>, values| {
        earlier.iter().flat_map(|start| values.iter().map(|face| [start.as_slice(), &[face]].concat())).collect()
    });
    let name = |card: Vec<&WrittenFace>| {
        let joined = card.iter().map(|face| face.text.as_str()).collect::<Vec<_>>().join("_");
        match card[..] {
            [first, ..] if first.number.is_some() => format!("{}_{joined}", attributes[0].name.text),
            [suit, rank] if rank.number.is_none() => format!("{}_of_{}", rank.text, suit.text),
            _ => joined,
        }
    };
    combinations.into_iter().map(name).collect()
}
