//! A counter on the terminal, for runs long enough to need one.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const QUIET_FOR: Duration = Duration::from_millis(300);
const FILES_PER_UPDATE: usize = 256;

pub struct Progress {
    /// `None` if there is no terminal.
    started: Option<Instant>,
    is_shown: AtomicBool,
}

impl Progress {
    pub fn start() -> Self {
        let started = if stderr().is_terminal() { Some(Instant::now()) } else { None };
        Self { started, is_shown: AtomicBool::new(false) }
    }

    pub fn is_watched(&self) -> bool {
        self.started.is_some()
    }

    pub fn update(&self, done: usize, total: usize) {
        if done.is_multiple_of(FILES_PER_UPDATE) {
            self.show(format_args!("Checking {done} of {total} files"));
        }
    }

    pub fn commits(&self, done: usize, total: usize) {
        self.show(format_args!("Reading {done} of {total} commits"));
    }

    fn show(&self, line: std::fmt::Arguments) {
        if self.started.is_some_and(|started| started.elapsed() > QUIET_FOR) {
            self.is_shown.store(true, Ordering::Relaxed);
            let _ = stderr().write_all(format!("\r{line}").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            let _ = write!(stderr(), "\r\x1b[2K");
        }
    }
}
