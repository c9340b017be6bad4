//! Folders that commands enter, or whose tests they run.

use super::resolve::{candidates, exists};
use super::{RULE, finding, is_excused, untracked};
use crate::finding::{Finding, Severity};
use crate::model::{Expectation, File, Paths, Reference, ReferenceKind, Tree};
use crate::profile::Kind;
use crate::text::path::parent;

pub fn check(file: &File, tree: &Tree, paths: &Paths) -> Vec<Finding> {
    let from = file.source();
    let is_gone = |folder: &&Reference| {
        folder.kind.is_commands_folder()
            && folder.expectation.should_exist()
            && !folder.path.starts_with("../")
            && !exists(folder, from, paths)
            && !untracked::has_untracked_name(&folder.path, paths)
            && candidates(folder, from).any(|path| paths.exists(parent(&path)))
            && !candidates(folder, from).any(|path| is_excused(&path, tree, paths))
    };
    let gone = file.body.references.iter().filter(is_gone);
    gone.map(|folder| finding(folder, None).severity(severity(folder, file))).collect()
}

fn severity(folder: &Reference, file: &File) -> Severity {
    // Before a `cd`, an earlier step may make the folder, or lead to another machine.
    let must_exist = folder.kind == ReferenceKind::TestFolder && folder.expectation == Expectation::Pointed;
    // Agents, skills and rules are shared between projects, with the layout of the one that they come from.
    let is_main = file.kind() == Kind::Instructions && file.is_always_loaded() && !file.claim.is_imported();
    if must_exist && is_main && !folder.is_narrated { RULE.severity } else { Severity::Info }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn commands(lines: &str) -> Case {
        Case::new("AGENTS.md", &format!("```sh\n{lines}\n```\n"))
            .and("packages/web/a.ts", "")
            .and("tests/unit/a.py", "")
    }

    #[test]
    fn a_command_works_in_a_folder_that_is_gone() {
        commands("cd packages/admin  # the back office").finds(&RULE).info("packages/admin", "does not exist");
        commands("uv run pytest tests/slow/ -v").finds(&RULE).warning("tests/slow/", "does not exist");
    }

    #[test]
    fn a_folder_that_exists_is_made_or_lies_elsewhere_is_silent() {
        for lines in [
            "cd packages/web && pytest tests/unit/",
            "mkdir packages/admin && cd packages/admin",
            "git clone https://kit.test/shop\ncd packages/admin",
            "turbo gen workspace --name admin\ncd packages/admin",
            "pytest --basetemp tests/scratch/",
            "cd shop",
            "cd shop/admin",
            "cd packages/my-app",
            "cd packages/web/dist",
            "cd packages/back office",
        ] {
            commands(lines).lacks(&RULE);
        }
    }
}
