//! Reads problem.yaml, `.timelimit` and domjudge-problem.ini.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use judge_base::files;
use judge_base::limits::{Limits, MIB, Time};

use super::yaml::{self, Value};

pub const FILE: &str = "problem.yaml";
pub const TIME_LIMIT_FILE: &str = ".timelimit";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

pub struct Metadata {
    pub is_legacy: bool,
    pub is_interactive: bool,
    pub is_scoring: bool,
    /// This is true where a legacy validator has to give a score.
    pub has_custom_score: bool,
    /// A legacy package's `grading`.
    pub grading: Value,
    pub passes: usize,
    /// The folder that has the output validator, unless the default one is used.
    pub validator_folder: Option<&'static str>,
    pub validator_flags: Vec<String>,
    /// The feature that keeps the whole package from being judged here.
    pub unsupported: Option<String>,
    /// The time limit, and the name of the file that gives it.
    pub time_limit: Option<(Duration, &'static str)>,
    pub memory: u64,
    pub output: u64,
    pub validation: Limits,
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_factor: f64,
    /// The slowest run of a too-slow submission takes at least this many times the limit.
    pub too_slow_factor: f64,
    /// The limit is a multiple of this many seconds.
    pub resolution: f64,
    /// Each constant's `{{name}}`, with its value.
    constants: Vec<(String, String)>,
}

impl Metadata {
    pub fn read(package: &Path) -> Result<Self> {
        let path = package.join(FILE);
        let mut metadata =
            Self::of(&yaml::read(&path, |text| text)?, package).with_context(|| files::shown(&path))?;
        let path = package.join(TIME_LIMIT_FILE);
        if metadata.time_limit.is_none() && path.is_file() {
            let time = files::read_text(&path)?.trim().parse::<Time>();
            metadata.time_limit =
                Some((time.map_err(|why| anyhow!("{}: {why}", files::shown(&path)))?.0, ".timelimit"));
        }
        let path = package.join(DOMJUDGE_FILE);
        if path.is_file() {
            metadata.add_domjudge(&files::read_text(&path)?).with_context(|| files::shown(&path))?;
        }
        Ok(metadata)
    }

    fn add_domjudge(&mut self, ini: &str) -> Result<()> {
        for (key, value) in ini.lines().filter_map(|line| line.split_once('=')) {
            let value = value.split(';').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            match key.trim() {
                _ if ["", "compare", "run"].contains(&value) => {}
                "timelimit" if self.time_limit.is_none() => {
                    self.time_limit =
                        Some((value.parse::<Time>().map_err(|why| anyhow!(why))?.0, DOMJUDGE_FILE));
                }
                // These name a program on the server, for which a package's own validator stands in.
                key @ ("special_compare" | "special_run") if self.validator_folder.is_none() => {
                    self.unsupported =
                        Some(format!("`{key} = {value}` in {DOMJUDGE_FILE}, a program on the server,"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn of(problem: &Value, package: &Path) -> Result<Self> {
        let version = yaml::words(&problem["problem_format_version"]).join(" ");
        let is_legacy = ["", "legacy", "legacy-icpc"].contains(&version.as_str());
        let kinds = [yaml::words(&problem["type"]), yaml::words(&problem["validation"])].concat();
        let is = |kind: &str| kinds.iter().any(|one| one == kind);
        let known = ["pass-fail", "interactive", "default", "custom", "scoring", "score", "multi-pass"];
        let unsupported =
            if !is_legacy && !["2023-07", "2025-09"].contains(&version.trim_end_matches("-draft")) {
                Some(format!("format version {version}"))
            } else if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
                Some(format!("type `{kind}`"))
            } else {
                package.join("static_validator").is_dir().then(|| "a static validator".to_owned())
            };

        let is_present =
            |folder: &&str| files::entries(&package.join(folder)).is_ok_and(|found| !found.is_empty());
        let validator_folder = ["output_validator", "output_validators"].into_iter().find(is_present);
        let needs_validator = ["custom", "interactive", "multi-pass"].into_iter().any(is);
        let validator_folder = validator_folder.filter(|_| !is_legacy || needs_validator);
        if validator_folder.is_none() && unsupported.is_none() && needs_validator {
            bail!("it asks for an output validator, and the package has none");
        }

        let limits = &problem["limits"];
        let factors = &limits["time_multipliers"];
        let mebibytes =
            |key, usual| Ok::<_, anyhow::Error>((number(limits, key)?.unwrap_or(usual) * MIB as f64) as u64);
        let (accepted_factor, too_slow_factor) = match is_legacy {
            true => (
                number(limits, "time_multiplier")?.unwrap_or(5.0),
                number(limits, "time_safety_margin")?.unwrap_or(2.0),
            ),
            false => (
                number(factors, "ac_to_time_limit")?.unwrap_or(2.0),
                number(factors, "time_limit_to_tle")?.unwrap_or(1.5),
            ),
        };
        Ok(Self {
            is_legacy,
            is_interactive: is("interactive"),
            is_scoring: is("scoring"),
            has_custom_score: is("score"),
            grading: problem["grading"].clone(),
            passes: if is("multi-pass") {
                number(limits, "validation_passes")?.unwrap_or(2.0).max(2.0) as usize
            } else {
                1
            },
            validator_folder,
            validator_flags: yaml::words(&problem["validator_flags"]),
            unsupported,
            time_limit: number(limits, "time_limit")?.map(|seconds| (Duration::from_secs_f64(seconds), FILE)),
            memory: mebibytes("memory", 2048.0)?,
            output: mebibytes("output", 8.0)?,
            validation: Limits {
                time: Duration::from_secs_f64(number(limits, "validation_time")?.unwrap_or(60.0)),
                memory: mebibytes("validation_memory", 2048.0)?,
                ..Limits::JURY
            },
            accepted_factor,
            too_slow_factor,
            resolution: number(limits, "time_resolution")?.unwrap_or(1.0),
            constants: constants(&problem["constants"]),
        })
    }

    /// Returns `text` with the package's constants filled in.
    pub fn expand(&self, text: String) -> String {
        self.constants.iter().fold(text, |text, (sequence, value)| text.replace(sequence, value))
    }
}

fn number(map: &Value, key: &str) -> Result<Option<f64>> {
    if map[key].is_null() {
        return Ok(None);
    }
    let value = yaml::text(&map[key]).parse().ok().filter(|value| (1e-3..=1e5).contains(value));
    value.map(Some).with_context(|| {
        format!("`{key}` has to be a number from 0.001 to 100000, not {}", yaml::text(&map[key]))
    })
}

fn constants(map: &Value) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in yaml::entries(map) {
        let main = value.get("value").unwrap_or(value);
        let plain = [(name.clone(), main), (format!("{name}.value"), main)];
        let variants = yaml::entries(value).map(|(variant, value)| (format!("{name}.{variant}"), value));
        constants.extend(
            variants.chain(plain).map(|(name, value)| (format!("{{{{{name}}}}}"), yaml::text(value))),
        );
    }
    constants
}
