//! Standard output, and what keeps a command from finishing.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Workspace(#[from] crate::workspace::Error),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {0}: {1}")]
    Write(String, io::Error),
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// For the references that docs/ holds.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum ReferenceFormat {
    #[default]
    Text,
    Json,
    Markdown,
}

/// For people: colours are kept only on a terminal.
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    finish(anstream::stdout().lock(), write)
}

/// For programs: the bytes as they are.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    finish(io::stdout().lock(), write)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(|out| crate::report::json::write(out, value))
}

/// To a file that the user named. Its folder is made if it is missing.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let failure = |error| Failure::Write(path.display().to_string(), error);
    fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(failure)?;
    let mut file = fs::File::create(path).map_err(failure)?;
    write(&mut file).map_err(failure)
}

/// A reader that has gone away, such as `head`, has all that it wanted.
fn finish(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::Write("the output".into(), error)),
        _ => Ok(()),
    }
}

/// A line for the person at the terminal, apart from the result.
pub fn remark(message: &str) {
    let _ = writeln!(io::stderr(), "{}", crate::report::text::inert(message));
}
