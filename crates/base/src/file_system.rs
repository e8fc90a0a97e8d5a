//! Hides the differences between the file systems of Unix and Windows.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

pub use system::*;

/// This character separates the folders of `PATH`, or of a class path.
pub const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Makes `path` absolute and resolves its links. On Windows the result lacks the `\\?\` that compilers cannot read.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    #[allow(clippy::disallowed_methods)]
    let real = fs::canonicalize(path)?;
    Ok(match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) => rest.strip_prefix("UNC\\").map_or(rest.into(), |share| format!(r"\\{share}").into()),
        None => real,
    })
}

/// Returns the current folder in the form of [`real_path`]. Windows would give it as it was typed: in any letter
/// case, or by its short name.
pub fn current_folder() -> io::Result<PathBuf> {
    std::env::current_dir().map(|here| if cfg!(windows) { real_path(&here).unwrap_or(here) } else { here })
}

/// Returns `path` with `/` between its parts, as names of problems and cases have on every system.
pub fn with_slashes(path: &str) -> String {
    path.replace(MAIN_SEPARATOR, "/")
}

/// Returns whether `path` belongs to a compiler or a library that is installed, and not to the user.
pub fn is_system(path: &Path) -> bool {
    const FOLDERS: &[&str] = &[
        "/usr/include",
        "/usr/local/include",
        "/usr/lib",
        // clang names the system's headers by way of its own folder.
        "/usr/bin/../lib",
        "/usr/bin/../include",
        "/bin/../lib",
        "/Library/Developer",
        "/opt/homebrew",
        "/usr/local/Cellar",
    ];
    /// MinGW may be unpacked anywhere, and gcc spells its folder in either letter case.
    static MINGW: LazyLock<Vec<String>> = LazyLock::new(|| {
        let search_path = std::env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
        let bins = std::env::split_paths(&search_path).filter(|bin| bin.join("gcc.exe").exists());
        let inner = ["include/", "lib/", "bin/../", "x86_64-w64-mingw32/", "i686-w64-mingw32/"];
        bins.flat_map(|bin| inner.map(|name| lowered(&bin.with_file_name(name)))).collect()
    });
    fn lowered(path: &Path) -> String {
        with_slashes(&path.to_string_lossy()).to_lowercase()
    }
    FOLDERS.iter().any(|folder| path.starts_with(folder))
        || path.as_os_str().as_encoded_bytes().starts_with(b"/Applications/Xcode")
        || MINGW.iter().any(|folder| (lowered(path) + "/").starts_with(folder))
}

/// Returns why `name` cannot name a file or a folder on this system.
pub fn fault_of_name(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |kind| stem.strip_prefix(kind).is_some_and(|rest| matches!(rest.as_bytes(), [b'0'..=b'9']));
    if !cfg!(windows) {
        None
    } else if ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
        || is_port("com")
        || is_port("lpt")
    {
        Some("Windows keeps that name for a device")
    } else if name.contains(|c: char| c < ' ' || "<>:\"\\|?*".contains(c)) || name.ends_with(['.', ' ']) {
        Some(r#"on Windows a name has none of <>:"\|?*, and does not end in a dot or a space"#)
    } else {
        None
    }
}

/// Windows refuses to replace, move or write a file that is open, and a virus scanner opens each new one
/// for a moment. So there `change` is tried for a second.
pub fn when_free<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match change() {
            // Access denied, and a sharing violation.
            Err(error) if cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32)) => {
                if started.elapsed() > Duration::from_secs(1) {
                    return Err(io::Error::new(
                        error.kind(),
                        format!("{error}; is it open in another program?"),
                    ));
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};

    use rustix::fs::{Access, access};

    use super::*;

    pub use std::os::unix::fs::{symlink as link_file, symlink as link_folder};

    /// A file's name may have one of these endings where a command leaves it out.
    pub const EXECUTABLE_ENDINGS: &[&str] = &[""];

    /// Converts a path that a tool has printed.
    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    /// Returns when the file last changed. Unlike its date, no program can set that.
    pub fn change_time(metadata: &Metadata) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
    }

    pub fn is_executable(path: &Path) -> bool {
        path.is_file() && access(path, Access::EXEC_OK).is_ok()
    }

    pub fn make_executable(path: &Path) -> io::Result<()> {
        fs::set_permissions(path, PermissionsExt::from_mode(0o755))
    }

    pub fn is_writable(folder: &Path) -> bool {
        access(folder, Access::WRITE_OK).is_ok()
    }

    pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    /// Waits until no other judge holds the file or folder `path`, and holds it while the result lives.
    pub fn lock(path: &Path) -> io::Result<File> {
        File::open(path).and_then(|file| file.lock().map(|()| file))
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::{FileExt, OpenOptionsExt};

    use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

    use super::*;

    pub use std::os::windows::fs::{symlink_dir as link_folder, symlink_file as link_file};

    pub const EXECUTABLE_ENDINGS: &[&str] = &["", ".exe", ".com", ".cmd", ".bat"];

    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    /// Returns the later of two dates, since a copy keeps its original's date and has a new time of creation.
    pub fn change_time(metadata: &Metadata) -> SystemTime {
        metadata.modified().ok().max(metadata.created().ok()).unwrap_or(SystemTime::UNIX_EPOCH)
    }

    pub fn is_executable(path: &Path) -> bool {
        let name = path.to_string_lossy().to_lowercase();
        EXECUTABLE_ENDINGS[1..].iter().any(|ending| name.ends_with(ending)) && path.is_file()
    }

    pub fn make_executable(_: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Tries to make a file in `folder`, since Windows cannot be asked.
    pub fn is_writable(folder: &Path) -> bool {
        let name = format!(".probe-{}-{:?}", std::process::id(), std::thread::current().id());
        open_exclusive(&folder.join(name)).is_ok()
    }

    /// A short read is no error of a file on a disk, so it is not tried again.
    pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let is_whole = file.seek_read(buffer, offset)? == buffer.len();
        if is_whole { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// A folder cannot be locked, and a lock on a file keeps its readers out. So a file beside them is held open.
    pub fn lock(path: &Path) -> io::Result<File> {
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(path);
        when_free(|| {
            loop {
                match open_exclusive(&folder.join(".judge-lock")) {
                    Err(error) if error.raw_os_error() == Some(32) => {
                        std::thread::sleep(Duration::from_millis(10))
                    }
                    opened => return opened,
                }
            }
        })
    }

    /// Opens a file that nobody else can open, and that is deleted when it is closed, by a kill too.
    fn open_exclusive(path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        options.share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(path)
    }
}
