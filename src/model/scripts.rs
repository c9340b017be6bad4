//! The scripts of the tree that a file's hooks run.

use super::{File, Paths, project_of};
use crate::syntax::node::Node;
use crate::text::path::{file_name, join, parent};
use std::collections::BTreeSet;

const COMMAND_KEYS: [&str; 4] = ["command", "args", "bash", "powershell"];
const ENDINGS: [&str; 14] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "ps1", "go"];

impl File {
    /// Any word of a hook's command counts if it names a script that exists, whatever conditions stand around it.
    pub fn hook_scripts(&self, paths: &Paths) -> BTreeSet<String> {
        let mut scripts = BTreeSet::new();
        let Some(hooks) = self.head.meant.entry("hooks") else { return scripts };
        let plugin = self.claim.plugin.iter().map(|plugin| plugin.folder.as_str());
        let bases: Vec<&str> = plugin.chain([project_of(self), parent(&self.path)]).collect();
        for command in commands(&hooks.value) {
            let unquoted = command.replace(['"', '\''], "");
            let words = unquoted.split(|c: char| c.is_whitespace() || ";&|<>".contains(c));
            for word in words.map(without_folder_variable).filter(|word| may_be_a_script(word)) {
                scripts.extend(bases.iter().filter_map(|base| join(base, word)).find(|path| paths.is_file(path)));
            }
        }
        scripts
    }
}

fn commands(hooks: &Node) -> Vec<&str> {
    let mut commands = Vec::new();
    hooks.walk(&mut |node| {
        for entry in node.entries().iter().filter(|entry| COMMAND_KEYS.contains(&entry.key.as_str())) {
            entry.value.walk(&mut |part| commands.extend(part.scalar()));
        }
    });
    commands
}

/// `$CLAUDE_PROJECT_DIR/a.sh` and `$(git rev-parse --show-toplevel)/a.sh` both name `a.sh`.
fn without_folder_variable(word: &str) -> &str {
    match word.split_once('/') {
        Some((first, rest)) if first.starts_with('$') || first.ends_with([')', '}']) => rest,
        _ => word,
    }
}

pub fn may_be_a_script(word: &str) -> bool {
    match file_name(word).rsplit_once('.') {
        _ if word.starts_with(['/', '~']) => false,
        Some((_, ending)) => ENDINGS.contains(&ending),
        None => word.contains('/'),
    }
}
