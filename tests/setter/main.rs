//! input.spec, probing, stress testing, and problem packages.

mod forks;
mod planted;
mod probe;
mod search;
mod spec;
mod stress;
mod sub_tests;
#[path = "../support/mod.rs"]
mod support;
mod verify;
