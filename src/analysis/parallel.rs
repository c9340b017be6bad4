//! Work on all cores, with results in a fixed order.

use rayon::prelude::*;

/// Fewer items are done before a pool of threads would pay for itself.
const WORTH_A_POOL: usize = 256;

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < WORTH_A_POOL { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
