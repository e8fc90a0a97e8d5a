//! Runs a traced build, and turns what it writes into lines of the user's source.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Read};
use std::time::Duration;

use anyhow::Result;
use judge_base::cancel::Cancel;
use judge_base::file_system::is_system;
use judge_base::files::{self, About};
use judge_base::limits::{Limits, MIB};
use judge_toolchain::{Profile, Program, SAMPLE_STARTS, TRACE_VARIABLE};

use super::{Pipeline, Request};
use crate::check::Location;
use crate::run::{Activity, Engine, Events, Hotspot};

/// A solver is sampled for its time limit, but for no longer than this.
const LONGEST_SAMPLING: Duration = Duration::from_secs(1);
const LEAST_SAMPLES: usize = 10;
/// Where no line has this share of the samples, the time went to no one place.
const LEAST_SHARE: f64 = 0.2;
const LONGEST_TRACE: u64 = 16 * MIB;

pub struct Tracer<'a> {
    engine: &'a Engine,
    pub program: Program,
    /// For each frame or site that has been looked up, these are its lines from the innermost inlined call on. A line
    /// that is not the user's is `None`.
    lines: HashMap<String, Vec<Option<Location>>>,
}

impl<'a> Pipeline<'a> {
    /// Builds `solution` in a traced `profile`. Returns `None` where it has no such build, or that fails.
    pub fn tracer(&self, request: &Request, solution: &str, profile: Profile) -> Result<Option<Tracer<'a>>> {
        let Some(request) = self.in_profile(request, solution, profile) else { return Ok(None) };
        let silent = Pipeline { events: &Events::default(), ..*self };
        let program = silent.prepare(request)?.solution(solution).ok();
        Ok(program.map(|program| Tracer { engine: self.engine, program, lines: HashMap::new() }))
    }

    /// Returns the line of the user's own code on which `solution` spends its time on `input`.
    pub fn hotspot(&self, request: &Request, solution: &str, input: &fs::File) -> Result<Option<Hotspot>> {
        if request.problem.as_ref().is_some_and(|problem| problem.is_interactive()) {
            return Ok(None);
        }
        self.events.busy(Activity::Sampling);
        let Some(mut tracer) = self.tracer(request, solution, Profile::Sampled)? else { return Ok(None) };
        let limits = request.rules.limits;
        let limits = Limits { time: limits.time.min(LONGEST_SAMPLING), ..limits };
        let trace = tracer.run(input, &limits, &mut io::sink(), self.cancel)?.0;
        let lines: Vec<&str> = trace.lines().collect();
        let samples: Vec<&[&str]> =
            lines.split(|line| SAMPLE_STARTS.iter().any(|start| line.starts_with(start))).collect();
        // The first half may have gone into reading the input.
        let samples = &samples[samples.len() / 2..];
        tracer.look_up(samples.iter().copied().flatten().copied(), self.cancel)?;
        let own_folder = tracer.program.inputs.first().and_then(|source| source.parent());
        let mut counts: BTreeMap<_, (usize, &Location)> = BTreeMap::new();
        for frames in samples {
            let mut lines = frames.iter().flat_map(|frame| tracer.lines_of(frame)).flatten();
            if let Some(line) = lines.find(|line| line.file.parent() == own_folder) {
                counts.entry((&line.file, line.line)).or_insert((0, line)).0 += 1;
            }
        }
        let most = counts.into_values().max_by_key(|(count, _)| *count);
        let hotspot = most.map(|(count, line)| Hotspot {
            location: line.clone(),
            share: count as f64 / samples.len() as f64,
        });
        Ok(hotspot.filter(|hotspot| samples.len() >= LEAST_SAMPLES && hotspot.share >= LEAST_SHARE))
    }
}

impl Tracer<'_> {
    /// Returns the trace, and whether the run ended cleanly.
    pub fn run(
        &self,
        input: &fs::File,
        limits: &Limits,
        output: &mut dyn io::Write,
        cancel: &Cancel,
    ) -> Result<(String, bool)> {
        let trace = self.engine.scratch_file(b"")?;
        let mut program = self.program.clone();
        program.command.env.push((TRACE_VARIABLE.into(), trace.path.display().to_string()));
        let ended = self.engine.produce(&program, limits, (Some(input), output), cancel)?;
        let mut text = Vec::new();
        (&trace.file).take(LONGEST_TRACE).read_to_end(&mut text).reading(&trace.path)?;
        Ok((String::from_utf8_lossy(&text).into(), ended.is_ok()))
    }

    /// Returns the lines of a frame or a site that has been looked up.
    pub fn lines_of(&self, frame: &str) -> &[Option<Location>] {
        self.lines.get(frame).map_or(&[], Vec::as_slice)
    }

    /// Finds the lines of `frames`. Without `addr2line`, an address has none.
    pub fn look_up<'t>(&mut self, frames: impl Iterator<Item = &'t str>, cancel: &Cancel) -> Result<()> {
        let mut addresses = Vec::new();
        for frame in frames {
            if self.lines.contains_key(frame) {
                continue;
            }
            let is_address = frame.starts_with("0x");
            addresses.extend(is_address.then_some(frame));
            let lines = (!is_address).then(|| Location::named_in(frame, &self.program.inputs));
            self.lines.insert(frame.into(), Vec::from_iter(lines));
        }
        let words = ["addr2line", "--addresses", "--inlines", "--exe"].map(Into::into);
        let words = words.into_iter().chain([self.program.command.executable.clone()]).collect();
        let command = judge_toolchain::command(words, ".".as_ref(), None).ok();
        let Some(command) = command.filter(|_| !addresses.is_empty()) else { return Ok(()) };
        let asked = self.engine.scratch_file((addresses.join("\n") + "\n").as_bytes())?;
        let mut answer = Vec::new();
        let _ =
            self.engine.produce(&command.into(), &Limits::JURY, (Some(&asked.file), &mut answer), cancel)?;
        // Each address is repeated, and then come its lines.
        let answer = String::from_utf8_lossy(&answer);
        let answer: Vec<&str> = answer.lines().collect();
        let own_names: Vec<String> = self
            .program
            .inputs
            .iter()
            .filter(|path| !is_system(path))
            .map(|path| files::name(path))
            .collect();
        let locate = |line: &&str| {
            own_names
                .iter()
                .any(|name| line.contains(name))
                .then(|| Location::named_in(line, &self.program.inputs))?
        };
        for (address, lines) in addresses.iter().zip(answer.split(|line| line.starts_with("0x")).skip(1)) {
            self.lines.insert((*address).into(), lines.iter().map(locate).collect());
        }
        Ok(())
    }
}
