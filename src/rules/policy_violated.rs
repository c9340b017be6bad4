//! Holds every session to the `policy` of the configuration.

use crate::finding::{Finding, Rule, Severity};
use crate::model::{Roster, Session, Tree, can_start, delegates_worth_trying};
use crate::permission::{
    Answer, Call, Decision, Fillers, MAX_OVERLAPS, Place, covers, instances, overlaps, reading_commands,
    wildcard_matches,
};
use crate::profile::{Actor, ActorKind};
use crate::syntax::command_line;
use crate::text::{Span, code};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::unscored(
    "policy-violated",
    Severity::Error,
    "Some agent can make a call that the `policy` rules out.",
    "An entry of `policy` in `.agentmd.yaml` states what must never be possible, directly or through an agent that \
     can be started. The finding stands on the line that decides the call, or on the entry if a default does. No \
     `--allow` flag accepts it. An answer that is not known is a warning.",
);

/// One entry of `policy`: calls that may get no wider answer than `at_most`.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    /// As `can` takes it. `*` is any text.
    pub call: String,
    pub at_most: Decision,
    /// Globs on names, where `main` is the main session. Empty for every actor.
    pub agents: Vec<String>,
    pub except: Vec<String>,
    pub reason: Option<String>,
    /// Its `call` entry in the configuration file.
    pub span: Span,
}

pub struct Violation {
    /// `None` if a default decides, so that the finding stands in the configuration file.
    pub path: Option<String>,
    pub finding: Finding,
}

pub fn check(limits: &[Limit], tree: &Tree) -> Vec<Violation> {
    let mut violations = Vec::new();
    if limits.is_empty() {
        return violations;
    }
    for session in tree.sessions() {
        let roster = session.roster();
        for limit in limits {
            violations.extend(limit.violations(&session, &roster));
        }
    }
    violations
}

/// An actor that a limit binds.
struct Bound<'a> {
    actor: &'a Actor,
    /// The actor that the limit names and that can start this one, if it does not name this one.
    through: Option<&'a Actor>,
}

impl Limit {
    /// An entry that is spelt like a rule of Claude Code's would otherwise match no call, and always hold.
    fn patterns(&self) -> Vec<Call> {
        let written = Call::parse(&self.call);
        let input = written.input().into_owned();
        if matches!(written, Call::Shell(_))
            && let Some(start) = input.strip_suffix(":*")
        {
            return vec![Call::Shell(format!("{start} *")), written];
        }
        if matches!(written, Call::Fetch(_))
            && let Some(host) = input.strip_prefix("domain:")
        {
            return vec![Call::Fetch(format!("https://{host}/*"))];
        }
        if !written.is_on_path() {
            return vec![written];
        }
        let mut path = input.strip_prefix("./").unwrap_or(&input).to_owned();
        if path.is_empty() || path.ends_with('/') {
            path.push('*');
        }
        let in_no_folder = path.replace("**/", "");
        let mut patterns = vec![written.with_input(in_no_folder), written.with_input(path)];
        patterns.dedup();
        patterns
    }

    /// One for each deciding line.
    fn violations(&self, session: &Session, roster: &Roster) -> Vec<Violation> {
        let patterns = self.patterns();
        let main = &roster.main().permissions;
        let mut answers = FxHashSet::default();
        let mut shared_rules = [main.steps.shared_patterns(), reading_commands()].concat();
        shared_rules.extend(roster.actors.iter().filter_map(call_that_starts));
        let fillers = Fillers::default().avoiding(&shared_rules);
        let within = |rules: &[Call], fillers: &Fillers| -> Vec<Call> {
            patterns.iter().flat_map(|pattern| calls_within(pattern, rules, fillers)).collect()
        };
        let mut shared = within(&shared_rules, &fillers);
        shared.retain(|call| answers.insert(main.decide(call)));

        let mut told = FxHashSet::default();
        let mut violations = Vec::new();
        for bound in self.bound(session, roster) {
            let permissions = &bound.actor.permissions;
            let own_rules = permissions.steps.own_patterns();
            let own = within(&own_rules, &fillers.clone().avoiding(&own_rules));
            for call in own.iter().chain(&shared) {
                let answer = permissions.decide(call);
                let is_within = answer.decision.is_some_and(|decision| decision <= self.at_most);
                let is_idle_skill = bound.actor.kind == ActorKind::Skill && answer.decision.is_none();
                if !is_within && !is_idle_skill && told.insert((answer.because.place.clone(), answer.decision)) {
                    violations.push(self.violation(session, &bound, call, &answer));
                }
            }
        }
        violations
    }

    /// Those that it names, and then whoever they can start, unless it excepts them.
    fn bound<'a>(&self, session: &Session, roster: &'a Roster) -> Vec<Bound<'a>> {
        let lists = |globs: &[String], name: &str| globs.iter().any(|glob| wildcard_matches(glob, name));
        // A skill runs in the main session.
        let label = |actor: &'a Actor| if actor.kind == ActorKind::Skill { "main" } else { actor.label() };
        let is_real = |actor: &&Actor| actor.kind != ActorKind::Main || session.runtime.is_product;
        let is_excepted = |actor: &'a Actor| lists(&self.except, actor.label()) || lists(&self.except, label(actor));
        let (named, mut others): (Vec<&Actor>, Vec<&Actor>) = (roster.actors.iter().filter(is_real))
            .filter(|actor| !is_excepted(actor))
            .partition(|actor| self.agents.is_empty() || lists(&self.agents, label(actor)));
        others.retain(|actor| actor.kind == ActorKind::Agent);

        let mut bound: Vec<Bound> = named.into_iter().map(|actor| Bound { actor, through: None }).collect();
        let mut next = 0;
        while next < bound.len() && !others.is_empty() {
            let Bound { actor, through } = bound[next];
            next += 1;
            if !others.iter().take(delegates_worth_trying(actor)).any(|other| can_start(actor, other)) {
                continue;
            }
            let (started, rest): (Vec<&Actor>, Vec<&Actor>) = others.iter().partition(|other| can_start(actor, other));
            bound.extend(started.into_iter().map(|other| Bound { actor: other, through: through.or(Some(actor)) }));
            others = rest;
        }
        bound
    }

    fn violation(&self, session: &Session, bound: &Bound, call: &Call, answer: &Answer) -> Violation {
        let mut who = describe(bound.actor);
        if let Some(through) = bound.through {
            who = format!("{}, through {who}", describe(through));
        }
        if session.runtime.is_product {
            who += &format!(" in {}", session.runtime.name);
        }
        let shown = code(&call.to_string());
        let demand = if self.at_most == Decision::Deny { "be refused" } else { "need approval" };
        let (severity, fact) = match answer.decision {
            Some(Decision::Allow) => (Severity::Error, format!("it runs unasked for {who}")),
            Some(_) => (Severity::Error, format!("it can be approved for {who}")),
            None => (Severity::Warning, format!("what it gets is unknown for {who}")),
        };
        let mut message = format!("The policy says that {shown} has to {demand}, but {fact}: {}", answer.because.why);
        if let Some(reason) = &self.reason {
            message += &format!(". The policy's reason: {}", reason.trim_end_matches('.'));
        }
        let Place { path, span } = match &answer.because.place {
            Some(place) if session.tree.get(&place.path).is_some() => place.clone(),
            _ => Place { path: "".into(), span: self.span },
        };
        let subject = format!("{} {} {call} {}", session.runtime.id, session.project, self.call);
        let finding = Finding::new(&RULE, span, message).severity(severity).about(subject);
        Violation { path: if path.is_empty() { None } else { Some(path.to_string()) }, finding }
    }
}

fn call_that_starts(actor: &Actor) -> Option<Call> {
    match actor.kind {
        ActorKind::Main => None,
        ActorKind::Agent => Some(Call::Agent(actor.name.clone())),
        ActorKind::Skill => Some(Call::Skill(actor.name.clone())),
    }
}

fn describe(actor: &Actor) -> String {
    match actor.kind {
        ActorKind::Main => "the main session".to_owned(),
        ActorKind::Agent => format!("the agent {}", code(&actor.name)),
        ActorKind::Skill => format!("the skill {}", code(&actor.name)),
    }
}

/// Calls of the limit's pattern that stand for all others, given the rules that could tell them apart.
fn calls_within(limit: &Call, rules: &[Call], fillers: &Fillers) -> Vec<Call> {
    let own = std::slice::from_ref(limit);
    let crossings = overlaps(own, rules, MAX_OVERLAPS).unwrap_or_default();
    let as_limit = |rule: &Call| {
        if rule.is_on_path() && limit.is_on_path() { limit.with_input(rule.input().into()) } else { rule.clone() }
    };
    let inside: Vec<Call> = rules.iter().map(as_limit).filter(|rule| covers(limit, rule)).collect();
    // `git push *` also stands for `git push`.
    let bare = limit.with_input(limit.input().trim_end_matches(" *").to_owned());
    let patterns = || own.iter().chain(&inside).chain(&crossings);
    let candidates = instances(patterns()).into_iter().chain(fillers.spare_instances(patterns()));
    let is_limited = |call: &Call| covers(limit, call) || *call == bare;
    let mut calls: Vec<Call> = candidates.map(|candidate| candidate.call).filter(is_limited).collect();
    if matches!(limit, Call::Shell(_)) {
        calls.extend(rules.iter().filter(|rule| parts_of_exact_line(rule).iter().any(is_limited)).cloned());
    }
    calls
}

/// The commands of a rule such as `Bash(npm test && git push)`, which allows the line whatever its parts get alone.
fn parts_of_exact_line(rule: &Call) -> Vec<Call> {
    let Call::Shell(text) = rule else { return Vec::new() };
    if text.contains('*') || !text.contains(['&', '|', ';', '\n', '(', '`']) {
        return Vec::new();
    }
    let Some(line) = command_line::parse(text) else { return Vec::new() };
    let mut parts = Vec::new();
    for command in &line.commands {
        let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
        parts.push(Call::Shell(words.join(" ")));
    }
    parts
}
