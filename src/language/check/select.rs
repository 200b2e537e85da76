//! Decides which rules count: `--without`, `overrides`, `needs`, `excludes` and `for`.

use super::left_out::{LeftOut, WhyLeftOut};
use crate::syntax::ast::{Clause, ClauseKind, Declaration, File, GameHeader, Name, Relation, Rule};
use model::source::{Diagnostic, Span};
use model::{ClauseId, RuleInfo};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub struct Selection<'a> {
    pub header: &'a GameHeader,
    pub rules: Vec<RuleInfo>,
    /// Each with the index of its rule.
    pub clauses: Vec<(usize, &'a Clause)>,
    pub dropped_rules: Vec<&'a Rule>,
    pub dropped_moves: FxHashSet<Span>,
    pub set_aside: Vec<(usize, String)>,
    pub left_out: Vec<LeftOut<'a>>,
    /// By the place where each name stands.
    pub amended_declarations: FxHashMap<Span, &'a Declaration>,
}

pub fn select<'a>(files: &'a [File], without: &[String]) -> Result<Selection<'a>, Vec<Diagnostic>> {
    let headers: Vec<&GameHeader> = files.iter().filter_map(|file| file.game.as_ref()).collect();
    let Some(&header) = headers.last() else {
        let error = Diagnostic::error(None, "these files hold no game");
        return Err(vec![error.hint("a game's file starts with a line such as `game my_game \"My Game\"`")]);
    };
    let mut errors = Vec::new();
    let mut declared: FxHashMap<&str, &Rule> = FxHashMap::default();
    for rule in files.iter().flat_map(|file| &file.rules) {
        if let Some(earlier) = declared.insert(&rule.name.text, rule) {
            let error = Diagnostic::error(rule.name.span, format!("there are two rules named `{}`", rule.name.text));
            errors.push(error.note(earlier.name.span, "the other is here").hint("give one of them another name"));
        }
        if let Some(game) = rule.game.as_ref().filter(|game| headers.iter().all(|header| header.name.text != game.text))
        {
            let message =
                format!("`{}` is a rule for `{}`, but this game is `{}`", rule.name.text, game.text, header.name.text);
            errors.push(Diagnostic::error(game.span, message).did_you_mean(&game.text, [header.name.text.as_str()]));
        }
    }
    let moves = || {
        files.iter().flat_map(File::all_clauses).filter_map(|clause| match &clause.kind {
            ClauseKind::Move(declared) => Some((declared.name.text.as_str(), clause.span)),
            _ => None,
        })
    };
    let (mut dropped, mut dropped_moves) = (FxHashSet::default(), FxHashSet::default());
    let mut left_out = Vec::new();
    let mut drop_named = |name: &str, span: Option<Span>, dropped: &mut FxHashSet<&'a str>| {
        if let Some((&name, &rule)) = declared.get_key_value(name) {
            let cause = span.map_or(WhyLeftOut::Without, WhyLeftOut::Overridden);
            left_out.push(LeftOut { rule: name.into(), clauses: rule.clauses.iter().collect(), cause });
            dropped.insert(name);
        } else if let Some(found) = moves().find(|found| found.0 == name) {
            dropped_moves.insert(found.1);
        } else {
            let known = declared.keys().copied().chain(moves().map(|found| found.0));
            errors.push(
                Diagnostic::error(span, format!("there is no rule or move named `{name}`")).did_you_mean(name, known),
            );
        }
    };
    for name in without {
        drop_named(&name.replace('-', "_"), None, &mut dropped);
    }
    // Last first, so that a rule that is itself overridden overrides nothing.
    for file in files.iter().rev() {
        let bodies = file.rules.iter().rev().map(|rule| (rule.name.text.as_str(), &rule.clauses));
        for (name, clauses) in bodies.chain([("", &file.clauses)]) {
            for clause in clauses.iter().filter(|_| !dropped.contains(name)).collect::<Vec<_>>() {
                let is_loaded =
                    |rule: &Name| declared.contains_key(rule.text.as_str()) && !dropped.contains(rule.text.as_str());
                if clause.only_with.iter().all(is_loaded) {
                    related(clause, Relation::Overrides)
                        .iter()
                        .for_each(|other| drop_named(&other.text, Some(other.span), &mut dropped));
                }
            }
        }
    }

    for stray in files.iter().flat_map(|file| &file.clauses).filter(|it| matches!(it.kind, ClauseKind::Yields(_))) {
        let error = Diagnostic::error(stray.span, "only a named rule can yield");
        errors.push(error.hint("put this, with the clauses that are to yield, inside `rule NAME { ... }`"));
    }

    let mut selection = Selection {
        header,
        rules: Vec::new(),
        clauses: Vec::new(),
        dropped_rules: Vec::new(),
        dropped_moves,
        set_aside: Vec::new(),
        left_out,
        amended_declarations: FxHashMap::default(),
    };
    for (index, file) in files.iter().enumerate() {
        selection.add_file(file, index, &dropped);
    }
    let is_loaded = |name: &str| declared.contains_key(name) && !dropped.contains(name);
    let counts = |clause: &Clause| clause.span.file == 0 || clause.only_with.iter().all(|rule| is_loaded(&rule.text));
    selection.clauses.retain(|(_, clause)| counts(clause));
    let mut topics: Vec<&str> = files[0].clauses.iter().flat_map(|it| &it.only_with).map(|it| &*it.text).collect();
    topics.dedup();
    topics.retain(|topic| super::on_demand::is_wanted(topic, &selection.clauses));
    let is_wanted = |clause: &Clause| clause.only_with.iter().all(|topic| topics.contains(&topic.text.as_str()));
    selection.clauses.retain(|(_, clause)| clause.span.file != 0 || is_wanted(clause));
    selection.check_relations(is_loaded, &mut errors);
    if errors.is_empty() { Ok(selection) } else { Err(errors) }
}

fn related(clause: &Clause, wanted: Relation) -> &[Name] {
    match &clause.kind {
        ClauseKind::Relation { relation, rules } if *relation == wanted => rules,
        _ => &[],
    }
}

impl<'a> Selection<'a> {
    pub fn clause(&self, id: ClauseId) -> &'a Clause {
        self.clauses[id.index()].1
    }

    /// The error for a name that means nothing because the rule that declares it does not count.
    pub fn lost_name(&self, name: &str, span: Span) -> Option<Diagnostic> {
        Some(self.left_out.iter().find(|left_out| left_out.declares(name))?.error_about(name, span))
    }

    /// The rules that a rule says it needs.
    pub fn needs(&self, rule: usize) -> impl Iterator<Item = &'a Name> {
        let own = self.clauses.iter().filter(move |(owner, _)| *owner == rule);
        own.flat_map(|&(_, clause)| related(clause, Relation::Needs))
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (ClauseId, &'a Clause)> + use<'a, '_> {
        self.clauses.iter().enumerate().map(|(index, &(_, clause))| (ClauseId(index as u16), clause))
    }

    /// The rule stays in the list, to say why it has no clauses.
    pub fn set_aside(&mut self, rule: usize, why: String) {
        let clauses = self.clauses.extract_if(.., |(owner, _)| *owner == rule).map(|(_, clause)| clause).collect();
        self.left_out.push(LeftOut { rule: self.rules[rule].name.clone(), clauses, cause: WhyLeftOut::Yielded });
        self.rules[rule].doc = format!("Set aside, because {why}.");
        self.set_aside.push((rule, why));
    }

    fn add_file(&mut self, file: &'a File, index: usize, dropped: &FxHashSet<&str>) {
        let first = self.clauses.len();
        if let Some(span) =
            file.game.as_ref().map(|game| game.name.span).or(file.clauses.first().map(|clause| clause.span))
        {
            let (name, doc) = match &file.game {
                Some(game) => (game.name.text.clone(), game.doc.clone()),
                None => (if index == 0 { "prelude" } else { "house_rules" }.into(), String::new()),
            };
            self.add_rule(
                RuleInfo { name, title: String::new(), credit: String::new(), doc, span, is_top_level: true },
                &file.clauses,
            );
        }
        for rule in &file.rules {
            if dropped.contains(rule.name.text.as_str()) {
                self.dropped_rules.push(rule);
                continue;
            }
            let info = RuleInfo {
                name: rule.name.text.clone(),
                title: rule.title.clone().unwrap_or_default(),
                credit: rule.credit.clone().unwrap_or_default(),
                doc: rule.doc.clone(),
                span: rule.span,
                is_top_level: false,
            };
            self.add_rule(info, &rule.clauses);
        }
        self.clauses[first..].sort_by_key(|entry| entry.1.span.start);
    }

    fn add_rule(&mut self, info: RuleInfo, clauses: &'a [Clause]) {
        self.clauses.extend(clauses.iter().map(|clause| (self.rules.len(), clause)));
        self.rules.push(info);
    }

    fn check_relations(&self, is_loaded: impl Fn(&str) -> bool, errors: &mut Vec<Diagnostic>) {
        let mut clashes = FxHashSet::default();
        for &(rule, clause) in &self.clauses {
            let name = self.rules[rule].name.as_str();
            for other in related(clause, Relation::Needs).iter().filter(|other| !is_loaded(&other.text)) {
                if let Some(needed) = self.left_out.iter().find(|left_out| left_out.rule == other.text) {
                    errors.push(needed.error(other.span, &format!("`{name}` needs")).hint("keep both, or drop both"));
                    continue;
                }
                let error =
                    Diagnostic::error(other.span, format!("`{name}` needs `{}`, which is not loaded", other.text));
                let advice = format!("add `--with {}`", other.text.replace('_', "-"));
                let close = self.rules.iter().map(|rule| rule.name.as_str());
                let close = close.filter(|close| *close != name);
                errors.push(
                    match (errors.len() < super::findings::MAX_ERRORS)
                        .then(|| model::source::suggest(&other.text, close))
                        .flatten()
                    {
                        Some(close) => error.hint(format!("did you mean `{close}`? If not, {advice}")),
                        None => error.hint(advice),
                    },
                );
            }
            for other in related(clause, Relation::Excludes).iter().filter(|other| is_loaded(&other.text)) {
                if clashes.insert((name.min(&other.text), name.max(&other.text))) {
                    let message = format!("`{name}` and `{}` cannot be played together", other.text);
                    errors.push(Diagnostic::error(other.span, message).hint("leave one of them out"));
                }
            }
        }
    }
}
