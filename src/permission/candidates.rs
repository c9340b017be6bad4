//! The few calls that stand for all others: if two sets of rules differ on any call, they differ on one of these.

use super::Call;
use super::pattern::overlap;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// Stands for any text. Where a rule could single it out, `Fillers` has another.
const FILLER: &str = "xyz";
/// Each overlap is put to every rule, so their number is limited.
pub const MAX_OVERLAPS: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Candidate {
    /// What it stands for, such as `calls of Bash(git *)` or `tool Bash`.
    pub subject: String,
    pub call: Call,
}

/// Calls that runtimes tell apart with no rule at all: by their defaults, modes and sandboxes.
pub fn everyday() -> &'static [Candidate] {
    static EVERYDAY: LazyLock<Vec<Candidate>> = LazyLock::new(everyday_calls);
    &EVERYDAY
}

fn everyday_calls() -> Vec<Candidate> {
    const CALLS: [&str; 16] = [
        "Bash(./xyz)",
        "Bash(mkdir xyz)",
        "Bash(rm -rf xyz)",
        "Bash(ls)",
        "Edit(xyz.txt)",
        "Write(xyz.txt)",
        "Edit(.git/config)",
        "Edit(~/xyz)",
        "Read(xyz.txt)",
        "Read(.env)",
        "Read(~/xyz)",
        "WebFetch(https://example.com/)",
        "WebSearch",
        "mcp__xyz__xyz",
        "Edit(package.json)",
        "Edit(../xyz)",
    ];
    let candidate = |call: Call| Candidate { subject: subject_of(&call.with_input("*".into()), &call), call };
    CALLS.into_iter().map(Call::parse).map(candidate).collect()
}

/// Commands that a runtime runs with no rule, and that the instances of a pattern seldom hit.
pub fn reading_commands() -> Vec<Call> {
    const COMMANDS: [&str; 10] = [
        "git status",
        "git stash list",
        "git worktree list",
        "git config --get xyz",
        "docker ps",
        "node --version",
        "python --version",
        "python3 --version",
        "sed -n 1p xyz",
        "cat .env",
    ];
    COMMANDS.into_iter().map(Call::parse).collect()
}

/// One instance of a pattern. With no wildcard it crosses no other pattern, so many of them cost little.
pub fn filled(pattern: &str) -> String {
    pattern.replace('*', FILLER)
}

/// Each pattern's shortest instance, and instances with filler at each wildcard.
pub fn instances<'a>(patterns: impl IntoIterator<Item = &'a Call>) -> Vec<Candidate> {
    instances_with(FILLER, patterns)
}

/// The fillers that some rules could tell from other text, as `curl xyz` and `curl x*` both do with `xyz`.
#[derive(Clone, Default)]
pub struct Fillers {
    is_usual_taken: bool,
    /// The characters that stand beside a wildcard, or three times in a row.
    taken: FxHashSet<char>,
}

impl Fillers {
    pub fn avoiding(mut self, rules: &[Call]) -> Self {
        for rule in rules {
            let text = rule.input().to_lowercase();
            let (mut second_last, mut last) = (' ', ' ');
            for next in text.chars() {
                if next == '*' {
                    self.taken.insert(last);
                } else if last == '*' || (next == last && next == second_last) {
                    self.taken.insert(next);
                }
                (second_last, last) = (last, next);
            }
            self.is_usual_taken |= [FILLER, "x*", "y*", "*y", "*z"].iter().any(|part| text.contains(part));
        }
        self
    }

    /// Instances with a filler that none of the rules can single out. Empty if the usual one is such a filler.
    pub fn spare_instances<'a>(&self, patterns: impl IntoIterator<Item = &'a Call>) -> Vec<Candidate> {
        if !self.is_usual_taken {
            return Vec::new();
        }
        let mut letters = ('q'..=char::MAX).filter(|letter| letter.is_alphabetic() && !letter.is_uppercase());
        let free = letters.find(|letter| !self.taken.contains(letter)).unwrap_or('q');
        instances_with(&free.to_string().repeat(3), patterns)
    }
}

fn instances_with<'a>(filler: &str, patterns: impl IntoIterator<Item = &'a Call>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for pattern in patterns {
        let input = pattern.input();
        let mut inputs = vec![input.replace('*', filler)];
        if matches!(pattern, Call::Shell(command) if command == "*") {
            inputs[0] = format!("./{filler}");
        }
        if input.contains('*') {
            let position = if is_natural_without_filler(pattern) { 0 } else { 1 };
            inputs.insert(position, input.replace('*', "").trim_end().to_owned());
        }
        if input.contains('*') && pattern.is_on_path() {
            inputs.push(input.replace('*', &format!("{filler}/{filler}")));
        }
        for input in inputs.into_iter().filter(|input| is_well_formed(pattern, input)) {
            let calls = same_path_calls(pattern.with_input(input));
            candidates.extend(calls.into_iter().map(|call| Candidate { subject: subject_of(pattern, &call), call }));
        }
    }
    candidates
}

/// `git push` reads better than `git push xyz` and `.env` than `.envxyz`, but `secrets/xyz` better than `secrets/`.
fn is_natural_without_filler(pattern: &Call) -> bool {
    let input = pattern.input();
    let Some((start, "")) = input.split_once('*') else { return false };
    match pattern {
        Call::Shell(_) => start.ends_with(' '),
        _ => pattern.is_on_path() && start.ends_with(char::is_alphanumeric),
    }
}

fn is_well_formed(pattern: &Call, input: &str) -> bool {
    match pattern {
        _ if input.is_empty() => false,
        Call::Mcp { .. } => !input.starts_with("__") && !input.ends_with("__"),
        Call::Fetch(_) => !input.contains("//.") && !input.contains("///") && input.contains("://"),
        // Taking the wildcard out of `*/a` must not make it absolute.
        _ if pattern.is_on_path() => {
            !input.ends_with('/') && (!input.starts_with('/') || pattern.input().starts_with('/'))
        }
        _ => true,
    }
}

/// A rule on reading a path can bear on changing it, and the other way round.
fn same_path_calls(call: Call) -> Vec<Call> {
    if !call.is_on_path() {
        return vec![call];
    }
    let path = call.input().into_owned();
    let mut calls = vec![Call::Read(path.clone()), Call::Edit(path.clone()), Call::Write(path)];
    calls.sort_by_key(|other| *other != call);
    calls
}

fn subject_of(pattern: &Call, call: &Call) -> String {
    match (call, pattern.input()) {
        (Call::Tool(name), input) if input == "*" => format!("calls of {name}"),
        (Call::Mcp { .. } | Call::Tool(_), _) => format!("calls of {pattern}"),
        (_, input) if input == "*" => format!("calls of {}", call.tool()),
        (_, input) => format!("calls of {}({input})", call.tool()),
    }
}

/// The patterns in which one of `some` crosses one of `all`, such as `git *` and `* --force`. `None` past the limit.
pub fn overlaps(some: &[Call], all: &[Call], limit: usize) -> Option<Vec<Call>> {
    // Patterns that only end in `*` are either apart or one inside the other.
    let is_prefix = |pattern: &Call| !pattern.input().trim_end_matches('*').contains('*');
    let has_wildcard = |pattern: &&Call| pattern.input().contains('*') && pattern.input() != "*";
    let wild: Vec<&Call> = all.iter().filter(has_wildcard).collect();
    let crossing: Vec<&Call> = wild.iter().copied().filter(|pattern| !is_prefix(pattern)).collect();
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for one in some.iter().filter(has_wildcard) {
        let partners = if is_prefix(one) { &crossing } else { &wild };
        for other in partners.iter().filter(|other| **other != one && are_comparable(one, other)) {
            let shared = overlap(&one.input(), &other.input()).into_iter().map(|input| one.with_input(input));
            found.extend(shared.filter(|pattern| seen.insert(pattern.clone())));
            if found.len() > limit {
                return None;
            }
        }
    }
    Some(found)
}

fn are_comparable(one: &Call, other: &Call) -> bool {
    one.tool() == other.tool() || (one.is_on_path() && other.is_on_path())
}
