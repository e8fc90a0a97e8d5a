//! Stress testing, and problem packages.

mod planted;
mod stress;
#[path = "../support/mod.rs"]
mod support;
mod verify;
