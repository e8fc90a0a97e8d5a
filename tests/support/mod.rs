//! Drives the real executable in a folder of its own.
#![allow(dead_code)]

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// These solvers print the sum of all the numbers that they read.
pub const SUM_RS: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}
"#;
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long sum = 0, x; while (scanf("%ld", &x) == 1) sum += x; printf("%ld\n", sum); }
"#;

/// This language lets a shell script play a role, which needs no compiler.
pub const SHELL_LANGUAGE: &str = "[languages.shell]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";

pub struct Lab {
    folder: TempDir,
    shares_headers: bool,
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self { folder: TempDir::new().unwrap(), shares_headers: false };
        for name in ["work", "tmp"] {
            fs::create_dir(lab.folder.path().join(name)).unwrap();
        }
        lab
    }

    /// Makes a lab with a judge.toml that knows shell scripts.
    pub fn workspace() -> Self {
        let lab = Self::new();
        lab.write("judge.toml", SHELL_LANGUAGE);
        lab
    }

    /// Has the judge precompile `<bits/stdc++.h>` once for all such labs, which pays where many builds have the
    /// same flags. The lab needs a judge.toml, or its builds would be left in the shared cache.
    pub fn sharing_headers(self) -> Self {
        // Under Wine, the path of the shared folder would not count as absolute.
        Self { shares_headers: cfg!(unix), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("work").join(name)
    }

    /// Returns the judge's TMPDIR.
    pub fn temporary(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes `NAME.in` and `NAME.out`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), answer)
    }

    /// Returns the files below `name`, hidden ones too, sorted.
    pub fn files(&self, name: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(name)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|entry| entry.path().strip_prefix(self.path(name)).unwrap().display().to_string()).collect()
    }

    /// Returns a command that runs `program` in the lab, apart from the user's own caches and settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        // A header that is made in the background would come too late for most tests, and go with the lab.
        let (cache, precompile) = match self.shares_headers {
            true => (shared("cache"), "wait"),
            false => (self.folder.path().join("cache"), "never"),
        };
        command
            .env("XDG_CACHE_HOME", cache)
            .env("JUDGE_PRECOMPILE", precompile)
            .envs(path_with_bare_python().map(|path| ("PATH", path)))
            .envs(["TMPDIR", "TMP"].map(|name| (name, self.temporary())));
        for name in ["CARGO_PKG_NAME", "NO_COLOR", "CLICOLOR_FORCE", "VISUAL", "EDITOR"] {
            command.env_remove(name);
        }
        command
    }

    /// Returns a command that runs javac without the optimising compiler, which does not pay in so short a run.
    pub fn javac(&self) -> Command {
        let mut command = self.program("javac");
        command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
        command
    }

    /// Returns the judge's command for `line`, split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(JUDGE);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn judge(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn judge_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        Run::of(self.command(line).stdin(stdin))
    }

    /// Runs `judge test ARGS --format json`.
    pub fn test(&self, args: &str) -> Run {
        self.judge(&format!("test {args} --format json"))
    }

    /// Runs a shell script in which `judge` is the executable.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(
            self.program("sh").arg("-c").arg(format!("judge() {{ \"$0\" \"$@\"; }}; {script}")).arg(JUDGE),
        )
    }

    /// Starts the judge, with both its outputs going to the file `log`.
    pub fn start(&self, line: &str) -> Background {
        self.start_command(&mut self.command(line))
    }

    pub fn start_command(&self, command: &mut Command) -> Background {
        let log = fs::File::create(self.folder.path().join("log")).unwrap();
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Background { child, log: self.folder.path().join("log") }
    }
}

pub struct Background {
    pub child: Child,
    log: PathBuf,
}

impl Background {
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str, times: usize) {
        assert!(eventually(|| self.log().matches(text).count() >= times), "no {text:?} in:\n{}", self.log());
    }

    /// Sends `signal` and returns the exit status.
    #[cfg(unix)]
    pub fn end_with(&mut self, signal: rustix::process::Signal) -> Option<i32> {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let run = Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) };
        // A solver's panic names a file of its own, and one of the judge's names a crate's.
        let mut places = run.stderr.split("panicked at ").skip(1).filter_map(|rest| rest.split(':').next());
        let is_judges = |place: &str| {
            ["src", "crates"].iter().any(|folder| place.starts_with(folder)) || place.contains("registry")
        };
        assert!(run.status != Some(101) && !places.any(is_judges), "{run:#?}");
        run
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on stdout or stderr.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Returns one field of every result, joined by spaces.
    #[track_caller]
    pub fn column(&self, field: &str) -> String {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        self.json()["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| text(&result[field]))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Asserts that the results have `verdicts`, which are separated by spaces.
    #[track_caller]
    pub fn gives(&self, verdicts: &str) -> &Self {
        assert_eq!(self.column("verdict"), verdicts, "\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Waits, generously, for `condition`.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > Duration::from_secs(60) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// Returns whether `tool` is installed. A test that lacks it says so and passes, except in CI.
pub fn has(tool: &str) -> bool {
    let option = match tool {
        "go" => "version",
        "kotlinc" => "-help",
        _ => "--version",
    };
    let found = Command::new(tool).arg(option).output().is_ok_and(|output| output.status.success());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "CI has to install {tool}");
        // Straight to stderr, which the test harness does not capture.
        let _ = writeln!(
            std::io::stderr(),
            "skipped in {}: no {tool}",
            std::thread::current().name().unwrap_or("a test")
        );
    }
    found
}

/// Returns the path of something that all tests share, and that lasts from one run of them to the next.
fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Returns a PATH that starts with an empty virtual environment of the installed Python. The tests start Python
/// thousands of times, and a version manager's shim and the hooks of installed packages can take most of a start.
fn path_with_bare_python() -> Option<&'static OsString> {
    static PATH: OnceLock<Option<OsString>> = OnceLock::new();
    let make = || {
        let python = || Command::new("python3");
        let mut identity = DefaultHasher::new();
        identity.write(
            &python().args(["-c", "import sys; print(sys.executable, sys.version)"]).output().ok()?.stdout,
        );
        let folder = shared(&format!("python-{:x}", identity.finish()));
        if !folder.exists() {
            let draft = TempDir::new_in(shared("")).ok()?;
            let made = python().args(["-m", "venv", "--without-pip"]).arg(draft.path()).output().ok()?;
            // This fails only where another process was quicker.
            let _ = made.status.success().then(|| fs::rename(draft.path(), &folder));
        }
        let others = std::env::var_os("PATH")?;
        std::env::join_paths([folder.join("bin")].into_iter().chain(std::env::split_paths(&others))).ok()
    };
    PATH.get_or_init(|| cfg!(unix).then(make).flatten()).as_ref()
}

/// Compiles tests/support/rogue.c once, and returns the path of the executable.
pub fn rogue() -> &'static str {
    static PATH: OnceLock<String> = OnceLock::new();
    PATH.get_or_init(|| {
        let draft = shared(&format!("rogue-{}", std::process::id()));
        let path = shared("rogue");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/rogue.c");
        assert!(
            Command::new("cc")
                .args(["-O0", "-pthread", source, "-o"])
                .arg(&draft)
                .status()
                .unwrap()
                .success()
        );
        fs::rename(draft, &path).unwrap();
        shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
    })
}
