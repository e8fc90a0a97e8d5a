//! Works out which symbolic links a move of folders would break, and what they have to say after it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use judge_base::file_system::real_path;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::cases::is_hidden;

#[derive(Clone, Serialize, Deserialize)]
pub struct Relink {
    /// `path` says where the link is before the move.
    pub path: PathBuf,
    pub old_target: PathBuf,
    pub new_target: PathBuf,
    pub is_folder: bool,
}

/// Returns the links below `roots` that lead into or out of a folder that moves. `moves` has each one's old and new
/// path.
pub fn affected(roots: &[PathBuf], moves: &[(PathBuf, PathBuf)]) -> Vec<Relink> {
    // A link may name a folder by either of its paths.
    let real_moves = moves.iter().map(|(from, to)| (with_real_parent(from), with_real_parent(to)));
    let moves: Vec<_> = real_moves.chain(moves.iter().cloned()).collect();
    let after = |path: &Path| {
        let moved = moves.iter().find_map(|(from, to)| Some(normal(&to.join(path.strip_prefix(from).ok()?))));
        moved.unwrap_or_else(|| path.to_owned())
    };
    let sources = moves.iter().map(|(from, _)| with_real_parent(from));
    let links: BTreeSet<PathBuf> =
        roots.iter().flat_map(real_path).chain(sources).flat_map(links_below).collect();
    let relink = |path: PathBuf| {
        let old_target = fs::read_link(&path).ok()?;
        let mut destination = normal(&path.parent()?.join(&old_target));
        // A `..` that follows another link does not undo it.
        if let Some(real) =
            real_path(&path).ok().filter(|real| real_path(&destination).ok().as_ref() != Some(real))
        {
            destination = real;
        }
        let new_path = after(&path);
        let new_destination = after(&destination);
        let new_target = match old_target.is_absolute() {
            true => new_destination.clone(),
            false => relative(new_path.parent()?, &new_destination),
        };
        let is_affected = (new_path != path || new_destination != destination) && new_target != old_target;
        is_affected.then(|| Relink { is_folder: path.is_dir(), path, old_target, new_target })
    };
    links.into_iter().filter_map(relink).collect()
}

/// Hidden folders and cargo's hold nothing of the user's.
fn links_below(root: PathBuf) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let is_left_out = is_hidden(entry.file_name()) || entry.path().ends_with("problems/target");
        entry.depth() == 0 || !(entry.file_type().is_dir() && is_left_out)
    };
    let entries = WalkDir::new(root).follow_root_links(false).into_iter().filter_entry(is_wanted).flatten();
    entries.filter(DirEntry::path_is_symlink).map(DirEntry::into_path)
}

/// Returns `path` with the links in its folders resolved. It need not exist.
fn with_real_parent(path: &Path) -> PathBuf {
    let resolved = |above: &Path| Some(real_path(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().skip(1).find_map(resolved).unwrap_or_else(|| path.to_owned())
}

/// Returns an absolute `path` without `.` and `..`.
fn normal(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Returns the way from `folder` to `path`.
fn relative(folder: &Path, path: &Path) -> PathBuf {
    let common = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(common).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(common)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}
