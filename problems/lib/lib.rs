//! Algorithms that the solvers share. It needs only `std`, and Rust 1.75 or later.
//!
//! A bundle holds just the modules that its solver reaches, so each stays small and leans on few others.

pub mod bfs;
pub mod bidirectional;
pub mod grid;
pub mod marks;
pub mod random;
pub mod scan;
