//! What a problem's inputs look like. Nothing here starts a program.

pub mod leetcode;
pub mod spec;
