//! The one comparison of permissions. It serves severities, the safety of fixes and the gate.
//!
//! It does not reason about keys. It puts the same calls to both sides, and a call whose answer rises is the witness.

use super::candidates::{self, Candidate, Fillers, MAX_OVERLAPS};
use super::change::UNKNOWN;
use super::{Answer, Call, Change, Decision, Direction, Matter, Permissions, State, compare_standing};
use rustc_hash::FxHashSet;
use similar::utils::diff_slices;
use similar::{Algorithm, ChangeTag};

/// Up to this many, a small edit tries the overlaps of all patterns.
const FEW_OVERLAPS: usize = 200;

/// Compares the actors of two sessions. What the sessions' settings have in common is worked out once.
pub struct Comparer {
    shared_patterns: Vec<Call>,
    /// A call for each way in which the two main sessions answer. `None` if their rules overlap too much.
    shared_candidates: Option<Vec<Candidate>>,
    /// The reading commands on which the two main sessions differ.
    reading: Vec<Candidate>,
    fillers: Fillers,
}

impl Comparer {
    pub fn new(main_before: &Permissions, main_after: &Permissions) -> Self {
        Self::within(MAX_OVERLAPS, main_before, main_after)
    }

    /// For a fix, of which one file may have many.
    pub fn for_small_edit(main_before: &Permissions, main_after: &Permissions) -> Self {
        Self::within(FEW_OVERLAPS, main_before, main_after)
    }

    /// If the patterns have more overlaps than `limit`, only those of the edited and the moved patterns are tried.
    fn within(limit: usize, main_before: &Permissions, main_after: &Permissions) -> Self {
        let (old, new) = (main_before.steps.shared_patterns(), main_after.steps.shared_patterns());
        let edited = difference(&old, &new);
        let shared_patterns = distinct([edited.clone(), widest_first(new.clone()), old.clone()].into_iter().flatten());
        let fillers = Fillers::default().avoiding(&shared_patterns);
        let mut reading = candidates::instances(&candidates::reading_commands());
        reading.retain(|Candidate { call, .. }| main_before.decide(call).decision != main_after.decide(call).decision);
        let crossings = candidates::overlaps(&shared_patterns, &shared_patterns, limit)
            .or_else(|| candidates::overlaps(&displaced(&old, &new), &shared_patterns, MAX_OVERLAPS));
        let Some(crossings) = crossings else {
            return Self { shared_patterns, shared_candidates: None, reading, fillers };
        };

        // An edited rule can matter to an agent although the main session lacks the tool.
        let mut kept = candidates::instances(&edited);
        let mut seen = FxHashSet::default();
        let all = || shared_patterns.iter().chain(&crossings);
        for candidate in candidates::instances(all()).into_iter().chain(fillers.spare_instances(all())) {
            let (mut was, mut is) = (main_before.decide(&candidate.call), main_after.decide(&candidate.call));
            if was.decision == is.decision {
                (was.because.place, is.because.place) = (None, None);
            }
            if seen.insert((candidate.call.tool(), was, is)) {
                kept.push(candidate);
            }
        }
        Self { shared_patterns, shared_candidates: Some(kept), reading, fillers }
    }

    /// Whether it knows every pattern of a main session.
    pub fn covers(&self, main: &Permissions) -> bool {
        let known: FxHashSet<&Call> = self.shared_patterns.iter().collect();
        main.steps.shared_patterns().iter().all(|pattern| known.contains(pattern))
    }

    /// `first` are tried before the calls that the rules suggest, and `last` after them.
    /// Calls for which `counts` is false are passed over.
    pub fn compare(
        &self,
        before: &Permissions,
        after: &Permissions,
        first: &[Candidate],
        last: &[Candidate],
        counts: &dyn Fn(&Call) -> bool,
    ) -> Vec<Change> {
        let mut changes = compare_standing::changes(before, after);
        let (old, new) = (before.steps.own_patterns(), after.steps.own_patterns());
        // An unchanged list of whole tools tells none of the session's rules apart, so they need not all be tried.
        let only_lists_tools = old == new && new.iter().all(is_whole_tool);
        let own_patterns = distinct(difference(&old, &new).into_iter().chain(widest_first(new)).chain(old));
        let crossings = if only_lists_tools { Some(Vec::new()) } else { self.crossings(&own_patterns) };
        let (Some(shared), Some(crossings)) = (&self.shared_candidates, crossings) else {
            changes.push(beyond_comparing());
            return changes;
        };
        let own = candidates::instances(&own_patterns);
        let spare = self.fillers.clone().avoiding(&own_patterns).spare_instances(own_patterns.iter().chain(&crossings));
        let crossings = candidates::instances(&crossings);

        // Calls that the same two rules decide are one change.
        let mut told = FxHashSet::default();
        let suggested = [&own, shared, candidates::everyday(), &crossings, &spare, &self.reading];
        for (index, candidate) in first.iter().chain(suggested.into_iter().flatten()).chain(last).enumerate() {
            let call = &candidate.call;
            let (was, is) = (before.decide(call), after.decide(call));
            let Some(direction) = Direction::of(is.breadth().cmp(&was.breadth())) else { continue };
            if !counts(call) {
                continue;
            }
            let is_new = told.insert((family(call), was.clone(), is.clone()));
            if is_new || index < first.len() {
                let (subject, matter) = (candidate.subject.clone(), Matter::Call(call.clone()));
                changes.push(Change::new(subject, state(was), state(is), direction, matter));
            }
        }
        changes
    }

    fn crossings(&self, own_patterns: &[Call]) -> Option<Vec<Call>> {
        if !own_patterns.iter().any(|pattern| pattern.input().contains('*')) {
            return Some(Vec::new());
        }
        let mut found =
            candidates::overlaps(own_patterns, &[own_patterns, &self.shared_patterns].concat(), MAX_OVERLAPS)?;
        let is_inside = |shared: &&Call| own_patterns.iter().any(|own| super::covers(own, shared));
        found.extend(self.shared_patterns.iter().filter(is_inside).cloned());
        Some(found)
    }
}

fn is_whole_tool(pattern: &Call) -> bool {
    matches!(pattern, Call::Tool(_)) || pattern.input() == "*"
}

/// Editing and writing a file are told as one. Each other tool is told by itself.
fn family(call: &Call) -> String {
    match call {
        Call::Write(_) => "Edit".to_owned(),
        Call::Tool(name) | Call::Mcp { server: name, .. } => name.clone(),
        _ => call.tool().to_owned(),
    }
}

fn state(answer: Answer) -> State {
    State { shown: answer.decision.map_or(UNKNOWN, Decision::name).to_owned(), place: answer.because.place }
}

fn beyond_comparing() -> Change {
    Change::new(
        "calls",
        State::nowhere("known"),
        State::nowhere("too many overlapping patterns to compare"),
        Direction::Wider,
        Matter::Level,
    )
}

/// The patterns that only one side has, the newer first.
fn difference(old: &[Call], new: &[Call]) -> Vec<Call> {
    let (in_old, in_new): (FxHashSet<&Call>, FxHashSet<&Call>) = (old.iter().collect(), new.iter().collect());
    let added = new.iter().filter(|pattern| !in_old.contains(pattern)).cloned().collect();
    let removed = old.iter().filter(|pattern| !in_new.contains(pattern)).cloned().collect();
    [widest_first(added), widest_first(removed)].concat()
}

/// The patterns that were added, removed or moved. Where order decides, a move shows only in an overlap.
fn displaced(old: &[Call], new: &[Call]) -> Vec<Call> {
    let runs = diff_slices(Algorithm::Myers, old, new).into_iter().filter(|(tag, _)| *tag != ChangeTag::Equal);
    distinct(runs.flat_map(|(_, patterns)| patterns).cloned())
}

/// Of the patterns of one rule, the widest names it best. Paths keep their order, or `.env` would be told as `.env/xyz`.
fn widest_first(mut patterns: Vec<Call>) -> Vec<Call> {
    patterns.sort_by_key(|pattern| !pattern.is_on_path() && !pattern.input().ends_with('*'));
    patterns
}

fn distinct(patterns: impl Iterator<Item = Call>) -> Vec<Call> {
    let mut seen = FxHashSet::default();
    patterns.filter(|pattern| seen.insert(pattern.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::permission::{Steps, wildcard_matches};

    /// The last matching rule decides. The first `shared` rules belong to the session.
    #[derive(Clone, Debug)]
    struct Ordered {
        rules: Vec<(String, Decision)>,
        shared: usize,
    }

    impl Steps for Ordered {
        fn decide(&self, call: &Call) -> Answer {
            let Call::Shell(command) = call else { return Decision::Deny.by_default("no such tool") };
            let last = self.rules.iter().rfind(|(pattern, _)| wildcard_matches(pattern, command));
            last.map_or(Decision::Ask, |(_, decision)| *decision).by_default("a rule")
        }

        fn shared_patterns(&self) -> Vec<Call> {
            self.rules[..self.shared].iter().map(|(pattern, _)| Call::Shell(pattern.clone())).collect()
        }

        fn own_patterns(&self) -> Vec<Call> {
            self.rules[self.shared..].iter().map(|(pattern, _)| Call::Shell(pattern.clone())).collect()
        }
    }

    fn random_rule(random: &mut fastrand::Rng) -> (String, Decision) {
        let pattern = (0..random.usize(1..=4)).map(|_| ['b', 'c', '*'][random.usize(..3)]).collect();
        (pattern, [Decision::Deny, Decision::Ask, Decision::Allow][random.usize(..3)])
    }

    /// Every command of up to six letters, of which `x` is in no rule.
    fn every_command() -> Vec<Call> {
        let mut texts = vec![String::new()];
        let mut commands = Vec::new();
        for _ in 0..6 {
            texts = texts.iter().flat_map(|text| ['b', 'c', 'x'].map(|letter| format!("{text}{letter}"))).collect();
            commands.extend(texts.iter().cloned().map(Call::Shell));
        }
        commands
    }

    #[test]
    fn it_finds_a_witness_whenever_brute_force_does() {
        let (mut random, commands, mut widenings) = (fastrand::Rng::with_seed(7), every_command(), 0);
        for _ in 0..300 {
            let rules: Vec<_> = (0..random.usize(1..=4)).map(|_| random_rule(&mut random)).collect();
            let old = Ordered { shared: random.usize(..=rules.len()), rules };
            let mut new = old.clone();
            let (one, other) = (random.usize(..old.rules.len()), random.usize(..old.rules.len()));
            if random.bool() {
                new.rules.swap(one, other);
            } else {
                new.rules[one] = random_rule(&mut random);
            }
            let main = |side: &Ordered| Ordered { rules: side.rules[..side.shared].to_vec(), shared: side.shared };
            let comparer = Comparer::new(&Permissions::new(main(&old)), &Permissions::new(main(&new)));
            let changes =
                comparer.compare(&Permissions::new(old.clone()), &Permissions::new(new.clone()), &[], &[], &|_| true);

            let rises = |call: &Call| new.decide(call).decision > old.decide(call).decision;
            let wider = changes.iter().filter(|change| change.direction == Direction::Wider);
            let witnesses: Vec<&Call> = wider.map(|change| change.witness().unwrap()).collect();
            assert!(witnesses.iter().all(|witness| rises(witness)), "{old:?} {new:?}");
            if let Some(call) = commands.iter().find(|call| rises(call)) {
                widenings += 1;
                assert!(!witnesses.is_empty(), "{call} rose unseen: {old:?} {new:?}");
            }
        }
        assert!(widenings > 50, "only {widenings} cases widen");
    }

    #[test]
    fn rules_that_change_places_are_crossed_among_many_overlaps() {
        let rule = |pattern: &str, decision| (pattern.to_owned(), decision);
        let mut rules: Vec<_> = (0..20).map(|n| rule(&format!("make * {n} *"), Decision::Allow)).collect();
        rules.extend([rule("git *", Decision::Allow), rule("* --force", Decision::Deny)]);
        let old = Ordered { shared: rules.len(), rules };
        let mut new = old.clone();
        new.rules.swap(20, 21);
        let (old, new) = (Permissions::new(old), Permissions::new(new));
        let changes = Comparer::for_small_edit(&old, &new).compare(&old, &new, &[], &[], &|_| true);
        assert_eq!(
            Vec::from_iter(changes.iter().map(|change| change.subject.as_str())),
            ["calls of Bash(git * --force)"]
        );
    }

    #[test]
    fn a_rule_on_the_filler_hides_no_widening() {
        for denied in ["curl xyz", "curl x*", "curl *y*", "curl *z"] {
            let denials = ["curl", denied, "curl q*"].map(|pattern| (pattern.to_owned(), Decision::Deny));
            let rules = [&[("curl *".to_owned(), Decision::Allow)], &denials[..]].concat();
            for shared in [0, rules.len()] {
                let old = Permissions::new(Ordered { rules: Vec::new(), shared: 0 });
                let main = Permissions::new(Ordered { rules: rules[..shared].to_vec(), shared });
                let new = Permissions::new(Ordered { rules: rules.clone(), shared });
                let changes = Comparer::new(&old, &main).compare(&old, &new, &[], &[], &|_| true);
                assert!(changes.iter().any(|change| change.direction == Direction::Wider), "{denied}, {shared}");
            }
        }
    }
}
