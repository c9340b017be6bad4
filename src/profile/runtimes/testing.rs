//! Puts calls to the actors of a small tree, for the tests of runtimes.

use crate::finding::Rule;
use crate::model::Session;
use crate::permission::Call;
use crate::profile::Actor;
use crate::testing::Case;

/// In the session that the case's own file was written for. The main session has no name.
pub fn actor(case: &Case, name: &str) -> Actor {
    let tree = case.load().0.tree;
    let roster = Session::of(tree.get(&case.path).expect("the file"), &tree).roster();
    roster.actors.into_iter().find(|actor| actor.name == name).expect("the actor")
}

/// The decision, and after it the text in the case's own file that causes it.
pub fn answer(case: &Case, name: &str, call: &str) -> String {
    let answer = actor(case, name).permissions.decide(&Call::parse(call));
    let own = answer.because.place.filter(|place| *place.path == case.path);
    let cause = own.map_or("", |place| place.span.of(case.text()));
    format!("{} {cause}", answer.decision.map_or("unknown", |decision| decision.name())).trim_end().to_owned()
}

pub fn launches(case: &Case, name: &str) -> Vec<String> {
    let launches = actor(case, name).permissions.launches;
    launches.iter().map(|launch| format!("{}: {}", launch.name, launch.runs)).collect()
}

pub fn levels(case: &Case, name: &str) -> Vec<String> {
    actor(case, name).permissions.levels.iter().map(|level| format!("{} {:+}", level.subject, level.rank)).collect()
}

pub fn guarded_tools(case: &Case) -> Vec<String> {
    actor(case, "").permissions.guards.into_iter().map(|guard| guard.tool).collect()
}

/// What the file's profile says about the rule that has `marked` in it.
pub fn described(case: &Case, marked: &str) -> String {
    let tree = case.load().0.tree;
    let file = tree.get(&case.path).expect("the file");
    (file.profile().rule_at)(&file.head.meant.entries, case.text().find(marked).expect("the text")).expect("a rule")
}

pub fn rule(id: &str) -> &'static Rule {
    let mut rules = crate::rules::settings::rules().chain(crate::rules::frontmatter::rules());
    rules.find(|rule| rule.id == id).expect("the rule")
}
