//! Builds and times whole processes.

use algo::scan::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A path for a file that the benchmark makes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Compiles a source file that lies beside this one.
pub fn compile(compiler: &str, flags: &[&str], source: &str, name: &str) -> Result<PathBuf, Error> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("lib/benches/speed").join(source);
    let program = scratch(name);
    match Command::new(compiler).args(flags).arg(source).arg("-o").arg(&program).status() {
        Ok(status) if status.success() => Ok(program),
        Ok(status) => Err(format!("{compiler}: {status}").into()),
        Err(error) => Err(format!("{compiler}: {error}").into()),
    }
}

/// The wall time of one run, in milliseconds.
pub fn once(command: &mut Command, input: &Path) -> Result<f64, Error> {
    // Cargo's library path slows every start alike, which would flatter the ratios.
    command.env_remove("LD_LIBRARY_PATH").stdin(File::open(input)?).stdout(Stdio::null());
    let start = Instant::now();
    match command.status()? {
        status if status.success() => Ok(start.elapsed().as_secs_f64() * 1000.0),
        status => Err(format!("{command:?}: {status}").into()),
    }
}

/// Each command's least wall time, in milliseconds. They take turns for two seconds and at least nine rounds,
/// so that other load on the machine hits all alike.
pub fn race(commands: &mut [Command], input: &Path) -> Result<Vec<f64>, Error> {
    let mut least = vec![f64::INFINITY; commands.len()];
    let (began, mut rounds) = (Instant::now(), 0);
    while rounds < 9 || began.elapsed() < Duration::from_secs(2) {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            *least = least.min(once(command, input)?);
        }
        rounds += 1;
    }
    Ok(least)
}

/// What all the commands print, up to any path, which may differ; an error if they do not agree.
pub fn answer(commands: &mut [Command], input: &Path) -> Result<String, Error> {
    let mut answers = Vec::new();
    for command in commands {
        let output = command.stdin(File::open(input)?).stdout(Stdio::piped()).output()?;
        answers
            .push(String::from_utf8_lossy(&output.stdout).lines().take(2).last().unwrap_or("").to_string());
    }
    answers.dedup();
    match &answers[..] {
        [answer] => Ok(answer.clone()),
        _ => Err(format!("the answers to {} differ: {answers:?}", input.display()).into()),
    }
}

/// Peak resident memory in MiB, if GNU time is there to tell. A child of this large process would count its
/// parent's memory as its own; one of the small `time` does not.
pub fn memory(program: &str, input: &Path) -> Option<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M", program]).stdin(File::open(input).ok()?).stdout(Stdio::null());
    let kibibytes: f64 = String::from_utf8(time.output().ok()?.stderr).ok()?.trim().parse().ok()?;
    Some(kibibytes / 1024.0)
}
