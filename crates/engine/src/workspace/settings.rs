//! The settings say how a problem is judged. Flags, problem.toml and judge.toml's `[defaults]` each give one layer.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use judge_base::files;
use judge_base::limits::{Limits, Size, Time};
use judge_toolchain::sites::Form;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Subtasks;
use super::task::{Expected, FileName, Graders, Points};
use crate::check::{AnyOrder, Comparison, Dialect, Objective, Protocol, Scale, Spacing, Tolerance};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    /// `site` says where the problem is submitted, if `url` does not.
    pub site: Option<String>,
    /// `interactive` marks the problem as such even while it has no interactor.
    pub interactive: Option<bool>,
    /// `several_answers` says whether an output that differs from the expected one may be right, which only a checker
    /// can tell.
    pub several_answers: Option<bool>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Spacing>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Epsilon>,
    pub abs_tolerance: Option<Epsilon>,
    pub rel_tolerance: Option<Epsilon>,
    pub protocol: Option<Protocol>,
    pub sandbox: Option<bool>,
    /// The form is the site's by default.
    pub form: Option<Form>,
    /// `entry` is the method that LeetCode calls.
    pub entry: Option<String>,
    pub any_order: Option<AnyOrder>,
    /// Solutions read this file in place of stdin.
    pub input_file: Option<FileName>,
    /// Solutions write this file in place of stdout.
    pub output_file: Option<FileName>,
    /// A grader is built with the solutions that are in its language.
    pub grader: Graders,
    /// `passes` says how often a solution may run on a case.
    pub passes: Option<NonZeroU8>,
    pub objective: Option<Objective>,
    pub subtasks: Subtasks,
    /// `language` builds the solutions that have one of its extensions, as `pypy` does .py files.
    pub language: Option<String>,
    /// `expect` says how each solution that is meant to fail does so, or what it scores.
    pub expect: BTreeMap<String, Expected>,
}

impl Settings {
    /// Returns these settings, with `base` filling in what they leave open.
    pub fn over(&self, base: &Self) -> Self {
        // The three keys describe one tolerance, so they come from one layer.
        let tolerant = if self.comparison().tolerance.is_some() { self } else { base };
        Self {
            title: self.title.clone().or(base.title.clone()),
            url: self.url.clone().or(base.url.clone()),
            site: self.site.clone().or(base.site.clone()),
            interactive: self.interactive.or(base.interactive),
            several_answers: self.several_answers.or(base.several_answers),
            time_limit: self.time_limit.or(base.time_limit),
            memory_limit: self.memory_limit.or(base.memory_limit),
            output_limit: self.output_limit.or(base.output_limit),
            compare: self.compare.or(base.compare),
            ignore_case: self.ignore_case.or(base.ignore_case),
            tolerance: tolerant.tolerance,
            abs_tolerance: tolerant.abs_tolerance,
            rel_tolerance: tolerant.rel_tolerance,
            protocol: self.protocol.or(base.protocol),
            sandbox: self.sandbox.or(base.sandbox),
            form: self.form.or(base.form),
            entry: self.entry.clone().or(base.entry.clone()),
            any_order: self.any_order.or(base.any_order),
            input_file: self.input_file.clone().or(base.input_file.clone()),
            output_file: self.output_file.clone().or(base.output_file.clone()),
            grader: Graders([&*self.grader.0, &base.grader.0].concat()),
            passes: self.passes.or(base.passes),
            objective: self.objective.or(base.objective),
            subtasks: Subtasks([&*self.subtasks.0, &base.subtasks.0].concat()),
            language: self.language.clone().or(base.language.clone()),
            expect: base.expect.clone().into_iter().chain(self.expect.clone()).collect(),
        }
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: self.time_limit.map_or(Limits::DEFAULT.time, |time| time.0),
            memory: self.memory_limit.map_or(Limits::DEFAULT.memory, |size| size.0),
            output: self.output_limit.map(|size| size.0),
        }
    }

    pub fn passes(&self) -> usize {
        self.passes.map_or(1, |passes| passes.get().into())
    }

    pub fn scale(&self) -> Scale {
        match self.objective {
            Some(_) => Scale::Open,
            None if self.subtasks.0.is_empty() => Scale::Shown,
            None => Scale::Share,
        }
    }

    pub fn comparison(&self) -> Comparison {
        let [absolute, relative] =
            [self.abs_tolerance, self.rel_tolerance].map(|own| Some(own.or(self.tolerance)?.0));
        let tolerance = Tolerance { absolute: absolute.unwrap_or(0.0), relative: relative.unwrap_or(0.0) };
        Comparison {
            spacing: self.compare.unwrap_or_default(),
            ignore_case: self.ignore_case.unwrap_or(false),
            tolerance: absolute.or(relative).map(|_| tolerance),
            dialect: Dialect::Own,
        }
    }
}

/// `Epsilon` says how far off a number may be.
#[derive(Clone, Copy, Debug)]
pub struct Epsilon(pub f64);

impl FromStr for Epsilon {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
        value.map(Self).ok_or_else(|| format!("`{text}` is not a tolerance; write it like 1e-6 or 0.001"))
    }
}

/// Any error names the file and the line.
pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = files::read_text(path)?;
    toml_edit::de::from_str(&text).map_err(|error| toml_error(path, &text, error.span(), error.message()))
}

pub(super) fn toml_error(
    path: &Path,
    text: &str,
    span: Option<std::ops::Range<usize>>,
    message: &str,
) -> anyhow::Error {
    let index = text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
    let line = judge_base::text::shortened(text.lines().nth(index).unwrap_or_default(), 200);
    let message = message.trim().replace("unknown field", "unknown key");
    anyhow!("{}, line {}: {message}\n    {line}", files::shown(path), index + 1)
}

judge_base::deserialize_from_str!(Epsilon, Protocol, Expected, FileName, Objective, Points);
