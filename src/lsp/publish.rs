//! The one task that publishes, so that diagnostics leave in the order of their versions. An edited file goes first,
//! and the diagnostics of closed files leave one by one while nothing else waits.

use super::diagnostics::{digest, own_fault};
use super::guarded::guarded;
use super::inventory::{self, Listed};
use super::state::{State, lock};
use super::sweep::{Batch, Sweep};
use super::uri;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Diagnostic, Url};

pub enum Event {
    /// A document was opened, edited or closed.
    Changed(Url),
    /// The workspace folders or the settings changed.
    Rearranged,
    /// A request for the inventory, with its id.
    InventoryAsked(Value),
}

enum InventoryChanged {}

impl Notification for InventoryChanged {
    type Params = Value;
    const METHOD: &'static str = "agentmd/inventoryChanged";
}

/// The diagnostics that the client has for one file.
struct Shown {
    uri: Url,
    digest: u64,
    /// The path of the root that they came from.
    root: String,
}

/// Diagnostics on their way.
struct Outgoing {
    uri: Url,
    diagnostics: Vec<Diagnostic>,
    version: Option<i32>,
    root: String,
}

/// A request for the inventory, which waits for these orders of these roots.
struct Asked {
    id: Value,
    orders: FxHashMap<String, u64>,
}

pub struct Publisher {
    client: Client,
    state: Arc<Mutex<State>>,
    /// By full path, since clients spell one file's URI in several ways. A file without diagnostics has no entry.
    shown: FxHashMap<String, Shown>,
    /// For closed files, by full path.
    backlog: BTreeMap<String, Outgoing>,
    asked: Vec<Asked>,
    /// What each root's last sweep said about lenses and hints.
    decorations: FxHashMap<String, u64>,
    /// The digest of each listed root's inventory when the client was last told of a change.
    announced: Vec<Option<u64>>,
}

fn key_of(uri: &Url) -> String {
    uri::path_of(uri).unwrap_or_else(|| uri.to_string())
}

impl Publisher {
    pub fn new(client: Client, state: Arc<Mutex<State>>) -> Self {
        Self {
            client,
            state,
            shown: FxHashMap::default(),
            backlog: BTreeMap::new(),
            asked: Vec::new(),
            decorations: FxHashMap::default(),
            announced: Vec::new(),
        }
    }

    pub async fn run(mut self, mut events: UnboundedReceiver<Event>, mut sweeps: UnboundedReceiver<Box<Sweep>>) {
        loop {
            tokio::select! {
                biased;
                event = events.recv() => {
                    let Some(first) = event else { return };
                    let waiting = std::iter::from_fn(|| events.try_recv().ok());
                    self.handle(std::iter::once(first).chain(waiting).collect()).await;
                }
                Some(sweep) = sweeps.recv() => self.adopt(*sweep).await,
                () = std::future::ready(()), if !self.backlog.is_empty() => {
                    if let Some((_, next)) = self.backlog.pop_first() {
                        self.publish(next).await;
                    }
                }
            }
            // What has been published leaves, and waiting edits arrive, before any other work is done.
            tokio::task::yield_now().await;
            lock(&self.state).order_sweeps();
            self.answer_inventory_requests();
            self.announce_inventory().await;
        }
    }

    async fn handle(&mut self, events: Vec<Event>) {
        // Edits that are already waiting make one analysis, of the newest version.
        let mut done = FxHashSet::default();
        for event in events {
            match event {
                Event::Changed(uri) if done.insert(uri.clone()) => {
                    let outgoing = self.analyse(uri);
                    self.publish(outgoing).await;
                }
                Event::Changed(_) => {}
                Event::Rearranged => self.rearrange().await,
                Event::InventoryAsked(id) => self.ask_for_inventory(id),
            }
        }
    }

    fn analyse(&self, uri: Url) -> Outgoing {
        let mut state = lock(&self.state);
        let version = state.documents.snapshot(&uri).map(|document| document.version);
        let diagnostics = guarded(|| {
            if version.is_none() {
                return state.close(&uri);
            }
            state.settle(&uri);
            state.diagnostics(&uri)
        });
        let root = state.root_of(&uri).map(|root| root.path.clone()).unwrap_or_default();
        Outgoing { uri, diagnostics: diagnostics.unwrap_or_else(|| vec![own_fault()]), version, root }
    }

    async fn publish(&mut self, Outgoing { uri, diagnostics, version, root }: Outgoing) {
        let key = key_of(&uri);
        self.backlog.remove(&key);
        if let Some(earlier) = self.shown.remove(&key)
            && earlier.uri != uri
        {
            self.client.publish_diagnostics(earlier.uri, Vec::new(), None).await;
        }
        if !diagnostics.is_empty() {
            self.shown.insert(key, Shown { uri: uri.clone(), digest: digest(&diagnostics), root });
        }
        self.client.publish_diagnostics(uri, diagnostics, version).await;
    }

    /// Publishes what has changed for open files that were not edited themselves.
    async fn republish(&mut self, uris: Vec<Url>) {
        for uri in uris {
            let outgoing = self.analyse(uri);
            let shown = self.shown.get(&key_of(&outgoing.uri)).map_or(digest(&[]), |shown| shown.digest);
            if shown != digest(&outgoing.diagnostics) {
                self.publish(outgoing).await;
            }
        }
    }

    async fn rearrange(&mut self) {
        let uris = lock(&self.state).documents.uris();
        self.republish(uris).await;
        let roots: Vec<String> = lock(&self.state).roots.iter().map(|root| root.path.clone()).collect();
        self.decorations.retain(|root, _| roots.contains(root));
        self.backlog.retain(|_, outgoing| roots.contains(&outgoing.root));
        self.clear_closed_files(|_, shown| !roots.contains(&shown.root));
    }

    async fn adopt(&mut self, sweep: Sweep) {
        let (root_uri, decorations) = (sweep.root.clone(), sweep.decorations);
        let adopted = guarded(|| {
            let mut state = lock(&self.state);
            let root = state.roots.iter_mut().find(|root| root.uri == root_uri)?;
            Some((root.adopt(sweep)?, root.buffers.keys().cloned().collect::<Vec<_>>()))
        });
        let Some((closed, open)) = adopted.flatten() else { return };
        let has_open_files = !open.is_empty();
        self.republish(open).await;
        self.queue(&root_uri, closed);
        if self.decorations.insert(key_of(&root_uri), decorations) != Some(decorations) && has_open_files {
            self.refresh_decorations();
        }
    }

    /// Queues the difference between what the client has for a root's closed files and `closed`.
    fn queue(&mut self, root_uri: &Url, closed: Vec<Batch>) {
        let root = key_of(root_uri);
        self.backlog.retain(|_, outgoing| outgoing.root != root);
        let open = self.open_keys();
        let mut current = FxHashSet::default();
        for Batch { path, diagnostics, digest } in closed {
            let key = format!("{}/{path}", root.trim_end_matches('/'));
            match self.shown.get_mut(&key) {
                _ if open.contains(&key) => {}
                Some(shown) if shown.digest == digest => {
                    shown.root.clone_from(&root);
                    self.backlog.remove(&key);
                }
                _ => {
                    let uri = uri::below(root_uri, &path);
                    self.backlog.insert(key.clone(), Outgoing { uri, diagnostics, version: None, root: root.clone() });
                }
            }
            current.insert(key);
        }
        self.clear_closed_files(|key, shown| shown.root == root && !current.contains(key));
    }

    fn open_keys(&self) -> FxHashSet<String> {
        lock(&self.state).documents.uris().iter().map(key_of).collect()
    }

    fn clear_closed_files(&mut self, is_stale: impl Fn(&str, &Shown) -> bool) {
        let open = self.open_keys();
        for (key, shown) in self.shown.iter().filter(|(key, shown)| is_stale(key, shown) && !open.contains(*key)) {
            let cleared =
                Outgoing { uri: shown.uri.clone(), diagnostics: Vec::new(), version: None, root: shown.root.clone() };
            self.backlog.entry(key.clone()).or_insert(cleared);
        }
    }

    /// A request to the client is only ever awaited by a task of its own, which nothing cancels.
    fn refresh_decorations(&self) {
        let support = lock(&self.state).support;
        if support.refreshes_hints {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
        if support.refreshes_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    /// The answer takes in every edit that came before the request.
    fn ask_for_inventory(&mut self, id: Value) {
        let mut state = lock(&self.state);
        if state.listed_roots().any(|root| !root.is_indexed) {
            return inventory::respond_while_indexing(&id);
        }
        state.is_inventory_awaited = true;
        for root in state.roots.iter_mut().filter(|root| root.sweeper.is_some()) {
            root.needs_sweep |= root.inventory.is_none() || root.last_sweep != root.last_order;
        }
        state.order_sweeps();
        let orders = state.listed_roots().map(|root| (root.path.clone(), root.last_order)).collect();
        self.asked.push(Asked { id, orders });
    }

    fn answer_inventory_requests(&mut self) {
        if self.asked.is_empty() {
            return;
        }
        let mut state = lock(&self.state);
        self.asked.retain(|asked| {
            let is_waiting = state.listed_roots().any(|root| asked.orders.get(&root.path) > Some(&root.last_sweep));
            if !is_waiting {
                inventory::respond(&asked.id, state.listed_roots().filter_map(|root| root.inventory.as_ref()));
            }
            is_waiting
        });
        state.is_inventory_awaited = !self.asked.is_empty();
    }

    async fn announce_inventory(&mut self) {
        let digests: Vec<Option<u64>> = {
            let state = lock(&self.state);
            if !state.support.wants_inventory_notifications {
                return;
            }
            state.listed_roots().map(|root| root.inventory.as_ref().map(Listed::digest)).collect()
        };
        if digests != self.announced {
            self.announced = digests;
            self.client.send_notification::<InventoryChanged>(json!({})).await;
        }
    }
}
