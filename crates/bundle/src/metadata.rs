//! This module asks cargo for the packages that problems/Cargo.toml depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_toolchain::{Language, Tools};
use serde::Deserialize;

use super::tool;

#[derive(Deserialize)]
pub struct CargoPackage {
    id: String,
    pub name: String,
    pub version: String,
    /// A path dependency has no source.
    pub source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<CargoTarget>,
    #[serde(skip)]
    pub features: BTreeSet<String>,
    /// The map leads from a name in the package's code to the index of a package.
    #[serde(skip)]
    pub dependencies: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
pub struct CargoTarget {
    kind: Vec<String>,
    name: String,
    pub src_path: PathBuf,
    pub edition: String,
}

impl CargoPackage {
    fn target(&self, kinds: &[&str]) -> Option<&CargoTarget> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kinds.contains(&kind.as_str())))
    }

    pub fn library(&self) -> Option<&CargoTarget> {
        self.target(&["lib", "rlib", "dylib", "proc-macro"])
    }

    pub fn crate_name(&self) -> String {
        self.library().map_or(&self.name, |library| &library.name).replace('-', "_")
    }

    pub fn is_proc_macro(&self) -> bool {
        self.target(&["proc-macro"]).is_some()
    }

    pub fn has_build_script(&self) -> bool {
        self.target(&["custom-build"]).is_some()
    }

    pub fn is_from_crates_io(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.ends_with("/rust-lang/crates.io-index"))
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    /// Returns the package's features, if `tree` lists it. A line there is `std,alloc name v1.0.0 (/path)`.
    fn features_in(&self, tree: &str) -> Option<BTreeSet<String>> {
        let package = format!("{} v{}", self.name, self.version);
        let path = format!(" ({})", self.folder().display());
        tree.lines().find_map(|line| {
            let (features, rest) = line.split_once(' ')?;
            let origin = rest.strip_prefix(&package)?.trim_end_matches(" (*)");
            let is_downloaded = origin.is_empty()
                || origin.strip_prefix(" (").is_some_and(|place| !Path::new(place).is_absolute());
            let is_this = if self.source.is_some() { is_downloaded } else { origin == path };
            is_this.then(|| features.split_terminator(',').map(String::from).collect())
        })
    }
}

#[derive(Deserialize)]
struct CargoMetadata {
    packages: Vec<CargoPackage>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<ResolveNode>,
}

#[derive(Deserialize)]
struct ResolveNode {
    id: String,
    deps: Vec<ResolveEdge>,
    features: BTreeSet<String>,
}

#[derive(Deserialize)]
struct ResolveEdge {
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// A normal dependency has no kind.
    kind: Option<String>,
}

/// Returns the package of `manifest`, and then those that a solver is linked with, nearest first.
pub fn packages(manifest: &Path, rust: &Language, tools: &Tools) -> Result<Vec<CargoPackage>> {
    let cargo = |args: &[OsString]| tool::output(rust, Some("cargo"), args, tools);
    let ask = |line: &[&str]| {
        let common = ["--quiet", "--color=never", "--manifest-path"];
        cargo(&Vec::from_iter(line.iter().chain(&common).map(OsString::from).chain([manifest.into()])))
    };
    // Without a platform, cargo would download the dependencies of all the others.
    let version = cargo(&["-vV".into()])?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo names no host")?;
    let CargoMetadata { packages: mut unused, resolve } =
        serde_json::from_str(&ask(&["metadata", "--format-version=1", "--filter-platform", host])?)?;
    // The features in the metadata include those that only tests or other members of a workspace turn on.
    let tree = ask(&["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--format={f} {p}"])?;

    let node = |id: &str| resolve.nodes.iter().find(|node| node.id == id);
    let mut take = |id: &str| {
        let mut package = unused.swap_remove(unused.iter().position(|package| package.id == id)?);
        package.features =
            if package.is_proc_macro() { node(id)?.features.clone() } else { package.features_in(&tree)? };
        Some(package)
    };
    let mut packages = vec![take(&resolve.root).context("cargo does not list the package")?];
    let mut next = 0;
    while let Some(package) = packages.get(next) {
        let edges =
            node(&package.id).filter(|_| !package.is_proc_macro()).into_iter().flat_map(|node| &node.deps);
        for edge in edges.filter(|edge| edge.dep_kinds.iter().any(|edge| edge.kind.is_none())) {
            packages.extend(take(&edge.pkg));
            let index = packages.iter().position(|package| package.id == edge.pkg);
            packages[next].dependencies.extend(index.map(|index| (edge.name.clone(), index)));
        }
        next += 1;
    }
    Ok(packages)
}
