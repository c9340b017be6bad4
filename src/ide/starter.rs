//! A first frontmatter for an empty file, with narrow permissions.

use crate::model::File;
use crate::profile::{Breadth, Class, Fallback, Key, Kind, Profile, Purpose, Refers, Role, Shape};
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
    let mut stops = 0;
    let mut stop = |text: &str| {
        stops += 1;
        match syntax {
            Syntax::Plain => text.to_owned(),
            Syntax::Snippet => format!("${{{stops}:{text}}}"),
        }
    };
    let lines = profile
        .keys
        .iter()
        .filter(|key| key.is_supported())
        .filter_map(|key| Some((key.name, first_value(profile, key, &name)?)));
    let block: String = lines.map(|(key, value)| format!("{key}: {}\n", stop(&value))).collect();
    Some(format!("---\n{block}---\n\n# {}\n\n{}\n", stop("Title"), stop("What to do, and how.")))
}

fn first_value(profile: &Profile, key: &Key, name: &str) -> Option<String> {
    let is_agent = profile.kind == Kind::Agent;
    let is_first_scope =
        || profile.keys.iter().find(|other| other.role == Role::Scope).is_some_and(|first| first.name == key.name);
    Some(match (key.role, key.shape, key.permission) {
        (Role::Name, ..) if is_agent || profile.kind == Kind::Skill => flow_item(name),
        (Role::Description, ..) => "What it does, and when to use it".into(),
        (Role::Scope, Shape::Choice(choices), _) if is_first_scope() => choices.names().next()?.into(),
        (Role::Scope, Shape::Words(words), _) if is_first_scope() && profile.kind == Kind::Rule => {
            if words.string.is_some() { "src/**" } else { "[src/**]" }.into()
        }
        (_, Shape::Words(words), _)
            if is_agent && matches!(words.refers, Refers::Tools(list) if list.purpose == Purpose::Allow) =>
        {
            let readers = profile
                .vocabulary?
                .tools
                .iter()
                .filter(|tool| tool.can_be_held() && tool.job.class() == Some(Class::Read));
            format!("[{}]", readers.map(|tool| tool.name).take(3).collect::<Vec<_>>().join(", "))
        }
        (_, Shape::Choice(choices), Some(Breadth::Ranked)) if matches!(key.default, Fallback::Text(_)) => {
            choices.names().next()?.into()
        }
        (_, Shape::Either(Shape::Choice(_), _), Some(_)) => "ask".into(),
        _ if profile.unapproved_mcp.iter().any(|combination| combination.causes[1] == key.name)
            && key.default == Fallback::Bool(true) =>
        {
            "false".into()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::finding::Severity;
    use crate::ide::at_cursor;
    use crate::profile::PROFILES;
    use crate::testing::Case;

    #[test]
    fn every_starter_loads_and_has_no_finding() {
        for profile in PROFILES.iter().filter(|profile| !profile.keys.is_empty()) {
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
