//! The two ways to word a refusal: in the rule files' own names, or in players' words.

use super::citation::{place, quote, reason};
use display::words::paraphrase::Paraphrase;
use display::words::{Wording, first_clause};
use game::Game;
use model::{Arg, Cell, ClauseId, ClauseRole, Decision, MoveId, PieceInfo, Player, Refusal};

pub enum Phrasing<'a> {
    /// Tests hold this text, so it must stay as it is.
    Rules(&'a Game),
    Players(Wording<'a>),
}

impl Phrasing<'_> {
    /// One text for the rules' writer, and another for players.
    pub fn either(&self, as_written: String, plainly: impl FnOnce(&Wording) -> String) -> String {
        if let Self::Players(wording) = self { plainly(wording) } else { as_written }
    }

    fn game(&self) -> &Game {
        match self {
            Self::Rules(game) => game,
            Self::Players(wording) => wording.game,
        }
    }

    pub fn player(&self, player: Player) -> String {
        self.either(self.game().info().player(player).to_owned(), |wording| wording.player(player))
    }

    pub fn name(&self, name: &str) -> String {
        self.either(name.to_owned(), |wording| wording.name(name))
    }

    pub fn cell(&self, cell: Cell) -> String {
        self.either(self.game().info().cell(cell).to_owned(), |wording| wording.cell(cell))
    }

    pub fn piece(&self, piece: &PieceInfo) -> String {
        self.either(self.game().info().piece(piece), |wording| wording.piece(piece))
    }

    pub fn action(&self, name: &str) -> String {
        let id = self.game().info().moves.iter().position(|it| it.name == name).unwrap_or_default();
        self.either(format!("`{name}`"), |wording| format!("“{}”", wording.move_title(MoveId(id as u16))))
    }

    pub fn ending(&self, clause: ClauseId) -> String {
        let (game, clause) = (self.game(), &self.game().info().clauses[clause.index()]);
        self.either(format!(", by `{}` ({})", quote(game, clause), place(game, clause.span)), |_| String::new())
    }

    /// Some legal moves, each with its standard form.
    pub fn moves(&self, moves: &[(Decision, String)]) -> Vec<String> {
        let is_one_move = moves.iter().all(|(it, _)| it.action == moves[0].0.action);
        let text = |(decision, form): &(Decision, String)| {
            self.either(form.clone(), |wording| match *decision.args() {
                [thing @ Arg::Word(_)] if is_one_move => wording.arg(thing),
                _ => wording.suggested(decision, form),
            })
        };
        moves.iter().map(text).collect()
    }

    /// Why a clause refused a move, as the middle of a sentence.
    pub fn reason(&self, refusal: &Refusal) -> String {
        let Self::Players(wording) = self else { return reason(self.game(), refusal) };
        let (info, candidate) = (wording.info, &refusal.candidate);
        let (clause, action) = (&info.clauses[refusal.clause.index()], &info.moves[candidate.action.index()]);
        let rule = wording.rule_of(refusal.clause);
        let is_documented = !clause.doc.is_empty()
            || rule.is_some_and(|it| !info.rules[it].doc.is_empty() && !info.rules[it].is_top_level);
        if clause.reason.is_some() || (clause.role != ClauseRole::Guard && is_documented) {
            return reason(wording.game, refusal);
        }
        if clause.role != ClauseRole::Guard {
            let deed = if clause.role == ClauseRole::Must { "compels another move" } else { "does not allow that" };
            return rule.map_or(format!("a rule {deed}"), |it| format!("the rule “{}” {deed}", wording.rule_title(it)));
        }
        let chosen = action.params.iter().zip(candidate.args()).map(|(name, &arg)| (name.as_str(), wording.arg(arg)));
        let paraphrase = Paraphrase { wording, chosen: chosen.collect() };
        let condition = quote(wording.game, clause).strip_prefix("need ");
        condition.and_then(|condition| paraphrase.requirement(condition)).unwrap_or_else(|| {
            let doc = if action.doc.is_empty() { String::new() } else { format!(": {}", first_clause(&action.doc)) };
            format!("“{}” does not allow that{doc}", wording.move_title(candidate.action))
        })
    }
}
