//! Breadth-first search from both ends.

use crate::bfs::Bfs;
use crate::marks::Marks;

/// The fewest steps from a start of `from` to a start of `to`, always growing the smaller frontier.
///
/// Both searches must be new, with the same walls marked. `forward` gives the states one step after a state, and
/// `backward` those one step before it: in an undirected graph, the same closure.
///
/// O(V + E) at worst. With b steps out of each state and an answer of d, it meets about 2·b^(d/2) states where a
/// search from one end meets b^d.
///
/// ```
/// use algo::{bfs::Bfs, bidirectional};
///
/// let around = |&hour: &usize| [(hour + 1) % 12, (hour + 11) % 12];
/// let search_from = |hour| Bfs::new(vec![false; 12], [hour]);
/// assert_eq!(bidirectional::distance(search_from(2), search_from(9), around, around), Some(5));
/// ```
pub fn distance<S, M: Marks<S>, I: IntoIterator<Item = S>, J: IntoIterator<Item = S>>(
    mut from: Bfs<S, M>,
    mut to: Bfs<S, M>,
    mut forward: impl FnMut(&S) -> I,
    mut backward: impl FnMut(&S) -> J,
) -> Option<usize> {
    let touches = |a: &Bfs<S, M>, b: &Bfs<S, M>| a.level().iter().any(|state| b.marks.is_marked(state));
    let mut met = touches(&from, &to);
    while !from.level().is_empty() && !to.level().is_empty() {
        if met {
            // They had not met a level ago, so they meet on both frontiers.
            return Some(from.depth() + to.depth());
        }
        met = if from.level().len() <= to.level().len() {
            from.advance(&mut forward) && touches(&from, &to)
        } else {
            to.advance(&mut backward) && touches(&to, &from)
        };
    }
    None
}
