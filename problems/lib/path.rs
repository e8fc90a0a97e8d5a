//! The way back from the goal of a search.

use crate::bfs::Bfs;
use crate::marks::Marks;

impl<S: Clone, M: Marks<S>> Bfs<S, M> {
    /// A shortest path from the current level (at first, the starts) to a goal, both ends included.
    /// O(V + E) time; holds every state that it reaches, and four bytes more for each.
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// # use std::collections::HashSet;
    /// let path = Bfs::new(HashSet::new(), [1]).path_to(|&n| n == 10, |&n| [n + 1, n * 2]);
    /// assert_eq!(path, Some(vec![1, 2, 4, 5, 10]));
    /// ```
    pub fn path_to<I: IntoIterator<Item = S>>(
        mut self,
        mut is_goal: impl FnMut(&S) -> bool,
        mut expand: impl FnMut(&S) -> I,
    ) -> Option<Vec<S>> {
        // The states in the order found, and how many new ones each led to.
        let mut states = Vec::new();
        let mut children = Vec::new();
        let mut at = loop {
            let level_start = states.len();
            states.extend(self.level().iter().cloned());
            if let Some(place) = self.level().iter().position(&mut is_goal) {
                break level_start + place;
            }
            if !self.advance_counting(&mut expand, |count| children.push(count as u32)) {
                return None;
            }
        };

        // Children follow one another in the order of their parents, so one backward pass meets every ancestor.
        let mut path = vec![states[at].clone()];
        let mut first_child = states.len();
        for (parent, &count) in children.iter().enumerate().rev() {
            first_child -= count as usize;
            if first_child <= at {
                at = parent;
                path.push(states[at].clone());
            }
        }
        path.reverse();
        Some(path)
    }
}
