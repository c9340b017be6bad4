//! A real Git repository in a temporary folder, and the real binary run in it.

#![allow(dead_code, clippy::unwrap_used)]

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Repo {
    folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub const AGENT: &str = ".claude/agents/reviewer.md";

/// A file with a name, a description and these keys.
pub fn named(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\ndescription: Looks at things\n{keys}\n---\n# Title\n\nWork as the {name}.\n")
}

fn command(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    // Under a Git hook these would point at the developer's own repository.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
        command.env_remove(name);
    }
    command.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    command
}

/// The comparison after one file has changed.
pub fn edit(path: &str, before: &str, after: &str) -> Diff {
    Repo::new(&[(path, before)]).write(path, after).diff()
}

pub fn agentmd(folder: &Path, arguments: &[&str]) -> Run {
    let output = command(env!("CARGO_BIN_EXE_agentmd"), folder).args(arguments).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

impl Repo {
    /// A folder that is no repository yet.
    pub fn folder() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    /// With an `AGENTS.md` and these files committed on `main`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self::folder();
        repo.git(&["init", "--initial-branch=main"]);
        repo.write("AGENTS.md", "# Project\n\nRun the tests.\n");
        for (path, text) in files {
            repo.write(path, text);
        }
        repo.commit();
        repo
    }

    pub fn clone(&self, options: &[&str]) -> Self {
        let clone = Self::folder();
        clone.git(&[&["clone"], options, &[&format!("file://{}", self.path("").display()), "."]].concat());
        clone
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
        self
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        self.write(to, self.read(from)).remove(from)
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let output = command("git", self.folder.path()).args(identity).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn commit(&self) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", "change"]);
        self
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        agentmd(self.folder.path(), arguments)
    }

    #[track_caller]
    pub fn diff(&self) -> Diff {
        self.diff_with(&[])
    }

    #[track_caller]
    pub fn diff_with(&self, options: &[&str]) -> Diff {
        Diff::of(self.run(&[&["diff", "--format", "json"], options].concat()))
    }
}

impl Run {
    /// Status 2 comes with advice and without a report.
    #[track_caller]
    pub fn refuses(&self, words: &str) {
        assert!(self.status == 2 && self.out.is_empty() && self.err.contains(words), "{self:?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

pub struct Diff(pub Value);

impl Diff {
    #[track_caller]
    pub fn of(run: Run) -> Self {
        let json = run.json();
        assert_eq!(run.status, i32::from(json["passed"] == false));
        Self(json)
    }

    pub fn passed(&self) -> bool {
        self.0["passed"] == true
    }

    /// One field of each item of a list.
    pub fn each(&self, list: &str, field: &str) -> Vec<&str> {
        self.0[list].as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or("null")).collect()
    }

    pub fn new_rules(&self) -> Vec<&str> {
        self.each("new_findings", "rule")
    }

    pub fn directions(&self) -> Vec<&str> {
        self.each("permission_changes", "direction")
    }

    /// The widening of a subject, if the gate fails for it.
    pub fn widening(&self, subject: &str) -> Option<&Value> {
        let mut changes = self.0["permission_changes"].as_array().unwrap().iter();
        let found = changes.find(|change| change["direction"] == "wider" && change["subject"] == subject);
        found.filter(|_| !self.passed() && self.new_rules().contains(&"permission-widened"))
    }

    #[track_caller]
    pub fn widens(&self, subject: &str) -> &Value {
        self.widening(subject).unwrap_or_else(|| panic!("{self}"))
    }

    #[track_caller]
    pub fn is_quiet(&self) -> &Self {
        assert!(self.passed() && self.new_rules().is_empty() && self.0["delta"] == 0, "{self}");
        self
    }
}

impl std::fmt::Display for Diff {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} {} {}", self.each("new_findings", "message"), self.0["permission_changes"], self.0["failures"])
    }
}
