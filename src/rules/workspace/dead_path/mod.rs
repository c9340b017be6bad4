mod evidence;
mod excuses;
mod resolve;
mod source;
mod standpoint;
mod support;
pub(super) mod untracked;

pub use resolve::{exists, targets, top_of};
pub use source::{is_in_own_skill, is_state};
pub use standpoint::{Standpoint, is_in_another_repository, is_kept_up, is_third_party, is_vendored, skill_folder};

use super::prelude::*;
use crate::finding::Category;
use crate::model::{Diagram, Expectation, Landmark, Paths, Reference, ReferenceKind};
use crate::rules::prose::redact;
use crate::text::path::{join, parent};
use excuses::Excuses;
use resolve::candidates;
use rustc_hash::{FxHashMap, FxHashSet};
use source::Referrer;

pub static RULE: Rule = Rule {
    id: "dead-path",
    severity: Severity::Warning,
    category: Category::Dead,
    penalty: 4,
    summary: "A link or path leads to nothing",
    description: "The agent looks for the file, fails, and then guesses or goes on without it. Correct the path or \
        remove it. If the file is optional or is written later, say so in the sentence: \"if it exists\", \"generated \
        by\".\n\n\
        It is a warning where the tree shows that the file is out of date: the target has moved, a link of the \
        project's own instructions is broken, or the path is missing beside others that exist.\n\n\
        It is a note where the path may be planned, produced, private or an example: a data file, an agent's notes \
        such as `MEMORY.md` and `memory/`, a document that another file writes or calls optional, a folder that may be \
        empty, a diagram with several gaps, a table in a command, a script in a skill's `references/`, a page that a \
        guide to writing skills names, and a rule, agent or skill that names little else of this project. So is a \
        path in a section on future work, and one without a link in a paragraph of more than sixty words. Outside the main instruction files, so is a diagram, a name without its folder, or a document \
        that is only listed. So is a document that is named without a link, once the instructions name three that are \
        nowhere in the tree, or two if its folder is absent as well.\n\n\
        A file of 25 lines or more also tells of plans and examples, so unless one of its paths has moved, the rest of \
        it has to bear a gap out. A name without its folder needs five existing paths for each missing one. A path \
        that a sentence names in passing needs that, and has to be the only gap. For a link or a script, either will \
        do, and so will a file whose every path is dead. Only the first diagram counts as a map, and an agent's or a \
        skill's folders do not count, nor does an entry whose top folder is nowhere in the tree. What falls short \
        gets a note.\n\n\
        In another language than English, a path without a link gets a note if it stands in a sentence, if a remark in \
        brackets follows it, or if the file has many gaps.\n\n\
        Generated files and parts of files, a `legacy` folder, plans that no runtime loads, and skills that were \
        installed from elsewhere or without any of their files get notes. A file whose paths are mostly dead gets five \
        warnings, and notes for the rest.",
};

/// The files that can excuse a missing path.
pub fn companions(tree: &Tree, paths: &Paths) -> Vec<String> {
    let mut wanted = FxHashSet::default();
    for file in tree.files() {
        let expected = file.body.references.iter().filter(|reference| reference.expectation.should_exist());
        let mut named: Vec<String> = expected.flat_map(|reference| candidates(reference, file.source())).collect();
        for diagram in &file.body.diagrams {
            named.extend(missing_entries(diagram, file, paths).into_iter().map(|(_, path)| path));
        }
        let folders: FxHashSet<&str> = named.iter().map(|path| parent(path)).collect();
        wanted.extend(folders.into_iter().flat_map(untracked::ignore_files));
    }
    if !wanted.is_empty() {
        wanted.insert(standpoint::SKILLS_LOCK.to_owned());
    }
    wanted.into_iter().collect()
}

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let Some(paths) = tree.paths() else { return Vec::new() };
    let body = &file.body;
    if body.diagrams.is_empty() && !body.references.iter().any(|reference| reference.expectation.should_exist()) {
        return Vec::new();
    }
    let standpoint = Standpoint::of(file, paths);
    if standpoint == Standpoint::Template {
        return Vec::new();
    }
    let mut findings = in_text(file, standpoint, tree, paths);
    for diagram in &body.diagrams {
        findings.extend(in_diagram(diagram, file, tree, paths));
    }
    findings.into_iter().map(|finding| finding.shifted(file.body_start)).collect()
}

/// A single gap in the project's map is a slip. Several, or one in a convention, are as often a layout still to be built.
fn in_diagram(diagram: &Diagram, file: &File, tree: &Tree, paths: &Paths) -> Vec<Finding> {
    let mut gaps = missing_entries(diagram, file, paths);
    gaps.retain(|(_, path)| !untracked::has_untracked_name(path, paths) && !is_excused(path, tree, paths));
    // In a long file, the later diagrams often show how a new part is to be laid out.
    let is_later = file.fills_a_page() && !std::ptr::eq(&file.body.diagrams[0], diagram);
    let is_map = !is_later && file.kind() == Kind::Instructions && file.is_always_loaded();
    let is_slip = is_map && matches!(&gaps[..], [(_, path)] if !evidence::is_conventional(path));
    let severity = if is_slip { RULE.severity } else { Severity::Info };
    let found = |(entry, path): (&Reference, String)| finding(&Reference { path, ..entry.clone() }, None);
    gaps.into_iter().map(|gap| found(gap).severity(severity)).collect()
}

fn in_text(file: &File, standpoint: Standpoint, tree: &Tree, paths: &Paths) -> Vec<Finding> {
    let (from, references) = (file.source(), &file.body.references);
    let mut existence = FxHashMap::default();
    let (mut present, mut missing): (Vec<&Reference>, Vec<&Reference>) = references.iter().partition(|reference| {
        *existence.entry((&reference.path, reference.kind)).or_insert_with(|| exists(reference, from, paths))
    });
    let created = missing.iter().filter(|reference| reference.expectation == Expectation::Created);
    let created: FxHashSet<&str> = created.map(|reference| reference.path.as_str()).collect();
    missing.retain(|reference| {
        reference.expectation.should_exist()
            && (reference.kind.is_link() || !created.contains(reference.path.as_str()))
            && !untracked::has_untracked_name(&reference.path, paths)
    });
    if missing.is_empty() {
        return Vec::new();
    }
    // Any project has a `README.md`, and rules that were copied from another one bring each other along.
    present.retain(|reference| reference.kind != ReferenceKind::Name && !source::is_state(&reference.path));
    let distinct = |references: &[&Reference]| references.iter().map(|it| &it.path).collect::<FxHashSet<_>>().len();
    let names_project = present.iter().any(|reference| !source::is_in_own_skill(reference, from, paths));
    let source = Referrer {
        from,
        paths,
        kind: file.kind(),
        standpoint,
        is_main: standpoint == Standpoint::Project && file.kind() != Kind::Rule && !file.claim.is_imported(),
        present: distinct(&present),
        missing: distinct(&missing),
        names_project,
    };
    let excuses = Excuses::new(file, tree, &source, &present);
    let mut suggestions = FxHashMap::default();
    let mut gaps = Vec::new();
    for reference in missing.into_iter().filter(|reference| source.should_have(reference)) {
        let candidates: Vec<String> = candidates(reference, from).collect();
        if candidates.is_empty() || candidates.iter().any(|path| is_excused(path, tree, paths)) {
            continue;
        }
        let key = (&reference.path, reference.kind);
        let suggestion = suggestions.entry(key).or_insert_with(|| source.suggestion(reference));
        let meant = suggestion.as_deref();
        let looks_stale = source.shows_stale(reference, meant) && !excuses.cover(reference, meant);
        gaps.push(Gap { reference, meant: suggestion.clone(), looks_stale });
    }
    // One path that has moved shows that the file is out of date.
    let has_moved_paths = gaps.iter().any(|gap| gap.looks_stale && gap.meant.is_some());
    let found = |Gap { reference, meant, looks_stale }| {
        let is_stale = looks_stale && (has_moved_paths || support::is_borne_out(reference, file, &source));
        finding(reference, meant.as_deref()).severity(if is_stale { RULE.severity } else { Severity::Info })
    };
    gaps.into_iter().map(found).collect()
}

struct Gap<'a> {
    reference: &'a Reference,
    /// The existing path that was likely meant.
    meant: Option<String>,
    looks_stale: bool,
}

/// The entries that are gone from a folder that is still there, each with its whole path.
fn missing_entries<'a>(diagram: &'a Diagram, file: &File, paths: &Paths) -> Vec<(&'a Reference, String)> {
    let Some(top) = top_of(diagram, file.source(), paths) else { return Vec::new() };
    // Outside a skill's own folder, a task or a plan draws how things should be.
    let is_own = file.describes_project() || standpoint::skill_folder(file.source(), paths) == Some(&top);
    if !is_own {
        return Vec::new();
    }
    let entries = diagram
        .entries
        .iter()
        .filter(|entry| !source::is_state(&entry.path))
        .filter_map(|entry| Some((entry, join(&top, &entry.path)?)));
    let is_gone = |path: &str| !paths.exists(path) && paths.exists(parent(path)) && !paths.has_file_with_stem(path);
    // Packages of one layout each have an `app/`, and the diagram may show another's.
    let lies_beside_the_file = join(parent(file.source()), &diagram.top).as_ref() == Some(&top);
    let is_top_guessed = !diagram.top.is_empty() && top != diagram.top && !lies_beside_the_file;
    let is_in_a_twin = |entry: &Reference| {
        let drawn = join(&diagram.top, &entry.path);
        drawn.is_some_and(|drawn| paths.ending_with(&drawn).next().is_some())
    };
    entries.filter(|(entry, path)| is_gone(path) && !(is_top_guessed && is_in_a_twin(entry))).collect()
}

fn is_excused(path: &str, tree: &Tree, paths: &Paths) -> bool {
    let is_link_to_elsewhere = paths.landmarks.at(path) == Some(&Landmark::Unusable) || paths.landmarks.hides(path);
    is_link_to_elsewhere || paths.is_unlisted(path) || untracked::is_ignored(path, tree)
}

fn finding(reference: &Reference, suggestion: Option<&str>) -> Finding {
    let hint = suggestion.map(|path| format!("; did you mean {}?", code(path))).unwrap_or_default();
    let message = format!("{} does not exist{hint}", code(&redact(&reference.path)));
    let finding = Finding::new(&RULE, reference.span, message).about(&reference.path);
    let Some(path) = suggestion else { return finding };
    let written = match reference.kind {
        ReferenceKind::Link | ReferenceKind::ProjectLink => path.replace(' ', "%20"),
        // The command may have changed its folder, so that the path is not the one written.
        ReferenceKind::Script if reference.path.len() != reference.span.len() => return finding,
        ReferenceKind::Script if reference.path.starts_with("./") => format!("./{path}"),
        _ => path.to_owned(),
    };
    finding.fixes([Fix::guess(format!("Change to {}", code(path)), Edit::replace(reference.span, written))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    const SKILL: &str = "---\nname: s\ndescription: d\n---\n";

    fn dead(path: &str, text: &str, existing: &[&str]) -> Vec<String> {
        let case = existing.iter().fold(Case::new(path, text), |case, path| case.and(path, "x"));
        case.findings(&RULE).into_iter().map(|finding| finding.subject).collect()
    }

    #[test]
    fn suggests_the_path_as_it_would_be_written() {
        Case::new(".claude/skills/s/SKILL.md", &format!("{SKILL}Voilà: [the guide](references/giude.md#top)."))
            .and(".claude/skills/s/references/guide.md", "x")
            .finds(&RULE)
            .warning("references/giude.md", "did you mean `references/guide.md`?")
            .fixed_unsafely("(references/guide.md#top)");
        Case::new("pkg/AGENTS.md", "[a](docs/a%20b.md)")
            .and("docs/a b.md", "x")
            .finds(&RULE)
            .fixed_unsafely("(../docs/a%20b.md)");
        Case::new("AGENTS.md", "Edit `src/a.js`.").and("src/a.ts", "x").finds(&RULE).fixed_unsafely("`src/a.ts`");
    }

    #[test]
    fn links_start_at_their_file_and_other_paths_anywhere_above() {
        let text = "[a](docs/a.md) [b][r] `docs/a.md` `core/c.rs` `./core/c.rs` `lib/d.rs`\n\n[r]: gone.md";
        let found = dead("pkg/AGENTS.md", text, &["docs/a.md", "src/core/c.rs", "pkg/lib/d.rs"]);
        assert_eq!(found, ["docs/a.md", "gone.md"]);
    }

    #[test]
    fn folders_scripts_names_and_diagrams_go_stale_too() {
        let text = "- [a](mdc:src/a.ts) [b](mdc:src/b.ts)\n- **src/c.ts**: `src/quota/`, `src/a/deep`\n\nSee `SIGNING.md`.\n\n\
                    ```sh\npytest src/test_d.py\n```\n```\nshop/\n├── src/\n│   ├── a.ts\n│   └── e/\n└── AGENTS.md\n```";
        let expected = ["src/b.ts", "src/c.ts", "src/quota/", "SIGNING.md", "src/test_d.py", "src/e"];
        assert_eq!(dead("AGENTS.md", text, &["src/a.ts"]), expected);
    }

    #[test]
    fn what_git_ignores_or_a_program_keeps_is_not_dead() {
        let text = "The client is `web/gen/client.ts`, reports are in `web/reports/` and tokens in `appData/a.json`.";
        Case::new("AGENTS.md", text).and("web/.gitignore", "/gen\nreports/\n").lacks(&RULE);
    }

    #[test]
    fn paths_that_need_not_exist_are_not_dead() {
        let text = "Write `docs/plan.md`. Later read `docs/plan.md`. Read `docs/a.md` if it exists, and `dist/a.js`.\n\n\
                    See `node_modules/a/b.js`, [up](../outside.md) and `config/app.local.json`. \
                    See `api.generated.ts`.";
        assert_eq!(dead("AGENTS.md", text, &[]), [""; 0]);
        assert_eq!(dead("templates/web/AGENTS.md", "Read `src/a.ts`.", &[]), [""; 0]);
    }

    #[test]
    fn in_an_installed_copy_it_is_a_note() {
        Case::new(".agents/skills/s/SKILL.md", &format!("{SKILL}See [a](a.md)."))
            .and("skills-lock.json", r#"{"skills": {"s": {}}}"#)
            .finds(&RULE)
            .info("a.md", "does not exist");
    }

    #[test]
    fn a_skills_page_that_names_only_other_pages_gives_examples() {
        let page = ".claude/skills/s/references/b.md";
        let text = "See [a](a.md).\n```sh\npytest tests/test_seed.py\n```\n";
        let existing = [".claude/skills/s/SKILL.md", ".claude/skills/s/references/a.md", "tests/test_a.py"];
        assert_eq!(dead(page, text, &existing), [""; 0]);
        assert_eq!(dead(page, &format!("{text}Follow `tests/test_a.py`."), &existing), ["tests/test_seed.py"]);
    }

    #[test]
    fn only_the_projects_own_instructions_answer_for_its_folders_of_documents() {
        let text = format!("{SKILL}- `src/a.ts`\n- `src/b.ts`\n- `docs/adr/`\n");
        let existing = ["src/a.ts", "src/b.ts", "docs/a.md"];
        assert_eq!(dead(".claude/skills/s/SKILL.md", &text, &existing), [""; 0]);
        assert_eq!(dead("AGENTS.md", &text, &existing), ["docs/adr/"]);
    }

    #[test]
    fn a_published_skill_answers_only_for_its_own_files() {
        let text = format!("{SKILL}Read `src/main.ts`. See `references/api.md`. Run `scripts/b.py`.");
        assert_eq!(dead("skills/s/SKILL.md", &text, &["src/a.ts"]), ["references/api.md"]);
        assert_eq!(dead("skills/s/SKILL.md", &text, &["skills/s/scripts/a.py"]), ["references/api.md", "scripts/b.py"]);
        let agent = format!("{SKILL}Read `docs/a.md` first.");
        assert_eq!(dead(".claude/agents/a.md", &agent, &["docs/b.md"]), ["docs/a.md"]);
    }

    #[test]
    fn only_a_single_gap_in_the_projects_map_is_a_warning() {
        let map = "```\nsrc/\n├── a/\n├── b/\n├── c/\n├── d/\n├── kiosk/\n└── till/\n```";
        let built = |path| {
            ["a", "b", "c", "d"].iter().fold(Case::new(path, map), |case, it| case.and(&format!("src/{it}/i.ts"), ""))
        };
        let severities = built("AGENTS.md").findings(&RULE).into_iter().map(|finding| finding.severity);
        assert_eq!(Vec::from_iter(severities), [Severity::Info; 2]);
        built("AGENTS.md").and("src/till/i.ts", "").finds(&RULE).warning("kiosk/", "does not exist");
        built(".claude/rules/a.md").and("src/till/i.ts", "").finds(&RULE).info("kiosk/", "does not exist");
    }

    #[test]
    fn a_generators_folder_is_passed_over() {
        assert_eq!(dead("AGENTS.md", "Read `db/_generated/api.ts`.", &["db/_generated/api.js"]), [""; 0]);
    }

    #[test]
    fn an_import_names_a_module_as_it_is_compiled() {
        assert_eq!(dead("AGENTS.md", "Use `./client.js`, and `./server.js`.", &["src/client.ts"]), ["./server.js"]);
        let text = "It imports `../ai/types.js` and `../../ui/Card.js`.";
        assert_eq!(dead("src/plan/AGENTS.md", text, &["src/ai/types.ts", "src/ui/Card.tsx"]), [""; 0]);
    }

    #[test]
    fn a_class_may_be_named_without_its_source_root() {
        let text = "- `auth/web/Token.java`\n- `auth/db/Token.java`";
        assert_eq!(dead("AGENTS.md", text, &["auth/src/main/java/org/shop/web/Token.java"]), ["auth/db/Token.java"]);
    }

    #[test]
    fn a_link_that_holds_in_a_copy_of_the_skill_is_a_note() {
        let text = format!("{SKILL}See [the map](../../../docs/map.md).");
        let source = Case::new("web/.claude/skills/s/SKILL.md", &text).and("docs/map.md", "x");
        source.finds(&RULE).warning("../../../docs/map.md", "did you mean");
        source.and(".claude/skills/s/SKILL.md", &text).finds(&RULE).info("../../../docs/map.md", "");
    }

    #[test]
    fn a_page_from_a_manual_keeps_its_links() {
        let page =
            "---\nalwaysApply: true\n---\nSee [a](../a.md), [b](../b.md), [c](../c.md) and [d](../d.md) in `src/a.ts`.";
        let copied = Case::new("web/.cursor/rules/router.mdc", page).and("src/a.ts", "x").findings(&RULE);
        assert_eq!(copied.iter().map(|finding| finding.severity).collect::<Vec<_>>(), [Severity::Info; 4]);
    }

    #[test]
    fn a_style_sheet_may_be_compiled() {
        Case::new("AGENTS.md", "Edit `src/a.css`.").and("src/a.scss", "x").finds(&RULE).info("src/a.css", "");
    }

    #[test]
    fn a_package_is_named_without_its_folder_of_sources() {
        let text = "- `docs/a.md`\n- `docs/b.md`\n- `cart/total.ts`\n- `cart/tax.ts`";
        let existing = ["docs/a.md", "docs/b.md", "packages/cart/src/total.ts"];
        assert_eq!(dead("AGENTS.md", text, &existing), ["cart/tax.ts"]);
    }

    #[test]
    fn outside_the_main_files_a_name_or_a_folder_says_less() {
        let text = "See `SIGNING.md`. Parts are in `src/parts/`, beside `src/a.ts`.";
        let severities = |path| -> Vec<Severity> {
            let findings = Case::new(path, text).and("src/a.ts", "x").findings(&RULE);
            findings.iter().map(|finding| finding.severity).collect()
        };
        assert_eq!(severities("AGENTS.md"), [Severity::Warning, Severity::Info]);
        assert_eq!(severities(".claude/rules/a.md"), [Severity::Info; 2]);
    }

    #[test]
    fn a_source_that_became_a_folder_is_found() {
        let split =
            Case::new("AGENTS.md", "See `src/server.rs`.").and("src/server/mod.rs", "x").and("src/cli/server.rs", "x");
        split.finds(&RULE).fixed_unsafely("`src/server/mod.rs`");
    }

    #[test]
    fn a_commands_table_may_be_a_sample_of_its_report() {
        let report = "| File | Covered |\n|-|-|\n| `src/a.ts` | 98% |\n| `src/b.ts` | 87% |\n";
        Case::new(".claude/commands/coverage.md", report).and("src/a.ts", "x").finds(&RULE).info("src/b.ts", "");
    }

    #[test]
    fn a_hidden_folder_that_is_not_committed_is_private() {
        let told = Case::new("AGENTS.md", "Read `.memory/tasks.md`.");
        told.finds(&RULE).info(".memory/tasks.md", "");
        told.and(".memory/notes.md", "x").finds(&RULE).warning(".memory/tasks.md", "");
    }

    #[test]
    fn copilots_file_in_another_place_is_for_another_repository() {
        let told = |path| Case::new(path, "Read `docs/a.md`.").finds(&RULE);
        told(".github/copilot-instructions.md").warning("docs/a.md", "");
        told(".github/site/copilot-instructions.md").info("docs/a.md", "");
    }

    #[test]
    fn one_working_link_does_not_make_a_copied_page_the_projects() {
        let text = format!("{SKILL}See `src/a.ts`, [a](a.md), [b](b.md), [c](c.md), [d](d.md) and [e](e.md).");
        let page = Case::new(".claude/skills/s/SKILL.md", &text).and("src/a.ts", "x").and(".claude/skills/s/a.md", "x");
        let severities = |case: &Case| Vec::from_iter(case.findings(&RULE).iter().map(|finding| finding.severity));
        assert_eq!(severities(&page), [Severity::Info; 4]);
        assert_eq!(severities(&page.and(".claude/skills/s/b.md", "x")), [Severity::Warning; 3]);
    }

    #[test]
    fn a_diagram_may_show_either_of_two_packages() {
        let map = "```\napp/\n├── a/\n├── b/\n├── c/\n└── kiosk/\n```";
        let site = ["site/app/a/i.ts", "site/app/b/i.ts", "site/app/c/i.ts"];
        assert_eq!(dead("AGENTS.md", map, &site), ["site/app/kiosk"]);
        let both = [&site[..], &["till/app/kiosk/i.ts"]].concat();
        assert_eq!(dead("AGENTS.md", map, &both), [""; 0]);
        assert_eq!(dead("site/AGENTS.md", map, &both), ["site/app/kiosk"]);
    }

    #[test]
    fn a_log_is_made_by_writing_to_it() {
        assert_eq!(dead("AGENTS.md", "Document the reason in `docs/why.md`.", &["docs/a.md"]), [""; 0]);
        assert_eq!(dead("AGENTS.md", "Document all that, following `docs/why.md`.", &["docs/a.md"]), ["docs/why.md"]);
    }

    #[test]
    fn what_is_replaced_planned_or_only_a_form_is_not_dead() {
        for text in [
            "`src/a.ts` replaces `src/b.ts`.",
            "- ~~`src/b.ts`~~",
            "- `src/b.ts` (coming soon)",
            "The backend repo has `src/b.ts`.",
            "Parts are in PascalCase: `src/CartRow.ts`",
            "- Good: `src/cart-row.ts`",
        ] {
            assert_eq!(dead("AGENTS.md", text, &["src/a.ts"]), [""; 0], "{text}");
        }
        assert_eq!(dead("AGENTS.md", "- This repo has `src/b.ts`.", &["src/a.ts"]), ["src/b.ts"]);
    }

    #[test]
    fn a_product_or_a_place_to_collect_notes_is_not_dead() {
        let text = "- `src/a.ts`: talks to Ollama/llama.cpp\n- Capture surprises in `src/oddities/`";
        assert_eq!(dead("AGENTS.md", text, &["src/a.ts"]), [""; 0]);
        let command = "| Command | Does |\n|-|-|\n| `/erd` | Diagram → `src/erd.md` |";
        assert_eq!(dead("AGENTS.md", command, &["src/a.ts"]), [""; 0]);
        let sources = "- `src/a.ts`: starts\n- `src/llama.cpp`: infers\n\nScreen capture lives in `src/screen.ts`.";
        assert_eq!(dead("AGENTS.md", sources, &["src/a.ts"]), ["src/llama.cpp", "src/screen.ts"]);
    }
}
