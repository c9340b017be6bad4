//! The thread that sweeps one root. It decides when: after a pause in typing, after a change on disk, and at intervals
//! for a client that reports no such changes.

use super::guarded::guarded;
use super::sweep::{Ground, Order, Sweep};
use crate::workspace::Project;
use std::sync::mpsc::{Receiver, RecvError, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;

/// A sweep starts once nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(100);
/// It starts at the latest after this long, even while typing or a build goes on.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
const SHORTEST_PAUSE: Duration = Duration::from_millis(750);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Between those bounds a pause is this many times as long as the last poll, which keeps polling to a small share.
const PAUSE_PER_POLL: u32 = 40;
const FILES_PER_REPORT: usize = 256;

pub enum Message {
    Order(Order),
    /// The client has reported a change of a file's content, or has saved it.
    Written(String),
    /// The client has reported a file or folder as created or deleted.
    Moved(String),
    /// The client reports changes from now on.
    StopPolling,
    /// Freeing a large tree on the main thread would hold up the next keystroke.
    Discard(Box<Project>),
}

/// How far a root's first sweep is.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// Dropping it ends the thread.
pub struct Sweeper {
    inbox: Sender<Message>,
    /// Closes when the first sweep is over.
    pub progress: watch::Receiver<Progress>,
}

impl Sweeper {
    pub fn start(ground: Ground, first: Order, results: UnboundedSender<Box<Sweep>>) -> Self {
        let (inbox, messages) = channel();
        let (report, progress) = watch::channel(Progress::default());
        let worker = Worker { ground, messages, results, order: first, is_due: true, pause: Some(SHORTEST_PAUSE) };
        std::thread::spawn(move || worker.run(report));
        Self { inbox, progress }
    }

    pub fn send(&self, message: Message) {
        // The thread ends only when this is dropped.
        let _ = self.inbox.send(message);
    }
}

struct Worker {
    ground: Ground,
    messages: Receiver<Message>,
    results: UnboundedSender<Box<Sweep>>,
    order: Order,
    /// Whether something has happened since the last sweep.
    is_due: bool,
    /// Until the next poll. `None` if there is no polling.
    pause: Option<Duration>,
}

impl Worker {
    fn run(mut self, report: watch::Sender<Progress>) -> Result<(), RecvError> {
        self.sweep(&move |done, total| {
            if done.is_multiple_of(FILES_PER_REPORT) {
                report.send_replace(Progress { done, total });
            }
        });
        let mut last_poll = Instant::now();
        let mut rest = Duration::ZERO;
        loop {
            let until_poll = self.pause.map_or(Duration::MAX, |pause| pause.saturating_sub(last_poll.elapsed()));
            if until_poll.is_zero() {
                self.poll();
                last_poll = Instant::now();
            } else {
                self.receive(until_poll)?;
            }
            if !self.is_due {
                continue;
            }
            self.wait_for_quiet(rest)?;
            let started = Instant::now();
            self.sweep(&|_, _| {});
            rest = started.elapsed();
        }
    }

    /// Whether a message came in time. An error means that the root is gone.
    fn receive(&mut self, patience: Duration) -> Result<bool, RecvError> {
        match self.messages.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => return Err(RecvError),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Ok(Message::Order(order)) => {
                self.order = order;
                self.is_due = true;
            }
            Ok(Message::Written(path)) => self.is_due |= self.ground.known.note_written(&path),
            Ok(Message::Moved(path)) => self.is_due |= self.ground.known.note_moved(&path),
            Ok(Message::StopPolling) => {
                // Whatever happened before the client began to watch is caught up with.
                self.poll();
                self.pause = None;
            }
            Ok(Message::Discard(project)) => drop(project),
        }
        Ok(true)
    }

    /// A sweep that took long waits for a longer pause, so that sweeps never fill a core.
    fn wait_for_quiet(&mut self, last_sweep: Duration) -> Result<(), RecvError> {
        let quiet = last_sweep.clamp(QUIET, LONGEST_DELAY);
        let latest = Instant::now() + LONGEST_DELAY.max(last_sweep);
        while Instant::now() < latest && self.receive(quiet)? {}
        Ok(())
    }

    fn poll(&mut self) {
        let started = Instant::now();
        self.is_due |= guarded(|| self.ground.poll()) == Some(true);
        self.pause = Some(pause_after(started.elapsed()));
    }

    fn sweep(&mut self, progress: &(dyn Fn(usize, usize) + Sync)) {
        self.is_due = false;
        let sweep = guarded(|| self.ground.sweep(&self.order, progress));
        // An empty sweep still ends the wait of whoever asked for it.
        let sweep = sweep.unwrap_or_else(|| self.ground.empty(&self.order));
        let _ = self.results.send(Box::new(sweep));
    }
}

fn pause_after(poll: Duration) -> Duration {
    (poll * PAUSE_PER_POLL).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_between_polls_has_a_floor_and_a_ceiling() {
        let pauses = [1, 100, 2500].map(|millis| pause_after(Duration::from_millis(millis)).as_millis());
        assert_eq!(pauses, [750, 4000, 10_000]);
    }
}
