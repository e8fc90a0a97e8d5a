//! Breadth-first search over any state, a level at a time.

use crate::marks::Marks;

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
        let level = starts.into_iter().filter(|start| marks.mark(start)).collect();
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
    pub fn advance<I: IntoIterator<Item = S>>(&mut self, expand: impl FnMut(&S) -> I) -> bool {
        self.advance_counting(expand, |_| {})
    }

    /// `advance`, which also tells `found` how many new states each state of the level led to.
    #[inline]
    pub(crate) fn advance_counting<I: IntoIterator<Item = S>>(
        &mut self,
        mut expand: impl FnMut(&S) -> I,
        mut found: impl FnMut(usize),
    ) -> bool {
        let next = &mut self.spare;
        next.clear();
        for state in &self.level {
            let before = next.len();
            for neighbour in expand(state) {
                // Pushing and taking back beats an `if`: a processor cannot guess which states are new.
                let kept = next.len() + usize::from(self.marks.mark(&neighbour));
                next.push(neighbour);
                next.truncate(kept);
            }
            found(next.len() - before);
        }
        self.depth += usize::from(!self.level.is_empty());
        std::mem::swap(&mut self.level, next);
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
        mut is_goal: impl FnMut(&S) -> bool,
        mut expand: impl FnMut(&S) -> I,
    ) -> Option<usize> {
        while !self.level.iter().any(&mut is_goal) {
            if !self.advance(&mut expand) {
                return None;
            }
        }
        Some(self.depth)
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
}
