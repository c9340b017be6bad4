use super::dead_path::{Standpoint, skill_folder};
use super::prelude::*;
use crate::finding::Category;
use crate::model::tasks::{Lookup, Task, Tasks};
use crate::model::{Expectation, Invocation, Paths, Runner, RunsIn, project_of};
use crate::profile::detect::is_runtime_folder;
use crate::syntax::english::words::WordList;
use crate::text::path::{ancestors, file_name, join, parent};
use crate::text::spelling::{fold, near_miss, words};
use rustc_hash::{FxHashMap, FxHashSet};

pub static RULE: Rule = Rule {
    id: "dead-command",
    severity: Severity::Warning,
    category: Category::Dead,
    penalty: 4,
    summary: "A command runs a script, target or recipe that does not exist",
    description: "The agent runs the command, gets an error, and then guesses another or skips the step. Use the \
        name that `package.json`, the Makefile or the justfile has today. A name that any package of the \
        workspace, an included file or a pattern rule may provide is not reported.\n\n\
        It is a note where the command may be meant for another project: no manifest lies above the file and most \
        of its commands are missing, the manifest lies in a runtime's folder, or an agent, skill or command names \
        mostly tasks that any project has. So it is beside words in another language than English, which may deny \
        it. A paragraph of more than sixty words, a section on future work, a skill's further pages and a `make` \
        target in a file that runs `cmake` get notes too, unless the task is there with another separator or case. \
        So does a script that the text tells its reader to add, or that it also runs in another checkout. \
        Files that `dead-path` gives notes get notes here too.",
};

/// pnpm, Yarn and Bun have no commands of these names, and no common program has.
static USUAL_SCRIPTS: WordList = WordList::new("build dev test lint format typecheck type-check preview coverage e2e");

/// The manifests that the commands of the tree are still waiting for.
pub fn companions(tree: &Tree, paths: &Paths) -> Vec<String> {
    let tasks = Tasks::new(tree, paths);
    let mut wanted = FxHashSet::default();
    for file in tree.files().filter(|file| runs_here(file, paths)) {
        for invocation in distinct_tasks(file) {
            if let Lookup::Needs(unread) = tasks.look_up(&file.path, invocation) {
                wanted.extend(unread);
            }
        }
    }
    wanted.into_iter().collect()
}

/// Whether the file has commands that are meant for this tree.
fn runs_here(file: &File, paths: &Paths) -> bool {
    !file.body.invocations.is_empty()
        && matches!(Standpoint::of(file, paths), Standpoint::Project | Standpoint::Installed)
}

fn distinct_tasks(file: &File) -> impl Iterator<Item = &Invocation> {
    let mut seen = FxHashSet::default();
    file.body.invocations.iter().filter(move |it| must_be_task(it) && seen.insert((it.runner, &it.name, &it.place)))
}

fn must_be_task(invocation: &Invocation) -> bool {
    !invocation.may_be_program || invocation.name.contains(':') || USUAL_SCRIPTS.has(&invocation.name)
}

/// Whether a project of any kind is likely to have a task of this name.
pub(super) fn is_usual(name: &str) -> bool {
    let first = name.split(':').next().unwrap_or(name);
    USUAL_SCRIPTS.has(first) || matches!(first, "start" | "check" | "clean" | "install")
}

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let Some(paths) = tree.paths() else { return Vec::new() };
    if !runs_here(file, paths) {
        return Vec::new();
    }
    let tasks = Tasks::new(tree, paths);
    let (mut found, mut missing) = (Vec::new(), FxHashMap::default());
    for invocation in distinct_tasks(file) {
        match tasks.look_up(&file.path, invocation) {
            Lookup::Found(_) => found.push(invocation.name.as_str()),
            Lookup::Missing(manifest) => {
                let meant = nearest(&invocation.name, &tasks.of(&manifest, invocation.runner).tasks);
                missing.insert(
                    (invocation.runner, &invocation.name, &invocation.place),
                    Missing { manifest, meant, severity: RULE.severity },
                );
            }
            Lookup::Needs(_) | Lookup::Unknown => {}
        }
    }
    if missing.is_empty() {
        return Vec::new();
    }
    let is_installed = Standpoint::of(file, paths) == Standpoint::Installed;
    // Agents and skills are often copied from a collection, with commands that suit any project or another one.
    let has_only_usual = file.kind() != Kind::Command && found.iter().all(|name| is_usual(name));
    if is_installed && (found.len() < missing.len() || has_only_usual) {
        missing.retain(|(_, name, _), missing| missing.is_respelling(name));
    }
    // So are rules. One that names no task of this tree is about it only where a task was plainly renamed.
    if file.kind() == Kind::Rule && found.is_empty() {
        missing.retain(|(_, name, _), missing| {
            missing.meant.as_deref().is_some_and(|meant| words(meant).len() == words(name).len())
        });
    }
    let has_mostly_usual = 2 * found.iter().filter(|name| !is_usual(name)).count() <= found.len();
    let is_general = is_installed && has_mostly_usual;
    let is_mostly_missing = found.len() < missing.len();
    // A skill's further pages are manuals, and may be about the project that it sets up.
    let is_manual = file.kind() != Kind::Skill && skill_folder(file.source(), paths).is_some();
    let runs_cmake = runs_cmake(file);
    let neighbours_tasks = run_in_a_neighbour(file, paths);
    for ((runner, name, place), missing) in &mut missing {
        let is_above = ancestors(&file.path).any(|folder| folder == parent(&missing.manifest));
        let is_far = **place == RunsIn::Unsaid && !is_above;
        let is_respelling = missing.is_respelling(name);
        // Most commands are written for their project, and only a stock name in one is in doubt.
        let is_stock = file.kind() != Kind::Command || (is_usual(name) && !is_respelling);
        let is_for_any_project = (is_general && is_stock) || (is_manual && !is_respelling);
        let may_be_generated = *runner == Runner::Make && !is_respelling && runs_cmake;
        let may_run_elsewhere = is_far && (is_mostly_missing || is_usual(name) || !file.describes_project());
        // A runtime writes that manifest for its plugins.
        let is_runtimes_own = missing.meant.is_none() && is_runtime_folder(file_name(parent(&missing.manifest)));
        let is_a_neighbours =
            **place == RunsIn::Unsaid && !is_respelling && neighbours_tasks.contains(&(*runner, name.as_str()));
        // A skill's own manifest is for its scripts, and its text is about the project that uses it.
        let is_for_its_user = is_usual(name) && skill_folder(file.source(), paths) == Some(parent(&missing.manifest));
        if is_for_any_project
            || is_for_its_user
            || may_be_generated
            || may_run_elsewhere
            || is_runtimes_own
            || is_a_neighbours
        {
            missing.severity = Severity::Info;
        }
    }
    let expected = file.body.invocations.iter().filter(|it| it.expectation.should_exist() && must_be_task(it));
    let dead = expected.filter_map(|it| Some(missing.get(&(it.runner, &it.name, &it.place))?.finding(it)));
    dead.map(|finding| finding.shifted(file.body_start)).collect()
}

/// The tasks that the file runs in a folder outside the tree, as in `cd ../shop && npm run serve`.
fn run_in_a_neighbour<'a>(file: &'a File, paths: &Paths) -> FxHashSet<(Runner, &'a str)> {
    let is_outside = |invocation: &&Invocation| {
        let (RunsIn::Folder(folder) | RunsIn::After(folder)) = &invocation.place else { return false };
        // An earlier `cd` may have led down from the root.
        join(project_of(file), folder).is_none() && !paths.exists(folder.trim_start_matches("../"))
    };
    file.body.invocations.iter().filter(is_outside).map(|it| (it.runner, it.name.as_str())).collect()
}

/// CMake writes a Makefile of its own into the build folder, where the command may be meant to run.
fn runs_cmake(file: &File) -> bool {
    ["cmake .", "cmake -B", "cmake -D", "cmake -G", "cmake -S"].iter().any(|command| file.body_text().contains(command))
}

struct Missing {
    manifest: String,
    meant: Option<String>,
    severity: Severity,
}

impl Missing {
    /// Whether the task is there, with another case or separator.
    fn is_respelling(&self, name: &str) -> bool {
        self.meant.as_deref().is_some_and(|meant| fold(meant) == fold(name))
    }

    fn finding(&self, invocation: &Invocation) -> Finding {
        let noun = match invocation.runner {
            Runner::Package => "script",
            Runner::Make => "target",
            Runner::Just => "recipe",
        };
        let hint = self.meant.as_ref().map(|name| format!("; did you mean {}?", code(name))).unwrap_or_default();
        let message = format!("{} has no {noun} {}{hint}", code(&self.manifest), code(&invocation.name));
        let fix = |name: &String| Fix::guess(format!("Change to {}", code(name)), Edit::replace(invocation.span, name));
        let is_only_told = invocation.is_narrated && !self.is_respelling(&invocation.name);
        let is_in_doubt = is_only_told || invocation.expectation == Expectation::Unread;
        let severity = if is_in_doubt { Severity::Info } else { self.severity };
        Finding::new(&RULE, invocation.span, message)
            .severity(severity)
            .about(&invocation.name)
            .fixes(self.meant.as_ref().map(fix))
    }
}

/// The task with nearly the same spelling, or else the only one that shares most of its words.
fn nearest(name: &str, tasks: &[Task]) -> Option<String> {
    let mut names: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    if let Some(near) = near_miss(name, names.iter().copied()) {
        return Some(near.to_owned());
    }
    let own = words(name);
    let likeness = |other: &str| {
        let theirs = words(other);
        let shared = own.iter().filter(|word| theirs.contains(word)).count();
        200 * shared / (own.len() + theirs.len())
    };
    let best = names.iter().map(|other| likeness(other)).max()?;
    names.retain(|other| likeness(other) == best);
    match names[..] {
        [only] if best > 50 || (best == 50 && words(only).first() == own.first()) => Some(only.to_owned()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    fn package(name: &str, scripts: &[&str]) -> String {
        let scripts: Vec<String> = scripts.iter().map(|script| format!("\"{script}\": \"x\"")).collect();
        format!("\u{feff}{{\"name\": \"{name}\", \"scripts\": {{{}}}}}", scripts.join(",\r\n"))
    }

    fn workspace(path: &str, text: &str) -> Case {
        Case::new(path, text)
            .and("package.json", &package("root", &["dev", "e2e:test"]))
            .and("apps/web/package.json", &package("@shop/web", &["seed"]))
            .and("Makefile", "include mk/a.mk\nbuild:\nimage-%:\n")
            .and("mk/a.mk", "smoke:\n")
            .and("justfile", "alias t := fmtcheck\nfmtcheck:\n")
    }

    fn dead(path: &str, text: &str) -> Vec<String> {
        workspace(path, text).findings(&RULE).into_iter().map(|finding| finding.subject).collect()
    }

    #[test]
    fn suggests_the_nearest_name() {
        workspace("AGENTS.md", "Voilà: `npm run test:e2e`.")
            .finds(&RULE)
            .warning("test:e2e", "`package.json` has no script `test:e2e`; did you mean `e2e:test`?")
            .fixed_unsafely("`npm run e2e:test`");
        workspace("AGENTS.md", "```sh\r\njust fmt-check\r\n```").finds(&RULE).fixed_unsafely("just fmtcheck");
    }

    #[test]
    fn a_task_is_looked_for_where_the_command_runs() {
        let text = "`cd apps/web && npm run dev` `pnpm --filter web run a:b` `yarn lint` `make build deploy`";
        assert_eq!(dead("AGENTS.md", text), ["dev", "a:b", "lint", "deploy"]);
    }

    #[test]
    fn workspaces_includes_patterns_and_programs_provide_names() {
        let text = "`npm run seed` `pnpm -F other run a:b` `pnpm tsc` `bun test` `make smoke image-api` `just t`\n\n\
                    ```sh\ncd elsewhere\nmake gone\n```\n```\nmake sure it works\n```";
        assert_eq!(dead("AGENTS.md", text), [""; 0]);
        Case::new("AGENTS.md", "`make a`").and("Makefile", "include $(ROOT)/b.mk\n").lacks(&RULE);
        assert_eq!(dead("AGENTS.md", "`cd ../other-checkout && npm run serve`"), [""; 0]);
        Case::new("AGENTS.md", "`make a`").and("Makefile", "\n").lacks(&RULE);
        Case::new("AGENTS.md", "`npm run a`").and("package.json", "{ broken").lacks(&RULE);
    }

    #[test]
    fn commands_that_are_not_for_this_tree_are_passed_over() {
        assert_eq!(dead("AGENTS.md", "There is no `npm run a`. Run `npm run b` if it exists, e.g. `make c`."), [""; 0]);
        assert_eq!(dead("skills/s/SKILL.md", "`npm run dev` `npm run a`"), [""; 0]);
        assert_eq!(dead(".claude/skills/s/SKILL.md", "`npm run dev` `npm run a`"), [""; 0]);
        assert_eq!(dead(".claude/commands/c.md", "`make smoke` `npm run a`"), ["a"]);
    }

    #[test]
    fn only_the_manifests_that_are_needed_are_read() {
        let (project, _) = workspace("AGENTS.md", "`npm run dev`").load();
        let read = |path| project.tree.companions.contains_key(path);
        assert!(read("package.json") && !read("apps/web/package.json") && !read("Makefile"));
    }

    #[test]
    fn a_command_that_may_be_for_another_project_gets_a_note() {
        let far = |text| Case::new("AGENTS.md", text).and("tools/package.json", &package("tools", &["pack"]));
        far("`npm run serve`").finds(&RULE).info("serve", "no script");
        far("`npm run pack` `npm run serve`").finds(&RULE).warning("serve", "no script");
        let agent = Case::new(".claude/agents/a.md", "---\nname: a\ndescription: d\n---\n`npm run type-check`");
        agent.and("package.json", &package("root", &["typecheck"])).finds(&RULE).info("type-check", "did you mean");
    }

    #[test]
    fn a_sentence_in_another_language_may_deny_the_command() {
        let told = |text| Case::new("AGENTS.md", text).and("package.json", r#"{"scripts": {"dev": "a"}}"#).finds(&RULE);
        told("Скрипта `pnpm test` нет.").info("test", "has no script");
        told("- `pnpm test` — все тесты").warning("test", "has no script");
    }

    #[test]
    fn a_command_of_the_root_or_one_of_several_is_not_this_packages() {
        for text in ["That is why root `pnpm test` skips it.", "```sh\nnpm test # or: cargo test\n```"] {
            Case::new("AGENTS.md", text).and("package.json", r#"{"scripts": {"dev": "a"}}"#).lacks(&RULE);
        }
    }

    #[test]
    fn a_stock_name_in_a_command_is_in_doubt() {
        let command = |text| Case::new(".claude/commands/a.md", text).and("package.json", &package("root", &["build"]));
        command("Run `npm run build` and `npm run lint`.").finds(&RULE).info("lint", "no script");
        command("Run `npm run build` and `npm run seed`.").finds(&RULE).warning("seed", "no script");
    }

    #[test]
    fn a_command_that_is_marked_as_future_orders_nothing() {
        let told = |text| Case::new("AGENTS.md", text).and("package.json", &package("root", &["build"]));
        told("```sh\nnpm run seed\n```").finds(&RULE).warning("seed", "no script");
        told("```sh\n# Seeding (future)\nnpm run seed\n```").lacks(&RULE);
    }

    #[test]
    fn a_plan_or_a_story_gets_a_note() {
        for lead in ["## Future work\n".to_owned(), "We met and talked. ".repeat(15)] {
            workspace("AGENTS.md", &format!("{lead}Run `make rates`.")).finds(&RULE).info("rates", "no target");
        }
    }

    #[test]
    fn a_skills_further_page_may_be_about_another_project() {
        let manual = |text| workspace(".claude/skills/s/setup.md", text).and(".claude/skills/s/SKILL.md", "Text");
        manual("`make smoke` `make rates`").finds(&RULE).info("rates", "no target");
        manual("`make smoke` `just fmt-check`").finds(&RULE).warning("fmt-check", "did you mean");
    }

    #[test]
    fn cmake_may_generate_the_target() {
        let told = |text| workspace("AGENTS.md", &format!("`cmake ..` {text}")).finds(&RULE);
        told("`make cart_test`").info("cart_test", "no target");
        told("`make Smoke`").warning("Smoke", "did you mean");
        told("`npm run serve`").warning("serve", "no script");
    }

    #[test]
    fn a_command_may_be_another_projects_or_no_command() {
        assert_eq!(dead("AGENTS.md", "Then shop_site's `npm run a` reads it."), [""; 0]);
        let elsewhere =
            "In the backend repo, run `make a`.\n\n`npm run b` is not defined.\n\nUse `npm run script-name`.";
        assert_eq!(dead("AGENTS.md", elsewhere), [""; 0]);
        assert_eq!(dead("AGENTS.md", "```text\nmake sure it works\n```"), [""; 0]);
        assert_eq!(dead("AGENTS.md", "Use the project's `npm run a`."), ["a"]);
    }

    #[test]
    fn the_line_above_may_say_where_commands_run() {
        assert_eq!(dead("AGENTS.md", "Run these from the `hub/` folder:\n- `npm run a`"), [""; 0]);
        assert_eq!(dead("AGENTS.md", "Run these from `apps/web/`:\n- `npm run a`\n- `npm run seed`"), ["a"]);
        assert_eq!(dead("AGENTS.md", "Targets (from `hub/`):\n\n| Run |\n|-|\n| `make a` |"), [""; 0]);
        assert_eq!(dead("AGENTS.md", "Copy the keys from `docs/` and run:\n- `npm run a`"), ["a"]);
    }

    #[test]
    fn a_comment_may_set_a_condition_in_any_language() {
        let told = |comment| workspace("AGENTS.md", &format!("```sh\nnpm run a # {comment}\n```"));
        told("tests (when implemented)").lacks(&RULE);
        told("testy (jeśli są)").finds(&RULE).info("a", "no script");
        told("tests (slow)").finds(&RULE).warning("a", "no script");
    }

    #[test]
    fn a_runtimes_own_manifest_is_not_the_projects() {
        let text = "Run `npm run lint`.";
        let guide = Case::new(".opencode/AGENTS.md", text).and(".opencode/package.json", &package("a", &[]));
        guide.finds(&RULE).info("lint", "has no script");
    }

    #[test]
    fn a_target_may_have_an_escaped_colon() {
        let targets = "db\\:seed: tools\n\tseed\nimage\\:%:\n\tbuild\n";
        let told = |text| Case::new("AGENTS.md", text).and("Makefile", targets);
        told("Run `make db:seed` and `make image:web`.").lacks(&RULE);
        told("Run `make db:sede`.").finds(&RULE).fixed_unsafely("`make db:seed`");
    }

    #[test]
    fn a_change_of_folder_ends_where_the_shell_ends_it() {
        for command in [
            "(cd apps/web && npm i) && npm run dev",
            "(cd apps/web && npm i) && (cd . && npm run dev)",
            "cd apps/web && npm run seed; cd ../.. && npm run dev",
            "cd apps/web && pnpm -w run dev",
            "cd apps && npm --prefix web run seed",
            "pnpm --filter web --filter root run seed",
            "pnpm dev --dir apps/web",
            "pushd apps/web && npm run seed && popd && npm run dev",
            "pushd /opt/other\nmake lint",
        ] {
            assert_eq!(dead("AGENTS.md", &format!("```sh\n{command}\n```")), [""; 0], "{command}");
        }
        assert_eq!(dead("AGENTS.md", "`(cd apps/web && npm run dev)`"), ["dev"]);
    }

    #[test]
    fn remarks_and_arguments_are_no_targets() {
        for command in ["make build     Builds the shop", "make build or make smoke", "apt install \\\n  make gcc git"]
        {
            assert_eq!(dead("AGENTS.md", &format!("```sh\n{command}\n```")), [""; 0], "{command}");
        }
        for lead in ["make build && \\\n", "make build \\\n &&", "CI=1 \\\n", "make -C .  "] {
            let command = if lead.ends_with(' ') { format!("{lead}deploy") } else { format!("{lead} make deploy") };
            assert_eq!(dead("AGENTS.md", &format!("```sh\n{command}\n```")), ["deploy"], "{command}");
        }
    }

    #[test]
    fn npm_starts_a_server_without_a_script() {
        let told = workspace("AGENTS.md", "Run `npm run start`, `npm run dev` and `npm run env`.");
        told.finds(&RULE).warning("start", "has no script");
        told.and("server.js", "").lacks(&RULE);
    }

    #[test]
    fn a_script_that_the_reader_is_to_add_is_a_note() {
        let told = |label| format!("{label}\n\n```json\n\"fuzz\": \"x\"\n```\n\nRun `npm run dev` and `npm run fuzz`.");
        workspace("AGENTS.md", &told("Add this script:")).finds(&RULE).info("fuzz", "has no script");
        workspace("AGENTS.md", &told("Our scripts:")).finds(&RULE).warning("fuzz", "has no script");
        let with_tildes = told("Add this script:").replace("```", "~~~");
        workspace("AGENTS.md", &with_tildes).finds(&RULE).info("fuzz", "has no script");
    }

    #[test]
    fn a_built_in_rule_or_another_form_of_manifest_may_provide_the_name() {
        let built = |source| workspace("AGENTS.md", "`make build` `make parser`").and(source, "");
        built("parser.c").lacks(&RULE);
        built("parser.go").finds(&RULE).warning("parser", "has no target");
        let in_yaml = workspace("AGENTS.md", "`pnpm run fuzz`").and("tools/package.yaml", "scripts:\n  fuzz: x\n");
        in_yaml.finds(&RULE).warning("fuzz", "has no script");
        in_yaml.and("pnpm-lock.yaml", "").lacks(&RULE);
    }

    #[test]
    fn a_task_that_also_runs_in_another_checkout_is_a_note() {
        let guide = |folder| format!("Start it with `npm run serve`.\n\n```sh\ncd {folder} && npm run serve\n```\n");
        workspace("AGENTS.md", &guide("../shop")).finds(&RULE).info("serve", "has no script");
        let with_make = guide("../shop").replace("&& npm run", "&& make");
        workspace("AGENTS.md", &with_make).finds(&RULE).warning("serve", "has no script");
        workspace("AGENTS.md", &guide("gone")).finds(&RULE).warning("serve", "has no script");
    }

    #[test]
    fn a_command_that_is_labelled_as_past_need_not_exist() {
        workspace("AGENTS.md", "- Legacy syntax: `npm run fuzz`").lacks(&RULE);
        workspace("AGENTS.md", "- Legacy API tests: `npm run fuzz`").finds(&RULE).warning("fuzz", "has no script");
    }

    #[test]
    fn a_task_that_is_announced_or_is_for_a_skills_user_is_no_warning() {
        workspace("AGENTS.md", "- `npm run fuzz` - Finds crashes (coming in #76)").lacks(&RULE);
        let text = "---\nname: a\ndescription: d\n---\nRun `npm run validate`. Then run `npm run dev`.\n";
        let skill = crate::testing::Case::new(".claude/skills/a/SKILL.md", text);
        let manifest = r#"{"scripts": {"validate": "x"}}"#;
        skill.and(".claude/skills/a/package.json", manifest).finds(&RULE).info("dev", "has no script");
    }

    #[test]
    fn a_name_that_may_be_a_program_does_not_hide_the_same_script() {
        workspace("AGENTS.md", "Run `pnpm fuzz`.\n\nRun `npm run fuzz`.").finds(&RULE).warning("fuzz", "has no script");
    }
}
