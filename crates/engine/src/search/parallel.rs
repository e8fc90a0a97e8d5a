//! Searches on all workers, with the result of searching on one.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::run::Engine;

/// Returns what `attempt` makes of the earliest item on which it finds something or fails.
pub fn first_hit<Item, T: Send>(
    engine: &Engine,
    items: impl Iterator<Item = Item> + Send,
    attempt: impl Fn(Item) -> Result<Option<T>> + Sync,
) -> Result<Option<T>> {
    // Items are handed out in order and always finished, so none before a hit is missed.
    let queue = Mutex::new(Some(items.enumerate()));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let hits = Mutex::new(Vec::new());
    engine.on_workers(|| {
        for (index, item) in std::iter::from_fn(|| lock().as_mut()?.next()) {
            if let Some(hit) = attempt(item).transpose() {
                *lock() = None;
                hits.lock().unwrap_or_else(PoisonError::into_inner).push((index, hit));
            }
        }
    });
    let hits = hits.into_inner().unwrap_or_else(PoisonError::into_inner);
    hits.into_iter().min_by_key(|(index, _)| *index).map(|(_, hit)| hit).transpose()
}
