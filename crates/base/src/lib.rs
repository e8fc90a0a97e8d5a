//! This crate has the types and the small helpers that all parts of the judge share.

pub mod cancel;
pub mod file_system;
pub mod files;
pub mod from_text;
pub mod fuzz;
pub mod lexer;
pub mod limits;
pub mod text;
pub mod verdict;
