//! Starting Git so that it writes, fetches and runs nothing.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

pub fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Reading the index would start the file system monitor's hook, and a partial clone would fetch what it lacks.
    command.args(["--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor="]);
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").current_dir(folder).stdin(Stdio::null());
    command
}

/// What a failed command wrote to standard error.
pub struct Complaint(pub String);

impl Complaint {
    pub fn first_line(&self) -> &str {
        self.0.lines().next().unwrap_or_default().trim_start_matches("fatal: ")
    }
}

impl From<std::io::Error> for Complaint {
    fn from(error: std::io::Error) -> Self {
        Self(format!("cannot run git: {error}"))
    }
}

pub fn output(command: &mut Command) -> Result<String, Complaint> {
    text_of(command.output()?)
}

pub fn output_for(command: &mut Command, input: &str) -> Result<String, Complaint> {
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = process.stdin.take();
    // Git answers while it reads, so one thread would block on a full pipe.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        text_of(process.wait_with_output()?)
    })
}

fn text_of(output: Output) -> Result<String, Complaint> {
    if !output.status.success() {
        return Err(Complaint(String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    Ok(String::from_utf8(output.stdout).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}
