//! The report for a script.

use super::Encounter;
use super::act::Closeness;
use super::order::OtherOrder;
use super::story::Story;
use serde_json::{Value, json};

/// `docs/explaining.md` describes the fields.
pub fn json(encounters: &[Encounter]) -> Value {
    json!({ "pairs": encounters.iter().map(pair).collect::<Vec<_>>() })
}

fn pair(encounter: &Encounter) -> Value {
    let story = encounter.story.as_ref().ok();
    let other_order = encounter.games().find_map(|(story, other)| {
        let OtherOrder { first, story: events, differences, .. } = other?;
        Some(json!({ "moves": moves(story), "first": first, "events": events, "differences": differences }))
    });
    json!({
        "rule": encounter.names[0],
        "other": encounter.names[1],
        "met": story.is_some(),
        "why_not": encounter.excuse(),
        "on": story.and_then(|story| story.closeness).map(|closeness| match closeness {
            Closeness::Piece | Closeness::PieceInOtherTurns => "piece",
            Closeness::Cell | Closeness::CellInOtherTurns => "cell",
            Closeness::Move | Closeness::Skip => "move",
            Closeness::Turn | Closeness::Unseen => "turn",
        }),
        "cell": story.map(|story| &story.cell),
        "turns": story.map(|story| story.meeting_turns),
        "moves": story.map_or(Vec::new(), moves),
        "acts": story.map_or(Vec::new(), |story| acts(story, &encounter.names)),
        "opening": story.map(Story::opening),
        "seed": story.map(|story| story.seed),
        "skips": story.is_some_and(|story| story.closeness == Some(Closeness::Skip)),
        "order_matters": other_order.is_some(),
        "other_order": other_order,
        "omissions": Vec::from_iter(encounter.omissions.iter().map(|it| {
            let (rule, story) = (&encounter.names[it.side], &it.story);
            json!({ "rule": rule, "what": it.sentence, "moves": moves(story), "opening": story.opening(), "seed": story.seed })
        })),
        "cut_short": encounter.was_cut_short,
    })
}

pub(super) fn moves(story: &Story) -> Vec<Value> {
    story.decisions().map(|decision| json!({ "by": decision.by, "move": decision.exact })).collect()
}

fn acts(story: &Story, names: &[String; 2]) -> Vec<Value> {
    let mut acts = Vec::new();
    for turn in &story.turns {
        for remark in turn.decisions.iter().flat_map(|decision| &decision.remarks) {
            let act = |side: usize| json!({ "rule": names[side], "turn": turn.number, "what": remark.text, "place": remark.place });
            acts.extend(remark.side.map(act));
        }
    }
    acts
}
