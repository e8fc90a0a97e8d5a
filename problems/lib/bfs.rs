//! Breadth-first search over any state, a level at a time.

use crate::marks::{Marks, Trail};

/// A search in progress: the states at one distance from the starts, and the marks on all that it has met.
///
/// The graph is a closure, `expand`, from a state to the states one step on. A search calls it at most once
/// for each state. Below, V counts the states that the search reaches, and E the steps out of them.
///
/// ```
/// use algo::bfs::Bfs;
/// use std::collections::HashSet;
///
/// // From 1 to 10, by adding one or by doubling: 1, 2, 4, 5, 10.
/// let steps = Bfs::new(HashSet::new(), [1]).distance_to(|&n| n == 10, |&n| [n + 1, n * 2]);
/// assert_eq!(steps, Some(4));
/// ```
pub struct Bfs<S, M> {
    pub(crate) marks: M,
    level: Vec<S>,
    /// The level before this one, whose memory the next one reuses.
    spare: Vec<S>,
    depth: usize,
}

impl<S, M: Marks<S>> Bfs<S, M> {
    /// A search from all of `starts` at once. O(starts).
    ///
    /// It never enters a state that is marked already, not even a start: walls can be given as marks.
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// let search = Bfs::new(vec![false, true, false], [0, 1, 2, 0]);
    /// assert_eq!(search.level(), [0, 2]);
    /// ```
    pub fn new(mut marks: M, starts: impl IntoIterator<Item = S>) -> Self {
        let level = starts.into_iter().filter(|start| marks.mark(start, None)).collect();
        Self { marks, level, spare: Vec::new(), depth: 0 }
    }

    /// The states at distance [`depth`](Self::depth), in the order found; none once the search is over. O(1).
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// assert_eq!(Bfs::new(vec![false; 9], [7, 3]).level(), [7, 3]);
    /// ```
    pub fn level(&self) -> &[S] {
        &self.level
    }

    /// The distance from the starts to the current level; once the search is over, the number of levels. O(1).
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// let mut search = Bfs::new(vec![false; 3], [0]);
    /// while search.advance(|&n| [(n + 1) % 3]) {}
    /// assert_eq!(search.depth(), 3);
    /// ```
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Moves on to the next level, and tells whether it holds any state. O(the steps out of this level).
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// let children = [vec![1, 2], vec![3], vec![], vec![]];
    /// let mut search = Bfs::new(vec![false; 4], [0]);
    /// assert!(search.advance(|&node| children[node].iter().copied()));
    /// assert_eq!((search.depth(), search.level()), (1, &[1, 2][..]));
    /// ```
    #[inline]
    pub fn advance<I: IntoIterator<Item = S>>(&mut self, mut expand: impl FnMut(&S) -> I) -> bool {
        let mut next = std::mem::take(&mut self.spare);
        next.clear();
        for state in &self.level {
            for neighbour in expand(state) {
                if self.marks.mark(&neighbour, Some(state)) {
                    next.push(neighbour);
                }
            }
        }
        self.depth += usize::from(!self.level.is_empty());
        self.spare = std::mem::replace(&mut self.level, next);
        !self.level.is_empty()
    }

    /// The fewest steps from a start to a goal. O(V + E) time; holds the marks and two levels.
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// let by_twos = |&n: &usize| [(n + 2) % 10];
    /// assert_eq!(Bfs::new(vec![false; 10], [0]).distance_to(|&n| n == 6, by_twos), Some(3));
    /// assert_eq!(Bfs::new(vec![false; 10], [0]).distance_to(|&n| n == 7, by_twos), None);
    /// ```
    pub fn distance_to<I: IntoIterator<Item = S>>(
        mut self,
        is_goal: impl FnMut(&S) -> bool,
        expand: impl FnMut(&S) -> I,
    ) -> Option<usize> {
        self.advance_to(is_goal, expand).map(|_| self.depth)
    }

    /// A shortest path from a start to a goal, both ends included. O(V + E).
    /// Panics if the trail could not hold one of its steps.
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// # use std::collections::HashMap;
    /// let path = Bfs::new(HashMap::new(), [1]).path_to(|&n| n == 10, |&n| [n + 1, n * 2]);
    /// assert_eq!(path, Some(vec![1, 2, 4, 5, 10]));
    /// ```
    pub fn path_to<I: IntoIterator<Item = S>>(
        mut self,
        is_goal: impl FnMut(&S) -> bool,
        expand: impl FnMut(&S) -> I,
    ) -> Option<Vec<S>>
    where
        M: Trail<S>,
    {
        let place = self.advance_to(is_goal, expand)?;
        let goal = self.level.swap_remove(place);
        let mut path = Vec::with_capacity(self.depth + 1);
        path.extend(std::iter::successors(Some(goal), |state| self.marks.parent(state)));
        assert_eq!(path.len(), self.depth + 1, "the trail lost a step of the path");
        path.reverse();
        Some(path)
    }

    /// Each state from the current level on, with its distance, nearest first. Lazy; O(V + E) in all.
    ///
    /// ```
    /// # use algo::bfs::Bfs;
    /// let mut table = [None; 6];
    /// for (n, distance) in Bfs::new(vec![false; 6], [0]).distances(|&n| [(n + 2) % 6]) {
    ///     table[n] = Some(distance);
    /// }
    /// assert_eq!(table, [Some(0), None, Some(1), None, Some(2), None]);
    /// ```
    pub fn distances<I: IntoIterator<Item = S>>(
        mut self,
        mut expand: impl FnMut(&S) -> I,
    ) -> impl Iterator<Item = (S, usize)>
    where
        S: Clone,
    {
        let mut given = 0;
        std::iter::from_fn(move || {
            if given == self.level.len() {
                self.advance(&mut expand);
                given = 0;
            }
            let state = self.level.get(given)?.clone();
            given += 1;
            Some((state, self.depth))
        })
    }

    /// Advances to the first level that holds a goal, and returns its place there.
    #[inline]
    fn advance_to<I: IntoIterator<Item = S>>(
        &mut self,
        mut is_goal: impl FnMut(&S) -> bool,
        mut expand: impl FnMut(&S) -> I,
    ) -> Option<usize> {
        loop {
            let place = self.level.iter().position(&mut is_goal);
            if place.is_some() || !self.advance(&mut expand) {
                return place;
            }
        }
    }
}
