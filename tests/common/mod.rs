//! A scratch project, and the built binary run in it.

#![allow(dead_code, reason = "each test binary uses its own part")]

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_agentmd");

pub struct Project {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self { root: folder.path().canonicalize().unwrap().join("project"), _folder: folder };
        fs::create_dir_all(project.root.join(".git")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn seven_agents() -> Self {
        let project = Self::new(&[]);
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/seven-agents/agents")).unwrap() {
            let entry = entry.unwrap();
            project.write(&format!("agents/{}", entry.file_name().to_str().unwrap()), fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    /// Makes it a Git repository with one commit, whose id depends on the files alone.
    pub fn commit(&self) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        let commit = [&identity[..], &["-c", "commit.gpgsign=false", "commit", "-qm", "base"]].concat();
        for arguments in [&["init", "-qb", "main"][..], &["add", "-A"], &commit] {
            let mut git = Command::new("git");
            git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-01-01T00:00:00Z")));
            assert!(git.args(arguments).current_dir(&self.root).status().unwrap().success());
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = Command::new(BINARY).args(args).current_dir(&self.root).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self, args: &[&str]) -> Value {
        let run = self.run(&[args, &["--format", "json"]].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("status {}: {}", run.status, run.stderr))
    }

    /// "severity rule path:line" for each error and warning of `check`.
    pub fn problems(&self, args: &[&str]) -> Vec<String> {
        let report = self.json(&[&["check"], args].concat());
        let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "info");
        findings
            .map(|f| {
                format!("{} {} {}:{}", f["severity"], f["rule"], f["path"], f["range"]["start"]["line"])
                    .replace('"', "")
            })
            .collect()
    }
}

/// A Claude Code agent that loads.
pub fn agent(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\ndescription: Does one thing.\n{keys}\n---\nDo it well.\n")
}
