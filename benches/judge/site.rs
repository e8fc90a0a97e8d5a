//! A temporary folder to measure in.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::measure::{self, Contender};

pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }
"#;

pub const SUM_RS: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

pub struct Site(TempDir);

impl Site {
    pub fn new() -> Result<Self> {
        Ok(Self(TempDir::new()?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file piece by piece, since a child's peak memory starts from this process's.
    pub fn write(&self, name: &str, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("no folder")?)?;
        let mut file = BufWriter::new(File::create(path)?);
        pieces.into_iter().try_for_each(|piece| file.write_all(piece.as_ref()))?;
        Ok(file.flush()?)
    }

    /// Writes `count` cases for the sum of two numbers, named by their number.
    pub fn sums(&self, folder: &str, count: usize) -> Result<()> {
        (0..count).try_for_each(|number| {
            self.write(&format!("{folder}/{number}.in"), [format!("{number} 1\n")])?;
            self.write(&format!("{folder}/{number}.out"), [format!("{}\n", number + 1)])
        })
    }

    /// Compiles `source` into the static executable `name`.
    pub fn compile(&self, name: &str, source: &str) -> Result<()> {
        self.write(&format!("{name}.c"), [source])?;
        self.run(&format!("cc -O2 -static {name}.c -o {name}"))
    }

    /// Returns the command for `line`, split as a shell would split it. The word `judge` is the executable under
    /// test.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap_or_default();
        let mut command =
            Command::new(if words[0] == "judge" { env!("CARGO_BIN_EXE_judge") } else { &words[0] });
        command.args(&words[1..]).current_dir(self.path("")).env("XDG_CACHE_HOME", self.path("cache"));

        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Result<()> {
        measure::finish(&mut self.command(line), 0).map(drop)
    }

    pub fn contender<'a>(&'a self, name: &'a str, line: &str) -> Contender<'a> {
        let mut command = self.command(line);
        Contender::new(name, move || measure::finish(&mut command, 0))
    }

    /// Returns a contender whose command has to exit with 1, as the judge does when a solver fails.
    pub fn failing<'a>(&'a self, name: &'a str, line: &str) -> Contender<'a> {
        let mut command = self.command(line);
        Contender::new(name, move || measure::finish(&mut command, 1))
    }

    /// Returns a contender for another tool, which is left out unless the command `probe` succeeds.
    pub fn peer<'a>(&'a self, name: &'a str, probe: &str, line: &str) -> Contender<'a> {
        if self.run(probe).is_ok() { self.contender(name, line).briefly() } else { Contender::absent(name) }
    }

    pub fn oj(&self, arguments: &str) -> Contender<'_> {
        self.peer("oj", "oj --help", &format!("oj test --silent {arguments}"))
    }
}
