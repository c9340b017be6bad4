//! Permission rules that match nothing, or that another rule always overrides.

use crate::finding::{Fix, Severity};
use crate::permission::{Decision, Place};
use crate::profile::MistakeKind::{DeadRule, OverriddenRule};
use crate::profile::runtimes::claude::permission::{Rule, Void, VoidKind, around_stray_colon};
use crate::profile::runtimes::claude::tools::VOCABULARY;
use crate::profile::{Applied, Mistake, Owner, Scene};
use crate::syntax::node::Node;
use crate::syntax::words::tool_and_pattern;
use crate::syntax::{amend, json};
use crate::text::path::join;
use crate::text::{Edit, code};
use std::collections::BTreeMap;

const SHOWN_SINGLY: usize = 3;
/// Folders at the root of a disk that hardly any project has.
const SYSTEM_FOLDERS: [&str; 9] = ["home", "Users", "root", "etc", "usr", "var", "opt", "tmp", "private"];
/// What other runtimes, and people, call Claude Code's tools.
const FOREIGN_TOOLS: [(&str, &str); 5] =
    [("Shell", "Bash"), ("Run", "Bash"), ("Exec", "Bash"), ("Command", "Bash"), ("Fetch", "WebFetch")];

/// A rule that works, in a file that loads or in the one under review.
struct Working<'a> {
    rule: Rule,
    text: &'a str,
    place: Place,
}

fn written<'a>(file: &Applied<'a>) -> impl Iterator<Item = (Decision, &'a Node)> + use<'a> {
    let permissions = file.get("permissions");
    [Decision::Deny, Decision::Ask, Decision::Allow].into_iter().flat_map(move |decision| {
        let list = permissions.and_then(|map| map.get(decision.name()));
        list.map(Node::items).unwrap_or_default().iter().map(move |item| (decision, item))
    })
}

pub fn check(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    // The file is past a limit, and comparing its rules is quadratic.
    if file.loads.is_none() {
        return Vec::new();
    }
    let working = working_rules(file, scene);
    let mut mistakes = Vec::new();
    let mut dead: BTreeMap<_, Vec<Mistake>> = BTreeMap::new();
    for (decision, node) in written(file) {
        let Some(text) = node.string() else { continue };
        let review = Review { file, scene, working: &working, decision, node, text };
        match Rule::parse(text, decision).and_then(|rule| misread(text, file, scene).map_or(Ok(rule), Err)) {
            Ok(rule) => mistakes.extend(review.overridden(&rule)),
            Err(void) => dead.entry((decision, void.why)).or_default().push(review.dead(void)),
        }
    }
    for alike in dead.into_values() {
        let (notes, grave): (Vec<_>, Vec<_>) = alike.into_iter().partition(|one| one.severity == Severity::Info);
        mistakes.extend(notes);
        mistakes.extend(folded(grave, file));
    }
    mistakes
}

/// Many rules of one list with one fault are one misunderstanding, and get one finding with one fix.
fn folded(mut alike: Vec<Mistake>, file: &Applied) -> Vec<Mistake> {
    if alike.len() <= SHOWN_SINGLY {
        return alike;
    }
    let mut first = alike.remove(0);
    first.message += &format!(". The same goes for {} more in this list", alike.len());
    for other in alike {
        first.severity = first.severity.min(other.severity);
        first = first.related(&file.place(other.span), "and this one");
        if let (Some(all), Some(fix)) = (first.fixes.first_mut(), other.fixes.into_iter().next()) {
            all.title = "Correct these rules".to_owned();
            all.safe &= fix.safe;
            all.edits.extend(fix.edits);
        }
    }
    vec![first]
}

/// Strictest first. A person's own rules say nothing about a file that others share.
fn working_rules<'a>(file: &Applied, scene: &Scene<'a>) -> Vec<Working<'a>> {
    let counts = |other: &&Applied| {
        let is_shared = other.owner == Owner::Project && !other.is_local() && other.loads == Some(true);
        other.profile == file.profile && (other.path == file.path || is_shared)
    };
    let mut working = Vec::new();
    for other in scene.files.iter().filter(counts) {
        for (decision, node) in written(other) {
            let Some(text) = node.string() else { continue };
            working.extend(Rule::parse(text, decision).ok().map(|rule| Working {
                rule,
                text,
                place: other.place(node.span),
            }));
        }
    }
    working.sort_by_key(|one| one.rule.decision);
    working
}

/// A rule that can match something, but not what it names.
fn misread(text: &str, file: &Applied, scene: &Scene) -> Option<Void> {
    let (tool, content) = tool_and_pattern(text);
    let content = content?;
    if tool == "Bash" {
        let (start, rest) = around_stray_colon(content)?;
        let instead = if start.is_empty() { None } else { Some(format!("Bash({start} *{})", rest.replace(":*", "*"))) };
        return Some(Void { kind: VoidKind::Inert, why: "except in a final `:*`, a colon stands for itself", instead });
    }
    let folder = content.strip_prefix('/')?.split('/').next()?;
    if !matches!(tool, "Read" | "Edit") || !SYSTEM_FOLDERS.contains(&folder) {
        return None;
    }
    if file.owner != Owner::User && (scene.exists)(&join(scene.project, folder)?) != Some(false) {
        return None;
    }
    let why = "one leading slash means the project's folder, two the disk's root, and `~/` the home folder";
    Some(Void { kind: VoidKind::Inert, why, instead: Some(format!("{tool}(/{content})")) })
}

/// One written rule among the others.
struct Review<'a, 's> {
    file: &'a Applied<'a>,
    scene: &'a Scene<'s>,
    working: &'a [Working<'a>],
    decision: Decision,
    node: &'a Node,
    text: &'a str,
}

impl Review<'_, '_> {
    fn dead(&self, void: Void) -> Mistake {
        let meant = self.meant(&void);
        let why = if self.is_bare_command() { "a rule starts with a tool's name" } else { void.why };
        let problem = format!("{} matches nothing: {why}", code(self.text));
        if let Some(other) = meant.as_deref().and_then(|meant| self.doing_the_work_of(meant)) {
            let removal = Fix::certain("Remove the rule", amend::remove_member(self.file.text, self.node.span));
            let mistake = DeadRule.at(self.node.span, format!("{problem}. {} does its work", code(other.text)));
            return mistake.severity(Severity::Info).related(&other.place, "this one works").fixes([removal]);
        }
        let loss = match self.decision {
            Decision::Deny => "Nothing is denied by it",
            Decision::Ask => "Nobody is asked because of it",
            Decision::Allow => "Nothing is allowed by it",
        };
        let advice = meant.as_ref().map_or(String::new(), |meant| format!("; write {}", code(meant)));
        let mistake = DeadRule.at(self.node.span, format!("{problem}. {loss}{advice}"));
        mistake.severity(self.severity(&void, meant.is_some())).fixes(meant.map(|meant| self.rewrite(&meant)))
    }

    /// The rule as it was meant, if that one works.
    fn meant(&self, void: &Void) -> Option<String> {
        let (tool, _) = tool_and_pattern(self.text);
        let own = FOREIGN_TOOLS.iter().find(|(foreign, _)| foreign.eq_ignore_ascii_case(tool));
        if self.is_bare_command() {
            let any_arguments = if self.text.contains('*') { "" } else { " *" };
            return Some(format!("Bash({}{any_arguments})", self.text));
        }
        let mut meant = own.map(|(_, own)| self.text.replacen(tool, own, 1)).or_else(|| void.instead.clone())?;
        // A rule may have a second fault, as `Write($HOME/x)` has.
        if let Err(next) = Rule::parse(&meant, self.decision) {
            meant = next.instead?;
        }
        let meant = misread(&meant, self.file, self.scene).and_then(|next| next.instead).unwrap_or(meant);
        Rule::parse(&meant, self.decision).ok().and(Some(meant))
    }

    /// Such as `rm -rf`, with no `Bash( )` around it.
    fn is_bare_command(&self) -> bool {
        let program = self.text.split([' ', ':']).next().unwrap_or_default();
        let is_program = !program.is_empty() && program.bytes().all(|byte| byte.is_ascii_lowercase());
        is_program
            && !self.text.contains(['(', ')'])
            && !VOCABULARY.names().any(|tool| tool.eq_ignore_ascii_case(program))
    }

    fn doing_the_work_of(&self, meant: &str) -> Option<&Working<'_>> {
        let mut forms = vec![meant.to_owned()];
        // A denied read denies edits too.
        if self.decision == Decision::Deny {
            forms.extend(meant.strip_prefix("Edit(").map(|rest| format!("Read({rest}")));
        }
        // An allowed tool covers each of its own paths.
        forms.extend([self.text, meant].map(|rule| tool_and_pattern(rule).0.to_owned()));
        let forms: Vec<Rule> = forms.iter().filter_map(|form| Rule::parse(form, self.decision).ok()).collect();
        let mut alike = self.working.iter().filter(|other| other.rule.decision == self.decision);
        alike.find(|other| other.text != self.text && forms.iter().any(|form| other.rule.covers(form)))
    }

    fn severity(&self, void: &Void, is_meaning_clear: bool) -> Severity {
        let (tool, content) = tool_and_pattern(self.text);
        let is_comment = self.text.trim_start().starts_with(['#', '/', '_', '=', '-']) || self.text.trim().is_empty();
        let is_unfamiliar = void.kind == VoidKind::UnknownTool && !is_meaning_clear;
        // It is retired, or newer than this program.
        let may_be_a_tool = is_unfamiliar && (content.is_none() || VOCABULARY.knows(tool));
        match self.decision {
            _ if is_comment || may_be_a_tool => Severity::Info,
            // Claude Code fills the local list by itself, and a dead entry there costs one question.
            Decision::Allow if self.file.is_local() || !is_meaning_clear => Severity::Info,
            Decision::Allow if matches!(tool, "Write" | "MultiEdit") && self.accepts_edits() => Severity::Info,
            Decision::Allow => Severity::Warning,
            _ if is_unfamiliar => Severity::Warning,
            Decision::Ask | Decision::Deny => Severity::Error,
        }
    }

    fn accepts_edits(&self) -> bool {
        let mode = self.file.get("permissions").and_then(|permissions| permissions.get("defaultMode"));
        mode.and_then(Node::string) == Some("acceptEdits")
    }

    fn rewrite(&self, meant: &str) -> Fix {
        let fix = Fix::certain(format!("Change to {}", code(meant)), Edit::replace(self.node.span, json::quote(meant)));
        Fix { safe: self.decision != Decision::Allow && !self.is_bare_command(), ..fix }
    }

    fn overridden(&self, rule: &Rule) -> Option<Mistake> {
        let stricter = &self.working[..self.working.partition_point(|other| other.rule.decision < self.decision)];
        let other = stricter.iter().find(|other| other.rule.covers(rule))?;
        let exempts = |other: &Working| other.rule.tool == rule.tool && other.text.contains("(!");
        if stricter.iter().any(exempts) {
            return None;
        }
        let list = other.rule.decision.name();
        let message = format!(
            "{} never takes effect: {} in `{list}` matches the same calls, and `{list}` wins however exact the other is",
            code(self.text),
            code(other.text),
        );
        let removal = Fix::option("Remove the rule", amend::remove_member(self.file.text, self.node.span));
        let is_minor = self.file.is_local() || self.decision == Decision::Ask;
        let mistake = OverriddenRule.at(self.node.span, message).related(&other.place, "this one decides");
        Some(mistake.severity(if is_minor { Severity::Info } else { Severity::Warning }).fixes([removal]))
    }
}
