//! OpenCode's permission rules: how its maps merge, and how one rule matches.

use crate::permission::{Answer, Decision, Place};
use crate::profile::{Field, Value};
use crate::text::Span;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

/// Stands for the home folder, whose real path is not known, in an absolute path.
pub const HOME: &str = "/~";

#[derive(Clone, Debug)]
pub struct Rule {
    /// The permission, such as `bash` or `docs_*`.
    pub name: Cow<'static, str>,
    pub pattern: Cow<'static, str>,
    pub decision: Decision,
    /// `None` for one of OpenCode's own.
    pub place: Option<Place>,
}

impl Rule {
    pub const fn built_in(name: &'static str, pattern: &'static str, decision: Decision) -> Self {
        Self { name: Cow::Borrowed(name), pattern: Cow::Borrowed(pattern), decision, place: None }
    }

    pub fn names(&self, permission: &str) -> bool {
        matches(&self.name, permission)
    }

    pub fn matches(&self, permission: &str, text: &str) -> bool {
        self.names(permission) && matches(&expand_home(&self.pattern), text)
    }

    /// Whether it matches every call that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let takes_star_for_one_character = self.pattern.contains('?') && other.pattern.contains('*');
        !takes_star_for_one_character && self.matches(&other.name, &expand_home(&other.pattern))
    }

    pub fn withholds_the_tool(&self) -> bool {
        self.pattern == "*" && self.decision == Decision::Deny
    }

    /// `bash`, or `bash(git *)`.
    pub fn subject(&self) -> String {
        if self.pattern == "*" { self.name.to_string() } else { format!("{}({})", self.name, self.pattern) }
    }

    pub fn answer(&self) -> Answer {
        match &self.place {
            Some(place) => self.decision.at(place, "this is the last rule that matches"),
            None if self.name == "external_directory" => self.decision.by_default("the path is outside the project"),
            None if self.name == "read" && self.decision == Decision::Ask => {
                self.decision.by_default("reading an `.env` file needs approval by default")
            }
            None if self.decision == Decision::Allow => self.decision.by_default("no rule restricts it"),
            None => self.decision.by_default("a rule that is built in matches"),
        }
    }
}

/// `*` is any text and `?` one character. A final ` *` also matches nothing.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some(first_wildcard) = pattern.find(['*', '?']) else { return pattern == text };
    if pattern == "*" {
        return true;
    }
    if !text.starts_with(pattern[..first_wildcard].trim_end()) {
        return false;
    }
    let fits = |pattern: &str| wildmatch::WildMatch::new(pattern).matches(text);
    fits(pattern) || pattern.strip_suffix(" *").is_some_and(fits)
}

/// What follows a leading `~` or `$HOME`.
pub fn below_home(pattern: &str) -> Option<&str> {
    let rest = pattern.strip_prefix('~').or_else(|| pattern.strip_prefix("$HOME"))?;
    if rest.is_empty() || rest.starts_with('/') { Some(rest) } else { None }
}

pub fn expand_home(pattern: &str) -> Cow<'_, str> {
    match below_home(pattern) {
        Some(rest) => format!("{HOME}{rest}").into(),
        None => pattern.into(),
    }
}

/// `write`, `edit` and `patch` are one permission.
pub fn permission_of(tool: &str) -> &str {
    if matches!(tool, "write" | "patch") { "edit" } else { tool }
}

/// One `permission` map. A name or pattern that is set again keeps its first position and takes the later action.
#[derive(Clone, Default)]
pub struct Table {
    groups: Vec<Group>,
    positions: FxHashMap<String, usize>,
}

/// The rules under one name.
#[derive(Clone)]
struct Group {
    name: String,
    /// Two maps of patterns merge. A plain action and a map replace each other.
    is_map: bool,
    rules: Vec<Rule>,
}

impl Table {
    /// `span` is that of the whole key, for a plain action that stands for every tool.
    pub fn of_permission(permission: &Value, span: Span, path: &Arc<str>) -> Self {
        let mut table = Self::default();
        if permission.text().is_some() {
            table.set(Group::new("*", &Field { name: "*".into(), span, value: permission.clone() }, path));
        }
        for field in permission.fields() {
            table.set(Group::new(&field.name, field, path));
        }
        table
    }

    pub fn of_tools(tools: &Value, path: &Arc<str>) -> Self {
        let mut table = Self::default();
        for field in tools.fields() {
            table.set(Group::new(permission_of(&field.name), field, path));
        }
        table
    }

    fn set(&mut self, group: Group) {
        match self.positions.get(&group.name) {
            Some(&position) => self.groups[position] = group,
            None => {
                self.positions.insert(group.name.clone(), self.groups.len());
                self.groups.push(group);
            }
        }
    }

    pub fn merge(&mut self, stronger: Self) {
        for group in stronger.groups {
            match self.positions.get(&group.name).map(|&position| &mut self.groups[position]) {
                Some(weaker) if weaker.is_map && group.is_map => weaker.extend(group.rules),
                _ => self.set(group),
            }
        }
    }

    pub fn into_rules(self) -> Vec<Rule> {
        self.groups.into_iter().flat_map(|group| group.rules).collect()
    }
}

impl Group {
    fn new(name: &str, field: &Field, path: &Arc<str>) -> Self {
        let rule = |pattern: &str, action: &Field| Rule {
            name: name.to_owned().into(),
            pattern: pattern.to_owned().into(),
            decision: decision_of(&action.value),
            place: Some(Place { path: path.clone(), span: action.span }),
        };
        let Value::Map(patterns) = &field.value else {
            return Self { name: name.to_owned(), is_map: false, rules: vec![rule("*", field)] };
        };
        let mut group = Self { name: name.to_owned(), is_map: true, rules: Vec::new() };
        group.extend(patterns.iter().map(|pattern| rule(&pattern.name, pattern)).collect());
        group
    }

    fn extend(&mut self, rules: Vec<Rule>) {
        let mut positions: FxHashMap<_, usize> = self.rules.iter().map(|rule| rule.pattern.clone()).zip(0..).collect();
        for rule in rules {
            let position = *positions.entry(rule.pattern.clone()).or_insert(self.rules.len());
            match self.rules.get_mut(position) {
                Some(earlier) => *earlier = rule,
                None => self.rules.push(rule),
            }
        }
    }
}

fn decision_of(action: &Value) -> Decision {
    match action.text() {
        Some("ask") => Decision::Ask,
        Some("allow") => Decision::Allow,
        _ if action.is_true() => Decision::Allow,
        _ => Decision::Deny,
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn only_two_characters_are_special() {
        assert!(matches("git *", "git") && !matches("git *", "gitk"));
        assert!(matches("make ?", "make é") && !matches("make ?", "make ab"));
        assert!(matches("src/*", "src/a/b") && !matches("**/*.pem", "a.pem"));
        assert!(!matches("make [ab]", "make a") && !matches("*.{js,ts}", "a.ts"));
    }
}
