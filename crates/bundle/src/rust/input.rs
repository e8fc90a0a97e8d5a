//! What the Rust bundler is given: a graph of crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// An index into [`RustInput::crates`].
pub type CrateId = usize;

pub const SOLVER: CrateId = 0;

pub struct RustInput {
    /// The solver, and then every library that it depends on, directly or not.
    pub crates: Vec<Crate>,
    /// The edition that the bundle will be compiled in.
    pub edition: u16,
    pub for_leetcode: bool,
    /// Past this many bytes, the libraries are compacted.
    pub size_limit: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Crate {
    pub name: String,
    pub root_file: PathBuf,
    pub edition: u16,
    /// Its cargo features that are on.
    pub features: BTreeSet<String>,
    /// By the name that its code uses.
    pub dependencies: BTreeMap<String, CrateId>,
    /// It stays a dependency of the bundle, instead of being inlined.
    pub is_external: bool,
    pub is_proc_macro: bool,
    /// It comes from a registry or from git, so a line in it is of little use to the user.
    pub is_downloaded: bool,
}
