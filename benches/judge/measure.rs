//! Times contenders in turns, and prints them beside each other.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Does the work once, and returns the peak resident KiB of its largest process, where that is known.
type Work<'a> = Box<dyn FnMut() -> Result<Option<i64>> + 'a>;

pub struct Contender<'a> {
    name: &'a str,
    work: Option<Work<'a>>,
    /// A slow peer takes no more turns once it has had this long.
    patience: Duration,
    times: Vec<Duration>,
    peak_kib: Option<i64>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'a str, work: impl FnMut() -> Result<Option<i64>> + 'a) -> Self {
        Self { work: Some(Box::new(work)), ..Self::absent(name) }
    }

    pub fn absent(name: &'a str) -> Self {
        Self { name, work: None, patience: Duration::MAX, times: Vec::new(), peak_kib: None }
    }

    pub fn briefly(self) -> Self {
        Self { patience: Duration::from_secs(15), ..self }
    }

    /// Does `before` ahead of each turn, on the clock.
    pub fn after(mut self, mut before: impl FnMut() -> Result<()> + 'a) -> Self {
        self.work = self.work.map(|mut work| Box::new(move || before().and_then(|()| work())) as Work);
        self
    }

    fn take_turn(&mut self) -> Result<()> {
        if let Some(work) = self.work.as_mut().filter(|_| self.times.iter().sum::<Duration>() < self.patience)
        {
            let started = Instant::now();
            self.peak_kib = self.peak_kib.max(work().context(self.name.to_owned())?);
            self.times.push(started.elapsed());
        }
        Ok(())
    }

    fn median(&mut self) -> Option<f64> {
        self.times.sort_unstable();
        self.times.get(self.times.len() / 2).map(Duration::as_secs_f64)
    }
}

/// Prints each contender's median wall time, and its ratio to the first one's.
pub fn race(title: &str, rounds: usize, mut contenders: Vec<Contender>) -> Result<()> {
    println!("\n{title}");
    for _ in 0..rounds {
        contenders.iter_mut().try_for_each(Contender::take_turn)?;
    }
    let base = contenders[0].median().context("the first contender did not run")?;
    for contender in &mut contenders {
        let peak =
            contender.peak_kib.map(|kib| format!("{:>8.1} MiB", kib as f64 / 1024.0)).unwrap_or_default();
        match contender.median() {
            Some(time) => {
                println!("  {:<28}{:>10.1} ms{:>9.2}x{peak}", contender.name, time * 1e3, time / base)
            }
            None => println!("  {:<28}not installed, so left out", contender.name),
        }
    }
    Ok(())
}

/// Runs `command`, which has to exit with `code`.
pub fn finish(command: &mut Command, code: i32) -> Result<Option<i64>> {
    let child = command.spawn().with_context(|| format!("{command:?}"))?;
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let waited = unsafe { libc::wait4(child.id() as i32, &mut status, 0, &mut usage) };
    ensure!(waited > 0 && status == code << 8, "{command:?} failed");
    Ok(Some(usage.ru_maxrss))
}
