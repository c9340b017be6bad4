use super::prelude::*;
use crate::model::project_of;
use crate::profile::{Files, Refers, Shape, Unread, Words};
use crate::rules::frontmatter::missing_frontmatter::is_page_for_people;
use crate::syntax::fence::BOM;
use crate::text::path::{ancestors, file_name, join, parent};

pub static RULE: Rule = Rule::frontmatter(
    "unread-file",
    Severity::Error,
    "A file lies in a runtime's folder, but the runtime never reads it.",
    "The name's ending or case is wrong, or the file lies too deep: Cursor reads only `.mdc` rules, Gemini CLI \
     skips subfolders and symbolic links, and Claude Code wants `skills/NAME/SKILL.md`. Rename or move the file. \
     It is a warning if the file has no frontmatter or only its case is wrong, and a note for a page such as \
     `SUMMARY.md` or `.github/agents.md`, for an empty stub, for a leftover beside one that loads, \
     for a file that the project's instructions point to, and for a rule whose one pattern matches no file anyway.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let (profile, Some(unread)) = (file.profile(), file.effective().settings.placement.unread) else {
        return Vec::new();
    };
    let is_skill = |folder| join(folder, "SKILL.md").is_some_and(|path| path != file.path && tree.get(&path).is_some());
    if file.kind() == Kind::Skill && ancestors(&file.path).take_while(|folder| !folder.is_empty()).any(is_skill) {
        return Vec::new();
    }
    let severity = match file.head.meant.fences {
        _ if unread.deliberate || is_leftover(file, tree) || is_loaded_otherwise(file, tree) => Severity::Info,
        _ if is_stray_copy(file, tree) || is_for_no_file(file, tree) || is_pointed_to(file, tree) => Severity::Info,
        _ if is_a_stub(file) || has_loaded_twin(file, tree) => Severity::Info,
        // Packs of Copilot's rules come with such lists of their parts.
        _ if file.path.ends_with(".collection.md") => Severity::Info,
        _ if file.claim.plugin.is_none() && has_namesake(file, tree) => Severity::Info,
        None if file.kind() == Kind::Rule && is_page_for_people(&file.path) => Severity::Info,
        None => Severity::Warning,
        // It loads on the usual disks of macOS and Windows.
        Some(_) if unread == Unread::SKILL_CASE => Severity::Warning,
        Some(_) => profile.capped(Severity::Error, profile.evidence),
    };
    let reader = if file.kind() == Kind::Instructions { "A runtime" } else { profile.runtime.name };
    let message = format!("{reader} does not read this {}: {}", file.kind().noun(), unread.why);
    let mut finding = Finding::new(&RULE, file.first_line(), message).severity(severity);
    if let Some(first) = first_with_same_cause(file, tree) {
        finding.make_note(&format!("{} reports the same cause", code(&first.path)));
    }
    vec![finding]
}

/// The first part of the file's plugin, if it is another file and unread for the same reason, as in a refused plugin.
fn first_with_same_cause<'a>(file: &File, tree: &'a Tree) -> Option<&'a File> {
    let plugin = file.claim.plugin.as_ref()?;
    let is_part =
        |other: &File| other.claim.plugin == file.claim.plugin && !other.is_data() && other.head.meant.fences.is_some();
    let first = tree.files_below(&plugin.folder).find(|other| is_part(other))?;
    let cause = |file: &File| file.effective().settings.placement.unread;
    let reports_it = first.path != file.path && cause(first) == cause(file) && !is_loaded_otherwise(first, tree);
    if reports_it { Some(first) } else { None }
}

/// Whether a JSON file that is read, in a folder above this one, has every server or event that this one has.
fn is_leftover(file: &File, tree: &Tree) -> bool {
    let mut places = Vec::new();
    for location in file.profile().locations {
        let Files::Named(names) = location.files else { continue };
        places.extend(
            location.folders.iter().flat_map(|folder| names.iter().map(move |name| format!("{folder}/{name}"))),
        );
    }
    let paths = ancestors(&file.path).take(3).flat_map(|folder| places.iter().filter_map(move |at| join(folder, at)));
    let mut read = paths.filter_map(|path| tree.get(&path)).filter(|other| other.effective().loads == Some(true));
    read.any(|other| {
        file.head.meant.entries.iter().all(|entry| {
            let theirs = other.head.meant.entry(&entry.key);
            let mut members = entry.value.entries().iter().take(256);
            members.all(|member| theirs.is_some_and(|theirs| theirs.value.get(&member.key).is_some()))
        })
    })
}

/// `{"mcpServers": {}}`.
fn is_a_stub(file: &File) -> bool {
    let head = &file.head.meant;
    file.is_data()
        && head.errors.is_empty()
        && head.entries.iter().all(|it| it.value.map().is_some_and(<[_]>::is_empty))
}

/// `a.prompt (2).md` or `a.prompt - Copy.md` beside `a.prompt.md`.
fn is_stray_copy(file: &File, tree: &Tree) -> bool {
    let name = file_name(&file.path);
    let unnumbered = without_copy_number(name).unwrap_or_else(|| name.to_owned());
    let original = unnumbered.replacen(" - Copy", "", 1);
    original != name && join(parent(&file.path), &original).is_some_and(|path| tree.get(&path).is_some())
}

fn without_copy_number(name: &str) -> Option<String> {
    let (stem, rest) = name.rsplit_once(" (")?;
    let (number, ending) = rest.split_once(')')?;
    number.parse::<u32>().is_ok().then(|| format!("{stem}{ending}"))
}

/// Whether the project's instructions send the agent to it, so that it is read on demand.
fn is_pointed_to(file: &File, tree: &Tree) -> bool {
    match file.kind() {
        Kind::Settings => false,
        // A page about the project's agents has this name by chance.
        Kind::Instructions => {
            file_name(&file.path) == "agents.md" && tree.is_named_by_another(file) && !stands_for_the_guide(file, tree)
        }
        Kind::Skill => {
            tree.is_named_by_another(file) || tree.is_named_by_pattern(file) || is_in_a_form_read_by_path(file, tree)
        }
        _ => tree.is_named_by_another(file),
    }
}

/// A project that sends its agent to one `a.skill.md` has chosen that form for all.
fn is_in_a_form_read_by_path(file: &File, tree: &Tree) -> bool {
    const FILES_TRIED: usize = 64;
    let has_the_form = |file: &File| file.path.ends_with(".skill.md");
    let mut beside = tree.files_below(parent(&file.path)).take(FILES_TRIED);
    has_the_form(file) && beside.any(|other| has_the_form(other) && tree.is_named_by_another(other))
}

/// Whether the `CLAUDE.md` beside it does little but point to it.
fn stands_for_the_guide(file: &File, tree: &Tree) -> bool {
    let guide = join(parent(&file.path), "CLAUDE.md").and_then(|path| tree.get(&path));
    guide.is_some_and(|guide| !guide.fills_a_page())
}

/// Whether an agent or skill of its name does load, so that this one was left behind or tried first.
fn has_namesake(file: &File, tree: &Tree) -> bool {
    let Some(name) = file.head.meant.entry("name").and_then(|entry| entry.value.string()) else { return false };
    let mut namesakes = tree.named(Kind::Agent, name).chain(tree.named(Kind::Skill, name));
    namesakes.any(|other| {
        let is_same_runtime = other.profile().runtime.id == file.profile().runtime.id;
        is_same_runtime && project_of(other) == project_of(file) && other.effective().loads == Some(true)
    })
}

/// Whether a rule in its folder has the same text, and is always loaded or has the same keys too.
fn has_loaded_twin(file: &File, tree: &Tree) -> bool {
    const SIBLINGS_TRIED: usize = 200;
    let is_same = |one: &str, other: &str| {
        let [one, other] = [one, other].map(|text| text.trim_start_matches(BOM).trim());
        one.lines().eq(other.lines())
    };
    let is_twin = |other: &File| {
        other.effective().loads == Some(true)
            && is_same(other.body_text(), file.body_text())
            && (other.is_always_loaded() || is_same(&other.text, &file.text))
    };
    file.kind() == Kind::Rule && tree.files_below(parent(&file.path)).take(SIBLINGS_TRIED).any(|other| is_twin(other))
}

/// Whether it is a rule that would not apply if it were read.
fn is_for_no_file(file: &File, tree: &Tree) -> bool {
    let scope = file.profile().keys.iter().find_map(|key| match key.shape {
        Shape::Words(Words { refers: Refers::Globs(style), .. }) => Some((*style, file.head.meant.entry(key.name)?)),
        _ => None,
    });
    let (Some((style, entry)), Some(paths)) = (scope, tree.paths()) else { return false };
    let is_always_on = file.head.meant.entries.iter().any(|entry| entry.value.boolean() == Some(true));
    let Some(glob) = entry.value.string().filter(|glob| !glob.is_empty() && !glob.contains(',')) else { return false };
    let globs = [glob.to_owned()];
    let matching = paths.search().matching(style, project_of(file), &globs);
    !is_always_on && matching.is_some_and(|mut matching| matching.next().is_none())
}

/// Whether a link lets a runtime load the same text from another place.
fn is_loaded_otherwise(file: &File, tree: &Tree) -> bool {
    tree.aliases(file.source()).any(|alias| alias.effective().loads == Some(true))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn wrong_names_and_places() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        Case::new(".cursor/rules/a.md", text).finds(&RULE).error("---", "ending");
        Case::new(".gemini/agents/team/a.md", text).finds(&RULE).error("---", "subfolders");
        Case::new(".claude/skills/group/a/SKILL.md", text).finds(&RULE).error("---", "directly");
        Case::new(".claude/skills/a/skill.md", text).finds(&RULE).warning("---", "case-sensitive");
    }

    #[test]
    fn a_stray_json_file_matters_unless_it_is_a_leftover() {
        let servers = r#"{"mcpServers": {"a": {"command": "a"}}}"#;
        let stray = Case::new(".claude/.mcp.json", servers);
        stray.finds(&RULE).warning(servers, "project's or plugin's own folder");
        stray.and(".mcp.json", servers).finds(&RULE).info(servers, "does not read");
    }

    #[test]
    fn a_refused_plugin_is_one_error() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        let plugin = |path| {
            Case::new(path, text)
                .and("p/.claude-plugin/plugin.json", r#"{"name": "p", "agents": "./agents/"}"#)
                .and("p/agents/a.md", text)
                .and("p/skills/b/SKILL.md", text)
        };
        plugin("p/agents/a.md").finds(&RULE).error("---", "whole plugin");
        plugin("p/skills/b/SKILL.md").finds(&RULE).info("---", "`p/agents/a.md` reports the same cause");
    }

    #[test]
    fn a_skills_own_material_is_silent() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        Case::new(".claude/skills/a/example/SKILL.md", text).and(".claude/skills/a/SKILL.md", text).lacks(&RULE);
        Case::new(".claude/skills/a/reference.md", text).lacks(&RULE);
    }

    #[test]
    fn nothing_is_lost_with_a_page_for_people_or_a_rule_for_no_file() {
        Case::new(".cursor/rules/SUMMARY.md", "# Rules\n").finds(&RULE).info("# Rules", "ending");
        let rule = Case::new(".github/instructions/a.instruction.md", "---\napplyTo: '**/*.go'\n---\nText\n");
        rule.finds(&RULE).info("---", "ending");
        rule.and("main.go", "").finds(&RULE).error("---", "ending");
    }

    #[test]
    fn a_file_that_the_instructions_point_to_is_read_on_demand() {
        let guide = Case::new("web/.cursor/rules/forms.md", "---\ndescription: d\n---\nText\n");
        guide.and("web/AGENTS.md", "For forms, read `.cursor/rules/forms.md`.").finds(&RULE).info("---", "ending");
    }

    #[test]
    fn a_flat_skill_beside_its_working_namesake_is_a_leftover() {
        let text = "---\nname: audit\ndescription: d\n---\nText\n";
        let flat = Case::new(".claude/skills/audit.md", text);
        flat.finds(&RULE).error("---", "folder");
        flat.and(".claude/skills/audit/SKILL.md", text).finds(&RULE).info("---", "folder");
    }

    #[test]
    fn flat_skills_whose_pattern_the_instructions_give_are_read_on_demand() {
        let flat = Case::new(".claude/skills/audit.md", "---\nname: audit\ndescription: d\n---\nText\n");
        flat.clone().and("CLAUDE.md", "Read `.claude/skills/<name>.md` first.").finds(&RULE).info("---", "folder");
        flat.and("CLAUDE.md", "Agents are `.claude/agents/<name>.md`.").finds(&RULE).error("---", "folder");
    }

    #[test]
    fn a_stray_copy_is_a_leftover() {
        let text = "---\ndescription: d\n---\nText\n";
        for path in [".github/prompts/a.prompt (2).md", ".github/prompts/a.prompt - Copy.md"] {
            let copy = Case::new(path, text);
            copy.finds(&RULE).error("---", "wrong ending");
            copy.and(".github/prompts/a.prompt.md", text).finds(&RULE).info("---", "wrong ending");
        }
    }

    #[test]
    fn in_a_runtimes_folder_the_wrong_case_marks_a_page_about_it() {
        Case::new("AGENTS.MD", "Text").finds(&RULE).warning("Text", "case");
        Case::new(".github/AGENTS.MD", "Text").finds(&RULE).info("Text", "case");
    }

    #[test]
    fn a_numbered_copy_is_a_stray_one() {
        let text = "---\ndescription: d\n---\nText\n";
        let prompt = |path| Case::new(path, text).and(".github/prompts/a.prompt.md", text).finds(&RULE);
        prompt(".github/prompts/a.prompt - Copy (2).md").info("---", "ending");
    }

    #[test]
    fn a_rule_whose_text_loads_under_another_name_is_left_over() {
        let text = "---\nalwaysApply: true\n---\nText\n";
        let beside = |other| Case::new(".cursor/rules/a.md", text).and(".cursor/rules/b.mdc", other).finds(&RULE);
        beside(text).info("---", "ending");
        beside("---\r\nalwaysApply: true\r\n---\r\nText\r\n").info("---", "ending");
        beside("---\nglobs: docs/**\n---\nText\n").error("---", "ending");
        assert_ne!(beside("---\nalwaysApply: true\n---\nOther\n").finding.severity, crate::finding::Severity::Info);
    }

    #[test]
    fn a_readme_with_a_subject_is_a_page_for_people() {
        Case::new(".cursor/rules/README_api.md", "Text").finds(&RULE).info("Text", "ending");
    }

    #[test]
    fn an_empty_stub_loses_nothing() {
        let servers = |table| Case::new(".claude/mcp.json", &format!(r#"{{"mcpServers": {table}}}"#)).severities(&RULE);
        assert_eq!(servers("{}"), [crate::finding::Severity::Info]);
        assert_eq!(servers(r#"{"db": {"command": "serve"}}"#), [crate::finding::Severity::Warning]);
    }

    #[test]
    fn a_page_about_agents_may_be_read_on_demand() {
        let page = |guide| Case::new("agents.md", "# Our agents\n").and("CLAUDE.md", guide).finds(&RULE);
        let guide = format!("See `agents.md` for the list.\n{}", "Use tabs.\n".repeat(30));
        page(&guide).info("# Our agents", "case");
        page("All instructions are in `agents.md`.").warning("# Our agents", "case");
        page("Use tabs.").warning("# Our agents", "case");
    }

    #[test]
    fn a_list_of_a_packs_parts_is_no_rule() {
        let rule = |path| Case::new(path, "---\napplyTo: '**'\n---\nText\n").finds(&RULE);
        rule(".github/instructions/collections/web.collection.md").info("---", "wrong ending");
        rule(".github/instructions/rules/web.rule.md").error("---", "wrong ending");
    }

    #[test]
    fn skills_that_are_read_by_their_paths_need_not_load() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        let nested =
            |guide| Case::new(".claude/skills/by-stack/go/SKILL.md", text).and("CLAUDE.md", guide).finds(&RULE);
        nested("Read `skills/by-stack/<stack>/SKILL.md`.").info("---", "does not read");
        nested("Skills lie in `skills/<name>/SKILL.md`.").error("---", "does not read");
        let flat = |guide| {
            let pair = Case::new(".claude/skills/a.skill.md", text).and(".claude/skills/b.skill.md", text);
            pair.and("CLAUDE.md", guide).finds(&RULE)
        };
        flat("Read `.claude/skills/b.skill.md`.").info("---", "does not read");
        flat("Use tabs.").error("---", "does not read");
    }
}
