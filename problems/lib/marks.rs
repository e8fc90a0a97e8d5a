//! How a search remembers where it has been.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

/// A set of visited states. Those in the last column are a [`Trail`] too, and know the way back.
///
/// | states | a call costs | visited only | with the way back |
/// | --- | --- | --- | --- |
/// | `usize` below `n` | O(1), no hashing | `vec![false; n]` | `vec![None; n]` |
/// | [`Cell`](crate::grid::Cell) | O(1), no hashing | | a [`Grid`](crate::grid::Grid) of [`Tile`](crate::grid::Tile) |
/// | any `Hash + Eq + Clone` | O(1) expected | `HashSet::new()` | `HashMap::new()` |
///
/// ```
/// use algo::marks::Marks;
///
/// let mut marks = vec![false; 3];
/// assert!(marks.mark(&2, None));
/// assert!(!marks.mark(&2, Some(&1)));
/// assert!(marks.is_marked(&2) && !marks.is_marked(&0));
/// ```
pub trait Marks<S> {
    /// Marks `state`, reached from `parent` or else a start, and tells whether it is new. The first mark stays.
    fn mark(&mut self, state: &S, parent: Option<&S>) -> bool;

    /// Whether `state` has been marked.
    fn is_marked(&self, state: &S) -> bool;
}

/// Marks that remember where each state was reached from. A call costs what one to [`Marks`] does.
///
/// ```
/// use algo::marks::{Marks, Trail};
///
/// let mut trail = vec![None; 3];
/// trail.mark(&0, None);
/// trail.mark(&2, Some(&0));
/// assert_eq!((trail.parent(&2), trail.parent(&0)), (Some(0), None));
/// ```
pub trait Trail<S>: Marks<S> {
    /// The parent that `state` was first marked with; `None` for a start, or a state with no mark.
    fn parent(&self, state: &S) -> Option<S>;
}

impl Marks<usize> for Vec<bool> {
    #[inline]
    fn mark(&mut self, &state: &usize, _: Option<&usize>) -> bool {
        !std::mem::replace(&mut self[state], true)
    }

    #[inline]
    fn is_marked(&self, &state: &usize) -> bool {
        self[state]
    }
}

// A start is stored as its own parent.
impl Marks<usize> for Vec<Option<usize>> {
    #[inline]
    fn mark(&mut self, &state: &usize, parent: Option<&usize>) -> bool {
        let is_new = self[state].is_none();
        self[state].get_or_insert(*parent.unwrap_or(&state));
        is_new
    }

    #[inline]
    fn is_marked(&self, &state: &usize) -> bool {
        self[state].is_some()
    }
}

impl Trail<usize> for Vec<Option<usize>> {
    fn parent(&self, &state: &usize) -> Option<usize> {
        self[state].filter(|&parent| parent != state)
    }
}

impl<S: Hash + Eq + Clone, H: BuildHasher> Marks<S> for HashSet<S, H> {
    fn mark(&mut self, state: &S, _: Option<&S>) -> bool {
        !self.contains(state) && self.insert(state.clone())
    }

    fn is_marked(&self, state: &S) -> bool {
        self.contains(state)
    }
}

impl<S: Hash + Eq + Clone, H: BuildHasher> Marks<S> for HashMap<S, Option<S>, H> {
    fn mark(&mut self, state: &S, parent: Option<&S>) -> bool {
        !self.contains_key(state) && self.insert(state.clone(), parent.cloned()).is_none()
    }

    fn is_marked(&self, state: &S) -> bool {
        self.contains_key(state)
    }
}

impl<S: Hash + Eq + Clone, H: BuildHasher> Trail<S> for HashMap<S, Option<S>, H> {
    fn parent(&self, state: &S) -> Option<S> {
        self.get(state)?.clone()
    }
}
