//! Code that your Rust solvers share, as `algo::...`. `judge bundle` copies in what a solver uses.
