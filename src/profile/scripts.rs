//! Finds the scripts that a hook, helper or server runs, and says which of them are missing.

use super::ignores::Ignores;
use super::runtimes::claude;
use super::{Mistake, MistakeKind, Profile, Scene};
use crate::finding::Severity;
use crate::syntax::command_line::{self, Construct};
use crate::syntax::node::Node;
use crate::text::path::{file_name, join, parent};
use crate::text::{Span, code};

const INTERPRETERS: [&str; 14] =
    ["bash", "sh", "zsh", "python", "python3", "node", "bun", "deno", "tsx", "ts-node", "ruby", "perl", "php", "pwsh"];
/// Programs that start the rest of their line, and the word that has to follow them.
const LAUNCHERS: [(&str, Option<&str>); 7] = [
    ("exec", None),
    ("env", None),
    ("npx", None),
    ("uv", Some("run")),
    ("poetry", Some("run")),
    ("bun", Some("run")),
    ("deno", Some("run")),
];
const ENDINGS: [&str; 24] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "ps1", "go", "cts", "tsx", "cmd",
    "bat", "fish", "lua", "jq", "awk", "exs", "kts",
];
/// What lies in these is made by a build or an install, so a checkout rightly lacks it.
const GENERATED: [&str; 11] =
    ["node_modules", "dist", "build", "out", "target", "bin", "vendor", ".venv", "venv", ".git", "gen"];

pub fn has_script_ending(path: &str) -> bool {
    file_name(path).rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

pub fn is_interpreter(program: &str) -> bool {
    INTERPRETERS.contains(&file_name(program))
}

/// The keys whose value is a command that runs with no call, such as `statusLine.command`.
pub fn helper_keys(profile: &Profile) -> &'static [&'static str] {
    if profile.id == claude::SETTINGS.id { claude::HELPERS } else { &[] }
}

/// Where a command's paths count from. Folders are given from the root.
#[derive(Clone, Copy)]
pub struct Bases<'a> {
    /// The folder that it is started in. `None` if that is not known, so that relative paths are not judged.
    pub working: Option<&'a str>,
    /// Variables that name a folder, such as `CLAUDE_PROJECT_DIR`, each with that folder.
    pub variables: &'a [(&'a str, &'a str)],
}

#[derive(Debug, PartialEq)]
pub struct Script {
    /// As the command has it, without quotes.
    pub written: String,
    /// From the root.
    pub path: String,
    /// `None` if the script is itself the program.
    pub interpreter: Option<String>,
}

impl Bases<'_> {
    /// The scripts that a command line is sure to run. A line that tests for a file or changes folder has none.
    pub fn scripts_in(self, line: &str) -> Vec<Script> {
        let Some(line) = command_line::parse(line) else { return Vec::new() };
        if line.uses.has_any(&[Construct::Or, Construct::Condition, Construct::Loop, Construct::Function]) {
            return Vec::new();
        }
        let mut scripts = Vec::new();
        for command in &line.commands {
            let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
            if matches!(words[..], ["cd" | "pushd" | "test" | "[" | "command", ..]) {
                break;
            }
            scripts.extend(self.script_of(&words));
        }
        scripts
    }

    /// The script of a map with `command` and `args`, which are started without a shell.
    pub fn script_of_server(self, definition: &Node) -> Option<Script> {
        let arguments = definition.get("args").map(Node::items).unwrap_or_default();
        let words: Vec<&str> =
            definition.get("command").into_iter().chain(arguments).filter_map(Node::scalar).collect();
        let working = if definition.get("cwd").is_some() { None } else { self.working };
        Self { working, ..self }.script_of(&words)
    }

    /// The script of one program with its arguments.
    pub fn script_of(self, words: &[&str]) -> Option<Script> {
        let (program, arguments) = words.split_first()?;
        let name = file_name(program);
        let launcher = LAUNCHERS.iter().find(|(known, verb)| {
            *known == name && verb.is_none_or(|verb| arguments.first().is_some_and(|first| *first == verb))
        });
        if let Some((_, verb)) = launcher {
            let rest = &arguments[usize::from(verb.is_some())..];
            // Only the first word is looked at again, which keeps a long run of launchers cheap.
            let is_interpreted = rest.first().is_some_and(|first| INTERPRETERS.contains(first));
            return if is_interpreted { self.run_by(rest[0], &rest[1..]) } else { self.run_by(name, rest) };
        }
        if INTERPRETERS.contains(&name) {
            return self.run_by(name, arguments);
        }
        if !program.contains('/') {
            return None;
        }
        Some(Script { written: (*program).to_owned(), path: self.resolve(program)?, interpreter: None })
    }

    /// An option may change the folder or take the next word, so the script has to come first.
    fn run_by(self, interpreter: &str, arguments: &[&str]) -> Option<Script> {
        let written = *arguments.first()?;
        let is_package = interpreter == "npx" && !written.starts_with(['.', '$']);
        if written.starts_with('-') || written.contains('=') || is_package || !has_script_ending(written) {
            return None;
        }
        let interpreter = Some(interpreter.to_owned());
        Some(Script { written: written.to_owned(), path: self.resolve(written)?, interpreter })
    }

    fn resolve(self, written: &str) -> Option<String> {
        let (base, rest) = match written.strip_prefix('$') {
            Some(expansion) => {
                // A default in braces may hold a slash of its own.
                let (variable, rest) = expansion.split_once(if expansion.starts_with('{') { "}/" } else { "/" })?;
                let name = variable.trim_matches(['{', '}']).split(":-").next()?;
                (self.variables.iter().find(|(known, _)| *known == name)?.1, rest)
            }
            None if written.starts_with(['/', '~']) => return None,
            None => (self.working?, written),
        };
        if rest.contains(['$', '*', '{', '%', '\\', ':', '`', '<']) { None } else { join(base, rest) }
    }
}

impl Script {
    /// The `command` or the item of `args` that names it, or else the definition itself.
    pub fn holder_in<'a>(&self, definition: &'a Node) -> &'a Node {
        let arguments = definition.get("args").map(Node::items).unwrap_or_default();
        let argument = arguments.iter().find(|argument| argument.scalar() == Some(&self.written));
        argument.or_else(|| definition.get("command")).unwrap_or(definition)
    }

    pub fn is_missing(&self, scene: &Scene) -> bool {
        let is_generated = self.path.split('/').any(|folder| GENERATED.contains(&folder));
        !is_generated && (scene.exists)(&self.path) == Some(false)
    }

    /// `consequence` is a clause such as "the server never starts".
    pub fn missing(&self, span: Span, consequence: &str, scene: &Scene) -> Mistake {
        let path = code(&self.path);
        let read = |path: &str| (scene.text_of)(path).map(str::to_owned);
        let is_not_installed = (scene.exists)(parent(&self.path)) == Some(false);
        if is_not_installed && Ignores::new(".gitignore", read).has_file(&self.path) {
            let message = format!("Git ignores {path}, so {consequence} in a checkout where it was not installed");
            return MistakeKind::MissingScript.at(span, message).severity(Severity::Info);
        }
        MistakeKind::MissingScript.at(span, format!("{path} does not exist, so {consequence}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(line: &str) -> Vec<String> {
        let bases = Bases { working: Some("app"), variables: &[("ROOT", "kit")] };
        bases.scripts_in(line).into_iter().map(|script| script.path).collect()
    }

    #[test]
    fn a_script_is_the_program_or_what_an_interpreter_is_given() {
        assert_eq!(paths("\"${ROOT}\"/a.sh x.py"), ["kit/a.sh"]);
        assert_eq!(paths("${ROOT:-$HOME/shop}/a.sh"), ["kit/a.sh"]);
        assert_eq!(paths("cat | uv run python hooks/b.py && ./c"), ["app/hooks/b.py", "app/c"]);
    }

    #[test]
    fn what_is_not_sure_to_run_is_left_out() {
        for line in [
            "[ -f a.sh ] && sh a.sh",
            "./a.sh || true",
            "cd x && ./a.sh",
            "$HOME/a.sh",
            "node -e a.js",
            "ls a/b",
            "npx @kit/mcp.js",
            "env CONF=a.js ls",
        ] {
            assert!(paths(line).is_empty(), "{line}");
        }
    }
}
