//! Scans each root on a thread of its own. It also polls, because some clients report no file events.

use super::publish::Event;
use crate::analysis::policy::Policy;
use crate::workspace::{Cache, Disk, Error, Options, Project, config};
use std::hash::{Hash, Hasher};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;

const SHORTEST_PAUSE: Duration = Duration::from_millis(750);
/// A pause is this many times as long as the last scan, so polling takes a small share of one core at any size.
const PAUSE_PER_SCAN: u32 = 40;
const FILES_PER_REPORT: usize = 256;

pub struct Index {
    pub disk: Disk,
    pub policy: Policy,
    /// While the configuration is broken, the last good one applies.
    pub config_error: Option<Error>,
    pub project: Project,
}

/// Files done and files in all, during a root's first scan.
pub type Progress = (usize, usize);

/// Dropping it ends the thread.
pub struct Indexer {
    wake: Sender<()>,
    /// Closes when the first scan is over.
    pub progress: watch::Receiver<Progress>,
}

impl Indexer {
    pub fn start(disk: Disk, events: UnboundedSender<Event>) -> Self {
        let ((wake, woken), (report, progress)) = (channel(), watch::channel((0, 0)));
        std::thread::spawn(move || run(&disk, &events, &woken, report));
        Self { wake, progress }
    }

    pub fn rescan(&self) {
        let _ = self.wake.send(());
    }
}

fn run(disk: &Disk, events: &UnboundedSender<Event>, woken: &Receiver<()>, report: watch::Sender<Progress>) {
    let (mut cache, mut policy, mut sent, mut report) = (Cache::default(), Policy::default(), None, Some(report));
    loop {
        let started = Instant::now();
        let loaded = config::load(disk, &config::today());
        if let Some(changed) = loaded.as_ref().ok().filter(|loaded| **loaded != policy) {
            (policy, cache, sent) = (changed.clone(), Cache::default(), None);
        }
        let progress = |done: usize, total| {
            report
                .iter()
                .filter(|_| done.is_multiple_of(FILES_PER_REPORT))
                .for_each(|report| _ = report.send((done, total)))
        };
        let options = Options { progress: Some(&progress), ..Options::default() };
        let scanned = super::session::guarded(|| Project::scan(disk, &policy, &options, Some(&mut cache)));
        let index = Index {
            disk: disk.clone(),
            policy: policy.clone(),
            config_error: loaded.err(),
            project: scanned.unwrap_or_default(),
        };
        let fingerprint = Some(fingerprint(&index));
        if fingerprint != sent && events.send(Event::Indexed(Box::new(index))).is_err() {
            return;
        }
        // The first scan reads every file, and says nothing about how long a poll takes.
        let took = if report.take().is_some() { Duration::ZERO } else { started.elapsed() };
        sent = fingerprint;
        // However often it is woken, it rests for as long as it worked.
        std::thread::sleep(took);
        match woken.recv_timeout(SHORTEST_PAUSE.max(took * PAUSE_PER_SCAN)) {
            Err(RecvTimeoutError::Disconnected) => return,
            _ => woken.try_iter().for_each(drop),
        }
    }
}

/// Differs whenever some finding could.
fn fingerprint(index: &Index) -> u64 {
    let (tree, mut hasher) = (&index.project.tree, rustc_hash::FxHasher::default());
    for file in tree.files() {
        // The cache hands out the same allocation while a file is unchanged, but links are read anew.
        match &file.link {
            None => std::sync::Arc::as_ptr(file).hash(&mut hasher),
            Some(target) => (&file.path, target, &file.text).hash(&mut hasher),
        }
    }
    tree.paths().hash(&mut hasher);
    format!("{:?}", (&index.config_error, &index.project.errors, &tree.companions, &index.project.layout))
        .hash(&mut hasher);
    hasher.finish()
}
