//! Recognises files that are kept to be looked at, copied or tested against, and not to instruct anyone.

use super::{Detection, is_runtime_folder};
use crate::profile::{Activation, Kind, Sample};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::path::{file_name, parent};

/// What lies directly in one of these is called as its author pleases: `skills/test/` is a skill.
const HOLDERS: [&str; 7] = ["skills", "agents", "commands", "rules", "prompts", "workflows", "plugins"];
/// `com/example/` is a Java package.
const DOMAINS: [&str; 2] = ["com", "org"];

/// What a folder's name says that it holds.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Fixtures,
    Templates,
    Archive,
    Tests,
    Examples,
    Documentation,
}

impl Contents {
    fn of(folder: &str) -> Option<Self> {
        let name = folder.trim_matches(['_', '.']).to_ascii_lowercase();
        match name.as_str() {
            "testdata" | "test-data" | "test_data" | "evals" | "snapshots" | "mocks" => Some(Self::Fixtures),
            "template" | "templates" | "tpl" | "tmpl" | "assets" => Some(Self::Templates),
            "archive" | "archives" | "archived" | "backups" | "deprecated" => Some(Self::Archive),
            "test" | "tests" | "e2e" | "benchmarks" => Some(Self::Tests),
            "example" | "examples" | "sample" | "samples" | "demos" => Some(Self::Examples),
            "doc" | "docs" | "website" => Some(Self::Documentation),
            _ if name.ends_with("fixtures") || name.ends_with("fixture") => Some(Self::Fixtures),
            _ if is_set_aside(folder) => Some(Self::Archive),
            _ => None,
        }
    }
}

/// Whether the path alone shows it, for a file that cannot be read. In a runtime's folder, any name may be a skill's.
pub fn lies_among_fixtures(path: &str) -> bool {
    let mut folders =
        parent(path).split('/').take_while(|folder| !is_runtime_folder(folder) && !HOLDERS.contains(folder));
    folders.any(|folder| Contents::of(folder) == Some(Contents::Fixtures))
}

/// Whether its name says that it holds something other than the project's own sources, such as `docs`.
pub fn is_beside_the_sources(folder: &str) -> bool {
    Contents::of(folder).is_some()
}

pub fn is_archive(folder: &str) -> bool {
    Contents::of(folder) == Some(Contents::Archive)
}

/// A runtime's folder under another name: `.old_claude`, `.claude.bak`.
fn is_set_aside(folder: &str) -> bool {
    folder.starts_with('.')
        && folder.split(['.', '_', '-']).any(|word| matches!(word, "old" | "bak" | "backup" | "disabled"))
}

/// Only the path from the root counts, so a sample that is checked as a root of its own is judged in full.
pub fn of(path: &str, found: &Detection, frontmatter: &Frontmatter) -> Option<Sample> {
    // `guide/agents.md` is a page about agents.
    let is_namesake =
        found.profile.kind == Kind::Instructions && found.placement.unread.is_some_and(|it| it.deliberate);
    if is_namesake || lies_among_samples(path, found) {
        return Some(Sample::Exhibit);
    }
    if is_blank_form(path, found, frontmatter) {
        return Some(Sample::Form);
    }
    None
}

fn lies_among_samples(path: &str, found: &Detection) -> bool {
    let mut above = "";
    let mut rest = path;
    while let Some((folder, inside)) = rest.split_once('/') {
        let is_members_name = match found.profile.kind {
            Kind::Skill => !inside.contains('/'),
            Kind::Agent | Kind::Command | Kind::Rule => inside.len() < found.placement.below,
            Kind::Instructions | Kind::Settings => false,
        };
        let is_retired_group = is_archive(folder) && found.placement.folder.is_empty();
        let is_free_name =
            is_members_name || (HOLDERS.contains(&above) && !is_retired_group) || DOMAINS.contains(&above);
        if !is_free_name && Contents::of(folder).is_some_and(|contents| holds_as_sample(contents, inside, found)) {
            return true;
        }
        (above, rest) = (folder, inside);
    }
    false
}

/// `inside` is the file's path from a folder with such contents.
fn holds_as_sample(contents: Contents, inside: &str, found: &Detection) -> bool {
    let depth = inside.matches('/').count();
    let is_plain = found.profile.kind == Kind::Instructions;
    let is_on_demand = found.placement.activation == Some(Activation::Manual);
    match contents {
        Contents::Fixtures | Contents::Templates | Contents::Archive => true,
        // `tests/unit/AGENTS.md` and `tests/.cursor/rules/` say how to write the tests.
        Contents::Tests if is_plain => depth > 1,
        Contents::Tests => !inside.split('/').next().is_some_and(is_runtime_folder),
        Contents::Examples => !is_plain || is_on_demand || depth > 0,
        Contents::Documentation if is_plain => inside.split('/').any(is_language),
        // A copy or a translation, unless a runtime's folder or a plugin holds it.
        Contents::Documentation => found.placement.folder.is_empty() && !found.placement.in_plugin,
    }
}

/// `tr` or `zh-CN`.
fn is_language(folder: &str) -> bool {
    folder.split(['-', '_']).all(|part| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// `_template.md`, `agent.example.md`, `skills/_template/SKILL.md` and `agents/_archive/old.md`.
fn is_blank_form(path: &str, found: &Detection, frontmatter: &Frontmatter) -> bool {
    let kind = found.profile.kind;
    let is_in_own_folder = kind == Kind::Skill && file_name(path).eq_ignore_ascii_case("SKILL.md");
    let name = if is_in_own_folder { file_name(parent(path)) } else { file_name(path).trim_end_matches(".md") };
    let name = name.to_ascii_lowercase();
    let is_form_word = |word: &str| matches!(word, "template" | "example" | "sample");
    let is_marked = name.starts_with('_');
    if is_marked
        && (name.split(['_', '-', '.']).any(is_form_word) || (kind == Kind::Agent && frontmatter.fences.is_none()))
    {
        return true;
    }
    if kind == Kind::Agent && frontmatter.fences.is_none() && name.split(['_', '-']).any(is_form_word) {
        return true;
    }
    if name == "template" || name == format!("{}_template", kind.noun()) || name.split('.').skip(1).any(is_form_word) {
        return true;
    }
    let within_home = found.placement.part_of(path);
    let groups = if kind == Kind::Skill { parent(parent(within_home)) } else { parent(within_home) };
    groups.split('/').any(|folder| match Contents::of(folder) {
        Some(Contents::Archive) => kind != Kind::Command,
        Some(_) => folder.starts_with(['_', '.']),
        None => false,
    })
}

#[cfg(test)]
mod tests {
    use super::super::{Claim, Layout};
    use super::*;

    fn sample(path: &str) -> Option<Sample> {
        let text = "---\nname: a\ndescription: d\n---\n";
        let frontmatter = Frontmatter::parse(text, crate::syntax::fence::Fences::find(text));
        let claim = Claim::of(&Layout::new("tests/fixtures/project"), path, None).unwrap();
        claim.decide(path, &frontmatter).unwrap().placement.sample
    }

    #[test]
    fn a_folder_of_samples_holds_exhibits() {
        for path in [
            "tests/fixtures/broken/.claude/agents/a.md",
            "tests/cases/one/AGENTS.md",
            "test/agents/a.md",
            ".old_claude/agents/a.md",
            "pkg/__fixtures__/CLAUDE.md",
            "examples/shop/AGENTS.md",
            "benchmarks/runs/a/.claude/agents/a.md",
            "examples/loader/invoice/SKILL.md",
            "src/templates/agents/a.md",
            "docs/reference/agent.md",
            "docs/zh-CN/skills/lint/SKILL.md",
            "docs/tr/AGENTS.md",
            "guide/core/agents.md",
            ".claude/skills/lint/examples/report.md",
            ".agents/skills/lint/evals/context/AGENTS.md",
        ] {
            assert_eq!(sample(path), Some(Sample::Exhibit), "{path}");
        }
    }

    #[test]
    fn a_name_marks_a_form() {
        for path in [
            ".claude/agents/_template.md",
            ".claude/agents/AGENT_TEMPLATE.md",
            ".claude/agents/reviewer.example.md",
            ".claude/agents/_archive/old.md",
            ".claude/agents/deprecated/old.md",
            ".claude/skills/_template/SKILL.md",
        ] {
            assert_eq!(sample(path), Some(Sample::Form), "{path}");
        }
    }

    #[test]
    fn working_files_may_be_about_tests() {
        for path in [
            "AGENTS.md",
            "tests/unit/AGENTS.md",
            "tests/.cursor/rules/a.mdc",
            "examples/AGENTS.md",
            "docs/CLAUDE.md",
            "docs/.claude/skills/lint/SKILL.md",
            "src/com/example/app/AGENTS.md",
            ".claude/skills/test/SKILL.md",
            ".claude/commands/ci/test/unit.md",
            ".claude/commands/pr-template.md",
            ".claude/agents/fixtures/a.md",
            ".claude/agents/_reviewer.md",
        ] {
            assert_eq!(sample(path), None, "{path}");
        }
    }
}
