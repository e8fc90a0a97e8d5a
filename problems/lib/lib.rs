//! Algorithms that the solvers share.
