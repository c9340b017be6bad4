//! Remembers what a session's rules said, since each of its actors asks them the same.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// It starts afresh once it holds `CAPACITY` answers.
pub struct Memo<K, V, const CAPACITY: usize = 8_192>(Mutex<FxHashMap<K, V>>);

impl<K, V, const CAPACITY: usize> Default for Memo<K, V, CAPACITY> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone, const CAPACITY: usize> Memo<K, V, CAPACITY> {
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.lock().get(&key) {
            return known.clone();
        }
        let value = compute();
        let mut known = self.lock();
        if known.len() >= CAPACITY {
            known.clear();
        }
        known.insert(key, value.clone());
        value
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
