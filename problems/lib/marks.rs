//! How a search remembers where it has been.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

/// A set of visited states.
///
/// | states | marks | cost of a call |
/// | --- | --- | --- |
/// | `usize` below `n` | `vec![false; n]` | O(1), no hashing; panics from `n` on |
/// | [`Cell`](crate::grid::Cell) | [`Grid<bool>`](crate::grid::Grid) | O(1), no hashing |
/// | any `Hash + Eq + Clone` | `HashSet` | O(1) expected |
///
/// ```
/// use algo::marks::Marks;
///
/// let mut marks = vec![false; 3];
/// assert!(marks.mark(&2));
/// assert!(!marks.mark(&2));
/// assert!(marks.is_marked(&2) && !marks.is_marked(&0));
/// ```
pub trait Marks<S> {
    /// Marks `state`, and tells whether it is new.
    fn mark(&mut self, state: &S) -> bool;

    /// Whether `state` has been marked.
    fn is_marked(&self, state: &S) -> bool;
}

impl Marks<usize> for Vec<bool> {
    #[inline]
    fn mark(&mut self, &state: &usize) -> bool {
        !std::mem::replace(&mut self[state], true)
    }

    #[inline]
    fn is_marked(&self, &state: &usize) -> bool {
        self[state]
    }
}

impl<S: Hash + Eq + Clone, H: BuildHasher> Marks<S> for HashSet<S, H> {
    fn mark(&mut self, state: &S) -> bool {
        !self.contains(state) && self.insert(state.clone())
    }

    fn is_marked(&self, state: &S) -> bool {
        self.contains(state)
    }
}
