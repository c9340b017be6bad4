//! Whether the tree shows that a missing path has gone stale, and is not planned, produced or an example.

use super::resolve::candidates;
use super::source::{Referrer, is_document, is_state};
use super::standpoint::Standpoint;
use crate::model::{Expectation, Reference, ReferenceKind, is_usual};
use crate::profile::Kind;
use crate::profile::detect::{is_archive, is_runtime_folder};
use crate::syntax::english::words::WordList;
use crate::text::path::{file_name, name_by_place, parent};

/// Programs write such files as often as people do.
const DATA_ENDINGS: [&str; 7] = [".json", ".txt", ".lock", ".ini", ".cfg", ".conf", ".html"];

/// Whether it is a document or a folder, which one agent may write for another to read.
pub fn may_be_produced(path: &str) -> bool {
    [".md", ".yaml", ".yml", "/"].iter().chain(&DATA_ENDINGS).any(|ending| path.ends_with(ending))
}

/// A report or a note that is named for its day is most often shown for the form of its name.
fn is_dated(path: &str) -> bool {
    let shape: String = file_name(path).chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    shape == "0000-00-00"
}

/// An agent writes these for its next session.
fn is_working_note(reference: &Reference) -> bool {
    const NAMES: [&str; 5] = ["MEMORY.md", "PROGRESS.md", "HANDOFF.md", "NOTES.md", "SCRATCHPAD.md"];
    // Claude Code keeps what it was told under such a name, outside the project.
    let is_remembered = reference.path.starts_with("feedback_") && reference.path.ends_with(".md");
    reference.kind == ReferenceKind::Name && (NAMES.contains(&reference.path.as_str()) || is_remembered)
}

/// Whether it is a folder that layouts provide for, whether or not anything has been put there yet.
pub fn is_conventional(path: &str) -> bool {
    static NAMES: WordList = WordList::new(
        "actions active adr archive assets backlog common completed components config constants data decisions decorators docs
         done drafts e2e entities examples features fixtures forms guards helpers hooks inbox layout layouts lib license logs
         middleware mock mocks models pending pkg plans plugins prompts public references reports resources reviews scripts
         services shared src static styles test tests types ui utils validators",
    );
    NAMES.has(&file_name(path.trim_end_matches('/')).to_ascii_lowercase())
}

impl Referrer<'_> {
    /// `moved_to` is the existing path that was likely meant.
    pub fn shows_stale(&self, reference: &Reference, moved_to: Option<&str>) -> bool {
        let has_moved = moved_to.is_some();
        if reference.is_narrated || self.is_in_the_agents_memory(reference) {
            return false;
        }
        if !has_moved && (self.is_sample(reference) || is_working_note(reference)) {
            return false;
        }
        if self.standpoint != Standpoint::Project && (reference.kind.is_link() || self.is_bundled(reference)) {
            // What a general text links to outside itself belongs to the pack that it comes from.
            let is_general =
                self.standpoint == Standpoint::Published || !(self.names_project || self.has_parent(reference));
            let is_from_outside = is_general && reference.path.starts_with("../../");
            return has_moved || (self.is_whole() && !is_from_outside && !self.came_without_its_files(reference));
        }
        // Packs of rules link to each other, and to the sources of the project that they come from.
        if reference.kind == ReferenceKind::ProjectLink {
            return has_moved || self.missing <= self.present;
        }
        if reference.kind == ReferenceKind::Link {
            let is_among_rules = candidates(reference, self.from).any(|path| is_state(&path));
            return self.is_about_this_tree() || !is_among_rules;
        }
        let is_pointed = reference.expectation == Expectation::Pointed;
        // Outside the main files, a name alone may be one of another checkout, and a folder one to be filled.
        let is_mere_folder = reference.kind == ReferenceKind::Folder && reference.expectation == Expectation::Plain;
        if !self.is_main && !has_moved && (reference.kind == ReferenceKind::Name || is_mere_folder) {
            return false;
        }
        if !self.is_about_this_tree() {
            let is_own_document = is_pointed && self.is_anchored(reference) && is_document(&reference.path);
            return is_own_document && self.standpoint != Standpoint::Published;
        }
        if let Some(moved_to) = moved_to {
            // Documents are archived with their folder, and the next one makes it again.
            let holds_documents = || self.paths.children(moved_to.trim_end_matches('/')).any(is_document);
            return !(reference.kind == ReferenceKind::Folder
                && moved_to.split('/').any(is_archive)
                && holds_documents());
        }
        if reference.kind == ReferenceKind::Name
            && (self.is_kind_of_page(&reference.path) || !self.has_file_like(&reference.path))
        {
            return false;
        }
        if self.is_in_a_private_folder(reference) {
            return false;
        }
        // Commands show the report that they ask for, with made-up paths.
        if self.kind == Kind::Command && reference.expectation != Expectation::Pointed {
            return false;
        }
        // Such a path counts from the code that the text speaks of, as an import does.
        if reference.path.starts_with("../") && !reference.path.ends_with(".md") {
            return false;
        }
        let is_data = DATA_ENDINGS.iter().any(|ending| reference.path.ends_with(ending));
        if is_data || (is_dated(&reference.path) && !is_pointed) || is_conventional(&reference.path) {
            return false;
        }
        match (self.standpoint, reference.expectation) {
            // Rules say where each kind of document goes, before there is one.
            (Standpoint::Project, Expectation::Listed | Expectation::Plain)
                if !self.is_main && is_document(&reference.path) =>
            {
                false
            }
            (Standpoint::Project, Expectation::Listed) => true,
            (Standpoint::Project, Expectation::Pointed) if is_document(&reference.path) => self.is_anchored(reference),
            (Standpoint::Project, Expectation::Plain) if !self.is_main && !self.has_few_gaps() => false,
            // Without its folder, it may as well lie in another checkout.
            (Standpoint::Project, Expectation::Pointed | Expectation::Plain) => self.has_parent(reference),
            // Tasks show how to run a script by making one up.
            (Standpoint::Installed, _) if reference.kind == ReferenceKind::Script => self.present > 2 * self.missing,
            // A task lists the documents that it writes as well as those that it reads.
            (Standpoint::Installed, Expectation::Listed) if is_document(&reference.path) => false,
            (Standpoint::Installed, expectation) => expectation <= Expectation::Plain && self.has_few_gaps(),
            // What a published text says of documents is meant for the project that uses it.
            (Standpoint::Published, expectation) => expectation == Expectation::Listed && !is_document(&reference.path),
            _ => false,
        }
    }

    /// Rules, imported guides, agents and skills are shared between projects, so each has to name something of this one.
    fn is_about_this_tree(&self) -> bool {
        self.names_project || self.is_main
    }

    /// A hidden folder of which nothing is committed is each person's own, unless a runtime reads it.
    fn is_in_a_private_folder(&self, reference: &Reference) -> bool {
        let Some((top, _)) = reference.path.split_once('/') else { return false };
        is_state(top) && !is_runtime_folder(top) && !matches!(top, "." | "..") && !self.paths.exists(top)
    }

    /// A folder of which the tree has nothing may be each person's own, unless most projects have one.
    fn is_anchored(&self, reference: &Reference) -> bool {
        self.has_parent(reference) || is_usual(&reference.path)
    }

    /// Below the root, a name such as `tasks.md` is that of a page which each of many folders gets.
    fn is_kind_of_page(&self, name: &str) -> bool {
        let is_nested = !parent(self.from).is_empty() && !is_runtime_folder(parent(self.from));
        is_nested && name.ends_with(".md") && !name.contains(char::is_uppercase)
    }

    fn is_sample(&self, reference: &Reference) -> bool {
        self.is_in_a_manual(reference) || self.is_page_of_any_skill(reference)
    }

    /// A guide to writing skills makes up their pages.
    fn is_page_of_any_skill(&self, reference: &Reference) -> bool {
        let name = name_by_place(self.from);
        let is_guide = name.contains("skill") && ["creat", "writ", "author"].iter().any(|stem| name.contains(stem));
        is_guide && !reference.kind.is_link() && reference.path.starts_with("references/")
    }

    /// A skill runs its scripts from its entry page. Its pages of reference show how a command or a citation looks.
    fn is_in_a_manual(&self, reference: &Reference) -> bool {
        let is_own_script = reference.kind == ReferenceKind::Script && self.is_bundled(reference);
        let cites_a_source = reference.kind == ReferenceKind::Link && reference.path.starts_with("src/");
        file_name(parent(self.from)) == "references" && (is_own_script || cites_a_source)
    }

    /// Runtimes keep a `memory` folder for each project, outside it.
    fn is_in_the_agents_memory(&self, reference: &Reference) -> bool {
        let page = reference.path.trim_start_matches(['.', '/']).strip_prefix("memory/");
        page.is_some_and(|page| page.ends_with(".md")) && !self.has_parent(reference)
    }

    /// Collections hand out skills as one page, which still names the files that it was written with.
    fn came_without_its_files(&self, reference: &Reference) -> bool {
        let is_alone = self.paths.children(parent(self.from)).nth(1).is_none();
        self.standpoint == Standpoint::Installed && is_alone && self.missing > 1 && !reference.kind.is_link()
    }

    /// With more gaps, it may describe what is still to be built.
    pub fn has_few_gaps(&self) -> bool {
        self.missing == 1 || self.present >= 2 * self.missing
    }

    /// Whether it is more than a page that was copied without the files around it.
    fn is_whole(&self) -> bool {
        let is_authors_own = self.standpoint == Standpoint::Published && self.present > 0;
        self.names_project || is_authors_own || self.missing == 1
    }

    /// A source in a language that the tree has none of belongs to a dependency.
    fn has_file_like(&self, name: &str) -> bool {
        const FILES_TRIED: usize = 20_000;
        let ending = name.rfind('.').map_or(name, |dot| &name[dot..]);
        let is_compiled = matches!(ending, ".c" | ".cc" | ".cpp" | ".cs" | ".go" | ".h" | ".hpp" | ".java" | ".rs");
        !is_compiled || self.paths.files().take(FILES_TRIED).any(|path| path.ends_with(ending))
    }

    pub fn has_parent(&self, reference: &Reference) -> bool {
        candidates(reference, self.from).any(|path| self.paths.exists(parent(&path)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::RULE;
    use crate::finding::Severity;
    use crate::testing::Case;

    const SKILL: &str = "---\nname: s\ndescription: d\n---\n";

    fn shop(path: &str, text: &str) -> Case {
        Case::new(path, text).and("src/cart.ts", "").and("src/pay/card.ts", "").and("tests/test_cart.py", "")
    }

    #[test]
    fn a_rule_has_to_name_something_of_this_project() {
        let text = "A module at `src/card.ts` has its test beside it.";
        shop(".claude/rules/a.md", text).finds(&RULE).info("src/card.ts", "does not exist");
        let own = format!("{text}\n\nTotals are in `src/cart.ts`.");
        shop(".claude/rules/a.md", &own).finds(&RULE).warning("src/card.ts", "did you mean");
    }

    #[test]
    fn data_and_sentences_that_are_not_understood_get_notes() {
        let project = |text: &str| shop("AGENTS.md", &format!("Totals are in `src/cart.ts`.\n\n{text}"));
        project("Read `src/state.json`.").finds(&RULE).info("src/state.json", "");
        project("Read `src/state.ts`.").finds(&RULE).warning("src/state.ts", "");
        project("Die Datei `src/lager.ts` gibt es schon lange nicht mehr.").finds(&RULE).info("src/lager.ts", "");
        project("Open `src/stock/count.ts`.").finds(&RULE).info("src/stock/count.ts", "");
        project("Stock is kept by `src/stock/count.ts`.").finds(&RULE).info("src/stock/count.ts", "");
    }

    #[test]
    fn a_general_command_makes_up_its_scripts() {
        let command = shop(".claude/commands/a.md", "```sh\npytest tests/test_login.py\n```");
        command.finds(&RULE).info("tests/test_login.py", "does not exist");
    }

    #[test]
    fn a_skill_that_was_copied_without_its_files_gets_notes() {
        let skill = |text: &str| shop(".claude/skills/s/SKILL.md", &format!("{SKILL}{text}"));
        let severities = |text| skill(text).severities(&RULE);
        assert_eq!(severities("See [a](api.md) and [b](faq.md)."), [Severity::Info; 2]);
        assert_eq!(severities("See [a](api.md), [b](faq.md) and `src/cart.ts`."), [Severity::Warning; 2]);
        assert_eq!(severities("See [a](api.md)."), [Severity::Warning]);
    }

    #[test]
    fn a_folder_that_any_layout_provides_for_gets_a_note() {
        let project = |text: &str| shop("AGENTS.md", &format!("- `src/cart.ts`: totals\n{text}"));
        project("- `src/utils/`: helpers").finds(&RULE).info("src/utils/", "does not exist");
        project("- `src/coupons/`: discounts").finds(&RULE).warning("src/coupons/", "does not exist");
    }

    #[test]
    fn a_rule_whose_links_are_mostly_dead_comes_from_elsewhere() {
        let rule = |text: &str| shop(".cursor/rules/a.mdc", &format!("---\nalwaysApply: true\n---\n{text}"));
        rule("[a](mdc:src/agent.ts)").finds(&RULE).info("src/agent.ts", "does not exist");
        rule("[a](mdc:src/agent.ts) [c](mdc:src/cart.ts)").finds(&RULE).warning("src/agent.ts", "does not exist");
    }

    #[test]
    fn a_shared_text_is_not_about_this_project() {
        let rule = shop(".claude/rules/go.md", "This builds on [the basics](../base/style.md).");
        rule.finds(&RULE).info("../base/style.md", "does not exist");
        let guide = shop("KIT.md", "Every flow lives in `src/flows.ts`.").and("CLAUDE.md", "@KIT.md\n");
        guide.finds(&RULE).info("src/flows.ts", "does not exist");
    }

    #[test]
    fn another_number_is_not_a_move() {
        let rates = shop("AGENTS.md", "Read `src/rates-2031.ts`.").and("src/rates-2032.ts", "");
        assert_eq!(rates.findings(&RULE)[0].message, "`src/rates-2031.ts` does not exist");
    }

    #[test]
    fn a_document_that_another_file_writes_gets_a_note() {
        let reader = shop("AGENTS.md", "Totals are in `src/cart.ts`. Read `src/plan.md`.");
        reader.finds(&RULE).warning("src/plan.md", "does not exist");
        let careful = reader.clone().and(".claude/commands/go.md", "Read `src/plan.md` if it exists.");
        careful.finds(&RULE).info("src/plan.md", "does not exist");
        let writer = reader.and(".claude/commands/plan.md", "Save the result to `src/plan.md`.");
        writer.finds(&RULE).info("src/plan.md", "does not exist");
    }

    #[test]
    fn a_path_beside_its_counterpart_is_meant() {
        let table = "| Here | In an app |\n|-|-|\n| `src/cart.ts` | `src/shop/cart.ts` |";
        shop("AGENTS.md", table).finds(&RULE).info("src/shop/cart.ts", "did you mean");
    }

    #[test]
    fn a_folder_of_the_same_name_elsewhere_is_not_a_move() {
        let project = shop("AGENTS.md", "- `tests/pay/`: payments\n- `src/cart.ts`: totals");
        assert_eq!(project.findings(&RULE)[0].message, "`tests/pay/` does not exist");
    }

    #[test]
    fn a_folder_among_other_gaps_needs_a_named_neighbour() {
        let severities = |text: &str| {
            let project =
                shop("AGENTS.md", &format!("- `src/cart.ts`\n- `src/coupons/`\n- `src/2031-01-02.md`\n{text}"));
            project.severities(&RULE)
        };
        assert_eq!(severities(""), [Severity::Info; 2]);
        assert_eq!(severities("- `src/pay/`"), [Severity::Warning, Severity::Info]);
    }

    #[test]
    fn a_source_in_a_foreign_language_belongs_to_a_dependency() {
        shop("AGENTS.md", "See `loader.cpp`.").finds(&RULE).info("loader.cpp", "does not exist");
        shop("AGENTS.md", "See `loader.ts`.").finds(&RULE).warning("loader.ts", "does not exist");
    }

    #[test]
    fn a_set_of_absent_documents_is_kept_elsewhere_or_planned() {
        let reader = shop("AGENTS.md", "Totals are in `src/cart.ts`. Read `docs/tax.md`.").and("docs/stock.md", "");
        let two = reader.and("web/AGENTS.md", "Read `docs/forms.md` and `docs/stock.md`.");
        two.finds(&RULE).warning("docs/tax.md", "does not exist");
        let others = "Read `node_modules/a/guide.md` and [the keys](keys.md).";
        let with_others = two.clone().and("api/AGENTS.md", others).and("third_party/a/AGENTS.md", "Read `docs/b.md`.");
        with_others.finds(&RULE).warning("docs/tax.md", "does not exist");
        let three = two.and("api/AGENTS.md", "Read `docs/keys.md`.");
        three.finds(&RULE).info("docs/tax.md", "does not exist");
        three.and("docs/old/tax.md", "").finds(&RULE).warning("docs/tax.md", "did you mean");
    }

    #[test]
    fn two_documents_make_a_set_where_their_folder_is_absent_too() {
        let reader = shop("AGENTS.md", "Totals are in `src/cart.ts`. Read `docs/tax.md`.");
        reader.finds(&RULE).warning("docs/tax.md", "does not exist");
        reader.and("web/AGENTS.md", "Read `docs/forms.md`.").finds(&RULE).info("docs/tax.md", "does not exist");
    }

    #[test]
    fn a_numbered_record_is_found_under_its_title() {
        let record = shop("AGENTS.md", "See [why](adr/ADR-003.md).").and("adr/ADR-003-caching.md", "");
        record.finds(&RULE).fixed_unsafely("(adr/ADR-003-caching.md)");
    }

    #[test]
    fn a_document_needs_its_folder_or_a_name_of_its_own() {
        let project =
            |text: &str| shop("AGENTS.md", &format!("Totals are in `src/cart.ts`. {text}")).and("tips/a.md", "");
        project("Read `tips/phases/index.md`.").finds(&RULE).info("tips/phases/index.md", "does not exist");
        project("Read `tips/phases.md`.").finds(&RULE).warning("tips/phases.md", "does not exist");
        project("Read `tasks.md`.").finds(&RULE).warning("tasks.md", "does not exist");
        shop("specs/AGENTS.md", "Read `tasks.md`.").finds(&RULE).info("tasks.md", "does not exist");
    }

    #[test]
    fn a_rule_lists_documents_before_they_are_written() {
        let listing = |path| shop(path, "- `src/cart.ts`: totals\n- `src/DESIGN.md`: the design").finds(&RULE);
        listing("AGENTS.md").warning("src/DESIGN.md", "does not exist");
        listing(".claude/rules/a.md").info("src/DESIGN.md", "does not exist");
    }

    #[test]
    fn a_namesake_in_another_part_of_the_tree_is_not_suggested() {
        let namesake = shop("AGENTS.md", "See `src/pay/bank/client.ts`.").and("src/pay/bank/iban.ts", "");
        let namesake = namesake.and("tools/mail/client.ts", "");
        assert_eq!(namesake.findings(&RULE)[0].message, "`src/pay/bank/client.ts` does not exist");
    }

    #[test]
    fn a_diagram_of_any_module_is_no_map() {
        let drawn = |top| shop("AGENTS.md", &format!("```\n{top}\n├── src/\n├── tests/\n└── kiosk/\n```"));
        drawn("<root>/").finds(&RULE).warning("kiosk/", "does not exist");
        drawn("apps/<name>/").lacks(&RULE);
        drawn("{{PROJECT}}/").lacks(&RULE);
    }

    #[test]
    fn an_agents_notes_and_a_skills_sample_commands_need_not_exist() {
        shop("AGENTS.md", "Read `MEMORY.md`.").finds(&RULE).info("MEMORY.md", "does not exist");
        let skill = |page: &str| {
            let text = format!("{SKILL}Run `python3 scripts/scan.py`.");
            Case::new(&format!(".claude/skills/s/{page}"), &text).and(".claude/skills/s/scripts/lint.py", "")
        };
        skill("SKILL.md").finds(&RULE).warning("scripts/scan.py", "does not exist");
        let guide = skill("references/scripts.md").and(".claude/skills/s/SKILL.md", SKILL);
        guide.finds(&RULE).info("scripts/scan.py", "does not exist");
    }

    #[test]
    fn a_skill_of_one_page_still_names_the_files_that_it_came_without() {
        let text = format!("{SKILL}See `src/cart.ts`.\n\nRead `references/a.md`.\n\nRead `assets/b.yml`.");
        let alone = shop(".claude/skills/s/SKILL.md", &text);
        assert_eq!(alone.findings(&RULE)[0].severity, Severity::Info);
        assert_eq!(alone.and(".claude/skills/s/references/faq.md", "").findings(&RULE)[0].severity, Severity::Warning);
    }

    #[test]
    fn a_runtime_keeps_its_memory_outside_the_project() {
        let reader = shop("AGENTS.md", "See [the notes](memory/cloud.md).");
        reader.finds(&RULE).info("memory/cloud.md", "does not exist");
        reader.and("memory/team.md", "").finds(&RULE).warning("memory/cloud.md", "does not exist");
    }

    #[test]
    fn a_plan_or_a_story_shows_only_links_to_be_stale() {
        let told = |text: String| shop("AGENTS.md", &format!("Totals are in `src/cart.ts`.\n\n{text}")).finds(&RULE);
        let story = "We met and talked.\r\n".repeat(15);
        told("## Tax (once it is built)\nSee `src/tax.ts`.".into()).info("src/tax.ts", "does not exist");
        told(format!("{story}See `src/tax.ts`.")).info("src/tax.ts", "does not exist");
        told(format!("{story}See [it](tax.md).")).warning("tax.md", "does not exist");
        told(format!("{story}See `src/cart.js`.")).info("src/cart.js", "did you mean");
    }

    #[test]
    fn an_import_a_remembered_page_and_a_folder_to_be_made_get_notes() {
        let told = |text| shop("AGENTS.md", &format!("Totals are in `src/cart.ts`.\n\n{text}"));
        told("Import from `src/cart.js`.").finds(&RULE).info("src/cart.js", "did you mean");
        told("Important: `src/cart.js`.").finds(&RULE).warning("src/cart.js", "did you mean");
        told("See `feedback_tests.md`.").finds(&RULE).info("feedback_tests.md", "does not exist");
        let folder = told("Drafts are in `src/sketches/`.");
        folder.finds(&RULE).warning("src/sketches/", "does not exist");
        let maker = folder.and(".claude/commands/a.md", "Look in `src/sketches/` if it exists.");
        maker.finds(&RULE).info("src/sketches/", "does not exist");
    }

    #[test]
    fn many_gaps_in_another_language_may_be_a_plan() {
        let told = |lead: &str, gaps| {
            shop("AGENTS.md", &format!("{}\n- `src/cart.ts`\n- `src/tax.ts`{gaps}", lead.repeat(25))).findings(&RULE)
        };
        let (german, english) = ("Wir prüfen jede Änderung\n\n", "We test all the changes\n\n");
        assert_eq!(told(german, "\n- `src/stock.ts`")[0].severity, Severity::Info);
        assert_eq!(told(german, " (geplant)")[0].severity, Severity::Info);
        assert_eq!(told(german, "")[0].severity, Severity::Warning);
        assert_eq!(told(english, "\n- `src/stock.ts`")[0].severity, Severity::Warning);
    }

    #[test]
    fn a_guide_to_writing_skills_makes_up_their_pages() {
        let told = |path| shop(path, &format!("{SKILL}Read `references/aws.md`.")).finds(&RULE);
        told(".claude/skills/deploy-skill/SKILL.md").warning("references/aws.md", "does not exist");
        told(".claude/skills/write-skills/SKILL.md").info("references/aws.md", "does not exist");
    }

    #[test]
    fn nobody_keeps_a_legacy_folder_true() {
        let told = |path| shop(path, "See [the map](map.md).").finds(&RULE);
        told("plugin-legacy/AGENTS.md").warning("map.md", "does not exist");
        told("legacy/cli/AGENTS.md").info("map.md", "does not exist");
    }
}
