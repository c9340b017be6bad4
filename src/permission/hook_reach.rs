//! Whether some hooks already run wherever another one does, however their matchers are grouped.

use super::{Call, Launch, LaunchKind, covers};
use rustc_hash::FxHashMap;

/// The hooks of one side, by what they do.
pub struct Hooks<'a>(FxHashMap<Action<'a>, Vec<&'a Launch>>);

/// All of a hook but its matcher and its condition.
#[derive(PartialEq, Eq, Hash)]
struct Action<'a> {
    event: &'a str,
    runs: &'a str,
    details: &'a str,
    credentials: Option<u64>,
}

impl<'a> Action<'a> {
    fn of(hook: &'a Launch) -> Self {
        let event = hook.name.split(' ').next().unwrap_or_default();
        Self { event, runs: &hook.runs, details: &hook.details, credentials: hook.credentials }
    }
}

impl<'a> Hooks<'a> {
    pub fn among(launches: impl IntoIterator<Item = &'a Launch>) -> Self {
        let mut by_action: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for hook in launches.into_iter().filter(|launch| launch.kind == LaunchKind::Hook) {
            by_action.entry(Action::of(hook)).or_default().push(hook);
        }
        Self(by_action)
    }

    /// Those that do the same on the same event.
    pub fn like(&self, launch: &'a Launch) -> &[&'a Launch] {
        if launch.kind != LaunchKind::Hook {
            return &[];
        }
        self.0.get(&Action::of(launch)).map_or(&[], Vec::as_slice)
    }

    /// Whether they are certain to do what `launch` does each time that it runs.
    pub fn cover(&self, launch: &'a Launch) -> bool {
        let (alike, wanted) = (self.like(launch), matcher(launch));
        choices(launch).into_iter().all(|choice| {
            alike.iter().any(|hook| selects(hook, choice, wanted) && condition_covers(&hook.only_if, &launch.only_if))
        })
    }
}

/// Empty if the hook runs on everything.
fn matcher(hook: &Launch) -> &str {
    hook.name.split_once(' ').map_or("", |(_, matcher)| matcher)
}

/// A matcher in which `|` may mean something else, or that may be invalid, is one choice.
fn choices(hook: &Launch) -> Vec<&str> {
    let (event, matcher) = (Action::of(hook).event, matcher(hook));
    // On other events, Gemini CLI takes a matcher as the name of one cause.
    let is_about_tools = event.contains("Tool") || event.starts_with("Permission");
    let is_simple = is_list_of_names(&matcher.replace(".*", "").replace(['^', '$'], ""));
    if is_about_tools && is_simple { matcher.split('|').collect() } else { vec![matcher] }
}

fn is_list_of_names(matcher: &str) -> bool {
    matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c))
}

/// Whether `hook` selects all that `choice` does as a part of `whole`.
fn selects(hook: &Launch, choice: &str, whole: &str) -> bool {
    let matcher = matcher(hook);
    if matcher.is_empty() {
        return true;
    }
    // In Claude Code, `Edit` is one tool in a list of names, and also `NotebookEdit` in an expression.
    let becomes_an_expression = is_list_of_names(matcher) && !is_list_of_names(whole);
    !choice.is_empty() && !becomes_an_expression && choices(hook).contains(&choice)
}

fn condition_covers(wide: &str, narrow: &str) -> bool {
    if wide.is_empty() || wide == narrow {
        return true;
    }
    let pattern = |rule: &str| Call::parse(&rule.replace(":*)", " *)"));
    let are_commands = wide.starts_with("Bash(") && narrow.starts_with("Bash(");
    are_commands && covers(&pattern(wide), &pattern(narrow))
}
