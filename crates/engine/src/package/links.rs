//! The format lets a link lead only to another file of its package. The judge would follow any other with the
//! user's rights, and hand what it leads to to the package's programs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_base::file_system::real_path;
use judge_base::files::{self, About};

use super::metadata::TIME_LIMIT_FILE;

/// The judge never reads these folders. Their links often lead to a contest's common files.
const UNREAD: [&str; 5] = ["attachments", "generators", "problem_statement", "solution", "statement"];

/// Refuses a package in which a link leads outside, or nowhere: its target could appear during the run.
pub fn check(package: &Path) -> Result<()> {
    let root = real_path(package).reading(package)?;
    let mut waiting = files::entries(&root)?;
    waiting.retain(|path| !UNREAD.contains(&files::name(path).as_str()));
    waiting.push(root.join(TIME_LIMIT_FILE));
    let mut seen = HashSet::new();
    while let Some(mut path) = waiting.pop() {
        if let Ok(target) = fs::read_link(&path) {
            let link = format!("{} is a link to {}", files::shown(&path), files::shown(&target));
            path = real_path(&path).with_context(|| format!("{link}, which cannot be found"))?;
            ensure!(
                path.starts_with(&root),
                "{link}, which is outside the package; if its programs may see that, put a copy in the link's place"
            );
        }
        if path.is_dir() && seen.insert(path.clone()) {
            waiting.extend(files::entries(&path)?);
        }
    }
    Ok(())
}
