//! Which folders discovery leaves out.

use crate::analysis::policy::Policy;
use crate::profile::detect::is_runtime_folder;
use crate::text::path::{file_name, parent};

const DEPENDENCIES: [&str; 4] = ["node_modules", ".venv", "venv", "__pycache__"];
const FOREIGN: [&str; 2] = ["vendor", ".idea"];
const BUILDS: [&str; 4] = ["dist", "build", "target", ".next"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    Check,
    /// Its names can be referred to, but its files are not checked.
    Index,
    Skip,
}

/// `full` is the folder's path with the root's own before it, and `path` its path from the root.
pub fn treatment(full: &str, path: &str, policy: &Policy) -> Treatment {
    let (name, above) = (file_name(path), parent(full));
    // `.claude/skills/build/` is a skill, and `commands/vendor/` a group of commands.
    let names_a_member = || matches!(file_name(above), "skills" | "agents" | "commands" | "rules");
    let is_in_runtime_folder =
        || parent(path).split('/').chain([file_name(above)]).any(|name| name == "skills" || is_runtime_folder(name));
    match name {
        ".git" => Treatment::Skip,
        // Claude Code keeps whole checkouts of the repository there.
        "worktrees" if file_name(above) == ".claude" => Treatment::Skip,
        _ if file_name(above) == ".vscode" => Treatment::Skip,
        _ if DEPENDENCIES.contains(&name) && file_name(above) != "skills" => Treatment::Skip,
        _ if FOREIGN.contains(&name) && !names_a_member() && !is_in_runtime_folder() => Treatment::Skip,
        _ if BUILDS.contains(&name) && !names_a_member() && !is_in_runtime_folder() => Treatment::Index,
        _ if policy.exclude.iter().any(|pattern| pattern.covers_folder(path)) => Treatment::Index,
        _ => Treatment::Check,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_may_be_called_build() {
        let of = |path| treatment(path, path, &Policy::default());
        assert_eq!(
            [of("build"), of("app/node_modules"), of(".opencode/node_modules")],
            [Treatment::Index, Treatment::Skip, Treatment::Skip]
        );
        assert_eq!(
            [of(".claude/skills/build"), of("p/skills/vendor"), of(".claude/commands/a/dist")],
            [Treatment::Check; 3]
        );
    }
}
