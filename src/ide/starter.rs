//! A first frontmatter for an empty file, with narrow permissions.

use crate::model::File;
use crate::profile::{Breadth, Class, Fallback, Key, Kind, Profile, Purpose, Refers, Role, Shape, Words};
use crate::syntax::amend::flow_item;
use crate::syntax::fence::BOM;
use crate::text::path::name_by_place;

#[derive(Clone, Copy)]
pub enum Syntax {
    Plain,
    /// With the editors' tab stops.
    Snippet,
}

/// `None` unless the file is still empty.
pub fn starter(file: &File, syntax: Syntax) -> Option<String> {
    let profile = file.profile();
    let is_empty = file.text.len() <= 64 && "---".starts_with(file.text.trim_start_matches(BOM).trim());
    if !is_empty || profile.keys.is_empty() || file.is_data() {
        return None;
    }
    let slug: String = name_by_place(&file.path)
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' })
        .collect();
    let name = if slug.starts_with(char::is_alphabetic) { slug } else { format!("my-{}", profile.kind.noun()) };
    let mut stops = Stops { syntax, count: 0 };
    let mut block = String::new();
    for key in profile.keys.iter().filter(|key| key.is_supported()) {
        if let Some(value) = first_value(profile, key, &name) {
            block += &format!("{}: {}\n", key.name, stops.around(&value));
        }
    }
    Some(format!("---\n{block}---\n\n# {}\n\n{}\n", stops.around("Title"), stops.around("What to do, and how.")))
}

/// Numbers the tab stops of a snippet.
struct Stops {
    syntax: Syntax,
    count: usize,
}

impl Stops {
    fn around(&mut self, text: &str) -> String {
        self.count += 1;
        match self.syntax {
            Syntax::Plain => text.to_owned(),
            Syntax::Snippet => format!("${{{}:{text}}}", self.count),
        }
    }
}

fn first_value(profile: &Profile, key: &Key, name: &str) -> Option<String> {
    match key.role {
        Role::Name if matches!(profile.kind, Kind::Agent | Kind::Skill) => Some(flow_item(name)),
        Role::Description => Some("What it does, and when to use it".into()),
        Role::Scope => first_scope(profile, key).map(str::to_owned),
        _ => narrow_permission(profile, key),
    }
}

/// Only the first of the keys that say when a file applies is written.
fn first_scope(profile: &Profile, key: &Key) -> Option<&'static str> {
    if profile.keys.iter().find(|other| other.role == Role::Scope)?.name != key.name {
        return None;
    }
    match key.shape {
        Shape::Choice(choices) => choices.names().next(),
        Shape::Words(words) if profile.kind == Kind::Rule && words.string.is_some() => Some("src/**"),
        Shape::Words(_) if profile.kind == Kind::Rule => Some("[src/**]"),
        _ => None,
    }
}

fn narrow_permission(profile: &Profile, key: &Key) -> Option<String> {
    let lets_mcp_in = profile.unapproved_mcp.iter().any(|combination| combination.opening == key.name);
    let has_ranked_default = key.permission == Some(Breadth::Ranked) && matches!(key.default, Fallback::Text(_));
    match key.shape {
        Shape::Words(Words { refers: Refers::Tools(list), .. })
            if profile.kind == Kind::Agent && list.purpose == Purpose::Allow =>
        {
            let usable = profile.vocabulary?.tools.iter().filter(|tool| tool.can_be_held());
            let readers = usable.filter(|tool| tool.job.class() == Some(Class::Read)).map(|tool| tool.name);
            Some(format!("[{}]", readers.take(3).collect::<Vec<_>>().join(", ")))
        }
        Shape::Choice(choices) if has_ranked_default => choices.names().next().map(str::to_owned),
        Shape::Either(Shape::Choice(_), _) if key.permission.is_some() => Some("ask".into()),
        _ if lets_mcp_in && key.default == Fallback::Bool(true) => Some("false".into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::finding::Severity;
    use crate::ide::at_cursor;
    use crate::profile::PROFILES;
    use crate::testing::Case;

    #[test]
    fn every_starter_loads_and_has_no_finding() {
        for profile in PROFILES.iter().filter(|profile| !profile.keys.is_empty() && profile.format.is_frontmatter()) {
            let case = |text: &str| {
                Case::new("mine/mine.md", text).configured(&format!("profiles: {{mine/*.md: {}}}", profile.id))
            };
            let text = at_cursor(case(""), |view, _| super::starter(view.file, super::Syntax::Plain)).unwrap();
            let (loads, findings) =
                at_cursor(case(&text), |view, _| (view.file.effective().loads, view.file.head.findings.clone()));
            assert_eq!(loads, Some(true), "{}: {text}", profile.id);
            assert!(findings.iter().all(|finding| finding.severity == Severity::Info), "{}: {text}", profile.id);
        }
    }
}
