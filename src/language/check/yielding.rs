//! `yields to changes in ...`: finds the house rules that change what a rule takes for granted.
//!
//! It goes by the text alone, and errs toward seeing a change.

use crate::syntax::ast::{
    Amendment, Aspect, Call, Clause, ClauseKind, Declared, ExprKind, File, Rule, StatementKind, Timing, Trigger,
};
use model::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

const ENDINGS: [&str; 8] = ["finish", "win", "lose", "draw", "count_up", "resign", "out_of_time", "agree_draw"];
const PIECE_ACTIONS: [&str; 9] = ["restore", "go", "tuck", "swap", "remove", "capture", "give", "put", "make"];
const SCORES: [&str; 3] = ["score", "leader", "payoff"];

pub struct Changes<'a> {
    /// Each clause in force, in load order, with the name of its rule.
    loaded: Vec<(Option<&'a str>, &'a Clause)>,
    /// The dropped moves, and the dropped rules that restricted or redefined something.
    lifted: Vec<(&'a str, Span)>,
    /// But for the prelude's.
    actions: FxHashMap<&'a str, &'a Clause>,
    keeps_score: bool,
}

impl<'a> Changes<'a> {
    pub fn in_files(files: &'a [File], dropped_rules: &FxHashSet<&str>, dropped_moves: &FxHashSet<Span>) -> Self {
        let (mut loaded, mut lifted) = (Vec::new(), Vec::new());
        for file in files.iter().skip(1) {
            loaded.extend(file.clauses.iter().map(|clause| (None, clause)));
            for Rule { name, clauses, .. } in &file.rules {
                if !dropped_rules.contains(name.text.as_str()) {
                    loaded.extend(clauses.iter().map(|clause| (Some(name.text.as_str()), clause)));
                } else if clauses.iter().any(shapes_moves) {
                    lifted.push((name.text.as_str(), name.span));
                }
            }
        }
        let (mut actions, mut keeps_score) = (FxHashMap::default(), false);
        for &(_, clause) in &loaded {
            match &clause.kind {
                ClauseKind::Action { name, .. } => _ = actions.insert(name.text.as_str(), clause),
                ClauseKind::Redefine { name, .. } => keeps_score |= SCORES.contains(&name.text.as_str()),
                ClauseKind::Move(declared) if dropped_moves.contains(&clause.span) => {
                    lifted.push((&declared.name.text, clause.span));
                }
                _ => {}
            }
        }
        let rules: FxHashSet<&str> = loaded.iter().filter_map(|&(rule, _)| rule).collect();
        let counts = |clause: &Clause| clause.only_with.iter().all(|rule| rules.contains(rule.text.as_str()));
        loaded.retain(|(_, clause)| !dropped_moves.contains(&clause.span) && counts(clause));
        Self { loaded, lifted, actions, keeps_score }
    }

    /// A sentence for the rulebook, if the rule yields.
    pub fn reason_to_yield(&self, rule: &Rule) -> Option<String> {
        let aspects = rule.clauses.iter().flat_map(|clause| match &clause.kind {
            ClauseKind::Yields(aspects) => aspects.as_slice(),
            _ => &[],
        });
        aspects.copied().find_map(|aspect| self.change_in(aspect, rule.span.file))
    }

    fn change_in(&self, aspect: Aspect, own_file: u16) -> Option<String> {
        if aspect == Aspect::Moving
            && let Some((name, _)) = self.lifted.iter().find(|(_, span)| span.file <= own_file)
        {
            return Some(format!("Set aside, because `{name}` is not in force."));
        }
        let mut later = self.loaded.iter().filter(|(_, clause)| clause.span.file > own_file);
        let mut read_actions = FxHashSet::default();
        let (rule, _) = later.find(|(_, clause)| match aspect {
            Aspect::Winning => self.changes_winning(clause, &mut read_actions),
            Aspect::Moving => self.changes_moving(clause, own_file, &mut read_actions),
            Aspect::Board => matches!(clause.kind, ClauseKind::Board(_)),
        })?;
        let cause = rule.map_or("a later file".into(), |name| format!("`{name}`"));
        let what = match aspect {
            Aspect::Winning => "adds a way to win",
            Aspect::Moving => "changes the pieces or their moves",
            Aspect::Board => "changes the board",
        };
        Some(format!("Set aside, because {cause} {what}."))
    }

    fn changes_winning(&self, clause: &'a Clause, read_actions: &mut FxHashSet<Span>) -> bool {
        let names_a_winner = |call: &Call| match call.name.text.as_str() {
            "win" | "lose" | "eliminate" => true,
            "finish" => !call.args.iter().any(|arg| matches!(&arg.value.kind, ExprKind::Name(it) if it == "nobody")),
            "count_up" => self.keeps_score,
            _ => false,
        };
        match &clause.kind {
            ClauseKind::Action { .. } => false,
            // It changes a result that the game had reached anyway.
            ClauseKind::Handler { trigger, .. } if hooks_only(trigger, &ENDINGS) => false,
            _ => self.reaches(
                clause,
                read_actions,
                |statement| matches!(statement, StatementKind::Call(call) if names_a_winner(call)),
            ),
        }
    }

    fn changes_moving(&self, clause: &'a Clause, own_file: u16, read_actions: &mut FxHashSet<Span>) -> bool {
        let is_the_games_own = |name: &str| self.actions.get(name).is_some_and(|it| it.span.file <= own_file);
        match &clause.kind {
            ClauseKind::Action { .. } | ClauseKind::Setup(_) | ClauseKind::SetupTurn { .. } => false,
            ClauseKind::Handler { trigger, .. } if hooks_only(trigger, &["setup"]) => false,
            ClauseKind::Players(_) | ClauseKind::Turn(_) => true,
            ClauseKind::Declare(declared) => declared.what == Declared::Piece,
            ClauseKind::Move(declared) if !declared.is_free => true,
            _ if shapes_moves(clause) => true,
            _ => self.reaches(clause, read_actions, |statement| match statement {
                StatementKind::Call(Call { name, .. }) => {
                    PIECE_ACTIONS.contains(&name.text.as_str()) || is_the_games_own(&name.text)
                }
                StatementKind::Play { .. } | StatementKind::Then { .. } | StatementKind::NoMoreMoves => true,
                _ => false,
            }),
        }
    }

    /// Whether a clause, or an action that it leads to and that has not been read yet, holds such a statement.
    fn reaches(
        &self,
        clause: &'a Clause,
        read_actions: &mut FxHashSet<Span>,
        is_wanted: impl Fn(&StatementKind) -> bool,
    ) -> bool {
        let mut waiting = vec![clause];
        while let Some(clause) = waiting.pop() {
            for statement in clause.statements() {
                if is_wanted(&statement.kind) {
                    return true;
                }
                if let StatementKind::Call(call) = &statement.kind {
                    let action = self.actions.get(call.name.text.as_str());
                    waiting.extend(action.filter(|action| read_actions.insert(action.span)));
                }
            }
        }
        false
    }
}

/// Whether it restricts, replaces or redefines some part of play.
fn shapes_moves(clause: &Clause) -> bool {
    match &clause.kind {
        ClauseKind::Forbid { .. } | ClauseKind::Must { .. } | ClauseKind::UseUp(_) | ClauseKind::Afterwards { .. } => {
            true
        }
        ClauseKind::Without { .. } | ClauseKind::Extend { .. } | ClauseKind::Amend(Amendment::Move(_)) => true,
        ClauseKind::Redefine { name, .. } => !SCORES.contains(&name.text.as_str()),
        ClauseKind::Handler { timing: Timing::Instead, trigger, .. } => !hooks_only(trigger, &ENDINGS),
        _ => false,
    }
}

fn hooks_only(trigger: &Trigger, events: &[&str]) -> bool {
    trigger.events.iter().all(|event| events.contains(&event.name.text.as_str()))
}
