//! The empty folder in which a launcher's programs run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use judge_base::files;

use super::Launcher;

/// The folder is made once and kept while it stays empty, since making one for each case is slow.
pub struct WorkFolder {
    pub path: PathBuf,
    folders_made: u64,
}

impl WorkFolder {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        let path = scratch.join("work");
        fs::create_dir(&path)?;
        Ok(Self { path, folders_made: 0 })
    }

    /// Empties the folder. That happens before a run and not after, so that the judge can see what the last run left.
    pub fn tidy(&mut self) -> io::Result<()> {
        if fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(());
        }
        // The folder gets a new name, since what a program leaves may not be removable.
        let _ = fs::remove_dir_all(&self.path);
        self.folders_made += 1;
        self.path.set_file_name(format!("work{}", self.folders_made));
        fs::create_dir(&self.path)
    }
}

impl Launcher {
    /// Returns the names of the files that the launcher's last program left in the work folder.
    pub fn leftovers(&self) -> Vec<String> {
        let entries = |folder: &Path| files::entries(folder).unwrap_or_default();
        let work = entries(self.folder()).into_iter().rfind(|path| files::name(path).starts_with("work"));
        work.iter().flat_map(|folder| entries(folder)).map(|path| files::name(&path)).collect()
    }
}
