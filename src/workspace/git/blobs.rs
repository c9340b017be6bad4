//! The contents of files, from one `git cat-file` that stays open.

use super::command::git;
use crate::analysis::MAX_FILE_BYTES;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

pub struct Blobs {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn open(root: &Path) -> io::Result<Self> {
        let mut command = git(root);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let output = process.stdout.take().ok_or(ErrorKind::BrokenPipe)?;
        Ok(Self { process, output: BufReader::new(output) })
    }

    /// `None` if it is too large.
    pub fn read(&mut self, id: &str) -> io::Result<Option<Vec<u8>>> {
        let input = self.process.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        input.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.output.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let size = size.ok_or(ErrorKind::NotFound)?;
        // A line end follows the content.
        if size > MAX_FILE_BYTES {
            io::copy(&mut self.output.by_ref().take(size as u64 + 1), &mut io::sink())?;
            return Ok(None);
        }
        let mut bytes = vec![0; size + 1];
        self.output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.process.wait();
    }
}
