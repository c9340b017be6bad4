//! The code of the tree that runs unasked: the scripts of hooks, and plugins that are single files.

use super::{File, Paths, Tree, project_of};
use crate::profile::scripts::{has_script_ending, helper_keys, is_interpreter};
use crate::profile::{Runtime, Sample, runtimes};
use crate::syntax::node::Node;
use crate::text::path::{file_name, join, parent};
use std::collections::BTreeSet;

const COMMAND_KEYS: [&str; 4] = ["command", "args", "bash", "powershell"];
/// The word after one of these is a folder in which the rest of a command runs.
const CHANGE_FOLDER: [&str; 6] = ["cd", "pushd", "-C", "--directory", "--cwd", "Set-Location"];

impl File {
    pub fn hook_scripts(&self, paths: &Paths) -> BTreeSet<String> {
        let Some(hooks) = self.head.meant.entry("hooks") else { return BTreeSet::new() };
        self.scripts_named_by(commands(&hooks.value), paths)
    }

    /// The scripts of settings such as `statusLine`.
    pub fn helper_scripts(&self, paths: &Paths) -> BTreeSet<String> {
        let command_at = |key: &&str| {
            let mut steps = key.split('.');
            let outermost = &self.head.meant.entry(steps.next()?)?.value;
            let text = steps.try_fold(outermost, |node, step| node.get(step))?.string()?;
            Some(Command { text: text.to_owned(), cwd: None })
        };
        self.scripts_named_by(helper_keys(self.profile()).iter().filter_map(command_at).collect(), paths)
    }

    /// Any word of a command counts if it names a script that exists, whatever conditions stand around it.
    fn scripts_named_by(&self, commands: Vec<Command>, paths: &Paths) -> BTreeSet<String> {
        let mut scripts = BTreeSet::new();
        if commands.is_empty() {
            return scripts;
        }
        let plugin = self.claim.plugin.iter().map(|plugin| plugin.folder.as_str());
        let bases: Vec<&str> = plugin.chain([project_of(self), parent(&self.path)]).collect();
        let find = |word: &str| bases.iter().filter_map(|base| join(base, word)).find(|path| paths.is_file(path));
        for Command { text, cwd } in commands {
            let unquoted = text.replace(['"', '\''], "").replace('\\', "/");
            let words = unquoted.split(|c: char| c.is_whitespace() || ";&|<>".contains(c));
            let words = words.map(without_brackets).map(without_option).map(without_folder_variable);
            let with_spaces =
                text.split(['"', '\'']).filter(|quoted| quoted.contains(' ')).map(without_folder_variable);
            scripts.extend(with_spaces.filter(|path| may_be_a_script(path)).filter_map(find));
            let mut folder = cwd.map(without_folder_variable);
            let mut previous = "";
            let mut follows_interpreter = false;
            for word in words.filter(|word| !word.is_empty()) {
                let is_interpreted = follows_interpreter && !word.starts_with(['-', '/', '~']);
                if !word.starts_with('-') {
                    follows_interpreter = is_interpreter(word) || word == "source";
                }
                if CHANGE_FOLDER.contains(&previous) {
                    folder = Some(word);
                } else if is_interpreted || may_be_a_script(word) {
                    scripts.extend(find(word));
                    scripts.extend(folder.and_then(|folder| find(&format!("{folder}/{word}"))));
                }
                previous = word;
            }
        }
        scripts
    }
}

/// A source file that a runtime runs when it starts.
pub struct PluginFile<'a> {
    pub runtime: &'static Runtime,
    pub project: &'a str,
    pub path: &'a str,
}

impl Tree {
    /// Those of the root, and of each project that has some other file of the runtime's.
    pub fn plugin_files(&self) -> Vec<PluginFile<'_>> {
        let paths = self.listed();
        let mut found = Vec::new();
        for runtime in runtimes() {
            let Some(plugins) = &runtime.plugin_files else { continue };
            for project in self.projects_of(runtime) {
                let folders = plugins.folders.iter().filter_map(|folder| join(project, folder));
                for folder in folders.filter(|folder| paths.exists(folder)) {
                    let is_code = |path: &&str| plugins.endings.iter().any(|ending| path.ends_with(ending));
                    let files = paths.children(&folder).filter(is_code).filter(|path| paths.is_file(path));
                    found.extend(files.map(|path| PluginFile { runtime, project, path }));
                }
            }
        }
        found
    }

    fn projects_of(&self, runtime: &Runtime) -> BTreeSet<&str> {
        let own = self.files().filter(|file| file.profile().runtime.id == runtime.id);
        let in_use = own.filter(|file| file.effective().settings.placement.sample != Some(Sample::Exhibit));
        in_use.map(|file| project_of(file)).chain([""]).collect()
    }
}

struct Command<'a> {
    text: String,
    /// The folder that its hook names.
    cwd: Option<&'a str>,
}

fn commands(hooks: &Node) -> Vec<Command<'_>> {
    let mut commands = Vec::new();
    hooks.walk(&mut |node| {
        for entry in node.entries().iter().filter(|entry| COMMAND_KEYS.contains(&entry.key.as_str())) {
            let cwd = node.get("cwd").and_then(Node::string);
            entry
                .value
                .walk(&mut |part| commands.extend(part.scalar().map(|text| Command { text: text.to_owned(), cwd })));
        }
        // Only the whole line shows that an argument is given to an interpreter.
        if let (Some(program), Some(arguments)) = (node.get("command"), node.get("args")) {
            let words: Vec<&str> = std::iter::once(program).chain(arguments.items()).filter_map(Node::scalar).collect();
            commands.push(Command { text: words.join(" "), cwd: node.get("cwd").and_then(Node::string) });
        }
    });
    commands
}

/// A script may stand at either end of a subshell or a substitution.
fn without_brackets(word: &str) -> &str {
    let word = word.trim_end_matches([')', '`']);
    let is_assigned = |(_, value): &(&str, &str)| value.starts_with("$(") || value.starts_with('`');
    let word = word.split_once('=').filter(is_assigned).map_or(word, |(_, value)| value);
    word.trim_start_matches("$(").trim_start_matches(['(', '`'])
}

/// `--import=./a.js` names `./a.js`.
fn without_option(word: &str) -> &str {
    match word.split_once('=') {
        Some((option, value)) if option.starts_with('-') => value,
        _ => word,
    }
}

/// `$CLAUDE_PROJECT_DIR/a.sh` and `$(git rev-parse --show-toplevel)/a.sh` both name `a.sh`.
fn without_folder_variable(word: &str) -> &str {
    match word.split_once('/') {
        Some((first, rest)) if first.starts_with('$') || first.ends_with([')', '}', '`']) => rest,
        _ => word,
    }
}

pub fn may_be_a_script(word: &str) -> bool {
    let is_bare_program = word.contains('/') && !file_name(word).contains('.');
    !word.starts_with(['/', '~']) && (has_script_ending(word) || is_bare_program)
}
