//! The Rust bundler is given a graph of crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A crate's id is its index in [`RustInput::crates`].
pub type CrateId = usize;

pub const SOLVER: CrateId = 0;

pub struct RustInput {
    /// The solver comes first, and then every library that it depends on, directly or not.
    pub crates: Vec<Crate>,
    /// The bundle will be compiled in this edition.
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
    /// Cargo turns these features on for the crate.
    pub features: BTreeSet<String>,
    /// Each dependency is under the name that the crate's code uses.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The crate stays a dependency of the bundle, instead of being inlined.
    pub is_external: bool,
    pub is_proc_macro: bool,
    /// The crate comes from a registry or from git, so a line in it is of little use to the user.
    pub is_downloaded: bool,
}
